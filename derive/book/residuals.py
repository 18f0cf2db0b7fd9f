from derive.book.line import line_through_means
from derive.book.moments import (
    apart,
    c,
    mean_slope_uncorrelated,
    slope_linear,
    slope_variance,
    variance_y,
    variance_ybar,
    yj,
)
from derive.book.scenes import LINE
from derive.formulas.simple import SSE, SSx, b1, e, h, n, sigma, x, xbar, y, ybar, yhat
from derive.proof import Argument, Body, Section, Witness, calc, say
from derive.term import Cov, Eq, Sum, Var, define, op

section = Section(2, 1, "Leverage, residuals and lack of fit", LINE)
weight = 1 / n + (x - xbar) * c.at("j")
own_weight = 1 / n + (x - xbar) * c
_same = op("same", x, x.at("j"))
group_mean = Witness("ybar_group", r"\bar y_{[#]}", "i", definition=Sum(_same * yj, "j") / Sum(_same, "j"))
SSPE = define("SSPE", r"\mathit{SSPE}", Sum((y - group_mean) ** 2))
SSLF = define("SSLF", r"\mathit{SSLF}", Sum((group_mean - yhat) ** 2))
within_groups = Argument("in each group the deviations sum to zero, and the other factor is constant")


@section.proof(
    "The leverage of an observation",
    *(Eq(yhat, Sum(weight * yj, "j")), Eq(own_weight, h.definition), Eq(Sum(h), 2)),
    lemmas=[Eq(own_weight, h)],
    reveals=[h],
)
def leverage_formula() -> Body:
    """A fitted value is a weighted sum of all the responses. An observation's leverage is the weight of its own
    response in its fitted value."""
    return [
        calc(yhat)
        .eq(ybar + b1 * (x - xbar), line_through_means[0])
        .eq(Sum(yj, "j") / n + (x - xbar) * Sum(c.at("j") * yj, "j"), ybar, slope_linear[0])
        .eq(Sum(weight * yj, "j"), "gather into one sum"),
        say("The weight of {} itself is the one with j = i:", y),
        calc(own_weight).eq(h.definition, c).eq(h, h),
        calc(Sum(h)).eq(1 + Sum((x - xbar) ** 2) / SSx, "sum term by term", h).eq(2, SSx),
    ]


@section.proof("The variance of a residual", Eq(Var(e), sigma**2 * (1 - h)))
def residual_variance() -> Body:
    """A response pulls its own fitted value towards it, so the two are correlated, and the residual varies less than
    the error."""
    shared = (
        calc(Cov(y, yhat))
        .eq(own_weight * Var(y), leverage_formula[0], apart)
        .eq(sigma**2 * h, leverage_formula[3], variance_y)
    )
    fitted = (
        calc(Var(yhat))
        .eq(Var(ybar) + (x - xbar) ** 2 * Var(b1), line_through_means[0], mean_slope_uncorrelated[0])
        .eq(sigma**2 * h, variance_ybar, slope_variance[0], h)
    )
    return [
        shared,
        fitted,
        calc(Var(e))
        .eq(Var(y) + Var(yhat) - 2 * Cov(y, yhat), "the variance of a difference", e)
        .eq(sigma**2 + sigma**2 * h - 2 * sigma**2 * h, variance_y, fitted, shared)
        .eq(sigma**2 * (1 - h), "collect terms"),
    ]


@section.proof("Pure error and lack of fit", Eq(SSE, SSPE + SSLF), core=False)
def pure_error_partition() -> Body:
    """Group the observations that share a value of x, and split each residual at its group's mean."""
    cross = calc(Sum((y - group_mean) * (group_mean - yhat))).eq(0, within_groups)
    return [
        say("Let {} be the mean response in the group of observation i.", group_mean),
        cross,
        calc(SSE)
        .eq(Sum((y - yhat) ** 2), SSE, e)
        .eq(Sum((y - group_mean + (group_mean - yhat)) ** 2), "add and subtract the group's mean")
        .eq(SSPE.definition + 2 * cross.result.args[0] + SSLF.definition, "expand the square")
        .eq(SSPE.definition + SSLF.definition, cross)
        .eq(SSPE + SSLF, SSPE, SSLF),
    ]
