"""Derivatives, taken on the Term itself: a fact that holds only at one point can then never be differentiated."""

from collections.abc import Callable
from functools import lru_cache

from derive.structure import (
    ESTIMATES,
    MOMENTS,
    PARAMETERS,
    SCALAR,
    Undecided,
    arguments,
    is_larger,
    is_random,
    is_variable,
    shape_of,
)
from derive.term import Op, Partial, Quantity, Symbol, Term, term

# Of the random symbols that carry no definition. Any other is taken to move with every variable.
_MOVES_WITH = {"y": (), "Y": (), "e": ESTIMATES, "yhat": ESTIMATES, "eps": PARAMETERS}

MOST_PARTS = 3000  # of a derivative that is differentiated again, since each is several times the size of the last


@lru_cache(maxsize=2048)
def depends(node: Term, variable: Term) -> bool:
    if node == variable:
        return True
    if isinstance(node, Quantity):
        return node.name not in ESTIMATES and depends(node.definition, variable)
    if isinstance(node, Symbol):
        moves_with = _MOVES_WITH.get(node.name)
        return is_random(node) if moves_with is None else isinstance(variable, Symbol) and variable.name in moves_with
    return isinstance(node, Op) and (node.op in MOMENTS or any(depends(arg, variable) for arg in arguments(node)))


def differential(node: Term, variable: Term, step: Term, unfolds: Callable[[Quantity], bool]) -> Term:
    """The rate of change as the variable moves along `step`, which is 1 for a number."""

    def d(part: Term) -> Term:
        if part == variable:
            return step
        if not depends(part, variable):
            return 0 * part  # a zero of the right shape
        match part:
            case Quantity() if unfolds(part):
                return d(part.definition)
            case Quantity() if shape_of(part) == SCALAR:
                return step.T * Partial(part, variable)
            case Op("+" | "-" | "neg" | "T" | "tr" as name, args):
                return Op(name, tuple(map(d, args)))
            case Op("sum", (body, index)):
                return Op("sum", (d(body), index))
            case Op("*", (left, right)):
                return d(left) * right + left * d(right)
            case Op("/", (top, bottom)):
                return d(top) / bottom - top * d(bottom) / bottom**2
            case Op("^", (base, power)) if not depends(power, variable) and shape_of(base) == SCALAR:
                return power * base ** (power - 1) * d(base)
            case Op("sqrt", (inner,)):
                return d(inner) / (2 * part)
            case Op("ln", (inner,)):
                return d(inner) / inner
            case Op("exp", (inner,)):
                return d(inner) * part
            case Op("partial", (body, other)) if shape_of(other) == SCALAR:
                if isinstance(body, Quantity) and not unfolds(body):
                    raise Undecided
                if not is_larger(inner := derivative(body, other, unfolds), MOST_PARTS):
                    return d(inner)
        raise Undecided

    if not is_variable(variable):
        raise Undecided
    return d(node)


def derivative(node: Term, variable: Term, unfolds: Callable[[Quantity], bool]) -> Term:
    """By a number, or by its square, as with σ²."""
    if isinstance(variable, Op) and variable == variable.args[0] ** 2:
        return derivative(node, variable.args[0], unfolds) / (2 * variable.args[0])
    return differential(node, variable, term(1), unfolds)
