"""Finds the tables in some sheets, and reads the one that is meant, among titles and totals."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import partial
from itertools import count, islice, product
from typing import NamedTuple

from janken.errors import RulesError
from janken.rules.formats.cells import alone, is_result
from janken.rules.formats.draft import Draft, blank_in
from janken.rules.formats.grids import Grid, read_grid
from janken.rules.formats.labels import abbreviates, bare, is_remark, side_of, turned_by, winner_in
from janken.rules.formats.lists import Reader, list_reader, stated_reader
from janken.rules.formats.sheets import ROWS_ABOVE, Row, Sheet
from janken.rules.questions import OTHER_COLUMNS, Choice, Notice, Question
from janken.rules.schema import FAULTS_SHOWN, MOST_SHAPES, too_many_shapes
from janken.rules.spelling import fold, from_text, is_total, strict_fold
from janken.rules.table import OWN_CORNER
from janken.text import LONGEST_QUOTE, listing, quote, some

_NO_TABLE = "there is no table of rules here"
_MOST_REMARKS = 20  # rows or columns that are no shapes
_MOST_STACKED = 20


class _Frame(NamedTuple):
    """Where a square table lies: its header's place among the rows, and the column of its names."""

    top: int
    left: int
    labels: dict[int, str]  # by column
    notice: str = ""


class _Found(NamedTuple):
    """A table that was found. `name` is what messages call it, and `title` what a user would."""

    name: str
    title: str
    is_square: bool
    read: Reader


def read_tables(sheets: list[Sheet], draft: Draft) -> bool:
    """Reads the table that is asked for, else the first square one, else the first list, if any."""
    tables = [found for s in sheets for found in islice(_tables_in(s, draft), _MOST_STACKED)]
    if not tables:
        return False
    wanted = draft.reading.table
    chosen = max(tables, key=lambda t: t.is_square) if wanted is None else _named(tables, wanted)
    chosen.read()
    without = [sheet for sheet in sheets if sheet.name not in ("", *(t.name for t in tables))]
    if unused := [sheet.name for sheet in without if sheet.rows and not sheet.is_keyed]:
        draft.notices.append(f"Found no rules in {some(unused)}.")
    if others := {n: table.name for n, table in enumerate(tables, 1) if table is not chosen}:
        picks = [Choice(f"You mean {name}", {"table": n}) for n, name in others.items()]
        unread = f"read {chosen.name}, and not {some(others.values())}"
        draft.notices.append(Notice(f"There is more than one table: {unread}.", picks[:1]))
        draft.faults.offer(*picks[:5] if wanted is None else ())
    return True


def no_table(sheets: list[Sheet], draft: Draft) -> RulesError:
    """Why these hold no table, as nearly as their cells tell."""
    for sheet in sheets:
        rows = [row for row in sheet.rows[:ROWS_ABOVE] if len(row.labels()) > 1]
        if len(rows) < 2 or len(header := rows[0].cells) < 3:
            continue
        stated = draft.reading.columns
        if stated or not all(_are_results(row.cells[1:]) for row in rows[1:3]):
            wanted = "those that are stated" if stated else "two that hold the shapes"
            cause = f"among the columns {some(map(quote, header), 20)}, janken cannot find {wanted}"
            return Question(f"{_NO_TABLE}: {cause}", choices=[OTHER_COLUMNS])
        if _are_results(header[1:]):
            fix = "put them in a first row and a first column, or number a list's columns"
            return Question(f"the table has no names: {fix}", choices=[OTHER_COLUMNS])
        read = {label: row.at(0) for label, row in zip(header[1:], rows[1:], strict=False)}
        choices = [Choice("The columns are the rows, in their order", {"read": read})]
        sides = f"the rows name {quote(rows[1].at(0))} and the columns {quote(header[1])}"
        cause = f"{_NO_TABLE}: {sides}, and so on, but both sides must choose from one list"
        return Question(cause, choices=choices) if len(rows) == len(header) else RulesError(cause)
    form = "cells between commas, tabs or bars, with the same names in the first row and column"
    return RulesError(f"{_NO_TABLE}: a table is {form}, or with headings such as winner and loser")


def _are_results(texts: Iterable[str]) -> bool:
    return {is_result(text) for text in texts if text.strip("-")} == {True}


def _named(tables: list[_Found], wanted: str | int) -> _Found:
    """A name goes before a number, since a sheet may be called 2."""
    by_name = {fold(table.title): table for table in reversed(tables) if isinstance(wanted, str)}
    by_number = {str(number): table for number, table in enumerate(tables, 1)}
    if table := by_name.get(fold(str(wanted))) or by_number.get(str(wanted).strip()):
        return table
    choices = (f"{n} ({quote(t.title) if t.title else t.name})" for n, t in by_number.items())
    raise RulesError(f"there is no table {quote(str(wanted))}; pick {listing(choices)}")


def _tables_in(sheet: Sheet, draft: Draft) -> Iterator[_Found]:
    """A square table ends where another starts below it, and a list goes on to the end."""
    found = stated_reader(sheet, draft) if draft.reading.columns else _find(sheet, draft)
    if not (found or draft.reading.columns) and _lacks_row_names(sheet.rows):
        named = zip(["", *sheet.rows[0].cells], sheet.rows, strict=True)
        sheet = sheet._replace(rows=[Row(row.line, [name, *row.cells]) for name, row in named])
        labels = sheet.rows[0].labels()
        found = _Frame(0, 0, labels, "With no names for the rows, took them in the columns' order.")
    if callable(found):
        yield _Found(sheet.name, sheet.title, False, found)
    while isinstance(frame := found, _Frame):
        if len(frame.labels) > draft.most_shapes + _MOST_REMARKS:
            raise too_many_shapes(draft.most_shapes)
        end, found = _next_below(rows := sheet.rows, frame)
        name = sheet.name or f"the table at line {rows[max(frame.top, 0)].line}"
        title = sheet.title or (rows[0].text() if frame.top > 0 else "")
        read = partial(_read_square, sheet._replace(rows=rows[:end]), frame, draft)
        yield _Found(name, title, True, read)
        sheet = sheet._replace(rows=rows[end:], name="", title="")


def _lacks_row_names(rows: list[Row]) -> bool:
    """Whether a square of results has only a header, as pandas writes with `index=False`."""
    is_square = len(rows) > 3 and all(len(row.labels()) == len(rows) - 1 for row in rows)
    has_names = is_square and all(rows[0].cells) and not any(map(is_result, rows[0].cells))
    return has_names and all(is_result(text) for row in rows[1:] for text in row.cells)


def _find(sheet: Sheet, draft: Draft) -> _Frame | Reader | None:
    """From the top: a header with a column's names, or in their order, or a list's."""
    for top in range(min(len(sheet.rows) - 1, ROWS_ABOVE)):
        frame = _frame_by_names(sheet.rows, top) or _frame_by_order(sheet.rows, top, draft)
        if found := frame or list_reader(sheet, top, draft):
            return found
    return None


def _next_below(rows: list[Row], frame: _Frame) -> tuple[int, _Frame | None]:
    """Where the next table starts, with its title, once each of this one's shapes has had a row."""
    unmet = {bare(label) for label in frame.labels.values() if not is_remark(label)}
    end = frame.top + 1
    while unmet and end < len(rows):
        unmet.discard(bare(rows[end].at(frame.left)))
        end += 1
    for top in range(end, min(len(rows), end + ROWS_ABOVE)):
        if below := _frame_by_names(rows, top):
            start = top - (top > end and len(rows[top - 1].labels()) == 1)
            return start, below._replace(top=top - start)
    return len(rows), None


def _frame_by_names(rows: list[Row], top: int) -> _Frame | None:
    """The table whose header is this row, if that and some column share most of their names."""
    header, below = rows[top], rows[top + 1 : top + MOST_SHAPES + _MOST_REMARKS]
    across = set(map(bare, header.labels().values()))
    places = (c for row in below[:3] for c, cell in row.labels().items() if bare(cell) in across)
    if (left := min(places, default=None)) is None:
        return None
    down = {bare(row.at(left)) for row in below if row.at(left)}
    if len(header.cells) == len(below[0].cells) - 1 and bare(header.at(left)) in down:
        header = Row(header.line, ["", *header.cells])  # it lacks the corner, as R writes it
    labels = {c: x for c, x in header.labels().items() if c > left or bare(x) in down}
    labels.pop(left, None)
    shared = [label for label in labels.values() if bare(label) in down]
    are_most = len(shared) > max(min(len(labels), len(down)) / 2, len(labels) / 3 - 1, 1)
    # Results recur across and down too, but they repeat, or have a name or a result before them.
    has_a_corner = not any(header.cells[:left]) and not is_result(header.at(left))
    are_names = not _are_results(shared) or (has_a_corner and len({*shared}) == len(shared))
    return _Frame(top, left, labels) if are_most and are_names else None


def _frame_by_order(rows: list[Row], top: int, draft: Draft) -> _Frame | None:
    """A table whose columns are in the rows' order, under short labels or under none."""
    left = min(rows[top + 1].labels(), default=0)
    header = {column: label for column, label in rows[top].labels().items() if column > left}
    labels = {column: label for column, label in header.items() if not is_remark(label)}
    if not 3 <= len(labels) <= MOST_SHAPES:
        return None
    names = [row.at(left) for row in rows[top + 1 :][: len(labels)]]
    has_cells = any(any(row.cells[left + 1 :]) for row in rows[top + 1 : top + 3])
    are_names = has_cells and len(names) == len(labels) and not _are_results(names)
    shorts = (draft.reading.meaning(label) or label for label in labels.values())
    if are_names and all(map(abbreviates, shorts, names)):
        notice = "Took the header for short names of the rows, in their order."
        return _Frame(top, left, header | dict(zip(labels, names, strict=True)), notice)
    names = [row.at(left) for row in rows[top:]]
    is_square = len(names) == len(labels) and (top == 0 or len(rows[top - 1].labels()) == 1)
    if is_square and _are_results(labels.values()) and not any(map(is_result, names)):
        notice = "With no header, took the columns in the rows' order."
        return _Frame(top - 1, left, dict(enumerate(names, left + 1)), notice)
    return None


def _read_square(sheet: Sheet, frame: _Frame, draft: Draft) -> None:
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

    def __init__(self, rows: list[Row], frame: _Frame, header_line: int, draft: Draft) -> None:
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
