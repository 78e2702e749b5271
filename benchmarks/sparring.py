"""Opponents for the champion: ensembles of history matchers, a moody player, and its mirror.

An ensemble finds the last time that the latest throws occurred, in three views of the history, and
takes what either side threw next, in all three rotations, as advice. They differ in how they pick
among the advice. Shapes are 0, 1 and 2 here, and each beats the one before it.
"""

from collections import deque
from collections.abc import Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from janken import Rules
from janken.bots.champion import Champion

ROTATIONS = np.arange(3)
GAIN = np.array([0, 1, -1])  # by how far a shape lies after the opponent's
Advice = NDArray[np.int64]


class Picker:
    """Follows the advice with the best fading score, or if `votes`, all advice that is ahead."""

    def __init__(self, kept: float, *, votes: int = 0, drops: bool = False, window: int = 0):
        self._kept, self._votes, self._drops, self._window = kept, votes, drops, window
        self._scores = np.zeros(1)
        self._recent: deque[Advice] = deque()

    def pick(self, advice: Advice, rng: Random) -> int:
        self._advice = advice
        if self._scores.max() <= 0:
            return rng.randrange(3)
        if self._votes:
            return int(np.bincount(advice, self._scores.clip(0) ** self._votes).argmax())
        return int(advice[self._scores.argmax()])

    def learn(self, opponent: int) -> None:
        gains = GAIN[(self._advice - opponent) % 3]
        if self._drops:  # a streak of wins, which fades on a draw and ends on a loss
            self._scores = (gains > 0) * (self._scores + 1) + (
                gains == 0
            ) * self._scores * self._kept
        else:
            self._scores = self._scores * self._kept + gains
        if self._window:
            self._recent.append(gains)
            if len(self._recent) > self._window:
                self._scores -= self._recent.popleft()


class Ensemble:
    longest: Sequence[int] = (20,)  # a matcher for each of these limits
    oldest = False  # whether to take the first occurrence instead of the last
    counts = False  # whether each side's commonest recent shape is advice too

    def __init__(self, rules: Rules, rng: Random) -> None:
        self._shapes, self._rng = rules.shapes, rng
        self._pickers, self._chief = self.pickers()
        self._throws: list[tuple[int, int]] = []
        self._views, self._lengths = ["", "", ""], [0, 0, 0]
        self._frequencies = np.zeros((2, 3))

    def pickers(self) -> tuple[list[Picker], Picker | None]:
        """Those who pick among the advice and, if they are several, who picks among them."""
        raise NotImplementedError

    def throw(self) -> str:
        shapes = [
            s for view in range(3) for n in self.longest for s in self._what_followed(view, n)
        ]
        if self.counts:
            shapes += self._frequencies.argmax(axis=1).tolist()
        picks = [picker.pick(_rotated(shapes), self._rng) for picker in self._pickers]
        return self._shapes[
            self._chief.pick(_rotated(picks), self._rng) if self._chief else picks[0]
        ]

    def observe(self, opponent: str, you: str) -> None:
        theirs, ours = self._shapes.index(opponent), self._shapes.index(you)
        for picker in filter(None, [*self._pickers, self._chief]):
            picker.learn(theirs)
        self._throws.append((theirs, ours))
        self._frequencies *= 0.95
        self._frequencies[[0, 1], [theirs, ours]] += 1
        for view, code in enumerate((theirs, ours, 3 * theirs + ours)):
            before = self._views[view]
            text = self._views[view] = before + str(code)
            length = min(self._lengths[view] + 1, max(self.longest))
            while length and text[-length:] not in before:
                length -= 1
            self._lengths[view] = length

    def _what_followed(self, view: int, longest: int) -> tuple[int, int]:
        text, length = self._views[view], min(longest, self._lengths[view])
        if not length:
            return self._rng.randrange(3), self._rng.randrange(3)
        find = text.find if self.oldest else text.rfind
        return self._throws[find(text[-length:], 0, len(text) - 1) + length]


def _rotated(shapes: list[int]) -> Advice:
    return (np.array(shapes)[:, None] + ROTATIONS).ravel() % 3


def _four_pickers() -> list[Picker]:
    return [Picker(0.9), Picker(0.98), Picker(0.8, drops=True), Picker(0.85, votes=2)]


class Fading(Ensemble):
    def pickers(self) -> tuple[list[Picker], Picker | None]:
        return [Picker(0.9)], None


class Streaks(Ensemble):
    longest = (5, 20)

    def pickers(self) -> tuple[list[Picker], Picker | None]:
        return [Picker(0.8, drops=True)], None


class Layered(Ensemble):
    longest, counts = (2, 6, 25), True

    def pickers(self) -> tuple[list[Picker], Picker | None]:
        return _four_pickers(), Picker(0.95)


class Voting(Ensemble):
    longest, counts = (1, 3, 20), True

    def pickers(self) -> tuple[list[Picker], Picker | None]:
        return _four_pickers(), Picker(0.985, votes=1)


class Windows(Ensemble):
    longest = (4, 12, 30)

    def pickers(self) -> tuple[list[Picker], Picker | None]:
        return [Picker(1, window=throws) for throws in (3, 10, 50)], Picker(1, window=40)


class Oldest(Ensemble):
    longest, oldest = (8, 16), True

    def pickers(self) -> tuple[list[Picker], Picker | None]:
        return [Picker(0.75), Picker(0.5, drops=True, votes=1)], Picker(0.9)


class Crowd(Ensemble):
    longest, counts = (1, 2, 4, 7, 14), True

    def pickers(self) -> tuple[list[Picker], Picker | None]:
        kept = (0.6, 0.8, 0.93, 0.99)
        return [Picker(k, votes=v) for k in kept for v in (0, 3)], Picker(0.97, votes=2)


TUNED_ON = (Fading, Streaks, Layered, Voting)
HELD_OUT = (Windows, Oldest, Crowd)


class Moody:
    """Like a person: after each outcome it has a favourite step, which it takes half the time."""

    def __init__(self, rules: Rules, rng: Random) -> None:
        self._shapes, self._rng = rules.shapes, rng
        self._steps = rng.choices(range(3), k=3)
        self._favourite = rng.randrange(3)

    def throw(self) -> str:
        return self._shapes[self._favourite if self._rng.random() < 0.5 else self._rng.randrange(3)]

    def observe(self, opponent: str, you: str) -> None:
        theirs, ours = self._shapes.index(opponent), self._shapes.index(you)
        self._favourite = (ours + self._steps[(ours - theirs) % 3]) % 3


class Mirror:
    """Shows its own champion the real one's history, and throws what beats that copy's choice."""

    def __init__(self, rules: Rules, rng: Random) -> None:
        self._rules, self._copy = rules, Champion(rules, rng)

    def throw(self) -> str:
        return self._rules.shapes_for(self._copy.throw(), "win")[0]

    def observe(self, opponent: str, you: str) -> None:
        self._copy.observe(you, opponent)
