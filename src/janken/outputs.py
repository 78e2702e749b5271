"""The one way that janken writes a user's file: `check` before the work, and `writing` after it.

An output never replaces an input, nor any file but an empty one or one of its own kind.
"""

import csv
import io
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import IO, NamedTuple

from janken.errors import InputError
from janken.text import BOM, as_cell, printable, using_file

FileName = str | os.PathLike[str]

_STANDARD_STREAMS = (1, 2)


class Output(NamedTuple):
    """A file that a run is to write. `is_own` says whether a file is of the kind that it writes."""

    what: str
    path: FileName
    is_own: Callable[[IO[bytes]], bool]


def check(outputs: Iterable[Output], inputs: Mapping[FileName | None, str]) -> None:
    """Refuse what should not be written, or could not be. `inputs` says what each one is.

    An input may be a folder, such as a class's, in which even an empty file is someone's work.
    """
    given = list(filter(None, inputs))
    taken = {_identity(path): inputs[path] for path in given}
    for output in outputs:
        what, path, _ = output
        with using_file(path):
            if is_stream(path):
                continue
            if other := taken.get(_identity(path)):
                cause = f"this is {other}, which the {what} would overwrite: choose another name"
                raise InputError(cause, _shown(path))
            if os.path.exists(path) and not _may_replace(output, given):
                cause = f"this file is no {what} that janken wrote, so it is not replaced"
                raise InputError(f"{cause}: delete it, or choose another name", _shown(path))
            _try_writing(path)
        taken[_identity(path)] = f"also the {what}"


@contextmanager
def writing(path: FileName) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is whole. A stream is written as it is."""
    with using_file(path):
        file = _open_stream(path) if is_stream(path) else _open_beside(path)
    draft = file.name if not is_stream(path) else None
    try:
        yield file
        with using_file(path):
            file.flush()
            if draft:
                os.fsync(file.fileno())
                file.close()
                with suppress(OSError):  # there is no old file, or the disk keeps no modes
                    shutil.copymode(path, draft)
                os.replace(draft, os.path.realpath(path))
    finally:
        with suppress(OSError):  # the first failure is the one to report
            file.close()
        if draft and os.path.exists(draft):
            os.remove(draft)


def write(path: FileName, data: bytes) -> None:
    with writing(path) as file, using_file(path):
        file.write(data)


def is_stream(path: FileName) -> bool:
    """Whether it is a pipe, a device, or wherever this process's own output goes."""
    is_special = os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
    return is_special or _standard_stream(path) is not None


def sheet(what: str, path: FileName, headings: Sequence[str]) -> Output:
    """A CSV, which is known by its headings."""
    first_line = ",".join(headings).encode()

    def is_own(file: IO[bytes]) -> bool:
        line = file.readline(2 * len(first_line))
        return line.removeprefix(BOM.encode()).rstrip(b"\r\n") == first_line

    return Output(what, path, is_own)


def write_sheet(path: FileName, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """With a byte order mark, without which Excel garbles accents. A list is a cell's lines."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in (headings, *rows))
    write(path, text.getvalue().encode("utf-8-sig"))


def _cell(value: object) -> object:
    if isinstance(value, list):
        return "\n".join([*map(as_cell, value[:1]), *map(printable, value[1:])])
    return as_cell(value) if isinstance(value, str) else value


def _may_replace(output: Output, inputs: Iterable[FileName]) -> bool:
    with open(output.path, "rb") as file:
        if file.peek(1):
            return output.is_own(file)
    folders = tuple(os.path.join(os.path.realpath(path), "") for path in inputs)
    return not os.path.realpath(output.path).startswith(folders)


def _try_writing(path: FileName) -> None:
    if not os.path.basename(path):
        raise InputError("this is no name for a file", f"'{_shown(path)}'")
    if not os.path.isdir(os.path.dirname(os.path.realpath(path))):
        raise InputError("there is no such folder", _shown(path))
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise InputError("this file is read-only", _shown(path))
    with _open_beside(path) as file:
        pass
    os.remove(file.name)


def _open_beside(path: FileName) -> IO[bytes]:
    """In the same folder, since a rename is one step only within a disk."""
    folder = os.path.dirname(os.path.realpath(path))
    return open(os.path.join(folder, f".janken-{os.urandom(6).hex()}.part"), "xb")


def _open_stream(path: FileName) -> IO[bytes]:
    """Opening /dev/stdout anew would empty a file that the shell is adding to."""
    if (descriptor := _standard_stream(path)) is None:
        return open(path, "wb")
    sys.stdout.flush()
    return open(os.dup(descriptor), "wb")


def _standard_stream(path: FileName) -> int | None:
    for descriptor in _STANDARD_STREAMS:
        with suppress(OSError):
            if os.path.samestat(os.stat(path), os.fstat(descriptor)):
                return descriptor
    return None


def _identity(path: FileName) -> object:
    """The same for any two names of one file, through links too, and before it exists."""
    try:
        status = os.stat(path)
    except OSError:
        return os.path.normcase(os.path.realpath(path))
    return status.st_dev, status.st_ino


def _shown(path: FileName) -> str:
    return printable(os.fspath(path))
