"""The digits that a sheet gives and a memo shows, and the ranges that rounding leads to."""

import re
from fractions import Fraction

import pytest

from derive.formulas import multiple, simple
from derive.formulas.rearranged import WAYS
from derive.term import is_op, reindex
from exercises.marking import mark_question
from exercises.paper.pages import documents
from exercises.working.tabulation import common_decimals
from render.text import to_text
from tests.oracles import lines_off
from tests.papers import stored, variant

LIMPOPO = {"y": [22, 11, 14, 30, 17, 12, 23, 31], "x": [24, 15, 17, 32, 19, 18, 25, 34]}
YEARS = {"y": [55.3, 56.0, 56.6, 57.3, 58.1, 58.8, 59.4], "x": list(range(2015, 2022))}


def verdicts(version, answers):
    (question,) = stored(version)["questions"]
    marks = mark_question(question, {field: str(number) for field, number in answers.items()})
    return " ".join({it.field: it.verdict for it in marks}[field] for field in answers)


@pytest.mark.parametrize(
    ("page", "part"), [(simple, "prediction-interval"), (multiple, "multiple-prediction-interval")]
)
def test_each_rearrangement_gives_the_value(page, part):
    study = variant([part], numbers="natural").questions[0].study
    for quantity, ways in WAYS[page].items():
        value = study[quantity.at(0) if quantity.index else quantity]
        wrong = [way for way in ways if abs(study[reindex(way, "i", 0)] / value - 1) > 1e-30]
        assert all(-way in ways or is_op(way, "neg") for way in wrong)  # a root is listed with both signs
        assert len(wrong) == sum(is_op(way, "neg") for way in ways)


def test_one_wrong_sse_costs_once_by_the_textbook_routes():
    version = variant(["error-variance", "r-squared", "correlation"], table=LIMPOPO, given="ss")
    assert verdicts(version, {"1.1.SSE": 70, "1.2.R2": 0.8349, "1.3.r": 0.9137}) == "wrong follows follows"
    assert verdicts(version, {"1.1.SSE": 70, "1.2.R2": 0.8349, "1.3.r": -0.9137}) == "wrong follows wrong"


def test_the_bracket_under_a_root_may_be_rounded():
    table = {"x": [2, 3, 4, 5, 7, 9, 11, 12], "y": [950, 300, 1500, 700, 1900, 800, 2600, 1500]}
    version = variant(["prediction-interval"], table=table, given="ss", at=5)
    study = version.questions[0].study
    bracket = round(1 + 1 / 8 + float((5 - study[simple.xbar]) ** 2 / study[simple.SSx]), 4)
    se = (float(study[simple.MSE]) * bracket) ** 0.5
    assert abs(se - float(study[simple.se_pred])) > 0.005
    assert verdicts(version, {"1.1.se": f"{se:.4f}"}) == "right"


def test_an_answer_that_needs_no_rounding_has_no_range():
    for seed in range(10):
        (question,) = stored(variant(["fit-line", "error-variance"], seed, given="sums"))["questions"]
        exact = [it for part in question["parts"] for it in part["answers"] if it["quantity"] in ("b1", "b0")]
        assert [it["high"] - it["low"] for it in exact] == [0, 0]


def test_calendar_years_do_not_let_nonsense_in():
    version = variant(["sums-of-squares", "fit-line", "point-prediction", "error-variance"], table=YEARS, at=2025)
    assert verdicts(version, {"1.3.yhat": 100, "1.4.SSE": -0.5, "1.4.MSE": -0.1}) == "wrong wrong wrong"
    by_rounded_mean = 19.4 + 7 * 2018 * (401.5 / 7 - 57.3571)
    assert verdicts(version, {"1.1.SSxy": f"{by_rounded_mean:.4f}"}) == "follows"


@pytest.mark.parametrize(
    ("parts", "data"),
    [
        (["cooks-distance-simple", "deleted-residual-simple"], {"given": "cases", "n": 15}),
        (["read-output", "error-variance"], {"given": "output"}),
        (["best-subsets"], {"predictors": 3}),
    ],
)
def test_givens_are_short_and_the_memo_copies_them(parts, data):
    longest = []
    for seed in range(12):
        version = variant(parts, seed, numbers="natural", **data)
        (question,) = stored(version)["questions"]
        assert lines_off(question) == []
        on_sheet = re.findall(r"\d+\.\d+", to_text(documents(version)[0]))
        worked = " ".join(line["calculator"] for part in question["parts"] for line in part["working"])
        study = version.questions[0].study
        for name, decimals in study.decimals.items():
            shorter = f"{abs(float(study.values[name])):.{decimals - 1}f}"
            assert shorter in on_sheet or not re.search(rf"(?<![\d.]){shorter}(?!\d)", worked)
        longest.append(max(study.decimals.values()))
    assert sorted(longest)[len(longest) // 2] <= 5


def test_a_column_is_printed_so_that_it_adds_up():
    thirds = [(Fraction(1, 3), 4), (Fraction(1, 3), 4), (Fraction(2, 3), 4)]  # never, at any length
    parts = [Fraction("0.12346"), Fraction("0.22346")]
    assert (common_decimals(thirds), common_decimals([(it, 4) for it in (*parts, sum(parts))])) == (4, 5)


def test_a_line_uses_at_most_one_digit_that_the_line_before_does_not_show():
    for seed in range(10):
        (question,) = stored(variant(["vif"], seed, numbers="natural", given="corr"))["questions"]
        first, *later = question["parts"][0]["working"]
        used = re.findall(rf"{re.escape(first['printed'][:4])}\d*", " ".join(line["calculator"] for line in later))
        assert used
        assert max(map(len, used)) <= len(first["printed"]) + 1
