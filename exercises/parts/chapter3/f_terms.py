"""Columns of X that are made from others: an indicator's product, and a square."""

from collections.abc import Iterator
from operator import mul

from derive.formulas.coefficients import estimate, parameter
from derive.formulas.multiple import X
from derive.term import Term
from exercises.catalogue import part
from exercises.errors import InputError
from exercises.methods.inference import Alpha, number, percent
from exercises.parts.chapter3.c_coefficients import before_standard_errors, coefficient_t_test, slope_and_indicator
from exercises.parts.chapter3.working import need_estimates
from exercises.working.steps import Ask, Say, Step, Words, Work
from exercises.working.study import Study
from exercises.writing.wording import equation


def _line(study: Study, j: int, indicator: int, level: int, intercept: Term, slope: Term, tick: str) -> Words:
    letters = study.sample.letters
    return Say(
        "With ${{ letter }} = {{ level }}${% if it.levels %} ({{ it.levels[level] }}){% endif %}, the line is "
        "{{ line }}.",
        1, tick, it=study.sample.variables[indicator], level=level, letter=letters[indicator - 1],
        line=equation(study, [intercept, slope], [None, letters[j - 1]]),
    )  # fmt: skip


@part(3, "output", core=False, predictors=(3, 3), shapes=("indicator",), shows=("interaction", "parallel"))
def dummy_interaction(study: Study, alpha: Alpha = None) -> Iterator[Step]:
    """Code a factor, give a line for each group, and test whether the lines are parallel."""
    if not (pair := slope_and_indicator(study)):
        raise InputError(
            'dummy-interaction needs a model such as "y ~ x * group", in which the group has two levels. '
            "For generated data, set predictors = 2."
        )
    (j, indicator), alpha, b = pair, alpha or study.course.alpha, study.judge.b
    yield from before_standard_errors(study, 3)
    yield Ask(
        "Why do the two groups need only the one indicator {{ it }}? Write down the fitted line for each group, and "
        "test at the {{ level }} level whether the true lines are parallel.",
        it=study.sample.letters[indicator - 1],
        level=percent(alpha),
    )
    yield Say(
        "The group coded 0 is described by the intercept. A second indicator would add up with the first to the column "
        "of ones, so that {{ xtx }} would have no inverse.",
        1,
        xtx=X.T * X,
    )
    yield from need_estimates(study, range(4))
    yield _line(study, j, indicator, 0, estimate(0), estimate(j), "A" if "output" in study.shown else "CA")
    intercept = study.define("intercept", r"\text{intercept}", estimate(0) + estimate(indicator), b[0] + b[indicator])
    slope = study.define("slope", r"\text{slope}", estimate(j) + estimate(3), b[j] + b[3])
    yield Say("In the other group both the intercept and the slope are shifted.")
    yield from (Work(intercept, 1), Work(slope, 1), _line(study, j, indicator, 1, intercept, slope, "CA"))
    yield Say("The slopes differ by {{ it }}, so the lines are parallel if that is zero.", it=parameter(3))
    claim = Say(
        "the two groups differ in the slope of the {{ response }} on the {{ it }}", it=study.sample.variables[j]
    )
    answers = Say("the lines are not parallel"), Say("the lines may be taken as parallel")
    yield from coefficient_t_test(study, 3, number(0), "two", alpha, claim, answers)


@part(3, "output", core=False, predictors=(2, 2), shapes=("quadratic",))
def polynomial_term(study: Study, alpha: Alpha = None) -> Iterator[Step]:
    """Test for curvature."""
    (plain, square), alpha = (column.values for column in study.fit.design.predictors), alpha or study.course.alpha
    if square != tuple(map(mul, plain, plain)):
        raise InputError('polynomial-term needs a model such as "y ~ x + I(x^2)".')
    claim = Say("the mean {{ response }} follows a curve in the {{ predictor }}, and not a straight line")
    yield from before_standard_errors(study, 2)
    yield Ask(
        "Test at the {{ level }} level whether the squared term is needed. Which way does the fitted curve bend?",
        level=percent(alpha),
    )
    answers = Say("the squared term is needed"), Say("the squared term can be dropped")
    yield from coefficient_t_test(study, 2, number(0), "two", alpha, claim, answers)
    yield Say(
        "{% if sign %}As ${{ it }} {% if sign > 0 %}>{% else %}<{% endif %} 0$, the fitted curve bends "
        "{% if sign > 0 %}upwards: its slope grows{% else %}downwards: its slope falls{% endif %} as the "
        "{{ predictor }} rises.{% else %}As ${{ it }} = 0$, it does not bend at all.{% endif %}",
        1, it=estimate(2), sign=study[estimate(2)],
    )  # fmt: skip
