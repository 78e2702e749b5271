"""What a worker and its host tell each other."""

from typing import NamedTuple

from janken.arena.entrants import Entrant


class Start(NamedTuple):
    """Fork a guest. The ends of its `Pipes` follow, and the answer is its process id."""

    entrant: Entrant
    throws: int
    seed: int


class Stop(NamedTuple):
    """Kill a guest and its process group. The answer is its exit status."""

    pid: int


class Pipes(NamedTuple):
    """File descriptors. The guest reads the first, and writes the others."""

    prompts: int  # the opponent's shapes, a line each
    answers: int  # its own shapes, a line each
    prints: int  # what the bot prints
    report: int  # why it failed: JSON for an exception, or `faulthandler`'s dump
