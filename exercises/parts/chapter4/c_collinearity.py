"""Predictors that tell the same story."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from derive.formulas.coefficients import estimate, t_ratio
from derive.formulas.multiple import F
from derive.term import Eq, Term, sqrt
from exercises.catalogue import part
from exercises.forms.diagnostics import auxiliary_r_squared, correlation
from exercises.methods.diagnostics.rows import checked_predictor, descending
from exercises.methods.inference import Alpha, fitted_equation, number, p_statement, p_value, percent
from exercises.working.steps import Ask, Decide, Formulas, OnSheet, Remark, Say, State, Step, Use, Words, Work
from exercises.working.study import Study
from exercises.writing.wording import quoted

CLOSE = "0.9"  # a correlation between two predictors that warns of collinearity


def _signs_in_correlations(study: Study) -> Iterator[Step]:
    letters, slopes = study.sample.letters, range(1, study.fit.k + 1)
    i, j = max(combinations(slopes, 2), key=lambda pair: abs(study[correlation(study, *pair)]))
    yield Ask(
        "The fitted equation is {{ equation }}. Say what collinearity is. Which two predictors are most strongly "
        "correlated? Do they warn of collinearity, if a correlation above {{ close }} in size is a warning? Does any "
        "slope have an unexpected sign?",
        equation=fitted_equation(study),
        close=number(CLOSE),
    )
    yield _definition()
    yield State(closest := correlation(study, i, j), field="r")
    pair = [letters[i - 1], letters[j - 1]]
    beyond = Say("{{ pair }} carry nearly the same information, which warns of collinearity.", pair=pair)
    within = Say(
        "no pair of predictors gives a warning{{ but }}.",
        but=", though three or more could be collinear" * (len(slopes) > 2),
    )
    yield Decide(closest, number(CLOSE), "two", beyond, within, verdicts=("warning", "no warning"))
    yield Use([estimate(j) for j in slopes])
    yield Say(
        "{% if flipped %}For {{ flipped }} the slope and the correlation with $y$ have opposite signs, as can happen "
        "when predictors are correlated.{% else %}No: each slope has the sign of its predictor's correlation with $y$."
        "{% endif %}",
        1,
        flipped=[letters[j - 1] for j in slopes if study[estimate(j)] * study[correlation(study, 0, j)] < 0],
    )


def _signs_in_output(study: Study, alpha: float) -> Iterator[Step]:
    fit, letters = study.fit, study.sample.letters
    overall = p_value(study, "F", F, "upper", fit.k, fit.df)
    singles = [p_value(study, "t", t_ratio(j), "two", fit.df) for j in range(1, fit.k + 1)]
    study.require(all(abs(p / alpha - 1) > 0.2 for p in (overall, *singles)), "a verdict is too near its limit")
    significant = [letter for letter, p in zip(letters, singles, strict=True) if p < alpha]
    yield Ask(
        "Say what collinearity is. Compare the overall $F$ test with the $t$ tests of the slopes, at the {{ level }} "
        "level: do they show the usual sign of it?",
        level=percent(alpha),
    )
    yield _definition()
    yield Say(
        "The $F$ test has {{ p }}, so together the predictors are {{ verdict }}.",
        1,
        p=p_statement(overall),
        verdict="significant" if overall < alpha else "not significant",
    )
    yield Say(
        "{% if significant %}The $t$ test is significant for {{ significant }}{% else %}No slope's $t$ test is "
        "significant{% endif %}: the smallest has {{ p }}.",
        1,
        significant=significant,
        p=p_statement(min(singles)),
    )
    yield Say(
        "{% if sign %}A significant $F$ with no significant $t$ is the usual sign of collinearity: the predictors "
        "matter, but each adds little once the rest are in the model.{% else %}The usual sign, a significant $F$ with "
        "no significant $t$, is absent. That alone does not rule collinearity out.{% endif %}",
        1,
        "CA",
        sign=overall < alpha and not significant,
    )


def _definition() -> Words:
    return Say(
        "Collinearity is a near-linear relation among the predictors: one can be predicted closely from the rest.", 1
    )


@part(4, "output corr", "interpretation", must_see=True, shapes=("linear",), shows=("collinearity",))
def collinearity_signs(study: Study, alpha: Alpha = None) -> Iterator[Step]:
    """Define collinearity, and spot its signs."""
    if study.given == "corr":
        yield from _signs_in_correlations(study)
    else:
        yield from _signs_in_output(study, alpha or study.course.alpha)


def _from_correlations(study: Study, j: int) -> Term:
    """The auxiliary R² of one of two or three predictors."""
    first, *second = (other for other in range(1, study.fit.k + 1) if other != j)
    a = correlation(study, j, first)
    if not second:
        return a**2
    b, c = correlation(study, j, second[0]), correlation(study, first, second[0])
    return (a**2 + b**2 - 2 * a * b * c) / (1 - c**2)


@part(4, "auxiliary-r2 corr", must_see=True, shows=("collinearity",))
def vif(study: Study, predictor: int | None = None) -> Iterator[Step]:
    """The variance inflation factor and tolerance, with a verdict."""
    judge, limit = study.judge, number(study.course.cut_offs.vif)
    inflations = np.diag(judge.C)[1:] * np.diag(judge.scatter)[:-1]
    j = checked_predictor(study, predictor, descending(inflations)[0])
    explained, letter = auxiliary_r_squared(study, j), study.sample.letters[j - 1]
    tolerance = study.define(f"tolerance{j}", rf"\text{{tolerance}}_{{{j}}}", 1 - explained, 1 / inflations[j - 1])
    factor = study.define(f"VIF{j}", rf"\mathit{{VIF}}_{{{j}}}", 1 / (1 - explained), inflations[j - 1])
    formula = _from_correlations(study, j) if study.given == "corr" and study.fit.k <= 3 else None
    if formula and study.fit.k == 3:
        yield Ask("With $r_{ij}$ the correlation of $x_i$ and $x_j$, you may use this formula.")
        yield OnSheet(Formulas(["{{ it }}"], {"it": Eq(explained, formula)}))
    yield Ask(
        "Find the tolerance {{ tolerance }} and the variance inflation factor $1/({{ tolerance }})$ of {{ letter }}, "
        "where {{ explained }} comes from its regression on the rest of the predictors. Take a factor above "
        "{{ limit }} as serious collinearity. Give your verdict, and say what the factor means for the standard error "
        "of {{ estimate }}.",
        tolerance=tolerance.definition, letter=letter, explained=explained, limit=limit, estimate=estimate(j),
    )  # fmt: skip
    if formula and not study.knows(explained):
        yield Work(explained, 1, formula, field="R2_aux")
    yield from (Work(tolerance, 1, field="tolerance"), Work(factor, 1, field="VIF"))
    beyond = Say("{{ letter }} is seriously collinear with the rest of the predictors.", letter=letter)
    within = Say("collinearity is not a serious problem for {{ letter }}.", letter=letter)
    yield Decide(factor, limit, "upper", beyond, within, verdicts=("serious", "not serious"))
    if 5 < study[factor] < 10:
        yield Remark("Textbooks put the cut-off at 5 or at 10. Mark by the one in the question.")
    widening = study.define(f"widening{j}", rf"\sqrt{{{factor.tex}}}", sqrt(factor), inflations[j - 1] ** 0.5)
    yield Work(widening, 0)
    yield Say(
        "The standard error of {{ estimate }} is {{ times }} times what it would be if {{ letter }} were uncorrelated "
        "with the rest, and its variance {{ factor }} times.",
        1,
        "CA",
        estimate=estimate(j), times=quoted(study, widening), letter=letter, factor=quoted(study, factor),
    )  # fmt: skip


@part(4, "none", "recall")
def collinearity_remedies(study: Study) -> Iterator[Step]:
    """The consequences of collinearity, and its remedies."""
    yield Ask(
        "Suppose that two predictors were very strongly correlated. Give two consequences for the regression, one use "
        "of it that would not suffer, and two remedies."
    )
    for point in (
        "Their slopes would have large standard errors, so their intervals would be wide and their $t$ tests weak.",
        "The estimates would be unstable: a small change in the data or the model could change their size or sign, "
        "and neither could be read as the effect of one predictor with the other held fixed.",
        "Prediction of the {{ response }} would not suffer, for {{ cases }} whose predictors follow the same pattern.",
        "Drop one of the two, or combine them into a single predictor.",
        "Collect more data, in which the two vary separately.",
    ):
        yield Say(point, 1)
    yield Remark(
        "Also accept as a remedy ridge or principal-components regression, or centring where one predictor is a power "
        "or product of others. Do not accept that the estimates are biased."
    )
