"""The usual wrong answers. Each is the right scoring with one small change."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from janken.guide.rounds import Round, total
from janken.guide.tally import Tally
from janken.referee import OUTCOME_POINTS, Shape, score_round, shape_for, who_wins
from janken.rules import Outcome

BY_CHANCE = "one-round-wrong"


class Mistake(NamedTuple):
    """A mistake that gives the number, and a line on which it shows."""

    id: str
    part: int
    description: str
    line: str
    expected: int
    yours: int


def _outcome_inverted(round_: Round) -> int:
    you = round_.you(1)
    return you.points + OUTCOME_POINTS[who_wins(you, round_.opponent)]


def _columns_swapped(round_: Round) -> int:
    return score_round(round_.you(1), round_.opponent)


def _opponents_shape(round_: Round) -> int:
    return round_.opponent.points + OUTCOME_POINTS[_outcome(round_, 1)]


def _win_draw_swapped(round_: Round) -> int:
    points = OUTCOME_POINTS | {"win": OUTCOME_POINTS["draw"], "draw": OUTCOME_POINTS["win"]}
    return round_.you(1).points + points[_outcome(round_, 1)]


def _negative_remainder_1(round_: Round) -> int:
    you = round_.you(1)
    lose_draw_win = _signed_remainder(you.points - round_.opponent.points + 1)
    return you.points + lose_draw_win * OUTCOME_POINTS["draw"]


def _higher_wins(round_: Round) -> int:
    you = round_.you(1)
    if you == round_.opponent:
        return round_.points(1)
    return you.points + OUTCOME_POINTS["win" if you.points > round_.opponent.points else "lose"]


def _outcome_left_out(round_: Round) -> int:
    return round_.you(2).points


def _part_1_shape(round_: Round) -> int:
    return round_.you(1).points + OUTCOME_POINTS[_outcome(round_, 2)]


def _win_lose_reversed(round_: Round) -> int:
    opposite = who_wins(round_.you(2), round_.opponent)
    return shape_for(round_.opponent, opposite).points + OUTCOME_POINTS[_outcome(round_, 2)]


def _negative_remainder_2(round_: Round) -> int:
    outcome_points = OUTCOME_POINTS[_outcome(round_, 2)]
    step = outcome_points // OUTCOME_POINTS["draw"] - 1  # -1 to lose, 0 to draw, 1 to win
    return _signed_remainder(round_.opponent.points - 1 + step) + 1 + outcome_points


def _outcome(round_: Round, part: int) -> Outcome:
    return who_wins(round_.opponent, round_.you(part))


def _signed_remainder(number: int) -> int:
    return int(math.fmod(number, len(Shape)))


_SIGNED = "% keeps the sign of a negative number, as in C, Java and JavaScript"

# For each part: the id, what goes wrong, and what a round is then worth.
WRONG_SCORINGS: dict[int, list[tuple[str, str, Callable[[Round], int]]]] = {
    1: [
        ("outcome-inverted", "the opponent's outcome is scored, not yours", _outcome_inverted),
        ("columns-swapped", "the first column is taken for yours", _columns_swapped),
        ("opponents-shape", "the opponent's shape is scored, not yours", _opponents_shape),
        ("win-draw-swapped", "a win and a draw get each other's points", _win_draw_swapped),
        ("negative-remainder", _SIGNED, _negative_remainder_1),
        ("higher-wins", "shapes are compared with >, so rock never beats scissors", _higher_wins),
    ],
    2: [
        ("outcome-left-out", "only the shape is scored, not the outcome", _outcome_left_out),
        ("part-1-shape", "the shape's points still come from part 1's reading", _part_1_shape),
        ("win-lose-reversed", "the winning and the losing shape are exchanged", _win_lose_reversed),
        ("negative-remainder", _SIGNED, _negative_remainder_2),
    ],
}


def find_mistakes(tally: Tally, got: int, parts: tuple[int, ...]) -> list[Mistake]:
    """The mistakes that give exactly this number, likeliest first; none if it is right."""
    if any(total(tally.counts, part) == got for part in parts):
        return []
    searches = (_wrong_scorings, _last_line_dropped, _one_round_wrong)
    return [found for search in searches for part in parts for found in search(tally, got, part)]


def _wrong_scorings(tally: Tally, got: int, part: int) -> Iterator[Mistake]:
    for name, description, points in WRONG_SCORINGS[part]:
        if sum(count * points(round_) for round_, count in tally.counts.items()) == got:
            shows = min(r for r in tally.counts if points(r) != r.points(part))
            yield Mistake(name, part, description, str(shows), shows.points(part), points(shows))


def _last_line_dropped(tally: Tally, got: int, part: int) -> Iterator[Mistake]:
    last = tally.last
    if last and total(tally.counts, part) - last.points(part) == got:
        description = "the last round is not read"
        yield Mistake("last-line-dropped", part, description, str(last), last.points(part), 0)


def _one_round_wrong(tally: Tally, got: int, part: int) -> Iterator[Mistake]:
    most_points = max(score_round(opponent, you) for opponent in Shape for you in Shape)
    excess = got - total(tally.counts, part)
    for round_, count in sorted(tally.counts.items()):
        right = round_.points(part)
        wrong = right + excess // count
        if excess % count == 0 and 0 <= wrong <= most_points:
            description = "one kind of round has the wrong value"
            yield Mistake(BY_CHANCE, part, description, str(round_), right, wrong)
