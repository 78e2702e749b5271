"""Matches, tournaments and ratings, among built-in players, classes and other people's bots."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from janken.arena.api import match, rate, tournament
    from janken.arena.results import Forfeit, MatchResult, Rating, Standing, TournamentResult
else:
    # Loaded on first use, so that a bot's host, which needs none of them, starts sooner.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(".api" if name.islower() else ".results", __name__), name)

    def __dir__() -> list[str]:
        return __all__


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
