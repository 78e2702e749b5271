"""What one number tells of the program that printed it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from janken.errors import InputError
from janken.guide.mistakes import WRONG_SCORINGS, WRONG_SUMS, Table, WrongSum, plain_sum
from janken.guide.rounds import KINDS, PARTS, Round, checked_part, total
from janken.guide.tally import Tally
from janken.text import quote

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
