"""The model in matrices, and its estimates."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derive.formulas.coefficients import estimate, parameter, predictor
from derive.formulas.matrix import errors
from derive.formulas.multiple import X, Y, beta
from derive.formulas.simple import SSx, SSxy, b0, b1, eps, n, x, y, ybar
from derive.term import E, Index, Matrix, Operand, Quantity, Sum, Symbol, Term, Var, inv
from exercises.catalogue import LINES, part
from exercises.errors import InputError
from exercises.forms.matrices import (
    MOST_WORKED,
    column,
    given_inverse,
    inverse_of,
    inverted,
    positions,
    the_model,
    xty_entries,
)
from exercises.methods.inference import fitted_equation
from exercises.parts.chapter3.working import add_up, all_totals, estimates, matrices
from exercises.working.steps import Ask, Formulas, Need, Remark, Say, Step, Value, Work
from exercises.working.study import Study
from exercises.working.tabulation import column_cells

DOWN, ALONG = Symbol("down", r"\vdots"), Symbol("along", r"\cdots")


def _written_out(rows: Sequence[Sequence[Operand]], most: int = 12) -> Term:
    """A matrix, with dots for the middle of a long or a wide one."""
    if len(rows[0]) > MOST_WORKED:
        rows = [[*row[:3], ALONG, row[-1]] for row in rows]
    return Matrix(rows if len(rows) <= most else [*rows[:2], [DOWN] * len(rows[0]), rows[-1]])


@part(3, "raw none", "recall", predictors=(1, 6))
def matrix_model(study: Study) -> Iterator[Step]:
    """The model in matrices, with their sizes and the assumptions."""
    fit, with_data = study.fit, "raw" in study.shown
    rows: list[Index] = [*range(1, fit.n), fit.n if with_data else "n"]
    yield from the_model(study)
    yield Ask(
        "Write the model in matrix form. Set out each matrix{% if with_data %} for these data{% endif %}, give its "
        "size, and state the assumptions about the errors in matrix notation.",
        with_data=with_data,
    )
    columns: list[Sequence[Operand]] = [
        column_cells(study, data.values) if with_data else [letter.at(i) for i in rows]
        for letter, data in zip(
            (y, *(column(study, j) for j in positions(study)[1:])),
            (fit.design.response, *fit.design.predictors),
            strict=True,
        )
    ]
    most = 12 if with_data else 4
    written = [
        (Y, _written_out([[it] for it in columns[0]], most)),
        (X, _written_out([[1, *row] for row in zip(*columns[1:], strict=True)], most)),
        (beta, _written_out([[parameter(j)] for j in positions(study)], MOST_WORKED)),
        (errors, _written_out([[eps.at(i)] for i in rows], 4)),
    ]
    yield Formulas(["{{ Y }} = {{ X }} {{ beta }} + {{ errors }}"], {"errors": errors}, 1)
    yield Formulas([f"{{{{ it[{i}][0] }}}} = {{{{ it[{i}][1] }}}}" for i in range(4)], {"it": written}, 2)
    yield Remark("One tick is for {{ X }}, with its column of ones, and one for the three vectors.")
    yield Say(
        r"{{ Y }} and {{ errors }} are ${{ fit.n }} \times 1$, {{ X }} is ${{ fit.n }} \times {{ fit.p }}$, and "
        r"{{ beta }} is ${{ fit.p }} \times 1$.",
        1,
        errors=errors,
    )
    yield Say(
        r"${{ mean }} = \mathbf{0}$ and ${{ variance }} = {{ sigma }}^2 \mathbf{I}$: the errors have mean zero and a "
        "common variance, and are uncorrelated.",
        1,
        mean=E(errors),
        variance=Var(errors),
    )
    yield Say(
        r"For tests and intervals they are also normal: ${{ it }} \sim N(\mathbf{0}, {{ sigma }}^2 \mathbf{I})$.",
        1,
        it=errors,
    )


@part(3, "raw sums", must_see=True, predictors=(1, 6))
def build_xtx(study: Study) -> Iterator[Step]:
    """Form X'X and X'y, and read totals off them."""
    yield from the_model(study)
    yield Ask(
        "Form {{ xtx }}, {{ xty }} and {{ yty }}. Which entries hold $n$ and {{ total }}? Use them to find {{ ybar }}.",
        xtx=X.T * X, xty=X.T * Y, yty=Y.T * Y, total=Sum(y),
    )  # fmt: skip
    yield from add_up(study, all_totals(study))
    yield from matrices(study, 1)
    names = {"yty": Y.T * Y, "sum": Sum(y**2), "value": Value(Sum(y**2))}
    yield Formulas(["{{ yty }} = {{ sum }} = {{ value }}"], {**names}, 1, "CA" if "raw" in study.shown else "A")
    yield Say(
        "The first column of {{ X }} is all ones, so {{ xtx }} begins with $n$ and {{ xty }} with {{ total }}.",
        1, xtx=X.T * X, xty=X.T * Y, total=Sum(y),
    )  # fmt: skip
    yield Work(ybar, 1, Sum(y) / n, unit=study.sample.variables[0].unit)


@part(3, "raw sums", must_see=True, predictors=(1, 1), shapes=LINES)
def simple_by_matrices(study: Study) -> Iterator[Step]:
    """Fit a straight line by inverting X'X, and match the slope's usual formula."""
    yield from the_model(study)
    yield Ask(
        "Invert {{ xtx }}, and so find ${{ b }} = {{ product }}$. Confirm that the slope agrees with "
        "${{ SSxy }}/{{ SSx }}$.",
        xtx=X.T * X,
        product=inv(X.T * X) * X.T * Y,
    )
    yield from add_up(study, all_totals(study))
    yield from matrices(study, int("build-xtx" not in study.parts))
    yield from (replace(it, tick="CA") if isinstance(it, Formulas) else it for it in inverted(study, 1))
    determinant = inverse_of(study).scaled
    yield Work(b0, 1, determinant(Sum(x**2) * Sum(y) - Sum(x) * Sum(x * y)))
    yield Work(b1, 1, determinant(-Sum(x) * Sum(y) + n * Sum(x * y)))
    study.shown.add("estimates")
    yield from (Need(SSxy, 0), Need(SSx, 0))
    yield Work(study.define("slope", r"\text{slope}", SSxy / SSx, study.judge.b[1]), 1)
    yield Say("The two agree, and the fitted line is {{ line }}.", line=fitted_equation(study))


def _corrected(study: Study, i: int, j: int) -> Quantity:
    """A sum of products about the means. The response is 0."""
    a, b = predictor(i), predictor(j) if j else y
    formula = Sum(a**2) - Sum(a) ** 2 / n if i == j else Sum(a * b) - Sum(a) * Sum(b) / n
    return study.define(f"S{i}{j or 'y'}", f"S_{{{i}{j or 'y'}}}", formula, study.judge.scatter[i - 1, j - 1])


def _centred_estimates(study: Study) -> Iterator[Step]:
    """With two predictors, centring leaves only a 2×2 matrix to invert."""
    S11, S12, S22, S1y, S2y = sums = [_corrected(study, *pair) for pair in ((1, 1), (1, 2), (2, 2), (1, 0), (2, 0))]
    yield from add_up(study, all_totals(study))
    yield from (Work(it, 0) for it in sums)
    slopes, names = Matrix([[estimate(1)], [estimate(2)]]), {"S": Matrix([[S11, S12], [S12, S22]])}
    names |= {"slopes": slopes, "right": Matrix([[S1y], [S2y]])}
    yield Formulas(["{{ slopes }} = {{ S }}^{-1} {{ right }}"], {**names}, 1, "M")
    yield Work(estimate(1), 1, (S22 * S1y - S12 * S2y) / (S11 * S22 - S12**2))
    yield Work(estimate(2), 1, (S11 * S2y - S12 * S1y) / (S11 * S22 - S12**2))
    yield Work(estimate(0), 1, (Sum(y) - estimate(1) * Sum(predictor(1)) - estimate(2) * Sum(predictor(2))) / n)
    study.shown.add("estimates")


@part(3, "xtx-inv raw sums", predictors=(1, 6))
def estimate_coefficients(study: Study, invert: bool | None = None) -> Iterator[Step]:
    """The least-squares estimates and the fitted equation."""
    can_invert = study.fit.k == 2 and "inverse" not in study.shown
    if invert and not can_invert:
        raise InputError(
            'invert needs two predictors, and given = "raw" or "sums", so that the inverse is not printed.'
        )
    if can_invert and (study.from_scratch if invert is None else invert):
        yield from the_model(study)
        yield Ask(
            r"Take the sums of squares and products about the means, so that only a $2 \times 2$ matrix need be "
            "inverted. Hence find the least-squares estimates, and write down the fitted equation."
        )
        yield from _centred_estimates(study)
    else:
        yield from given_inverse(study)
        yield Ask("Calculate the least-squares estimates {{ b }}, and write down the fitted equation.")
        yield from add_up(study, [*xty_entries(study), *[Sum(y**2)] * ("raw" in study.shown and len(study.parts) > 1)])
        yield from estimates(study)
    yield Say("The fitted equation is {{ equation }}.", 1, "CA", equation=fitted_equation(study))
