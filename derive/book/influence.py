from derive.book.comparing import Cjj, bj, pick
from derive.book.general import squared
from derive.book.matrices import (
    error_length,
    hat_properties,
    idempotent,
    keeps_x,
    matrix_covariance,
    matrix_residuals,
    solution,
    symmetric,
    trace,
)
from derive.book.scenes import MATRIX, entrywise
from derive.formulas import diagnostics
from derive.formulas.matrix import I, I_p, J, first, fitted, ones, rank_one_update, residuals, row, unit
from derive.formulas.multiple import MSE, SSE, C, H, X, Y, b, e, h, p, s
from derive.formulas.simple import n, sigma, y
from derive.models import intercept, sizes
from derive.proof import Body, Deduction, Meaning, Section, Witness, calc, phrase, say
from derive.term import Eq, Ge, Gt, Le, Lt, Sum, Var, define, inv, sqrt, tr

section = Section(4, 1, "Influence and collinearity", MATRIX)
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
without_row = say(
    "A subscript (i) marks the fit without row i, and {} is that row of X, as a column. In the full fit, that row has "
    "residual {} and leverage {}.",
    *(row, e, h),
)
on_diagonal = entrywise(phrase("{} is the ith diagonal entry of {}", h, H), h)


@section.proof(
    "The bounds of leverage",
    *(Le(h, 1), Ge(h, 1 / n), Eq(Sum(h) / n, p / n)),
    core=False,
)
def leverage_bounds() -> Body:
    """If a matrix is symmetric and idempotent (it equals its own square), each diagonal entry is a sum of squares. Use
    that for two such matrices."""
    level = calc(H * ones).eq(H * X * first, intercept).eq(ones, keeps_x, intercept)
    after = calc(H * J).eq(J, J, level)
    before = calc(J * H).eq((H * J).T, J, symmetric).eq(J, J, after)
    twice = calc(J * J).eq(n * J, phrase("{}", Eq(ones.T * ones, n)), J)
    centred = H - J / n
    mirrored = calc(centred.T).eq(centred, J, symmetric)
    projects = (
        calc(centred * centred)
        .eq(H * H - H * J / n - J * H / n + J * J / n**2, "multiply out")
        .eq(H - J / n - J / n + J / n, idempotent, after, before, twice)
        .eq(centred, "collect terms")
    )
    return [
        say(
            "The leverage {} is the ith diagonal entry of {}. Let {} have 1 in place i and 0 elsewhere, so that {}.",
            *(h, H, unit, Eq(h, unit.T * H * unit)),
        ),
        calc(h)
        .eq(1 - unit.T * (I - H) * unit, phrase("{}", Eq(unit.T * unit, 1)), on_diagonal)
        .eq(1 - squared((I - H) * unit), hat_properties[3], hat_properties[4])
        .le(1, "squares are never negative"),
        say("For the lower bound, show that {} is symmetric and idempotent too.", centred),
        *(level, after, before, twice, mirrored, projects),
        calc(h)
        .eq(1 / n + unit.T * centred * unit, phrase("every entry of {} is 1", J), J, on_diagonal)
        .eq(1 / n + squared(centred * unit), mirrored, projects)
        .ge(1 / n, "squares are never negative"),
        calc(Sum(h) / n).eq(tr(H) / n, "a trace is the sum of the diagonal", on_diagonal).eq(p / n, trace),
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
    in_row = entrywise(phrase("{} is the ith diagonal entry of {}, and {} is row i of X", h, H, row.T), h, row)
    own = calc(row.T * C * row).eq(h, H, in_row)
    miss = calc(y - row.T * b).eq(e, residuals, fitted, entrywise(phrase("take row i of {}", residuals), y, e, row))
    outer, updated = row * row.T * C, rank_one_update.args[1]
    update = (
        calc(gram_without * updated)
        .eq(I_p - outer + outer / (1 - h) - row * (row.T * C * row) * row.T * C / (1 - h), "multiply out", C)
        .eq(I_p - outer + (1 - h) / (1 - h) * outer, "collect the last two terms", own)
        .eq(I_p, "the terms cancel")
        .so(rank_one_update, "two square matrices whose product is the identity are each other's inverse")
    )
    return [
        without_row,
        own,
        miss,
        say(
            "To invert {}, try {} plus a multiple of {}. In the product, every term but the identity is then a "
            "multiple of {}, and the choice {} makes them cancel. This is the Sherman–Morrison formula.",
            *(gram_without, C, C * outer, outer, 1 / (1 - h)),
        ),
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
    given=[not_alone, Gt(n, p + 1), Gt(n, p), Gt(MSE, 0), Gt(s, 0), Gt(n - p, r**2)],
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
    spread = (
        calc(s_del)
        .eq(sqrt(s**2 * (n - p - r**2) / (n - p - 1)), s_del, rest)
        .eq(s * sqrt((n - p - r**2) / (n - p - 1)), "take the square out of the root")
    )
    return [
        say(
            "The studentized residual {} uses {} from the full fit. The studentized deleted residual {} uses {} from "
            "the fit without row i, which a subscript (i) marks. In the full fit, that row has residual {} and "
            "leverage {}, and {} is that row of X, as a column.",
            *(r, s, t, s_del, e, h, row),
        ),
        rest,
        spread,
        calc(t)
        .eq(e / (s * sqrt(1 - h)) * sqrt((n - p - 1) / (n - p - r**2)), t, spread)
        .eq(r * sqrt((n - p - 1) / (n - p - r**2)), r),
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
SSx_j = Witness("SSx_j", r"\mathit{SS}_{x_j}", definition=squared((I - J / n) * X * pick))
R2_j = define("R2_j", "R^2_j", 1 - SSE_j / SSx_j)
own_column = Meaning(phrase("entry j of {} is 1", g), (Eq(pick.T * g, 1),))
_left_over = Eq(X.T * X * g, mu * pick)
auxiliary_fit = Deduction(
    phrase("the residuals {} are orthogonal to every column but column j, so {}", X * g, _left_over), (_left_over,)
)


@section.proof(
    "The variance inflation factor",
    Eq(Var(bj), sigma**2 / (SSx_j * (1 - R2_j))),
    given=[Gt(SSE_j, 0), Gt(SSx_j, 0)],
    core=False,
)
def vif_variance() -> Body:
    """Regress one predictor on all the others. The less of it that is left over, the less precise its coefficient."""
    left = calc(SSE_j).eq(g.T * (X.T * X * g), SSE_j).eq(mu * g.T * pick, auxiliary_fit).eq(mu, own_column)
    weights = calc(g).eq(C * X.T * X * g, C).eq(SSE_j * C * pick, auxiliary_fit, left)
    diagonal = calc(SSE_j * Cjj).eq(pick.T * g, Cjj, weights).eq(1, own_column)
    return [
        say(
            "Regress column j of X, a predictor with corrected sum of squares {}, on the other columns. Let {} have 1 "
            "in place j and, in each other place, minus that column's coefficient in this regression. Then {} holds "
            "its residuals, {} is its error sum of squares and {} its coefficient of determination. Let {} have 1 in "
            "place j and 0 elsewhere, and let {} be entry j of {}.",
            *(SSx_j, g, X * g, SSE_j, R2_j, pick, mu, X.T * X * g),
        ),
        say(
            "Each entry of {} is the product of one column with those residuals. The normal equations of that "
            "regression make it zero for every column but column j, so {}.",
            *(X.T * X * g, _left_over),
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
