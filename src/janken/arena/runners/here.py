"""Plays matches one after another in this process. The other runners' workers do the same."""

from collections.abc import Iterator

from janken.arena.engine import play
from janken.arena.process import Seats
from janken.arena.runners.work import Finished, Pairing, Work


class Here:
    def play(self, work: Work, pairings: Iterator[Pairing], count: int = 0) -> Finished:
        with Seats(work.settings, work.settings.hosting) as seats:
            for pairing in pairings:
                players = work.entrants[pairing.first], work.entrants[pairing.second]
                yield pairing, play(players, pairing.repetition, work.settings, seats)
