"""The classic game. Read `shape`, then `plain`; `typed` adds what the type checker needs."""

from janken.referee.plain import OUTCOME_POINTS
from janken.referee.shape import Shape

__all__ = ["OUTCOME_POINTS", "Shape"]
