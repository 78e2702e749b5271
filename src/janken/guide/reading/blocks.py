"""Cuts a stream of bytes into blocks of whole lines, in one reused buffer."""

from collections.abc import Callable, Iterator

LONGEST_LINE = 4096
# Large, because each block costs some Python, for which threads must take turns.
BLOCK_SIZE = 2 * 1024 * 1024

# Puts the next bytes into a buffer and returns how many. Zero means the end.
Fill = Callable[[memoryview], int]


def blocks(fill: Fill) -> Iterator[memoryview]:
    """Blocks of whole lines, each valid until the next is asked for.

    The exception is an overlong line: its start is the last block, and the rest is never read.
    """
    buffer = bytearray(LONGEST_LINE + 1 + BLOCK_SIZE)
    view = memoryview(buffer)
    kept = 0
    while count := fill(view[kept : kept + BLOCK_SIZE]):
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
