"""How far a table of results can be trusted, given the number of games behind each cell.

With an even prior, a pair's true win rate follows Beta(wins + 1, losses + 1). Each sample draws all
the rates, which makes one game that the results allow, and solves it.
"""

from collections.abc import Callable
from typing import TypedDict

import numpy as np
from scipy.optimize import nnls
from scipy.special import chdtrc

from janken.rules.equilibrium import Array
from janken.rules.table import Table

MOST_SAMPLED = 200  # shapes, for which there is time for 100 samples
UNLIKELY = 0.05
_SAMPLES = 1000
_MOST_WORK = 100 * MOST_SAMPLED**3  # a sample's time grows as the cube of the shapes
_DIGITS = 9  # of a share: the rest is rounding
_DEVIATIONS = 1.645  # a normal error passes this many with a chance of `UNLIKELY`

Progress = Callable[[int, int], object]


class Confidence(TypedDict):
    """A shape's games, a 90% interval for its share, and its chance of being in the mix."""

    games: int
    low: float
    high: float
    in_mix: float


def sample(table: Table, progress: Progress | None) -> dict[str, Confidence] | None:
    """Each shape's confidence, for a table with counts. None if it has too many shapes."""
    size = len(table.shapes)
    if size > MOST_SAMPLED:
        return None
    wins, losses, decided = _counts(table)
    chance, mixes = np.random.default_rng(0), np.empty((min(_SAMPLES, _MOST_WORK // size**3), size))
    for done, mix in enumerate(mixes, 1):
        stakes = np.triu(decided * (2 * chance.beta(wins, losses) - 1), 1)
        mix[:] = quick_mix(stakes - stakes.T)
        if progress:
            progress(done, len(mixes))
    games = (wins + losses - 2 + np.array(table.draws)).sum(axis=1).round().astype(int)
    figures = games, *np.quantile(mixes, [UNLIKELY, 1 - UNLIKELY], axis=0), (mixes > 0).mean(axis=0)
    rows = zip(table.shapes, *(figure.tolist() for figure in figures), strict=True)
    return {
        shape: Confidence(games=played, low=low, high=high, in_mix=in_mix)
        for shape, played, low, high, in_mix in rows
    }


def quick_mix(stakes: Array) -> Array:
    """One mix that cannot be beaten, in a fraction of the time that `linprog` takes to start.

    Against it each shape's gain and shortfall add up to 0, and no share or shortfall is negative.
    """
    size = len(stakes)
    equations = np.block([[stakes / np.abs(stakes).max(), np.eye(size)], [np.repeat([1, 0], size)]])
    mix: Array = nnls(equations, np.eye(size + 1)[-1], maxiter=100 * size)[0][:size]
    return mix.round(_DIGITS)


def surely_gain(table: Table) -> set[str]:
    """The shapes that gain against a random opponent by more than chance explains."""
    gains, spread = _gains(table, np.ones(len(table.shapes)))
    is_sure = gains > _DEVIATIONS * np.sqrt(spread.diagonal())
    return {shape for shape, sure in zip(table.shapes, is_sure, strict=True) if sure}


def is_within_noise(table: Table, target: dict[str, float]) -> bool:
    """Whether a game that meets the target could well give these results, by a chi-squared test."""
    mix = np.array(list(target.values()))
    gains, spread = _gains(table, mix)
    matters = (mix > 0) | (gains > 0)  # a shape with no share may lose
    gains, spread = gains[matters], spread[np.ix_(matters, matters)]
    weighted, _, freedom, _ = np.linalg.lstsq(spread, gains, rcond=None)
    return not freedom or bool(chdtrc(freedom, gains @ weighted) > UNLIKELY)


def _gains(table: Table, mix: Array) -> tuple[Array, Array]:
    """What each shape is expected to gain against a mix, and the covariance of those gains."""
    wins, losses, decided = _counts(table)
    stakes = (wins - losses) / (wins + losses)
    variances = decided**2 * (1 - stakes**2) / (wins + losses + 1)
    np.fill_diagonal(variances, 0)
    return decided * stakes @ mix, np.diag(variances @ mix**2) - variances * np.outer(mix, mix)


def _counts(table: Table) -> tuple[Array, Array, Array]:
    """Each pair's wins and losses, with one more of each, and the part of its games not drawn."""
    wins = np.array(table.wins) + 1
    return wins, wins.T, (wins + wins.T) / (wins + wins.T + np.array(table.draws))
