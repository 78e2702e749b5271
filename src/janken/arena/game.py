"""A bot's side of a game against a person."""

from collections.abc import Iterator
from contextlib import contextmanager

from janken.arena.engine import printed_by, seated
from janken.arena.entrants import Entrant
from janken.arena.prints import Prints
from janken.arena.process.hosts import Hosts
from janken.arena.settings import Settings
from janken.bots import Player


@contextmanager
def opponent(entrant: Entrant, settings: Settings) -> Iterator[Player]:
    """The bot, ready to play. Its `throw` may raise `Failure`. Its prints are shown at the end."""
    seed = settings.seat_seed(entrant.label, "you", 0)
    with Hosts(settings) as hosts, seated([entrant], [seed], settings, hosts) as (seat,):
        yield seat
    Prints().show(entrant.label, printed_by(seat))
