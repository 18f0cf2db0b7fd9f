"""Cells separated by commas, semicolons, tabs, bars or spaces."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from exercises import limits
from exercises.errors import InputError
from exercises.model.values import DECIMAL
from exercises.tables.cells import is_number

TITLES = 50  # rows that may stand above the header
_DELIMITERS = "\t;|,"  # each is less likely than the next to turn up inside a cell
_QUOTED = re.compile(r'(?<![^\s,;|])"(?:[^"]|"")*+"')
_GAP = re.compile(r" {2,}")
_FORMULA = re.compile(r"'*\s*[-=+@＝＋－＠]")  # with any apostrophes before it, so that adding one can be undone


class Row(NamedTuple):
    number: int  # as a spreadsheet or editor counts it
    cells: list[str]


def check_size(rows: int, columns: int, name: str) -> None:
    """Before the work of finding the header, so with room for titles."""
    limits.ROWS.check(rows - 2 * TITLES, name)
    limits.COLUMNS.check(columns, name)


def _agreeing(rows: Iterable[list[str]]) -> int:
    """How many rows have the commonest width above one."""
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _delimiter(text: str) -> str:
    """The one that splits most lines alike. csv.Sniffer is misled by title rows and decimal commas."""
    lines = [line for line in _QUOTED.sub("q", text[:100_000]).split("\n") if line.strip()]
    votes, rest = {}, lines
    for delimiter in _DELIMITERS:
        votes[delimiter] = _agreeing(line.split(delimiter) for line in rest)
        rest = [line for line in rest if delimiter not in line]
    spaced = [line.strip() for line in lines if not re.search(r"[\t;|]|(?<![0-9]),|,(?![0-9])", line)]
    if 2 * sum(" " in line and any(map(is_number, line.split())) for line in spaced) >= max(1, len(lines) - 3):
        votes[" "] = _agreeing(line.split() for line in spaced)
        votes["  "] = _agreeing(_GAP.split(line) for line in spaced)
    best = max(votes, key=votes.__getitem__)
    return best if votes[best] else ","


def _as_typed(cell: str) -> str:
    """Without the guards that keep a spreadsheet from taking text for a formula, or an id for a number."""
    if cell.startswith("'") and _FORMULA.match(cell):
        return cell[1:]
    return cell[2:-1] if re.fullmatch(r'="[^"]*"', cell) else cell


def _records(text: str, delimiter: str, name: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text + "\n\n"), delimiter=delimiter, skipinitialspace=True)
    start, count, cells = 0, 0, list[str]()
    try:
        for start, cells in enumerate(reader, 1):
            if any(cells):
                count += 1
                check_size(count, len(cells), name)
                yield Row(start, [_as_typed(cell.strip()) for cell in cells])
    except csv.Error:
        start, cells = start + 1, ["too long"]
    if cells:  # the blank line added above was swallowed
        raise InputError(f'{name}, row {start}: a cell runs on without end. Close its quotation mark (").')


def delimited_rows(text: str, name: str) -> tuple[list[Row], bool]:
    """The rows, and whether only spaces part their cells, so that a missing one leaves no trace."""
    hint = re.match(r'"?sep=([^\n"])"?\n', text)
    text = text[hint.end() - 1 :] if hint else text
    delimiter = hint[1] if hint else _delimiter(text)
    limits.CELLS.check(text.count("\n") + (0 if " " in delimiter else text.count(delimiter)), name)
    if spaced := " " in delimiter:
        text = "\n".join(line.strip() for line in text.split("\n"))
        text, delimiter = (_GAP.sub("\t", text), "\t") if delimiter == "  " else (text, " ")
        limits.CELLS.check(len(re.findall(f"{delimiter}+", text)), name)
    return list(_records(text, delimiter, name)), spaced


def write_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """UTF-8 with the mark that Excel looks for. Text that could pass for a formula gets an apostrophe."""
    out = io.StringIO()
    for row in rows:
        cells = ["" if cell is None else str(cell) for cell in row]
        cells = [f"'{cell}" if _FORMULA.match(cell) and not DECIMAL.fullmatch(cell) else cell for cell in cells]
        # Where Excel splits at semicolons, an unquoted one would begin a new cell.
        risky = any(re.search(r"[;\t|]", cell) for cell in cells) or (len(cells) == 1 and " " in cells[0])
        csv.writer(out, quoting=csv.QUOTE_ALL if risky else csv.QUOTE_MINIMAL).writerow(cells)
    return out.getvalue().encode("utf-8-sig", errors="replace")
