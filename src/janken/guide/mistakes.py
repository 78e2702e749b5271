"""The usual mistakes, and which of them fit the number that a program printed.

Each is the right scoring with one small change. A wrong scoring gives some kinds of round the
wrong points, and a wrong sum adds them up wrongly.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from janken.errors import InputError
from janken.guide.reading import Tally
from janken.guide.rounds import KINDS, OUTCOME_OF_LETTER, PARTS, Round, checked_part, total
from janken.referee.plain import OUTCOME_POINTS, score_round, shape_for, who_wins
from janken.referee.shape import Shape
from janken.text import quote

LOSE, DRAW, WIN = OUTCOME_POINTS["lose"], OUTCOME_POINTS["draw"], OUTCOME_POINTS["win"]

Points = Callable[[Round], int]
Table = Mapping[Round, int]


class WrongScoring(NamedTuple):
    id: str
    description: str
    points: Points


class WrongSum(NamedTuple):
    id: str
    description: str
    total: Callable[[Tally, Table], int]


def _judged(*winning: int) -> Points:
    """Part 1, where you win if your shape's number less the opponent's is one of these."""

    def points(round_: Round) -> int:
        you = round_.you(1).points
        lead = you - round_.opponent.points
        return you + (WIN if lead in winning else LOSE if lead else DRAW)

    return points


def _stepped(shape_points: Callable[[int], int]) -> Points:
    """Part 2, where a step down from the opponent's number loses and a step up wins."""

    def points(round_: Round) -> int:
        outcome_points = OUTCOME_POINTS[round_.outcome(2)]
        return shape_points(round_.opponent.points + outcome_points // DRAW - 1) + outcome_points

    return points


def _always(part: int, letter: str) -> Points:
    return lambda round_: Round(round_.opponent, letter).points(part)


def _opponents_shape(part: int) -> Points:
    return lambda round_: round_.opponent.points + OUTCOME_POINTS[round_.outcome(part)]


def _columns_swapped(round_: Round) -> int:
    return score_round(round_.you(1), round_.opponent)


def _negative_remainder(round_: Round) -> int:
    you = round_.you(1).points
    return you + DRAW * _signed_remainder(you - round_.opponent.points + 1)


def _part_1_shape(round_: Round) -> int:
    return round_.you(1).points + OUTCOME_POINTS[round_.outcome(2)]


def _win_lose_reversed(round_: Round) -> int:
    opposite = who_wins(round_.you(2), round_.opponent)
    return shape_for(round_.opponent, opposite).points + OUTCOME_POINTS[round_.outcome(2)]


def _signed_remainder(number: int) -> int:
    return int(math.fmod(number, len(Shape)))


_SIGNED = "% keeps the sign of a negative number, as in C, Java and JavaScript"
_NO_DRAWS = "as when 'A' is compared with 'X'"
_ALWAYS = "as when a condition is always true, such as x == 'A' or 'B'"
_FALLS = "as when the cases of a switch have no break"
_NO_WRAP = "the shapes don't wrap around from scissors to rock"


def _in_either_part(part: int) -> list[tuple[str, str, Points]]:
    def shapes(*points: int) -> Points:
        """Other points for rock, paper and scissors."""
        worth = dict(zip(Shape, points, strict=True))
        return lambda round_: worth[round_.you(part)] + OUTCOME_POINTS[round_.outcome(part)]

    def outcomes(*points: int) -> Points:
        """Other points for a loss, a draw and a win."""
        worth = dict(zip(OUTCOME_POINTS, points, strict=True))
        return lambda round_: round_.you(part).points + worth[round_.outcome(part)]

    return [
        ("outcome-inverted", "the opponent's outcome is scored, not yours", outcomes(WIN, DRAW, 0)),
        ("opponents-shape", "the opponent's shape is scored, not yours", _opponents_shape(part)),
        ("win-draw-swapped", "a win and a draw get each other's points", outcomes(0, WIN, DRAW)),
        ("outcome-left-out", "only the shape is scored, not the outcome", outcomes(0, 0, 0)),
        ("shape-left-out", "only the outcome is scored, not the shape", shapes(0, 0, 0)),
        ("draws-never-found", f"a draw counts as a loss, {_NO_DRAWS}", outcomes(LOSE, LOSE, WIN)),
        ("draws-never-found", f"a draw counts as a win, {_NO_DRAWS}", outcomes(LOSE, WIN, WIN)),
        ("shapes-from-zero", "the shapes are worth 0, 1 and 2, not 1, 2 and 3", shapes(0, 1, 2)),
        ("scissors-worth-zero", "scissors is worth 0, as 3 % 3 is, and not 3", shapes(1, 2, 0)),
        ("always-true", f"every round is a win, {_ALWAYS}", outcomes(WIN, WIN, WIN)),
        ("always-true", f"every round is a draw, {_ALWAYS}", outcomes(DRAW, DRAW, DRAW)),
        ("always-true", f"every loss counts as a win, {_ALWAYS}", outcomes(WIN, DRAW, WIN)),
        ("always-true", f"every win counts as a loss, {_ALWAYS}", outcomes(LOSE, DRAW, LOSE)),
        *(
            ("always-true", f"every round is read as {letter}, {_ALWAYS}", _always(part, letter))
            for letter in OUTCOME_OF_LETTER
        ),
        ("fall-through", f"a shape also gets the later shapes' points, {_FALLS}", shapes(6, 5, 3)),
        ("fall-through", f"every shape is worth 3, {_FALLS}", shapes(3, 3, 3)),
        ("fall-through", f"a loss and a draw are worth 9, {_FALLS}", outcomes(9, 9, WIN)),
        ("fall-through", f"a win also gets a draw's points, {_FALLS}", outcomes(LOSE, DRAW, 9)),
    ]


_IN_ONE_PART: dict[int, list[tuple[str, str, Points]]] = {
    1: [
        ("columns-swapped", "the first column is taken for yours", _columns_swapped),
        ("negative-remainder", _SIGNED, _negative_remainder),
        ("higher-wins", "shapes are compared with >, so rock never beats scissors", _judged(1, 2)),
        ("no-wrap-around", _NO_WRAP, _judged(1)),
        ("no-wrap-around", _NO_WRAP, _judged(1, 2, -2)),
    ],
    2: [
        ("part-1-shape", "the shape's points still come from part 1's reading", _part_1_shape),
        ("win-lose-reversed", "the winning and the losing shape are exchanged", _win_lose_reversed),
        ("negative-remainder", _SIGNED, _stepped(lambda you: _signed_remainder(you - 1) + 1)),
        ("no-wrap-around", _NO_WRAP, _stepped(lambda you: you)),
        ("no-wrap-around", _NO_WRAP, _stepped(lambda you: you or len(Shape))),
        (
            "total-carried-over",
            "part 1's total is carried into part 2",
            lambda round_: round_.points(1) + round_.points(2),
        ),
    ],
}


def _other_part(part: int) -> tuple[str, str, Points]:
    other = 3 - part
    description = f"part {other}'s answer is given for part {part}"
    return f"part-{other}-for-part-{part}", description, lambda round_: round_.points(other)


WRONG_SCORINGS = {
    part: [WrongScoring(*row) for row in (_other_part(part), *rows, *_in_either_part(part))]
    for part, rows in _IN_ONE_PART.items()
}


def plain_sum(tally: Tally, table: Table) -> int:
    return sum(count * table[round_] for round_, count in tally.counts.items())


def _overflow(bits: int, lowest: int) -> WrongSum:
    return WrongSum(
        "overflow",
        f"the total overflows a number of {bits} bits, which ends at {lowest + 2**bits - 1:,}",
        lambda tally, table: (plain_sum(tally, table) - lowest) % 2**bits + lowest,
    )


WRONG_SUMS = [
    WrongSum(
        "last-line-dropped",
        "the last round is not read",
        lambda tally, table: plain_sum(tally, table) - table[tally.last],
    ),
    WrongSum(
        "first-line-dropped",
        "the first round is not read, as when it is taken for a header or a loop starts at 1",
        lambda tally, table: plain_sum(tally, table) - table[tally.opening[0]],
    ),
    WrongSum(
        "last-line-twice",
        "the last round is counted twice, as with while (!feof(file))",
        lambda tally, table: plain_sum(tally, table) + table[tally.last],
    ),
    WrongSum(
        "blank-line-scored",
        "the empty text after the final newline is scored as a draw",
        lambda tally, table: plain_sum(tally, table) + DRAW,
    ),
    WrongSum(
        "only-last-round",
        "only the last round is kept, as with =+ or = in place of +=, "
        "or when a round's score is printed in place of the total",
        lambda tally, table: table[tally.last],
    ),
    WrongSum(
        "only-first-round",
        "only the first round is scored, as with a return inside the loop",
        lambda tally, table: table[tally.opening[0]],
    ),
    WrongSum(
        "equal-rounds-once",
        "equal rounds are counted once, as when they are kept in a dict or a set",
        lambda tally, table: sum(table[round_] for round_ in tally.counts),
    ),
    WrongSum(
        "total-lost",
        "the total stays 0, as when it is added up in a subshell, no line matches, "
        "or the file was already read to its end",
        lambda tally, table: 0,
    ),
    *(_overflow(bits, lowest) for bits in (8, 16) for lowest in (0, -(2 ** (bits - 1)))),
]


BY_CHANCE = "one-round-wrong"
POINTER = "One number shows little. To find the bug by running your program: janken check PROGRAM"

# Where several mistakes fit, these come first.
_COMMONEST = {
    1: "outcome-inverted columns-swapped opponents-shape win-draw-swapped negative-remainder "
    "higher-wins last-line-dropped",
    2: "outcome-left-out part-1-shape win-lose-reversed negative-remainder last-line-dropped",
}

_WHOLE = re.compile(r"([-+]?\d+(?:_\d+)*)(?:[.,]0{1,2}|\.0{4,}|[nL])?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,.'\s])\d{3}(?:\1\d{3})*")
_MOST_DIGITS = 100
_NO_TOTALS = {
    r"[-+]?nan": (
        "It comes of adding something that is no number: often the empty text after the final "
        "newline, a letter with a carriage return on it, or a round that your table lacks."
    ),
    r"undefined|none|null|nil": "Most likely a function ends without returning its total.",
    r"[-+]?\d*[.,]\d+": "Every round is worth whole points, so look for a division.",
    r"\d+": "Most likely the points are joined as text, not added as numbers.",
}


class Mistake(NamedTuple):
    """A mistake that gives the number, and a line (or two) on which it shows."""

    id: str
    part: int
    description: str
    line: str
    expected: int
    yours: int


class Diagnosis(NamedTuple):
    """The verdict for each part, the mistakes that fit, likeliest first, and all that in words.

    `got` is None for an answer such as NaN. Its verdicts are "not a total", and any other's are
    "right", "too high" or "too low".
    """

    got: int | None
    verdicts: dict[int, str]
    mistakes: list[Mistake]
    sentences: list[str]


def read_answer(text: str) -> int | str:
    """The number in a program's answer or, for one such as NaN, where that comes from."""
    text = text.strip().replace("\u2212", "-")
    if len(text) <= _MOST_DIGITS:
        if whole := _WHOLE.fullmatch(text):
            return int(whole[1])
        if grouped := _GROUPED.fullmatch(text):
            return int(text.replace(grouped[1], ""))
    for pattern, cause in _NO_TOTALS.items():
        if re.fullmatch(pattern, text, re.IGNORECASE):
            return cause
    raise InputError(
        f"{quote(text)} is not a number; give what your program printed, such as 12345"
    )


def diagnose(tally: Tally, answer: int | str, part: int | None) -> Diagnosis:
    parts = PARTS if part is None else (checked_part(part),)
    got = read_answer(answer) if isinstance(answer, str) else answer
    if isinstance(got, str):
        said = [f"{quote(str(answer).strip())} is not a total.", got, POINTER]
        return Diagnosis(None, dict.fromkeys(parts, "not a total"), [], said)

    verdicts = {part: _verdict(got, total(tally.counts, part)) for part in parts}
    right = [part for part in parts if verdicts[part] == "right"]
    said = [f"{got} is {' and '.join(f'{verdicts[p]} for part {p}' for p in right or parts)}."]
    if right:
        return Diagnosis(got, verdicts, [], said)
    searches = (_wrong_scorings, _wrong_sums, _one_round_wrong)
    mistakes = [found for search in searches for p in parts for found in search(tally, got, p)]
    mistakes.sort(key=lambda mistake: mistake.id not in _COMMONEST[mistake.part].split())
    return Diagnosis(got, verdicts, mistakes, [*said, *_sentences(mistakes), POINTER])


def _verdict(got: int, right: int) -> str:
    if got == right:
        return "right"
    return "too high" if got > right else "too low"


def _wrong_scorings(tally: Tally, got: int, part: int) -> Iterator[Mistake]:
    for name, description, points in WRONG_SCORINGS[part]:
        if sum(count * points(round_) for round_, count in tally.counts.items()) == got:
            shows = min(r for r in tally.counts if points(r) != r.points(part))
            yield Mistake(name, part, description, str(shows), shows.points(part), points(shows))


def _wrong_sums(tally: Tally, got: int, part: int) -> Iterator[Mistake]:
    table = {round_: round_.points(part) for round_ in tally.counts}
    for wrong in WRONG_SUMS:
        if wrong.total(tally, table) == got:
            yield _shown_on_copies(wrong, tally.last, table, part)


def _shown_on_copies(wrong: WrongSum, round_: Round, table: Table, part: int) -> Mistake:
    """The mistake, on the fewest copies of one round that show it."""
    times = 1
    while True:
        copies = Tally(Counter({round_: times}), [round_], round_)
        expected, yours = plain_sum(copies, table), wrong.total(copies, table)
        if yours != expected:
            lines = "\n".join([str(round_)] * times)
            return Mistake(wrong.id, part, wrong.description, lines, expected, yours)
        times += 1


def _one_round_wrong(tally: Tally, got: int, part: int) -> Iterator[Mistake]:
    most_points = max(round_.points(part) for round_ in KINDS)
    excess = got - total(tally.counts, part)
    for round_, count in sorted(tally.counts.items()):
        right = round_.points(part)
        wrong = right + excess // count
        if excess % count == 0 and 0 <= wrong <= most_points:
            description = "one kind of round has the wrong value"
            yield Mistake(BY_CHANCE, part, description, str(round_), right, wrong)


def _sentences(mistakes: list[Mistake]) -> Iterator[str]:
    groups = [list(same) for _, same in groupby(mistakes, lambda m: (m.description, m.part))]
    if not groups:
        yield "None of the usual mistakes gives that number."
    # A named mistake in one kind of round also fits as "one-round-wrong", which is no rival to it.
    named = {(m.part, m.line, m.yours) for m in mistakes if m.id != BY_CHANCE}
    rivals = [m for m in mistakes if m.id != BY_CHANCE or (m.part, m.line, m.yours) not in named]
    if len(rivals) > 1:
        yield "Several mistakes give that number, so janken cannot tell which is yours, if any."
    for group in groups:
        if tries := [_try(mistake) for mistake in group if mistake in rivals]:
            name, part, description, *_ = group[0]
            lead = (
                "Possibly, though this may fit by chance" if name == BY_CHANCE else "It fits this"
            )
            yield " ".join([f"{lead}: {description} (part {part}, {name}).", *tries])


def _try(mistake: Mistake) -> str:
    line, *more = mistake.line.splitlines()
    guide = f"'{line}' on {len(more) + 1:,} lines" if more else f"the one line '{line}'"
    if mistake.id == "last-line-dropped":
        guide += ", with no line end after it"
    return f"Try {guide}: it should get {mistake.expected}, not {mistake.yours}."
