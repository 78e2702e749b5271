"""Imagined opponents, who read us as strong bots do. What each would throw is a guess.

Such a bot has a few advisers, which say what followed moments like this one. It scores their advice
and follows the best. Many have several ways of scoring, and a chief that picks among those. All of
this is worked out from throws that both sides saw, so we can work it out too.
"""

from collections.abc import Sequence

import numpy as np

from janken.bots.champion.clues import CLUES, Clue
from janken.bots.champion.game import Array, Game
from janken.bots.champion.history import LONGEST_MATCH, VIEWS
from janken.bots.champion.scores import LEVELS, Scores, Scoring

# Net wins that fade at four rates, wins since the last loss, and wins in a row.
SCORINGS = [
    *(Scoring((kept, kept, kept), (1, -1, 0), True) for kept in (0.8, 0.9, 0.98, 1)),
    Scoring((1, 0, 1), (1, 0, 0), True),
    Scoring((1, 0, 0), (1, 0, 0), True),
]
# A bot may also ask which advice foretold its own throws, and expect us to follow that.
_WARY_SCORINGS = [scoring._replace(as_opponent=False) for scoring in SCORINGS]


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

USUAL_RIVALS = 2 * len(SCORINGS)
CHIEFS = 2 * len(SCORINGS)
RIVALS = CHIEFS + USUAL_RIVALS * len(TEAMS)


class Pickers:
    """For each team of candidates and each way of scoring, the candidate with the best score."""

    def __init__(
        self, game: Game, scorings: Sequence[Scoring], guesses: int, teams: Sequence[list[int]]
    ) -> None:
        self.scores = Scores(game, scorings, guesses)
        width = max(map(len, teams))
        padded = np.array([np.resize(team, width) for team in teams])
        self._members = padded.repeat(len(scorings), axis=0)  # a row for each picker
        rows = np.tile(np.arange(len(scorings)), len(teams))
        self._places = self._members + rows[:, None] * LEVELS * guesses
        self._starts = np.arange(len(rows)) * width

    def guesses(self, guesses: Array) -> Array:
        best = self.scores.table.take(self._places).argmax(axis=1)
        chosen = self._members.take(best + self._starts)
        picks: Array = self.scores.candidates(guesses).take(chosen, axis=1)
        return picks


class Rivals:
    def __init__(self, game: Game) -> None:
        advisers = list(dict.fromkeys(clue for team in TEAMS for clue in team))
        self._advisers = np.array([CLUES.index(clue) for clue in advisers])
        levels = range(LEVELS)
        teams = [
            [level * len(advisers) + advisers.index(clue) for level in levels for clue in team]
            for team in TEAMS
        ]
        self._rivals = Pickers(game, SCORINGS + _WARY_SCORINGS, len(advisers), teams)
        # A wary rival throws two levels on from its pick. Some chiefs second-guess, and some don't.
        plain, wary = range(len(SCORINGS)), range(len(SCORINGS), USUAL_RIVALS)
        as_thrown = [*plain, *(2 * USUAL_RIVALS + rival for rival in wary)]
        every_level = list(range(LEVELS * USUAL_RIVALS))
        self._chiefs = Pickers(game, SCORINGS, USUAL_RIVALS, [as_thrown, every_level])

    def guesses(self, clues: Array) -> tuple[Array, Array]:
        """The chiefs, and the other rivals by team."""
        rivals = self._rivals.guesses(clues.take(self._advisers, axis=1))
        return self._chiefs.guesses(rivals[:, :USUAL_RIVALS]), rivals

    def learn(self, results: Array) -> None:
        self._rivals.scores.learn(results)
        self._chiefs.scores.learn(results)
