"""Finds the bug in a solution to the puzzle, by running it on guides made to test it.

program, languages   how to start it            scratch, running   in a copy, under limits
inputs, discovery    how to give it a probe     printed, answers   which number is which part
judging, causes      is it wrong, and why       api                all that, in this order
"""

from janken.check.api import check, check_all
from janken.check.report import Fault, Report

__all__ = ["Fault", "Report", "check", "check_all"]
