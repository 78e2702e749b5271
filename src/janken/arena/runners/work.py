"""What a runner is given, and what it gives back."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Protocol

from janken.arena.engine import Played
from janken.arena.entrants import Entrant
from janken.arena.settings import Settings

_LARGEST_BATCH = 10


class Pairing(NamedTuple):
    """One match of a run: two labels, and which of their matches it is, from 0."""

    first: str
    second: str
    repetition: int


@dataclass(frozen=True)
class Work:
    """All that is needed to play any pairing of a run."""

    entrants: dict[str, Entrant]
    settings: Settings


Finished = Generator[tuple[Pairing, Played]]


class Runner(Protocol):
    def play(self, work: Work, pairings: Iterator[Pairing], count: int) -> Finished:
        """Each of the `count` matches as it ends, in any order. Closing this stops the rest."""
        ...


def batches(pairings: Iterator[Pairing], count: int, fewest: int) -> Iterator[list[Pairing]]:
    """Large enough to be worth sending, and small enough to keep all workers busy to the end."""
    size = max(1, min(_LARGEST_BATCH, count // fewest))
    while batch := list(islice(pairings, size)):
        yield batch
