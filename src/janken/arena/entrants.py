"""Turns what the user typed into entrants, and refuses bad ones before any match starts."""

import hashlib
import inspect
import os
import shlex
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

from janken.arena.formats.botfile import FILE_FORMATS, BotFile, read_bot_file
from janken.bots.builtin import BUILTINS
from janken.bots.player import PlayerClass
from janken.bots.simple import Constant
from janken.errors import InputError, JankenError
from janken.machine import require_extra
from janken.rules import CLASSIC, Rules
from janken.text import printable, quote, suggestion, using_file

Spec = str | os.PathLike[str] | PlayerClass

_CLASSIC_ONLY = ("kaggle", "rpscontest", "fcc", "openspiel")
_SCRIPTS = (".py", ".js", ".mjs", ".ts", ".sh", ".rb", ".pl", ".php", ".lua", ".jar", ".java")


@dataclass(frozen=True)
class Entrant:
    """A player with all that a worker needs to run it. Its format says which fields are set."""

    name: str
    format: str
    make: PlayerClass | None = None  # "built-in" and "class"
    file: BotFile | None = None  # the four formats of Python files
    command: tuple[str, ...] = ()  # "cmd"
    folder: str = ""  # "cmd": where it runs
    fingerprint: str = ""  # a hash of the user's code, for the log
    copy: int = 1

    @property
    def label(self) -> str:
        """The name in results: `random`, then `random#2`."""
        return self.name if self.copy == 1 else f"{self.name}#{self.copy}"


def entrants_for(specs: Iterable[Spec], rules: Rules, *, run_here: bool = True) -> list[Entrant]:
    """An entrant for each player, with distinct labels."""
    if isinstance(specs, str | os.PathLike | type):
        specs = [specs]
    entrants = [entrant for spec in specs for entrant in _resolve(spec, rules)]
    for entrant in entrants:
        if entrant.format in _CLASSIC_ONLY and not _is_classic(rules):
            cause = f"a bot in the {entrant.format} format can play only the classic rules"
            raise InputError(cause, printable(entrant.name))
        if run_here and entrant.make is None and not hasattr(os, "fork"):
            raise JankenError(f"{printable(entrant.name)} needs Linux, macOS or WSL to run")
        if run_here and entrant.command and not shutil.which(entrant.command[0]):
            exists = os.path.isfile(entrant.command[0])
            cause = "it is not executable, or needs ./ before it" if exists else "no such program"
            raise InputError(f"{quote(entrant.command[0])}: {cause}", printable(entrant.name))
    return numbered(entrants)


def one_entrant(spec: Spec, rules: Rules, *, run_here: bool = True) -> Entrant:
    entrant, *others = entrants_for([spec], rules, run_here=run_here)
    if others:
        raise InputError(f"'openspiel' stands for all its bots; name one, as in {entrant.name}")
    return entrant


def numbered(entrants: Iterable[Entrant]) -> list[Entrant]:
    """The entrants, each with the lowest copy number that makes its label new."""
    by_label: dict[str, Entrant] = {}
    for entrant in entrants:
        entrant = replace(entrant, copy=1)
        while entrant.label in by_label:
            entrant = replace(entrant, copy=entrant.copy + 1)
        by_label[entrant.label] = entrant
    return list(by_label.values())


def _resolve(spec: Spec, rules: Rules) -> list[Entrant]:
    if isinstance(spec, os.PathLike):
        return [_file(os.fspath(spec), os.fspath(spec), None)]
    if not isinstance(spec, str):
        return [_class(spec)]
    prefix, colon, rest = spec.partition(":")
    if spec in BUILTINS:
        return [Entrant(spec, "built-in", make=BUILTINS[spec].make)]
    if prefix == "openspiel":
        return _openspiel(rest if colon else None)
    if colon and prefix == "shape":
        return [Entrant(spec, "built-in", make=partial(Constant, rules.parse(rest)))]
    if colon and prefix == "cmd":
        return [_command(spec, rest)]
    if colon and prefix in FILE_FORMATS:
        return [_file(spec, rest, prefix)]
    try:
        return [Entrant(spec, "built-in", make=partial(Constant, rules.parse(spec)))]
    except InputError:
        if "." in spec or os.sep in spec or os.path.exists(prefix):
            return [_file(spec, spec, None)]
    hint = suggestion(spec.lower(), [*BUILTINS, *rules.shapes, "openspiel"])
    raise InputError(f"unknown player {quote(spec)}{hint or '; `janken bots` lists the players'}")


def _class(make: PlayerClass) -> Entrant:
    lacks_methods = isinstance(make, type) and not (
        hasattr(make, "throw") and hasattr(make, "observe")
    )
    if lacks_methods or not callable(make):
        raise InputError(f"a player is a name, or a class with throw and observe, not {make!r}")
    try:
        source = inspect.getsource(make)
    except (OSError, TypeError):  # typed at the prompt
        source = ""
    name = getattr(make, "__name__", type(make).__name__)
    return Entrant(name, "class", make=make, fingerprint=_hash(source.encode()))


def _file(name: str, path: str, stated_format: str | None) -> Entrant:
    before, _, member = path.rpartition(":")
    if os.path.exists(path) or not (before and member.isidentifier()):
        before, member = path, ""
    file = read_bot_file(os.path.expanduser(before), stated_format, member)
    return Entrant(name, file.format, file=file, fingerprint=_hash(file.source.encode()))


def _command(name: str, line: str) -> Entrant:
    try:
        command = tuple(map(os.path.expanduser, shlex.split(line)))
    except ValueError as error:
        raise InputError(str(error).lower(), printable(name)) from None
    if not command:
        raise InputError("cmd: needs a program after it, as in 'cmd:./bot --fast'")
    # The bot's code is its script or, if it has none, the program. Other files may be its output.
    scripts = [word for word in command if word.endswith(_SCRIPTS) and os.path.isfile(word)]
    code = b""
    for path in scripts or filter(os.path.isfile, command[:1]):
        with using_file(path), open(path, "rb") as file:
            code += file.read()
    return Entrant(name, "cmd", command=command, folder=os.getcwd(), fingerprint=_hash(code))


def _openspiel(bot: str | None) -> list[Entrant]:
    require_extra("openspiel", "pyspiel", "playing OpenSpiel's bots")
    import pyspiel

    names = sorted(pyspiel.roshambo_bot_names())
    if bot is not None and bot not in names:
        hint = suggestion(bot, names) or f"; its bots are {', '.join(names)}"
        raise InputError(f"OpenSpiel has no bot {quote(bot)}{hint}")
    return [Entrant(f"openspiel:{name}", "openspiel") for name in ([bot] if bot else names)]


def _is_classic(rules: Rules) -> bool:
    return set(rules.shapes) == set(CLASSIC.shapes) and all(
        rules.shapes_for(shape, "win") == CLASSIC.shapes_for(shape, "win") for shape in rules.shapes
    )


def _hash(code: bytes) -> str:
    return hashlib.sha256(code).hexdigest()
