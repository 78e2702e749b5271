"""Searches for the edit that makes a wrong solution in Python or JavaScript right."""

from janken.check.mending.search import find_mend

__all__ = ["find_mend"]
