"""Pairs a square table's rows with its columns, among titles, notes and totals."""

import operator
import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from itertools import product
from typing import NamedTuple

from janken.rules.formats.cells import Notation, alone, is_result
from janken.rules.formats.draft import Draft, blank_in
from janken.rules.formats.grids import Grid
from janken.rules.formats.labels import bare, is_remark, side_of, turned_by, winner_in
from janken.rules.formats.sheets import Row, Sheet
from janken.rules.formats.values import read_grid
from janken.rules.questions import Choice
from janken.rules.schema import FAULTS_SHOWN, MOST_SHAPES, too_many_shapes
from janken.rules.spelling import fold, from_text, is_total, strict_fold
from janken.rules.table import OWN_CORNER
from janken.text import LONGEST_QUOTE, quote


class Frame(NamedTuple):
    """Where a square table lies: its header's place among the rows, and the column of its names."""

    top: int
    left: int
    labels: list[str]  # the header's cells, to the right of that column
    notice: str = ""


def read_square(sheet: Sheet, frame: Frame, draft: Draft) -> None:
    header = sheet.rows[frame.top] if frame.top >= 0 else Row(1, [])
    layout = _Layout(sheet, frame, header.line, draft)
    rows, columns = [row for row, _ in layout.shapes], [column for _, column in layout.shapes]
    names = [from_text(row.at(frame.left)) for row in rows]
    for name, row in zip(names, rows, strict=True):
        draft.add_new_shape(name, row.line)
    above, names_end = sheet.rows[: max(frame.top, 0)], frame.left + 1
    notes = [*sheet.notes, *(row.text() for row in above + layout.notes)]
    over_header = above[-1].cells if above else []
    in_corner = [*header.cells[:names_end], *(c for c in over_header[:names_end] if "→" in c)]
    corner = " ".join(cell for cell in in_corner if cell and fold(cell) not in map(fold, names))
    said = {-side_of(label): label for label in over_header[names_end:]}
    said |= {side_of(label): label for row in rows for label in row.cells[: frame.left]}
    turned = "" if draft.reading.rows else turned_by(corner, said, notes, draft.faults, header.line)
    texts = [list(map(sheet.unmerged(row, max(columns) + 1).at, columns)) for row in rows]
    own = OWN_CORNER.fullmatch(header.at(frame.left)) if all(map(all, texts)) else None
    grid = Grid(names, texts, [row.line for row in rows], sheet.separator, turned_by=turned)
    grid = grid._replace(blank=blank_in(*notes), cells=(own and own[1]) or "")
    read_grid(grid._replace(is_own=bool(own), is_keyed=sheet.is_keyed), draft)
    draft.notices.extend(filter(None, [frame.notice]))
    unused = (row.line for row in above + layout.notes if not blank_in(row.text()))
    draft.leave_out([*layout.left_out, *(f"the text on line {line}" for line in unused if line)])


class _Layout:
    """Each shape's row and column. What has only one of the two is a remark or a fault.

    The exception is half a table, whose last shape needs no row or no column of blanks.
    """

    def __init__(self, sheet: Sheet, frame: Frame, header_line: int, draft: Draft) -> None:
        self.shapes: list[tuple[Row, int]] = []
        self.notes: list[Row] = []
        self.left_out: list[str] = []
        self._left, self._faults, self._reading = frame.left, draft.faults, draft.reading
        self._beyond = frame.left + 1  # the first column after the labels
        self._columns = dict(self._labelled(sheet, frame))
        self._pair(sheet.rows[frame.top + 1 :])
        for column in sorted(self._columns.keys() - {column for _, column in self.shapes}):
            self._take_lone_column(column, self._columns[column], header_line)
        while len(self.shapes) > 2 and self._ends_in_totals(sheet.separator):
            self.left_out.append(f"the row {quote(self.shapes.pop()[0].at(self._left))}")
        if self.shapes:
            self._check_widths(sheet)

    def _labelled(self, sheet: Sheet, frame: Frame) -> Iterator[tuple[int, str]]:
        """The header's labels, as far as an empty column after which no new shape stands."""
        names = {bare(row.at(frame.left)) for row in sheet.rows[frame.top + 1 :][: 2 * MOST_SHAPES]}
        for column, label in Row(0, [""] * self._beyond + frame.labels).labels().items():
            if column > self._beyond > frame.left + 1 and bare(label) not in names:
                self.left_out.append(f"the column {quote(label)}")
                continue
            self._beyond = column + 1
            names.discard(bare(label))
            if name := self._name(label, "column"):
                yield column, name

    def _name(self, label: str, what: str) -> str:
        """The name that the user gives a label, or "" for one to skip. A mark may look the same."""
        if (meaning := self._reading.meaning(label)) == "skip":
            self.left_out.append(f"the {what} {quote(label)}")
            return ""
        return meaning if alone(meaning).trouble else label

    def _pair(self, rows: list[Row]) -> None:
        labels = list(reversed(self._columns.items()))
        column_of = {spell(x): column for spell in (bare, strict_fold) for column, x in labels}
        unpaired = {column for column, label in labels if not is_remark(label)}
        taken = set()
        for row in rows:
            if label := row.at(self._left):
                row.cells[self._left] = label = self._name(label, "row")
                if not label:
                    continue
            column = column_of.get(strict_fold(label), column_of.get(bare(label), -1))
            if column in taken:
                self._faults.add(f"the row {quote(label)} is given twice", label, line=row.line)
            elif column >= 0:
                self.shapes.append((row, column))
                taken.add(column)
                unpaired.discard(column)
            else:
                self._take_lone_row(row, label, [self._columns[column] for column in unpaired])

    def _take_lone_row(self, row: Row, label: str, unpaired: list[str]) -> None:
        cells = [(row.at(c), label, name) for c, name in self._columns.items() if row.at(c)]
        is_prose = 2 * sum(self._is_a_result(*cell) for cell in cells) <= len(cells)
        is_the_header = len(cells) > 1 and all(text == name for text, _, name in cells)
        if cells and is_remark(label) and not any(_names(text, label, "") for text, _, _ in cells):
            self.left_out.append(f"the row {quote(label)}")
        elif not cells or is_the_header or (not unpaired and (is_prose or not label)):
            self.notes.append(row)
        elif not unpaired and self._is_half(operator.gt):
            self._columns[self._beyond] = label
            self.shapes.append((row, self._beyond))
            self._beyond += 1
        elif label:
            like = get_close_matches(label[:LONGEST_QUOTE], unpaired, n=1)
            self._ask(f"the row {quote(label)} has no column of that name", label, row.line, *like)
        else:
            self._faults.add("this row has no name: give it one, or remove it", "", line=row.line)

    def _take_lone_column(self, column: int, label: str, line: int) -> None:
        cells = [(r.at(column), label, r.at(self._left)) for r, _ in self.shapes if r.at(column)]
        is_prose = cells and not any(self._is_a_result(*cell) for cell in cells)
        is_a_remark = is_remark(label) and not any(_names(*cell) for cell in cells)
        is_last = column == max(self._columns) and len(cells) == len(self.shapes)
        if is_prose or is_a_remark or bare(label) in ("name", "id"):
            self.left_out.append(f"the column {quote(label)}")
        elif bare(label) in (bare(row.at(self._left)) for row, _ in self.shapes):
            self._faults.add(f"the column {quote(label)} is given twice", label, line=line)
        elif is_last and self._is_half(operator.lt):
            self.shapes.append((Row(line, [*[""] * self._left, label]), column))
        else:
            self._ask(f"the column {quote(label)} has no row of that name", label, line)

    def _ask(self, cause: str, label: str, line: int, *like: str) -> None:
        choices = [Choice(f"{quote(label)} is {quote(x)}", {"read": {label: x}}) for x in like]
        choices.append(Choice(f"{quote(label)} is no shape", {"read": {label: "skip"}}))
        is_shown = len(self._faults) < FAULTS_SHOWN
        self._faults.add(cause, label, line=line, choices=choices if is_shown else [])
        if len(self._faults) > MOST_SHAPES:
            raise too_many_shapes(MOST_SHAPES)

    def _is_half(self, is_on_that_side: Callable[[int, int], bool]) -> bool:
        """Whether all cells on one side of the diagonal are blank."""
        pairs = product(self.shapes, [column for _, column in self.shapes])
        cells = (row.at(other) for (row, own), other in pairs if is_on_that_side(other, own))
        return not any(cell.strip("-") for cell in cells)

    def _is_a_result(self, text: str, one: str, other: str) -> bool:
        is_a_mark = len(text) <= 3 or self._reading.meaning(text)
        return bool(is_a_mark or is_result(text) or winner_in(text, one, other))

    def _ends_in_totals(self, separator: str) -> bool:
        """A last row and column of figures called Total must add up, or else it is a question."""
        *others, (last, column) = self.shapes
        if not is_total(label := last.at(self._left)):
            return False
        texts = {row.at(c) for row, _ in self.shapes for _, c in self.shapes}
        cells = Notation(texts, separator, self._reading).meanings
        edge = [cells[row.at(column)] for row, _ in others]
        if not any(cell.kind == "number" or cell.figures for cell in edge):
            return False
        sums = (sum(cells[row.at(c)].value for _, c in others) for row, _ in others)
        adds_up = all(abs(cell.value - x) < 0.01 for cell, x in zip(edge, sums, strict=True))
        if re.search("total|sum", fold(label)) and not (adds_up and len(others) > 2):
            cause = f'{quote(label)} may be totals, or a shape, which is written "\'{label}"'
            self._ask(cause, label, last.line)
        return True

    def _check_widths(self, sheet: Sheet) -> None:
        """A result beyond the header, or rows that fall short, mean that cells have moved."""
        rows, last = [row for row, _ in self.shapes], max(column for _, column in self.shapes)
        lack_a_cell = all(len(row.cells) == last and row.cells[-1] for row in rows)
        for row in rows:
            if is_result(row.at(self._beyond)):
                cause = f"has {quote(row.at(self._beyond))} in a column with no heading"
            elif lack_a_cell or (sheet.may_have_shifted and 1 < len(row.cells) < self._beyond):
                cause = "is short of cells: write a dash for a blank"
            else:
                continue
            name = row.at(self._left)
            self._faults.add(f"the row {quote(name)} {cause}", name, line=row.line)


def _names(text: str, one: str, other: str) -> bool:
    """Whether a cell names one of these shapes as the winner, and is no number."""
    return not is_result(text) and bool(winner_in(text, one, other))
