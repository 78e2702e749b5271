"""Passes notices, and what bots print, to the logger `janken.arena`."""

import logging
from collections import Counter

from janken.arena.process import MOST_PRINTED
from janken.text import printable

logger = logging.getLogger("janken.arena")


def notice(sentence: str) -> None:
    logger.warning("janken: %s", sentence)


class Prints:
    """Shows each bot's prints under its name, up to a limit for the whole run."""

    def __init__(self) -> None:
        self._used: Counter[str] = Counter()

    def show(self, player: str, printed: bytes) -> None:
        room = MOST_PRINTED - self._used[player]
        if room < 0 or not printed:
            return
        self._used[player] += len(printed)
        name = printable(player)
        for line in printed[:room].decode(errors="replace").splitlines():
            logger.warning("[%s] %s", name, printable(line.expandtabs()))
        if len(printed) > room:
            logger.warning("[%s] ... the rest of its output is not shown", name)
