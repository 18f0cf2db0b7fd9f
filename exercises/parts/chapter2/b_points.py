"""Observations that stand apart from the line, or from the others."""

from collections.abc import Iterator
from dataclasses import replace

from derive.formulas.diagnostics import cooks, deleted, deleted_s, standardized, studentized, t_from_deleted, t_from_sse
from derive.formulas.simple import SSE, SSx, b0, b1, e, h, s, x, xbar, y, yhat
from derive.term import Eq, Symbol
from exercises.catalogue import part
from exercises.forms.data import stated
from exercises.generate.patterns import UNCLEAR
from exercises.methods import plots
from exercises.methods.diagnostics import influence, rules
from exercises.methods.diagnostics.influence import work_by, work_out
from exercises.methods.diagnostics.rows import (
    ASPECTS,
    Row,
    hand_over,
    must_exist,
    residuals_and_leverages,
    score,
    suspect,
)
from exercises.methods.diagnostics.rules import defined, definitions
from exercises.methods.inference import Alpha
from exercises.parts.chapter1.f_variations import refit
from exercises.working.statistics import refitted
from exercises.working.steps import Ask, Draw, Need, OnSheet, Remark, Say, Step, Use, Value, Work
from exercises.working.study import Study
from exercises.writing.wording import quoted, setting
from render.plot import Curve, Label, Plot

OFF_TREND = 2  # a studentized deleted residual above this is far from the line of the other points


@part(2, "cases raw", shows=("outlier",))
def standardized_outliers(study: Study, row: Row = None) -> Iterator[Step]:
    """Standardize a residual, and apply the rule for outliers."""
    if study.given != "raw" or "column e" in study.shown:
        yield from influence.outliers_in_table(study, row)
        return
    i = influence.most_outlying(study, row)
    yield from hand_over(study, b0, b1, s, *[SSE, h.at(i)] * rules.is_small(study))
    yield from (Need(yhat.at(i), 0), Work(e.at(i), 0 if rules.is_small(study) else 1, field="e"))
    yield from influence.outliers(study, i, scan=False)


@part(2, "cases", core=False, shows=("influential",))
def studentized_residuals(study: Study, row: Row = None) -> Iterator[Step]:
    """Studentize a residual, and compare it with e/s."""
    i, names = suspect(study, row), study.course.residual_names
    yield from residuals_and_leverages(study)
    yield from definitions(study, defined(standardized), defined(studentized))
    yield Ask(
        "Find the {{ names.standardized }} residual $z_i$ and the {{ names.studentized }} residual $r_i$ of "
        "observation {{ row }}. Why is $r_i$ the fairer measure?",
        names=names,
        row=i,
    )
    yield from (work_out(standardized, i, 1), work_out(studentized, i, 2))
    yield Say(
        "A residual has variance ${{ sigma }}^2(1 - h_i)$, not ${{ sigma }}^2$, as each point pulls the line towards "
        "itself. Only $r_i$ allows for that. Here the leverage is {{ leverage }}, so {% if large %}$z_i$ understates "
        "the misfit considerably{% else %}the two differ little{% endif %}.",
        1,
        leverage=Value(h.at(i)),
        large=study[h.at(i)] > 0.3 and study[e.at(i)] != 0,
    )


@part(2, "raw ss", shows=("high-leverage", "influential"))
def leverage_simple(study: Study, row: Row = None) -> Iterator[Step]:
    """Leverage from x, with its cut-off and a verdict."""
    i = influence.farthest(study, row)
    yield from hand_over(study, xbar, SSx)
    yield Ask(
        "Find the leverage {{ formula }} of observation {{ row }}, for which the {{ predictor }} is {{ at }}. "
        "{{ rule }} Give your verdict, and say what it means.",
        formula=defined(h),
        row=i,
        at=setting(study, x.at(i), study.sample.variables[1]),
        rule=rules.leverage_rule(study).words,
    )
    yield work_out(h, i, 2)
    yield from influence.judge_leverage(study, i)


def _estimates_without(study: Study, row: int) -> list[Symbol]:
    return [
        study.measure(f"b{j}_del", rf"\hat\beta_{{{j}({row})}}", lambda fit: fit.without(row).b[j])  # noqa: B023
        for j in (0, 1)
    ]


@part(2, "cases two-fits", shows=("outlier",), rows=(10, 24))
def deleted_residual_simple(study: Study, row: Row = None, alpha: Alpha = None) -> Iterator[Step]:
    """The deleted residual, its studentized form, and the test for an outlier."""
    alpha = alpha or study.course.alpha
    if study.given != "two-fits":
        yield from influence.deleted_residual(study, row, alpha)
        return
    i = influence.most_deviant(study, row)
    must_exist(study, deleted.at(i))  # with a leverage of 1 there is no line without the row
    intercept, slope = _estimates_without(study, i)
    predicted = study.define(
        "yhat_del",
        rf"\hat y_{{({i})}}",
        intercept + slope * x.at(i),
        study.judge.y[i - 1] - refitted(study.judge, i).miss,
    )
    yield Ask(
        "The line is fitted to all the data, and again without observation {{ row }}. A subscript in brackets marks "
        "the second fit.",
        row=i,
    )
    yield from (stated(x.at(i), y.at(i), h.at(i)), stated(intercept, slope, deleted_s.at(i)))
    yield from definitions(study, Eq(deleted, y - Symbol("yhat_del", r"\hat y_{(i)}")), t_from_deleted)
    yield Ask(
        "Predict this observation from the second fit. Find its {{ names.deleted }} residual $d_i$ and its "
        "{{ names.studentized_deleted }} residual $t_i$. {{ test }}",
        names=study.course.residual_names,
        test=influence.outlier_test_asked(row is not None, alpha),
    )
    yield Work(predicted, 1)
    yield Work(deleted.at(i), 1, y.at(i) - predicted, field=deleted.name)
    yield work_by(t_from_deleted, i, 2)
    yield from influence.outlier_test(study, i, row is not None, alpha)


@part(2, "cases", shows=("influential", "high-leverage"))
def cooks_distance_simple(study: Study, row: Row = None) -> Iterator[Step]:
    """Cook's distance, with its cut-off and a verdict."""
    yield from influence.cooks_distance(study, row)


def _marked(study: Study, row: int, *curves: Curve) -> Plot:
    plot, at = plots.scatter(study, *curves), (study[x.at(row)], study[y.at(row)])
    return replace(plot, layers=(*plot.layers, Label((float(at[0]), float(at[1])), str(row))))


def _classify_by_eye(study: Study, row: int) -> Iterator[Step]:
    scores = {aspect: score(study, aspect, row) for aspect in ASPECTS}
    influential, remote, outlying = (scores[aspect] >= 1 for aspect in ASPECTS)
    advise = "refit-without-point" not in study.parts  # which asks the same
    yield Ask(
        "Observation {{ row }} is marked on this plot of the data. Is it an outlier in $y$? Does it have high "
        "leverage? Is it influential? Give a reason for each answer{% if advise %}, and say what should be done about "
        "the observation{% endif %}.",
        row=row,
        advise=advise,
    )
    line = plots.fitted_line(study.fit)
    yield OnSheet(Draw([_marked(study, row, *[line] * ("draw-fitted-line" not in study.parts))]))
    yield Say(
        "{% if outlying %}It is an outlier: it lies much farther from the line than the others do."
        "{% elif masked %}Its residual does not mark it as an outlier, but only because it has pulled the line "
        "towards itself. (Also accept: it is an outlier from the trend of the other points.)"
        "{% else %}It is not an outlier: it is not unusually far from the line.{% endif %}",
        1,
        outlying=outlying,
        masked=influential and rules.studentized_deleted_sizes(study)[row - 1] > OFF_TREND,
    )
    yield Say(
        "It {% if remote %}has high leverage: its value of $x$ is far from{% else %}does not have high leverage: "
        "its value of $x$ is not far from{% endif %} the others.",
        1,
        remote=remote,
    )
    yield Say(
        "It is {% if influential %}influential: without it the line would be quite different{% else %}not influential: "
        "without it the line would be much the same{% endif %}.",
        1,
        influential=influential,
    )
    if advise:
        yield influence.overall_verdict(outlying, remote, influential)
    if study[h.at(row)] < 1:
        ends, rest = plots.across(study.fit), study.fit.without(row)
        yield Draw(
            [_marked(study, row, line, Curve(plots.pairs(ends, [rest.predict([end]) for end in ends]), "dashed"))]
        )
        yield Remark("The dashed line is fitted without observation {{ row }}.", row=row)
    if doubtful := [aspect for aspect in ASPECTS if UNCLEAR < scores[aspect] < 1]:
        yield Remark(
            "It is a borderline case ({{ doubtful }}): accept either verdict there, with a reason.", doubtful=doubtful
        )


@part(2, "plot cases", "interpretation", shows=("outlier", "high-leverage", "influential"))
def classify_point(study: Study, row: Row = None) -> Iterator[Step]:
    """Outlying, of high leverage or influential: which, and why."""
    i = suspect(study, row)
    if study.given != "cases":
        yield from _classify_by_eye(study, i)
        return
    yield from definitions(study, t_from_sse if rules.is_small(study) else defined(standardized), defined(cooks))
    yield OnSheet(influence.classification_asked(study, i))
    yield from influence.classify(study, i)


@part(2, "raw sums", must_see=True, shows=("influential", "high-leverage"))
def refit_without_point(study: Study, row: Row = None) -> Iterator[Step]:
    """Drop a row, fit again, and say whether that is justified."""
    i = suspect(study, row)
    must_exist(study, deleted.at(i))  # with a leverage of 1 there is no line without the row
    yield from hand_over(study, b0, b1)
    yield Ask(
        "Observation {{ row }} has ${{ x.at(row) }} = {{ a }}$ and ${{ y.at(row) }} = {{ b }}$. Amend the totals to "
        "leave it out, and fit the line again. Compare the two lines. Would you be justified in dropping it?",
        row=i, a=Value(x.at(i)), b=Value(y.at(i)),
    )  # fmt: skip
    yield Use([b0, b1])
    yield Say("Write $T$ for an amended total.")
    yield from refit(study, i)
    intercept, slope = _estimates_without(study, i)
    yield Say(
        "The slope goes from {{ old[1] }} to {{ new[1] }} and the intercept from {{ old[0] }} to {{ new[0] }}. "
        "{% if change >= 1 %}That is a large change: the line depends heavily on this one observation."
        "{% elif change > 0 %}That is a moderate change.{% else %}The line hardly moves, so this observation has "
        "little influence on it.{% endif %}",
        1,
        "CA",
        old=[quoted(study, b0), quoted(study, b1)], new=[quoted(study, intercept), quoted(study, slope)],
        change=score(study, "influence", i),
    )  # fmt: skip
    yield Say(
        "These numbers alone do not justify dropping the observation. That needs an outside reason, such as a "
        "recording error. Failing one, keep it, and report both fits if they differ.",
        1,
    )
