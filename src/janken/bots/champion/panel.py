"""Judges, each of whom backs the guesses that have been right lately (the Hedge algorithm).

The mixer needs tens of throws to change its mind, and a judge needs two or three. Judges also
second-guess: beside each guess they consider what beats it, and what beats that. Those who watch
only the precedents think as history-matching bots do, and so foresee those bots' switches.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from janken.bots.champion.game import Array, Game


class Judge(NamedTuple):
    memory: float  # throws, roughly, over which a guess's score fades
    sharpness: float  # how strongly a higher score is preferred
    precedents_only: bool = False
    forgives: bool = True  # if not, one miss wipes out a score


JUDGES = (
    Judge(memory=700, sharpness=2.5),
    Judge(memory=30, sharpness=0.8),
    Judge(memory=3.5, sharpness=2),
    Judge(memory=45, sharpness=0.8, precedents_only=True),
    Judge(memory=7, sharpness=2, precedents_only=True),
    Judge(memory=10, sharpness=3, precedents_only=True, forgives=False),
)
JUDGE_SPREAD = 0.35  # a judge sums up many guesses, so it may deserve the weight of several
JUDGE_TRUST = 0.12  # the weight that a judge starts with, where other guesses start with none

LEVELS = 3  # a guess, what beats it, and what beats that
_NEGLIGIBLE = np.float32(-40)  # as an exponent; lower ones are slow and change nothing


class Panel:
    def __init__(self, game: Game, is_precedent: Sequence[bool]) -> None:
        self._size = game.size
        levels = [np.linalg.matrix_power(game.counter, level) for level in range(LEVELS)]
        self._second_guess = np.stack(levels, axis=1).reshape(-1, game.size)
        self._credit = np.eye(game.size, dtype=np.float32) - 1 / game.size

        # A row for each judge, and a column for each candidate: a guess at one of the levels.
        precedents = np.tile(is_precedent, LEVELS)
        watched = np.array([precedents | (not judge.precedents_only) for judge in JUDGES])
        self._handicap = np.where(watched, 0, -np.inf).astype(np.float32)
        self._scores = np.zeros_like(self._handicap)
        self._sharpness = self._rows_of([judge.sharpness for judge in JUDGES])
        self._kept = self._rows_of([1 - 1 / judge.memory for judge in JUDGES])
        self._unforgiving = [row for row, judge in enumerate(JUDGES) if not judge.forgives]
        self._candidates: Array

    def guesses(self, guesses: Array) -> Array:
        """A column for each judge."""
        self._candidates = (self._second_guess @ guesses).reshape(self._size, -1)
        backing = self._scores * self._sharpness + self._handicap
        backing -= np.maximum.reduce(backing, axis=1, keepdims=True)
        np.exp(np.maximum(backing, _NEGLIGIBLE), out=backing)
        verdicts: Array = (self._candidates @ backing.T) / np.add.reduce(backing, axis=1)
        return verdicts

    def learn(self, theirs: int) -> None:
        earned = self._credit[theirs] @ self._candidates
        self._scores *= self._kept
        self._scores += earned
        for row in self._unforgiving:
            self._scores[row] *= earned >= 0

    def _rows_of(self, values: list[float]) -> Array:
        """Written out in full, because NumPy multiplies arrays of one shape fastest."""
        return np.full_like(self._scores, np.array(values)[:, None])
