"""The small slips that people make in a line of algebra."""

from collections.abc import Iterator
from dataclasses import dataclass

from derive.formulas.matrix import errors, fitted, residuals
from derive.formulas.multiple import C, H, X, Y, b, beta
from derive.formulas.simple import SSx, SSxy, SSy, b0, b1, beta0, beta1, e, eps, n, xbar, y, ybar, yhat
from derive.structure import Undecided, arguments, rows_of, shape_of
from derive.term import Num, Op, Sum, Symbol, Term

_HATS = ((b0, beta0), (b1, beta1), (b, beta), (yhat, y), (fitted, Y), (e, eps), (residuals, errors))
_CONFUSED: dict[Term, Term] = {SSxy: SSx, SSx: SSy, SSy: SSx, xbar: ybar, ybar: xbar, C: X.T * X, H: C}


@dataclass(frozen=True)
class Slip:
    kind: str  # sign, power, n, hat, factor, sum or symbol
    words: str
    right: Term  # the part as it should be
    wrong: Term
    line: Term  # the whole, with the slip in it


def _changes(part: Term) -> Iterator[tuple[str, str, Term]]:
    match part:
        case Op("+" | "-" as sign, args):
            yield "sign", "a sign is wrong", Op("-" if sign == "+" else "+", args)
            if args[0] == n and isinstance(count := args[1], Num):
                yield "n", "the degrees of freedom are miscounted", n - (count.value - 1 or 2)
        case Op("neg", (inner,)):
            yield "sign", "a minus sign is lost", inner
        case Op("^", (base, _)):
            yield "power", "a power is lost", base
        case Op("sqrt" | "inv" as name, (inner,)):
            yield "power", "a square root is lost" if name == "sqrt" else "an inverse is lost", inner
        case Op("*", (left, right)) if left == n:
            yield "n", "a factor n is lost", right
        case Op("*", (Num(value), right)) if value < 0:
            yield "sign", "a minus sign is lost", -value * right
        case Op("*", (left, right)) if not isinstance(left, Op):
            yield "factor", "a factor is lost", right
        case Op("/", (top, bottom)) if bottom == n:
            yield "n", "the division by n is lost", top
        case Op("sum", (Op("*", (left, right)), Symbol("i"))) if rows_of(left) and rows_of(right):
            yield "sum", "a sum of products is not the product of the sums", Sum(left) * Sum(right)
        case Op("sum", (Op("^", (base, power)), Symbol("i"))) if isinstance(base, Symbol):
            yield "sum", "a sum of squares is not the square of the sum", Sum(base) ** power
        case Symbol() if part in _CONFUSED:
            yield "symbol", "one symbol is written for another", _CONFUSED[part]
    for pair in _HATS:
        if part in pair:
            yield "hat", "an estimate is confused with what it estimates", pair[part == pair[0]]


def _anywhere(node: Term) -> Iterator[Slip]:
    yield from (Slip(kind, words, node, wrong, wrong) for kind, words, wrong in _changes(node))
    if isinstance(node, Op):
        for at, arg in enumerate(arguments(node)):
            for slip in _anywhere(arg):
                line = Op(node.op, (*node.args[:at], slip.line, *node.args[at + 1 :]))
                yield Slip(slip.kind, slip.words, slip.right, slip.wrong, line)


def slips(node: Term) -> Iterator[Slip]:
    """Each way to change one part that keeps the shapes. A slip may happen to leave the value as it was."""
    for slip in _anywhere(node):
        try:
            if shape_of(slip.line) == shape_of(node):
                yield slip
        except Undecided:
            continue
