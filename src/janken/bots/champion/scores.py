"""Keeps score of guesses, in several ways at once.

Beside each guess it scores what beats that guess, and what beats that, since an opponent may be a
step or two ahead. A *candidate* is a guess at one of those levels.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from janken.bots.champion.game import Array, Game

LEVELS = 3


class Scoring(NamedTuple):
    """After a hit, a miss or neither, this much of a score is kept, and this much is added.

    A candidate hits if the opponent threw it, or, `as_opponent`, if it would have beaten us.
    """

    kept: tuple[float, float, float]
    added: tuple[float, float, float]
    as_opponent: bool = False


class Scores:
    """`table` has a row for each way of scoring, and a column for each candidate, by level."""

    def __init__(self, game: Game, scorings: Sequence[Scoring], guesses: int) -> None:
        self._size = game.size
        levels = [np.linalg.matrix_power(game.counter, level) for level in range(LEVELS)]
        self._second_guess = np.stack(levels, axis=1).reshape(-1, game.size)
        kept = [_by_result(*scoring.kept, scoring.as_opponent) for scoring in scorings]
        added = [_by_result(*scoring.added, scoring.as_opponent) for scoring in scorings]
        self._changes = np.array(kept + added, dtype=np.float32)
        self.table = np.zeros((len(scorings), LEVELS * guesses), dtype=np.float32)

    def candidates(self, guesses: Array) -> Array:
        candidates: Array = self._second_guess.dot(guesses).reshape(self._size, -1)
        self._candidates = candidates
        return candidates

    def learn(self, results: Array) -> None:
        changes = self._changes.dot(results).dot(self._candidates)
        self.table *= changes[: len(self.table)]
        self.table += changes[len(self.table) :]


def _by_result(hit: float, miss: float, neither: float, as_opponent: bool) -> list[float]:
    """A factor for each row of `Game.results_of`."""
    factors = [hit - neither, miss - neither]
    return [neither, 0, 0, *factors] if as_opponent else [neither, *factors, 0, 0]
