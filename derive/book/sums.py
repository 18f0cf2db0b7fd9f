from derive.formulas import simple
from derive.formulas.simple import SSx, SSxy, SSy, n, x, xbar, y, ybar
from derive.proof import Body, Section, calc
from derive.term import Eq, Sum

section = Section(1, 1, "Sums of squares")


@section.proof("Deviations from the mean sum to zero", Eq(Sum(x - xbar), 0))
def deviations_sum_zero() -> Body:
    """The mean is the same in every term, so the sum takes it away n times."""
    return (
        calc(Sum(x - xbar))
        .eq(Sum(x) - n * xbar, "a constant added n times")
        .eq(Sum(x) - Sum(x), xbar)
        .eq(0, "the terms cancel")
    )


@section.proof(
    "The shortcut for a sum of squares",
    *(simple.ssx_from_mean, simple.ssx_shortcut, simple.ssy_shortcut),
    lemmas=[simple.ssy_from_mean],
)
def ssx_shortcut() -> Body:
    """Expand the square and sum term by term. A total is n times its mean."""
    return [
        calc(SSx)
        .eq(Sum((x - xbar) ** 2), SSx)
        .eq(Sum(x**2 - 2 * xbar * x + xbar**2), "expand the square")
        .eq(Sum(x**2) - 2 * xbar * Sum(x) + n * xbar**2, "sum term by term")
        .eq(Sum(x**2) - 2 * n * xbar**2 + n * xbar**2, xbar)
        .eq(Sum(x**2) - n * xbar**2, "collect terms")
        .eq(Sum(x**2) - Sum(x) ** 2 / n, xbar),
        calc(SSy).eq(Sum(y**2) - n * ybar**2, "the same steps", SSy, ybar).eq(Sum(y**2) - Sum(y) ** 2 / n, ybar),
    ]


@section.proof(
    "The shortcut for a sum of products",
    *(Eq(SSxy, Sum((x - xbar) * y)), simple.ssxy_shortcut),
    lemmas=[simple.ssxy_from_means],
)
def ssxy_shortcut() -> Body:
    """Centring one of the two factors is enough, because deviations sum to zero."""
    return (
        calc(SSxy)
        .eq(Sum((x - xbar) * (y - ybar)), SSxy)
        .eq(Sum((x - xbar) * y) - ybar * Sum(x - xbar), "multiply out the second bracket")
        .eq(Sum((x - xbar) * y), deviations_sum_zero[0])
        .eq(Sum(x * y) - xbar * Sum(y), "sum term by term")
        .eq(Sum(x * y) - n * xbar * ybar, ybar)
        .eq(Sum(x * y) - Sum(x) * Sum(y) / n, xbar, ybar)
    )
