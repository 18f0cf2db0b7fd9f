"""Fitting the line, and using it."""

from collections.abc import Iterator
from fractions import Fraction

from derive.formulas.simple import MSE, SSE, SSx, SSxy, SSy, b0, b1, e, n, s, sigma2_ml, x, xbar, y, ybar, yhat
from derive.term import Sum, total
from exercises import plots
from exercises.catalogue import part
from exercises.errors import InputError
from exercises.forms.data import recorded, sideways
from exercises.generate.patterns import diagnose
from exercises.inference import fitted_equation
from exercises.parts.chapter1.e_correlation import association
from exercises.points import checked_rows, new_point, some_rows
from exercises.rounding import rounded
from exercises.steps import Ask, Draw, Formulas, Need, OnSheet, Say, State, Step, Totals, Use, Value, Work
from exercises.study import Study
from exercises.working_table import STRAIGHT_LINE


@part(1, "raw", "interpretation", must_see=True)
def scatter_plot(study: Study) -> Iterator[Step]:
    """Draw and describe the scatter plot."""
    yield Ask("Draw a scatter plot of the data, with labelled axes, and describe the relationship that it shows.")
    yield Draw([plots.scatter(study)], marks=2)
    seen = diagnose(study.judge)
    yield Say(
        "{% if curved %}The relationship is curved rather than straight."
        "{% else %}The points show {{ association }}.{% endif %}"
        "{% if stray %} One point stands apart from the others.{% endif %}",
        2,
        association=association(study),
        curved="curvature" in seen,
        stray=bool(seen & {"outlier", "high-leverage", "influential"}),
    )


@part(1, "raw sums", must_see=True)
def sums_of_squares(study: Study) -> Iterator[Step]:
    """Column totals, then the corrected sums."""
    if unknown := [column for column in STRAIGHT_LINE if not study.knows(column)]:
        yield Ask(
            "Find the totals of $x$, $y$, $x^2$, $y^2$ and $xy$, and from them {{ SSx }}, {{ SSy }} and {{ SSxy }}."
        )
        yield Totals(unknown, marks=2)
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
    yield Draw([plots.scatter(study, plots.fitted_line(study.fit))], marks=1)


@part(1, "output ss sums raw moments", "interpretation")
def interpret_coefficients(study: Study) -> Iterator[Step]:
    """What the slope and intercept mean."""
    yield Ask("Interpret the estimated slope and intercept in context. Is the intercept of practical use here?")
    yield Use([b1, b0])
    response = study.sample.variables[0]
    yield Say(
        "When the {{ predictor }} rises by {{ predictor.one }}, the mean {{ response }} is estimated to {{ move }} by "
        "{{ amount }}. (It is the estimated mean that changes, not every {{ case }}'s value.)",
        2,
        "CA",
        move="fall" if study[b1] < 0 else "rise",
        amount=Value(-b1 if study[b1] < 0 else b1, response.change_unit),
    )
    yield Say(
        "The intercept, {{ amount }}, estimates the mean {{ response }} when the {{ predictor }} is zero.",
        1,
        "CA",
        amount=Value(b0, response.unit),
    )
    low, high = plots.across(study.fit)
    if "raw" not in study.shown:
        yield Ask("The values of $x$ run from {{ low }} to {{ high }}.", low=low, high=high)
    yield Say(
        "The values of $x$ run from {{ low }} to {{ high }}, {% if inside %}which takes in zero, so the intercept has "
        "a practical meaning.{% else %}so zero lies outside the data: the intercept only places the line, and should "
        "not be relied on as a prediction.{% endif %}",
        1,
        low=low,
        high=high,
        inside=low <= 0 <= high,
    )


@part(1, "output ss sums raw moments")
def point_prediction(study: Study) -> Iterator[Step]:
    """Predict at a new x, and recognise extrapolation."""
    whose, (low, high) = new_point(study), plots.across(study.fit)
    decimals = max(len(text.text.partition(".")[2]) for text in recorded(study)[0])
    beyond = Value(rounded(high + (high - low) * Fraction(3, 4), decimals), study.sample.variables[1].unit)
    yield Ask(
        "Predict the {{ response }} of any {{ case }} {{ whose }}. The observed values of $x$ run from {{ low }} to "
        "{{ high }}: how far would you trust this prediction, and one at {{ beyond }}?",
        whose=whose, low=low, high=high, beyond=beyond,
    )  # fmt: skip
    yield Work(yhat.at(0), unit=study.sample.variables[0].unit, field="yhat")
    yield Say(
        "{% if inside %}This prediction lies within the range of the data, so it is an interpolation. The second "
        "would be{% else %}Both predictions are{% endif %} an extrapolation, and cannot be trusted: the line may not "
        "hold beyond the data.",
        1,
        inside=low <= study.point[0] <= high,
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
    rows, judge, (missing,) = range(1, study.fit.n + 1), study.judge, some_rows(study, 1, "missing residual")
    yield Ask(
        "The table gives the fitted values and residuals. Find the residual of observation {{ row }} from the other "
        r"residuals alone. Then confirm that $\sum {{ x }} {{ e }} = 0$, that $\sum {{ yhat }} {{ e }} = 0$ and "
        "that the fitted values average {{ ybar }}, so that they have the same total as the {{ y }}.",
        row=missing,
    )
    columns = [x, yhat, e]
    yield from map(OnSheet, sideways(columns, [[Value(column.at(i)) for i in rows] for column in columns]))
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
    yield from (Work(SSE, 2), Work(MSE, 1), Work(s, 1, unit=study.sample.variables[0].change_unit))
    yield Say(
        "A typical observed {{ response }} lies about {{ amount }} from the fitted line.",
        1,
        "CA",
        amount=Value(s, study.sample.variables[0].change_unit),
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
