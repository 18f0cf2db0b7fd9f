"""The values of the exact evaluator: fractions, polynomials in random noise, and small matrices of either."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Any, TypeAlias

from derive import budget
from derive.structure import Undecided

Value: TypeAlias = Any  # a Fraction, a Random or a Grid, which Python's operators combine
MOST_PRODUCTS = 20_000


class Undefined(Exception):
    """On these numbers a divisor is zero, a radicand negative or a matrix singular."""


def normal_moment(power: int) -> Fraction:
    return Fraction(0 if power % 2 else prod(range(1, power, 2)))


def skewed_moment(power: int) -> Fraction:
    """Of a variable with mean 0 and variance 1 that is far from normal."""
    return Fraction(1, 5) * Fraction(2) ** power + Fraction(4, 5) * Fraction(-1, 2) ** power


@dataclass(frozen=True)
class Random:
    """A polynomial in independent variables of mean 0 and variance 1, which are known by number."""

    terms: dict[tuple[int, ...], Fraction]

    def __add__(self, other: Value) -> Value:
        terms = dict(self.terms)
        for monomial, value in other.terms.items() if isinstance(other, Random) else [((), other)]:
            terms[monomial] = terms[monomial] + value if monomial in terms else value
        return Random(terms)

    def __mul__(self, other: Value) -> Value:
        if isinstance(other, Grid):
            return NotImplemented
        if not isinstance(other, Random):
            return Random({monomial: value * other for monomial, value in self.terms.items()}) if other else other
        if len(self.terms) * len(other.terms) > MOST_PRODUCTS or budget.is_spent():
            raise Undecided
        terms: dict[tuple[int, ...], Fraction] = defaultdict(Fraction)
        for one, a in self.terms.items():
            for another, b in other.terms.items():
                terms[tuple(sorted(one + another))] += a * b
        return Random(terms)

    __radd__, __rmul__ = __add__, __mul__

    def mean(self, moment: Callable[[int], Fraction]) -> Fraction:
        parts = (value * prod(map(moment, Counter(monomial).values())) for monomial, value in self.terms.items())
        return sum(parts, Fraction(0))


@dataclass(frozen=True)
class Grid:
    rows: tuple[tuple[Value, ...], ...]

    def __add__(self, other: Value) -> Value:
        if not isinstance(other, Grid):
            return self  # the shapes were checked, so this is the 0 that has any size
        return grid(map(lambda a, b: a + b, *pair) for pair in zip(self.rows, other.rows, strict=True))

    def __mul__(self, other: Value) -> Value:
        if not isinstance(other, Grid):
            return grid((cell * other for cell in row) for row in self.rows)
        columns = list(zip(*other.rows, strict=True))
        return grid((_dot(row, column) for column in columns) for row in self.rows)

    __radd__, __rmul__ = __add__, __mul__


def _dot(row: Iterable[Value], column: Iterable[Value]) -> Value:
    return sum((a * b for a, b in zip(row, column, strict=True) if a and b), Fraction(0))


def grid(rows: Iterable[Iterable[Value]]) -> Value:
    cells = tuple(map(tuple, rows))
    return cells[0][0] if len(cells) == len(cells[0]) == 1 else Grid(cells)


def rows_in(value: Value) -> tuple[tuple[Value, ...], ...]:
    return value.rows if isinstance(value, Grid) else ((value,),)


def cells_in(value: Value) -> list[Value]:
    return [cell for row in rows_in(value) for cell in row]


def transposed(value: Value) -> Value:
    return grid(zip(*rows_in(value), strict=True))


def unit_matrix(size: int) -> Value:
    return grid((Fraction(row == column) for column in range(size)) for row in range(size))


def fixed(value: Value) -> Fraction:
    """Only polynomials in the noise have exact moments here."""
    if not isinstance(value, Fraction):
        raise Undecided
    return value


def eliminated(rows: Iterable[Iterable[Value]], width: int) -> tuple[list[list[Fraction]], list[int], Fraction]:
    """Gauss-Jordan on the first columns: the reduced rows, the pivots' columns, and the determinant."""
    work, pivots, determinant = [list(map(fixed, row)) for row in rows], list[int](), Fraction(1)
    for column in range(width):
        top = len(pivots)
        found = next((at for at in range(top, len(work)) if work[at][column]), None)
        if found is None:
            determinant = Fraction(0)
            continue
        work[top], work[found] = work[found], work[top]
        determinant *= work[top][column] * (1 if found == top else -1)
        lead = [cell / work[top][column] for cell in work[top]]
        work = [[cell - row[column] * other for cell, other in zip(row, lead, strict=True)] for row in work]
        work[top] = lead
        pivots.append(column)
    return work, pivots, determinant


def determinant(value: Value) -> Fraction:
    return eliminated(rows_in(value), len(rows_in(value)))[2]


def inverse(value: Value) -> Value:
    size = len(rows := rows_in(value))
    work, pivots, _ = eliminated((a + b for a, b in zip(rows, rows_in(unit_matrix(size)), strict=True)), size)
    if len(pivots) < size:
        raise Undefined
    return grid(row[size:] for row in work)
