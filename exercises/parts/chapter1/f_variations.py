"""Other lines through the same data."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Literal

from derive.formulas import origin
from derive.formulas.simple import SSxy, SSy, b0, b1, n, r, x, xbar, y, ybar
from derive.term import Sum, Term, sqrt
from exercises.arithmetic.rounding import rounded
from exercises.catalogue import part
from exercises.dice import Dice
from exercises.fitting.dataset import Column
from exercises.fitting.judge import Judge
from exercises.forms.data import recorded
from exercises.methods.diagnostics.rows import descending
from exercises.working.steps import Ask, Say, Step, Use, Value, Work
from exercises.working.study import Study


@part(1, "sums raw", core=False, must_see=True, shapes=("origin",))
def through_origin(study: Study) -> Iterator[Step]:
    """The slope and its variance when there is no intercept."""
    yield Ask(
        "The model is ${{ y }} = {{ beta1 }} {{ x }} + {{ eps }}$, with no intercept. Find the least-squares estimate "
        "of {{ beta1 }}, and estimate its variance."
    )
    yield Work(origin.b1)
    yield Work(origin.SSE, 1, by=Sum(y**2) - origin.b1 * Sum(x * y))
    yield Say("Only one parameter was fitted, so the error has $n - 1$ degrees of freedom.", 1)
    yield Work(origin.MSE, 1, by=origin.SSE / (n - 1))
    yield Work(study.define("var_b1", r"\hat V(\hat\beta_1)", origin.MSE / Sum(x**2), study.judge.se[0] ** 2), 1)


def _mapped(column: Column, change: Callable[[int, Fraction], Fraction]) -> Column:
    return replace(column, values=tuple(change(row, value) for row, value in enumerate(column.values, 1)))


@part(1, "ss", core=False)
def recode_units(study: Study) -> Iterator[Step]:
    """What rescaling does to the line and to r."""
    scale = study.let("c", "c", study.choices.for_student("scale", [2, 4, 5, 10]))
    shift = study.let("d", "d", study.choices.for_student("shift", [5, 10, 20, 50]))
    design = study.fit.design
    stretched = _mapped(design.predictors[0], lambda _, value: value * study[scale])
    recoded = Judge(
        replace(
            design, response=_mapped(design.response, lambda _, value: value + study[shift]), predictors=(stretched,)
        )
    )
    yield Ask(
        "The data are recoded as $x^* = cx$ and $y^* = y + d$, with $c = {{ scale }}$ and $d = {{ shift }}$. Without "
        "fitting again, give the slope and intercept of the line of $y^*$ on $x^*$. What happens to $r$?",
        scale=Value(scale),
        shift=Value(shift),
    )
    yield Work(study.define("b1_new", r"\hat\beta_1^*", b1 / scale, recoded.b[1]), 1)
    yield Work(study.define("b0_new", r"\hat\beta_0^*", b0 + shift, recoded.b[0]), 1)
    yield Say("$r$ is unchanged: a shift leaves the deviations alone, and a positive factor cancels.", 1)


def refit(study: Study, row: int, corrected: Term | None = None) -> Iterator[Step]:
    """Amend the totals for a row whose y is corrected, or else which is dropped, and fit the line again.

    The new estimates are named b0_new and b1_new.
    """
    design, xi, yi = study.fit.design, x.at(row), y.at(row)
    if corrected is None:
        new = Judge(design.without(row))
        amended = [Sum(x) - xi, Sum(y) - yi, Sum(x**2) - xi**2, Sum(x * y) - xi * yi]
    else:
        response = _mapped(design.response, lambda i, value: study[corrected] if i == row else value)
        new = Judge(replace(design, response=response))
        amended = [Sum(x), Sum(y) - yi + corrected, Sum(x**2), Sum(x * y) + xi * (corrected - yi)]
    totals: list[Term] = []
    checks = (new.x.sum(), new.y.sum(), new.x @ new.x, new.x @ new.y)
    for name, formula, check in zip(("x", "y", "x^2", "xy"), amended, checks, strict=True):
        if formula.op == "sum":
            totals.append(formula)
            continue
        totals.append(
            amended_total := study.define(f"sum_{name.replace('^', '')}_new", rf"T_{{{name}}}", formula, check)
        )
        yield Work(amended_total, 1 if corrected is not None or name in ("x^2", "xy") else 0)
    tx, ty, txx, txy = totals
    count = n - 1 if corrected is None else n
    slope = study.define("b1_new", r"\hat\beta_1^*", (txy - tx * ty / count) / (txx - tx**2 / count), new.b[1])
    yield Work(slope)
    yield Work(study.define("b0_new", r"\hat\beta_0^*", (ty - slope * tx) / count, new.b[0]), 1)


def _near_the_line(study: Study, row: int, dice: Dice) -> str:
    """A response for the row, written as the others are, and within their range."""
    values, decimals = study.fit.design.response.values, len(recorded(study)[-1][0].text.partition(".")[2])
    near = study.fit.fitted[row - 1] + study.fit.e[row - 1] * dice.integer(-4, 2) / 10
    value = rounded(min(max(near, min(values)), max(values)), decimals).value
    return str(value if value != values[row - 1] else value + Fraction(1 if value < max(values) else -1, 10**decimals))


@part(1, "sums", core=False)
def correct_a_record(study: Study, change: Literal["corrected", "dropped"] = "corrected") -> Iterator[Step]:
    """Amend the sums for a wrong or dropped row, and fit again."""
    row = study.choices.drawn("wrong record", lambda _: descending(abs(study.judge.e))[0])  # the one that fits worst
    right = Fraction(study.choices.drawn("right record", lambda dice: _near_the_line(study, row, dice)))
    corrected = study.let("y_new", "y^*", right) if change == "corrected" else None
    yield Ask(
        "Observation {{ row }} was recorded as ${{ x.at(row) }} = {{ old_x }}$, ${{ y.at(row) }} = {{ old_y }}$. "
        "{% if new_y %}Its $y$ should have been $y^* = {{ new_y }}$.{% else %}It came from another study, and must be "
        "dropped.{% endif %} Amend the totals, and find the new slope and intercept.",
        row=row, old_x=Value(x.at(row)), old_y=Value(y.at(row)), new_y=corrected and Value(corrected),
    )  # fmt: skip
    yield Say("Write $T$ for an amended total.")
    yield from refit(study, row, corrected)


@part(1, "ss", core=False)
def reverse_regression(study: Study) -> Iterator[Step]:
    """The line of x on y, and r from the two slopes."""
    design = study.fit.design
    reverse = Judge(replace(design, response=design.predictors[0], predictors=(design.response,)))
    yield Ask(
        r"Find the least-squares line $\hat x = d_0 + d_1 y$ for predicting the {{ predictor }} from the "
        "{{ response }}. Obtain $r$ from the slopes of the two lines, and say where the lines cross."
    )
    yield Work(slope := study.define("d1", "d_1", SSxy / SSy, reverse.b[1]), 1)
    yield Work(study.define("d0", "d_0", xbar - slope * ybar, reverse.b[0]), 1)
    yield Use([b1])
    yield Work(r, 1, by=-sqrt(b1 * slope) if study[b1] < 0 else sqrt(b1 * slope))
    yield Say(
        "Both lines pass through the means, so they cross at $({{ a }}{{ comma }}{{ b }})$.",
        1,
        a=Value(xbar),
        b=Value(ybar),
    )
