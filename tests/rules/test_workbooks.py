import datetime
import io
import zipfile

import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text

from janken import Rules, RulesError

ROWS = [
    ["Season 2"],
    [],
    [None, None, "b", 7, "a", "Average"],
    [None, "a", 0.6, 0.3, 0.5, 0.47],
    [None, "b", 0.5, 0.55, 0.4, 0.48],
    [None, 7, 0.45, 0.5, 0.7, 0.55],
]


def xlsx(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


def xls(sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for r, row in enumerate(rows):
            for c, value in enumerate(row):
                sheet.write(r, c, value)
    return saved(book)


def ods(sheets, repeat=1):
    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        book.spreadsheet.addElement(sheet := table.Table(name=name))
        for row in rows:
            sheet.addElement(cells := table.TableRow(numberrowsrepeated=repeat))
            for value in row or [None]:
                cells.addElement(cell := table.TableCell(numbercolumnsrepeated=repeat))
                if isinstance(value, str):
                    cell.setAttribute("valuetype", "string")
                    cell.addElement(text.P(text=value))
                elif value is not None:
                    cell.setAttribute("valuetype", "float")
                    cell.setAttribute("value", value)
    return saved(book)


def saved(book):
    book.save(stream := io.BytesIO())
    return io.BytesIO(stream.getvalue())


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_the_first_sheet_with_a_table(write):
    rules = Rules.load(write({"Read me": [["Hello"]], "New": ROWS, "Empty": [], "Old": ROWS}))
    assert rules.shapes == ("a", "b", "7")
    assert rules.payoffs == ((0, -0.2, 0.4), (0.2, 0, -0.1), (-0.4, 0.1, 0))
    assert "read the sheet 'New', and not the sheet 'Old'" in rules.notices[-1]


def test_a_score_that_became_a_date_names_its_row():
    rows = [[], [None, "a", "b"], ["a", None, datetime.date(2024, 6, 4)], ["b", "4-6"]]
    with pytest.raises(RulesError, match="is a date") as caught:
        Rules.load(xlsx({"s": rows}))
    assert [fault[1:] for fault in caught.value.faults] == [(("a", "b"), 3)]


def test_a_cell_far_away_is_refused_before_it_takes_all_memory():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    for stream in (saved(book), ods({"s": [[1]]}, repeat=16_000)):
        with pytest.raises(RulesError, match="3,000,000 cells at most"):
            Rules.load(stream)


def test_a_workbook_that_unpacks_too_far():
    with (
        zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file,
        file.open("xl/sharedStrings.xml", "w") as part,
    ):
        for _ in range(257):
            part.write(bytes(1024 * 1024))
    with pytest.raises(RulesError, match="256 MB"):
        Rules.load(io.BytesIO(stream.getvalue()))


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_a_workbook_cut_short_or_with_no_table(write):
    with pytest.raises(RulesError, match="cannot be read as"):
        Rules.load(io.BytesIO(write({"s": ROWS}).getvalue()[:700]))
    with pytest.raises(RulesError, match="no table of rules"):
        Rules.load(write({"s": [["Hello"]]}))
