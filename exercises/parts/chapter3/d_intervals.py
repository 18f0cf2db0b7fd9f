"""Intervals at a new point, and several intervals at once."""

from collections.abc import Iterator
from typing import Literal

from derive.formulas.coefficients import estimate, parameter, standard_error
from derive.formulas.multiple import p, se_mean, se_pred, yhat
from derive.term import Term, sqrt
from exercises.catalogue import part
from exercises.errors import InputError
from exercises.forms.matrices import given_inverse, positions, the_model
from exercises.methods.inference import Confidence, alpha_of, bonferroni, limits, percent, why_wider
from exercises.methods.points import cautions, mean_at_point, response_at_point
from exercises.parts.chapter3.c_coefficients import Predictor, before_standard_errors, columns_named
from exercises.parts.chapter3.working import (
    fitted_at_point,
    interval_at_point,
    interval_error,
    need_estimates,
    need_standard_error,
)
from exercises.working.steps import Ask, Say, State, Step, Use, Work
from exercises.working.study import Study


def _before_a_point(study: Study) -> Iterator[Step]:
    yield from the_model(study) if "output" in study.shown else given_inverse(study)


@part(3, "xtx-inv output", predictors=(1, 6))
def multiple_mean_interval(study: Study, confidence: Confidence = None) -> Iterator[Step]:
    """A confidence interval for the mean response."""
    alpha, subject = alpha_of(study, confidence), mean_at_point(study)
    yield from _before_a_point(study)
    yield Ask(
        "Find and interpret a {{ level }} confidence interval for {{ subject }}.",
        level=percent(1 - alpha),
        subject=subject,
    )
    yield from fitted_at_point(study)
    yield from interval_at_point(study, se_mean, alpha, subject)


@part(3, "xtx-inv output", predictors=(1, 6))
def multiple_prediction_interval(study: Study, confidence: Confidence = None) -> Iterator[Step]:
    """A prediction interval for one new observation."""
    alpha, subject, compare = alpha_of(study, confidence), response_at_point(study), study.knows(se_mean)
    yield from _before_a_point(study)
    yield Ask(
        "Find and interpret a {{ level }} prediction interval for {{ subject }}."
        "{% if compare %} Why is it wider than the interval for the mean?{% endif %}",
        level=percent(1 - alpha), subject=subject, compare=compare,
    )  # fmt: skip
    if study.from_scratch or all(study.knows(estimate(j)) for j in positions(study)):
        yield from fitted_at_point(study)
    yield Use([yhat.at(0)])
    yield from interval_at_point(study, se_pred, alpha, subject)
    if compare:
        yield why_wider()


def _between(study: Study, centre: Term, se: Term, multiplier: Term, suffix: str = "") -> Iterator[Work]:
    for end, limit in zip(("lower", "upper"), limits(study, centre, se, multiplier), strict=True):
        yield Work(limit, 1, field=end + suffix)


def _bonferroni(study: Study, slopes: tuple[int, ...], alpha: float) -> Iterator[Step]:
    yield from before_standard_errors(study, *slopes)
    yield Ask(
        "Use Bonferroni's method to find intervals for {{ it }} that hold together with at least {{ level }} "
        "confidence.",
        it=[parameter(j) for j in slopes],
        level=percent(1 - alpha),
    )
    yield Say(
        r"The {{ g }} intervals share $\alpha = {{ alpha }}$, so each leaves ${{ alpha }}/{{ tails }}$ in each tail.",
        1, "M", g=len(slopes), alpha=alpha, tails=2 * len(slopes),
    )  # fmt: skip
    yield State(critical := bonferroni(study, alpha, len(slopes), study.fit.df))
    yield from need_estimates(study, slopes)
    for j in slopes:
        yield Say("For {{ it }}:", it=parameter(j))
        yield from need_standard_error(study, j)
        yield from _between(study, estimate(j), standard_error(j), critical, str(j))
    yield Say(
        "With at least {{ level }} confidence, every one of these intervals holds its slope.", level=percent(1 - alpha)
    )


def _working_hotelling(study: Study, alpha: float) -> Iterator[Step]:
    subject = mean_at_point(study)
    yield from _before_a_point(study)
    yield Ask(
        r"The {{ level }} Working-Hotelling band is $\hat y \pm W \operatorname{se}(\hat y)$, where $W^2$ is "
        "$p = k + 1$ times the upper {{ tail }} point of $F$ on $p$ and $n - p$ degrees of freedom. Find its limits "
        "for {{ subject }}. What does the confidence level apply to?",
        level=percent(1 - alpha), tail=percent(alpha), subject=subject,
    )  # fmt: skip
    yield from fitted_at_point(study)
    yield from interval_error(study, se_mean)
    yield State(critical := study.critical("F", alpha, study.fit.p, study.fit.df))
    yield Work(W := study.define("W", "W", sqrt(p * critical), (study.fit.p * study.check(critical)) ** 0.5), 1)
    yield from _between(study, yhat.at(0), se_mean, W)
    yield Say(
        "With {{ level }} confidence the band holds the mean at every point at once.", 1, level=percent(1 - alpha)
    )
    yield from cautions(study, W, *limits(study, yhat.at(0), se_mean, W))


@part(3, "output", core=False)
def simultaneous_intervals(
    study: Study,
    method: Literal["bonferroni", "working-hotelling"] = "bonferroni",
    predictors: tuple[Predictor, ...] = (1, 2),
    confidence: Confidence = None,
) -> Iterator[Step]:
    """Bonferroni intervals for slopes, or the Working-Hotelling band."""
    alpha = alpha_of(study, confidence)
    if method == "working-hotelling":
        yield from _working_hotelling(study, alpha)
    elif len(slopes := columns_named(study, predictors)) < 2:
        raise InputError("predictors must name at least two slopes. For one, use coefficient-interval.")
    else:
        yield from _bonferroni(study, slopes, alpha)
