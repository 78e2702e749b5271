"""Runs a file in janken's format, which always plays under janken's own interpreter."""

import pickle
from random import Random
from types import CodeType
from typing import TYPE_CHECKING, Any

from janken.errors import InputError
from janken.rules import Rules

from ..adapting import arguments_of, compiled, imported
from ..mishaps import IllegalThrow

if TYPE_CHECKING:
    from ..adapting import Setup


def legal_shape(thrown: object, rules: Rules, function: object = None) -> str:
    """The name of the shape that was thrown."""
    if not isinstance(thrown, str):
        raise IllegalThrow(thrown, "a throw is the name of a shape", function)
    try:
        return rules.parse(thrown)
    except InputError as error:
        raise IllegalThrow(thrown, str(error), function) from None


def prepare(setup: "Setup") -> tuple[CodeType, Rules]:
    with open(setup["rules"], "rb") as file:
        return compiled(setup), pickle.load(file)


class _Checked:
    """The author's player, whose throws are checked and given their shapes' names."""

    def __init__(self, player: Any, rules: Rules) -> None:
        self._player, self._rules = player, rules

    def throw(self) -> str:
        return legal_shape(self._player.throw(), self._rules, self._player.throw)

    def observe(self, opponent: str, you: str) -> None:
        self._player.observe(opponent, you)


def load(prepared: tuple[CodeType, Rules], setup: "Setup") -> _Checked:
    code, rules = prepared
    positional, named = arguments_of(setup)
    make = imported(code, setup)[setup["member"]]
    return _Checked(make(rules, Random(setup["seed"]), *positional, **named), rules)
