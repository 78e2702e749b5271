"""The champion's opponents, split into those that it may be tuned on and those held out."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from random import Random

import pyspiel

from janken import Rules
from janken.arena.formats.reading import read_bot_file
from janken.bots import Champion
from janken.errors import InputError

ROSHAMBO = [f"openspiel:{name}" for name in sorted(pyspiel.roshambo_bot_names())]
TUNED_ON, HELD_OUT = ROSHAMBO[0::2], ROSHAMBO[1::2]

# Strong entries in the rpscontest collection. All may be tuned on, whatever their hashes.
THE_TEN = (
    "Areyoualucker",
    "arkeidolon8",
    "CentrifugalBumblepuppy1003",
    "CTSMeta2",
    "dllu1",
    "IO2fightinguuu",
    "mutation1",
    "TestingPleaseIgnore",
    "zaiadjustv2",
    "zaiallmixmeta",
)


def the_ten(folder: Path) -> list[Path]:
    return [folder / f"{name}.py" for name in THE_TEN]


def half(folder: Path, *, odd: bool) -> list[Path]:
    """The bots whose files have an odd SHA-256, which are held out, or those with an even one."""
    files = sorted(folder.glob("*.py"))
    return [file for file in files if hashlib.sha256(file.read_bytes()).digest()[-1] % 2 == odd]


def readable(files: Iterable[Path]) -> Iterator[Path]:
    """A few files in a collection compile under no Python."""
    for file in files:
        with suppress(InputError):
            read_bot_file(str(file))
            yield file


class Mirror:
    """Shows its own champion the real one's history, and throws what beats that copy's choice."""

    def __init__(self, rules: Rules, rng: Random) -> None:
        self._rules, self._copy = rules, Champion(rules, rng)

    def throw(self) -> str:
        return self._rules.shapes_for(self._copy.throw(), "win")[0]

    def observe(self, opponent: str, you: str) -> None:
        self._copy.observe(you, opponent)
