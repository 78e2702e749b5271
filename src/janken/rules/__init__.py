"""Who beats whom, as checked data."""

from typing import TYPE_CHECKING

from janken import lazy
from janken.rules.model import CLASSIC, OUTCOMES, Outcome, Rules

if TYPE_CHECKING:
    from janken.rules.questions import Choice, Notice, Question
    from janken.rules.table import Table

_ASKING = ("Choice", "Notice", "Question")
lazy.offer(__name__, Table="janken.rules.table", **dict.fromkeys(_ASKING, "janken.rules.questions"))

__all__ = ["CLASSIC", "OUTCOMES", "Choice", "Notice", "Outcome", "Question", "Rules", "Table"]
