from derive.book.moments import linearity
from derive.book.scenes import MATRIX, entrywise
from derive.book.sums import ssx_shortcut, ssxy_shortcut
from derive.formulas import multiple
from derive.formulas.matrix import I, I_p, Q, errors, first, fitted, ones, residuals
from derive.formulas.multiple import SSE, SSR, SST, C, H, X, Y, b, beta, e, p, yhat
from derive.formulas.simple import SSx, SSxy, n, sigma, x, xbar, y, ybar
from derive.models import intercept, linear_model, spherical, zero_means
from derive.one_predictor import columns, design
from derive.proof import Body, Deduction, Meaning, Section, Witness, calc, have, phrase, say
from derive.structure import Arbitrary
from derive.term import Cov, E, Eq, Matrix, Partial, Sum, Symbol, Term, Var, det, inv, tr

section = Section(3, 1, "Least squares in matrix form", MATRIX)
least_squares = Deduction(
    "the estimates minimise Q, so its derivative is zero there",
    (Eq(Partial((Y - X * b).T * (Y - X * b), b), 0),),
)
_a, _A = Arbitrary("a", r"\mathbf{a}", shape=("p", "1")), Arbitrary("A", r"\mathbf{A}", shape=("p", "p"))
vector_derivatives = phrase(
    "{}, and {} for symmetric {}",
    *(Eq(Partial(beta.T * _a, beta), _a), Eq(Partial(beta.T * _A * beta, beta), 2 * _A * beta), _A),
)
linear_map = phrase("{} for fixed {}", Eq(Var(_A * Y), _A * Var(Y) * _A.T), _A)


@section.proof(
    "The normal equations in matrix form",
    *(Eq(X.T * X * b, X.T * Y), Eq(b, b.definition)),
    marks=8,
    task="Derive the normal equations in matrix form, and solve them for the estimate:",
)
def matrix_normal_equations() -> Body:
    """Expand the sum of squares, differentiate it by the vector of coefficients, and set the derivative to zero."""
    expanded = Y.T * Y - 2 * beta.T * X.T * Y + beta.T * X.T * X * beta
    equations = have(Eq(-2 * X.T * Y + 2 * X.T * X * b, 0), least_squares).so(Eq(X.T * X * b, X.T * Y), "rearrange")
    return [
        say("The estimate {} is the value of {} that minimises {}.", b, beta, Q),
        calc(Q)
        .eq(Q.definition, Q)
        .eq(Y.T * Y - Y.T * X * beta - beta.T * X.T * Y + beta.T * X.T * X * beta, "multiply out")
        .eq(expanded, "a number is its own transpose"),
        calc(Partial(Q, beta)).eq(-2 * X.T * Y + 2 * X.T * X * beta, vector_derivatives, Q),
        equations,
        calc(b).eq(C * X.T * X * b, C).eq(C * X.T * Y, equations),
    ]


normal_equations, solution = matrix_normal_equations[0], matrix_normal_equations[1]
X1 = Witness("X1", X.tex, shape=("n", "2"), definition=design)
one_predictor = Meaning(phrase("row i of X is (1, {})", x), (Eq(X1, design), *columns))


@section.proof(
    "With one predictor the simple formulas return",
    Eq(inv(X1.T * X1) * X1.T * Y, Matrix([[ybar - SSxy / SSx * xbar], [SSxy / SSx]])),
)
def matrix_reduces_to_simple() -> Body:
    """With one predictor the matrix to invert is 2 × 2, and its determinant is n times the corrected sum of squares."""
    square = Matrix([[n, Sum(x)], [Sum(x), Sum(x**2)]])
    adjugate, totals = Matrix([[Sum(x**2), -Sum(x)], [-Sum(x), n]]), Matrix([[Sum(y)], [Sum(x * y)]])
    gram = calc(X1.T * X1).eq(square, "multiply out", one_predictor)
    moments = calc(X1.T * Y).eq(totals, "multiply out", one_predictor)
    size = calc(det(square)).eq(n * Sum(x**2) - Sum(x) ** 2, "a 2 × 2 determinant").eq(n * SSx, ssx_shortcut[1])
    upper, lower = Sum(x**2) * Sum(y) - Sum(x) * Sum(x * y), n * Sum(x * y) - Sum(x) * Sum(y)
    top = (
        calc(upper)
        .eq(
            (Sum(x**2) - Sum(x) ** 2 / n) * Sum(y) - (Sum(x * y) - Sum(x) * Sum(y) / n) * Sum(x),
            phrase("subtract and add {}", Sum(x) ** 2 * Sum(y) / n),
        )
        .eq(SSx * Sum(y) - SSxy * Sum(x), ssx_shortcut[1], ssxy_shortcut[1])
    )
    return [
        say("Here there is one predictor, so row i of X is (1, {}).", x),
        gram,
        moments,
        size,
        "The top entry of the product below needs a step of its own.",
        top,
        calc(inv(X1.T * X1) * X1.T * Y)
        .eq(1 / (n * SSx) * adjugate * totals, "a 2 × 2 inverse", gram, moments, size)
        .eq(1 / (n * SSx) * Matrix([[upper], [lower]]), "multiply out")
        .eq(1 / (n * SSx) * Matrix([[upper], [n * SSxy]]), ssxy_shortcut[1])
        .eq(1 / (n * SSx) * Matrix([[SSx * Sum(y) - SSxy * Sum(x)], [n * SSxy]]), top)
        .eq(Matrix([[ybar - SSxy / SSx * xbar], [SSxy / SSx]]), xbar, ybar),
    ]


@section.proof("The estimates are unbiased", Eq(E(b), beta), lemmas=[Eq(b, beta + C * X.T * errors)])
def matrix_unbiased() -> Body:
    """The estimate is the true vector plus a fixed matrix times the errors."""
    error = (
        calc(b)
        .eq(C * X.T * Y, solution)
        .eq(C * X.T * X * beta + C * X.T * errors, linear_model)
        .eq(beta + C * X.T * errors, C)
    )
    return [error, calc(E(b)).eq(beta + C * X.T * E(errors), linearity, error).eq(beta, zero_means)]


@section.proof("The covariance matrix of the estimates", Eq(Var(b), sigma**2 * C), lemmas=[Eq(Var(Y), sigma**2 * I)])
def matrix_covariance() -> Body:
    """A fixed matrix comes out of a variance on the left, and its transpose on the right."""
    spread = calc(Var(Y)).eq(Var(errors), linear_model).eq(sigma**2 * I, spherical)
    return [
        spread,
        calc(Var(b))
        .eq(Var(C * X.T * Y), solution)
        .eq(C * X.T * Var(Y) * (C * X.T).T, linear_map)
        .eq(sigma**2 * C * X.T * X * C.T, spread)
        .eq(sigma**2 * C, "the inverse of a symmetric matrix is symmetric", C),
    ]


@section.proof(
    "The hat matrix",
    *(Eq(H.T, H), Eq(H * X, X), Eq(H * H, H), Eq((I - H).T, I - H), Eq((I - H) * (I - H), I - H), Eq(tr(H), p)),
)
def hat_properties() -> Body:
    """The hat matrix projects onto the columns of X, and what is left of the identity projects onto the rest. Each is
    symmetric, and each is idempotent, which means that it equals its own square. The trace, tr, of a matrix is the sum
    of its diagonal entries."""
    symmetric = (
        calc(H.T).eq(X * C.T * X.T, "a transpose reverses a product", H).eq(H, "an inverse keeps symmetry", C, H)
    )
    keeps = calc(H * X).eq(X * C * X.T * X, H).eq(X, C)
    idempotent = calc(H * H).eq(H * X * C * X.T, H).eq(X * C * X.T, keeps).eq(H, H)
    return [
        symmetric,
        keeps,
        idempotent,
        calc((I - H).T).eq(I - H, symmetric),
        calc((I - H) * (I - H)).eq(I - 2 * H + H * H, "multiply out").eq(I - H, idempotent),
        calc(tr(H))
        .eq(tr(C * X.T * X), "a trace is cyclic: the first factor may move to the end", H)
        .eq(tr(I_p), C)
        .eq(p, "there are p ones on the diagonal"),
    ]


symmetric, keeps_x, idempotent, trace = hat_properties[0], hat_properties[1], hat_properties[2], hat_properties[5]


@section.proof(
    "The residual vector",
    *(Eq(residuals, (I - H) * Y), Eq(X.T * residuals, 0), Eq(fitted.T * residuals, 0), Eq(Sum(e), 0)),
    lemmas=[Eq(fitted, H * Y)],
)
def matrix_residuals() -> Body:
    """The residuals are what the projection leaves, so they are orthogonal to every column of X."""
    hat = calc(fitted).eq(X * C * X.T * Y, fitted, solution).eq(H * Y, H)
    left = calc(residuals).eq((I - H) * Y, residuals, hat)
    orthogonal = calc(X.T * residuals).eq(X.T * Y - (H * X).T * Y, left, symmetric).eq(0, keeps_x)
    return [
        hat,
        left,
        orthogonal,
        calc(fitted.T * residuals).eq(b.T * X.T * residuals, fitted).eq(0, orthogonal),
        calc(Sum(e))
        .eq(ones.T * residuals, entrywise(phrase("{} adds up the entries of a vector", ones.T), e))
        .eq(first.T * X.T * residuals, intercept)
        .eq(0, orthogonal),
    ]


@section.proof(
    "The covariances of residuals and fitted values",
    *(Eq(Var(residuals), sigma**2 * (I - H)), Eq(Var(fitted), sigma**2 * H), Eq(Cov(residuals, fitted), 0)),
)
def residual_covariance() -> Body:
    """Both are fixed matrices times the responses, and those matrices are symmetric and idempotent (each
    equals its own square)."""
    left, hat, spread = matrix_residuals[0], matrix_residuals[4], matrix_covariance[1]
    return [
        calc(Var(residuals))
        .eq((I - H) * Var(Y) * (I - H).T, linear_map, left)
        .eq(sigma**2 * (I - H) * (I - H), spread, symmetric)
        .eq(sigma**2 * (I - H), hat_properties[4]),
        calc(Var(fitted)).eq(H * Var(Y) * H.T, linear_map, hat).eq(sigma**2 * H, spread, symmetric, idempotent),
        calc(Cov(residuals, fitted))
        .eq((I - H) * Var(Y) * H.T, left, hat)
        .eq(sigma**2 * (H - H * H), spread, symmetric)
        .eq(0, idempotent),
    ]


def squares_of(vector: Term, entry: Symbol) -> Meaning:
    return entrywise(phrase("{}", Eq(vector.T * vector, Sum(entry**2))), entry)


@section.proof(
    "The sums of squares in matrix form",
    *(Eq(SSE, Y.T * Y - b.T * X.T * Y), Eq(SSR, b.T * X.T * Y - n * ybar**2)),
    lemmas=[Eq(SSE, residuals.T * residuals), multiple.anova_partition],
)
def matrix_sums_of_squares() -> Body:
    """Multiply out, and let the normal equations shorten the quadratic term."""
    error = (
        calc(SSE)
        .eq(residuals.T * residuals, SSE, squares_of(residuals, e))
        .eq(Y.T * Y - 2 * b.T * X.T * Y + b.T * X.T * X * b, "multiply out", residuals, fitted)
        .eq(Y.T * Y - b.T * X.T * Y, normal_equations)
    )
    by_row = entrywise(phrase("its ith entry is {}", Eq(e, y - yhat)), y, yhat, e)
    total = calc(Sum(yhat)).eq(Sum(y) - Sum(e), residuals, by_row).eq(n * ybar, matrix_residuals[3], ybar)
    explained = (
        calc(SSR)
        .eq(Sum(yhat**2) - 2 * ybar * Sum(yhat) + n * ybar**2, "expand the square", SSR)
        .eq(b.T * X.T * X * b - n * ybar**2, total, squares_of(fitted, yhat), fitted)
        .eq(b.T * X.T * Y - n * ybar**2, normal_equations)
    )
    return [
        error,
        total,
        explained,
        calc(SST)
        .eq(Y.T * Y - n * ybar**2, "expand the square", SST, ybar, squares_of(Y, y))
        .eq(SSR + SSE, error, explained),
    ]


error_length, partition = matrix_sums_of_squares[2], matrix_sums_of_squares[3]
