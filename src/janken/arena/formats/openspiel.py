"""The RoShamBo competition bots, through OpenSpiel. They draw on the C library's `random()`."""

import pyspiel

from janken.rules import CLASSIC

# The bots were written for matches of this length, and greenberg crashes if made for a shorter one.
_USUAL_THROWS = 1000


class OpenSpielBot:
    def __init__(self, name: str, throws: int) -> None:
        game = pyspiel.load_game(f"repeated_game(stage_game=matrix_rps(),num_repetitions={throws})")
        self._state = game.new_initial_state()
        self._bot = pyspiel.make_roshambo_bot(0, name, max(throws, _USUAL_THROWS))

    def throw(self) -> str:
        action: int = self._bot.step(self._state)
        return CLASSIC.shapes[action]

    def observe(self, opponent: str, you: str) -> None:
        self._state.apply_actions([CLASSIC.shapes.index(you), CLASSIC.shapes.index(opponent)])
