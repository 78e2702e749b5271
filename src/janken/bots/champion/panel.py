"""Judges, each of whom backs the guesses that have been right (the Hedge algorithm).

A mixer weighs a few dozen guesses, and needs tens of throws to change its mind. A judge watches
them all. A patient one finds the single guess that is always right, and a hasty one follows an
opponent who switches tactics.
"""

import numpy as np

from janken.bots.champion.game import LEVELS, Array, Game

# The throws, roughly, over which a score fades, and what a hit adds to it.
JUDGES = ((700, 2.5), (30, 0.8), (3.5, 2.0))

_NEGLIGIBLE = -40  # as an exponent; lower ones are slow and change nothing
_LEVELLED_EVERY = 16  # throws, in which no score can grow too large for an exponent


class Panel:
    def __init__(self, game: Game, guesses: int) -> None:
        self._game, self._throws = game, 0
        memories, added = np.array(JUDGES, dtype=np.float32).T[:, :, None]
        self._scores = np.zeros((len(JUDGES), LEVELS * guesses), dtype=np.float32)
        # Written out in full, because NumPy is fastest on arrays of one shape.
        self._kept = np.full_like(self._scores, 1 - 1 / memories)
        self._negligible = np.full_like(self._scores, _NEGLIGIBLE)
        self._added = added
        self._candidates: Array

    def guesses(self, guesses: Array) -> Array:
        """A column for each judge."""
        self._candidates = self._game.second_guess(guesses)
        backing = np.exp(np.maximum(self._scores, self._negligible))
        return self._game.shares(self._candidates.dot(backing.T))

    def learn(self, theirs: int) -> None:
        self._scores *= self._kept
        self._scores += self._added.dot(self._candidates[theirs, None])
        self._throws += 1
        if self._throws % _LEVELLED_EVERY == 0:
            self._scores -= self._scores.max(axis=1, keepdims=True)
