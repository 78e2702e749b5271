"""A verdict on a game's balance, in words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from janken.text import listing

if TYPE_CHECKING:
    from janken.rules.model import Rules

_MOST_NAMED = 12
_TOO_STRONG = 1.2  # times an even share


def percent(share: float) -> str:
    return f"{100 * share:.3g}%"


def amount(stake: float, sign: str = "") -> str:
    """A stake for people: three digits, or all that stand before the point."""
    if not stake:
        return "0"
    return format(stake, f"{sign},.0f" if 999.5 <= abs(stake) < 1e15 else f"{sign}.3g")


def advise(rules: "Rules") -> Iterator[str]:
    if rules.balanced:
        yield "The game is balanced: each shape gains as much as it loses."
        return
    yield "The game is not balanced: some shapes gain more than they lose."

    mix, strength, against_mix = rules.equilibrium(), rules.strength(), rules.against_mix()
    even = 1 / len(mix)
    strong = [s for s in mix if strength[s] >= 0 and round(mix[s] / even, 6) >= _TOO_STRONG]
    strong.sort(key=lambda shape: -round(mix[shape], 9))
    if strong:
        yield (
            f"Too strong: {_some([f'{s} ({percent(mix[s])})' for s in strong])}. "
            f"{'It takes' if len(strong) == 1 else 'Each takes'} well over an even "
            f"{percent(even)} of the mix, and holds its own against a random opponent."
        )
    best = max(strength, key=strength.__getitem__)
    if all(strength[shape] < strength[best] for shape in strong):
        fate = (
            "loses against the mix" if against_mix[best] else f"is {percent(mix[best])} of the mix"
        )
        yield (
            f"Against a random opponent {best} gains most, {amount(strength[best])} a throw, "
            f"and {fate}."
        )
    if dead := rules.never_worth_throwing():
        yield f"Never worth throwing: {_some(list(dead))}."
        worst_first = sorted(dead, key=against_mix.__getitem__)
        lacks = [f"{shape} lacks {amount(-against_mix[shape])}" for shape in worst_first]
        lacks[0] += " a throw"
        yield f"To break even against the mix, {_some(lacks, 'more lack less')}."


def _some(items: list[str], rest: str = "more") -> str:
    if len(items) > _MOST_NAMED + 1:
        items = [*items[:_MOST_NAMED], f"{len(items) - _MOST_NAMED:,} {rest}"]
    return listing(items, "and")
