"""Plots that check a fit with several predictors."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from derive.formulas.coefficients import estimate, t_ratio
from derive.term import Symbol, total
from exercises.catalogue import part
from exercises.generate.effects import STRONG, WEAK
from exercises.methods import diagnostic_plots as plots
from exercises.methods.diagnostics.readings import READINGS, hints, is_plain, normality, stray_tails
from exercises.methods.diagnostics.rows import checked_predictor, descending, folded
from exercises.methods.inference import p_value
from exercises.working.steps import Ask, Cell, Draw, OnSheet, Remark, Say, Step, Value, Work
from exercises.working.study import Study
from exercises.working.tabulation import MOST_ROWS

LAST_ROWS = 2  # whose products the student adds


def _most_curved(study: Study) -> int:
    """The predictor against which the residuals curve most, or 0 for the fitted values."""
    judge = study.judge
    axes = [judge.fitted, *judge.X[:, -judge.k :].T]
    squares = [(square := (axis - axis.mean()) ** 2) - square.mean() for axis in axes]
    bends = np.array([abs(judge.e @ square) / (np.linalg.norm(square) or 1) for square in squares])
    bends[0] *= 1.25  # the usual plot is kept unless another is clearly better
    return descending(bends)[0] - 1


@part(4, "plot", "interpretation", shows=("curvature", "funnel", "skewed", "drift", "clean"))
def multiple_residual_plots(study: Study) -> Iterator[Step]:
    """Judge a panel of residual plots, one assumption each."""
    curved, fanned, drifting = (is_plain(study, pattern) for pattern in ("curvature", "funnel", "drift"))
    judge, first = study.judge, plots.residuals_against(study, _most_curved(study) if curved else 0)
    panel = [first, plots.residual_sizes(study), plots.normal_scores(study), plots.residuals_in_order(study)]
    yield Ask(
        "These plots come from the regression of $y$ on {{ letters }}, with the observations numbered in the order in "
        "which they were made. For each plot, name the one assumption that it checks best, and say with a reason "
        "whether that assumption appears to hold.",
        letters=list(study.sample.letters),
    )
    yield OnSheet(Draw(plots.titled(panel)))

    def failed(pattern: str) -> str:
        return f"{READINGS[pattern].look} {READINGS[pattern].meaning}"

    yield Say("Plot A checks linearity: that the errors have mean zero everywhere.", 1)
    yield Say(failed("curvature") if curved else "The residuals follow no curve, so a linear mean is reasonable.", 1)
    yield Remark(
        "Plot A {% if fanned %}plainly shows a funnel too{% else %}shows the spread too{% endif %}. Also accept for "
        "both marks that it checks constant variance, with the verdict given for Plot B.",
        fanned=fanned,
    )
    yield Say("Plot B checks that the errors have constant variance.", 1)
    yield Say(
        "The size of the residuals {{ way }} as the fitted value rises, so the variance is not constant."
        if fanned
        else "The size of the residuals has no steady trend, so constant variance is reasonable.",
        1,
        way="grows" if abs(judge.e) @ (judge.fitted - judge.fitted.mean()) > 0 else "shrinks",
    )
    yield Say("Plot C checks that the errors are normal.", 1)
    look, meaning = normality(study)
    yield Say("{{ look }} {{ meaning }}", 1, look=look, meaning=meaning)
    yield from stray_tails(study)
    yield Say("Plot D checks that the errors are independent.", 1)
    yield Say(failed("drift") if drifting else "There is no trend and no long run, so independence is reasonable.", 1)
    yield from hints(study, "curvature", "funnel", "skewed", "drift")


def _slope_of_residuals(study: Study, j: int) -> Iterator[Step]:
    count, rest = study.fit.n, [other for other in range(1, study.fit.k + 1) if other != j]
    columns = {type(fit): (fit.explaining(j).e, fit.using(rest).e) for fit in (study.fit, study.judge)}
    done = count - LAST_ROWS

    def entry(column: int, i: int) -> Symbol:
        letter = "uv"[column]
        return study.measure(f"{letter}{i}", f"{letter}_{{{i}}}", lambda fit: columns[type(fit)][column][i - 1])

    def product_sum(column: int, tex: str) -> tuple[Symbol, Symbol]:
        """Of u with a column: over the first rows, and over them all."""

        def over(fit: Any, rows: int) -> Any:
            return sum(columns[type(fit)][0][i] * columns[type(fit)][column][i] for i in range(rows))

        start = study.measure("PQ"[column], "PQ"[column], lambda fit: over(fit, done))
        last = [entry(0, i) * entry(1, i) if column else entry(0, i) ** 2 for i in range(done + 1, count + 1)]
        return start, study.define(
            f"sum_u{'uv'[column]}", rf"\sum {tex}", total([start, *last]), over(study.judge, count)
        )

    (P, squares), (Q, products) = product_sum(0, "u^2"), product_sum(1, "uv")
    shown = range(1 if count <= MOST_ROWS else done + 1, count + 1)
    rows: list[list[Cell]] = [[i, Value(entry(0, i)), Value(entry(1, i))] for i in shown]
    yield Ask(
        "The table gives the residuals $u$ of {{ letter }}, and $v$ of $y$, when each is regressed on {{ rest }}. Over "
        "the first {{ done }} rows the values of $u^2$ add up to $P = {{ P }}$, and those of $uv$ to $Q = {{ Q }}$. "
        "Find the slope of the added-variable plot of $v$ against $u$, and say which quantity it is in the full "
        "regression.",
        letter=study.sample.letters[j - 1], rest=[study.sample.letters[i - 1] for i in rest],
        done=done, P=Value(P), Q=Value(Q),
    )  # fmt: skip
    yield OnSheet(folded([Symbol(letter, letter) for letter in "iuv"], rows))
    yield from (Work(squares, 1), Work(products, 1))
    yield Say("Both columns have mean zero, so the line passes through the origin.")
    yield Work(study.define("slope", r"\text{slope}", products / squares, study.judge.b[j]))


def _p_value(study: Study, j: int) -> float:
    return p_value(study, "t", t_ratio(j), "two", study.fit.df)


def _is_borderline(study: Study, j: int) -> bool:
    return STRONG < _p_value(study, j) < WEAK


def _read_added_variable(study: Study, j: int) -> Iterator[Step]:
    letter = study.sample.letters[j - 1]
    yield Ask(
        "This is the added-variable plot for the {{ it }} ({{ letter }}). What is plotted on its axes? Does it suggest "
        "that {{ letter }} belongs in the model? Which quantity in the full regression is the slope of its line?",
        it=study.sample.variables[j],
        letter=letter,
    )
    yield OnSheet(Draw([plots.added_variable(study, j)]))
    yield Say(
        "The vertical axis has the residuals of $y$, and the horizontal axis those of {{ letter }}, when each is "
        "regressed on the rest of the predictors.",
        2,
        letter=letter,
    )
    yield Say(
        "{% if clear %}The points follow a clear {{ way }} trend, so {{ letter }} explains something that the rest do "
        "not, and belongs in the model.{% else %}The trend is slight beside the scatter, so {{ letter }} adds little "
        "to the rest.{% endif %}",
        1,
        clear=_p_value(study, j) < study.course.alpha,
        way="rising" if study[estimate(j)] > 0 else "falling",
        letter=letter,
    )
    if _is_borderline(study, j):
        study.require(False, "the added-variable plot would be hard to read")
        yield Remark("The trend is borderline: accept either verdict, with a reason.")


@part(
    4,
    "plot cases",
    "interpretation",
    core=False,
    shapes=("linear", "indicator"),
    shows=("significant", "idle-predictor"),
)
def added_variable_plot(study: Study, predictor: int | None = None) -> Iterator[Step]:
    """Read an added-variable plot, or find its slope."""
    every = range(1, study.fit.k + 1)
    clear = [j for j in every if not _is_borderline(study, j)]
    j = checked_predictor(study, predictor, study.choices.for_student("added variable", clear or every))
    yield from (_slope_of_residuals if study.given == "cases" else _read_added_variable)(study, j)
    yield Say(
        "The slope is {{ estimate }}, the coefficient of {{ letter }} in the regression on all the predictors.",
        1,
        estimate=estimate(j),
        letter=study.sample.letters[j - 1],
    )
