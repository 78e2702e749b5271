"""Marks a class: a row for every hand-in, each judged in both parts on the same guide."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from janken.check.api import TIMEOUT, Checker, Name, Progress, on_all_cores
from janken.check.languages import has_main, is_source, read_source
from janken.check.output import part_named
from janken.check.probes import FULL, Form, GuideFile, guide_in
from janken.check.programs import TEST_OR_HEADER, sources_in, why_no_solution
from janken.check.report import EITHER_PART, Report
from janken.check.workspace import Scratch
from janken.errors import InputError
from janken.guide.model import Guide
from janken.guide.rounds import PARTS
from janken.hand_ins import HandIn, hand_ins, write_files
from janken.text import file_trouble, printable, some

Grade = Literal["right", "wrong", "missing", "unchecked"]

MOST_PROGRAMS = 8

_NEEDS_A_MAIN = (".c", ".cc", ".cpp", ".cxx", ".go", ".java", ".kt", ".rs")
_IMPORT = re.compile(r"(?m)^.*(?:\b(?:import|require|require_relative|source|include)\b|^\. ).*")


@dataclass(frozen=True)
class Mark:
    """One hand-in's row. `feedback` is what its pupil would have seen, in `reports`."""

    name: str
    part1: Grade
    part2: Grade
    feedback: str
    reports: tuple[Report, ...] = ()


def check_class(
    folder: Name,
    *,
    guide: Name | None = None,
    timeout: float = TIMEOUT,
    mend: bool = False,
    passed_over: Iterable[Name | None] = (),
    progress: Progress = lambda done, total: None,
) -> list[Mark]:
    """Check every hand-in in a folder, on all cores. They run with the caller's rights.

    All are judged on `guide`, spelled as it is, or else on one as the site serves it. The files in
    `passed_over`, such as a sheet of marks, are no hand-ins. With `mend`, the feedback gives the
    line to change, where one is found.
    """
    checker = replace(Checker.of(folder, None, None, timeout, mend), common=_common_guide(guide))
    found = hand_ins(folder, [guide, *passed_over])
    return on_all_cores(partial(_mark, checker=checker), found, checker.cancelled, progress)


def _common_guide(path: Name | None) -> GuideFile:
    if path is None:
        return GuideFile(Path(), FULL, Form())
    rounds, guide = Guide.read(path).rounds, guide_in(Path(path))
    if not guide or len(guide.rounds) != rounds:
        cause = "a class's guide must be in letters, as in 'A Y', with nothing between the rounds"
        raise InputError(cause, printable(str(path)))
    return guide._replace(is_example=False)


def _mark(hand_in: HandIn, checker: Checker) -> Mark:
    with Scratch() as scratch:
        try:
            files, top = hand_in.files(), scratch.own
            write_files(files.items(), top)
            programs = [path.relative_to(top).as_posix() for path in _programs(top)]
            reports = tuple(map(replace(checker, working=top).check, programs[:MOST_PROGRAMS]))
        except (InputError, OSError) as error:
            cause = file_trouble(error) if isinstance(error, OSError) else error
            return Mark(hand_in.name, "unchecked", "unchecked", f"It cannot be opened: {cause}.")
    if not files:
        return Mark(hand_in.name, "missing", "missing", "It is empty.")
    if not reports:
        names = printable(some(files))
        cause = f"It holds no program with a suffix that janken knows, only {names}."
        if any(is_source(Path(name.removesuffix(".txt"))) for name in files):  # as Notepad does
            cause += " Take the .txt off a program's name."
        return Mark(hand_in.name, "unchecked", "unchecked", cause)

    grades = {part: _grade(reports, part) for part in PARTS}
    feedback = list(map(str, reports))
    for part, grade in grades.items():
        if grade == "missing":
            feedback.append(f"Part {part} is missing: nothing prints an answer to it.")
        elif grade == "unchecked" and all(report.verdict != "unchecked" for report in reports):
            feedback.append(f"Part {part} is right in one file and wrong in another; hand in one.")
    if unrun := programs[MOST_PROGRAMS:]:
        feedback.append(f"Past the limit of {MOST_PROGRAMS} programs: {printable(some(unrun))}.")
    return Mark(hand_in.name, grades[1], grades[2], "\n\n".join(feedback), reports)


def _programs(top: Path) -> list[Path]:
    """Its source files, without tests, helpers and other days', unless that leaves none."""
    found = sources_in(top)
    doubts = {path: why_no_solution(path, top) or "" for path in found}
    own = {path for path in found if not TEST_OR_HEADER.search(path.name)}
    lines = {path: " ".join(_IMPORT.findall(read_source(path))) for path in found}
    imports = {path: {*re.findall(r"[\w-]+", lines[path])} - {path.stem} for path in found}
    imported = set().union(*(imports[path] for path in own))
    of_the_puzzle = {path.stem for path in own if part_named(path.stem) or not doubts[path]}

    def is_a_helper(path: Path) -> bool:
        return not has_main(path) if path.suffix.lower() in _NEEDS_A_MAIN else path.stem in imported

    for is_wanted in (
        lambda path: path in own,
        lambda path: "another day" not in doubts[path],
        lambda path: part_named(path.stem) or not is_a_helper(path),
        lambda path: of_the_puzzle & {path.stem, *imports[path]},
    ):
        found = list(filter(is_wanted, found)) or found
    return found


def _grade(reports: tuple[Report, ...], part: int) -> Grade:
    """A number that could be for either part counts for the one that no other file answers."""
    definite = [r for r in reports if part in r.parts and EITHER_PART not in r.notes]
    answering = definite or [r for r in reports if any(fault.part == part for fault in r.faults)]
    is_wrong = {any(fault.part == part for fault in report.faults) for report in answering}
    if len(is_wrong) == 1:
        return "wrong" if is_wrong.pop() else "right"
    unchecked = [report for report in reports if report.verdict == "unchecked"]
    answers = (answer for report in unchecked for answer in report.answers if answer.part == part)
    if not answering and any(answer.yours == answer.expected for answer in answers):
        return "right"  # and then it crashed
    return "unchecked" if answering or unchecked else "missing"
