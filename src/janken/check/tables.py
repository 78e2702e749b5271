"""Names what is wrong with the points that a solution gives for the nine kinds of round."""

from collections.abc import Callable, Hashable, Iterator
from itertools import accumulate

from janken.guide.mistakes import WRONG_SCORINGS, Table
from janken.guide.rounds import KINDS, Round
from janken.referee import OUTCOME_POINTS, Shape
from janken.text import listing


def name_table(table: Table, part: int) -> tuple[str, str]:
    """An id and a description for a table that is not the right one."""
    wrong = [kind for kind in KINDS if table[kind] != kind.points(part)]
    cells = ", and ".join(f"{k} is worth {table[k]}, not {k.points(part)}" for k in wrong)
    for name, description, points in WRONG_SCORINGS[part]:
        if all(points(kind) == table[kind] for kind in KINDS):
            return name, f"{cells}: a slip, or {description}" if len(wrong) == 1 else description
    if all(table[kind] in _run_on(kind, part) for kind in wrong) and max(table.values()) > 9:
        names = listing(map(str, wrong), "and")
        return "fall-through", f"later rounds' points are added for {names}, as with no break"
    if len(wrong) <= 2:
        return ("one-round-wrong", "two-rounds-wrong")[len(wrong) - 1], cells
    return next(_patterns(table, part), None) or _rounds_wrong(wrong)


def _run_on(kind: Round, part: int) -> set[int]:
    """What a case of a switch adds up to if it runs on: in the usual order, or down a column."""
    later = KINDS[KINDS.index(kind) :]
    orders = (later, [other for other in later if other.second == kind.second])
    return {total for order in orders for total in accumulate(k.points(part) for k in order)}


def _patterns(table: Table, part: int) -> Iterator[tuple[str, str]]:
    def shared(key: Callable[[Round], Hashable], rest: Callable[[Round], int]) -> dict[object, int]:
        """What is left of each round's points, if that depends on the key alone."""
        left = {(key(kind), table[kind] - rest(kind)) for kind in KINDS}
        return dict(left) if len(left) == len(Shape) else {}

    if shapes := shared(lambda k: k.you(part), lambda k: OUTCOME_POINTS[k.outcome(part)]):
        extra = {shapes[shape] - shape.points for shape in Shape}
        if len(extra) == 1:
            (more,) = extra
            amount = f"{abs(more)} too {'much' if more > 0 else 'little'}"
            yield "every-round-off", f"every round is worth {amount}"
        worth = listing([str(shapes[shape]) for shape in Shape], "and")
        yield "shape-points", f"rock, paper and scissors are worth {worth}, not 1, 2 and 3"
    if outcomes := shared(lambda k: k.outcome(part), lambda k: k.you(part).points):
        worth = listing([str(outcomes[outcome]) for outcome in OUTCOME_POINTS], "and")
        yield "outcome-points", f"a loss, a draw and a win are worth {worth}, not 0, 3 and 6"
    for shape in Shape:
        if all(table[kind] == Round(shape, kind.second).points(part) for kind in KINDS):
            cause = f"the opponent always throws {shape}, as when a condition is always true"
            yield "always-true", cause


def _rounds_wrong(wrong: list[Round]) -> tuple[str, str]:
    for column in (0, -1):
        if len(letters := {str(kind)[column] for kind in wrong}) == 1:
            return "wrong-table", f"the rounds with {letters.pop()} get the wrong points"
    return "wrong-table", f"{listing(map(str, wrong), 'and')} get the wrong points"
