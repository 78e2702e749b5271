"""The latest throws, and how closely the run-up to each resembles the run-up to the next."""

import numpy as np

from janken.bots.champion.game import Array

WINDOW = 1000  # throws remembered; a fixed number keeps time and memory flat
LONGEST_MATCH = 20  # a longer match is no better evidence, and the newer one is then preferred

# Two throws can be alike in three ways: in the opponent's shape, in ours, or in both.
VIEWS = ("theirs", "ours", "both")


class History:
    """Throws are indexed by age, so 0 is the newest.

    `matches[view, age]` says for how many throws the run-up to that throw equals the latest ones.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        # The window slides down buffers of twice its length, so it seldom has to be copied.
        self._start = WINDOW
        self._codes = np.full((len(VIEWS), 2 * WINDOW + 1), -1, dtype=np.int32)
        self._marks = np.zeros((2 * size, 2 * WINDOW + 1), dtype=np.float32)
        self._longest = np.full((len(VIEWS), WINDOW), LONGEST_MATCH, dtype=np.int8)
        self.matches = np.zeros_like(self._longest)

    @property
    def marks(self) -> Array:
        """A column for each age, with a 1 at the opponent's shape and another, below, at ours."""
        return self._marks[:, self._start : self._start + WINDOW]

    def add(self, theirs: int, ours: int) -> None:
        if self._start == 0:
            self._codes[:, WINDOW:-1] = self._codes[:, :WINDOW]
            self._marks[:, WINDOW:-1] = self._marks[:, :WINDOW]
            self._marks[:, :WINDOW] = 0
            self._start = WINDOW
        now = self._start = self._start - 1
        self._codes[:, now] = theirs, ours, theirs * self._size + ours
        self._marks[theirs, now] = self._marks[self._size + ours, now] = 1

        alike = self._codes[:, now + 1 : now + 1 + WINDOW] == self._codes[:, now, None]
        self.matches += 1
        self.matches *= alike.view(np.int8)
        np.minimum(self.matches, self._longest, out=self.matches)
