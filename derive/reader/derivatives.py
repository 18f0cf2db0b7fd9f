"""The ways to write a derivative. The grammar takes ∂ for a letter, and the pieces are put together here."""

from collections.abc import Sequence
from dataclasses import replace

from derive.reader.choices import Choices
from derive.reader.grammar import Branch, Tree, first_token
from derive.reader.products import Factor, multiplied
from derive.reader.tokens import Token
from derive.reader.typed import Unreadable
from derive.term import Num, Op, Partial, Symbol, Term, is_op

DIFFERENTIAL = Symbol("∂", r"\partial")


def is_derivative(top: Tree, bottom: Tree) -> bool:
    return _begins_with_d(top) and _begins_with_d(bottom)


def _begins_with_d(tree: Tree) -> bool:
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


def spliced(children: Sequence[Tree]) -> list[Tree]:
    """A derivative as ∂Q/∂b, whether it was written as a fraction or as (∂Q)/(∂b) or as (∂/∂b)."""
    found: list[Tree] = []
    for child in children:
        match child:
            case Branch("fraction", (Token(place=place), top, bottom)) if is_derivative(top, bottom):
                found += [*_unbracketed(top), Token("JOINT", "/", place), *_unbracketed(bottom)]
            case Branch("group") if _begins_with_d(child) and not _is_whole(inside := _unbracketed(child)):
                found += inside
            case _:
                found.append(child)
    return found


def _is_whole(items: Sequence[Tree]) -> bool:
    """Whether these are a derivative together with what it differentiates."""
    kinds = [first_token(item).kind for item in items]
    return len(items) == 1 or ("JOINT" in kinds and (kinds[1] != "JOINT" or len(kinds) > 4))


def _is_differential(factor: Factor) -> bool:
    return factor.first.kind == "PARTIAL"


def differentiated(factors: Sequence[Factor], choose: Choices) -> Sequence[Factor]:
    """∂Q/∂a, ∂²Q/∂a∂b, ∂²Q/∂a², and ∂/∂a before all the rest of the product."""
    start = next((at for at, factor in enumerate(factors) if _is_differential(factor)), None)
    if start is None:
        return factors
    head = factors[start]
    below = next((at for at in range(start + 1, len(factors)) if _is_differential(factors[at])), None)
    if below is None or factors[below].joint != "/" or below + 1 == len(factors):
        raise Unreadable(head.first.place, "a derivative, written as ∂Q/∂b1")
    variables: list[Term] = []
    rest = factors[below:]
    while len(rest) > 1 and _is_differential(rest[0]) and len(variables) < 1 + is_op(head.term, "^"):
        variables.append(rest[1].term)
        rest = rest[2:]
    match head.term, variables:
        case Op("^", (_, Num(order))), [Op("^", (variable, Num(power)))] if order == power == 2:
            variables = [variable, variable]
        case Op("^", (_, Num(order))), _ if order != len(variables):
            raise Unreadable(head.first.place, "a derivative whose order is the same above and below")
    body, rest = (factors[start + 1 : below], rest) if below > start + 1 else (rest, ())
    if not body:
        raise Unreadable(head.first.place, "something to differentiate after this")
    derivative = multiplied(differentiated(body, choose), choose)
    for variable in reversed(variables):
        derivative = Partial(derivative, variable)
    first = replace(head.first, kind="PREFIX")
    return [*factors[:start], Factor(derivative, head.joint, first), *differentiated(rest, choose)]
