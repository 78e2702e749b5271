"""Reads the sheets of an .xlsx, .ods or .xls workbook.

Calamine reads the values. It gives a blank for an error and for a formula with no result, and takes
memory for every cell up to the last, so the file is surveyed first.
"""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import IO, Any
from xml.etree import ElementTree

from janken.errors import RulesError
from janken.rules.formats.cells import UNCALCULATED
from janken.rules.formats.sheets import MOST_CELLS, TOO_MANY_CELLS, Row, Sheet, cell_text
from janken.text import printable, quote

_LARGEST_UNPACKED = 256 * 1024 * 1024
FIRST_BYTES = _ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LISTS = ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
_DAMAGE = (zipfile.BadZipFile, zlib.error, ElementTree.ParseError, EOFError, KeyError, ValueError)

Cell = tuple[int, int]  # a row and a column, from 0
# A sheet's cells that Calamine will not read, and its merged ranges if Calamine knows none.
Findings = tuple[dict[Cell, str], list[tuple[Cell, Cell]] | None]


def workbook_sheets(data: bytes) -> Iterator[Sheet]:
    """The sheets that are not hidden."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        findings = dict(_survey(data) if data.startswith(_ZIP) else _survey_xls(data))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in workbook.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                yield _sheet(workbook, about.name, findings.get(about.name, ({}, None)))
    except RulesError:
        raise
    except (CalamineError, RuntimeError, *_DAMAGE) as error:
        cause = f"this cannot be read as an .xlsx, .ods or .xls workbook: {printable(str(error))}"
        raise RulesError(cause) from None


def _sheet(workbook: Any, title: str, findings: Findings) -> Sheet:
    unread, merged = findings
    sheet = workbook.get_sheet_by_name(title, load_merged_cells=merged is None)
    _within_limits(*(last + 1 for last in sheet.end or (0, 0)))
    rows = [list(map(cell_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    for (row, column), what in unread.items():
        rows += ([] for _ in range(row + 1 - len(rows)))
        rows[row] += [""] * (column + 1 - len(rows[row]))
        rows[row][column] = f"{what} {_letters(column + 1)}{row + 1}"
    for (top, left), (bottom, right) in sheet.merged_cell_ranges if merged is None else merged:
        texts = [text for cells in rows[top : top + 1] for text in cells[left : left + 1]]
        for cells in rows[top : bottom + 1]:
            if any(cells[:left] + cells[right + 1 :]):  # or else it is a title
                cells[left : right + 1] = texts * len(cells[left : right + 1])
    kept = [Row(line, cells) for line, cells in enumerate(rows, 1) if any(cells)]
    return Sheet(kept, f"the sheet {quote(title)}", title)


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(ord("A") + (column - 1) % 26) if column else ""


def _survey(data: bytes) -> Iterator[tuple[str, Findings]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > _LARGEST_UNPACKED:
            raise RulesError("a workbook may hold 256 MB at most, once it is unpacked")
        yield from (_survey_ods if "content.xml" in archive.namelist() else _survey_xlsx)(archive)


def _survey_xls(data: bytes) -> Iterator[tuple[str, Findings]]:
    import xlrd

    with suppress(Exception):  # Calamine will say what is wrong
        for sheet in xlrd.open_workbook(file_contents=data, logfile=io.StringIO()).sheets():
            unread = {}
            for place in product(range(sheet.nrows), range(sheet.ncols)):
                if (cell := sheet.cell(*place)).ctype == xlrd.XL_CELL_ERROR:
                    unread[place] = f"{xlrd.error_text_from_code[cell.value]} in"
                elif cell.ctype == xlrd.XL_CELL_TEXT and not cell.value:  # only a formula's is
                    unread[place] = UNCALCULATED
            yield sheet.name, (unread, None)


def _survey_xlsx(archive: zipfile.ZipFile) -> Iterator[tuple[str, Findings]]:
    if any(archive.getinfo(name).file_size > _LARGEST_UNPACKED // 16 for name in _LISTS):
        raise RulesError("this workbook's list of sheets is too large")
    book, relations = (ElementTree.fromstring(archive.read(name)) for name in _LISTS)
    targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
    # A library that cannot calculate, as XlsxWriter, stores 0 for each formula and asks for this.
    has_dummies = any(x.get("fullCalcOnLoad") in ("1", "true") for x in book.iterfind("{*}calcPr"))
    for sheet in (x for x in book.iterfind(".//{*}sheet") if x.get("state") in (None, "visible")):
        part = posixpath.join("xl", targets[_attribute(sheet, "id")]).lstrip("/")
        unread, line, widest = {}, 0, 0
        for row in _elements(archive.open(part), "row"):
            line, column = int(row.get("r", line + 1)), 0
            for cell in row:
                letters = cell.get("r", "").rstrip("0123456789").upper()[::-1]
                column = sum(26**i * (ord(c) - 64) for i, c in enumerate(letters)) or column + 1
                value, kind = cell.findtext("{*}v", ""), cell.get("t")
                is_a_formula = cell.find("{*}f") is not None and kind != "str"  # which may be empty
                widest = _within_limits(line, max(column, widest)) if len(cell) else widest
                if kind == "e" or (is_a_formula and value in ("", "0" * has_dummies)):
                    unread[line - 1, column - 1] = f"{value} in" if kind == "e" else UNCALCULATED
        yield sheet.get("name", ""), (unread, None)


def _survey_ods(archive: zipfile.ZipFile) -> Iterator[tuple[str, Findings]]:
    unread: dict[Cell, str] = {}
    merged: list[tuple[Cell, Cell]] = []
    line = widest = 0
    for row in _elements(archive.open("content.xml"), "table-row", "table"):
        if row.tag.endswith("}table"):
            yield _attribute(row, "name"), (unread, merged)
            unread, merged, line, widest = {}, [], 0, 0
            continue
        line, column = line + int(_attribute(row, "number-rows-repeated") or 1), 0
        for cell in row:
            column += int(_attribute(cell, "number-columns-repeated") or 1)
            place, kind = (line - 1, column - 1), _attribute(cell, "value-type")
            down, across = (_attribute(cell, f"number-{x}-spanned") for x in ("rows", "columns"))
            if down or across:
                merged.append((place, (line + int(down or 1) - 2, column + int(across or 1) - 2)))
            if kind or _attribute(cell, "formula"):
                widest, text = _within_limits(line, max(column, widest)), "".join(cell.itertext())
                if kind == "error" or not (kind or text):
                    unread[place] = f"{text} in" if kind else UNCALCULATED


def _elements(part: IO[bytes], *tags: str) -> Iterator[ElementTree.Element]:
    """Each is emptied once it has been seen, so that a large sheet takes little memory."""
    for _, element in ElementTree.iterparse(part):
        if element.tag.rpartition("}")[2] in tags:
            yield element
            element.clear()


def _attribute(element: ElementTree.Element, name: str) -> str:
    """The last attribute of that name, in any namespace."""
    return ["", *(value for key, value in element.items() if key.endswith("}" + name))][-1]


def _within_limits(rows: int, columns: int) -> int:
    if rows * columns > MOST_CELLS:
        raise RulesError(f"{TOO_MANY_CELLS}, and one here reaches {_letters(columns)}{rows}")
    return columns
