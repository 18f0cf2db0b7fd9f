from derive.book.inference import log_likelihood, normal_likelihood, score, stationary_at
from derive.book.matrices import (
    error_length,
    hat_properties,
    keeps_x,
    linear_map,
    matrix_covariance,
    matrix_residuals,
    solution,
    trace,
)
from derive.book.moments import linearity
from derive.book.scenes import MATRIX
from derive.book.theorems import idempotent_form
from derive.formulas import multiple
from derive.formulas.matrix import I, Q, errors, fitted, residuals
from derive.formulas.multiple import MSE, SSE, C, H, X, Y, b, beta, p
from derive.formulas.simple import n, sigma
from derive.models import (
    eps0,
    linear_model,
    new_apart,
    new_row,
    new_variance,
    normal,
    row0,
    sizes,
    spherical,
    y0,
    zero_means,
)
from derive.proof import Body, Deduction, Section, Witness, calc, have, phrase, quote, say
from derive.structure import Arbitrary
from derive.term import Cov, E, Eq, Ge, Gt, Le, Partial, Term, Var, define, tr

section = Section(3, 2, "Inference in the general model", MATRIX)


def squared(vector: Term) -> Term:
    return vector.T * vector


@section.proof(
    "The error mean square is unbiased, with any number of predictors",
    *(Eq(E(SSE), (n - p) * sigma**2), Eq(E(MSE), sigma**2)),
    lemmas=[Eq(SSE, errors.T * (I - H) * errors)],
    given=[Gt(n, p)],
    core=False,
    marks=9,
)
def matrix_mse_unbiased() -> Body:
    """The error sum of squares is a quadratic form in the errors. A number is its own trace, and a trace is cyclic."""
    left = (
        calc(residuals)
        .eq((I - H) * (X * beta + errors), matrix_residuals[0], linear_model)
        .eq((I - H) * errors, keeps_x)
    )
    form = (
        calc(SSE)
        .eq(errors.T * (I - H).T * (I - H) * errors, error_length, left)
        .eq(errors.T * (I - H) * errors, hat_properties[3], hat_properties[4])
    )
    return [
        left,
        form,
        calc(E(SSE))
        .eq(E(tr((I - H) * errors * errors.T)), "a trace is cyclic", form)
        .eq(tr((I - H) * E(errors * errors.T)), linearity)
        .eq(sigma**2 * tr(I - H), zero_means, spherical)
        .eq((n - p) * sigma**2, trace)
        .so(Eq(E(MSE), sigma**2), MSE, sizes),
    ]


chi_square = idempotent_form(SSE / sigma**2, I - H, n - p)


@section.proof("The distribution of the error sum of squares", chi_square.gives, given=[Gt(n, p)], core=False)
def sse_chi_square() -> Body:
    """Scaled by the variance, it is a quadratic form in standard normal variables whose matrix is symmetric and
    idempotent (it equals its own square)."""
    form = calc(SSE / sigma**2).eq((errors / sigma).T * (I - H) * (errors / sigma), matrix_mse_unbiased[2])
    rank = calc(tr(I - H)).eq(n - tr(H), "a trace is linear").eq(n - p, trace)
    return [form, rank, quote(chi_square, normal, form, hat_properties[3], hat_properties[4], rank)]


yhat0 = define("yhat", r"\hat y", row0.T * b, 0)


@section.proof(
    "The variances of an estimated mean and of a prediction",
    *(Eq(Var(yhat0), sigma**2 * row0.T * C * row0), Eq(Var(y0 - yhat0), sigma**2 * (1 + row0.T * C * row0))),
    reveals=[multiple.se_mean, multiple.se_pred],
)
def matrix_prediction_variance() -> Body:
    """The estimate is a fixed linear combination of the coefficients, and a new observation is uncorrelated with it."""
    mean = (
        calc(Var(yhat0))
        .eq(row0.T * Var(b) * row0, linear_map, yhat0)
        .eq(sigma**2 * row0.T * C * row0, matrix_covariance[0])
    )
    separate = (
        calc(Cov(yhat0, y0))
        .eq(row0.T * C * X.T * Cov(Y, y0), yhat0, solution)
        .eq(row0.T * C * X.T * Cov(errors, eps0), linear_model, new_row)
        .eq(0, new_apart)
    )
    return [
        say("Let {} hold 1 and the predictors of a new observation {}.", row0, y0),
        mean,
        separate,
        calc(Var(y0 - yhat0))
        .eq(Var(y0) + Var(yhat0), "the variance of a difference", separate)
        .eq(sigma**2 * (1 + row0.T * C * row0), new_row, new_variance, mean),
    ]


ell = Witness("ell", r"\ell", definition=log_likelihood(Q.definition))
sigma2_ml = Witness("sigma2_ml", r"\tilde\sigma^2", definition=SSE / n)
likelihood, stationary = normal_likelihood(ell), stationary_at(sigma2_ml, SSE)


@section.proof(
    "Maximum likelihood in the general model",
    *(Le(ell, log_likelihood(SSE)), Eq(sigma2_ml, SSE / n)),
    given=[Gt(sigma2_ml, 0)],
    core=False,
    marks=9,
    task="Derive the following.",
)
def matrix_mle() -> Body:
    """Whatever the variance, the likelihood is greatest where the sum of squares is least. Then maximise over the
    variance."""
    shift = X * (b - beta)
    least = (
        calc(Q)
        .eq(squared(residuals + shift), "add and subtract the fitted values", Q, residuals, fitted)
        .eq(squared(residuals) + 2 * (b - beta).T * X.T * residuals + squared(shift), "multiply out")
        .eq(SSE + squared(shift), matrix_residuals[1], error_length)
        .ge(SSE, "squares are never negative")
    )
    return [
        say("Let {} be the log-likelihood, and {} the variance that maximises it.", ell, sigma2_ml),
        least,
        calc(ell).eq(log_likelihood(Q), likelihood, Q).le(log_likelihood(SSE), least),
        say("The bound is reached at {}, so that is the maximum-likelihood estimate.", Eq(beta, b)),
        calc(Partial(log_likelihood(SSE), sigma**2)).eq(score(SSE), "differentiate by the variance"),
        "The derivative changes sign once, from positive to negative, so its zero is the maximum.",
        have(Eq(-(n / (2 * sigma2_ml)) + SSE / (2 * sigma2_ml**2), 0), stationary).so(
            Eq(sigma2_ml, SSE / n), "solve for the variance"
        ),
    ]


D = Witness("D", r"\mathbf{D}", shape=("p", "n"), definition=Arbitrary("G", r"\mathbf{G}", shape=("p", "n")) * (I - H))
rival = define("b_rival", r"\tilde{\boldsymbol{\beta}}", (C * X.T + D) * Y, shape=("p", "1"))
unbiased = Deduction(phrase("the rival is unbiased for every {}, so {}", beta, Eq(D * X, 0)), (Eq(D * X, 0),))
a = Arbitrary("a", r"\mathbf{a}", shape=("p", "1"))


@section.proof(
    "The Gauss–Markov theorem",
    *(Eq(Var(rival), sigma**2 * (C + D * D.T)), Ge(Var(a.T * rival), Var(a.T * b))),
    core=False,
    marks=10,
)
def gauss_markov_matrix() -> Body:
    """Write any linear rival as least squares plus a difference. If the rival is unbiased, that difference is
    uncorrelated with least squares, so it can only add to the variance."""
    spread = (
        calc(Var(rival))
        .eq(sigma**2 * (C * X.T + D) * (C * X.T + D).T, linear_map, rival, matrix_covariance[1])
        .eq(sigma**2 * (C + C * (D * X).T + D * X * C + D * D.T), "multiply out", C)
        .eq(sigma**2 * (C + D * D.T), unbiased)
    )
    return [
        say(
            "Let {} be any rival estimator that is linear in {} and unbiased whatever {} is. Let {} be the fixed "
            "matrix by which its weights differ from {}, and {} any fixed vector.",
            *(rival, Y, beta, D, C * X.T, a),
        ),
        calc(E(rival))
        .eq((C * X.T + D) * X * beta, linearity, rival, linear_model, zero_means)
        .eq(beta + D * X * beta, C),
        say(
            "This must equal {}, so {} for every {}. Only a matrix of zeros sends every vector to zero, so {}.",
            *(beta, Eq(D * X * beta, 0), beta, Eq(D * X, 0)),
        ),
        spread,
        say("So for any linear combination of the coefficients, with weights {},", a),
        calc(Var(a.T * rival))
        .eq(a.T * Var(rival) * a, linear_map)
        .eq(sigma**2 * a.T * C * a + sigma**2 * squared(D.T * a), spread)
        .ge(sigma**2 * a.T * C * a, "squares are never negative")
        .eq(Var(a.T * b), matrix_covariance[0]),
    ]
