"""The mix of shapes that cannot be beaten.

A game may have many such mixes. An interior point method ends in the middle of them, where each
shape is either in the mix or loses against it. So the shapes that lose are exactly those that no
equilibrium uses, and one linear programme finds both.

That programme works in floating point. Where rounding may have decided which shapes are in the mix,
the game is solved again in exact fractions.
"""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import OptimizeWarning, linprog

from janken.errors import JankenError
from janken.rules.simplex import TooHardError, exact_corners

_TOLERANCE = 1e-9
_NOISE = 1e-13
_SINGULAR = 1e-5  # of the largest singular value
_CLEAR = 1e-7  # _NOISE / _SINGULAR, and ten times more
_WIDE = 1000  # the largest stake over the smallest
_SCALING_STEPS = 20

Array = NDArray[np.float64]


class Solution(NamedTuple):
    """Each shape's share, and what it gains against that mix."""

    mix: list[float]
    gains: list[float]
    is_sure: bool = True  # that the shapes which lose are those that no equilibrium uses
    ranges: list[tuple[float, float]] | None = None  # if they came with it


def solve(payoffs: Sequence[Sequence[float]]) -> Solution:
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
    if fits and (is_rounded or _is_clear_cut(scaled, mix / weights)):
        return Solution(mix.tolist(), losses.tolist())

    try:
        mixes, shortfalls = exact_corners(written)
    except TooHardError:
        return Solution(mix.tolist(), losses.tolist(), fits and sizes[-1] < _WIDE * sizes[0])
    least, greatest = mixes.min(axis=0), mixes.max(axis=0)
    if not (fits and (used == (greatest > 0)).all()):
        mix, losses = mixes.mean(axis=0), 0 - shortfalls.mean(axis=0)
    ends = (np.where(least == greatest, mix, end).tolist() for end in (least, greatest))
    return Solution(mix.tolist(), losses.tolist(), True, list(zip(*ends, strict=True)))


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
    size = len(stakes)
    with warnings.catch_warnings():
        # SciPy warns that it hands `run_crossover` to HiGHS unread.
        warnings.filterwarnings("ignore", "Unrecognized options", OptimizeWarning)
        result = linprog(
            -np.ones(size),
            A_ub=stakes.round(12) + 1,  # rounded, so that any multiple of a game gives the same
            b_ub=np.ones(size),
            method="highs-ipm",
            options={"presolve": False, "run_crossover": "off", "ipm_optimality_tolerance": 1e-12},
        )
    if not result.success:
        raise JankenError(f"SciPy found no equilibrium for these rules: {result.message}")
    mix: Array = np.maximum(result.x, 0) / result.x.sum()
    return mix


def _polished(stakes: Array, rough: Array) -> Array:
    """The nearest mix in which losing shapes have no share and the rest break exactly even."""
    used = rough > -(stakes @ rough)
    among = stakes[np.ix_(used, used)]
    error = np.linalg.lstsq(among, among @ rough[used], rcond=1e-10)[0]
    mix = np.zeros_like(rough)
    mix[used] = np.maximum(rough[used] - error, 0)
    if mix.sum() > 0.5 and (stakes @ mix).max() <= max((stakes @ rough).max(), _NOISE):
        return mix
    return np.where(used | (rough > _TOLERANCE), rough, 0)  # some shares are too small to tell
