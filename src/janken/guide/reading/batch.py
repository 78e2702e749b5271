"""`Batch`: some neighbouring lines, counted. Counting loses their order, so that is on request."""

import re
from collections.abc import Callable, Iterator

from janken.guide.reading import counting

# The counts of more distinct lines would take many times a block's memory.
MOST_DISTINCT = 8192

LINE_END = re.compile(rb"\n|\r(?=[^\n])")
_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class Batch:
    """How often each line occurs in `size` bytes, of which `tail(n)` gives the last n."""

    def __init__(
        self, counts: dict[bytes, int], size: int, tail: Callable[[int], memoryview]
    ) -> None:
        self.counts, self.size, self._tail = counts, size, tail

    def lines(self) -> Iterator[bytes]:
        return (match[0] for match in _LINE.finditer(self._tail(self.size)))

    def last_lines(self) -> Iterator[bytes]:
        """The lines from the last to the first. The first few cost no look at the rest."""
        reach, given = 32, 0
        while reach < self.size:
            whole = bytes(self._tail(reach)).splitlines(keepends=True)[:0:-1]
            yield from whole[given:]
            reach, given = reach * 16, len(whole)
        yield from list(self.lines())[::-1][given:]

    def split(self) -> Iterator["Batch"]:
        """Several lines as smaller batches."""
        return _halves(self._tail(self.size))


def counted(block: memoryview) -> Iterator[Batch]:
    """A block of whole lines as one batch or, if too many of them differ, as several."""
    counts = counting.count_lines(block, MOST_DISTINCT)
    if counts is None:
        yield from _halves(block)
    elif counts:
        yield Batch(counts, len(block), lambda size: block[-size:])


def _halves(block: memoryview) -> Iterator[Batch]:
    inner = len(block) - 1  # the last line's own end is no place to cut
    ends = (LINE_END.search(block, start) for start in (inner // 2, 0))
    cut = next(end.end() for end in ends if end and end.end() <= inner)
    yield from counted(block[:cut])
    yield from counted(block[cut:])
