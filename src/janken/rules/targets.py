"""A target: the mix that a designer wants, given as the shares of some of the shapes."""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from janken.errors import InputError
from janken.rules.schema import as_number
from janken.rules.table import less
from janken.text import quote

_ROUNDING = 1e-9  # in a sum of shares

Target = Mapping[str, float | str]


def shares_of(
    target: Target | None, shapes: Sequence[str], parse: Callable[[str], str]
) -> dict[str, float]:
    """Every shape's share. Those that the target leaves out share the rest evenly."""
    if not isinstance(target, Mapping | None):
        raise InputError("a target gives shapes their shares, as in {'rock': 0.3}")
    given: dict[str, float] = {}
    for spelling, value in (target or {}).items():
        shape, share = parse(spelling), read_number(value)
        if share is None or not 0 <= share <= 1:
            wanted = "a share from 0% to 100%, such as 30% or 0.3"
            raise InputError(f"the target of {quote(shape)} is {wanted}, not {quote(str(value))}")
        if shape in given:
            raise InputError(f"{quote(shape)} has two targets")
        given[shape] = share
    total, others = math.fsum(given.values()), len(shapes) - len(given)
    if total > 1 + _ROUNDING:
        raise InputError(f"the targets add up to {100 * total:.10g}%, which is over 100%")
    if not others and total < 1 - _ROUNDING:
        raise InputError(
            f"the targets add up to {100 * total:.10g}%, and no shape is left to take the rest"
        )
    rest = (1 - total) / others if total < 1 - _ROUNDING else 0.0
    return {shape: given.get(shape, rest) for shape in shapes}


def is_even(shares: Mapping[str, float]) -> bool:
    return math.isclose(min(shares.values()), max(shares.values()))


def read_number(value: object, whole: float = 1) -> float | None:
    """A number, or text such as "0.3", "1/3" or "30%" of the whole. None if it is neither."""
    if not isinstance(value, str):
        return as_number(value)
    text = value.strip().removesuffix("%")
    try:
        number = float(Fraction(text) if "/" in text else text)
    except (ValueError, ArithmeticError):
        return None
    return less(number * whole / 100, 0) if "%" in value else number
