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
from exercises.arithmetic.distributions import TABLE_DECIMALS
from exercises.arithmetic.rounding import rounded
from exercises.catalogue import part
from exercises.methods.inference import (
    Alpha,
    Confidence,
    alpha_of,
    number,
    percent,
    response_interval,
    t_interval,
    t_statistic,
    t_test,
    why_wider,
)
from exercises.methods.points import mean_at_point, response_at_point
from exercises.parts.chapter1.a_model import supposed
from exercises.story import Variable
from exercises.working.steps import Ask, Need, Remark, Say, State, Step, Tail, Use, Value, Work
from exercises.working.study import Study
from exercises.writing.wording import amount, rise

Side = Tail | Literal["one"]  # "one" is the side that the story leads one to expect
Null = float | Literal["stated"]  # "stated" is a round value, different for each student
COMPARED = {"two": "differs from", "upper": "is more than", "lower": "is less than"}


def tail_of(study: Study, side: Side) -> Tail:
    if side != "one":
        return side
    return "upper" if (study.sample.variables[1].direction or study[b1]) > 0 else "lower"


def _round_value(estimate: float, se: float, side: Tail, target: float, variable: Variable) -> str:
    """Of the estimate's sign and size, with the estimate on H₁'s side of it, about `target` standard errors away."""
    near = [estimate + se * halves / 2 for halves in range(-10, 11)] + [estimate * it / 4 for it in (2, 3, 6, 8)]

    def faults(candidate: tuple[int, str]) -> tuple[float, ...]:
        digits, value = candidate[0], float(candidate[1])
        t = (estimate - value) / se
        distance = {"two": abs(t), "upper": t, "lower": -t}[side]
        is_odd = variable.can_be(estimate) and (not variable.can_be(value) or value in variable.possible)
        is_far = not (estimate and 0.3 <= value / estimate <= 2.1)
        return (
            value == 0,
            distance < 1e-6,
            is_odd,
            is_far,
            not 0.3 < distance < 6,
            digits + abs(distance - target) / 1.5,
        )

    return min(((digits, f"{value:.{digits}g}") for value in near for digits in range(1, 5)), key=faults)[1]


def null_of(study: Study, null: Null, estimate: Symbol, se: Symbol, side: Tail) -> Num:
    """A stated value is kept, so that it stays put when a memo is reworked."""
    if null != "stated":
        return number(null)
    variable = study.sample.variables[0] if estimate == b0 else Variable("")
    return number(
        study.choices.drawn(
            f"null {estimate.name} {side}",
            lambda dice: _round_value(
                float(study[estimate]), float(study[se]), side, dice.choice([1.2, 3.8]), variable
            ),
        )
    )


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
    side, alpha = tail_of(study, tail), alpha or study.course.alpha
    value = null_of(study, null, b1, se_b1, side)
    if value.value:
        claim = Say(
            "the change in the mean {{ response }}, when {{ rise }}, {{ compared }} {{ amount }}",
            rise=rise(study),
            compared=COMPARED[side],
            amount=amount(study, value, study.sample.variables[0], True, 12),
        )
    else:
        claim = Say(
            "the mean {{ response }} {% if side == 'two' %}changes linearly with the {{ predictor }}{% else %}"
            "{{ 'rises' if side == 'upper' else 'falls' }} as the {{ predictor }} rises{% endif %}",
            side=side,
        )
    yield Ask(
        "Use a $t$ test at the {{ level }} level to decide whether {{ claim }}.", level=percent(alpha), claim=claim
    )
    statistic = t_statistic(study, b1, se_b1, value) if value.value else t_b1
    yield from t_test(study, beta1, statistic, se_b1, value, side, alpha, claim)
    if side == "two" and not value.value:
        yield Remark(
            "Also full marks: $F = t^2 = {{ f }}$ against {{ limit }}, on 1 and {{ fit.df }} degrees of freedom.",
            f=Value(t_b1**2),
            limit=rounded(study.table_value("F", alpha, 1, study.fit.df), TABLE_DECIMALS["F"], pad=True),
        )


@part(1, "ss sums output")
def intercept_test(study: Study, alpha: Alpha = None, tail: Tail = "two", null: Null = 0) -> Iterator[Step]:
    """The t test for the intercept."""
    value, alpha = null_of(study, null, b0, se_b0, tail), alpha or study.course.alpha
    response = study.sample.variables[0]
    is_amount = value.value and response.can_be(float(value.value))  # else it only places the line
    claim = Say(
        "the intercept of the line of means {{ compared }} {{ amount }}",
        compared=COMPARED[tail],
        amount=amount(study, value, response, decimals=12) if is_amount else value,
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
    meaning = Say("the change in the mean {{ response }}, when {{ rise }},", rise=rise(study))
    yield from t_interval(study, b1, se_b1, alpha, meaning, "change")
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
    yield Ask("Find and interpret a {{ level }} confidence interval for {{ beta0 }}.", level=percent(1 - alpha))
    yield from t_interval(study, b0, se_b0, alpha, Say("the intercept {{ beta0 }}"), None)


@part(1, "ss sums output")
def mean_response_interval(study: Study, confidence: Confidence = None) -> Iterator[Step]:
    """A confidence interval for the mean response."""
    alpha = alpha_of(study, confidence)
    subject = mean_at_point(study)
    yield Ask(
        "Find and interpret a {{ level }} confidence interval for {{ subject }}.",
        level=percent(1 - alpha),
        subject=subject,
    )
    yield Need(yhat.at(0), field="yhat")
    yield from response_interval(study, se_mean, alpha, subject)


@part(1, "ss sums output")
def prediction_interval(study: Study, confidence: Confidence = None) -> Iterator[Step]:
    """A prediction interval for one new observation."""
    alpha = alpha_of(study, confidence)
    subject = response_at_point(study)
    yield Ask(
        "Find and interpret a {{ level }} prediction interval for {{ subject }}. Why is it wider than "
        "{% if compare %}the interval for the mean{% else %}a confidence interval for the mean would be{% endif %}?",
        compare=study.knows(se_mean),
        level=percent(1 - alpha),
        subject=subject,
    )
    yield Need(yhat.at(0), field="yhat")
    yield from response_interval(study, se_pred, alpha, subject)
    yield why_wider()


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
