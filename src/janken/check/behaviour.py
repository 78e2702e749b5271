"""One part's answer, as a function of the probe."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from janken.check.evidence import Evidence
from janken.check.output import MOST_DIGITS, Number, Output, Place
from janken.check.probes import Form, Probe
from janken.check.report import Answer, Fault
from janken.guide.rounds import Round
from janken.text import printable, quote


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
        number = self.number_in(self.evidence.ask(probe))
        return number.value if number else None

    def is_right(self, probe: Probe) -> bool:
        return self.on(probe) == probe.expected(self.part)

    def is_wrong(self, probe: Probe) -> bool:
        """Whether it is seen to be. A run that had to be stopped may only have been slow."""
        seen = self.evidence.seen
        if self.is_right(probe) or probe not in seen:
            return False
        as_long = (out.run for other, out in seen.items() if len(other.rounds) >= len(probe.rounds))
        return not seen[probe].run.stopped or any(not (r.stopped or r.is_slow) for r in as_long)

    def known(self, form: Form) -> list[Probe]:
        """The probes of a form for which it is seen to be right or wrong, shortest first."""
        probes = [probe for probe in self.evidence.seen if probe.form == form]
        probes = [probe for probe in probes if self.is_right(probe) or self.is_wrong(probe)]
        return sorted(probes, key=lambda probe: len(probe.rounds))

    def first_wrong(self, probes: Iterable[Probe]) -> Probe | None:
        return next(filter(self.is_wrong, probes), None)

    @cached_property
    def needs_full_size(self) -> bool:
        """Whether only a guide of the real size gets a total that such a guide could have."""
        *shorter, full = self.evidence.realistic(self.evidence.opening.form)
        possible = [1 <= (self.on(p) or 0) / len(p.rounds) <= 20 for p in (*shorter, full)]
        return self.evidence.needs_full_size or possible == [False, False, True]

    def of_one_kind(self, form: Form) -> list[Probe]:
        return self.evidence.of_one_kind(form, self.needs_full_size)

    def failure(self, probe: Probe) -> str:
        """What it does on a probe on which it is wrong, as words after "it"."""
        output = self.evidence.seen[probe]
        if (number := self.number_in(output)) is None:
            return output.run.last_act
        if len(number.digits) > MOST_DIGITS:
            return f"prints {printable(number.text[:MOST_DIGITS])}..."
        return (
            f"prints {quote(number.line.strip())}"
            if number.value is None
            else "gives a wrong total"
        )

    def fault(
        self, name: str, cause: str, probe: Probe, cells: Mapping[Round, int | None] | None = None
    ) -> Fault:
        table = {str(kind): points for kind, points in cells.items()} if cells else None
        # A guide that is pasted into a program is shown without the program.
        is_pasted = len(probe.form.before + probe.form.after) > 300
        text = probe._replace(form=Form()).text if is_pasted else probe.text
        return Fault(name, self.part, cause, text, probe.expected(self.part), self.on(probe), table)
