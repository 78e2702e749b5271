"""The least change that keeps every cell on a scale, such as 0.5, 1 and 2.

This is one integer programme. Each way in which a pair could be written is a variable of 0 or 1,
and a pair takes exactly one. The cost is the total change to the cells, and then their number.
"""

import math
import time
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cache, partial

import numpy as np
from scipy import sparse
from scipy.optimize import LinearConstraint, milp

from janken.balance.cells import Array, Marks, cells_of, effects_of, stakes_of
from janken.errors import InputError
from janken.rules import Rules, Table
from janken.rules.table import less
from janken.rules.targets import read_number
from janken.text import quote

SECONDS = 20
_MOST_VALUES = 20
_MOST_VALUES_GIVEN = 101
_CELLS_TO_A_VALUE = 3
_MOST_WAYS = 80_000  # with more, the solver overruns its time before it has begun to search
_MOST_STEPS = 10_000  # in the largest change: totals less than a step apart may count as equal
_MOST_WITH_OUTCOMES = 30  # shapes: past that, the last tie is not worth the time
_LARGEST = 1e300  # of a given value, so that sums of them stay finite
_INFEASIBLE = 2

Scale = tuple[float, ...]


class NoPatchError(Exception):
    """Why no patch on a scale was found, and what kind of values might have one."""

    def __init__(self, cause: str = "", better: str = "more") -> None:
        self.cause, self.better = cause or "no patch on the scale meets the target", better


def scale_of(rules: Rules) -> Scale | None:
    """The few values that a table's cells use, or None if they use too many to be a scale."""
    cells = cells_of(rules)[~np.eye(len(rules.shapes), dtype=bool)]
    values = np.unique(cells) + 0
    is_a_scale = len(values) <= min(_MOST_VALUES, len(cells) / _CELLS_TO_A_VALUE)
    return tuple(values.tolist()) if is_a_scale else None


def read_scale(values: object, table: Table) -> Scale:
    """The scale that a user gave. A stake or a win rate brings the value of its mirror with it."""
    if isinstance(values, str):
        values = values.replace(",", " ").split()
    items = list(values) if isinstance(values, Iterable) and not isinstance(values, Mapping) else []
    if not 0 < len(items) <= _MOST_VALUES_GIVEN:
        raise InputError(f"the values are 'any', or up to {_MOST_VALUES_GIVEN} such as 0.5,1,2")
    least, greatest, wanted = {
        "stakes": (-_LARGEST, _LARGEST, "a number"),
        "multipliers": (0, _LARGEST, "a multiplier, from 0 up"),
        "win rates": (0, table.whole, f"a win rate, from 0 to {table.whole:g} or from 0% to 100%"),
    }[table.kind]
    scale = set()
    for item in items:
        value = read_number(item, table.whole)
        if value is None or not least <= value <= greatest:
            raise InputError(f"each value must be {wanted}, and {quote(str(item))} is not")
        scale |= {value, less(_total(table), value)} if table.fixes_mirror else {value}
    return tuple(sorted(scale))


def least_change(rules: Rules, scale: Scale, target: Array, free: Marks) -> tuple[Rules, bool]:
    """The new rules, with the `free` pairs on the scale, and whether they are proven least."""
    deadline, cells, stakes = time.monotonic() + SECONDS, cells_of(rules), stakes_of(rules)
    pairs = np.argwhere(np.triu(free, 1))
    olds = np.column_stack([cells[*pairs.T], cells.T[*pairs.T]])
    ways_of, ways, in_all = cache(partial(_ways, rules.table, scale)), [], 0
    for old in olds.tolist():
        ways.append(ways_of(*old))
        if (in_all := in_all + len(ways[-1])) > _MOST_WAYS:
            raise NoPatchError("the patches on the scale are too many to search", "fewer")

    # From here on, an array has one entry for each way.
    pair, new = np.repeat(np.arange(len(pairs)), list(map(len, ways))), np.concatenate(ways)
    rows, columns = pairs[pair].T
    before = stakes[rows, columns]
    after = new[:, 0] if rules.table.kind == "stakes" else new[:, 0] - new[:, 1]
    reverses, sizes = np.sign(before) * after < 0, np.abs(new - olds[pair])
    step = _common_step(sizes)
    # The total, then the cells, then the outcomes that change. Each outweighs all of the next.
    costs = sizes.sum(axis=1) / step * cells.size + (sizes > 0).sum(axis=1)
    if len(cells) <= _MOST_WITH_OUTCOMES:
        costs = costs * len(pairs) + (np.sign(after) != np.sign(before))

    shares, kept = target / target.max(), np.where(free, 0, stakes)
    effects = effects_of(rows, columns, shares) * ((after - before) / step)
    needs = -stakes @ shares / step
    demands = [
        LinearConstraint(effects, np.where(target > 0, needs, -np.inf), needs),  # unthrown may lose
        LinearConstraint(sparse.eye_array(len(pairs), format="csc")[:, pair], 1, 1),
        LinearConstraint(after != 0, stakes.any() and not kept.any()),  # some win is left
    ]

    def choose(costs: Array | Marks, most_reversed: float) -> tuple[Marks, bool] | None:
        result = milp(
            costs,
            integrality=1,
            bounds=(0, 1),
            constraints=[*demands, LinearConstraint(reverses, 0, most_reversed)],
            options={"mip_rel_gap": 0, "time_limit": max(deadline - time.monotonic(), 0)},
        )
        if result.x is None and result.status != _INFEASIBLE:
            cause = f"no patch on the scale was found in {SECONDS} seconds"
            raise NoPatchError(cause, "evenly spaced")
        return None if result.x is None else (result.x > 0.5, result.success)

    if not (found := choose(costs, most_reversed=0)):
        if not kept.any() and len(set(pair[after == 0])) == len(pairs):
            raise NoPatchError("the only patch on the scale that reverses no winner is all draws")
        fewest = choose(reverses, math.inf)
        if not (found := fewest and choose(costs, reverses[fewest[0]].sum())):
            raise NoPatchError
    chosen, is_proven = found
    cells[rows[chosen], columns[chosen]], cells[columns[chosen], rows[chosen]] = new[chosen].T
    if not (patched := rules.with_cells(cells)).meets(dict(zip(rules.shapes, target, strict=True))):
        raise NoPatchError  # it was only within the solver's tolerance
    return patched, is_proven


def _ways(table: Table, scale: Scale, cell: float, mirror: float) -> Array:
    """A pair's cheapest two cells on the scale, for each stake that it could take."""
    old, new = np.array([cell, mirror]), np.reshape(np.meshgrid(scale, scale), (2, -1)).T
    largest = max(map(abs, [*scale, cell, mirror])) or 1

    def rounded(figures: Array) -> Array:
        return np.round(figures / largest, 12)

    if table.kind == "multipliers":  # a 0 is an immunity: none comes or goes
        new = np.where(old, new, 0)
        new = new[((new == 0) == (old == 0)).all(axis=1)]
    else:  # win rates that leave room for draws may go on doing so
        adds_up = (rounded(new.sum(axis=1) - [[_total(table)], [cell + mirror]]) == 0).any(axis=0)
        new = np.vstack([new[adds_up], [_total(table) / 2] * 2])
    if not len(new):
        raise NoPatchError
    new = np.where(rounded(new - old), new, old)
    # By the total, then by the cells that change. At a tie, a cell is lowered and not raised.
    total = rounded(np.abs(new - old).sum(axis=1))
    new = new[np.lexsort([new.sum(axis=1), (new != old).sum(axis=1), total])]
    return new[np.unique(rounded(new[:, 0] - new[:, 1]), return_index=True)[1]]


def _total(table: Table) -> float:
    """What a stake or a win rate and its mirror add up to."""
    return table.whole if table.kind == "win rates" else 0


def _common_step(sizes: Array) -> float:
    """What all the sizes are multiples of. The solver is far quicker with whole numbers."""
    largest = float(sizes.max()) or 1
    parts = (Fraction(size / largest).limit_denominator(_MOST_STEPS) for size in set(sizes.flat))
    return largest / min(math.lcm(*(part.denominator for part in parts)), _MOST_STEPS)
