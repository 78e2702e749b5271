"""Where entrants sit for one match or game. It ends whatever their seats started."""

from contextlib import AbstractContextManager, ExitStack, nullcontext
from typing import Self

from janken.arena.entrants.class_seat import ClassSeat, Loan
from janken.arena.formats import BotFile
from janken.arena.process import OpenSpielBot, Program, Seat, Seats
from janken.arena.settings import Settings
from janken.bots.player import Player, PlayerClass


class Table:
    """`seed` is for what its classes share: the global random generators."""

    def __init__(self, settings: Settings, seats: Seats, seed: int) -> None:
        self.settings, self._seats, self._seed = settings, seats, seed
        self._until_closed = ExitStack()
        self._hosted: list[Seat] = []
        self._loan: Loan | None = None

    def host(self, bot: BotFile | Program | OpenSpielBot, seed: int) -> Player:
        """A seat in a process of its own."""
        self._hosted.append(self._until_closed.enter_context(self._seats.seat(bot, seed)))
        return self._hosted[-1]

    def seat_class(self, make: PlayerClass, path: str, seed: int) -> Player:
        """A seat in this process. Use it only within `in_play`."""
        self._loan = self._loan or Loan(self._seed)
        with self._loan.lent():
            return ClassSeat(make, path, self.settings, seed)

    def in_play(self) -> AbstractContextManager[None]:
        return self._loan.lent() if self._loan else nullcontext()

    def printed_by(self, player: Player) -> bytes:
        """All of it, once the table is closed."""
        return b"".join(seat.printed for seat in self._hosted if seat is player)

    def close(self) -> None:
        self._until_closed.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
