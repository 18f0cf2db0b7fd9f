from derive.book.general import squared
from derive.book.matrices import error_length, matrix_residuals, partition
from derive.book.scenes import MATRIX
from derive.formulas import multiple
from derive.formulas.matrix import first, fitted, ones, residuals
from derive.formulas.multiple import MSE, MSR, R2, SSE, SSR, SST, C, F, R2_adj, X, Y, b, k
from derive.formulas.simple import n, ybar
from derive.proof import Body, Deduction, Meaning, Section, Witness, calc, phrase, say
from derive.structure import Arbitrary
from derive.term import Eq, Gt, Le, define, sqrt

section = Section(3, 3, "Comparing models", MATRIX)
varied, spare, some = Gt(SST, 0), Gt(n, k + 1), Gt(k, 0)
_any = Arbitrary("g", r"\mathbf{g}", shape=("p", "1"))
pick = Witness("a_j", r"\mathbf{a}_j", shape=("p", "1"), definition=_any - first * (first.T * _any))
bj, Cjj = define("b_j", r"\hat\beta_j", pick.T * b), define("C_jj", "C_{jj}", pick.T * C * pick)
tj = define("t_j", "t_j", bj / sqrt(MSE * Cjj))
lam = Witness("lambda", r"\lambda", definition=bj / Cjj)
reduced = Witness("b_R", r"\hat{\boldsymbol{\beta}}_R", shape=("p", "1"), definition=b - lam * C * pick)
SSE_R = define("SSE_R", r"\mathit{SSE}_R", squared(Y - X * reduced))
SSR_R = define("SSR_R", r"\mathit{SSR}_R", squared(X * reduced - ybar * ones))
R2_R = define("R2_R", "R^2_R", 1 - SSE_R / SST)
F_j = define("F_j", "F_j", (SSE_R - SSE) / MSE)
_split = Eq(SST, SSR_R + SSE_R)
reduced_partition = Deduction(
    phrase("the reduced model is a regression with an intercept too, so {}", _split), (_split,)
)
left_out = Meaning(phrase("entry j of {} is zero", reduced), (Eq(pick.T * reduced, 0),))
_pull = Eq(X.T * (Y - X * reduced), lam * pick)
reduced_fit = Deduction(
    phrase("the reduced model's residuals are orthogonal to every column but column j, so {}", _pull), (_pull,)
)


@section.proof(
    "The F statistic from the coefficient of determination",
    multiple.f_from_r_squared,
    lemmas=[Eq(1 - R2, SSE / SST)],
    given=[varied, spare, some, Gt(SSE, 0), Gt(MSE, 0)],
)
def f_from_r_squared() -> Body:
    """Divide both mean squares by the total sum of squares."""
    rest = calc(1 - R2).eq((SST - SSR) / SST, R2).eq(SSE / SST, partition)
    return [
        rest,
        calc(F)
        .eq((SSR / k) / (SSE / (n - k - 1)), F, MSR, MSE)
        .eq((SSR / SST / k) / (SSE / SST / (n - k - 1)), "divide above and below by the total")
        .eq((R2 / k) / ((1 - R2) / (n - k - 1)), R2, rest),
    ]


unexplained = f_from_r_squared[1]


@section.proof(
    "The adjusted coefficient of determination",
    *(Eq(1 - MSE / (SST / (n - 1)), R2_adj.definition), Le(R2_adj, R2)),
    given=[varied, spare, some],
    core=False,
)
def adjusted_r_squared() -> Body:
    """It compares mean squares where the plain coefficient compares sums, and so it charges for each predictor."""
    return [
        calc(1 - MSE / (SST / (n - 1)))
        .eq(1 - SSE / SST * ((n - 1) / (n - k - 1)), MSE)
        .eq(R2_adj.definition, unexplained),
        calc(R2_adj)
        .eq(R2 - (1 - R2) * k / (n - k - 1), "split n − 1 into n − k − 1 and k", R2_adj)
        .eq(R2 - SSE / SST * (k / (n - k - 1)), unexplained)
        .le(R2, "squares are never negative", SSE),
    ]


shift = X * (b - reduced)


@section.proof(
    "Adding a predictor cannot lower the coefficient of determination",
    Le(R2_R, R2),
    lemmas=[Eq(SSE_R, SSE + squared(shift))],
    given=[varied],
    core=False,
)
def r_squared_monotone() -> Body:
    """The smaller model is the larger one with a coefficient held at zero, and a minimum over more choices cannot be
    higher."""
    worse = (
        calc(SSE_R)
        .eq(squared(residuals + shift), "add and subtract the fitted values", SSE_R, residuals, fitted)
        .eq(squared(residuals) + 2 * (b - reduced).T * X.T * residuals + squared(shift), "multiply out")
        .eq(SSE + squared(shift), error_length, matrix_residuals[1])
        .ge(SSE, "squares are never negative")
    )
    return [
        say(
            "Let {} hold the estimates of the reduced model, with a zero for the predictor that it leaves out.", reduced
        ),
        worse,
        calc(R2_R).eq(1 - SSE_R / SST, R2_R).le(1 - SSE / SST, worse).eq(R2, unexplained),
    ]


@section.proof("The extra sum of squares", Eq(SSE_R - SSE, SSR - SSR_R))
def extra_ss_identity() -> Body:
    """The full and the reduced model divide up the same total, so what the error loses the regression gains."""
    return [
        "A subscript R marks a reduced model, which keeps the intercept and leaves out some of the predictors.",
        calc(SSE_R - SSE)
        .eq(SST - SSR_R - SSE, reduced_partition)
        .eq(SST - SSR_R - (SST - SSR), partition)
        .eq(SSR - SSR_R, "the total cancels"),
    ]


@section.proof(
    "The partial F of one predictor is the square of its t", Eq(F_j, tj**2), given=[Gt(Cjj, 0), Gt(MSE, 0)], core=False
)
def partial_f_equals_t_squared() -> Body:
    """Find how far the estimates move when one coefficient is held at zero. That gives the extra sum of squares."""
    pull = (
        calc(X.T * X * (b - reduced))
        .eq(X.T * (Y - X * reduced) - X.T * residuals, residuals, fitted)
        .eq(lam * pick, reduced_fit, matrix_residuals[1])
    )
    move = calc(b - reduced).eq(C * X.T * X * (b - reduced), C).eq(lam * C * pick, pull)
    size = calc(bj).eq(pick.T * (b - reduced), bj, left_out).eq(lam * Cjj, move, Cjj)
    extra = (
        calc(SSE_R - SSE)
        .eq((b - reduced).T * X.T * X * (b - reduced), r_squared_monotone[1])
        .eq(lam**2 * Cjj, move, C, Cjj)
        .eq(bj**2 / Cjj, size)
    )
    return [
        say(
            "Let {} have 1 in place j and 0 elsewhere. Let {} hold the estimates of the reduced model, without "
            "predictor j, and a zero in place j. Let {} be entry j of {}.",
            *(pick, reduced, lam, X.T * (Y - X * reduced)),
        ),
        pull,
        move,
        size,
        extra,
        calc(F_j).eq(bj**2 / (MSE * Cjj), F_j, extra).eq(tj**2, tj),
    ]
