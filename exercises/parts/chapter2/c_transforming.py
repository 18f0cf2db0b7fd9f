"""A curve that logarithms make straight."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from derive.evaluate import EXACT
from derive.formulas.simple import n
from derive.printing import name_of
from derive.term import Sum, Symbol, Term, exp, ln
from exercises import model
from exercises.arithmetic.rounding import rounded
from exercises.arithmetic.spans import loosened, point
from exercises.catalogue import CURVES, part
from exercises.errors import InputError
from exercises.fitting.dataset import Column, Design
from exercises.fitting.fit import Fit
from exercises.fitting.judge import Judge
from exercises.forms.data import stated
from exercises.methods.points import new_point
from exercises.working.steps import Ask, Cell, Grid, Remark, Say, Step, Value, Work
from exercises.working.study import Study
from exercises.working.tabulation import column_cells, excerpt

LOG_DECIMALS = 3
V = Symbol("v", "v", "i")


def _recorded(study: Study, name: str, logged: bool) -> Column:
    """A variable of the data. Its logarithms are rounded as the question directs, so that their totals are exact."""
    try:
        values = tuple(map(Fraction, study.sample.dataset.data[name]))
    except ValueError:
        raise InputError(f'transform-and-fit needs numbers, and "{name}" holds text. Leave that part out.') from None
    if logged and min(values) <= 0:
        raise InputError(f'transform-and-fit takes the logarithm of "{name}", so all its values must be positive.')
    column = Column(name, tuple(rounded(EXACT["ln"](it), LOG_DECIMALS).value for it in values) if logged else values)
    study.require(len(set(column.values)) > 1, "the logarithms would all be equal")
    return column


def _totals(study: Study, straightened: Design, u: Symbol) -> list[Term]:
    fits: dict[type, Any] = {Fit: Fit(straightened), Judge: Judge(straightened)}
    totals: dict[Term, Callable[[Any], Any]] = {
        Sum(u): lambda fit: fits[type(fit)].xtx[0][1],
        Sum(V): lambda fit: fits[type(fit)].xty[0],
        Sum(u**2): lambda fit: fits[type(fit)].xtx[1][1],
        Sum(u * V): lambda fit: fits[type(fit)].xty[1],
    }
    for total, of in totals.items():
        study.measure(name_of(total), "", of)
    return list(totals)


def _working(study: Study, straightened: Design, u: Symbol, totals: list[Term]) -> Grid:
    """Once it is made, its totals are known."""
    us, vs = straightened.predictors[0].values, straightened.response.values
    columns = [us, vs, [a * a for a in us], [a * b for a, b in zip(us, vs, strict=True)]]
    cells = zip(*(column_cells(study, column) for column in columns), strict=True)
    rows: list[list[Cell]] = [[i, *row] for i, row in enumerate(cells, 1)]
    study.known |= {name_of(total): loosened(point(study[total]), study.course.rounding) for total in totals}
    return Grid([Symbol("i", "i"), u, V, u**2, u * V], excerpt(rows), foot=["Total", *map(Value, totals)], marks=2)


@part(2, "raw sums", core=False, shapes=CURVES)
def transform_and_fit(study: Study, curve: Literal["exponential", "power"] | None = None) -> Iterator[Step]:
    """Linearise a curve, fit it, and predict on the original scale."""
    design, (response, (predictor, *_)) = study.fit.design, model.variables(study.sample.dataset)
    is_power = curve == "power" if curve else design.predictors[0].name.startswith("log(")
    straightened = Design(_recorded(study, response, True), (_recorded(study, predictor, is_power),))
    # Where the sheet's x and y are already transformed, the variables as recorded need other letters.
    as_recorded = study.sample.is_lettered or (design.response.name, design.predictors[0].name) == (response, predictor)
    X, Y = (Symbol(letter, letter) for letter in ("xy" if as_recorded else "XY"))
    u, when = Symbol("lnx", "u", "i") if is_power else Symbol("u", X.tex, "i"), new_point(study)
    at = study.let("x_new", f"{X.tex}_0", Fraction((study.at or study.choices.made["at"])[0]))
    if is_power and study[at] <= 0:
        raise InputError("at must be positive, for transform-and-fit to take its logarithm.")
    totals = _totals(study, straightened, u)
    by_hand = as_recorded and study.given == "raw"
    yield Ask(
        "The {{ story.response }} ({{ Y }}) is thought to follow the {{ story.predictors[0] }} ({{ X }}) along the "
        "curve {% if is_power %}${{ Y }} = a {{ X }}^b${% else %}${{ Y }} = a e^{b {{ X }}}${% endif %}. Show that "
        r"$v = \ln {{ Y }}$ is then linear in {% if is_power %}$u = \ln {{ X }}${% else %}{{ X }}{% endif %}. Estimate "
        "$a$ and $b$ by least squares, {% if by_hand %}rounding the logarithms of the data to {{ decimals }} decimals"
        "{% else %}from the totals below{% endif %}. Then predict the {{ story.response }} for a single {{ case }} "
        "{{ when }}.",
        story=study.story, X=X, Y=Y, is_power=is_power, by_hand=by_hand, decimals=LOG_DECIMALS, when=when,
    )  # fmt: skip
    yield Say(
        r"Taking logarithms gives $v = \ln a + b {{ u }}$, a straight line with intercept $\ln a$ and slope $b$.",
        2,
        u=u.at(None),
    )
    if by_hand:
        yield _working(study, straightened, u, totals)
        yield Remark("One tick is for the logarithms, and one for the totals.")
    else:
        yield stated(*totals)
    yield from _fit_and_predict(study, Judge(straightened), totals, ln(at) if is_power else at)


def _fit_and_predict(study: Study, judge: Judge, totals: list[Term], at: Term) -> Iterator[Step]:
    su, sv, suu, suv = totals
    slope = study.define("b_hat", r"\hat b", (suv - su * sv / n) / (suu - su**2 / n), judge.b[1])
    intercept = study.define("ln_a", r"\ln \hat a", (sv - slope * su) / n, judge.b[0])
    scale = study.define("a_hat", r"\hat a", exp(intercept), np.exp(judge.b[0]))
    logged = study.define("vhat", r"\hat v_0", intercept + slope * at, judge.predict([study[at]]))
    predicted = study.define("prediction", r"\text{prediction}", exp(logged), np.exp(study.check(logged)))
    yield from (Work(slope), Work(intercept, 1), Work(scale, 1), Work(logged, 1))
    yield Work(predicted, 1, unit=study.story.response.unit)
    yield Remark("Transformed back, the prediction estimates the median response, which lies a little below the mean.")
