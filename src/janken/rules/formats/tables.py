"""Finds the tables in some sheets, and reads the one that is meant."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import product
from typing import NamedTuple

from janken.errors import RulesError
from janken.rules.formats.cells import is_result
from janken.rules.formats.draft import Draft
from janken.rules.formats.labels import abbreviates, bare, is_remark
from janken.rules.formats.layout import Frame, read_square
from janken.rules.formats.lists import Reader, list_reader
from janken.rules.formats.pairs import stated_reader
from janken.rules.formats.reading import Reading
from janken.rules.formats.sheets import Row, Sheet
from janken.rules.questions import OTHER_COLUMNS, Choice, Notice, Question
from janken.rules.schema import MOST_SHAPES, too_many_shapes
from janken.rules.spelling import fold, strict_fold
from janken.text import listing, quote, some

_NO_TABLE = "there is no table of rules here"
_MOST_ROWS_ABOVE = 50
_MOST_COLUMNS_BESIDE = 4
_MOST_REMARKS = 20
_MOST_STACKED = 20


class _Found(NamedTuple):
    """A table that was found. `name` is what messages call it, and `title` what a user would."""

    name: str
    title: str
    is_square: bool
    read: Reader


def read_tables(sheets: list[Sheet], reading: Reading, most_shapes: int) -> Draft | None:
    """The table that is asked for, else the first square one, else the first list, if any."""
    tables = [found for sheet in sheets for found in _tables_in(sheet, reading, most_shapes)]
    if not tables:
        return None
    chosen = max(tables, key=lambda table: table.is_square)
    chosen = chosen if reading.table is None else _named(tables, sheets, reading.table)
    chosen.read(draft := Draft(most_shapes, reading))
    without = [sheet for sheet in sheets if sheet.name not in ("", *(t.name for t in tables))]
    if unused := [s.name for s in without if s.trouble or (s.rows and not s.is_keyed)]:
        draft.notices.append(f"Found no rules in {some(unused)}.")
    if others := {n: table.name for n, table in enumerate(tables, 1) if table is not chosen}:
        picks = [Choice(f"You mean {name}", {"table": n}) for n, name in others.items()]
        unread = f"read {chosen.name}, and not {some(others.values())}"
        draft.notices.append(Notice(f"There is more than one table: {unread}.", picks[:1]))
        draft.faults.offer(*picks[:_MOST_STACKED] if reading.table is None else ())
    return draft


def no_table(sheets: list[Sheet], reading: Reading) -> RulesError:
    """Why these hold no table, as nearly as their cells tell."""
    for sheet in sheets:
        if sheet.trouble:
            return RulesError(sheet.trouble)
        rows = [row for row in sheet.rows[:_MOST_ROWS_ABOVE] if len(row.labels()) > 1]
        if len(rows) < 2 or len(header := rows[0].cells) < 3:
            continue
        has_results = not reading.columns and all(_are_results(r.cells[1:]) for r in rows[1:3])
        if has_results and _are_results(header[1:]):
            fix = "put the shapes' names in a first row and a first column"
            return RulesError(f"the table has no names: {fix}", None, rows[0].line or None)
        if has_results and not _are_results(row.at(0) for row in rows[1:]):
            sides = f"the rows name {quote(rows[1].at(0))} and the columns {quote(header[1])}"
            cause = f"{sides}, and so on, but both sides must choose from one list"
            return RulesError(f"{_NO_TABLE}: {cause}", None, rows[0].line or None)
        if not sheet.may_have_shifted:
            wanted = "those that are stated" if reading.columns else "two that hold the shapes"
            cause = f"among the columns {some(map(quote, header), 20)}, janken cannot find {wanted}"
            return Question(f"{_NO_TABLE}: {cause}", choices=[OTHER_COLUMNS])
    cause = "the first row and the first column must name the same shapes, or the columns be headed"
    return RulesError(f"{_NO_TABLE}: {cause} winner and loser")


def _are_results(texts: Iterable[str]) -> bool:
    filled = [text for text in texts if text.strip("-")]
    return bool(filled) and all(map(is_result, filled))


def _named(tables: list[_Found], sheets: list[Sheet], wanted: str | int) -> _Found:
    """A name goes before a number, since a sheet may be called 2."""
    by_name = {fold(table.title): table for table in reversed(tables) if isinstance(wanted, str)}
    by_number = {str(number): table for number, table in enumerate(tables, 1)}
    if table := by_name.get(fold(str(wanted))) or by_number.get(str(wanted).strip()):
        return table
    if empty := [sheet for sheet in sheets if fold(sheet.title) == fold(str(wanted))]:
        raise no_table(empty, Reading())
    choices = (f"{n} ({quote(t.title) if t.title else t.name})" for n, t in by_number.items())
    raise RulesError(f"there is no table {quote(str(wanted))}; pick {listing(choices)}")


def _tables_in(sheet: Sheet, reading: Reading, most_shapes: int) -> Iterator[_Found]:
    """A square table ends where another starts below it, and a list goes on to the end."""
    found = stated_reader(sheet, reading.columns) if reading.columns else _find(sheet)
    for _ in range(_MOST_STACKED):
        if not isinstance(found, Frame):
            break
        if len(found.labels) - found.labels.count("") > most_shapes + _MOST_REMARKS:
            raise too_many_shapes(most_shapes)
        frame, (sheet, below, found) = found, _cut_below(sheet, found)
        name = sheet.name or f"the table at line {sheet.rows[max(frame.top, 0)].line}"
        title = sheet.title or (sheet.rows[0].text() if frame.top > 0 else "")
        yield _Found(name, title, True, partial(read_square, sheet, frame))
        sheet = below
    if callable(found):
        yield _Found(sheet.name, sheet.title, False, found)


def _find(sheet: Sheet) -> Frame | Reader | None:
    """From the top: a header with the first column's names, or in their order, or a list's."""
    rows = sheet.rows
    tops = range(min(len(rows), _MOST_ROWS_ABOVE))
    margin = min((min(rows[top].labels(), default=0) for top in tops), default=0)
    lefts = range(margin, margin + (1 if sheet.may_have_shifted else _MOST_COLUMNS_BESIDE))
    keys = cache(bare), cache(strict_fold)  # "🔥 Fire" and "Fire" may be two shapes
    for top in tops:
        for left, key in product(lefts, keys):
            frame = _frame_by_names(rows, top, left, key)
            if frame and not (sheet.may_have_shifted and _is_a_sentence(rows, frame)):
                return frame
        if sheet.may_have_shifted:
            continue
        if (
            found := _frame_by_order(rows, top, margin)
            or _names_later(sheet, top)
            or list_reader(sheet, top)
        ):
            return found
    return None


def _is_a_sentence(rows: list[Row], frame: Frame) -> bool:
    """Cut at spaces, "Rock beats Scissors and Lizard" names shapes too, but has a verb."""
    below = rows[frame.top + 1 :][: MOST_SHAPES + _MOST_REMARKS]
    names = {bare(row.at(0)) for row in below}
    has_other_words = any(
        bare(label) not in names and not is_remark(label) for label in frame.labels
    )
    first = below[0].cells
    return not any(map(is_result, first)) or (has_other_words and not _are_results(first[1:]))


def _cut_below(sheet: Sheet, frame: Frame) -> tuple[Sheet, Sheet, Frame | None]:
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
) -> Frame | None:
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
            return Frame(top, left, labels)
    if shared and len(across) > MOST_SHAPES + _MOST_REMARKS:
        raise too_many_shapes(MOST_SHAPES)
    return None


def _names_later(sheet: Sheet, top: int) -> Frame | None:
    """A table whose names stand after some results, as sorted keys put them. They are moved."""
    labels, first = set(sheet.rows[top].cells) - {""}, sheet.rows[top + 1 : top + 2]
    named = (
        c for row in first for c, x in enumerate(row.cells) if x in labels and not is_result(x)
    )
    if not (at := next(named, 0)):
        return None
    moved = [
        Row(n, [*cells[at : at + 1], *cells[:at], *cells[at + 1 :]]) for n, cells in sheet.rows
    ]
    if frame := _frame_by_names(moved, top, 0, bare):
        sheet.rows = moved
    return frame


def _frame_by_order(rows: list[Row], top: int, left: int) -> Frame | None:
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
        return Frame(top, left, labels, f"Took the header as short names, such as {next(pairs)}.")
    names = [row.at(left) for row in rows[top:]]
    is_first = top == 0 or sum(map(bool, rows[top - 1].cells)) == 1
    is_square = is_first and len(names) == len(labels)
    if is_square and all(map(is_result, labels)) and not any(map(is_result, names)):
        return Frame(top - 1, left, names, "With no header, took the columns in the rows' order.")
    return None
