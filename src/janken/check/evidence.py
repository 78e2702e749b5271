"""All that a solution prints for probes, once it is known how to give it one."""

from contextlib import suppress
from functools import cached_property

from janken.check.feeding import Found
from janken.check.output import Output
from janken.check.probes import FIRST, SECOND, Form, Probe, Rounds, mixed
from janken.check.running import Runner, Setup, Spent, Subject
from janken.guide.rounds import KINDS


class Evidence:
    """The runs so far, by their probes. It starts with those that every solution gets."""

    def __init__(self, subject: Subject, found: Found, runner: Runner | None = None) -> None:
        self._runner = runner
        self.subject, self.found, self.seen = subject, found, dict(found.seen)
        # Some solutions count on a guide's real length.
        self.needs_full_size = len(found.opening.rounds) == len(found.full)
        form = found.opening.form
        realistic = self.realistic(form)
        others = [realistic[0]._replace(form=other) for other in found.form.neighbours()]
        owners = realistic[0]._replace(form=found.form)
        for probe in (*self.of_one_kind(form), owners, *realistic, found.own, *others):
            if not (subject.stops > 1 and probe.is_realistic):
                self.ask(probe)

    def ask(self, probe: Probe) -> Output | None:
        """None if the runs are spent."""
        if probe not in self.seen and (output := self._run(probe)):
            self.seen[probe] = output
        return self.seen.get(probe)

    @cached_property
    def again(self) -> Output | None:
        """A second run on the opening probe, in which a time would differ."""
        return self._run(self.found.opening)

    @cached_property
    def as_it_stands(self) -> Output | None:
        """The run on the user's own guide, with no file filled that they would not have."""
        found = self.found
        if not found.misread:
            return self.ask(found.own)
        files = tuple(path for path in found.setup.files if path not in found.misread)
        return self._run(found.own, found.setup._replace(files=files))

    def realistic(self, form: Form) -> list[Probe]:
        """The probes that decide the verdict. The last has the real size."""
        shorter = [self.full_size(FIRST)] if self.needs_full_size else [FIRST, SECOND]
        opening = self.found.opening
        if opening.is_realistic and opening.rounds not in (*shorter, self.found.full):
            shorter.append(opening.rounds)
        return [Probe(rounds, form) for rounds in (*shorter, self.found.full)]

    def of_one_kind(self, form: Form) -> list[Probe]:
        times = len(self.found.full) if self.needs_full_size else 1
        return [Probe((kind,) * times, form) for kind in KINDS]

    def full_size(self, rounds: Rounds) -> Rounds:
        """A guide of the real size that starts and ends as this one."""
        return mixed(len(self.found.full), rounds[0], rounds[-1])

    def is_quick(self, probe: Probe) -> bool:
        """Whether the solution ran far inside its timeout on this probe."""
        run = self.seen[probe].run
        return not run.stopped and run.seconds < self.subject.timeout / 5

    def _run(self, probe: Probe, setup: Setup | None = None) -> Output | None:
        with suppress(Spent):
            if self._runner:
                return Output(self._runner(probe), probe)
            return Output(self.subject.run(setup or self.found.setup, probe), probe)
        return None
