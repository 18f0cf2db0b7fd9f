"""Columns of numbers as a table prints them."""

from collections.abc import Sequence
from fractions import Fraction

from derive.term import Num
from exercises.arithmetic.rounding import exact_decimals, rounded
from exercises.working.steps import Cell
from exercises.working.study import Study

MOST_ROWS = 40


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


def excerpt(rows: Sequence[Sequence[Cell]]) -> Sequence[Sequence[Cell]]:
    """A long table's first and last rows."""
    return rows if len(rows) <= MOST_ROWS else [*rows[:8], ["…"] * len(rows[0]), *rows[-4:]]
