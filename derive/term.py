"""A formula as a small frozen tree that keeps the order its author wrote."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache, wraps
from typing import Self, TypeAlias, TypeVar, TypeVarTuple

Index: TypeAlias = str | int | None  # a running letter, a row (0 is the new point), or none
Operand: TypeAlias = "Term | int | Fraction"
Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")
_MOST_REMEMBERED = 8192


def remembered(function: Callable[[*Arguments], Result]) -> Callable[[*Arguments], Result]:
    """Cached by the identity of its arguments, since Terms that are equal may be spelt differently."""
    results: dict[tuple[int, ...], tuple[Result, object]] = {}

    @wraps(function)
    def recall(*args: *Arguments) -> Result:
        if (entry := results.get(key := tuple(map(id, args)))) is None:
            if len(results) >= _MOST_REMEMBERED:
                results.clear()
            entry = results[key] = function(*args), args  # kept alive, so that nothing else takes their ids
        return entry[0]

    return recall


class Term:
    """Python's operators build the tree; nothing is ever simplified."""

    known_as = ""  # its name, once `name_of` has been asked for it

    def __add__(self, other: Operand) -> Op:
        return op("+", self, other)

    def __radd__(self, other: Operand) -> Op:
        return op("+", other, self)

    def __sub__(self, other: Operand) -> Op:
        return op("-", self, other)

    def __rsub__(self, other: Operand) -> Op:
        return op("-", other, self)

    def __mul__(self, other: Operand) -> Op:
        return op("*", self, other)

    def __rmul__(self, other: Operand) -> Op:
        return op("*", other, self)

    def __truediv__(self, other: Operand) -> Op:
        return op("/", self, other)

    def __rtruediv__(self, other: Operand) -> Op:
        return op("/", other, self)

    def __pow__(self, other: Operand) -> Op:
        return op("^", self, other)

    def __neg__(self) -> Op:
        return op("neg", self)

    @property
    def T(self) -> Op:
        return op("T", self)


@dataclass(frozen=True)
class Num(Term):
    """An exact number, with the digits that stand for it in print."""

    value: Fraction
    text: str = field(default="", compare=False)

    def __hash__(self) -> int:
        return hash(self.value.numerator)  # a Fraction's own hash takes a modular inverse


@dataclass(frozen=True)
class Symbol(Term):
    """A letter. `name` is how a student types it; a `#` in `tex` marks the place of the index."""

    name: str
    tex: str = field(compare=False)
    index: Index = None
    shape: tuple[str, str] | None = None  # rows and columns of a matrix, as in ("n", "p")

    def __hash__(self) -> int:
        return hash(self.name) ^ hash(self.index)

    def at(self, index: Index) -> Symbol:
        """The same thing for another observation."""
        return symbol(self.name, self.tex, index, self.shape)


@dataclass(frozen=True)
class Quantity(Symbol):
    """A letter that stands for a formula."""

    definition: Term = field(kw_only=True, repr=False)
    __hash__ = Symbol.__hash__

    def at(self, index: Index) -> Self:
        if index == self.index:
            return self
        if index not in self._elsewhere:
            self._elsewhere[index] = replace(self, index=index, definition=reindex(self.definition, self.index, index))
        return self._elsewhere[index]

    @cached_property
    def _elsewhere(self) -> dict[Index, Self]:
        return {}


@dataclass(frozen=True)
class Op(Term):
    """An operation, function or relation applied to its arguments."""

    op: str
    args: tuple[Term, ...]
    _hash = 0

    def __hash__(self) -> int:
        """Worked out once, as a tree is looked up far more often than it is built."""
        if not self._hash:
            object.__setattr__(self, "_hash", hash((self.op, self.args)))
        return self._hash

    def __reduce__(self) -> tuple[type[Op], tuple[str, tuple[Term, ...]]]:
        return Op, (self.op, self.args)  # without the hash, which differs between processes

    @cached_property
    def operands(self) -> tuple[Term, ...]:
        if self.op == "sum":
            return (self,)
        return tuple(dict.fromkeys(operand for arg in self.args for operand in operands(arg)))


def term(value: Operand) -> Term:
    return value if isinstance(value, Term) else _number(value)


@lru_cache(maxsize=256)
def _number(value: int | Fraction) -> Num:
    return Num(Fraction(value))


@lru_cache(maxsize=4096)
def symbol(name: str, tex: str, index: Index = None, shape: tuple[str, str] | None = None) -> Symbol:
    """The same object each time, so that what is `remembered` of it holds for every student."""
    return Symbol(name, tex, index, shape)


@remembered
def op(name: str, *args: Operand) -> Op:
    return Op(name, tuple(map(term, args)))


def define(
    name: str, tex: str, definition: Term, index: Index = None, shape: tuple[str, str] | None = None
) -> Quantity:
    return Quantity(name, tex, index, shape, definition=definition)


def Sum(body: Operand, over: str = "i") -> Op:
    """The sum over all n observations."""
    return op("sum", body, symbol(over, over))


def Partial(body: Operand, variable: Term) -> Op:
    return op("partial", body, variable)


def Matrix(rows: Iterable[Iterable[Operand]]) -> Op:
    """A matrix written out in full."""
    return op("matrix", *(op("row", *row) for row in rows))


def total(terms: Iterable[Term]) -> Term:
    """a + b + c, written out."""
    first, *rest = terms
    return sum(rest, first)


def _function(name: str) -> Callable[..., Op]:
    return lambda *args: op(name, *args)


sqrt, Abs, ln, exp = map(_function, ("sqrt", "abs", "ln", "exp"))
E, Var, Cov = map(_function, ("E", "Var", "Cov"))
inv, tr, det = map(_function, ("inv", "tr", "det"))
RELATIONS = ("=", "!=", "<", "<=", ">", ">=", "~")
Eq, Ne, Lt, Le, Gt, Ge, Follows = map(_function, RELATIONS)


def is_op(node: Term, *names: str) -> bool:
    return isinstance(node, Op) and node.op in names


def reindex(node: Term, old: Index, new: Index) -> Term:
    """Rename a free index. A sum over the old one binds it, and is left alone."""
    match node:
        case Symbol() if node.index == old and old is not None:
            return node.at(new)
        case Op("sum", (_, Symbol(bound))) if bound == old:
            return node
        case Op("sum", (body, Symbol(bound))) if bound == new:
            fresh = bound + "'"  # or the sum would capture the new index
            return Sum(reindex(reindex(body, bound, fresh), old, new), fresh)
        case Op(name, args):
            return Op(name, tuple(reindex(arg, old, new) for arg in args))
    return node


def substitute(node: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace whole subtrees, outermost first."""
    if node in replacements:
        return replacements[node]
    if isinstance(node, Op):
        return Op(node.op, tuple(substitute(arg, replacements) for arg in node.args))
    return node


def operands(node: Term) -> tuple[Term, ...]:
    """What a calculator must be handed to work the formula out: its letters and its totals, each once."""
    return node.operands if isinstance(node, Op) else () if isinstance(node, Num) else (node,)
