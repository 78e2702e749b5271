"""Reads the sheets of an .xlsx, .ods or .xls workbook.

Calamine reads the values. It gives a blank for an error and for a formula with no result, and takes
memory for every cell up to the last, so the file is surveyed first.
"""

import io
import posixpath
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree
from xml.parsers import expat

from janken.errors import RulesError
from janken.rules.formats.cells import UNCALCULATED
from janken.rules.formats.sheets import MOST_CELLS, TOO_MANY_CELLS, Merge, Row, Sheet, cell_text
from janken.text import printable, quote

_LARGEST_UNPACKED = 256 * 1024 * 1024
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BOOK = "xl/workbook.xml"
# A library that cannot calculate, as XlsxWriter, stores 0 for each formula and asks for this.
_AWAITS_CALCULATION = re.compile(rb'fullCalcOnLoad="(1|true)"')
_NOISE = 1e-13  # what arithmetic leaves of a 0, as in 0.1 + 0.2 - 0.3
_DAMAGE = (zipfile.BadZipFile, zlib.error, expat.ExpatError, ElementTree.ParseError, EOFError)

Cell = tuple[int, int]  # a row and a column, from 1


@dataclass
class _Findings:
    """What a survey finds in one sheet."""

    too_large: str = ""
    unread: dict[Cell, str] = field(default_factory=dict)
    merged: list[tuple[Cell, Cell]] = field(default_factory=list)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLE))


def workbook_sheets(data: bytes) -> Iterator[Sheet]:
    """The sheets that are not hidden."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        findings, is_ods = _survey(data) if data.startswith(_ZIP) else (_survey_xls(data), False)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in workbook.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                yield _sheet(workbook, about.name, findings[about.name], is_ods)
    except RulesError:
        raise
    except (CalamineError, *_DAMAGE, KeyError, RuntimeError, ValueError) as error:
        cause = f"this cannot be read as an .xlsx, .ods or .xls workbook: {printable(str(error))}"
        raise RulesError(cause) from None


def _sheet(workbook: Any, title: str, findings: _Findings, is_ods: bool) -> Sheet:
    """Calamine knows no merged cells in an .ods, so those come from the survey."""
    name = f"the sheet {quote(title)}"
    if findings.too_large:
        return Sheet([], name, title, trouble=findings.too_large)
    sheet = workbook.get_sheet_by_name(title, load_merged_cells=not is_ods)
    last_row, last_column = sheet.end or (0, 0)
    if (last_row + 1) * (last_column + 1) > MOST_CELLS:
        return Sheet([], name, title, trouble=TOO_MANY_CELLS)
    values = enumerate(sheet.to_python(skip_empty_area=False), 1)
    rows = {line: list(map(_text, row)) for line, row in values}
    for (line, column), what in findings.unread.items():
        cells = rows.setdefault(line, [])
        cells += [""] * (column - len(cells))
        cells[column - 1] = f"{what} {_letters(column)}{line}"
    merged = [] if is_ods else sheet.merged_cell_ranges
    ranges = [((a + 1, b + 1), (c + 1, d + 1)) for (a, b), (c, d) in merged]
    merges = [
        Merge(range(top, bottom + 1), range(left - 1, right), Row(0, rows[top]).at(left - 1))
        for (top, left), (bottom, right) in ranges + findings.merged
        if top in rows
    ]
    kept = [Row(line, cells) for line, cells in sorted(rows.items()) if any(cells)]
    return Sheet(kept, name, title, merges=merges)


def _text(value: object) -> str:
    return "0" if isinstance(value, float) and abs(value) < _NOISE else cell_text(value)


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(ord("A") + (column - 1) % 26) if column else ""


def _survey_xls(data: bytes) -> defaultdict[str, _Findings]:
    import xlrd

    findings: defaultdict[str, _Findings] = defaultdict(_Findings)
    with suppress(Exception):  # Calamine will say what is wrong
        for sheet in xlrd.open_workbook(file_contents=data, logfile=io.StringIO()).sheets():
            for line, row in enumerate(sheet.get_rows(), 1):
                for column, cell in enumerate(row, 1):
                    if cell.ctype == xlrd.XL_CELL_ERROR:
                        error = xlrd.error_text_from_code[cell.value]
                        findings[sheet.name].unread[line, column] = f"{error} in"
                    elif cell.ctype == xlrd.XL_CELL_TEXT and not cell.value:  # only a formula's is
                        findings[sheet.name].unread[line, column] = UNCALCULATED
    return findings


def _survey(data: bytes) -> tuple[defaultdict[str, _Findings], bool]:
    """The findings for each sheet, and whether the workbook is an .ods."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = archive.namelist()
        if "xl/workbook.bin" in names:
            raise RulesError("an .xlsb workbook cannot be read: save it as .xlsx")
        is_ods = "content.xml" in names
        parts = {"": "content.xml"} if is_ods else dict(_visible_parts(archive))
        unopened = {name for name in names if name.startswith("xl/worksheets/")} - {*parts.values()}
        sizes = (part.file_size for part in archive.infolist() if part.filename not in unopened)
        if sum(sizes) > _LARGEST_UNPACKED:
            raise RulesError("a workbook may hold 256 MB at most, once it is unpacked")
        surveyor = _Surveyor(
            bool(parts) and not is_ods and bool(_AWAITS_CALCULATION.search(archive.read(_BOOK)))
        )
        for title, part in parts.items():
            surveyor.follow(archive.read(part), title)
    too_large = [sheet.too_large for sheet in surveyor.findings.values() if sheet.too_large]
    if too_large and is_ods:  # Calamine opens all its sheets at once
        raise RulesError(too_large[0])
    return surveyor.findings, is_ods


def _visible_parts(archive: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    """Each visible sheet of an .xlsx, and the file that holds it."""
    lists = (_BOOK, "xl/_rels/workbook.xml.rels")
    if _BOOK not in archive.namelist():
        return
    if any(archive.getinfo(name).file_size > _LARGEST_UNPACKED // 16 for name in lists):
        raise RulesError("this workbook's list of sheets is too large")
    sheets, relations = (ElementTree.fromstring(archive.read(name)) for name in lists)
    targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
    for sheet in sheets.iterfind(".//{*}sheet"):
        key = next((value for name, value in sheet.items() if name.endswith("}id")), None)
        if sheet.get("state", "visible") == "visible":
            yield sheet.get("name", ""), posixpath.join("xl", targets[key]).lstrip("/")


class _Surveyor:
    """Follows the XML of an .xlsx's sheet, or of all the sheets in an .ods."""

    def __init__(self, has_dummies: bool) -> None:
        self.findings: defaultdict[str, _Findings] = defaultdict(_Findings)
        self._has_dummies = has_dummies

    def follow(self, xml: bytes, title: str) -> None:
        self._begin(title)
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.CharacterDataHandler = self._meet, self._read
        parser.Parse(xml, True)

    def _begin(self, title: str) -> None:
        self._sheet = self.findings[title]
        self._row = self._column = self._widest = 0
        self._tag = self._type = ""

    def _meet(self, tag: str, attributes: dict[str, str]) -> None:
        self._tag = tag.rpartition(":")[2]
        match self._tag:
            case "table":
                self._begin(attributes.get("table:name", ""))
            case "table-row":
                self._row += int(attributes.get("table:number-rows-repeated", 1))
                self._column = 0
            case "table-cell" | "covered-table-cell":
                self._meet_in_an_ods(attributes)
            case "row":
                self._row, self._column = int(attributes.get("r", self._row + 1)), 0
            case "c":
                letters = attributes.get("r", "").rstrip("0123456789").upper()
                places = (26**i * (ord(c) - ord("@")) for i, c in enumerate(letters[::-1]))
                self._column, self._type = sum(places) or self._column + 1, attributes.get("t", "")
            case "f" if self._type != "str":  # a formula's text may well be empty
                self._note(UNCALCULATED)
            case "v" | "is":
                self._note("")

    def _meet_in_an_ods(self, attributes: dict[str, str]) -> None:
        self._column += int(attributes.get("table:number-columns-repeated", 1))
        down, across = (
            int(attributes.get(f"table:number-{x}-spanned", 1)) for x in ("rows", "columns")
        )
        if down * across > 1:
            end = self._row + down - 1, self._column + across - 1
            self._sheet.merged.append(((self._row, self._column), end))
        self._type = "e" if attributes.get("calcext:value-type") == "error" else ""
        if "office:value-type" in attributes:
            self._note("")
        elif "table:formula" in attributes:
            self._note(UNCALCULATED)

    def _read(self, text: str) -> None:
        if self._tag in ("v", "p") and text.strip() and not (self._has_dummies and text == "0"):
            self._sheet.unread.pop((self._row, self._column), None)
            if self._type == "e":
                self._note(f"{text} in")

    def _note(self, unread: str) -> None:
        """The cell is in use, and if Calamine will not read it, this is what it holds."""
        self._widest = max(self._widest, self._column)
        if self._row * self._widest > MOST_CELLS:
            place = f"row {self._row:,} and column {self._widest:,}"
            self._sheet.too_large = f"{TOO_MANY_CELLS}, and this one reaches {place}"
        elif unread:
            self._sheet.unread[self._row, self._column] = unread
