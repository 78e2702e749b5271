"""The simplex method on one dense table, for two jobs that SciPy's solver does not suit.

With whole numbers it makes no rounding error, so it settles a mix that floating point leaves in
doubt. With floats it solves a small game in a fraction of the time that SciPy takes to set one up.
"""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

_NOISE = 1e-12
_MOST_EXACT_SHAPES = 101
_MOST_EXACT_WORK = 800_000_000  # bits of table, over all pivots: a few seconds

Array = NDArray[np.float64]


class TooHardError(Exception):
    """The exact answer would take too long."""


def quick_mix(stakes: Array) -> Array:
    """One mix that cannot be beaten, for `stakes[you][opponent]` from -1 to 1."""
    mix: Array = np.maximum(_Simplex(stakes).values()[: len(stakes)], 0)
    mix /= mix.sum()
    return mix


def exact_corners(stakes: Array) -> tuple[Array, Array]:
    """Mixes that reach the ends of every share and shortfall, and the shortfalls against each.

    The stakes count as the decimals that they were written in. Only the results are rounded.
    """
    if len(stakes) > _MOST_EXACT_SHAPES:
        raise TooHardError
    exact = [Fraction(repr(stake)) for stake in stakes.ravel().tolist()]
    multiple = math.lcm(*(stake.denominator for stake in exact))
    whole = np.array([int(stake * multiple) for stake in exact], dtype=object)
    mixes, slacks = np.hsplit(np.array(_Simplex(whole.reshape(stakes.shape)).ends()), 2)
    totals = mixes.sum(axis=1, keepdims=True)
    return (mixes / totals).astype(float), (slacks / (totals * multiple)).astype(float)


class _Simplex:
    """A corner of the mixes that cannot be beaten, which can move to the other corners.

    With the stakes shifted to be positive, those mixes are the x with the largest sum where
    `shifted @ x <= 1`. Variables from 0 are the shapes' x, and the next as many are their slacks.
    Each row gives one variable in terms of the columns' variables, which are 0 at this corner. The
    last row is the aim, the last column holds the values, and all is to be divided by `_divisor`.
    """

    def __init__(self, stakes: NDArray[Any]) -> None:
        """`stakes[you][opponent]` holds floats up to about 1, or Python's integers as objects."""
        size, self._is_exact = len(stakes), stakes.dtype == object
        self._table = np.ones((size + 1, size + 1), dtype=stakes.dtype)
        self._table[:-1, :-1] = stakes + 2 * stakes.max() + 1
        self._table[-1] = [-1] * size + [0]
        self._columns, self._rows = np.arange(size), np.arange(size, 2 * size)
        self._divisor: Any = 1
        self._work = 0
        self._climb()

    def values(self) -> NDArray[Any]:
        """All the variables at this corner, in proportion."""
        values = np.zeros(2 * len(self._rows), dtype=self._table.dtype)
        values[self._rows] = self._table[:-1, -1]
        return values

    def ends(self) -> list[NDArray[Any]]:
        """The corners at which each variable is least and greatest, among the unbeatable mixes."""
        costs_nothing = self._table[-1, :-1] == 0
        self._table = self._table[:, np.append(costs_nothing, True)]
        self._columns = self._columns[costs_nothing]
        corners = []
        for variable in range(2 * len(self._rows)):
            for way in (1, -1):
                aim = self._table[:-1][self._rows == variable].sum(axis=0)
                aim[:-1][self._columns == variable] = -self._divisor
                self._table[-1] = way * aim
                self._climb()
                corners.append(self.values())
        return corners

    def _climb(self) -> None:
        """Pivot until no column raises the aim, on the steepest while that makes headway.

        Otherwise take the first variable each time, which Bland showed never goes in a circle.
        """
        least, is_stalled = 0 if self._is_exact else _NOISE, False
        divide = np.frompyfunc(Fraction, 2, 1) if self._is_exact else np.divide
        while len(rising := np.flatnonzero(self._table[-1, :-1] < -least)):
            column = rising[(self._columns if is_stalled else self._table[-1])[rising].argmin()]
            rows = np.flatnonzero(self._table[:-1, column] > least)
            room = divide(self._table[rows, -1], self._table[rows, column])
            tightest, is_stalled = rows[room == room.min()], room.min() <= least
            self._pivot(tightest[self._rows[tightest].argmin()], column)

    def _pivot(self, row: int, column: int) -> None:
        across, down = self._table[row], self._table[:, column]
        pivot = across[column]
        table = self._table * pivot - np.outer(down, across)
        if self._is_exact:  # Bareiss's method: this division never leaves a remainder
            table //= self._divisor
        table[row], table[:, column], table[row, column] = across, -down, self._divisor
        self._rows[row], self._columns[column] = self._columns[column], self._rows[row]
        if not self._is_exact:
            self._table = table / pivot
            return
        self._table, self._divisor = table, pivot
        self._work += table.size * (pivot.bit_length() + 100)
        if self._work > _MOST_EXACT_WORK:
            raise TooHardError
