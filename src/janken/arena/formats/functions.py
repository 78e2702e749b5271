"""A Kaggle agent or a freeCodeCamp player that is handed over as a function, not as a file."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

from janken.arena.formats.fcc import detection as fcc
from janken.arena.formats.fcc.adapter import FreeCodeCampPlayer
from janken.arena.formats.kaggle import detection as kaggle
from janken.arena.formats.kaggle.adapter import KagglePlayer
from janken.bots import Player
from janken.rules import Rules

_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


def format_of_function(function: object) -> str | None:
    """The format, or None for a class or a function of `(rules, rng)` that makes a player."""
    if isinstance(function, type) or not callable(function):
        return None
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    names = [parameter.name for parameter in parameters if parameter.kind in _POSITIONAL]
    if any(p.kind is p.VAR_POSITIONAL for p in parameters) or {"rules", "rng"} & set(names):
        return None
    code = _code_of(function)
    name = getattr(function, "__name__", "")
    words = code.co_names + code.co_consts if code else ()
    if kaggle.is_agent(names, words) or ("step" in words and len(names) == 2):
        return "kaggle"
    if fcc.takes_last_play(names) or (name == "player" and len(names) == 1):
        return "fcc"
    return "kaggle" if len(names) < 2 or name.endswith("agent") else None


@dataclass(frozen=True)
class FunctionPlayer:
    """Makes a `Player` of the function for each match, as a player's class would."""

    function: Callable[..., Any]
    throws: int

    @property
    def path(self) -> str:
        """The file that the function was written in."""
        code = _code_of(self.function)
        return code.co_filename if code else ""

    def __call__(self, rules: Rules, rng: Random) -> Player:
        if format_of_function(self.function) == "fcc":
            return FreeCodeCampPlayer(self.function)
        return KagglePlayer(self.function, self.throws, self.path, {})


def _code_of(function: Any) -> Any:
    while isinstance(function, partial):
        function = function.func
    return getattr(function, "__code__", None) or getattr(function.__call__, "__code__", None)
