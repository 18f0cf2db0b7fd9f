"""The one place where numbers are rounded: half away from zero."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from derive.term import Num

Exact: TypeAlias = Fraction | Decimal | int
# Roots are good to 50 digits, so a value this near to a round one is that value.
_NEAR = 10**28


def _units(top: int, bottom: int, scale: int) -> tuple[int, bool]:
    """The rounded value in units of its last place, and whether nothing was lost."""
    units, rest = divmod(abs(top) * scale, bottom)
    if not rest:
        return -units if top < 0 else units, True
    slack = bottom // _NEAR
    units += 2 * rest >= bottom - slack
    return -units if top < 0 else units, units > 0 and not slack < rest < bottom - slack


def rounded(value: Exact, decimals: int, pad: bool = False) -> Num:
    """With its digits. Trailing zeros are kept where they tell of rounding, or to `pad` a column."""
    return _rounded(*value.as_integer_ratio(), decimals, pad)


@lru_cache(maxsize=2048)  # a result is printed again in each line that uses it
def _rounded(top: int, bottom: int, decimals: int, pad: bool) -> Num:
    units, exact = _units(top, bottom, scale := 10**decimals)
    digits = str(abs(units)).rjust(decimals + 1, "0")
    text = f"{digits[:-decimals]}.{digits[-decimals:]}" if decimals else digits
    if exact and decimals and not pad:
        text = text.rstrip("0").rstrip(".")
    return Num(Fraction(units, scale), "-" + text if units < 0 else text)


def is_exact(value: Fraction, decimals: int) -> bool:
    return _units(*value.as_integer_ratio(), 10**decimals)[1]


def exact_decimals(value: Fraction, most: int = 12) -> int | None:
    """How many decimals write the value in full, unless that is more than `most`."""
    units, exact = _units(*value.as_integer_ratio(), 10**most)
    return len(str(abs(units)).rjust(most, "0")[-most:].rstrip("0")) if exact else None


def leading_zeros(value: Exact) -> int:
    """The zeros between the point and the first digit; minus the number of whole digits from 1 up."""
    top, bottom = value.as_integer_ratio()
    if (top := abs(top)) >= bottom:
        return -len(str(top // bottom))
    return len(str((bottom - 1) // top)) - 1 if top else 0


@dataclass(frozen=True)
class Rounding:
    """So many decimals, and more where a small number needs them to show so many digits."""

    decimals: int = 4
    significant: int = 4

    def places(self, value: Exact) -> int:
        return max(self.decimals, leading_zeros(value) + self.significant)

    def __call__(self, value: Exact) -> Num:
        return rounded(value, self.places(value))
