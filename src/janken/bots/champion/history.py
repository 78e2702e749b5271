"""The latest throws, and which of them followed a moment like this one.

Throws are numbered from 0. A set of throws is an `int` with a bit for each, because Python joins
and shifts those faster than NumPy can be called.
"""

from typing import NamedTuple

import numpy as np

from janken.bots.champion.game import Game

WINDOW = 1024  # throws remembered, to keep time and memory flat; then the older half is forgotten
LONGEST_MATCH = 20  # a longer match is no better evidence, and the newer one is then preferred

# Two throws can be alike in three ways: in the opponent's shape, in ours, or in both.
VIEWS = ("theirs", "ours", "both")
DEPTHS = (1, 2, 3, 4, 6, LONGEST_MATCH)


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

    def add(self, throw: object, number: int) -> None:
        alike = self._seen.get(throw, 0)
        self._seen[throw] = alike | 1 << number
        longer = [still << 1 for run in self.runs[:LONGEST_MATCH] if (still := run & alike)]
        self.runs = [(2 << number) - 1, *longer]

    def forget(self, throws: int) -> None:
        self._seen = {throw: kept for throw, at in self._seen.items() if (kept := at >> throws)}
        self.runs = [run >> throws for run in self.runs]


class History:
    """`followed` has a set for each of `SITUATIONS`: the throws that came after it.

    `marks[throw, shape, side]` is 1 where the opponent threw that shape (side 0), or where that
    shape was the answer to ours (side 1).
    """

    def __init__(self, game: Game) -> None:
        self._game = game
        self._views = [View() for _ in VIEWS]
        self.throws = 0
        self.marks = np.zeros((WINDOW, game.size, 2), dtype=np.float32)
        self.followed = [0] * len(SITUATIONS)

    def add(self, theirs: int, ours: int) -> None:
        if self.throws == WINDOW:
            self._forget(WINDOW // 2)
        number = self.throws
        self.throws += 1
        self.marks[number, theirs, 0] = 1
        self.marks[number, :, 1] = self._game.counter[:, ours]
        for view, throw in zip(self._views, (theirs, ours, (theirs, ours)), strict=True):
            view.add(throw, number)
        runs = [view.runs for view in self._views]
        matched = [run[depth if depth < len(run) else -1] for depth in DEPTHS for run in runs]
        self.followed = [runs[0][0], *matched, self.followed[-2] << 1]

    def _forget(self, throws: int) -> None:
        self.throws -= throws
        self.marks = np.roll(self.marks, -throws, axis=0)
        self.marks[self.throws :] = 0
        self.followed = [after >> throws for after in self.followed]
        for view in self._views:
            view.forget(throws)
