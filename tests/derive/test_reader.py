"""The reader by itself: what a line is taken to say."""

from fractions import Fraction
from random import Random

import pytest

from derive.formulas.simple import SSE, SSx, SSxy, b0, b1, beta1, e, n, sigma, x, xbar, y, ybar, yhat
from derive.instance import Instance
from derive.models import SIMPLE
from derive.notation import NOTATIONS, Notation
from derive.printing import latex, plain, unicode
from derive.reader import Setting, Unreadable, read
from derive.term import Eq, Sum, op, term
from derive.values import Undefined


def readings(line, setting=None):
    (statement,), _ = read(line, setting or Setting())
    return [" ; ".join(map(plain, reading.links)) for reading in statement.readings]


SPELLINGS = {
    "b1 = SSxy/SSx": [
        "beta1hat = SS_xy / SS_xx",
        "betahat_1 = Sxy/Sxx",
        "hat(beta)_1 = S_XY/S_XX",
        "beta_1_hat = ssxy/ssx",
        "b = SP_xy/SSxx",
        "the slope = Sxy ÷ Sxx",
        "𝛽̂₁ = 𝑆𝑥𝑦⁄𝑆ₓₓ",
        "β ̂_1=〖SS〗_xy/〖SS〗_x",
        "ˆβ1 = Sxy/Sxx",
        "β^1 = Sxy/Sxx",
        r"$\hat{\beta_1} = \dfrac{S_{xy}}{S_{xx}}$",
        r"{\hat \beta _1} &= \frac{{{S_{xy}}}}{\mathrm{SS}_x} \label{slope} \\",
        r"\boxed{\widehat\beta_{1} = {S_{xy} \over S_{xx}}} \tag{3}",
        "So, by the normal equations, b_1 = Sxy/Sxx (as Sxx is positive) ... (3)",
        "=> b1 = Sxy/Sxx   # the slope",
    ],
    "b0 = ybar - b1*xbar": [
        "a = y-bar - b x-bar",
        "b_0 = mean(y) - b_1*mean(x)",
        "b0hat = y bar – b1hat · x_bar",
        "βˆ0 = y¯ − βˆ1x¯",
        "ˆβ0 = ¯y − ˆβ1¯x",
        r"\hat\alpha = \overline{Y} - \hat\beta\,\bar X",
    ],
    "sum((x_i - xbar)^2) = SSx": [
        "sum(i=1..n) (x[i] - xbar)^2 = Sxx",
        "sum from i=1 to n of (xi - xbar)**2 = Sxx",
        "sum(x - xbar)^2 = Sxx",
        "SUM((x(i) - xbar)^2, i, 1, n) = Sxx",
        "∑_(i=1)^n▒(x_i-x ̅ )^2 = Sxx",
        "Σᵢ₌₁ⁿ (xᵢ − x̄)² = Sxx",
        "∑(𝑥𝑖 − 𝑥̅)2 = Sxx",
        "(x_1 - xbar)^2 + ... + (x_n - xbar)^2 = Sxx",
        r"\sum\limits_{i = 1}^{N} \bigl( X_i - \bar{X} \bigr)^{2} = S_{xx} \quad \text{by definition}",
    ],
    "V(b1) = sigma^2/SSx": [
        "var[b1] = sigma squared / Sxx",
        "the variance of b1 = σ2/Sxx",
        r"\sigma^2\{b_1\} = \frac{\sigma^2}{S_{xx}}",
        r"\sigma^2_{\hat\beta_1} = \sigma^2/S_{xx}",
        r"\mathbb{V}\mathrm{ar}\left(\hat\beta_1\right) = \sigma^2/S_{xx}",
    ],
    "dQ/dbeta1 = 0": [
        "∂Q/∂β₁ = 0",
        "d(Q)/d(beta1) = 0",
        "dS/d beta_1 = 0",
        r"\frac{\partial}{\partial\beta_1} Q(\beta_0, \beta_1) = 0",
        r"\partial_{\beta_1} Q = 0",
    ],
    "b = (X'*X)^(-1)*X'*Y": [
        "b = solve(t(X) %*% X) %*% t(X) %*% y",
        "betahat = inv(X.T @ X) X^T Y",
        "β̂ = (XTX)−1XTy",
        "𝐛 = (𝐗′𝐗)⁻¹𝐗ᵀ𝐲",
        r"\hat{\boldsymbol\beta} = (\mathbf{X^\top X})^{-1} \bm X^{\prime} \vec y",
    ],
    "H*ones = ones": ["H1 = 1", r"H\mathbf{1} = \mathbf{1}_n"],
    "X'*X = [n, sum(x_i); sum(x_i), sum(x_i^2)]": [
        "X'X = [[n, sum x], [sum x, sum x^2]]",
        r"X^TX = \begin{pmatrix} n & \sum x_i \\ \sum x_i & \sum x_i^2 \end{pmatrix}",
    ],
}


@pytest.mark.parametrize(("meant", "line"), [(meant, line) for meant, lines in SPELLINGS.items() for line in lines])
def test_a_spelling_has_one_reading(meant, line):
    assert readings(line) == [meant]


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("sum(x)^2 = 0", ["sum(x_i^2) = 0", "(sum(x_i))^2 = 0"]),
        ("SSx/nSSy = 0", ["(SSx/n)*SSy = 0", "SSx/(n*SSy) = 0"]),
        ("1/2x = 0", ["(1/2)*x_i = 0", "1/(2*x_i) = 0"]),
        ("√MSE/SSx = 0", ["sqrt(MSE)/SSx = 0", "sqrt(MSE/SSx) = 0"]),
        ("sum y - yhat = 0", ["sum(y_i) - yhat_i = 0", "sum(y_i - yhat_i) = 0"]),
        ("RSS = ESS", ["SSE = SSR", "SSR = SSE"]),
        ("σ̂² = 0", ["s^2 = 0", "sigma2_ml = 0"]),
        ("1/n sum x = 0", ["(1/n)*sum(x_i) = 0"]),
        ("Σxy/Σx² = 0", ["(sum(x_i*y_i))/(sum(x_i^2)) = 0"]),
        ("sum(x - xbar)*y = 0", ["sum((x_i - xbar)*y_i) = 0"]),
    ],
)
def test_every_reasonable_reading_is_given_and_no_other(line, meant):
    assert readings(line) == meant


def test_a_course_settles_its_own_spellings():
    assert readings("σ̂² = 0", Setting(NOTATIONS["hayter"])) == ["s^2 = 0"]
    assert readings("Cov(b0,b1) = 0,5", Setting(Notation(decimal_mark=","))) == ["Cov(b0, b1) = 0.5"]


@pytest.mark.parametrize("name", NOTATIONS)
@pytest.mark.parametrize("printer", [latex, unicode])
def test_each_notation_reads_back(name, printer):
    from derive.formulas import equations, simple

    for equation in equations(simple).values():
        assert readings(printer(equation, NOTATIONS[name]), Setting(NOTATIONS[name])) == [plain(equation)]


@pytest.mark.parametrize(
    ("line", "roles"),
    [
        ("let u = x - xbar, so sum u = 0", ["definition", "claim"]),
        ("b1 = sum v y, where v = x - xbar", ["definition", "claim"]),
        ("Σe = 0 and Σxe = 0 (since Σy = nȳ)", ["claim", "claim", "reason"]),
        (r"\sum e_i = 0 \qquad \sum x_i e_i = 0", ["claim", "claim"]),
        ("If SSxy = 0 then b1 = 0", ["condition", "claim"]),
        ("For the intercept, b0 = ybar", ["claim"]),
        ("Let SSx = sum x^2", ["claim"]),
        ("Now divide by n, and use the first normal equation.", []),
    ],
)
def test_words_say_what_a_formula_is_for(line, roles):
    assert [statement.role for statement in read(line)[0]] == roles


@pytest.mark.parametrize(
    ("line", "at", "expected"),
    [
        ("SSE = (SSy - b1", "", "a closing )"),
        ("SSE = SSy - * b1", "* b1", "a number, a letter"),
        ("𝑆𝑆𝐸 = β̂₁ slopey + 1", "slopey + 1", "slopey is not a name"),
        (r"\hat\beta_1 = \frobnicate{x}", r"\frobnicate{x}", "is not a name"),
        (r"\sum_{i=2}^n x_i = 0", r"_{i=2}^n x_i = 0", "from 1 to n"),
        ("b1 ≈ 1.09", "≈ 1.09", "in place of ≈"),
        ("x^17 = 0", "^17 = 0", "at most 16"),
        ("(" * 13 + "x" + ")" * 13 + " = x", "(x" + ")" * 13 + " = x", "at most 12"),
        ("x" + " " * 1000 + "= x", " = x", "at most 1000"),
        ("x" * 290 + " = x", None, "at most 60"),
        ("Σ_{j≠i} " * 50 + "x_j = 0", None, "fewer functions"),
        ("__import__('os').system('true') = 0", None, ""),
    ],
)
def test_an_error_names_its_place_in_the_line_as_typed(line, at, expected):
    with pytest.raises(Unreadable) as caught:
        read(line)
    assert expected in caught.value.expected
    assert at is None or line[caught.value.place :] == at


def random_term(dice, depth):
    if depth == 0:
        return dice.choice([x, y, xbar, ybar, n, b0, b1, beta1, e, yhat, SSx, SSxy, SSE, sigma, term(2), term(3)])
    one, other = (random_term(dice, dice.randrange(depth)) for _ in range(2))
    return dice.choice([op(dice.choice("+-**/"), one, other)] * 4 + [-one, one**2, Sum(one)])


@pytest.mark.parametrize("printer", [latex, unicode, plain])
def test_whatever_is_printed_reads_back_with_its_value(printer):
    dice, compared = Random(5), 0
    data = Instance(SIMPLE, 4, 2, lambda: dice.randint(1, 40))
    for node in (random_term(dice, 4) for _ in range(150)):
        (statement,), _ = read(printer(Eq(node, Fraction(1))))
        try:
            values = [data.value(reading.sides[0], {"i": 2}) for reading in statement.readings]
            assert data.value(node, {"i": 2}) == values[0], printer(node)
            compared += 1
        except Undefined:
            continue
    assert compared > 120
