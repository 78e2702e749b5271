"""How the user wants bots to be run: under which interpreter, in which folder, and who watches."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache

from janken.arena.formats import BotFile
from janken.errors import InputError
from janken.text import file_trouble, printable

_ASKING_TIME = 60
_ASK_VERSION = "import sys; sys.stdout.write('Python %d.%d.%d' % sys.version_info[:3])"


@dataclass(frozen=True)
class Hosting:
    python: str | None = None  # for Kaggle and freeCodeCamp files
    python2: str | None = None  # for rpscontest files
    scratch: bool = False  # each file plays each match in a fresh copy of its folder
    debug: bool = False  # no timeouts, and bots have the terminal

    def check(self) -> None:
        """Refuse an interpreter that is missing, or of the wrong version."""
        if self.python is not None and (found := _version(self.python)) < (3, 6):
            hint = "; for rpscontest bots, give it as --python2" if found[:2] == (2, 7) else ""
            cause = f"this is {_named(found)}, and --python needs 3.6 or later{hint}"
            raise InputError(cause, printable(os.fspath(self.python)))
        if self.python2 is not None and (found := _version(self.python2))[:2] != (2, 7):
            cause = f"this is {_named(found)}, and --python2 needs 2.7"
            raise InputError(cause, printable(os.fspath(self.python2)))

    def interpreter(self, file: BotFile) -> str | None:
        """The path of the interpreter that runs the file, or None for janken's own."""
        chosen = self.python2 if file.python2 is not None else None
        if file.format in ("kaggle", "fcc"):
            chosen = self.python
        return None if chosen is None else _located(chosen)

    def runtime(self, file: BotFile) -> str:
        """What runs the file, in words. It is "" where janken's interpreter runs it as written."""
        if interpreter := self.interpreter(file):
            return _named(_version(interpreter))
        return "" if file.python2 is None else "Python 2, translated"


def _located(interpreter: str) -> str:
    """Links are not followed, since a virtual environment is known by its link."""
    path = os.path.expanduser(interpreter)
    if found := shutil.which(path) or shutil.which(os.path.abspath(path)):
        return os.path.abspath(found)
    cause = "no such program"
    if os.path.exists(path):
        cause = (
            "this is a folder; name the python in it" if os.path.isdir(path) else "not a program"
        )
    raise InputError(cause, printable(path))


def _version(interpreter: str) -> tuple[int, ...]:
    path = _located(interpreter)
    return _ask_version(path, os.stat(path).st_mtime_ns)


@cache
def _ask_version(path: str, changed: int) -> tuple[int, ...]:
    try:
        done = subprocess.run(
            [path, "-c", _ASK_VERSION],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_ASKING_TIME,
        )
    except OSError as error:
        raise InputError(file_trouble(error), printable(path)) from None
    except subprocess.TimeoutExpired:
        raise InputError("it did not answer as Python does", printable(path)) from None
    if found := re.search(rb"Python (\d+)\.(\d+)\.(\d+)$", done.stdout):
        return tuple(map(int, found.groups()))
    said = done.stderr.decode(errors="replace").strip().partition("\n")[0][:200]
    raise InputError(
        f"it did not answer as Python does{said and ': '}{printable(said)}", printable(path)
    )


def _named(version: tuple[int, ...]) -> str:
    return f"Python {'.'.join(map(str, version))}"
