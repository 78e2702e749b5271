"""Matches, tournaments and ratings, among built-in players, classes and other people's bots."""

from janken.arena.api import match, rate, tournament
from janken.arena.results import Forfeit, MatchResult, Rating, Standing, TournamentResult

__all__ = [
    "Forfeit",
    "MatchResult",
    "Rating",
    "Standing",
    "TournamentResult",
    "match",
    "rate",
    "tournament",
]
