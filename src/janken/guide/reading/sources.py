"""Opens a path or takes a stream, and picks how to read it."""

import os
from collections.abc import Callable, Generator, Iterator
from typing import BinaryIO

from janken.guide.reading import counting
from janken.guide.reading.batch import Batch, counted
from janken.guide.reading.blocks import blocks
from janken.guide.reading.streams import is_utf_8, stream_fill

Source = str | os.PathLike[str] | BinaryIO
# Is told how many bytes are done.
Progress = Callable[[int], None]

# Below this size, starting threads costs more than it saves.
THREADS_FROM = 16 * 1024 * 1024


def batches(source: Source, progress: Progress) -> Generator[Batch, None, None]:
    """All the lines in their order, as batches. Each is valid until the next is asked for."""
    if not isinstance(source, str | os.PathLike):
        yield from _from_stream(source, progress)
        return
    if os.path.isdir(source):  # Windows would call it a matter of permissions
        raise IsADirectoryError
    with open(source, "rb") as file:
        if _suits_threads(file.fileno()):
            from janken.guide.reading.stretches import in_stretches

            yield from in_stretches(file.fileno(), progress)
        else:
            yield from _from_stream(file, progress)


def _suits_threads(descriptor: int) -> bool:
    large = os.fstat(descriptor).st_size >= THREADS_FROM
    return (
        large and counting.IN_C and hasattr(os, "preadv") and is_utf_8(os.pread(descriptor, 4, 0))
    )


def _from_stream(stream: BinaryIO, progress: Progress) -> Iterator[Batch]:
    done = 0
    for block in blocks(stream_fill(stream)):
        yield from counted(block)
        done += len(block)
        progress(done)
