"""The `Player` protocol and the built-in players. Each of them plays any rule set.

Make one as `Markov(rules, random.Random(seed))`, or let `janken.arena.Game` do it by its name.
"""

from typing import TYPE_CHECKING

from janken import lazy
from janken.bots.builtin import SUMMARIES
from janken.bots.habits import Habit
from janken.bots.simple import (
    BeatLast,
    Constant,
    Copy,
    Frequency,
    Markov,
    Nash,
    Player,
    Rotate,
    Uniform,
)

if TYPE_CHECKING:
    from janken.bots.champion import Champion

lazy.offer(__name__, Champion="janken.bots.champion")  # it loads NumPy

__all__ = [
    "SUMMARIES",
    "BeatLast",
    "Champion",
    "Constant",
    "Copy",
    "Frequency",
    "Habit",
    "Markov",
    "Nash",
    "Player",
    "Rotate",
    "Uniform",
]
