"""What the checker does with words, premises and routes that it could be misled by. Model-written, model-labelled."""

import pytest

from derive.checker import check


def checked(text, **options):
    return check(text.replace(" / ", "\n"), **options)


REFUTED = [
    "The model has an intercept, so the line need not pass through the origin. / b0 = 0",
    "Regression through the origin / sum e_i = 0",
    "assume y_i = beta1 x_i + eps_i / V(b1) = sigma^2/SSx",
    "assume V(eps_i) = sigma^2 / assume eps_i ~ N(0, sigma^2) / V(b1) = sigma^2",
    "assume V(eps_i) = sigma^2 x_i^2 / b1 = SSx/SSxy",
    "Assume that the errors are uncorrelated. / V(ybar) = sigma^2",
    "Cov(e_i,e_j) = -sigma^2 h_ij for all i and j",
    "Cov(eps_i, eps_j) = 0 for all i, j",
    "Since the weights are not random, V(b1) = sigma^2",
    "beta1 = 0 implies E(MSR) = 2 sigma^2",
    "b0 = ybar + b1 xbar => ybar = b0 - b1 xbar",
    "xbar = 0, so b0 = ybar",
    "Under H0: E(MSR) = 2 sigma^2",
    "Under H0 (beta0 = 0), E(b1) = 0",
    "Cov(e_i,e_j) = -sigma^2 h_ij for all i and all j",
]
PROVED = [
    "Note that we do not force the line through the origin. / b1 = SSxy/SSx",
    "No intercept / b1 = sum xy/sum x^2",
    "For the no-intercept model, b1 = sum xy/sum x^2",
    "assume eps ~ N(0, sigma^2 I) / V(b) = sigma^2 (X'X)^-1",
    "assume Cov(eps_i, eps_j) = 0 for i != j / V(ybar) = sigma^2/n",
    "V(b1) = sigma^2/SSx if V(eps_i) = sigma^2 x_i^2 / V(b1) = sigma^2/SSx",
    "x_1 y_1 + x_2 y_2 + x_3 y_3 + ... + x_n y_n = sum x y",
    "Cov(eps_i, eps_j) = 0 for all i != j",
    "Cov(y_i, y_j) = Cov(eps_i, eps_j) for all i, j",
    "Suppose, for a contradiction, that b1 = 0",
    "H0: beta1 = 0 vs H1: beta1 != 0 / E(MSR) = sigma^2",
    "Under H0: E(MSR) = sigma^2",
    "Under H0, beta1 = 2, E(b1) = 2",
    "b1/se(b1) ~ t(n-2) under H0",
    "l = -n/2 ln(2 pi) - n/2 ln(sigma^2) - SSE/(2 sigma^2)",
]
UNDECIDED = [
    "With no intercept the residuals need not sum to zero, but here we have one. / sum e_i = 0",
    "Physics dictates a line through the origin. / sum e_i = 0",
    "No intercept / 1'e = 0",
    "assume V(eps_i) = sigma^2 x_i^2 / V(b1) = sigma^2/SSx",
    "V(b1) = sigma^2/SSx if V(eps_i) = sigma^2 x_i^2",
    "V(b1) = sigma^2/SSx (assuming V(eps_i) = sigma^2 x_i^2)",
    "assume y_i = beta0 + beta1 x_i + beta2 x_i^2 + eps_i / E(b1) = beta1",
    "y_i = beta0 + beta1 x_i + beta2 x_i^2 + eps_i / E(b1) = beta1",
    "assume Cov(eps_i, eps_j) = rho sigma^2 for i != j / V(ybar) = sigma^2/n",
    "assume V(eps) = sigma^2 W / V(b) = sigma^2 (X'X)^-1",
    "Let V(eps_i) = sigma^2 x_i^2 / V(b1) = sigma^2/SSx",
    "Assume that E(eps_i) = 0, V(eps_i) = sigma^2 x_i^2 / V(b1) = sigma^2/SSx",
    "Assume the errors have variance sigma^2 x_i^2 / V(b1) = sigma^2/SSx",
    "let c_i = foo(x) / sum c_i = 0",
    "assume E(eps_i) = 1 / E(b0) = beta0",
    "assume eps_i ~ N(0, 2 sigma^2) / V(ybar) = sigma^2/n",
    "Suppose the errors are heteroscedastic. / V(b1) = sigma^2/SSx",
    "assume V(eps_i) = foo(x_i) / V(b1) = sigma^2/SSx",
    "It is false that sum e_i = 0",
    "sum e_i = 0 does not hold",
    "It is not true that SSE = SST",
    "We cannot say that sum eps_i = 0",
    "xbar = 0 implies b0 = ybar",
    "beta1 = 0 => E(MSR) = sigma^2",
    "r = 1 => SSE = 0",
    "No intercept / Now go back to the model with an intercept. / b0 = 0",
    "The line through the origin has sum x e = 0, and ours has b0 = 0",
    "r = sqrt(R^2) or r = -sqrt(R^2)",
    "r = sqrt(R^2) for b1 > 0",
    "r = sqrt(R^2) (b1 > 0)",
    "SSE = SST where b1 = 0",
    "Let b* = sum a_i y_i be unbiased, so sum a_i = 0 and sum a_i x_i = 1 / Let d_i = a_i - c_i / sum c_i d_i = 0",
]
UNREADABLE = [
    "(x_1 - xbar)^2 + (x_2 + xbar)^2 + ... + (x_n - xbar)^2 = SSx",
    "e_1^2 + e_2 + ... + e_n^2 = SSE",
    "x_1 y_1 + x_2 y_1 + ... + x_n y_n = sum x y",
    "x_1 + 2 x_2 + ... + x_n = n xbar",
    "n xbar - x_1 + x_2 + ... + x_n = 0",
]
VERDICTS = {"refuted": REFUTED, "proved": PROVED, "undecided": UNDECIDED, "unreadable": UNREADABLE}


@pytest.mark.parametrize(("verdict", "text"), [(verdict, text) for verdict in VERDICTS for text in VERDICTS[verdict]])
def test_the_last_line(verdict, text):
    line = checked(text).lines[-1]
    assert line.verdict == verdict
    assert line.advice or verdict in ("proved", "refuted")


@pytest.mark.parametrize("text", ["r = sign(b1) sqrt(R^2)", r"r = \operatorname{sign}(b_1) \sqrt{R^2}"])
def test_the_sign_is_a_function(text):
    assert checked(text).lines[0].verdict == "proved"
    assert checked(text.replace("r = ", "-r = ")).lines[0].verdict == "refuted"


@pytest.mark.parametrize("text", ["H1: beta1 ≠ 0", "H1: beta1 > 0", "Ha: beta1 != 0"])
def test_an_alternative_hypothesis_is_no_claim(text):
    assert checked(text).lines == ()


def test_a_change_of_model_is_announced_and_recalled():
    assert ["origin" in line.advice for line in checked("through the origin / sum e = 0").lines] == [True, True]


def gauss_markov(name, premises="sum a_i = 0 and sum a_i x_i = 1"):
    return (
        f"Let {name} = sum a_i y_i / Assume {premises} / Let d_i = a_i - c_i / sum c_i d_i = 0 / "
        f"Var({name}) = sigma^2 sum a_i^2 / = sigma^2 sum c_i^2 + sigma^2 sum d_i^2 / >= Var(b1)"
    )


@pytest.mark.parametrize(
    ("goal", "text"),
    [
        *(("gauss-markov-slope", gauss_markov(name)) for name in ("b1tilde", "T", "b*")),
        (
            "intercept-variance",
            "Var(b0) = Var(ybar) + xbar^2 Var(b1) - 2 xbar Cov(ybar, b1) / = sigma^2/n + xbar^2 sigma^2/Sxx - 0 / "
            "= sigma^2 (1/n + xbar^2/Sxx)",
        ),
    ],
)
def test_real_working_passes(goal, text):
    assert checked(text, goal=goal).passed


@pytest.mark.parametrize(
    ("goal", "text"),
    [
        ("mse-unbiased", "E(SSE) = (n-2) E(MSE) / = (n-2) sigma^2 / E(MSE) = E(SSE)/(n-2) / = sigma^2"),
        ("slope-unbiased", "E(b1) = E(b1 - beta1) + beta1 / = 0 + E(beta1) / = beta1"),
        ("slope-unbiased", "E(b1) = E(2 b1)/2 / = E(3 b1)/3 / = beta1"),
        ("r-bounds", "r^2 <= 1 / |r| <= 1 / -1 <= r <= 1"),
        ("sse-shortcut", "SSE = SSE + sum e / = SSy - b1 SSxy + sum x e / = SSy - b1 SSxy"),
        ("slope-variance", "V(b1) = Cov(b1,b1) / = E(MSE)/SSx / = sigma^2/SSx"),
        ("residuals-sum-zero", "sum e = sum x e / = sum yhat e / = 0"),
        ("slope-unbiased", "through the origin / E(b1) = E(sum x y/sum x^2) / = sum x E(y)/sum x^2 / = beta1"),
        ("gauss-markov-slope", gauss_markov("T", "a_i = c_i")),
    ],
)
def test_a_circular_or_padded_text_or_a_special_case_is_not_reached(goal, text):
    assert checked(text, goal=goal).goal != "reached"
