"""Finds a person's most exploitable habit: something they do, in some situation, beyond chance."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from janken.rules import Rules

FALSE_ALARMS = 0.01  # at most this share of people who throw at random are told of a habit

_AFTER = {"win": "after a win, ", "lose": "after a loss, ", "draw": "after a draw, "}


class Habit(NamedTuple):
    """It showed `times` out of `chances`, where chance alone gives `expected`."""

    description: str
    times: int
    chances: int
    expected: float


def strongest_habit(rules: Rules, throws: Sequence[tuple[str, str]]) -> Habit | None:
    """`throws` holds (opponent, you). Of the habits beyond chance, the one that showed most."""
    shares = {s: max(share, 1 / len(rules.shapes)) for s, share in rules.equilibrium().items()}
    shapes_for = cache(rules.shapes_for)
    times: Counter[str] = Counter()
    chances: Counter[str] = Counter()
    expected: defaultdict[str, float] = defaultdict(float)
    thrown = sorted({you for _, you in throws})
    for last, (_, you) in zip([None, *throws], throws, strict=False):
        actions: dict[str, tuple[str, ...]] = {f"throw {shape}": (shape,) for shape in thrown}
        if last:
            actions["repeat your last shape"] = (last[1],)
            actions["throw what beats your own last shape"] = shapes_for(last[1], "win")
            actions["throw what loses to your own last shape"] = shapes_for(last[1], "lose")
            actions["copy your opponent's last shape"] = (last[0],)
            actions["throw what beats your opponent's last shape"] = shapes_for(last[0], "win")
            actions["throw what loses to your opponent's last shape"] = shapes_for(last[0], "lose")
        for action, shapes in actions.items():
            chance = sum(shares[shape] for shape in shapes)
            for situation in _situations(rules, last):
                habit = f"{situation}you {action}"
                chances[habit] += 1
                times[habit] += you in shapes
                expected[habit] += chance

    # The more habits are tried, the more each must stand out (Bonferroni's correction).
    habits = (Habit(habit, times[habit], chances[habit], expected[habit]) for habit in chances)
    clear = [habit for habit in habits if _by_chance(habit) * len(chances) < FALSE_ALARMS]
    return max(clear, key=lambda habit: round(habit.times - habit.expected, 6), default=None)


def _situations(rules: Rules, last: tuple[str, str] | None) -> Iterator[str]:
    yield ""
    if last:
        yield _AFTER[rules.who_wins(*last)]
        yield f"after throwing {last[1]}, "
        yield f"after your opponent throws {last[0]}, "


def _by_chance(habit: Habit) -> float:
    """The probability that chance shows the habit at least as often: a binomial tail."""
    n, p = habit.chances, habit.expected / habit.chances
    if habit.times <= habit.expected + 1e-9:
        return 1.0
    log_ways = (
        (k, math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1))
        for k in range(habit.times, n + 1)
    )
    return sum(math.exp(ways + k * math.log(p) + (n - k) * math.log1p(-p)) for k, ways in log_ways)
