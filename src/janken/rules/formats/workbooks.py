"""Reads the sheets of an .xlsx, .ods or .xls workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.parsers import expat

from janken.errors import RulesError
from janken.rules.formats.sheets import MOST_CELLS, TOO_MANY_CELLS, Row, Sheet, cell_text
from janken.text import printable, quote

_LARGEST_UNPACKED = 256 * 1024 * 1024
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLE))


def workbook_sheets(data: bytes) -> Iterator[Sheet]:
    """The sheets that are not hidden."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(_ZIP):
            _refuse_oversized(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in workbook.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                continue
            sheet = workbook.get_sheet_by_name(about.name)
            last_row, last_column = sheet.end or (0, 0)
            if (last_row + 1) * (last_column + 1) > MOST_CELLS:
                raise RulesError(TOO_MANY_CELLS)
            texts = (list(map(cell_text, row)) for row in sheet.to_python(skip_empty_area=False))
            rows = [Row(line, cells) for line, cells in enumerate(texts, 1) if any(cells)]
            yield Sheet(rows, f"the sheet {quote(about.name)}")
    except RulesError:
        raise
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        expat.ExpatError,
        EOFError,
        RuntimeError,
        ValueError,
    ) as error:
        cause = f"this cannot be read as an .xlsx, .ods or .xls workbook: {printable(str(error))}"
        raise RulesError(cause) from None


def _refuse_oversized(data: bytes) -> None:
    """Calamine takes memory for every cell up to the last, and one stray cell can exhaust it."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > _LARGEST_UNPACKED:
            raise RulesError("a workbook may hold 256 MB at most, once it is unpacked")
        for name in archive.namelist():
            if name == "xl/workbook.bin":
                raise RulesError("an .xlsb workbook cannot be read: save it as .xlsx")
            if re.fullmatch(r"content\.xml|xl/worksheets/[^/]+\.xml", name):
                parser = expat.ParserCreate()
                parser.StartElementHandler = _Extent().meet
                with archive.open(name) as part:
                    parser.ParseFile(part)


class _Extent:
    """Follows a sheet's XML, and raises as soon as a value lies too far from the corner."""

    def __init__(self) -> None:
        self._row = self._column = self._widest = 0

    def meet(self, tag: str, attributes: dict[str, str]) -> None:
        has_value = False
        match tag.rpartition(":")[2]:
            case "table":
                self._row = self._widest = 0
            case "table-row":
                self._row += int(attributes.get("table:number-rows-repeated", 1))
                self._column = 0
            case "table-cell" | "covered-table-cell":
                self._column += int(attributes.get("table:number-columns-repeated", 1))
                has_value = "office:value-type" in attributes
            case "row":
                self._row, self._column = int(attributes.get("r", self._row + 1)), 0
            case "c":
                letters = attributes.get("r", "").rstrip("0123456789").upper()
                places = (26**i * (ord(c) - ord("@")) for i, c in enumerate(letters[::-1]))
                self._column = sum(places) or self._column + 1
            case "v" | "is":
                has_value = True
        if has_value:
            self._widest = max(self._widest, self._column)
            if self._row * self._widest > MOST_CELLS:
                place = f"row {self._row:,} and column {self._widest:,}"
                raise RulesError(f"{TOO_MANY_CELLS}, and this one reaches {place}")
