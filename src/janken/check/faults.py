"""Finds the faults in one part's answer, on guides like its owner's.

What goes wrong only on guides that the owner never meets (another form, a single round, a far
longer one) is a note.
"""

from collections.abc import Iterator
from dataclasses import replace

from janken.check.behaviour import Behaviour
from janken.check.causes import explain, shortest_wrong, wrong_sum
from janken.check.probes import KIND_OF, Form, Probe, mixed
from janken.check.report import Fault, Unchecked
from janken.text import counted

_LONG = (KIND_OF["B Z"],) * 8000  # its total needs more than 16 bits


def faults_of(answer: Behaviour) -> list[Fault]:
    evidence = answer.evidence
    form, working = evidence.form, evidence.opening.form
    if not (failing := _failing_probe(answer)):
        return []
    forms = [working] if evidence.stops else form.neighbours()  # each stop takes long
    others = [failing._replace(form=other) for other in forms]
    if cured := next(filter(answer.is_right, others), None):
        return [_fault_of_form(answer, failing, cured.form)]
    if not (evidence.stops or answer.needs_full_size) and (kept := _newline_kept(answer)):
        return [kept]
    is_silent = all(answer.on(probe) is None for probe in answer.known(form))
    if is_silent and (better := next((p for p in others if answer.on(p) is not None), None)):
        return [_fault_of_form(answer, failing, better.form), *explain(answer, better)]
    return explain(answer, failing)


def notes_on(answer: Behaviour) -> Iterator[str]:
    """For an answer that is right."""
    evidence, form = answer.evidence, answer.evidence.form
    sample, *_, full = evidence.realistic(form)
    size, run = counted(len(full.rounds), "round"), evidence.seen.get(full)
    for other in form.neighbours():
        if answer.is_wrong(sample._replace(form=other)):
            yield f"it fails on {other.unlike(form)[1]}"
    if not (run and answer.is_right(full)):
        yield f"it is unchecked on {size}: it {(run and run.run.stopped) or 'is slow'}"
    elif answer.needs_full_size or answer.is_wrong(sample):
        yield f"it fails on a guide that is much shorter than {size}"
    elif single := answer.first_wrong(answer.of_one_kind(form)):
        yield f"it fails on a guide of the one round {single.rounds[0]}"
    elif not run.run.is_slow and answer.is_wrong(long := Probe(_LONG, form)):
        lost = long.expected(answer.part) - (answer.on(long) or 0)
        how = "its total overflows 16 bits" if lost == 2**16 else "it fails"
        yield f"{how} on {len(_LONG):,} rounds, far more than the puzzle has"


def _failing_probe(answer: Behaviour) -> Probe | None:
    """A probe that shows the answer to be wrong on guides such as the site gives."""
    evidence, form = answer.evidence, answer.evidence.form
    *shorter, full = evidence.realistic(form)
    is_slow = evidence.stops > 1 or (full in evidence.seen and evidence.seen[full].run.stopped)
    longest = evidence.first if is_slow else full
    if failing := answer.first_wrong([longest] if is_slow else [full, evidence.own]):
        return answer.first_wrong(shorter) or failing
    if not answer.is_right(longest):
        if failing := answer.first_wrong(answer.known(form)):
            return failing
        run = evidence.seen.get(longest, evidence.seen[evidence.opening]).run
        cause = f"on a guide of {counted(len(longest.rounds), 'round')} it {run.trouble}"
        raise Unchecked("\n".join([cause, *run.last_lines]))
    # Some mistakes show only with a certain round at one end.
    suspects = [p.rounds for p in (*shorter, *answer.of_one_kind(form)) if answer.is_wrong(p)]
    size = len(longest.rounds)
    return answer.first_wrong(Probe(mixed(size, r[0], r[-1]), form) for r in suspects[:3])


def _fault_of_form(answer: Behaviour, failing: Probe, better: Form) -> Fault:
    name, guide = failing.form.unlike(better)
    if name != "line-ends" and (fault := wrong_sum(answer, failing.form)):
        if fault.id == "blank-line-scored":
            return fault
        if fault.id in ("first-line-dropped", "last-line-dropped", "last-line-twice"):
            return replace(fault, description=f"on {guide}, {fault.description}")
    probe = shortest_wrong(answer, failing)
    return answer.fault(name, f"on {guide} it {answer.failure(probe)}", probe)


def _newline_kept(answer: Behaviour) -> Fault | None:
    """The fault, if a round is scored rightly only where no line end follows it."""
    evidence, form = answer.evidence, answer.evidence.form
    forms = form._replace(after=form.between), form._replace(after="")
    ended, bare = (evidence.realistic(each)[0] for each in forms)
    last = [Probe(ended.rounds[-1:], each) for each in forms]
    if not form.is_plain or answer.is_right(last[0]) or not answer.is_right(last[1]):
        return None
    # Only the last round gains, or else the first line end already costs it its answer.
    gains = [(answer.on(b) or 0) - (answer.on(a) or 0) for a, b in ((ended, bare), last)]
    fits = answer.on(bare) is None or (answer.on(ended) is not None and gains[0] == gains[1])
    if not (fits and all(map(answer.is_right, evidence.of_one_kind(forms[1])))):
        return None
    probe = answer.first_wrong(evidence.of_one_kind(forms[0])) or last[0]
    seen = f"a round is right only with no newline after it; with one, it {answer.failure(probe)}"
    return answer.fault("newline-kept", seen, probe)
