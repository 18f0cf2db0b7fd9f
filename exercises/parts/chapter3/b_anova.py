"""The error variance, the analysis of variance, and what is read from it."""

from collections.abc import Iterator, Sequence

from derive.formulas.coefficients import parameter
from derive.formulas.multiple import MSE, MSR, R2, SSE, SSR, SST, F, R2_adj, f_from_r_squared, s
from derive.printing import name_of
from derive.term import Op, Symbol, Term, operands, substitute
from exercises.catalogue import part
from exercises.forms.matrices import MOST_WORKED, the_model
from exercises.forms.output import anova_table
from exercises.forms.subsets import everything
from exercises.methods.inference import Alpha, as_percent, conclude, hypotheses, number, percent
from exercises.parts.chapter1.d_anova import ANOVA_BLANKS, blanks_of, built_table
from exercises.parts.chapter3.working import error_sum, need_mse, need_sse, need_sst, total_sum
from exercises.working.steps import Ask, Need, Say, State, Step, Words, Work
from exercises.working.study import Study
from exercises.writing.wording import unit_of


def all_zero(model: Sequence[int]) -> Words:
    """The hypotheses of an F test of these slopes."""
    slopes: list[Term] = [parameter(j) for j in model]
    if len(slopes) == 1:
        return hypotheses(slopes[0], number(0), "two")
    if len(slopes) >= MOST_WORKED and model[-1] - model[0] == len(model) - 1:
        slopes[1:-1] = [Symbol("dots", r"\dots")]
    null = Op("=", (*slopes, number(0)))
    return Say("$H_0: {{ null }}$ against $H_1$: at least one of them is not zero.", 1, null=null)


def need_ssr(study: Study) -> Iterator[Step]:
    if not study.knows(SSR):
        yield from need_sse(study)
        yield from need_sst(study)
        yield Need(SSR, by=SST - SSE)


@part(3, "xtx-inv", predictors=(1, 6))
def multiple_error_variance(study: Study) -> Iterator[Step]:
    """SSE from the matrices, and the error variance."""
    yield Ask("Find {{ SSE }}, and estimate the error variance ${{ sigma }}^2$ and its square root.")
    yield from error_sum(study)
    yield Work(MSE, 1, MSE.definition)
    yield Work(s, 1, unit=unit_of(study, s, study.sample.variables[0], change=True))


@part(3, "xtx-inv anova")
def multiple_anova(study: Study) -> Iterator[Step]:
    """Build or complete the analysis-of-variance table."""
    yield from the_model(study)
    if "anova" in study.shown:
        yield Ask("Find the lettered entries of the analysis-of-variance table.")
        for cell, formula in blanks_of(study, ANOVA_BLANKS).items():  # in a straight line's symbols
            own: dict[Term, Term] = {it: study.named(name_of(it))[0] for it in operands(formula)}
            yield Work(study.named(cell.name)[0], 1, substitute(formula, own))
        yield anova_table(study)
    else:
        yield Ask("Construct the analysis-of-variance table, with the $F$ ratio.")
        yield total_sum(study)
        yield from need_sse(study) if "multiple-error-variance" in study.parts else error_sum(study)
        yield from (Work(SSR, 1, SST - SSE), Work(MSR, 0), Need(MSE, by=MSE.definition), Work(F, 1, F.definition))
        yield from built_table(study)
    study.shown.add("F")


@part(3, "anova output")
def overall_f_test(study: Study, alpha: Alpha = None, from_r_squared: bool = False) -> Iterator[Step]:
    """The F test that all slopes are zero."""
    alpha, claim = alpha or study.course.alpha, Say("at least one predictor helps to explain the {{ response }}")
    yield from the_model(study)
    yield Ask(
        "Test at the {{ level }} level whether the regression as a whole is significant"
        "{% if by_r2 %}, working from {{ R2 }}{% endif %}.",
        level=percent(alpha),
        by_r2=from_r_squared,
    )
    yield all_zero(everything(study))
    if from_r_squared or (study.knows(R2) and not study.knows(SSR)):
        yield from need_ssr(study) if study.hides(R2) else ()
        yield Work(F, by=f_from_r_squared.args[1])
    elif "F" in study.shown:
        yield State(F, 1, "CA")
    else:
        yield from need_ssr(study)
        yield from need_mse(study)
        yield from (Need(MSR), Work(F, by=F.definition))
    yield from conclude(study, "F", F, "upper", alpha, claim, study.fit.k, study.fit.df)


@part(3, "anova output")
def multiple_r_squared(study: Study) -> Iterator[Step]:
    """R², adjusted R², and why they differ."""
    yield Ask("Calculate and interpret {{ R2 }}. Calculate {{ R2_adj }} too, and explain why it is smaller.")
    if study.knows(SSR) and study.knows(SST):
        yield Work(R2, 1, R2.definition, also=[1 - SSE / SST])
    else:
        yield from need_sse(study)
        yield from need_sst(study)
        yield Work(R2, 1, 1 - SSE / SST)
    yield Say(
        "Together the predictors explain {{ share }} of the variation in the {{ response }} about its mean.",
        1,
        "CA",
        share=as_percent(study, R2),
    )
    yield Work(R2_adj, 1)
    yield Say(
        "{{ R2 }} cannot fall when a predictor is added, however useless. {{ R2_adj }} divides each sum of squares by "
        "its degrees of freedom, and so charges for every predictor.",
        1,
    )
