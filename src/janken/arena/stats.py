"""Means with 95% intervals.

The opponents are fixed, so only the spread between repeats of the same pairing is noise. The
interval is Student's, with Welch and Satterthwaite's degrees of freedom over the pairings.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, variance
from typing import NamedTuple

_QUANTILE = 0.975


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


def estimate(pairings: Sequence[Sequence[int]], limit: int) -> Estimate:
    """The mean of equally many results from each pairing, all within `limit` of zero."""
    mean = fmean(net for nets in pairings for net in nets)
    repeats = len(pairings[0])
    if repeats < 2:  # one match shows nothing of the spread
        return Estimate(mean, float(-limit), float(limit))
    variances = [variance(nets) for nets in pairings]
    if not any(variances):
        return Estimate(mean, mean, mean)
    error = math.sqrt(sum(variances) / repeats) / len(pairings)
    freedom = (repeats - 1) * sum(variances) ** 2 / sum(v**2 for v in variances)
    margin = student_quantile(int(freedom + 1e-9)) * error
    return Estimate(mean, max(mean - margin, float(-limit)), min(mean + margin, float(limit)))


def student_quantile(freedom: int) -> float:
    """Exact for 1 and 2 degrees of freedom; above, Fisher's series is right to 0.2%."""
    if freedom == 1:
        return math.tan(math.pi * (_QUANTILE - 0.5))
    if freedom == 2:
        return (2 * _QUANTILE - 1) / math.sqrt(2 * _QUANTILE * (1 - _QUANTILE))
    z = NormalDist().inv_cdf(_QUANTILE)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92_160,
    )
    return math.fsum(term / freedom**power for power, term in enumerate(terms))
