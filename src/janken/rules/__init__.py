"""Who beats whom, as checked data."""

from janken.rules.model import CLASSIC, OUTCOMES, Outcome, Rules

__all__ = ["CLASSIC", "OUTCOMES", "Outcome", "Rules"]
