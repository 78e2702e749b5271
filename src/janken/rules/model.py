"""`Rules`: the shapes, their spellings, and who beats whom. All else is derived from those."""

import os
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal, Self

from janken.errors import InputError
from janken.rules.builtin import builtin_table
from janken.rules.schema import Checked
from janken.rules.spelling import fold
from janken.text import listing, printable, quote, suggestion

Outcome = Literal["win", "lose", "draw"]
OUTCOMES: tuple[Outcome, ...] = ("win", "lose", "draw")

_MOST_SHAPES_LISTED = 12


class Rules:
    """A checked, unchanging rule set. Make one with `Rules.load` or `Rules.from_dict`.

    Every method takes a shape in any spelling, and returns shapes by their names.
    """

    def __init__(self, checked: Checked) -> None:
        self._shapes = tuple(checked.beats)
        self._aliases = checked.aliases
        self._beats = checked.beats
        self._shape_of = {
            key: shape
            for shape in self._shapes
            for spelling in (shape, *self._aliases[shape])
            for key in (spelling, fold(spelling))
        }

    @classmethod
    def load(cls, source: str | os.PathLike[str]) -> Self:
        """A built-in rule set by its name, or the rules in a TOML or JSON file."""
        if isinstance(source, str) and (table := builtin_table(source)):
            return cls.from_dict(table)
        from janken.rules.files import read_rule_file

        path = os.fspath(source)
        return cls(Checked(read_rule_file(path), printable(path)))

    @classmethod
    def from_dict(cls, data: Mapping[str, object]) -> Self:
        """Rules from data in the schema of a rule file."""
        return cls(Checked(data, None))

    def to_dict(self) -> dict[str, dict[str, Any]]:
        """The rules in the schema of a rule file."""
        return {
            shape: {
                "aliases": list(self._aliases[shape]),
                "beats": dict(self._beats[shape]),
                "draws": [other for other in self.shapes_for(shape, "draw") if other != shape],
            }
            for shape in self._shapes
        }

    @property
    def shapes(self) -> tuple[str, ...]:
        """The shapes' names, in the order they were given."""
        return self._shapes

    def aliases(self, shape: str) -> tuple[str, ...]:
        """A shape's other spellings."""
        return tuple(self._aliases[self.parse(shape)])

    def parse(self, text: str) -> str:
        """The name of the shape that the text spells."""
        if not isinstance(text, str):
            raise InputError(f"a shape is spelled with text, not with {type(text).__name__}")
        shape = self._shape_of.get(text) or self._shape_of.get(fold(text))
        if shape is None:
            hint = suggestion(fold(text), self._shape_of)
            if not hint and len(self._shapes) <= _MOST_SHAPES_LISTED:
                hint = f"; the shapes are {listing(self._shapes, 'and')}"
            raise InputError(f"unknown shape {quote(text)}{hint}")
        return shape

    def who_wins(self, opponent: str, you: str) -> Outcome:
        """The outcome, for you."""
        return self._outcome(self.parse(opponent), self.parse(you))

    def shapes_for(self, opponent: str, outcome: Outcome) -> tuple[str, ...]:
        """Every shape that gives you this outcome against the opponent's."""
        if outcome not in OUTCOMES:
            raise InputError(f"unknown outcome {quote(str(outcome))}; use {listing(OUTCOMES)}")
        opponent = self.parse(opponent)
        return tuple(you for you in self._shapes if self._outcome(opponent, you) == outcome)

    def why(self, opponent: str, you: str) -> str:
        """The reason for the outcome: "paper covers rock"."""
        opponent, you = self.parse(opponent), self.parse(you)
        for winner, loser in ((you, opponent), (opponent, you)):
            if verb := self._beats[winner].get(loser):
                return f"{winner} {verb} {loser}"
        return f"both throw {you}" if you == opponent else f"{you} draws with {opponent}"

    @cached_property
    def payoffs(self) -> tuple[tuple[int, ...], ...]:
        """`payoffs[opponent][you]`, by position in `shapes`: 1 if you win, -1 if you lose, or 0."""
        beats = self._beats
        return tuple(
            tuple((opponent in beats[you]) - (you in beats[opponent]) for you in self._shapes)
            for opponent in self._shapes
        )

    @property
    def balanced(self) -> bool:
        """Whether every shape beats as many shapes as it loses to."""
        losses = Counter(loser for losers in self._beats.values() for loser in losers)
        return all(len(self._beats[shape]) == losses[shape] for shape in self._shapes)

    def equilibrium(self) -> dict[str, float]:
        """Each shape's share in a mix that cannot be beaten. It uses all shapes that any does."""
        return dict(zip(self._shapes, self._solution[0], strict=True))

    def never_worth_throwing(self) -> tuple[str, ...]:
        """The shapes that no equilibrium uses."""
        return tuple(s for s, loses in zip(self._shapes, self._solution[1], strict=True) if loses)

    @cached_property
    def _solution(self) -> tuple[list[float], list[bool]]:
        size = len(self._shapes)
        if self.balanced:  # then no shape gains against the even mix, and no solver is needed
            return [1 / size] * size, [False] * size
        from janken.rules.equilibrium import solve

        return solve(self.payoffs)

    def _outcome(self, opponent: str, you: str) -> Outcome:
        if opponent in self._beats[you]:
            return "win"
        if you in self._beats[opponent]:
            return "lose"
        return "draw"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rules):
            return NotImplemented
        mine = (self._shapes, self._aliases, self._beats)
        return mine == (other._shapes, other._aliases, other._beats)

    def __hash__(self) -> int:
        return hash(self._shapes)

    def __repr__(self) -> str:
        return f"<Rules for {', '.join(self._shapes)}>"


CLASSIC = Rules.load("classic")
