"""Turns what the user wrote into entrants, and refuses bad ones before any match starts."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple

from janken.arena.botfiles.choosing import (
    entry_of,
    is_clearly_a_bot,
    program_among,
    with_notebooks_opened,
)
from janken.arena.botfiles.formats import FILE_FORMATS, format_of_function, lack_of_methods
from janken.arena.botfiles.reading import bot_files_in, bot_from, read_bot_file
from janken.arena.entrants import (
    BuiltIn,
    Class,
    Command,
    Entrant,
    File,
    Function,
    HandedInFile,
    HandedInProgram,
    OpenSpiel,
    numbered,
)
from janken.arena.hosting.launching import OpenSpielBot, Program
from janken.arena.settings import FileName
from janken.arena.stakes import same_game
from janken.bots.builtin import BUILTINS
from janken.bots.simple import Constant
from janken.errors import InputError
from janken.hand_ins import HandIn, LeftOut, hand_ins
from janken.machine import require_extra
from janken.rules import CLASSIC, Rules
from janken.text import counted, printable, quote, suggestion


@dataclass(frozen=True)
class Named:
    """A player under a name that the caller has chosen."""

    name: str
    player: "Spec"


Spec = str | os.PathLike[str] | Callable[..., Any] | Named


def named(name: str, player: Spec) -> Named:
    """Any player under a name of your choice, as in `named("fast", partial(Bot, order=3))`."""
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"named takes a name and then a player, and {name!r} is no name")
    return Named(name, player)


class Found(NamedTuple):
    """A player, or why it cannot play.

    It has a `path` if it came from a folder or a class, and then a run can go on without it.
    """

    name: str
    entrant: Entrant | InputError
    path: str = ""


class _Members(NamedTuple):
    """The single players that a spec stands for, by their paths if it is a folder, and the rest."""

    specs: list[Spec]
    paths: Sequence[str] = ()
    left_out: Sequence[LeftOut] = ()


def find(
    specs: Iterable[Spec] | Spec,
    rules: Rules,
    *,
    run_here: bool = True,
    check_count: Callable[[int], None] | None = None,
) -> tuple[list[Found], list[LeftOut]]:
    """Every player that the specs stand for, in their order, and what else their folders hold.

    `check_count` may refuse their number before any is read, which for a large folder is slow.
    """
    if isinstance(specs, str) or not isinstance(specs, Iterable):
        specs = [specs]
    found, left_out = [], list[LeftOut]()
    members: list[tuple[Spec, str]] = []
    for spec in specs:
        try:
            several = _members(spec, rules)
        except InputError as error:
            found.append(Found(str(spec), error))
            continue
        members += zip(several.specs, several.paths or repeat(""), strict=False)
        left_out += several.left_out
    if check_count:
        check_count(len(members))
    for member, path in members:
        try:
            found.append(Found(str(member), _checked(member, rules, run_here), path))
        except InputError as error:
            found.append(Found(str(member), error, path))
    return found, left_out


def find_hand_ins(folder: FileName, rules: Rules, passed_over: Iterable[FileName]) -> list[Found]:
    """A player for each hand-in in a class's folder."""
    return [_found_in(hand_in, rules) for hand_in in hand_ins(folder, passed_over)]


def single(spec: Spec, rules: Rules, *, run_here: bool = True) -> Found:
    """The one player that a spec must stand for."""
    try:
        (first, *others), folder, _ = _members(spec, rules)
        if others or folder:
            what = "is a folder (a directory), and " if folder else ""
            cause = f"{quote(str(spec))} {what}stands for all its bots; name one"
            raise InputError(f"{cause}, as in {printable(str(first))}")
        return Found(str(spec), _checked(spec, rules, run_here))
    except InputError as error:
        return Found(str(spec), error)


def entrants_for(specs: Iterable[Spec], rules: Rules) -> list[Entrant]:
    """One entrant for each spec, to play on this machine."""
    found = [single(spec, rules) for spec in specs]
    refuse_bad(found)
    return [one.entrant for one in found if isinstance(one.entrant, Entrant)]


def pair_for(
    specs: tuple[Spec, Spec], rules: Rules, class_folder: FileName | None
) -> tuple[Entrant, Entrant]:
    """The players of one match, each of which may go by its label in a run."""
    pupils = {} if class_folder is None else {one.name: one for one in hand_ins(class_folder)}
    # By its path too, since a command would take a name like -ada for a flag.
    pupils |= {os.path.join(class_folder or "", name): one for name, one in pupils.items()}
    found = [_by_label(spec, rules, pupils) for spec in specs]
    refuse_bad(found)
    one, other = (one.entrant for one in found if isinstance(one.entrant, Entrant))
    if one.label == other.label:
        one, other = numbered([one, other])
    return one, other


def refuse_bad(found: Iterable[Found]) -> None:
    """Report every fault at once."""
    errors = {str(one.entrant): one.entrant for one in found if isinstance(one.entrant, InputError)}
    if len(errors) > 1:
        raise InputError("\n  ".join([f"{len(errors)} players cannot play:", *errors]))
    for error in errors.values():
        raise error


def built_in(spec: str, rules: Rules) -> BuiltIn | None:
    """The built-in player or the shape of this name. It looks at no file."""
    if spec in BUILTINS:
        return BuiltIn(spec, spec, BUILTINS[spec].make, BUILTINS[spec].revision)
    prefix, colon, rest = spec.partition(":")
    if colon and prefix == "shape":
        return BuiltIn(spec, spec, partial(Constant, rules.parse(rest)))
    if prefix == "openspiel" or (colon and prefix in ("cmd", *FILE_FORMATS)):
        return None
    try:
        return BuiltIn(spec, spec, partial(Constant, rules.parse(spec)))
    except InputError:
        return None


def _members(spec: Spec, rules: Rules) -> _Members:
    if spec == "openspiel":
        return _Members([f"openspiel:{name}" for name in _openspiel_names()])
    if isinstance(spec, str) and not built_in(spec, rules):
        stated, folder = _without_format(spec)
    elif isinstance(spec, os.PathLike):
        stated, folder = None, os.fspath(spec)
    else:
        return _Members([spec])
    if not os.path.isdir(os.path.expanduser(folder)):
        return _Members([spec])
    names, others = bot_files_in(os.path.expanduser(folder))
    if not names:
        cause = "this folder (a directory) holds no bot; only --class looks into the folders in it"
        raise InputError(cause, printable(folder))
    paths = [os.path.join(folder, name) for name in names]
    left_out = [LeftOut(os.path.join(folder, name), why) for name, why in others.items()]
    return _Members([f"{stated}:{path}" if stated else path for path in paths], paths, left_out)


def _by_label(spec: Spec, rules: Rules, pupils: Mapping[str, HandIn]) -> Found:
    """Labels decide seeds, so `random#2` and `new.py replaced by old.py` keep theirs."""
    if not isinstance(spec, str):
        return single(spec, rules)
    if spec in pupils:
        found = _found_in(pupils[spec], rules)
        if isinstance(found.entrant, InputError):
            return Found(spec, InputError(str(found.entrant), printable(found.path)))
        return found
    name, copy, replaces = spec, 1, ""
    if not (built_in(spec, rules) or os.path.exists(spec)):
        replaces, _, name = spec.rpartition(" replaced by ")
        if not replaces and (numbered_as := re.fullmatch(r"(.+)#([2-9]|[1-9]\d{1,6})", spec)):
            name, copy = numbered_as[1], int(numbered_as[2])
    found = single(name, rules)
    if isinstance(found.entrant, Entrant):
        return Found(spec, replace(found.entrant, copy=copy, replaces=replaces))
    if pupils and not os.path.exists(name):
        hint = suggestion(spec, pupils) or f", nor is it another player ({found.entrant.cause})"
        return Found(spec, InputError(f"the class has no hand-in {quote(spec)}{hint}"))
    return found


def _found_in(hand_in: HandIn, rules: Rules) -> Found:
    path = str(next(iter(hand_in.entries.values())))
    try:
        return Found(hand_in.name, _able_to_play(_handed_in(hand_in), rules), path)
    except InputError as error:
        is_about_itself = error.source in (None, printable(hand_in.name))
        return Found(hand_in.name, InputError(error.cause if is_about_itself else str(error)), path)


def _handed_in(hand_in: HandIn) -> Entrant:
    """It plays from memory, as an archive does, and so it sees none of its classmates' files."""
    if not (files := with_notebooks_opened(hand_in.files())):
        raise InputError("it is empty")
    paths = tuple(str(path) for _, path in hand_in.paths())
    if entry := program_among(files):
        # No system runs a `#!` line as Notepad saves it.
        script = files[entry].removeprefix(BOM_UTF8)
        if b"\r" in script.partition(b"\n")[0]:
            script = re.sub(rb"\r\n?", b"\n", script)
        files[entry] = script
        program = Program((entry,), "", tuple(sorted(files.items())))
        return HandedInProgram(hand_in.name, program, paths)
    if any(name.lower().endswith(".py") for name in files):
        entry = entry_of(files, "", "")
    elif len(files) == 1 and is_clearly_a_bot(*files.values()):
        (entry,) = files
    else:
        others = f" and {counted(len(files) - 1, 'other file')}" if len(files) > 1 else ""
        cause = "it holds no Python file, notebook or program with a #! line"
        raise InputError(f"{cause}, only {quote(next(iter(files)))}{others}")
    first = next(iter(hand_in.entries.values())).absolute()
    home = first.parent if entry in hand_in.entries else first
    bot = bot_from(files[entry], str(home), printable(entry))
    packed, class_folder = tuple(sorted(files.items())), os.path.realpath(first.parent)
    bot = replace(bot, entry=entry, packed=packed, class_folder=class_folder)
    return HandedInFile(hand_in.name, bot, paths)


def _checked(spec: Spec, rules: Rules, run_here: bool) -> Entrant:
    entrant = _able_to_play(_entrant(spec, rules), rules)
    if run_here:
        entrant.check_here()
    return entrant


def _able_to_play(entrant: Entrant, rules: Rules) -> Entrant:
    if entrant.classic_only and not same_game(rules, CLASSIC):
        cause = f"a bot in the {entrant.format} format can play only the classic rules"
        raise InputError(cause, printable(entrant.name))
    return entrant


def _entrant(spec: Spec, rules: Rules) -> Entrant:
    if isinstance(spec, Named):
        return replace(_entrant(spec.player, rules), name=spec.name)
    if isinstance(spec, os.PathLike):
        return File(os.fspath(spec), read_bot_file(os.fspath(spec)))
    if not isinstance(spec, str):
        return _from_code(spec)
    if entrant := built_in(spec, rules):
        return entrant
    prefix, colon, rest = spec.partition(":")
    if prefix == "openspiel":
        names = _openspiel_names()
        if rest not in names:
            hint = suggestion(rest, names) or f"; its bots are {', '.join(names)}"
            raise InputError(f"OpenSpiel has no bot {quote(rest)}{hint}")
        return OpenSpiel(spec, OpenSpielBot(rest))
    if colon and prefix == "cmd":
        return Command.parse(spec, rest)
    stated, path = _without_format(spec)
    if stated or "." in spec or os.sep in spec or os.path.exists(prefix):
        return File(spec, read_bot_file(path, stated))
    hint = suggestion(spec.lower(), [*BUILTINS, *rules.shapes, "openspiel"])
    raise InputError(f"unknown player {quote(spec)}{hint or '; `janken bots` lists the players'}")


def _without_format(spec: str) -> tuple[str | None, str]:
    prefix, colon, rest = spec.partition(":")
    return (prefix, rest) if colon and prefix in FILE_FORMATS else (None, spec)


def _from_code(make: Callable[..., Any]) -> Entrant:
    if isinstance(make, type) and (lack := lack_of_methods(make.__name__, dir(make))):
        raise InputError(lack)
    if not callable(make):
        raise InputError(f"a player is a name, or a class with throw and observe, not {make!r}")
    name = getattr(make, "__name__", type(make).__name__)
    site = format_of_function(make)
    return Function(name, make, site) if site else Class(name, make)


def _openspiel_names() -> list[str]:
    require_extra("openspiel", "pyspiel", "playing OpenSpiel's bots")
    import pyspiel

    return sorted(pyspiel.roshambo_bot_names())
