"""Means with 95% intervals.

The opponents are fixed, so only the spread between repeats of the same pairing is noise. The
interval is Student's, with Welch and Satterthwaite's degrees of freedom over the pairings.
"""

import math
from collections.abc import Sequence
from statistics import fmean, variance
from typing import NamedTuple

_CONFIDENCE = 0.95


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


def estimate(pairings: Sequence[Sequence[float]], limit: float) -> Estimate:
    """The mean of equally many results from each pairing, all within `limit` of zero."""
    mean = fmean(net for nets in pairings for net in nets)
    repeats = len(pairings[0])
    if repeats < 2:  # one match shows nothing of the spread
        return Estimate(mean, float(-limit), float(limit))
    variances = [variance(nets) for nets in pairings]
    if not any(variances):
        return Estimate(mean, mean, mean)
    from scipy.special import stdtrit

    total = math.fsum(variances)
    freedom = (repeats - 1) / math.fsum((v / total) ** 2 for v in variances)
    error = math.sqrt(total / repeats) / len(pairings)
    margin = float(stdtrit(int(freedom + 1e-9), (1 + _CONFIDENCE) / 2)) * error
    return Estimate(mean, max(mean - margin, float(-limit)), min(mean + margin, float(limit)))


def unseen_share(repeats: int) -> float:
    """How common an outcome can be, and still have a 5% chance of showing in no repeat."""
    return 1 - math.pow(1 - _CONFIDENCE, 1 / repeats)
