"""Where the table is on a sheet: below its titles, above its notes, and perhaps on its side."""

import re
from collections import Counter
from collections.abc import Sequence

from exercises.tables.cells import is_missing, is_number
from exercises.tables.delimited import TITLES, Row

_FURNITURE = re.compile(r"[-:=+]{3,}|```\w*|[(\[](?![\d.,]).*[)\]]")
_HEADING = re.compile(r"^y$|\bid\b|name|\bstudent\b", re.IGNORECASE)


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


def _sideways_start(rows: Sequence[Row]) -> int | None:
    """The first of the long rows, if it begins a table on its side."""
    longest = max(len(_filled(row)) for row in rows)
    start = next(i for i, row in enumerate(rows) if 4 * len(_filled(row)) >= 3 * longest)
    left = min(_filled(rows[start]))
    return start if is_sideways([row.cells[left:] or [""] for row in rows[start:]]) else None


def _data_start(rows: Sequence[Row], used: set[int]) -> int | None:
    """The first row of numbers. Titles may hold numbers too, but then a row of words follows them."""
    spans = [2 * len(_filled(row) & used) > len(used) for row in rows]
    numeric = [i for i, row in enumerate(rows) if spans[i] and _has_number(row) and not _is_remark(row)]
    worded = {
        i for i, row in enumerate(rows) if spans[i] and not _has_number(row) and not all(map(is_missing, row.cells))
    }
    # Numbers above the first words are titles only if a blank line parts them from those words.
    first = min(worded, default=0)
    headed = [i for i in numeric if i > first] if first and rows[first].number > rows[first - 1].number + 1 else []
    start = next((i for i in headed or numeric if i + 1 not in worded), TITLES)
    return start if start < TITLES else None


def header_index(rows: Sequence[Row]) -> int:
    """The row that best names the columns in use, among those above the first numbers."""
    rows = rows[: 4 * TITLES]
    if (start := _sideways_start(rows)) is not None:
        return start
    wide = [row for row in rows if len(_filled(row)) > 1] or rows
    counts = Counter(j for row in wide for j in _filled(row))
    used = {j for j, count in counts.items() if 2 * count >= len(wide)}
    start = _data_start(rows, used)
    above = [
        i for i, row in enumerate(rows[: TITLES if start is None else start]) if len(_filled(row)) > (len(used) > 1)
    ]

    def merit(i: int) -> tuple[int, ...]:
        row = rows[i]
        covered = len(_filled(row) & used - {min(used, default=0)})  # row labels often have no heading
        named = sum(bool(_HEADING.search(cell)) for cell in row.cells)
        return covered, not _is_remark(row), not _has_number(row), named, -i if start is None else i

    best = max(above, key=merit, default=start or 0)
    return [row.cells for row in rows].index(rows[best].cells)  # a header may be repeated


def without_notes(rows: Sequence[Row]) -> Sequence[Row]:
    """Less any remarks, such as "Source: ...", at the foot."""
    end = len(rows)
    while end > 1 and len(_filled(rows[end - 1])) == 1 < len(_filled(rows[0])) and _is_remark(rows[end - 1]):
        end -= 1
    return rows[:end]


def is_sideways(grid: Sequence[Sequence[str]]) -> bool:
    """As textbooks print data: each row a variable, with its name first."""
    names, first = [row[0].rstrip(": =") for row in grid], [cell for cell in grid[0][1:] if not is_missing(cell)]
    if len(grid) < 2 or len(first) < 2 or any(is_number(name) for name in names):
        return False
    if 2 * sum(map(is_number, first)) > len(first):
        return len(grid[0]) > len(grid) or "y" in map(str.lower, names)
    return names.count("y") == 1 and "y" not in map(str.lower, grid[0]) and len(set(first)) < len(first)
