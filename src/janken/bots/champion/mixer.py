"""Weighs the guesses into one forecast: softmax regression, learnt by the online Newton step.

Beside the weights it keeps their covariance, as a Kalman filter does. So it learns quickly where
it is unsure, and does not count twice what two guesses say alike.
"""

from collections.abc import Sequence

import numpy as np

from janken.bots.champion.game import Array

CONFIDENCE = 0.7  # below 1, a throw settles less than its due, since the opponent may yet change
DRIFT = 1e-4  # the share of the first uncertainty that returns with each throw


class Mixer:
    def __init__(self, weights: Sequence[float], spreads: Sequence[float]) -> None:
        self._weights = np.array(weights, dtype=np.float32)
        self._first_variances = np.array(spreads, dtype=np.float32) ** 2
        self._covariance = np.diag(self._first_variances)
        self._guesses: Array
        self._forecast: Array

    def forecast(self, guesses: Array) -> Array:
        """The probability of each shape."""
        scores = guesses @ self._weights
        odds = np.exp(scores - np.maximum.reduce(scores))
        forecast: Array = odds / np.add.reduce(odds)
        self._guesses, self._forecast = guesses, forecast
        return forecast

    def learn(self, theirs: int) -> None:
        gradient = self._guesses[theirs] - self._forecast @ self._guesses
        direction = self._covariance @ gradient
        step = direction / (1 + CONFIDENCE * float(gradient @ direction))
        self._weights += step
        self._covariance -= np.dot(direction[:, None], CONFIDENCE * step[None])
        variances = self._covariance.reshape(-1)[:: len(step) + 1]
        variances += DRIFT * (self._first_variances - variances)
