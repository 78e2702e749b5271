"""Rock, paper, scissors, refereed by the type checker. docs/types.md explains each step."""

from typing import Literal, TypeAlias, assert_type, overload

Rock: TypeAlias = Literal["👊🏻"]
Paper: TypeAlias = Literal["🖐🏾"]
Scissors: TypeAlias = Literal["✌🏽"]
Move: TypeAlias = Rock | Paper | Scissors

BEATS: dict[Move, Move] = {"👊🏻": "✌🏽", "✌🏽": "🖐🏾", "🖐🏾": "👊🏻"}


# The checker reads these signatures, and takes the first that fits a call.
@overload  # rock crushes scissors
def who_wins(opponent: Scissors, you: Rock) -> Literal["win"]: ...
@overload
def who_wins(opponent: Rock, you: Scissors) -> Literal["lose"]: ...
@overload  # scissors cuts paper
def who_wins(opponent: Paper, you: Scissors) -> Literal["win"]: ...
@overload
def who_wins(opponent: Scissors, you: Paper) -> Literal["lose"]: ...
@overload  # paper covers rock
def who_wins(opponent: Rock, you: Paper) -> Literal["win"]: ...
@overload
def who_wins(opponent: Paper, you: Rock) -> Literal["lose"]: ...
@overload  # equal shapes draw
def who_wins(opponent: Rock, you: Rock) -> Literal["draw"]: ...
@overload
def who_wins(opponent: Paper, you: Paper) -> Literal["draw"]: ...
@overload
def who_wins(opponent: Scissors, you: Scissors) -> Literal["draw"]: ...
def who_wins(opponent: Move, you: Move) -> Literal["win", "lose", "draw"]:
    """The opponent comes first, and the outcome is yours. Python runs only this body."""
    if opponent == you:
        return "draw"
    return "win" if BEATS[you] == opponent else "lose"


if __name__ == "__main__":
    # Change either shape, and the checker objects before anything has run.
    print(assert_type(who_wins("👊🏻", "🖐🏾"), Literal["win"]))
