"""Guesses for opponents who move relative to the last throw, as in "after a loss, one shape on".

A step is how far along the list of shapes the opponent's throw lies from a starting point: its
own last shape, ours, or their sum. One count of steps learns what takes `Clues` nine situations.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from janken.bots.champion.game import Array, Game

FADING = 0.95  # what is left of a recent count after each throw
STARTS = 3
STEP_GUESSES = 4 * STARTS  # all, recent, the last, and those after the latest outcome

# Steps are tallied six ways: all, recent, the last, and those after a loss, a draw and a win.
_KEPT = np.array([1, FADING, 0, 1, 1, 1], dtype=np.float32)


class Steps:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._kept = np.tile(_KEPT, game.size * STARTS)
        self._tallies = np.zeros_like(self._kept)
        self._now = _places(game.size, 0, 0, 0)

    def counts(self) -> Array:
        """For each tally a column: how often the step to each shape was taken."""
        return self._tallies.take(self._now)

    def add(self, theirs: int, ours: int) -> None:
        self._tallies *= self._kept
        self._tallies[self._now[theirs]] += 1
        self._now = _places(self._game.size, theirs, ours, self._game.gains.item(ours, theirs))


@lru_cache(maxsize=256)
def _places(size: int, theirs: int, ours: int, gain: float) -> NDArray[np.intp]:
    """After this throw, where in the flattened tallies each next shape (a row) is counted."""
    steps = (np.arange(size)[:, None] - np.array([theirs, ours, theirs + ours])) % size
    ways = np.array([0, 1, 2, 4 + int(np.sign(gain))])
    index = (steps[:, :, None], np.arange(STARTS)[:, None], ways)
    return np.ravel_multi_index(index, (size, STARTS, len(_KEPT))).reshape(size, -1)
