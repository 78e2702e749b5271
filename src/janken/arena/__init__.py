"""Matches, games, tournaments and ratings, among built-in players, classes and others' bots."""

from typing import TYPE_CHECKING

from janken import lazy

if TYPE_CHECKING:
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

# Loaded on first use, so that a bot's own process, which needs none of them, starts sooner.
lazy.offer(
    __name__,
    {
        **dict.fromkeys(__all__, "janken.arena.results"),
        **dict.fromkeys(["check_bots", "match", "rate", "tournament"], "janken.arena.api"),
        "Game": "janken.arena.game",
        "PlotError": "janken.arena.outputs",
        "named": "janken.arena.naming",
    },
)
