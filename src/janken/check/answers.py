"""Which number is a solution's answer to which part. docs/checking.md states the same order.

Each number that it prints is followed through all the runs, to see what it is.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from operator import eq, ne
from typing import Literal, NamedTuple

from janken.check.evidence import Evidence
from janken.check.output import MOST_DIGITS, Output, Place, Series
from janken.check.probes import EXAMPLE, Form, Probe
from janken.check.report import EITHER_PART, Unchecked
from janken.guide.mistakes import WRONG_SCORINGS
from janken.guide.rounds import KINDS, PARTS, Round
from janken.referee.plain import OUTCOME_POINTS, who_wins
from janken.text import quote, some

Part = int | Literal["both"] | None

_EXAMPLES_PART = {str(Probe(EXAMPLE, Form()).expected(part)): part for part in PARTS}
_SAYS_TWO = re.compile(r"(?i)\b(two|second)\b|(?<![\d.])2(?!\d)")
_FEW = 12  # a series is a log if it grows with the guide, to more numbers than this

# A label's words decide only where the runs cannot, as for "Invalid lines: 0" and "New total: 0".
_OF_ANOTHER_FIGURE = re.compile(
    r"\b(opp|enem|el[fv]|their|them|other|rival|advers|gegner"
    r"|time|took|elapsed|duration|mem|expect|averag|max|best|last|test|example|sample)"
)
_OF_A_COUNT = re.compile(
    r"\b((round|line|game)s?\b|(win|draw|tie)s\b|loss|count|len|size|byte|char|word|item|error)"
)
_OF_AN_ANSWER = re.compile(r"score|total|answer|result|point|sum|solution|strateg|puzzle|task|^p$")


class Terms(NamedTuple):
    """What is known beside the output: the flag, and the part in the file's name.

    `prints_none` is whether it does as `print(main())` does, where `main` prints the answer.
    """

    part: Part = None
    named_part: int | None = None
    prints_none: bool = False


class Choice(NamedTuple):
    """The place of each part's answer. With a `doubt`, one of them may be no answer at all."""

    places: dict[int, Place]
    notes: tuple[str, ...] = ()
    doubt: str | None = None


class Candidate:
    """The number at one place of the output. `part` is the one that its label names."""

    def __init__(self, place: Place, sample: Output, evidence: Evidence) -> None:
        self.place, self.position, self.part = place, place.between[0], place.series.part
        self.number = sample.numbers[self.position]
        self.sounds_like_an_answer = bool(_OF_AN_ANSWER.search(self.number.words))
        numbers = {p: n for p, out in evidence.seen.items() if (n := out.at(place))}
        again = (out := evidence.ask(evidence.opening, again=True)) and out.at(place)
        self.is_steady = not again or again.digits == numbers.get(evidence.opening, again).digits
        self.varies = len({number.digits for number in numbers.values()}) > 1
        self.example_part = None if self.varies else _EXAMPLES_PART.get(self.number.text)
        values = {probe: n.value for probe, n in numbers.items() if n.value is not None}
        self.totals = {probe: value for probe, value in values.items() if probe.is_realistic}
        singles = evidence.of_one_kind(evidence.opening.form)
        self._cells = [values[p] // len(p.rounds) if p in values else None for p in singles]

    def is_right(self, part: int) -> bool:
        """Whether it is a part's answer on two realistic guides, or on all of one form."""
        hits = {probe for probe, value in self.totals.items() if value == probe.expected(part)}
        missed = {probe.form for probe in self.totals.keys() - hits}
        return len({p.rounds for p in hits}) > 1 or any(p.form not in missed for p in hits)

    @cached_property
    def resembles(self) -> int | None:
        """The part that it behaves like: right, wrong by a usual mistake, or nearly right."""
        for test in (self.is_right, self._fits_a_mistake, self._is_nearly_right):
            if len(parts := list(filter(test, PARTS))) == 1:
                return parts[0]
        return self.example_part

    @property
    def is_a_count(self) -> bool:
        """Whether it counts the rounds, or those of some kinds."""
        is_their_number = {abs(v - len(p.rounds)) < 2 for p, v in self.totals.items()} == {True}
        return is_their_number or set(self._cells) == {0, 1}

    @property
    def is_a_total(self) -> bool:
        """Whether it changes with the guide and is as large as a score."""
        is_large = any(abs(value) > len(p.rounds) / 2 for p, value in self.totals.items())
        is_joined = len(self.number.digits) > MOST_DIGITS
        return self.varies and (is_large or is_joined) and not self.is_a_count

    def is_by_product(self, part: int) -> bool:
        """Whether it is the opponent's score in a part, the lead, or half of a score."""

        def figures(kind: Round) -> tuple[int, ...]:
            you, opponent = kind.you(part), kind.opponent
            yours = you.points, OUTCOME_POINTS[who_wins(opponent, you)]
            theirs = opponent.points, OUTCOME_POINTS[who_wins(you, opponent)]
            return *yours, *theirs, sum(theirs), sum(yours) - sum(theirs)

        tables = zip(*map(figures, KINDS), strict=True)
        return any(sum(map(ne, self._cells, table)) < 2 for table in tables)  # or with one slip

    @cached_property
    def is_aside(self) -> bool:
        """Whether it is labelled as something else, and the runs do not say otherwise."""
        if self.resembles and self.is_a_total and not any(map(self.is_by_product, PARTS)):
            return False
        words = self.number.words
        counts = _OF_A_COUNT.search(words) and not self.sounds_like_an_answer
        is_a_small_fraction = re.fullmatch(r"\d\.\d+", self.number.text)  # an average or a time
        return bool(counts or is_a_small_fraction or _OF_ANOTHER_FIGURE.search(words))

    @property
    def could_be_an_answer(self) -> bool:
        """Whether it varies, or is stuck as a lost total is, at 0, None or the example's answer."""
        is_stuck = self.example_part or self.number.digits in ("", "0")
        is_text = self.place.series.label is None
        return bool(self.varies or is_stuck) and not (is_text or self.is_aside or self.is_a_count)

    def _fits_a_mistake(self, part: int) -> bool:
        own = (wrong for wrong in WRONG_SCORINGS[part] if "-for-part-" not in wrong.id)
        return any(self._cells == list(map(wrong.points, KINDS)) for wrong in own)

    def _is_nearly_right(self, part: int) -> bool:
        """But for a round, in most kinds of round, or in all but for the same few points."""
        if {abs(total - p.expected(part)) < _FEW for p, total in self.totals.items()} == {True}:
            return True
        right = [kind.points(part) for kind in KINDS]
        return any(sum(map(eq, self._cells, (p + n for p in right))) > 5 for n in range(-3, 4))


def choose(evidence: Evidence, terms: Terms) -> Choice:
    """Raises `Unchecked` where no number could be an answer."""
    every, flag = _find_candidates(evidence), None if terms.part == "both" else terms.part
    # Both of the example's answers are a self-test. One alone may be a part that reads it.
    if {c.example_part for c in every} == {None, *PARTS}:
        every = [c for c in every if not c.example_part]
    likely = [c for c in every if c.could_be_an_answer]
    likely = [c for c in likely if c.part or not (terms.prints_none and c.number.text == "None")]
    taken: dict[int, Candidate] = {}
    doubt = None

    def take(part: int, choices: Iterable[Candidate]) -> None:
        free = [c for c in choices if c not in taken.values()]
        if free and part not in taken:
            taken[part] = max(free, key=lambda c: _merits(c, part))

    for part in PARTS:  # 1. A number whose label names the part.
        take(part, (c for c in likely if c.part == part))
    for part in PARTS:  # 2. The right number.
        take(part, (c for c in every if c.is_right(part)))
    last = [c for c in likely if c.is_a_total][-2:]  # 3. The last that vary with the guide.
    if not taken and last[1:] and last[1].resembles != 1 and not last[1].is_by_product(1):
        taken = dict(zip(PARTS, last, strict=True)) if last[0].totals != last[1].totals else {}
    elif len(taken) == 1 and (flag or terms.named_part) not in taken:
        ((part, known),) = taken.items()
        others = [c for c in likely if c is not known and c.example_part != part]
        companions, doubt = _companions(known, part, others)
        take(3 - part, companions)
    for part in PARTS:  # A label that is left over is a wrong answer, whatever stands after it.
        take(part, (c for c in every if c.part == part and not (c.is_aside and c.is_a_count)))
    if len(taken) == len(PARTS):
        return Choice({part: taken[part].place for part in PARTS}, doubt=doubt)

    if not (choices := [*taken.values()] or likely or [c for c in every if not c.is_aside]):
        lines = f"; it prints {_lines(every)}" if every else ""
        raise Unchecked(f"janken finds no answer among the numbers that it prints{lines}")
    lone = max(choices, key=lambda c: _merits(c, 1))
    rest = [c for c in every if c.number.line != lone.number.line]
    notes = (f"not taken for an answer: {_lines(rest)}",) if rest else ()
    claimed = lone.part or terms.named_part
    # People turn part 1's program into part 2's and leave the label, but not the reverse.
    if claimed == 1 and lone.resembles == 2 and not flag:
        return Choice({2: lone.place}, ("what it calls part 1 is checked as part 2", *notes))
    if answered := flag or claimed or lone.resembles:
        return Choice({answered: lone.place}, notes)
    return Choice(dict.fromkeys(PARTS, lone.place), (EITHER_PART, *notes))


def _companions(
    known: Candidate, part: int, others: list[Candidate]
) -> tuple[list[Candidate], str | None]:
    """What could be the other part's wrong answer, and the question to ask if that is open."""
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
            is_a_score = c.sounds_like_an_answer and not _OF_A_COUNT.search(c.number.words)
            is_clear = is_alike or is_a_score or not c.number.words
            (sure if is_clear and c.resembles != part else doubtful).append(c)
    if len(sure) == 1 or not (sure or doubtful):
        return sure, None
    return sure or doubtful, (
        f"its answer to part {3 - part}, which would be wrong, could be "
        f"{_lines(sure or doubtful)}; print 'Part 1:' or 'Part 2:' before each answer, or "
        f"give --part {part} if it has only that one"
    )


def _merits(c: Candidate, part: int) -> tuple[int, ...]:
    """Of several that fit one step, the one most like an answer wins, and then the outermost."""
    hits = sum(total == probe.expected(part) for probe, total in c.totals.items())
    is_a_score = c.is_a_total and not any(map(c.is_by_product, PARTS))
    order = -c.position if part == 1 and c.is_right(part) else c.position
    return hits, is_a_score, c.resembles == part, c.varies, c.sounds_like_an_answer, order


def _lines(candidates: Iterable[Candidate]) -> str:
    return some(list(dict.fromkeys(quote(c.number.line.strip()) for c in candidates)), 4)


def _find_candidates(evidence: Evidence) -> list[Candidate]:
    """In the order of printing, without times and without any log of the rounds."""
    outputs = [out for probe, out in evidence.seen.items() if probe.form == evidence.opening.form]
    whole = [out for out in outputs if not out.run.crashed and out.numbers]
    # What a crash hides may show on a shorter guide.
    samples = [out for out in whole if out.probe.is_realistic] or outputs
    sample = max(samples, key=lambda out: (len(out.series), len(out.probe.rounds)))
    outside: list[Candidate] = []
    ends: list[Candidate] = []
    for series, indexes in sample.series.items():
        counts = [len(out.series.get(series, indexes)) for out in (sample, *(whole or outputs))]
        if max(counts) > max(_FEW, min(counts)):
            for place, is_running in _standing_out(series, sample):
                (ends if is_running else outside).append(Candidate(place, sample, evidence))
        else:  # What only a long guide adds, such as "and 20 more", comes before the answers.
            start = 0 if min(counts) == len(indexes) else -len(indexes)
            places = [sample.place_of(index, nth) for nth, index in enumerate(indexes, start)]
            outside += (Candidate(place, sample, evidence) for place in places[-50:])
    # The end of a running total stands for an answer that is printed nowhere else.
    answered = {c.part or c.resembles for c in outside if c.varies and (c.part or c.resembles)}
    found = outside + [end for end in ends if (end.part or end.resembles) not in answered]
    if any(c.varies and not c.place.series.on_stderr for c in found):
        found = [c for c in found if not c.place.series.on_stderr or c.resembles]
    # A total is unsteady, as a time is, if it rests on the order of a set.
    found = [c for c in found if c.is_steady or ((c.part or c.resembles) and c.is_a_total)]
    return sorted(found, key=lambda c: c.position)


def _standing_out(series: Series, sample: Output) -> Iterator[tuple[Place, bool]]:
    """A log's peaks, each with whether it only ends a running total, and a number after it."""
    indexes, rounds = sample.series[series], len(sample.probe.rounds)
    values = [abs(sample.numbers[index].value or 0) for index in indexes]
    peaks = [
        nth
        for nth, value in enumerate(values)
        if value > max(rounds / 2, _FEW) and min(nth % rounds, -nth % rounds) < _FEW
        if not any(0 <= later - value < _FEW for later in values[nth + 1 : nth + _FEW])
    ][-_FEW:]
    printed_once = len(values) % rounds  # since a log has as many numbers for each round
    if len(peaks) < printed_once < _FEW:
        peaks = sorted({*peaks, len(values) - 1})
    for nth in peaks:
        rises = any(0 < values[nth] - earlier < _FEW for earlier in values[:nth][-_FEW:])
        logs = 0 if len(values) - nth < _FEW else round(nth / rounds)
        counted = nth - len(values) if len(values) - nth < _FEW else nth - logs * rounds
        yield sample.place_of(indexes[nth], counted, logs), rises and not printed_once
