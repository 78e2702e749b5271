"""A class for each kind of player, which knows its seat and its files."""

import os
import shutil
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from random import Random
from typing import Self

from janken.arena.botfiles.reading import BotFile, modules_beside
from janken.arena.hosting.launching import OpenSpielBot, Program
from janken.arena.seating import Seating, player_of
from janken.bots.player import Player, PlayerClass
from janken.errors import InputError
from janken.machine import split_command
from janken.rules import Rules
from janken.text import printable, quote


@dataclass(frozen=True)
class Entrant(ABC):
    """A player with all that a worker needs to run it."""

    name: str
    copy: int = field(default=1, kw_only=True)
    replaces: str = field(default="", kw_only=True)  # a baseline: whose seeds it plays on

    @property
    def label(self) -> str:
        """Its name in a run: `random`, then `random#2`."""
        if self.replaces:  # this sorts as the other's label does, so it gets the same seat too
            return f"{self.replaces} replaced by {self.name}"
        return self.name if self.copy == 1 else f"{self.name}#{self.copy}"

    @property
    def seeded_as(self) -> str:
        return self.replaces or self.label

    @property
    @abstractmethod
    def format(self) -> str:
        """How it is run: "built-in", "class", "kaggle", "cmd" and so on."""

    @property
    def classic_only(self) -> bool:
        return False

    @property
    def entry(self) -> str:
        """The file that plays, where janken had to find it among several."""
        return ""

    @property
    def is_loose(self) -> bool:
        """Whether `--scratch` decides the folder that it plays in."""
        return False

    @property
    def endless(self) -> bool:
        """Whether it can play without being told how many throws there will be."""
        return False

    @property
    def saved_as(self) -> str:
        """Its name in a saved game, which never passes for a built-in player's unless it is one."""
        return f"{self.format}:{self.name.removeprefix(f'{self.format}:')}"

    @abstractmethod
    def seat(self, seating: Seating, seed: int) -> Player:
        """A fresh player for one match. Its `throw` may raise `Failure`."""

    def files(self) -> list[str]:
        """The user's files that it needs, which no output may overwrite."""
        return []

    def check_here(self) -> None:  # noqa: B027
        """Raise `InputError` if this machine cannot run it."""

    def prepare(self, rules: Rules) -> None:  # noqa: B027
        """Load what its seat will need, before workers are forked."""


def numbered(entrants: Iterable[Entrant], taken: Collection[str] = ()) -> list[Entrant]:
    """The entrants, each with the lowest copy number that makes its label new."""
    by_label: dict[str, Entrant] = {}
    for entrant in entrants:
        if entrant.copy != 1:
            entrant = replace(entrant, copy=1)
        while entrant.label in by_label or entrant.label in taken:
            entrant = replace(entrant, copy=entrant.copy + 1)
        by_label[entrant.label] = entrant
    return list(by_label.values())


@dataclass(frozen=True)
class BuiltIn(Entrant):
    """One of janken's own, which is trusted. `spec` is its name before any `named`."""

    spec: str
    make: PlayerClass
    revision: int = 1

    format = "built-in"
    endless = True

    @property
    def saved_as(self) -> str:
        return self.spec

    def seat(self, seating: Seating, seed: int) -> Player:
        return self.make(seating.settings.rules, Random(seed))

    def prepare(self, rules: Rules) -> None:
        self.make(rules, Random(0))  # it imports what it needs, and solves the rules


@dataclass(frozen=True)
class Class(Entrant):
    """The caller's own class, or whatever else makes a player from the rules and a generator."""

    make: PlayerClass

    @property
    def format(self) -> str:
        return "class"

    @property
    def endless(self) -> bool:
        return True

    def seat(self, seating: Seating, seed: int) -> Player:
        return seating.seat_class(self.make, self._path(), seed)

    def files(self) -> list[str]:
        return [self._path()]

    def prepare(self, rules: Rules) -> None:
        import_module("numpy.random")

    def _path(self) -> str:
        make = self.make.func if isinstance(self.make, partial) else self.make
        code = getattr(getattr(make, "throw", make), "__code__", None)
        return code.co_filename if code else ""


@dataclass(frozen=True)
class Function(Class):
    """A Kaggle agent or a freeCodeCamp player, handed over as the function itself."""

    site: str

    classic_only = True
    endless = False

    @property
    def format(self) -> str:
        return self.site

    def seat(self, seating: Seating, seed: int) -> Player:
        make = partial(player_of, self.make, seating.settings.throws)
        return seating.seat_class(make, self._path(), seed)


@dataclass(frozen=True)
class File(Entrant):
    """A Python file, a notebook or an archive, in any of the formats."""

    file: BotFile

    @property
    def format(self) -> str:
        return self.file.format

    @property
    def classic_only(self) -> bool:
        return self.file.classic_only

    @property
    def entry(self) -> str:
        return self.file.entry

    @property
    def is_loose(self) -> bool:
        return not self.file.brings_its_folder

    def seat(self, seating: Seating, seed: int) -> Player:
        return seating.host(self.file, seed)

    def files(self) -> list[str]:
        return [self.file.path, *modules_beside(self.file.path, self.file.source)]


@dataclass(frozen=True)
class HandedInFile(File):
    """A pupil's Python bot, with all the files that came with it. `paths` are where those lie."""

    paths: tuple[str, ...]

    def files(self) -> list[str]:
        return list(self.paths)


@dataclass(frozen=True)
class HandedInProgram(Entrant):
    """A pupil's file with a `#!` line, with all the files that came with it."""

    program: Program
    paths: tuple[str, ...]

    format = "cmd"

    @property
    def entry(self) -> str:
        return self.program.command[0]

    def seat(self, seating: Seating, seed: int) -> Player:
        return seating.host(self.program, seed)

    def files(self) -> list[str]:
        return list(self.paths)


@dataclass(frozen=True)
class Command(Entrant):
    """Any program, which talks in lines."""

    program: Program

    format = "cmd"
    is_loose = True

    @classmethod
    def parse(cls, name: str, line: str) -> Self:
        try:
            command = tuple(map(os.path.expanduser, split_command(line)))
        except ValueError as error:
            raise InputError(str(error).lower(), printable(name)) from None
        if not command:
            raise InputError("cmd: needs a program after it, as in 'cmd:./bot --fast'")
        return cls(name, Program(command, os.getcwd()))

    def seat(self, seating: Seating, seed: int) -> Player:
        return seating.host(self.program, seed)

    def files(self) -> list[str]:
        return list(filter(os.path.isfile, self.program.command))

    def check_here(self) -> None:
        program = self.program.command[0]
        if not shutil.which(program):
            exists = os.path.isfile(program)
            cause = "it is not executable, or needs ./ before it" if exists else "no such program"
            raise InputError(f"{quote(program)}: {cause}", printable(self.name))


@dataclass(frozen=True)
class OpenSpiel(Entrant):
    """One of the RoShamBo competitions' bots."""

    bot: OpenSpielBot

    format = "openspiel"
    classic_only = True

    def seat(self, seating: Seating, seed: int) -> Player:
        return seating.host(self.bot, seed)


def entries_of(entrants: Iterable[Entrant]) -> dict[str, str]:
    """The file that plays for each label, where there was a choice."""
    return {entrant.label: entrant.entry for entrant in entrants if entrant.entry}
