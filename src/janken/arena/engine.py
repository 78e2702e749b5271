"""Plays one match."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from random import Random
from typing import NamedTuple

from janken.arena.class_seat import ClassSeat, borrowed_process
from janken.arena.entrants import Entrant
from janken.arena.failures import Failure
from janken.arena.process.hosts import Hosts
from janken.arena.process.seat import HostedSeat
from janken.arena.results import Forfeit
from janken.arena.settings import Settings
from janken.bots import Player
from janken.rules import Rules

# Is told both shapes of each throw, and 1, 0 or -1 for the first player. A forfeited throw
# has no shapes.
Watcher = Callable[[str, str, int], None]


class Pairing(NamedTuple):
    """One match of a run: two labels, and which of their matches it is, from 0."""

    first: str
    second: str
    repetition: int


class Played(NamedTuple):
    """A finished match. Each pair of values is in the pairing's order."""

    pairing: Pairing
    wins: tuple[int, int]
    forfeits: tuple[Forfeit, ...] = ()
    printed: tuple[bytes, ...] = (b"", b"")


def play(
    pairing: Pairing,
    entrants: dict[str, Entrant],
    settings: Settings,
    hosts: Hosts,
    watch: Watcher | None = None,
) -> Played:
    sides = [(pairing.first, pairing.second), (pairing.second, pairing.first)]
    seeds = [settings.seat_seed(*side, pairing.repetition) for side in sides]
    with seated([entrants[label] for label, _ in sides], seeds, settings, hosts) as seats:
        counts, failures = _throw_until_failure(seats[0], seats[1], settings, watch)

    thrown = sum(counts.values())
    by_forfeit = (1 in failures) - (0 in failures)  # a draw if both failed
    counts[by_forfeit] += settings.throws - thrown
    if watch:
        for _ in range(thrown, settings.throws):
            watch("", "", by_forfeit)
    forfeits = tuple(
        Forfeit(player, thrown + 1, failures[seat].reason, failures[seat].detail, opponent)
        for seat, (player, opponent) in enumerate(sides)
        if seat in failures
    )
    return Played(pairing, (counts[1], counts[-1]), forfeits, tuple(map(printed_by, seats)))


def printed_by(seat: Player) -> bytes:
    return bytes(seat.printed) if isinstance(seat, HostedSeat) else b""


@contextmanager
def seated(
    entrants: Sequence[Entrant], seeds: Sequence[int], settings: Settings, hosts: Hosts
) -> Iterator[list[Player]]:
    """Fresh players for one match. Their `throw` may raise `Failure`."""
    seats: list[Player] = []
    with ExitStack() as stack:
        if any(entrant.format == "class" for entrant in entrants):
            stack.enter_context(borrowed_process(min(seeds)))
        for entrant, seed in zip(entrants, seeds, strict=True):
            if entrant.make is None:
                hosted = HostedSeat(entrant, settings, seed, hosts.host_for(entrant))
                stack.callback(hosted.close)
                seats.append(hosted)
            elif entrant.format == "class":
                seats.append(ClassSeat(entrant.make, settings, seed))
            else:
                seats.append(entrant.make(settings.rules, Random(seed)))
        yield seats


def _throw_until_failure(
    first: Player, second: Player, settings: Settings, watch: Watcher | None
) -> tuple[dict[int, int], dict[int, Failure]]:
    """How often the first player got each payoff, and the failures by seat, 0 or 1."""
    payoffs = _payoffs_by_name(settings.rules)
    counts = {1: 0, 0: 0, -1: 0}
    failures: dict[int, Failure] = {}
    for _ in range(settings.throws):
        try:
            one = first.throw()
        except Failure as failure:
            failures[0] = failure
        try:
            other = second.throw()
        except Failure as failure:
            failures[1] = failure
        if failures:
            break
        payoff = payoffs[other][one]
        counts[payoff] += 1
        first.observe(other, one)
        second.observe(one, other)
        if watch:
            watch(one, other, payoff)
    return counts, failures


@lru_cache(maxsize=1)
def _payoffs_by_name(rules: Rules) -> dict[str, dict[str, int]]:
    rows = (dict(zip(rules.shapes, row, strict=True)) for row in rules.payoffs)
    return dict(zip(rules.shapes, rows, strict=True))
