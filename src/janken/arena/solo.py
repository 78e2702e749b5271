"""One entrant against shapes that are given from outside, one at a time."""

from janken.arena.bout import Bout, shapes_of, stake_of
from janken.arena.engine import forfeit
from janken.arena.entrants import Entrant, Table
from janken.arena.failures import Failure
from janken.arena.process import Seats
from janken.arena.results import Forfeit, Throw
from janken.arena.settings import Settings
from janken.bots import Player

YOU = "you"


class _Given:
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
    """Play it only while it has throws left and no `forfeit`, and close it at the end."""

    def __init__(self, entrant: Entrant, settings: Settings, seats: Seats) -> None:
        self._label, self._rules = entrant.label, settings.rules
        seed = settings.seat_seed(entrant.label, YOU, 0)
        self._table = Table(settings, seats, seed)
        try:
            self._seat = entrant.seat(self._table, seed)
            with self._table.in_play():
                self._you, self._bot = _Given(), _Ahead(self._seat, settings.throws)
        except BaseException:
            self._table.close()
            raise
        self._bout = Bout(self._you, self._bot, settings.rules)
        self.thrown = 0

    @property
    def forfeit(self) -> Forfeit | None:
        failure = self._bot.failure
        return forfeit(failure, self._label, self.thrown + 1, YOU) if failure else None

    def play(self, you: str, recorded: str | None = None) -> Throw:
        """`recorded` is what the bot threw when this was first played, whatever it would now."""
        self._you.shape = you
        self._bot.shape = recorded or self._bot.shape
        with self._table.in_play():
            (throw,) = self._bout.play(1)
        self.thrown += 1
        opponent = shapes_of(throw, self._rules)[1]
        return Throw(
            opponent, you, self._rules.who_wins(opponent, you), stake_of(throw, self._rules)
        )

    def close(self) -> bytes:
        """End the bot, and return what it printed."""
        self._table.close()
        return self._table.printed_by(self._seat)
