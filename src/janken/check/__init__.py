"""Finds the bug in a solution to the puzzle, by running it on guides made to test it.

In the order of a check, which `api` follows:

    program, languages             how to start it
    scratch, running, subject      in a copy, and under limits
    probes, inputs, discovery      how to give it a guide
    evidence, printed              the numbers that it prints
    candidate, choosing, answer    which of them answers which part
    judging, causes, tables        whether that is wrong, and why
"""

from janken.check.api import check, check_all
from janken.check.report import Fault, Report

__all__ = ["Fault", "Report", "check", "check_all"]
