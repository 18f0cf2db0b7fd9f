"""How the predictors are related, and the other forms that only diagnostics use."""

from collections.abc import Iterator
from fractions import Fraction

from derive.evaluate import root
from derive.term import Symbol
from exercises.catalogue import form
from exercises.fitting.dataset import Design
from exercises.fitting.fit import Fit
from exercises.fitting.judge import Judge
from exercises.working.steps import Ask, Cell, Grid, OnSheet, Step, Value
from exercises.working.study import Study


def correlation(study: Study, i: int, j: int) -> Symbol:
    """An entry of the correlation matrix. The response is 0, and the predictors count from 1."""
    i, j = sorted((i, j))

    def of(fit: Fit | Judge) -> Fraction | float:
        if isinstance(fit, Judge):
            return float(fit.correlations[i - 1, j - 1])  # it keeps the response last
        columns = (fit.design.response, *fit.design.predictors)
        line = Fit(Design(columns[i], (columns[j],)))
        return root(line.r2) * (-1 if line.b[1] < 0 else 1)

    return study.measure(f"r{i or 'y'}_{j}", f"r_{{{i or 'y'}{',' * (j > 9)}{j}}}", of)


def auxiliary_r_squared(study: Study, j: int) -> Symbol:
    """Of predictor j on all the others."""
    return study.measure(f"R2_x{j}", f"R^2_{{{j}}}", lambda fit: fit.explaining(j).r2)


@form
def corr(study: Study) -> Iterator[Step]:
    letters = [Symbol("y", "y"), *study.sample.letters]

    def cell(i: int, j: int) -> Cell:
        return Value(correlation(study, i, j)) if j < i else "1" if j == i else ""

    rows = [[letter, *(cell(i, j) for j in range(len(letters)))] for i, letter in enumerate(letters)]
    yield Ask("Their correlation matrix is as follows.")
    yield OnSheet(Grid(["", *letters], rows, uniform=True))


@form
def auxiliary_r2(study: Study) -> Iterator[Step]:
    values = [Value(auxiliary_r_squared(study, j)) for j in range(1, study.fit.k + 1)]
    yield Ask(
        "Regressing each predictor on the other{{ plural }} gives these values of $R^2$.",
        plural="s" * (study.fit.k > 2),
    )
    yield OnSheet(Grid(["Predictor", *study.sample.letters], [[Symbol("R2_xj", "R^2_j"), *values]], uniform=True))


@form
def two_fits(study: Study) -> Iterator[Step]:
    yield from ()  # each part names its own row, and gives the fit without it
