"""The least-squares fit, exactly, in whole numbers until the last division."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from operator import mul

from exercises.dataset import Column, Design

Grid = list[list[int]]


class Collinear(ValueError):
    """A column of X is a combination of those before it."""

    def __init__(self, column: int) -> None:
        super().__init__(column)
        self.column = column  # from 0, the intercept included


def dot(a: Sequence[int], b: Sequence[int]) -> int:
    return sum(map(mul, a, b))


def adjugate(matrix: Grid) -> tuple[Grid, int]:
    """The adjugate and determinant of a Gram matrix, by Bareiss's elimination, whose divisions are exact."""
    size, previous = len(matrix), 1
    rows = [[*row, *(int(i == j) for j in range(size))] for i, row in enumerate(matrix)]
    for i in range(size):
        lead = rows[i]
        pivot = lead[i]
        if pivot == 0:
            raise Collinear(i)
        rows = [
            row if row is lead else [(pivot * a - row[i] * b) // previous for a, b in zip(row, lead, strict=True)]
            for row in rows
        ]
        previous = pivot
    return [row[size:] for row in rows], previous


class Fit:
    """Its vectors and matrices follow the columns of X, intercept first. `Judge` has the same names."""

    def __init__(self, design: Design, gram: Grid | None = None) -> None:
        self.design = design
        self.n, self.k = len(design.response.values), len(design.predictors)
        self.p = self.k + design.intercept
        self.df = self.n - self.p
        ones = [Column("(Intercept)", (Fraction(1),) * self.n)] * design.intercept
        self.columns = [*ones, *design.predictors]
        whole = [column.integers for column in (*self.columns, design.response)]
        # The sums of products of the columns made whole, with y's last.
        self._gram = gram or [[dot(a, b) for b in whole] for a in whole]
        self._scales = [column.scale for column in self.columns]
        self._adjugate, self._determinant = adjugate([row[:-1] for row in self._gram[:-1]])
        self._solution = [dot(row, self._gram[-1]) for row in self._adjugate]
        self._denominator = self._determinant * design.response.scale
        self._subsets: dict[tuple[int, ...], Fit] = {}

    def using(self, predictors: Sequence[int]) -> Fit:
        chosen = tuple(predictors)
        if chosen not in self._subsets:
            first = int(self.design.intercept)
            kept = [*range(first), *(j - 1 + first for j in chosen), self.p]
            self._subsets[chosen] = Fit(self.design.using(chosen), [[self._gram[i][j] for j in kept] for i in kept])
        return self._subsets[chosen]

    def without(self, row: int) -> Fit:
        return Fit(self.design.without(row))

    def explaining(self, j: int) -> Fit:
        return Fit(self.design.explaining(j))

    @cached_property
    def xtx(self) -> list[list[Fraction]]:
        scales = list(enumerate(self._scales))
        return [[Fraction(self._gram[i][j], a * b) for j, b in scales] for i, a in scales]

    @cached_property
    def xty(self) -> list[Fraction]:
        return [Fraction(self._gram[-1][j], a * self.design.response.scale) for j, a in enumerate(self._scales)]

    @cached_property
    def yty(self) -> Fraction:
        return Fraction(self._gram[-1][-1], self.design.response.scale**2)

    @cached_property
    def C(self) -> list[list[Fraction]]:
        scales = list(enumerate(self._scales))
        return [[Fraction(self._adjugate[i][j] * a * b, self._determinant) for j, b in scales] for i, a in scales]

    @cached_property
    def b(self) -> list[Fraction]:
        return [Fraction(top * a, self._denominator) for top, a in zip(self._solution, self._scales, strict=True)]

    @cached_property
    def sse(self) -> Fraction:
        explained = dot(self._solution, self._gram[-1])
        return self.yty - Fraction(explained, self._denominator * self.design.response.scale)

    @cached_property
    def sst(self) -> Fraction:
        """About the mean; about zero for a model through the origin."""
        return self.yty - self.xty[0] ** 2 / self.n if self.design.intercept else self.yty

    @property
    def ssr(self) -> Fraction:
        return self.sst - self.sse

    @property
    def mse(self) -> Fraction:
        return self.sse / self.df

    @property
    def r2(self) -> Fraction:
        return self.ssr / self.sst

    @cached_property
    def _rows(self) -> list[tuple[int, ...]]:
        return list(zip(*(column.integers for column in self.columns), strict=True)) or [()] * self.n

    @cached_property
    def fitted(self) -> list[Fraction]:
        return [Fraction(dot(self._solution, row), self._denominator) for row in self._rows]

    @cached_property
    def e(self) -> list[Fraction]:
        return [y - fitted for y, fitted in zip(self.design.response.values, self.fitted, strict=True)]

    @cached_property
    def h(self) -> list[Fraction]:
        """The diagonal of the hat matrix, which is never formed."""
        return [
            Fraction(dot(row, [dot(line, row) for line in self._adjugate]), self._determinant) for row in self._rows
        ]

    def predict(self, point: Sequence[Fraction]) -> Fraction:
        """ŷ at a value of each predictor."""
        return sum(map(mul, self.b, self._row(point)), Fraction(0))

    def leverage(self, point: Sequence[Fraction]) -> Fraction:
        """x0'Cx0."""
        row = self._row(point)
        return sum((a * sum(map(mul, line, row)) for a, line in zip(row, self.C, strict=True)), Fraction(0))

    def _row(self, point: Sequence[Fraction]) -> list[Fraction]:
        return [Fraction(1)] * self.design.intercept + list(point)
