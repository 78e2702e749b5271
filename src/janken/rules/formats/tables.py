"""Finds the tables in some sheets, and reads the one that is meant."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from janken.errors import RulesError
from janken.rules.formats.cells import is_result
from janken.rules.formats.draft import Draft
from janken.rules.formats.labels import abbreviates, bare, is_remark
from janken.rules.formats.layout import Frame, read_square
from janken.rules.formats.lists import Reader, list_reader, stated_reader
from janken.rules.formats.sheets import ROWS_ABOVE, Row, Sheet
from janken.rules.questions import OTHER_COLUMNS, Choice, Notice, Question
from janken.rules.schema import MOST_SHAPES, too_many_shapes
from janken.rules.spelling import fold
from janken.text import listing, quote, some

_NO_TABLE = "there is no table of rules here"
_MOST_REMARKS = 20  # rows or columns that are no shapes
_MOST_STACKED = 20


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
        found = Frame(0, 0, labels, "With no names for the rows, took them in the columns' order.")
    if callable(found):
        yield _Found(sheet.name, sheet.title, False, found)
    while isinstance(frame := found, Frame):
        if len(frame.labels) > draft.most_shapes + _MOST_REMARKS:
            raise too_many_shapes(draft.most_shapes)
        end, found = _next_below(rows := sheet.rows, frame)
        name = sheet.name or f"the table at line {rows[max(frame.top, 0)].line}"
        title = sheet.title or (rows[0].text() if frame.top > 0 else "")
        read = partial(read_square, sheet._replace(rows=rows[:end]), frame, draft)
        yield _Found(name, title, True, read)
        sheet = sheet._replace(rows=rows[end:], name="", title="")


def _lacks_row_names(rows: list[Row]) -> bool:
    """Whether a square of results has only a header, as pandas writes with `index=False`."""
    is_square = len(rows) > 3 and all(len(row.labels()) == len(rows) - 1 for row in rows)
    has_names = is_square and all(rows[0].cells) and not any(map(is_result, rows[0].cells))
    return has_names and all(is_result(text) for row in rows[1:] for text in row.cells)


def _find(sheet: Sheet, draft: Draft) -> Frame | Reader | None:
    """From the top: a header with a column's names, or in their order, or a list's."""
    for top in range(min(len(sheet.rows) - 1, ROWS_ABOVE)):
        frame = _frame_by_names(sheet.rows, top) or _frame_by_order(sheet.rows, top, draft)
        if found := frame or list_reader(sheet, top, draft):
            return found
    return None


def _next_below(rows: list[Row], frame: Frame) -> tuple[int, Frame | None]:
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


def _frame_by_names(rows: list[Row], top: int) -> Frame | None:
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
    return Frame(top, left, labels) if are_most and are_names else None


def _frame_by_order(rows: list[Row], top: int, draft: Draft) -> Frame | None:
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
        return Frame(top, left, header | dict(zip(labels, names, strict=True)), notice)
    names = [row.at(left) for row in rows[top:]]
    is_square = len(names) == len(labels) and (top == 0 or len(rows[top - 1].labels()) == 1)
    if is_square and _are_results(labels.values()) and not any(map(is_result, names)):
        notice = "With no header, took the columns in the rows' order."
        return Frame(top - 1, left, dict(enumerate(names, left + 1)), notice)
    return None
