"""The numbers that could be answers, each followed through all the runs to see what it is."""

import re
from collections.abc import Iterator
from functools import cached_property
from operator import ne

from janken.check.evidence import Evidence
from janken.check.output import MOST_DIGITS, Output, Place, Series
from janken.guide.mistakes import WIN, WRONG_SCORINGS
from janken.guide.rounds import KINDS, PARTS, Round
from janken.referee.plain import OUTCOME_POINTS, who_wins

_LONGEST_LIST = 12  # a series is a log if it has more numbers than this, and grows with the guide
_NEIGHBOURS = 8
_MOST_POINTS = 2 * WIN  # more than any round is worth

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
    """The number at one place of the output. `position` orders it among the others."""

    def __init__(self, place: Place, sample: Output, evidence: Evidence) -> None:
        self.place, self._evidence = place, evidence
        self.position = place.between[0]
        self.number = sample.numbers[self.position]
        self.part = self.number.series.part  # that its label names
        numbers = {p: n for p, out in evidence.seen.items() if (n := out.at(place))}
        self.varies = len({number.digits for number in numbers.values()}) > 1
        self._values = {p: n.value for p, n in numbers.items() if n.value is not None}
        self.totals = {probe: value for probe, value in self._values.items() if probe.is_realistic}

    def is_right(self, part: int) -> bool:
        """Whether it is a part's answer on two realistic guides, or on all of one form."""
        hits = {probe for probe, value in self.totals.items() if value == probe.expected(part)}
        missed = {probe.form for probe in self.totals.keys() - hits}
        return len({p.rounds for p in hits}) > 1 or any(p.form not in missed for p in hits)

    @cached_property
    def resembles(self) -> int | None:
        """The part that it behaves like: right, by a usual mistake, in most rounds, or nearly."""
        for test in (self.is_right, self._fits_a_mistake, self._is_mostly_right, self._is_near):
            if len(parts := list(filter(test, PARTS))) == 1:
                return parts[0]
        return None

    @property
    def is_a_total(self) -> bool:
        """Whether it changes with the guide and is as large as a score."""
        is_large = any(abs(value) > len(p.rounds) / 2 for p, value in self.totals.items())
        is_joined = len(self.number.digits) > MOST_DIGITS
        return self.varies and (is_large or is_joined) and not self.is_a_count

    @property
    def is_empty(self) -> bool:
        """Whether it is what a total that was lost looks like: 0, None, NaN and the like."""
        return self.number.digits in ("", "0")

    @property
    def is_a_count(self) -> bool:
        """Whether it counts the rounds, or those of some kinds."""
        return self.varies and (self.each_round == 1 or set(self._cells) == {0, 1})

    @cached_property
    def each_round(self) -> int:
        """The small number that every round adds to it, as to a count of bytes, or else 0."""
        sizes = [(len(p.rounds), v) for p, v in self.totals.items() if p.form == self._form]
        fitting = (n for n in range(1, 6) if all(abs(v - n * size) <= 2 for size, v in sizes))
        return next(fitting, 0) if len(sizes) > 1 else 0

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
        is_like_one = self.resembles and self.is_a_total and not any(map(self.is_by_product, PARTS))
        if is_like_one or any(map(self.is_right, PARTS)):
            return False
        words = self.number.words
        counts = _OF_A_COUNT.search(words) and (self.each_round or not _OF_AN_ANSWER.search(words))
        is_a_small_fraction = re.fullmatch(r"\d\.\d+", self.number.text)  # an average or a time
        return bool(counts or is_a_small_fraction or _OF_ANOTHER_FIGURE.search(words))

    @property
    def is_steady(self) -> bool:
        """Whether it is the same when the same probe is run again."""
        evidence = self._evidence
        outputs = filter(None, (evidence.ask(evidence.opening), evidence.again(evidence.opening)))
        return len({number.digits for out in outputs if (number := out.at(self.place))}) < 2

    @property
    def _form(self) -> object:
        return self._evidence.opening.form

    @cached_property
    def _cells(self) -> tuple[int | None, ...]:
        """What it gives for one round of each kind."""
        evidence = self._evidence
        probes = evidence.of_one_kind(evidence.opening.form, evidence.needs_full_size)
        return tuple(
            self._values[p] // len(p.rounds) if p in self._values else None for p in probes
        )

    def _fits_a_mistake(self, part: int) -> bool:
        own = (wrong for wrong in WRONG_SCORINGS[part] if "-for-part-" not in wrong.id)
        return any(self._cells == tuple(map(wrong.points, KINDS)) for wrong in own)

    def _is_mostly_right(self, part: int) -> bool:
        return sum(cell == k.points(part) for cell, k in zip(self._cells, KINDS, strict=True)) > 5

    def _is_near(self, part: int) -> bool:
        one, other = (
            max((abs(v / probe.expected(each) - 1) for probe, v in self.totals.items()), default=1)
            for each in (part, 3 - part)
        )
        return one < min(0.1, other / 2)


def find_candidates(evidence: Evidence) -> tuple[list[Candidate], list[Candidate]]:
    """The steady numbers that stand outside any log of the rounds, and the running totals' ends."""
    form = evidence.opening.form
    outputs = [out for probe, out in evidence.seen.items() if probe.form == form and out.numbers]
    if not outputs:
        return [], []
    outputs.sort(key=lambda o: (o.probe.is_realistic, not o.run.crashed, len(o.probe.rounds)))
    sample, whole = outputs[-1], [output for output in outputs if not output.run.crashed]
    outside: list[Candidate] = []
    ends: list[Candidate] = []
    for series, indexes in sample.series.items():
        fewest = min(len(output.series.get(series, indexes)) for output in whole or outputs)
        if len(indexes) > max(_LONGEST_LIST, fewest):
            for place, is_running in _standing_out(series, sample):
                (ends if is_running else outside).append(Candidate(place, sample, evidence))
        else:  # What only a long guide adds, such as "and 20 more", comes before the answers.
            start = 0 if fewest == len(indexes) else -len(indexes)
            places = (_place(sample, i, start + n) for n, i in enumerate(indexes[-50:]))
            outside += (Candidate(place, sample, evidence) for place in places)
    if sample.run.crashed and whole:  # what a crash hides may show on a shorter guide
        for series, indexes in whole[-1].series.items():
            later = range(len(sample.series.get(series, ())), min(len(indexes), _LONGEST_LIST))
            outside += (
                Candidate(_place(whole[-1], indexes[n], n), whole[-1], evidence) for n in later
            )
    if any(c.varies and not c.place.series.on_stderr for c in outside + ends):
        outside = [c for c in outside if not c.place.series.on_stderr or c.resembles]
    outside = [c for c in outside if c.is_steady or (c.part and c.is_a_total and not c.is_aside)]
    return sorted(outside, key=lambda c: c.position), [end for end in ends if end.is_a_total]


def _place(sample: Output, index: int, nth: int, logged: int = 0) -> Place:
    between = index, len(sample.numbers) - index - 1
    return Place(sample.numbers[index].series, nth, logged, between)


def _standing_out(series: Series, sample: Output) -> Iterator[tuple[Place, bool]]:
    """A log's peaks, each with whether it only ends a running total, and a number after it."""
    indexes, rounds = sample.series[series], len(sample.probe.rounds)
    values = [abs(sample.numbers[index].value or 0) for index in indexes]
    peaks = [
        nth
        for nth, value in enumerate(values)
        if value > max(rounds / 2, _MOST_POINTS) and min(nth % rounds, -nth % rounds) < _NEIGHBOURS
        if not any(0 <= later - value < _MOST_POINTS for later in values[nth + 1 :][:_NEIGHBOURS])
    ][-_NEIGHBOURS:]
    printed_once = len(values) % rounds  # since a log has as many numbers for each round
    if len(peaks) < printed_once < _NEIGHBOURS:
        peaks = sorted({*peaks, len(values) - 1})
    for nth in peaks:
        steps = [values[nth] - earlier for earlier in values[:nth][-_NEIGHBOURS:]]
        is_running = not printed_once and any(0 < step < _MOST_POINTS for step in steps)
        blocks = 0 if len(values) - nth < _NEIGHBOURS else round(nth / rounds)
        counted = nth - len(values) if len(values) - nth < _NEIGHBOURS else nth - blocks * rounds
        yield _place(sample, indexes[nth], counted, blocks), is_running
