"""Stakes, added up and compared, and the number that stands for a played throw."""

from array import array
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from janken.rules import Rules

Exact = int | Fraction

LARGEST_STAKE = 1e100  # so that the square of a match's net is still a float


@lru_cache(maxsize=1024)
def exact(stake: float) -> Exact:
    """A stake as its author wrote it, so that three wins of 0.1 are level with one of 0.3."""
    return int(stake) if stake % 1 == 0 else Fraction(repr(stake))


def plain(total: Exact) -> float:
    """A sum of exact stakes, as an `int` where it is whole."""
    return int(total) if total.denominator == 1 else float(total)


def largest_stake(rules: Rules) -> float:
    """1 where every throw is a draw, so that a forfeit still costs something."""
    return max(map(max, rules.payoffs)) or 1


def forfeited_stake(failed: Collection[int], rules: Rules) -> float:
    """What the first player gains on each throw after seat 0, seat 1 or both have failed."""
    return ((1 in failed) - (0 in failed)) * largest_stake(rules)


def has_stakes(rules: Rules) -> bool:
    return not all(set(row) <= {-1, 0, 1} for row in rules.payoffs)


def same_game(one: Rules, other: Rules) -> bool:
    """Whether two rule sets have the same shapes and stakes, whatever their order and wording."""
    if set(one.shapes) != set(other.shapes):
        return False
    places = [other.shapes.index(shape) for shape in one.shapes]
    return one.payoffs == tuple(tuple(other.payoffs[r][c] for c in places) for r in places)


def packed(throws: Sequence[int], rules: Rules) -> "bytearray | array[int]":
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
