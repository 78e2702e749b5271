"""The puzzle's rules, as three plain functions. The opponent always comes first."""

from janken.referee.shape import Shape
from janken.rules import CLASSIC, Outcome

OUTCOME_POINTS: dict[Outcome, int] = {"lose": 0, "draw": 3, "win": 6}


def who_wins(opponent: str, you: str) -> Outcome:
    """Whether you win, lose or draw."""
    return CLASSIC.who_wins(opponent, you)


def shape_for(opponent: str, outcome: Outcome) -> Shape:
    """The shape to throw so that the round has this outcome."""
    (shape,) = CLASSIC.shapes_for(opponent, outcome)
    return Shape(shape)


def score_round(opponent: str, you: str) -> int:
    """The points for your shape, plus the points for the outcome."""
    return Shape.parse(you).points + OUTCOME_POINTS[who_wins(opponent, you)]
