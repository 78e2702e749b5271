"""What all matches of a run share, and from it each seat's seed and interpreter."""

import hashlib
import json
import os
import re
import secrets
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypedDict

from janken.arena.botfiles.reading import BotFile
from janken.arena.stakes import LARGEST_STAKE, largest_stake
from janken.errors import InputError
from janken.machine import LONGEST_TIMEOUT
from janken.outputs import FileName
from janken.rules import CLASSIC, Rules
from janken.text import file_trouble, printable

SHORTEST_LOADING_TIME = 10
LOADING_TIME_IN_THROWS = 6

Progress = Callable[[int, int], None]  # is told how much is done, and how much there is

THROWS = 1000
TIMEOUT = 5.0
REPEAT = 10

_ASKING_TIME = 60
_ASK_VERSION = "import sys; sys.stdout.write('Python %d.%d.%d' % sys.version_info[:3])"


class Options(TypedDict, total=False):
    """The keyword arguments that every way to play takes. `None` is as good as leaving one out."""

    rules: Rules | FileName
    throws: int | None
    seed: int | None
    timeout: float | None
    python: FileName | None
    python2: FileName | None
    scratch: bool | None


@dataclass(frozen=True)
class Settings:
    """The terms that every match of a run is played on."""

    rules: Rules
    throws: int
    seed: int
    timeout: float
    python: FileName | None = None  # for Kaggle and freeCodeCamp files
    python2: FileName | None = None  # for rpscontest files
    scratch: bool = True  # what files and programs write is thrown away
    debug: bool = False  # no timeouts, and bots have the terminal
    is_local: bool = True  # and not on a cluster, whose machines have files of their own

    def __post_init__(self) -> None:
        check_count("throws", self.throws)
        if type(self.seed) is not int:
            raise InputError(f"seed must be a whole number, not {self.seed!r}")
        if not (isinstance(self.timeout, int | float) and 0 < self.timeout <= LONGEST_TIMEOUT):
            limits = f"above 0 and at most {LONGEST_TIMEOUT:,} seconds"
            raise InputError(f"timeout must be {limits}, not {self.timeout!r}")

    @property
    def loading_time(self) -> float:
        return max(SHORTEST_LOADING_TIME, LOADING_TIME_IN_THROWS * self.timeout)

    def seat_seed(self, player: str, opponent: str, repetition: int) -> int:
        """31 bits, which every language can read. The order of the players plays no part."""
        key = json.dumps([self.seed, player, opponent, repetition])
        return int.from_bytes(hashlib.sha256(key.encode()).digest()[:4]) >> 1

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


def check_count(name: str, value: int, least: int = 1) -> None:
    if type(value) is not int or value < least:
        raise InputError(f"{name} must be a whole number, at least {least}, not {value!r}")


def settings_from(
    options: Options, defaults: Options | None = None, *, debug: bool = False, is_local: bool = True
) -> Settings:
    """The checked settings, with the rules loaded and the seed drawn if there is none."""
    if unknown := sorted(options.keys() - Options.__optional_keys__):
        raise TypeError(f"got an unexpected keyword argument {unknown[0]!r}")
    stated = (*(defaults or {}).items(), *options.items())
    given: dict[str, Any] = {name: value for name, value in stated if value is not None}
    rules = given.get("rules", CLASSIC)
    rules = rules if isinstance(rules, Rules) else Rules.load(rules)
    if largest_stake(rules) > LARGEST_STAKE:
        raise InputError(f"a stake above {LARGEST_STAKE:g} is too large to be played for")
    python, python2 = given.get("python"), given.get("python2")
    if is_local:
        _check_interpreters(python, python2)
    throws, seed = given.get("throws", THROWS), given.get("seed", secrets.randbelow(1_000_000_000))
    timeout, scratch = given.get("timeout", TIMEOUT), given.get("scratch", True)
    return Settings(rules, throws, seed, timeout, python, python2, scratch, debug, is_local)


def _check_interpreters(python: FileName | None, python2: FileName | None) -> None:
    """Refuse one that is missing, or of the wrong version."""
    if python is not None and (found := _version(python)) < (3, 6):
        hint = "; for rpscontest bots, give it as --python2" if found[:2] == (2, 7) else ""
        cause = f"this is {_named(found)}, and --python needs 3.6 or later{hint}"
        raise InputError(cause, printable(os.fspath(python)))
    if python2 is not None and (found := _version(python2))[:2] != (2, 7):
        cause = f"this is {_named(found)}, and --python2 needs 2.7"
        raise InputError(cause, printable(os.fspath(python2)))


def _located(interpreter: FileName) -> str:
    """Links are not followed, since a virtual environment is known by its link."""
    path = os.path.expanduser(interpreter)
    if found := shutil.which(path) or shutil.which(os.path.abspath(path)):
        return os.path.abspath(found)
    if os.path.isdir(path):
        raise InputError("this is a folder; name the python in it", printable(path))
    raise InputError(
        "not a program" if os.path.exists(path) else "no such program", printable(path)
    )


def _version(interpreter: FileName) -> tuple[int, ...]:
    path = _located(interpreter)
    return _ask_version(path, os.stat(path).st_mtime_ns)


@cache
def _ask_version(path: str, changed: int) -> tuple[int, ...]:
    command, cause = [path, "-c", _ASK_VERSION], "it did not answer as Python does"
    try:
        done = subprocess.run(command, input=b"", capture_output=True, timeout=_ASKING_TIME)
    except OSError as error:
        raise InputError(file_trouble(error), printable(path)) from None
    except subprocess.TimeoutExpired:
        raise InputError(cause, printable(path)) from None
    if found := re.search(rb"Python (\d+)\.(\d+)\.(\d+)$", done.stdout):
        return tuple(map(int, found.groups()))
    said = done.stderr.decode(errors="replace").strip().partition("\n")[0][:200]
    raise InputError(f"{cause}: {printable(said)}" if said else cause, printable(path))


def _named(version: tuple[int, ...]) -> str:
    return f"Python {'.'.join(map(str, version))}"
