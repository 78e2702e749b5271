"""A rule set as arrays."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from janken.rules import Rules

Array = NDArray[np.float32]


class Game(NamedTuple):
    """Each matrix multiplies a column over shapes. The largest stake counts as 1."""

    size: int
    gains: Array  # from the opponent's mix to what each of your shapes gains against it
    counter: Array  # from a mix to the mix of a player who sees each throw coming
    equilibrium: Array
    results: Array  # see `results_of`
    cycle: tuple[int, ...]  # with three shapes in a ring, each after the one it beats; else empty

    def results_of(self, theirs: int, ours: int) -> Array:
        """How each guess at their shape fared: a column for the guess, and a row for each of
        always; it was right; our answer to it would have lost; it would have beaten us; it would
        have lost to us.
        """
        mine, size = 2 * self.size + 1 + ours, self.size
        return self.results.take((0, 1 + theirs, 1 + size + theirs, mine, mine + size), axis=0)


@lru_cache(maxsize=4)
def game_of(rules: Rules) -> Game:
    stakes = np.array(rules.payoffs, dtype=np.float64).T
    gains = (stakes / (stakes.max() or 1)).astype(np.float32)
    size, wins = len(gains), stakes > 0
    best_answers = stakes == stakes.max(axis=0)
    counter = (best_answers / best_answers.sum(axis=0)).astype(np.float32)
    equilibrium = np.array(list(rules.equilibrium().values()), dtype=np.float32)
    results = np.vstack([np.ones(size), np.eye(size), wins @ counter, wins.T, wins])
    is_ring = size == 3 and wins.any(axis=0).all()
    cycle = (0, int(wins[:, 0].argmax()), int(wins[0].argmax())) if is_ring else ()
    return Game(size, gains, counter, equilibrium, results.astype(np.float32), cycle)
