"""The same line in another light: with its estimates left free, through the origin, or with X written out."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from derive.formulas import matrix, multiple, origin, simple, symbols
from derive.formulas.matrix import I, errors, ones, unit
from derive.formulas.multiple import X, Y, beta
from derive.formulas.simple import beta0, beta1, eps, n, sigma, x, y
from derive.models import SIMPLE, Assumption, Model
from derive.structure import identity, letters, subterms
from derive.term import (
    E,
    Eq,
    Matrix,
    Num,
    Op,
    Quantity,
    Sum,
    Symbol,
    Term,
    Var,
    define,
    exp,
    is_op,
    ln,
    op,
    reindex,
    term,
)

PARAMETER_OF = {"b0": beta0, "b1": beta1, "b": beta}
ESTIMATE_OF: Mapping[Term, Term] = {beta0: simple.b0, beta1: simple.b1, beta: multiple.b}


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


_column = Symbol("x", r"\mathbf{x}", shape=ones.shape)
_design = define("X1", X.tex, ones * Matrix([[1, 0]]) + _column * Matrix([[0, 1]]), shape=("n", "2"))
_line = Matrix([[beta0], [beta1]])
_entries = Eq(x, unit.T * _column), Eq(y, unit.T * Y), Eq(E(Y), _design * _line), Eq(Var(Y), sigma**2 * I)
WRITTEN_OUT = replace(SIMPLE, assumptions=(Assumption("setting", "X is [1 x]", _entries), *SIMPLE.assumptions))


def written_out(symbol: Symbol) -> Term | None:
    """The general model with one predictor, so that its matrices can be written entry by entry."""
    fixed: dict[Term, Term] = {
        X: _design,
        beta: _line,
        errors: Y - _design * _line,
        multiple.p: term(2),
        multiple.k: term(1),
    }
    if symbol in fixed or symbol == matrix.I_p:
        return fixed.get(symbol, identity("2"))
    if symbol.shape == matrix.row.shape and symbol.name == "x":
        return Matrix([[1], [x.at(symbol.index)]])
    if symbol.name in ("e", "yhat", "h") and not isinstance(symbol, Quantity):
        return symbols(simple)[symbol.name].at(symbol.index)
    if isinstance(symbol, Quantity) and symbol.shape:
        rows, columns = ("2" if size == "p" else size for size in symbol.shape)
        return replace(symbol, shape=(rows, columns), definition=rewritten(symbol.definition, written_out))
    return None


def needs_writing_out(relation: Op) -> bool:
    """Whether it sets the general model's matrices beside the straight line's own numbers."""
    found = letters(relation)
    is_straight = has_op(relation, "matrix") or any(s.name in ("beta0", "beta1") or s.at("i") == x for s in found)
    return is_straight and any(s.shape or s.at("i") in (multiple.e, multiple.yhat, multiple.h) for s in found)


def as_exponentials(node: Term) -> Term:
    """Products over the sample and symbolic powers, in the only form that the judges know."""
    match node:
        case Op("prod", (body, Symbol(index))):
            return exp(Sum(ln(as_exponentials(body)), index))
        case Op("^", (base, power)) if not isinstance(power, Num) and letters(power):
            return exp(power * ln(as_exponentials(base)))
        case Op(name, args):
            return Op(name, tuple(map(as_exponentials, args)))
    return node


def at_new_point(relation: Op) -> Op:
    return op(relation.op, *(reindex(side, "i", 0) for side in relation.args))
