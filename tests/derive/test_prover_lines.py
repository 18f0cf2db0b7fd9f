"""Single lines, as a student might write them: each true one is proved, and each false one refuted."""

from dataclasses import replace
from fractions import Fraction
from itertools import islice

import pytest

from derive.book import influence
from derive.decide import decide, follows
from derive.formulas import diagnostics, equations, matrix, multiple, origin, simple
from derive.formulas.matrix import I, I_p, J, errors, fitted, ones, residuals, row
from derive.formulas.multiple import C, H, X, Y, b, beta, p
from derive.formulas.simple import (
    MSE,
    MSR,
    R2,
    SSE,
    SSR,
    SST,
    F,
    Q,
    SSx,
    SSxy,
    SSy,
    b0,
    b1,
    beta0,
    beta1,
    e,
    eps,
    h,
    n,
    r,
    s,
    se_b1,
    sigma,
    sx,
    sy,
    t_b1,
    t_r,
    x,
    xbar,
    y,
    ybar,
    yhat,
)  # fmt: skip
from derive.models import GENERAL, SIMPLE
from derive.printing import plain
from derive.refute import trials
from derive.structure import Arbitrary
from derive.term import (
    Abs,
    Cov,
    E,
    Eq,
    Follows,
    Ge,
    Gt,
    Le,
    Lt,
    Matrix,
    Ne,
    Partial,
    Sum,
    Symbol,
    Var,
    det,
    exp,
    inv,
    ln,
    op,
    sqrt,
    tr,
)  # fmt: skip

a = Arbitrary("a", "a")
xj, yj, ej, x0, y0, yhat0 = x.at("j"), y.at("j"), e.at("j"), x.at(0), y.at(0), yhat.at(0)
gap = y - beta0 - beta1 * x
gram = Matrix([[n, Sum(x)], [Sum(x), Sum(x**2)]])
NO_INTERCEPT = replace(GENERAL, assumptions=())

TRUE = [
    Eq(SSx, Sum(x**2) - n * xbar**2),
    Eq(Sum(gap), Sum(y) - n * beta0 - beta1 * Sum(x)),
    Eq(Sum(e), 0),
    Eq(b0 * Sum(x) + b1 * Sum(x**2), Sum(x * y)),
    Eq(yhat - ybar, b1 * (x - xbar)),
    Eq(s**2, (n - 1) / (n - 2) * (sy**2 - b1**2 * sx**2)),
    Eq(Sum(Sum((x - xj) ** 2, "j")), 2 * n * SSx),
    Eq(Sum(x * Sum(x)), Sum(x) ** 2),
    Eq(Sum(h), 2),
    Eq(r**2, R2),
    Eq(r, b1 * sqrt(SSx / SSy)),
    Eq(sqrt(b1**2 * SSx), Abs(b1) * sqrt(SSx)),
    Eq(Abs(r), sqrt(R2)),
    Eq(t_r, t_b1),
    Eq(F, t_b1**2),
    Eq(se_b1, s / sqrt(SSx)),
    Eq(sqrt(8) * sqrt(2), 4),
    Eq(SSx ** Fraction(1, 2), sqrt(SSx)),
    Eq(ln(exp(-(a**2)) / sqrt(2 * sigma**2)), -(a**2) - ln(2) / 2 - ln(sigma)),
    Eq((2 * sigma**2) ** (-n / 2) * exp(a), exp(a - n * ln(sigma)) / op("^", 2, n / 2)),
    Eq(ln(op("prod", exp(-(gap**2)) / sigma, Symbol("i", "i"))), -Q - n * ln(sigma)),
    Eq(Partial(Q, beta1), -2 * Sum(x * gap)),
    Eq(Partial(Partial(Q, beta1), beta0), 2 * Sum(x)),
    Eq(Partial(Sum(eps**2), beta0), -2 * Sum(eps)),
    Eq(Partial(SSE, b1), -2 * Sum(x * e)),
    Eq(Partial(Sum(y - b0), b1), 0),
    Eq(Partial(-n * ln(sigma) - Q / (2 * sigma**2), sigma**2), -n / (2 * sigma**2) + Q / (2 * sigma**4)),
    Eq(Var(b1), sigma**2 / SSx),
    Eq(E(SSE), (n - 2) * sigma**2),
    Eq(E(MSR), sigma**2 + beta1**2 * SSx),
    Eq(Var(e), sigma**2 * (1 - 1 / n - (x - xbar) ** 2 / SSx)),
    Eq(Cov(b0, b1), -xbar * sigma**2 / SSx),
    Eq(Cov(e, ej), -(sigma**2) * (1 / n + (x - xbar) * (xj - xbar) / SSx)),
    Eq(Sum(Sum(Cov(y, yj), "j")), n * sigma**2),
    Eq(Var(y0 - yhat0), sigma**2 * (1 + 1 / n + (x0 - xbar) ** 2 / SSx)),
    Eq(Cov(y.at(1), y.at(2)), 0),
    Eq(E(eps**4), 3 * sigma**4),
    Eq(Var(Sum(eps**2)), 2 * n * sigma**4),
    Eq(Var(a * ybar), a**2 * sigma**2 / n),
    Ge(SSE, 0),
    Le(-1, r, 1),
    Le(R2, 1),
    Ge(Q, SSE),
    Le(Var(e), sigma**2),
    Ge(Y.T * H * Y, 0),
    Ge(multiple.h, 1 / n),
    Ge(h, 1 / n),
    Le(SSR, SST),
    Gt(Var(b1), 0),
    Eq(det(gram), n * SSx),
    Eq(inv(gram) * Matrix([[Sum(y)], [Sum(x * y)]]), Matrix([[b0], [b1]])),
    Eq((I - H) * (I - H), I - H),
    Eq(H.T, H),
    Eq(X.T * X, gram),
    Eq(b, Matrix([[b0], [b1]])),
    Eq(det(X.T * X), n * SSx),
    Eq(Var(b), sigma**2 * inv(gram)),
    Eq(row.T * C * row, 1 / n + (x - xbar) ** 2 / SSx),
    Follows(b1, op("N", beta1, sigma**2 / SSx)),
    Follows(b, op("N", beta, sigma**2 * C)),
    Eq(H * X, X),
    Eq(C * X.T * X, I_p),
    Eq(inv(C), X.T * X),
    Eq(tr(I - H), n - p),
    Eq(X.T * residuals, 0),
    Eq(H * ones, ones),
    Eq(b, beta + inv(X.T * X) * X.T * errors),
    Eq(residuals, (I - H) * errors),
    Eq(Var(b), sigma**2 * C),
    Eq(Cov(residuals, fitted), 0),
    Eq(E(b * b.T), sigma**2 * C + beta * beta.T),
    Eq(E(multiple.MSE), sigma**2),
    Eq(Var(errors.T * H * errors), 2 * p * sigma**4),
    Eq(Var(multiple.e), sigma**2 * (1 - multiple.h)),
    Eq(Var(y0 - row.at(0).T * b), sigma**2 * (1 + row.at(0).T * C * row.at(0))),
    Eq(multiple.SSE, Y.T * Y - b.T * X.T * Y),
    Eq(multiple.SSR, Y.T * (H - J / n) * Y),
    Eq(Sum(multiple.e), 0),
    Eq(Sum(multiple.h), p),
    Eq(influence.cook, diagnostics.cooks),
    Eq(Sum(row * row.T), X.T * X),
    Eq(Partial(matrix.Q, beta), -2 * X.T * Y + 2 * X.T * X * beta),
]
FALSE = [
    Eq(SSx, Sum(x**2) - xbar**2),
    Eq(Sum(y - beta0), Sum(y) - beta0),
    Eq(Sum(x**2), Sum(x) ** 2),
    Eq(b1, SSxy / SSy),
    Eq(Sum(gap), Sum(e)),
    Eq(s**2, SSE / (n - 1)),
    Eq(r, b1 * SSx / SSy),
    Eq(r, sqrt(R2)),
    Eq(sqrt(b1**2 * SSx), b1 * sqrt(SSx)),
    Eq(t_b1, sqrt(F)),
    Eq(Partial(Q, beta1), -2 * Sum(gap)),
    Eq(Partial(Q, beta1), 0),
    Eq(Partial(Sum(eps**2), beta0), 0),
    Eq(E(beta1), b1),
    Eq(Var(e), sigma**2),
    Eq(Cov(e, ej), 0),
    Eq(Sum(Sum(Cov(y, yj), "j")), 0),
    Eq(Var(e.at(0)), sigma**2 * (1 - h.at(0))),
    Eq(E(SSy), (n - 1) * sigma**2),
    Eq(E(SSE / n), sigma**2),
    Eq(Sum((x - xbar) ** 3), 0),
    Eq(Sum(e**2), 0),
    Eq(Sum((x - xbar) ** 4), SSx**2 / 2),
    Eq(MSE, SSE),
    Eq(Sum(y / x), Sum(y) / Sum(x)),
    Eq(x, xj),
    Eq(exp(a + beta1), exp(a) + exp(beta1)),
    Gt(SSE, 0),
    Lt(r, 1),
    Ge(r, 0),
    Le(Q, SSE),
    Ne(b1, 0),
    Eq(H, I),
    Eq(det(X.T * X), SSx),
    Eq(b, Matrix([[b1], [b0]])),
    Follows(b1, op("N", beta1, sigma**2)),
    Follows(SSE / sigma**2, op("chi2", n - 1)),
    Eq(tr(H), n),
    Eq(tr(H), 2),
    Eq(residuals.T * residuals, Y.T * H * Y),
    Eq((I - H) ** 2, I - 2 * H),
    Eq(H * Y, Y),
    Eq(Var(residuals), sigma**2 * I),
    Eq(X.T * errors, 0),
]


@pytest.mark.parametrize("line", TRUE, ids=plain)
def test_true_lines_are_proved(line):
    assert decide(line).status == "proved"


@pytest.mark.parametrize("line", FALSE, ids=plain)
def test_false_lines_are_refuted(line):
    verdict = decide(line)
    assert verdict.status == "refuted"
    assert verdict.counterexample is not None


@pytest.mark.parametrize(
    ("page", "model"), [(simple, SIMPLE), (multiple, GENERAL), (diagnostics, GENERAL), (origin, NO_INTERCEPT)]
)
def test_every_equation_that_memos_compute_with_is_true(page, model):
    for name, equation in equations(page).items():
        assert decide(equation, model).status == "proved", name
        assert list(islice(trials(equation, model), 6)) == [None] * 6, name


@pytest.mark.parametrize(("line", "least"), [(Eq(SSx, Sum(x**2)), 2), (Eq(SSE, 0), 3), (Eq(MSE, SSE), 4)])
def test_a_counterexample_has_the_least_n_and_small_whole_numbers(line, least):
    found = decide(line).counterexample
    assert found.n == least
    assert all(cell.denominator == 1 and abs(cell) < 10 for column in found.given.values() for (cell,) in column.rows)


def test_a_counterexample_gives_both_sides():
    found = decide(Eq(Sum(x**2), Sum(x) ** 2)).counterexample
    column = [cell for (cell,) in found.given[x].rows]
    assert (found.left, found.right) == (sum(cell**2 for cell in column), sum(column) ** 2)


def test_shapes_that_do_not_fit_are_named():
    verdict = decide(Eq(H, X.T * C * X))
    assert verdict.status == "refuted"
    assert "p×n" in verdict.misfit
    assert "square" in decide(Eq(C, inv(X) * inv(X.T))).misfit


def test_side_conditions_are_reported():
    assert decide(Eq(b1 * SSx, SSxy)).conditions == (Gt(SSx, 0),)
    assert decide(Eq((x - xbar) / (x - xbar), 1)).provisos == (Ne(x - xbar, 0),)
    assert [plain(proviso) for proviso in decide(Eq(Cov(eps, eps.at("j")), 0)).provisos] == ["i != j"]


@pytest.mark.parametrize(
    "line",
    [
        Eq(Sum(e) / Sum(e), 1),
        Eq(inv(H) * H, I),
        Follows(eps**2, op("N", sigma**2, 2 * sigma**4)),
        Eq(sqrt(-SSx) ** 2, -SSx),
        Eq(Var(Symbol("unknown", "u")), 0),
        Eq(Partial(Sum(x), xbar), 0),
        Eq(((x + y + e + h + b0 + r) ** 16) ** 16, 0),
    ],
    ids=plain,
)
def test_what_has_no_meaning_or_is_too_large_is_never_proved(line):
    assert decide(line).status != "proved"


def test_equations_follow_from_their_premises_and_no_others():
    first, second = Eq(Partial(Q, beta0), 0), Eq(Partial(Q, beta1), 0)
    assert follows(Eq(beta0, ybar - beta1 * xbar), [first]).status == "proved"
    assert follows(Eq(beta1, SSxy / SSx), [first, second]).status == "proved"
    assert follows(Eq(beta1, SSxy / SSx), [first]).status == "refuted"
    assert follows(Eq(beta0, Sum(y) - beta1 * Sum(x)), [first]).status == "refuted"
    assert follows(Eq(b1, SSxy / SSx), [Eq(Sum(y - b0 - b1 * x), 0)]).status == "refuted"
    assert follows(Eq(beta, C * X.T * Y), [Eq(Partial(matrix.Q, beta), 0)]).status == "proved"
    assert follows(Eq(beta, X.T * Y), [Eq(Partial(matrix.Q, beta), 0)]).status == "refuted"


def test_a_premise_is_not_divided_by_what_may_vanish_nor_differentiated():
    assert follows(Eq(beta1, 0), [Eq(beta1 * xbar, 0)]).status != "proved"
    assert follows(Eq(Partial(Partial(Q, beta0), beta0), 0), [Eq(Partial(Q, beta0), 0)]).status == "refuted"
