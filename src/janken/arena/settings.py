"""What all matches of a run share, and the seed that each seat gets from it."""

import hashlib
import json
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypedDict

from janken.arena.hosting.launching import Hosting
from janken.arena.stakes import LARGEST_STAKE, largest_stake
from janken.errors import InputError
from janken.machine import LONGEST_TIMEOUT
from janken.outputs import FileName
from janken.rules import CLASSIC, Rules

SHORTEST_LOADING_TIME = 10
LOADING_TIME_IN_THROWS = 6

Progress = Callable[[int, int], None]  # is told how much is done, and how much there is

THROWS = 1000
TIMEOUT = 5.0
REPEAT = 10


class Options(TypedDict, total=False):
    """The keyword arguments that every way to play takes. `None` is as good as leaving one out."""

    rules: Rules | FileName
    throws: int | None
    seed: int | None
    timeout: float | None
    python: FileName | None
    python2: FileName | None
    scratch: bool | None


@dataclass(frozen=True)
class Settings:
    """The terms that every match of a run is played on."""

    rules: Rules
    throws: int
    seed: int
    timeout: float
    hosting: Hosting = field(default_factory=Hosting)
    is_local: bool = True  # and not on a cluster, whose machines have files of their own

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


def check_count(name: str, value: int, least: int = 1) -> None:
    if type(value) is not int or value < least:
        raise InputError(f"{name} must be a whole number, at least {least}, not {value!r}")


def settings_from(
    options: Options, defaults: Options | None = None, *, debug: bool = False, is_local: bool = True
) -> Settings:
    """The checked settings, with the rules loaded and the seed drawn if there is none."""
    if unknown := sorted(options.keys() - Options.__optional_keys__):
        raise TypeError(f"got an unexpected keyword argument {unknown[0]!r}")
    stated = (*(defaults or {}).items(), *options.items())
    given: dict[str, Any] = {name: value for name, value in stated if value is not None}
    rules = given.get("rules", CLASSIC)
    rules = rules if isinstance(rules, Rules) else Rules.load(rules)
    if largest_stake(rules) > LARGEST_STAKE:
        raise InputError(f"a stake above {LARGEST_STAKE:g} is too large to be played for")
    hosting = Hosting(given.get("python"), given.get("python2"), given.get("scratch", True), debug)
    hosting = hosting.checked() if is_local else hosting
    throws, seed = given.get("throws", THROWS), given.get("seed", secrets.randbelow(1_000_000_000))
    return Settings(rules, throws, seed, given.get("timeout", TIMEOUT), hosting, is_local)
