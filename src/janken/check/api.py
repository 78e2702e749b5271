"""Checks one solution from start to end, and several on all cores."""

import ast
import math
import os
import re
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event
from typing import Self, TypeVar

from janken.check.answers import Part, Terms
from janken.check.case import Case
from janken.check.feeding import Discovery, Found
from janken.check.inputs import redirect_absolute_paths
from janken.check.judging import judge
from janken.check.mending import find_mend
from janken.check.output import part_named
from janken.check.own_files import as_it_stands, note_for_a_class, trouble_with
from janken.check.probes import FULL, Form, GuideFile, Probe
from janken.check.programs import left_out_of, prepare, solutions_in, widen
from janken.check.referees import check_referee, is_referee
from janken.check.report import WRONG_FILE, Answer, Report, Unchecked
from janken.check.running import Subject
from janken.check.workspace import Scratch
from janken.errors import InputError
from janken.guide.rounds import PARTS, checked_part
from janken.hand_ins import LeftOut
from janken.machine import usable_cores
from janken.text import printable

Name = str | os.PathLike[str]
Progress = Callable[[int, int], None]

TIMEOUT = 10.0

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
            for done, future in enumerate(futures, start=1):
                while not wait([future], 0.1).done:  # a signal may go to another thread
                    pass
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
    mend: bool
    common: GuideFile | None = None
    cancelled: Event = field(default_factory=Event)

    @classmethod
    def of(cls, folder: Name, input: Name | None, part: Part, timeout: float, mend: bool) -> Self:
        if not 0 < timeout < math.inf:
            raise InputError(f"the timeout must be a number of seconds above 0, not {timeout!r}")
        if not (working := Path(folder).resolve()).is_dir():
            raise InputError("no such folder", printable(os.fspath(folder)))
        named = None if input is None else (working / input).resolve()
        if named and named.is_dir():
            raise InputError("the input is a file, and this is a folder", printable(str(input)))
        part = part if part is None or part == "both" else checked_part(part)
        return cls(working, named, part, timeout, mend)

    def check(self, solution: str) -> Report:
        if not self.common and is_referee(self.working / solution):
            return check_referee(solution, self.working / solution)
        subject, yours = None, self.common
        with Scratch() as scratch:
            try:
                program = prepare(solution, self.working, scratch)
                subject = Subject(program, scratch, self.timeout, self.cancelled)
                found = (discovery := self._discovery(subject)).search()
                if not (found or self.common) and widen(program, scratch):
                    subject.program = prepare(solution, self.working, scratch)
                    found = (discovery := self._discovery(subject)).search()
                if not found:
                    yours = yours or next((g for g in discovery.owned if not g.is_example), None)
                    raise discovery.reason()
                yours = found.yours
                report = self._judge(subject, found, discovery.guides)
            except Unchecked as why:
                own = Probe(yours.rounds if yours else FULL, Form())
                answers = tuple(Answer(part, None, None, own.expected(part)) for part in PARTS)
                report = Report(solution, "unchecked", reason=str(why), answers=answers)
        return replace(
            report,
            solution=solution,
            reason=report.reason and report.reason.replace(f"{self.working}{os.sep}", ""),
            runs=subject.count if subject else 0,
            judged_on=printable(yours.path.name if yours else "") or "a probe of 2,500 rounds",
        )

    def _discovery(self, subject: Subject) -> Discovery:
        if self.input and self.input.is_file():
            subject.scratch.copy_file(self.input)
        redirect_absolute_paths(list(subject.scratch.files), subject.program, subject.scratch)
        return Discovery(subject, self.input, self.common)

    def _judge(self, subject: Subject, found: Found, guides: list[GuideFile]) -> Report:
        """Its logic, then what it does on the user's own files, and then the mend."""
        program, setup = subject.program, found.setup
        terms = Terms(self.part, part_named(program.name), _prints_none(program.source))
        judgement = judge(found.evidence, terms)
        report = as_it_stands(subject, found, guides, judgement, not (self.input or self.common))
        if self.common:
            notes = note_for_a_class(subject, found, judgement)
            report = replace(report, notes=(*report.notes, *notes))
        if is_astray := any(fault.id == WRONG_FILE for fault in report.faults):
            setup = setup._replace(files=(found.yours.path,) if found.yours else ())
        has_a_guide = not is_astray or (found.yours and not trouble_with(found.yours.path))
        case = Case(subject, setup, terms, judgement, report)
        if self.mend and report.faults and has_a_guide and (mend := find_mend(case)):
            return case.mended(mend)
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
    silent = [body for name in printed if (body := bodies.get(name)) and "Return(v" not in body]
    return {"id='print'" in body for body in silent} == {True}


def _expanded(solution: Name, working: Path) -> list[str]:
    name, folder = os.fspath(solution), working / solution
    found = solutions_in(folder) if name and os.path.isdir(folder) else []
    return [str(Path(name, path.relative_to(folder))) for path in found] or [name]
