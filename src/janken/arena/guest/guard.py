"""Decides whether a write may go ahead, before it happens. It runs on Python 2.7 too.

A write that would change one of the user's files ends the bot, and leaves a note for its seat,
which starts it again where that file is a copy. `trapping.py` hears of writes from Linux.
Elsewhere, `listen` hears of them from Python.
"""
# ruff: noqa: F401

import json
import os
import sys

from .watching import is_installed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# In the seat's folder: the path at which the bot was stopped, or null where its writes cannot all
# be heard; and a sign that it has written in its mirror.
STOPPED, TOUCHED = "stopped.json", "touched"

# What a call does to a path: it changes the file, even through a link; it removes or replaces the
# name alone; or it makes what is not there yet.
CHANGES, REPLACES, MAKES = range(3)
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC

_NO_FILES = ("/dev/", "/proc/", "/sys/")
_EVENTS = {  # what each does to its first arguments
    "open": (CHANGES,),
    "os.truncate": (CHANGES,),
    "os.chmod": (CHANGES,),
    "os.utime": (CHANGES,),
    "shutil.rmtree": (CHANGES,),
    "_winapi.CopyFile2": (None, CHANGES),
    "os.remove": (REPLACES,),
    "os.rmdir": (REPLACES,),
    "os.rename": (REPLACES, REPLACES),
    "os.mkdir": (MAKES,),
    "os.link": (CHANGES, MAKES),
    "os.symlink": (None, MAKES),
}  # type: dict[str, tuple[int | None, ...]]
_STARTS_A_PROGRAM = ("subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn")
_DATABASES = ("_sqlite3", "_dbm", "_gdbm")
_WRITE_THROUGH_PYTHON = ("numpy", "scipy")


class Guard:
    """For one process in one seat. `hosting/scratch.py` makes the terms."""

    def __init__(self, terms, folder):
        # type: (dict[str, Any], str) -> None
        self._terms, self._folder = terms, os.path.realpath(folder)

    def allows(self, path, does):
        # type: (str, int) -> bool
        """Whether this may be done to an absolute path. If not, the bot must be ended."""
        folder, name = os.path.split(path.rstrip(os.sep))
        real = os.path.join(os.path.realpath(folder), name)
        real = os.path.realpath(real) if does == CHANGES else os.path.normpath(real)
        is_a_pipe_or_device = os.path.exists(real) and not (
            os.path.isfile(real) or os.path.isdir(real)
        )
        if path.startswith(_NO_FILES) or (is_a_pipe_or_device and does == CHANGES):
            return True
        if within(real, self._folder) or (does == MAKES and os.path.lexists(real)):
            return True
        if within(real, self._terms["mirror"]) and not _is_a_hard_link(real):
            self._note(TOUCHED, None)
            return True
        if "__pycache__" in real or self._is_meant_to_leave(path, real):
            return True
        self.stop(real)
        return False

    def stop(self, path):
        # type: (str | None) -> None
        self._note(STOPPED, path)

    def _is_meant_to_leave(self, path, real):
        # type: (str, str) -> bool
        """Whether the bot spells out a path elsewhere, as a library does for its cache.

        That shows when it takes no notice of a mirror in which the place is a copy. A place that
        is newer than the run is one that such a write has made.
        """
        mirror, working = self._terms["mirror"], self._terms["working"]
        is_hidden = os.sep + "." in os.path.dirname(real)[len(working) :]
        if not mirror or within(path, mirror) or (within(real, working) and not is_hidden):
            return False
        place = nearest_existing(real)
        return place in self._terms["copied"] or os.lstat(place).st_ctime >= self._terms["since"]

    def _note(self, name, path):
        # type: (str, str | None) -> None
        if not os.path.exists(os.path.join(self._folder, name)):
            with open(os.path.join(self._folder, name), "w") as file:
                json.dump(path, file)


def listen(terms, folder):
    # type: (dict[str, Any], str) -> None
    """Guard this process by Python's audit events, which programs and compiled code go round."""
    guard, end = Guard(terms, folder), os._exit

    def cannot_hear():
        # type: () -> None
        if not terms["is_whole"]:
            guard.stop(None)
            end(0)

    def hear(event, arguments):
        # type: (str, tuple[Any, ...]) -> None
        if event in _STARTS_A_PROGRAM or (event == "import" and _writes_unheard(*arguments[:2])):
            cannot_hear()
        if event == "open" and not arguments[2] & WRITING:
            return
        for does, path in zip(_EVENTS.get(event, ()), arguments):  # noqa: B905
            is_a_path = does is not None and not isinstance(path, int)
            if is_a_path and not guard.allows(os.path.join(os.getcwd(), os.fsdecode(path)), does):  # type: ignore[arg-type]
                end(0)

    if not hasattr(sys, "addaudithook"):
        return cannot_hear()
    for name, module in list(sys.modules.items()):
        if _writes_unheard(name, getattr(module, "__dict__", {}).get("__file__")):
            cannot_hear()
    sys.addaudithook(hear)


def within(path, folder):
    # type: (str, str) -> bool
    return bool(folder) and (path + os.sep).startswith(os.path.join(folder, ""))


def nearest_existing(path):
    # type: (str) -> str
    while not os.path.lexists(path) and path != os.path.dirname(path):
        path = os.path.dirname(path)
    return path


def _writes_unheard(module, path):
    # type: (str, str | None) -> bool
    is_compiled = bool(path and path.endswith((".so", ".pyd")) and is_installed(path))
    return module in _DATABASES or (is_compiled and not module.startswith(_WRITE_THROUGH_PYTHON))


def _is_a_hard_link(path):
    # type: (str) -> bool
    """Those stand in for links on Windows."""
    return os.name == "nt" and os.path.isfile(path) and os.stat(path).st_nlink > 1
