"""Notes the files that a bot opens or imports. It runs on Python 2.7 too.

With that list a log can tell whether they have changed. Each note is written at once, since the bot
may never end: a letter, a path, and a zero byte.
"""
# ruff: noqa: F401

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

READ, WROTE = b"r", b"w"

_MOST_NOTES = 10000
_LIBRARY_FOLDERS = ("site-packages", "dist-packages")
_JANKEN = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
_STANDARD_LIBRARY = os.path.dirname(os.path.abspath(os.__file__))
_NOT_THE_BOTS = (_JANKEN + os.sep, _STANDARD_LIBRARY + os.sep, "/dev/", "/proc/", "/sys/")
_encode = getattr(os, "fsencode", str)  # type: Any
_decode = getattr(os, "fsdecode", str)  # type: Any
_LOADED_AT_THE_START = set(sys.modules)


class Watch:
    """From Python 3.8, an audit hook sees every file. Before that, only `open` can be watched."""

    def __init__(self, notes):
        # type: (str) -> None
        self._notes = os.open(notes, os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0))
        self._seen = set()  # type: set[tuple[bytes, str]]
        self._is_hooked = hasattr(sys, "addaudithook")
        if self._is_hooked:
            sys.addaudithook(self._hear)
        else:
            self._wrap_open()

    def note(self, path, writes=False):
        # type: (Any, object) -> None
        try:
            path = os.path.abspath(_decode(path))
            note = (WROTE if writes else READ, path)
            if note in self._seen or len(self._seen) == _MOST_NOTES:
                return
            if not (is_installed(path) or path.startswith(_NOT_THE_BOTS)):
                self._seen.add(note)
                os.write(self._notes, note[0] + _encode(path) + b"\0")
        except (OSError, TypeError, ValueError):  # a descriptor, say, which must not harm the bot
            pass

    def note_modules(self):
        # type: () -> None
        """The imports so far, where no hook has seen them."""
        for path in [] if self._is_hooked else _loaded_files():
            self.note(path[:-1] if path.endswith(".pyc") else path)

    def _hear(self, event, arguments):
        # type: (str, tuple[Any, ...]) -> None
        if event == "open":
            self.note(arguments[0], arguments[2] & (os.O_WRONLY | os.O_RDWR))
        elif event == "os.rename":
            self.note(arguments[1], True)

    def _wrap_open(self):
        # type: () -> None
        builtins = vars(sys.modules.get("__builtin__") or sys.modules["builtins"])
        plain_open = builtins["open"]

        def watched_open(file, mode="r", *more, **named):
            # type: (Any, str, Any, Any) -> Any
            self.note(file, set(mode) & set("wax+"))
            return plain_open(file, mode, *more, **named)

        builtins["open"] = watched_open


def uses_a_library():
    # type: () -> bool
    """Whether the bot has loaded an installed package."""
    return any(is_installed(path) and not path.startswith(_JANKEN) for path in _loaded_files())


def _loaded_files():
    # type: () -> list[str]
    modules = [sys.modules[name] for name in set(sys.modules) - _LOADED_AT_THE_START]
    paths = [getattr(module, "__dict__", {}).get("__file__") for module in modules]
    return [path for path in paths if isinstance(path, str)]


def is_installed(path):
    # type: (str) -> bool
    return any(folder in path for folder in _LIBRARY_FOLDERS)
