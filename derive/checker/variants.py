"""The same line in another light: with its estimates left free, at the fit, or through the origin."""

from collections.abc import Callable
from dataclasses import replace

from derive.formulas import matrix, multiple, origin, simple
from derive.formulas.multiple import beta
from derive.formulas.simple import beta0, beta1, eps, n, x, y
from derive.models import SIMPLE, Model
from derive.reader import ESTIMATE_OF
from derive.structure import subterms
from derive.term import Eq, Op, Quantity, Sum, Symbol, Term, define, is_op, op, term

PARAMETER_OF = {"b0": beta0, "b1": beta1, "b": beta}


def rewritten(node: Term, change: Callable[[Symbol], Term | None]) -> Term:
    """With symbols replaced, in the definitions behind it too."""
    if isinstance(node, Op):
        return Op(node.op, tuple(rewritten(arg, change) for arg in node.args))
    if isinstance(node, Symbol) and (new := change(node)) is not None:
        return new
    return replace(node, definition=rewritten(node.definition, change)) if isinstance(node, Quantity) else node


def rewritten_relation(relation: Op, change: Callable[[Symbol], Term | None]) -> Op:
    return op(relation.op, *(rewritten(side, change) for side in relation.args))


def names_in(*terms: Term) -> set[str]:
    """Of the symbols that are written, and not of those behind them."""
    return {part.name for node in terms for part in subterms(node) if isinstance(part, Symbol)}


def has_op(node: Term, *names: str) -> bool:
    return any(is_op(part, *names) for part in subterms(node))


def freed(symbol: Symbol) -> Term | None:
    """An estimate as a free variable, which makes SSE the criterion."""
    if symbol == multiple.SSE:
        return matrix.Q
    return PARAMETER_OF.get(symbol.name) if isinstance(symbol, Quantity) else None


def fitted(symbol: Symbol) -> Term | None:
    return symbol if symbol.name in PARAMETER_OF else ESTIMATE_OF.get(symbol)


def with_errors(model: Model, error: Term) -> Model:
    """The model in which this is ε."""
    others = (fact for fact in model.meanings if fact.args[0] != eps)
    return replace(model, meanings=(Eq(eps, error), *others))


ORIGIN = with_errors(SIMPLE, y - beta1 * x)


def through_origin(symbol: Symbol) -> Term | None:
    if symbol.name == "MSE" and isinstance(symbol, Quantity):
        return replace(symbol, definition=rewritten(simple.SSE, through_origin) / (n - 1))
    if symbol.name == "h":
        return define("h", "h", x**2 / Sum(x**2), "i").at(symbol.index)
    return {"b1": origin.b1, "b0": term(0), "beta0": term(0)}.get(symbol.name)
