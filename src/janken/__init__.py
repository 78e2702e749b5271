"""Rock, paper, scissors: a referee that the type checker runs, and a scorer for guides."""

from janken.errors import GuideError, InputError, JankenError, RulesError
from janken.guide import Guide, Round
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
    "InputError",
    "JankenError",
    "Move",
    "Outcome",
    "Paper",
    "Rock",
    "Round",
    "Rules",
    "RulesError",
    "Scissors",
    "Shape",
    "WhoWins",
    "score_round",
    "shape_for",
    "who_wins",
]
