"""The worst opponent for any player that acts on its forecast: one that knows the forecast."""

from random import Random

from janken import Rules
from janken.bots import Champion


class Mirror:
    """Shows its own champion the real one's history, and throws what beats that copy's choice."""

    def __init__(self, rules: Rules, rng: Random) -> None:
        self._rules, self._copy = rules, Champion(rules, rng)

    def throw(self) -> str:
        return self._rules.shapes_for(self._copy.throw(), "win")[0]

    def observe(self, opponent: str, you: str) -> None:
        self._copy.observe(you, opponent)
