"""The mix of shapes that cannot be beaten.

A game may have many such mixes. An interior point method ends in the middle of them, where each
shape is either in the mix or loses against it. So the shapes that lose are exactly those that no
equilibrium uses, and one linear programme finds both.
"""

import warnings
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import OptimizeWarning, linprog

from janken.errors import JankenError

TOLERANCE = 1e-9  # of the largest stake: a smaller loss counts as none
_ROUGH_TOLERANCE = 1e-6  # in its place, where the mix is not exact to the last digits
_NOISE = 1e-13
_SCALING_STEPS = 20

Array = NDArray[np.float64]


def solve(payoffs: Sequence[Sequence[float]]) -> tuple[list[float], list[float]]:
    """Each shape's share, and what it gains against that mix, from `payoffs[opponent][you]`."""
    stakes = np.array(payoffs, dtype=float).T
    largest = np.abs(stakes).max()
    stakes /= largest
    weights = _weights(stakes)
    scaled = stakes * np.outer(weights, weights)
    scaled /= np.abs(scaled).max()
    mix = weights * _polished(scaled, _interior_point(scaled))
    mix /= mix.sum()
    gains = stakes @ mix
    tolerance = TOLERANCE if gains.max() <= _NOISE else _ROUGH_TOLERANCE
    gains[(gains > -tolerance) | (mix > 0)] = 0
    return mix.tolist(), (gains * largest).tolist()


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
    return np.where(used | (rough > TOLERANCE), rough, 0)  # some shares are too small to tell
