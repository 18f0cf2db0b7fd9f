"""Estimates, tests and intervals of a fit. A value is exact or good to 50 digits, and None where it is undefined."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import TypeAlias

from derive.evaluate import root
from exercises.arithmetic.distributions import quantile, upper_tail
from exercises.fitting.dataset import Dataset
from exercises.fitting.fit import Fit
from exercises.fitting.selection import terms
from exercises.model.columns import design_row, model_of
from exercises.model.values import shortened

Value: TypeAlias = Fraction | None
Interval: TypeAlias = tuple[Value, Value]
ZERO = Fraction(0)


def ratio(top: Value, bottom: Value | int) -> Value:
    return None if top is None or not bottom else top / bottom


def square_root(value: Value) -> Value:
    return None if value is None else root(shortened(value))


def as_float(value: Fraction) -> float:
    try:
        return float(value)
    except OverflowError:
        return sys.float_info.max if value > 0 else -sys.float_info.max


def f_tail(f: Value, *df: int) -> float | None:
    """Never 0: an area too small for a float is given as the smallest one."""
    return None if f is None else max(upper_tail("F", as_float(f), *df), sys.float_info.min)


@dataclass(frozen=True)
class Inference:
    dataset: Dataset
    fit: Fit
    alpha: float
    at: Mapping[str, str] | None  # the new point, under the data's own names

    @cached_property
    def noise(self) -> Fraction:
        """The share of a sum of squares that the rounding of roots and logarithms can explain."""
        return model_of(self.dataset).noise

    @cached_property
    def sse(self) -> Fraction:
        return self.fit.sse if self.fit.sse > self.noise * self.fit.yty else ZERO

    @cached_property
    def sst(self) -> Fraction:
        return self.fit.sst if self.fit.sst > self.noise * self.fit.yty else ZERO

    @property
    def ssr(self) -> Fraction:
        return self.sst - self.sse

    @cached_property
    def mse(self) -> Value:
        return ratio(self.sse, self.fit.df)

    @property
    def msr(self) -> Value:
        return ratio(self.ssr, self.fit.k)

    @cached_property
    def residual_sd(self) -> Value:
        return square_root(self.mse)

    @property
    def f_statistic(self) -> Value:
        return ratio(self.msr, self.mse)

    @property
    def f_p_value(self) -> float | None:
        return f_tail(self.f_statistic, self.fit.k, self.fit.df)

    @property
    def r_squared(self) -> Value:
        """Uncentred, for a model through the origin."""
        return ratio(self.ssr, self.sst)

    @property
    def adjusted_r_squared(self) -> Value:
        unexplained = ratio(self.mse, ratio(self.sst, self.fit.k + self.fit.df))
        return None if unexplained is None else 1 - unexplained

    @cached_property
    def coefficients(self) -> tuple[Fraction, ...]:
        fit = self.fit
        return tuple(b if b**2 * fit.xtx[j][j] > self.noise * fit.yty else ZERO for j, b in enumerate(fit.b))

    def _error(self, multiple: Value) -> Value:
        """The standard error of something whose variance is this multiple of σ²."""
        return None if self.mse is None or multiple is None else square_root(self.mse * multiple)

    @cached_property
    def standard_errors(self) -> tuple[Value, ...]:
        return tuple(self._error(row[j]) for j, row in enumerate(self.fit.C))

    @cached_property
    def t_values(self) -> tuple[Value, ...]:
        return tuple(map(ratio, self.coefficients, self.standard_errors))

    @cached_property
    def p_values(self) -> tuple[float | None, ...]:
        return tuple(f_tail(t and t**2, 1, self.fit.df) for t in self.t_values)

    @cached_property
    def critical_t(self) -> Value:
        """To a float's accuracy, as are the intervals that use it."""
        return Fraction(quantile("t", self.alpha / 2, self.fit.df)) if self.fit.df else None

    def _interval(self, centre: Value, error: Value) -> Interval:
        if centre is None or error is None or self.critical_t is None:
            return None, None
        return centre - self.critical_t * error, centre + self.critical_t * error

    @cached_property
    def confidence_intervals(self) -> tuple[Interval, ...]:
        return tuple(map(self._interval, self.coefficients, self.standard_errors))

    @cached_property
    def sequential_ss(self) -> tuple[Fraction, ...]:
        """One for each term, a factor's columns together."""
        ends = [0, *(columns[-1] for columns in terms(self.fit).values())]
        drops = [a - b for a, b in pairwise(self.fit.using(range(1, end + 1)).sse for end in ends)]
        return tuple(drop if drop > self.noise * self.fit.yty else ZERO for drop in drops)

    @cached_property
    def vif(self) -> tuple[Fraction, ...]:
        """One for each column but the intercept; uncentred, for a model through the origin."""
        fit, first = self.fit, int(self.fit.design.intercept)
        return tuple(fit.C[j][j] * (fit.xtx[j][j] - first * fit.xtx[0][j] ** 2 / fit.n) for j in range(first, fit.p))

    @cached_property
    def point(self) -> tuple[Fraction, ...] | None:
        """The predictors' columns at the new point."""
        return None if self.at is None else design_row(self.dataset, self.at)

    @cached_property
    def prediction(self) -> Value:
        return None if self.point is None else self.fit.predict(self.point)

    @cached_property
    def point_leverage(self) -> Value:
        return None if self.point is None else self.fit.leverage(self.point)

    @property
    def mean_response_se(self) -> Value:
        return self._error(self.point_leverage)

    @property
    def prediction_se(self) -> Value:
        return None if self.point_leverage is None else self._error(1 + self.point_leverage)

    @property
    def mean_response_interval(self) -> Interval:
        return self._interval(self.prediction, self.mean_response_se)

    @property
    def prediction_interval(self) -> Interval:
        return self._interval(self.prediction, self.prediction_se)
