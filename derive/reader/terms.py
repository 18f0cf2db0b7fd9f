"""Build the Term that a parsed side stands for, under one set of choices."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial

from derive.formulas.matrix import ones
from derive.formulas.simple import n, sigma
from derive.reader.characters import BAR, BOLD
from derive.reader.choices import Choices
from derive.reader.derivatives import DIFFERENTIAL, differentiated, is_derivative, spliced
from derive.reader.functions import called, function_name, listed
from derive.reader.grammar import Branch, Tree, first_token
from derive.reader.lexicon import ESTIMATE_OF, OWN
from derive.reader.products import Factor, Reach, free_indices, multiplied
from derive.reader.tokens import TIGHT, Letter, Token
from derive.reader.typed import Unreadable
from derive.reader.vocabulary import Vocabulary
from derive.structure import is_larger, letters
from derive.term import Abs, Matrix, Num, Op, Quantity, Symbol, Term, exp, inv, op, sqrt, substitute, term

MAX_EXPONENT, MAX_DIGITS, MAX_PARTS = 16, 18, 1000
_ONE = term(1)
_VARIABLES = (*ESTIMATE_OF, *ESTIMATE_OF.values(), sigma, sigma**2)


def _parts(tree: Branch) -> list[Branch]:
    return [child for child in tree.children if isinstance(child, Branch)]


def _is_signed_group(tree: Tree) -> bool:
    """LaTeX prints a {+ b} as a sum, but in plain text it would be a product."""
    match tree:
        case Branch("group", (Token("LBRACE"), inside, *_)):
            return first_token(inside).kind == "SIGN"
    return False


def _followed(token: Token) -> Letter:
    """y_n or ε_{i-1} would pass for a constant that has nothing to do with the data."""
    letter = token.letter
    odd_row = r"n|n-\d|[ij][-+]\d" + r"|\d\d" * (letter.stem != "h")
    if letter.stem in tuple("xXyYeεh") and BAR not in letter.accents and re.fullmatch(odd_row, letter.subscript):
        raise Unreadable(token.place, "a row that I can follow: i, j, one digit, or 0 for a new point")
    return letter


def _number(token: Token) -> Term:
    if token.text[0] == "1" and (BOLD in token.text or "_" in token.text):
        return ones
    digits = token.text.partition(BOLD)[0]
    if len(digits) > MAX_DIGITS:
        raise Unreadable(token.place, f"a number of at most {MAX_DIGITS} digits")
    return Num(Fraction(digits), digits if "." in digits and digits.isascii() else "")


def _raised(base: Term, exponent: Term, place: int) -> Term:
    match base, exponent:
        case _, Num(value) | Op("neg", (Num(value),)) if value > MAX_EXPONENT:
            raise Unreadable(place, f"an exponent of at most {MAX_EXPONENT}")
        case Op("sqrt", (Quantity(name) as square,)), Num(value) if value == 2 and "2" in name:
            return square  # R² is one symbol
        case Op("sqrt", (Op("*", (Op("T"), _)) as square,)), Num(value) if value == 2:
            return square  # ‖e‖²
        case Symbol("e"), _ if letters(exponent) - {n}:
            return exp(exponent)
        case _, Op("neg", (Num(value),)) if value == 1:
            return inv(base)
    return base**exponent


def _transposed(base: Term) -> Term:
    return (ones if base == _ONE else base).T


def _under_one_sum(node: Term) -> Op | None:
    """(Σa) - b - c as Σ(a - b - c), if it has that form."""
    match node:
        case Op("+" | "-" as sign, (left, right)) if reached := _under_one_sum(left):
            return op("sum", op(sign, reached.args[0], right), reached.args[1])
    return node if isinstance(node, Op) and node.op == "sum" else None


@dataclass(frozen=True)
class Builder:
    vocabulary: Vocabulary
    choose: Choices
    in_sum: bool = False

    def __call__(self, tree: Tree) -> Term:
        match tree:
            case Token("NUMBER"):
                return _number(tree)
            case Token("PARTIAL"):
                return DIFFERENTIAL
            case Token():
                return self.vocabulary.meaning(_followed(tree), self.choose, self.in_sum)
            case Branch("sum"):
                return self.sum(tree)
            case Branch("product"):
                return multiplied(differentiated(self.factors(tree), self.choose), self.choose)
            case Branch("fraction", (_, top, bottom)):
                return self(Branch("product", (tree,))) if is_derivative(top, bottom) else self(top) / self(bottom)
            case Branch("group"):
                return self.group(tree)
        return self.factor(tree, "").term

    def sum(self, tree: Branch) -> Term:
        """Σa - b is (Σa) - b, unless b has an index that only the Σ could bind."""
        total: Term | None = None
        signs = ""
        for child in tree.children:
            if isinstance(child, Token):
                signs += child.text
                continue
            addend = -self(child) if signs[total is not None :] == "-" else self(child)
            total, signs = addend if total is None else op(signs[0], total, addend), ""
        assert total is not None
        reached = _under_one_sum(total) if free_indices(total) and len(_parts(tree)) > 1 else None
        return self.choose(("long sum", total), total, reached) if reached else total

    def group(self, tree: Branch) -> Term:
        opening = first_token(tree)
        rows = [[self(cell) for cell in _parts(row)] for row in _parts(tree)]
        if len(rows) == 1 and all(Matrix([listed(cell)]) == cell for cell in rows[0]):
            rows = [listed(cell) for cell in rows[0]]  # [[a, b], [c, d]]
        if len({len(row) for row in rows}) > 1:
            raise Unreadable(opening.place, "a matrix whose rows are all of one length")
        inside = rows[0][0] if len(rows) == len(rows[0]) == 1 else Matrix(rows)
        return {"‖": sqrt(inside.T * inside), "|": Abs(inside)}.get(opening.text, inside)

    def factor(self, tree: Tree, joint: str) -> Factor:
        wrap: Callable[[Term], Term]
        match tree:
            case Branch("power", (Branch("power"), Token(place=place), *_)):
                raise Unreadable(place, "brackets, to say which power is taken first")
            case Branch("power", (base, Token(place=place), *sign, power)):
                exponent = -self(power) if sign and first_token(sign[0]).text == "-" else self(power)
                inner, wrap = self.factor(base, joint), partial(_raised, exponent=exponent, place=place)
            case Branch("transpose", (base, _)):
                inner, wrap = replace(self, in_sum=False).factor(base, joint), _transposed
            case _:
                node, first = self(tree), first_token(tree)
                return Factor(node, joint, first, node if first.kind in ("LPAR", "LSQB", "LBRACE") else None)
        return replace(inner, term=wrap(inner.term), wrap=lambda inside: wrap(inner.wrap(inside)))

    def items(self, product: Branch) -> list[Factor]:
        """Its factors, with each operator among them as a factor whose term is yet to come."""
        found: list[Factor] = []
        builder, joint = self, ""
        for child in spliced(product.children):
            if isinstance(child, Token) and child.kind == "JOINT":
                joint = "/" if child.text == "/" else "*"
            elif isinstance(child, Token) and child.kind in ("SIGN", "PREFIX"):
                found.append(Factor(_ONE, joint, replace(child, kind="PREFIX")))
                builder, joint = replace(builder, in_sum=builder.in_sum or child.text[0] == "Σ"), ""
            elif found and not joint and found[-1].first.kind != "PREFIX" and _is_signed_group(child):
                raise Unreadable(
                    first_token(child).place, "the sign outside the braces, or round brackets for a factor"
                )
            elif found and not joint and (value := self.at_point(found[-1], child)):
                found[-1] = replace(found[-1], term=value)
            else:
                found.append(builder.factor(child, joint))
                joint = ""
        return found

    def factors(self, product: Branch) -> Sequence[Factor]:
        """From right to left, so that each operator is given what it reaches."""
        items = self.items(product)
        done: Sequence[Factor] = []
        for at, item in reversed(list(enumerate(items))):
            before = items[at - 1] if at else None
            if item.first.kind == "PREFIX":
                node, done = self.operator(item.first, before, done)
                item = replace(item, term=node)
            elif item.term == _ONE and self.vocabulary.has_matrices and _is_ones(item, before, done):
                item = replace(item, term=ones)
            if item.first.kind != "LETTER" and is_larger(item.term, MAX_PARTS):
                raise Unreadable(item.first.place, "fewer functions inside one another")
            done = [item, *done]
        return done

    def at_point(self, function: Factor, brackets: Tree) -> Term | None:
        """Q(b0, b1) is Q at that point, and not a product."""
        symbol, stem, opening = function.term, function.first.letter.stem, first_token(brackets)
        if (
            not isinstance(symbol, Symbol)
            or stem not in ("Q", "S", "L", "l", "f", "SS", "RSS")
            or opening.kind != "LPAR"
        ):
            return None
        call = self.factor(brackets, "")
        point = listed(call.inside or _ONE)
        is_criterion = stem != "SS" or symbol.name == "SSE"
        if not is_criterion or not set(point) <= set(_VARIABLES) or (opening.gap != TIGHT and len(point) < 2):
            return None
        if "S" in stem and not symbol.name.startswith(OWN):
            symbol = self.vocabulary.meaning(Letter("Q"), self.choose)
        moves = {old: new for pair in ESTIMATE_OF.items() for old, new in (pair, pair[::-1]) if new in point}
        if isinstance(symbol, Quantity):
            symbol = replace(symbol, definition=substitute(symbol.definition, moves))
        return call.wrap(symbol)

    @cached_property
    def reach(self) -> Reach:
        calls = list(self.vocabulary.arguments())
        nests = any(first.kind in ("LPAR", "LSQB") and name.text != "√" for name, first in calls)
        return Reach(self.choose, nests, any(name.text == "√" for name, _ in calls))

    def operator(self, token: Token, before: Factor | None, after: Sequence[Factor]) -> tuple[Term, Sequence[Factor]]:
        if token.text in "+-":
            return after[0].term if token.text == "+" else -after[0].term, after[1:]
        if token.text[0] in "Σ∏":
            is_inner = before is not None and before.first.text[0] == "Σ" and "j" not in before.first.text
            return self.reach.summed(token, token.text[2:-1] or ("j" if is_inner else ""), after)
        apply = partial(called, token, vocabulary=self.vocabulary, choose=self.choose)
        return self.reach.applied(function_name(token), apply, after)


def _is_ones(one: Factor, before: Factor | None, after: Sequence[Factor]) -> bool:
    """Among matrices, a 1 that is a factor for no other reason is the column of ones."""
    is_numerator = bool(after) and after[0].joint == "/" and (bool(one.joint) or one.first.gap != TIGHT)
    follows = before is not None and before.first.kind != "PREFIX" and one.joint != "/"
    return (bool(after) and after[0].term == ones.T) or (follows and not is_numerator)
