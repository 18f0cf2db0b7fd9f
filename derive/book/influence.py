from derive.book.comparing import Cjj, bj, pick
from derive.book.general import squared
from derive.book.matrices import (
    error_length,
    idempotent,
    keeps_x,
    matrix_covariance,
    matrix_residuals,
    solution,
    symmetric,
    trace,
)
from derive.formulas import diagnostics
from derive.formulas.matrix import I, I_p, J, first, fitted, ones, rank_one_update, residuals, row, unit
from derive.formulas.multiple import MSE, SSE, C, H, X, Y, b, e, h, p, s
from derive.formulas.simple import n, sigma, y
from derive.models import Assumption, entries, intercept, sizes
from derive.proof import Body, Section, Witness, calc, say
from derive.term import Eq, Ge, Gt, Le, Lt, Sum, Var, define, inv, sqrt, tr

section = Section(4, 1, "Influence and collinearity")
not_alone = Lt(h, 1)
gram_without = X.T * X - row * row.T
b_del = define("b_del", r"\hat{\boldsymbol{\beta}}_{(#)}", inv(gram_without) * (X.T * Y - row * y), "i", ("p", "1"))
yhat_del = define("yhat_del", r"\hat y_{(#)}", row.T * b_del, "i")
SSE_del = define("SSE_del", r"\mathit{SSE}_{(#)}", squared(Y - X * b_del) - (y - yhat_del) ** 2, "i")
s_del = define("s_del", "s_{(#)}", sqrt(SSE_del / (n - p - 1)), "i")
r = diagnostics.studentized
t = define("tdel", "t", e / (s_del * sqrt(1 - h)), "i")
cook = define("D", "D", (b - b_del).T * X.T * X * (b - b_del) / (p * MSE), "i")
deleted = diagnostics.deleted.definition
without_row = say("A subscript (i) marks the fit without row i, and {} is that row of {}, as a column.", row, X)


@section.proof(
    "The bounds of leverage",
    *(Le(h, 1), Ge(h, 1 / n), Eq(Sum(h) / n, p / n)),
    core=False,
)
def leverage_bounds() -> Body:
    """A diagonal entry of a symmetric idempotent matrix is a sum of squares. Use that for two such matrices."""
    level = calc(H * ones).eq(H * X * first, intercept).eq(ones, keeps_x, intercept)
    return [
        calc(h)
        .eq(1 - unit.T * (I - H) * unit, entries)
        .eq(1 - squared((I - H) * unit), symmetric, idempotent)
        .le(1, "squares are never negative"),
        level,
        calc(h)
        .eq(1 / n + unit.T * (H - J / n) * unit, entries, J)
        .eq(1 / n + squared((H - J / n) * unit), symmetric, idempotent, level, J)
        .ge(1 / n, "squares are never negative"),
        calc(Sum(h) / n).eq(tr(H) / n, entries).eq(p / n, trace),
    ]


@section.proof(
    "The change in the estimates when a row is deleted",
    Eq(b - b_del, C * row * e / (1 - h)),
    lemmas=[Eq(row.T * C * row, h), Eq(y - row.T * b, e), rank_one_update],
    given=[not_alone],
    core=False,
)
def deletion_update() -> Body:
    """Deleting a row changes the matrix of the normal equations by a matrix of rank one, and its inverse likewise."""
    own = calc(row.T * C * row).eq(h, entries, H)
    miss = calc(y - row.T * b).eq(e, entries, residuals, fitted)
    outer, updated = row * row.T * C, rank_one_update.args[1]
    update = (
        calc(gram_without * updated)
        .eq(I_p - outer + (1 - row.T * C * row) / (1 - h) * outer, "multiply out", C)
        .eq(I_p, own)
        .so(rank_one_update, "that is what an inverse does")
    )
    return [
        without_row,
        own,
        miss,
        update,
        calc(b_del)
        .eq(updated * (X.T * Y - row * y), b_del, update)
        .eq(b - C * row * y + C * row * (row.T * b - h * y) / (1 - h), "multiply out", solution, own)
        .eq(b - C * row * (y - row.T * b) / (1 - h), "put over one denominator")
        .so(Eq(b - b_del, C * row * e / (1 - h)), miss),
    ]


change, own_weight, own_residual = deletion_update[0], deletion_update[1], deletion_update[2]


@section.proof(
    "The deleted residual", Eq(y - yhat_del, deleted), given=[not_alone], reveals=[diagnostics.deleted], core=False
)
def deleted_residual_identity() -> Body:
    """The prediction of a row from all the others needs no second fit."""
    return [
        without_row,
        calc(y - yhat_del)
        .eq(y - row.T * b + row.T * (b - b_del), "add and subtract the fitted value", yhat_del)
        .eq(e + row.T * (b - b_del), own_residual)
        .eq(e + row.T * C * row * deleted, change)
        .eq(e + h * deleted, own_weight)
        .eq(deleted, "put over one denominator"),
    ]


@section.proof(
    "The error sum of squares without a row",
    Eq(SSE_del, diagnostics.deleted_sse.definition),
    given=[not_alone],
    core=False,
)
def deleted_sse() -> Body:
    """Sum the squared misses of the new fit over all rows, and take away that of the deleted row."""
    misses = (
        calc(Y - X * b_del)
        .eq(residuals + X * (b - b_del), residuals, fitted)
        .eq(residuals + deleted * X * C * row, change)
    )
    return [
        without_row,
        misses,
        calc(SSE_del)
        .eq(squared(residuals + deleted * X * C * row) - deleted**2, SSE_del, misses, deleted_residual_identity[0])
        .eq(SSE + deleted**2 * row.T * C.T * X.T * X * C * row - deleted**2, error_length, matrix_residuals[1])
        .eq(SSE + deleted**2 * h - deleted**2, C, own_weight)
        .eq(SSE - e**2 / (1 - h), "collect terms"),
    ]


@section.proof(
    "The two studentized residuals",
    Eq(t, diagnostics.studentized_link.args[1]),
    given=[not_alone, Gt(n, p + 1), Gt(n, p), Gt(MSE, 0), Gt(s, 0), Gt(s_del, 0), Gt(SSE_del, 0), Gt(n - p, r**2)],
    core=False,
)
def studentized_link() -> Body:
    """They differ only in the estimate of the standard deviation, and one estimate follows from the other."""
    rest = (
        calc(SSE_del)
        .eq(SSE - e**2 / (1 - h), deleted_sse[0])
        .eq((n - p) * s**2 - e**2 / (1 - h), s, MSE, sizes)
        .eq(s**2 * (n - p - r**2), r)
    )
    spread = calc(s_del).eq(s_del.definition, s_del).eq(s * sqrt((n - p - r**2) / (n - p - 1)), rest)
    return [
        without_row,
        rest,
        spread,
        calc(t).eq(r * (s / s_del), t, r).eq(r * sqrt((n - p - 1) / (n - p - r**2)), spread),
    ]


@section.proof(
    "The shortcut for Cook's distance",
    Eq(cook, diagnostics.cooks_shortcut.args[1]),
    lemmas=[Eq(cook, diagnostics.cooks.definition)],
    given=[not_alone, Gt(MSE, 0)],
    core=False,
)
def cooks_shortcut() -> Body:
    """Influence is the product of how far a point lies from the fit and how much leverage it has."""
    return [
        without_row,
        calc(cook)
        .eq(cook.definition, cook)
        .eq(deleted**2 * (row.T * C.T * X.T * X * C * row / (p * MSE)), change)
        .eq(deleted**2 * (row.T * C * row / (p * MSE)), C)
        .eq(diagnostics.cooks.definition, own_weight)
        .eq(e**2 / (MSE * (1 - h)) * (h / (p * (1 - h))), "separate the two factors")
        .eq(r**2 * h / (p * (1 - h)), r, s),
    ]


g = Witness("g_j", r"\mathbf{g}", shape=("p", "1"), definition=C * pick / Cjj)
mu = Witness("mu", r"\mu", definition=1 / Cjj)
SSE_j = define("SSE_j", r"\mathit{SSE}_j", squared(X * g))
SSx_j = define("SSx_j", r"\mathit{SS}_{x_j}", squared((I - J / n) * X * pick))
R2_j = define("R2_j", "R^2_j", 1 - SSE_j / SSx_j)
own_column = Assumption("setting", "column j enters its own residuals with weight 1", (Eq(pick.T * g, 1),))
auxiliary_fit = Assumption(
    "setting", "the residuals of column j are orthogonal to the other columns", (Eq(X.T * X * g, mu * pick),)
)


@section.proof(
    "The variance inflation factor",
    Eq(Var(bj), sigma**2 / (SSx_j * (1 - R2_j))),
    given=[Gt(SSE_j, 0), Gt(SSx_j, 0)],
    core=False,
)
def vif_variance() -> Body:
    """Regress one predictor on all the others. The less of it that is left over, the less precise its coefficient."""
    left = calc(SSE_j).eq(mu * g.T * pick, SSE_j, auxiliary_fit).eq(mu, own_column)
    weights = calc(g).eq(C * X.T * X * g, C).eq(SSE_j * C * pick, auxiliary_fit, left)
    diagonal = calc(SSE_j * Cjj).eq(pick.T * g, Cjj, weights).eq(1, own_column)
    return [
        say(
            "Let {} have 1 in place j and 0 elsewhere. The residuals of column j on the other columns are {} for some"
            " {}, and {} is zero but for one entry, {}.",
            pick,
            X * g,
            g,
            X.T * X * g,
            mu,
        ),
        left,
        weights,
        diagonal,
        calc(Var(bj))
        .eq(sigma**2 * Cjj, bj, matrix_covariance[0], Cjj)
        .eq(sigma**2 / SSE_j, diagonal)
        .eq(sigma**2 / (SSx_j * (1 - R2_j)), R2_j),
        say("That is {} times what it would be if predictor j were uncorrelated with the others.", 1 / (1 - R2_j)),
    ]
