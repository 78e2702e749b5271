"""A stand-in for the whole file system, in which some folders and files are a bot's own.

`/home/ada/bots` is `ROOT/home/ada/bots` there. The folders on the way are made anew, some files are
copied, and all else is a link, so every relative path leads to what it did before.
"""

import os
import re
import shutil
import sys
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from stat import S_ISDIR
from typing import Literal

from janken.arena.botfiles.reading import KAGGLE_FOLDER
from janken.errors import JankenError
from janken.text import printable

if sys.platform == "win32":
    from _winapi import CreateJunction as _link
else:
    _link = os.symlink

# What each path is to be, and from what. An alias is a link to another place in the mirror, and
# code is a copy in which a folder of the mirror takes the place of Kaggle's.
Layout = dict[str, tuple[Literal["folder", "copy", "link", "alias", "code"], str]]

HARD_LINKS = sys.platform == "win32"  # which keeps symbolic links for administrators

# As in Path("/kaggle_simulations") / "agent", and os.path.join("/kaggle_simulations", "agent").
_IN_PIECES = re.compile(rb"""(["'])/kaggle_simulations/?(\1\)?\s*[,/]\s*["'])agent(?=[/"'])""")


def layout_with(copied: Collection[str]) -> Layout:
    """That of a mirror in which these folders and files are no links. Parents come first."""
    folders = {path if os.path.isdir(path) else os.path.dirname(path) for path in copied}
    folders |= {str(parent) for folder in folders for parent in Path(folder).parents}
    layout: Layout = {}
    for folder in sorted(folders):
        layout[folder] = "folder", folder
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_symlink():
                    layout[entry.path] = "alias", os.path.realpath(entry.path)
                elif entry.name != "__pycache__":
                    is_copied = entry.path in copied and entry.is_file()
                    layout[entry.path] = "copy" if is_copied else "link", entry.path
    return layout


class Mirror:
    """One seat's, for match after match."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.layout: Layout = {}
        self.lacks_links = False  # as it does where the user works on a network drive of Windows
        self._laid: dict[str, object] = {}

    def place_of(self, path: str) -> str:
        drive, rest = os.path.splitdrive(path)
        return os.path.normpath(os.sep.join([self.root, drive.replace(":", ""), rest]))

    def original_of(self, place: str) -> str:
        """A path outside the mirror is returned as it is."""
        path = place.removeprefix(self.root)
        if sys.platform != "win32" or path == place:
            return path
        return f"{path[1]}:{path[2:]}" if path[2:3] in (os.sep, "") else os.sep + path

    def lay(self, layout: Layout) -> list[str]:
        """Make anew whatever differs from the layout, and return those paths."""
        self.layout, changed = layout, []
        for path, entry in layout.items():
            place = self.place_of(path)
            if self._laid.get(path) != (entry, _stamp(place)):
                changed.append(path)
                _remove(place)
                try:
                    self._make(path, place, *entry)
                except (FileNotFoundError, PermissionError):  # nor could the bot have read it
                    pass
                except OSError as error:
                    if entry[0] not in ("link", "alias"):
                        cause = f"this could not be copied for a bot to write to: {error.strerror}"
                        raise JankenError(cause, printable(path)) from None
                    self.lacks_links = True
                self._laid[path] = entry, _stamp(place)
            for name in os.listdir(place) if entry[0] == "folder" else ():
                if os.path.join(path, name) not in layout:
                    changed.append(os.path.join(path, name))
                    _remove(os.path.join(place, name))
        return [path for path in changed if not path.endswith("__pycache__")]

    def _make(self, path: str, place: str, kind: str, source: str) -> None:
        if kind == "folder":
            os.makedirs(place)
        elif kind == "code":
            Path(place).write_bytes(at_home(Path(path).read_bytes(), self.place_of(source)))
        elif kind != "copy" and not (HARD_LINKS and os.path.isfile(source)):
            _link(self.place_of(source) if kind == "alias" else source, place)
            if kind == "link":
                os.stat(place)  # a junction can be made to where it cannot lead
        elif kind == "link" and os.stat(source).st_dev == os.stat(self.root).st_dev:
            os.link(source, place)
        else:
            shutil.copy2(source, place)
            os.chmod(place, os.stat(place).st_mode | 0o600)


def at_home(code: bytes, home: str) -> bytes:
    """Python code in which the bot's own folder takes the place of Kaggle's."""
    code = _IN_PIECES.sub(rb"\1" + KAGGLE_FOLDER.encode() + rb"\2.", code)
    return code.replace(KAGGLE_FOLDER.encode(), home.replace(os.sep, "/").encode())


def _remove(place: str) -> None:
    try:
        Path(place).unlink(missing_ok=True)
    except OSError:
        shutil.rmtree(place)


def _stamp(place: str) -> tuple[int, ...]:
    """It changes when a file does. A folder's stays, whatever happens in it."""
    if not os.path.lexists(place):
        return ()
    status = os.lstat(place)
    if S_ISDIR(status.st_mode):
        return status.st_ino, status.st_mode
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
