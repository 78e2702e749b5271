"""A patch in words, for the command and the page alike."""

from collections.abc import Iterator, Sequence
from math import comb
from typing import NamedTuple

import numpy as np

from janken.balance.cells import Change, cells_of, stakes_of
from janken.rules import Rules, Table
from janken.rules.advice import amount, other_mixes, percent, span, varying
from janken.text import counted, some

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


def patch(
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


def mixes(old: Rules, new: Rules, target: dict[str, float]) -> tuple[Rows, list[str]]:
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


def erasure(old: Rules, new: Rules) -> str | None:
    """A caution, if a patch by pair turns many of the wins into draws."""
    wins = stakes_of(old) > 0
    erased, of_all = int((wins & (stakes_of(new) == 0)).sum()), int(wins.sum())
    if erased <= _MUCH_ERASED * of_all:
        return None
    return (
        f"This patch turns {erased:,} of {counted(of_all, 'win')} into draws, which erases much of "
        "the game. Balancing by shape keeps more of it (--by shape)."
    )


def outcomes(old: Rules, new: Rules, by: str) -> Iterator[str]:
    """The outcomes that changed, which a designer cares about beyond the sizes of the stakes."""
    before, after, names = stakes_of(old), stakes_of(new), old.shapes
    if turned := np.argwhere((before < 0) & (after > 0)).tolist():
        wins = some(f"{names[winner]} now beats {names[loser]}" for winner, loser in turned)
        why = ", as the cells that stay leave no other way" if by == "pair" else ""
        yield f"The winner is reversed in {counted(len(turned), 'pair')}{why}: {wins}."
    erased = int(((before > 0) & (after == 0)).sum())
    if erased and not (by == "pair" and erasure(old, new)):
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
