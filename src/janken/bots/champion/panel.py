"""Judges, each of whom backs the guesses that have been right (the Hedge algorithm).

A mixer weighs a few dozen guesses, and needs tens of throws to change its mind. A judge watches
them all. A patient one finds the single guess that is always right, and a hasty one follows an
opponent who switches tactics.
"""

import numpy as np

from janken.bots.champion.game import Array, Game
from janken.bots.champion.scores import Scores, Scoring

# The throws, roughly, over which a score fades, and how strongly a higher score is preferred.
JUDGES = ((700, 2.5), (30, 0.8), (3.5, 2.0))


class Panel:
    def __init__(self, game: Game, guesses: int) -> None:
        fading = [(1 - 1 / memory, sharpness) for memory, sharpness in JUDGES]
        scorings = [Scoring((kept, kept, kept), (added, 0, 0)) for kept, added in fading]
        self.scores = Scores(game, scorings, guesses)
        # As an exponent. Lower ones are slow and change nothing.
        self._negligible = np.full_like(self.scores.table, -40)
        self._sums = np.ones((game.size, game.size), dtype=np.float32)

    def guesses(self, guesses: Array) -> Array:
        """A column for each judge."""
        backing = self.scores.table - np.maximum.reduce(self.scores.table, axis=1, keepdims=True)
        np.exp(np.maximum(backing, self._negligible, out=backing), out=backing)
        votes: Array = self.scores.candidates(guesses).dot(backing.T)
        votes /= self._sums.dot(votes)
        return votes
