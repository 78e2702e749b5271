"""Rock, paper, scissors: a referee that the type checker runs, and a scorer for guides."""

from typing import TYPE_CHECKING

from janken import lazy
from janken.errors import GuideError, InputError, JankenError, RulesError
from janken.guide.rounds import Round
from janken.referee import Shape
from janken.rules import Outcome, Rules

if TYPE_CHECKING:
    from janken.guide.model import Guide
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

# Scoring needs no typed referee, and refereeing no reader of guides.
_TYPED = ("Move", "Paper", "Rock", "Scissors", "WhoWins", "score_round", "shape_for", "who_wins")
lazy.offer(__name__, Guide="janken.guide.model", **dict.fromkeys(_TYPED, "janken.referee.typed"))

__version__ = "0.2.0"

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
