"""Decides once what format some rules are in, and hands them to that format's reader.

docs/rule-files.md states the order, which `_read_bytes` and `_read_text` follow. Each reader gives
the same plain data to the one checker.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from janken.errors import RulesError
from janken.rules.builtin import SUMMARIES
from janken.rules.formats.cells import Keywords, Reading
from janken.rules.formats.draft import Draft, Read
from janken.rules.formats.grids import Grid, read_grid
from janken.rules.formats.keyed import language_of, read_keyed, sheets_in
from janken.rules.formats.sentences import read_sentences
from janken.rules.formats.sheets import Sheet, cell_text, is_tabular, splittings
from janken.rules.formats.tables import no_table, read_tables
from janken.rules.formats.workbooks import FIRST_BYTES, workbook_sheets
from janken.rules.questions import Question
from janken.rules.schema import MOST_SHAPES, Checked, share_in_schema
from janken.text import BOM, decode_file, file_trouble, listing, printable, suggestion

LARGEST_FILE = 64 * 1024 * 1024
_MARKS = b"\xef\xbb\xbf\xff\xfe"  # of byte order, which an editor saves in an empty file
_TOO_LARGE = "a rule file may hold 64 MB at most"
_OF_TABLES = (".csv", ".tsv", ".html", ".htm")
_DECLARES_SHAPES = re.compile(r"(?im)^\W*shapes\W*:")
_NO_KEYED_RULES = (
    'the rules must be a table with a key for each shape, as in {"rock": ["scissors"], ...}; or '
    'hold results by shape, as in {"rock": {"paper": -1, ...}, ...}; or list objects with the keys '
    "winner and loser, or name and beats"
)


def read_file(path: str, stated: Keywords, most_shapes: int) -> Read:
    with _naming(path):
        try:
            with open(path, "rb") as file:
                data = file.read(LARGEST_FILE + 1)
        except FileNotFoundError:
            hint = suggestion(path.lower(), SUMMARIES) or f" ({listing(SUMMARIES)})"
            raise RulesError(f"no such file, and no such built-in rule set{hint}") from None
        return _read_bytes(data, path, Draft(most_shapes, stated))


def read_stream(stream: IO[bytes], stated: Keywords, most_shapes: int) -> Read:
    """The stream's name, if it has one, only hints at its format and stands in messages."""
    name = getattr(stream, "name", None)
    name = name if isinstance(name, str) else ""
    with _naming(name):
        data = stream.read(LARGEST_FILE + 1) if hasattr(stream, "read") else None
        if not isinstance(data, bytes | bytearray):
            raise TypeError('Rules.load takes a name, a path or a binary stream, opened with "rb"')
        return _read_bytes(data, name, Draft(most_shapes, stated))


def read_pasted(text: str, stated: Keywords, most_shapes: int) -> Read:
    if not isinstance(text, str):
        raise TypeError(f"Rules.parse_text takes text, not {type(text).__name__}")
    if len(text) > LARGEST_FILE:
        raise RulesError(_TOO_LARGE)
    return _read_text(text, "", Draft(most_shapes, stated))


def read_array(names: Iterable[object], cells: Iterable[Any], stated: Keywords) -> Read:
    draft = Draft(MOST_SHAPES, stated)
    draft.reading.refuse_all_but("an array", "rows", "cells", "blank", "read")
    shapes = [str(name) if isinstance(name, str) else cell_text(name) for name in names]
    rows = cells.to_numpy() if hasattr(cells, "to_numpy") else cells  # a data frame
    texts = [[*map(cell_text, row)] if isinstance(row, Iterable) else [] for row in rows]
    for shape in shapes:
        draft.add_new_shape(shape)
    if {len(texts), *map(len, texts)} != {len(shapes)}:
        draft.faults.add(f"{len(shapes):,} names need as many rows, each a list of as many cells")
    draft.faults.raise_any()
    read_grid(Grid(shapes, texts, is_own=bool(draft.reading.cells)), draft)
    return draft.finished()


@contextmanager
def _naming(name: str) -> Iterator[None]:
    source = printable(name) or None
    try:
        yield
    except OSError as error:
        raise RulesError(file_trouble(error), source) from None
    except RulesError as error:
        error.source = source
        raise


def _read_bytes(data: bytes, name: str, draft: Draft) -> Read:
    if len(data) > LARGEST_FILE:
        raise RulesError(_TOO_LARGE)
    if data.startswith(FIRST_BYTES):  # 1. A workbook is known by its first bytes.
        if not read_tables(sheets := list(workbook_sheets(data)), draft):
            raise no_table(sheets, draft)
        return draft.finished()
    text, encoding = decode_file(data) if data.strip(_MARKS) else ("", "utf-8")
    if not encoding.startswith("utf"):
        draft.notices.append(f"Read it as {encoding.title()}, not as UTF-8: check the names.")
    return _read_text(text, os.path.splitext(name)[1].lower(), draft)


def _read_text(text: str, suffix: str, draft: Draft) -> Read:
    text = text.removeprefix(BOM).replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise RulesError("this is a binary file, or UTF-16 with no byte order mark")
    # 2. JSON and TOML are known by the suffix, or else by how the text starts.
    if language := language_of(text, suffix):
        return _read_keyed(read_keyed(text, language, draft.most_shapes), draft)
    # 3. A table is known by its names or its headings, unless a line declares the shapes.
    is_meant = suffix in _OF_TABLES or draft.reading._replace(blank="", read={}) != Reading()
    declares = _DECLARES_SHAPES.search(text) and not is_meant
    tried: list[Sheet] = []
    for sheets in splittings(text):
        tried += (sheets := [sheet for sheet in sheets if sheet.separator == "|" or not declares])
        if read_tables(sheets, draft):
            return draft.finished()
    # 4. A suffix, a flag, or lines of short cells, say that it was meant for a table.
    if text.strip() and (is_meant or (is_tabular(text) and not declares)):
        raise no_table(tried, draft)
    # 5. Anything else is sentences.
    return read_sentences(text, draft).finished()


def _read_keyed(data: object, draft: Draft) -> Read:
    """The schema comes first, so that no file that is in it changes its meaning."""
    if (share := share_in_schema(data)) < 1:
        if read_tables(sheets := list(sheets_in(data)), draft):
            return draft.finished()
        if draft.reading.columns or share < 1 / 2:  # or else the schema names the slips
            error = no_table(sheets, draft)
            raise error if isinstance(error, Question) else RulesError(_NO_KEYED_RULES)
    draft.reading.refuse_all_but("janken's own format")
    return Checked(data, (), draft.most_shapes), draft.notices, None
