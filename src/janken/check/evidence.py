"""All that a solution prints for probes. It knows the solution only as a function of the probe."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from janken.check.output import Output
from janken.check.probes import EXAMPLE, FIRST, FULL, SECOND, Form, Probe, mixed
from janken.check.running import Runner, Spent
from janken.guide.rounds import KINDS, PARTS

_REAL_SIZES = range(1000, 10_001)


class Evidence:
    """The runs so far, by their probes. `own` is the user's guide, or one in its place."""

    def __init__(self, runner: Runner, own: Probe | None = None) -> None:
        self._runner, self.own = runner, own or Probe(FULL, Form())
        self.form = self.own.form
        self.full = self.own.rounds if len(self.own.rounds) in _REAL_SIZES else FULL
        self.first = Probe(FIRST, self.form)
        self.seen: dict[Probe, Output] = {}
        self._again: dict[Probe, Output | None] = {}

    def ask(self, probe: Probe) -> Output | None:
        """None if the runs are spent."""
        if probe not in self.seen and (output := self._run(probe)):
            self.seen[probe] = output
        return self.seen.get(probe)

    def again(self, probe: Probe) -> Output | None:
        """A second run, in which a time would differ."""
        if probe not in self._again:
            self._again[probe] = self._run(probe)
        return self._again[probe]

    def rights(self, probe: Probe) -> int:
        """For how many parts the right number is somewhere in the output."""
        output = self.ask(probe)
        return sum(bool(output and output.right_number(part)) for part in PARTS)

    def follows(self, probe: Probe) -> bool:
        """Whether it gives a right answer, or numbers that change with the probe alone."""
        if probe.is_realistic and probe != self.own and self.rights(probe):
            return True  # the answer to its own guide, it may have kept
        if not (printed := digits_in(self.ask(probe))):
            return False
        other = Probe(SECOND, self.form) if probe == self.first else self.first
        changed = printed - digits_in(self.ask(other))
        return bool(changed and changed & digits_in(self.again(probe)))

    @cached_property
    def opening(self) -> Probe:
        """The first probe whose numbers follow it, or else the first of all."""
        return next(filter(self.follows, self._openings()), self.first)

    def gather(self) -> None:
        """Run the probes that every solution gets."""
        form = self.opening.form
        realistic = self.realistic(form)
        others = [realistic[0]._replace(form=f) for f in (self.form, *self.form.neighbours())]
        kinds = self.of_one_kind(form, self.needs_full_size)
        for probe in (*kinds, *realistic, self.own, *others):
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

    def of_one_kind(self, form: Form, at_full_size: bool = False) -> list[Probe]:
        return [Probe((kind,) * (len(self.full) if at_full_size else 1), form) for kind in KINDS]

    def _openings(self) -> Iterator[Probe]:
        """It may need another form, a guide of the real size, or a single round."""
        yield self.first
        forms = [self.form, *self.form.neighbours()]
        if self.stops:  # each stop takes long, so few are tried
            yield from (Probe(EXAMPLE[:1] * 2, form) for form in forms[:2])
            return
        yield from (Probe(FIRST, form) for form in forms[1:])
        yield from (Probe(rounds, self.form) for rounds in (SECOND, self.full))
        yield from (Probe((kind,), form) for form in forms[:2] for kind in EXAMPLE)

    def _run(self, probe: Probe) -> Output | None:
        with suppress(Spent):
            return Output(self._runner(probe), probe)
        return None


def digits_in(output: Output | None) -> set[tuple[object, ...]]:
    """The first and last numbers of each series, each with its place there."""
    return {
        (series, nth, digits)
        for series, indexes in (output.series.items() if output else ())
        for nth in range(-min(len(indexes), 3), min(len(indexes), 8))
        if output and (digits := output.numbers[indexes[nth]].digits)
    }
