"""A verdict on a game's balance, in words."""

import math
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from janken.rules.table import Table
from janken.text import some

_MOST_NAMED = 12
_TOO_STRONG = 1.2  # times an even share
_NEARLY_DEAD = 0.25  # times an even share
_NEGLIGIBLE = 0.01  # of a whole win rate, or of a mean cell
_VARIES = 0.0005  # of the mix: less would not show in a percentage

Ranges = dict[str, tuple[float, float]]


class Standing(NamedTuple):
    """What a verdict or a picture rests on. Most figures are as a method of `Rules` gives them."""

    table: Table
    target: dict[str, float] | None  # None for the even mix
    mix: dict[str, float]
    strength: dict[str, float]  # against the target
    against_mix: dict[str, float]
    ranges: Ranges | None
    dead: tuple[str, ...]
    is_sure: bool  # of which shapes are in the mix
    intervals: Ranges  # empty, unless the table has counts

    def ends(self, shape: str) -> tuple[float, float]:
        """The least and greatest share that a shape can be said to have."""
        known, share = self.intervals or self.ranges or {}, self.mix[shape]
        return known.get(shape, (share, share)) if self.is_sure else (0, 1)


def percent(share: float) -> str:
    return f"{100 * share:.3g}%"


def amount(stake: float, sign: str = "") -> str:
    """A stake for people: three digits, or all that stand before the point."""
    if not stake:
        return "0"
    return format(stake, f"{sign},.0f" if 999.5 <= abs(stake) < 1e15 else f"{sign}.3g")


def span(least: float, greatest: float) -> str:
    """A share, or its range if it has one."""
    varies = greatest - least >= _VARIES
    return f"{percent(least)} to {percent(greatest)}" if varies else percent(greatest)


def varying(ranges: Ranges | None) -> Ranges:
    return {shape: ends for shape, ends in (ranges or {}).items() if ends[1] - ends[0] >= _VARIES}


def other_mixes(mix: dict[str, float], ranges: Ranges | None, name: str = "The mix") -> list[str]:
    """A sentence, if the mix is not the only one that cannot be beaten."""
    others = f"{name} is not the only one that cannot be beaten"
    if free := varying(ranges):
        widest = max(free, key=lambda shape: round(free[shape][1] - free[shape][0], 6))
        return [f"{others}: the share of {widest}, for one, can be {span(*free[widest])}."]
    if ranges is None and sum(share > 0 for share in mix.values()) % 2 == 0:
        return [f"{others}: a mix of an even number of shapes never is."]
    return []


def advise(standing: Standing) -> Iterator[str]:
    """The verdict, and then the shapes that stand out."""
    table, target, gains = standing.table, standing.target, standing.strength.values()
    edge = max(*gains, 0) if target else max(map(abs, gains))
    negligible = _NEGLIGIBLE * _usual_size(table) if edge else 0
    is_right = "meets its target" if target else "is balanced"
    is_noise, gainers = False, {shape for shape, gain in standing.strength.items() if gain > 0}
    if table.wins:
        from janken.rules.confidence import is_within_noise, surely_gain

        is_noise = is_within_noise(table, target or dict.fromkeys(table.shapes, 1))
        gainers &= surely_gain(table)
    if is_noise:
        yield f"Any imbalance is within the noise: it may be that the game {is_right}."
        yield from _dead(standing, 0)
    elif not edge:
        why = "no shape gains against it" if target else "each shape gains as much as it loses"
        yield f"The game {is_right}: {why}."
    elif edge <= negligible:
        size = f"{amount(edge)} a throw" if target else _at_most(edge, table)
        yield f"The game {is_right} to within {size}."
        yield "So small an edge says little, whatever it does to the mix."
        yield from _dead(standing, negligible)
    elif target:
        best = max(target, key=standing.strength.__getitem__)
        yield f"The game misses its target: {best} gains most against it, {amount(edge)} a throw."
        yield from _dead(standing, 0)
    else:
        yield "The game is not balanced: some shapes gain more than they lose."
        yield from _strong(standing, gainers)
        yield from _dead(standing, 0)
        yield from _nearly_dead(standing)
    if not standing.is_sure:
        why = "are too many to sample" if table.wins else "can have shares too small to compute"
        yield f"janken cannot tell which shapes are never worth throwing: they {why}."
    elif not table.wins:
        yield from other_mixes(standing.mix, standing.ranges)


def _usual_size(table: Table) -> float:
    """What an edge is weighed against."""
    if table.kind == "win rates":
        return table.whole
    sizes = [abs(cell) for row in table.cells for cell in row if cell]
    return fmean(size / len(sizes) for size in sizes) * len(sizes)


def _at_most(edge: float, table: Table) -> str:
    """Rounded up. A stake is a win rate less its mirror, so the rate is half of it from even."""
    if table.kind != "win rates":
        return f"{amount(edge)} a throw, against a random opponent"
    points = math.ceil(round(10_000 * edge / table.whole / 2, 6)) / 100
    return f"{max(points, 0.01):g} points: no shape's mean win rate is further from even"


def _strong(standing: Standing, gainers: set[str]) -> Iterator[str]:
    """A shape is judged by the least share that it can have. `gainers` beat a random opponent."""
    ends, strength, even = standing.ends, standing.strength, 1 / len(standing.mix)
    least = {shape: round(ends(shape)[0], 9) for shape in standing.mix}
    often = [shape for shape in least if round(least[shape] / even, 6) >= _TOO_STRONG]
    named = {s: f"{s} ({span(*ends(s))})" for s in sorted(often, key=lambda s: -least[s])}
    if strong := [shape for shape in named if shape in gainers]:
        yield (
            f"Too strong: {some(map(named.__getitem__, strong), _MOST_NAMED)}. "
            f"{'It takes' if len(strong) == 1 else 'Each takes'} well over an even "
            f"{percent(even)} of the mix, and gains against a random opponent."
        )
    answers = []
    for hunter in (shape for shape in named if shape not in gainers):
        place, mix = standing.table.shapes.index(hunter), enumerate(standing.mix.items())
        winnings = {prey: standing.table.stake(place, i) * share for i, (prey, share) in mix}
        if max(winnings.values()) > 0:
            answers.append(f"{named[hunter]} answers {max(winnings, key=winnings.__getitem__)}")
    if answers:
        yield f"Picked often as the answer to another shape: {some(answers, _MOST_NAMED)}."
    best = max(strength, key=strength.__getitem__)
    if best in gainers and all(strength[shape] < strength[best] for shape in strong):
        fate = f"is {span(*ends(best))} of" if best not in standing.dead else "loses against"
        gain = f"{amount(strength[best])} a throw"
        yield f"Against a random opponent {best} gains most, {gain}, and {fate} the mix."
    for shape in (shape for shape in least if least[shape] >= 0.5):
        yield f"{shape} takes at least half of the mix: {span(*ends(shape))}."


def _dead(standing: Standing, negligible: float) -> Iterator[str]:
    if dead := [shape for shape in standing.dead if standing.against_mix[shape] < -negligible]:
        yield f"Never worth throwing: {some(dead, _MOST_NAMED)}."


def _nearly_dead(standing: Standing) -> Iterator[str]:
    """A shape is judged by the greatest share that it can have."""
    alive = {shape: standing.ends(shape) for shape in standing.mix if shape not in standing.dead}
    little = _NEARLY_DEAD / len(standing.mix)
    if rare := [f"{shape} ({span(*ends)})" for shape, ends in alive.items() if ends[1] < little]:
        yield f"Nearly dead, with under a quarter of an even share: {some(rare, _MOST_NAMED)}."
