"""How a total arises, round by round."""

from typing import NamedTuple

from janken.guide.reading import Tally
from janken.guide.rounds import Round, total
from janken.referee import OUTCOME_POINTS, Shape
from janken.rules import CLASSIC, Outcome

_READINGS = {
    1: "Part 1 reads X, Y and Z as your shape.",
    2: "Part 2 reads X, Y and Z as the outcome to reach.",
}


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


class Explanation(NamedTuple):
    """How a part reads the guide, a sentence for each round of a short one, a row for each kind."""

    part: int
    reading: str
    sentences: list[str]
    rows: list[Row]
    total: int


def explain(tally: Tally, part: int) -> Explanation:
    counts = tally.counts
    rows = [_row(round_, counts[round_], part) for round_ in sorted(counts, key=str)]
    return Explanation(part, _READINGS[part], _sentences(tally, part), rows, total(counts, part))


def _sentences(tally: Tally, part: int) -> list[str]:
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
    outcome = round_.outcome(part)
    sums = (you.points, OUTCOME_POINTS[outcome], points, points * times)
    return Row(str(round_), times, opponent, you, outcome, *sums)
