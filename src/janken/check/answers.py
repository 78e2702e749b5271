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
    outside, running_totals = find_candidates(evidence)
    sheet = _Sheet(outside, terms)
    for part in PARTS:  # 1. A number whose label names the part.
        sheet.take(part, (c for c in sheet.likely if c.part == part))
    for part in PARTS:  # 2. The right number.
        sheet.take(part, (c for c in sheet.free if c.is_right(part)))
    sheet.take_the_last()  # 3. The last numbers that vary with the guide.
    for part in PARTS:  # A label that is left over is a wrong answer, whatever stands after it.
        sheet.take(part, (c for c in sheet.free if c.part == part and not _only_counts(c)))
    for part in PARTS if not sheet.lone else ():
        ends = (c for c in running_totals if (c.part or c.resembles) == part and not c.is_aside)
        sheet.take(part, (c for c in ends if not (sheet.taken and _is_by_product(c))))
    if not (sheet.taken or sheet.lone or (running_totals and not running_totals[-1].is_aside)):
        lines = f"; it prints {_lines(outside)}" if outside else ""
        raise Unchecked(f"janken finds no answer among the numbers that it prints{lines}")
    if not sheet.taken or (len(sheet.taken) == 1 and not sheet.lone):
        sheet.give_a_part_to(
            sheet.lone or next(iter([*sheet.taken.values(), *running_totals[::-1]]))
        )
    elif sheet.lone:
        sheet.take(3 - min(sheet.taken), [sheet.lone])
    return {part: sheet.taken[part].place for part in sorted(sheet.taken)}, sheet.notes


class _Sheet:
    """The answers so far. `lone` is a wrong number that nothing has given to a part."""

    def __init__(self, candidates: list[Candidate], terms: Terms) -> None:
        self._terms = terms
        self._flag = None if terms.part == "both" else terms.part
        # Both of an example's answers are a self-test. One alone may be a part that reads it.
        others = [c for c in candidates if not self._example_part(c)]
        is_a_self_test = set(map(self._example_part, candidates)) >= set(PARTS)
        self.free = others if is_a_self_test and others else candidates
        self.taken: dict[int, Candidate] = {}
        self.lone: Candidate | None = None
        self.notes: list[str] = []

    @property
    def likely(self) -> list[Candidate]:
        """Those that vary, or are stuck as a wrong answer would be, and are nothing else."""
        return [
            c
            for c in self.free
            if (c.varies or c.is_empty or self._example_part(c))
            if not (c.is_aside or c.is_a_count or c.place.series.label is None)
            if c.part or not (self._terms.prints_none and c.number.text == "None")
        ]

    def take(self, part: int, choices: Iterable[Candidate]) -> None:
        if part not in self.taken and (best := _best(choices, part)):
            self.taken[part] = best
            self.free = [candidate for candidate in self.free if candidate is not best]

    def take_the_last(self) -> None:
        """Totals that behave as a part's would; else two that are printed alike; else one."""
        for part in PARTS:
            totals = (c for c in self.likely if c.is_a_total and not _is_by_product(c))
            self.take(part, (c for c in totals if c.resembles == part))
        if len(self.taken) == 1 and (self._flag or self._terms.named_part) not in self.taken:
            self._take_its_companion(*next(iter(self.taken.items())))
        elif not self.taken:
            last = self.likely[-2:]
            if len(last) == len(PARTS) and _are_alike(*last) and not last[1].is_by_product(1):
                self.taken = dict(zip(PARTS, last, strict=True))
            else:  # a label that names a part is for the next step
                others = (c for c in self.free if not (c.is_aside or c.part))
                self.lone = _best(self.likely or others, None)

    def give_a_part_to(self, lone: Candidate) -> None:
        """By the flag, its label, the file's name, how it behaves; else it is wrong as either."""
        claimed = lone.part or self._terms.named_part
        part = self._flag or claimed or lone.resembles or self._example_part(lone)
        # People turn part 1's program into part 2's and leave the label, but not the reverse.
        if claimed == 1 and lone.resembles == 2 and not self._flag:
            self.notes.append("what it calls part 1 is checked as part 2")
            part = 2
        self.taken = {part: lone} if part else dict.fromkeys(PARTS, lone)
        if not part:
            self.notes.append(EITHER_PART)
        if rest := [c for c in self.free if c.number.line != lone.number.line]:
            self.notes.append(f"not taken for an answer: {_lines(rest)}")

    def _take_its_companion(self, part: int, known: Candidate) -> None:
        """The other part's answer stands on its side of the known one, and is printed alike."""
        other, sure, doubtful = 3 - part, [], []
        for c in (c for c in self.likely if not c.is_by_product(part)):
            is_on_its_side = (c.position > known.position) == (other > part)
            if c.totals == known.totals and c.is_a_total:  # one total, twice
                if [bool(_SAYS_TWO.search(each.number.line)) for each in (known, c)] == [
                    False,
                    True,
                ]:
                    sure.append(c)
                elif c.place.series == known.place.series:
                    doubtful.append(c)
            elif other in (c.resembles, self._example_part(c)):
                sure.append(c)
            elif is_on_its_side and not self._example_part(c):
                is_clear = _are_alike(known, c) and c.resembles != part and not c.each_round
                (sure if is_clear else doubtful).append(c)
            elif c.resembles == part and c.sounds_like_an_answer:
                doubtful.append(c)
        if len(sure) > 1 or (doubtful and not sure):
            raise Unchecked(
                f"its answer to part {other}, which would be wrong, could be "
                f"{_lines(sure or doubtful)}; print 'Part 1:' or 'Part 2:' before each answer, or "
                f"give --part {part} if it has only that one"
            )
        self.take(other, sure)

    def _example_part(self, candidate: Candidate) -> int | None:
        """The part whose answer on one of the examples it always is."""
        answers = {Probe(r, Form()).expected(p): p for p in PARTS for r in self._terms.examples}
        return None if candidate.varies else answers.get(candidate.number.value or 0)


def _best(choices: Iterable[Candidate], part: int | None) -> Candidate | None:
    """Of several that fit one step, the one most like an answer, and then the outermost."""

    def merits(c: Candidate) -> tuple[int, ...]:
        hits = (
            sum(total == probe.expected(part) for probe, total in c.totals.items()) if part else 0
        )
        order = -c.position if part == 1 and c.is_right(part) else c.position
        is_like_it = not _is_by_product(c), c.resembles == part, c.is_a_total, c.varies
        return hits, *is_like_it, c.sounds_like_an_answer, order

    return max(choices, key=merits, default=None)


def _is_by_product(candidate: Candidate) -> bool:
    return candidate.is_a_count or any(map(candidate.is_by_product, PARTS))


def _only_counts(candidate: Candidate) -> bool:
    """As "Part 2: 2500 rounds" does. With no word for what it counts, it is a wrong answer."""
    return bool(candidate.each_round or candidate.is_a_count) and candidate.is_aside


def _are_alike(first: Candidate, second: Candidate) -> bool:
    """Whether they have the same label, or the second has an answer's, or none."""
    has_same_label = first.number.series.label == second.number.series.label
    return has_same_label or second.sounds_like_an_answer or not second.number.words


def _lines(candidates: Iterable[Candidate]) -> str:
    return some(list(dict.fromkeys(quote(c.number.line.strip()) for c in candidates)), 4)
