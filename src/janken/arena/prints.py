"""Passes on what bots print, under their names and up to a limit, to the logger `janken.arena`."""

import logging
from collections import Counter

from janken.text import printable

MOST_PRINTED = 32_768  # bytes, for each bot in a run

logger = logging.getLogger("janken.arena")


class Prints:
    def __init__(self) -> None:
        self._used: Counter[str] = Counter()

    def show(self, player: str, printed: bytes) -> None:
        room = MOST_PRINTED - self._used[player]
        if room < 0:
            return
        self._used[player] += len(printed)
        name = printable(player)
        for line in printed[:room].decode(errors="replace").splitlines():
            logger.warning("[%s] %s", name, printable(line.expandtabs()))
        if len(printed) > room:
            logger.warning("[%s] ... the rest of its output is not shown", name)
