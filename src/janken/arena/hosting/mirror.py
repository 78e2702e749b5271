"""A stand-in for the whole file system, in which the folders and files near a bot are its own.

`/home/ada/bots` is `ROOT/home/ada/bots` there. The folders on the way are made anew, some files are
copied, and all else is a link, so every relative path leads to what it did before.
"""

import os
import shutil
import sys
from collections import deque
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from stat import S_ISDIR
from typing import Literal, NamedTuple

from janken.errors import JankenError
from janken.hand_ins import is_litter
from janken.machine import holds_libraries
from janken.text import printable

# An alias is a link to another place in the mirror.
Layout = dict[str, tuple[Literal["folder", "copy", "link", "alias"], str]]


class Limits(NamedTuple):
    """How much is copied before it is known to be needed."""

    size: int
    files: int
    entries: int  # that are looked at, after which a folder is linked as a whole


def nearby(tops: Iterable[str], limits: Limits) -> tuple[set[str], bool]:
    """The folders and files below these, nearest and smallest first, and whether that is all."""
    found: set[str] = set()
    (room, files, entries), is_all = limits, True
    folders = deque(tops)
    while folders and entries > 0:
        if (folder := folders.popleft()) in found:
            continue
        found.add(folder)
        listed = _listed(folder)
        entries -= len(listed)
        folders += [e.path for e in listed if e.is_dir(follow_symlinks=False) and _is_own(e)]
        sizes = []
        for entry in listed:
            with suppress(OSError):
                if entry.is_file(follow_symlinks=False):
                    sizes.append((entry.stat().st_size, entry.path))
        for size, path in sorted(sizes):
            if size > room or not files:
                is_all = False
                break
            room, files = room - size, files - 1
            found.add(path)
    return found, is_all and not folders


def layout_with(copied: Collection[str]) -> Layout:
    """Each entry of a mirror in which these folders and files are no links, parents first."""
    folders = {path if os.path.isdir(path) else os.path.dirname(path) for path in copied}
    folders |= {str(parent) for folder in folders for parent in Path(folder).parents}
    layout: Layout = {}
    for folder in sorted(folders):
        layout[folder] = "folder", folder
        for entry in _listed(folder):
            if entry.is_symlink():
                layout[entry.path] = "alias", os.path.realpath(entry.path)
            elif entry.name != "__pycache__":
                is_copied = entry.path in copied and entry.is_file()
                layout[entry.path] = "copy" if is_copied else "link", entry.path
    return layout


class Mirror:
    """One seat's, for match after match. Only what differs is laid again."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._layout: Layout = {}
        self._stamps: dict[str, tuple[int, ...]] = {}  # of what has been laid, by its path here

    def place_of(self, path: str) -> str:
        drive, rest = os.path.splitdrive(path)
        return os.path.normpath(os.sep.join([self.root, drive.replace(":", ""), rest]))

    def original_of(self, place: str) -> str:
        """A path outside the mirror is returned as it is."""
        if not place.startswith(self.root + os.sep):
            return place
        path = place.removeprefix(self.root)
        return f"{path[1]}:{path[2:]}" if sys.platform == "win32" else path

    def lay(self, layout: Layout) -> None:
        if layout is self._layout and len(layout) == len(self._stamps):
            return
        for path, entry in reversed(self._layout.items()):
            if layout.get(path) != entry and (place := self.place_of(path)) in self._stamps:
                del self._stamps[place]
                _remove(place)
        self._layout = layout
        for path, (kind, source) in layout.items():
            if (place := self.place_of(path)) not in self._stamps:
                try:
                    _make(place, kind, self.place_of(source) if kind == "alias" else source)
                    self._stamps[place] = _stamp(place)
                except (FileNotFoundError, PermissionError):  # nor could the bot have read it
                    continue
                except OSError as error:
                    cause = f"this could not be copied for a bot to write to: {error.strerror}"
                    raise JankenError(cause, printable(path)) from None

    def rewrite(self, place: str, data: bytes) -> None:
        """Change a copy, in a way that `undo` leaves."""
        Path(place).write_bytes(data)
        self._stamps[place] = _stamp(place)

    def undo(self) -> list[str]:
        """Take out what a bot has changed, for `lay` to put back. Returns the originals' paths."""
        laid, self._stamps, changed = self._stamps, {}, []
        folders = [self.place_of(path) for path in self._layout if path == os.path.dirname(path)]
        self._stamps |= {place: laid[place] for place in folders}
        while folders:
            for entry in _listed(folders.pop()):
                if laid.get(entry.path) != _stamp(entry.path):
                    changed.append(entry.path)
                    _remove(entry.path)
                    continue
                self._stamps[entry.path] = laid[entry.path]
                if self._layout[self.original_of(entry.path)][0] == "folder":
                    folders.append(entry.path)
        changed += laid.keys() - self._stamps.keys()
        return sorted(self.original_of(place) for place in changed if "__pycache__" not in place)


def _make(place: str, kind: str, source: str) -> None:
    if kind == "folder":
        os.makedirs(place, exist_ok=True)
    elif kind == "copy":
        shutil.copy2(source, place)
        os.chmod(place, os.stat(place).st_mode | 0o600)
    elif sys.platform != "win32":
        os.symlink(source, place)
    elif os.path.isdir(source):  # Windows keeps symbolic links for administrators
        import _winapi

        _winapi.CreateJunction(source, place)
    elif os.stat(source).st_dev == os.stat(os.path.dirname(place)).st_dev:
        os.link(source, place)
    else:
        shutil.copy2(source, place)


def _remove(place: str) -> None:
    try:
        os.unlink(place)
    except OSError:
        shutil.rmtree(place)


def _stamp(place: str) -> tuple[int, ...]:
    """It changes when a file does. A folder's stays, whatever happens in it."""
    status = os.lstat(place)
    if S_ISDIR(status.st_mode):
        return status.st_ino, status.st_mode
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _listed(folder: str) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as entries:
        return list(entries)
    return []


def _is_own(folder: os.DirEntry[str]) -> bool:
    return not (is_litter(folder.name) or holds_libraries(folder))
