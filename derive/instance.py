"""The exact judge: a Term worked out on one data set. It alone may refute, and shares no algebra with the prover."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, reduce
from math import pi
from operator import mul

from derive import budget
from derive.evaluate import EXACT
from derive.formulas.matrix import column, first, ones, row, unit
from derive.formulas.multiple import X, Y
from derive.formulas.simple import eps, sigma, x, y
from derive.models import Model, spherical
from derive.structure import ESTIMATES, PARAMETERS, Arbitrary, Undecided, is_variable, pairs, shape_of
from derive.term import Num, Op, Quantity, Symbol, Term
from derive.values import (
    Random,
    Undefined,
    Value,
    cells_in,
    determinant,
    fixed,
    grid,
    inverse,
    normal_moment,
    rows_in,
    skewed_moment,
    transposed,
    unit_matrix,
)

STEP = Fraction(1, 10**13)  # of a central difference
NOISE = Fraction(1, 10**20)  # above all that roots, logarithms and differences lose
TOLERANCE = Fraction(1, 10**15)
HIGHEST_POWER, MOST_BITS = 16, 20_000
Rows = Mapping[str, int]  # the row that each running index stands at


def _clean(value: Value) -> Fraction:
    return Fraction(0) if abs(fixed(value)) < NOISE else fixed(value)


def _compare(left: Value, right: Value) -> list[int]:
    """The sign of each cell's difference."""
    size = 1 + max(abs(fixed(cell)) for cell in cells_in(left) + cells_in(right))
    return [(gap > size * TOLERANCE) - (gap < -size * TOLERANCE) for gap in cells_in(left + -1 * right)]


def related(relation: str, left: Value, right: Value) -> bool:
    signs = set(_compare(left, right))
    if relation == "~":
        raise Undecided
    if relation == "!=":
        return signs != {0}
    return signs <= {"=": {0}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}[relation]


def _function(name: str, argument: Value) -> Fraction:
    value = _clean(argument)
    if (name == "sqrt" and value < 0) or (name == "ln" and value <= 0) or (name == "exp" and abs(value) > 1000):
        raise Undefined
    return fixed(EXACT[name](value))


def _inverse(value: Value) -> Value:
    return inverse(_clean(value) if isinstance(value, Fraction) else value)


def _power(base: Value, exponent: Value) -> Value:
    power = fixed(exponent)
    size = max(cell.numerator.bit_length() + cell.denominator.bit_length() for cell in _numbers(base))
    if power.denominator > 2 or not 0 < abs(power) <= HIGHEST_POWER or size * abs(power) > MOST_BITS:
        raise Undecided
    base = _function("sqrt", base) if power.denominator == 2 else base
    return reduce(mul, [base if power > 0 else _inverse(base)] * abs(power.numerator))


def _numbers(value: Value) -> list[Fraction]:
    return [part for cell in cells_in(value) for part in (cell.terms.values() if isinstance(cell, Random) else [cell])]


_OPERATIONS: dict[str, Callable[..., Value]] = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a + -1 * b,
    "*": mul,
    "/": lambda a, b: a * _inverse(b),
    "^": _power,
    "neg": lambda a: -1 * a,
    "T": transposed,
    "inv": _inverse,
    "det": determinant,
    "tr": lambda a: sum(cells[at] for at, cells in enumerate(rows_in(a))),
    "row": lambda *cells: grid([cells]),
    "matrix": lambda *rows: grid(map(cells_in, rows)),
    "same": lambda a, b: Fraction(fixed(a) == fixed(b)),
}


@dataclass(frozen=True)
class Instance:
    """A data set and parameters. What is not `given` is drawn when first needed, so only what matters is shown."""

    model: Model
    n: int
    p: int
    draw: Callable[[], int]
    given: dict[Symbol, Value] = field(default_factory=dict)  # an indexed symbol has its whole column
    pinned: Mapping[Term, Value] = field(default_factory=dict)  # values that override all else
    noisy: bool = False  # y is the model's random variable, not the data

    @cached_property
    def memory(self) -> dict[Term, Value]:
        return {}

    @cached_property
    def meanings(self) -> dict[Term, Term]:
        return {fact.args[0]: fact.args[1] for fact in self.model.meanings}

    @cached_property
    def unpinned(self) -> Instance:
        return replace(self, pinned={})

    @cached_property
    def random(self) -> Instance:
        if self.pinned:
            raise Undecided
        return self if self.noisy else replace(self, noisy=True)

    def size(self, name: str) -> int:
        if name not in ("n", "p") and not name.isdigit():
            raise Undecided
        return self.n if name == "n" else self.p if name == "p" else int(name)

    def drawn(self, symbol: Symbol) -> Value:
        if symbol not in self.given:
            height, width = (self.n, 1) if symbol.index == "i" else map(self.size, shape_of(symbol))
            cells = [[Fraction(self.draw()) for _ in range(width)] for _ in range(height)]
            if symbol == X:
                cells = [[Fraction(1), *rest[1:]] for rest in cells]
            elif symbol == row.at(0):
                cells[0] = [Fraction(1)]
            self.given[symbol] = abs(cells[0][0]) or Fraction(1) if symbol == sigma else grid(cells)
        return self.given[symbol]

    def error(self, at: int) -> Value:
        """It breaks each assumption that the model does not make."""
        assumes = self.model.assumes
        noise = Random({(at,): Fraction(1 if assumes("variance") else at + 1)})
        if not assumes("correlation") and spherical not in self.model.assumptions:
            noise = Fraction(3, 5) * noise + Random({(-1,): Fraction(4, 5)})
        return self.drawn(sigma) * noise + Fraction(0 if assumes("mean") else at**2)

    def response(self, at: int) -> Value:
        """The mean, which is y - ε whatever y is, and an error."""
        quiet = replace(self, noisy=False, pinned={Y: grid([[Fraction(0)]] * self.n), y.at(at): Fraction(0)})
        return self.error(at) + -1 * quiet.value(eps.at(at))

    def symbol(self, node: Symbol) -> Value:
        """Its index, if it has one, is a row's number."""
        at, general = node.index, node if node.index is None else node.at("i")
        if isinstance(at, str) or (at is not None and not 0 <= at <= self.n):
            raise Undefined
        if isinstance(node, Quantity):
            return self.unpinned.value(node) if self.pinned and node.name in ESTIMATES else self.value(node.definition)
        if node.name in ("n", "p", "pi"):
            return Fraction(pi if node.name == "pi" else self.size(node.name))
        if node.name == "I":
            return unit_matrix(self.size(shape_of(node)[0]))
        if node in (ones, first) or (general == unit and at):
            height = range(1, self.size(shape_of(node)[0]) + 1)
            return grid([Fraction(node == ones or place == (at or 1))] for place in height)
        if node in (Y, column):
            return grid([self.value((y if node == Y else x).at(place))] for place in range(1, self.n + 1))
        if general == y and self.noisy and at is not None:
            return self.response(at)
        if general not in (x, y) and (meaning := self.meanings.get(node if at == 0 else general)) is not None:
            return self.value(meaning, {"i": at or 0})
        if not isinstance(node, Arbitrary) and node.name not in (*PARAMETERS, "x", "x2", "y", "X"):
            raise Undecided
        if at and node.shape:
            raise Undecided
        return cells_in(self.drawn(general))[at - 1] if at else self.drawn(node)

    def value(self, node: Term, rows: Rows | None = None) -> Value:
        rows = rows or {}
        if isinstance(node, Num):
            return node.value
        if isinstance(node, Symbol):
            node = node.at(rows[node.index]) if isinstance(node.index, str) and node.index in rows else node
            if node not in self.memory:
                self.memory[node] = self.pinned[node] if node in self.pinned else self.symbol(node)
            return self.memory[node]
        if budget.is_spent():
            raise Undecided
        match node:
            case Op("^", (Quantity(definition=Op("sqrt", (square,))), Num(power))) if self.noisy and power % 2 == 0:
                return self.value(square ** (power / 2), rows)  # s² has moments here, though s has none
            case Op("sum", (body, Symbol(index))):
                return sum((self.value(body, {**rows, index: at}) for at in range(1, self.n + 1)), Fraction(0))
            case Op("E", (inner,)):
                return self.mean(self.random.value(inner, rows))
            case Op("Var" | "Cov", args):
                one, other = (self.random.value(arg, rows) for arg in (args[0], args[-1]))
                return self.mean((one + -1 * self.mean(one)) * transposed(other))
            case Op("partial", (body, variable)):
                return self.derivative(body, variable, rows)
            case Op("sqrt" | "abs" | "ln" | "exp" as name, (inner,)):
                return _function(name, self.value(inner, rows))
            case Op(name, args) if name in _OPERATIONS:
                return _OPERATIONS[name](*(self.value(arg, rows) for arg in args))
        raise Undecided

    def mean(self, value: Value) -> Value:
        moment = normal_moment if self.model.assumes("normality") else skewed_moment
        return grid((c.mean(moment) if isinstance(c, Random) else c for c in cells) for cells in rows_in(value))

    def derivative(self, body: Term, variable: Term, rows: Rows) -> Value:
        if isinstance(variable, Op) and variable == variable.args[0] ** 2:
            return self.derivative(body, variable.args[0], rows) * _inverse(2 * self.value(variable.args[0]))
        if not is_variable(variable):
            raise Undecided
        point = cells_in(self.value(variable))

        def moved(place: int, step: Fraction) -> Value:
            there = grid([cell + step * (at == place)] for at, cell in enumerate(point))
            return replace(self, pinned={**self.pinned, variable: there}).value(body, rows)

        slopes = [(moved(place, STEP) + -1 * moved(place, -STEP)) * (1 / (2 * STEP)) for place in range(len(point))]
        return slopes[0] if len(slopes) == 1 else grid([slope] for slope in slopes)

    def breach(self, relation: Op, rows: Rows) -> tuple[Value, Value] | None:
        """The two sides that are not related as it says, if there are such."""
        for pair in pairs(relation):
            left, right = (self.value(side, rows) for side in pair.args)
            if not related(pair.op, left, right):
                return left, right
        return None
