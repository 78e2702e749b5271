"""The latest throws, and which of them followed a moment like this one.

Throws are numbered from 0. A set of throws is an `int` with a bit for each, because Python joins
and shifts those faster than NumPy can be called.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from janken.bots.champion.game import Array, Game

WINDOW = 1024  # throws remembered, to keep time and memory flat; then the older half is forgotten
LONGEST_MATCH = 20  # a longer match is no better evidence, and the newer one is then preferred
FADING = 0.95  # what is left of a recent count after each throw
RECENT = 256  # throws, after which nothing worth fading is left

SIDES = ("theirs", "ours")
# Each side's throws are counted twice: all of them, and the recent ones, whose count fades.
COLUMNS = [(side, recent) for recent in (False, True) for side in SIDES]
KEPT = np.array([FADING if recent else 1 for _, recent in COLUMNS], dtype=np.float32)

# Two throws can be alike in three ways: in the opponent's shape, in ours, or in both.
VIEWS = ("theirs", "ours", "both")
DEPTHS = (1, 2, 3, 4, LONGEST_MATCH)


class Situation(NamedTuple):
    """The latest `depth` throws in one view, or as many of them as have occurred before."""

    view: str
    depth: int


SITUATIONS = [
    Situation("always", 0),
    *(Situation(view, depth) for depth in DEPTHS for view in VIEWS),
    Situation("both, up to the throw before the last", LONGEST_MATCH),
]


class View:
    """`runs[n]` is the set of throws whose `n` forerunners were like the latest `n` throws."""

    def __init__(self) -> None:
        self._seen: dict[object, int] = {}
        self.runs = [0]

    def add(self, throw: object, number: int) -> list[int]:
        alike = self._seen.get(throw, 0)
        self._seen[throw] = alike | 1 << number
        longer = [still << 1 for run in self.runs[:LONGEST_MATCH] if (still := run & alike)]
        self.runs = [(2 << number) - 1, *longer]
        return self.runs

    def forget(self, throws: int) -> None:
        self._seen = {throw: kept for throw, at in self._seen.items() if (kept := at >> throws)}
        self.runs = [run >> throws for run in self.runs]


class History:
    """`followed` has a set for each of `SITUATIONS`: the throws that came after it.

    `marks[throw, shape]` has a value for each of `COLUMNS`. It starts as 1 where the opponent threw
    that shape, or where that shape was the answer to ours.
    """

    def __init__(self, game: Game) -> None:
        self._game = game
        self._theirs, self._ours, self._both = View(), View(), View()
        self.throws = 0
        self.marks = np.zeros((WINDOW, game.size, len(COLUMNS)), dtype=np.float32)
        self._kept = np.full_like(self.marks[:RECENT], KEPT)
        self.followed = [0] * len(SITUATIONS)

    def add(self, theirs: int, ours: int) -> None:
        if self.throws == WINDOW:
            self._forget(WINDOW // 2)
        number = self.throws
        self.throws += 1
        recent = self.marks[max(0, number - RECENT) : number]
        recent *= self._kept[: len(recent)]
        self.marks[number] = marks_of(self._game, theirs, ours)
        runs = (
            self._theirs.add(theirs, number),
            self._ours.add(ours, number),
            self._both.add((theirs, ours), number),
        )
        matched = [run[depth if depth < len(run) else -1] for depth in DEPTHS for run in runs]
        self.followed = [runs[0][0], *matched, self.followed[-2] << 1]

    def _forget(self, throws: int) -> None:
        self.throws -= throws
        self.marks = np.roll(self.marks, -throws, axis=0)
        self.marks[self.throws :] = 0
        self.followed = [after >> throws for after in self.followed]
        for view in (self._theirs, self._ours, self._both):
            view.forget(throws)


@lru_cache(maxsize=128)
def marks_of(game: Game, theirs: int, ours: int) -> Array:
    """One throw's row of `History.marks`."""
    marks = {"theirs": np.arange(game.size) == theirs, "ours": game.counter[:, ours]}
    return np.stack([marks[side] for side, _ in COLUMNS], axis=1)
