"""All that a solution has printed for probes, once it is known how to give it one."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from janken.check.discovery import Found
from janken.check.printed import Place, Printed
from janken.check.probes import FIRST, SECOND, Form, Probe, Rounds, mixed
from janken.check.subject import Spent, Subject
from janken.guide.rounds import KINDS


class Evidence:
    def __init__(self, subject: Subject, found: Found, seen: dict[Probe, Printed]) -> None:
        self._subject, self.found, self.seen = subject, found, seen
        # Some solutions count on a guide's real length.
        self.needs_full_size = len(found.opening.rounds) == len(found.full)

    @property
    def stops(self) -> int:
        return self._subject.stops

    def ask(self, probe: Probe) -> Printed | None:
        """None if the runs are spent."""
        if probe not in self.seen and (printed := self._run(probe)):
            self.seen[probe] = printed
        return self.seen.get(probe)

    def is_steady(self, place: Place) -> bool:
        """Whether a place holds the same when the same probe is run again, as a time doesn't."""
        first = self.seen[self.found.opening]
        numbers = (printed.at(place) for printed in (first, self._again or first))
        return len({number and number.text for number in numbers}) == 1

    def gather(self) -> None:
        """Run the probes that every solution gets."""
        form = self.found.opening.form
        realistic = self.realistic(form)
        others = [realistic[0]._replace(form=other) for other in self.found.form.neighbours()]
        owners = realistic[0]._replace(form=self.found.form)
        for probe in (*self.of_one_kind(form), owners, *realistic, *others):
            if not (self.stops > 1 and probe.is_realistic):
                self.ask(probe)

    def realistic(self, form: Form) -> list[Probe]:
        """The probes that decide the verdict. The last has the real size."""
        shorter: Iterable[Rounds] = (FIRST, SECOND)
        if self.needs_full_size:
            shorter = (self.full_size(FIRST),)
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
        return not run.stopped and run.seconds < self._subject.timeout / 5

    @cached_property
    def _again(self) -> Printed | None:
        return self._run(self.found.opening)

    def _run(self, probe: Probe) -> Printed | None:
        with suppress(Spent):
            return Printed(self._subject.run(self.found.setup, probe), probe)
        return None
