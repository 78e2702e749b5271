"""Says what is wrong with the points that a solution gives for the nine kinds of round."""

from collections.abc import Callable, Hashable

from janken.guide.mistakes import WRONG_SCORINGS, Table
from janken.guide.rounds import KINDS, Round
from janken.referee import OUTCOME_POINTS, Shape
from janken.text import listing

Cause = tuple[str, str]  # an id and a description

# The descriptions of these speak of nothing but code, so the points speak for them.
_OF_CODE = ("negative-remainder", "higher-wins", "no-wrap-around")


def what_is_seen(description: str) -> str:
    """A usual mistake's description, without the code that often lies behind it."""
    return description.partition(", as ")[0]


def name_table(table: Table, part: int) -> Cause:
    """The cause of a table that is not the right one."""
    causes = [
        (name, _plain_facts(table, part)[1] if name in _OF_CODE else what_is_seen(description))
        for name, description, points in WRONG_SCORINGS[part]
        if all(points(kind) == table[kind] for kind in KINDS)
    ]
    for shape in () if causes else Shape:
        if all(table[kind] == Round(shape, kind.second).points(part) for kind in KINDS):
            causes.append(("always-true", f"every round is scored as if against {shape}"))
    return one_of(causes) if causes else _plain_facts(table, part)


def one_of(causes: list[Cause]) -> Cause:
    if len(dict(causes)) == 1:
        return causes[0]
    listed = "; or ".join(f"{description} ({name})" for name, description in causes)
    return "unnamed", f"several causes fit, and the runs cannot tell them apart: {listed}"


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
        return "outcome-points", f"a loss, a draw and a win are worth {points}, not 0, 3 and 6"
    return "wrong-table", f"{listing(map(str, wrong), 'and')} get the wrong points"
