"""A mix in exact fractions, for a game that floating point leaves in doubt.

Tucker showed that every such game has shares x and shortfalls s = -stakes @ x, none of them
negative, where each shape has one or the other: x + s >= 1. The dual simplex method finds them.
"""

import math
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

_MOST_SHAPES = 101
_MOST_WORK = 2_500_000_000  # bits of table, over all pivots: a few seconds


def exact_mix(stakes: NDArray[np.float64]) -> tuple[list[float], list[float]] | None:
    """A mix of all the shapes that any uses, and the gains against it. None if that takes too long.

    The stakes count as the decimals that they were written in. Only the results are rounded.
    """
    if (size := len(stakes)) > _MOST_SHAPES:
        return None
    exact = np.array([[Fraction(repr(stake)) for stake in row] for row in stakes.tolist()])
    whole = exact * math.lcm(*(stake.denominator for stake in exact.flat)) // 1

    # A row, over `divisor`, gives one variable in terms of the columns' variables and a constant.
    # The shares are variables 0 to size - 1. The last row is their sum, which is kept least.
    table = np.zeros((2 * size + 1, size + 1), dtype=object)
    table[:, :-1] = np.vstack([-whole, np.eye(size, dtype=object) - whole, [1] * size])
    table[size:-1, -1] = -1
    columns, rows, divisor, work = np.arange(size), np.arange(size, 3 * size), 1, 0
    while len(negative := np.flatnonzero(table[:-1, -1] < 0)):
        # Bland's rule, of the first variable at each choice, never goes in a circle.
        across = table[row := negative[rows[negative].argmin()]]
        raising = np.flatnonzero(across[:-1] > 0)
        *_, column = min((Fraction(table[-1, c], across[c]), columns[c], c) for c in raising)
        down, pivot = table[:, column], across[column]
        table = (table * pivot - np.outer(down, across)) // divisor  # Bareiss: no remainder
        table[row], table[:, column], table[row, column] = -across, down, divisor
        rows[row], columns[column], divisor = columns[column], rows[row], pivot
        if (work := work + table.size * (pivot.bit_length() + 100)) > _MOST_WORK:
            return None

    shares = np.zeros(size, dtype=object)
    shares[rows[rows < size]] = table[:-1, -1][rows < size]
    mix = shares * Fraction(1, shares.sum())
    return list(map(float, mix)), list(map(float, exact @ mix))
