"""The mix of shapes that cannot be beaten, and how far its shares can vary.

A game may have many such mixes. An interior point method ends in the middle of them, where each
shape is either in the mix or loses against it. So the shapes that lose are exactly those that no
equilibrium uses, and one linear programme finds both.

That programme works in floating point. Where rounding may have decided which shapes are in the mix,
the game is solved again in exact fractions.
"""

import math
import warnings
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from janken.errors import JankenError

_TOLERANCE = 1e-9
_NOISE = 1e-13
_SINGULAR = 1e-5  # of the largest singular value
_CLEAR = 1e-7  # _NOISE / _SINGULAR, and ten times more
_FLAT = 1e-10  # of the largest singular value: a direction that changes no gain
_NARROW, _WIDE = 10, 1000  # the largest stake over the smallest
_SCALING_STEPS = 20
_MOST_EXACT = 101  # shapes
_MOST_WORK = 2_500_000_000  # bits of table, over all pivots: a few seconds

Array = NDArray[np.float64]
Payoffs = Sequence[Sequence[float]]


class Solution(NamedTuple):
    """Each shape's share, and what it gains against that mix."""

    mix: list[float]
    gains: list[float]
    is_sure: bool = True  # that the shapes which lose are those that no equilibrium uses


def solve(payoffs: Payoffs) -> Solution:
    """The solution of `payoffs[opponent][you]`."""
    written = np.array(payoffs, dtype=float).T
    largest = np.abs(written).max()
    stakes = written / largest
    weights = _weights(stakes)
    scaled = stakes * np.outer(weights, weights)
    scaled /= np.abs(scaled).max()
    mix = weights * _polished(scaled, _interior_point(scaled))
    mix /= mix.sum()
    used, gains, at_stake = mix > 0, stakes @ mix, np.abs(stakes) @ mix
    losses = np.where(used, 0, np.minimum(gains, 0) * largest)

    # Stakes that were worked out, such as thirds, are rounded: fractions would judge the rounding.
    sizes = np.unique(written[written > 0])
    is_rounded = any(float(f"{size:.11g}") != size for size in sizes.tolist())
    breaks_even = np.abs(gains) <= (_TOLERANCE if is_rounded else _NOISE) * at_stake
    fits = bool(np.where(used, breaks_even, gains < -_TOLERANCE * at_stake).all())
    spread = sizes[-1] / sizes[0]
    if fits and (is_rounded or spread <= _NARROW or _is_clear_cut(scaled, mix / weights)):
        return Solution(mix.tolist(), losses.tolist())
    exact = _exact_mix(written)
    if exact and not (fits and (used == np.greater(exact[0], 0)).all()):
        return Solution(*exact)
    return Solution(mix.tolist(), losses.tolist(), bool(exact or (fits and spread < _WIDE)))


def share_ranges(payoffs: Payoffs, shares: list[float]) -> list[tuple[float, float]]:
    """Each shape's least and greatest share. `shares` uses every shape that any mix does.

    In all of them those shapes break exactly even. Such equations mostly leave one mix. Where they
    leave more, two small linear programmes find each shape's ends.
    """
    mix, used, ranges = np.array(shares), np.flatnonzero(shares), [(x, x) for x in shares]
    # Each shape's gain, scaled on its own so that small stakes count as much as large ones.
    gains = np.array(payoffs, dtype=float).T[:, used]
    largest = np.abs(gains).max(axis=1, keepdims=True)
    gains /= np.where(largest, largest, 1)
    _, sizes, directions = np.linalg.svd(np.vstack([gains[used], np.ones(len(used))]))
    leeway = directions[sizes < _FLAT * sizes[0]].T  # the moves that keep those equations
    # No share may fall below 0, and no other shape may come to gain.
    limits = np.vstack([-np.eye(len(used)), gains[mix == 0]])
    effects, slack = limits @ leeway, np.maximum(-limits @ mix[used], 0)
    for place, moves in zip(used, leeway, strict=True):
        if (np.abs(moves) > _FLAT).any():
            steps = [_lowest(way * moves, effects, slack, bounds=(-2, 2)) for way in (1, -1)]
            ends = [*np.maximum(mix[place] + steps @ moves, 0).round(9), mix[place]]
            ranges[place] = float(min(ends)), float(max(ends))
    return ranges


def _is_clear_cut(stakes: Array, mix: Array) -> bool:
    """Whether this is the only mix, and each share or loss is far larger than any rounding."""
    sizes = np.linalg.svd(stakes[np.ix_(mix > 0, mix > 0)], compute_uv=False)
    is_the_only_one = (sizes <= _SINGULAR * sizes[0]).sum() == 1
    return bool(is_the_only_one and (mix - stakes @ mix).min() > _CLEAR * mix.sum())


def _weights(stakes: Array) -> Array:
    """A weight for each shape's row and column, which brings stakes of all sizes together.

    The weighted game's equilibria, times the weights, are those of the game itself. Without
    this, a share of a billionth would be lost below the solver's tolerance.
    """
    sizes = np.abs(stakes)
    weights = np.ones(len(stakes))
    for _ in range(_SCALING_STEPS):
        totals = weights * (sizes @ weights)
        weights /= np.sqrt(np.where(totals > _NOISE, totals, 1))
    return weights


def _interior_point(stakes: Array) -> Array:
    """The largest sum of x where (stakes + 1) x <= 1. The worst losses become zeros: less work."""
    ones, limits = np.ones(len(stakes)), stakes.round(12) + 1  # so any multiple gives the same
    options = {"presolve": False, "run_crossover": "off", "ipm_optimality_tolerance": 1e-12}
    found = _lowest(-ones, limits, ones, method="highs-ipm", options=options)
    return np.asarray(np.maximum(found, 0) / found.sum())


def _lowest(costs: Array, limits: Array, most: Array, **settings: Any) -> Array:
    """The x with the lowest cost, where `limits @ x <= most`."""
    from scipy.optimize import OptimizeWarning, linprog  # most balanced games never need it

    with warnings.catch_warnings():
        # SciPy warns that it hands `run_crossover` to HiGHS unread.
        warnings.filterwarnings("ignore", "Unrecognized options", OptimizeWarning)
        result = linprog(costs, limits, most, **settings)
    if not result.success:
        raise JankenError(f"SciPy found no equilibrium for these rules: {result.message}")
    return np.asarray(result.x)


def _polished(stakes: Array, rough: Array) -> Array:
    """The nearest mix in which losing shapes have no share and the rest break exactly even."""
    used = rough > -(stakes @ rough)
    among = stakes[np.ix_(used, used)]
    error = np.linalg.lstsq(among, among @ rough[used], rcond=_FLAT)[0]
    mix = np.zeros_like(rough)
    mix[used] = np.maximum(rough[used] - error, 0)
    if mix.sum() > 0.5 and (stakes @ mix).max() <= max((stakes @ rough).max(), _NOISE):
        return mix
    return np.where(used | (rough > _TOLERANCE), rough, 0)  # some shares are too small to tell


def _exact_mix(stakes: Array) -> tuple[list[float], list[float]] | None:
    """A mix of all the shapes that any uses, and the gains against it. None if that takes too long.

    Tucker showed that every such game has shares x and shortfalls s = -stakes @ x, none of them
    negative, where each shape has one or the other: x + s >= 1. The dual simplex method finds them.
    The stakes count as the decimals that they were written in. Only the results are rounded.
    """
    if (size := len(stakes)) > _MOST_EXACT:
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
