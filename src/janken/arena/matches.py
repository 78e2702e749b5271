"""One match: two entrants are seated, a `Bout` plays their throws, and those are added up.

A `Solo` is the same with one side's shapes given from outside, as in a game.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from janken.arena.entrants import Entrant
from janken.arena.hosting.failures import Failure
from janken.arena.hosting.opened import Opened
from janken.arena.hosting.seat import Seats
from janken.arena.results import Forfeit, MatchResult, Throw
from janken.arena.seating import Seating
from janken.arena.settings import Settings
from janken.arena.stakes import (
    as_bytes,
    exact,
    forfeited_stake,
    packed,
    plain,
    shapes_of,
    stake_of,
    tally,
)
from janken.bots import Player
from janken.rules import Rules

Watcher = Callable[[Sequence[int]], None]  # is told the throws, a stride at a time

LONGEST_STRIDE = 10_000  # throws; no more are held at once

YOU = "you"


class Played(NamedTuple):
    """A finished match, and what each of its players printed and opened."""

    result: MatchResult
    printed: tuple[bytes, ...]
    opened: tuple[Opened, ...]
    digest: str  # of the throws, which logs keep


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
    rules, thrown, digest = settings.rules, 0, hashlib.sha256()
    with Seating(settings, seats, min(seeds)) as seating:
        first, second = (one.seat(seating, seed) for one, seed in zip(players, seeds, strict=True))
        bout = Bout(first, second, rules)
        with seating.in_play():
            while thrown < settings.throws and not bout.failures:
                throws = packed(bout.play(min(stride, settings.throws - thrown)), rules)
                thrown += len(throws)
                digest.update(as_bytes(throws))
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
            forfeit(failure, players[seat].label, thrown + 1, players[1 - seat].label, repetition)
            for seat, failure in sorted(bout.failures.items())
        ),
        formats=(players[0].format, players[1].format),
        net=plain(sum(exact(stake) * times for stake, times in stakes.items())),
    )
    seated = first, second
    printed, opened = map(seating.printed_by, seated), map(seating.opened_by, seated)
    return Played(result, tuple(printed), tuple(opened), digest.hexdigest())


def forfeit(failure: Failure, player: str, throw: int, opponent: str, repetition: int) -> Forfeit:
    reason, detail = failure.reason, failure.detail
    return Forfeit(player, throw, reason, detail, opponent, failure.traceback, repetition)


class Bout:
    """Two seated players. Either one's `throw` may raise `Failure`, which ends the bout.

    A played throw is one number, which `shapes_of` and `stake_of` take apart. That keeps the loop
    quick, and a long match small.
    """

    def __init__(self, first: Player, second: Player, rules: Rules) -> None:
        self._first, self._second = first, second
        self._column = {shape: place for place, shape in enumerate(rules.shapes)}
        self._row = {shape: place * len(rules.shapes) for shape, place in self._column.items()}
        self.failures: dict[int, Failure] = {}  # by seat, 0 or 1

    def play(self, throws: int) -> list[int]:
        """Play this many more throws, or as many as come before a failure."""
        first, second, row, column = self._first, self._second, self._row, self._column
        failures = self.failures
        played = []
        for _ in range(throws):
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
            first.observe(other, one)
            second.observe(one, other)
            played.append(row[other] + column[one])
        return played


class _Given:
    """A player whose shape is set from outside."""

    shape = ""

    def throw(self) -> str:
        return self.shape

    def observe(self, opponent: str, you: str) -> None:
        pass


class _Ahead(_Given):
    """Has a player choose as soon as it can, so that its shape is fixed before yours is seen."""

    def __init__(self, player: Player, throws: int) -> None:
        self._player, self._left = player, throws
        self.failure: Failure | None = None
        self._choose()

    def observe(self, opponent: str, you: str) -> None:
        self._player.observe(opponent, you)
        self._left -= 1
        if self._left:
            self._choose()

    def _choose(self) -> None:
        try:
            self.shape = self._player.throw()
        except Failure as failure:
            self.failure = failure


class Solo:
    """One entrant against given shapes. Play it while it has throws left and no `forfeit`."""

    def __init__(self, entrant: Entrant, settings: Settings, seats: Seats) -> None:
        self._label, self._rules = entrant.label, settings.rules
        seed = settings.seat_seed(entrant.label, YOU, 0)
        self._seating = Seating(settings, seats, seed)
        try:
            self._seat = entrant.seat(self._seating, seed)
            with self._seating.in_play():
                self._you, self._bot = _Given(), _Ahead(self._seat, settings.throws)
        except BaseException:
            self._seating.close()
            raise
        self._bout = Bout(self._you, self._bot, settings.rules)
        self.thrown = 0

    @property
    def forfeit(self) -> Forfeit | None:
        failure = self._bot.failure
        return forfeit(failure, self._label, self.thrown + 1, YOU, 0) if failure else None

    def play(self, you: str, recorded: str | None = None) -> Throw:
        """`recorded` is what the bot threw when this was first played, whatever it would now."""
        self._you.shape = you
        self._bot.shape = recorded or self._bot.shape
        with self._seating.in_play():
            (throw,) = self._bout.play(1)
        self.thrown += 1
        opponent = shapes_of(throw, self._rules)[1]
        return Throw(
            opponent, you, self._rules.who_wins(opponent, you), stake_of(throw, self._rules)
        )

    def close(self) -> tuple[bytes, Opened]:
        """End the bot, and return what it printed and opened."""
        self._seating.close()
        return self._seating.printed_by(self._seat), self._seating.opened_by(self._seat)
