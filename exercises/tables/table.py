"""A table of text, from a file of any kind or from pasted cells."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from exercises import limits
from exercises.errors import InputError
from exercises.model.terms import folded
from exercises.tables.cells import is_number
from exercises.tables.delimited import Row, delimited_rows
from exercises.tables.layout import header_index, is_furniture, is_sideways, without_notes
from exercises.tables.text import plain_lines, read_bytes, read_text

_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how a zip and an old Office file begin
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")


@dataclass(frozen=True)
class Table:
    """Every row is as long as the header. Rows and columns are indexed from 0."""

    name: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    numbers: tuple[int, ...]  # each row's number in the file
    sideways: bool = False  # the file has the variables as rows, so `numbers` count its columns

    def column(self, j: int) -> tuple[str, ...]:
        return tuple(row[j] for row in self.rows)

    def find(self, heading: str) -> int | None:
        """The first column so headed, whatever its letter case and spaces."""
        return next((j for j, other in enumerate(self.header) if folded(other) == folded(heading)), None)

    def place(self, i: int, j: int) -> str:
        """How a message about a cell begins."""
        if self.sideways:
            return f'{self.name}, row "{self.header[j]}", column {self.numbers[i]}'
        return f'{self.name}, row {self.numbers[i]}, column "{self.header[j]}"'


def _clean(cell: str) -> str:
    return (
        cell
        if cell.isascii() and cell.isprintable()
        else unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).strip()
    )


def _aligned(rows: Sequence[Row], spaced: bool, name: str) -> list[list[str]]:
    """Rows of one length, where that needs no guess."""
    header, body = rows[0].cells, rows[1:]
    if body and all(len(row.cells) == len(header) + 1 and row.cells[0] == str(i) for i, row in enumerate(body, 1)):
        header = ["", *header]  # R numbers its rows, under no heading
    width = len(header)
    limits.CELLS.check(width * len(rows), name)
    for number, cells in body:
        if any(cells[width:]) or (spaced and len(cells) < width):
            remedy = "Write NA for a missing value, and put" if spaced else "Put"
            raise InputError(
                f"{name}, row {number}: the header in row {rows[0].number} has {width} cells, and this row has "
                f'{len(cells)}. {remedy} quotation marks round a cell that holds the separator, as in "2,5".'
            )
    return [header, *(row.cells[:width] + [""] * (width - len(row.cells)) for row in body)]


def _table(rows: Sequence[Row], spaced: bool, name: str, such_as: str) -> Table:
    rows = [Row(number, list(map(_clean, cells))) for number, cells in rows]
    rows = [row for row in rows if any(row.cells) and not is_furniture(row)]
    if not rows:
        raise InputError(f"{name} is empty. It needs a row of column names, with the values below.")
    rows = without_notes(rows[header_index(rows) :])
    columns = [(j, cells) for j, cells in enumerate(zip(*_aligned(rows, spaced, name), strict=True), 1) if any(cells)]
    grid = list(zip(*(cells for _, cells in columns), strict=True))
    numbers = [row.number for row in rows]
    if sideways := is_sideways(grid):
        numbers, grid = [j for j, _ in columns], [cells for _, cells in columns]
        grid[0] = tuple(cell.rstrip(": =") for cell in grid[0])
    if all(is_number(cell) or not cell for cell in grid[0]):
        raise InputError(f"{name} has no column names. Add a first row that names each column, such as {such_as}.")
    limits.ROWS.check(len(grid) - 1, name)
    header = tuple(" ".join(cell.split()) for cell in grid[0])
    return Table(name, header, tuple(grid[1:]), tuple(numbers[1:]), sideways)


def read_table(source: Path | bytes | str, name: str = "", such_as: str = "y and x") -> Table:
    """A file, a file's bytes, or pasted cells. What kind of file it is comes from its content, not its name.

    `such_as` are the column names to suggest if it has none.
    """
    name = name or (str(source) if isinstance(source, Path) else "The table")
    if isinstance(source, str):
        limits.FILE_BYTES.check(len(source), name)
        return _table(*delimited_rows(plain_lines(source), name), name, such_as)
    content = read_bytes(source, name)
    if content.startswith(_WORKBOOK):
        from exercises.tables.workbook import workbook_rows

        rows, name = workbook_rows(content, name)
        return _table(rows, False, name, such_as)
    return _table(*delimited_rows(read_text(content, name), name), name, such_as)
