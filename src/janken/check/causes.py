"""Says what is seen of a wrong answer: the points for each kind of round, and how they add up.

A cause is named only if it predicts every run so far.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator

from janken.check.evidence import Behaviour
from janken.check.output import MOST_DIGITS
from janken.check.probes import Form, Probe
from janken.check.report import Fault
from janken.guide.mistakes import WRONG_SCORINGS, WRONG_SUMS, Table
from janken.guide.reading import Tally
from janken.guide.rounds import KINDS, Round
from janken.referee import OUTCOME_POINTS, Shape
from janken.text import counted, listing

# The descriptions of these speak of nothing but code, so the points speak for them.
_OF_CODE = ("negative-remainder", "higher-wins", "no-wrap-around")
_LONG = 50  # rounds: in so many it has met every kind, so what then fails is the length

Cause = tuple[str, str]  # an id and a description


def explain(answer: Behaviour, failing: Probe) -> Fault:
    """The fault that shows on guides of a failing probe's form."""
    evidence, known = answer.evidence, answer.known(failing.form)
    if len(known) > 1 and len(totals := set(map(answer.on, known))) == 1 and any(totals):
        return answer.fault("constant-answer", "it prints the same for every guide", known[0])
    probe, singles = shortest_wrong(answer, failing), evidence.of_one_kind(failing.form)
    number = answer.number_in(evidence.ask(failing))
    if number and number.text.isdigit() and len(number.text) > MOST_DIGITS:
        return answer.fault("joined-as-text", "it prints a row of digits, and no sum", probe)
    if all(answer.on(each) is None for each in known) or (number and number.series.label is None):
        probe = probe if answer.on(probe) is None else failing
        return answer.fault("no-answer", f"it {answer.failure(probe)}", probe)
    right = {kind: kind.points(answer.part) for kind in KINDS}
    if cause := wrong_sum(answer, probe.form, right):
        return answer.fault(*cause, probe, right)
    cells = {p.rounds[0]: (total := answer.on(p)) and total // len(p.rounds) for p in singles}
    table = {kind: points for kind, points in cells.items() if points is not None}
    if table and (silent := [p for p in singles if answer.is_wrong(p) and answer.on(p) is None]):
        kinds = listing([str(each.rounds[0]) for each in silent], "and")
        seen = f"on {kinds} it {answer.failure(silent[0])}"
        return answer.fault("no-answer", seen, silent[0], cells)
    if table == cells != right and _fitting_sums(answer, probe.form, table):
        return answer.fault(*_wrong_table(table, answer.part), probe, table)
    if probe in singles and table == cells:
        seen = "single rounds get the wrong points, and longer guides do not add up from those"
        return answer.fault("unnamed", seen, probe, table)
    return answer.fault(*_unexplained(answer, probe), probe)


def shortest_wrong(answer: Behaviour, failing: Probe) -> Probe:
    """A probe of one round or two, or else the shortest start of the failing one."""
    rounds, form = failing
    single = answer.first_wrong(answer.evidence.of_one_kind(form))
    if single or answer.evidence.needs_full_size:
        return single or failing
    if pair := answer.first_wrong(Probe(two, form) for two in (rounds[:2], rounds[:1] * 2)):
        return pair
    good, bad = 2, len(rounds)
    while bad - good > 1:
        middle = (good + bad) // 2
        is_wrong = answer.is_wrong(Probe(rounds[:middle], form))
        good, bad = (good, middle) if is_wrong else (middle, bad)
    return Probe(rounds[:bad], form)


def wrong_sum(answer: Behaviour, form: Form, table: Table) -> Cause | None:
    """The way to add up these points wrongly that predicts every run, if there is one."""
    fitting = _fitting_sums(answer, form, table)
    return _one_of(fitting) if fitting and all(name for name, _ in fitting) else None


def _fitting_sums(answer: Behaviour, form: Form, table: Table) -> list[Cause]:
    """Each way to add up that predicts every run. The right way has no id."""
    probes = answer.known(form)
    if answer.evidence.needs_full_size:
        probes = [probe for probe in probes if len(probe.rounds) == len(answer.evidence.full)]
    elif all(answer.on(probe) is None for probe in probes if len(probe.rounds) == 1):
        probes = [probe for probe in probes if len(probe.rounds) > 1]
    if len(probes) < 2:
        return []
    extra = (answer.on(probes[-1]) or 0) - sum(table[kind] for kind in probes[-1].rounds)
    predictions = zip(*(_sums(probe, table, extra) for probe in probes), strict=True)
    printed = list(map(answer.on, probes))
    return [way[0][0] for way in predictions if [total for _, total in way] == printed]


def _sums(probe: Probe, table: Table, extra: int) -> Iterator[tuple[Cause, int]]:
    points = [table[kind] for kind in probe.rounds]
    tally = Tally(Counter(probe.rounds), [probe.rounds[0]], probe.rounds[-1])
    yield ("", ""), sum(points)
    yield ("extra-points", f"the total is {extra:+} on every guide"), sum(points) + extra
    for name, description, total in WRONG_SUMS:
        if name != "blank-line-scored":  # which only a guide of another form can show
            yield (name, _without_code(description)), total(tally, table)
    for half in (points[::2], points[1::2]):
        yield ("every-other-round", "only every other round is scored"), sum(half)


def _unexplained(answer: Behaviour, probe: Probe) -> Cause:
    before, last, failure = probe.rounds[:-1], probe.rounds[-1], answer.failure(probe)
    if not (before and answer.is_right(Probe(before, probe.form))):
        return "unnamed", f"it {failure}"
    if answer.on(probe) == last.points(answer.part):
        return "total-reset", f"the total starts again at {last}"
    seen = f"it is right on {counted(len(before), 'round')} and {failure} on one more"
    return "long-guide" if len(before) >= _LONG else "unnamed", seen


def _wrong_table(table: Table, part: int) -> Cause:
    facts = _plain_facts(table, part)
    causes = [
        (name, facts[1] if name in _OF_CODE else _without_code(description))
        for name, description, points in WRONG_SCORINGS[part]
        if all(points(kind) == table[kind] for kind in KINDS)
    ]
    return _one_of(causes) if causes else facts


def _plain_facts(table: Table, part: int) -> Cause:
    def worth(key: Callable[[Round], Hashable], rest: Callable[[Round], int]) -> dict[object, int]:
        """What is left of each round's points, if that depends on the key alone."""
        left = {(key(kind), table[kind] - rest(kind)) for kind in KINDS}
        return dict(left) if len(left) == len(Shape) else {}

    wrong = [kind for kind in KINDS if table[kind] != kind.points(part)]
    if len(wrong) <= 2:
        cells = ", and ".join(f"{k} is worth {table[k]}, not {k.points(part)}" for k in wrong)
        return ("one-round-wrong", "two-rounds-wrong")[len(wrong) - 1], cells
    if len(extras := {table[kind] - kind.points(part) for kind in KINDS}) == 1:
        amount = f"{abs(extra := extras.pop())} too {'much' if extra > 0 else 'little'}"
        return "every-round-off", f"every round is worth {amount}"
    if shapes := worth(lambda k: k.you(part), lambda k: OUTCOME_POINTS[k.outcome(part)]):
        points = listing([str(shapes[shape]) for shape in Shape], "and")
        return "shape-points", f"rock, paper and scissors are worth {points}, not 1, 2 and 3"
    if outcomes := worth(lambda k: k.outcome(part), lambda k: k.you(part).points):
        points = listing([str(outcomes[outcome]) for outcome in OUTCOME_POINTS], "and")
        seen = f"a loss, a draw and a win are worth {points}, not 0, 3 and 6"
        return "outcome-points", seen
    return "wrong-table", f"{listing(map(str, wrong), 'and')} get the wrong points"


def _without_code(description: str) -> str:
    """A usual mistake's description, without the code that often lies behind it."""
    return description.partition(", as ")[0]


def _one_of(causes: list[Cause]) -> Cause:
    if len(dict(causes)) == 1:
        return causes[0]
    listed = "; or ".join(f"{description} ({name})" for name, description in causes)
    return "unnamed", f"several causes fit, and the runs cannot tell them apart: {listed}"
