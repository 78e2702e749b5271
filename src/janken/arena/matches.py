"""One match: two entrants are seated, a `Bout` plays their throws, and those are added up.

A `Solo` is the same with one side's shapes given from outside, as in a game.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, nullcontext
from typing import NamedTuple

from janken.arena import stakes
from janken.arena.classes import Loan
from janken.arena.entrants import Class, Entrant
from janken.arena.hosting.failures import Failure
from janken.arena.hosting.scratch import Traces
from janken.arena.hosting.seat import Seat, Seats
from janken.arena.results import Forfeit, MatchResult, Throw
from janken.arena.settings import Settings
from janken.bots import Player
from janken.rules import Rules

_LONGEST_STRIDE = 10_000  # throws; no more are held at once
_REPORTS = 1000  # to a watcher that is to be told often

YOU = "you"


class Played(NamedTuple):
    """A finished match, and what each of its players printed and opened."""

    result: MatchResult
    traces: tuple[Traces, Traces]
    digest: str  # of the throws, which logs keep


def play(
    players: tuple[Entrant, Entrant],
    repetition: int,
    seats: Seats,
    watch: Callable[[Sequence[int]], None] | None = None,
    often: bool = False,
) -> Played:
    """`watch` is told the throws, a stride at a time."""
    settings = seats.settings
    stride = min(_LONGEST_STRIDE, max(1, settings.throws // _REPORTS) if often else settings.throws)
    names = [one.replaces or one.label for one in players]  # a baseline has its successor's seeds
    seeds = [settings.seat_seed(one, other, repetition) for one, other in (names, names[::-1])]
    tally: defaultdict[float, int] = defaultdict(int)
    rules, thrown, digest = settings.rules, 0, hashlib.sha256()
    has_a_class = any(isinstance(one, Class) for one in players)
    with ExitStack() as stack, Loan(min(seeds)).lent() if has_a_class else nullcontext():
        first, second = (stack.enter_context(players[n].seat(seats, seeds[n])) for n in (0, 1))
        bout = Bout(first, second, rules)
        while thrown < settings.throws and not bout.failures:
            throws = stakes.packed(bout.play(min(stride, settings.throws - thrown)), rules)
            thrown += len(throws)
            digest.update(throws)
            for throw, times in stakes.tally(throws, rules).items():
                tally[stakes.stake_of(throw, rules)] += times
            if watch:
                watch(throws)

    if bout.failures:
        tally[stakes.forfeited_stake(bout.failures, rules)] += settings.throws - thrown
    won = sum(times for stake, times in tally.items() if stake > 0)
    net = stakes.plain(sum(stakes.exact(stake) * times for stake, times in tally.items()))
    labels, formats = (players[0].label, players[1].label), (players[0].format, players[1].format)
    forfeits = tuple(
        _forfeit(failure, labels[seat], thrown + 1, labels[1 - seat], repetition)
        for seat, failure in sorted(bout.failures.items())
    )
    wins = won, settings.throws - won - tally[0]
    result = MatchResult(labels, wins, tally[0], settings.seed, forfeits, formats, net)
    return Played(result, (_traces_of(first), _traces_of(second)), digest.hexdigest())


def _traces_of(player: Player) -> Traces:
    return player.traces if isinstance(player, Seat) else Traces()


def _forfeit(failure: Failure, player: str, throw: int, opponent: str, repetition: int) -> Forfeit:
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


class Solo:
    """One entrant against given shapes. Play it while it has throws left and no `forfeit`.

    It chooses as soon as it can, so that its shape is fixed before yours is seen. Unless it is
    given `seats` to share, it has its own.
    """

    def __init__(self, entrant: Entrant, settings: Settings, seats: Seats | None = None) -> None:
        self._label, self._settings = entrant.label, settings
        self.thrown = 0
        self.forfeit: Forfeit | None = None
        seed = settings.seat_seed(entrant.label, YOU, 0)
        self._in_play = Loan(seed).lent if isinstance(entrant, Class) else nullcontext
        with ExitStack() as stack:
            seats = seats or stack.enter_context(closing(Seats(settings)))
            with self._in_play():
                self._seat = stack.enter_context(entrant.seat(seats, seed))
                self._choose()
            self._until_closed = stack.pop_all()

    def play(self, you: str, recorded: str | None = None) -> Throw:
        """`recorded` is what the bot threw when this was first played, whatever it would now."""
        opponent, rules = recorded or self._shape, self._settings.rules
        self.thrown += 1
        with self._in_play():
            self._seat.observe(you, opponent)
            if self.thrown < self._settings.throws:
                self._choose()
        return Throw(opponent, you, rules.who_wins(opponent, you), rules.stake(opponent, you))

    def close(self) -> Traces:
        """End the bot, and return what it printed and opened."""
        self._until_closed.close()
        return _traces_of(self._seat)

    def _choose(self) -> None:
        try:
            self._shape = self._seat.throw()
        except Failure as failure:
            self.forfeit = _forfeit(failure, self._label, self.thrown + 1, YOU, 0)
