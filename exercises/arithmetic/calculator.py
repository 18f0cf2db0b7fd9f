"""A formula with numbers put in, which a calculator turns into the printed result."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Context, Decimal, DecimalException, localcontext
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from derive.evaluate import OPERATORS, Arithmetic, evaluate
from derive.printing import Filled, name_of
from derive.term import Num, Term
from exercises.arithmetic.rounding import is_exact, rounded
from exercises.errors import VerificationError

Operand = tuple[Fraction, int]  # a value, and its usual decimals
MOST_TRIES = 200
_MARGIN = Decimal("0.499999")  # of the last place: a pocket calculator's own error must not tip the result
_DISPLAY = Context(prec=160)  # room for the square of the longest number that is allowed
_KEYS: Arithmetic = {
    **OPERATORS,
    "number": lambda value: _DISPLAY.divide(*value.as_integer_ratio()),
    "sqrt": Context(prec=40).sqrt,
    "ln": Context(prec=40).ln,
    "exp": Context(prec=40).exp,
}


class Substitution(NamedTuple):
    numbers: Filled
    result: Num
    places: int  # of the result
    decimals: Sequence[int]  # how many each operand needed


def put_in(formula: Term, value: Fraction, places: Sequence[int], operands: Mapping[Term, Operand]) -> Substitution:
    """Operands gain digits until the line gives the value rounded to any of `places`, of which the first is best.

    Rounded operands may never reach a result that lies exactly halfway; that one is printed in full instead.
    """
    halfway = is_exact(value, places[0] + 1) and not is_exact(value, places[0])
    for wanted, tries in ((places, 6 if halfway else MOST_TRIES), ([places[0] + 1], MOST_TRIES)):
        for numbers, decimals in islice(_finer_and_finer(formula, operands), tries):
            outcome = _worked(formula, dict(zip(map(name_of, operands), map(_keyed, numbers), strict=True)))
            for shown in wanted:
                if _gives(outcome, result := rounded(value, shown), shown, value):
                    return Substitution(Filled(formula, numbers), result, shown, decimals)
    raise VerificationError(f"No rounding of the operands reproduces {result.text} on a calculator.")


def _finer_and_finer(formula: Term, operands: Mapping[Term, Operand]) -> Iterator[tuple[list[Num], list[int]]]:
    """First as they are usually printed. Then those whose rounding does most harm gain a digit, each time."""
    values, decimals = [value for value, _ in operands.values()], [usual for _, usual in operands.values()]
    numbers = list(map(rounded, values, decimals))
    yield numbers, decimals
    names = list(map(name_of, operands))
    exact = dict(zip(names, map(_KEYS["number"], values), strict=True))
    right = _worked(formula, exact)

    def harm(i: int) -> Decimal:
        with localcontext(_DISPLAY):
            return abs(_worked(formula, exact | {names[i]: _keyed(numbers[i])}) - right)

    harms = {i: harm(i) for i, value in enumerate(values) if numbers[i].value != value and right.is_finite()}
    while harms:
        worst = max(harms.values())
        for i in [i for i, it in harms.items() if 3 * it >= worst]:
            decimals[i] += 1
            numbers[i] = rounded(values[i], decimals[i])
            harms[i] = harm(i)
        yield numbers, decimals


def _keyed(number: Num) -> Decimal:
    """From the very digits that are printed."""
    return Decimal(number.text)


def _worked(formula: Term, keyed: Mapping[str, Decimal]) -> Decimal:
    with localcontext(_DISPLAY):
        try:
            return evaluate(formula, lambda operand: keyed[name_of(operand)], _KEYS)
        except DecimalException:  # rounding took a divisor to zero, or a root below it
            return Decimal("Infinity")


def _gives(outcome: Decimal, result: Num, places: int, value: Fraction) -> bool:
    return _DISPLAY.subtract(outcome, _keyed(result)).copy_abs() < _MARGIN.scaleb(-places) or outcome == value
