"""Counts for opponents who think relative to the last throw, as in "after a loss, one shape on".

A step is how far along the list of shapes a throw lies from a starting point: the opponent's last
shape, ours, or their sum. One count of steps learns what takes `History` nine situations.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from janken.bots.champion.game import Array, Game
from janken.bots.champion.history import COLUMNS, KEPT, marks_of

STARTS = 3
# From each start, steps are counted twice: after any throw, and after one with the same outcome.
STEPS = STARTS * 2 * len(COLUMNS)

_SITUATIONS = 4  # any throw, a loss, a draw and a win


class Steps:
    """`counts` has `STEPS` columns, which say how often the step to each shape was taken."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._tallies = np.zeros((game.size, STARTS, _SITUATIONS, len(COLUMNS)), dtype=np.float32)
        self._kept = np.resize(KEPT, (game.size, STEPS))
        self._now, _ = _places_and_marks(game, 0, 0)
        self.counts: Array = self._tallies.take(self._now)

    def add(self, theirs: int, ours: int) -> None:
        following, marks = _places_and_marks(self._game, theirs, ours)
        self._tallies.put(self._now, self.counts * self._kept + marks)
        self._now, self.counts = following, self._tallies.take(following)


@lru_cache(maxsize=128)
def _places_and_marks(game: Game, theirs: int, ours: int) -> tuple[NDArray[np.intp], Array]:
    """Where the flattened tallies hold the counts after this throw, and what the throw adds."""
    situations = [0, 2 + int(np.sign(game.gains[ours, theirs]))]
    shape, start, situation, column = np.ix_(
        range(game.size), range(STARTS), situations, range(len(COLUMNS))
    )
    step = (shape - np.array([theirs, ours, theirs + ours])[start]) % game.size
    sizes = game.size, STARTS, _SITUATIONS, len(COLUMNS)
    places = np.ravel_multi_index((step, start, situation, column), sizes)
    return places.reshape(game.size, STEPS), np.tile(marks_of(game, theirs, ours), 2 * STARTS)
