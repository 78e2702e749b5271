"""Guesses at the opponent's next shape, from what followed moments like this one.

Each guess is made twice. What the opponent threw next shows its habits. What we threw next shows
what a predicting opponent expects of us, so it will throw what beats that.
"""

from typing import NamedTuple

import numpy as np

from janken.bots.champion.game import Array, Game
from janken.bots.champion.history import SITUATIONS, VIEWS, WINDOW, History
from janken.bots.champion.steps import FADING, STEP_GUESSES

RECENT = 96  # throws, after which a faded count is negligible
DOUBT = 2.0  # added to each total, so that a share of few throws is a weak guess
SHALLOW = 3  # a deeper situation recurs too seldom to have recent counts, or to be studied

SIDES = ("theirs", "ours")
_SHALLOW = [situation for situation in SITUATIONS if situation.depth <= SHALLOW]
_DEEPEST = SITUATIONS[-1 - len(VIEWS) :]


class Clue(NamedTuple):
    """One kind of summary of the throws that one side made in a situation, or made lately."""

    kind: str
    side: str
    view: str
    depth: int
    recent: bool = False


# The costliest shape is the one whose answer gains most against all that were counted.
CLUES = [
    *(
        Clue(kind, side, *situation, recent)
        for kind in ("shares", "commonest", "rarest", "costliest")
        for side in SIDES
        for recent, situations in ((False, SITUATIONS), (True, _SHALLOW))
        for situation in situations
    ),
    *(
        Clue(kind, side, *situation)
        for side in SIDES
        for kind, situations in (("latest", SITUATIONS), ("oldest", _DEEPEST))
        for situation in situations
    ),
    *[Clue("shares", "theirs", "steps", 0)] * STEP_GUESSES,
]


class Clues:
    def __init__(self, game: Game) -> None:
        self._game = game
        ages = np.arange(RECENT, dtype=np.float32)[::-1, None]
        self._fading = np.tile(FADING**ages, game.size * len(SIDES))
        same = np.eye(game.size, dtype=np.float32)
        rankings = [same, -same, game.counter.T @ game.gains]
        self._rankings = np.stack(rankings, axis=1).reshape(-1, game.size)
        doubts = [DOUBT if clue.kind == "shares" else 1e-6 for clue in CLUES]
        self._doubts = np.tile(np.array(doubts, dtype=np.float32) / game.size, (game.size, 1))

    def guesses(self, history: History, steps: Array) -> Array:
        """A column for each of `CLUES`."""
        throws, size, followed = history.throws, self._game.size, history.followed
        width = throws // 8 + 1
        packed = b"".join([after.to_bytes(width, "little") for after in followed])
        bits = np.ndarray((len(followed), width), np.uint8, packed)
        situations = np.unpackbits(bits, 1, throws, "little").astype(np.float32).T
        marks = history.marks.reshape(WINDOW, -1)
        start = max(0, throws - RECENT)
        faded = marks[start:throws] * self._fading[RECENT + start - throws :]
        tallies = marks[:throws].T.dot(situations), faded.T @ situations[start:, : len(_SHALLOW)]
        counts = np.concatenate(tallies, axis=1).reshape(size, -1)
        ranks = self._rankings.dot(counts).reshape(size, -1)
        latest = [after.bit_length() - 1 for after in followed]
        oldest = [(after & -after).bit_length() - 1 for after in followed[-len(_DEEPEST) :]]
        precedents = marks.take(latest + oldest, axis=0).T.reshape(size, -1)
        votes = ranks == np.maximum.reduce(ranks)
        guesses = np.concatenate((counts, votes, precedents, steps), axis=1)
        guesses += self._doubts
        return self._game.shares(guesses)
