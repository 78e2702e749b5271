"""Runs one of OpenSpiel's bots. They draw on the C library's `random()`."""

from typing import TYPE_CHECKING

import pyspiel

from ..adapting import SHAPES

if TYPE_CHECKING:
    from ..adapting import Setup

# The bots were written for matches of this length, and greenberg crashes if made for a shorter one.
_USUAL_THROWS = 1000


class _OpenSpielPlayer:
    def __init__(self, name: str, throws: int) -> None:
        game = pyspiel.load_game(f"repeated_game(stage_game=matrix_rps(),num_repetitions={throws})")
        self._state = game.new_initial_state()
        self._bot = pyspiel.make_roshambo_bot(0, name, max(throws, _USUAL_THROWS))

    def throw(self) -> str:
        action: int = self._bot.step(self._state)
        return SHAPES[action]

    def observe(self, opponent: str, you: str) -> None:
        self._state.apply_actions([SHAPES.index(you), SHAPES.index(opponent)])


def prepare(setup: "Setup") -> None:
    """There is nothing to compile."""


def load(prepared: None, setup: "Setup") -> _OpenSpielPlayer:
    return _OpenSpielPlayer(setup["member"], setup["throws"])
