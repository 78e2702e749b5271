"""The verdict on a solution's logic, from nothing but what it prints for probes.

What goes wrong only on guides that its owner never meets, such as another form's, is a note.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from janken.check.answers import Choice, Terms, choose
from janken.check.causes import explain, shortest_wrong, wrong_sum
from janken.check.evidence import Behaviour, Evidence
from janken.check.probes import Form, Probe, mixed
from janken.check.report import MISSING_PART, Fault, Report, Unchecked, Verdict
from janken.guide.rounds import KINDS, PARTS

# It stops for want of a library, a file or an argument, or in a test of its own.
_LACKS_SOMETHING = re.compile(
    r"SyntaxError|IndentationError|ModuleNotFound|ImportError|Cannot find module"
    r"|No such file|ENOENT|argv|environ|(?i:assert|usage)"
)


class Judgement(NamedTuple):
    """A report with no name on it, and each part's answer.

    With a `doubt`, a crash may be for want of something here, or a wrong number may be no answer.
    It is then unchecked for that reason, unless a mend shows that the fault is real.
    """

    report: Report
    answers: list[Behaviour]
    doubt: str | None = None


def judge(evidence: Evidence, terms: Terms) -> Judgement:
    """Raises `Unchecked` where the output leaves the verdict open."""
    places, chosen_notes, doubt = _places(evidence, terms)
    notes = list(chosen_notes)
    answers = [Behaviour(evidence, part, places.get(part)) for part in PARTS]
    given = [answer for answer in answers if answer.place]
    faults = [_fault(answer, failing) for answer in given if (failing := _failing_probe(answer))]
    required = list(PARTS) if terms.part == "both" else []
    run, own = evidence.seen[evidence.opening].run, evidence.ask(evidence.own)
    crashes = run.crashed and evidence.opening.is_realistic and bool(own and own.run.crashed)
    if faults and "assert" in run.err.lower() and all(a.is_right(evidence.own) for a in given):
        raise Unchecked("it is right on your guide, but an assert stops it on any other")
    # A crash after a right part 1 may be part 2's. After the last answer, it is only a note.
    is_part_2s = list(places) == [1] and not (faults or run.waits) and terms.part != 1
    if not places or (crashes and is_part_2s):
        doubt, required = ("part 1 is right, but then " if places else "") + run.why_no_answer, []
        if not (run.waits or _LACKS_SOMETHING.search(run.err)):
            lone = None if places else terms.part or terms.named_part
            required = [part for part in PARTS if lone in (part, None, "both")]
            if (empty := evidence.ask(Probe((), Form(after="")))) and not empty.run.crashed:
                doubt = None  # it is the rounds that make it crash
    faults += (_no_answer(a) for a in answers if a.part in required and not a.place)
    if not (faults or doubt):
        notes += [note for answer in given for note in _notes_on(answer)]
        notes += [f"after its answer it {run.trouble}"] if crashes else []
    verdict: Verdict = "wrong" if faults else "right"
    printed = tuple(answer.answer_in(own) for answer in answers)
    report = Report("", verdict, (*places,), (*faults,), (*dict.fromkeys(notes),), answers=printed)
    return Judgement(report, answers, doubt)


def _places(evidence: Evidence, terms: Terms) -> Choice:
    """As `choose`. There are none for a solution that crashes whatever the probe."""
    opening = evidence.seen[probe := evidence.opening]
    if not evidence.follows(probe):
        if opening.run.crashed and not opening.run.stopped:
            return Choice({})
        if not opening.numbers:
            raise Unchecked(opening.run.why_no_answer)
        if evidence.digits(probe) != evidence.digits(probe, again=True):
            raise Unchecked("it prints other numbers each time, on the same guide")
        if evidence.rights(evidence.own):
            raise Unchecked("it prints your guide's answer whatever the probe, as if from a file")
    evidence.gather()
    return choose(evidence, terms)


def _no_answer(answer: Behaviour) -> Fault:
    evidence, probe = answer.evidence, answer.evidence.opening
    if not evidence.seen[probe].run.crashed:
        return answer.fault(MISSING_PART, "it prints no answer to this part", probe)
    alone = map(evidence.ask, evidence.of_one_kind(probe.form))
    probe = next((output.probe for output in alone if output and output.run.crashed), probe)
    return answer.fault("no-answer", f"it {answer.failure(probe)}", probe)


def _failing_probe(answer: Behaviour) -> Probe | None:
    """A probe that shows the answer to be wrong on guides such as the site gives."""
    evidence, form = answer.evidence, answer.evidence.form
    *shorter, full = evidence.realistic(form)
    if not (answer.is_right(full) and answer.is_right(evidence.own)):
        if failing := answer.first_wrong([*shorter, full, evidence.own, *answer.known(form)]):
            return failing
        run = evidence.seen.get(full, evidence.seen[evidence.first]).run
        raise Unchecked(f"on a long guide {run.why_no_answer}")
    # Some mistakes show only with a certain round at one end.
    suspects = [p.rounds for p in (*shorter, *evidence.of_one_kind(form)) if answer.is_wrong(p)]
    size = len(full.rounds)
    return answer.first_wrong(Probe(mixed(size, r[0], r[-1]), form) for r in suspects[:3])


def _fault(answer: Behaviour, failing: Probe) -> Fault:
    """The guide's form is at fault if the same rounds, saved another way, get a better answer."""
    evidence, form = answer.evidence, failing.form
    forms = [evidence.opening.form] if evidence.stops else form.neighbours()  # each stop takes long
    others = [failing._replace(form=other) for other in forms]
    if not (better := next(filter(answer.is_right, others), None)):
        if not (evidence.stops or evidence.needs_full_size) and (kept := _newline_kept(answer)):
            return kept
        is_silent = all(answer.on(probe) is None for probe in answer.known(form))
        if not (better := next((p for p in others if is_silent and answer.on(p)), None)):
            return explain(answer, failing)
    (name, guide), probe = form.unlike(better.form), shortest_wrong(answer, failing)
    right = {kind: kind.points(answer.part) for kind in KINDS}
    cause, seen = wrong_sum(answer, form, right) or ("", "")
    if cause == "extra-points" and name in ("final-newline", "final-blank-line"):
        seen = f"the empty text after the final newline is scored, so {seen}"
        return answer.fault("blank-line-scored", seen, probe)
    if "-line-" in cause and name != "line-ends":
        return answer.fault(cause, f"on {guide}, {seen}", probe)
    return answer.fault(name, f"on {guide} it {answer.failure(probe)}", probe)


def _newline_kept(answer: Behaviour) -> Fault | None:
    """The fault, if a round is scored rightly only where no line end follows it."""
    form, evidence = answer.evidence.form, answer.evidence
    ended, bare = (evidence.of_one_kind(form._replace(after=end)) for end in (form.between, ""))
    if not (form.is_plain and answer.is_wrong(probe := ended[1])):  # A Y: a win, or a draw
        return None
    # Of two rounds, the first then gets what it got alone, and the last is right.
    twice = None if (alone := answer.on(probe)) is None else alone + probe.expected(answer.part)
    if answer.on(Probe(probe.rounds * 2, bare[0].form)) != twice or answer.first_wrong(bare[:4]):
        return None
    seen = f"a round is right only with no newline after it; with one, it {answer.failure(probe)}"
    return answer.fault("newline-kept", seen, probe)


def _notes_on(answer: Behaviour) -> Iterator[str]:
    """For an answer that is right."""
    evidence, form = answer.evidence, answer.evidence.form
    sample, *_, full = evidence.realistic(form)
    for other in form.neighbours():
        if answer.is_wrong(sample._replace(form=other)):
            yield f"it fails on {other.unlike(form)[1]}"
    if evidence.needs_full_size or answer.first_wrong([sample, *evidence.of_one_kind(form)]):
        yield f"it fails on a guide that is much shorter than {len(full.rounds):,} rounds"
