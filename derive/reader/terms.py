"""Build the Term that a parsed side stands for, under one set of choices."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, reduce
from itertools import pairwise

from derive.formulas import matrix, multiple, simple
from derive.formulas.simple import n, sigma
from derive.reader.characters import BOLD, HAT
from derive.reader.choices import Choices
from derive.reader.grammar import Branch, Tree
from derive.reader.products import DIFFERENTIAL, Factor, Reach, differentiated, free_indices, multiplied
from derive.reader.tokens import OPENING, TIGHT, Letter, Token
from derive.reader.typed import Unreadable
from derive.reader.vocabulary import OWN, Vocabulary
from derive.structure import arguments, letters
from derive.term import (
    Abs,
    Cov,
    E,
    Matrix,
    Num,
    Op,
    Quantity,
    Sum,
    Symbol,
    Term,
    Var,
    exp,
    inv,
    is_op,
    op,
    sqrt,
    substitute,
    term,
)

MAX_EXPONENT, MAX_DIGITS = 16, 18
TWINS: dict[Term, Term] = {simple.beta0: simple.b0, simple.beta1: simple.b1, multiple.beta: multiple.b}
_FUNCTIONS = {"v": "Var", "var": "Var", "cov": "Cov", "cor": "corr", "trace": "tr", "solve": "inv", "log": "ln"}
_FUNCTIONS |= {"transpose": "T", "avg": "mean", "√": "sqrt", "e": "E", "n": "N", "ⓣ": "t", "ⓧ": "chi2"}
_ARITY = {"Cov": (1, 2), "corr": (2,), "N": (2,)}


def _first(tree: Tree) -> Token:
    return tree if isinstance(tree, Token) else _first(tree.children[0])


def _signed(sign: Token | None, node: Term) -> Term:
    return -node if sign and sign.text == "-" else node


def _parts(children: Sequence[Tree]) -> list[Branch]:
    return [child for child in children if isinstance(child, Branch)]


def mean(node: Term) -> Term:
    return {simple.x: simple.xbar, simple.y: simple.ybar}.get(node, Sum(node) / n)  # type: ignore[call-overload, no-any-return]


@dataclass(frozen=True)
class Builder:
    vocabulary: Vocabulary
    choose: Choices
    in_sum: bool = False

    def __call__(self, tree: Tree) -> Term:
        match tree:
            case Token("NUMBER"):
                return self.number(tree)
            case Token("PARTIAL"):
                return DIFFERENTIAL
            case Token():
                return self.vocabulary.meaning(tree.letter, self.choose, self.in_sum)
            case Branch("sum", children):
                return self.sum(children)
            case Branch("product"):
                return multiplied(differentiated(self.factors(tree), self.choose), self.choose)
            case Branch("fraction", (_, top, bottom)) if _leads(top) and _leads(bottom):
                return self(Branch("product", (tree,)))
            case Branch("fraction", (_, top, bottom)):
                return self(top) / self(bottom)
            case Branch("group"):
                return self.group(tree)
        return self.factor(tree, "").term

    def number(self, token: Token) -> Term:
        if token.text[0] == "1" and (BOLD in token.text or "_" in token.text):
            return matrix.ones
        digits = token.text.partition(BOLD)[0]
        if len(digits) > MAX_DIGITS:
            raise Unreadable(token.place, f"a number of at most {MAX_DIGITS} digits")
        return Num(Fraction(digits), digits if "." in digits else "")

    def sum(self, children: Sequence[Tree]) -> Term:
        total: Term | None = None
        signs: list[Token] = []
        for child in children:
            if isinstance(child, Token):
                signs.append(child)
                continue
            addend = _signed(signs[-1], self(child)) if len(signs) == 2 or (signs and total is None) else self(child)
            total = addend if total is None else self.added(total, signs[0].text, addend, child is children[-1])
            signs = []
        assert total is not None
        return total

    def added(self, total: Term, sign: str, addend: Term, is_last: bool) -> Term:
        """Σa - b is (Σa) - b, unless b has an index that only the Σ could bind."""
        whole = op(sign, total, addend)
        if is_last and free_indices(whole) and (reached := _under_one_sum(whole)) is not None:
            return self.choose(("long sum", whole), whole, reached)
        return whole

    def group(self, tree: Branch) -> Term:
        opening = _first(tree)
        rows = [[self(cell) for cell in _parts(row.children)] for row in _parts(tree.children)]
        if len(rows) == 1 and all(is_op(cell, "matrix") and len(arguments(cell)) == 1 for cell in rows[0]):  # type: ignore[arg-type]
            return op("matrix", *(cell.args[0] for cell in rows[0]))  # type: ignore[attr-defined]
        if len({len(row) for row in rows}) > 1:
            raise Unreadable(opening.place, "a matrix whose rows are all of one length")
        inside = rows[0][0] if len(rows) == len(rows[0]) == 1 else Matrix(rows)
        if opening.kind != "LBAR":
            return inside
        if opening.text == "‖":
            return sqrt(inside.T * inside)
        return Abs(inside)

    def power(self, base: Term, exponent: Term, place: int) -> Term:
        match base, exponent:
            case _, Num(value) | Op("neg", (Num(value),)) if value > MAX_EXPONENT:
                raise Unreadable(place, f"an exponent of at most {MAX_EXPONENT}")
            case Op("sqrt", (Quantity() | Op("*", (Op("T"), _)) as square,)), Num(value) if value == 2:
                if not isinstance(square, Quantity) or "2" in square.name:
                    return square  # R², and ‖e‖²
            case Symbol("e"), _ if any(isinstance(part, Symbol) and part != n for part in letters(exponent)):
                return exp(exponent)
            case _, Op("neg", (Num(value),)) if value == 1:
                return inv(base)
        return base**exponent

    def factor(self, tree: Tree, joint: str) -> Factor:
        wrap: Callable[[Term], Term]
        match tree:
            case Branch("power", (Branch("power"), Token(place=place), *_)):
                raise Unreadable(place, "brackets, to say which power is taken first")
            case Branch("power", (base, Token(place=place), *sign, power)):
                exponent = _signed(_first(sign[0]) if sign else None, self(power))
                inner, wrap = self.factor(base, joint), lambda inside: self.power(inside, exponent, place)
            case Branch("transpose", (base, _)):
                inner = replace(self, in_sum=False).factor(base, joint)
                wrap = lambda inside: (matrix.ones if inside == term(1) else inside).T  # noqa: E731
            case _:
                node = self(tree)
                is_bracket = isinstance(tree, Branch) and tree.rule == "group" and _first(tree).kind != "LBAR"
                return Factor(node, joint, _first(tree), node if is_bracket else None)
        return replace(inner, term=wrap(inner.term), wrap=lambda inside: wrap(inner.wrap(inside)))

    def factors(self, product: Branch) -> list[Factor]:
        """Left to right to build them, then right to left to give each operator what it reaches."""
        items: list[Factor] = []
        builder, joint, sign = self, "", None
        for child in _spliced(product.children):
            if isinstance(child, Token) and child.kind == "JOINT":
                joint = "/" if child.text == "/" else "*"
            elif isinstance(child, Token) and child.kind == "SIGN":
                sign = child
            else:
                is_operator = isinstance(child, Token) and child.kind == "PREFIX"
                item = Factor(DIFFERENTIAL, joint, _first(child)) if is_operator else builder.factor(child, joint)
                if sign and sign.text == "-":
                    items.append(Factor(DIFFERENTIAL, joint, replace(sign, kind="PREFIX")))
                    item = replace(item, joint="")
                items.append(item)
                builder = replace(builder, in_sum=builder.in_sum or (is_operator and item.first.text[0] == "Σ"))
                joint, sign = "", None
        done: Sequence[Factor] = []
        for before, item in reversed(list(pairwise([None, *self.with_calls(items)]))):
            assert item is not None
            if item.first.kind == "PREFIX":
                node, done = self.operator(item.first, before, done)
                item = replace(item, term=node)
            done = [item, *done]
        return list(done)

    def with_calls(self, items: list[Factor]) -> list[Factor]:
        """Q(b0, b1) is Q at that point, and a 1 that ends a product of matrices is the column of ones."""
        found: list[Factor] = []
        for item, following in pairwise([*items, None]):
            assert item is not None
            last = found[-1].term if found else None
            if found and item.inside and not item.joint and (value := self.at_point(found[-1], item)) is not None:
                found[-1] = replace(found[-1], term=item.wrap(value))
                continue
            beside = last is not None and item.joint != "/" and found[-1].first.kind != "PREFIX"
            before_ones = following is not None and following.term == matrix.ones.T
            is_numerator = following is not None and following.joint == "/" and (item.joint or item.first.gap != TIGHT)
            if item.term == term(1) and self.vocabulary.has_matrices and (before_ones or (beside and not is_numerator)):
                item = replace(item, term=matrix.ones)
            found.append(item)
        return found

    def at_point(self, function: Factor, call: Factor) -> Term | None:
        assert call.inside is not None
        point = arguments(call.inside.args[0]) if is_op(call.inside, "matrix") else (call.inside,)  # type: ignore[attr-defined, arg-type]
        symbol = function.term
        if (
            not isinstance(symbol, Symbol)
            or function.first.kind != "LETTER"
            or (call.first.gap != TIGHT and len(point) < 2)
        ):
            return None
        if not all(place in TWINS or place in TWINS.values() or place in (sigma, sigma**2) for place in point):
            return None
        if function.first.letter.stem in ("S", "RSS") or symbol.name == "SSE":
            symbol = symbol if symbol.name.startswith(OWN) else self.vocabulary.meaning(Letter("Q"), self.choose, False)
        elif len(point) < 2 and function.first.letter.stem not in "QLlf":
            return None
        if not isinstance(symbol, Quantity):
            return symbol
        moves = {old: new for pair in TWINS.items() for old, new in (pair, pair[::-1]) if new in point}
        return replace(symbol, definition=substitute(symbol.definition, moves))

    @cached_property
    def reach(self) -> Reach:
        tokens = self.vocabulary.tokens
        brackets = ("LPAR", "LSQB")
        triples = zip(tokens, tokens[1:], tokens[2:], strict=False)
        calls = any(a.kind == "PREFIX" and b.kind in brackets and c.kind in brackets for a, b, c in triples)
        return Reach(self.choose, calls, any(a.text == "√" and b.kind in OPENING for a, b in pairwise(tokens)))

    def operator(self, token: Token, before: Factor | None, after: Sequence[Factor]) -> tuple[Term, Sequence[Factor]]:
        if token.text == "-":
            return -after[0].term, after[1:]
        if token.text[0] in "Σ∏":
            is_inner = before is not None and before.first.text[0] == "Σ" and "j" not in before.first.text
            return self.reach.summed(token, token.text[2:-1] or ("j" if is_inner else ""), after)
        written = token.text.rstrip(HAT + BOLD).lower()
        name = _FUNCTIONS.get(written, written)
        return self.reach.applied(
            token.text[0] if name in ("E", "sqrt") else name, lambda z: self.call(token, name, z), after
        )

    def call(self, token: Token, name: str, inside: Term) -> Term:
        cells = [cell for row in arguments(inside) for cell in arguments(row)] if is_op(inside, "matrix") else []  # type: ignore[arg-type]
        args = cells if name in _ARITY and cells else [inside]
        if len(args) not in _ARITY.get(name, (1,)):
            raise Unreadable(token.place, f"two arguments for {token.text}, with a comma between them")
        moment = Var(args[0]) if len(args) == 1 else Cov(*args)
        match name:
            case "Var" | "Cov" if HAT in token.text:
                return moment * self.vocabulary.named("MSE") / sigma**2
            case "Var" | "Cov":
                return self.of_sample(args[0], args[-1]) if self.is_about_sample else moment
            case "sd":
                return sqrt(self.of_sample(inside, inside) if self.is_about_sample else moment)
            case "se" if self.vocabulary.has("σ"):
                return sqrt(moment)
            case "se":
                known = {simple.b0: simple.se_b0, simple.b1: simple.se_b1}
                return known.get(inside) or sqrt(moment * self.vocabulary.named("MSE") / sigma**2)  # type: ignore[call-overload, no-any-return]
            case "corr" if (
                all(map(free_indices, args)) and len(free_indices(moment)) == 1 and not self.vocabulary.has("h")
            ):
                one, other = (arg - mean(arg) for arg in args)
                return Sum(one * other) / sqrt(Sum(one**2) * Sum(other**2))
            case "corr":
                return moment / sqrt(Var(args[0]) * Var(args[1]))
            case "mean":
                return mean(inside) if free_indices(inside) else E(inside)
            case "bias" if parameter := next((p for p, estimate in TWINS.items() if estimate == inside), None):
                return E(inside) - parameter
        return op(name, *args)

    @cached_property
    def is_about_sample(self) -> bool:
        """Cov(x, y)/Var(x) can only mean the sample's moments, since x is fixed."""
        tokens, vocabulary = self.vocabulary.tokens, self.vocabulary
        opened = (
            c
            for a, b, c in zip(tokens, tokens[1:], tokens[2:], strict=False)
            if a.kind == "PREFIX" and a.text[0] in "VvCcsS"
        )
        bare = any(token.letter == Letter("x") for token in opened) and not any(
            t.letter.subscript == "i" for t in tokens if t.letter.stem == "x" and not vocabulary.has("Σ")
        )
        return bare and not vocabulary.has("σ", "E", "ε", "0")

    def of_sample(self, one: Term, other: Term) -> Term:
        deviations = (one - mean(one)) ** 2 if one == other else (one - mean(one)) * (other - mean(other))
        return Sum(deviations) / self.choose(("divisor",), n - 1, n)


def _leads(tree: Tree) -> bool:
    """Whether a fraction's half begins with ∂."""
    inner = tree.children[1] if isinstance(tree, Branch) and tree.rule == "group" else tree
    first = inner
    while isinstance(first, Branch) and first.rule in ("row", "sum", "product", "power"):
        first = first.children[0]
    return isinstance(first, Token) and first.kind == "PARTIAL"


def _unbracketed(tree: Tree) -> Sequence[Tree]:
    match tree:
        case Branch("group", (_, Branch("row", (Branch("sum", (Branch("product", items),)),)), _)):
            return items
    return [tree]


def _spliced(children: Sequence[Tree]) -> list[Tree]:
    """A derivative as ∂Q/∂b, whether it was written as a fraction or as (∂Q)/(∂b) or as (∂/∂b)."""
    found: list[Tree] = []
    for child in children:
        match child:
            case Branch("fraction", (Token(place=place), top, bottom)) if _leads(top) and _leads(bottom):
                found += [*_unbracketed(top), Token("JOINT", "/", place), *_unbracketed(bottom)]
            case Branch("group") if _leads(child) and not _is_whole(inside := _unbracketed(child)):
                found += inside
            case _:
                found.append(child)
    return found


def _is_whole(items: Sequence[Tree]) -> bool:
    """Whether these are a derivative together with what it differentiates."""
    kinds = [_first(item).kind for item in items]
    return len(items) == 1 or ("JOINT" in kinds and (kinds[1] != "JOINT" or len(kinds) > 4))


def _under_one_sum(node: Term) -> Term | None:
    """(Σa) - b - c as Σ(a - b - c), if it has that form."""
    tail: list[tuple[str, Term]] = []
    while isinstance(node, Op) and node.op in ("+", "-"):
        node, tail = node.args[0], [(node.op, node.args[1]), *tail]
    if not isinstance(node, Op) or node.op != "sum":
        return None
    return op("sum", reduce(lambda total, addend: op(addend[0], total, addend[1]), tail, node.args[0]), node.args[1])
