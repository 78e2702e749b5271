"""Searches for the edit that makes a wrong solution right."""

from janken.check.case import Case
from janken.check.report import Edit


def find_mend(case: Case) -> tuple[Edit, ...]:
    return ()
