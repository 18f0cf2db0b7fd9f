"""A formula with numbers put in, which a calculator turns into the printed result."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from derive.evaluate import evaluate
from derive.term import Num, Term, substitute
from exercises.errors import VerificationError
from exercises.rounding import is_exact, leading_zeros, rounded

Operands = Mapping[Term, tuple[Fraction, int]]  # each one's value, and its usual decimals
MOST_TRIES = 100
_MARGIN = Fraction(499_999, 1_000_000)  # of the last place: a calculator's own error must not tip the result


@dataclass(frozen=True)
class Substitution:
    numbers: Term
    result: Num
    decimals: Mapping[Term, int]  # how many each operand needed


def put_in(formula: Term, value: Fraction, places: int, operands: Operands) -> Substitution:
    """Operands gain digits until the line gives the value rounded to `places`.

    Rounded operands may never reach a result that lies exactly halfway; that one is printed in full instead.
    """
    halfway = is_exact(value, places + 1) and not is_exact(value, places)
    for shown, tries in ((places, 6 if halfway else MOST_TRIES), (places + 1, MOST_TRIES)):
        result = rounded(value, shown)
        for numbers, decimals in islice(_finer_and_finer(operands), tries):
            if _gives(formula, numbers, result, shown, value):
                return Substitution(substitute(formula, numbers), result, decimals)
    raise VerificationError(f"No rounding of the operands reproduces {result.text} on a calculator.")


def _finer_and_finer(operands: Operands) -> Iterator[tuple[dict[Term, Num], dict[Term, int]]]:
    """First as they are usually printed. Then the operands with the fewest significant digits gain one, each time."""
    decimals = {operand: usual for operand, (_, usual) in operands.items()}
    numbers = {operand: rounded(value, usual) for operand, (value, usual) in operands.items()}
    yield numbers, decimals
    zeros = {operand: leading_zeros(value) for operand, (value, _) in operands.items()}
    while rough := [operand for operand, (value, _) in operands.items() if numbers[operand].value != value]:
        fewest = min(decimals[operand] - zeros[operand] for operand in rough)
        for operand in rough:
            if decimals[operand] - zeros[operand] == fewest:
                decimals[operand] += 1
                numbers[operand] = rounded(operands[operand][0], decimals[operand])
        yield numbers, decimals


def _gives(formula: Term, numbers: Mapping[Term, Num], result: Num, places: int, value: Fraction) -> bool:
    try:
        outcome = evaluate(formula, lambda operand: numbers[operand].value)
    except (ZeroDivisionError, ValueError):  # rounding took a divisor to zero, or a root below it
        return False
    return outcome == value or abs(outcome - result.value) * 10**places < _MARGIN
