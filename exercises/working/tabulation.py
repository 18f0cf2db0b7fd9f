"""Columns of numbers as a table prints them."""

from collections.abc import Sequence
from fractions import Fraction

from derive.term import Num, Term
from exercises.arithmetic.rounding import exact_decimals, is_exact, rounded
from exercises.working.steps import Cell, Value
from exercises.working.study import Study

MOST_ROWS = 40
MOST_PARTS = 7  # of a total that a reader would check by eye
Place = tuple[int, int]  # a row and a column


def column_cells(study: Study, values: Sequence[Fraction], decimals: int | None = None) -> list[Num]:
    """All to the same decimals, so that the points line up: in full if they end, and else as the course rounds."""
    if decimals is None:
        longest = max(values, key=lambda value: value.denominator)
        decimals = exact_decimals(longest)
        while decimals is not None and any(10**decimals % value.denominator for value in values):
            decimals = decimals + 1 if decimals < 12 else None
    if decimals is None:
        decimals = study.course.rounding.places(max(map(abs, values)))
    return [rounded(value, decimals, pad=True) for value in values]


def columns_of(rows: Sequence[Sequence[Cell]], head: Sequence[Cell] = ()) -> dict[object, dict[Place, Value]]:
    """The values under each heading. Columns that one quantity heads are one column, and go by that quantity."""
    found: dict[object, dict[Place, Value]] = {}
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            if isinstance(cell, Value) and cell.leaving is None:
                found.setdefault(head[j] if head and isinstance(head[j], Term) else j, {})[i, j] = cell
    return found


def common_decimals(column: Sequence[tuple[Fraction, int]]) -> int:
    """The most that any value is printed to, and more if the last is their total and would not seem to be."""
    least = max(len(rounded(value, decimals).text.partition(".")[2]) for value, decimals in column)
    *parts, total = (value for value, _ in column)
    if not 2 <= len(parts) <= MOST_PARTS or all(is_exact(it, least) for it in parts) or sum(parts) != total:
        return least
    adding_up = (
        decimals
        for decimals in range(least, least + 4)
        if sum(rounded(part, decimals).value for part in parts) == rounded(total, decimals).value
    )
    return next(adding_up, least)


def excerpt(rows: Sequence[Sequence[Cell]]) -> Sequence[Sequence[Cell]]:
    """A long table's first and last rows."""
    return rows if len(rows) <= MOST_ROWS else [*rows[:8], ["…"] * len(rows[0]), *rows[-4:]]
