"""Correlation and determination."""

from collections.abc import Iterator
from fractions import Fraction
from math import atanh, tanh
from typing import Annotated, Literal

import numpy as np

from derive.formulas.simple import R2, b1, n, r, rho, t_r
from derive.term import exp, ln, sqrt
from exercises.arithmetic.rounding import rounded
from exercises.catalogue import CURVES, LINES, part
from exercises.dice import Dice
from exercises.methods.inference import Alpha, as_percent, conclude, hypotheses, limits, number, percent
from exercises.parts.chapter1.c_inference import Side, tail_of
from exercises.settings import Between
from exercises.story import Variable
from exercises.working.steps import Ask, Draw, OnSheet, Say, State, Step, Use, Words, Work
from exercises.working.study import Study
from render.plot import Plot, Points


def association(correlation: float, predictor: Variable, response: Variable) -> Words:
    """What r says, in words."""
    size, names = abs(correlation), {"predictor": predictor, "response": response}
    if size < 0.3:
        return Words("little or no linear association between the {{ predictor }} and the {{ response }}", {**names})
    return Words(
        "a {{ strength }} {{ sign }} linear association: the {{ response }} tends to {{ move }} as the "
        "{{ predictor }} rises",
        {
            "strength": "strong" if size >= 0.8 else "moderate" if size >= 0.5 else "weak",
            "sign": "positive" if correlation > 0 else "negative",
            "move": "rise" if correlation > 0 else "fall",
            **names,
        },
    )


@part(1, "ss sums raw")
def correlation(study: Study) -> Iterator[Step]:
    """Compute and interpret r."""
    yield Ask("Calculate the correlation coefficient, and interpret it.")
    yield Work(r)
    response, predictor = study.sample.variables
    yield Say("The sample shows {{ it }}.", 1, "CA", it=association(float(study[r]), predictor, response))


def _cloud(dice: Dice, target: float | None) -> list[list[int]]:
    """Thirty points with very nearly this correlation, or on an arch."""
    xs = np.array([dice.uniform(-1, 1) for _ in range(30)])
    xs -= xs.mean()
    noise = np.array([dice.normal() for _ in xs]) - (12 * xs**2 if target is None else 0)
    noise -= noise.mean() + xs * (xs @ noise) / (xs @ xs)
    ys = (target or 0) * xs / xs.std() + (1 - (target or 0) ** 2) ** 0.5 * noise / noise.std()
    return [[round(50 + 40 * a), round(50 + 15 * b)] for a, b in zip(xs, ys, strict=True)]


def _clouds(dice: Dice) -> list[list[list[int]]]:
    sign = dice.choice([-1, 1])
    targets = [sign * dice.uniform(0.93, 0.98), -sign * dice.uniform(0.8, 0.9), sign * dice.uniform(0.45, 0.6), None]
    return [_cloud(dice, target) for target in dice.shuffled(targets)]


@part(1, "plot", "interpretation", shapes=(*LINES, *CURVES))
def match_correlation(study: Study) -> Iterator[Step]:
    """Pair scatter plots with their correlations."""
    clouds = dict(zip("ABCD", study.choices.drawn("clouds", _clouds), strict=True))
    rs = {name: rounded(Fraction(np.corrcoef(np.array(cloud).T)[0, 1]), 2, pad=True) for name, cloud in clouds.items()}
    yield Ask(
        "Four other samples have correlations {{ rs }}. Match each with its plot. Are $x$ and $y$ unrelated in the "
        "sample whose correlation is nearest zero?",
        rs=sorted(rs.values(), key=lambda it: it.value),
    )
    plots = [
        Plot((Points(tuple((a, b) for a, b in cloud)),), "x", "y", f"Scatter plot {name}.", name, scales=False)
        for name, cloud in clouds.items()
    ]
    yield OnSheet(Draw(plots, columns=4))
    yield Say(
        "{{ pairs }}.", 3, pairs=[Say("{{ name }} has $r = {{ it }}$", name=name, it=it) for name, it in rs.items()]
    )
    yield Say(
        "No: in plot {{ name }}, $y$ follows a clear curve. $r$ measures only linear association.",
        1,
        name=min(rs, key=lambda name: abs(rs[name].value)),
    )


def explained(study: Study) -> Words:
    return Say(
        "The fitted line explains {{ share }} of the variation in the {{ response }} about its mean.",
        1,
        "CA",
        share=as_percent(study, R2),
    )


@part(1, "ss anova output")
def r_squared(study: Study) -> Iterator[Step]:
    """Compute and interpret the coefficient of determination."""
    recover = study.given in ("anova", "output") and not study.knows(r) and "correlation" not in study.parts
    yield Ask(
        "Find the coefficient of determination, and interpret it."
        "{% if recover %} Deduce $r${% if told %}, given that the slope is {{ sign }}{% endif %}.{% endif %}",
        recover=recover,
        told=not study.knows(b1) and study[b1] != 0,
        sign="negative" if study[b1] < 0 else "positive",
    )
    F, dfE = study.named("F dfE")
    from_output = study.given == "output" and study.knows(F) and not study.knows(r)
    yield Work(R2, by=F / (F + dfE) if from_output else None)
    yield explained(study)
    if recover:
        yield Work(r, 1, by=-sqrt(R2) if study[b1] < 0 else sqrt(R2))


@part(1, "r-and-n ss sums")
def correlation_test(study: Study, alpha: Alpha = None, tail: Side = "two") -> Iterator[Step]:
    """Test that the correlation is zero."""
    side, alpha = tail_of(study, tail), alpha or study.course.alpha
    claim = Say(
        "the {{ predictor }} and the {{ response }} are {{ how }}correlated",
        how={"two": "", "upper": "positively ", "lower": "negatively "}[side],
    )
    yield Ask("Test at the {{ level }} level whether {{ claim }}.", level=percent(alpha), claim=claim)
    yield hypotheses(rho, number(0), side)
    yield Work(t_r, field="t")
    yield from conclude(study, "t", t_r, side, alpha, claim, study.fit.df)


@part(1, "r-and-n", core=False, rows=(20, 30))
def fisher_z(
    study: Study,
    ask: Literal["test", "interval"] = "test",
    alpha: Alpha = None,
    null: Annotated[float, Between(-0.99, 0.99)] | None = None,
) -> Iterator[Step]:
    """Fisher's z: a test or interval for a correlation other than zero."""
    alpha, judge = alpha or study.course.alpha, study.judge
    z = study.define("z_r", "z_r", ln((1 + r) / (1 - r)) / 2, atanh(judge.correlations[0, 1]))
    se = study.define("se_z", r"\operatorname{se}(z_r)", 1 / sqrt(n - 3), (judge.n - 3) ** -0.5)
    if ask == "interval":
        yield Ask(
            "Use Fisher's transformation to find a {{ level }} confidence interval for {{ rho }}.",
            level=percent(1 - alpha),
        )
        yield from (Work(z, 1), Work(se, 0), State(critical := study.critical("z", alpha / 2)))
        for end, limit in zip(("lower", "upper"), limits(study, z, se, critical), strict=True):
            yield Work(limit, 1, field=f"z_{end}")
            back = (exp(2 * limit) - 1) / (exp(2 * limit) + 1)
            yield Work(study.define(f"rho_{end}", rf"\rho_{{\text{{{end}}}}}", back, tanh(study.check(limit))), 1)
        return
    value = number(
        study.choices.for_student("rho", [0.5, 0.6, 0.7, 0.8]) * (1 if study[r] > 0 else -1) if null is None else null
    )
    stated = study.let("rho0", r"\rho_0", value.value)
    centre = study.define("z_0", "z_0", ln((1 + stated) / (1 - stated)) / 2, atanh(value.value))
    claim = Say("the correlation between the {{ predictor }} and the {{ response }} differs from {{ it }}", it=value)
    yield Ask(
        "Use Fisher's transformation to test at the {{ level }} level whether {{ claim }}.",
        level=percent(alpha),
        claim=claim,
    )
    yield hypotheses(rho, value, "two")
    yield from (Use([r]), Work(z, 1), Work(centre, 1))
    statistic = study.define(
        "z", "z", (z - centre) * sqrt(n - 3), (study.check(z) - study.check(centre)) / study.check(se)
    )
    yield Work(statistic, 1)
    yield from conclude(study, "z", statistic, "two", alpha, claim)
