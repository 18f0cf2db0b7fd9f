"""What the checker does with words, premises and routes that it could be misled by. Model-written, model-labelled."""

import pytest

from derive.checker import check


def checked(text, **options):
    return check(text.replace(" / ", "\n"), **options)


REFUTED = [
    "Suppose there are k predictors and n observations. / F = k R^2/((n-k-1)(1 - R^2))",
    "The interval is narrowest at x0 = xbar. / yhat0 = ybar",
    "Cov(b0, b1) = xbar sigma^2/SSx, so they are correlated",
    "I think V(b1) = sigma^2/(n SSx)",
    "h_12 = 2 h_11",
    "let Q = sum(y - b0 - b1 x)^2 + b1^2 / dQ/db0 = 0 / dQ/db1 = 0 / b1 = SSxy/SSx",
    "The null hypothesis is beta1 = 1 / under H0, E(b1) = 0",
    "Cov(y_i, y_j) = 0 for i, j = 1, ..., n",
    "let xbar = sum x",
    "H0: b1 = 0",
    "Under H0, b1 = 0",
    "Under H0, b0 = ybar",
    "assume beta1 = 0 / b1 = 0",
    "H0: beta1 = 0 / Under H1, E(b1) = 0",
    "H0: beta0 = 0 / under H0, E(MSR) = sigma^2",
    "H0: beta1 = 1 / Under H0, E(b1) = 0",
    "Case 1: suppose b1 > 0 / Case 2: suppose b1 < 0 / r = sqrt(R^2)",
    "assume xbar = 0 / if xbar != 0 then b0 = ybar",
    "suppose xbar = 0 / In general, b0 = ybar",
    "SST = SSR + SSE \\color{red}{+ 1}",
    "SST = SSR + SSE \\cancel{+ 1}",
    "n < 0",
    "Cov(y_i, y_j) = 0 for all j",
    "under H0, MSR/MSE ~ F(1, n-1)",
    "If we expand the square, SSx = sum x^2",
    "Assume the errors are independent and normal with mean zero. / V(b1) = sigma^2",
    "This is a minimum if the Hessian is positive definite. / b1 = SSx/SSxy",
    "b1 is a weighted sum, and Q is quadratic. / V(b1) = sigma^2",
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
    "sum (y_i - beta0 - beta1 x_i)^2 >= SSE for any beta0, beta1",
    "The errors eps_1, ..., eps_n are normal, and we may assume V(b1) = sigma^2/SSx / V(ybar) = sigma^2/n",
    "PRESS = sum (e_i/(1 - h_ii))^2",
    "Let Q = sum (y - b0 - b1 x)^2 be the sum of squared distances.",
    "If xbar = 0: / b0 = ybar",
    "Cov(e_1, e_2) = -sigma^2 h_12",
    "V(e_2) = sigma^2 (1 - h_22)",
    "let Q = sum(y - b0 - b1 x)^2 + b1^2 / dQ/db0 = 0 / dQ/db1 = 0 / b1 = SSxy/(SSx + 1)",
    "dQ/dbeta0 = 0 / dQ/dbeta1 = 0 / beta1 = b1",
    "assume H0 is true / E(MSR) = sigma^2",
    "H0: beta0 = 0, beta1 = 1 / under H0, E(y_i) = x_i",
    "H0: sigma^2 = 4",
    "Case 1: b1 > 0 / r = sqrt(R^2)",
    "Let x0 = xbar / yhat0 = ybar",
    "Under the null hypothesis, E(MSR) = sigma^2",
    "H0: beta1 = 1 / If H0 is true, E(b1) = 1",
    "Under H0, E(b1) = sum c_i E(y_i) / = beta0 sum c_i",
    "under H0, MSR/MSE ~ F(1, n-2)",
    "(b1 - beta1)^2 SSx/sigma^2 \\sim \\chi^2_1",
    "under H0, SST/sigma^2 ~ chi^2(n-1)",
    "b_0 = \\bar y \\color{blue}{- b_1 \\bar x}",
    "E(b_1) = \\beta_1 \\underbrace{+ \\beta_0 \\sum c_i}_{0}",
    "SST = SSR + \\cancelto{0}{2 \\sum e_i \\hat y_i} + SSE",
    "\\mathbf{SSE} = \\mathbf{SST} - \\mathbf{SSR}",
    "In ridge regression too, SSx = sum x^2 - n xbar^2",
    "Let X be the design matrix and y the vector of responses. / E(y_i) = beta0 + beta1 x_i",
    "In multiple regression, SST = SSR + SSE",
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
    "Under H0: E(MSR) = sigma^2",
    "Under H0, beta1 = 2, E(b1) = 2",
    "b1/se(b1) ~ t(n-2) under H0",
    "l = -n/2 ln(2 pi) - n/2 ln(sigma^2) - SSE/(2 sigma^2)",
]
UNDECIDED = [
    "let g = y_n + y_1 / V(g) = sigma^2",
    "dQ/dbeta0 = 0 / b0 = beta0",
    "let Q = sum(y - b0 - b1 x)^2 + b1^2 / dQ/db0 = 0 / dQ/db1 = 0 / E(b1) = beta1",
    "if E(b1) = 0 then beta1 = 0",
    "H0: rho = 0 / under H0, E(b1) = 0",
    "\\frac{\\partial}{\\partial x_0} V(\\hat y_0) = 0 / x_0 = \\bar x",
    "assume xbar = 0 / assume xbar = 1 / b1 = 42",
    "H0: beta1 = 0 vs H1: beta1 != 0 / E(MSR) = sigma^2",
    "assume sum e_i = 1 / SSE = -1",
    "if e_i = 0 for some i then SSE = 0",
    "Suppose e_i = 0 for one observation i / SSE = 0",
    "if x_i = xbar for all i then SSx = 0",
    "if eps_i = 0 for all i then b1 = beta1",
    "if b1 = 0 then E(b1) = 0",
    "y_i ~ iid N(beta0 + beta1 x_i, sigma^2)",
    "Let A and B be square matrices. / AB = BA",
    "For any weights w_i, sum w_i = 0",
    "For all b0 and b1, sum (y_i - b0 - b1 x_i) = 0",
    "sum x_{(i)} e_i = 0",
    "In ridge regression, b1 = SSxy/SSx",
    "In multiple regression, b1 = SSxy/SSx",
    "assume p = 3 / R^2 = r^2",
    "Without normality, b1 ~ N(beta1, sigma^2/SSx)",
    "Suppose the variance increases with x. / V(b1) = sigma^2/SSx",
    "Suppose the errors have mean 5. / E(b0) = beta0",
    "If all points lie on the line, SSE = sum e^2 / = 0",
    "b1 != beta1 in general",
    "let s^2 = SSE/n / E(s^2) = sigma^2",
    "379/348 = 1.0891",
    "SSx = 348",
    "Therefore dQ/dbeta1 = 0 for all beta1",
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
    "if " * 400,
    "let d_i = eps_i - eps_{i-1}",
    "let v = x_j",
    "MSE = SSE/(n-2)!",
    "SSx = 4,580 - 4,232",
    "SSR = b_1 {+ SS_{xy}}",
    "r = ± sqrt(R^2)",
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


@pytest.mark.parametrize("text", ["if SSE > 0 then r^2 < 1", "SSE > 0 / r^2 < 1", "if x_i > 0 for all i then xbar > 0"])
def test_a_counterexample_keeps_to_the_condition(text):
    assert checked(text).lines[-1].verdict != "refuted"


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
        ("r-bounds", "SSxy^2 <= SSx SSy / r^2 = SSxy^2/(SSx SSy) <= 1 / so |r| <= 1"),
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
        ("r-bounds", "sum e = 0 / b1 = SSxy/SSx / SSE >= 0 / -1 <= r <= 1"),
        ("slope-unbiased", "under H0, E(b1) = sum c_i E(y_i) = beta0 sum c_i = 0 = beta1"),
        ("slope-variance", "V(b1) = V(y_i)/SSx / = V(eps_i)/SSx / = sigma^2/SSx"),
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
