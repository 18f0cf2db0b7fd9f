"""The checker as a student meets it."""

import json
from fractions import Fraction

import pytest

from derive.checker import CheckError, check
from derive.checker.slips import SLIPS
from exercises.checking import line_blocks, show
from render.document import Display
from render.html import to_html


def verdicts(*lines, **options):
    return [line.verdict for line in check("\n".join(lines), **options).lines]


def last(*lines, **options):
    return check("\n".join(lines), **options).lines[-1]


def numbers(text):
    return [Fraction(cell.replace("−", "-")) for cell in text.strip("()").split(", ")]


def test_a_counterexample_can_be_verified_by_hand_and_has_the_least_n():
    example = last("sum (x - xbar)^3 = 0").counterexample
    xs = numbers(dict(example.values)["x"])
    assert example.n == len(xs) == 3
    assert all(x.denominator == 1 and abs(x) < 10 for x in xs)
    assert numbers(example.left) == [sum((x - sum(xs) / 3) ** 3 for x in xs)] != numbers(example.right)


def test_a_counterexample_to_a_solved_equation_satisfies_the_premise_in_whole_numbers():
    values = dict(last("dQ/dbeta0 = 0", "sum y - beta0 - beta1 sum x = 0").counterexample.values)
    xs, ys, (beta0,), (beta1,) = (numbers(values[name]) for name in ("x", "y", "β₀", "β₁"))
    assert sum(y - beta0 - beta1 * x for x, y in zip(xs, ys, strict=True)) == 0
    assert beta0.denominator == beta1.denominator == 1


def test_shapes_that_do_not_fit_are_named():
    assert "p×n" in last("H = X'(X'X)^-1 X").counterexample.text


@pytest.mark.parametrize("line", ["sum(x)^2 = sum(x^2)", "R^2 = Sxy^2/SxxSyy", "RSS = sum e^2", "E(σ̂²) = σ²"])
def test_readings_that_disagree_are_all_shown_and_none_is_chosen(line):
    judged = last(line)
    assert (judged.verdict, len(judged.readings)) == ("undecided", 2)
    assert sum(isinstance(block, Display) for block in line_blocks(judged)) == 2


@pytest.mark.parametrize(
    ("verdict", "lines"),
    [
        ("proved", ["TSS = ESS + RSS"]),
        ("proved", ["let RSS = sum e^2", "RSS = Syy - b1 Sxy"]),
        ("proved", ["let u = x - xbar", "sum u_j^2 = SSx"]),
        ("proved", ["Cov(y_i, y_j) = sigma^2 when i = j"]),
        ("proved", ["Setting x = xbar gives yhat = ybar"]),
        ("proved", ["Under H0: beta1 = 0, E(MSR) = sigma^2"]),
        ("proved", ["b1 = Cov(x, y)/Var(x)"]),
        ("proved", ["rank(I - H) = n - p"]),
        ("proved", ["(b1 - beta1)/se(b1) ~ t(n-2)"]),
        ("proved", ["Q = sum (y - beta x)^2", "Var(betahat) = sigma^2/sum x^2"]),
        ("proved", ["let A = (X'X)^-1 X' + D", "assume DX = 0", "Var(Ay) = sigma^2 (C + DD')"]),
        ("refuted", ["let A = (X'X)^-1 X' + D", "Var(Ay) = sigma^2 (C + DD')"]),
        ("refuted", ["Setting x = xbar gives yhat = ybar", "yhat = ybar"]),
        ("refuted", ["Assuming E(eps) = 0, E(b1) = beta0"]),
        ("refuted", ["With some algebra, R^2 = SSE/SST"]),
        ("refuted", ["Let SSx = sum x^2 - xbar^2"]),
        ("refuted", ["LHS = sum xy", "RHS = n xbar ybar", "LHS = RHS"]),
        ("refuted", ["b1 ~ N(beta1, sigma^2)"]),
        ("refuted", ["SSE/σ² ~ χ²(n − 1)"]),
        ("refuted", ["b1 = Σ(y - ȳ)/Σ(x - x̄)"]),
        ("undecided", ["sum d_i = 0"]),
        ("undecided", ["Cov(b1, b2) = 0"]),
        ("undecided", ["tr(H) = 2"]),
        ("undecided", ["b1 = 379/348"]),
        ("proved", ["n > 2"]),
    ],
)
def test_the_last_line_is_judged_in_the_light_of_the_others(verdict, lines):
    assert last(*lines).verdict == verdict


def test_a_proviso_is_stated():
    assert "xᵢ − x̄ ≠ 0" in last("(x - xbar)/(x - xbar) = 1").advice
    assert "i ≠ j" in last("Cov(eps_i, eps_j) = 0").advice


def test_an_equation_being_solved_is_not_an_identity():
    lines = ("dQ/dbeta0 = -2 sum (y - beta0 - beta1 x) = 0", "3 beta0 = 3 ybar - 3 beta1 xbar", "beta1 = Sxy/Sxx")
    assert [line.basis for line in check("\n".join(lines)).lines] == ["premise", "premises", None]
    assert verdicts(*lines, each=True) == ["undecided", "refuted", "refuted"]
    assert last("dQ/dbeta1 = 0", *lines).verdict == "proved"


def test_an_estimate_is_a_free_variable_under_a_derivative():
    assert verdicts("dQ/db0 = -2 sum (y - b0 - b1 x)", "dQ/db0 = -sum (y - b0 - b1 x)") == ["proved", "refuted"]


def test_the_variance_can_be_solved_for():
    opening = r"\frac{\partial \ell}{\partial \sigma^2} = -\frac{n}{2\sigma^2} + \frac{Q}{2\sigma^4} = 0"
    assert verdicts(opening, "sigma^2 = Q/n", "sigma^2 = Q/(n - 2)") == ["proved", "proved", "refuted"]


def test_lines_after_a_wrong_one_are_judged_by_whether_they_follow():
    report = check("b0 = ybar + b1 xbar\n\nSubstitute:\nyhat = ybar + b1(x + xbar)\nVar(b1) = sigma^2")
    assert [(line.line, line.basis) for line in report.lines] == [(1, None), (4, "wrong line"), (5, None)]
    assert (report.first_wrong, report.passed) == (1, False)
    assert verdicts("b0 = ybar + b1 xbar", "yhat = ybar + b1(x + xbar)", each=True) == ["refuted"] * 2


def test_a_formula_may_run_over_lines_and_an_error_keeps_its_own_column():
    report = check("\\begin{align}\n1. SST &= SSR \\\\\n &\\quad + SSE\n2) SSy = SSR + (SSE\n\\end{align}")
    assert [(line.line, line.verdict, line.column) for line in report.lines] == [
        (2, "proved", None),
        (4, "unreadable", 20),
    ]
    assert report.first_wrong is None


SLIPPED = {
    "cancel-inside-sum": "Σxy/Σx² = Σy/Σx",
    "constant-sum": "Σβ0 = β0",
    "chain-rule-dropped": "∂Q/∂b1 = -2Σ(y - b0 - b1x)",
    "sum-of-products": "Σx² = (Σx)²",
    "cross-term-factor": "Σ(x + y)² = Σx² + Σxy + Σy²",
    "partition-per-row": "(y-ȳ)² = (ŷ-ȳ)² + e²",
    "correlated-terms-added": "V(Σc(y-ȳ)) = Σc²V(y-ȳ)",
    "residual-variance-plus": "V(y-ŷ) = V(y) + V(ŷ)",
    "square-lost-in-moment": "E(β̂1²) = σ²/SSx + β1",
    "constant-not-squared": "V(x̄β̂1) = x̄V(β̂1)",
    "responses-iid": "E(y_i) = E(y_j)",
    "inverse-distributed": "(X'X)⁻¹ = X⁻¹(X')⁻¹",
    "error-dropped": "β̂ - β = 0",
    "fitted-equals-coefficients": "ŷ = (X'X)⁻¹X'y",
}


@pytest.mark.parametrize("slip", [slip.id for slip in SLIPS])
def test_each_slip_is_named(slip):
    line = last(SLIPPED[slip])
    assert (line.verdict, line.slip) == ("refuted", slip)


def test_a_slip_in_words_is_answered_but_not_refuted():
    line = last("The y's are identically distributed")
    assert (line.verdict, line.slip) == ("undecided", "responses-iid")


@pytest.mark.parametrize(
    ("line", "mend"),
    [
        ("b0 = ybar + b1 xbar", "ȳ − β̂₁x̄ in place of"),
        ("SSR = b1 SSx", "β̂₁² in place of β̂₁"),
        ("Var(ybar) = sigma^2", "σ²/n in place of"),
        ("s^2 = SSE/n-2", "SSE/(n − 2) in place of"),
        ("b1 = SSxy/SSy", "SSx in place of SSy"),
    ],
)
def test_one_small_change_is_offered(line, mend):
    assert mend in last(line).advice


@pytest.mark.parametrize(
    ("line", "lucky"),
    [
        ("Σ(e + ŷ - ȳ)² = Σe² + Σe(ŷ - ȳ) + Σ(ŷ - ȳ)²", True),
        ("Σ(e + ŷ - ȳ)² = Σe² + 2Σe(ŷ - ȳ) + Σ(ŷ - ȳ)²", False),
        ("V(ȳ - b1 x̄) = V(ȳ) + x̄²V(b1) + 2x̄Cov(ȳ, b1)", True),
        ("Σ(x - x̄) = 0 since Σx = x̄", True),
    ],
)
def test_a_line_that_is_true_by_luck_is_pointed_out(line, lucky):
    assert (last(line).verdict, last(line).lucky) == ("proved", lucky)


WORKING = ["SSE = Σ(y - ŷ)²", "= Σ(y - ȳ - b1(x - x̄))²", "= Syy - 2b1Sxy + b1²Sxx", "= Syy - b1Sxy"]


@pytest.mark.parametrize(
    ("progress", "lines"),
    [
        ("reached", WORKING),
        ("not reached", WORKING[:2]),
        ("not reached", [*WORKING[:2], "= Syy + 2b1Sxy", WORKING[3]]),
        ("not reached", ["suppose SSE = Syy - b1Sxy"]),
        ("jumped", ["SSE = Syy - b1Sxy"]),
        ("jumped", [WORKING[0], WORKING[3]]),
        ("jumped", ["Σe = 0", "Σx = nx̄", WORKING[0], "= Syy - Sxy²/Sxx", WORKING[3]]),
        ("jumped", ["SSE + b1Sxy = Syy", "SSE - Syy = -b1Sxy", "SSE = Syy - b1Sxy"]),
    ],
)
def test_a_goal_must_be_worked_for(progress, lines):
    report = check("\n".join(lines), goal="sse-shortcut")
    assert (report.goal, report.passed) == (progress, progress == "reached")


def test_setting_derivatives_to_zero_is_not_yet_working():
    text = "dQ/db0 = 0\nn b0 + b1 sum x = sum y\ndQ/db1 = 0\nb0 sum x + b1 sum x^2 = sum xy"
    assert check(text, goal="normal-equations").goal == "jumped"


@pytest.mark.parametrize("goal", ["sse-shortcut", None])
def test_a_hint_is_the_step_after_the_students_last(goal):
    assert "expand the square" in check("\n".join(WORKING[:2]), goal=goal, hint=True).hint
    assert check("\n".join(WORKING[:2]), goal=goal).hint is None


def test_bad_input_is_refused_with_a_remedy():
    with pytest.raises(CheckError, match="sse-shortcut"):
        check("", goal="sse-shortcat")
    with pytest.raises(CheckError, match="at most 500 lines"):
        check("x = x\n" * 501)
    assert not check("Only words.").passed


def test_a_report_as_json_and_as_a_page():
    report = check("SST = SSR + SSE\nSSE = 0\nSSE = <script>", goal="anova-partition", hint=True)
    found = json.loads(json.dumps(report.to_json()))
    assert [line["verdict"] for line in found["lines"]] == ["proved", "refuted", "unreadable"]
    assert (found["first_wrong"], found["goal"], found["lines"][1]["counterexample"]["n"]) == (2, "jumped", 3)
    page = to_html(show(report))
    assert "The first wrong line is line 2." in page
    assert "&lt;script&gt;" in page.replace("▸", "")
