"""The least total change to the stakes after which no shape gains against the target.

With stakes A and target p, the changes D must give (A + D) p = 0, which is linear in D. Each pair
can change in three ways, each a variable from 0 up: its win grows, its win shrinks as far as a
draw, or it goes on past the draw and is reversed. The simplex method ends at a corner, where few
variables are in use. Many corners tie, so a small game is solved several times, with the ties
broken in different ways, and the plainest answer is kept.
"""

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import csc_array, hstack

from janken.balance.cells import NOISE, Array, Marks, effects_of
from janken.errors import JankenError

_TOLERANCE = 1e-10  # the finest that the solver takes
_INFEASIBLE = 2
_TIE_BREAK = 1e-8  # of a change's cost
_MOST_TRIES = 40
_PAIRS_IN_ALL_TRIES = 8000


def least_change(stakes: Array, room: Array, target: Array, free: Marks) -> Array | None:
    """The new stakes, or None if there are none. Only the pairs marked in `free` change.

    `room` is how far each stake can rise.
    """
    pairs = np.argwhere(np.triu(free, 1)).T
    winners, losers = np.where(stakes[*pairs] >= 0, pairs, pairs[::-1])
    wins = stakes[winners, losers]
    most_growth, most_fall = room[winners, losers], room[losers, winners]
    effects = effects_of(winners, losers, target)
    gains = np.where(free.any(axis=1), stakes @ target, 0)
    if (growth := _solve(effects, gains, target, wins, most_growth, most_fall)) is None:
        return None

    new = _grown(wins, growth)
    result = stakes.copy()
    result[winners, losers], result[losers, winners] = new, -new

    # The solver's rounding is a part of the old stakes, which may dwarf the new. Take it out.
    is_loose = (growth != 0) & (new != 0) & (-most_fall < growth) & (growth < most_growth)
    must_be_even = np.flatnonzero(free.any(axis=1) & (target > 0))
    loose_effects = effects[:, is_loose].toarray()[must_be_even]
    new[is_loose] -= np.linalg.lstsq(loose_effects, (result @ target)[must_be_even], rcond=None)[0]
    result[winners, losers], result[losers, winners] = new, -new
    return result


def _grown(wins: Array, growth: Array) -> Array:
    """A win that shrinks to mere rounding is a draw."""
    is_erased = (growth != 0) & (np.abs(wins + growth) <= NOISE * wins.max())
    return np.where(is_erased, 0, wins + growth)


def _solve(
    effects: csc_array, gains: Array, target: Array, wins: Array, most_up: Array, most_down: Array
) -> Array | None:
    """How much each pair's win grows: with no reversal, or else with the least that will do."""
    unit = np.abs(gains).max() / target.max()
    ways = hstack([effects, -effects, -effects], format="csr") / target.max()
    needs = -gains / target.max() / unit
    is_thrown = target > 0  # any other shape may lose against the target

    def programme(costs: Array, most_reversed: Array) -> Array | None:
        limits = np.concatenate([most_up, wins, most_reversed]) / unit
        result = linprog(
            costs,
            A_ub=ways[~is_thrown],
            b_ub=needs[~is_thrown],
            A_eq=ways[is_thrown],
            b_eq=needs[is_thrown],
            bounds=np.column_stack([np.zeros_like(limits), limits]),
            method="highs-ds",
            options={
                "presolve": False,
                "primal_feasibility_tolerance": _TOLERANCE,
                "dual_feasibility_tolerance": _TOLERANCE,
            },
        )
        if not result.success and result.status != _INFEASIBLE:
            raise JankenError(f"SciPy could not balance these rules: {result.message}")
        return np.where(result.x > NOISE, result.x * unit, 0) if result.success else None

    total, zeros, is_draw = np.ones(3 * len(wins)), np.zeros_like(wins), wins == 0
    past_a_draw = np.maximum(most_down - wins, 0)
    allowed = np.where(is_draw, past_a_draw, 0)  # a draw may go either way, and reverses nothing
    first = programme(total, allowed)
    if first is None:
        first = programme(np.concatenate([zeros, zeros, ~is_draw]), past_a_draw)
        if first is None:
            return None
        allowed = np.where(np.split(first, 3)[2] > 0, past_a_draw, allowed)

    def growth(amounts: Array) -> Array:
        grown, shrunk, reversed_by = amounts.reshape(3, -1)
        return np.asarray(grown - shrunk - reversed_by)

    def upheaval(change: Array) -> tuple[float, int, int, float]:
        """The total, then the pairs that change, those whose outcome does, and the largest."""
        outcomes = np.sign(_grown(wins, change)) != np.sign(wins)
        sizes = np.abs(change)
        return float(f"{sizes.sum():.9g}"), int((sizes > 0).sum()), int(outcomes.sum()), sizes.max()

    answers: list[Array | None] = [first]
    if allowed[~is_draw].any():  # the first answer reverses least, but took no care of the total
        answers.append(programme(total, allowed))
    # To break ties, prefer a pair between two shapes whose gains cancel: it settles both at once.
    misfits = np.tile(np.abs(abs(effects).sign().T @ (gains * target)), 3)
    misfits /= np.abs(gains * target).max() or 1
    chance = np.random.default_rng(0)
    for _ in range(min(_MOST_TRIES, len(wins), _PAIRS_IN_ALL_TRIES // len(wins))):
        reluctance = np.sqrt(misfits) + chance.random(len(total))
        answers.append(programme(total + _TIE_BREAK * reluctance, allowed))
    return min((growth(answer) for answer in answers if answer is not None), key=upheaval)
