"""Finds the bug in a solution to the puzzle, by running it on guides made to test it.

In the order of a check, which `api` follows:

    programs, languages           how to start it
    workspace, running            in a clean copy, and under limits
    probes, inputs, feeding       how to give it a guide
    evidence, output, answers     the numbers that it prints, and which answers which part
    judging, causes, own_files    the verdict on its logic, and on the user's own files
    case, mending                 the line to change
    report, marking               the words for one solution, and for a class

From `evidence` to `judging`, a solution is a plain function from a probe to its output.
`referees` is for a TypeScript type, which is compiled and not run.
"""

from janken.check.api import check, check_all, left_out
from janken.check.marking import Mark, check_class
from janken.check.report import Answer, Edit, Fault, Report

__all__ = [
    "Answer",
    "Edit",
    "Fault",
    "Mark",
    "Report",
    "check",
    "check_all",
    "check_class",
    "left_out",
]
