"""The user's files that a bot opened in a match, from the notes that its guest left."""

import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import NamedTuple

from janken.arena.guest.watching import OPENED, WROTE, within
from janken.arena.hosting.launching import Place
from janken.hand_ins import MOST_FILES, is_litter


class Traces(NamedTuple):
    """What a bot did in a match, apart from its throws."""

    read: Mapping[str, str] = {}  # the user's files, each with its SHA-256 or ""
    wrote: tuple[str, ...] = ()
    discarded: str = ""  # one of the files that it wrote in its scratch folder
    printed: bytes = b""  # up to just over `MOST_PRINTED`


def opened_by(bot_file: str, place: Place, users_folder: str) -> Traces:
    """By paths from the user's folder. A copy stands for its original."""
    notes, home, here = Path(place.folder, OPENED), Path(bot_file).parent, Path.cwd()
    read, wrote = {}, {}
    for note in notes.read_bytes().split(b"\0")[:-1] if notes.exists() else ():
        path = Path(place.original_of(os.fsdecode(note[1:])))
        with suppress(ValueError):  # Python opens a module's compiled file in place of its source
            path = path if note.startswith(WROTE) else Path(source_from_cache(path))
        # On a cluster, the bot's folder is where the user has it, but the working folder is not.
        nearest = next((folder for folder in path.parents if folder in (home, here)), None)
        name = path_from(users_folder if nearest == home else here, path)
        is_a_cache = any(is_litter(part) and part != ".." for part in Path(name).parent.parts)
        if is_a_cache or within(str(path), place.folder):
            continue
        if note.startswith(WROTE):
            wrote[name] = path
        elif name not in wrote and (nearest or path.suffix in (".py", ".csv")):
            read[name] = digest_of_file(path)
    kept = () if place.guard else sorted(name for name in wrote if wrote[name].is_file())
    return Traces(read, tuple(kept))


def digest_of_file(path: Path) -> str:
    """Its SHA-256, or "" if there is no such file."""
    with suppress(OSError):
        if path.is_file():
            status = path.stat()
            return _digest(path.absolute(), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return ""


@lru_cache(maxsize=MOST_FILES)
def _digest(path: Path, *status: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def path_from(folder: str | Path, path: str | Path) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return Path(path).as_posix()
