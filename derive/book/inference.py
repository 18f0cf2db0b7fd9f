from derive.book.correlation import r_bounds, r_slope_link, varied
from derive.book.line import gap, miss, second_order_minimum, ssr_forms
from derive.book.moments import (
    apart,
    c,
    estimators_normal,
    linearity,
    mean_y,
    mse_unbiased,
    slope_linear,
    slope_variance,
    squared_weights,
    variance_y,
)
from derive.book.scenes import LINE
from derive.book.theorems import residual_chi_square, standardizing, student
from derive.formulas import origin
from derive.formulas.simple import (
    MSE,
    MSR,
    SSE,
    SSR,
    F,
    Q,
    SSx,
    SSy,
    b1,
    beta0,
    beta1,
    e,
    eps,
    n,
    r,
    s,
    se_b1,
    sigma,
    sigma2_ml,
    t_b1,
    t_r,
    x,
    xbar,
    y,
    yhat,
)
from derive.models import Assumption, equal_variance, line, normal, pi, uncorrelated, zero_mean
from derive.proof import Body, Deduction, Section, Witness, calc, have, phrase, quote, say
from derive.structure import Arbitrary
from derive.term import E, Eq, Ge, Gt, Le, Partial, Sum, Term, Var, define, exp, ln, sqrt

section = Section(1, 5, "Likelihood, tests and optimality", LINE)
scattered = Gt(MSE, 0)


def log_likelihood(squares: Term, variance: Term = sigma**2) -> Term:
    """Of n independent normal errors with this sum of squares."""
    return -(n / 2) * ln(2 * pi * variance) - squares / (2 * variance)


def score(squares: Term) -> Term:
    """Its derivative by the variance."""
    return -(n / (2 * sigma**2)) + squares / (2 * sigma**4)


def normal_likelihood(ell: Witness) -> Assumption:
    words = "the responses are independent and normal, so their log densities add"
    return Assumption("normality", words, (Eq(ell, ell.definition),))


def stationary_at(variance: Term, squares: Term) -> Deduction:
    words = "the estimate maximises the likelihood, so the derivative is zero there"
    return Deduction(words, (Eq(Partial(log_likelihood(squares, variance), variance), 0),))


density = 1 / sqrt(2 * pi * sigma**2) * exp(-(gap**2 / (2 * sigma**2)))
ell = Witness("ell", r"\ell", definition=Sum(ln(density)))
ell_best = define("ell_best", r"\ell^{*}", log_likelihood(Sum(miss**2)))
likelihood, stationary = normal_likelihood(ell), stationary_at(sigma2_ml, SSE)


@section.proof(
    "Maximum likelihood gives the least-squares line",
    Le(ell, ell_best),
    lemmas=[Eq(ell_best, log_likelihood(SSE))],
    marks=8,
)
def mle_coefficients() -> Body:
    """The coefficients enter the log-likelihood only through the sum of squares, and with a minus sign."""
    best = calc(ell_best).eq(log_likelihood(Sum(miss**2)), ell_best).eq(log_likelihood(SSE), SSE, e, yhat)
    return [
        say("Let {} be the log-likelihood of any line, and {} that of the least-squares line.", ell, ell_best),
        best,
        calc(ell)
        .eq(Sum(ln(density)), likelihood)
        .eq(Sum(-(ln(2 * pi * sigma**2) / 2) - gap**2 / (2 * sigma**2)), "the logarithm of a product")
        .eq(log_likelihood(Sum(gap**2)), "sum term by term")
        .eq(log_likelihood(Q), Q)
        .le(log_likelihood(SSE), second_order_minimum[2])
        .eq(ell_best, best),
        say("So the least-squares line has the greatest likelihood, whatever {} is.", sigma**2),
    ]


@section.proof(
    "The maximum-likelihood estimate of the variance",
    *(Eq(sigma2_ml, sigma2_ml.definition), Eq(E(sigma2_ml), (n - 2) * sigma**2 / n)),
    given=[Gt(sigma2_ml, 0)],
    marks=8,
    task="Derive the maximum-likelihood estimate of the variance, and find its mean:",
)
def mle_variance() -> Body:
    """With the best line in place, maximise the log-likelihood over the variance."""
    estimate = (
        have(Eq(-(n / (2 * sigma2_ml)) + SSE / (2 * sigma2_ml**2), 0), stationary)
        .so(Eq(n * sigma2_ml, SSE), "clear the fractions")
        .so(Eq(sigma2_ml, SSE / n), "divide by n")
    )
    return [
        say("Let {} be the log-likelihood, and {} the variance that maximises it.", ell, sigma2_ml),
        calc(ell).le(ell_best, mle_coefficients[0]).eq(log_likelihood(SSE), mle_coefficients[1]),
        calc(Partial(log_likelihood(SSE), sigma**2))
        .eq(score(SSE), "differentiate by the variance")
        .eq(n / (2 * sigma**4) * (SSE / n - sigma**2), "take out a positive factor"),
        "The derivative changes sign once, from positive to negative, so its zero is the maximum.",
        estimate,
        calc(E(sigma2_ml)).eq(E(SSE) / n, linearity, estimate).eq((n - 2) * sigma**2 / n, mse_unbiased[0]),
        "So this estimate is biased: on average it is too small.",
    ]


Z = define("Z", "Z", (b1 - beta1) / (sigma / sqrt(SSx)))
pivot = (b1 - beta1) / (s / sqrt(SSx))
t_crit = Arbitrary("t_crit", r"t(\alpha/2; n - 2)")
standard = standardizing(Z, b1, beta1, sigma**2 / SSx)
studentized = student(pivot, standard.gives, residual_chi_square.gives)


@section.proof("The t statistic of the slope", studentized.gives, given=[Gt(s, 0), Gt(SSE, 0)])
def slope_t_pivot() -> Body:
    """Standardize the slope, and then replace the unknown standard deviation of the errors by its estimate."""
    top = quote(standard, estimators_normal[0], Z)
    below = quote(residual_chi_square, normal, mse_unbiased[0])
    ratio = (
        calc(pivot).eq(Z / (s / sigma), "divide above and below by σ", Z).eq(Z / sqrt(SSE / sigma**2 / (n - 2)), s, MSE)
    )
    margin = t_crit * (s / sqrt(SSx))
    return [
        top,
        below,
        ratio,
        quote(studentized, top, below, ratio),
        say(
            "Let {} cut off an upper tail of area α/2 from this distribution. Then {} with probability 1 − α. Solving "
            "for the slope gives the interval {}.",
            t_crit,
            Le(-t_crit, pivot, t_crit),
            Le(b1 - margin, beta1, b1 + margin),
        ),
    ]


@section.proof("The F statistic is the square of t", Eq(F, t_b1**2), given=[scattered])
def f_equals_t_squared() -> Body:
    """With one predictor, the two tests of a zero slope are the same test."""
    return (
        calc(F)
        .eq(SSR / MSE, F, MSR)
        .eq(b1**2 * SSx / MSE, ssr_forms[0])
        .eq((b1 / sqrt(MSE / SSx)) ** 2, "write it as a square")
        .eq((b1 / se_b1) ** 2, se_b1)
        .eq(t_b1**2, t_b1, se_b1)
    )


@section.proof(
    "Testing the correlation is testing the slope",
    Eq(t_r.definition, b1 / se_b1),
    given=[varied, Gt(SSE, 0), scattered, Gt(se_b1, 0)],
)
def correlation_t_identity() -> Body:
    """Write the correlation through the slope, and what it leaves unexplained through the error sum of squares."""
    return (
        calc(t_r.definition)
        .eq(r * sqrt(n - 2) / sqrt(SSE / SSy), r_bounds[1])
        .eq(b1 * sqrt(SSx / SSy) * sqrt(n - 2) / sqrt(SSE / SSy), r_slope_link[0])
        .eq(b1 * sqrt(SSx) / sqrt(SSE / (n - 2)), "cancel one root")
        .eq(b1 / sqrt(MSE / SSx), MSE)
        .eq(b1 / se_b1, se_b1)
    )


_any = Arbitrary("g", "g", "i")
w = Witness("w", "w", "i", definition=c + _any - Sum(_any) / n - (x - xbar) * Sum(c * _any))
d = define("d", "d", w - c, "i")
rival = define("b1_rival", r"\tilde\beta_1", Sum(w * y))
_balanced = Eq(Sum(w), 0), Eq(Sum(w * x), 1)
unbiased = Deduction(phrase("the rival is unbiased for every line, so {} and {}", *_balanced), _balanced)


@section.proof("The Gauss–Markov theorem for the slope", Ge(Var(rival), Var(b1)), core=False, marks=10)
def gauss_markov_slope() -> Body:
    """Take any rival that is linear and unbiased. Its weights differ from those of least squares by amounts that can
    only add variance."""
    cross = (
        calc(Sum(c * d))
        .eq(Sum(c * w) - Sum(c**2), d)
        .eq((Sum(w * x) - xbar * Sum(w)) / SSx - Sum(c**2), c)
        .eq(1 / SSx - Sum(c**2), unbiased)
        .eq(0, slope_linear[3])
    )
    return [
        say(
            "Let {} be any rival estimator of the slope that has fixed weights {} and is unbiased for all {} and {}.",
            *(rival, w, beta0, beta1),
        ),
        calc(E(rival))
        .eq(Sum(w * line), linearity, rival, mean_y)
        .eq(beta0 * Sum(w) + beta1 * Sum(w * x), "sum term by term"),
        say(
            "This must equal {} for every line. Taking {} and {} shows that {}, and taking {} and {} shows that {}.",
            *(beta1, Eq(beta0, 1), Eq(beta1, 0), _balanced[0], Eq(beta0, 0), Eq(beta1, 1), _balanced[1]),
        ),
        cross,
        calc(Var(rival))
        .eq(sigma**2 * Sum(w**2), squared_weights, rival, apart, variance_y)
        .eq(sigma**2 * (Sum(c**2) + 2 * Sum(c * d) + Sum(d**2)), "expand the square", d)
        .eq(sigma**2 / SSx + sigma**2 * Sum(d**2), slope_linear[3], cross)
        .ge(sigma**2 / SSx, "squares are never negative")
        .eq(Var(b1), slope_variance[0]),
        say("The two are equal only if every {} is zero, and then the rival is the least-squares slope.", d),
    ]


through_origin = Assumption("model", "a line through the origin, with fixed x", (Eq(y, beta1 * x + eps),))
least_squares_origin = Deduction(
    "the estimate minimises the sum of squares, so its derivative is zero there",
    (Eq(Partial(Sum((y - origin.b1 * x) ** 2), origin.b1), 0),),
)


@section.proof(
    "Regression through the origin",
    *(Eq(origin.b1, origin.b1.definition), Eq(E(origin.b1), beta1), Eq(Var(origin.b1), sigma**2 / Sum(x**2))),
    given=[Gt(Sum(x**2), 0)],
    core=False,
    scene=say("A line through the origin is fitted to n points by least squares. Its slope is {}.", origin.b1),
    task="Derive the estimate of the slope, and find its mean and variance:",
)
def origin_estimator() -> Body:
    """With no intercept there is one normal equation, and nothing is centred."""
    b = origin.b1
    estimate = (
        calc(Partial(Sum((y - b * x) ** 2), b))
        .eq(-2 * Sum(x * (y - b * x)), "the chain rule")
        .so(Eq(Sum(x * y) - b * Sum(x**2), 0), least_squares_origin)
        .so(Eq(b, Sum(x * y) / Sum(x**2)), "solve for the slope")
    )
    error = calc(b).eq(beta1 + Sum(x * eps) / Sum(x**2), estimate, through_origin)
    return [
        estimate,
        error,
        calc(E(b)).eq(beta1 + Sum(x * E(eps)) / Sum(x**2), linearity, error).eq(beta1, zero_mean),
        calc(Var(b))
        .eq(Sum(x**2 * Var(eps)) / Sum(x**2) ** 2, squared_weights, error, uncorrelated)
        .eq(sigma**2 / Sum(x**2), equal_variance),
    ]
