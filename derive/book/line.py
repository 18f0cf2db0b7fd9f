from derive.book.scenes import LINE
from derive.book.sums import ssx_shortcut, ssxy_shortcut
from derive.formulas import simple
from derive.formulas.simple import (
    MSE,
    SSE,
    SSR,
    SST,
    Q,
    SSx,
    SSxy,
    SSy,
    b0,
    b1,
    beta0,
    beta1,
    e,
    n,
    s,
    sx,
    sy,
    x,
    xbar,
    y,
    ybar,
    yhat,
)
from derive.proof import Body, Deduction, Section, calc, have, say
from derive.term import Eq, Ge, Gt, Matrix, Partial, Sum, define, det

section = Section(1, 2, "The least-squares line", LINE)
gap, miss = y - beta0 - beta1 * x, y - b0 - b1 * x
least_squares = Deduction(
    "the estimates minimise Q, so its derivatives are zero there",
    (Eq(Partial(Sum(miss**2), b0), 0), Eq(Partial(Sum(miss**2), b1), 0)),
)
second = [[Partial(Partial(Q, one), other) for other in (beta0, beta1)] for one in (beta0, beta1)]
hessian = define("hessian", r"\mathbf{G}", Matrix(second), shape=("2", "2"))


@section.proof(
    "The normal equations",
    *(Eq(n * b0 + b1 * Sum(x), Sum(y)), Eq(b0 * Sum(x) + b1 * Sum(x**2), Sum(x * y))),
    marks=8,
    task="Derive the normal equations:",
)
def normal_equations() -> Body:
    """Least squares minimises the sum of squared vertical distances from the line. Differentiate that sum by each
    coefficient, and set both derivatives to zero."""
    return [
        say("The two estimates are the values of {} and {} that minimise {}.", beta0, beta1, Q),
        calc(Partial(Q, beta0)).eq(Partial(Sum(gap**2), beta0), Q).eq(-2 * Sum(gap), "the chain rule"),
        calc(Partial(Q, beta1)).eq(Partial(Sum(gap**2), beta1), Q).eq(-2 * Sum(x * gap), "the chain rule"),
        say("Both are zero at the minimum, where the coefficients take the values {} and {}.", b0, b1),
        have(Eq(-2 * Sum(miss), 0), least_squares)
        .so(Eq(Sum(y) - n * b0 - b1 * Sum(x), 0), "divide by −2, and sum term by term")
        .so(Eq(n * b0 + b1 * Sum(x), Sum(y)), "rearrange"),
        have(Eq(-2 * Sum(x * miss), 0), least_squares)
        .so(Eq(Sum(x * y) - b0 * Sum(x) - b1 * Sum(x**2), 0), "divide by −2, and sum term by term")
        .so(Eq(b0 * Sum(x) + b1 * Sum(x**2), Sum(x * y)), "rearrange"),
    ]


@section.proof("The least-squares estimators", simple.slope_from_sums, Eq(b0, b0.definition), marks=8)
def least_squares_estimators() -> Body:
    """Solve the first normal equation for the intercept, and put that into the second."""
    intercept = (
        calc(b0).eq(Sum(y) / n - b1 * (Sum(x) / n), "divide by n", normal_equations[0]).eq(ybar - b1 * xbar, xbar, ybar)
    )
    return [
        intercept,
        have(Eq((ybar - b1 * xbar) * Sum(x) + b1 * Sum(x**2), Sum(x * y)), normal_equations[1], intercept)
        .so(Eq(n * xbar * ybar - b1 * n * xbar**2 + b1 * Sum(x**2), Sum(x * y)), xbar)
        .so(Eq(b1 * (Sum(x**2) - n * xbar**2), Sum(x * y) - n * xbar * ybar), "collect the terms in the slope")
        .so(Eq(b1 * SSx, Sum(x * y) - n * xbar * ybar), ssx_shortcut[0])
        .so(Eq(b1 * SSx, SSxy), ssxy_shortcut[2])
        .so(Eq(b1, SSxy / SSx), "divide by a positive number"),
    ]


slope, intercept = least_squares_estimators[0], least_squares_estimators[1]


@section.proof(
    "The stationary point is a minimum", Gt(second[0][0], 0), Gt(det(hessian), 0), lemmas=[Ge(Q, SSE)], core=False
)
def second_order_minimum() -> Body:
    """The matrix of second derivatives is positive definite if its first entry and its determinant are positive."""
    shift = b0 - beta0 + (b1 - beta1) * x
    level = calc(Sum(miss)).eq(Sum(y) - (n * b0 + b1 * Sum(x)), "sum term by term").eq(0, normal_equations[0])
    tilt = (
        calc(Sum(x * miss))
        .eq(Sum(x * y) - (b0 * Sum(x) + b1 * Sum(x**2)), "sum term by term")
        .eq(0, normal_equations[1])
    )
    cross = (
        calc(Sum(e * shift))
        .eq((b0 - beta0) * Sum(miss) + (b1 - beta1) * Sum(x * miss), "sum term by term", e, yhat)
        .eq(0, level, tilt)
    )
    return [
        say("Let {} be the matrix of the second derivatives of Q by {} and {}.", hessian, beta0, beta1),
        calc(second[0][0]).eq(Partial(-2 * Sum(gap), beta0), Q).eq(2 * n, "differentiate again").gt(0, "n is positive"),
        calc(det(hessian))
        .eq(det(Matrix([[2 * n, 2 * Sum(x)], [2 * Sum(x), 2 * Sum(x**2)]])), "differentiate twice", hessian, Q)
        .eq(4 * n * Sum(x**2) - 4 * Sum(x) ** 2, "a 2 × 2 determinant")
        .eq(4 * n * SSx, ssx_shortcut[1])
        .gt(0, "the x values are not all equal"),
        "No other line does better, near or far. To see it, first show that a cross term is zero.",
        level,
        tilt,
        cross,
        calc(Q)
        .eq(Sum((e + shift) ** 2), "add and subtract the fitted line", Q, e, yhat)
        .eq(Sum(e**2) + 2 * Sum(e * shift) + Sum(shift**2), "expand the square")
        .eq(SSE + Sum(shift**2), SSE, cross)
        .ge(SSE, "squares are never negative"),
    ]


@section.proof("The line passes through the point of means", Eq(yhat, ybar + b1 * (x - xbar)))
def line_through_means() -> Body:
    """Put the formula for the intercept into the fitted line."""
    return [
        calc(yhat)
        .eq(b0 + b1 * x, yhat)
        .eq(ybar - b1 * xbar + b1 * x, intercept)
        .eq(ybar + b1 * (x - xbar), "take out the slope"),
        say("So where {} the fitted value is {}.", Eq(x, xbar), ybar),
    ]


@section.proof("The residuals sum to zero", Eq(Sum(e), 0))
def residuals_sum_zero() -> Body:
    """This is the first normal equation in other words."""
    return (
        calc(Sum(e))
        .eq(Sum(miss), e, yhat)
        .eq(Sum(y) - (n * b0 + b1 * Sum(x)), "sum term by term")
        .eq(0, normal_equations[0])
    )


@section.proof("The fitted values have the mean of the data", Eq(Sum(yhat), Sum(y)), Eq(Sum(yhat) / n, ybar))
def fitted_sum() -> Body:
    """A fitted value is an observation less its residual, and the residuals sum to zero."""
    return (
        calc(Sum(yhat))
        .eq(Sum(y - e), e)
        .eq(Sum(y) - Sum(e), "sum term by term")
        .eq(Sum(y), residuals_sum_zero[0])
        .so(Eq(Sum(yhat) / n, ybar), "divide by n", ybar)
    )


@section.proof("The residuals are orthogonal to the predictor", Eq(Sum(x * e), 0))
def residuals_orthogonal_x() -> Body:
    """This is the second normal equation in other words."""
    return (
        calc(Sum(x * e))
        .eq(Sum(x * miss), e, yhat)
        .eq(Sum(x * y) - (b0 * Sum(x) + b1 * Sum(x**2)), "sum term by term")
        .eq(0, normal_equations[1])
    )


@section.proof("The residuals are orthogonal to the fitted values", Eq(Sum(yhat * e), 0))
def residuals_orthogonal_fitted() -> Body:
    """A fitted value is a constant plus a multiple of x, and the residuals are orthogonal to both."""
    return (
        calc(Sum(yhat * e))
        .eq(Sum((b0 + b1 * x) * e), yhat)
        .eq(b0 * Sum(e) + b1 * Sum(x * e), "sum term by term")
        .eq(b1 * Sum(x * e), residuals_sum_zero[0])
        .eq(0, residuals_orthogonal_x[0])
    )


@section.proof("The shortcut for the error sum of squares", simple.sse_shortcut)
def sse_shortcut() -> Body:
    """Write each residual in deviations from the means. Its square then expands into the three corrected sums."""
    return (
        calc(SSE)
        .eq(Sum((y - yhat) ** 2), SSE, e)
        .eq(Sum((y - ybar - b1 * (x - xbar)) ** 2), line_through_means[0])
        .eq(Sum((y - ybar) ** 2) - 2 * b1 * SSxy.definition + b1**2 * SSx.definition, "expand the square")
        .eq(SSy - 2 * b1 * SSxy + b1**2 * SSx, SSy, SSxy, SSx)
        .eq(SSy - 2 * b1 * SSxy + b1 * SSxy, slope)
        .eq(SSy - b1 * SSxy, "collect terms")
    )


@section.proof("The forms of the regression sum of squares", Eq(SSR, b1**2 * SSx), simple.ssr_shortcut)
def ssr_forms() -> Body:
    """A fitted value's deviation from the mean is the slope times the deviation in x."""
    return (
        calc(SSR)
        .eq(Sum((yhat - ybar) ** 2), SSR)
        .eq(Sum((b1 * (x - xbar)) ** 2), line_through_means[0])
        .eq(b1**2 * Sum((x - xbar) ** 2), "take the constant out of the sum")
        .eq(b1**2 * SSx, SSx)
        .eq(b1 * SSxy, slope)
    )


@section.proof("The partition of the total sum of squares", simple.anova_partition)
def anova_partition() -> Body:
    """Split each deviation from the mean at the fitted value. The cross term is not zero row by row, but its sum is."""
    cross = (
        calc(Sum((yhat - ybar) * e))
        .eq(Sum(yhat * e) - ybar * Sum(e), "sum term by term")
        .eq(0, residuals_orthogonal_fitted[0], residuals_sum_zero[0])
    )
    return [
        cross,
        calc(SST)
        .eq(Sum((y - ybar) ** 2), SST)
        .eq(Sum((yhat - ybar + e) ** 2), e)
        .eq(Sum((yhat - ybar) ** 2) + 2 * Sum((yhat - ybar) * e) + Sum(e**2), "expand the square")
        .eq(Sum((yhat - ybar) ** 2) + Sum(e**2), cross)
        .eq(SSR + SSE, SSR, SSE),
    ]


@section.proof(
    "The error variance from the sample variances",
    Eq(s**2, (n - 1) * (sy**2 - b1**2 * sx**2) / (n - 2)),
    given=[Gt(SSy, 0), Gt(MSE, 0)],
)
def s2_from_variances() -> Body:
    """Each corrected sum of squares is n − 1 times a sample variance."""
    return (
        calc(s**2)
        .eq(SSE / (n - 2), s, MSE)
        .eq((SSy - b1 * SSxy) / (n - 2), sse_shortcut[0])
        .eq((SSy - b1**2 * SSx) / (n - 2), slope)
        .eq(((n - 1) * sy**2 - b1**2 * (n - 1) * sx**2) / (n - 2), sy, sx)
        .eq((n - 1) * (sy**2 - b1**2 * sx**2) / (n - 2), "take out the common factor")
    )
