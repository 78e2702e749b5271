"""The `Player` protocol and the built-in players. Each of them plays any rule set.

Make one as `Markov(rules, random.Random(seed))`, or let `janken.arena.Game` do it by its name.
"""

from typing import TYPE_CHECKING

from janken.bots import champion
from janken.bots.builtin import SUMMARIES
from janken.bots.habits import Habit
from janken.bots.player import Player
from janken.bots.simple import BeatLast, Constant, Copy, Frequency, Markov, Nash, Rotate, Uniform

if TYPE_CHECKING:
    from janken.bots.champion import Champion
else:

    def __getattr__(name: str) -> object:
        if name != "Champion":  # it loads NumPy, so it waits for its first use
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return champion.Champion

    def __dir__() -> list[str]:
        return __all__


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
