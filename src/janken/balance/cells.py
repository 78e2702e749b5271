"""Between a table's own cells and the stakes that they give.

Arrays in this package are `[you][opponent]`, which is the transpose of `Rules.payoffs`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from janken.rules import Rules
from janken.rules.table import Kind

Array = NDArray[np.float64]
Marks = NDArray[np.bool_]

NOISE = 1e-13  # of the figures that a result was worked out from
_DIGITS = 14  # all that survive the arithmetic, so that 0.3 is not 0.30000000000000004


class Change(NamedTuple):
    """One cell to change, by its row and column in the table as it was written."""

    row: str
    column: str
    old: float
    new: float


def units_of(rules: Rules) -> Kind:
    """What the rules' table held: "multipliers", "win rates", or else plain "stakes"."""
    return rules.table.kind


def stakes_of(rules: Rules) -> Array:
    return np.array(rules.payoffs, dtype=float).T


def cells_of(rules: Rules) -> Array:
    return np.array(rules.table.cells, dtype=float)


def effects_of(rows: NDArray[np.intp], columns: NDArray[np.intp], mix: Array) -> sparse.csc_array:
    """What a unit more for each row against its column does to every shape's gain against a mix."""
    each = sparse.eye_array(len(mix), format="csc")
    return sparse.csc_array(each[:, rows] * mix[columns] - each[:, columns] * mix[rows])


def room_to_rise(rules: Rules) -> Array:
    """How far each stake can rise before a cell is impossible. Only win rates have an end."""
    cells, table = cells_of(rules), rules.table
    if table.kind != "win rates":
        return np.full_like(cells, np.inf)
    return 2 * np.minimum(table.whole - cells, cells.T)


def cells_for(rules: Rules, stakes: Array) -> Array:
    """The cells that give these stakes. A multiplier is lowered before its mirror is raised."""
    table = rules.table
    if table.kind == "stakes":
        return stakes
    cells, fall = cells_of(rules), stakes_of(rules) - stakes
    if table.kind == "win rates":
        rates = np.clip((cells + cells.T + stakes) / 2, 0, table.whole)
        return np.where(fall == 0, cells, rates)
    lowered = np.where(fall > 0, np.maximum(cells.T + stakes, 0), cells)
    return np.where((fall < 0) & (lowered.T == 0), stakes, lowered)


def tidied(rules: Rules, cells: Array) -> Array:
    """New cells for these rules, without the noise of the arithmetic that found them."""
    old = cells_of(rules)
    digits = [float(f"{cell:z.{_DIGITS}g}") for cell in cells.ravel().tolist()]
    cells = np.where(cells == old, old, np.reshape(digits, cells.shape))
    if rules.table.kind == "stakes":
        return cells
    cells[np.abs(cells) <= NOISE * old] = 0
    # Where two cells differ by rounding alone, a new one takes its mirror's figure.
    is_new, mirrors = cells != old, cells.T
    is_even = np.abs(cells - mirrors) <= NOISE * np.maximum(cells, mirrors)
    even = np.where(is_new.T, np.minimum(cells, mirrors), mirrors)
    return np.where(is_even & is_new, even, cells)


def changes(old: Rules, new: Rules) -> tuple[Change, ...]:
    """Row by row, as the table lies."""
    before, after = (cells_of(x).T if x.table.is_turned else cells_of(x) for x in (old, new))
    rows, columns = np.nonzero(before != after)
    names = np.array(old.shapes, dtype=object)
    parts = names[rows], names[columns], before[rows, columns], after[rows, columns]
    return tuple(map(Change._make, zip(*(part.tolist() for part in parts), strict=True)))
