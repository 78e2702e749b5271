"""Rock, paper, scissors: a referee that the type checker runs, and a scorer for guides."""

from janken.errors import GuideError, JankenError, RulesError
from janken.guide import Guide
from janken.referee import (
    Move,
    Paper,
    Rock,
    Scissors,
    Shape,
    WhoWins,
    score_round,
    shape_for,
    who_wins,
)
from janken.rules import Outcome, Rules

__version__ = "0.1.0"

__all__ = [
    "Guide",
    "GuideError",
    "JankenError",
    "Move",
    "Outcome",
    "Paper",
    "Rock",
    "Rules",
    "RulesError",
    "Scissors",
    "Shape",
    "WhoWins",
    "score_round",
    "shape_for",
    "who_wins",
]
