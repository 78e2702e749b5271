"""rpscontest.com's format: a Python 2 script that reads `input` and sets `output`, once a throw."""

import builtins
import string
import sys
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

from janken.arena.formats.botfile import BotFile
from janken.arena.formats.files import LETTER_OF, compiled, shape_of_letter


def _eager(function: Callable[..., Iterable[Any]]) -> Callable[..., list[Any]]:
    return lambda *arguments: list(function(*arguments))


def _filter(keep: Callable[[Any], object] | None, items: Iterable[Any]) -> Iterable[Any]:
    """Python 2 gives a string for a string, a tuple for a tuple, and else a list."""
    kept = list(filter(keep, items))
    if isinstance(items, str):
        return "".join(kept)
    return tuple(kept) if isinstance(items, tuple) else kept


_PYTHON_2 = {
    "range": _eager(range),
    "map": _eager(map),
    "zip": _eager(zip),
    "filter": _filter,
    "xrange": range,
    "reduce": reduce,
    "cmp": lambda one, other: (one > other) - (one < other),
    "long": int,
    "unicode": str,
    "basestring": str,
    "unichr": chr,
}


class RpsContestBot:
    def __init__(self, file: BotFile) -> None:
        vars(string)["maketrans"] = str.maketrans
        vars(sys)["maxint"] = sys.maxsize
        self._code = compiled(file)
        self._globals: dict[str, object] = {
            "__name__": "__main__",
            "__file__": file.path,
            "__builtins__": vars(builtins) | _PYTHON_2,
            "input": "",
        }

    def throw(self) -> str:
        exec(self._code, self._globals)
        return shape_of_letter(self._globals.get("output"))

    def observe(self, opponent: str, you: str) -> None:
        self._globals["input"] = LETTER_OF[opponent]
