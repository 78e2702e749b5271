"""Guesses at the opponent's next shape, from what followed moments like this one.

Each guess is made twice. What the opponent threw next shows its habits. What we threw next shows
what a predicting opponent expects of us, so it will throw what beats that.

`spreads` says for each guess how large a weight the mixer should expect it to deserve. They were
tuned as docs/champion.md describes.
"""

import numpy as np

from janken.bots.champion.game import Array, Game
from janken.bots.champion.history import LONGEST_MATCH, VIEWS, WINDOW, History

DEPTHS = (1, 2, 3)  # matched throws; a deeper situation recurs too seldom to be counted
FADING = 0.96  # what is left of a recent count after each throw
RECENT = 128  # throws, after which a faded count is negligible
DOUBT = 2.0  # added to each total, so that a share of few throws is a weak guess

SHARE_SPREAD = 0.5  # shares lie close together, so they need large weights
VOTE_SPREAD = 0.055  # a guess that names one shape outright
EXPECTED_SPREAD = 0.13  # many bots simply beat our commonest shape in some situation
EXPECTED_FROM_BOTH_SPREAD = 0.45  # and for most of them the situation is both sides' last shapes


def shares(counts: Array) -> Array:
    """Counts, with the shapes on the second axis from the end, as cautious shares."""
    total: Array = np.add.reduce(counts, axis=-2, keepdims=True)
    return counts / (total + DOUBT)


class Counts:
    """Overall and in each situation: the shares, the recent shares, the commonest, the rarest."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._depths = np.array(DEPTHS, dtype=np.int8)[:, None]
        self._fading = FADING ** np.arange(RECENT, dtype=np.float32)
        # A row for each situation, with a 1 at each age that had it. The first is "always".
        views = [None, *(view for view in VIEWS for _ in DEPTHS)]
        self._situations = np.ones((len(views), WINDOW), dtype=np.float32)

        of_shares, of_votes = [SHARE_SPREAD] * 2 * len(views), [VOTE_SPREAD] * len(views)
        expected = [EXPECTED_FROM_BOTH_SPREAD if v == "both" else EXPECTED_SPREAD for v in views]
        self.spreads = [*of_shares, *of_votes, *of_votes, *of_shares, *expected, *of_votes]

    def guesses(self, history: History) -> tuple[Array, Array]:
        self._situations[1:] = (history.matches[:, None] >= self._depths).reshape(-1, WINDOW)
        marks, situations = history.marks, self._situations.T
        by_side = (2, self._game.size, -1)
        counts = (marks @ situations).reshape(by_side)
        recent = ((marks[:, :RECENT] * self._fading) @ situations[:RECENT]).reshape(by_side)
        commonest = counts == np.maximum.reduce(counts, axis=1, keepdims=True)
        rarest = counts == np.minimum.reduce(counts, axis=1, keepdims=True)
        theirs, ours = np.concatenate([shares(counts), shares(recent), commonest, rarest], axis=2)
        return theirs, self._game.counter @ ours


class Precedents:
    """What followed the last time that 1, 2, 3 or as many throws as possible matched."""

    def __init__(self, game: Game) -> None:
        self._game = game
        limits = np.array([*DEPTHS, LONGEST_MATCH], dtype=np.int8)
        self._limits = np.repeat(limits, len(VIEWS) * WINDOW).reshape(-1, len(VIEWS), WINDOW)
        self.spreads = [VOTE_SPREAD] * 2 * len(VIEWS) * len(self._limits)

    def guesses(self, history: History) -> tuple[Array, Array]:
        matches = np.minimum(history.matches, self._limits).reshape(-1, WINDOW)
        marks = history.marks.take(matches.argmax(axis=1), axis=1)
        return marks[: self._game.size], self._game.counter @ marks[self._game.size :]
