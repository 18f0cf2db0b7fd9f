"""The data themselves, and their summaries."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from math import ceil

from derive.formulas.coefficients import predictor
from derive.formulas.simple import SSx, SSxy, SSy, r, sx, sy, xbar, y, ybar
from derive.term import Num, Sum, Symbol, Term
from exercises.catalogue import form
from exercises.forms.opening import measured
from exercises.working.steps import Ask, Cell, Formulas, Grid, OnSheet, Step, Value
from exercises.working.study import Study
from exercises.working.tabulation import MOST_ROWS, column_cells, excerpt
from exercises.working.working_table import STRAIGHT_LINE

LINE_WIDTH = 72  # characters that a row of a table has room for


def recorded(study: Study) -> list[list[Num]]:
    """The values of each `measured` variable."""
    sample = study.sample
    if sample.is_lettered:
        names = [symbol.name for symbol, _ in measured(sample) if isinstance(symbol, Symbol)]
        columns = [[Fraction(text) for text in sample.dataset.data[name]] for name in names]
    else:
        columns = [list(column.values) for column in (*study.fit.design.predictors, study.fit.design.response)]
    return [column_cells(study, column) for column in columns]


def sideways(labels: Sequence[Cell], columns: Sequence[Sequence[Cell]]) -> Iterator[Grid]:
    """A row for each variable and a column for each observation, folded to fit the page."""
    count = len(columns[0])
    widest = max(len(cell.text) if isinstance(cell, Num) else 7 for column in columns for cell in column)
    folds = ceil(count / max(1, LINE_WIDTH // (max(widest, 2) + 2)))
    width = ceil(count / folds)
    for start in range(0, count, width):
        rows = [[label, *column[start : start + width]] for label, column in zip(labels, columns, strict=True)]
        yield Grid([Symbol("i", "i"), *range(start + 1, min(start + width, count) + 1)], rows)


def stated(*terms: Term) -> OnSheet:
    """These terms with their values, side by side."""
    templates = [f"{{{{ terms[{i}] }}}} = {{{{ values[{i}] }}}}" for i in range(len(terms))]
    return OnSheet(Formulas(templates, {"terms": terms, "values": [Value(term) for term in terms]}))


@form
def raw(study: Study) -> Iterator[Step]:
    labels, columns = [symbol for symbol, _ in measured(study.sample)], recorded(study)
    if study.fit.n <= MOST_ROWS:
        yield from map(OnSheet, sideways(labels, columns))
    else:
        rows: list[Sequence[Cell]] = [(i, *row) for i, row in enumerate(zip(*columns, strict=True), 1)]
        yield OnSheet(Grid([Symbol("i", "i"), *labels], excerpt(rows), caption="The data file has every row."))


def totals(study: Study) -> Sequence[Term]:
    """Each column's total, and the totals of all squares and products."""
    if study.fit.k == 1:
        return STRAIGHT_LINE
    columns = [*map(predictor, range(1, study.fit.k + 1)), y]
    products = [a**2 if a == b else a * b for a, b in combinations_with_replacement(columns, 2)]
    return [Sum(body) for body in (*columns, *products)]


@form
def sums(study: Study) -> Iterator[Step]:
    if "transform-and-fit" not in study.parts:  # which prints the totals of its own transformed columns
        yield stated(*totals(study))


@form
def ss(study: Study) -> Iterator[Step]:
    yield stated(*(term for term in (xbar, ybar, SSx, SSy, SSxy) if not study.hides(term)))
    if any(map(study.hides, (SSx, SSy, SSxy))):
        yield from sums(study)


@form
def moments(study: Study) -> Iterator[Step]:
    yield Ask(
        "Their means, standard deviations and {{ last }} are as follows.",
        last="corrected sum of products" if study.hides(r) else "correlation",
    )
    yield stated(xbar, ybar, sx, sy, *([SSxy] if study.hides(r) else [r]))


@form
def r_and_n(study: Study) -> Iterator[Step]:
    yield stated(*([SSx, SSy, SSxy] if study.hides(r) else [r]))


@form
def plot(study: Study) -> Iterator[Step]:
    yield from ()  # each part draws its own


@form
def cases(study: Study) -> Iterator[Step]:
    yield from ()  # each part tabulates the columns that it needs


@form
def none(study: Study) -> Iterator[Step]:
    yield from ()
