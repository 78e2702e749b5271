"""What a check finds."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Fault:
    """A thing seen: on `guide`, the solution printed `yours`, or no number if that is None.

    `table` is what the solution gives for each kind of round, where the probes show that.
    """

    id: str
    part: int
    description: str
    guide: str
    expected: int
    yours: int | None
    table: dict[str, int | None] | None = None


@dataclass(frozen=True)
class Report:
    """The verdict on one solution, the parts that it answers, and how often it was run.

    An unchecked solution has a `reason`, whose later lines are the solution's own last words.
    """

    solution: str
    verdict: Literal["right", "wrong", "unchecked"]
    parts: tuple[int, ...] = ()
    faults: tuple[Fault, ...] = ()
    notes: tuple[str, ...] = ()
    reason: str | None = None
    runs: int = 0


class Unchecked(Exception):
    """Why a solution can get no other verdict."""
