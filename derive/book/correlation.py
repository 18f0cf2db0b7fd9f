from derive.book.line import slope, sse_shortcut, ssr_forms
from derive.book.scenes import LINE
from derive.book.sums import ssx_shortcut, ssxy_shortcut
from derive.formulas import simple
from derive.formulas.simple import R2, SSE, SSR, SST, SSx, SSxy, SSy, b1, n, r, x, xbar, y, ybar
from derive.proof import Body, Section, calc, have, say
from derive.structure import Arbitrary
from derive.term import Abs, Eq, Ge, Gt, Le, Ne, Sum, define, sqrt

section = Section(1, 3, "Correlation", LINE)
varied = Gt(SSy, 0)
raw_x, raw_y = n * Sum(x**2) - Sum(x) ** 2, n * Sum(y**2) - Sum(y) ** 2
raw_r = (n * Sum(x * y) - Sum(x) * Sum(y)) / sqrt(raw_x * raw_y)

a, c, d, g = (Arbitrary(name, name) for name in "acdg")
u, v = define("u", "u", a + c * x, "i"), define("v", "v", d + g * y, "i")
ubar, vbar = define("ubar", r"\bar u", Sum(u) / n), define("vbar", r"\bar v", Sum(v) / n)
r_uv = define("r_uv", "r_{uv}", Sum((u - ubar) * (v - vbar)) / sqrt(Sum((u - ubar) ** 2) * Sum((v - vbar) ** 2)))


@section.proof("The correlation from raw sums", Eq(r, raw_r), given=[varied])
def r_shortcut() -> Body:
    """Put the three shortcuts into the definition, and clear the fractions."""
    return (
        calc(r)
        .eq(SSxy / sqrt(SSx * SSy), r)
        .eq(n * SSxy / sqrt(n * SSx * (n * SSy)), "multiply above and below by n")
        .eq((n * Sum(x * y) - Sum(x) * Sum(y)) / sqrt(n * SSx * (n * SSy)), ssxy_shortcut[1])
        .eq(raw_r, ssx_shortcut[1], ssx_shortcut[2])
    )


@section.proof("The correlation and the slope", Eq(r, b1 * sqrt(SSx / SSy)), given=[varied])
def r_slope_link() -> Body:
    """Both are the sum of products divided by something positive."""
    return [
        calc(r)
        .eq(SSxy / sqrt(SSx * SSy), r)
        .eq(b1 * SSx / sqrt(SSx * SSy), slope)
        .eq(b1 * sqrt(SSx / SSy), "cancel one root"),
        say("The root is positive, so {}, {} and {} share a sign.", r, b1, SSxy),
    ]


@section.proof(
    "The coefficient of determination is the squared correlation", simple.r_squared_identity, given=[varied, Gt(SST, 0)]
)
def r_squared_identity() -> Body:
    """Write the explained share of the variation in the three corrected sums."""
    return (
        calc(R2)
        .eq(SSR / SST, R2)
        .eq(SSR / SSy, SST, SSy)
        .eq(b1 * SSxy / SSy, ssr_forms[1])
        .eq(SSxy**2 / (SSx * SSy), slope)
        .eq(r**2, r)
    )


@section.proof(
    "The correlation lies between −1 and 1", Le(-1, r, 1), lemmas=[Eq(SSE, SSy * (1 - r**2))], given=[varied]
)
def r_bounds() -> Body:
    """The error sum of squares cannot be negative, and that limits the correlation."""
    unexplained = calc(SSE).eq(SSy - b1 * SSxy, sse_shortcut[0]).eq(SSy - SSxy**2 / SSx, slope).eq(SSy * (1 - r**2), r)
    return [
        unexplained,
        have(Ge(SSE, 0), "squares are never negative", SSE)
        .so(Le(r**2, 1), "divide by a positive number", unexplained)
        .so(Le(-1, r, 1), "take the root"),
    ]


@section.proof(
    "A change of units changes at most the sign of the correlation",
    Eq(r_uv, c * g / Abs(c * g) * r),
    given=[varied, Ne(c, 0), Ne(g, 0)],
    core=False,
)
def r_invariance() -> Body:
    """A shift drops out of every deviation, and a scale factor cancels but for its sign."""
    across = calc(u - ubar).eq(a + c * x - (a + c * xbar), u, ubar, xbar).eq(c * (x - xbar), "the shift cancels")
    up = calc(v - vbar).eq(g * (y - ybar), "the same steps", v, vbar, ybar)
    return [
        say("Recode the two variables as {} and {}, and let {} be their correlation.", u, v, r_uv),
        across,
        up,
        calc(r_uv)
        .eq(c * g * SSxy / sqrt(c**2 * SSx * g**2 * SSy), r_uv, across, up, SSxy, SSx, SSy)
        .eq(c * g / Abs(c * g) * (SSxy / sqrt(SSx * SSy)), "the root of a square is an absolute value")
        .eq(c * g / Abs(c * g) * r, r),
        "The factor is 1 if the two scales have the same sign, and −1 if they do not.",
    ]
