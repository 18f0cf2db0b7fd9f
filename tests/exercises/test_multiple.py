"""Chapters 3 and 5, against statsmodels and Hald's cement data."""

import csv
import json
import re

import numpy as np
import pytest
import statsmodels.api as sm

from derive.formulas.multiple import se_mean, se_pred
from exercises.arithmetic.spans import point
from exercises.course import Course
from exercises.errors import InputError, VerificationError
from exercises.fitting.dataset import Dataset
from exercises.forms.matrices import Inverse, inverse_of
from exercises.methods.points import mean_at_point
from exercises.paper.pages import documents
from exercises.parts.chapter3 import working
from exercises.parts.chapter5.working import selection_steps
from exercises.tables import Student
from exercises.working.choices import Choices
from exercises.working.results import Calculation, Decision
from exercises.working.sample import Sample, untold
from exercises.working.study import Study
from exercises.working.worksheet import Worksheet
from exercises.writing.layout import part_blocks
from exercises.writing.typesetter import Typesetter
from render.text import to_text
from tests.oracles import column, lines_off
from tests.papers import sitting, stored, variant

CHAIN = ["build-xtx", "estimate-coefficients", "multiple-anova", "overall-f-test", "partial-f-test"]


class Asked:
    """One student's question, with statsmodels' fit of its data."""

    def __init__(self, parts, course=None, **data):
        self.variant = variant(parts, 1, course, **data)
        (self.record,), (self.worked,) = stored(self.variant)["questions"], self.variant.questions
        assert lines_off(self.record) == []
        self.answers = {it["field"]: it["value"] for part in self.record["parts"] for it in part["answers"]}
        self.sheet, self.memo = (" ".join(to_text(it).replace("│", "").split()) for it in documents(self.variant))

    def ols(self, *kept):
        data = {name: np.array(cells, dtype=float) for name, cells in self.record["data"].items()}
        X = np.column_stack([column(term, data) for term in self.record["model"].split(" ~ ")[1].split(" + ")])
        return sm.OLS(data["y"], sm.add_constant(X[:, [j - 1 for j in kept]] if kept else X)).fit()

    def __getitem__(self, fields):
        return pytest.approx([self.answers[f"1.{field}"] for field in fields.split()])

    def slips(self):
        lines = [it for part in self.worked.parts for it in part.items if isinstance(it, Calculation)]
        return [(slip.id, slip.value) for line in lines for slip in line.slips]


@pytest.fixture(scope="module")
def cement(cases):
    with (cases / "classic" / "cement.csv").open() as file:
        table = {name: [float(cell) for cell in cells] for name, *cells in zip(*csv.reader(file), strict=True)}
    return {"table": table, "model": "y ~ x1 + x2 + x3 + x4"}, json.loads((cases / "classic/cement.json").read_text())


@pytest.mark.parametrize("given", ["xtx-inv", "output"])
@pytest.mark.parametrize("k", [1, 2, 5])
def test_intervals(k, given):
    parts = ["coefficient-interval", "multiple-mean-interval", "multiple-prediction-interval"]
    asked = Asked(parts, predictors=k, numbers="natural", given=given)
    fit = asked.ols()
    at = fit.get_prediction([1, *map(float, asked.worked.study.point)])
    t = asked.answers["1.1.critical"]
    for part, centre, se in (
        (1, fit.params[1], fit.bse[1]),
        (2, at.predicted[0], at.se_mean[0]),
        (3, at.predicted[0], at.se_obs[0]),
    ):
        assert [centre - t * se, centre + t * se] == asked[f"{part}.lower {part}.upper"]
    assert ("prediction-missing-one", pytest.approx(at.se_mean[0])) in asked.slips()


def test_covariances_and_their_slips():
    asked = Asked(
        ["coefficient-covariance", {"id": "linear-combination", "weights": [2, 0, -1], "null": 3}], predictors=3
    )
    fit = asked.ols()
    assert [fit.bse[1], fit.bse[3], fit.cov_params()[1, 3]] == asked["1.se_b1 1.se_b3 1.cov"]
    assert [fit.t_test(([0, 2, 0, -1], 3)).tvalue.item()] == asked["2.t"]
    for wrong in (fit.normalized_cov_params[1, 1] ** 0.5, fit.bse[0]):
        assert ("coefficient-se-from-c", pytest.approx(wrong)) in asked.slips()


@pytest.mark.parametrize("given", ["subsets", "two-anova", "output", "raw", "xtx-inv"])
def test_the_partial_f_test_and_its_slips(given):
    asked = Asked([{"id": "partial-f-test", "dropped": [1, "x3"]}], predictors=3, numbers="natural", given=given)
    full, reduced = asked.ols(), asked.ols(2)
    f = full.compare_f_test(reduced)[0]
    assert [f] == asked["1.F"]
    for wrong in (2 * f, f * full.mse_resid / reduced.mse_resid):
        assert ("partial-f-denominator", pytest.approx(wrong)) in asked.slips()


@pytest.mark.parametrize("given", ["subsets", "corr"])
def test_partial_determination(given):
    asked = Asked([{"id": "partial-determination", "predictor": 2}], predictors=4, given=given)
    t, df = asked.ols().tvalues[2], asked.ols().df_resid
    assert [t * t / (t * t + df)] == asked["1.partial_r2"]


def test_two_lines():
    asked = Asked(["dummy-interaction"], numbers="natural")
    x, group, y = (np.array(asked.record["data"][name], dtype=float) for name in ("x1", "x2", "y"))
    assert list(np.polyfit(x[group == 1], y[group == 1], 1)) == asked["1.slope 1.intercept"]


@pytest.mark.parametrize("given", ["subsets", "output", "corr"])
@pytest.mark.parametrize("id", ["forward-selection", "backward-elimination", "stepwise-regression"])
def test_the_cement_paths(cement, id, given):
    data, known = cement
    asked, method = Asked([id], course={"cut_offs": {"enter": 0.1}}, given=given, **data), id.split("-")[0]
    moves = [(verb, f"x{'₁₂₃₄'.index(j) + 1}") for verb, j in re.findall(r"so (add|remove) x(.)\.", asked.memo)]
    assert moves == [(step["action"], step["variable"]) for step in known[f"{method}_path"]]
    final = re.search(r"The final model has (.*?)\.", asked.memo)[1]
    assert [f"x{'₁₂₃₄'.index(j) + 1}" for j in re.findall("x(.)", final)] == sorted(known[method])


@pytest.mark.parametrize("given", ["subsets", "output"])
def test_a_backward_step_without_refitting_is_named(cement, given):
    asked = Asked(["backward-elimination"], given=given, **cement[0])
    assert ("backward-drops-all", pytest.approx(asked.ols().tvalues[4] ** 2)) in asked.slips()


def test_cement_criteria(cement):
    data, known = cement
    scored = [{"id": "best-subsets", "criterion": name} for name in ("cp", "aic", "bic", "adjusted-r2")]
    asked = Asked([*scored, "press", "extra-sum-of-squares"], **data)
    best, constant = asked.ols(1, 2), 13 * (1 + np.log(2 * np.pi))
    assert asked.answers["1.1.size2"] == pytest.approx(2.678, abs=5e-4)  # Draper and Smith
    assert [best.aic - constant, best.bic - constant, best.rsquared_adj] == asked["2.size2 3.size2 4.size2"]
    assert re.findall(r"choose the model with (.*?)\.", asked.memo) == ["x₁ and x₂", "x₁, x₂ and x₄"] * 2
    assert [known["press"], *known["sequential_ss"]] == asked["5.PRESS 6.extra1 6.extra2 6.extra3 6.extra4"]


@pytest.mark.parametrize("id", ["forward-selection", "backward-elimination", "stepwise-regression"])
def test_every_student_takes_as_many_steps_and_every_paper_as_many_marks(id):
    marks = set()
    for seed in range(3):
        paper = sitting([id], seed, predictors=4, numbers="natural")
        parts = [paper.variant(Student(str(i))).questions[0].parts[0] for i in range(3)]
        assert len({sum(isinstance(item, Decision) for item in part.items) for part in parts}) == 1
        marks |= {part.marks for part in parts}
    assert len(marks) == 1


@pytest.mark.parametrize("given", ["raw", "sums", "xtx-inv", "output", "anova", "subsets"])
def test_the_sheet_gives_no_answer_away(given):
    asked = Asked([*CHAIN[1:], "multiple-r-squared", "coefficient-test"], predictors=2, numbers="natural", given=given)
    printed = [float(text.replace("−", "-")) for text in re.findall(r"[−-]?\d+\.\d{3,}", asked.sheet)]
    for field, value in asked.answers.items():
        assert "critical" in field or not np.isclose(printed, value, rtol=2e-4).any(), field


def test_the_printed_inverse_is_exact():
    asked = Asked(CHAIN, predictors=2, n=10, numbers="natural")
    d, cells = re.search(r"\(1/(\d+)\)\[(.*?)\]", asked.sheet).groups()
    A = np.array([row.split(",") for row in cells.replace("−", "-").split(";")], dtype=float)
    X = asked.ols().model.exog
    assert pytest.approx(int(d) * np.eye(3), abs=1e-4) == A @ X.T @ X


def test_a_wrong_row_of_the_inverse_is_caught(monkeypatch):
    right = Inverse.row_times
    monkeypatch.setattr(Inverse, "row_times", lambda self, i, vector: right(self, max(i, 1), vector))
    with pytest.raises(VerificationError, match="b0"):
        variant(CHAIN)


@pytest.mark.parametrize(
    ("part", "message"),
    [
        ({"id": "coefficient-test", "predictor": "x9"}, 'no predictor "x9"'),
        ({"id": "partial-f-test", "dropped": [1, 2]}, "leave at least one"),
        ({"id": "linear-combination", "weights": [0, 0]}, "not all zero"),
        ({"id": "stepwise-regression", "enter": 0.2}, "must not exceed"),
        ({"id": "estimate-coefficients", "invert": True}, "invert needs"),
        ({"id": "simultaneous-intervals", "predictors": [1]}, "at least two"),
    ],
)
def test_bad_options_are_explained(part, message):
    with pytest.raises(InputError, match=message):
        variant([part])


def solution(study):
    yield from working.add_up(study, working.all_totals(study))
    yield from working.matrices(study)
    yield from inverse_of(study).exhibits()
    yield from working.estimates(study)
    yield from working.sse_by_matrices(study)
    yield from working.covariances(study)
    yield from working.coefficient_table(study)
    subject = mean_at_point(study)
    yield from working.fitted_at_point(study)
    for se in (se_mean, se_pred):
        yield from working.interval_at_point(study, se, 0.05, subject)
    yield from selection_steps(study, "stepwise", 0.05, 0.1)


@pytest.mark.parametrize("model", ["y ~ .", "y ~ v0 + v1 - 1", "y ~ v0 - 1", "y ~ v0 * site + log(v1)"])
def test_the_working_serves_any_table(model):
    random = np.random.default_rng(1)
    columns = {f"v{j}": random.uniform(1, 9, 60).round(1) for j in range(9)}
    columns["y"] = (3 * columns["v0"] - columns["v1"] + random.normal(size=60)).round(2)
    dataset = Dataset(model, {name: tuple(map(str, it)) for name, it in columns.items()} | {"site": tuple("abc" * 20)})
    study = Study(Sample(dataset, untold(dataset), True), Course(tables=False), Choices(), shown={"raw"})
    study.known |= {"n": point(60), "k": point(study.fit.k), "p": point(study.fit.p)}
    worked = Worksheet(study).run("", "1", solution(study))
    assert part_blocks(worked, Typesetter(study))
    assert worked.givens == []

    fit = sm.OLS(study.judge.y, study.judge.X).fit()
    row = [1] * study.fit.design.intercept + [float(it) for it in study.point]
    limits = [float(it.value) for it in worked.answers if re.search("lower|upper", it.field)]
    at = fit.get_prediction([row])
    assert limits == pytest.approx([*at.conf_int()[0], *at.conf_int(obs=True)[0]])
