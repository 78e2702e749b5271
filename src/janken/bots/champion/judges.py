"""Two judges, who watch every guess and back those that have done well.

A mixer can weigh only a few dozen guesses, and needs tens of throws to change its mind. The patient
judge finds the one guess among hundreds that explains the opponent. The hasty one follows an
opponent who switches tactics. Both are shown candidates: every guess, at each of its levels.
Constants are written out for each candidate, because NumPy is fastest on arrays of one shape.
"""

import numpy as np

from janken.bots.champion.game import LEVELS, Array, Game
from janken.bots.champion.history import WINDOW

DOUBT = 0.5  # what each record starts from
MERCY = 1e-7  # the trust, of 1 in all, that each throw gives back to every guess

KEPT = 0.9  # what is left of a hasty score after each throw


class PatientJudge:
    """Keeps a record of how often the opponent threw each guess, what beats it, and so on.

    So a guess that is never right gives odds, just as one that is always right does. Bayes' rule
    then trusts the guesses whose odds have been best.
    """

    def __init__(self, candidates: int) -> None:
        self._records = np.full(candidates, DOUBT, dtype=np.float32)
        self._trust = np.ones_like(self._records)  # in a guess, repeated for each level
        self._mercy = np.full_like(self._records, MERCY)
        self._over_levels = np.ones((LEVELS, LEVELS), dtype=np.float32)
        self._throws = 0
        self._backing: Array

    def guess(self, candidates: Array) -> Array:
        """Log-odds for each shape."""
        self._backing = self._records * self._trust
        log_odds: Array = np.log(candidates.dot(self._backing))
        return log_odds

    def learn(self, hits: Array) -> None:
        """`hits` has what each candidate put on the shape that came."""
        won = (self._backing * hits).reshape(LEVELS, -1)
        self._trust = self._over_levels.dot(won).ravel() / self._backing.dot(hits) + self._mercy
        self._records += hits
        self._throws += 1
        if self._throws % WINDOW == 0:
            self._records = (self._records + DOUBT) / 2


class HastyJudge:
    """Backs each candidate by the exponential of its recent hits (the Hedge algorithm)."""

    def __init__(self, game: Game, candidates: int) -> None:
        self._game = game
        self._scores = np.zeros(candidates, dtype=np.float32)
        self._kept = np.full_like(self._scores, KEPT)

    def guess(self, candidates: Array) -> Array:
        """A share for each shape."""
        return self._game.shares(candidates.dot(np.exp(self._scores)))

    def learn(self, hits: Array) -> None:
        self._scores *= self._kept
        self._scores += hits
