"""Splits text into rows of cells: as HTML, as Markdown or as CSV."""

import csv
import html
import io
import math
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from numbers import Real
from typing import NamedTuple

from janken.errors import RulesError

MOST_CELLS = 3_000_000
TOO_MANY_CELLS = f"a sheet may have {MOST_CELLS:,} cells at most, up to its last one in use"
ROWS_ABOVE = 50  # a table's header

_DELIMITERS = "\t;,"  # where lines have both, commas are the more likely to be inside cells
_LINES_NEARBY = 4
_BAR = re.compile(r"(?<!\\)[|│║]")
_RULE = re.compile(r"(?=.*(?:--|:-|-:|[─═=]|\|-\|-\|))[-+=:|\s─-╿]*")
_MARKUP = (
    (re.compile(r"<br ?/?>"), " "),
    (re.compile(r"</?(?:b|i|u|em|strong|span|sub|sup|small|code|font|img|a)\b[^<>]*>"), ""),
    (re.compile(r"!\[[^\[\]]*\]\([^()]*\)(?=\s*\w)"), ""),
    (re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)"), r"\1"),
    (re.compile(r"(?<![\w\\])(\*{1,3}|_{1,3}|`)(?=[^\s*_])([^*`]{1,200}?)\1(?!\w)"), r"\2"),
    (re.compile(r"\\([|*_\\<>#+-])"), r"\1"),
)


class Row(NamedTuple):
    """Its line is 0 where it has none, as in JSON."""

    line: int
    cells: list[str]

    def at(self, column: int) -> str:
        return self.cells[column] if 0 <= column < len(self.cells) else ""

    def labels(self) -> dict[int, str]:
        return {column: cell for column, cell in enumerate(self.cells) if cell}

    def text(self) -> str:
        return " ".join(filter(None, self.cells))


class Sheet(NamedTuple):
    """Rows that are not empty, and the lines of text that stand near them.

    `name` is what messages call it, and `title` what a user would.
    """

    rows: list[Row]
    name: str = ""
    title: str = ""
    notes: Sequence[str] = ()
    separator: str = ","
    is_keyed: bool = False  # from JSON or TOML


def cell_text(value: object) -> str:
    """A workbook's or an array's cell, as a CSV would hold it."""
    if isinstance(value, float | Real) and not isinstance(value, int):
        return "" if math.isnan(value) else repr(float(value)).removesuffix(".0")
    return "" if value is None else re.sub(r"\s*[\r\n]\s*", " ", str(value)).strip()


def without_markup(text: str) -> str:
    for pattern, replacement in _MARKUP if re.search(r"[<\[*_`\\]", text) else ():
        text = pattern.sub(replacement, text)
    return html.unescape(text).strip() if ";" in text else text.strip()


def splittings(text: str) -> Iterator[list[Sheet]]:
    """The ways of cutting a text into cells, in order: at tags, at bars and at a separator."""
    if sum(map(text.count, f"{_DELIMITERS}|<\n")) > MOST_CELLS:
        raise RulesError(TOO_MANY_CELLS)
    if "<table" in text.lower():
        yield list(_html(text))
    if _BAR.search(text):
        yield list(_markdown(text.split("\n")))
    if any(mark in text for mark in _DELIMITERS):
        yield [_delimited(text)]


def is_tabular(text: str) -> bool:
    """Whether the first lines are mostly cells of a word or none, which no sentences are."""
    lines = [line.strip() for line in text.split("\n", ROWS_ABOVE)[:ROWS_ABOVE] if line.strip()]
    rows = [re.split(r"[\t;,|]|  +", line) for line in lines]
    tabular = [row for row in rows if len(row) > 2 and all(len(c.split()) < 3 for c in row)]
    return 2 * len(tabular) > len(rows) > 1 and ">" not in text


def _delimited(text: str) -> Sheet:
    if 2 * text.count(",\t") > text.count("\t"):  # then tabs only line the cells up
        text = text.replace(",\t", ",")
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in text.split("\n", ROWS_ABOVE)[:ROWS_ABOVE]]
    delimiter = max(_DELIMITERS, key=lambda mark: sum(mark in line for line in unquoted))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            tidy = cell_text if reader.line_num > line else str.strip
            if any(cells := list(map(tidy, cells))) and not cells[0].startswith("```"):
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error:  # a cell of over 128 kB, so this is no table
        rows = []
    return Sheet(rows, separator=delimiter)


def _html(text: str) -> Iterator[Sheet]:
    """The tables in which no cell is merged or left open so as to shift those after it."""
    from bs4 import BeautifulSoup

    for table in BeautifulSoup(text, "html.parser").select("table"):
        if not table.select_one(":is(td, th) :is(td, th), [rowspan], [colspan]:not(:last-child)"):
            lines = ((row.sourceline or 0, row.select("th, td")) for row in table.select("tr"))
            rows = (Row(n, [cell_text(x.get_text(" ")) for x in cells]) for n, cells in lines)
            yield Sheet([*filter(Row.text, rows)], f"the table at line {table.sourceline}")


def _markdown(lines: list[str]) -> Iterator[Sheet]:
    in_table = [bool(_BAR.search(line) or _RULE.fullmatch(line)) for line in lines]
    for is_table, group in groupby(range(len(lines)), in_table.__getitem__):
        numbers = [n for n in group if is_table and not _RULE.fullmatch(lines[n])]
        if len(numbers) < 2:
            continue
        # A bar at the start is the table's edge, unless it ends the header's empty corner.
        edged = bool(_BAR.match(lines[numbers[1]].lstrip(" \t>")))
        rows = []
        for number in numbers:
            cells = _BAR.split(lines[number].lstrip(" \t>"))
            cells = list(map(without_markup, cells[1:] if edged and not cells[0] else cells))
            if any(cells):
                rows.append(Row(number + 1, cells))
        before = lines[max(numbers[0] - _LINES_NEARBY, 0) : numbers[0]]
        after = lines[numbers[-1] + 1 : numbers[-1] + 1 + _LINES_NEARBY]
        earlier = (lines[number] for number in range(numbers[0] - 1, -1, -1))
        heading = next((line for line in islice(earlier, ROWS_ABOVE) if line.startswith("#")), "")
        title, notes = without_markup(heading.strip("# ")), [*map(without_markup, before + after)]
        yield Sheet(rows, f"the table at line {numbers[0] + 1}", title, notes, "|")
