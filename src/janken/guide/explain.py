"""How a total arises, round by round."""

from typing import NamedTuple

from janken.guide.rounds import Round
from janken.guide.tally import Tally
from janken.referee import OUTCOME_POINTS, Shape, who_wins
from janken.rules import CLASSIC, Outcome


class Row(NamedTuple):
    """One kind of round, in one part."""

    round: str
    times: int
    opponent: Shape
    you: Shape
    outcome: Outcome
    shape_points: int
    outcome_points: int
    points: int
    total: int


def rows(tally: Tally, part: int) -> list[Row]:
    """A row for each kind of round in the guide."""
    return [_row(round_, tally.counts[round_], part) for round_ in sorted(tally.counts, key=str)]


def sentences(tally: Tally, part: int) -> list[str]:
    """Each round in a sentence, if the guide is short enough for all its rounds to be kept."""
    if tally.counts.total() > len(tally.opening):
        return []
    return [
        f"Round {number}, {row.round}: the opponent throws {row.opponent} and you throw {row.you}; "
        f"{CLASSIC.why(row.opponent, row.you)}, so you {row.outcome}: "
        f"{row.shape_points} + {row.outcome_points} = {row.points}."
        for number, row in enumerate((_row(round_, 1, part) for round_ in tally.opening), start=1)
    ]


def _row(round_: Round, times: int, part: int) -> Row:
    opponent, you, points = round_.opponent, round_.you(part), round_.points(part)
    outcome = who_wins(opponent, you)
    sums = (you.points, OUTCOME_POINTS[outcome], points, points * times)
    return Row(str(round_), times, opponent, you, outcome, *sums)
