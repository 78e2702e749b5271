"""Advent of Code 2022, day 2. Run it as: python solution.py guide.txt"""

import fileinput
from enum import Enum


class Shape(Enum):
    """What a hand shows, and the points for showing it."""

    ROCK = 1
    PAPER = 2
    SCISSORS = 3


class Outcome(Enum):
    """How a round ends for you, and the points for that."""

    LOSE = 0
    DRAW = 3
    WIN = 6


# Who beats whom is said once. All the rest follows from it.
BEATS = {Shape.ROCK: Shape.SCISSORS, Shape.PAPER: Shape.ROCK, Shape.SCISSORS: Shape.PAPER}

# The first column is the opponent's shape. Each part has its own reading of the second.
OPPONENT = {"A": Shape.ROCK, "B": Shape.PAPER, "C": Shape.SCISSORS}
YOUR_SHAPE = {"X": Shape.ROCK, "Y": Shape.PAPER, "Z": Shape.SCISSORS}
YOUR_OUTCOME = {"X": Outcome.LOSE, "Y": Outcome.DRAW, "Z": Outcome.WIN}


def who_wins(opponent: Shape, you: Shape) -> Outcome:
    if you == opponent:
        return Outcome.DRAW
    return Outcome.WIN if BEATS[you] == opponent else Outcome.LOSE


def shape_for(opponent: Shape, outcome: Outcome) -> Shape:
    """Try each shape, and take the one that gives this outcome."""
    return next(you for you in Shape if who_wins(opponent, you) == outcome)


def score(opponent: Shape, you: Shape) -> int:
    return you.value + who_wins(opponent, you).value


part1 = part2 = 0
with fileinput.input() as lines:  # the file named after the program, or else standard input
    for line in lines:
        if line.strip() and not line.startswith("#"):
            first, second = line.split()
            opponent = OPPONENT[first]
            part1 += score(opponent, YOUR_SHAPE[second])
            part2 += score(opponent, shape_for(opponent, YOUR_OUTCOME[second]))

print("part 1:", part1)
print("part 2:", part2)
