from derive.book.line import anova_partition, intercept, slope, ssr_forms
from derive.book.scenes import LINE
from derive.book.sums import deviations_sum_zero, ssx_shortcut, ssxy_shortcut
from derive.book.theorems import linear_combination
from derive.formulas.simple import (
    MSE,
    MSR,
    SSE,
    SSR,
    SST,
    SSx,
    SSxy,
    SSy,
    b0,
    b1,
    beta0,
    beta1,
    eps,
    n,
    se_b0,
    se_b1,
    se_mean,
    se_pred,
    sigma,
    x,
    xbar,
    y,
    ybar,
    yhat,
)
from derive.models import (
    eps0,
    equal_variance,
    line,
    linear_mean,
    new_response,
    new_uncorrelated,
    new_variance,
    normal,
    uncorrelated,
    y0,
    zero_mean,
)
from derive.proof import Body, Section, calc, phrase, quote, say
from derive.term import Cov, E, Eq, Sum, Var, define

section = Section(1, 4, "Means and variances of the estimators", LINE)
c = define("c", "c", (x - xbar) / SSx, "i")
x0, yhat0, yj = x.at(0), yhat.at(0), y.at("j")
intercept_factor = 1 / n + xbar**2 / SSx
linearity, squared_weights = "expectation is linear", "weights come out of a variance squared"


@section.proof("The mean and variance of a response", Eq(E(y), line), Eq(Var(y), sigma**2), Eq(Cov(y, yj), 0))
def response_moments() -> Body:
    """A response is a constant plus its error. The constant moves the mean, and leaves the spread alone."""
    return [
        calc(E(y)).eq(line + E(eps), linearity, linear_mean).eq(line, zero_mean),
        calc(Var(y)).eq(Var(eps), linear_mean).eq(sigma**2, equal_variance),
        "For two different observations,",
        calc(Cov(y, yj)).eq(Cov(eps, eps.at("j")), linear_mean).eq(0, uncorrelated),
        say(
            "Unless {}, responses at different x have different means, so they are not identically distributed.",
            Eq(beta1, 0),
        ),
    ]


mean_y, variance_y, apart = response_moments[0], response_moments[1], response_moments[2]


@section.proof(
    "The slope is linear in the responses", Eq(b1, Sum(c * y)), Eq(Sum(c), 0), Eq(Sum(c * x), 1), Eq(Sum(c**2), 1 / SSx)
)
def slope_linear() -> Body:
    """The slope is a weighted sum of the responses, and its weights depend on x alone."""
    balanced = calc(Sum(c)).eq(Sum(x - xbar) / SSx, c).eq(0, deviations_sum_zero[0])
    return [
        calc(b1).eq(SSxy / SSx, slope).eq(Sum((x - xbar) * y) / SSx, ssxy_shortcut[0]).eq(Sum(c * y), c),
        balanced,
        calc(Sum(c * x)).eq(Sum(c * (x - xbar)), balanced).eq(Sum((x - xbar) ** 2) / SSx, c).eq(1, SSx),
        calc(Sum(c**2)).eq(Sum((x - xbar) ** 2) / SSx**2, c).eq(1 / SSx, SSx),
    ]


@section.proof("The slope is unbiased", Eq(E(b1), beta1))
def slope_unbiased() -> Body:
    """The weights are fixed, so the expectation passes to the responses."""
    return (
        calc(E(b1))
        .eq(E(Sum(c * y)), slope_linear[0])
        .eq(Sum(c * E(y)), "expectation is linear, and the weights are fixed")
        .eq(Sum(c * line), mean_y)
        .eq(beta0 * Sum(c) + beta1 * Sum(c * x), "sum term by term")
        .eq(beta1, slope_linear[1], slope_linear[2])
    )


@section.proof("The intercept is unbiased", Eq(E(b0), beta0), lemmas=[Eq(E(ybar), beta0 + beta1 * xbar)])
def intercept_unbiased() -> Body:
    """The intercept is made of the mean response and the slope, and both have known means."""
    centre = calc(E(ybar)).eq(Sum(E(y)) / n, linearity, ybar).eq(Sum(line) / n, mean_y).eq(beta0 + beta1 * xbar, xbar)
    return [
        centre,
        calc(E(b0))
        .eq(E(ybar) - xbar * E(b1), phrase("expectation is linear, and {} is fixed", xbar), intercept)
        .eq(beta0 + beta1 * xbar - xbar * beta1, centre, slope_unbiased[0])
        .eq(beta0, "the terms cancel"),
    ]


@section.proof("The variance of the slope", Eq(Var(b1), sigma**2 / SSx), reveals=[se_b1])
def slope_variance() -> Body:
    """The variance of a weighted sum of uncorrelated responses has no covariance terms."""
    return (
        calc(Var(b1))
        .eq(Var(Sum(c * y)), slope_linear[0])
        .eq(Sum(c**2 * Var(y)), squared_weights, apart)
        .eq(Sum(c**2 * sigma**2), variance_y)
        .eq(sigma**2 * Sum(c**2), "take the constant out of the sum")
        .eq(sigma**2 / SSx, slope_linear[3])
    )


@section.proof("The mean response and the slope are uncorrelated", Eq(Cov(ybar, b1), 0))
def mean_slope_uncorrelated() -> Body:
    """Both are weighted sums of the responses. One has equal weights, and the other's weights sum to zero."""
    return (
        calc(Cov(ybar, b1))
        .eq(Cov(Sum(y) / n, Sum(c * y)), ybar, slope_linear[0])
        .eq(Sum(Sum(c.at("j") * Cov(y, yj), "j")) / n, "covariance is linear in each argument")
        .eq(Sum(c * Var(y)) / n, apart)
        .eq(sigma**2 / n * Sum(c), variance_y)
        .eq(0, slope_linear[1])
    )


@section.proof(
    "The variance of the intercept",
    Eq(Var(b0), sigma**2 * intercept_factor),
    lemmas=[Eq(Var(ybar), sigma**2 / n)],
    reveals=[se_b0],
)
def intercept_variance() -> Body:
    """The intercept is the difference of two uncorrelated parts, so their variances add."""
    centre = calc(Var(ybar)).eq(Sum(Var(y)) / n**2, squared_weights, ybar, apart).eq(sigma**2 / n, variance_y)
    return [
        centre,
        calc(Var(b0))
        .eq(Var(ybar - b1 * xbar), intercept)
        .eq(Var(ybar) + xbar**2 * Var(b1) - 2 * xbar * Cov(ybar, b1), "the variance of a difference")
        .eq(Var(ybar) + xbar**2 * Var(b1), mean_slope_uncorrelated[0])
        .eq(sigma**2 / n + xbar**2 * sigma**2 / SSx, centre, slope_variance[0])
        .eq(sigma**2 * intercept_factor, "take out the common factor"),
    ]


mean_ybar, variance_ybar = intercept_unbiased[1], intercept_variance[1]


@section.proof("The covariance of the two estimators", Eq(Cov(b0, b1), -(xbar * sigma**2 / SSx)), core=False)
def estimator_covariance() -> Body:
    """The line pivots on the point of means. If the mean of x is positive, a steeper line has a lower intercept."""
    return (
        calc(Cov(b0, b1))
        .eq(Cov(ybar - b1 * xbar, b1), intercept)
        .eq(Cov(ybar, b1) - xbar * Var(b1), "covariance is linear in each argument")
        .eq(-xbar * Var(b1), mean_slope_uncorrelated[0])
        .eq(-(xbar * sigma**2 / SSx), slope_variance[0])
    )


normal_slope = linear_combination(b1, c, beta1, sigma**2 / SSx)
normal_intercept = linear_combination(b0, 1 / n - xbar * c, beta0, sigma**2 * intercept_factor)


@section.proof("The estimators are normal", normal_slope.gives, normal_intercept.gives)
def estimators_normal() -> Body:
    """Each is a fixed linear combination of the responses, which are independent and normal."""
    linear = (
        calc(b0)
        .eq(ybar - b1 * xbar, intercept)
        .eq(Sum(y) / n - xbar * Sum(c * y), ybar, slope_linear[0])
        .eq(Sum((1 / n - xbar * c) * y), "gather into one sum")
    )
    return [
        quote(normal_slope, normal, slope_linear[0], slope_unbiased[0], slope_variance[0]),
        linear,
        quote(normal_intercept, normal, linear, intercept_unbiased[0], intercept_variance[0]),
    ]


@section.proof(
    "The variance of an estimated mean response",
    Eq(Var(yhat0), sigma**2 * (1 / n + (x0 - xbar) ** 2 / SSx)),
    lemmas=[Eq(yhat0, ybar + b1 * (x0 - xbar))],
    reveals=[se_mean, se_pred],
)
def mean_response_variance() -> Body:
    """Measured from the point of means, the estimate is a sum of two uncorrelated parts."""
    centred = calc(yhat0).eq(b0 + b1 * x0, yhat0).eq(ybar + b1 * (x0 - xbar), intercept)
    spread = Var(ybar) + (x0 - xbar) ** 2 * Var(b1)
    return [
        say("Let {} be the estimated mean response at a new value {}.", yhat0, x0),
        centred,
        calc(Var(yhat0))
        .eq(spread + 2 * (x0 - xbar) * Cov(ybar, b1), "the variance of a sum", centred)
        .eq(spread, mean_slope_uncorrelated[0])
        .eq(sigma**2 / n + (x0 - xbar) ** 2 * sigma**2 / SSx, variance_ybar, slope_variance[0])
        .eq(sigma**2 * (1 / n + (x0 - xbar) ** 2 / SSx), "take out the common factor"),
    ]


@section.proof(
    "The variance of a prediction error",
    Eq(Var(y0 - yhat0), sigma**2 + Var(yhat0)),
    Eq(Var(y0 - yhat0), sigma**2 * (1 + 1 / n + (x0 - xbar) ** 2 / SSx)),
    reveals=[se_pred],
)
def prediction_variance() -> Body:
    """The new observation had no part in the fit, so its variance adds to that of the estimate."""
    weight = 1 / n + (x0 - xbar) * c
    separate = (
        calc(Cov(y0, yhat0))
        .eq(Sum(weight * Cov(y0, y)), mean_response_variance[1], ybar, slope_linear[0])
        .eq(Sum(weight * Cov(eps0, eps)), linear_mean, new_response)
        .eq(0, new_uncorrelated)
    )
    return [
        say("Let {} be a new observation at {}, and {} its prediction from the fitted line.", y0, x0, yhat0),
        separate,
        calc(Var(y0 - yhat0))
        .eq(Var(y0) + Var(yhat0) - 2 * Cov(y0, yhat0), "the variance of a difference")
        .eq(Var(y0) + Var(yhat0), separate)
        .eq(sigma**2 + Var(yhat0), new_response, new_variance)
        .eq(sigma**2 * (1 + 1 / n + (x0 - xbar) ** 2 / SSx), mean_response_variance[0]),
    ]


@section.proof("The expected regression mean square", Eq(E(MSR), sigma**2 + beta1**2 * SSx), core=False)
def expected_msr() -> Body:
    """The mean of a square is the variance plus the square of the mean."""
    return [
        calc(E(MSR))
        .eq(E(SSR), MSR)
        .eq(SSx * E(b1**2), linearity, ssr_forms[0])
        .eq(SSx * (Var(b1) + E(b1) ** 2), "the mean of a square")
        .eq(SSx * (sigma**2 / SSx + beta1**2), slope_variance[0], slope_unbiased[0])
        .eq(sigma**2 + beta1**2 * SSx, "multiply out"),
        say("It exceeds {} unless the slope is zero, which is why the F test uses the upper tail.", sigma**2),
    ]


@section.proof("The error mean square is unbiased", Eq(E(SSE), (n - 2) * sigma**2), Eq(E(MSE), sigma**2), marks=10)
def mse_unbiased() -> Body:
    """Find the expected total sum of squares, and take away the part that the regression explains. Normality is not
    needed."""
    shared = n * beta0**2 + 2 * n * beta0 * beta1 * xbar
    squares = (
        calc(Sum(E(y**2)))
        .eq(Sum(Var(y) + E(y) ** 2), "the mean of a square")
        .eq(Sum(sigma**2 + line**2), variance_y, mean_y)
        .eq(n * sigma**2 + shared + beta1**2 * Sum(x**2), "expand the square, and sum term by term", xbar)
    )
    centre = (
        calc(n * E(ybar**2))
        .eq(n * (Var(ybar) + E(ybar) ** 2), "the mean of a square")
        .eq(n * (sigma**2 / n + (beta0 + beta1 * xbar) ** 2), variance_ybar, mean_ybar)
        .eq(sigma**2 + shared + n * beta1**2 * xbar**2, "expand the square")
    )
    total = (
        calc(E(SST))
        .eq(E(SSy), SST, SSy)
        .eq(Sum(E(y**2)) - n * E(ybar**2), linearity, ssx_shortcut[3])
        .eq(
            (n - 1) * sigma**2 + beta1**2 * (Sum(x**2) - n * xbar**2),
            *(phrase("the terms in {} cancel", beta0), squares, centre),
        )
        .eq((n - 1) * sigma**2 + beta1**2 * SSx, ssx_shortcut[0])
    )
    return [
        squares,
        centre,
        total,
        calc(E(SSE))
        .eq(E(SST) - E(SSR), linearity, anova_partition[0])
        .eq((n - 1) * sigma**2 + beta1**2 * SSx - (sigma**2 + beta1**2 * SSx), total, MSR, expected_msr[0])
        .eq((n - 2) * sigma**2, "collect terms")
        .so(Eq(E(MSE), sigma**2), MSE),
    ]
