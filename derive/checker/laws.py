"""Lines that give a distribution. Each is reduced to equations for the prover, by a theorem that the book quotes."""

from collections.abc import Callable

from derive.decide import Verdict
from derive.formulas import multiple, simple
from derive.formulas.multiple import Y
from derive.formulas.simple import n, sigma, y
from derive.models import GENERAL, model_of, y0
from derive.structure import rows_of
from derive.term import Cov, E, Eq, Op, Sum, Term, Var, reindex

UNDECIDED = Verdict("undecided")


def _is_linear(variable: Term, general: bool) -> Op:
    """That it is its own regression on the responses."""
    response = Y if general else y.at("k")
    part = Cov(variable, response) * (response - E(response))
    new = Cov(variable, y0) * (y0 - E(y0)) if 0 in rows_of(variable) else 0
    return Eq(variable, E(variable) + ((part if general else Sum(part, "k")) + new) / sigma**2)


def judge_law(statement: Op, judge: Callable[[Op], Verdict]) -> tuple[Verdict, Op]:
    """With the equation on which the verdict rests."""
    variable, law = statement.args
    general = model_of(statement) == GENERAL
    page, freedom = (multiple, n - multiple.p) if general else (simple, n - 2)
    match law:
        case Op("N", (mean, variance)):
            necessary, sufficient = (
                [Eq(E(variable), mean), Eq(Var(variable), variance)],
                [_is_linear(variable, general)],
            )
        case Op("chi2", (count,)):
            necessary, sufficient = [Eq(E(variable), count)], [Eq(variable, page.SSE / sigma**2)]
        case Op("t", (count,)):
            return _judge_t(variable * page.s / sigma, count, freedom, page.e, general, judge)
        case _:
            return UNDECIDED, statement
    for equation in necessary + sufficient:
        if (verdict := judge(equation)).status != "proved":
            return verdict if equation in necessary else UNDECIDED, equation
    return Verdict("proved"), statement


def _judge_t(
    score: Term, count: Term, freedom: Term, residual: Term, general: bool, judge: Callable[[Op], Verdict]
) -> tuple[Verdict, Op]:
    """A standard normal score that is independent of the residuals, over s/σ."""
    pivot = (
        Eq(E(score), 0),
        Eq(Var(score), 1),
        _is_linear(score, general),
        Eq(Cov(score, reindex(residual, "i", "m")), 0),
    )
    degrees = Eq(count, freedom)
    return judge(degrees) if all(judge(equation).status == "proved" for equation in pivot) else UNDECIDED, degrees
