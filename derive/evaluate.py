"""The value of a formula, in any arithmetic that Python's operators reach."""

import operator
from collections.abc import Callable, Mapping
from decimal import Context, Decimal
from fractions import Fraction
from math import isqrt
from typing import Any, TypeVar

from derive.term import Num, Op, Term

DIGITS = 50  # of a root or logarithm, far beyond any that is printed
Number = TypeVar("Number")
Arithmetic = Mapping[str, Callable[..., Any]]
_PRECISE = Context(prec=DIGITS)


def root(value: Fraction) -> Fraction:
    """Exact for a perfect square, and good to DIGITS digits otherwise."""
    scale = 10**DIGITS
    return Fraction(isqrt(value.numerator * value.denominator * scale**2), value.denominator * scale)


def _precisely(function: Callable[[Decimal], Decimal]) -> Callable[[Fraction], Fraction]:
    return lambda value: Fraction(function(_PRECISE.divide(value.numerator, value.denominator)))


OPERATORS: Arithmetic = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "neg": operator.neg,
    "abs": abs,
}
EXACT: Arithmetic = {
    **OPERATORS,
    "number": lambda value: value,
    "sqrt": root,
    "ln": _precisely(_PRECISE.ln),
    "exp": _precisely(_PRECISE.exp),
}


def evaluate(node: Term, look_up: Callable[[Term], Number], arithmetic: Arithmetic = EXACT) -> Number:
    """`look_up` gives the value of each of the formula's `operands`."""
    value: Number
    if not isinstance(node, Op) or node.op == "sum":
        value = arithmetic["number"](node.value) if isinstance(node, Num) else look_up(node)
    elif len(args := node.args) == 2:  # as most are, and far quicker than by way of a list
        value = arithmetic[node.op](evaluate(args[0], look_up, arithmetic), evaluate(args[1], look_up, arithmetic))
    else:
        value = arithmetic[node.op](*[evaluate(arg, look_up, arithmetic) for arg in args])
    return value
