"""Which number is a solution's answer to which part. docs/checking.md states the same order."""

import re
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from janken.check.candidates import Candidate, find_candidates
from janken.check.evidence import Evidence
from janken.check.output import Place
from janken.check.probes import EXAMPLE, Form, Probe, Rounds
from janken.check.report import EITHER_PART, Unchecked
from janken.guide.rounds import PARTS
from janken.text import quote, some

Part = int | Literal["both"] | None

_SAYS_TWO = re.compile(r"(?i)\b(two|second)\b|(?<![\d.])2(?!\d)")


class Terms(NamedTuple):
    """What is known beside the output: the flag, the part in the file's name, and the examples.

    `prints_none` is whether it does as `print(main())` does, where `main` prints the answer.
    """

    part: Part = None
    named_part: int | None = None
    examples: Collection[Rounds] = (EXAMPLE,)
    prints_none: bool = False


def choose(evidence: Evidence, terms: Terms) -> tuple[dict[int, Place], list[str]]:
    """The place of each part's answer, and notes. Raises `Unchecked` where that is open."""
    every, flag = find_candidates(evidence), None if terms.part == "both" else terms.part
    examples = {Probe(r, Form()).expected(part): part for part in PARTS for r in terms.examples}
    stuck = {c: examples[n] for c in every if not c.varies and (n := c.number.value) in examples}
    # Both of an example's answers are a self-test. One alone may be a part that reads it.
    if {*stuck.values()} == {*PARTS} and len(every) > len(stuck):
        every = [c for c in every if c not in stuck]
    likely = [c for c in every if _could_be_one(c, terms) and (c in stuck or _moves_or_is_lost(c))]
    taken: dict[int, Candidate] = {}

    def take(part: int, choices: Iterable[Candidate]) -> None:
        free = [c for c in choices if c not in taken.values()]
        if free and part not in taken:
            taken[part] = max(free, key=lambda c: _merits(c, part))

    for part in PARTS:  # 1. A number whose label names the part.
        take(part, (c for c in likely if c.part == part))
    for part in PARTS:  # 2. The right number.
        take(part, (c for c in every if c.is_right(part)))
    totals = [c for c in likely if c.is_a_total][-2:]  # 3. The last that vary with the guide.
    if not taken and len(totals) == len(PARTS) and _are_two_answers(*totals):
        taken = dict(zip(PARTS, totals, strict=True))
    elif len(taken) == 1 and (flag or terms.named_part) not in taken:
        ((part, known),) = taken.items()
        take(3 - part, (c for c in likely if stuck.get(c) == 3 - part))
        others = [c for c in likely if c is not known and c not in stuck]
        take(3 - part, _companion(known, part, others))
    for part in PARTS:  # A label that is left over is a wrong answer, whatever stands after it.
        take(part, (c for c in every if c.part == part and not (c.is_aside and c.is_a_count)))
    if len(taken) == len(PARTS):
        return {part: taken[part].place for part in PARTS}, []

    if not (choices := [*taken.values()] or likely or [c for c in every if not c.is_aside]):
        lines = f"; it prints {_lines(every)}" if every else ""
        raise Unchecked(f"janken finds no answer among the numbers that it prints{lines}")
    lone = max(choices, key=lambda c: _merits(c, 1))
    rest = [c for c in every if c.number.line != lone.number.line]
    notes = [f"not taken for an answer: {_lines(rest)}"] if rest else []
    claimed = lone.part or terms.named_part
    # People turn part 1's program into part 2's and leave the label, but not the reverse.
    if claimed == 1 and lone.resembles == 2 and not flag:
        return {2: lone.place}, ["what it calls part 1 is checked as part 2", *notes]
    if answered := flag or claimed or lone.resembles or stuck.get(lone):
        return {answered: lone.place}, notes
    return dict.fromkeys(PARTS, lone.place), [EITHER_PART, *notes]


def _moves_or_is_lost(candidate: Candidate) -> bool:
    """A total that was lost is 0, None, NaN or the like."""
    return candidate.varies or candidate.number.digits in ("", "0")


def _could_be_one(candidate: Candidate, terms: Terms) -> bool:
    is_text = candidate.place.series.label is None
    is_a_stray_none = terms.prints_none and candidate.number.text == "None" and not candidate.part
    return not (candidate.is_aside or candidate.is_a_count or is_text or is_a_stray_none)


def _are_two_answers(first: Candidate, second: Candidate) -> bool:
    return first.totals != second.totals and not (second.is_by_product(1) or second.resembles == 1)


def _companion(known: Candidate, part: int, others: list[Candidate]) -> list[Candidate]:
    """The other part's answer, which is wrong. It behaves as that part's, or is printed alike."""
    sure, doubtful = [], []
    for c in (c for c in others if not c.is_by_product(part)):
        is_alike = c.place.series == known.place.series
        if c.totals == known.totals and c.is_a_total:  # one total, twice
            if _SAYS_TWO.search(c.number.line) and not _SAYS_TWO.search(known.number.line):
                sure.append(c)
            elif is_alike:
                doubtful.append(c)
        elif c.resembles == 3 - part:
            sure.append(c)
        elif (c.position > known.position) == (part == 1):
            is_clear = is_alike or c.sounds_like_an_answer or not c.number.words
            (sure if is_clear and c.resembles != part else doubtful).append(c)
    if len(sure) > 1 or (doubtful and not sure):
        raise Unchecked(
            f"its answer to part {3 - part}, which would be wrong, could be "
            f"{_lines(sure or doubtful)}; print 'Part 1:' or 'Part 2:' before each answer, or "
            f"give --part {part} if it has only that one"
        )
    return sure


def _merits(c: Candidate, part: int) -> tuple[int, ...]:
    """Of several that fit one step, the one most like an answer wins, and then the outermost."""
    hits = sum(total == probe.expected(part) for probe, total in c.totals.items())
    is_a_score = c.is_a_total and not any(map(c.is_by_product, PARTS))
    order = -c.position if part == 1 and c.is_right(part) else c.position
    return hits, is_a_score, c.resembles == part, c.varies, c.sounds_like_an_answer, order


def _lines(candidates: Iterable[Candidate]) -> str:
    return some(list(dict.fromkeys(quote(c.number.line.strip()) for c in candidates)), 4)
