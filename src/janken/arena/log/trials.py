"""A player's trial is two seeded matches: other throws in those mean another player.

One is against `random`. Many bots show nothing of themselves until they find a habit, so the other
is against the rules' first shape.
"""

import hashlib
import time
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial

from janken.arena.entrants import BuiltIn
from janken.arena.matches import Played
from janken.arena.runners import Pairing, Runner, Work
from janken.bots.simple import Constant, Uniform

LEARNS = "it plays among files that bots write"

_FEWEST_THROWS = 50  # so that two players seldom throw alike by chance
_CONFIRMATIONS = 4  # so that a player which only tosses a coin seldom seems steady


class Trials:
    """Plays them as the run plays its matches, but always in scratch folders, so no bot learns."""

    def __init__(self, work: Work, runner: Runner) -> None:
        self._runner, self._keeps_files = runner, not work.settings.hosting.scratch
        settings = replace(work.settings, hosting=replace(work.settings.hosting, scratch=True))
        self._run = Work(work.entrants, settings)
        # Under blank labels, which no player can have.
        self._opponents = {
            "": BuiltIn("random", "built-in", "", Uniform),
            " ": BuiltIn("shape", "built-in", "", partial(Constant, settings.rules.shapes[0])),
        }
        throws = max(settings.throws, _FEWEST_THROWS)
        self._trial = Work(work.entrants | self._opponents, replace(settings, throws=throws))

    def first(self, labels: Collection[str]) -> Iterator[tuple[str, str, str]]:
        """Each label, with the digest that it repeats, or else with why it has none."""
        for label, twice in self._try(labels, 2).items():
            varies = self._why_it_varies(twice)
            yield label, "" if varies else _digest(twice), varies

    def again(self, digests: dict[str, str]) -> Iterator[tuple[str, str]]:
        """Each label that has another digest now, with why that proves nothing, if it does not."""
        once = self._try(digests, 1)
        others = [label for label in digests if _digest(once[label]) != digests[label]]
        if others:
            time.sleep(1 - time.time() % 1)  # after `srand(time(0))`, a bot repeats for a second
        for label, more in self._try(others, _CONFIRMATIONS).items():
            yield label, self._why_it_varies(once[label] + more)

    def replay(self, pairings: Collection[Pairing]) -> dict[Pairing, tuple[int, int]]:
        """Each side's wins in these matches of the run."""
        return {pairing: played.result.wins for pairing, played in self._play(self._run, pairings)}

    def _why_it_varies(self, matches: list[Played]) -> str:
        if self._keeps_files and any(played.opened[0].discarded for played in matches):
            return LEARNS
        forfeits = [forfeit for played in matches for forfeit in played.result.forfeits]
        if any(forfeit.reason.startswith("timeout") for forfeit in forfeits):
            return "it runs out of time"
        is_steady = len(_ways(matches)) == len(self._opponents)
        return "" if is_steady else "it does not repeat itself from a seed"

    def _try(self, labels: Collection[str], times: int) -> dict[str, list[Played]]:
        matches = defaultdict(list)
        pairings = [Pairing(label, other, 0) for label in labels for other in self._opponents]
        for pairing, played in self._play(self._trial, pairings * times):
            matches[pairing.first].append(played)
        return matches

    def _play(self, work: Work, pairings: Collection[Pairing]) -> Iterator[tuple[Pairing, Played]]:
        if pairings:
            with closing(self._runner.play(work, iter(pairings), len(pairings))) as finished:
                yield from finished


def _ways(matches: list[Played]) -> list[str]:
    """Each different way that a match has gone."""
    return sorted({f"{played.result.players[1]} {played.digest}" for played in matches})


def _digest(matches: list[Played]) -> str:
    return hashlib.sha256("\n".join(_ways(matches)).encode()).hexdigest()
