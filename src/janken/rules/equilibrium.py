"""The mix of shapes that cannot be beaten.

A game may have many such mixes. By Tucker's theorem on skew-symmetric matrices, one of them
splits the shapes cleanly: each shape is either in the mix, or loses against it. The shapes
that lose are exactly those that no equilibrium uses, so one linear programme finds both.
"""

from collections.abc import Sequence

import highspy
import numpy as np

from janken.errors import JankenError

TOLERANCE = 1e-9


def solve(payoffs: Sequence[Sequence[float]]) -> tuple[list[float], list[bool]]:
    """Each shape's share, and whether it loses against that mix.

    `payoffs[opponent][you]` is your stake.
    """
    against = np.array(payoffs, dtype=float).T
    against /= np.abs(against).max()
    size = len(against)
    shares = np.arange(size, dtype=np.int32)
    losses = shares + size
    margin = 2 * size

    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 1)  # a pool of threads would not survive a fork
    solver.setOptionValue("solver", "ipm")
    solver.setOptionValue("primal_feasibility_tolerance", TOLERANCE)
    solver.addVars(margin + 1, np.zeros(margin + 1), np.full(margin + 1, highspy.kHighsInf))
    solver.changeColCost(margin, -1)  # maximise the margin

    # The shares are scaled to a mean of 1, which keeps them well above the solver's tolerance.
    solver.addRow(size, size, size, shares, np.ones(size))
    for shape in range(size):
        # What a shape gains against the mix is minus its loss, and so never above zero.
        columns = np.append(shares, losses[shape])
        solver.addRow(0, 0, size + 1, columns, np.append(against[shape], 1))
        # Its share or its loss reaches the margin.
        columns = np.array([shape, losses[shape], margin], dtype=np.int32)
        solver.addRow(0, highspy.kHighsInf, 3, columns, np.array([1.0, 1.0, -1.0]))

    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        raise JankenError("HiGHS found no equilibrium for these rules")
    mix = np.array(solver.getSolution().col_value[:size])
    mix[mix < TOLERANCE] = 0
    mix /= mix.sum()
    return mix.tolist(), (against @ mix < -TOLERANCE).tolist()
