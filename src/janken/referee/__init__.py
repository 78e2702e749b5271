"""The classic game. Read `shape`, then `plain`; `typed` adds what the type checker needs."""

from janken.referee.plain import OUTCOME_POINTS
from janken.referee.shape import Shape
from janken.referee.typed import (
    Move,
    Paper,
    Rock,
    Scissors,
    WhoWins,
    score_round,
    shape_for,
    who_wins,
)

__all__ = [
    "OUTCOME_POINTS",
    "Move",
    "Paper",
    "Rock",
    "Scissors",
    "Shape",
    "WhoWins",
    "score_round",
    "shape_for",
    "who_wins",
]
