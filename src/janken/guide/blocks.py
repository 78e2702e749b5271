"""Cuts a stream of bytes into blocks of whole lines, in one reused buffer."""

import codecs
import io
from collections.abc import Callable, Iterator
from typing import BinaryIO

from janken.guide.lines import LONGEST_LINE
from janken.text import wide_encoding

# Large, because each block costs some Python, for which threads must take turns.
BLOCK_SIZE = 2 * 1024 * 1024
PIECE_SIZE = 32 * 1024

# Puts the next bytes into a buffer and returns how many. Zero means the end.
Fill = Callable[[memoryview], int]


def blocks(fill: Fill, block_size: int | None = None) -> Iterator[memoryview]:
    """Blocks of whole lines, each valid until the next is asked for.

    The exception is an overlong line: its start is the last block, and the rest is never read.
    """
    block_size = block_size or BLOCK_SIZE
    buffer = bytearray(LONGEST_LINE + 1 + block_size)
    view = memoryview(buffer)
    kept = 0
    while count := fill(view[kept : kept + block_size]):
        size = kept + count
        end = buffer.rfind(b"\n", 0, size) + 1
        # A carriage return in the last place may be half of a CRLF, so it waits.
        end = max(end, buffer.rfind(b"\r", end, size - 1) + 1)
        yield view[:end]
        kept = size - end
        view[:kept] = view[end:size]
        if kept > LONGEST_LINE + 1:
            break
    yield view[:kept]


def in_pieces(block: memoryview) -> Iterator[memoryview]:
    """A block as smaller ones."""
    return blocks(_fill_from(iter([block]), lambda buffer: 0), PIECE_SIZE)


def stream_fill(stream: BinaryIO) -> Fill:
    """Reads what a stream has ready, without waiting for a full buffer. UTF-16 becomes UTF-8."""
    if isinstance(stream, io.TextIOBase):
        raise TypeError("a guide is read from a path or a binary stream; for text, use Guide.parse")
    read = stream.read1 if isinstance(stream, io.BufferedReader) else stream.read
    start = b""
    while len(start) < 4 and (more := read(4 - len(start))):
        start += more

    if encoding := wide_encoding(start):
        decoder = codecs.getincrementaldecoder(encoding)("replace")

        def pieces() -> Iterator[bytes]:
            yield decoder.decode(start).encode()
            while data := read(BLOCK_SIZE):
                yield decoder.decode(data).encode()
            yield decoder.decode(b"", final=True).encode()

        return _fill_from(pieces(), lambda buffer: 0)

    def copy_into(buffer: memoryview) -> int:
        data = read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    if len(start) < 4:  # the end has been seen, and a terminal would not report it again
        return _fill_from(iter([start]), lambda buffer: 0)
    if isinstance(stream, io.BufferedReader):
        return _fill_from(iter([start]), stream.readinto1)
    return _fill_from(iter([start]), copy_into)


def _fill_from(pieces: Iterator[bytes | memoryview], then: Fill) -> Fill:
    pending = memoryview(b"")
    pieces = filter(None, pieces)

    def fill(buffer: memoryview) -> int:
        nonlocal pending
        pending = pending or memoryview(next(pieces, b""))
        if not pending:
            return then(buffer)
        count = min(len(pending), len(buffer))
        buffer[:count], pending = pending[:count], pending[count:]
        return count

    return fill
