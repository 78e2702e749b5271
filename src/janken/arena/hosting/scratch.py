"""A bot's files: its own folder for one match, and what it opened outside that."""

import hashlib
import logging
import os
import re
import shutil
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import NamedTuple

from janken.arena.botfiles.reading import KAGGLE_FOLDER, BotFile
from janken.arena.guest.playing import OPENED
from janken.arena.guest.watching import WROTE
from janken.hand_ins import LARGEST_UNPACKED, MOST_FILES, is_litter, write_files
from janken.machine import holds_libraries
from janken.text import printable, quote

LARGEST_COPY = 50_000_000  # bytes
MOST_COPIED = 1000  # files

# As in Path("/kaggle_simulations") / "agent", and os.path.join("/kaggle_simulations", "agent").
_IN_PIECES = re.compile(rb"""(["'])/kaggle_simulations/?(\1\)?\s*[,/]\s*["'])agent(?=[/"'])""")
_MOST_LOOKED_AT = 20 * MOST_COPIED


class Opened(NamedTuple):
    """The user's files that a bot read, each with its SHA-256 or "", and those that it wrote."""

    read: Mapping[str, str] = {}
    wrote: tuple[str, ...] = ()


class Neighbours:
    """Copies the files beside bots. Which those are is settled once for each folder."""

    def __init__(self) -> None:
        self._listed: dict[tuple[str, bool], list[str]] = {}

    def copy(self, file: BotFile, folder: str) -> None:
        home, own = os.path.split(file.path)
        key = home, file.is_unpacked
        if key not in self._listed:
            as_an_archive = LARGEST_UNPACKED, MOST_FILES
            limits = as_an_archive if file.is_unpacked else (LARGEST_COPY, MOST_COPIED)
            self._listed[key] = _within_limits(home, *limits)
        os.makedirs(folder, exist_ok=True)
        for name in {own, *self._listed[key]}:
            copy = Path(folder, name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileNotFoundError, PermissionError):
                shutil.copy(os.path.join(home, name), copy)
                copy.chmod(copy.stat().st_mode | 0o600)
                if file.is_unpacked and name.endswith(".py"):
                    copy.write_bytes(at_home(copy.read_bytes(), folder))


def own_folder(seats_folder: str) -> str:
    return os.path.join(seats_folder, "scratch")


def unpack(packed: tuple[tuple[str, bytes], ...], folder: str, home: str) -> None:
    files = ((name, at_home(data, home) if name.endswith(".py") else data) for name, data in packed)
    write_files(files, folder)


def at_home(code: bytes, home: str) -> bytes:
    """Python code in which the bot's own folder takes the place of Kaggle's."""
    code = _IN_PIECES.sub(rb"\1" + KAGGLE_FOLDER.encode() + rb"\2.", code)
    return code.replace(KAGGLE_FOLDER.encode(), home.replace(os.sep, "/").encode())


def opened_by(file: BotFile, seats_folder: str, users_folder: str) -> Opened:
    """What the guest noted, by paths from the user's folder. A copy stands for its original."""
    notes = Path(seats_folder, OPENED)
    home, here = Path(file.path).parent, Path.cwd()
    read, wrote = {}, set()
    for note in notes.read_bytes().split(b"\0")[:-1] if notes.exists() else ():
        path, writes = Path(os.fsdecode(note[1:])), note.startswith(WROTE)
        path = path if writes else _source_of(path)
        if _within(path, seats_folder):
            inner = _within(path, own_folder(seats_folder))
            if writes or file.packed or not inner:
                continue
            path = home / inner
        # On a cluster, the bot's folder is where the user has it, but the working folder is not.
        nearest = next((folder for folder in path.parents if folder in (home, here)), None)
        name = _path_from(users_folder if nearest == home else str(here), path)
        if any(is_litter(part) and part != ".." for part in Path(name).parent.parts):
            continue  # a library's cache, or a compiled file that Python wrote
        if writes and path.is_file():
            wrote.add(name)
        elif not writes and (nearest or path.suffix == ".py"):
            read[name] = digest_of_file(path)
    return Opened(read, tuple(sorted(wrote)))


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


def _within(path: Path, folder: str) -> Path | None:
    """Its path from there, if it is. On macOS, temporary folders have two names."""
    tops = (folder, os.path.realpath(folder))
    return next((path.relative_to(top) for top in tops if path.is_relative_to(top)), None)


def _path_from(folder: str, path: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()


def _within_limits(home: str, largest: int, most: int) -> list[str]:
    """The nearest files first, and of those the smallest. Data goes before other bots."""
    names: list[str] = []
    left_out: list[str] = []
    room, looked_at = largest, 0
    folders = deque([home])
    while folders and looked_at < _MOST_LOOKED_AT:
        files = []
        with suppress(OSError), os.scandir(folders.popleft()) as entries:
            for entry in entries:
                looked_at += 1
                if entry.is_file():
                    files.append((entry.name.endswith(".py"), entry.stat().st_size, entry.path))
                elif entry.is_dir(follow_symlinks=False) and not _is_tooling(entry):
                    folders.append(entry.path)
        for _, size, path in sorted(files):
            fits = size <= room and len(names) < most
            room -= size * fits
            (names if fits else left_out).append(os.path.relpath(path, home))
    if left_out:
        logging.getLogger("janken.arena").warning(
            "janken: %s: a bot's own folder takes at most %d MB in %s files, and leaves out %s%s",
            printable(home),
            largest // 10**6,
            f"{most:,}",
            quote(left_out[0]),
            " and others" if left_out[1:] else "",
        )
    return names


def _is_tooling(folder: os.DirEntry[str]) -> bool:
    return holds_libraries(folder) or folder.name.startswith((".", "__pycache__"))
