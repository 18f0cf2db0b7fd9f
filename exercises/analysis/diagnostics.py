"""Residuals, leverage and influence, row by row."""

from collections.abc import Sequence
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from derive.evaluate import DIGITS
from exercises.analysis.inference import ZERO, Inference, Value

# Exact sums over rows would have a denominator for each row. The spare digits pay for cancellation.
_WORKING, _KEPT = Context(prec=2 * DIGITS + 20), Context(prec=DIGITS)
_CANCELLED = Decimal(10) ** (-2 * DIGITS)


class _Row(NamedTuple):
    standardized: Decimal | None = None
    deleted: Decimal | None = None
    studentized: Decimal | None = None
    cook: Decimal | None = None
    deleted_studentized: Decimal | None = None
    dffits: Decimal | None = None


def _decimal(value: Fraction) -> Decimal:
    # Whole-number division first, since long integers are slow to turn into decimals.
    top, bottom = value.numerator, value.denominator
    shift = max(0, _WORKING.prec + (bottom.bit_length() - top.bit_length()) * 31 // 100 + 2)
    return Decimal(top * 10**shift // bottom).scaleb(-shift, _WORKING)


def _kept(value: Decimal | None) -> Value:
    return None if value is None else Fraction(_KEPT.plus(value))


def _column(values: Sequence[Decimal | None]) -> tuple[Value, ...]:
    return tuple(map(_kept, values))


class Diagnostics(Inference):
    @cached_property
    def residuals(self) -> tuple[Fraction, ...]:
        return tuple(self.fit.e) if self.sse else (ZERO,) * self.fit.n

    @cached_property
    def fitted(self) -> tuple[Fraction, ...]:
        return tuple(self.fit.fitted) if self.sse else self.fit.design.response.values

    @cached_property
    def leverage(self) -> tuple[Fraction, ...]:
        if not self.noise:
            return tuple(self.fit.h)
        nearly = 1 - self.noise
        return tuple(Fraction(1) if h > nearly else h for h in self.fit.h)

    @cached_property
    def _residuals(self) -> list[Decimal]:
        return list(map(_decimal, self.residuals))

    @cached_property
    def _rows(self) -> list[_Row]:
        df, p, sse = self.fit.df, self.fit.p, _decimal(self.sse)
        with localcontext(_WORKING):
            s = (sse / df).sqrt() if sse else None
            nothing = sse * _CANCELLED + _decimal(self.noise * self.fit.yty)

            def row(e: Decimal, leverage: Fraction) -> _Row:
                h, rest = _decimal(leverage), _decimal(1 - leverage)
                if not s or not rest:
                    return _Row(e / s if s else None, e / rest if rest else None)
                r = e / s / _KEPT.sqrt(rest)
                known = (e / s, e / rest, r, r * r * h / (p * rest))
                sse_without = sse - e * e / rest
                if df == 1 or sse_without <= nothing:
                    return _Row(*known)
                t = e / _KEPT.sqrt(rest * sse_without / (df - 1))
                return _Row(*known, t, t * _KEPT.sqrt(h / rest))

            return list(map(row, self._residuals, self.leverage))

    @cached_property
    def standardized_residuals(self) -> tuple[Value, ...]:
        """e/s."""
        return _column([row.standardized for row in self._rows])

    @cached_property
    def studentized_residuals(self) -> tuple[Value, ...]:
        """e/(s√(1 - h))."""
        return _column([row.studentized for row in self._rows])

    @cached_property
    def deleted_residuals(self) -> tuple[Value, ...]:
        """e/(1 - h)."""
        return _column([row.deleted for row in self._rows])

    @cached_property
    def deleted_studentized_residuals(self) -> tuple[Value, ...]:
        """e/(s(i)√(1 - h))."""
        return _column([row.deleted_studentized for row in self._rows])

    @cached_property
    def cooks_distance(self) -> tuple[Value, ...]:
        return _column([row.cook for row in self._rows])

    @cached_property
    def dffits(self) -> tuple[Value, ...]:
        return _column([row.dffits for row in self._rows])

    @cached_property
    def press(self) -> Value:
        with localcontext(_WORKING):
            squares = [row.deleted**2 for row in self._rows if row.deleted is not None]
            return _kept(sum(squares, Decimal(0))) if len(squares) == self.fit.n else None

    @cached_property
    def durbin_watson(self) -> Value:
        with localcontext(_WORKING):
            steps = sum((b - a) ** 2 for a, b in pairwise(self._residuals))
            return _kept(steps / _decimal(self.sse)) if self.sse else None
