"""What each coefficient means, how precise it is, and its tests and intervals."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from operator import mul

from derive.formulas.coefficients import estimate, parameter, standard_error, t_ratio
from derive.formulas.multiple import MSE, C, b, beta
from derive.term import Matrix, Num, Symbol, Term, sqrt
from exercises.catalogue import part
from exercises.errors import InputError
from exercises.fitting.selection import Columns, terms
from exercises.forms.matrices import given_inverse, inverse_of, positions, spelt, the_model
from exercises.forms.subsets import everything
from exercises.methods.inference import (
    Alpha,
    Answers,
    Confidence,
    Units,
    alpha_of,
    conclude,
    hypotheses,
    number,
    percent,
    point_to_blank,
    t_interval,
    t_statistic,
)
from exercises.parts.chapter1.c_inference import COMPARED, Null, Side, null_of
from exercises.parts.chapter3.working import covariance, covariances, need_estimates, need_mse, need_standard_error
from exercises.working.steps import Ask, Formulas, Remark, Say, Step, Tail, Words, Work
from exercises.working.study import Study
from exercises.writing.wording import amount, at_zero, factor_of, moved, rise

Predictor = int | str  # an option: its number, or its name in the model


def columns_named(study: Study, names: Sequence[Predictor]) -> Columns:
    """A factor's name stands for all its columns."""
    known: dict[Predictor, Columns] = {}
    for j in everything(study):
        known[j] = known[f"x{j}"] = (j,)
    for j, column in enumerate(study.fit.design.predictors, 1):
        known[column.name.strip("`")] = (j,)
    for term, columns in terms(study.fit).items():
        known[term.strip("`")] = columns
    for name in names:
        if name not in known:
            raise InputError(
                f'the model has no predictor "{name}". Give a number from 1 to {study.fit.k}, or one of '
                f"{', '.join(terms(study.fit))}."
            )
    return tuple(sorted({j for name in names for j in known[name]}))


def free_slopes(study: Study) -> list[int]:
    """Those whose predictor can change while every other column stays fixed: it is in no power or product."""
    names = [column.name for column in study.fit.design.predictors]
    tied = [name for name in names if ":" in name or name.startswith("I(")]
    inside = {piece for name in tied for piece in (*name.split(":"), re.sub(r"I\((.*)\^\d+\)", r"\1", name))}
    return [j for j, name in enumerate(names, 1) if name not in inside and name not in tied]


def chosen_slope(study: Study, predictor: Predictor | None, usual: int) -> int:
    """The lecturer's, or else the first (0) or last (-1) that has a meaning of its own."""
    if predictor is None:
        return (free_slopes(study) or [study.fit.k])[usual]
    j, *others = columns_named(study, [predictor])
    if others:
        raise InputError(f'"{predictor}" has several coefficients. Give the number of one, from {j} to {others[-1]}.')
    return j


def slope_and_indicator(study: Study) -> tuple[int, int] | None:
    """Which is which, if the model is y ~ x * group with two groups."""
    if study.fit.k != 3:
        return None
    first, second, product = (column.values for column in study.fit.design.predictors)
    if product != tuple(map(mul, first, second)) or {0, 1} not in (set(first), set(second)):
        return None
    return (1, 2) if set(second) == {0, 1} else (2, 1)


def _change(study: Study, j: int) -> Words:
    """The step of one unit that a slope is about, and what is held fixed."""
    others = [columns for columns in terms(study.fit).values() if j not in columns]
    return Say(
        "{{ rise }}{% if count > 1 %} with the other predictors held fixed"
        "{% elif count %} with the {{ other }} held fixed{% endif %}",
        rise=rise(study, j),
        count=len(others),
        other=others and factor_of(study.sample.variables[others[0][0]]),
    )


def meaning_of(study: Study, j: int) -> Words:
    """Slope j as the subject of a sentence."""
    if j not in free_slopes(study):
        return Say("the coefficient {{ beta_j }} of {{ it }}", beta_j=parameter(j), it=study.sample.letters[j - 1])
    return Say("the change in the mean {{ response }}, when {{ change }},", change=_change(study, j))


def before_standard_errors(study: Study, *slopes: int) -> Iterator[Step]:
    """What the sheet must show ahead of the question."""
    yield from the_model(study) if all(study.knows(standard_error(j)) for j in slopes) else given_inverse(study)


def _interpret_two_lines(study: Study, j: int, indicator: int) -> Iterator[Step]:
    """With their product in the model, each of the two has its meaning where the other is zero."""
    yield from the_model(study)
    yield Ask("Interpret the estimated coefficients of {{ it }} in context.", it=list(study.sample.letters))
    yield from need_estimates(study, [1, 2, 3])
    for own, other in sorted([(j, indicator), (indicator, j)]):
        yield Say(
            "Provided that {{ zero }}, the mean {{ response }} is estimated to be {{ moved }} when {{ rise }}.",
            2, "CA", zero=at_zero(study, other), moved=moved(study, estimate(own)), rise=rise(study, own),
        )  # fmt: skip
    yield Say(
        "The slope on the {{ it }} is estimated to be {{ moved }} when {{ rise }}.",
        2, "CA", it=study.sample.variables[j], moved=moved(study, estimate(3)), rise=rise(study, indicator),
    )  # fmt: skip
    yield Remark("For each, one mark is for the estimated difference, and one for what is being compared.")


@part(3, "output", "interpretation", shapes=("linear", "indicator"))
def interpret_partial_slopes(study: Study) -> Iterator[Step]:
    """Each slope, with the other predictors held fixed."""
    if pair := slope_and_indicator(study):
        yield from _interpret_two_lines(study, *pair)
        return
    if not (slopes := free_slopes(study)[:6]):
        raise InputError(
            "every predictor is in a square or an interaction, so none can change with the rest held fixed. "
            "Use polynomial-term or dummy-interaction."
        )
    yield Ask(
        "Interpret the estimated coefficients of {{ it }} in context.", it=[study.sample.letters[j - 1] for j in slopes]
    )
    yield from need_estimates(study, slopes)
    for j in slopes:
        yield Say(
            "When {{ change }}, the mean {{ response }} is estimated to be {{ moved }}.",
            2, "CA", change=_change(study, j), moved=moved(study, estimate(j)),
        )  # fmt: skip
    yield Remark("For each, one mark is for the estimated change in the mean, and one for what is held fixed.")


@part(3, "xtx-inv", predictors=(1, 6))
def coefficient_covariance(study: Study) -> Iterator[Step]:
    """The covariance matrix of the estimates, with standard errors and one covariance."""
    i, j = int(study.fit.k > 1), study.fit.k
    yield from given_inverse(study)
    yield Ask(
        "Estimate the covariance matrix of {{ b }}. Give the standard errors of {{ one }} and {{ other }}, and their "
        "estimated covariance.",
        one=estimate(i),
        other=estimate(j),
    )
    yield from covariances(study, 1)
    for each in (i, j):
        yield from inverse_of(study).read(each, each)
        yield Work(standard_error(each), 1, standard_error(each).definition)
    yield Work(covariance(study, i, j), 1, field="cov")


def coefficient_t_test(
    study: Study, j: int, null: Num, tail: Tail, alpha: float, claim: Words, answers: Answers = None
) -> Iterator[Step]:
    yield hypotheses(parameter(j), null, tail)
    yield from need_estimates(study, [j])
    yield from need_standard_error(study, j)
    statistic = t_statistic(study, estimate(j), standard_error(j), null) if null.value else t_ratio(j)
    yield from point_to_blank(study, statistic)
    yield Work(statistic, field="t")
    yield from conclude(study, "t", statistic, tail, alpha, claim, study.fit.df, answers=answers)


@part(3, "xtx-inv output", predictors=(1, 6))
def coefficient_test(
    study: Study, predictor: Predictor | None = None, alpha: Alpha = None, tail: Side = "two", null: Null = 0
) -> Iterator[Step]:
    """The t test for one coefficient."""
    j, alpha = chosen_slope(study, predictor, -1), alpha or study.course.alpha
    variable = study.sample.variables[j]
    side: Tail = tail if tail != "one" else "upper" if (variable.direction or study[estimate(j)]) > 0 else "lower"
    value = null_of(study, null, estimate(j), standard_error(j), side)
    if value.value or side != "two":
        has_unit = value.value and j in free_slopes(study)
        claim = Say(
            "{{ it }} {{ compared }} {{ amount }}",
            it=meaning_of(study, j),
            compared=COMPARED[side],
            amount=amount(study, value, study.sample.variables[0], True, 12) if has_unit else value,
        )
    else:
        claim = Say(
            "the {{ it }} helps to explain the {{ response }}"
            "{% if fit.k > 1 %}, given the rest of the model{% endif %}",
            it=variable,
        )
    yield from before_standard_errors(study, j)
    yield Ask(
        "Use a $t$ test at the {{ level }} level to decide whether {{ claim }}.", level=percent(alpha), claim=claim
    )
    yield from coefficient_t_test(study, j, value, side, alpha, claim)


@part(3, "xtx-inv output", predictors=(1, 6))
def coefficient_interval(
    study: Study, predictor: Predictor | None = None, confidence: Confidence = None
) -> Iterator[Step]:
    """A confidence interval for one coefficient."""
    j, alpha = chosen_slope(study, predictor, 0), alpha_of(study, confidence)
    yield from before_standard_errors(study, j)
    is_given = study.knows(standard_error(j))  # otherwise the interpretation's mark goes to working it out
    yield Ask(
        "Find {% if interpret %}and interpret {% endif %}a {{ level }} confidence interval for {{ it }}.",
        interpret=is_given, level=percent(1 - alpha), it=parameter(j),
    )  # fmt: skip
    yield from need_estimates(study, [j])
    yield from need_standard_error(study, j)
    units: Units = "change" if j in free_slopes(study) else None
    yield from t_interval(study, estimate(j), standard_error(j), alpha, meaning_of(study, j), units, int(is_given))


def _combined(pairs: Sequence[tuple[Fraction, Term]]) -> Term:
    """2a - b, as one would write it."""
    (lead, first), *rest = [(weight, it if abs(weight) == 1 else number(abs(weight)) * it) for weight, it in pairs]
    result = first if lead > 0 else -first
    for weight, it in rest:
        result = result + it if weight > 0 else result - it
    return result


@part(3, "xtx-inv", core=False, shapes=("linear",))
def linear_combination(
    study: Study, weights: tuple[float, ...] = (1, -1), null: float = 0, alpha: Alpha = None, interval: bool = False
) -> Iterator[Step]:
    """A test or an interval for a combination of slopes, such as their difference."""
    a = {j: number(weight).value for j, weight in enumerate(weights, 1) if number(weight).value}
    if not a or len(weights) > study.fit.k:
        raise InputError(f"weights multiply the slopes in order, so give at most {study.fit.k}, not all zero.")
    alpha, combination = alpha or study.course.alpha, _combined([(a[j], parameter(j)) for j in a])
    claim = Say("{{ it }} differs from {{ null }}", it=combination, null=number(null))
    yield from given_inverse(study)
    if interval:
        yield Ask(
            "Find and interpret a {{ level }} confidence interval for {{ it }}.",
            level=percent(1 - alpha),
            it=combination,
        )
    else:
        yield Ask("Test at the {{ level }} level whether {{ claim }}.", level=percent(alpha), claim=claim)
        yield hypotheses(combination, number(null), "two")
    yield from need_estimates(study, list(a))
    yield from need_mse(study)
    inverse, letter, vector = inverse_of(study), Symbol("a", r"\mathbf{a}"), [a.get(j, 0) for j in positions(study)]
    names = {"it": combination, "short": letter.T * beta, "a": letter.T, "row": Matrix([map(number, vector)])}
    yield Formulas(["{{ it }} = {{ short }}", "{{ a }} = {{ row }}"], {**names})
    floats, pairs = [float(it) for it in vector], combinations_with_replacement(a, 2)
    spread = _combined([(a[i] * a[j] * (1 if i == j else 2), inverse.cell(i, j)) for i, j in pairs])
    check = float(floats @ study.judge.C @ floats)
    centre = study.define(
        "L", spelt(study, letter.T * b), _combined([(a[j], estimate(j)) for j in a]), float(study.judge.b @ floats)
    )
    aCa = study.define("aCa", spelt(study, letter.T * C * letter), inverse.scaled(spread), check)
    se = study.define("se_L", rf"\operatorname{{se}}({centre.tex})", sqrt(MSE * aCa), (study.judge.mse * check) ** 0.5)
    yield from (Work(centre, 1, field="estimate"), Work(aCa, 1), Work(se, 1, field="se"))
    if interval:
        yield from t_interval(study, centre, se, alpha, Say("{{ it }}", it=combination), None)
    else:
        ratio = (
            t_statistic(study, centre, se, number(null))
            if null
            else study.define("t_L", "t", centre / se, study.check(centre / se))
        )
        yield Work(ratio, 1, field="t")
        yield from conclude(study, "t", ratio, "two", alpha, claim, study.fit.df)
