"""What the search for a mend is given."""

import re
from dataclasses import replace
from functools import partial

from janken.check.answers import Terms
from janken.check.evidence import Behaviour, Evidence
from janken.check.judging import Judgement, judge
from janken.check.languages import Start
from janken.check.output import Output
from janken.check.probes import Probe
from janken.check.report import EITHER_PART, Edit, Report, Unchecked
from janken.check.running import Run, Runner, Setup, Subject
from janken.text import BOM


class Case:
    """A wrong solution in its scratch copy, and the means to judge an edited one.

    `probes` are for screening, and the last has the real size. All of `parts` must come out right,
    unless there are no `faults`: it then crashes before any answer, and one part is enough.
    """

    def __init__(
        self, subject: Subject, setup: Setup, terms: Terms, judgement: Judgement, report: Report
    ) -> None:
        self.subject, self.setup, self._terms, self._report = subject, setup, terms, report
        self._answers, self._evidence = judgement.answers, judgement.answers[0].evidence
        self.parts = tuple(sorted({*report.parts, *(fault.part for fault in report.faults)}))
        self._one_is_enough = EITHER_PART in report.notes or not report.parts
        self.faults = report.faults if report.parts else ()
        self._mended_parts = self.parts  # those of the last solution that passed
        self.probes = self._evidence.realistic(self._evidence.form)

    def right_parts(self, probe: Probe, run: Run) -> set[int]:
        """Those of `parts` that one run gets right."""
        output = Output(run, probe)
        numbers = {
            a.part: a.number_in(output) if a.place else output.right_number(a.part)
            for a in self._answers
        }
        return {p for p in self.parts if (n := numbers[p]) and n.value == probe.expected(p)}

    def passes(self, runner: Runner) -> bool:
        """The whole check: right at full size in all its parts, and with no new crash."""
        before, evidence = self._evidence, Evidence(runner, self._evidence.own)
        try:
            report, answers, _ = judge(evidence, self._terms)
        except Unchecked:
            return False
        has_all = self._one_is_enough or set(report.parts) >= set(self.parts)
        if report.faults or not (report.parts and has_all and _passes_over_a_title(answers)):
            return False
        run, waited = evidence.seen[evidence.own].run, before.seen[before.opening].run.waits
        if run.crashed and not (waited and run.waits):
            return False
        if run.drained_input and not any(out.run.drained_input for out in before.seen.values()):
            return False  # as `open(0)` does, it takes the probe where its owner gives none
        self._mended_parts = report.parts
        return True

    def mended(self, mend: tuple[Edit, ...]) -> Report:
        """The report with its mend, which also settles the part that a lone number answers."""
        places, parts = tuple(dict.fromkeys(edit.place for edit in mend)), self._mended_parts
        return replace(
            self._report,
            parts=tuple(part for part in parts if part in self.parts),
            faults=tuple(replace(f, places=places) for f in self._report.faults if f.part in parts),
            notes=tuple(note for note in self._report.notes if note != EITHER_PART),
            mend=mend,
        )

    def runner(self, start: Start) -> Runner:
        """Real runs of the copy as it is now, started this way, with a budget of their own."""
        return partial(self.subject.afresh().run, self.setup._replace(start=start))


def _passes_over_a_title(answers: list[Behaviour]) -> bool:
    """Whether it leaves out a guide's title, by its look or by its place.

    An edit such as `total = -3` may only make up for the points that the title gets.
    """
    evidence, form = answers[0].evidence, answers[0].evidence.form
    if not form.before.lstrip(BOM).strip() or form.after.strip():  # none, or it is pasted in
        return True
    forms = (form._replace(before=b) for b in ("", re.sub(r"[^\r\n]+", "B Z", form.before)))
    return any(all(a.is_right(Probe(evidence.full, f)) for a in answers if a.place) for f in forms)
