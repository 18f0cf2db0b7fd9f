"""The columns of squares and products, with their totals."""

from collections.abc import Sequence

from derive.formulas.simple import x, y
from derive.term import Op, Sum, Symbol, Term
from exercises.working.steps import Cell, Grid, Value
from exercises.working.study import Study
from exercises.working.tabulation import column_cells, excerpt

STRAIGHT_LINE = (Sum(x), Sum(y), Sum(x**2), Sum(y**2), Sum(x * y))


def working_table(study: Study, sums: Sequence[Term], marks: int) -> tuple[Grid, Sequence[Term]]:
    """A straight line gets all five of its totals at once, as a student would make them."""
    totals = STRAIGHT_LINE if study.fit.k == 1 and set(sums) <= set(STRAIGHT_LINE) else sums
    bodies = [total.args[0] for total in totals if isinstance(total, Op)]
    columns = [column_cells(study, study.column(body)) for body in bodies]
    rows: list[Sequence[Cell]] = [(i, *row) for i, row in enumerate(zip(*columns, strict=True), 1)]
    foot = [Value(total) for total in totals]
    return Grid([Symbol("i", "i"), *bodies], excerpt(rows), foot=["Total", *foot], marks=marks), totals
