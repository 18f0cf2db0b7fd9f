"""A formula with numbers put in, which a calculator turns into the printed result."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from derive.evaluate import evaluate
from derive.term import Num, Term, substitute
from exercises.errors import VerificationError
from exercises.rounding import is_exact, rounded

MOST_EXTRA_DIGITS = 30
_MARGIN = Fraction(499_999, 1_000_000)  # of the last place: a calculator's own error must not tip the result


@dataclass(frozen=True)
class Substitution:
    numbers: Term
    result: Num
    decimals: Mapping[Term, int]  # how many each operand needed


def put_in(formula: Term, value: Fraction, places: int, operands: Mapping[Term, tuple[Fraction, int]]) -> Substitution:
    """Each operand, a value and its usual decimals, gains digits until the line gives the value rounded to `places`.

    Rounded operands may never reach a result that lies exactly halfway; that one is printed in full instead.
    """
    for shown in (places, places + 1):
        result = rounded(value, shown)
        for extra in range(MOST_EXTRA_DIGITS if shown > places or not is_exact(value, places + 1) else 4):
            decimals = {operand: usual + extra for operand, (_, usual) in operands.items()}
            numbers = {operand: rounded(exact, decimals[operand]) for operand, (exact, _) in operands.items()}
            if _gives(formula, numbers, result, shown, value):
                return Substitution(substitute(formula, numbers), result, decimals)
    raise VerificationError(f"No rounding of the operands reproduces {result.text} on a calculator.")


def _gives(formula: Term, numbers: Mapping[Term, Num], result: Num, places: int, value: Fraction) -> bool:
    try:
        outcome = evaluate(formula, lambda operand: numbers[operand].value)
    except (ZeroDivisionError, ValueError):  # rounding took a divisor to zero, or a root below it
        return False
    return outcome == value or abs(outcome - result.value) * 10**places < _MARGIN
