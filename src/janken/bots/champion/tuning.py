"""The numbers that `training/tune.py` searches."""

from typing import NamedTuple


class Tuning(NamedTuple):
    """A trust is the weight that a guess starts with, and a spread is how far that may move."""

    # The student, a mixer of clues.
    share_trust: float = 0.2  # in the shares of our own throws, since most bots predict from them
    share_spread: float = 1.0  # shares lie close together, so they need large weights
    rarest_spread: float = 0.16
    commonest_spread: float = 0.26  # many bots simply beat our commonest shape in some situation
    commonest_both_spread: float = 0.56  # and for most, that is both sides' last shapes
    student_confidence: float = 0.44
    student_drift: float = 1e-4

    # The final mixer.
    student_trust: float = 0.27
    student_spread: float = 0.7
    instinct_trust: float = 0.75
    instinct_spread: float = 0.48
    patient_trust: float = 0.5
    patient_spread: float = 0.25
    hasty_trust: float = 0.04
    hasty_spread: float = 0.64
    rival_spread: float = 0.06
    confidence: float = 0.7
    drift: float = 5e-4
