"""How far Σ, √, a function and / reach along a product that has no brackets to say."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from derive.reader.choices import Choices
from derive.reader.tokens import TIGHT, Token
from derive.reader.typed import Unreadable
from derive.structure import factors_of
from derive.term import Op, Sum, Symbol, Term, is_op, op, reindex, term

_ONE = term(1)


@dataclass(frozen=True)
class Factor:
    term: Term
    joint: str  # "*", "/", or "" for one that is just written beside the last
    first: Token
    inside: Term | None = None  # what its brackets hold, if it has them
    wrap: Callable[[Term], Term] = lambda inside: inside  # the powers and primes that follow those brackets


def free_indices(node: Term) -> frozenset[str]:
    if isinstance(node, Op):
        if node.op in ("sum", "prod") and isinstance(bound := node.args[1], Symbol):
            return free_indices(node.args[0]) - {bound.name}
        return frozenset().union(*map(free_indices, node.args))
    return frozenset([node.index] if isinstance(node, Symbol) and isinstance(node.index, str) else [])


def _beside(factors: Sequence[Factor]) -> int:
    """How many factors are written side by side, before any sign or further operator."""
    return 1 + len(list(takewhile(lambda factor: not factor.joint and factor.first.kind != "PREFIX", factors[1:])))


def multiplied(factors: Sequence[Factor], choose: Choices) -> Term:
    """From left to right, except that a/bc may be a/(bc)."""
    product, rest = factors[0].term, factors[1:]
    while rest:
        count = 1
        if rest[0].joint == "/" and len(rest) > 1 and _may_be_below(product, rest[0], rest[1]):
            below = 1 + len(list(takewhile(lambda factor: not factor.joint, rest[1:])))
            before_sum = next((at for at in range(1, below) if is_op(rest[at].term, "sum")), below)
            count = choose(("over", rest[0].term, rest[1].term), 1, *sorted({before_sum, below} - {1}))
        factor = multiplied([replace(rest[0], joint=""), *rest[1:count]], choose)
        product, rest = op(rest[0].joint or "*", product, factor), rest[count:]
    return product


def _may_be_below(top: Term, divisor: Factor, following: Factor) -> bool:
    if following.joint or following.first.kind == "FRAC" or is_op(following.term, "matrix"):
        return False
    is_letter = following.first.kind == "LETTER" or following.first.text == "√"
    if top == _ONE or is_op(top, "neg"):  # 1/n Σx
        return is_letter and following.first.gap == TIGHT
    return is_letter or following.first.gap == TIGHT


def _only_index(factors: Sequence[Factor]) -> str:
    """A bare Σ runs over i, unless all that follows it is indexed by another letter."""
    indices = frozenset().union(*(free_indices(factor.term) for factor in factors))
    return "i" if not indices or "i" in indices else min(indices)


def _over(name: str, body: Term, limits: str, place: int) -> Term:
    """`limits` is i, j≠i or i<j."""
    index, other = limits[0], limits[-1]
    if limits[1:2] not in ("≠", "<"):
        return op(name, body, Symbol(limits, limits))
    if "<" in limits and _sorted(body) != _sorted(
        reindex(reindex(reindex(body, index, "?"), other, index), "?", other)
    ):
        raise Unreadable(place, "a sum over all the observations, or over pairs of a term that is symmetric in them")
    others = Sum(body, "j") - reindex(body, "j", "i")
    return others if limits == "j≠i" else Sum(others) / 2 if "<" in limits else Sum(others)


def _sorted(node: Term) -> object:
    """The same for terms that differ only in the order of their factors."""
    if not isinstance(node, Op):
        return repr(node)
    parts = factors_of(node) if node.op == "*" else node.args
    keys = [str(_sorted(part)) for part in parts]
    return node.op, sorted(keys) if node.op in ("*", "Cov") else keys


@dataclass(frozen=True)
class Reach:
    """Applies an operator to the factors after it, and gives back the result with the factors left over."""

    choose: Choices
    calls: bool  # the line writes a power inside a function's brackets, as f((a - b)^2), so f(a - b)^2 may differ
    brackets_roots: bool  # it puts a long radicand in brackets, so one without them is short

    def summed(self, operator: Token, limits: str, factors: Sequence[Factor]) -> tuple[Term, Sequence[Factor]]:
        name, head = "sum" if operator.text[0] == "Σ" else "prod", factors[0]
        limits = limits or _only_index(factors)
        bound = {limits[0], limits[-1]} if limits[1:2] in ("≠", "<") else {limits}
        count = max(
            (at for at, factor in enumerate(factors, 1) if bound & free_indices(factor.term)), default=_beside(factors)
        )
        is_call = operator.is_spelt and head.inside is not None and head.first.gap == TIGHT
        stops = [at for at in range(1, count) if factors[at].joint == "/" or (at == 1 and is_call and factors[1].joint)]
        if stops:
            count = self.choose(("short sum", head.term, factors[count - 1].term), count, stops[0])
        if head.inside is not None and head.inside != head.term and count == 1:
            is_grouping = is_op(head.inside, "+", "-")
            in_doubt = (
                is_call and self.calls if is_grouping else is_call or (operator.text == "Σ" and self.is_lone(head))
            )
            if in_doubt and self.choose(("power", name, head.term), False, True):
                return head.wrap(_over(name, head.inside, limits, operator.place)), factors[1:]
        return _over(name, multiplied(factors[:count], self.choose), limits, operator.place), factors[count:]

    @staticmethod
    def is_lone(head: Factor) -> bool:
        return isinstance(head.inside, Symbol) and head.first.kind != "LBRACE"

    def applied(
        self, name: str, apply: Callable[[Term], Term], factors: Sequence[Factor]
    ) -> tuple[Term, Sequence[Factor]]:
        head, count = factors[0], _beside(factors)
        if head.inside is None:
            if name == "sqrt":
                count = self.under_root(factors)
            return apply(multiplied(factors[:count], self.choose)), factors[count:]
        if name == "E" and is_op(head.inside, "+", "-") and head.first.kind != "LBRACE":
            if count > 1 and is_op(factors[1].inside or _ONE, "+", "-"):  # E(a - b)(c - d)
                if self.choose(("function", head.term, factors[1].term), True, False):
                    return apply(head.term * factors[1].term), factors[2:]
            elif head.term != head.inside and (not self.calls or self.choose(("power", name, head.term), True, False)):
                return apply(head.term), factors[1:]
        return head.wrap(apply(head.inside)), factors[1:]

    def under_root(self, factors: Sequence[Factor]) -> int:
        if (
            len(factors) == 1
            or self.brackets_roots
            or (factors[1].first.kind == "PREFIX" and not is_op(factors[0].term, "sum"))
        ):
            return 1
        return 1 if factors[1].first.text == "√" else self.choose(("root", factors[0].term, factors[1].term), 1, 2)
