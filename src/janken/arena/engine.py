"""Plays one match: seats two entrants, has a `Bout` played, and adds it up."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from janken.arena.bout import Bout, packed, stake_of, tally
from janken.arena.entrants import Entrant, Table
from janken.arena.failures import Failure
from janken.arena.process import Seats
from janken.arena.results import Forfeit, MatchResult
from janken.arena.settings import Settings
from janken.arena.stakes import exact, forfeited_stake, plain

Watcher = Callable[[Sequence[int]], None]  # is told the throws, a stride at a time

LONGEST_STRIDE = 10_000  # throws; no more are held at once


class Played(NamedTuple):
    """A finished match, and what each of its players printed."""

    result: MatchResult
    printed: tuple[bytes, ...]


def play(
    players: tuple[Entrant, Entrant],
    repetition: int,
    settings: Settings,
    seats: Seats,
    watchers: Sequence[Watcher] = (),
    stride: int = LONGEST_STRIDE,
) -> Played:
    sides = (players, players[::-1])
    seeds = [settings.seat_seed(one.seeded_as, other.seeded_as, repetition) for one, other in sides]
    stakes: defaultdict[float, int] = defaultdict(int)
    rules, thrown = settings.rules, 0
    with Table(settings, seats, min(seeds)) as table:
        first, second = (one.seat(table, seed) for one, seed in zip(players, seeds, strict=True))
        bout = Bout(first, second, rules)
        with table.in_play():
            while thrown < settings.throws and not bout.failures:
                throws = packed(bout.play(min(stride, settings.throws - thrown)), rules)
                thrown += len(throws)
                for throw, times in tally(throws, rules).items():
                    stakes[stake_of(throw, rules)] += times
                for watch in watchers:
                    watch(throws)

    if bout.failures:
        stakes[forfeited_stake(bout.failures, rules)] += settings.throws - thrown
    won = sum(times for stake, times in stakes.items() if stake > 0)
    result = MatchResult(
        players=(players[0].label, players[1].label),
        wins=(won, settings.throws - won - stakes[0]),
        draws=stakes[0],
        seed=settings.seed,
        forfeits=tuple(
            forfeit(failure, players[seat].label, thrown + 1, players[1 - seat].label)
            for seat, failure in sorted(bout.failures.items())
        ),
        formats=(players[0].format, players[1].format),
        net=plain(sum(exact(stake) * times for stake, times in stakes.items())),
    )
    return Played(result, (table.printed_by(first), table.printed_by(second)))


def forfeit(failure: Failure, player: str, throw: int, opponent: str) -> Forfeit:
    return Forfeit(player, throw, failure.reason, failure.detail, opponent, failure.traceback)
