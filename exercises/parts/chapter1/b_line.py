"""Fitting the line, and using it."""

from collections.abc import Iterator
from fractions import Fraction

from derive.formulas.simple import MSE, SSE, SSx, SSxy, SSy, b0, b1, e, n, s, sigma2_ml, t_b1, x, xbar, y, ybar, yhat
from derive.term import Sum, Symbol, total
from exercises.arithmetic.rounding import rounded
from exercises.catalogue import CURVES, LINES, part
from exercises.errors import InputError
from exercises.fitting.dataset import Column, Design
from exercises.fitting.judge import Judge
from exercises.forms.data import recorded
from exercises.forms.opening import measured
from exercises.generate.patterns import UNCLEAR, Patterns
from exercises.methods import plots
from exercises.methods.diagnostics.rows import folded, patterns
from exercises.methods.inference import fitted_equation, p_value, percent
from exercises.methods.points import checked_rows, response_at_point, some_rows
from exercises.parts.chapter1.e_correlation import association
from exercises.working.steps import (
    Ask,
    Cell,
    Draw,
    Formulas,
    Need,
    OnSheet,
    Remark,
    Say,
    State,
    Step,
    Totals,
    Use,
    Value,
    Words,
    Work,
)
from exercises.working.study import Study
from exercises.working.working_table import STRAIGHT_LINE
from exercises.writing.wording import about, at_zero, moved, rise, setting, unit_of


@part(1, "raw", "interpretation", must_see=True, shapes=(*LINES, *CURVES, "origin", "quadratic"))
def scatter_plot(study: Study) -> Iterator[Step]:
    """Draw and describe the scatter plot."""
    # It is of the data as the sheet gives them, whatever model is fitted afterwards.
    (_, predictor), (_, response) = measured(study.sample)
    xs, ys = (tuple(cell.value for cell in column) for column in recorded(study))
    design = study.fit.design
    is_model = design.intercept and [it.values for it in (*design.predictors, design.response)] == [xs, ys]
    seen = patterns(study) if is_model else Patterns(Judge(Design(Column("y", ys), (Column("x", xs),))))
    yield Ask("Draw a scatter plot of the data, with labelled axes, and describe the relationship that it shows.")
    yield Draw([plots.scatter_of(xs, ys, predictor, response)], marks=2)
    yield plots.PLOT_TICKS
    correlation, bend = round(float(seen.judge.correlations[0, 1]), 9), seen.score("curvature")
    is_curved = bend >= 1 or (bend > 0 and design.intercept and not is_model)  # the question goes on to fit a curve
    strays = sum(max(scores) >= 1 for scores in zip(seen.outlier.round(7), seen.leverage.round(7), strict=True))
    yield Say(
        "{% if curved %}The relationship is curved rather than straight{% if way %}, and on the whole the {{ y }} "
        "{{ way }} with the {{ x }}{% endif %}.{% else %}The points show {{ association }}.{% endif %}"
        "{% if strays == 1 %} One point stands apart from the others.{% endif %}",
        2,
        association=association(correlation, predictor, response), curved=is_curved, strays=strays,
        way=abs(correlation) >= 0.5 and ("rises" if correlation > 0 else "falls"), x=predictor, y=response,
    )  # fmt: skip
    if is_curved and bend < 1:
        yield Remark("The bend is slight: also accept that the points lie roughly along a line.")
    elif not is_curved and (bend > UNCLEAR or (design.intercept and not is_model)):
        yield Remark("Also accept that the points follow a gentle curve.")


@part(1, "raw sums", must_see=True)
def sums_of_squares(study: Study) -> Iterator[Step]:
    """Column totals, then the corrected sums."""
    if unknown := [column for column in STRAIGHT_LINE if not study.knows(column)]:
        yield Ask(
            "Find the totals of $x$, $y$, $x^2$, $y^2$ and $xy$, and from them {{ SSx }}, {{ SSy }} and {{ SSxy }}."
        )
        yield Totals(unknown, marks=2)
        yield Remark("One tick is for the totals of $x$ and $y$, and one for those of the squares and products.")
    else:
        yield Ask("Calculate {{ SSx }}, {{ SSy }} and {{ SSxy }}.")
    yield from (Work(SSx, 2), Work(SSy, 1), Work(SSxy, 1))


@part(1, "raw sums ss moments")
def fit_line(study: Study) -> Iterator[Step]:
    """Slope, intercept and fitted equation."""
    yield Ask("Find the least-squares line for predicting the {{ response }} from the {{ predictor }}.")
    if study.shown & {"raw", "sums"}:
        yield from (Need(SSxy), Need(SSx))
    yield Work(b1)
    if study.shown & {"raw", "sums"}:
        yield from (Need(xbar, 0), Need(ybar, 0))
    yield Work(b0)
    yield Say("The fitted line is {{ line }}.", 1, "CA", line=fitted_equation(study))


@part(1, "sums raw", must_see=True)
def solve_normal_equations(study: Study) -> Iterator[Step]:
    """Write the normal equations with numbers, and solve them."""
    yield Ask("Write down the two normal equations for these data, and solve them for {{ b0 }} and {{ b1 }}.")
    yield Use([Sum(x), Sum(y), Sum(x**2), Sum(x * y)])
    for left, right in ((n * b0 + Sum(x) * b1, Sum(y)), (Sum(x) * b0 + Sum(x**2) * b1, Sum(x * y))):
        names = {"left": Value(left, leaving=[b0, b1]), "right": Value(right)}
        yield Formulas(["{{ left }} = {{ right }}"], {**names}, marks=1)
    yield Say("Multiply the second by $n$ and the first by {{ sum }}, and subtract.", sum=Sum(x))
    yield Work(b1, by=(n * Sum(x * y) - Sum(x) * Sum(y)) / (n * Sum(x**2) - Sum(x) ** 2))
    yield Work(b0, by=(Sum(y) - b1 * Sum(x)) / n)


@part(1, "raw plot")
def draw_fitted_line(study: Study) -> Iterator[Step]:
    """Add the fitted line to the scatter plot."""
    if "scatter-plot" in study.parts:
        yield Ask("Draw the fitted line on your scatter plot.")
    else:
        yield Ask("Draw the fitted line on this scatter plot.")
        yield OnSheet(Draw([plots.scatter(study)]))
    yield Use([b0, b1])
    for end, value in zip(("min", "max"), plots.across(study.fit), strict=True):
        at = study.let(f"x_{end}", rf"x_{{\{end}}}", value)
        yield Work(study.define(f"yhat_{end}", rf"\hat y(x_{{\{end}}})", b0 + b1 * at, study.judge.predict([value])), 0)
    yield Say("Any two points of the line, correctly found and plotted.", 1, "CA")
    yield Say("A straight line through them, across the range of the data.", 1, "CA")
    yield Draw([plots.scatter(study, plots.fitted_line(study.fit))])  # with a mark it would get an empty grid


@part(1, "output ss sums raw moments", "interpretation")
def interpret_coefficients(study: Study) -> Iterator[Step]:
    """What the slope and intercept mean."""
    low, high = plots.across(study.fit)
    yield Ask(
        "{% if told %}The values of $x$ run from {{ low }} to {{ high }}. {% endif %}Interpret the estimated slope and "
        "intercept in context. Is the intercept of practical use here?",
        told="raw" not in study.shown, low=low, high=high,
    )  # fmt: skip
    yield Use([b1, b0])
    yield Say(
        "When {{ rise }}, the mean {{ response }} is estimated to be {{ moved }}. (This holds for the mean, and "
        "not for every {{ case }}.)",
        2, "CA", rise=rise(study), moved=moved(study, b1),
    )  # fmt: skip
    response = study.sample.variables[0]
    is_possible = response.can_be(float(study[b0]))
    yield Say(
        "The intercept, {{ amount }}, estimates the mean {{ response }} when {{ zero }}"
        "{% if not possible %}, though no {{ case }} could have such a value{% endif %}.",
        1, "CA", amount=about(study, b0, response), zero=at_zero(study), possible=is_possible,
    )  # fmt: skip
    yield Say(
        "The values of $x$ run from {{ low }} to {{ high }}, {% if inside %}which takes in zero, so the intercept has "
        "{% if possible %}a practical meaning{% else %}a meaning, but the line fits badly there{% endif %}.{% else %}"
        "so zero lies outside the data: the intercept only places the line, and should "
        "not be relied on as a prediction.{% endif %}",
        1,
        low=low,
        high=high,
        inside=low <= 0 <= high,
        possible=is_possible,
    )
    if is_possible and 0 < max(low, -high) <= (high - low) / 5:
        yield Remark(
            "Also accept that zero is only just outside the data, so that the intercept is of some use, if the "
            "student shows that $x = 0$ makes sense here."
        )


def _trust_within(study: Study) -> Words:
    """An interpolation is only as good as the fit."""
    fit, alpha = study.fit, study.course.alpha
    if fit.sse and p_value(study, "t", t_b1, "two", fit.df) > alpha:
        verdict = (
            "But the slope is not significant at the {{ level }} level, and the line explains {{ share }} of the "
            "variation, so the prediction may be no better than the mean {{ response }}."
        )
    elif fit.r2 < 0.5:
        verdict = "But the line explains only {{ share }} of the variation, so it is a rough guide at best."
    else:
        verdict = "The line explains {{ share }} of the variation, so it can reasonably be trusted."
    return Say(
        "This prediction lies within the range of the data, so it is an interpolation. " + verdict,
        1,
        level=percent(alpha),
        share=percent(rounded(fit.r2, 3).value),
    )


@part(1, "output ss sums raw moments")
def point_prediction(study: Study) -> Iterator[Step]:
    """Predict at a new x, and recognise extrapolation."""
    subject, (low, high) = response_at_point(study), plots.across(study.fit)
    response, predictor = study.sample.variables
    decimals = max(len(text.text.partition(".")[2]) for text in recorded(study)[0])
    far = [high + (high - low) * Fraction(quarters, 4) for quarters in (3, 2, 1, -7, -6, -5)]
    beyond = rounded(next((at for at in far if predictor.can_be(float(at))), far[0]), decimals)
    yield Ask(
        "Predict {{ subject }}. The observed values of $x$ run from {{ low }} to {{ high }}: how far would you trust "
        "this prediction, and one at {{ beyond }}?",
        subject=subject, low=low, high=high, beyond=setting(study, beyond, predictor),
    )  # fmt: skip
    yield Work(yhat.at(0), unit=response.unit, field="yhat")
    if low <= study.point[0] <= high:
        yield _trust_within(study)
    else:
        yield Say("This prediction lies outside the range of the data, so it cannot be trusted.", 1)
    far_out = study.course.final_rounding(study.fit.predict([beyond.value]))
    yield Say(
        "The second would be an extrapolation, and cannot be trusted: the line may not hold beyond the data."
        "{% if impossible %} There it gives {{ impossible }}, which is impossible.{% endif %}",
        1,
        impossible=not response.can_be(float(far_out.value)) and about(study, far_out, response),
    )


@part(1, "raw", must_see=True)
def fitted_and_residuals(study: Study, rows: tuple[int, ...] | None = None, every_row: bool = False) -> Iterator[Step]:
    """Fitted values and residuals."""
    chosen = (
        range(1, study.fit.n + 1) if every_row else some_rows(study, 2) if rows is None else checked_rows(study, rows)
    )
    yield Ask(
        "Find the fitted value and the residual of {% if every %}every observation{% else %}"
        "observation{{ plural }} {{ rows }}{% endif %}.",
        every=every_row, rows=list(chosen), plural="s" * (len(chosen) > 1),
    )  # fmt: skip
    for turn, row in enumerate(chosen, 1):
        yield Work(yhat.at(row), 1, field=f"yhat{turn}")
        yield Work(e.at(row), 1, field=f"e{turn}")


@part(1, "cases raw", rows=(6, 8))
def verify_line_properties(study: Study) -> Iterator[Step]:
    """Recover a missing residual, and confirm the properties of the fitted line."""
    if study.fit.n > 15:
        raise InputError(
            f"verify-line-properties adds up every row by hand, so it takes at most 15, not {study.fit.n}."
        )
    rows, judge = range(1, study.fit.n + 1), study.judge
    missing = study.choices.for_student("missing residual", [i for i in rows if not study.knows(e.at(i))] or rows)
    yield Ask(
        "The table gives the fitted values and residuals. Find the residual of observation {{ row }} from the other "
        "residuals{% if blanks %}, including those that you find in other parts{% else %} alone{% endif %}. "
        r"Then confirm that $\sum {{ x }} {{ e }} = 0$, that $\sum {{ yhat }} {{ e }} = 0$ and "
        "that the fitted values average {{ ybar }}, so that they have the same total as the {{ y }}.",
        row=missing,
        blanks=any(study.hides(e.at(i)) for i in rows if i != missing),
    )
    columns = [x, yhat, e]
    cells: list[list[Cell]] = [[i, *(Value(column.at(i)) for column in columns)] for i in rows]
    yield OnSheet(folded([Symbol("i", "i"), *columns], cells))
    yield Say(r"The residuals of a line with an intercept satisfy $\sum {{ e }} = 0$.", 1)
    yield Work(e.at(missing), 1, by=-total(e.at(i) for i in rows if i != missing), field="e")
    for weight, check in ((x, judge.x @ judge.e), (yhat, judge.fitted @ judge.e)):
        products = total(weight.at(i) * e.at(i) for i in rows)
        yield Work(study.define(f"sum_{weight.name}e", rf"\sum {weight.tex}_i e_i", products, check), 1)
    mean = study.define("mean_yhat", r"\sum \hat y_i / n", total(yhat.at(i) for i in rows) / n, judge.y.mean())
    yield Work(mean, 1)
    yield Use([ybar])
    yield Say("This is {{ ybar }}, as it must be for a line through $({{ xbar }}{{ comma }}{{ ybar }})$.")


@part(1, "ss sums raw moments anova")
def error_variance(study: Study) -> Iterator[Step]:
    """SSE, the error variance, and what s measures."""
    yield Ask("Find {{ SSE }} and estimate the error variance. Give {{ s }}, and say what it measures.")
    response = study.sample.variables[0]
    yield from (Work(SSE, 2), Work(MSE, 1))
    yield Work(s, 1, unit=unit_of(study, s, response, change=True))
    yield Say(
        "A typical observed {{ response }} lies about {{ amount }} from the fitted line.",
        1,
        "CA",
        amount=about(study, s, response, change=True),
    )


@part(1, "ss sums")
def mle_estimates(study: Study) -> Iterator[Step]:
    """The maximum-likelihood estimates."""
    yield Ask(
        "Assume normal errors. Give the maximum-likelihood estimates of {{ beta0 }}, {{ beta1 }} and ${{ sigma }}^2$, "
        "and compare the last with {{ MSE }}."
    )
    yield Say("Maximum likelihood and least squares give the same line.", 1)
    for estimate in (b1, b0):
        yield State(estimate, 0) if study.knows(estimate) else Work(estimate, 1)
    yield Work(sigma2_ml, 1)
    yield Need(MSE, 0)
    yield Say(
        "This is smaller than ${{ MSE }} = {{ unbiased }}$: it divides by $n$ and not $n - 2$, so it is biased low.",
        1,
        unbiased=Value(MSE),
    )
