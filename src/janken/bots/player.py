"""What a player is."""

from collections.abc import Callable
from random import Random
from typing import Protocol, runtime_checkable

from janken.rules import Rules


@runtime_checkable
class Player(Protocol):
    """Anything that picks shapes. Each match makes a new one, as `YourClass(rules, rng)`."""

    def throw(self) -> str:
        """Your next shape."""
        ...

    def observe(self, opponent: str, you: str) -> None:
        """Take note of what both sides threw."""
        ...


PlayerClass = Callable[[Rules, Random], Player]
