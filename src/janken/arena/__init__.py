"""Matches, games, tournaments and ratings, among built-in players, classes and others' bots."""

from janken.arena.api import check_bots, match, rate, tournament
from janken.arena.game import Game
from janken.arena.naming import named
from janken.arena.outputs import PlotError
from janken.arena.results import (
    Baseline,
    Checkup,
    Difference,
    Forfeit,
    MatchResult,
    Rating,
    Record,
    Standing,
    Throw,
    TournamentResult,
)

__all__ = [
    "Baseline",
    "Checkup",
    "Difference",
    "Forfeit",
    "Game",
    "MatchResult",
    "PlotError",
    "Rating",
    "Record",
    "Standing",
    "Throw",
    "TournamentResult",
    "check_bots",
    "match",
    "named",
    "rate",
    "tournament",
]
