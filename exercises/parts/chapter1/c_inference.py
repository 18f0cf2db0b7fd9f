"""Tests and intervals for the line."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Literal

from derive.formulas.simple import (
    SSE,
    SSx,
    b0,
    b1,
    beta0,
    beta1,
    s,
    se_b0,
    se_b1,
    se_mean,
    se_pred,
    sigma,
    t_b0,
    t_b1,
    yhat,
)
from derive.term import Num, Symbol, sqrt
from exercises.catalogue import part
from exercises.inference import Alpha, Confidence, alpha_of, number, percent, t_interval, t_statistic, t_test
from exercises.parts.chapter1.a_model import supposed
from exercises.points import new_point
from exercises.steps import Ask, Need, Remark, Say, State, Step, Tail, Use, Value, Work
from exercises.study import Study

Side = Tail | Literal["one"]  # "one" is the side that the story leads one to expect
Null = float | Literal["stated"]  # "stated" is a round value, different for each student
COMPARED = {"two": "differs from", "upper": "is more than", "lower": "is less than"}


def tail_of(study: Study, side: Side) -> Tail:
    if side != "one":
        return side
    return "upper" if (study.sample.variables[1].direction or study[b1]) > 0 else "lower"


def null_of(study: Study, null: Null, estimate: Symbol, se: Symbol) -> Num:
    if null != "stated":
        return number(null)
    errors = study.choices.for_student(f"null {estimate.name}", [-4, -1, 1, 4])
    value = supposed(study, estimate.name, study[estimate] + errors * study[se])
    study.require(value not in (0, study[estimate]), "the stated value is zero, or is the estimate itself")
    return number(value)


@part(1, "ss")
def slope_distribution(study: Study) -> Iterator[Step]:
    """The sampling distribution of the slope."""
    spread = study.let("sigma", sigma.tex, supposed(study, "sigma", study[s] * Fraction(5, 4)))
    yield Ask(
        "State the distribution of {{ b1 }} when the errors are normal. Find its standard deviation if "
        "${{ sigma }} = {{ spread }}$, and its standard error if {{ sigma }} is unknown.",
        spread=Value(spread),
    )
    yield Say(r"${{ b1 }} \sim N({{ beta1 }}{{ comma }}{{ sigma }}^2/{{ SSx }})$: it is unbiased.", 1)
    check = study.check(spread) * study.judge.C[1, 1] ** 0.5
    yield Work(study.define("sd_b1", r"\operatorname{sd}(\hat\beta_1)", spread / sqrt(SSx), check), 1)
    yield Work(se_b1)


@part(1, "ss sums raw output")
def slope_test(study: Study, alpha: Alpha = None, tail: Side = "two", null: Null = 0) -> Iterator[Step]:
    """The t test for the slope."""
    side, value, alpha = tail_of(study, tail), null_of(study, null, b1, se_b1), alpha or study.course.alpha
    if value.value:
        claim = Say(
            "the change in the mean {{ response }}, when the {{ predictor }} rises by {{ predictor.one }}, "
            "{{ compared }} {{ amount }}",
            compared=COMPARED[side],
            amount=Value(value, study.sample.variables[0].change_unit, 12),
        )
    else:
        moves = {"two": "changes linearly", "upper": "rises", "lower": "falls"}[side]
        claim = Say("the mean {{ response }} {{ moves }} with the {{ predictor }}", moves=moves)
    yield Ask(
        "Use a $t$ test at the {{ level }} level to decide whether {{ claim }}.", level=percent(alpha), claim=claim
    )
    statistic = t_statistic(study, b1, se_b1, value) if value.value else t_b1
    yield from t_test(study, beta1, statistic, se_b1, value, side, alpha, claim)
    if side == "two" and not value.value:
        yield Remark(
            "Also full marks: $F = t^2 = {{ f }}$, on 1 and {{ fit.df }} degrees of freedom.", f=Value(t_b1**2)
        )


@part(1, "ss sums output")
def intercept_test(study: Study, alpha: Alpha = None, tail: Tail = "two", null: Null = 0) -> Iterator[Step]:
    """The t test for the intercept."""
    value, alpha = null_of(study, null, b0, se_b0), alpha or study.course.alpha
    claim = Say(
        "the intercept of the line of means {{ compared }} {{ amount }}",
        compared=COMPARED[tail],
        amount=Value(value, study.sample.variables[0].unit if value.value else "", 12),
    )
    yield Ask("Test at the {{ level }} level whether {{ claim }}.", level=percent(alpha), claim=claim)
    statistic = t_statistic(study, b0, se_b0, value) if value.value else t_b0
    yield from t_test(study, beta0, statistic, se_b0, value, tail, alpha, claim)


@part(1, "ss output")
def slope_interval(study: Study, confidence: Confidence = None) -> Iterator[Step]:
    """A confidence interval for the slope."""
    alpha = alpha_of(study, confidence)
    yield Ask(
        "Find and interpret a {{ level }} confidence interval for {{ beta1 }}. What does it say of the two-sided test "
        "of $H_0: {{ beta1 }} = 0$?",
        level=percent(1 - alpha),
    )
    meaning = Say("the change in the mean {{ response }}, when the {{ predictor }} rises by {{ predictor.one }},")
    yield from t_interval(study, b1, se_b1, alpha, study.sample.variables[0].change_unit, meaning)
    ratio = abs(study[b1] / study[se_b1] / study[study.critical("t", alpha / 2, study.fit.df)])
    study.require(abs(ratio - 1) > 0.04, "an end of the interval is too near zero")
    yield Say(
        "The interval {% if clear %}excludes 0, so $H_0$ is{% else %}includes 0, so $H_0$ is not{% endif %} rejected "
        "at the {{ level }} level.",
        1,
        "CA",
        clear=ratio > 1,
        level=percent(alpha),
    )


@part(1, "ss output")
def intercept_interval(study: Study, confidence: Confidence = None) -> Iterator[Step]:
    """A confidence interval for the intercept."""
    alpha = alpha_of(study, confidence)
    yield Ask("Find a {{ level }} confidence interval for {{ beta0 }}.", level=percent(1 - alpha))
    yield from t_interval(study, b0, se_b0, alpha, study.sample.variables[0].unit, Say("the intercept {{ beta0 }}"))


@part(1, "ss sums output")
def mean_response_interval(study: Study, confidence: Confidence = None) -> Iterator[Step]:
    """A confidence interval for the mean response."""
    alpha = alpha_of(study, confidence)
    subject = Say("the mean {{ response }} of all {{ cases }} {{ whose }}", whose=new_point(study))
    yield Ask("Find a {{ level }} confidence interval for {{ subject }}.", level=percent(1 - alpha), subject=subject)
    yield Need(yhat.at(0), field="yhat")
    yield from t_interval(study, yhat.at(0), se_mean, alpha, study.sample.variables[0].unit, subject)


@part(1, "ss sums output")
def prediction_interval(study: Study, confidence: Confidence = None) -> Iterator[Step]:
    """A prediction interval for one new observation."""
    alpha = alpha_of(study, confidence)
    subject = Say("the {{ response }} of one new {{ case }} {{ whose }}", whose=new_point(study))
    yield Ask(
        "Find a {{ level }} prediction interval for {{ subject }}. Why is it wider than the interval for the mean?",
        level=percent(1 - alpha),
        subject=subject,
    )
    yield Need(yhat.at(0), field="yhat")
    yield from t_interval(study, yhat.at(0), se_pred, alpha, study.sample.variables[0].unit, subject)
    yield Say("It is wider as it allows for the new {{ case }}'s own error as well as for the error in the line.", 1)


@part(1, "ss", core=False)
def variance_interval(study: Study, confidence: Confidence = None) -> Iterator[Step]:
    """A χ² interval for the error variance."""
    alpha, df = alpha_of(study, confidence), study.fit.df
    yield Ask("Find a {{ level }} confidence interval for ${{ sigma }}^2$.", level=percent(1 - alpha))
    yield Say(r"${{ SSE }}/{{ sigma }}^2$ is $\chi^2$ with $n - 2 = {{ fit.df }}$ degrees of freedom.")
    yield Use([SSE])
    for end, area in (("lower", alpha / 2), ("upper", 1 - alpha / 2)):
        yield State(critical := study.critical("chi2", area, df), field=f"critical_{end}")
        check = study.judge.mse * df / study.check(critical)
        yield Work(study.define(end, rf"\text{{{end} limit}}", SSE / critical, check), 1, field=end)
