"""What a check finds, and the words for it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from janken.guide.rounds import KINDS, PARTS
from janken.text import listing, printable, quote

Verdict = Literal["right", "wrong", "unchecked"]

EITHER_PART = "nothing says which part its number answers; --part 1 or --part 2 does"
MISSING_PART = "missing-part"
WRONG_FILE = "wrong-file"

_MOST_LINES_SHOWN = 12


@dataclass(frozen=True)
class Answer:
    """The line of output that was judged for a part, the number in it, and the right number.

    `printed` is None where there is no answer, and `yours` also where it is no number.
    """

    part: int
    printed: str | None
    yours: int | None
    expected: int


@dataclass(frozen=True)
class Fault:
    """A thing seen: on `guide`, the solution printed `yours`, or no number if that is None.

    `table` is what the solution gives for each kind of round, where the probes show that. `places`
    are the lines of the mend, such as `day2.py:14`. A type's fault is of part 0.
    """

    id: str
    part: int
    description: str
    guide: str
    expected: int | str
    yours: int | str | None
    table: Mapping[str, int | str | None] | None = None
    places: tuple[str, ...] = ()


@dataclass(frozen=True)
class Edit:
    """A whole line of a source file, and the text to put in its place: several lines, or none."""

    path: str
    line: int
    old: str
    new: str

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"


@dataclass(frozen=True)
class Report:
    """The verdict on one solution, the parts that it answers, and how often it was run.

    An unchecked solution has a `reason`, whose later lines are the solution's own last words.
    `answers` are those on the guide that `judged_on` names. With all the edits in `mend`, a wrong
    solution has passed the whole check. `str` gives it all as text.
    """

    solution: str
    verdict: Verdict
    parts: tuple[int, ...] = ()
    faults: tuple[Fault, ...] = ()
    notes: tuple[str, ...] = ()
    reason: str | None = None
    runs: int = 0
    answers: tuple[Answer, ...] = ()
    judged_on: str = ""
    mend: tuple[Edit, ...] = ()

    def __str__(self) -> str:
        lines = [f"{printable(self.solution)}: {_verdict(self)}"]
        lines += (f"  {_evidence(answer, self.judged_on)}" for answer in self.answers)
        if last_words := (self.reason or "").splitlines()[1:]:
            lines += ["Its last words:", *(f"  {line}" for line in last_words)]
        for _, alike in groupby(self.faults, lambda fault: (fault.id, fault.description)):
            lines += ["", *_story(list(alike))]
        if self.mend:
            lines += ["", *_mend(self)]
        if self.faults and self.notes:
            lines.append("")
        return "\n".join([*lines, *(f"Note: {note}." for note in self.notes)])


class Unchecked(Exception):
    """Why a solution can get no other verdict."""


def summary(report: Report) -> str:
    """Why, in one line."""
    if report.reason:
        cause, *last_words = map(str.strip, report.reason.splitlines())
        # A compiler says what is wrong first, and a crash last.
        telling = last_words[:1] if "does not compile" in cause else last_words[-1:]
        return ": ".join([cause, *telling])
    lines = []
    for fault in report.faults:
        shown = f" (on {_what_it_gives(fault)})" if fault.guide and fault.part else ""
        lines.append(f"part {fault.part}: ".removeprefix("part 0: ") + fault.description + shown)
    return "; ".join([*(lines or report.notes), *(f"change {edit.place}" for edit in report.mend)])


def _verdict(report: Report) -> str:
    if report.reason:
        return f"unchecked: {report.reason.splitlines()[0]}"
    if EITHER_PART in report.notes:
        return "wrong as either part"
    wrong = {fault.part for fault in report.faults}
    parts = sorted({*report.parts, *wrong})
    if len(parts) == len(PARTS) and len(wrong) != 1:
        return f"{report.verdict} in both parts"
    verdicts = [f"{'wrong' if part in wrong else 'right'} in part {part}" for part in parts]
    alone = ", the only one that it answers" if len(verdicts) == 1 else ""
    return listing(verdicts, "and") + alone


def _evidence(answer: Answer, guide: str) -> str:
    printed = "no answer" if answer.printed is None else f"it prints {quote(answer.printed)}"
    return f"part {answer.part}: {printed}; on {guide} the answer is {answer.expected}"


def _story(faults: list[Fault]) -> Iterator[str]:
    """One cause, in one part or in both."""
    parts = "Both parts" if faults[1:] else f"Part {faults[0].part}"
    yield f"{parts}: {faults[0].description} ({faults[0].id})."
    if (fault := faults[0]).guide and fault.id != MISSING_PART:
        yield f"{'In part 1, on' if faults[1:] else 'On'} {_what_it_gives(fault)}."
    if fault.table and any(fault.table[str(k)] != k.points(fault.part) for k in KINDS):
        yield from ("", *_tables(fault.table, fault.part))


def _mend(report: Report) -> Iterator[str]:
    places = listing(dict.fromkeys(edit.place for edit in report.mend), "and")
    changes = "this change" if len(report.mend) == 1 else "these changes"
    parts = {*report.parts, *(fault.part for fault in report.faults)}
    where = " in both parts" if len(parts) == len(PARTS) else f" in part {min(parts)}"
    yield f"{places}: with {changes} it is right{'' if EITHER_PART in report.notes else where}"
    for edit in report.mend:
        new = edit.new.split("\n") if edit.new else []
        signed = [] if edit.old in new else [f"-{edit.old}"]
        signed += (f" {line}" if line == edit.old else f"+{line}" for line in new)
        yield from (printable(line.expandtabs(4)) for line in signed)


def _what_it_gives(fault: Fault) -> str:
    lines, guide = fault.guide.splitlines(keepends=True), f'the guide "{printable(fault.guide)}"'
    if fault.id == WRONG_FILE:
        guide = "your guide"
    elif len(lines) > _MOST_LINES_SHOWN:
        guide = f'the {len(lines):,} lines "{printable("".join(lines[:3]))}..." (all in --json)'
    yours = "no number" if fault.yours is None else fault.yours
    return f"{guide} it gives {yours}, and the answer is {fault.expected}"


def _tables(table: Mapping[str, object], part: int) -> Iterator[str]:
    yours = ["none" if table[str(kind)] is None else str(table[str(kind)]) for kind in KINDS]
    right = [str(kind.points(part)) for kind in KINDS]
    marks = ["" if one == other else "^" for one, other in zip(yours, right, strict=True)]
    width = max(3, *map(len, yours)) + 2
    rows = {"round": list(map(str, KINDS)), "right": right, "yours": yours, "": marks}
    for name, cells in rows.items():
        yield f"{name:5}{''.join(cell.rjust(width) for cell in cells)}".rstrip()
