"""`balance`: checks what is asked for, has it solved, and says what the answer costs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from janken.balance import cells, pairs, report, scales, shapes
from janken.balance.cells import Array, Change, Marks
from janken.errors import InputError
from janken.rules import Rules
from janken.rules.advice import amount
from janken.rules.confidence import is_within_noise
from janken.rules.targets import Target, is_even, shares_of
from janken.text import quote, some

MOST_BY_PAIR = 301
TOO_MANY_BY_PAIR = f"balancing by pair has a limit of {MOST_BY_PAIR} shapes: balance it by shape"
_NOT_PROVEN = f"This is the least patch found in {scales.SECONDS} seconds: it is not proven least."
_WITHIN_NOISE = (
    "The imbalance is within the noise of the games played, so these changes may not be needed."
)


@dataclass(frozen=True)
class Balancing:
    """The changes after which no shape gains against `target`, and the `rules` that they make.

    `adjustments` has a number for each shape when balancing by shape, and is otherwise empty.
    `cautions` are what to know before using the changes, and `outcomes` says which winners changed.
    """

    target: dict[str, float]
    changes: tuple[Change, ...] = field(repr=False)
    adjustments: dict[str, float]
    rules: Rules
    original: Rules
    cautions: tuple[str, ...] = ()
    outcomes: tuple[str, ...] = ()

    @property
    def notices(self) -> tuple[str, ...]:
        """The cautions, and then the outcomes."""
        return self.cautions + self.outcomes

    @property
    def payoffs(self) -> tuple[tuple[float, ...], ...]:
        """The new stakes: `payoffs[opponent][you]`, as in `Rules.payoffs`."""
        return self.rules.payoffs

    @property
    def ranges(self) -> dict[str, tuple[float, float]] | None:
        """Each shape's least and greatest share after the changes, as in `Rules.ranges`."""
        return self.rules.ranges()

    def to_dict(self) -> dict[str, Any]:
        """What `janken balance --json` prints."""
        return {
            "target": self.target,
            "changes": [change._asdict() for change in self.changes],
            "adjustments": self.adjustments,
            "payoffs": self.payoffs,
            "ranges": self.ranges,
            "notices": self.notices,
        }

    def to_csv(self) -> str:
        """The balanced table, in its own units and the same way round."""
        return self.rules.table.to_csv()

    def report(self) -> report.Report:
        """The changes and the mixes as text, as `janken balance` prints them."""
        goal = "an even mix" if is_even(self.target) else "the target"
        patch = report.patch(self.changes, self.adjustments, self.original.table, goal)
        mixes, remarks = report.mixes(self.original, self.rules, self.target)
        return report.Report(self.cautions, *patch, mixes, [*self.outcomes, *remarks])


def balance(
    rules: Rules,
    target: Target | None = None,
    keep: Iterable[str] = (),
    by: Literal["pair", "shape"] = "pair",
    values: Iterable[float | str] | str | None = None,
    keep_pairs: Iterable[Sequence[str]] = (),
) -> Balancing:
    """Change a game so that no shape gains against the target mix.

    `target` gives some shapes a share from 0 to 1, and the others share the rest evenly. By shape,
    each shape's own strength is tuned by one number. By pair, the cells change as little as they
    can in total, and those of `keep_pairs` and of the shapes in `keep` not at all. They end on the
    scale of `values`, unless that is "any". For an even mix it is the table's own, if there is one.
    """
    if not isinstance(rules, Rules):
        raise TypeError(f"balance takes Rules, as from Rules.load, not {type(rules).__name__}")
    if by not in ("pair", "shape"):
        raise InputError(f"a game is balanced by pair or by shape, not by {quote(str(by))}")
    if by == "pair" and len(rules.shapes) > MOST_BY_PAIR:
        raise InputError(TOO_MANY_BY_PAIR)
    shares, kept = shares_of(target, rules.shapes, rules.parse), _kept(rules, keep, keep_pairs)
    is_any = isinstance(values, str) and values.strip().lower() == "any"
    given = None if is_any or values is None else scales.read_scale(values, rules.table)
    if by == "shape" and (given or kept.any()):
        raise InputError("balancing by shape changes every cell, so it can keep no pair or scale")
    free, mix = ~kept & ~np.eye(len(kept), dtype=bool), np.array(list(shares.values()))

    if rules.meets(shares) and not (given and free.any()):
        neutral = 1.0 if rules.table.kind == "multipliers" else 0.0
        adjustments = dict.fromkeys(rules.shapes if by == "shape" else (), neutral)
        return Balancing(shares, (), adjustments, rules, rules)
    if by == "shape":
        (adjustments, new), cautions = _by_shape(rules, mix), []
    else:
        _check_that_shapes_can_move(rules, shares, free)
        own = scales.scale_of(rules) if values is None and is_even(shares) else None
        new, doubt = _by_pair(rules, mix, free, given or own, must_fit=bool(given))
        adjustments, cautions = {}, [each for each in (doubt, report.erasure(rules, new)) if each]
    changes, outcomes = cells.changes(rules, new), tuple(report.outcomes(rules, new, by))
    if changes and rules.table.wins and is_within_noise(rules.table, shares):
        cautions.append(_WITHIN_NOISE)
    return Balancing(shares, changes, adjustments, new, rules, tuple(cautions), outcomes)


def _kept(rules: Rules, keep: Iterable[str], keep_pairs: Iterable[Sequence[str]]) -> Marks:
    """The cells that must not change."""
    kept = np.zeros((len(rules.shapes), len(rules.shapes)), dtype=bool)
    for shape in [keep] if isinstance(keep, str) else keep:
        kept[rules.shapes.index(rules.parse(shape))] = True
    for pair in keep_pairs if isinstance(keep_pairs, Iterable) else [keep_pairs]:
        names = set(map(rules.parse, pair)) if isinstance(pair, list | tuple) else set()
        if len(names) != 2 or len(pair) != 2:
            raise InputError(f"a kept pair is two different shapes, not {quote(str(pair))}")
        kept[*map(rules.shapes.index, names)] = True
    return kept | kept.T


def _by_pair(
    rules: Rules, mix: Array, free: Marks, scale: scales.Scale | None, must_fit: bool
) -> tuple[Rules, str | None]:
    """The new rules, and a caution if they are off the scale or not proven least."""
    if not scale:
        return _with_free_values(rules, mix, free), None
    try:
        new, is_proven = scales.least_change(rules, scale, mix, free)
    except scales.NoPatchError as error:
        if not must_fit:
            caution = f"This uses free values, and not the table's own scale: {error.cause}."
            return _with_free_values(rules, mix, free), caution
        helps = f"Give {error.better} values, " + ("aim at rounder shares, " if np.ptp(mix) else "")
        helps += "" if free.sum() == free.size - len(free) else "keep less, "
        raise InputError(f"{error.cause}. {helps}or allow any values (--values any)") from None
    return new, None if is_proven else _NOT_PROVEN


def _check_that_shapes_can_move(rules: Rules, shares: dict[str, float], free: Marks) -> None:
    """A shape whose pairs are all kept must break even already. With no share, it may lose."""
    gains = {s: gain if shares[s] else max(gain, 0) for s, gain in rules.strength(shares).items()}
    stuck = [
        f"{quote(shape)} {'gains' if gain > 0 else 'loses'} {amount(abs(gain))}"
        for (shape, gain), row in zip(gains.items(), free, strict=True)
        if gain and not row.any()
    ]
    if stuck:
        could = [quote(shape) for shape, gain in gains.items() if not gain]
        raise InputError(
            f"too much is kept: against the target, {some(stuck)} a throw, which only its own "
            f"pairs can change. Keep only shapes that break even, as {some(could or ['none'])} "
            f"{'do' if could[1:] else 'does'}, or keep single pairs (--keep-pair)"
        )


def _with_free_values(rules: Rules, mix: Array, free: Marks) -> Rules:
    stakes = pairs.least_change(cells.stakes_of(rules), cells.room_to_rise(rules), mix, free)
    if stakes is None:
        most_kept = np.flatnonzero(free.sum(axis=1) == free.sum(axis=1).min())
        names = some(quote(rules.shapes[position]) for position in most_kept)
        within = " with no win rate over 100%" if rules.table.kind == "win rates" else ""
        raise InputError(
            f"too much is kept: beside the kept pairs of {names}, the others cannot meet the "
            f"target{within}"
        )
    return rules.with_cells(cells.tidied(rules, cells.cells_for(rules, stakes)))


def _by_shape(rules: Rules, mix: Array) -> tuple[dict[str, float], Rules]:
    table, old = rules.table, cells.cells_of(rules)
    solve = {"stakes": shapes.amounts, "multipliers": shapes.factors, "win rates": shapes.shifts}
    try:
        numbers, new = solve[table.kind](old / table.whole, mix)
    except shapes.OutOfReachError as error:
        marked = list(zip(map(quote, rules.shapes), error.ahead, strict=True))
        ahead, behind = (some([s for s, mark in marked if mark == side]) for side in (True, False))
        fixed = "win rates of 100%" if table.kind == "win rates" else "multipliers of 0"
        raise InputError(
            f"no numbers for the shapes reach the target: {fixed} cannot be tuned, and they keep "
            f"{ahead} ahead of {behind}. Change those cells, or balance by pair"
        ) from None
    adjustments = dict(zip(rules.shapes, (numbers + 0).tolist(), strict=True))
    return adjustments, rules.with_cells(cells.tidied(rules, new * table.whole))
