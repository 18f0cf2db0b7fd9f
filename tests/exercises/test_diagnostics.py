"""The diagnostics of chapters 2 and 4, against statsmodels, scipy and published tables."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.stats.stattools import durbin_watson

from derive.formulas import diagnostics
from derive.term import define
from exercises.errors import InputError, VerificationError
from exercises.forms.diagnostics import correlation
from exercises.methods import diagnostic_plots
from exercises.methods.diagnostics.durbin_watson import bounds
from exercises.paper.pages import documents
from exercises.working.results import Decision
from render.plot import Bars, Points
from render.text import to_text
from tests.papers import stored, variant


class Asked:
    """One student's question, beside statsmodels' fit of its data."""

    def __init__(self, parts, seed=1, course=None, **data):
        version = variant(parts, seed, course, **data)
        (question,), (self.worked,) = stored(version)["questions"], version.questions
        self.sheet, self.memo = (" ".join(to_text(it).split()) for it in documents(version))
        self.answers = {it["quantity"]: it["value"] for part in question["parts"] for it in part["answers"]}
        self.y, *xs = (np.array(cells, dtype=float) for cells in question["data"].values())
        self.x, self.X = xs[0], sm.add_constant(np.column_stack(xs))
        self.fit = sm.OLS(self.y, self.X).fit()

    def by_row(self, stem):
        found = {name.removeprefix(stem + "_"): value for name, value in self.answers.items()}
        return {int(row) - 1: value for row, value in found.items() if row.isdigit()}

    @property
    def verdicts(self):
        return [item.beyond for part in self.worked.parts for item in part.items if isinstance(item, Decision)]


@pytest.mark.parametrize("n", [13, 24])
@pytest.mark.parametrize("k", [1, 2])
def test_row_measures_are_those_of_statsmodels(k, n):
    parts = ["leverage-simple", "studentized-residuals", "deleted-residual-simple", "cooks-distance-simple"]
    if k > 1:
        parts = ["leverage-multiple", "deleted-residual-multiple", "influence-table", "dffits-dfbetas"]
    asked = Asked(parts, n, predictors=k, n=n + k, numbers="natural", shows="influential")
    measures = asked.fit.get_influence()
    expected = {
        "h": measures.hat_matrix_diag,
        "rstud": measures.resid_studentized_internal,
        "del": measures.resid_press,
        "s_del": np.sqrt(measures.sigma2_not_obsi),
        "tdel": measures.resid_studentized_external,
        "D": measures.cooks_distance[0],
    } | ({"DFFITS": measures.dffits[0]} if k > 1 else {"zres": asked.fit.resid / asked.fit.mse_resid**0.5})
    for stem, column in expected.items():
        found = asked.by_row(stem)
        assert found, stem
        assert found == pytest.approx({row: column[row] for row in found})
    if k > 1:
        (row,) = asked.by_row("DFFITS")
        assert asked.answers["DFBETAS"] == pytest.approx(max(measures.dfbetas[row, 1:], key=abs))


def test_a_wrong_shortcut_is_caught_by_the_refit():
    study = Asked(["sketch-pattern"], numbers="natural").worked.study
    for right in (diagnostics.deleted, diagnostics.studentized_deleted, diagnostics.cooks, diagnostics.dffits):
        assert study.check(right.at(2)) == pytest.approx(float(study[right.at(2)]))
        wrong = define("wrong", "w", right.definition * (1 - diagnostics.h), "i").at(2)
        with pytest.raises(VerificationError):
            study[study.define("wrong", "w", wrong.definition, study.check(right.at(2)))]


@pytest.mark.parametrize(
    ("shows", "verdicts"),
    [("outlier", [True, False, False]), ("high-leverage", [False, True, False]), ("influential", [False, True, True])],
)
def test_a_point_is_classified_as_it_was_planted(shows, verdicts):
    assert Asked(["classify-point"], given="cases", shows=shows).verdicts == verdicts


def test_a_named_row_is_tested_without_bonferroni():
    scanned, named = (Asked([{"id": "deleted-residual-simple", **row}], n=20) for row in ({}, {"row": 3}))
    assert scanned.answers["t(0.00125;17)"] == round(stats.t.isf(0.025 / 20, 17), 3)
    assert named.answers["t(0.025;17)"] == 2.11
    assert list(named.by_row("tdel")) == [2]


@pytest.mark.parametrize(
    ("n", "k", "alpha", "published"),
    [  # Savin and White (1977), Econometrica 45, 1989-1996
        (6, 1, 0.05, (0.610, 1.400)),
        (15, 1, 0.05, (1.077, 1.361)),
        (20, 3, 0.05, (0.998, 1.676)),
        (30, 2, 0.05, (1.284, 1.567)),
        (100, 5, 0.05, (1.571, 1.780)),
        (200, 1, 0.05, (1.758, 1.779)),
        (20, 1, 0.01, (0.952, 1.147)),
    ],
)
def test_durbin_watson_bounds_are_the_published_ones(n, k, alpha, published):
    assert bounds(n, k, alpha) == pytest.approx(published, abs=0.0011)


@pytest.mark.parametrize("given", ["cases", "output"])
@pytest.mark.parametrize("shows", ["drift", "clean"])
def test_durbin_watson(given, shows):
    asked = Asked(["durbin-watson"], given=given, shows=shows)
    assert asked.answers["DW"] == pytest.approx(durbin_watson(asked.fit.resid))
    assert ("do not reject" in asked.memo) == (shows == "clean")


def test_tests_of_constant_variance():
    parts = [{"id": "variance-test", "method": method} for method in ("breusch-pagan", "brown-forsythe")]
    asked = Asked(parts, shows="funnel", numbers="natural")
    low = np.argsort(asked.x)[: int(asked.worked.study.values["n1"])]
    levene = stats.levene(asked.fit.resid[low], np.delete(asked.fit.resid, low), center="median")
    assert asked.answers["t_BF"] ** 2 == pytest.approx(levene.statistic)
    assert asked.answers["BP"] == pytest.approx(het_breuschpagan(asked.fit.resid, asked.X, robust=False)[0])
    assert asked.verdicts == [True, True]


@pytest.mark.parametrize("given", ["raw", "anova"])
def test_lack_of_fit_compares_the_line_with_a_mean_for_each_x(given):
    asked = Asked(["lack-of-fit"], given=given)
    means = sm.OLS(asked.y, 1.0 * (asked.x[:, None] == np.unique(asked.x))).fit()
    assert asked.answers["F_LF"] == pytest.approx(means.compare_f_test(asked.fit)[0])


@pytest.mark.parametrize("shape", ["exponential", "power"])
def test_a_curve_is_fitted_to_the_rounded_logarithms(shape):
    asked = Asked(["transform-and-fit"], shape=shape)
    slope, intercept = np.polyfit(
        np.log(asked.x).round(3) if shape == "power" else asked.x, np.log(asked.y).round(3), 1
    )
    assert (asked.answers["b_hat"], asked.answers["a_hat"]) == pytest.approx((slope, np.exp(intercept)))


@pytest.mark.parametrize(("k", "given"), [(2, "corr"), (3, "corr"), (4, "corr"), (3, "auxiliary-r2")])
def test_vif_and_correlations(k, given):
    asked = Asked([{"id": "vif", "predictor": 2}], predictors=k, given=given)
    assert asked.answers["VIF2"] == pytest.approx(variance_inflation_factor(asked.X, 2))
    study = asked.worked.study
    assert float(study[correlation(study, 2, 0)]) == pytest.approx(np.corrcoef(asked.y, asked.X[:, 2])[0, 1])


def test_the_added_variable_slope_is_the_coefficient():
    asked = Asked([{"id": "added-variable-plot", "predictor": 2}], predictors=3, given="cases")
    (points,) = (it for it in diagnostic_plots.added_variable(asked.worked.study, 2).layers if isinstance(it, Points))
    assert asked.answers["slope"] == pytest.approx(asked.fit.params[2])
    assert np.polyfit(*zip(*points.points, strict=True), 1)[0] == pytest.approx(asked.fit.params[2])


def test_plots_draw_what_they_name():
    asked = Asked(["collinearity-remedies"], predictors=3, numbers="natural")
    study, measures, n = asked.worked.study, asked.fit.get_influence(), len(asked.y)

    def heights(plot):
        (marks,) = (layer for layer in plot.layers if isinstance(layer, Points | Bars))
        return [height for _, height in marks.points]

    assert heights(diagnostic_plots.leverages(study)) == pytest.approx(measures.hat_matrix_diag)
    assert heights(diagnostic_plots.cooks_distance(study)) == pytest.approx(measures.cooks_distance[0])
    assert heights(diagnostic_plots.residuals_in_order(study)) == pytest.approx(asked.fit.resid)
    assert heights(diagnostic_plots.normal_scores(study)) == pytest.approx(
        stats.norm.ppf((np.arange(n) + 0.625) / (n + 0.25))
    )
    assert len(diagnostic_plots.scatter_matrix(study)) == 6


def test_verdicts_on_a_lecturers_data_come_from_the_numbers():
    xs = list(range(1, 31))
    asked = Asked(["residual-plot"], table={"y": [x * x + x % 3 for x in xs], "x": xs})
    assert "follow a curve" in asked.memo
    assert "follow a curve" not in asked.sheet + Asked(["residual-plot"], shows="funnel").memo


def test_a_leverage_that_is_asked_for_is_in_no_table():
    asked = Asked(["leverage-multiple", "influence-table"], numbers="natural")
    (leverage,) = asked.by_row("h").values()
    assert f"{leverage:.4f}" in asked.memo
    assert f"{leverage:.6f}"[:5] not in asked.sheet


def test_leverage_may_follow_a_part_that_needed_it():
    assert Asked(["cooks-distance-multiple", "leverage-multiple"], shows="influential").verdicts == [True, True]


def test_the_courses_cut_offs_and_names_are_used():
    course = {"cut_offs": {"leverage": "3p/n", "cooks": "1"}, "residual_names": {"standardized": "semistudentized"}}
    asked = Asked(["classify-point"], course=course, given="cases", n=20)
    assert asked.answers["h_cut"] == pytest.approx(0.3)
    assert "semistudentized" in asked.sheet
    assert "exceeds 1." in asked.sheet


@pytest.mark.parametrize(
    ("part", "message"),
    [
        ({"id": "cooks-distance-simple", "row": 9}, "row must be from 1 to 6"),
        ("lack-of-fit", "one of them repeated"),
        ("transform-and-fit", "must be positive"),
    ],
)
def test_data_that_do_not_suit_are_explained(part, message):
    with pytest.raises(InputError, match=message):
        variant([part], table={"y": [0, 3, 2, 7, 6, 9], "x": [1, 2, 3, 4, 5, 6]})
