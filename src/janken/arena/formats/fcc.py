"""freeCodeCamp's format: a function `player(prev_play)`, with letters."""

from janken.arena.formats.botfile import BotFile
from janken.arena.formats.files import LETTER_OF, import_file, shape_of_letter


class FreeCodeCampBot:
    def __init__(self, file: BotFile) -> None:
        self._player = import_file(file)[file.member or "player"]
        self._previous = ""

    def throw(self) -> str:
        return shape_of_letter(self._player(self._previous), self._player)

    def observe(self, opponent: str, you: str) -> None:
        self._previous = LETTER_OF[opponent]
