"""The engine's former way in, until it uses `Seats`."""

from typing import Any

from janken.arena.process import Hosting, Seats


class Hosts(Seats):
    def __init__(self, settings: Any) -> None:
        super().__init__(settings, Hosting())

    def host_for(self, entrant: Any) -> Seats:
        return self
