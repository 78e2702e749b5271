"""Opens a path or takes a binary stream, and gives its lines as counted batches of UTF-8."""

import codecs
import io
import os
from collections.abc import Callable, Generator, Iterator
from itertools import chain
from typing import BinaryIO

from janken.guide import counting
from janken.guide.counting import Batch, Fill, blocks, counted
from janken.text import stream_encoding

Source = str | os.PathLike[str] | BinaryIO
# Is told how many bytes are done.
Progress = Callable[[int], None]

# Below this size, starting threads costs more than it saves.
THREADS_FROM = 16 * 1024 * 1024
_CHUNK = 256 * 1024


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


def in_utf_8(stream: BinaryIO) -> bytes:
    """All of a stream, as `batches` would count it."""
    fill = _stream_fill(stream)
    return b"".join(iter(lambda: _take(fill, _CHUNK), b""))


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
