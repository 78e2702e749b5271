"""Opens a guide, from a path or a stream, and tallies it."""

import os
from collections.abc import Callable
from typing import BinaryIO

from janken.errors import GuideError
from janken.guide import counting
from janken.guide.blocks import blocks, stream_fill
from janken.guide.tally import Tally
from janken.text import file_trouble, printable

Source = str | os.PathLike[str] | BinaryIO

# Below this size, starting threads costs more than it saves.
THREADS_FROM = 16 * 1024 * 1024


def read_tally(
    source: Source, name: str | None = None, progress: Callable[[int], None] = lambda done: None
) -> Tally:
    """Read a whole guide. `progress` is told how many bytes are done."""
    if name is None:
        is_path = isinstance(source, str | os.PathLike)
        name = str(source) if is_path else str(getattr(source, "name", "<stream>"))
    tally = Tally(printable(name))
    try:
        if isinstance(source, str | os.PathLike):
            _read_path(source, tally, progress)
        else:
            _read_stream(source, tally, progress)
    except OSError as error:
        raise GuideError(file_trouble(error), tally.source) from None
    tally.finish()
    return tally


def _read_path(path: str | os.PathLike[str], tally: Tally, progress: Callable[[int], None]) -> None:
    if os.path.isdir(path):  # Windows would call it a matter of permissions
        raise IsADirectoryError
    with open(path, "rb") as file:
        if counting.IN_C and os.fstat(file.fileno()).st_size >= THREADS_FROM:
            from janken.guide.stretches import read_stretches, split_file

            if stretches := split_file(file.fileno()):
                read_stretches(stretches, tally, progress)
                return
        _read_stream(file, tally, progress)


def _read_stream(stream: BinaryIO, tally: Tally, progress: Callable[[int], None]) -> None:
    done = 0
    for block in blocks(stream_fill(stream)):
        tally.add(block)
        done += len(block)
        progress(done)
