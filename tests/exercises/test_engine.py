"""The worksheet's promises: calculator lines, two judges, accepted ranges, and no answer on the sheet."""

import random
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import pytest

from derive import formulas
from derive.formulas import simple
from derive.formulas.simple import SSE, SSxy, SSy, b0, b1, n, xbar, ybar
from derive.printing import plain
from derive.term import Eq, Symbol, define, sqrt
from exercises import catalogue
from exercises.arithmetic.calculator import put_in
from exercises.errors import InputError, VerificationError
from exercises.fitting.fit import Fit
from exercises.paper.pages import documents
from exercises.tables import Student
from exercises.working import routes
from exercises.working.results import Calculation
from render.text import to_text
from tests.oracles import answers_off, lines_off, reproduces
from tests.papers import sitting, stored, variant

LIMPOPO = {"y": [22, 11, 14, 30, 17, 12, 23, 31], "x": [24, 15, 17, 32, 19, 18, 25, 34]}
CHAIN = ["sums-of-squares", "fit-line", "error-variance", "slope-test", "prediction-interval", "correlation"]
a, b, c = (Symbol(name, name) for name in "abc")


def answers(version):
    return {it["field"]: it for part in stored(version)["questions"][0]["parts"] for it in part["answers"]}


def test_the_course_example_comes_out_as_published():
    found = answers(variant(CHAIN, table=LIMPOPO, at=20))
    published = {"1.1.SSx": 348, "1.2.b1": 1.0891, "1.2.b0": -5.0489, "1.3.SSE": 11.2385, "1.4.t": 14.8447}
    assert {field: round(found[field]["value"], 4) for field in published} == published
    assert found["1.4.critical"]["value"] == 2.447
    assert found["1.3.SSE"]["low"] <= 11.2311 < 11.269 > found["1.3.SSE"]["high"]  # the slope at 4 and 3 decimals


def test_the_memo_names_the_published_slips():
    text = " ".join(to_text(documents(variant(CHAIN, table=LIMPOPO, at=20))[1]).split())
    for wrong in ("−29276", "4051", "0.8862", "0.8939", "45.0489", "If 7.1,", "1.6055", "1.4048", "1.943"):
        assert wrong in text


@pytest.mark.parametrize("numbers", ["friendly", "natural"])
def test_no_line_or_answer_is_off(numbers):
    for seed in range(15):
        (question,) = stored(variant(CHAIN, seed, numbers=numbers))["questions"]
        assert lines_off(question) == answers_off(question) == []


def test_the_calculator_catches_the_well_known_slide():
    slide = "(169.253 - 12*4.885*2.846)/(291.231 - 12*4.885^2)"
    assert not reproduces({"calculator": slide, "printed": "0.4988"})
    assert reproduces({"calculator": slide, "printed": "0.4968"})


def test_operands_get_the_digits_that_their_line_needs():
    dice = random.Random(1)
    for _ in range(300):
        values = {it: Fraction(dice.randint(1, 10**6), dice.randint(1, 9999)) for it in (a, b, c)}
        value = values[a] - values[b] * values[c]
        line = put_in(a - b * c, value, [4], {it: (values[it], 4) for it in values})
        assert reproduces({"calculator": plain(line.numbers), "printed": line.result.text})
        exact = Decimal(value.numerator) / Decimal(value.denominator)
        assert Decimal(line.result.text) == exact.quantize(Decimal("0.0001"), ROUND_HALF_UP)


def test_a_halfway_result_that_no_rounding_reaches_is_printed_in_full():
    assert put_in(a * 3, Fraction(1, 160), [4], {a: (Fraction(1, 480), 5)}).result.text == "0.00625"
    assert put_in(sqrt(a), Fraction(1, 8), [2], {a: (Fraction(1, 64), 6)}).result.text == "0.13"


@pytest.fixture
def mistyped(monkeypatch):
    """Changes an entry of the book of formulas."""

    def forget():
        for cached in (formulas.symbols, formulas.equations, formulas.routes, routes.plan):
            cached.cache_clear()

    catalogue.parts()
    yield lambda name, entry: (monkeypatch.setattr(simple, name, entry), forget())
    monkeypatch.undo()
    forget()


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("sse_shortcut", Eq(SSE, SSy + b1 * SSxy)),
        ("b0", define("b0", b0.tex, ybar + b1 * xbar)),
        ("MSE", define("MSE", "MSE", SSE / (n - 1))),
        ("r", define("r", "r", SSxy / SSy)),
    ],
)
def test_a_planted_error_in_a_formula_stops_the_build(mistyped, name, entry):
    mistyped(name, entry)
    with pytest.raises(VerificationError):
        variant(CHAIN, numbers="natural")


def test_a_planted_error_in_the_exact_fit_stops_the_build(monkeypatch):
    monkeypatch.setattr(Fit, "sse", property(lambda fit: fit.sst / 7))
    with pytest.raises(VerificationError):
        variant(["read-output"], table=LIMPOPO)


def test_a_result_is_given_only_if_no_part_asks_for_it():
    def givens(parts):
        return {it.name for part in variant(parts, table=LIMPOPO).questions[0].parts for it in part.givens}

    assert {"b0", "b1"} <= givens(["fitted-and-residuals"])
    assert not {"b0", "b1"} & givens(["fitted-and-residuals", "fit-line"])


def test_output_hides_what_is_asked_and_what_would_betray_it():
    sheet = to_text(documents(variant(["slope-test"], table=LIMPOPO, given="output"))[0])
    assert "1.089" in sheet
    assert not any(secret in sheet for secret in ("14.84", "220.3"))


def test_later_output_hides_what_an_earlier_part_earned_a_mark_for():
    version = variant(["slope-interval", "read-output"], table=LIMPOPO, given="ss")
    assert answers(version)["1.1.b1"]["value"] == pytest.approx(1.0891, abs=1e-4)
    assert "1.089" not in to_text(documents(version)[0])


def test_a_given_has_every_digit_that_the_memo_uses():
    version = variant(["error-variance"], 3, numbers="natural", given="moments")
    sheet = to_text(documents(version)[0])
    line = next(it for it in version.questions[0].parts[0].items if isinstance(it, Calculation))
    longest = max(plain(line.numbers).replace("^2", "").replace("*", " ").replace(")", " ").split(), key=len)
    assert longest.strip("(-")[:-1] in sheet


def test_versions_differ_in_their_data_and_in_nothing_that_bears_on_labour():
    paper = sitting(CHAIN, n=[8, 12])
    questions = [stored(paper.variant(Student(str(i))))["questions"][0] for i in range(25)]
    assert len({str(it["data"]) for it in questions}) == 25
    assert len({len(it["data"]["y"]) for it in questions}) == 1
    assert (
        len({str([(part["marks"], [a["field"] for a in part["answers"]]) for part in it["parts"]]) for it in questions})
        == 1
    )


def test_not_every_test_is_significant_and_none_is_a_near_thing():
    found = [answers(variant(["slope-test"], seed)) for seed in range(40)]
    assert {it["1.1.decision"]["value"] for it in found} == {0, 1}
    assert all(abs(abs(it["1.1.t"]["value"]) / it["1.1.critical"]["value"] - 1) > 0.04 for it in found)


@pytest.mark.parametrize(
    ("parts", "data", "cause"),
    [
        (["fit-line", "vif"], {}, "cannot share data"),
        (["fit-line", "through-origin"], {}, "question of its own"),
        (["scatter-plot"], {"given": "ss"}, "needs the raw data"),
        (["slope-test"], {"table": {"y": [1, 2, 3], "x": [2, 4, 6]}}, "fit is perfect"),
        (["anova-f-test"], {"table": {"y": [1, 2, 3], "x": [2, 4, 6]}}, "fit is perfect"),
    ],
)
def test_an_impossible_request_says_why(parts, data, cause):
    with pytest.raises(InputError, match=cause):
        variant(parts, **data)


def test_a_large_sample_is_not_refused_for_slips_that_no_data_could_expose():
    assert answers(variant(CHAIN, n=500, numbers="natural"))["1.4.critical"]["value"] == 1.965
