"""The least change that keeps every cell on a scale, such as 0.5, 1 and 2.

This is one integer programme. Each way in which a pair could be rewritten is a variable of 0 or 1,
and a pair takes at most one. The cost is the total change to the cells, and then their number.
"""

import math
import time
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cache, partial
from itertools import product
from typing import Literal, NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import LinearConstraint, milp

from janken.balance.cells import Array, Marks
from janken.errors import InputError
from janken.rules import Rules, Table
from janken.rules.table import less
from janken.rules.targets import read_number
from janken.text import quote

SECONDS = 15
_MOST_VALUES = 20
_MOST_VALUES_GIVEN = 101
_CELLS_TO_A_VALUE = 3
_MOST_WAYS = 70_000  # with more, the solver overruns its time before it has begun to search
_MOST_STEPS = 10_000  # in the largest change: totals less than a step apart may count as equal
_MOST_WITH_OUTCOMES = 30  # shapes: past that, the last tie is not worth the time
_INFEASIBLE = 2

Scale = tuple[float, ...]
Reason = Literal["none", "draws", "time", "size"]


class NoPatchError(Exception):
    """There is no patch on the scale, or only one of draws, or the search was past its limits."""

    def __init__(self, reason: Reason) -> None:
        self.reason = reason


class Patch(NamedTuple):
    cells: Array
    is_proven_least: bool


def scale_of(rules: Rules) -> Scale | None:
    """The few values that a table's cells use, or None if they use too many to be a scale."""
    cells = np.array(rules.table.cells, dtype=float)
    cells = cells[~np.eye(len(cells), dtype=bool)]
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
        "stakes": (-math.inf, math.inf, "a number"),
        "multipliers": (0, math.inf, "a multiplier, from 0 up"),
        "win rates": (0, table.whole, f"a win rate, from 0 to {table.whole:g} or from 0% to 100%"),
    }[table.kind]
    scale = set()
    for item in items:
        value = read_number(item, table.whole)
        if value is None or not (math.isfinite(value) and least <= value <= greatest):
            raise InputError(f"each value must be {wanted}, and {quote(str(item))} is not")
        scale |= {value, less(_total(table), value)} if table.fixes_mirror else {value}
    return tuple(sorted(scale))


def least_change(table: Table, scale: Scale, target: Array, free: Marks) -> Patch:
    """The new cells. Only the pairs marked in `free` change, and all of those end on the scale."""
    programme = _Programme(table, scale, target, free)
    try:
        return programme.patch(most_reversed=0)
    except NoPatchError as error:
        if error.reason != "none":
            raise
        if programme.allows_all_draws:
            raise NoPatchError("draws") from None
    return programme.patch(programme.fewest_reversed())


class _Programme:
    """The ways to rewrite each pair, and what a choice of them must achieve."""

    def __init__(self, table: Table, scale: Scale, target: Array, free: Marks) -> None:
        self._deadline = time.monotonic() + SECONDS
        self._cells = cells = np.array(table.cells, dtype=float)
        pairs = np.argwhere(np.triu(free, 1))
        olds = np.column_stack([cells[*pairs.T], cells.T[*pairs.T]])
        rewrites = cache(partial(_rewrites, table, scale))
        ways, counts, in_all = [], [], 0
        for old in olds.tolist():
            ways.append(rewrites(*old))
            counts.append(len(ways[-1].others))
            in_all += counts[-1]
            if in_all > _MOST_WAYS or time.monotonic() > self._deadline:
                raise NoPatchError("size" if in_all > _MOST_WAYS else "time")
        if not in_all:
            raise NoPatchError("none")

        # From here on, an array has one entry for each way.
        pair, way = np.repeat(np.arange(len(pairs)), counts), np.arange(in_all)
        self._rows, self._columns = rows, columns = pairs[pair].T
        self._new = np.array([new for each in ways for new in each.others])
        stakes, per_stake = np.array(table.stakes()), 2 if table.kind == "stakes" else 1
        before, after = stakes[rows, columns], np.subtract(*self._new.T) / per_stake
        self._reverses = before * after < 0
        self.allows_all_draws = len(set(pair[(after == 0) & (before != 0)])) == (stakes > 0).sum()

        sizes = np.abs(self._new - olds[pair])
        step = _common_step(sizes)
        # The total, then the cells, then the outcomes that change. Each outweighs all of the next.
        self._costs = sizes.sum(axis=1) / step * cells.size + (sizes > 0).sum(axis=1)
        if len(cells) <= _MOST_WITH_OUTCOMES:
            self._costs = self._costs * len(pairs) + (np.sign(after) != np.sign(before))

        shares, growth = target / target.max(), (after - before) / step
        effects = np.concatenate([growth * shares[columns], -growth * shares[rows]])
        places = np.concatenate([rows, columns]), np.tile(way, 2)
        needs = -stakes @ shares / step
        self._demands = [
            LinearConstraint(  # a shape with no share may lose against the target
                sparse.csc_array((effects, places), shape=(len(cells), len(way))),
                np.where(target > 0, needs, -np.inf),
                needs,
            ),
            LinearConstraint(
                sparse.csc_array((np.ones(len(way)), (pair, way)), shape=(len(pairs), len(way))),
                [not each.may_stay for each in ways],
                1,
            ),
            LinearConstraint((after != 0) * 1 - (before != 0), 1 - (stakes > 0).sum()),  # a win
        ]

    def fewest_reversed(self) -> int:
        """How many winners must change."""
        return int(self._reverses[self._choose(self._reverses, math.inf)[0]].sum())

    def patch(self, most_reversed: int) -> Patch:
        chosen, is_proven = self._choose(self._costs, most_reversed)
        cells, rows, columns = self._cells.copy(), self._rows[chosen], self._columns[chosen]
        cells[rows, columns], cells[columns, rows] = self._new[chosen].T
        return Patch(cells, is_proven)

    def _choose(self, costs: Array | Marks, most_reversed: float) -> tuple[Marks, bool]:
        result = milp(
            costs,
            integrality=1,
            bounds=(0, 1),
            constraints=[*self._demands, LinearConstraint(self._reverses, 0, most_reversed)],
            options={"mip_rel_gap": 0, "time_limit": max(self._deadline - time.monotonic(), 0)},
        )
        if result.x is None:
            raise NoPatchError("none" if result.status == _INFEASIBLE else "time")
        return result.x > 0.5, result.success


class _Rewrites(NamedTuple):
    may_stay: bool
    others: list[tuple[float, float]]


def is_on(scale: Scale, table: Table, free: Marks) -> bool:
    """Whether all the pairs marked in `free` are on the scale already."""
    cells = np.array(table.cells)
    pairs = set(zip(cells[free].tolist(), cells.T[free].tolist(), strict=True))
    return all(_rewrites(table, scale, *pair).may_stay for pair in pairs)


def _rewrites(table: Table, scale: Scale, cell: float, mirror: float) -> _Rewrites:
    """A pair's cheapest cells on the scale, for each stake that it could take."""

    def upheaval(new: tuple[float, float]) -> tuple[float, int, float]:
        """The total, then the cells that change. At a tie, a cell is lowered and not raised."""
        sizes = abs(less(new[0], cell)), abs(less(new[1], mirror))
        return less(sizes[0], -sizes[1]), sum(map(bool, sizes)), sum(new)

    cheapest: dict[float, tuple[float, float]] = {}
    for new in sorted(_on_the_scale(table, scale, cell, mirror), key=upheaval):
        cheapest.setdefault(less(*new), new)
    others = [new for new in cheapest.values() if upheaval(new)[0]]
    return _Rewrites(len(others) < len(cheapest), others)


def _on_the_scale(
    table: Table, scale: Scale, cell: float, mirror: float
) -> Iterable[tuple[float, float]]:
    """The cells that a pair may have. A multiplier of 0 is an immunity: none comes or goes."""
    if table.kind == "multipliers":
        values = [value for value in scale if value]
        return product(values if cell else [0.0], values if mirror else [0.0])
    whole = _total(table)
    totals = whole, less(cell, -mirror)  # win rates that leave room for draws may go on doing so
    pairs = [(one, other) for one in scale for other in scale if less(one, -other) in totals]
    return [*pairs, (whole / 2, whole / 2)]


def _total(table: Table) -> float:
    """What a stake or a win rate and its mirror add up to."""
    return table.whole if table.kind == "win rates" else 0


def _common_step(sizes: Array) -> float:
    """What all the sizes are multiples of. The solver is far quicker with whole numbers."""
    parts = [
        Fraction(size).limit_denominator(_MOST_STEPS) for size in set(sizes.flat / sizes.max())
    ]
    return float(sizes.max() / min(math.lcm(*(part.denominator for part in parts)), _MOST_STEPS))
