"""What can be read off a Term without working it out: its parts, its rows, its shape, and whether it is random."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from itertools import islice
from operator import mul
from typing import TypeAlias

from derive.printing import unicode
from derive.term import RELATIONS, Index, Num, Op, Quantity, Symbol, Term, is_op, term

Shape: TypeAlias = tuple[str, str]
SCALAR: Shape = ("1", "1")
MOMENTS = ("E", "Var", "Cov")
ESTIMATES = ("b0", "b1", "b")  # under a derivative these are free variables, not their formulas
RESPONSES = ("y", "Y")
PARAMETERS = ("beta0", "beta1", "beta2", "beta", "sigma")
_FIXED = (*PARAMETERS, "n", "p", "k", "pi", "x", "x2", "X", "h", "I", "ones", "u", "basis", "first", "row")


class Undecided(Exception):
    """The question lies outside what a judge can settle."""


class ShapeError(Undecided):
    """Matrices whose sizes do not fit. The message says which."""


@dataclass(frozen=True)
class Arbitrary(Symbol):
    """A constant that may have any value."""

    def at(self, index: Index) -> Symbol:
        return replace(self, index=index)


def identity(size: str) -> Symbol:
    return Symbol("I", r"\mathbf{I}", shape=(size, size))


def product(factors: Iterable[Term]) -> Term:
    first, *rest = list(factors) or [term(1)]
    return reduce(mul, rest, first)


def factors_of(node: Term) -> tuple[Term, ...]:
    if isinstance(node, Op) and node.op == "*":
        return factors_of(node.args[0]) + factors_of(node.args[1])
    return (node,)


def arguments(node: Op) -> tuple[Term, ...]:
    """Those that have a value, as the index of a sum has not."""
    return node.args[:1] if node.op == "sum" else node.args


def subterms(node: Term) -> Iterator[Term]:
    yield node
    if isinstance(node, Op):
        for arg in arguments(node):
            yield from subterms(arg)


def is_larger(node: Term, parts: int) -> bool:
    """Found without walking the whole, which may be vast where one part is used in many places."""
    return any(islice(subterms(node), parts, None))


@lru_cache(maxsize=8192)
def letters(node: Term) -> frozenset[Symbol]:
    """Every symbol of the term, and of the definitions behind it."""
    if isinstance(node, Op):
        return frozenset().union(*map(letters, arguments(node)))
    behind = letters(node.definition) if isinstance(node, Quantity) else frozenset()
    return behind | {node} if isinstance(node, Symbol) else behind


def rows_of(node: Term) -> tuple[str | int, ...]:
    """The indices that no sum binds, in the order of their first use."""
    if isinstance(node, Op):
        bound = node.args[1].name if node.op == "sum" and isinstance(node.args[1], Symbol) else None
        return tuple(dict.fromkeys(row for arg in arguments(node) for row in rows_of(arg) if row != bound))
    return (node.index,) if isinstance(node, Symbol) and node.index is not None else ()


@lru_cache(maxsize=8192)
def is_random(node: Term) -> bool:
    """Whether it may vary from sample to sample. A symbol that is not known to be fixed may."""
    if isinstance(node, Quantity):
        return is_random(node.definition)
    if isinstance(node, Symbol):
        return not isinstance(node, Arbitrary) and node.name not in _FIXED
    return isinstance(node, Op) and node.op not in MOMENTS and any(map(is_random, arguments(node)))


def is_variable(node: Term) -> bool:
    """Data and their summaries are tied to each other, so they cannot be varied one at a time."""
    if not isinstance(node, Symbol) or node.index is not None:
        return False
    return isinstance(node, Arbitrary) or node.name in (*PARAMETERS, *ESTIMATES, "sigma2_ml")


def _misfit(node: Term, why: str, *parts: Term) -> ShapeError:
    sizes = " and ".join(f"{unicode(part)} is {'×'.join(shape_of(part))}" for part in parts)
    return ShapeError(f"in {unicode(node)}, {sizes}: {why}")


def _common_shape(node: Op) -> Shape:
    first, *rest = [arg for arg in node.args if arg != term(0)] or node.args  # 0 has any size
    for other in rest:
        if shape_of(other) != shape_of(first):
            raise _misfit(node, "their sizes must agree", first, other)
    if node.op not in ("+", "-", "=", "!=") and shape_of(first) != SCALAR:
        raise _misfit(node, "it must be a number", first)
    return shape_of(first)


@lru_cache(maxsize=8192)
def shape_of(node: Term) -> Shape:
    """Rows and columns. A 1×1 matrix is a number."""
    if not isinstance(node, Op):
        return (node.shape if isinstance(node, Symbol) else None) or SCALAR
    shapes = [shape_of(arg) for arg in node.args]
    (rows, columns), last = shapes[0], shapes[-1]
    match node.op:
        case "*" if SCALAR in shapes:
            return last if shapes[0] == SCALAR else shapes[0]
        case "*" if columns != last[0]:
            raise _misfit(node, "they cannot be multiplied", *node.args)
        case "*":
            return rows, last[1]
        case "/" | "^" if last != SCALAR:
            raise _misfit(node, "it must be a number", node.args[1])
        case "^" | "inv" | "tr" | "det" if rows != columns:
            raise _misfit(node, "it must be square", node.args[0])
        case "/" | "^" | "inv" | "neg" | "sum" | "E" | "~" | "N":
            return rows, columns
        case "tr" | "det":
            return SCALAR
        case "T":
            return columns, rows
        case "Var" | "Cov" if columns == last[1] == "1":
            return rows, last[0]
        case "partial" if SCALAR in shapes:
            return last if shapes[0] == SCALAR else shapes[0]
        case "Var" | "Cov" | "partial":
            raise Undecided
        case "row" if set(shapes) == {SCALAR}:
            return "1", str(len(shapes))
        case "matrix" if len(set(shapes)) == 1:
            return str(len(shapes)), columns
        case "row" | "matrix":
            raise Undecided
    return _common_shape(node)


def pairs(relation: Term) -> list[Op]:
    """a ≤ b ≤ c as a ≤ b and b ≤ c."""
    if not isinstance(relation, Op) or not is_op(relation, *RELATIONS):
        raise Undecided
    return [Op(relation.op, pair) for pair in zip(relation.args, relation.args[1:], strict=False)]


def is_square(node: Term) -> bool:
    """Whether its very form shows that it is never negative."""
    match node:
        case Num(value):
            return value >= 0
        case Op("^", (_, Num(power))):
            return power % 2 == 0 and shape_of(node) == SCALAR
        case Op("*", (Op("T", (left,)), right)) if left == right:
            return shape_of(node) == SCALAR
        case Op("*", (left, Op("T", (right,)))) if left == right:
            return shape_of(node) == SCALAR
        case Op("Var" | "abs" | "sqrt"):
            return shape_of(node) == SCALAR
        case Op("+" | "*" | "/" | "sum"):
            return all(map(is_square, arguments(node)))
    return False
