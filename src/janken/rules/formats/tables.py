"""Finds the tables in a sheet, among titles, notes and totals, and pairs rows with columns."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import product
from typing import NamedTuple

from janken.errors import RulesError
from janken.rules.formats.cells import Notation, is_result
from janken.rules.formats.draft import Draft, blank_in
from janken.rules.formats.grids import Grid, read_grid
from janken.rules.formats.labels import (
    WINS,
    abbreviates,
    bare,
    is_remark,
    turned_by,
)
from janken.rules.formats.lists import list_reader, pairs_reader
from janken.rules.formats.reading import Reading
from janken.rules.formats.sheets import Row, Sheet
from janken.rules.schema import MOST_SHAPES, too_many_shapes
from janken.rules.spelling import fold, from_text, is_total, strict_fold
from janken.text import listing, quote, suggestion

_NO_TABLE = (
    "there is no table of rules here: the first row and the first column must name the same "
    "shapes, or the columns be headed winner, verb and loser"
)
_MOST_ROWS_ABOVE = 50
_MOST_COLUMNS_BESIDE = 4
_MOST_REMARKS = 20
_MOST_STACKED = 20


class Table(NamedTuple):
    """A table that was found. `name` is what messages call it, and `title` what a user would."""

    name: str
    title: str
    is_square: bool
    read: Callable[[Draft], None]


class _Frame(NamedTuple):
    """Where a square table lies: its header's place among the rows, and the column of its names."""

    top: int
    left: int
    labels: list[str]  # the header's cells, to the right of that column
    notice: str = ""


def tables_in(sheet: Sheet, most_shapes: int) -> Iterator[Table]:
    """A square table ends where another starts below it, and a list goes on to the end."""
    found = _find(sheet)
    for _ in range(_MOST_STACKED):
        if not isinstance(found, _Frame):
            break
        if len(found.labels) - found.labels.count("") > most_shapes + _MOST_REMARKS:
            raise too_many_shapes(most_shapes)
        frame, (sheet, below, found) = found, _cut_below(sheet, found)
        name = sheet.name or f"the table at line {sheet.rows[max(frame.top, 0)].line}"
        title = sheet.title or " ".join(filter(None, sheet.rows[0].cells if frame.top > 0 else ()))
        yield Table(name, title, True, partial(_read, sheet, frame))
        sheet = below
    if callable(found):
        yield Table(sheet.name, sheet.title, False, found)


def choose(tables: list[Table], sheets: list[Sheet], wanted: str | int | None) -> Table:
    """The table that is asked for, else the first square one, else the first list."""
    if wanted is not None:
        return _named(tables, sheets, wanted)
    return max(tables, key=lambda table: table.is_square)


def read_one(
    chosen: Table, tables: list[Table], sheets: list[Sheet], most_shapes: int, reading: Reading
) -> Draft:
    """One table, with notices that name all the others."""
    chosen.read(draft := Draft(most_shapes, reading))
    with_rules = {"", *(table.name for table in tables)}
    without = [sheet for sheet in sheets if sheet.name not in with_rules]
    if unused := [s.name for s in without if s.trouble or (s.rows and s.rows[0].line)]:
        draft.notices.append(f"Found no rules in {listing(unused, 'and')}.")
    if others := [table for table in tables if table is not chosen]:
        unread = listing([other.name for other in others], "and")
        hint = "" if reading.table else f" --table {tables.index(others[0]) + 1} picks another."
        draft.notices.append(
            f"There is more than one table: read {chosen.name}, and not {unread}.{hint}"
        )
    return draft


def no_table(sheets: list[Sheet]) -> RulesError:
    """Why these hold no table, as nearly as their cells tell."""
    for sheet in sheets:
        if sheet.trouble:
            return RulesError(sheet.trouble)
        rows = [row for row in sheet.rows[:_MOST_ROWS_ABOVE] if sum(map(bool, row.cells)) > 1]
        if len(rows) < 3 or not all(_are_results(row.cells[1:]) for row in rows[1:3]):
            continue
        header, names = rows[0].cells, [row.at(0) for row in rows[1:]]
        if _are_results(header[1:]):
            cause = (
                "the table has no names: put the shapes' names in a first row and a first column"
            )
            return RulesError(cause, None, rows[0].line or None)
        if len(header) > 2 and not _are_results(names):
            sides = f"the rows name {quote(names[0])} and the columns {quote(header[1])}, and so on"
            cause = "both sides must choose from one list, with a row and a column for each shape"
            return RulesError(
                f"{_NO_TABLE.partition(':')[0]}: {sides}, but {cause}", None, rows[0].line or None
            )
    return RulesError(_NO_TABLE)


def _are_results(texts: Iterable[str]) -> bool:
    filled = [text for text in texts if text.strip("-")]
    return bool(filled) and all(map(is_result, filled))


def _named(tables: list[Table], sheets: list[Sheet], wanted: str | int) -> Table:
    """A name goes before a number, since a sheet may be called 2."""
    by_name = {fold(table.title): table for table in reversed(tables) if isinstance(wanted, str)}
    by_number = {str(number): table for number, table in enumerate(tables, 1)}
    if table := by_name.get(fold(str(wanted))) or by_number.get(str(wanted).strip()):
        return table
    if empty := [sheet for sheet in sheets if fold(sheet.title) == fold(str(wanted))]:
        raise RulesError(f"in {empty[0].name}, {no_table(empty).cause}")
    choices = (f"{n} ({quote(t.title) if t.title else t.name})" for n, t in by_number.items())
    raise RulesError(f"there is no table {quote(str(wanted))}; pick {listing(choices)}")


def _find(sheet: Sheet) -> _Frame | Callable[[Draft], None] | None:
    """From the top: a header that shares the first column's names, or the headings of a list.

    Failing those: columns in the rows' order, names that stand in a later column, a row to a pair.
    """
    rows = sheet.rows
    tops = range(min(len(rows), _MOST_ROWS_ABOVE))
    starts = (next((i for i, cell in enumerate(row.cells) if cell), 0) for row in rows[:1000])
    margin = min(starts, default=0)
    lefts = range(margin, margin + (1 if sheet.may_have_shifted else _MOST_COLUMNS_BESIDE))
    keys = cache(bare), cache(strict_fold)  # "🔥 Fire" and "Fire" may be two shapes
    for top in tops:
        for left, key in product(lefts, keys):
            frame = _frame_by_names(rows, top, left, key)
            if frame and not (sheet.may_have_shifted and _is_a_sentence(rows, frame)):
                return frame
        if not sheet.may_have_shifted and (read := list_reader(sheet, top)):
            return read
    if not sheet.may_have_shifted:
        for top in tops:
            if frame := _frame_by_order(rows, top, margin):
                return frame
        if moved := _with_names_first(rows, tops):
            sheet.rows = moved[1]
            return moved[0]
        return next(filter(None, (pairs_reader(sheet, top) for top in tops[:5])), None)
    return None


def _is_a_sentence(rows: list[Row], frame: _Frame) -> bool:
    """Cut at spaces, "Rock beats Scissors and Lizard" names shapes too, but has a verb."""
    below = rows[frame.top + 1 :][: MOST_SHAPES + _MOST_REMARKS]
    names = {bare(row.at(0)) for row in below}
    has_other_words = any(
        bare(label) not in names and not is_remark(label) for label in frame.labels
    )
    first = below[0].cells
    return not any(map(is_result, first)) or (has_other_words and not _are_results(first[1:]))


def _cut_below(sheet: Sheet, frame: _Frame) -> tuple[Sheet, Sheet, _Frame | None]:
    """The sheet down to the end of a table; and the rest, with its frame, if that has another."""
    unmet = {bare(label) for label in frame.labels if label and not is_remark(label)}
    end = frame.top + 1
    while unmet and end < len(sheet.rows):
        unmet.discard(bare(sheet.rows[end].at(frame.left)))
        end += 1
    for top in range(end, min(len(sheet.rows), end + _MOST_ROWS_ABOVE)):
        if below := _frame_by_names(sheet.rows, top, frame.left, bare):
            start = top - (top > end and sum(map(bool, sheet.rows[top - 1].cells)) == 1)
            where = f" of {sheet.name}" if sheet.name else ""
            name = f"the table at line {sheet.rows[top].line}{where}"
            rest = replace(sheet, rows=sheet.rows[start:], name=name, title="")
            return replace(sheet, rows=sheet.rows[:start]), rest, below._replace(top=top - start)
    return sheet, sheet, None


def _frame_by_names(
    rows: list[Row], top: int, left: int, key: Callable[[str], str]
) -> _Frame | None:
    """The table whose header is this row, if that and the column share most of their names."""
    header, below = rows[top], rows[top + 1 : top + MOST_SHAPES + _MOST_REMARKS]
    if len(header.cells) < left + 2:
        return None
    lacks_corner = len(below) > 1 and len(header.cells) == len(below[0].cells) - 1
    if lacks_corner and key(header.at(left)) in {key(row.at(left)) for row in below} - {""}:
        header = Row(header.line, ["", *header.cells])
    labels = header.cells[left + 1 :]
    across = {key(label) for label in labels if label}
    down = {key(row.at(left)) for row in below if row.at(left) and len(row.cells) > left + 1}
    shared = len(across & down)
    if shared >= 2 and 2 * shared > min(len(across), len(down)) and 3 * shared >= len(across):
        # Results recur across and down too, but they repeat, or have names to their left.
        is_inside = all(any(row.cells[:left]) for row in below[:2])
        repeats = len(across) < sum(map(bool, labels))
        # Numbers are names only under a corner that is none, or as in 0, 1, 2, 3 down and across.
        in_order = labels == [row.at(left) for row in below[: len(labels)]]
        is_counted = header.at(left) == "0" and in_order and all(map(str.isdigit, labels))
        has_no_corner = is_result(header.at(left)) and not is_counted
        if not ((is_inside or repeats or has_no_corner) and all(map(is_result, across & down))):
            return _Frame(top, left, labels)
    if shared and len(across) > MOST_SHAPES + _MOST_REMARKS:
        raise too_many_shapes(MOST_SHAPES)
    return None


def _with_names_first(rows: list[Row], tops: range) -> tuple[_Frame, list[Row]] | None:
    """A table whose names stand among or after its results, with those names moved to the left."""
    for top in tops[: len(rows) - 2]:
        labels = set(rows[top].cells) - {""}
        for column, name in enumerate(rows[top + 1].cells):
            if name in labels and not is_result(name):
                moved = [
                    Row(n, [*c[column : column + 1], *c[:column], *c[column + 1 :]])
                    for n, c in rows
                ]
                if frame := _frame_by_names(moved, top, 0, bare):
                    return frame, moved
                return None
    return None


def _frame_by_order(rows: list[Row], top: int, left: int) -> _Frame | None:
    """A table whose columns are in the rows' order, under short labels or under none."""
    labels = [label for label in rows[top].cells[left + 1 :] if label and not is_remark(label)]
    if not 3 <= len(labels) <= MOST_SHAPES:
        return None
    below = rows[top + 1 : top + 1 + len(labels)]
    names = [row.at(left) for row in below]
    has_cells = any(any(row.cells[left + 1 :]) for row in below)
    are_names = has_cells and len(names) == len(labels) and not _are_results(names)
    if are_names and labels != names and all(map(abbreviates, labels, names)):
        pairs = (f"{quote(a)} for {quote(b)}" for a, b in zip(labels, names, strict=True) if a != b)
        labels = [*names, *rows[top].cells[left + 1 + len(names) :]]
        return _Frame(top, left, labels, f"Took the header as short names, such as {next(pairs)}.")
    names = [row.at(left) for row in rows[top:]]
    is_first = top == 0 or sum(map(bool, rows[top - 1].cells)) == 1
    is_square = is_first and len(names) == len(labels)
    if is_square and all(map(is_result, labels)) and not any(map(is_result, names)):
        return _Frame(top - 1, left, names, "With no header, took the columns in the rows' order.")
    return None


def _read(sheet: Sheet, frame: _Frame, draft: Draft) -> None:
    header = sheet.rows[frame.top] if frame.top >= 0 else Row(1, [])
    layout = _Layout(sheet, frame, header.line, draft)
    names = [from_text(row.at(frame.left)) for row, _ in layout.shapes]
    for name, (row, _) in zip(names, layout.shapes, strict=True):
        draft.add_new_shape(name, row.line or None)

    above = sheet.rows[: max(frame.top, 0)]
    notes = [*sheet.notes, *(" ".join(filter(None, row.cells)) for row in above + layout.notes)]
    over_header = above[-1].cells if above else []
    in_corner = [
        *header.cells[: frame.left + 1],
        *(c for c in over_header[: frame.left + 1] if "→" in c),
    ]
    shapes = set(map(fold, names))
    turned = turned_by(
        corner=" ".join(cell for cell in in_corner if cell and fold(cell) not in shapes),
        above=over_header[frame.left + 1 :],
        beside=[cell for row, _ in layout.shapes for cell in row.cells[: frame.left]],
        notes=notes,
        line=header.line,
    )
    columns = [column for _, column in layout.shapes]
    rows = (sheet.unmerged(row, max(columns) + 1) for row, _ in layout.shapes)
    texts = [list(map(row.at, columns)) for row in rows]
    lines: list[int | None] = [row.line or None for row, _ in layout.shapes]
    read_grid(Grid(names, texts, lines, turned, sheet.separator, blank_in(notes)), draft)
    draft.notices.extend(filter(None, [frame.notice]))
    text_lines = (f"the text on line {row.line}" for row in above + layout.notes if row.line)
    draft.leave_out([*layout.left_out, *text_lines])


class _Layout:
    """Each shape's row and column. What has only one of the two is a remark or a fault.

    The exception is half a table, whose last shape needs no row or no column of blanks.
    """

    def __init__(self, sheet: Sheet, frame: _Frame, header_line: int, draft: Draft) -> None:
        self.shapes: list[tuple[Row, int]] = []
        self.notes: list[Row] = []
        self.left_out: list[str] = []
        self._left, self._faults = frame.left, draft.faults

        self._columns = dict(self._labelled(sheet, frame))
        self._pair(sheet.rows[frame.top + 1 :])
        self._drop_totals(sheet.separator)
        taken = {column for _, column in self.shapes}
        for column, label in list(self._columns.items()):
            if column not in taken:
                self._take_lone_column(column, label, header_line)
        if self.shapes:
            self._check_widths(sheet)

    def _labelled(self, sheet: Sheet, frame: _Frame) -> Iterator[tuple[int, str]]:
        """The header's labels, as far as an empty column after which no shape stands."""
        names = {bare(row.at(frame.left)) for row in sheet.rows[frame.top + 1 :][: 2 * MOST_SHAPES]}
        seen: set[str] = set()
        after_gap = False
        for column, label in enumerate(frame.labels, frame.left + 1):
            if not label:
                after_gap = bool(seen)
            elif not after_gap or (bare(label) in names and bare(label) not in seen):
                after_gap = False
                seen.add(bare(label))
                yield column, label
            else:
                self.left_out.append(f"the column {quote(label)}")

    def _pair(self, rows: list[Row]) -> None:
        column_of: dict[str, int] = {}
        for spell in (strict_fold, bare):
            for column, label in self._columns.items():
                column_of.setdefault(spell(label), column)
        unpaired = {c for c, label in self._columns.items() if not is_remark(label)}
        taken = set()
        for row in rows:
            label = row.at(self._left)
            column = column_of.get(strict_fold(label), column_of.get(bare(label), -1))
            if column >= 0 and column not in taken:
                self.shapes.append((row, column))
                taken.add(column)
                unpaired.discard(column)
            elif column >= 0:
                self._faults.add(
                    f"the row {quote(label)} is given twice", label, line=row.line or None
                )
            else:
                self._take_lone_row(row, label, unpaired)

    def _take_lone_row(self, row: Row, label: str, unpaired: set[int]) -> None:
        filled = {column: row.at(column) for column in self._columns if row.at(column)}
        results = sum(
            self._is_a_result(text, label, self._columns[c]) for c, text in filled.items()
        )
        names_winners = any(_names(text, label) for text in filled.values())
        if len(filled) > 1 and all(text == self._columns[c] for c, text in filled.items()):
            self.left_out.append(f"the header again on line {row.line}")
        elif filled and is_remark(label) and not names_winners:
            self.left_out.append(f"the row {quote(label)}")
        elif not filled or (not unpaired and 2 * results <= len(filled)):  # mostly words
            self.notes.append(row)
        elif not label and not unpaired:
            self.left_out.append(f"line {row.line}, which has no name")
        elif not unpaired and self._is_half(lambda own, other: other > own):
            self._columns[beyond := max(self._columns) + 1] = label
            self.shapes.append((row, beyond))
        else:
            hint = suggestion(label, [self._columns[c] for c in unpaired])
            cause = f"the row {quote(label)} has no column of that name{hint}"
            cause = cause if label else "this row has no name: give it one, or remove it"
            self._faults.add(cause, label, line=row.line or None)
            if len(self._faults) > MOST_SHAPES:
                raise too_many_shapes(MOST_SHAPES)

    def _take_lone_column(self, column: int, label: str, line: int) -> None:
        cells = [(row.at(column), row.at(self._left)) for row, _ in self.shapes if row.at(column)]
        holds_prose = cells and not any(
            self._is_a_result(text, label, name) for text, name in cells
        )
        names_winners = any(_names(text, label, name) for text, name in cells)
        is_last = column == max(self._columns) and len(cells) == len(self.shapes)
        repeats_the_names = len(cells) == len(self.shapes) > 2 and all(a == b for a, b in cells)
        is_a_name = repeats_the_names and bare(label) in ("name", "id")
        if holds_prose or is_a_name or (is_remark(label) and not names_winners):
            self.left_out.append(f"the column {quote(label)}")
        elif bare(label) in (bare(row.at(self._left)) for row, _ in self.shapes):
            self._faults.add(f"the column {quote(label)} is given twice", label, line=line or None)
        elif is_last and self._is_half(lambda own, other: other < own):
            self.shapes.append((Row(line, [*[""] * self._left, label]), column))
        else:
            cause = f"the column {quote(label)} has no row of that name"
            self._faults.add(cause, label, line=line or None)

    def _is_half(self, is_on_that_side: Callable[[int, int], bool]) -> bool:
        """Whether all cells on one side of the diagonal are blank."""
        pairs = product(self.shapes, [column for _, column in self.shapes])
        cells = (row.at(other) for (row, own), other in pairs if is_on_that_side(own, other))
        return not any(cell.strip("-") for cell in cells)

    @staticmethod
    def _is_a_result(text: str, *shapes: str) -> bool:
        return len(text) <= 3 or is_result(text) or _names(text, *shapes)

    def _drop_totals(self, separator: str) -> None:
        """A last row and column called Total are a shape only if their numbers are no totals."""
        while len(self.shapes) > 2 and is_total(label := self.shapes[-1][0].at(self._left)):
            *others, (totals, column) = self.shapes
            texts = {row.at(c) for row, _ in self.shapes for _, c in self.shapes}
            notation = Notation(texts, separator)
            cells = {text: notation.read(text) for text in texts}
            number = {text: cell.value for text, cell in cells.items() if cell.kind == "number"}
            rows = [[number.get(row.at(c)) for _, c in others] for row, _ in others]
            down = [number.get(row.at(column)) for row, _ in others]
            across = [number.get(totals.at(c)) for _, c in others]
            are_totals = _are_totals(label, rows, down, across)
            if are_totals is None:
                fix = f'remove it, or write "\'{label}" for a shape'
                cause = f"{quote(label)} may be a shape, or totals: {fix}"
                self._faults.add(cause, label, line=totals.line or None)
            if are_totals is False:
                return
            self.shapes.pop()
            self.left_out.append(f"the row {quote(label)}")

    def _check_widths(self, sheet: Sheet) -> None:
        """A result beyond the header, or a row that falls short, means that cells have moved."""
        beyond = max(self._columns) + 1
        for row, _ in self.shapes:
            name = row.at(self._left)
            if is_result(row.at(beyond)):
                cause = f"has {quote(row.at(beyond))} in a column with no heading"
            elif sheet.may_have_shifted and 1 < len(row.cells) < beyond:
                cause = "is short of cells: between spaces, write a dash for a blank"
            else:
                continue
            self._faults.add(f"the row {quote(name)} {cause}", name, line=row.line or None)


def _names(text: str, *shapes: str) -> bool:
    """Whether a cell names one of these shapes as the winner, and is no number."""
    return not is_result(text) and WINS.sub("", bare(text)) in map(bare, shapes)


Numbers = list[float | None]
# A row's sum, its wins, and its mean with and without the diagonal.
_MEASURES: list[Callable[[list[float]], float]] = [
    sum,
    lambda row: sum(cell > 0 for cell in row),
    lambda row: sum(row) / max(len(row), 1),
    lambda row: sum(row) / max(len(row) - 1, 1),
]


def _are_totals(label: str, rows: list[Numbers], down: Numbers, across: Numbers) -> bool | None:
    """None if they could be either. `down` is the last column, and `across` the last row."""
    inner = [[cell for cell in row if cell is not None] for row in rows]
    edge = [cell for cell in down + across if cell is not None]
    if not edge or not any(inner):  # words, or numbers beside words
        return bool(edge) and (True if len(rows) > 2 else None)
    if any(_add_up(inner, down, measure) for measure in _MEASURES):
        are_marks = set(edge).union(*inner) == {0, 1} and not _add_up(inner, down, sum)
        return True if len(rows) > 2 and not are_marks else None
    largest = max(abs(cell) for row in inner for cell in row)
    if min(edge + [cell for row in inner for cell in row]) < 0:
        return any(
            a != -b for a, b in zip(down, across, strict=True) if a is not None and b is not None
        )
    is_a_mean = not re.search("total|sum", fold(label))
    return True if is_a_mean or max(edge) > 2 * largest else None


def _add_up(
    rows: list[list[float]], totals: Numbers, measure: Callable[[list[float]], float]
) -> bool:
    return all(
        total is not None and math.isclose(total, measure(row), rel_tol=0.01, abs_tol=0.006)
        for row, total in zip(rows, totals, strict=True)
    )
