"""The model in matrices, and its estimates."""

from collections.abc import Iterator

from derive.formulas.multiple import X, Y
from derive.formulas.simple import n, y, ybar
from derive.term import Sum
from exercises.catalogue import part
from exercises.forms.matrices import given_inverse, the_model, xtx_entries, xty_entries
from exercises.inference import fitted_equation
from exercises.parts.chapter3.working import add_up, all_totals, estimates, matrices
from exercises.steps import Ask, Formulas, Say, State, Step, Value, Work
from exercises.study import Study


@part(3, "raw sums", must_see=True)
def build_xtx(study: Study) -> Iterator[Step]:
    """Form X'X and X'y, and read totals off them."""
    yield from the_model(study)
    yield Ask(
        "Form {{ xtx }}, {{ xty }} and {{ yty }}. Which entries hold the sample size and the total {{ response }}? "
        "Use them to find {{ ybar }}.",
        xtx=X.T * X, xty=X.T * Y, yty=Y.T * Y,
    )  # fmt: skip
    yield from add_up(study, all_totals(study))
    if study.given == "raw":
        yield from (State(xtx_entries(study)[1][-1], field="xtx"), State(xty_entries(study)[1], field="xty"))
    yield from matrices(study, 1)
    names = {"yty": Y.T * Y, "sum": Sum(y**2), "value": Value(Sum(y**2))}
    yield Formulas(["{{ yty }} = {{ sum }} = {{ value }}"], {**names}, int(study.given != "raw"))
    yield Say(
        "The first column of {{ X }} is all ones, so {{ xtx }} begins with $n$ and {{ xty }} with {{ total }}.",
        xtx=X.T * X, xty=X.T * Y, total=Sum(y),
    )  # fmt: skip
    yield Work(ybar, 1, Sum(y) / n, unit=study.sample.variables[0].unit)


@part(3, "xtx-inv raw")
def estimate_coefficients(study: Study) -> Iterator[Step]:
    """The least-squares estimates and the fitted equation."""
    yield from given_inverse(study)
    yield Ask("Calculate the least-squares estimates {{ b }}, and write down the fitted equation.")
    yield from add_up(study, [*xty_entries(study), *[Sum(y**2)] * (study.given == "raw" and len(study.parts) > 1)])
    yield from estimates(study)
    yield Say("The fitted equation is {{ equation }}.", 1, "CA", equation=fitted_equation(study))
