"""What a solution does as it stands, on the user's own files and with none filled for it."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from janken.check.behaviour import Behaviour
from janken.check.feeding import Found
from janken.check.judging import Judgement
from janken.check.languages import is_source, read_source
from janken.check.output import Output
from janken.check.probes import REAL_SIZE, GuideFile, Probe, guide_in
from janken.check.report import WRONG_FILE, Fault, Report, Unchecked
from janken.check.running import Subject
from janken.text import counted, listing, quote


class OwnFiles:
    """The files that a solution opens, as the user has them. `guides` are all that were found."""

    def __init__(self, subject: Subject, found: Found, guides: list[GuideFile]) -> None:
        self._subject, self._found, self._shown = subject, found, subject.program.shown
        self._examples = {guide.path: guide for guide in guides if guide.is_example}
        opened = (*found.setup.files, *found.setup.examples)
        self.amiss = {path: trouble for path in opened if (trouble := self._trouble_with(path))}

    def heeded(self, judgement: Judgement, blames: bool) -> Report:
        """The report on its logic, after what happens as it stands.

        Without `blames`, the right file is not the solution's business, and all that is a note.
        """
        report, yours = judgement.report, self._found.yours
        answers = [answer for answer in judgement.answers if answer.place]
        amiss = self.amiss | {path: "" for answer in answers for path in self._stuck_on(answer)}
        unread = [path for path in amiss if path not in self._examples and os.path.isfile(path)]
        notes, faults = [*self._notes()], []
        if blames and (unread or (amiss and yours)):
            output = self.run()
            if unread and report.faults and any((n.value or 0) > 999 for n in output.numbers):
                raise Unchecked(f"{self._cause(amiss)}, and it cannot score the puzzle's rounds")
            faults = [f for answer in answers if (f := self._fault(answer, output, amiss))]
            if yours:
                printed = tuple(answer.answer_in(output) for answer in judgement.answers)
                report = replace(report, answers=printed)
        elif amiss:
            notes.append(f"{self._cause(amiss, blames)}, so this is a verdict on its logic")
        stuck = {fault.part for fault in faults}
        logic = [f for f in report.faults if not (f.id == "constant-answer" and f.part in stuck)]
        if faults and not report.faults:
            notes.append("given a guide, its logic is right")
        faults += logic
        verdict = "wrong" if faults else report.verdict
        return replace(report, verdict=verdict, faults=tuple(faults), notes=(*notes, *report.notes))

    def run(self) -> Output:
        setup, own = self._found.setup._replace(files=(), examples=()), self._found.evidence.own
        return Output(self._subject.afresh().run(setup, own), own)

    def note_for_a_class(self, judgement: Judgement) -> Iterator[str]:
        """Where it is wrong on the class's guide, and right on the one that was handed in."""
        wrong = {fault.part for fault in judgement.report.faults}
        guides = (guide_in(path) for path in self._found.setup.files if path not in self.amiss)
        if wrong and (guide := next(filter(None, guides), None)):
            output, handed_in = self.run(), Probe(guide.rounds, guide.form)
            values = {a.part: a.answer_in(output).yours for a in judgement.answers}
            if handed_in.is_realistic and all(values[p] == handed_in.expected(p) for p in wrong):
                name = self._shown(guide.path)
                yield f"it is right on the guide that was handed in, {name}, but not on the class's"

    def _trouble_with(self, path: Path) -> str | None:
        """The words that follow a file's name, or None for a real guide."""
        if not os.path.isfile(path):
            return ", which is not there"
        guide, text = guide_in(path), read_source(path)
        if path in self._examples or (guide and guide.is_example):
            return ", which seems to be an example"
        if not text.strip():
            return ", which holds no rounds: it is empty"
        if not guide:
            has_rounds = any(
                line[:1] in "ABC" and line[2:3] in "XYZ"
                for line in text.split("\n")
                if len(line.strip()) == 3
            )
            holds = "other text among its rounds" if has_rounds else "no rounds"
            return f", which holds {holds}: it starts with {quote(text.strip().splitlines()[0])}"
        lines = path.read_bytes().split(b"\n"), Probe(guide.rounds, guide.form).data.split(b"\n")
        odd = (n for n, (one, other) in enumerate(zip(*lines, strict=False), 1) if one != other)
        number = None if is_source(path) else next(odd, None)
        return f", whose line {number} is not written as the others are" if number else None

    def _stuck_on(self, answer: Behaviour) -> Iterator[Path]:
        """The examples whose answer it prints for every probe."""
        values = set(map(answer.on, answer.known(answer.evidence.form)))
        for path, example in self._examples.items():
            if values == {Probe(example.rounds, example.form).expected(answer.part)}:
                yield path

    def _cause(self, amiss: dict[Path, str], names_yours: bool = True) -> str:
        yours = self._found.yours if names_yours else None
        if yours and yours.path not in amiss:  # which is all that there is to say of an example
            names = [self._shown(p) + ("" if p in self._examples else t) for p, t in amiss.items()]
            return (
                f"it opens {listing(names, 'and')}, but your guide is in {self._shown(yours.path)}"
            )
        return f"it opens {listing([self._shown(p) + t for p, t in amiss.items()], 'and')}"

    def _fault(self, answer: Behaviour, output: Output, amiss: dict[Path, str]) -> Fault | None:
        own, printed = answer.evidence.own, answer.answer_in(output)
        is_filled = printed.yours == answer.on(own) and not any(self._stuck_on(answer))
        if self._found.yours and (is_filled or printed.yours == printed.expected):
            return None
        does = f"prints {quote(printed.printed)}" if printed.printed else output.run.last_act
        seen = self._cause(amiss)
        if printed.yours is None or not self._found.yours:
            seen += f"; as it stands, it {does}"
        guide, expected = (own.text, printed.expected) if self._found.yours else ("", 0)
        return Fault(WRONG_FILE, answer.part, seen, guide, expected, printed.yours)

    def _notes(self) -> Iterator[str]:
        found, yours = self._found, self._found.yours
        if any(map(is_source, found.setup.files)):
            yield "its guide is pasted into its code, so the probes were pasted into a copy"
        if yours and 0.8 * REAL_SIZE < len(yours.rounds) < REAL_SIZE:
            size = counted(len(yours.rounds), "round")
            yield f"your guide has {size} and the site's have {REAL_SIZE:,}, so some may be lost"
