"""A game as its designer keeps it: a grid of multipliers, win rates or stakes, one way round."""

import csv
import io
import math
import re
from collections.abc import Collection, Iterable, Sequence
from itertools import combinations
from typing import Literal, NamedTuple

from janken.rules.spelling import as_text

Kind = Literal["stakes", "multipliers", "win rates"]
Matrix = tuple[tuple[float, ...], ...]

CORNERS = ("you \\ opponent", "opponent \\ you")  # of a table as it usually lies, and turned
OWN_CORNER = re.compile(
    rf"(?:{'|'.join(map(re.escape, CORNERS))})(?: \((?:win )?(multipliers|rates)\))?"
)
WHOLES = (1, 10, 100)
_ROUNDED = 0.011  # of the whole, by which two rounded win rates may miss it


class Table(NamedTuple):
    """A table's own cells. `cells[you][opponent]` is your result, whichever way round it lay.

    A stake is a cell less its mirror, but plain stakes are their own cells.
    """

    shapes: tuple[str, ...]
    kind: Kind
    cells: Matrix
    whole: float = 1  # the win rate of a shape that always wins
    in_percent: bool = False  # 0.6 was written as 60%
    is_turned: bool = False  # the rows defend
    wins: Matrix | None = None  # the games that you won against each opponent, if they are known
    draws: Matrix | None = None

    @property
    def reading(self) -> dict[str, str]:
        """The keywords under which `texts` are read as this table."""
        cells = "counts" if self.wins else self.kind.removeprefix("win ")
        return {"rows": "defend" if self.is_turned else "attack", "cells": cells}

    @property
    def even(self) -> str:
        """The text of a cell that favours neither side."""
        even = {"stakes": 0, "multipliers": 1, "win rates": self.whole / 2}[self.kind]
        return "0-0-0" if self.wins else self._text(even)

    @property
    def fixes_mirror(self) -> bool:
        """Whether one cell is enough to settle a pair."""
        return self.kind != "multipliers"

    def stake(self, row: int, column: int) -> float:
        cell = self.cells[row][column]
        return cell if self.kind == "stakes" else less(cell, self.cells[column][row])

    def stakes(self) -> Matrix:
        """What you gain against each opponent."""
        if self.kind == "stakes":
            return self.cells
        stakes = [[0.0] * len(self.cells) for _ in self.cells]
        for you, opponent in combinations(range(len(stakes)), 2):
            if stake := self.stake(you, opponent):
                stakes[you][opponent], stakes[opponent][you] = stake, -stake
        return as_matrix(stakes)

    def turned(self) -> "Table":
        """The table that the same cells make if each is its column's result."""
        cells, wins = (as_matrix(zip(*rows or (), strict=True)) for rows in (self.cells, self.wins))
        return self._replace(cells=cells, wins=wins or None, is_turned=not self.is_turned)

    def texts(self) -> list[list[str]]:
        """The cells in full, as the table lies. Counts are wins, losses and draws: "57-53-5"."""
        if self.wins and self.draws:
            rows = zip(self.wins, zip(*self.wins, strict=True), self.draws, strict=True)
            records = (zip(*row, strict=True) for row in rows)
            texts = [["-".join(map(_figure, record)) for record in row] for row in records]
        else:
            texts = [list(map(self._text, row)) for row in self.cells]
        return list(map(list, zip(*texts, strict=True))) if self.is_turned else texts

    def to_csv(self) -> str:
        """The table as it lies. Its corner names the units where the figures would mislead."""
        corner = CORNERS[self.is_turned] + ("" if self._shows_its_units() else f" ({self.kind})")
        return as_csv(corner, self.shapes, self.texts())

    def _text(self, cell: float) -> str:
        return f"{100 * cell:z.15g}%" if self.in_percent else _figure(cell)

    def _shows_its_units(self) -> bool:
        if self.kind == "stakes" or self.wins:
            return True
        cells, places = self.cells, range(len(self.cells))
        pairs = [
            (cells[row][column], cells[column][row]) for row, column in combinations(places, 2)
        ]
        numbers = {number for pair in pairs for number in pair}
        diagonal = {cells[place][place] for place in places}
        if numbers <= {0} or min(numbers) < 0 or are_marks(numbers, diagonal):
            return False
        whole = whole_of(max(numbers), list(map(sum, pairs)), diagonal, self.in_percent)
        return whole == (self.whole if self.kind == "win rates" else 0)


def as_csv(corner: str, shapes: Sequence[str], texts: Iterable[Iterable[str]]) -> str:
    names = list(map(as_text, shapes))
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow([corner, *names])
    writer.writerows([name, *row] for name, row in zip(names, texts, strict=True))
    return text.getvalue()


def as_matrix(rows: Iterable[Iterable[float]]) -> Matrix:
    return tuple(tuple(map(float, row)) for row in rows)


def less(one: float, other: float) -> float:
    """A difference without the noise of floating point: 0.6 less 0.4 is 0.2."""
    largest = max(abs(one), abs(other))
    if not 0 < largest < math.inf:
        return one - other
    return round(one - other, 13 - math.floor(math.log10(largest)))


def are_marks(numbers: Collection[float], diagonal: Collection[float]) -> bool:
    """Whether ones mark the wins among zeros. With a 1 on the diagonal they are multipliers."""
    return {*numbers} <= {0, 1} and 1 not in diagonal


def adds_up(total: float, whole: float) -> bool:
    return abs(total - whole) <= _ROUNDED * whole


def whole_of(largest: float, totals: Sequence[float], diagonal: set[float], percent: bool) -> int:
    """What numbers are out of if they look like win rates, and else 0. `totals` are by pair.

    Rates stay within their whole, and add up to about it. With no pair to add up, they need a
    percent sign, or half the whole on the diagonal.
    """
    for whole in (1,) if percent else WHOLES:
        most_add_up = 3 * sum(adds_up(total, whole) for total in totals) >= 2 * len(totals)
        fit = most_add_up or all(abs(total / whole - 1) < 0.3 for total in totals)
        is_shown = totals or percent or diagonal == {whole / 2}
        if largest <= whole and whole not in diagonal and fit and is_shown:
            return whole
    return int(percent and largest < 1 and 1 not in diagonal)


def _figure(number: float) -> str:
    return repr(number + 0.0).removesuffix(".0")
