"""Reads a path or a binary stream as batches of UTF-8, and those as rounds: counted, or singly."""

import codecs
import io
import os
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import chain, islice
from typing import BinaryIO, NamedTuple

from janken.errors import GuideError
from janken.guide import counting
from janken.guide.counting import Batch, Fill, blocks, counted
from janken.guide.lines import BadLine, Titles, parse_line, shown
from janken.guide.rounds import Round
from janken.text import file_trouble, printable, stream_encoding

Source = str | os.PathLike[str] | BinaryIO
# Is told how many bytes are done.
Progress = Callable[[int], None]

OPENING_ROUNDS = 20
# Below this size, starting threads costs more than it saves.
THREADS_FROM = 16 * 1024 * 1024
_CHUNK = 256 * 1024


class Tally(NamedTuple):
    """How often each kind of round occurs, and the little that needs their order."""

    counts: Counter[Round]
    opening: list[Round]
    last: Round


class Reader:
    """One pass over a guide."""

    def __init__(
        self, source: Source, name: str | None = None, progress: Progress | None = None
    ) -> None:
        if name is None:
            is_path = isinstance(source, str | os.PathLike)
            name = str(source) if is_path else str(getattr(source, "name", "<stream>"))
        self._name = printable(name)
        self._batches = batches(source, progress or (lambda done: None))
        self._lines = 0
        self._begun = False
        self.titles = Titles(self._name)

    def rounds(self) -> Iterator[Round]:
        for batch, _ in self._with_rounds():
            yield from _rounds(batch.lines())

    def tally(self) -> Tally:
        counts: Counter[Round] = Counter()
        opening: list[Round] = []
        for batch, found in self._with_rounds():
            counts.update(found)
            last = next(_rounds(batch.last_lines()))
            if missing := OPENING_ROUNDS - len(opening):
                opening += islice(_rounds(batch.lines()), missing)
        return Tally(counts, opening, last)

    def _with_rounds(self) -> Iterator[tuple[Batch, dict[Round, int]]]:
        """Each batch that has rounds, with their counts. There is at least one."""
        try:
            with closing(self._batches):
                for batch in self._batches:
                    yield from self._sift(batch)
        except OSError as error:
            raise GuideError(file_trouble(error), self._name) from None
        if not self._begun:
            raise self.titles.no_rounds_error()

    def _sift(self, batch: Batch) -> Iterator[tuple[Batch, dict[Round, int]]]:
        """A batch with a line that is no round is split until that line stands alone."""
        lines = sum(batch.counts.values())
        try:
            found = _count_rounds(batch)
        except BadLine as fault:
            if lines == 1:
                self._lines += 1
                return self._take_bad_line(next(batch.lines()).rstrip(b"\r\n"), fault)
        else:
            self._lines += lines
            if found:
                self._begun = True
                yield batch, found
            return
        for smaller in batch.split():
            yield from self._sift(smaller)

    def _take_bad_line(self, line: bytes, fault: BadLine) -> None:
        if self._begun:
            raise GuideError(f"{shown(line)}: {fault}", self._name, self._lines) from None
        self.titles.add(self._lines, line, fault)


def _rounds(lines: Iterator[bytes]) -> Iterator[Round]:
    return filter(None, map(parse_line, lines))


def _count_rounds(batch: Batch) -> dict[Round, int]:
    found: dict[Round, int] = {}
    for line, count in batch.counts.items():
        if round_ := parse_line(line):
            found[round_] = found.get(round_, 0) + count
    return found


def batches(source: Source, progress: Progress) -> Generator[Batch, None, None]:
    """All the lines in their order, as batches. Each is valid until the next is asked for."""
    if not isinstance(source, str | os.PathLike):
        yield from _from_stream(source, progress)
        return
    with open(source, "rb") as file:
        if _suits_threads(file.fileno()):
            from janken.guide.stretches import in_stretches

            yield from in_stretches(file.fileno(), progress)
        else:
            yield from _from_stream(file, progress)


def _suits_threads(descriptor: int) -> bool:
    is_large = os.fstat(descriptor).st_size >= THREADS_FROM
    can_share = counting.IN_C and hasattr(os, "preadv")
    return is_large and can_share and stream_encoding(os.pread(descriptor, 4, 0)) == "utf-8"


def _from_stream(stream: BinaryIO, progress: Progress) -> Iterator[Batch]:
    done = 0
    for block in blocks(_stream_fill(stream)):
        yield from counted(block)
        done += len(block)
        progress(done)


def _stream_fill(stream: BinaryIO) -> Fill:
    """Reads what a stream has ready, without waiting for a full buffer."""
    if isinstance(stream, io.TextIOBase):
        raise TypeError("a guide is read from a path or a binary stream; for text, use Guide.parse")
    fill = _patient_fill(stream)
    start = b""
    while len(start) < 4 and (more := _take(fill, 4 - len(start))):
        start += more
    if stream_encoding(start) == "utf-8":
        return _fill_from(iter([start]), fill)
    chunks = chain([start], iter(lambda: _take(fill, _CHUNK), b""))
    text = codecs.iterdecode(chunks, stream_encoding(start), "replace")
    return _fill_from(map(str.encode, text), fill)


def _patient_fill(stream: BinaryIO) -> Fill:
    """Waits where a non-blocking stream has nothing yet, and asks for nothing after the end."""
    ended = False

    def attempt(buffer: memoryview) -> int | None:
        if isinstance(stream, io.BufferedReader):
            return stream.readinto1(buffer)
        data: bytes | None = stream.read(len(buffer))
        if data is None:
            return None
        buffer[: len(data)] = data
        return len(data)

    def fill(buffer: memoryview) -> int:
        nonlocal ended
        if ended:  # a terminal would not report it again
            return 0
        while (count := attempt(buffer)) is None:
            import select

            select.select([stream], [], [])
        ended = count == 0
        return count

    return fill


def _take(fill: Fill, most: int) -> bytes:
    buffer = memoryview(bytearray(most))
    return bytes(buffer[: fill(buffer)])


def _fill_from(pieces: Iterator[bytes], then: Fill) -> Fill:
    pending = memoryview(b"")

    def fill(buffer: memoryview) -> int:
        nonlocal pending
        pending = pending or memoryview(next(pieces, b""))
        if not pending:
            return then(buffer)
        count = min(len(pending), len(buffer))
        buffer[:count], pending = pending[:count], pending[count:]
        return count

    return fill
