"""Pairs a square table's rows with its columns, among titles, notes and totals."""

import re
from difflib import get_close_matches
from itertools import count, product
from typing import NamedTuple

from janken.rules.formats.cells import alone, is_result
from janken.rules.formats.draft import Draft, blank_in
from janken.rules.formats.grids import Grid, read_grid
from janken.rules.formats.labels import bare, is_remark, side_of, turned_by, winner_in
from janken.rules.formats.sheets import Row, Sheet
from janken.rules.questions import Choice
from janken.rules.schema import FAULTS_SHOWN
from janken.rules.spelling import fold, from_text, is_total, strict_fold
from janken.rules.table import OWN_CORNER
from janken.text import LONGEST_QUOTE, quote


class Frame(NamedTuple):
    """Where a square table lies: its header's place among the rows, and the column of its names."""

    top: int
    left: int
    labels: dict[int, str]  # by column
    notice: str = ""


def read_square(sheet: Sheet, frame: Frame, draft: Draft) -> None:
    header = sheet.rows[frame.top] if frame.top >= 0 else Row(1, [])
    layout = _Layout(sheet.rows[frame.top + 1 :], frame, header.line, draft)
    rows, columns = list(layout.shapes.values()), list(layout.shapes)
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
    texts = [list(map(row.at, columns)) for row in rows]
    own = OWN_CORNER.fullmatch(header.at(frame.left)) if all(map(all, texts)) else None
    draft.assume(blank=blank_in(*notes), cells=(own and own[1]) or "")
    grid = Grid(names, texts, [row.line for row in rows], sheet.separator, turned_by=turned)
    read_grid(grid._replace(is_own=bool(own), is_keyed=sheet.is_keyed), draft)
    draft.notices.extend(filter(None, [frame.notice]))
    unused = (row.line for row in above + layout.notes if not blank_in(row.text()))
    draft.leave_out([*layout.left_out, *(f"the text on line {line}" for line in unused if line)])


class _Layout:
    """Each shape's row, by its column. What has only one of the two is a remark or a question.

    The exception is half a table, whose last shape needs no row or no column of blanks.
    """

    def __init__(self, rows: list[Row], frame: Frame, header_line: int, draft: Draft) -> None:
        self.shapes: dict[int, Row] = {}
        self.notes: list[Row] = []
        self.left_out: list[str] = []
        self._left, self._faults, self._meaning = frame.left, draft.faults, draft.reading.meaning
        self._labels = {c: x for c in frame.labels if (x := self._name(frame.labels[c], "column"))}
        lone_rows = self._pair(rows)
        # The table ends at the first column with no heading, after the last shape's.
        self._end = next(c for c in count(max([*self.shapes, 0]) + 1) if c not in frame.labels)
        self._check_widths()
        for row in lone_rows:
            self._take_lone_row(row, row.at(frame.left))
        for column in sorted(self._labels.keys() - self.shapes):
            self._take_lone_column(column, self._labels[column], header_line, lone_rows)
        while len(self.shapes) > 2 and self._ends_in_totals():
            self.left_out.append(f"the row {quote(self.shapes.popitem()[1].at(frame.left))}")

    def _name(self, label: str, what: str) -> str:
        """The name that the user gives a label, or "" for one to skip. A mark may look the same."""
        if (meaning := self._meaning(label)) == "skip":
            self.left_out.append(f"the {what} {quote(label)}")
            return ""
        return meaning if alone(meaning).trouble else label

    def _pair(self, rows: list[Row]) -> list[Row]:
        """Gives back the rows that have no column."""
        labels, lone = list(reversed(self._labels.items())), []
        column_of = {spell(x): column for spell in (bare, strict_fold) for column, x in labels}
        wanted = {column for column, label in labels if not is_remark(label)}
        for place, row in enumerate(rows):
            if self.shapes.keys() >= wanted and place and self._heads_another(rows[place - 1], row):
                self.notes += rows[place:]
                break
            if label := row.at(self._left):
                if not (label := self._name(label, "row")):
                    continue
                row.cells[self._left] = label
            if (column := column_of.get(strict_fold(label), column_of.get(bare(label)))) is None:
                lone.append(row)
            elif self.shapes.setdefault(column, row) is not row:
                self._faults.add(f"the row {quote(label)} is given twice", label, line=row.line)
        return lone

    def _heads_another(self, above: Row, row: Row) -> bool:
        """Whether it is a title or headings after an empty line, as a ranking of the shapes has."""
        is_apart = row.line > above.line + 1 and not any(text[:1].isdigit() for text in row.cells)
        cells = (text for own in self.shapes.values() for text in own.cells if text)
        return is_apart and {*row.cells}.isdisjoint(cells)

    def _take_lone_row(self, row: Row, label: str) -> None:
        cells = ((row.at(column), self._labels[column]) for column in self.shapes)
        has_results = any(self._is_a_result(x, label, name) for x, name in cells if x != name)
        unpaired = [x for c, x in self._labels.items() if c not in self.shapes and not is_remark(x)]
        if not (label and has_results):
            self.notes.append(row)
        elif is_remark(label):
            self.left_out.append(f"the row {quote(label)}")
        elif not unpaired and self._is_half(1):
            self.shapes[self._end], self._labels[self._end] = row, label
            self._end += 1
        else:
            like = get_close_matches(label[:LONGEST_QUOTE], unpaired, n=1, cutoff=0)
            self._ask(f"the row {quote(label)} has no column of that name", label, row.line, *like)

    def _take_lone_column(self, column: int, label: str, line: int, lone: list[Row]) -> None:
        cells = {row.at(self._left): x for row in self.shapes.values() if (x := row.at(column))}
        is_prose = cells and not any(self._is_a_result(cells[name], label, name) for name in cells)
        is_last = column + 1 == self._end and len(cells) == len(self.shapes)
        if is_prose or is_remark(label) or column > self._end:
            self.left_out.append(f"the column {quote(label)}")
        elif bare(label) in (bare(self._labels[other]) for other in self.shapes):
            self._ask(f"the column {quote(label)} is given twice", label, line)
        elif is_last and self._is_half(-1):
            self.shapes[column] = Row(line, [*[""] * self._left, label])
        else:
            like = get_close_matches(label[:LONGEST_QUOTE], [r.at(self._left) for r in lone], n=1)
            self._ask(f"the column {quote(label)} has no row of that name", label, line, *like)

    def _ask(self, cause: str, label: str, line: int, *like: str) -> None:
        choices = [Choice(f"{quote(label)} is {quote(x)}", {"read": {label: x}}) for x in like]
        choices.append(Choice(f"{quote(label)} is no shape", {"read": {label: "skip"}}))
        is_shown = len(self._faults) < FAULTS_SHOWN
        self._faults.add(cause, label, line=line, choices=choices if is_shown else [])

    def _is_half(self, side: int) -> bool:
        """Whether all cells above (1) or below (-1) the diagonal are blank."""
        pairs = product(self.shapes.items(), self.shapes)
        return not any(row.at(c).strip("-") for (own, row), c in pairs if side * (c - own) > 0)

    def _is_a_result(self, text: str, one: str, other: str) -> bool:
        is_a_mark = 0 < len(text) <= 3 or self._meaning(text)
        return bool(is_a_mark or is_result(text) or winner_in(text, one, other))

    def _ends_in_totals(self) -> bool:
        """A last row and column of figures called Total must add up, or else it is a question."""
        *others, (column, last) = self.shapes.items()
        edge, label = [alone(row.at(column)) for _, row in others], last.at(self._left)
        if not (is_total(label) and any(cell.kind == "number" or cell.figures for cell in edge)):
            return False
        sums = (sum(alone(row.at(c)).value for c, _ in others) for _, row in others)
        adds_up = all(abs(cell.value - x) < 0.01 for cell, x in zip(edge, sums, strict=True))
        if re.search("total|sum", fold(label)) and not (adds_up and len(others) > 2):
            self._ask(f"{quote(label)} may be totals, or a shape", label, last.line, f"'{label}")
        return True

    def _check_widths(self) -> None:
        """A result beyond the header, or rows that all fall short, mean that cells have moved."""
        last = max(self.shapes, default=0)
        lack_a_cell = all(len(row.cells) == last and row.cells[-1] for row in self.shapes.values())
        for row in self.shapes.values():
            name, beyond = row.at(self._left), row.at(self._end)
            if lack_a_cell or is_result(beyond):
                extra = beyond and f"has {quote(beyond)} in a column with no heading"
                cause = f"the row {quote(name)} {extra or 'is short of cells'}"
                self._faults.add(cause, name, line=row.line)
