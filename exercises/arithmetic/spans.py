"""Every value that correct work can reach when it rounds as the paper permits: interval arithmetic."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import NamedTuple

from derive.evaluate import Arithmetic
from derive.term import Num, Op, Term
from exercises.arithmetic.rounding import Rounding

_SLACK = 1e-5  # of the last place, for floating point's own rounding
_HALF = 0.5 + _SLACK


class Span(NamedTuple):
    low: float
    high: float

    def meets(self, other: Span) -> bool:
        return self.low <= other.high and other.low <= self.high


EVERYTHING = Span(-math.inf, math.inf)


def point(value: Fraction | float) -> Span:
    return Span(near := float(value), near)


def hull(spans: Iterable[Span]) -> Span:
    lows, highs = zip(*spans, strict=True)
    return Span(min(lows), max(highs))


def _times(a: Span, b: Span) -> Span:
    corners = a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high
    return Span(min(corners), max(corners))


def _over(a: Span, b: Span) -> Span:
    return EVERYTHING if b.low <= 0 <= b.high else _times(a, Span(1 / b.high, 1 / b.low))


def _abs(a: Span) -> Span:
    return Span(max(a.low, -a.high, 0), max(-a.low, a.high))


def _power(a: Span, exponent: Span) -> Span:
    base = _abs(a) if exponent.low % 2 == 0 else a
    return Span(*sorted(end**exponent.low for end in base))


def _rising(function: Callable[[float], float], least: float) -> Callable[[Span], Span]:
    return lambda a: Span(function(max(a.low, least)), function(max(a.high, least)))


SPANS: Arithmetic = {
    "+": lambda a, b: Span(a.low + b.low, a.high + b.high),
    "-": lambda a, b: Span(a.low - b.high, a.high - b.low),
    "neg": lambda a: Span(-a.high, -a.low),
    "*": _times,
    "/": _over,
    "^": _power,
    "abs": _abs,
    "sqrt": _rising(math.sqrt, 0),
    "ln": _rising(math.log, 1e-300),
    "exp": _rising(lambda power: math.exp(min(power, 700)), -math.inf),
}
LENGTHENING = frozenset(SPANS) - {"neg", "abs"}  # the operations whose result may have more digits than its operands


def _places(value: float, rounding: Rounding) -> int:
    if abs(value) >= 1 and rounding.significant <= rounding.decimals + 1:  # as most are
        return rounding.decimals
    zeros = -math.floor(math.log10(abs(value))) - 1 if value else 0
    return min(max(rounding.decimals, zeros + rounding.significant), 290)


def jotted(span: Span, rounding: Rounding) -> Span:
    """A part of a formula, such as the bracket under a root, which a student may write down rounded and go on from."""
    low, high = span
    if not math.isfinite(high - low):
        return EVERYTHING
    scale = 10.0 ** _places(max(-low, high), rounding)
    if (high - low) * scale < _SLACK and abs(low * scale - round(low * scale)) < _SLACK:  # nothing to round
        return span
    return Span(low - _HALF / scale, high + _HALF / scale)


def applied(op: str, operands: list[Span], rounding: Rounding, is_part: bool) -> Span:
    """One operation, alike for the ranges in a key and for following a student's own values through."""
    span: Span = SPANS[op](*operands)
    return jotted(span, rounding) if is_part and op in LENGTHENING else span


def span_of(formula: Term, look_up: Callable[[Term], Span], rounding: Rounding, is_part: bool = False) -> Span:
    if not isinstance(formula, Op) or formula.op == "sum":
        return point(formula.value) if isinstance(formula, Num) else look_up(formula)
    return applied(formula.op, [span_of(part, look_up, rounding, True) for part in formula.args], rounding, is_part)


def loosened(span: Span, rounding: Rounding) -> Span:
    """The span together with whatever its values round to, this coarsely or any less so."""
    low, high = least, most = span
    if not math.isfinite(high - low):
        return EVERYTHING
    scale = 10.0 ** _places(max(-low, high), rounding)
    if low == high and round(low * scale) / scale == low:
        return span
    for _ in range(4):
        if (down := math.ceil(low * scale - _HALF) / scale) < least:
            least = down
        if (up := math.floor(high * scale + _HALF) / scale) > most:
            most = up
        scale *= 10
        if (low - least) * scale > 1 and (most - high) * scale > 1:  # no finer rounding reaches as far
            break
    return Span(least, most)


def accepted(span: Span, final: Rounding, working: Rounding) -> Span:
    """The range for a written answer, which may have been rounded twice, widened to ends that can be printed."""
    low, high = span = loosened(loosened(span, working), final)
    if span is EVERYTHING:
        return span
    scale = 10 ** _places(max(-low, high), working)
    return Span(math.floor(low * scale + _SLACK) / scale + 0.0, math.ceil(high * scale - _SLACK) / scale + 0.0)
