"""Checks one solution from start to end, and several on all cores."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event
from typing import Literal, TypeVar

from janken.check import inputs
from janken.check.answers import choose
from janken.check.behaviour import Behaviour
from janken.check.case import Case
from janken.check.evidence import Evidence
from janken.check.faults import faults_of, notes_on, wrong_file
from janken.check.feeding import Discovery, Found
from janken.check.mending import find_mend
from janken.check.output import Output
from janken.check.probes import FULL, Form, GuideFile, Probe
from janken.check.programs import left_out_of, prepare, solutions_in, widen
from janken.check.report import EITHER_PART, MISSING_PART, Answer, Fault, Report, Unchecked
from janken.check.running import Run, Runner, Subject
from janken.check.workspace import Scratch
from janken.errors import InputError
from janken.guide.rounds import PARTS, checked_part
from janken.hand_ins import LeftOut
from janken.machine import usable_cores
from janken.text import counted, printable

Name = str | os.PathLike[str]
Part = int | Literal["both"] | None
Progress = Callable[[int, int], None]

TIMEOUT = 10.0

_OF_THE_SITES_FORM = ("final-newline", "blank-line-scored", "last-line-twice", "line-ends")
_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


def check(
    solution: Name,
    *,
    input: Name | None = None,
    part: Part = None,
    timeout: float = TIMEOUT,
    folder: Name = ".",
    mend: bool = True,
) -> Report:
    """Run a solution, a file or a command, on probes in a copy of `folder`, and judge it.

    `input` is the file that it reads, and `part` the part that a lone number answers; both are
    nearly always found without. With `part="both"`, a missing part is wrong. `timeout` is for one
    run. `mend=False` skips the search for the line to change. It runs with the caller's rights.
    """
    return Checker.of(folder, input, part, timeout, mend).check(os.fspath(solution))


def check_all(
    solutions: Iterable[Name],
    *,
    input: Name | None = None,
    part: Part = None,
    timeout: float = TIMEOUT,
    folder: Name = ".",
    mend: bool = True,
    progress: Progress = lambda done, total: None,
) -> list[Report]:
    """As `check`, on all cores. A folder stands for the solutions that it holds."""
    checker = Checker.of(folder, input, part, timeout, mend)
    names = [name for solution in solutions for name in _expanded(solution, checker.working)]
    return on_all_cores(checker.check, names, checker.cancelled, progress)


def left_out(solutions: Iterable[Name], *, folder: Name = ".") -> list[LeftOut]:
    """What `check_all` passes over in the folders among these solutions."""
    working, typed = Path(folder).resolve(), [os.fspath(each) for each in solutions]
    checked = {working / name for solution in typed for name in _expanded(solution, working)}
    return [
        LeftOut(str(Path(name, path.relative_to(top))), reason)
        for name in typed
        if name and os.path.isdir(top := working / name)
        for path, reason in left_out_of(top, checked, top)
    ]


def on_all_cores(
    work: Callable[[_Job], _Result], jobs: Sequence[_Job], cancelled: Event, progress: Progress
) -> list[_Result]:
    with ThreadPoolExecutor(usable_cores()) as pool:
        try:
            futures = [pool.submit(work, job) for job in jobs]
            for done, future in enumerate(as_completed(futures), start=1):
                future.result()
                progress(done, len(jobs))
        except BaseException:
            cancelled.set()
            pool.shutdown(cancel_futures=True)
            raise
    return [future.result() for future in futures]


@dataclass(frozen=True)
class Checker:
    """The terms of a check. `common` is the guide on which a whole class is judged."""

    working: Path
    input: Path | None
    part: Part
    timeout: float
    mend: bool = False
    common: GuideFile | None = None
    cancelled: Event = field(default_factory=Event)

    @classmethod
    def of(
        cls, folder: Name, input: Name | None, part: Part, timeout: float, mend: bool = False
    ) -> "Checker":
        if not 0 < timeout < math.inf:
            raise InputError(f"the timeout must be a number of seconds above 0, not {timeout!r}")
        working = Path(folder).resolve()
        if not working.is_dir():
            raise InputError("no such folder", printable(os.fspath(folder)))
        named = None if input is None else (working / input).resolve()
        if named and named.is_dir():
            raise InputError("the input is a file, and this is a folder", printable(str(input)))
        if part is not None and part != "both":
            checked_part(part)
        return cls(working, named, part, timeout, mend)

    def check(self, solution: str) -> Report:
        subject = discovery = None
        with Scratch() as scratch:
            try:
                program = prepare(solution, self.working, scratch)
                subject = Subject(program, scratch, self.timeout, self.cancelled)
                discovery = Discovery(subject, self.input, self.common)
                evidence = Evidence(subject, self._feed(solution, subject, discovery))
                report = self._judge(solution, evidence, discovery)
                if self.mend and report.faults and report.faults[0].id != "wrong-file":
                    report = self._with_a_mend(report, evidence, discovery)
            except Unchecked as why:
                guides = discovery.real_guides if discovery else [self.common]
                report = self._unchecked(solution, why, next(iter(guides), None))
        return replace(report, runs=subject.count if subject else 0)

    def _feed(self, solution: str, subject: Subject, discovery: Discovery) -> Found:
        """Find how to give it a probe: from the working folder, or else from its whole project."""
        scratch = subject.scratch
        if self.input and self.input.is_file():
            scratch.copy_file(self.input)
        inputs.redirect_absolute_paths(list(scratch.files), subject.program, scratch)
        found = discovery.search()
        copied = len(scratch.files)
        may_widen = not (found or subject.stops or self.common)
        if may_widen and widen(subject.program, self.working, scratch):
            subject.program = prepare(solution, self.working, scratch)
            inputs.redirect_absolute_paths(list(scratch.files)[copied:], subject.program, scratch)
            found = discovery.search()
        if not found:
            raise discovery.reason()
        return found

    def _judge(self, solution: str, evidence: Evidence, discovery: Discovery) -> Report:
        found = evidence.found
        choice = choose(evidence, None if self.part == "both" else self.part)
        behaviours = [Behaviour(evidence, part, choice.places.get(part)) for part in PARTS]
        answered = [each for each in behaviours if each.part in choice.places]
        faults: list[Fault] = []
        for each in answered:
            misread = wrong_file(each) if discovery.may_blame_the_file else None
            others = (f for f in faults_of(each) if not (misread and f.id == "constant-answer"))
            faults += filter(None, [misread, *others])
        if self.part == "both":
            faults += (_missing(each) for each in behaviours if each not in answered)

        notes = [*choice.notes, *found.notes]
        if not (found.guides or self.common) and any(f.id in _OF_THE_SITES_FORM for f in faults):
            notes.append("no guide of yours was found, so the probes are as the site serves one")
        if not faults:
            notes += [note for each in answered for note in notes_on(each)]
        report = Report(
            solution,
            "wrong" if faults else "right",
            tuple(choice.places),
            tuple(faults),
            tuple(dict.fromkeys(notes)),
            answers=tuple(map(_answer, behaviours)),
            judged_on=self._name_of(found.yours, found.own),
        )
        return report if faults else _heeding_a_crash(report, evidence)

    def _with_a_mend(self, report: Report, evidence: Evidence, discovery: Discovery) -> Report:
        found, subject = evidence.found, evidence.subject
        parts = tuple(sorted({*report.parts, *(fault.part for fault in report.faults)}))
        needed = 1 if EITHER_PART in report.notes else len(parts)

        def right_parts(probe: Probe, run: Run) -> set[int]:
            output = Output(run, probe)
            return {part for part in parts if output.right_number(part)}

        def passes(runner: Runner) -> bool:
            opening = evidence.realistic(found.form)[0]
            again = Evidence(subject.afresh(), found._replace(seen={}, opening=opening), runner)
            try:
                edited = self._judge(report.solution, again, discovery)
            except Unchecked:
                return False
            is_whole = edited.verdict == "right" and len(edited.parts) >= needed
            return is_whole and not again.seen[opening].run.crashed

        singles = [] if evidence.needs_full_size else evidence.of_one_kind(found.form)
        singles.sort(key=lambda probe: all(probe.text != fault.guide for fault in report.faults))
        probes = (*singles, *evidence.realistic(found.form))
        mend = find_mend(
            Case(subject, found.setup, probes, parts, report.faults, right_parts, passes)
        )
        places = tuple(dict.fromkeys(edit.place for edit in mend))
        faults = tuple(replace(fault, places=places) for fault in report.faults)
        return replace(report, faults=faults, mend=mend)

    def _unchecked(self, solution: str, why: Unchecked, guide: GuideFile | None) -> Report:
        probe = Probe(guide.rounds if guide else FULL, Form())
        return Report(
            solution,
            "unchecked",
            reason=str(why).replace(f"{self.working}{os.sep}", ""),
            answers=tuple(Answer(part, None, None, probe.expected(part)) for part in PARTS),
            judged_on=self._name_of(guide, probe),
        )

    @staticmethod
    def _name_of(guide: GuideFile | None, probe: Probe) -> str:
        name = guide.path.name if guide else ""
        return printable(name) or f"a probe of {counted(len(probe.rounds), 'round')}"


def _expanded(solution: Name, working: Path) -> list[str]:
    name, folder = os.fspath(solution), working / solution
    found = solutions_in(folder) if name and os.path.isdir(folder) else []
    return [str(Path(name, path.relative_to(folder))) for path in found] or [name]


def _answer(behaviour: Behaviour) -> Answer:
    evidence, part = behaviour.evidence, behaviour.part
    number = behaviour.number_in(evidence.as_it_stands)
    printed, yours = (number.line.strip(), number.value) if number else (None, None)
    return Answer(part, printed, yours, evidence.found.own.expected(part))


def _missing(behaviour: Behaviour) -> Fault:
    probe = behaviour.evidence.found.opening
    if behaviour.evidence.seen[probe].run.crashed:
        return behaviour.fault("no-answer", f"it {behaviour.failure(probe)}", probe)
    return behaviour.fault(MISSING_PART, "it prints no answer to this part", probe)


def _heeding_a_crash(report: Report, evidence: Evidence) -> Report:
    """A crash after part 1 may be part 2's. After the last answer, it is only a note."""
    opening = evidence.found.opening
    run = evidence.seen[opening].run
    if not (run.crashed and opening.is_realistic):
        return report
    if report.parts == PARTS[:1] and not run.waits and "assert" not in run.err.lower():
        reason = "\n".join([f"part 1 is right, but then it {run.trouble}", *run.last_lines])
        reason = reason.replace(f"{evidence.subject.program.working}{os.sep}", "")
        return replace(report, verdict="unchecked", parts=(), notes=(), reason=reason)
    return replace(report, notes=(*report.notes, f"after its answer it {run.trouble}"))
