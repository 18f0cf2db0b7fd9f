"""Division, roots and logarithms, which all turn on what is known of a factor's sign."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import prod

from sympy.ntheory import factorint

from derive.prover.forms import Forms
from derive.prover.ratio import ONE, RING, ZERO, Poly, Ratio, constant, generators, powers, raised
from derive.structure import SCALAR, Undecided, factors_of, is_square, shape_of, subterms
from derive.term import Abs, Ge, Gt, Ne, Op, Quantity, Term, exp, is_op, ln, sqrt, term

LARGEST_FACTORED = 10**18


@dataclass(frozen=True)
class Sign:
    direction: int  # 1 for never negative, -1 for never positive, 0 for either
    nonzero: bool
    because: tuple[Op, ...] = ()

    def __mul__(self, other: Sign) -> Sign:
        return Sign(self.direction * other.direction, self.nonzero and other.nonzero, self.because + other.because)

    def __pow__(self, power: int) -> Sign:
        return Sign(self.direction if power % 2 else 1, self.nonzero, self.because)


UNKNOWN, POSITIVE = Sign(0, False), Sign(1, True)


def excess(relation: Op) -> Term:
    """The greater side less the smaller."""
    left, right = relation.args
    return right - left if relation.op in ("<", "<=") else left - right


def _primes(value: Fraction) -> dict[int, int]:
    if max(value.numerator, value.denominator) > LARGEST_FACTORED:
        raise Undecided
    below = {prime: -power for prime, power in factorint(value.denominator).items()}
    return {int(prime): int(power) for prime, power in (factorint(value.numerator) | below).items()}


def _never_negative(atom: Term) -> bool:
    match atom:
        case Op("sum", (body, _)):
            return all(k % 2 == 0 and shape_of(f) == SCALAR for f, k in Counter(factors_of(body)).items())
        case Op("Cov", (one, other)):
            return one == other
    return is_square(atom)


class Scalars(Forms):
    def __init__(self, unfolds: Callable[[Quantity], bool], conditions: Iterable[Op]) -> None:
        super().__init__(unfolds)
        self.conditions = list(conditions)  # each with <, > or ≠
        self.unread = list(self.conditions)
        self.signs: dict[Poly, Sign] = {}
        self.squares: dict[int, Poly] = {}  # of the generators that are roots

    def forget(self) -> None:
        super().forget()
        self.unread = list(self.conditions)

    def read_condition(self) -> None:
        """The next condition shows that its factors are not zero, and gives a sign to those that had none, together."""
        condition, start = self.unread.pop(0), len(self.needs)
        scale, factors = self.ratio(excess(condition)).factored()
        del self.needs[start:]
        if not scale:
            raise Undecided  # the facts contradict it
        known = {factor: self.evident_sign(factor) ** power for factor, power in factors.items()}
        unsigned = [factor for factor, sign in known.items() if not sign.direction]
        rest = prod((known[factor] for factor in known if factor not in unsigned), start=POSITIVE)
        for factor in factors:
            if not (sign := self.evident_sign(factor)).nonzero:
                self.signs[factor] = Sign(sign.direction, True, (condition, *sign.because))
        if unsigned and condition.op != "!=":
            self.signs[prod(unsigned)] = Sign(
                rest.direction * (1 if scale > 0 else -1), True, (condition, *rest.because)
            )

    def evident_sign(self, factor: Poly) -> Sign:
        if factor in self.signs:
            return self.signs[factor]
        if factor.is_generator:
            (place,) = generators(factor)
            if place in self.squares:
                return self.sign(Ratio(self.squares[place])) ** 2
            return POSITIVE if is_op(self.atoms[place], "exp") else Sign(int(_never_negative(self.atoms[place])), False)
        terms = [
            prod(
                (self.evident_sign(RING.gens[g]) ** k for g, k in powers(monomial)),
                start=Sign(1 if c > 0 else -1, True),
            )
            for monomial, c in factor.items()
        ]
        if any(sign.direction != 1 for sign in terms):
            return UNKNOWN
        return Sign(1, any(sign.nonzero for sign in terms), prod(terms, start=POSITIVE).because)

    def factor_sign(self, factor: Poly) -> Sign:
        while not ((sign := self.evident_sign(factor)).direction and sign.nonzero) and self.unread:
            self.read_condition()
        return sign

    def sign(self, value: Ratio) -> Sign:
        scale, factors = value.factored()
        start = Sign(1 if scale >= 0 else -1, scale != 0)
        signs = {factor: self.factor_sign(factor) for factor in factors}
        if any(power < 0 and not signs[factor].nonzero for factor, power in factors.items()):
            return UNKNOWN
        raised_signs = {factor: signs[factor] ** power for factor, power in factors.items()}
        unsigned = [factor for factor, sign in raised_signs.items() if not sign.direction]
        if len(unsigned) > 1 and (together := self.signs.get(prod(unsigned))):  # as 1 - r² is, and not its factors
            return prod((sign for sign in raised_signs.values() if sign.direction), start=start * together)
        return prod(raised_signs.values(), start=start)

    def settled(self, value: Ratio) -> Ratio:
        """With the square of each root replaced by its radicand."""
        for place in reversed(self.squares):  # a radicand holds only earlier roots
            if (degree := value.top.degree(place)) > 1:
                parts, square = [], ONE
                for power in range(degree + 1):
                    part = value.top.coeff_wrt(place, power) * RING.gens[place] ** (power % 2)
                    parts.append(Ratio(part, value.bottom) * square)
                    square = square * Ratio(self.squares[place]) if power % 2 else square
                value = sum(parts, ZERO).reduced()
        return value

    def reciprocal(self, value: Ratio) -> Ratio:
        scale, factors = self.settled(value).factored()
        if not scale:
            raise Undecided
        return prod((self.power(factor, -power) for factor, power in factors.items()), start=constant(1 / scale))

    def power(self, factor: Poly, power: int) -> Ratio:
        """No root is left in a denominator by itself."""
        if power < 0 and factor.is_generator and (square := self.squares.get(generators(factor)[0])) is not None:
            return prod([Ratio(factor) * self.reciprocal(Ratio(square))] * -power, start=ONE)
        return raised(factor, power)

    def over(self, divisor: Term) -> Ratio:
        self.needs.append(Ne(divisor, 0))
        return self.reciprocal(self.ratio(divisor))

    def radical(self, atom: Term, square: Poly) -> Poly:
        generator = self.generator(atom)
        self.squares.setdefault(self.places[atom], square)
        return generator

    def root(self, radicand: Term) -> Ratio:
        """Only factors of known sign get a root of their own. √(f²) is |f|."""
        scale, factors = self.ratio(radicand).factored()
        if not is_square(radicand):
            self.needs.append(Ge(radicand, 0))
        if not scale:
            return ZERO
        result, left = ONE, RING.one if scale > 0 else -RING.one
        for prime, power in _primes(abs(scale)).items():
            result *= constant(Fraction(prime) ** (power // 2))
            result *= Ratio(self.radical(sqrt(prime), RING(prime))) if power % 2 else ONE
        for factor, power in factors.items():
            sign = self.factor_sign(factor)
            if sign.direction:
                self.needs += sign.because
                size = factor * sign.direction
                result *= self.power(self.radical(sqrt(self.polynomial_term(size)), size), power)
                left *= sign.direction ** (power % 2)
            else:
                result *= self.power(self.radical(Abs(self.polynomial_term(factor)), factor**2), power // 2)
                left *= factor ** (power % 2)
        return result if left == 1 else result * Ratio(self.radical(sqrt(self.polynomial_term(left)), left))

    def logarithm(self, argument: Term) -> Ratio:
        self.needs.append(Gt(argument, 0))
        value = self.ratio(argument)
        scale, factors = value.factored()
        sign = self.sign(value)
        if sign.direction != 1 or not sign.nonzero or not all(self.factor_sign(f).direction for f in factors):
            return self.leaf(ln(self.ratio_term(value.reduced()))).get((), ZERO)
        self.needs += sign.because
        parts = [(term(prime), power) for prime, power in _primes(abs(scale)).items()]
        for factor, power in factors.items():
            size = factor * self.factor_sign(factor).direction
            parts.append((self.atoms[generators(size)[0]] if size.is_generator else self.polynomial_term(size), power))
        return sum((constant(power) * self.simple_logarithm(part) for part, power in parts), ZERO)

    def simple_logarithm(self, positive: Term) -> Ratio:
        match positive:
            case Op("exp", (power,)):
                return self.ratio(power)
            case Op("sqrt", (radicand,)):
                return self.ratio(ln(radicand) / 2)
        return self.leaf(ln(positive)).get((), ZERO)

    def exponential(self, power: Term) -> Ratio:
        value = self.ratio(power).reduced()
        return Ratio(self.generator(exp(self.ratio_term(value)))) if value else ONE

    def squares_in(self, node: Term) -> list[Term]:
        """The parts of a term that are never negative, looking into such definitions as may be unfolded."""
        found = []
        for part in subterms(node):
            if isinstance(part, Quantity) and self.unfolds(part):
                found += self.squares_in(part.definition)
            elif isinstance(part, Op) and is_square(part) and not set(part.args) & {term(0)}:
                found.append(part)
        return list(dict.fromkeys(found))
