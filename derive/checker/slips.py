"""The slips that students are known to make in derivations, each with the way to recognise it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from derive.checker.mends import Mend
from derive.checker.variants import has_op, names_in, rewritten
from derive.formulas import multiple, simple
from derive.formulas.matrix import I, errors
from derive.formulas.multiple import H, X, Y, beta
from derive.formulas.simple import SSx, SSxy, x, xbar, y, ybar
from derive.structure import Undecided, factors_of, is_random, letters, product, rows_of, subterms
from derive.term import E, Eq, Op, Quantity, Sum, Symbol, Term, Var, is_op, op, substitute, term


@dataclass(frozen=True)
class Case:
    """A wrong link, and what is known of it."""

    link: Op
    before: Op | None  # the equation on the line above
    mend: Mend | None
    holds: Callable[[Op], bool]

    def mended_by(self, *kinds: str) -> bool:
        return self.mend is not None and self.mend.kind in kinds

    def holds_if(self, rule: Callable[[Term], Term | None]) -> bool:
        """Whether the link would be true if this false rule were, on either side."""
        left, right = self.link.args
        attempts = (Eq(_applied(left, rule), right), Eq(left, _applied(right, rule)))
        return any(attempt != Eq(left, right) and self.holds(attempt) for attempt in attempts)

    @property
    def context(self) -> Term:
        return op("=", self.link, self.before or self.link)


def _applied(node: Term, rule: Callable[[Term], Term | None]) -> Term:
    if (new := rule(node)) is not None:
        return new
    return Op(node.op, tuple(_applied(arg, rule) for arg in node.args)) if isinstance(node, Op) else node


@dataclass(frozen=True)
class Slip:
    id: str
    words: str
    fits: Callable[[Case], bool]
    remark: str = "(?!)"  # words that give it away


SLIPS: list[Slip] = []


def slip(remark: str = "(?!)") -> Callable[[Callable[[Case], bool]], Slip]:
    """The function's name is the slip's id, and its docstring what the student is told."""

    def declare(fits: Callable[[Case], bool]) -> Slip:
        SLIPS.append(Slip(fits.__name__.replace("_", "-"), " ".join((fits.__doc__ or "").split()), fits, remark))
        return SLIPS[-1]

    return declare


@slip()
def inverse_distributed(case: Case) -> bool:
    """X is not square, so it has no inverse: (X'X)⁻¹ does not split into X⁻¹(X')⁻¹, and H is not I."""
    inverts_x = any(part in (op("inv", X), op("inv", X.T)) for part in subterms(case.link))
    return inverts_x or (I in case.link.args and case.holds(Eq(case.link.args[0] + case.link.args[1], I + H)))


@slip()
def fitted_equals_coefficients(case: Case) -> bool:
    """(X'X)⁻¹X'y is the vector of coefficients. The fitted values are X times it: check the sizes."""

    def fitted(node: Term) -> Term | None:
        return X * node if node in (multiple.b, multiple.C * X.T * Y, op("inv", X.T * X) * X.T * Y) else None

    return case.holds_if(fitted)


@slip()
def error_dropped(case: Case) -> bool:
    """The error has been dropped. The model is y = Xβ + ε, so that β̂ − β = (X'X)⁻¹X'ε."""
    exact: dict[Symbol, Term] = {Y: X * beta, errors: 0 * Y}
    sides = (rewritten(side, exact.get) for side in case.link.args)
    return "beta" in names_in(case.link) and not has_op(case.link, "E", "Var", "partial") and case.holds(Eq(*sides))


@slip()
def chain_rule_dropped(case: Case) -> bool:
    """The chain rule brings out the derivative of the bracket, which for the slope is −x."""

    left, right = case.link.args
    if not isinstance(left, Op) or left.op != "partial" or is_op(left.args[0], "partial"):
        return False
    without_x = op("partial", left.args[0], simple.beta0)
    return case.mended_by("times x") or any(case.holds(Eq(slope, right)) for slope in (without_x, -without_x))


def _without(factor: Term) -> Callable[[Term], Term | None]:
    def rule(node: Term) -> Term | None:
        node = node.definition if node in (SSx, SSxy) and isinstance(node, Quantity) else node
        if isinstance(node, Op) and node.op == "sum":
            body = node.args[0]
            factors = (
                [body.args[0]] * 2 if isinstance(body, Op) and body == body.args[0] ** 2 else list(factors_of(body))
            )
            if factor in factors:
                factors.remove(factor)
                return Sum(product(factors))
        return None

    return rule


def _cancellations(node: Term) -> Iterator[Term]:
    """What is left when a factor that varies is struck out of every sum."""
    changed = (_applied(node, _without(factor)) for factor in (x, x - xbar))
    return (new for new in changed if new != node)


def cancels_across_lines(link: Op, before: Op | None) -> bool:
    return before is not None and link in _cancellations(before)


@slip(r"(?i)(divid\w*|cancel\w*)( (out|by|through|both|sides|the))* \$?x(_?\{?i\}?|ᵢ|'s)?(?![\w\u0304-])")
def cancel_inside_sum(case: Case) -> bool:
    """x varies with i, so it cannot be taken out of a sum, nor cancelled inside one."""
    left, right = case.link.args
    sources = [
        left,
        *(case.before.args if case.before else ()),
        simple.b1.definition,
        Sum(x * (y - ybar)) / Sum(x * (x - xbar)),
    ]
    struck = [new for source in sources if is_op(source, "/") for new in _cancellations(source)]
    unsummed = (
        _applied(new, lambda node: node.args[0] if isinstance(node, Op) and node.op == "sum" else None)
        for new in struck
    )
    is_struck = right in (*struck, *unsummed)

    def taken_out(node: Term) -> Term | None:
        return x * rest if (rest := _without(x)(node)) else None

    return is_struck or cancels_across_lines(case.link, case.before) or case.holds_if(taken_out)


@slip()
def partition_per_row(case: Case) -> bool:
    """This is true only after summing over the rows: the cross term is not zero row by row."""
    is_squares = all(has_op(side, "^") for side in case.link.args) and not has_op(case.link, "E", "Var", "sum")
    return is_squares and rows_of(case.link) == ("i",) and case.holds(Eq(*map(Sum, case.link.args)))


def _spread(node: Term) -> Term:
    """The variance that it would have if its terms were uncorrelated."""
    match node:
        case Quantity("b1" | "SSxy" | "e" | "b0"):
            return _spread(node.definition)
        case Op("sum", (body, index)):
            return op("sum", Var(body), index)
        case Op("+" | "-", (left, right)):
            return Var(left) + Var(right)
        case Op("*", (fixed, rest)) | Op("*", (rest, fixed)) if not is_random(fixed):
            return fixed**2 * _spread(rest)
        case Op("/", (rest, fixed)) if not is_random(fixed):
            return _spread(rest) / fixed**2
    return Var(node)


def _adds_variances(node: Term) -> Term | None:
    return _spread(node.args[0]) if isinstance(node, Op) and node.op == "Var" else None


@slip()
def residual_variance_plus(case: Case) -> bool:
    """A response and its fitted value are correlated. Subtract 2Cov(y, ŷ), which leaves σ²(1 − h)."""
    return bool(names_in(case.link) & {"e", "yhat"}) and case.holds_if(_adds_variances)


@slip()
def correlated_terms_added(case: Case) -> bool:
    """Variances add only for uncorrelated terms, and the deviations y − ȳ are correlated. Write the slope as Σcy,
    with c = (x − x̄)/SSx."""
    return case.holds_if(_adds_variances)


@slip(
    r"(?i)(\by|\bresponse|\bobservation)(_?\{?i\}?|ᵢ)?\$?['’]?s? (are|is)"
    r"( all| also| independent and)* (identically|i\.?i\.?d)"
)
def responses_iid(case: Case) -> bool:
    """The responses are not identically distributed: their means differ with x. It is the errors that are."""
    at_mean: dict[Term, Term] = {E(y): E(ybar), E(y.at("j")): E(ybar), E(y**2): Var(y) + E(ybar) ** 2}
    changed = Eq(*(substitute(side, at_mean) for side in case.link.args))
    return changed != case.link and case.holds(changed)


@slip()
def square_lost_in_moment(case: Case) -> bool:
    """The mean of a square is the variance plus the square of the mean."""

    def unsquared(node: Term) -> Term | None:
        match node:
            case Op("E", (Op("^", (base, _)),)):
                return Var(base) + E(base)
        return None

    is_mean = case.mend is not None and (is_op(case.mend.wrong, "E") or case.mend.wrong in (simple.beta0, simple.beta1))
    return case.holds_if(unsquared) or (case.mended_by("square") and is_mean and has_op(case.link, "E"))


@slip()
def constant_not_squared(case: Case) -> bool:
    """A constant comes out of a variance squared."""
    varied = [part for part in subterms(case.link) if is_op(part, "Var")]
    if case.mend is None or not case.mended_by("square") or is_random(case.mend.wrong):
        return False
    constants = names_in(case.mend.wrong)
    return bool(constants) and any(constants <= names_in(*letters(variance)) for variance in varied)


@slip()
def sum_of_products(case: Case) -> bool:
    """A sum of products is not the product of the sums, and Σx² is not (Σx)²."""

    def split(node: Term) -> Term | None:
        match node:
            case Op("sum", (Op("*", (one, other)), _)) if rows_of(one) and rows_of(other):
                return Sum(one) * Sum(other)
            case Op("sum", (Op("^", (base, power)), _)):
                return Sum(base) ** power
        return None

    return term(0) not in case.link.args and (case.mended_by("split") or case.holds_if(split))


@slip()
def cross_term_factor(case: Case) -> bool:
    """The cross term of a square has a factor 2: (a + b)² = a² + 2ab + b²."""
    squares = any(
        isinstance(part, Op) and part.op in ("^", "Var") and is_op(part.args[0], "+", "-")
        for part in subterms(case.link)
    )
    is_named = bool(names_in(case.link.args[0]) & {"SST", "SSE", "SSx", "SSy", "Q"})
    return (
        case.mended_by("times 2")
        and (squares or is_named)
        and not has_op(case.link, "partial")
        and any(is_op(side, "+", "-") for side in case.link.args)
    )


@slip()
def constant_sum(case: Case) -> bool:
    """A constant that is summed over the n rows comes n times: Σβ₀ = nβ₀."""

    def once(node: Term) -> Term | None:
        return node.args[0] if isinstance(node, Op) and node.op == "sum" and not rows_of(node.args[0]) else None

    is_constant = case.mend is not None and not has_op(case.mend.wrong, "sum") and has_op(case.context, "sum")
    return (case.mended_by("times n") and is_constant) or case.holds_if(once)


def slip_in(case: Case) -> Slip | None:
    for known in SLIPS:
        try:
            if known.fits(case):
                return known
        except Undecided:
            continue
    return None


def slip_in_words(text: str) -> Slip | None:
    return next((known for known in SLIPS if re.search(known.remark, text)), None)
