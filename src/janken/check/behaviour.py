"""One part's answer, as a function of the probe."""

import re
from collections.abc import Iterable
from pathlib import Path

from janken.check.evidence import Evidence
from janken.check.languages import is_source
from janken.check.output import MOST_DIGITS, Number, Output, Place
from janken.check.probes import Form, Probe
from janken.check.report import Fault
from janken.guide.rounds import Round
from janken.text import printable

Cells = dict[Round, int | None]

_AT_LINE = r"""["']?(?:, line |: line | on line | line |:line |:|\()(\d+)"""


class Behaviour:
    """What stands in the place of one part's answer, for any probe. None is no place at all."""

    def __init__(self, evidence: Evidence, part: int, place: Place | None) -> None:
        self.evidence, self.part, self._place = evidence, part, place

    def number_in(self, output: Output | None) -> Number | None:
        if not (output and self._place):
            return None
        number = output.at(self._place)
        if output.run.status:
            return None if self._place.series.on_stderr else number
        # Where a run that ends well lacks the place, the right number may stand elsewhere.
        return number or output.right_number(self.part)

    def on(self, probe: Probe) -> int | None:
        """None if it gave no number, or the runs are spent."""
        number = self.number_in(self.evidence.ask(probe))
        return number.value if number else None

    def is_right(self, probe: Probe) -> bool:
        return self.on(probe) == probe.expected(self.part)

    def is_wrong(self, probe: Probe) -> bool:
        """Whether it is seen to be. A run that had to be stopped may only have been slow."""
        if self.is_right(probe) or probe not in self.evidence.seen:
            return False
        if not self.evidence.seen[probe].run.stopped:
            return True
        as_long = (other for other in self.evidence.seen if len(other.rounds) >= len(probe.rounds))
        return any(map(self.evidence.is_quick, as_long))

    def known(self, form: Form) -> list[Probe]:
        """The probes of a form for which it is seen to be right or wrong, shortest first."""
        probes = [probe for probe in self.evidence.seen if probe.form == form]
        probes = [probe for probe in probes if self.is_right(probe) or self.is_wrong(probe)]
        return sorted(probes, key=lambda probe: len(probe.rounds))

    def first_wrong(self, probes: Iterable[Probe]) -> Probe | None:
        return next(filter(self.is_wrong, probes), None)

    def failure(self, probe: Probe) -> str:
        """What it does on a probe on which it is wrong, as words after "it"."""
        return self.failure_in(self.evidence.seen[probe])

    def failure_in(self, output: Output) -> str:
        if number := self.number_in(output):
            cut = "..." if len(number.text) > MOST_DIGITS else ""
            shown = printable(number.text[:MOST_DIGITS]) + cut
            return f"prints {shown}" if number.value is None else "gives a wrong total"
        run = output.run
        last = f" with '{run.last_lines[-1].strip()}'" if run.err.strip() and run.last_lines else ""
        where = "".join(f" at {place}" for place in self.crash_places(output))
        return f"crashes{where}{last}" if run.status > 0 and last else run.trouble + last

    def crash_places(self, output: Output) -> tuple[str, ...]:
        """The innermost line of the user's in the message of a crash that cost it its answer."""
        if not output.run.crashed or self.number_in(output):
            return ()
        program, message = self.evidence.subject.program, output.run.err[-20_000:]
        files = [file for file in self.evidence.subject.scratch.files if is_source(file)]
        files.sort(key=lambda file: (str(file) not in message, file not in program.sources))
        by_name = {file.name: file for file in reversed(files) if file.name in message}
        lines = [
            (match.start(), file, int(match[1]))
            for name, file in by_name.items()
            for match in re.finditer(rf"(?<![\w.-]){re.escape(name)}{_AT_LINE}", message)
        ]
        innermost = max if "most recent call last" in message else min
        return (self.place_of(*innermost(lines)[1:]),) if lines else ()

    def place_of(self, file: Path, line: int) -> str:
        return f"{self.evidence.subject.program.shown(file)}:{line}"

    def fault(self, name: str, cause: str, probe: Probe, cells: Cells | None = None) -> Fault:
        table = {str(kind): points for kind, points in (cells or {}).items()}
        expected, yours = probe.expected(self.part), self.on(probe)
        # A guide that is pasted into a program is shown without the program.
        shown = (
            probe._replace(form=Form())
            if len(probe.form.before + probe.form.after) > 300
            else probe
        )
        return Fault(name, self.part, cause, shown.text, expected, yours, table or None)
