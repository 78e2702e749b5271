"""The numbers that could be answers, each followed through all the runs to see what it is."""

import re
from collections.abc import Iterator
from functools import cached_property
from operator import eq, ne

from janken.check.evidence import Evidence
from janken.check.output import MOST_DIGITS, Output, Place, Series
from janken.guide.mistakes import WRONG_SCORINGS
from janken.guide.rounds import KINDS, PARTS, Round
from janken.referee.plain import OUTCOME_POINTS, who_wins

_FEW = 12  # a series is a log if it grows with the guide, to more numbers than this

# A label's words decide only where the runs cannot, as for "Invalid lines: 0" and "New total: 0".
_OF_ANOTHER_FIGURE = re.compile(
    r"\b(opp|enem|el[fv]|their|them|other|rival|advers|gegner"
    r"|time|took|elapsed|duration|mem|expect|averag|max|best|last|test|example|sample)"
)
_OF_A_COUNT = re.compile(
    r"\b((round|line|game)s?\b|(win|draw|tie)s\b|loss|count|len|size|byte|char|word|token|error)"
)
_OF_AN_ANSWER = re.compile(r"score|total|answer|result|point|sum|solution|strateg|puzzle|task|^p$")


class Candidate:
    """The number at one place of the output. `part` is the one that its label names."""

    def __init__(self, place: Place, sample: Output, evidence: Evidence) -> None:
        self.place, self.position, self.part = place, place.between[0], place.series.part
        self.number = sample.numbers[self.position]
        numbers = {p: n for p, out in evidence.seen.items() if (n := out.at(place))}
        again = (out := evidence.ask(evidence.opening, again=True)) and out.at(place)
        self.is_steady = not again or again.digits == numbers.get(evidence.opening, again).digits
        self.varies = len({number.digits for number in numbers.values()}) > 1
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
        return None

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

    @property
    def sounds_like_an_answer(self) -> bool:
        words = self.number.words
        return bool(_OF_AN_ANSWER.search(words)) and not _OF_A_COUNT.search(words)

    @cached_property
    def is_aside(self) -> bool:
        """Whether it is labelled as something else, and the runs do not say otherwise."""
        if self.resembles and self.is_a_total and not any(map(self.is_by_product, PARTS)):
            return False
        words = self.number.words
        counts = _OF_A_COUNT.search(words) and not _OF_AN_ANSWER.search(words)
        is_a_small_fraction = re.fullmatch(r"\d\.\d+", self.number.text)  # an average or a time
        return bool(counts or is_a_small_fraction or _OF_ANOTHER_FIGURE.search(words))

    def _fits_a_mistake(self, part: int) -> bool:
        own = (wrong for wrong in WRONG_SCORINGS[part] if "-for-part-" not in wrong.id)
        return any(self._cells == list(map(wrong.points, KINDS)) for wrong in own)

    def _is_nearly_right(self, part: int) -> bool:
        """In most kinds of round, or in all of them but for the same few points."""
        right = [kind.points(part) for kind in KINDS]
        return any(sum(map(eq, self._cells, (p + n for p in right))) > 5 for n in range(-3, 4))


def find_candidates(evidence: Evidence) -> list[Candidate]:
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
