"""All that a solution prints for probes. It knows the solution only as a function of the probe."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property

from janken.check.output import Number, Output, Place
from janken.check.probes import EXAMPLE, FIRST, FULL, SECOND, Form, Probe, mixed
from janken.check.report import Answer, Fault
from janken.check.running import Runner, Spent
from janken.guide.rounds import KINDS, PARTS, Round
from janken.text import quote

_REAL_SIZES = range(1000, 10_001)


class Evidence:
    """The runs so far, by their probes. `own` is the user's guide, or one in its place."""

    def __init__(self, runner: Runner, own: Probe) -> None:
        self._runner, self.own, self.form = runner, own, own.form
        self.full = own.rounds if len(own.rounds) in _REAL_SIZES else FULL
        self.first = Probe(FIRST, self.form)
        self.seen: dict[Probe, Output] = {}
        self._again: dict[Probe, Output] = {}

    def ask(self, probe: Probe, *, again: bool = False) -> Output | None:
        """None if the runs are spent. `again` is for a second run, in which a time would differ."""
        runs = self._again if again else self.seen
        if probe not in runs:
            with suppress(Spent):
                runs[probe] = Output(self._runner(probe), probe)
        return runs.get(probe)

    def digits(self, probe: Probe, *, again: bool = False) -> set[object]:
        """The first and last numbers of each series, each with its place there."""
        output = self.ask(probe, again=again)
        return {
            (series, nth, digits)
            for series, indexes in (output.series.items() if output else ())
            for nth in range(-min(len(indexes), 3), min(len(indexes), 8))
            if output and (digits := output.numbers[indexes[nth]].digits)
        }

    def rights(self, probe: Probe) -> int:
        """For how many parts the right number is somewhere in the output."""
        output = self.ask(probe)
        return sum(bool(output and output.right_number(part)) for part in PARTS)

    def follows(self, probe: Probe) -> bool:
        """Whether it gives a right answer, or numbers that change with the probe alone."""
        if probe.is_realistic and probe != self.own and self.rights(probe):
            return True  # the answer to its own guide, it may have kept
        other = Probe(SECOND, self.form) if probe == self.first else self.first
        changed = (printed := self.digits(probe)) and printed - self.digits(other)
        return bool(changed and changed & self.digits(probe, again=True))

    @cached_property
    def opening(self) -> Probe:
        """The first probe whose numbers follow it, or else the first of all."""
        return next(filter(self.follows, self._openings()), self.first)

    def gather(self) -> None:
        """Run the probes that every solution gets."""
        form = self.opening.form
        realistic = self.realistic(form)
        others = [realistic[0]._replace(form=f) for f in (self.form, *self.form.neighbours())]
        for probe in (*self.of_one_kind(form), *realistic, self.own, *others):
            if not (self.stops > 1 and probe.is_realistic):
                self.ask(probe)

    @property
    def stops(self) -> int:
        return sum(bool(output.run.stopped) for output in self.seen.values())

    @property
    def needs_full_size(self) -> bool:
        """Some solutions count on a guide's real length."""
        return len(self.opening.rounds) == len(self.full)

    def realistic(self, form: Form) -> list[Probe]:
        """The probes that decide the verdict. The last has the real size."""
        ends = FIRST[0], FIRST[-1]
        shorter = [mixed(len(self.full), *ends)] if self.needs_full_size else [FIRST, SECOND]
        return [Probe(rounds, form) for rounds in (*shorter, self.full)]

    def of_one_kind(self, form: Form) -> list[Probe]:
        size = len(self.full) if self.needs_full_size else 1
        return [Probe((kind,) * size, form) for kind in KINDS]

    def _openings(self) -> Iterator[Probe]:
        """It may need another form, a guide of the real size, or a round that it gets through."""
        yield self.first
        forms = [self.form, *self.form.neighbours()]
        if not self.stops:  # each stop takes long
            yield from (*(Probe(FIRST, form) for form in forms[1:]), Probe(self.full, self.form))
        yield from (Probe((kind,), form) for kind in EXAMPLE for form in forms[:2])


class Behaviour:
    """What stands in the place of one part's answer, for any probe. None is no place at all."""

    def __init__(self, evidence: Evidence, part: int, place: Place | None) -> None:
        self.evidence, self.part, self.place = evidence, part, place

    def number_in(self, output: Output | None) -> Number | None:
        if not (output and self.place):
            return None
        # Where a run that ends well lacks the place, the right number may stand elsewhere.
        number = output.at(self.place)
        return number if number or output.run.status else output.right_number(self.part)

    def answer_in(self, output: Output | None) -> Answer:
        number = self.number_in(output)
        printed, yours = (number.line.strip(), number.value) if number else (None, None)
        return Answer(self.part, printed, yours, self.evidence.own.expected(self.part))

    def on(self, probe: Probe) -> int | None:
        """None if it gave no number, or the runs are spent."""
        return self.answer_in(self.evidence.ask(probe)).yours

    def is_right(self, probe: Probe) -> bool:
        return self.on(probe) == probe.expected(self.part)

    def is_wrong(self, probe: Probe) -> bool:
        """Whether it is seen to be. On many rounds, one that was stopped may only be slow."""
        if self.is_right(probe) or not (output := self.evidence.seen.get(probe)):
            return False
        return not output.run.stopped or len(probe.rounds) == 1

    def known(self, form: Form) -> list[Probe]:
        """The probes of a form for which it is seen to be right or wrong, shortest first."""
        probes = [probe for probe in self.evidence.seen if probe.form == form]
        probes = [probe for probe in probes if self.is_right(probe) or self.is_wrong(probe)]
        return sorted(probes, key=lambda probe: len(probe.rounds))

    def first_wrong(self, probes: Iterable[Probe]) -> Probe | None:
        return next(filter(self.is_wrong, probes), None)

    def failure(self, probe: Probe) -> str:
        """What it does on a probe on which it is wrong, as words after "it"."""
        answer = self.answer_in(output := self.evidence.seen[probe])
        if answer.printed is None:
            return output.run.last_act
        return f"prints {quote(answer.printed)}" if answer.yours is None else "gives a wrong total"

    def fault(
        self, name: str, cause: str, probe: Probe, cells: Mapping[Round, int | None] | None = None
    ) -> Fault:
        table = {str(kind): points for kind, points in cells.items()} if cells else None
        # A guide that is pasted into a program is shown without the program.
        is_pasted = len(probe.form.before + probe.form.after) > 300
        text = probe._replace(form=Form()).text if is_pasted else probe.text
        return Fault(name, self.part, cause, text, probe.expected(self.part), self.on(probe), table)
