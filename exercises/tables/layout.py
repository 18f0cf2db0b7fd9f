"""Where the table is on a sheet: below its titles, above its notes, and perhaps on its side."""

import re
from collections import Counter
from collections.abc import Sequence

from exercises.tables.cells import is_missing, is_number
from exercises.tables.delimited import TITLES, Row

_FURNITURE = re.compile(r"[-:=+]{3,}|```\w*|[(\[](?![\d.,]).*[)\]]")
_HEADING = re.compile(r"^y$|\bid\b|name|student", re.IGNORECASE)


def _filled(row: Row) -> set[int]:
    return {j for j, cell in enumerate(row.cells) if cell}


def _is_remark(row: Row) -> bool:
    """As in "Module: STA201" or "# exported today"."""
    first = next(cell for cell in row.cells if cell)
    return bool(re.match(r"#+ ?[^\W\d]\w+ |[^\W\d][\w ]*:( |$)", first))


def is_furniture(row: Row) -> bool:
    """A ruled line, a Markdown fence, or units such as (kg) under the names."""
    return all(_FURNITURE.fullmatch(cell) for cell in row.cells if cell)


def _has_number(row: Row) -> bool:
    return any(map(is_number, row.cells))


def header_index(rows: Sequence[Row]) -> int:
    """The row that best names the columns in use, among those above the first numbers."""
    sample = rows[: 4 * TITLES]
    wide = [row for row in sample if len(_filled(row)) > 1] or sample
    counts = Counter(j for row in wide for j in _filled(row))
    used = {j for j, count in counts.items() if 2 * count >= len(wide)}

    def spans(row: Row) -> bool:
        return 2 * len(_filled(row) & used) > len(used)

    numeric = [spans(row) and _has_number(row) and not _is_remark(row) for row in sample[:TITLES]]
    # A title may hold a number too, but then a row of words follows it.
    worded = [spans(row) and not _has_number(row) and not all(map(is_missing, row.cells)) for row in sample]
    start = next((i for i, found in enumerate(numeric) if found and not any(worded[i + 1 : i + 2])), None)
    above = [i for i in range(len(numeric) if start is None else start) if len(_filled(rows[i])) > (len(used) > 1)]
    if not above:
        return start or 0

    def merit(i: int) -> tuple[int, ...]:
        row = rows[i]
        covered = len(_filled(row) & used - {min(used, default=0)})  # row labels often have no heading
        named = any(map(_HEADING.search, row.cells))
        return covered, not _is_remark(row), not _has_number(row), named, -i if start is None else i

    return [row.cells for row in sample].index(rows[max(above, key=merit)].cells)  # a header may be repeated


def without_notes(rows: Sequence[Row]) -> Sequence[Row]:
    """Less any remarks, such as "Source: ...", at the foot."""
    end = len(rows)
    while end > 1 and len(_filled(rows[end - 1])) == 1 < len(_filled(rows[0])) and _is_remark(rows[end - 1]):
        end -= 1
    return rows[:end]


def is_sideways(grid: Sequence[Sequence[str]]) -> bool:
    """As textbooks print data: each row a variable, with its name first."""
    names, first = [row[0] for row in grid], [cell for cell in grid[0][1:] if not is_missing(cell)]
    if len(grid) < 2 or len(first) < 2 or any(is_number(name) for name in names):
        return False
    if 2 * sum(map(is_number, first)) > len(first):
        return len(grid[0]) > len(grid) or "y" in map(str.lower, names)
    return names.count("y") == 1 and "y" not in map(str.lower, grid[0]) and len(set(first)) < len(first)
