"""Takes the bytes of any binary stream as they come, and gives them as UTF-8."""

import codecs
import io
import json
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

from janken.guide.reading.blocks import Fill

_CHUNK = 256 * 1024


def is_utf_8(start: bytes) -> bool:
    """Whether a file with these first four bytes needs no recoding."""
    return json.detect_encoding(start).startswith("utf-8")


def stream_fill(stream: BinaryIO) -> Fill:
    """Reads what a stream has ready, without waiting for a full buffer."""
    if isinstance(stream, io.TextIOBase):
        raise TypeError("a guide is read from a path or a binary stream; for text, use Guide.parse")
    fill = _patient_fill(stream)
    start = b""
    while len(start) < 4 and (more := _take(fill, 4 - len(start))):
        start += more
    if is_utf_8(start):
        return _fill_from(iter([start]), fill)
    chunks = chain([start], iter(lambda: _take(fill, _CHUNK), b""))
    text = codecs.iterdecode(chunks, json.detect_encoding(start), "replace")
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
