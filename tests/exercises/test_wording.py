"""What a lecturer would otherwise have to edit."""

import re

import pytest

from exercises import catalogue
from exercises.paper.files import find_paper, load
from exercises.paper.pages import documents
from exercises.paper.reading import read_paper
from exercises.paper.variants import Sitting
from exercises.slips import SLIPS
from exercises.tables import Student
from render.layout import running_title
from render.text import to_text
from tests.oracles import answers_off, lines_off
from tests.papers import sitting, stored, variant

REGIONS = {
    "y": [11, 14, 16, 13, 10, 14, 12, 11, 15],
    "cost": [5, 6, 3, 4, 2, 7, 1, 4, 8],
    "Region": ["North", "South", "East"] * 3,
}


def memo(parts, seed="1", **data):
    return " ".join(to_text(documents(variant(parts, seed, **data))[1]).replace("│", " ").split()).replace("−", "-")


def answers(version):
    parts = stored(version)["questions"][0]["parts"]
    return {answer["field"].split(".", 2)[2]: answer.get("value") for part in parts for answer in part["answers"]}


@pytest.mark.parametrize(
    ("part", "data", "most"),
    [
        ("prediction-interval", {"story": "study-hours"}, 100),
        ("prediction-interval", {"story": "clinic-queue", "numbers": "natural"}, 999),
        ({"id": "prediction-interval", "confidence": 0.99}, {"story": "study-hours", "shows": "non-significant"}, 100),
        ("multiple-prediction-interval", {"story": "school-results"}, 100),
    ],
)
def test_a_prediction_interval_holds_only_possible_values(part, data, most):
    paper = sitting([part], **data)
    for student in range(12):
        found = answers(paper.variant(Student(str(student))))
        assert 0 <= found["lower"] < found["upper"] <= most


def test_an_interval_beyond_the_data_is_called_an_extrapolation():
    far = memo(["prediction-interval"], story="study-hours", at=500)
    assert "extrapolation" in far
    assert "cannot be above 100%" in far
    assert "extrapolation" not in memo(["prediction-interval"], story="study-hours")


@pytest.mark.parametrize("id", ["slope-test", "intercept-test", "coefficient-test"])
@pytest.mark.parametrize(("tail", "sign"), [("upper", 1), ("lower", -1)])
def test_a_stated_value_leaves_the_estimate_on_the_side_of_the_alternative(id, tail, sign):
    paper = sitting([{"id": id, "null": "stated", "tail": tail}], story="reactor-yield", predictors=1)
    for student in range(6):
        assert 0 < sign * answers(paper.variant(Student(str(student))))["t"] < 6


def test_a_factor_is_explained_with_its_baseline():
    text = memo(["interpret-partial-slopes", "partial-f-test"], table=REGIONS, model="y ~ cost + Region")
    assert "East is the baseline" in text
    assert "the Region is North rather than East with the cost held fixed" in text
    assert "the Region helps" in text


def test_units_and_equations_are_written_as_by_hand():
    assert "time since the launch is 1 month." in memo(["mean-response-interval"], story="app-users", at=1)
    assert "800 m² (recorded as 8)" in memo(["mean-response-interval"], story="bird-song", at=8)
    assert "ŷ = x." in memo(["fit-line"], table={"x": [1, 2, 3, 4], "y": [2, 1, 2, 5]})


def test_a_parabola_has_no_stray_point_and_no_rise():
    text = memo(["scatter-plot", "interpret-coefficients"], table={"x": [1, 2, 3, 4, 5], "y": [4, 1, 0, 1, 4]})
    assert "curved" in text
    assert "stands apart" not in text
    assert "estimated to be the same" in text


@pytest.mark.parametrize(
    ("parts", "data"),
    [
        (["scatter-plot", "transform-and-fit"], {"shape": "exponential"}),
        (["scatter-plot", "transform-and-fit", "concept-items"], {"shape": "power"}),
        (["scatter-plot", "through-origin"], {}),
        (["scatter-plot", "polynomial-term"], {}),
        (["interpret-partial-slopes", "dummy-interaction"], {"shape": "indicator"}),
        (["interpret-partial-slopes"], {"shape": "indicator", "predictors": 3}),
    ],
)
def test_parts_that_are_set_together_can_share_data(parts, data):
    version = variant(parts, **data)
    (question,) = stored(version)["questions"]
    assert lines_off(question) == answers_off(question) == []
    assert not re.search("Scatter plot of logarithm", to_text(documents(version)[1]))


def test_a_line_that_is_fitted_by_hand_gets_few_rows():
    for seed in range(4):
        assert variant(["scatter-plot", "fit-line", "residual-plot"], seed).questions[0].study.fit.n <= 12


def test_a_corrected_record_is_nearer_the_line_than_the_wrong_one():
    for seed in range(8):
        study = variant(["correct-a-record"], seed).questions[0].study
        row = study.choices.made["wrong record"] - 1
        assert abs(study.values["y_new"] - study.fit.fitted[row]) < abs(study.fit.e[row])


def test_a_test_ends_by_answering_its_question():
    assert re.search(r"So x₂ (must stay|can be dropped)", memo(["partial-f-test"], predictors=2))
    assert "So the lines may be taken as parallel." in memo(["dummy-interaction"], shows="parallel")


def test_a_prediction_is_trusted_as_far_as_the_fit_deserves():
    assert "no better than the mean" in memo(["point-prediction"], shows="non-significant")
    falling = {"x": [1, 2, 3, 4, 5], "y": [50, 41, 29, 20, 11]}
    story = {"response": {"name": "mass", "unit": "kg", "low": 0, "high": 60}, "predictors": ["age"]}
    text = memo(["point-prediction"], table=falling, story=story)
    assert "can reasonably be trusted" in text
    assert "-19.3 kg, which is impossible" in text.replace("\u00a0", " ")


def test_true_and_false_statements_are_mixed():
    for seed in range(12):
        text = memo(["concept-items"], seed)
        assert "is true:" in text and "is false:" in text


def test_a_point_is_said_to_hide_its_residual_only_when_it_is_off_the_trend():
    for last, hides in ((26, False), (38, True)):
        text = memo(["classify-point"], table={"x": [1, 2, 3, 4, 5, 6, 20], "y": [3, 1, 5, 3, 7, 5, last]})
        assert "It is influential" in text
        assert ("pulled the line" in text) == hides


def test_a_bonferroni_limit_names_the_unadjusted_value():
    text = memo(["deleted-residual-simple"], n=21)
    assert "If 2.101" in text and "wrong tail" not in text


def test_stepwise_regression_ticks_its_method_and_tables_but_no_retrial():
    version = variant(["stepwise-regression"], predictors=3, numbers="natural")
    (part,) = version.questions[0].parts
    assert {"M", "RT"} <= {tick for answer in part.answers for tick in getattr(answer, "ticks", ())}
    assert "cannot re-enter" in " ".join(to_text(documents(version)[1]).replace("│", " ").split())


def test_no_cause_of_a_slip_names_a_symbol():
    catalogue.parts()
    causes = {slip.cause for slips in SLIPS.values() for slip in slips}
    assert [cause for cause in causes if re.search(r"[A-Z']|\b[b-z]\b", cause)] == []


@pytest.mark.parametrize(("name", "marks"), [("test-1", 50), ("test-2", 50), ("exam", 100)])
def test_a_ready_made_paper_has_round_marks_and_a_title_that_fits(name, marks):
    paper = read_paper(load(find_paper(name), print), name)
    for seed in "123":
        version = Sitting(paper, seed).variant(Student("1"))
        assert version.marks == marks
    assert "…" not in running_title(documents(version)[0])


def test_ready_made_papers_share_no_data_under_one_seed():
    def first_data(name):
        paper = read_paper(load(find_paper(name), print), name)
        return stored(Sitting(paper, "term").variant(Student("1")))["questions"][0]["data"]

    assert first_data("exam") != first_data("test-1")
