"""The second judge of every number: floating point and QR, sharing no formula with the exact fit or the book."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from exercises.fitting.dataset import Column, Design

Array: TypeAlias = NDArray[np.float64]
EPSILON = float(np.finfo(float).eps)


def _centred(column: Column, centre: bool) -> tuple[Array, Fraction]:
    """Less its first value, exactly, so that a timestamp's leading digits cost no accuracy."""
    origin = column.integers[0] if centre else 0
    return np.array([(value - origin) / column.scale for value in column.integers]), Fraction(origin, column.scale)


class Judge:
    """It has `Fit`'s names, and the statistics built on them."""

    def __init__(self, design: Design, centred: Sequence[tuple[Array, Fraction]] = ()) -> None:
        """`centred` hands on the response and predictors, where another judge has them in floats already."""
        self.design = design
        self.n, self.k = len(design.response.values), len(design.predictors)
        self.p = self.k + design.intercept
        self.df = self.n - self.p
        self._columns = centred or [_centred(x, design.intercept) for x in (design.response, *design.predictors)]
        (self._y, self._y_origin), *shifted = self._columns
        self._origins = [origin for _, origin in shifted]
        self._X = np.array([*[np.ones(self.n)] * design.intercept, *(x for x, _ in shifted)]).reshape(-1, self.n).T
        self._Q, self._R = np.linalg.qr(self._X)
        self._effects = self._Q.T @ self._y
        self.e: Array = self._y - self._Q @ self._effects
        self.sse = float(self.e @ self.e)
        self.ssr = float(np.sum(self._effects[int(design.intercept) :] ** 2))
        self.sst = self.ssr + self.sse
        self._subsets: dict[tuple[int, ...], Judge] = {}

    def using(self, predictors: Sequence[int]) -> Judge:
        chosen = tuple(predictors)
        if chosen not in self._subsets:
            self._subsets[chosen] = Judge(self.design.using(chosen), [self._columns[j] for j in (0, *chosen)])
        return self._subsets[chosen]

    def sse_using(self, predictors: Sequence[int]) -> float:
        """A smaller model's SSE from R alone, at a cost that does not grow with the rows."""
        first = int(self.design.intercept)
        Q, _ = np.linalg.qr(self._R[:, [*range(first), *(j - 1 + first for j in predictors)]])
        return self.sse + float(np.sum((self._effects - Q @ (Q.T @ self._effects)) ** 2))

    def without(self, row: int) -> Judge:
        return Judge(self.design.without(row))

    def explaining(self, j: int) -> Judge:
        return Judge(self.design.explaining(j), [self._columns[j], *self._columns[1:j], *self._columns[j + 1 :]])

    @cached_property
    def condition(self) -> float:
        """The condition number of X, with its columns shifted and of one length."""
        return float(np.linalg.cond(self._R / np.linalg.norm(self._R, axis=0)))

    @property
    def length(self) -> float:
        """Of y, as it is shifted here. Rounding errors are in proportion to it."""
        return float(np.linalg.norm(self._y))

    @cached_property
    def tolerance(self) -> float:
        """The relative error that rounding can explain, given how nearly collinear X is and how close the fit."""
        closeness = self.length / float(self.sse**0.5) if self.sse > EPSILON**1.5 * self.sst else 1
        return max(1e-9, 100 * EPSILON * self.condition * closeness)

    @cached_property
    def y(self) -> Array:
        return np.array([float(value) for value in self.design.response.values])

    @cached_property
    def X(self) -> Array:
        return np.asarray(
            self._X + np.array([0.0] * self.design.intercept + [float(origin) for origin in self._origins])
        )

    @property
    def x(self) -> Array:
        """The last predictor: for a straight line, the only one."""
        return self.X[:, -1]

    @cached_property
    def xtx(self) -> Array:
        return self.X.T @ self.X

    @cached_property
    def xty(self) -> Array:
        return self.X.T @ self.y

    @cached_property
    def yty(self) -> float:
        return float(self.y @ self.y)

    @cached_property
    def _R_inverse(self) -> Array:
        if not np.diag(self._R).all():  # columns that differ only beyond a float's digits
            return np.full_like(self._R, np.nan)
        return np.linalg.inv(self._R).astype(np.float64)

    @cached_property
    def _root_of_C(self) -> Array:
        root = self._R_inverse.copy()
        if self.design.intercept:
            root[0] = self._weights([Fraction(0)] * self.k)  # the intercept is the fit at zero
        return root

    @cached_property
    def b(self) -> Array:
        b = self._root_of_C @ self._effects
        b[:1] += float(self._y_origin)
        return np.asarray(b)

    @cached_property
    def C(self) -> Array:
        return self._root_of_C @ self._root_of_C.T

    @property
    def mse(self) -> float:
        return self.sse / self.df

    @property
    def s(self) -> float:
        return float(self.mse**0.5)

    @property
    def r2(self) -> float:
        return 1 - self.sse / self.sst

    @property
    def f(self) -> float:
        return self.ssr / self.k / self.mse

    @cached_property
    def se(self) -> Array:
        return np.asarray(self.s * np.sqrt(np.sum(self._root_of_C**2, axis=1)))

    @property
    def t(self) -> Array:
        return self.b / self.se

    @cached_property
    def fitted(self) -> Array:
        return self.y - self.e

    @cached_property
    def h(self) -> Array:
        return np.asarray(np.sum(self._Q**2, axis=1))

    @cached_property
    def scatter(self) -> Array:
        """Sums of squares and products about the means: the predictors, then y."""
        columns = np.column_stack([self._X[:, int(self.design.intercept) :], self._y])
        deviations = columns - columns.mean(axis=0)
        return np.asarray(deviations.T @ deviations)

    @cached_property
    def correlations(self) -> Array:
        spread = np.sqrt(np.diag(self.scatter))
        return np.asarray(self.scatter / np.outer(spread, spread))

    def _weights(self, point: Sequence[Fraction]) -> Array:
        shifted = [float(value - origin) for value, origin in zip(point, self._origins, strict=True)]
        return np.asarray(np.array([1.0] * self.design.intercept + shifted) @ self._R_inverse)

    def predict(self, point: Sequence[Fraction]) -> float:
        return float(self._weights(point) @ self._effects) + float(self._y_origin)

    def leverage(self, point: Sequence[Fraction]) -> float:
        return float(np.sum(self._weights(point) ** 2))
