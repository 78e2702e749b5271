"""The three shapes of the classic game."""

from enum import StrEnum

from janken.errors import InputError
from janken.rules import CLASSIC


class Shape(StrEnum):
    """What a hand shows. Each is also a string: `Shape.ROCK == "rock"`."""

    ROCK = "rock"
    PAPER = "paper"
    SCISSORS = "scissors"

    @property
    def points(self) -> int:
        """What throwing this shape is worth: 1 for rock, 2 for paper, 3 for scissors."""
        return list(Shape).index(self) + 1

    @classmethod
    def from_letter(cls, letter: str) -> "Shape":
        """The shape for a guide's letter: A or X is rock, B or Y paper, C or Z scissors."""
        for shape, first_column, second_column in zip(cls, "ABC", "XYZ", strict=True):
            if letter in (first_column, second_column):
                return shape
        raise InputError(f"{letter!r} is not one of the letters A, B, C, X, Y and Z")

    @classmethod
    def parse(cls, text: str) -> "Shape":
        """The shape for a name, an alias or an emoji, in any case and skin tone."""
        return cls(CLASSIC.parse(text))
