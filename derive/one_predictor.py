"""Matrix notation for the straight line, where X has two columns: the ones and the x values."""

from dataclasses import replace

from derive.formulas import multiple, simple
from derive.formulas.matrix import I_p, column, errors, first, ones, row, unit
from derive.formulas.multiple import X, Y, beta, k, p
from derive.formulas.simple import beta0, beta1, eps, x, y
from derive.models import GENERAL, SIMPLE, model_of
from derive.structure import identity, letters, subterms
from derive.term import Eq, Matrix, Op, Quantity, Symbol, Term, is_op, reindex, term

design = ones * Matrix([[1, 0]]) + column * Matrix([[0, 1]])
columns = (Eq(x, unit.T * column), Eq(y, unit.T * Y))
ONE_PREDICTOR = replace(
    SIMPLE,
    meanings=(*columns, Eq(errors, Y - beta0 * ones - beta1 * column), Eq(eps, unit.T * errors), SIMPLE.meanings[1]),
    assumptions=tuple(each for each in GENERAL.assumptions if each.about not in ("design", "setting")),
)
_WRITTEN_OUT: dict[Term, Term] = {
    **{X: design, beta: Matrix([[beta0], [beta1]]), row: Matrix([[1], [x]]), first: Matrix([[1], [0]])},
    **{I_p: identity("2"), p: term(2), k: term(1)},
    **{multiple.yhat: simple.yhat, multiple.e: simple.e, multiple.h: simple.h},
}


def is_about_one_predictor(*lines: Term) -> bool:
    """Whether they speak of the general model, and also of x, of a single coefficient or of a matrix in full."""
    found = {symbol.name for line in lines for symbol in letters(line) if symbol == column or not symbol.shape}
    in_full = any(is_op(part, "matrix") for line in lines for part in subterms(line))
    return model_of(*lines) is GENERAL and (in_full or bool(found & {"x", "beta0", "beta1"}))


def _written_out(node: Term) -> Term:
    if isinstance(node, Op):
        return Op(node.op, tuple(map(_written_out, node.args)))
    if isinstance(node, Quantity) and model_of(node) is GENERAL:
        return _written_out(node.definition)
    if isinstance(node, Symbol) and (general := node if node.index is None else node.at("i")) in _WRITTEN_OUT:
        return reindex(_WRITTEN_OUT[general], "i", node.index)
    return node


def with_one_predictor(line: Op) -> Op:
    return Op(line.op, tuple(map(_written_out, line.args)))
