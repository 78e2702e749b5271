"""Reads a large file in several stretches at once, each on a thread of its own.

Only the first stretch knows its line numbers. So a later one that meets anything but rounds
gives up, and is read again in its turn: errors then come out exactly as from a single reader.
"""

import os
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise

from janken.errors import GuideError
from janken.guide.blocks import blocks
from janken.guide.lines import LONGEST_LINE
from janken.guide.tally import Tally
from janken.machine import usable_cores
from janken.text import wide_encoding

# Each thread may hold a block of all-different lines, so their number bounds the memory.
MOST_THREADS = 4

_LINE_END = re.compile(rb"\n|\r(?=[^\n])")


class Stretch:
    """A range of a file's bytes that begins at the start of a line."""

    def __init__(self, descriptor: int, start: int, end: int) -> None:
        self._descriptor, self._start, self._end = descriptor, start, end
        self.done = 0
        self.cancelled = False
        self.clean_tally: Tally | None = None

    def read(self, tally: Tally, after_block: Callable[[], None] = lambda: None) -> None:
        self.done = 0
        for block in blocks(self._fill):
            if self.cancelled:
                return
            tally.add(block)
            after_block()

    def read_ahead(self) -> None:
        tally = Tally("")
        with suppress(GuideError, OSError):
            self.read(tally)
            if not tally.titles:
                self.clean_tally = tally

    def _fill(self, buffer: memoryview) -> int:
        position = self._start + self.done
        count = os.preadv(self._descriptor, [buffer[: self._end - position]], position)
        self.done += count
        return count


def split_file(descriptor: int) -> list[Stretch]:
    """A stretch for each thread, or none if this file is better read by one."""
    threads = min(usable_cores(), MOST_THREADS)
    if threads < 2 or not hasattr(os, "preadv") or wide_encoding(os.pread(descriptor, 4, 0)):
        return []
    size = os.fstat(descriptor).st_size
    cuts = {0, size}
    for thread in range(1, threads):
        guess = size * thread // threads
        if line_end := _LINE_END.search(os.pread(descriptor, LONGEST_LINE, guess)):
            cuts.add(guess + line_end.end())
    return [Stretch(descriptor, start, end) for start, end in pairwise(sorted(cuts))]


def read_stretches(stretches: list[Stretch], tally: Tally, progress: Callable[[int], None]) -> None:
    def report() -> None:
        progress(sum(stretch.done for stretch in stretches))

    first, *later = stretches
    threads = [threading.Thread(target=stretch.read_ahead) for stretch in later]
    for thread in threads:
        thread.start()
    try:
        first.read(tally, report)
        for stretch, thread in zip(later, threads, strict=True):
            thread.join()
            if stretch.clean_tally:
                tally.extend(stretch.clean_tally)
            else:
                stretch.read(tally, report)
    finally:
        for stretch, thread in zip(later, threads, strict=True):
            stretch.cancelled = True
            thread.join()
