"""A rule set as arrays."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from janken.rules import Rules

Array = NDArray[np.float32]

LEVELS = 3  # a guess, what beats it, and what beats that


@dataclass(frozen=True, eq=False)
class Game:
    """Each matrix multiplies a column over shapes. The largest stake counts as 1."""

    size: int
    gains: Array  # from the opponent's mix to what each of your shapes gains against it
    counter: Array  # from a mix to the mix of a player who sees each throw coming
    equilibrium: Array
    cycle: tuple[int, ...]  # with three shapes in a ring, each after the one it beats; else empty
    levels: Array
    totals: Array

    def second_guess(self, guesses: Array) -> Array:
        """All guesses at each of the `LEVELS` in turn, since an opponent may be a step ahead."""
        candidates: Array = self.levels.dot(guesses).reshape(self.size, -1)
        return candidates

    def shares(self, counts: Array) -> Array:
        """Each column, divided by its total."""
        shares: Array = counts / self.totals.dot(counts)
        return shares


@lru_cache(maxsize=4)
def game_of(rules: Rules) -> Game:
    stakes = np.array(rules.payoffs, dtype=np.float64).T
    gains = (stakes / (stakes.max() or 1)).astype(np.float32)
    size, wins = len(gains), stakes > 0
    best_answers = stakes == stakes.max(axis=0)
    counter = (best_answers / best_answers.sum(axis=0)).astype(np.float32)
    equilibrium = np.array(list(rules.equilibrium().values()), dtype=np.float32)
    is_ring = size == 3 and wins.any(axis=0).all()
    cycle = (0, int(wins[:, 0].argmax()), int(wins[0].argmax())) if is_ring else ()
    powers = [np.linalg.matrix_power(counter, level) for level in range(LEVELS)]
    levels = np.stack(powers, axis=1).reshape(-1, size)
    return Game(size, gains, counter, equilibrium, cycle, levels, np.ones_like(gains))
