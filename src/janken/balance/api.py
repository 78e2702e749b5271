"""`balance`: checks what is asked for, has it solved, and says what the answer costs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import comb
from typing import Any, Literal, NamedTuple

import numpy as np

from janken.balance import cells, pairs, scales, shapes
from janken.balance.cells import Array, Change, Marks, cells_of, stakes_of
from janken.errors import InputError
from janken.rules import Rules, Table
from janken.rules.advice import amount, other_mixes, percent, span, varying
from janken.rules.confidence import is_within_noise
from janken.rules.targets import Target, is_even, shares_of
from janken.text import counted, quote, some

MOST_BY_PAIR = 301
TOO_MANY_BY_PAIR = f"balancing by pair has a limit of {MOST_BY_PAIR} shapes: balance it by shape"
_NOT_PROVEN = f"This is the least patch found in {scales.SECONDS} seconds: it is not proven least."
_WITHIN_NOISE = (
    "The imbalance is within the noise of the games played, so these changes may not be needed."
)
_OFF_THE_SCALE = 1.5  # times the largest stake
_MUCH_ERASED = 0.25  # of the wins
_ADD = "Add each shape's {} to its {}, and take its opponent's away."
_ADJUSTMENTS = {
    "multipliers": ("factor", ".4f", "Multiply the damage that each shape deals by its factor."),
    "win rates": ("shift", "+z.3f", _ADD.format("shift", "log-odds")),
    "stakes": ("amount", "+z.4g", _ADD.format("amount", "stakes")),
}

Rows = list[tuple[str, ...]]


class Report(NamedTuple):
    """What `janken balance` prints, in its order. Each table's first row holds its headings."""

    cautions: tuple[str, ...]
    heading: str
    adjustments: Rows
    changes: list[str]
    mixes: Rows
    remarks: list[str]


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

    def report(self) -> Report:
        """The changes and the mixes as text, as `janken balance` prints them."""
        goal = "an even mix" if is_even(self.target) else "the target"
        patch = _patch(self.changes, self.adjustments, self.original.table, goal)
        mixes, remarks = _mixes(self.original, self.rules, self.target)
        return Report(self.cautions, *patch, mixes, [*self.outcomes, *remarks])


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
        adjustments, cautions = {}, [each for each in (doubt, _erasure(rules, new)) if each]
    changes, outcomes = cells.changes(rules, new), tuple(_outcomes(rules, new, by))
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
            caution = f"This allows free values, beyond the table's own scale: {error.cause}."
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
        whole = f"Only {some(could)}" if could else "No shape"
        raise InputError(
            f"too much is kept: against the target, {some(stuck)} a throw, which only its own "
            f"pairs can change. {whole} can be kept whole, so keep single pairs (--keep-pair)"
        )


def _with_free_values(rules: Rules, mix: Array, free: Marks) -> Rules:
    stakes = pairs.least_change(stakes_of(rules), cells.room_to_rise(rules), mix, free)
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
    table, old = rules.table, cells_of(rules)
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


def _patch(
    changes: Sequence[Change], adjustments: dict[str, float], table: Table, goal: str
) -> tuple[str, Rows, list[str]]:
    """The heading, each shape's number if it has one, and the cells to change."""
    if not changes:
        why = f"no shape gains against {goal}"
        return f"The game is balanced already, and needs no change: {why}.", [], []
    if adjustments:
        name, form, instruction = _ADJUSTMENTS[table.kind]
        rows: Rows = [(shape, format(number, form)) for shape, number in adjustments.items()]
        example = next((change for change in changes if change.row != change.column), changes[0])
        lead = f"The balanced table (--out) has {len(changes):,} new cells, such as this one."
        return instruction, [("shape", name), *rows], [lead, _in_words(example, table)]
    pairs: dict[frozenset[str], list[str]] = {}  # so that a pair's two cells stand together
    for change in changes:
        pairs.setdefault(frozenset(change[:2]), []).append(_in_words(change, table))
    of_all = counted(comb(len(table.shapes), 2), "pair")
    heading = f"Change these {table.kind}, in {len(pairs):,} of {of_all}:"
    return heading, [], [line for lines in pairs.values() for line in lines]


def _in_words(change: Change, table: Table) -> str:
    """The new cell has four digits, or as many more as show the difference."""
    scale, sign = (100, "%") if table.in_percent else (1, "")
    for digits in range(4, 16):
        old, new = (float(f"{scale * cell:.{digits}g}") for cell in (change.old, change.new))
        if abs(new - old - scale * (change.new - change.old)) <= abs(new - old) / 100:
            break
    old = old if table.wins else scale * change.old  # a rate from counts was never written down
    figures = f"{old:.12g}{sign} -> {new:.15g}{sign}"
    if table.is_turned:
        place = f"(row {change.row}, column {change.column})"
        return f"{change.column} against {change.row}: {figures} {place}"
    return f"{change.row} against {change.column}: {figures}"


def _mixes(old: Rules, new: Rules, target: dict[str, float]) -> tuple[Rows, list[str]]:
    """The mixes before and after, and sentences on those that are not the only ones."""
    sides, sentences = {"": (target, new.ranges())}, other_mixes(target, new.ranges())
    if new != old:
        sides = {" before": (old.equilibrium(), old.ranges()), " after": sides[""]}
        sentences = other_mixes(*sides[" before"], "The mix before")
        if others := other_mixes(*sides[" after"], "The mix after"):
            always = all(target.values()) and len(target) % 2 == 0
            why = ", as none can for an even number of shapes" if always else ""
            sentences += [f"The changes do not pin the shares{why}.", *others]
    columns = [("shape", *old.shapes)]
    for when, (mix, ranges) in sides.items():
        columns.append((f"mix{when}", *map(percent, mix.values())))
        if ranges and varying(ranges):
            columns.append((f"range{when}", *(span(*ends) for ends in ranges.values())))
    return list(zip(*columns, strict=True)), sentences


def _erasure(old: Rules, new: Rules) -> str | None:
    """A caution, if a patch by pair turns many of the wins into draws."""
    wins = stakes_of(old) > 0
    erased, of_all = int((wins & (stakes_of(new) == 0)).sum()), int(wins.sum())
    if erased <= _MUCH_ERASED * of_all:
        return None
    return (
        f"This patch turns {erased:,} of {counted(of_all, 'win')} into draws, which erases much of "
        "the game. Balancing by shape keeps more of it (--by shape)."
    )


def _outcomes(old: Rules, new: Rules, by: str) -> Iterator[str]:
    """The outcomes that changed, which a designer cares about beyond the sizes of the stakes."""
    before, after, names = stakes_of(old), stakes_of(new), old.shapes
    if turned := np.argwhere((before < 0) & (after > 0)).tolist():
        wins = some(f"{names[winner]} now beats {names[loser]}" for winner, loser in turned)
        why = ", as the cells that stay leave no other way" if by == "pair" else ""
        yield f"The winner is reversed in {counted(len(turned), 'pair')}{why}: {wins}."
    erased = int(((before > 0) & (after == 0)).sum())
    if erased and not (by == "pair" and _erasure(old, new)):
        became = "became a draw" if erased == 1 else "became draws"
        yield f"Of {counted(int((before > 0).sum()), 'win')}, {erased:,} {became}."
    if decided := int(((before == 0) & (after > 0)).sum()):
        yield f"{counted(decided, 'draw')} became {'a win' if decided == 1 else 'wins'}."
    if blank := [names[row] for row in np.flatnonzero(before.any(axis=1) & ~after.any(axis=1))]:
        yield f"{some(blank)} now {'draws' if len(blank) == 1 else 'draw'} with every shape."
    immunities = int(((cells_of(old) == 0) != (cells_of(new) == 0)).sum())
    if immunities and old.table.kind == "multipliers":
        yield f"That makes or removes {counted(immunities, 'immunity', 'immunities')} (a 0)."
    if after.max() > _OFF_THE_SCALE * before.max():
        winner, loser = divmod(int(after.argmax()), len(names))
        spread = " Balancing by shape spreads the change (--by shape)." if by == "pair" else ""
        yield (
            f"{names[winner]} now beats {names[loser]} by {amount(after.max())}, where the largest "
            f"stake was {amount(before.max())}.{spread}"
        )
