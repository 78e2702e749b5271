"""What every kind of entrant has in common."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from janken.arena.entrants.table import Table
from janken.arena.process import Hosting
from janken.bots import Player
from janken.rules import Rules


class Fingerprint(NamedTuple):
    """What a log remembers of a player, to tell whether it has changed. Parts may be empty."""

    source: str = ""  # a hash of its own text, which is all that a log of version 1 has
    code: str = ""  # a hash of everything that janken can see it depend on
    bytecode: str = ""  # the Python whose bytecode is in `code`, which another cannot compare
    runtime: str = ""  # what runs a bot file, where that is not janken's own Python
    revision: int = 0  # of the built-in player that it is, or stands on
    unseen: str = ""  # what it depends on that `code` leaves out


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
    def endless(self) -> bool:
        """Whether it can play without being told how many throws there will be."""
        return False

    @property
    def saved_as(self) -> str:
        """Its name in a saved game, which never passes for a built-in player's unless it is one."""
        return f"{self.format}:{self.name.removeprefix(f'{self.format}:')}"

    @abstractmethod
    def seat(self, table: Table, seed: int) -> Player:
        """A fresh player for one match. Its `throw` may raise `Failure`."""

    @abstractmethod
    def fingerprint(self, hosting: Hosting) -> Fingerprint: ...

    def doubt_of_version_1(self, hosting: Hosting) -> str:
        """What makes its matches in a log of version 1 doubtful, to follow "the log"."""
        return ""

    def files(self) -> list[str]:
        """The user's files that it needs, which no output may overwrite."""
        return []

    def check_here(self) -> None:  # noqa: B027
        """Raise `InputError` if this machine cannot run it."""

    def prepare(self, rules: Rules) -> None:  # noqa: B027
        """Load what its seat will need, before workers are forked."""


def numbered(entrants: Iterable[Entrant]) -> list[Entrant]:
    """The entrants, each with the lowest copy number that makes its label new."""
    by_label: dict[str, Entrant] = {}
    for entrant in entrants:
        if entrant.copy != 1:
            entrant = replace(entrant, copy=1)
        while entrant.label in by_label:
            entrant = replace(entrant, copy=entrant.copy + 1)
        by_label[entrant.label] = entrant
    return list(by_label.values())


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
