"""Checks one solution from start to end, and several on all cores."""

import ast
import math
import os
import re
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event
from typing import TypeVar

from janken.check import inputs
from janken.check.answers import Part, Terms
from janken.check.case import Case
from janken.check.feeding import Discovery, Found
from janken.check.judging import judge
from janken.check.mending import find_mend
from janken.check.output import part_named
from janken.check.own_files import OwnFiles
from janken.check.probes import EXAMPLE, FULL, Form, GuideFile, Probe
from janken.check.programs import left_out_of, prepare, solutions_in, widen
from janken.check.referees import check_referee, is_referee
from janken.check.report import EITHER_PART, WRONG_FILE, Answer, Report, Unchecked
from janken.check.running import Subject
from janken.check.workspace import Scratch
from janken.errors import InputError
from janken.guide.rounds import PARTS, checked_part
from janken.hand_ins import LeftOut
from janken.machine import usable_cores
from janken.text import counted, printable

Name = str | os.PathLike[str]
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
        if not self.common and is_referee(self.working / solution):
            return check_referee(solution, self.working / solution)
        subject, yours = None, self.common
        with Scratch() as scratch:
            try:
                program = prepare(solution, self.working, scratch)
                subject = Subject(program, scratch, self.timeout, self.cancelled)
                discovery = Discovery(subject, self.input, self.common)
                try:
                    found = self._feed(solution, subject, discovery)
                finally:
                    yours = yours or next((g for g in discovery.owned if not g.is_example), None)
                yours = found.yours
                report = self._judge(subject, found, discovery.guides)
            except Unchecked as why:
                own = Probe(yours.rounds if yours else FULL, Form())
                answers = tuple(Answer(part, None, None, own.expected(part)) for part in PARTS)
                report = Report(solution, "unchecked", reason=str(why), answers=answers)
        size = counted(len(yours.rounds if yours else FULL), "round")
        return replace(
            report,
            solution=solution,
            reason=report.reason and report.reason.replace(f"{self.working}{os.sep}", ""),
            runs=subject.count if subject else 0,
            judged_on=printable(yours.path.name if yours else "") or f"a probe of {size}",
        )

    def _feed(self, solution: str, subject: Subject, discovery: Discovery) -> Found:
        """Find how to give it a probe: from the working folder, or else from its whole project."""
        scratch = subject.scratch
        if self.input and self.input.is_file():
            scratch.copy_file(self.input)
        inputs.redirect_absolute_paths(list(scratch.files), subject.program, scratch)
        found, copied = discovery.search(), len(scratch.files)
        if not (found or self.common) and widen(subject.program, self.working, scratch):
            subject.program = prepare(solution, self.working, scratch)
            inputs.redirect_absolute_paths(list(scratch.files)[copied:], subject.program, scratch)
            found = discovery.search()
        if not found:
            raise discovery.reason()
        return found

    def _judge(self, subject: Subject, found: Found, guides: list[GuideFile]) -> Report:
        """Its logic, then what it does on the user's own files, and then the mend."""
        program, files = subject.program, OwnFiles(subject, found, guides)
        examples = [EXAMPLE, *(guide.rounds for guide in guides if guide.is_example)]
        terms = Terms(self.part, part_named(program.name), examples, _prints_none(program.source))
        judgement = judge(found.evidence, terms)
        report = files.heeded(judgement, blames=not (self.input or self.common))
        if self.common:
            report = replace(report, notes=(*report.notes, *files.note_for_a_class(judgement)))
        elif not guides and any(fault.id in _OF_THE_SITES_FORM for fault in report.faults):
            note = "no guide of yours was found, so the probes are as the site serves one"
            report = replace(report, notes=(*report.notes, note))

        setup = found.setup
        if any(fault.id == WRONG_FILE for fault in report.faults):  # it has to open the real guide
            files_to_open = [
                g.path for g in guides if g == found.yours and g.path not in files.amiss
            ]
            setup = setup._replace(files=tuple(files_to_open), examples=())
        if self.mend and report.faults and (setup.files or setup == found.setup):
            case = Case(subject, setup, terms, judgement, report)
            if mend := find_mend(case):
                places = tuple(dict.fromkeys(edit.place for edit in mend))
                faults = (f for f in report.faults if f.part in case.mended_parts)
                faults = (replace(fault, places=places) for fault in faults)
                parts = tuple(part for part in case.mended_parts if part in case.parts)
                notes = tuple(note for note in report.notes if note != EITHER_PART)
                return replace(report, parts=parts, faults=tuple(faults), notes=notes, mend=mend)
        if judgement.doubt:
            return Report("", "unchecked", reason=judgement.doubt, answers=report.answers)
        return report


def _prints_none(source: str) -> bool:
    """Whether a Python program prints the result of a function that prints, and returns nothing."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return False
    bodies = {node.name: ast.dump(node) for node in tree.body if isinstance(node, ast.FunctionDef)}
    printed = re.findall(r"id='print'[^[]*\[Call\(func=Name\(id='(\w+)'", ast.dump(tree))
    silent = (
        bodies[name] for name in printed if "Return(value" not in bodies.get(name, "Return(value")
    )
    return {"id='print'" in body for body in silent} == {True}


def _expanded(solution: Name, working: Path) -> list[str]:
    name, folder = os.fspath(solution), working / solution
    found = solutions_in(folder) if name and os.path.isdir(folder) else []
    return [str(Path(name, path.relative_to(folder))) for path in found] or [name]
