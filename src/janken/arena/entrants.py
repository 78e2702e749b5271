"""The three kinds of player: janken's own, the caller's code, and those with a process to run."""

import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from random import Random

from janken.arena.botfiles.formats import code_of
from janken.arena.botfiles.reading import BotFile, modules_beside
from janken.arena.classes import ClassSeat
from janken.arena.guest.adapters import FreeCodeCampPlayer, KagglePlayer
from janken.arena.hosting.launching import OpenSpielBot, Program
from janken.arena.hosting.seat import Seats
from janken.bots.simple import Player, PlayerClass
from janken.rules import Rules


@dataclass(frozen=True)
class Entrant(ABC):
    """A player with all that a worker needs to run it."""

    name: str
    format: str  # how it is run: "built-in", "class", "kaggle", "cmd" and so on
    entry: str = field(default="", kw_only=True)  # the file that plays, if it is one of several
    copy: int = field(default=1, kw_only=True)
    replaces: str = field(default="", kw_only=True)  # a baseline: whose seeds it plays on

    @property
    def label(self) -> str:
        """Its name in a run: `random`, then `random#2`."""
        if self.replaces:  # this sorts as the other's label does, so it gets the same seat too
            return f"{self.replaces} replaced by {self.name}"
        return self.name if self.copy == 1 else f"{self.name}#{self.copy}"

    @abstractmethod
    def seat(self, seats: Seats, seed: int) -> AbstractContextManager[Player]:
        """A fresh player for one match. Its `throw` may raise `Failure`."""

    def files(self) -> list[str]:
        """The user's files that it needs, which no output may overwrite."""
        return []

    def prepare(self, rules: Rules) -> None:  # noqa: B027
        """Load what its seat will need, before workers are forked."""


@dataclass(frozen=True)
class BuiltIn(Entrant):
    """One of janken's own, which is trusted. `spec` is its name before any `named`."""

    spec: str
    make: PlayerClass
    revision: int = 1

    def seat(self, seats: Seats, seed: int) -> AbstractContextManager[Player]:
        return nullcontext(self.make(seats.settings.rules, Random(seed)))

    def prepare(self, rules: Rules) -> None:
        self.make(rules, Random(0))  # it imports what it needs, and solves the rules


@dataclass(frozen=True)
class Class(Entrant):
    """The caller's own class or other maker of players, or a Kaggle or freeCodeCamp function."""

    make: PlayerClass

    def seat(self, seats: Seats, seed: int) -> AbstractContextManager[Player]:
        def player() -> Player:
            if self.format == "kaggle":
                path = getattr(code_of(self.make), "co_filename", "")
                return KagglePlayer(self.make, seats.settings.throws, path, {})
            if self.format == "fcc":
                return FreeCodeCampPlayer(self.make)
            return self.make(seats.settings.rules, Random(seed))

        return nullcontext(ClassSeat(player, self.files()[0], seats.settings))

    def files(self) -> list[str]:
        make = self.make.func if isinstance(self.make, partial) else self.make
        code = getattr(getattr(make, "throw", make), "__code__", None)
        return [code.co_filename if code else ""]

    def prepare(self, rules: Rules) -> None:
        import_module("numpy.random")


@dataclass(frozen=True)
class Hosted(Entrant):
    """A bot file, a program or one of OpenSpiel's bots. A hand-in has the `paths` of its files."""

    bot: BotFile | Program | OpenSpielBot
    paths: tuple[str, ...] = ()

    def seat(self, seats: Seats, seed: int) -> AbstractContextManager[Player]:
        return seats.seat(self.bot, seed)

    def files(self) -> list[str]:
        if self.paths or isinstance(self.bot, OpenSpielBot):
            return list(self.paths)
        if isinstance(self.bot, Program):
            return list(filter(os.path.isfile, self.bot.command))
        return [self.bot.path, *modules_beside(self.bot.path, self.bot.source)]


def numbered(entrants: Iterable[Entrant], taken: Collection[str] = ()) -> list[Entrant]:
    """The entrants, each with the lowest copy number that makes its label new."""
    by_label: dict[str, Entrant] = {}
    for entrant in entrants:
        entrant = replace(entrant, copy=1)
        while entrant.label in by_label or entrant.label in taken:
            entrant = replace(entrant, copy=entrant.copy + 1)
        by_label[entrant.label] = entrant
    return list(by_label.values())
