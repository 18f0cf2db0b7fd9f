"""A formula with numbers put in, which a calculator turns into the printed result."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Context, Decimal, DecimalException, localcontext
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from derive.evaluate import OPERATORS, Arithmetic, evaluate
from derive.printing import Filled, name_of
from derive.term import Num, Term
from exercises.arithmetic.rounding import is_exact, leading_zeros, rounded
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
    decimals: Sequence[int]  # how many each operand needed


def put_in(formula: Term, value: Fraction, places: int, operands: Mapping[Term, Operand]) -> Substitution:
    """Operands gain digits until the line gives the value rounded to `places`. They come in the formula's order.

    Rounded operands may never reach a result that lies exactly halfway; that one is printed in full instead.
    """
    halfway = is_exact(value, places + 1) and not is_exact(value, places)
    names = list(map(name_of, operands))
    for shown, tries in ((places, 6 if halfway else MOST_TRIES), (places + 1, MOST_TRIES)):
        result = rounded(value, shown)
        for numbers, decimals in islice(_finer_and_finer(list(operands.values())), tries):
            if _gives(formula, dict(zip(names, numbers, strict=True)), result, shown, value):
                return Substitution(Filled(formula, numbers), result, decimals)
    raise VerificationError(f"No rounding of the operands reproduces {result.text} on a calculator.")


def _finer_and_finer(operands: Sequence[Operand]) -> Iterator[tuple[list[Num], list[int]]]:
    """First as they are usually printed. Then those with the fewest significant digits gain one, each time."""
    numbers, decimals = [rounded(value, usual) for value, usual in operands], [usual for _, usual in operands]
    yield numbers, decimals
    digits = {i: usual - leading_zeros(value) for i, (value, usual) in enumerate(operands) if numbers[i].value != value}
    while digits:
        fewest = min(digits.values())
        for i in [i for i, count in digits.items() if count == fewest]:
            decimals[i] += 1
            digits[i] += 1
            numbers[i] = rounded(operands[i][0], decimals[i])
        yield numbers, decimals


def _gives(formula: Term, printed: Mapping[str, Num], result: Num, places: int, value: Fraction) -> bool:
    """Worked from the very digits that are printed."""
    with localcontext(_DISPLAY):
        try:
            outcome = evaluate(formula, lambda operand: Decimal(printed[name_of(operand)].text), _KEYS)
        except DecimalException:  # rounding took a divisor to zero, or a root below it
            return False
        return abs(outcome - Decimal(result.text)).scaleb(places) < _MARGIN or outcome == value
