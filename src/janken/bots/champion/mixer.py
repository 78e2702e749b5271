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
    """Weights and covariance are kept multiplied by the confidence, which simplifies a step."""

    def __init__(self, prior: Prior) -> None:
        self._weights = prior.confidence * np.array(prior.weights, dtype=np.float32)
        variances = prior.confidence * np.array(prior.spreads, dtype=np.float32) ** 2
        self._first_covariance, self._covariance = np.diag(variances), np.diag(variances)
        self._confidence, self._drift, self._throws = prior.confidence, prior.drift, 0
        self.guesses: Array
        self.forecast: list[float]  # the probability of each shape

    def weigh(self, guesses: Array) -> Array:
        """Make the forecast. Another mixer can weigh the result: log-odds times the confidence."""
        opinion: Array = guesses.dot(self._weights)
        scores: list[float] = opinion.tolist()
        top, confidence = max(scores), self._confidence
        odds = [math.exp((score - top) / confidence) for score in scores]
        total = sum(odds)
        self.guesses, self.forecast = guesses, [part / total for part in odds]
        return opinion

    def learn(self, theirs: int) -> None:
        errors = self.forecast.copy()
        errors[theirs] -= 1
        gradient = np.array(errors, np.float32).dot(self.guesses)
        direction = self._covariance.dot(gradient)
        step = direction / (1 + float(gradient.dot(direction)))
        self._weights -= step
        self._covariance -= direction[:, None].dot(step[None])
        self._throws += 1
        if self._throws % DRIFT_EVERY == 0:
            lost = self._first_covariance - self._covariance
            self._covariance += DRIFT_EVERY * self._drift * lost
