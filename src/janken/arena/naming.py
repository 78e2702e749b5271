"""Turns what the user wrote into entrants, and refuses bad ones before any match starts.

For a series, folders are opened, and each bot that is found in one is tried out first.
"""

import os
import re
import shutil
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle, islice
from typing import Any, NamedTuple

from janken.arena.botfiles import choosing
from janken.arena.botfiles.formats import FILE_FORMATS, format_of_function, lack_of_methods
from janken.arena.botfiles.reading import bot_files_in, bot_from, read_bot_file
from janken.arena.entrants import BuiltIn, Class, Entrant, Hosted, numbered
from janken.arena.hosting.launching import OpenSpielBot, Program
from janken.arena.hosting.seat import Seats
from janken.arena.matches import Solo
from janken.arena.outputs import notice
from janken.arena.results import Checkup, why
from janken.arena.settings import Settings
from janken.arena.stakes import same_game
from janken.bots.builtin import BUILTINS
from janken.bots.simple import Constant
from janken.errors import InputError
from janken.hand_ins import HandIn, LeftOut, hand_ins
from janken.machine import require_extra, split_command
from janken.outputs import FileName
from janken.rules import CLASSIC, Rules
from janken.text import printable, quote, some, suggestion

_CLASSIC_ONLY = ("kaggle", "rpscontest", "fcc", "openspiel")


@dataclass(frozen=True)
class Named:
    """A player under a name that the caller has chosen."""

    name: str
    player: "Spec"


Spec = str | os.PathLike[str] | Callable[..., Any] | Named | HandIn


def named(name: str, player: Spec) -> Named:
    """Any player under a name of your choice, as in `named("fast", partial(Bot, order=3))`."""
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"named takes a name and then a player, and {name!r} is no name")
    return Named(name, player)


def members_of(spec: Spec, rules: Rules) -> tuple[dict[str, str], list[LeftOut]]:
    """The specs that a folder or `openspiel` stands for, with their paths, and what else it holds.

    Any other spec has no members.
    """
    if spec == "openspiel":
        return {f"openspiel:{name}": "" for name in _openspiel_names()}, []
    if isinstance(spec, str) and not built_in(spec, rules):
        stated, folder = _without_format(spec)
    else:
        stated, folder = None, os.fspath(spec) if isinstance(spec, os.PathLike) else ""
    if not os.path.isdir(os.path.expanduser(folder)):
        return {}, []
    names, others = bot_files_in(os.path.expanduser(folder))
    if not names:
        cause = "this folder (a directory) holds no bot; only --class looks into the folders in it"
        raise InputError(cause, printable(folder))
    paths = [os.path.join(folder, name) for name in names]
    left_out = [LeftOut(os.path.join(folder, name), why) for name, why in others.items()]
    return {f"{stated}:{path}" if stated else path: path for path in paths}, left_out


def entrant_for(spec: Spec, settings: Settings) -> Entrant:
    """The one player that a spec must stand for."""
    for member, path in members_of(spec, settings.rules)[0].items():
        cause = f"{quote(str(spec))} {path and 'is a folder (a directory), and '}stands for"
        raise InputError(f"{cause} all its bots; name one, as in {printable(member)}")
    entrant = _entrant(spec, settings)
    if entrant.format in _CLASSIC_ONLY and not same_game(settings.rules, CLASSIC):
        cause = f"a bot in the {entrant.format} format can play only the classic rules"
        raise InputError(cause, printable(entrant.name))
    return entrant


def read_each(specs: Iterable[Spec], read: Callable[[Spec], Entrant]) -> list[Entrant]:
    """An entrant for each spec, or else every fault at once."""
    entrants, errors = [], {}
    for spec in specs:
        try:
            entrants.append(read(spec))
        except InputError as error:
            errors[str(error)] = error
    if len(errors) > 1:
        raise InputError("\n  ".join([f"{len(errors)} players cannot play:", *errors]))
    for only in errors.values():
        raise only
    return entrants


def pair_for(specs: Iterable[Spec], settings: Settings, folder: FileName | None) -> list[Entrant]:
    """The players of one match, each of which may go by its label in a run or in a class."""
    pupils = {} if folder is None else {one.name: one for one in hand_ins(folder)}
    # By its path too, since a command would take a name like -ada for a flag.
    pupils |= {os.path.join(folder or "", name): one for name, one in pupils.items()}

    def by_label(spec: Spec) -> Entrant:
        """Labels decide seeds, so `random#2` and `new.py replaced by old.py` keep theirs."""
        if isinstance(spec, str) and spec in pupils:
            try:
                return entrant_for(pupils[spec], settings)
            except InputError as error:
                raise InputError(str(error), printable(spec)) from None
        if not isinstance(spec, str) or built_in(spec, settings.rules) or os.path.exists(spec):
            return entrant_for(spec, settings)
        replaces, _, name = spec.rpartition(" replaced by ")
        copy = None if replaces else re.fullmatch(r"(.+)#([2-9]|[1-9]\d{1,6})", spec)
        try:
            entrant = entrant_for(copy[1] if copy else name, settings)
        except InputError as error:
            if not pupils:
                raise
            hint = suggestion(spec, pupils) or f", nor is it another player ({error.cause})"
            raise InputError(f"the class has no hand-in {quote(spec)}{hint}") from None
        return replace(entrant, copy=int(copy[2]) if copy else 1, replaces=replaces)

    players = read_each(specs, by_label)
    return numbered(players) if players[0].label == players[1].label else players


def built_in(spec: str, rules: Rules) -> BuiltIn | None:
    """The built-in player or the shape of this name. It looks at no file."""
    if spec in BUILTINS:
        return BuiltIn(spec, "built-in", spec, BUILTINS[spec].make, BUILTINS[spec].revision)
    prefix, colon, _ = spec.partition(":")
    if prefix == "openspiel" or (colon and prefix in ("cmd", *FILE_FORMATS)):
        return None
    try:
        shape = rules.parse(spec.removeprefix("shape:"))
    except InputError:
        if spec.startswith("shape:"):
            raise
        return None
    return BuiltIn(spec, "built-in", spec, partial(Constant, shape))


def _entrant(spec: Spec, settings: Settings) -> Entrant:
    if isinstance(spec, Named):
        return replace(_entrant(spec.player, settings), name=spec.name)
    if isinstance(spec, HandIn):
        return _handed_in(spec)
    if isinstance(spec, os.PathLike):
        return _from_file(os.fspath(spec), os.fspath(spec), None)
    if not isinstance(spec, str):
        return _from_code(spec)
    if entrant := built_in(spec, settings.rules):
        return entrant
    prefix, colon, rest = spec.partition(":")
    if prefix == "openspiel":
        if rest not in (names := _openspiel_names()):
            hint = suggestion(rest, names) or f"; its bots are {', '.join(names)}"
            raise InputError(f"OpenSpiel has no bot {quote(rest)}{hint}")
        return Hosted(spec, "openspiel", OpenSpielBot(rest))
    if colon and prefix == "cmd":
        return _from_command(spec, settings)
    stated, path = _without_format(spec)
    if stated or "." in spec or os.sep in spec or os.path.exists(prefix):
        return _from_file(spec, path, stated)
    hint = suggestion(spec.lower(), [*BUILTINS, *settings.rules.shapes, "openspiel"])
    raise InputError(f"unknown player {quote(spec)}{hint or '; `janken bots` lists the players'}")


def _from_file(name: str, path: str, stated: str | None) -> Entrant:
    bot = read_bot_file(path, stated)
    return Hosted(name, bot.format, bot, entry=bot.entry)


def _from_code(make: Callable[..., Any]) -> Entrant:
    if isinstance(make, type) and (lack := lack_of_methods(make.__name__, dir(make))):
        raise InputError(lack)
    if not callable(make):
        raise InputError(f"a player is a name, or a class with throw and observe, not {make!r}")
    name = getattr(make, "__name__", type(make).__name__)
    return Class(name, format_of_function(make) or "class", make)


def _from_command(spec: str, settings: Settings) -> Entrant:
    try:
        command = tuple(map(os.path.expanduser, split_command(spec.removeprefix("cmd:"))))
    except ValueError as error:
        raise InputError(str(error).lower(), printable(spec)) from None
    if not command:
        raise InputError("cmd: needs a program after it, as in 'cmd:./bot --fast'")
    if settings.is_local and not shutil.which(command[0]):
        exists = os.path.isfile(command[0])
        cause = "it is not executable, or needs ./ before it" if exists else "no such program"
        raise InputError(f"{quote(command[0])}: {cause}", printable(spec))
    return Hosted(spec, "cmd", Program(command, os.getcwd()))


def _handed_in(hand_in: HandIn) -> Entrant:
    """It plays from memory, as an archive does, and so it sees none of its classmates' files."""
    if not (files := choosing.with_notebooks_opened(hand_in.files())):
        raise InputError("it is empty")
    paths = tuple(str(path) for _, path in hand_in.paths())
    if entry := choosing.program_among(files):
        # No system runs a `#!` line as Notepad saves it.
        files[entry] = script = files[entry].removeprefix(BOM_UTF8)
        if b"\r" in script.partition(b"\n")[0]:
            files[entry] = re.sub(rb"\r\n?", b"\n", script)
        program = Program((entry,), "", tuple(sorted(files.items())))
        return Hosted(hand_in.name, "cmd", program, paths, entry=entry)
    if any(name.lower().endswith(".py") for name in files):
        entry = choosing.entry_of(files)
    elif len(files) == 1 and choosing.is_clearly_a_bot(*files.values()):
        (entry,) = files
    else:
        cause = "it holds no Python file, notebook or program with a #! line"
        raise InputError(f"{cause}, only {some(map(quote, files), 1)}")
    first = next(iter(hand_in.entries.values())).absolute()
    home = first.parent if entry in hand_in.entries else first
    bot = bot_from(files[entry], str(home), printable(entry))
    packed, class_folder = tuple(sorted(files.items())), os.path.realpath(first.parent)
    bot = replace(bot, entry=entry, packed=packed, class_folder=class_folder)
    return Hosted(hand_in.name, bot.format, bot, paths, entry=entry)


def _without_format(spec: str) -> tuple[str | None, str]:
    prefix, colon, rest = spec.partition(":")
    return (prefix, rest) if colon and prefix in FILE_FORMATS else (None, spec)


def _openspiel_names() -> list[str]:
    require_extra("openspiel", "pyspiel", "playing OpenSpiel's bots")
    import pyspiel

    return sorted(pyspiel.roshambo_bot_names())


class _Candidate(NamedTuple):
    """It has a `path` if it came from a folder or a class, and then a run can go on without it."""

    spec: Spec
    name: str = ""
    path: str = ""


class Roster:
    """The players in a class's `folder`, then each of `singles`, then all that `specs` stand for.

    They are counted before any is read, which for a large folder is slow. The run's `outputs` are
    neither players nor left out.
    """

    def __init__(
        self,
        specs: Iterable[Spec] | Spec,
        settings: Settings,
        folder: FileName | None = None,
        outputs: Iterable[FileName] = (),
        singles: Iterable[Spec] = (),
    ) -> None:
        self._settings, self._used = settings, [*filter(None, [settings.rules.path]), *outputs]
        pupils = [] if folder is None else hand_ins(folder, self._used)
        self._pupils = [_Candidate(p, p.name, str(next(iter(p.entries.values())))) for p in pupils]
        self._candidates = [*self._pupils, *map(_Candidate, singles)]
        self._others: list[LeftOut] = []
        for spec in [specs] if isinstance(specs, str) or not isinstance(specs, Iterable) else specs:
            members, others = members_of(spec, settings.rules)
            found = [_Candidate(member, member, path) for member, path in members.items()]
            self._candidates += found or [_Candidate(spec)]
            self._others += others
        self.unplayed: dict[str, LeftOut] = {}  # by the name that each would have had

    def __len__(self) -> int:
        return len(self._candidates)

    def enter(self) -> list[Entrant]:
        """The entrants, with distinct labels, less any that was found and cannot make a throw."""
        # A seed of its own, so that a resumed run skips the same bots.
        settings, pupils, others = replace(self._settings, seed=0), list[Entrant](), list[Entrant]()
        with closing(Seats(settings)) as seats:
            for found, player in self._read():
                if isinstance(player, Entrant) and found.path and settings.is_local:
                    player = _checkup(player, settings, seats, 1).problem or player
                if isinstance(player, Entrant):
                    (pupils if isinstance(found.spec, HandIn) else others).append(player)
                else:
                    self.unplayed[found.name] = LeftOut(found.path, player)
                    notice(printable(f"skipped {found.name}: {player}"))
        # A hand-in keeps its name even while it cannot play, so no other's label depends on that.
        return pupils + numbered(others, taken={pupil.name for pupil in self._pupils})

    def try_out(self, throws: int) -> Iterator[Checkup]:
        with closing(Seats(self._settings)) as seats:
            for found, player in self._read():
                if isinstance(player, Entrant):
                    yield _checkup(player, self._settings, seats, throws)
                else:
                    yield Checkup(found.name, None, False, player)

    def left_out(self) -> tuple[LeftOut, ...]:
        """Those that could not play, and what else the folders hold that no player needs."""
        used = set(map(os.path.realpath, self._used))
        rest = (o for o in self._others if os.path.realpath(os.path.expanduser(o.path)) not in used)
        return (*self.unplayed.values(), *rest)

    def _read(self) -> Iterator[tuple[_Candidate, Entrant | str]]:
        """Each one's entrant, or why it has none. For one that was named, that is an error."""
        read = partial(entrant_for, settings=self._settings)
        named = iter(read_each((one.spec for one in self._candidates if not one.path), read))
        for one in self._candidates:
            try:
                entrant = read(one.spec) if one.path else next(named)
            except InputError as error:
                is_about_itself = error.source in (printable(one.name), printable(one.path))
                line = f"line {error.line}: " if error.line else ""
                yield one, line + error.cause if is_about_itself else str(error)
            else:
                self._used += entrant.files() if self._others else []
                yield one, entrant


def _checkup(entrant: Entrant, settings: Settings, seats: Seats, throws: int) -> Checkup:
    """Have a bot make the first throws of a match, against the shapes in turn."""
    with closing(Solo(entrant, settings, seats)) as solo:
        for shape in islice(cycle(settings.rules.shapes), min(throws, settings.throws) - 1):
            if not solo.forfeit:
                solo.play(shape)
    problem = f"throw {solo.forfeit.throw}: {why(solo.forfeit)}" if solo.forfeit else ""
    return Checkup(entrant.name, entrant.format, not problem, problem, entrant.entry)
