"""The one place where numbers are rounded: half away from zero."""

from dataclasses import dataclass
from fractions import Fraction

from derive.term import Num

# Roots are good to 50 digits, so a value this near to a round one is that value.
_NEAR = 10**28


def _units(value: Fraction, decimals: int) -> tuple[int, bool]:
    """The rounded value in units of its last place, and whether nothing was lost."""
    top, bottom = abs(value.numerator) * 10**decimals, value.denominator
    units, rest = divmod(top, bottom)
    exact = rest == 0 or (min(rest, bottom - rest) * _NEAR < bottom and top * 2 > bottom)
    units += (2 * rest - bottom) * _NEAR > -bottom
    return -units if value.numerator < 0 else units, exact


def rounded(value: Fraction, decimals: int, pad: bool = False) -> Num:
    """With its digits. Trailing zeros are kept where they tell of rounding, or to `pad` a column."""
    units, exact = _units(value, decimals)
    digits = str(abs(units)).rjust(decimals + 1, "0")
    text = f"{digits[:-decimals]}.{digits[-decimals:]}" if decimals else digits
    if exact and decimals and not pad:
        text = text.rstrip("0").rstrip(".")
    return Num(Fraction(units, 10**decimals), "-" + text if units < 0 else text)


def is_exact(value: Fraction, decimals: int) -> bool:
    return _units(value, decimals)[1]


def exact_decimals(value: Fraction, most: int = 12) -> int | None:
    """How many decimals write the value in full, unless that is more than `most`."""
    if not is_exact(value, most):
        return None
    return next(decimals for decimals in range(most + 1) if is_exact(value, decimals))


def leading_zeros(value: Fraction) -> int:
    """The zeros between the point and the first digit; minus the number of whole digits from 1 up."""
    top, bottom = abs(value.numerator), value.denominator
    if top >= bottom:
        return -len(str(top // bottom))
    return len(str((bottom - 1) // top)) - 1 if top else 0


@dataclass(frozen=True)
class Rounding:
    """So many decimals, and more where a small number needs them to show so many digits."""

    decimals: int = 4
    significant: int = 4

    def places(self, value: Fraction) -> int:
        return max(self.decimals, leading_zeros(value) + self.significant)

    def __call__(self, value: Fraction) -> Num:
        return rounded(value, self.places(value))
