"""Weighs guesses into one forecast: softmax regression, learnt by the online Newton step.

Beside the weights it keeps their covariance, as a Kalman filter does. So it learns quickly where
it is unsure, and does not count twice what two guesses say alike.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from janken.bots.champion.game import Array

DRIFT_EVERY = 16  # throws


class Prior(NamedTuple):
    """What a mixer believes before the first throw, and how readily it changes its mind."""

    weights: Sequence[float]
    spreads: Sequence[float]  # how far each weight is expected to move
    confidence: float  # below 1, a throw settles less than its due, since the opponent may change
    drift: float  # the share of the first uncertainty that returns with each throw


class Mixer:
    def __init__(self, prior: Prior) -> None:
        self._weights = np.array(prior.weights, dtype=np.float32)
        self._first_covariance = np.diag(np.array(prior.spreads, dtype=np.float32) ** 2)
        self._covariance = self._first_covariance.copy()
        self._confidence, self._drift, self._throws = prior.confidence, prior.drift, 0
        self.guesses: Array
        self.forecast: Array  # the probability of each shape

    def weigh(self, guesses: Array) -> Array:
        """Make the forecast. It is returned as log-odds, which another mixer can weigh."""
        log_odds: Array = guesses.dot(self._weights)
        scores: list[float] = log_odds.tolist()
        top = max(scores)
        odds = [math.exp(score - top) for score in scores]
        total = sum(odds)
        self.forecast = np.array([part / total for part in odds], dtype=np.float32)
        self.guesses = guesses
        return log_odds

    def learn(self, theirs: int) -> None:
        gradient = self.forecast.dot(self.guesses) - self.guesses[theirs]
        direction = self._covariance.dot(gradient)
        step = direction / (1 + self._confidence * float(gradient.dot(direction)))
        self._weights -= step
        step *= self._confidence
        self._covariance -= direction[:, None].dot(step[None])
        self._throws += 1
        if self._throws % DRIFT_EVERY == 0:
            lost = self._first_covariance - self._covariance
            self._covariance += DRIFT_EVERY * self._drift * lost
