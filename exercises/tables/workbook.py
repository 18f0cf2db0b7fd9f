"""The rows of an xlsx, xls or ods workbook."""

import datetime
import io
import re
import zipfile
from collections.abc import Sequence
from functools import reduce

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from exercises import limits
from exercises.errors import InputError
from exercises.tables.delimited import Row, check_size

_XLSX_ELEMENT = re.compile(rb"<(?:\w+:)?(row|c)((?:[\s/][^<>]*)?)>")
_XLSX_PLACE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)([0-9]+)""")
_ODS_ELEMENT = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)((?:\s[^<>]*)?)>")
_ODS_REPEATS = re.compile(rb"""-repeated=["']([0-9]+)""")


def _xlsx_area(xml: bytes) -> int:
    """Or enough of it to pass the limit. A row or cell that does not give its place follows the last."""
    height = width = row = column = 0
    for tag, attributes in (match.groups() for match in _XLSX_ELEMENT.finditer(xml)):
        row, column = (row + 1, 0) if tag == b"row" else (row, column + 1)
        if place := _XLSX_PLACE.search(attributes):
            row = int(place[2][:12])
            column = reduce(lambda total, letter: 26 * total + letter - ord("@"), place[1][:9].upper(), 0)
        if tag == b"c" and not attributes.endswith(b"/"):
            height, width = max(height, row), max(width, column)
            if height * width > limits.CELLS.most:
                break
    return height * width


def _ods_area(xml: bytes) -> int:
    total = height = width = row = column = 0
    for tag, attributes in (match.groups() for match in _ODS_ELEMENT.finditer(xml)):
        repeats = int(match[1][:12]) if (match := _ODS_REPEATS.search(attributes)) else 1
        if tag == b"table":
            total, height, width, row = total + height * width, 0, 0, 0
        elif tag == b"table-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if b"value" in attributes or b"formula" in attributes:
                height, width = row, max(width, column)
    return total + height * width


def _checked_styles(content: bytes, name: str) -> bytes:
    """A zipped workbook's number formats, once it is known to be small enough to open.

    calamine sets aside memory for the whole rectangle out to the farthest cell, so that is measured first.
    """
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.UNPACKED_BYTES.check(sum(part.file_size for part in archive.infolist()), name)
        for part in archive.namelist():
            if part.endswith(".xml"):
                area = (_ods_area if part == "content.xml" else _xlsx_area)(archive.read(part))
                limits.CELLS.check(area, f"{name}, counting out to its farthest cell,")
        return archive.read("xl/styles.xml") if "xl/styles.xml" in archive.namelist() else b""


def _text(value: object) -> str:
    match value:
        case bool():
            return str(value).upper()
        case float():  # a spreadsheet shows 15 digits, and the rest are binary noise
            return str(int(value)) if value.is_integer() and abs(value) < 2**53 else f"{value:.15g}"
        case CellError():
            return value.value
        case datetime.datetime() if value.time() == datetime.time():
            return str(value.date())
    return str(value).strip()


def _pad(rows: list[Row], content: bytes, sheet: str) -> None:
    """Restores the zeros of a number formatted as 00000. calamine does not report formats."""
    from openpyxl import load_workbook

    book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    texts = dict(rows)
    grid = book[sheet].iter_rows(min_row=1, max_row=max(texts), min_col=1, max_col=len(rows[0].cells))
    for number, formatted in enumerate(grid, 1):
        for j, text in enumerate(texts.get(number, ())):
            if text.isdigit() and re.fullmatch("00+", formatted[j].number_format or ""):
                texts[number][j] = text.zfill(len(formatted[j].number_format))


def _first_table(book: CalamineWorkbook) -> CalamineSheet | None:
    """The first visible sheet that holds more than a column of notes, or failing that anything."""
    notes = None
    for about in book.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            if sheet.width > 1 and sheet.height > 1:
                return sheet
            notes = notes or (sheet if sheet.height else None)
    return notes


def _read(content: bytes, name: str) -> tuple[list[Row], str]:
    styles = _checked_styles(content, name) if content.startswith(b"PK") else b""
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    if (sheet := _first_table(book)) is None:
        return [], name
    height, width = sheet.end or (0, 0)
    limits.CELLS.check(height * width, f"{name}, counting out to its farthest cell,")
    grid: Sequence[Sequence[object]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    filled = [(number, values) for number, values in enumerate(grid, 1) if values.count("") < len(values)]
    check_size(len(filled), width, name)
    rows = [Row(number, list(map(_text, values))) for number, values in filled]
    if rows and re.search(rb'formatCode="00+"', styles):
        _pad(rows, content, sheet.name)
    return rows, f'{name} (sheet "{sheet.name}")' if len(book.sheet_names) > 1 else name


def workbook_rows(content: bytes, name: str) -> tuple[list[Row], str]:
    """The rows, and the name with the sheet's added where there are several."""
    try:
        return _read(content, name)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # a damaged file fails in many ways, and a panic in calamine is no Exception
        raise InputError(
            f"{name} is damaged, locked with a password, or not a workbook. Save the table again as xlsx or CSV."
        ) from None
