"""Imagined opponents, who read us as strong bots do. What each would throw is a guess.

Such a bot has a few advisers, which say what followed moments like this one. It scores their advice
and follows the best. Many have several ways of scoring, and a chief that picks among those. All of
this is worked out from throws that both sides saw, so we can work it out too.
"""

from collections.abc import Sequence

import numpy as np

from janken.bots.champion.clues import CLUES, Clue
from janken.bots.champion.game import LEVELS, Array, Game
from janken.bots.champion.history import LONGEST_MATCH, VIEWS

# What is kept of a score, and what is added to it, after advice that would have drawn, won and
# lost: net wins that fade at four rates, wins since the last loss, and wins in a row.
SCORINGS = [
    *(((kept, kept, kept), (0, 1, -1)) for kept in (0.8, 0.9, 0.98, 1)),
    ((1, 1, 0), (0, 1, 0)),
    ((0, 1, 0), (0, 1, 0)),
]
_KEPT, _ADDED = np.array(SCORINGS, dtype=np.float32).transpose(1, 0, 2)
_MOST_THROWS_KEPT = 25  # with their changes to the scores; all that five shapes allow


def _advisers(kind: str, views: Sequence[str], depth: int) -> list[Clue]:
    return [Clue(kind, side, view, depth) for view in views for side in ("ours", "theirs")]


# The first team is the usual one, and the only one that has chiefs.
TEAMS = [
    _advisers("latest", VIEWS[::-1], LONGEST_MATCH),
    _advisers("latest", VIEWS[::-1], 6),
    _advisers("latest", ["both"], LONGEST_MATCH),
    _advisers("latest", ["both"], LONGEST_MATCH)[:1],
    _advisers("oldest", ["both"], LONGEST_MATCH),
    _advisers("costliest", ["both"], LONGEST_MATCH),
    _advisers("commonest", ["both"], 1),
]

# Each scoring is used twice. A plain rival asks which advice would have beaten us. A wary one asks
# which foretold its own throws, and expects us to follow that.
USUAL_RIVALS = 2 * len(SCORINGS)
CHIEFS = 2 * len(SCORINGS)
RIVALS = CHIEFS + USUAL_RIVALS * len(TEAMS)


class Pickers:
    """For each team of candidates and each of `scorings` ways of scoring, the best candidate."""

    def __init__(self, game: Game, scorings: int, guesses: int, teams: Sequence[list[int]]) -> None:
        self._game = game
        self._scores = np.zeros((scorings, LEVELS * guesses), dtype=np.float32)
        width = max(map(len, teams))
        padded = np.array([np.resize(team, width) for team in teams])
        self._members = padded.repeat(scorings, axis=0)  # a row for each picker
        rows = np.tile(np.arange(scorings), len(teams))
        self._places = self._members + rows[:, None] * LEVELS * guesses
        self._starts = np.arange(len(rows)) * width
        self._candidates: Array

    def guesses(self, guesses: Array) -> Array:
        self._candidates = self._game.second_guess(guesses)
        best = self._scores.take(self._places).argmax(axis=1)
        picks: Array = self._candidates.take(self._members.take(best + self._starts), axis=1)
        return picks

    def learn(self, kept: Array, added: Array) -> None:
        """Both have a row for each scoring, and a column for each shape that was advised."""
        self._scores *= kept.dot(self._candidates)
        self._scores += added.dot(self._candidates)


class Rivals:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._changes: dict[tuple[int, int], tuple[Array, Array]] = {}
        advisers = list(dict.fromkeys(clue for team in TEAMS for clue in team))
        self._advisers = np.array([CLUES.index(clue) for clue in advisers])
        levels = range(LEVELS)
        teams = [
            [level * len(advisers) + advisers.index(clue) for level in levels for clue in team]
            for team in TEAMS
        ]
        self._rivals = Pickers(game, USUAL_RIVALS, len(advisers), teams)
        # A wary rival throws two levels on from its pick. Some chiefs second-guess, and some don't.
        plain, wary = range(len(SCORINGS)), range(len(SCORINGS), USUAL_RIVALS)
        as_thrown = [*plain, *(2 * USUAL_RIVALS + rival for rival in wary)]
        every_level = list(range(LEVELS * USUAL_RIVALS))
        self._chiefs = Pickers(game, len(SCORINGS), USUAL_RIVALS, [as_thrown, every_level])

    def guesses(self, clues: Array) -> tuple[Array, Array]:
        """The chiefs, and the other rivals by team."""
        rivals = self._rivals.guesses(clues.take(self._advisers, axis=1))
        return self._chiefs.guesses(rivals[:, :USUAL_RIVALS]), rivals

    def learn(self, theirs: int, ours: int) -> None:
        kept, added = self._changes.get((theirs, ours)) or self._changes_after(theirs, ours)
        self._rivals.learn(kept, added)
        self._chiefs.learn(kept[: len(SCORINGS)], added[: len(SCORINGS)])

    def _changes_after(self, theirs: int, ours: int) -> tuple[Array, Array]:
        """The outcomes 0, 1 and -1 index a scoring's draw, win and loss."""
        plain = np.sign(self._game.gains[:, ours]).astype(int)
        wary = -(self._game.gains[theirs] @ self._game.counter > 0).astype(int)
        wary[theirs] = 1
        kept, added = (np.vstack([table[:, plain], table[:, wary]]) for table in (_KEPT, _ADDED))
        if len(self._changes) < _MOST_THROWS_KEPT:
            self._changes[theirs, ours] = kept, added
        return kept, added
