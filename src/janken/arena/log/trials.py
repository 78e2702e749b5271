"""A player's trial is two seeded matches: other throws in those mean another player.

One is against `random`. Many bots show nothing of themselves until they find a habit, so the other
is against the rules' first shape.
"""

import hashlib
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from janken.arena.entrants import BuiltIn
from janken.arena.matches import Played
from janken.arena.runners import Pairing, Runner, Work
from janken.bots.simple import Constant, Uniform

LEARNS = "it plays among files that bots write"
VARIES = "it does not repeat itself from a seed"

_FEWEST_THROWS = 50  # so that two players seldom throw alike by chance


class Trial(NamedTuple):
    """A digest of how the matches went, and why that proves nothing, if it does not."""

    throws: str
    varies: str


def hold(labels: Collection[str], times: int, work: Work, runner: Runner) -> dict[str, Trial]:
    """Each player's trial, played this many times over."""
    settings, matches = work.settings, defaultdict(list)
    opponents = {  # under blank labels, which no player can have
        "": BuiltIn("random", "built-in", "", Uniform),
        " ": BuiltIn("shape", "built-in", "", partial(Constant, settings.rules.shapes[0])),
    }
    longer = replace(settings, throws=max(settings.throws, _FEWEST_THROWS))
    pairings = [Pairing(label, other, 0) for label in labels for other in opponents] * times
    for pairing, played in rehearse(pairings, Work(work.entrants | opponents, longer), runner):
        matches[pairing.first].append(played)
    return {label: _judged(matches[label], not settings.hosting.scratch) for label in matches}


def rehearse(pairings: list[Pairing], work: Work, runner: Runner) -> list[tuple[Pairing, Played]]:
    """Play as the run does, but always in scratch folders, so that no bot learns from it."""
    settings = replace(work.settings, hosting=replace(work.settings.hosting, scratch=True))
    work = Work(work.entrants, settings)
    return list(runner.play(work, iter(pairings), len(pairings))) if pairings else []


def _judged(matches: list[Played], keeps_files: bool) -> Trial:
    ways = sorted({f"{played.result.players[1]} {played.digest}" for played in matches})
    reasons = [forfeit.reason for played in matches for forfeit in played.result.forfeits]
    doubts = {
        LEARNS: keeps_files and any(played.opened[0].discarded for played in matches),
        "it runs out of time": any(reason.startswith("timeout") for reason in reasons),
        VARIES: len(ways) > 2,
    }
    digest = hashlib.sha256("\n".join(ways).encode()).hexdigest()
    return Trial(digest, next((doubt for doubt in doubts if doubts[doubt]), ""))
