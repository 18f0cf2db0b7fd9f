"""The only theorems that are quoted and not proved. Each function applies one to a case."""

from derive.formulas.matrix import errors
from derive.formulas.simple import SSE, n, sigma, y
from derive.models import normal
from derive.proof import Theorem
from derive.structure import is_random
from derive.term import E, Eq, Follows, Gt, Op, Sum, Term, Var, op, sqrt, tr


def _fixed(weights: Term) -> Term:
    if is_random(weights):
        raise ValueError("the theorem is about fixed weights")
    return weights


def linear_combination(estimator: Term, weight: Term, mean: Term, variance: Term) -> Theorem:
    needs = Eq(estimator, Sum(_fixed(weight) * y)), Eq(E(estimator), mean), Eq(Var(estimator), variance)
    words = "a linear combination of independent normal variables is normal"
    return Theorem(words, (*normal.facts, *needs), Follows(estimator, op("N", mean, variance)))


def standardizing(score: Term, estimator: Term, mean: Term, variance: Term) -> Theorem:
    needs = Follows(estimator, op("N", mean, variance)), Eq(score, (estimator - mean) / sqrt(variance))
    return Theorem("a standardized normal variable is standard normal", needs, Follows(score, op("N", 0, 1)))


def idempotent_form(form: Term, matrix: Term, rank: Term) -> Theorem:
    needs = Eq(form, errors.T * _fixed(matrix) * errors / sigma**2), Eq(matrix.T, matrix), Eq(matrix * matrix, matrix)
    words = (
        "a quadratic form in independent standard normal variables is chi-square if its matrix is symmetric and "
        "idempotent, and its degrees of freedom are the trace of that matrix"
    )
    freedom = Eq(tr(matrix), rank), Gt(rank, 0)
    return Theorem(words, (*normal.facts, *needs, *freedom), Follows(form, op("chi2", rank)))


def student(ratio: Term, score: Op, chi_square: Op) -> Theorem:
    """That the two are independent is part of what `residual_chi_square` quotes."""
    (top, _), (below, law) = score.args, chi_square.args
    assert isinstance(law, Op)
    needs = Follows(top, op("N", 0, 1)), Follows(below, op("chi2", *law.args))
    words = "a standard normal over the root of an independent chi-square per degree of freedom is Student's t"
    return Theorem(words, (*needs, Eq(ratio, top / sqrt(below / law.args[0]))), Follows(ratio, op("t", *law.args)))


residual_chi_square = Theorem(
    "with normal errors the scaled residual sum of squares is chi-square, and independent of the estimates",
    (*normal.facts, Eq(E(SSE / sigma**2), n - 2)),
    Follows(SSE / sigma**2, op("chi2", n - 2)),
)
