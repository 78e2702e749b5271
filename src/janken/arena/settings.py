"""What all matches of a run share, and the seed that each seat gets from it."""

import hashlib
import json
from dataclasses import dataclass, field

from janken.arena.process import Hosting
from janken.errors import InputError
from janken.machine import LONGEST_TIMEOUT
from janken.rules import Rules

SHORTEST_LOADING_TIME = 10
LOADING_TIME_IN_THROWS = 6


@dataclass(frozen=True)
class Settings:
    rules: Rules
    throws: int
    seed: int
    timeout: float
    hosting: Hosting = field(default_factory=Hosting)

    def __post_init__(self) -> None:
        check_count("throws", self.throws)
        if type(self.seed) is not int:
            raise InputError(f"seed must be a whole number, not {self.seed!r}")
        if not (isinstance(self.timeout, int | float) and 0 < self.timeout <= LONGEST_TIMEOUT):
            limits = f"above 0 and at most {LONGEST_TIMEOUT:,} seconds"
            raise InputError(f"timeout must be {limits}, not {self.timeout!r}")

    @property
    def loading_time(self) -> float:
        return max(SHORTEST_LOADING_TIME, LOADING_TIME_IN_THROWS * self.timeout)

    def seat_seed(self, player: str, opponent: str, repetition: int) -> int:
        """31 bits, which every language can read. The order of the players plays no part."""
        key = json.dumps([self.seed, player, opponent, repetition])
        return int.from_bytes(hashlib.sha256(key.encode()).digest()[:4]) >> 1


def check_count(name: str, value: int) -> None:
    if type(value) is not int or value < 1:
        raise InputError(f"{name} must be a whole number, at least 1, not {value!r}")
