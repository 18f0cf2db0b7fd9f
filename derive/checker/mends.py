"""One small change that makes a wrong line right."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from derive import budget
from derive.checker.questions import Outcome, Question
from derive.checker.variants import fitted, rewritten_relation
from derive.formulas import matrix, multiple, simple, symbols
from derive.formulas.multiple import C, H, X
from derive.formulas.simple import n, x
from derive.instance import Instance, Rows
from derive.proof import Prose
from derive.reader import ESTIMATE_OF
from derive.refute import instances
from derive.structure import MOMENTS, SCALAR, Undecided, arguments, factors_of, product, rows_of, shape_of
from derive.term import Num, Op, Sum, Symbol, Term, inv, is_op, sqrt, term
from derive.values import Undefined, Value

MOST_TRIED = 400
_SAMPLE = 27  # of the search's data sets, the last with n = 4, whose numbers are the most varied
_ALIKE = [
    *("SSx SSy SSxy", "SSE SSR SST", "SSE MSE", "SSR MSR", "s MSE sigma", "x xbar", "y ybar yhat", "xbar ybar", "x y"),
    *("e eps y", "b0 beta0", "b1 beta1", "b0 b1", "beta0 beta1", "sx sy", "n p k"),
]
_ALIKE_MATRICES: list[list[Term]] = [
    [multiple.b, multiple.beta],
    [multiple.Y, matrix.fitted, matrix.residuals, matrix.errors],
    [H, matrix.I - H, matrix.I],
    [C, X.T * X],
]


@dataclass(frozen=True)
class Mend:
    kind: str
    words: str
    wrong: Term  # the part as it was written
    right: Term
    line: Term  # the whole, mended

    @property
    def said(self) -> Prose:
        return f"{self.words}: the line is right with ", self.right, " in place of ", self.wrong, "."


Change = tuple[str, str, Term]


def _of_addend(part: Term) -> Iterator[Change]:
    factors = factors_of(part.args[0] if isinstance(part, Op) and part.op == "neg" else part)
    if isinstance(part, Num) and part != term(1):
        return
    scaled: Callable[[Term], Term] = lambda by: by if part == term(1) else product([by, *factors])  # noqa: E731
    sign: Callable[[Term], Term] = lambda new: -new if is_op(part, "neg") else new  # noqa: E731
    yield "times n", "A factor n is missing", sign(scaled(n))
    yield "over n", "A division by n is missing", part / n
    if part != term(1):
        yield "times 2", "A factor 2 is missing", sign(scaled(term(2)))
    if rows_of(part) and shape_of(part) == SCALAR:
        yield "sum", "A Σ is missing", Sum(part)


def _of_part(part: Term) -> Iterator[Change]:
    match part:
        case Op("+" | "-" as sign, (left, right)):
            yield "sign", "A sign is wrong", Op("-" if sign == "+" else "+", part.args)
            if isinstance(right, Num):
                yield from (("count", "A count is out", Op(sign, (left, term(k)))) for k in (1, 2) if k != right.value)
            if isinstance(left, Op) and left.op == "/":
                yield "brackets", "Brackets are missing", left.args[0] / Op(sign, (left.args[1], right))
            yield "term", "There is a term too many", left
        case Op("neg", (inner,)):
            yield "sign", "A sign is wrong", inner
        case Op("^", (Op("sum", (body, index)), power)):
            yield "split", "The square belongs inside the sum", Op("sum", (body**power, index))
            yield "power", "There is a power too many", part.args[0]
        case Op("^" | "sqrt" | "inv" | "T" as name, (inner, *_)):
            yield "power", f"There is {_EXTRAS[name]} too many", inner
        case Op("*", (Op("sum", (one, index)), Op("sum", (other, same)))) if index == same:
            yield "split", "The product belongs inside the sum", Op("sum", (one * other, index))
        case Op("*", (left, right)):
            yield from (("factor", "There is a factor too many", kept) for kept in (right, left))
        case Op("/", (top, bottom)):
            yield "factor", "There is a division too many", top
            yield "upside down", "The fraction is upside down", bottom / top
        case Op("sum", (body, index)):
            yield "times x", "A factor is missing", Op("sum", (product([x, *factors_of(body)]), index))
            if isinstance(body, Op) and body.op == "^":
                yield "split", "The square belongs outside the sum", Op("sum", (body.args[0], index)) ** body.args[1]
            elif isinstance(body, Op) and body.op == "*":
                yield "split", "The two are summed apart", product(Op("sum", (each, index)) for each in body.args)
        case Symbol("n"):
            yield from (("count", "A count is out", n - k) for k in (1, 2))


_EXTRAS = {"^": "a power", "sqrt": "a square root", "inv": "an inverse", "T": "a transpose"}


def _of_factor(part: Term) -> Iterator[Change]:
    if isinstance(part, Num) or is_op(part, "^", "neg"):
        return
    if shape_of(part) != SCALAR:
        yield "transpose", "A transpose is missing", part.T
        yield "power", "An inverse is missing", inv(part)
    elif not is_op(part, "*"):
        yield "square", "A square is missing", part**2
        yield "root", "A square root is missing", sqrt(part)


def _swaps(part: Term, page: dict[str, Symbol]) -> Iterator[Change]:
    others = [other for group in _ALIKE_MATRICES if part in group for other in group]
    if isinstance(part, Symbol) and not part.shape:
        names = [name for group in _ALIKE if part.name in group.split() for name in group.split()]
        others = [page[name].at(part.index or "i") if page[name].index else page[name] for name in names]
    for other in dict.fromkeys(others):
        is_hat = (other in ESTIMATE_OF.values() and part in ESTIMATE_OF) or (
            part in ESTIMATE_OF.values() and other in ESTIMATE_OF
        )
        if other != part:
            yield (
                "symbol",
                "An estimate is confused with its parameter" if is_hat else "One symbol stands for another",
                other,
            )


def _anywhere(node: Term, is_addend: bool, page: dict[str, Symbol]) -> Iterator[Mend]:
    try:
        changes = [*_of_part(node), *_swaps(node, page)]
        changes += [*(_of_addend(node) if is_addend and not is_op(node, "+", "-") else ()), *_of_factor(node)]
    except Undecided:
        changes = list(_of_part(node))
    yield from (Mend(kind, words, node, right, right) for kind, words, right in changes)
    if isinstance(node, Op):
        for at, arg in enumerate(arguments(node)[: 1 if node.op in ("^", "partial") else None]):
            for mend in _anywhere(arg, node.op in ("+", "-"), page):
                if node.op in MOMENTS and mend.kind.startswith(("times", "over")):
                    continue  # such a change can be right by accident
                yield replace(mend, line=Op(node.op, (*node.args[:at], mend.line, *node.args[at + 1 :])))


_ORDER = ("sign", "times n", "times 2", "over n", "times x", "square", "split", "count", "brackets", "power", "symbol")


def candidates(link: Op, general: bool) -> Iterator[Mend]:
    """The likeliest first, and the right side before the left."""
    page = symbols(multiple, simple) if general else symbols(simple, multiple)
    for at in (1, 0):
        side = link.args[at]
        if isinstance(side, Symbol) and at == 0 and side not in ESTIMATE_OF:
            continue
        mends = [*islice(_anywhere(side, True, page), MOST_TRIED), Mend("sign", "A sign is wrong", side, -side, -side)]
        for mend in sorted(mends, key=lambda mend: _ORDER.index(mend.kind) if mend.kind in _ORDER else len(_ORDER)):
            sides = (link.args[0], mend.line) if at else (mend.line, link.args[1])
            if sides[0] != sides[1] and not (mend.kind == "split" and term(0) in sides):
                yield replace(mend, line=Op(link.op, sides))


@dataclass(frozen=True)
class _Remembering(Instance):
    """Mended lines share most of their parts."""

    @cached_property
    def worked(self) -> dict[object, Value]:
        return {}

    def value(self, node: Term, rows: Rows | None = None) -> Value:
        if not isinstance(node, Op):
            return super().value(node, rows)
        key = node, *(rows or {}).items()
        if (value := self.worked.get(key)) is None:
            value = self.worked[key] = super().value(node, rows)
        return value


def screen(asked: Question) -> Callable[[Question], bool]:
    """A quick test, on one data set, that nearly every false line fails."""
    *_, (sample, rows) = islice(instances(asked.model, asked.relation), _SAMPLE)
    sample = _Remembering(sample.model, sample.n, sample.p, sample.draw)

    def passes(candidate: Question) -> bool:
        relation = rewritten_relation(candidate.relation, fitted) if candidate.unknowns else candidate.relation
        try:
            return bool(shape_of(relation)) and not sample.breach(relation, {"i": 1, **rows})
        except (Undecided, Undefined, RecursionError):
            return False

    return passes


def mend_of(outcome: Outcome, recast: Callable[[Op], Question], general: bool) -> Mend | None:
    """`recast` puts a changed line to the judges in the way that this one was."""
    passes = screen(outcome.question)
    for mend in candidates(outcome.link, general):
        if budget.is_spent():
            return None
        assert isinstance(mend.line, Op)
        if passes(asked := recast(mend.line)) and asked.is_proved():
            return mend
    return None
