"""The worked solution by matrices, for any model but one straight line."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from derive.formulas.multiple import R2_adj, se_mean, se_pred
from derive.formulas.origin import R2_adj as uncentred_R2_adj
from exercises.fitting.fit import Fit
from exercises.fitting.judge import Judge
from exercises.forms.matrices import MOST_WORKED, inverse_of, model_equation
from exercises.forms.output import anova_table
from exercises.forms.subsets import everything
from exercises.methods import diagnostic_plots, plots
from exercises.methods.inference import as_percent, conclude, fitted_equation
from exercises.methods.points import mean_at_point, response_at_point
from exercises.parts.chapter3 import working
from exercises.parts.chapter3.b_anova import all_zero
from exercises.parts.chapter5.working import selection_steps
from exercises.solving import Problem
from exercises.solving.summary import digits
from exercises.working.steps import Cell, Draw, Grid, Say, Step, Value, Work
from exercises.working.study import Study

Section = tuple[str, Callable[[Study], Iterable[Step]]]
MOST_PLOTTED = 4  # predictors in a scatter matrix or a panel of added-variable plots


def _scatter(study: Study) -> Iterator[Step]:
    if study.fit.k == 1:
        yield Draw([plots.scatter(study, plots.fitted_line(study.fit))], columns=1)
    else:
        yield Draw(diagnostic_plots.scatter_matrix(study), columns=3)


def _matrices(study: Study) -> Iterator[Step]:
    yield Say("The model is {{ model }}.", model=model_equation(study))
    yield from working.add_up(study, working.all_totals(study))
    yield from working.matrices(study)
    study.shown |= {"model", "inverse"}
    yield from inverse_of(study).exhibits()


def _estimates(study: Study) -> Iterator[Step]:
    yield from working.estimates(study)
    if study.fit.p <= MOST_WORKED:
        yield Say("The fitted equation is {{ it }}.", it=fitted_equation(study))


def _variance(study: Study) -> Iterator[Step]:
    yield from working.sse_by_matrices(study)
    yield from (Work(it, 1) for it in study.named("MSE s"))


def _anova(study: Study) -> Iterator[Step]:
    SSE, SSR, SST, MSR, F = study.named("SSE SSR SST MSR F")
    if not study.fit.design.intercept:
        yield Say("With no intercept, the sums of squares are taken about zero.")
    yield from (working.total_sum(study), Work(SSR, 1, SST - SSE), Work(MSR, 1), Work(F, 1))
    yield anova_table(study)
    yield all_zero(everything(study))
    claim = Say("at least one term helps to explain the {{ response }}")
    yield from conclude(study, "F", F, "upper", study.course.alpha, claim, study.fit.k, study.fit.df)


def _determination(study: Study) -> Iterator[Step]:
    SSR, SST, R2 = study.named("SSR SST R2")
    yield Work(R2, 1, SSR / SST)
    yield Work(R2_adj if study.fit.design.intercept else uncentred_R2_adj, 1)
    yield Say(
        "The model explains {{ share }} of the variation in the {{ response }} about "
        "{% if fit.design.intercept %}its mean{% else %}zero: this {{ R2 }} is uncentred{% endif %}.",
        share=as_percent(study, R2),
    )


def _coefficients(study: Study) -> Iterator[Step]:
    yield from working.covariances(study) if study.fit.p <= MOST_WORKED else ()
    yield from working.coefficient_table(study)


def _terms(problem: Problem, study: Study) -> Iterator[Step]:
    found, course, fit = problem.analysis, study.course, study.fit
    sums = zip(found.to_json()["sequential_terms"], found.sequential_ss, strict=True)
    yield Grid(["Term, after those above", "Extra sum of squares"], [[name, digits(it, course)] for name, it in sums])
    inflation = zip(fit.design.predictors, found.vif, strict=True)
    yield Grid(["Predictor", "VIF"], [[column.name, digits(it, course)] for column, it in inflation])
    yield Say("A variance inflation factor above {{ it }} signals collinearity.", it=course.cut_offs.vif)
    if fit.k <= MOST_PLOTTED:
        yield Draw([diagnostic_plots.added_variable(study, j) for j in range(1, fit.k + 1)])


def _at_point(study: Study) -> Iterator[Step]:
    mean, single = mean_at_point(study), response_at_point(study)
    yield from working.fitted_at_point(study)
    yield from working.interval_at_point(study, se_mean, study.course.alpha, mean)
    yield from working.interval_at_point(study, se_pred, study.course.alpha, single)


def _refitted(model: Sequence[int], j: int, fit: Fit | Judge) -> object:
    return fit.using(model).b[j]


def selection(problem: Problem, study: Study) -> Iterator[Step]:
    found = problem.analysis
    assert found.method
    if found.selected is None:
        raise ZeroDivisionError("no F ratio can be formed")
    yield Say("A term enters at the {{ a }} level and leaves at {{ b }}.", a=found.enter, b=found.remove)
    yield from selection_steps(study, found.method, found.enter, found.remove)
    chosen = found.stages[-1].outcome if found.stages else ()
    rows: list[Sequence[Cell]] = [
        [column.name, Value(study.measure(f"b{j}_chosen", "", partial(_refitted, chosen, j)))]
        for j, column in enumerate(study.fit.using(chosen).columns)
    ]
    yield from [Grid(["Term", "Estimate"], rows, caption="The chosen model, refitted")] if rows else ()


def sections(problem: Problem) -> Iterator[Section]:
    fit = problem.analysis.fit
    if not fit.k:
        return
    if fit.k <= MOST_PLOTTED:
        yield "Scatter plots", _scatter
    yield from (("The matrices", _matrices), ("The estimates", _estimates), ("The error variance", _variance))
    yield from (
        ("Analysis of variance", _anova),
        ("Determination", _determination),
        ("Each coefficient", _coefficients),
    )
    if fit.k > 1:
        yield "Each term", partial(_terms, problem)
    if problem.analysis.at:
        yield "Intervals at the new point", _at_point
