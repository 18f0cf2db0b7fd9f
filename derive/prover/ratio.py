"""Ratios of sympy polynomials. Denominators stay factored, so that no sum needs a greatest common divisor."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import compress
from typing import Any, TypeAlias

from sympy.polys.domains import QQ
from sympy.polys.rings import ring

from derive import budget
from derive.structure import Undecided

Poly: TypeAlias = Any
RING = ring("g:64", QQ)[0]
_PLACES = range(RING.ngens)
MOST_PRODUCTS = 40_000  # of terms, in one multiplication
MOST_TERMS, HIGHEST_POWER, MOST_LETTERS = 40, 8, 8  # of a polynomial that sympy is asked to factor


def powers(monomial: tuple[int, ...]) -> list[tuple[int, int]]:
    """The generators in a monomial, by number, each with its power."""
    return [(place, monomial[place]) for place in compress(_PLACES, monomial)]


def generators(poly: Poly) -> list[int]:
    return sorted({place for monomial in poly for place in compress(_PLACES, monomial)})


def fraction(coefficient: Any) -> Fraction:
    return Fraction(int(coefficient.numerator), int(coefficient.denominator))


def _times(left: Poly, right: Poly) -> Poly:
    if len(left) * len(right) > MOST_PRODUCTS or budget.is_spent():
        raise Undecided
    return left * right


def _expanded(poly: Poly, factors: Counter[Poly]) -> Poly:
    for factor in factors.elements():
        poly = _times(poly, factor)
    return poly


def _quotient(poly: Poly, factor: Poly) -> Poly | None:
    """Exact division by a monic factor. It gives up at the first remainder, which sympy's does not."""
    quotient, lead = RING.zero, max(factor)
    while poly:
        highest = max(poly)
        monomial = RING.monomial_div(highest, lead)
        if monomial is None:
            return None
        if len(quotient) * len(poly) > MOST_PRODUCTS or budget.is_spent():
            raise Undecided
        quotient[monomial] = poly[highest]
        poly = poly - factor.mul_term((monomial, poly[highest]))
    return quotient


def _divide_out(poly: Poly, factors: Counter[Poly]) -> tuple[Poly, Counter[Poly]]:
    """The polynomial without as many of these factors as it has, and those it had."""
    found: Counter[Poly] = Counter()
    for factor, most in factors.items():
        while found[factor] < most and (quotient := _quotient(poly, factor)) is not None:
            poly, found[factor] = quotient, found[factor] + 1
    return poly, +found


@lru_cache(maxsize=2048)
def _factors(poly: Poly) -> Counter[Poly]:
    """The monic irreducible factors of a monic polynomial."""
    common = tuple(map(min, zip(*poly, strict=True)))
    if any(common):
        plain = Counter({RING.gens[place]: power for place, power in powers(common)})
        return plain + _factors(poly.quo_term((common, QQ.one)))
    places = generators(poly)
    if not places:
        return Counter()
    for place in places:
        if poly.degree(place) == 1:  # every factor but one then divides the coefficient
            rest, found = _divide_out(poly, _factors(poly.coeff_wrt(place, 1).monic()))
            return found + Counter([rest])
    if len(poly) > MOST_TERMS or max(poly.degrees()) > HIGHEST_POWER or len(places) > MOST_LETTERS:
        return Counter([poly])  # left whole, which can lose a proof but never make one
    small = poly.set_ring(RING.clone(symbols=tuple(RING.symbols[place] for place in places)))
    return Counter({factor.set_ring(RING).monic(): power for factor, power in small.factor_list()[1]})


@dataclass(frozen=True)
class Ratio:
    top: Poly
    bottom: Counter[Poly] = field(default_factory=Counter)

    def __bool__(self) -> bool:
        return bool(self.top)

    def __neg__(self) -> Ratio:
        return Ratio(-self.top, self.bottom)

    def __add__(self, other: Ratio) -> Ratio:
        if self.bottom == other.bottom:
            return Ratio(self.top + other.top, self.bottom)
        bottom = self.bottom | other.bottom
        return Ratio(_expanded(self.top, bottom - self.bottom) + _expanded(other.top, bottom - other.bottom), bottom)

    def __mul__(self, other: Ratio) -> Ratio:
        return Ratio(_times(self.top, other.top), self.bottom + other.bottom if other.bottom else self.bottom)

    def reduced(self) -> Ratio:
        if not self.bottom:
            return self
        top, found = _divide_out(self.top, self.bottom)
        return Ratio(top, self.bottom - found)

    def factored(self) -> tuple[Fraction, dict[Poly, int]]:
        """A constant, and the power of each factor: negative in the denominator."""
        lowest = self.reduced()
        if not lowest:
            return Fraction(0), {}
        found = _factors(lowest.top.monic()).copy()
        found.subtract(lowest.bottom)
        return fraction(lowest.top.LC), {factor: power for factor, power in found.items() if power}


def bulk(value: Ratio) -> int:
    """The most bits in a coefficient or factors in a term, which a power multiplies."""
    terms = (
        sum(monomial) + max(map(int.bit_length, fraction(c).as_integer_ratio())) for monomial, c in value.top.items()
    )
    return max(terms, default=0) + value.bottom.total()


def constant(value: Fraction | int) -> Ratio:
    return Ratio(RING.ground_new(QQ(value.numerator, value.denominator)))


def raised(factor: Poly, power: int) -> Ratio:
    """A whole power, of either sign, of a monic factor."""
    times = Counter({factor: abs(power)})
    return Ratio(_expanded(RING.one, times)) if power >= 0 else Ratio(RING.one, times)


ZERO, ONE = constant(0), constant(1)
