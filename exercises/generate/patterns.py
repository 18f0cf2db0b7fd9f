"""What residuals and leverages show, measured once for the generator and for the memos.

A score is 0 where the most easily alarmed textbook begins to object, and 1 where all of them do.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, reduce
from math import sqrt
from typing import Literal, TypeAlias

import numpy as np

from exercises.arithmetic.distributions import quantile
from exercises.errors import InputError, did_you_mean
from exercises.fitting.dataset import Design
from exercises.fitting.judge import Array, Judge

Strength: TypeAlias = Literal["plain", "absent", "unclear"]
UNCLEAR = 0.5
SMALL = 15  # below this many rows |e/s| can hardly reach 3, so the studentized deleted residual judges outliers
NOISE = 1e-9


def critical_r(area: float, df: int) -> float:
    """The correlation with this two-sided p-value."""
    t = quantile("t", area / 2, df)
    return t / sqrt(t * t + df)


def leverage_limits(n: int, p: int) -> tuple[float, float]:
    """2p/n, and the larger of 3p/n and 0.5. A long table always has rows past 2p/n and never one near 0.5."""
    return max(2 * p / n, 0.1), max(3 * p / n, min(0.5, 10 * p / n), 0.2)


def least_cooks_limit(n: int) -> float:
    return max(4 / n, 0.1)


def _score(value: float, absent: float, plain: float) -> float:
    return (value - absent) / (plain - absent)


def _cosine(a: Array, b: Array) -> float:
    size = sqrt(float(a @ a) * float(b @ b))
    return float(a @ b) / size if size else 0.0


def _centred(values: Array) -> Array:
    return np.asarray(values - values.sum(axis=0) / len(values))


class Patterns:
    """The scores of one fit. `outlier`, `leverage` and `influence` have one for each row."""

    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self.perfect = judge.df < 1 or judge.sse <= NOISE**2.5 * judge.sst

    def score(self, pattern: str) -> float:
        """Rounded, so that exact data on a limit fall on the same side of it on every machine."""
        return round(float(PATTERNS[pattern](self)), 7)

    @cached_property
    def _room(self) -> Array:
        return np.maximum(1 - self.judge.h, NOISE)

    @cached_property
    def _studentized(self) -> Array:
        judge = self.judge
        return np.zeros(judge.n) if self.perfect else np.abs(judge.e) / (judge.s * np.sqrt(self._room))

    @cached_property
    def outlier(self) -> Array:
        n, df = self.judge.n, self.judge.df
        if df < 2:
            return np.full(n, -1.0 if self.perfect else UNCLEAR)
        # The tests of the studentized deleted residual, moved to the scale of the studentized one.
        alone, scan = (sqrt(df) * critical_r(area, df - 1) for area in (0.05, 0.05 / n))
        if n < SMALL:
            return (self._studentized - alone) / (scan - alone)
        absent = max(2, quantile("z", 1 / n))
        return (self._studentized - absent) / (np.maximum(3 / np.sqrt(self._room), scan) - absent)

    @cached_property
    def leverage(self) -> Array:
        absent, plain = leverage_limits(self.judge.n, max(self.judge.p, 1))
        return np.where(self._room > NOISE, (self.judge.h - absent) / (plain - absent), 2 * (self.judge.df > 0))

    @cached_property
    def influence(self) -> Array:
        """A row with h = 1 has no Cook's distance, but the fit does not exist without it."""
        judge = self.judge
        absent = min(least_cooks_limit(judge.n), 0.44)  # no median of F is lower
        plain = max(1, quantile("F", 0.5, max(judge.p, 1), max(judge.df, 1)))
        cooks = self._studentized**2 * judge.h / (max(judge.p, 1) * self._room)
        return np.where(self._room > NOISE, (cooks - absent) / (plain - absent), 2 * (judge.df > 0))

    @cached_property
    def vif(self) -> float:
        """The largest."""
        judge = self.judge
        if judge.k < 2:
            return 1.0
        squares = np.diag(judge.scatter)[:-1] if judge.design.intercept else np.diag(judge.xtx)
        return float(np.max(np.diag(judge.C)[-judge.k :] * squares))

    @cached_property
    def bulk(self) -> Patterns:
        """Without the worst plain outlier and leverage point, which could pass for a curve, a funnel or a skew."""
        scores = (np.round(each * (self._room > NOISE), 7) for each in (self.outlier, self.leverage))
        rows = sorted({int(each.argmax()) + 1 for each in scores if each.max() >= 1}, reverse=True)
        return Patterns(Judge(reduce(Design.without, rows, self.judge.design))) if rows else self

    def _shifted(self, values: Array) -> Array:
        return _centred(values) if self.judge.design.intercept else values

    @cached_property
    def _predictors(self) -> Array:
        return self._shifted(self.judge.X[:, int(self.judge.design.intercept) :])

    @cached_property
    def _basis(self) -> Array:
        columns = self._predictors
        return columns / np.linalg.norm(columns) if self.judge.k < 2 else np.linalg.qr(columns)[0].astype(np.float64)

    @cached_property
    def _axes(self) -> list[Array]:
        """What the residuals are plotted against: x, or ŷ and then each predictor."""
        return [*[self._shifted(self.judge.fitted)] * (self.judge.k != 1), *self._predictors.T]

    def _unexplained(self, column: Array) -> Array:
        """What a new column would add to the model."""
        rest = self._shifted(column)
        rest = rest - self._basis @ (rest @ self._basis)
        return rest * bool(rest @ rest > NOISE * (column @ column))

    def _correlation_score(self, r: float, floor: float, absent: float = 0.15, plain: float = 0.005) -> float:
        """Plain if both significant and above `floor`, since in a long table any trifle is significant."""
        df = self.judge.df - 1
        return _score(abs(r), max(critical_r(absent, df), 0.1), max(critical_r(plain, df), floor))

    @cached_property
    def _curve(self) -> tuple[float, Array]:
        """The square that would help the model most, and its score. Of many, one always helps a little."""
        e, (first, *others) = self.judge.e, [self._unexplained(axis * axis) for axis in self._axes]
        scored = [(self._correlation_score(_cosine(e, q), 0.35, 0.06, 0.005 / len(others)), q) for q in others]
        return max([(self._correlation_score(_cosine(e, first), 0.35), first), *scored], key=lambda s: s[0])

    @cached_property
    def _straightened(self) -> Array:
        """The residuals less any plain curve, which in sorted rows would pass for drift."""
        e, (score, square) = _centred(self.judge.e), self._curve
        if score < 1:
            return e
        rest: Array = e - square * (e @ square) / (square @ square)
        return rest * bool(rest @ rest > NOISE * (e @ e))

    def curvature(self) -> float:
        return self._curve[0]

    def funnel(self) -> float:
        """Midway between Glejser's measure, on |e|, and Breusch and Pagan's, on e²."""
        size, axis = np.abs(self._straightened), _centred(self._axes[0])
        return self._correlation_score((_cosine(_centred(size), axis) + _cosine(_centred(size**2), axis)) / 2, 0.3)

    def skewness(self) -> float:
        e, n = self._straightened, self.judge.n
        skew = sqrt(n) * float(e @ e**2) / (float(e @ e) ** 1.5 or 1)
        se = sqrt(6 * (n - 2) / ((n + 1) * (n + 3)))
        return _score(abs(skew), max(se, 0.25), max(2.4 * se, 0.8))

    def drift(self) -> float:
        """A trend down the rows, or each residual resembling the last. Alternation is never plainly drift."""
        e, n = self._straightened, self.judge.n
        trend = self._correlation_score(_cosine(e, self._unexplained(np.arange(float(n)))), 0.4)
        lag = float(e[1:] @ e[:-1]) / (float(e @ e) or 1)
        serial = _score(abs(lag + 1 / n), max(1.2 / sqrt(n), 0.1), max(2.6 / sqrt(n), 0.35))
        return max(trend, serial if lag > 0 else min(serial, 0.9))


def _of_the_bulk(measure: Callable[[Patterns], float]) -> Callable[[Patterns], float]:
    def score(patterns: Patterns) -> float:
        bulk = patterns.bulk
        return -1 if bulk.perfect else UNCLEAR if bulk.judge.df < 3 else measure(bulk)

    return score


PATTERNS: dict[str, Callable[[Patterns], float]] = {
    "high-leverage": lambda patterns: patterns.leverage.max(),
    "influential": lambda patterns: patterns.influence.max(),
    "outlier": lambda patterns: patterns.outlier.max(),
    "collinearity": lambda patterns: _score(patterns.vif, 5, 10),
    "curvature": _of_the_bulk(Patterns.curvature),
    "drift": _of_the_bulk(Patterns.drift),
    "funnel": _of_the_bulk(Patterns.funnel),
    "skewed": _of_the_bulk(Patterns.skewness),
}


def strength(effect: str, judge: Judge) -> Strength:
    """Whether every common cut-off finds the pattern, none does, or they differ."""
    if effect not in PATTERNS:
        raise InputError(f'"{effect}" is not a pattern in residuals or leverages. {did_you_mean(effect, PATTERNS)}')
    score = Patterns(judge).score(effect)
    return "plain" if score >= 1 else "absent" if score <= 0 else "unclear"


def diagnose(judge: Judge) -> set[str]:
    """The patterns that are plainly there. An influential row is usually of high leverage too."""
    patterns = Patterns(judge)
    return {name for name in PATTERNS if patterns.score(name) >= 1}
