"""The least-squares fit, exactly, in whole numbers until the last division."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from operator import mul

from exercises.fitting.dataset import Column, Design

Grid = list[list[int]]


class Collinear(ValueError):
    """A column of X is a combination of those before it."""

    def __init__(self, column: int) -> None:
        super().__init__(column)
        self.column = column  # from 0, the intercept included


def dot(a: Sequence[int], b: Sequence[int]) -> int:
    return sum(map(mul, a, b))


@lru_cache(maxsize=64)
def _ones(n: int) -> Column:
    return Column("(Intercept)", (Fraction(1),) * n)


def products(columns: Grid) -> Grid:
    lower = [[dot(a, b) for b in columns[: i + 1]] for i, a in enumerate(columns)]
    return [[*row, *(below[i] for below in lower[i + 1 :])] for i, row in enumerate(lower)]


def triangular(gram: Grid) -> Grid:
    """Bareiss's elimination, whose divisions are exact. Row i starts on the diagonal, with the i-th leading minor."""
    rows, previous = [row[i:] for i, row in enumerate(gram)], 1
    for i in range(len(rows) - 1):
        lead = rows[i]
        pivot = lead[0]
        if pivot == 0:
            raise Collinear(i)
        for j in range(1, len(lead)):
            rows[i + j] = [(pivot * a - lead[j] * b) // previous for a, b in zip(rows[i + j], lead[j:], strict=True)]
        previous = pivot
    return rows


def adjugate(triangle: Grid) -> Grid:
    """The adjugate of a Gram matrix, by back substitution from its `triangular` form."""
    size = len(triangle)
    minors = [1, *(row[0] for row in triangle)]
    rows = [[0] * size for _ in range(size)]
    for i in reversed(range(size)):
        lead = triangle[i][1 : size - i]
        for j in reversed(range(i, size)):
            unit = minors[i] * minors[size] if i == j else 0
            rows[i][j] = rows[j][i] = (unit - dot(lead, rows[j][i + 1 :])) // minors[i + 1]
    return rows


class Fit:
    """Its vectors and matrices follow the columns of X, intercept first. `Judge` has the same names."""

    def __init__(self, design: Design, gram: Grid | None = None) -> None:
        self.design = design
        self.n, self.k = len(design.response.values), len(design.predictors)
        self.p = self.k + design.intercept
        self.df = self.n - self.p
        self.columns = [*[_ones(self.n)] * design.intercept, *design.predictors]
        # The sums of products of the columns made whole, with y's last.
        self._gram = gram or products([column.integers for column in (*self.columns, design.response)])
        self._scales = [1] * design.intercept + [column.scale for column in design.predictors]
        self._triangle = triangular(self._gram)
        self._determinant = self._triangle[-2][0] if self.p else 1
        self._denominator = self._determinant * design.response.scale
        self._subsets: dict[tuple[int, ...], Fit] = {}

    @cached_property
    def _adjugate(self) -> Grid:
        return adjugate(self._triangle[:-1])

    @cached_property
    def _solution(self) -> list[int]:
        return [dot(row, self._gram[-1]) for row in self._adjugate]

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
        return Fraction(self._triangle[-1][0], self._denominator * self.design.response.scale)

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
        half = [[*(2 * a for a in line[:i]), line[i]] for i, line in enumerate(self._adjugate)]  # it is symmetric
        return [Fraction(dot(row, [dot(line, row) for line in half]), self._determinant) for row in self._rows]

    def predict(self, point: Sequence[Fraction]) -> Fraction:
        """ŷ at a value of each predictor."""
        return sum(map(mul, self.b, self._row(point)), Fraction(0))

    def leverage(self, point: Sequence[Fraction]) -> Fraction:
        """x0'Cx0."""
        row = self._row(point)
        return sum((a * sum(map(mul, line, row)) for a, line in zip(row, self.C, strict=True)), Fraction(0))

    def _row(self, point: Sequence[Fraction]) -> list[Fraction]:
        return [Fraction(1)] * self.design.intercept + list(point)
