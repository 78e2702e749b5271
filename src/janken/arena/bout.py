"""The one place where a throw is played. Matches, games and the environment all come here."""

from array import array
from collections import Counter
from collections.abc import Mapping, MutableSequence, Sequence

from janken.arena.failures import Failure
from janken.bots import Player
from janken.rules import Rules


class Bout:
    """Two seated players. Either one's `throw` may raise `Failure`, which ends the bout.

    A played throw is one number, which `shapes_of` and `stake_of` take apart. That keeps the loop
    quick, and a long match small.
    """

    def __init__(self, first: Player, second: Player, rules: Rules) -> None:
        self._first, self._second = first, second
        self._column = {shape: place for place, shape in enumerate(rules.shapes)}
        self._row = {shape: place * len(rules.shapes) for shape, place in self._column.items()}
        self.failures: dict[int, Failure] = {}  # by seat, 0 or 1

    def play(self, throws: int) -> list[int]:
        """Play this many more throws, or as many as come before a failure."""
        first, second, row, column = self._first, self._second, self._row, self._column
        failures = self.failures
        played = []
        for _ in range(throws):
            try:
                one = first.throw()
            except Failure as failure:
                failures[0] = failure
            try:
                other = second.throw()
            except Failure as failure:
                failures[1] = failure
            if failures:
                break
            first.observe(other, one)
            second.observe(one, other)
            played.append(row[other] + column[one])
        return played


def packed(throws: Sequence[int], rules: Rules) -> MutableSequence[int]:
    """Played throws, at a byte each where that is enough."""
    return bytearray(throws) if len(rules.shapes) <= 16 else array("I", throws)


def tally(throws: Sequence[int], rules: Rules) -> Mapping[int, int]:
    """How often each throw came. In bytes, a few kinds are counted five times as fast."""
    kinds = len(rules.shapes) ** 2
    if isinstance(throws, bytearray) and kinds < len(throws):
        return {throw: times for throw in range(kinds) if (times := throws.count(throw))}
    return Counter(throws)


def shapes_of(throw: int, rules: Rules) -> tuple[str, str]:
    """The first player's shape, and the second's."""
    second, first = divmod(throw, len(rules.shapes))
    return rules.shapes[first], rules.shapes[second]


def stake_of(throw: int, rules: Rules) -> float:
    """What the first player gained."""
    second, first = divmod(throw, len(rules.shapes))
    return rules.payoffs[second][first]
