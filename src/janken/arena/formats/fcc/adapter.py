"""Runs a freeCodeCamp player. It runs on Python 3.6 too."""

from types import CodeType

from ..adapting import LETTER_OF, arguments_of, compiled, imported, shape_of_letter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..adapting import Setup

# The course's first call has "" for the opponent's play, and it ignores a player that hands that
# back, at once or from its history. Here a throw cannot be skipped, so it is rock.
OPENING_THROWS = 10

prepare = compiled


class FreeCodeCampPlayer:
    def __init__(self, function: "Callable[..., Any]", *positional: object, **named: object):
        self._function, self._positional, self._named = function, positional, named
        self._previous = ""
        self._thrown = 0

    def throw(self) -> str:
        letter = self._function(self._previous, *self._positional, **self._named)
        self._thrown += 1
        if self._thrown <= OPENING_THROWS and isinstance(letter, str) and not letter:
            return "rock"
        return shape_of_letter(letter, self._function)

    def observe(self, opponent: str, you: str) -> None:
        self._previous = LETTER_OF[opponent]


def load(code: CodeType, setup: "Setup") -> FreeCodeCampPlayer:
    positional, named = arguments_of(setup)
    function = imported(code, setup)[setup["member"] or "player"]
    return FreeCodeCampPlayer(function, *positional, **named)
