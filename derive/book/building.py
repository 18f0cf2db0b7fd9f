from derive.book.moments import c, linearity, slope_linear
from derive.book.scenes import LINE, MATRIX
from derive.formulas.multiple import MSE, SSE, k, p
from derive.formulas.simple import SSx, b1, beta0, beta1, eps, n, x, xbar, y
from derive.models import Assumption, line, sizes, zero_mean
from derive.proof import Body, Section, calc, say
from derive.term import E, Eq, Gt, Sum, Symbol, define

section = Section(5, 1, "Choosing a model", MATRIX)
x2, beta2 = Symbol("x2", "x_{#2}", "i"), Symbol("beta2", r"\beta_2")
x2bar = define("x2bar", r"\bar x_2", Sum(x2) / n)
SSxx2 = define("SSxx2", r"\mathit{SS}_{x x_2}", Sum((x - xbar) * (x2 - x2bar)))
two_predictors = Assumption("model", "the true model has a second fixed predictor", (Eq(y, line + beta2 * x2 + eps),))
Cp = define("Cp", "C_p", SSE / MSE - n + 2 * p)


@section.proof(
    "The bias from leaving out a predictor", Eq(E(b1), beta1 + beta2 * (SSxx2 / SSx)), core=False, scene=LINE
)
def omitted_variable_bias() -> Body:
    """Fit the line on one predictor when the mean depends on two. The slope takes up whatever part of the second
    moves with the first."""
    return [
        say("The line is fitted on x alone, though the mean response depends on a second predictor, {}.", x2),
        calc(E(b1))
        .eq(Sum(c * E(y)), linearity, slope_linear[0])
        .eq(Sum(c * (line + beta2 * x2)), two_predictors, zero_mean)
        .eq(beta0 * Sum(c) + beta1 * Sum(c * x) + beta2 * Sum(c * x2), "sum term by term")
        .eq(beta1 + beta2 * Sum(c * (x2 - x2bar)), slope_linear[1], slope_linear[2])
        .eq(beta1 + beta2 * (SSxx2 / SSx), c, SSxx2),
        "There is no bias if the second predictor has no effect, or is uncorrelated with the first.",
    ]


@section.proof("Mallows' statistic of the full model", Eq(Cp, p), given=[Gt(n, k + 1), Gt(MSE, 0)], core=False)
def cp_full_model() -> Body:
    """The statistic measures each model against the full one, so it says nothing about the full model itself."""
    return [
        say("Here {} and {} are both those of the full model, which has p coefficients.", SSE, MSE),
        calc(Cp)
        .eq(SSE / MSE - n + 2 * p, Cp)
        .eq(n - k - 1 - n + 2 * p, MSE)
        .eq(n - p - n + 2 * p, sizes)
        .eq(p, "collect terms"),
    ]
