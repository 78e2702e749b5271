"""What a solution does as it stands, on the user's own files and with none filled for it."""

import os
from dataclasses import astuple, replace
from pathlib import Path

from janken.check.feeding import Found
from janken.check.judging import Judgement
from janken.check.languages import is_source, read_source
from janken.check.output import Output
from janken.check.probes import KIND_OF, REAL_SIZE, GuideFile, Probe, guide_in
from janken.check.report import WRONG_FILE, Fault, Report, Unchecked
from janken.check.running import Subject
from janken.text import listing, quote


def as_it_stands(
    subject: Subject, found: Found, guides: list[GuideFile], judgement: Judgement, blames: bool
) -> Report:
    """The report on its logic, after what is amiss with the files that it opens.

    Without `blames`, the right file is not the solution's business, and all that is a note.
    """
    (setup, yours, evidence), report, shown = found, judgement.report, subject.program.shown
    examples = {guide.path for guide in guides if guide.is_example}
    amiss = {path: why for path in setup.files if (why := trouble_with(path, path in examples))}
    notes, faults = _notes(found), []
    cause = f"it opens {listing([shown(p) + t for p, t in amiss.items()], 'and')}" if amiss else ""
    has_no_guide = any(os.path.isfile(path) and path not in examples for path in amiss)
    if not (blames and (has_no_guide or (amiss and yours))):
        notes += [f"{cause}, so this is a verdict on its logic"] if amiss else []
        return replace(report, notes=(*notes, *report.notes))

    output = _run(subject, found, evidence.own)
    if has_no_guide and report.faults and any((n.value or 0) > 999 for n in output.numbers):
        raise Unchecked(f"{cause}, and it cannot score the puzzle's rounds")  # another day's, say
    if yours and yours.path not in amiss:
        cause += f", but your guide is in {shown(yours.path)}"
    for answer in (answer for answer in judgement.answers if answer.place):
        part, line, number, right = astuple(answer.answer_in(output))
        if not (yours and number in (right, answer.on(evidence.own))):
            does = f"prints {quote(line)}" if line else output.run.last_act
            guide, right = (evidence.own.text, right) if yours else ("", 0)
            seen = f"{cause}; as it stands, it {does}"
            faults.append(Fault(WRONG_FILE, part, seen, guide, right, number))
    if not faults:
        return replace(report, notes=(*notes, *report.notes))
    notes += report.notes if report.faults else ["given a guide, its logic is right"]
    printed = tuple(a.answer_in(output) for a in judgement.answers) if yours else report.answers
    return Report("", "wrong", report.parts, (*faults, *report.faults), (*notes,), answers=printed)


def note_for_a_class(subject: Subject, found: Found, judgement: Judgement) -> list[str]:
    """Where it is wrong on the class's guide, and right on the one that was handed in."""
    wrong = [judgement.answers[fault.part - 1] for fault in judgement.report.faults]
    guide = next(filter(None, map(guide_in, found.setup.files)), None)
    if not (wrong and guide and (probe := Probe(guide.rounds, guide.form)).is_realistic):
        return []
    output = _run(subject, found, probe)
    if any(answer.answer_in(output).yours != probe.expected(answer.part) for answer in wrong):
        return []
    name = subject.program.shown(guide.path)
    return [f"it is right on the guide that was handed in, {name}, but not on the class's"]


def trouble_with(path: Path, is_example: bool = False) -> str | None:
    """The words that follow a file's name, or None for a real guide."""
    if not os.path.isfile(path):
        return ", which is not there"
    if not (guide := guide_in(path)):
        lines = read_source(path).strip().splitlines()
        if any(line in KIND_OF for line in lines):
            return ", which holds other text among its rounds"
        start = f"starts with {quote(lines[0])}" if lines else "is empty"
        return f", which holds no rounds: it {start}"
    if is_example or guide.is_example:
        return ", which seems to be an example"
    written = path.read_bytes().split(b"\n"), Probe(guide.rounds, guide.form).data.split(b"\n")
    odd = (n for n, (one, other) in enumerate(zip(*written, strict=False), 1) if one != other)
    number = None if is_source(path) else next(odd, None)
    return f", whose line {number} is not written as the others are" if number else None


def _run(subject: Subject, found: Found, probe: Probe) -> Output:
    """With the owner's files as they are. The probe goes only where no file is named."""
    return Output(subject.afresh().run(found.setup._replace(files=()), probe), probe)


def _notes(found: Found) -> list[str]:
    notes, size = [], len(found.yours.rounds) if found.yours else REAL_SIZE
    if any(map(is_source, found.setup.files)):
        notes.append("its guide is pasted into its code, so the probes were pasted into a copy")
    if 0.8 * REAL_SIZE < size < REAL_SIZE:
        notes.append(f"your guide has only {size:,} rounds, and the site's have {REAL_SIZE:,}")
    return notes
