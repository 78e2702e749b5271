"""Explains a wrong answer as a table of points and a way to add them up.

An explanation counts only if it predicts every run so far. Its fault is then the shortest probe
for which it predicts a wrong number, and on which the solution really prints one.
"""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from janken.check.behaviour import Behaviour
from janken.check.output import MOST_DIGITS
from janken.check.probes import KIND_OF, Form, Probe
from janken.check.report import Fault
from janken.check.tables import name_table, one_of, what_is_seen
from janken.guide.mistakes import DRAW, WRONG_SUMS, Table, WrongSum, plain_sum
from janken.guide.rounds import KINDS
from janken.text import counted, listing


class Sum(NamedTuple):
    """A way to add up a probe's points."""

    id: str
    description: str
    total: Callable[[Probe, Table], int]


def _from_tally(wrong: WrongSum) -> Sum:
    return Sum(wrong.id, what_is_seen(wrong.description), lambda p, t: wrong.total(p.tally, t))


def _every_other(start: int) -> Sum:
    seen = "only every other round is scored"
    return Sum("every-other-round", seen, lambda p, t: sum(t[r] for r in p.rounds[start::2]))


_PLAIN = Sum("", "", lambda probe, table: plain_sum(probe.tally, table))
_SUMS = [
    _PLAIN,
    # What is scored at the end of the file is measured, by `_extra_points`.
    *(_from_tally(wrong) for wrong in WRONG_SUMS if wrong.id != "blank-line-scored"),
    *map(_every_other, (0, 1)),
    Sum(
        "equal-rounds-once",
        "only the last round for each of the opponent's shapes is kept",
        lambda probe, table: sum({r.opponent: table[r] for r in probe.rounds}.values()),
    ),
]


def explain(answer: Behaviour, failing: Probe) -> list[Fault]:
    """The faults that show on guides of a failing probe's form. There is at least one."""
    form, known = failing.form, answer.known(failing.form)
    if len(known) > 1 and len(totals := set(map(answer.on, known))) == 1 and any(totals):
        return [answer.fault("constant-answer", "it prints the same for every guide", known[0])]
    number = answer.number_in(answer.evidence.ask(failing))
    if number and number.text.isdigit() and len(number.text) > MOST_DIGITS:
        seen = "it prints a longer row of digits with each round, and no sum"
        return [answer.fault("joined-as-text", seen, shortest_wrong(answer, failing))]
    if number and number.series.label is None:
        return [answer.fault("no-answer", f"it {answer.failure(failing)}", failing)]
    fault = wrong_sum(answer, form) or _without_a_number(answer, form)
    return [fault] if fault else _wrong_table(answer, form) or [_unexplained(answer, failing)]


def wrong_sum(answer: Behaviour, form: Form) -> Fault | None:
    """The fault, if the table is right and one known way of adding explains the rest."""
    right = {kind: kind.points(answer.part) for kind in KINDS}
    return next(_faults_in(answer, form, right), None)


def shortest_wrong(answer: Behaviour, failing: Probe) -> Probe:
    """A probe of one round, else the shortest stretch of the failing one that the runs allow."""
    rounds = failing.rounds
    if single := answer.first_wrong(answer.of_one_kind(failing.form)):
        return single
    if answer.needs_full_size:
        return failing
    pairs = (Probe(pair, failing.form) for pair in (rounds[:2], rounds[-2:], rounds[-1:] * 2))
    if pair := answer.first_wrong(pairs):
        return pair
    for step in (1, -1):  # it is cut at its end, and then at its start
        good, bad = 1, len(rounds)
        while bad - good > 1:
            middle = (good + bad) // 2
            is_wrong = answer.is_wrong(Probe(rounds[::step][:middle][::step], failing.form))
            good, bad = (good, middle) if is_wrong else (middle, bad)
        rounds = rounds[::step][:bad][::step]
    return Probe(rounds, failing.form)


def _without_a_number(answer: Behaviour, form: Form) -> Fault | None:
    probes = answer.of_one_kind(form)
    silent = [probe for probe in probes if answer.on(probe) is None and answer.is_wrong(probe)]
    if not silent:
        return None
    failure = f"it {answer.failure(silent[0])}"
    if silent == probes:
        needs_more_rounds = any(answer.on(probe) is not None for probe in answer.known(form))
        return None if needs_more_rounds else answer.fault("no-answer", failure, silent[0])
    cells = {p.rounds[0]: (total := answer.on(p)) and total // len(p.rounds) for p in probes}
    kinds = listing([str(probe.rounds[0]) for probe in silent], "and")
    return answer.fault("no-answer", f"on {kinds} {failure}", silent[0], cells)


def _wrong_table(answer: Behaviour, form: Form) -> list[Fault]:
    table = {p.rounds[0]: (answer.on(p) or 0) // len(p.rounds) for p in answer.of_one_kind(form)}
    faults = list(_faults_in(answer, form, table))
    if faults or answer.needs_full_size or len(set(table.values())) > 1:
        return faults
    pad = KIND_OF["B Y"]  # in case a round at either end is dropped as well
    base = answer.on(Probe((pad, pad), form)) or 0
    table = {kind: (answer.on(Probe((pad, kind, pad), form)) or 0) - base for kind in KINDS}
    return list(_faults_in(answer, form, table))


def _faults_in(answer: Behaviour, form: Form, table: Table) -> Iterator[Fault]:
    """The table's fault and the sum's, if a way to add up this table predicts every run."""
    if not (way := _fitting_sum(answer, form, table)):
        return
    right, known = {kind: kind.points(answer.part) for kind in KINDS}, answer.known(form)
    best = max(KINDS, key=table.__getitem__)
    for is_the_sums, without_it in enumerate([(way, right), (_PLAIN, table)]):

        def shows(probe: Probe, other: tuple[Sum, Table] = without_it) -> bool:
            others = other[0].total(probe, other[1]), probe.expected(answer.part)
            return way.total(probe, table) not in others

        if not (longest := next(filter(shows, known), None)):
            continue
        repeats = (
            Probe((kind,) * times, form)
            for times in range(2, 2 if answer.needs_full_size else len(longest.rounds))
            for kind in (KINDS if times == 2 else [best])
        )
        short = islice(filter(shows, chain(answer.of_one_kind(form), repeats)), len(KINDS))
        probe = next((p for p in short if answer.on(p) == way.total(p, table)), longest)
        cause = way[:2] if is_the_sums else name_table(table, answer.part)
        yield answer.fault(*cause, probe, table)


def _fitting_sum(answer: Behaviour, form: Form, table: Table) -> Sum | None:
    probes = answer.known(form)
    if answer.needs_full_size:
        probes = [probe for probe in probes if len(probe.rounds) == len(answer.evidence.full)]
    elif all(answer.on(probe) is None for probe in probes if len(probe.rounds) == 1):
        probes = [probe for probe in probes if len(probe.rounds) > 1]
    if len(probes) < 2:
        return None
    ways = (*_SUMS, *_extra_points(answer, probes[-1], table))
    fitting = [way for way in ways if all(way.total(p, table) == answer.on(p) for p in probes)]
    if _PLAIN in fitting or not fitting:
        return next(iter(fitting), None)
    return Sum(*one_of([way[:2] for way in fitting]), fitting[0].total)


def _extra_points(answer: Behaviour, probe: Probe, table: Table) -> Iterator[Sum]:
    total = answer.on(probe)
    if total is None or not (extra := total - _PLAIN.total(probe, table)):
        return
    name, seen = "extra-points", f"the total is {extra:+} on every guide"
    cut = answer.evidence.realistic(next(probe.form.neighbours(), probe.form))[0]
    if len(cut.form.after) < len(probe.form.after) and answer.on(cut) == _PLAIN.total(cut, table):
        worth = "a draw" if extra == DRAW else f"a round worth {extra}"
        name = "blank-line-scored"
        seen = f"the empty text after the final newline is scored as {worth}"
    yield Sum(name, seen, lambda probe, table: _PLAIN.total(probe, table) + extra)


def _unexplained(answer: Behaviour, failing: Probe) -> Fault:
    probe = shortest_wrong(answer, failing)
    size, last, failure = len(probe.rounds), probe.rounds[-1], answer.failure(probe)
    singles = dict(zip(KINDS, answer.evidence.of_one_kind(probe.form), strict=True))
    if size == 1:
        cells = {kind: answer.on(single) for kind, single in singles.items()}
        return answer.fault("unnamed", f"it {failure}", probe, cells)
    if size > len(KINDS) and answer.is_right(probe._replace(rounds=probe.rounds[:-1])):
        seen = f"it is right on {counted(size - 1, 'round')} and {failure} on one more"
        return answer.fault("long-guide", seen, probe)
    if answer.on(probe) == answer.on(singles[last]) == last.points(answer.part):
        return answer.fault("total-reset", f"the total starts again at {last}", probe)
    if all(map(answer.is_right, singles.values())):
        failure = f"is right on each round alone, but {failure} on these together"
    return answer.fault("unnamed", f"it {failure}", probe)
