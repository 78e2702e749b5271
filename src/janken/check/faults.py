"""Finds the faults in one part's answer, on guides like its owner's.

What goes wrong only on guides that the owner never meets (another form, a single round, a far
longer one) is a note.
"""

from collections.abc import Iterator
from dataclasses import replace

from janken.check.behaviour import Behaviour
from janken.check.causes import explain, newline_kept, shortest_wrong, wrong_sum
from janken.check.probes import FIRST, KIND_OF, Form, Probe, mixed
from janken.check.report import Fault, Unchecked
from janken.text import counted, listing

_LONG = (KIND_OF["B Z"],) * 8000  # its total needs more than 16 bits


def wrong_file(answer: Behaviour) -> Fault | None:
    """The fault, if this part's answer comes from another file than the user's guide."""
    found, program = answer.evidence.found, answer.evidence.subject.program
    as_it_stands, yours = answer.evidence.as_it_stands, found.yours
    if not (as_it_stands and yours):
        return None
    number = answer.number_in(as_it_stands)
    value, expected = number.value if number else None, found.own.expected(answer.part)
    opened = list(found.misread) if value != answer.on(found.own) else []
    if value is not None and len(set(map(answer.on, answer.known(found.form)))) == 1:
        examples = (guide for guide in found.guides if guide.is_example)
        opened += (
            g.path for g in examples if Probe(g.rounds, g.form).expected(answer.part) == value
        )
    if value == expected or not opened:
        return None
    names = listing(dict.fromkeys(map(program.shown, opened)))
    cause = f"it opens {names}, but your guide is in {program.shown(yours.path)}"
    return Fault("wrong-file", answer.part, cause, found.own.text, expected, value)


def faults_of(answer: Behaviour) -> list[Fault]:
    """Those that show when it is given its guide."""
    evidence = answer.evidence
    form, working = evidence.found.form, evidence.found.opening.form
    failing = _failing_probe(answer, form)
    if failing is None:
        return []
    sample = evidence.realistic(form)[0]
    if failing.is_realistic and answer.is_wrong(sample):
        failing = sample
    is_stopped = evidence.seen[failing].run.stopped and len(failing.rounds) == 1
    forms = [working] if is_stopped else form.neighbours()  # each stop takes long
    others = [failing._replace(form=other) for other in forms]
    if cured := next(filter(answer.is_right, others), None):
        return [_fault_of_form(answer, failing, cured.form)]
    if not evidence.subject.stops and (kept := newline_kept(answer, form)):
        return [kept]
    if failing.is_realistic and all(answer.on(probe) is None for probe in answer.known(form)):
        better = next((other for other in others if answer.on(other) is not None), None)
        if better:
            first = _fault_of_form(answer, failing, better.form)
            return [first, *explain(answer, better.form, better)]
    elif working != form and (also := _failing_probe(answer, working)):
        form_matters = answer.on(failing) != answer.on(failing._replace(form=working))
        of_form = [_fault_of_form(answer, failing, working)] if form_matters else []
        return [*of_form, *explain(answer, working, also)]
    return explain(answer, form, failing)


def notes_on(answer: Behaviour) -> Iterator[str]:
    """For an answer that is right."""
    evidence = answer.evidence
    form = evidence.found.form
    sample, *_, full = evidence.realistic(form)
    for other in form.neighbours():
        if answer.is_wrong(sample._replace(form=other)):
            yield f"it fails on {other.unlike(form)[1]}"
    if not answer.is_right(full):
        stopped = evidence.seen[full].run.stopped if full in evidence.seen else None
        yield f"it is unchecked on {counted(len(full.rounds), 'round')}: it {stopped or 'is slow'}"
    elif evidence.needs_full_size or answer.is_wrong(sample):
        yield f"it fails on a guide that is much shorter than {counted(len(full.rounds), 'round')}"
    else:
        if single := answer.first_wrong(evidence.of_one_kind(form)):
            yield f"it fails on a guide of the one round {single.rounds[0]}"
        if evidence.is_quick(full) and answer.is_wrong(long := Probe(_LONG, form)):
            lost = long.expected(answer.part) - (answer.on(long) or 0)
            how = "its total overflows 16 bits" if lost == 2**16 else "it fails"
            if not single or lost == 2**16:
                yield f"{how} on {len(_LONG):,} rounds, far more than the puzzle has"


def _failing_probe(answer: Behaviour, form: Form) -> Probe | None:
    """A probe that shows the answer to be wrong on guides such as the site gives."""
    evidence = answer.evidence
    *shorter, full = evidence.realistic(form)
    if evidence.subject.stops > 1 or (full in evidence.seen and evidence.seen[full].run.stopped):
        return _failing_without_full_size(answer, form)
    if answer.is_wrong(full):
        return answer.first_wrong(shorter) or full
    if answer.is_wrong(evidence.found.own._replace(form=form)):
        return evidence.found.own._replace(form=form)
    # Some mistakes show only with a certain round at one end.
    suspects = [
        probe for probe in (*shorter, *evidence.of_one_kind(form)) if answer.is_wrong(probe)
    ]
    for suspect in suspects[:3]:
        confirming = Probe(evidence.full_size(suspect.rounds), form)
        if answer.is_wrong(confirming):
            return confirming
    if not answer.is_right(full):
        raise Unchecked("it was run as often as it may be, and the runs leave its verdict open")
    return None


def _failing_without_full_size(answer: Behaviour, form: Form) -> Probe | None:
    evidence = answer.evidence
    sample = Probe(FIRST, form)
    if answer.is_right(sample):
        suspect = answer.first_wrong(evidence.of_one_kind(form))
        ends = suspect and Probe(mixed(len(FIRST), *suspect.rounds * 2), form)
        return ends if ends and answer.is_wrong(ends) else None
    if failing := answer.first_wrong(answer.known(form)) or answer.first_wrong(
        evidence.of_one_kind(form)
    ):
        return failing
    run = evidence.seen.get(sample, evidence.seen[evidence.found.opening]).run
    cause = f"on a guide of {len(FIRST)} rounds it {run.trouble}"
    raise Unchecked("\n".join([cause, *run.last_lines]))


def _fault_of_form(answer: Behaviour, failing: Probe, better: Form) -> Fault:
    name, guide = failing.form.unlike(better)
    if fault := wrong_sum(answer, failing.form):
        if fault.id == "blank-line-scored":
            return fault
        if fault.id in ("first-line-dropped", "last-line-dropped", "last-line-twice"):
            return replace(fault, description=f"on {guide}, {fault.description}")
    probe = shortest_wrong(answer, failing)
    cause = f"on {guide} it {answer.failure(probe)}{_HINTS.get(name, '')}"
    return answer.fault(name, cause, probe)


_HINTS = {
    "line-ends": r'; most likely it counts on the other kind (LF is "\n", and CRLF is "\r\n")',
    "final-newline": "; most likely the empty text after that newline is taken for a round",
    "final-blank-line": "; most likely that line is taken for a round",
    "no-final-newline": "; most likely it counts on a line end after every round",
}
