"""The user's files that a bot opened in a match, from the notes that its guest left."""

import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import NamedTuple

from janken.arena.botfiles.reading import BotFile
from janken.arena.guest.guard import within
from janken.arena.guest.playing import OPENED
from janken.arena.guest.watching import WROTE
from janken.arena.hosting.launching import Place
from janken.hand_ins import MOST_FILES, is_litter


class Opened(NamedTuple):
    """The user's files that a bot read, each with its SHA-256 or "", and those that it wrote."""

    read: Mapping[str, str] = {}
    wrote: tuple[str, ...] = ()
    discarded: str = ""  # one of the files that it wrote in its scratch folder


def opened_by(file: BotFile, place: Place, users_folder: str) -> Opened:
    """By paths from the user's folder. A copy stands for its original."""
    notes = Path(place.folder, OPENED)
    home, here = Path(file.path).parent, Path.cwd()
    read, wrote, its_own, discarded = {}, set(), set(), ""
    for note in notes.read_bytes().split(b"\0")[:-1] if notes.exists() else ():
        noted, writes = os.fsdecode(note[1:]), note.startswith(WROTE)
        if within(noted, place.folder):
            if writes and "__pycache__" not in noted and within(noted, place.unpacked):
                discarded = discarded or os.path.relpath(noted, place.unpacked)
            continue
        path = Path(place.original_of(noted))
        if writes and str(path) != noted:
            its_own.add(noted)
        if noted in its_own:
            continue
        path = path if writes else _source_of(path)
        # On a cluster, the bot's folder is where the user has it, but the working folder is not.
        nearest = next((folder for folder in path.parents if folder in (home, here)), None)
        name = path_from(users_folder if nearest == home else str(here), path)
        if any(is_litter(part) and part != ".." for part in Path(name).parent.parts):
            continue  # a library's cache, or a compiled file that Python wrote
        if writes and path.is_file():
            wrote.add(name)
        elif not writes and (nearest or path.suffix == ".py"):
            read[name] = digest_of_file(path)
    return Opened(read, tuple(sorted(wrote)), discarded)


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


def _source_of(path: Path) -> Path:
    """Python opens a module's compiled file in place of its source."""
    with suppress(ValueError):
        if path.suffix == ".pyc":
            return Path(source_from_cache(path))
    return path


def path_from(folder: str, path: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()
