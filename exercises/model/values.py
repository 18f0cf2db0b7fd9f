"""The exact value of a formula's arithmetic in each row of the data."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache

from derive.evaluate import DIGITS, EXACT, root
from exercises import limits
from exercises.errors import InputError
from exercises.model.syntax import Node

DECIMAL = re.compile(r"[-+]?(?:[0-9]++\.?+[0-9]*+|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_PRECISE = Context(prec=DIGITS)
_LONGEST = 4_000  # bits in the top and bottom of a fraction that is kept exact
_RANGE = 10**limits.EXPONENT.most


@lru_cache(maxsize=4096)
def decimal(text: str) -> Fraction:
    """The value of text that matches DECIMAL, if it is within the limits."""
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, decimals = mantissa.partition(".")
    if exponent or len(text) > limits.DIGITS.most:
        what = f'"{text[:40]}{"..." * (len(text) > 40)}"'
        # Zeros at the ends are not significant, but no number within the limits needs hundreds of them.
        limits.DIGITS.check(max(len((whole + decimals).strip("+-0")), len(text) // 10), what)
        limits.EXPONENT.check(abs(int(exponent.lstrip("+-0")[:9] or 0)) // 10, what)
        limits.EXPONENT.check(abs(Decimal(text).adjusted()), what)
        return Fraction(Decimal(text))
    return Fraction(int(whole + decimals), 10 ** len(decimals))


def shortened(value: Fraction) -> Fraction:
    """To as many digits as a root or logarithm has."""
    return Fraction(_PRECISE.divide(value.numerator, value.denominator))


def bounded(value: Fraction) -> Fraction:
    top, bottom = abs(value.numerator), value.denominator
    if top > bottom * _RANGE or 0 < top * _RANGE < bottom:
        raise OverflowError
    return shortened(value) if (top | bottom).bit_length() > _LONGEST else value


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator == 1 and abs(exponent) < 100:
        return base**exponent.numerator
    if exponent.denominator == 2 and abs(exponent) < 50:
        return root(base**exponent.numerator)
    a, b = (_PRECISE.divide(value.numerator, value.denominator) for value in (base, exponent))
    return _exact(_PRECISE.power(a, b))


def _exact(value: Decimal) -> Fraction:
    if abs(value.adjusted()) > 2 * limits.EXPONENT.most:
        raise OverflowError
    return Fraction(value)


def _decimal(function: Callable[[Decimal], Decimal]) -> Callable[[Fraction], Fraction]:
    return lambda value: _exact(function(_PRECISE.divide(value.numerator, value.denominator)))


_OPERATIONS: Mapping[str, Callable[..., Fraction]] = {
    **EXACT,
    "^": _power,
    "log": EXACT["ln"],
    "log10": _decimal(_PRECISE.log10),
    "log2": _decimal(lambda value: _PRECISE.divide(Context(DIGITS + 9).ln(value), Context(DIGITS + 9).ln(2))),
    "exp": _decimal(_PRECISE.exp),
}


def _numbers(name: str, cells: Sequence[str]) -> list[Fraction]:
    for cell in cells:
        if not DECIMAL.fullmatch(cell):
            raise InputError(f'The model needs numbers in "{name}", which holds "{cell}".')
    return [decimal(cell) for cell in cells]


def values(node: Node, data: Mapping[str, Sequence[str]]) -> list[Fraction]:
    if node.kind == "name":
        return _numbers(node.word, data[node.word])
    if node.kind == "number":
        return [decimal(node.word)] * len(next(iter(data.values())))
    operands = [values(arg, data) for arg in node.args]
    if node.kind == "(" or node.word == "I":
        return operands[0]
    operation, results = _OPERATIONS[node.word or node.kind], []
    for row, args in enumerate(zip(*operands, strict=True)):
        try:
            results.append(bounded(operation(*args)))
        except (ArithmeticError, ValueError):
            where = " and ".join(f"{name} = {data[name][row]}" for name in dict.fromkeys(node.names()))
            raise InputError(
                f"{node.spelt()} is undefined, or beyond 10^±{limits.EXPONENT.most}{where and ', where '}{where}. "
                "Change the model, or leave that row out."
            ) from None
    return results
