"""The verdict on a solution's logic, from nothing but what it prints for probes."""

import re
from typing import NamedTuple

from janken.check.answers import Terms, choose
from janken.check.behaviour import Behaviour
from janken.check.evidence import Evidence, digits_in
from janken.check.faults import faults_of, notes_on
from janken.check.output import Place
from janken.check.probes import Form, Probe
from janken.check.report import MISSING_PART, Fault, Report, Unchecked
from janken.check.running import Run
from janken.guide.rounds import PARTS

# It stops for want of a library, a file or an argument, or in a test of its own.
_LACKS_SOMETHING = re.compile(
    r"SyntaxError|IndentationError|ModuleNotFound|ImportError|Cannot find module"
    r"|No such file|ENOENT|argv|environ|(?i:assert|usage)"
)


class Judgement(NamedTuple):
    """A report with no name on it, and each part's answer.

    With a `doubt`, the solution crashes, perhaps only for want of something here. It is then
    unchecked for that reason, unless a mend shows that the fault is its own.
    """

    report: Report
    answers: list[Behaviour]
    doubt: str | None = None


def judge(evidence: Evidence, terms: Terms) -> Judgement:
    """Raises `Unchecked` where the output leaves the verdict open."""
    places, notes = _places(evidence, terms)
    answers = [Behaviour(evidence, part, places.get(part)) for part in PARTS]
    faults = [fault for answer in answers if answer.place for fault in faults_of(answer)]
    silent = [answer for answer in answers if not answer.place]
    run, doubt = evidence.seen[evidence.opening].run, None
    crashes = run.crashed and evidence.opening.is_realistic
    # A crash after a right part 1 may be part 2's. After the last answer, it is only a note.
    is_after_part_1 = list(places) == [1] and not faults and terms.part != 1
    if not places or (
        crashes and is_after_part_1 and not (run.waits or "assert" in run.err.lower())
    ):
        doubt = why_no_answer(run, "part 1 is right, but then " if places else "")
        if run.waits or _LACKS_SOMETHING.search(run.err):
            return Judgement(_report(answers, [], []), answers, doubt)
        lone = None if places or terms.part == "both" else terms.part or terms.named_part
        faults += (_without_an_answer(answer) for answer in silent if lone in (None, answer.part))
        if (empty := evidence.ask(Probe((), Form(after="")))) and not empty.run.crashed:
            doubt = None  # it is the rounds that make it crash
    elif terms.part == "both":
        faults += map(_without_an_answer, silent)
    if not faults:
        notes += [note for answer in answers if answer.place for note in notes_on(answer)]
        notes += [f"after its answer it {run.trouble}"] if crashes else []
    return Judgement(_report(answers, faults, notes), answers, doubt)


def why_no_answer(run: Run, lead: str = "") -> str:
    """The reason for a run with no number in it, and then its last words."""
    if run.drained_input and not run.stopped and re.search(r"(\?|[:>] ) ?\Z", run.out):
        cause = "it asks a question; answer it in a command, as in 'echo 1 | python day2.py'"
    elif not (run.status or run.stopped or run.out.strip() or run.err.strip()):
        cause = (
            "it prints nothing; print the answer or, if another program calls this one, "
            "give that command, as in janken check 'python main.py 2'"
        )
    else:
        cause = f"it {run.trouble}"
    return "\n".join([lead + cause, *run.last_lines])


def _places(evidence: Evidence, terms: Terms) -> tuple[dict[int, Place], list[str]]:
    """As `choose`. There are none for a solution that crashes whatever the probe."""
    opening = evidence.ask(evidence.opening)
    if opening is None or opening.run.stopped:
        raise Unchecked(why_no_answer(opening.run) if opening else "it has to be stopped too often")
    if not evidence.follows(evidence.opening):
        if opening.run.crashed:
            return {}, []
        if not opening.numbers:
            raise Unchecked(why_no_answer(opening.run))
        if digits_in(opening) != digits_in(evidence.again(evidence.opening)):
            raise Unchecked("it prints other numbers each time, on the same guide")
        if evidence.rights(evidence.own):
            raise Unchecked(
                "it prints your guide's answer whatever the probe; "
                "if it keeps its answers in a file, remove that"
            )
    evidence.gather()
    return choose(evidence, terms)


def _without_an_answer(answer: Behaviour) -> Fault:
    evidence, probe = answer.evidence, answer.evidence.opening
    if not evidence.seen[probe].run.crashed:
        return answer.fault(MISSING_PART, "it prints no answer to this part", probe)
    if (alone := evidence.ask(Probe(probe.rounds[:1], probe.form))) and alone.run.crashed:
        probe = alone.probe
    return answer.fault("no-answer", f"it {answer.failure(probe)}", probe)


def _report(answers: list[Behaviour], faults: list[Fault], notes: list[str]) -> Report:
    return Report(
        "",
        "wrong" if faults else "right",
        tuple(answer.part for answer in answers if answer.place),
        tuple(faults),
        tuple(dict.fromkeys(notes)),
        answers=tuple(each.answer_in(each.evidence.ask(each.evidence.own)) for each in answers),
    )
