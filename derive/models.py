"""The two models of the course: what is assumed, and what must hold for the formulas to be defined."""

from dataclasses import dataclass
from typing import Literal

from derive.formulas import diagnostics, multiple
from derive.formulas.matrix import I, errors, first, fitted, ones, rank_one_update, residuals, row, unit
from derive.formulas.multiple import H, X, Y, beta, k, p
from derive.formulas.simple import SSE, SSx, SSy, beta0, beta1, eps, h, n, sigma, x, xbar, y, ybar, yhat
from derive.structure import letters
from derive.term import Cov, E, Eq, Follows, Gt, Lt, Ne, Op, Sum, Symbol, Term, Var, det, op, reindex

pi = Symbol("pi", r"\pi")


@dataclass(frozen=True)
class Assumption:
    """Facts that a proof may cite without proving. A "setting" says what a symbol means, and restricts nothing."""

    about: Literal["model", "mean", "variance", "correlation", "normality", "design", "setting"]
    words: str
    facts: tuple[Op, ...]


y0, eps0, row0 = y.at(0), eps.at(0), row.at(0)
line = beta0 + beta1 * x
_NEW = "the new observation follows the same model"

linear_mean = Assumption("model", "the straight-line model, with fixed x", (Eq(y, line + eps),))
zero_mean = Assumption("mean", "the errors have mean zero", (Eq(E(eps), 0),))
equal_variance = Assumption("variance", "the errors have equal variance", (Eq(Var(eps), sigma**2),))
uncorrelated = Assumption("correlation", "different errors are uncorrelated", (Eq(Cov(eps, eps.at("j")), 0),))
normal = Assumption("normality", "the errors are independent and normal", (Follows(eps, op("N", 0, sigma**2)),))
new_response = Assumption("setting", _NEW, (Eq(y0, reindex(line, "i", 0) + eps0),))
new_variance = Assumption("variance", "the new error has the same variance", (Eq(Var(eps0), sigma**2),))
new_uncorrelated = Assumption("correlation", "the new error is uncorrelated with the others", (Eq(Cov(eps0, eps), 0),))

linear_model = Assumption("model", "the linear model, with fixed X", (Eq(Y, X * beta + errors),))
zero_means = Assumption("mean", zero_mean.words, (Eq(E(errors), 0),))
spherical = Assumption("variance", "the errors are uncorrelated, with equal variance", (Eq(Var(errors), sigma**2 * I),))
new_row = Assumption("setting", _NEW, (Eq(y0, row0.T * beta + eps0),))
new_apart = Assumption("correlation", new_uncorrelated.words, (Eq(Cov(errors, eps0), 0),))
intercept = Assumption("design", "the first column of X is all ones", (Eq(X * first, ones),))
sizes = Assumption("setting", "there are k predictors and an intercept", (Eq(k, p - 1),))
entries = Assumption(
    "setting",
    "the entries of the vectors",
    (
        Eq(y, unit.T * Y),
        Eq(multiple.yhat, unit.T * fitted),
        Eq(multiple.e, unit.T * residuals),
        Eq(multiple.h, unit.T * H * unit),
        Eq(row, X.T * unit),
    ),
)
full_rank = Ne(det(X.T * X), 0)


@dataclass(frozen=True)
class Model:
    meanings: tuple[Op, ...]  # of the symbols that carry no definition, each on the left
    assumptions: tuple[Assumption, ...]
    standing: tuple[Op, ...]  # the conditions that go without saying
    conditions: tuple[Op, ...]  # those that unlucky data may break
    squares: tuple[Term, ...]  # sums of squares that lie behind familiar inequalities

    def __hash__(self) -> int:
        return hash(self.meanings[0])  # hashing all its facts would take longer than many a proof

    def assumes(self, about: str) -> bool:
        return any(assumption.about == about for assumption in self.assumptions)


_SIZES = (Gt(n, 0), Gt(sigma, 0), Gt(pi, 0))
_new_mean = Assumption("mean", "the new error has mean zero", (Eq(E(eps0), 0),))
SIMPLE = Model(
    (Eq(eps, y - line), Eq(eps0, y0 - reindex(line, "i", 0))),
    (zero_mean, equal_variance, uncorrelated, normal, _new_mean, new_variance, new_uncorrelated),
    _SIZES,
    (Gt(SSx, 0), Gt(n, 1), Gt(n, 2), Gt(SSy, 0), Gt(Sum(x**2), 0), Gt(SSE, 0), Lt(h, 1)),
    (Sum((yhat - line) ** 2), Sum((1 / n + (x - xbar) * (x.at("j") - xbar) / SSx) ** 2, "j")),
)
_ones_fitted = Assumption("setting", intercept.words, (Eq(multiple.C * X.T * ones, first),))  # the same, times CX'
_deletion = Assumption("setting", "the book proves it, but no rewriting would find it", (rank_one_update,))
_DELETABLE = (Lt(multiple.h, 1), Gt(n, p + 1), Gt(diagnostics.deleted_sse, 0))
GENERAL = Model(
    (
        *sizes.facts,
        *entries.facts,
        Eq(errors, Y - X * beta),
        Eq(eps, unit.T * errors),
        Eq(eps0, y0 - row0.T * beta),
        Eq(multiple.yhat.at(0), row0.T * multiple.b),
        Eq(multiple.h.at(0), row0.T * multiple.C * row0),
    ),
    (intercept, _ones_fitted, _deletion, zero_means, spherical, normal, _new_mean, new_variance, new_apart),
    (*_SIZES, Gt(p, 0)),
    (full_rank, Gt(n, p), Gt(k, 0), Gt(n, 1), Gt(multiple.SST, 0), Gt(multiple.SSE, 0), *_DELETABLE),
    tuple(v.T * v for v in (H * Y, H * errors, H * unit, H * unit - ones / n, fitted - ybar * ones)),
)


def model_of(*terms: Term) -> Model:
    """The general model if anything in the terms, or behind them, belongs to it alone."""
    general = {k, p, multiple.yhat, multiple.e, multiple.h}
    found = frozenset().union(*map(letters, terms))
    return GENERAL if any(s.shape or s in general or s.at("i") in general for s in found) else SIMPLE
