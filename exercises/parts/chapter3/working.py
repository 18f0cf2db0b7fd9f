"""The matrix working, from the totals to the standard errors. No step here asks anything.

A `need_` function makes its result known by the cheapest honest way: it is worked if the question has come that far
or asks for it elsewhere, and is otherwise handed over.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import ceil

from derive.formulas.coefficients import estimate, standard_error, t_ratio
from derive.formulas.multiple import C, X, Y, b, h, se_mean, se_pred, yhat
from derive.formulas.simple import n, y
from derive.printing import name_of
from derive.term import Cov, Matrix, Quantity, Sum, Symbol, Term, Var, sqrt
from exercises.arithmetic.rounding import Rounding, is_exact
from exercises.arithmetic.spans import loosened, point
from exercises.forms.matrices import (
    MOST_WORKED,
    A,
    column,
    decimals_to_carry,
    displayed,
    given_inverse,
    has_totals,
    inverse_of,
    positions,
    spelt,
    weighted,
    xtx_entries,
    xty_entries,
)
from exercises.forms.output import coefficient_rows
from exercises.forms.subsets import prints_sums
from exercises.methods.inference import response_interval
from exercises.working.steps import Ask, Formulas, Grid, Need, Say, State, Step, Totals, Use, Value, Words, Work
from exercises.working.study import Study

WIDEST_TABLE = 9  # columns of squares and products


def add_up(study: Study, sums: Iterable[Term], marks: int = 1) -> Iterator[Step]:
    """Those totals that are not known: by working tables from raw data, or else handed over."""
    unknown = [it for it in dict.fromkeys(sums) if it != n and not study.knows(it)]
    if "raw" not in study.shown:
        yield Use(unknown)
    elif len(unknown) > 2 * WIDEST_TABLE:  # nobody adds up so many by hand
        study.known |= {name_of(it): point(study[it]) for it in unknown}
    elif unknown:
        width = ceil(len(unknown) / ceil(len(unknown) / WIDEST_TABLE))
        for start in range(0, len(unknown), width):
            yield Totals(unknown[start : start + width], 0 if start else marks)


def all_totals(study: Study) -> list[Term]:
    """In the order of a working table: the columns, then squares and products."""
    xtx, xty, first = xtx_entries(study), xty_entries(study), int(study.fit.design.intercept)
    return [*xtx[0] * first, *xty[:first], *(it for row in xtx for it in row), *xty, Sum(y**2)]


def matrices(study: Study, marks: int = 0) -> Iterator[Step]:
    """X'X and X'y, in letters where there is room, and in numbers."""
    tick = "CA" if "raw" in study.shown else "A"  # from the student's own totals
    for label, rows in ((X.T * X, xtx_entries(study)), (X.T * Y, [[it] for it in xty_entries(study)])):
        if len(rows) > MOST_WORKED:
            yield from displayed(study, label, rows)
        elif len(rows[0]) > 3:
            yield Formulas(["{{ label }} = {{ letters }}"], {"label": label, "letters": Matrix(rows)}, marks, tick)
            yield from displayed(study, label, rows)
        else:
            names = {"label": label, "letters": Matrix(rows), "numbers": Value(Matrix(rows))}
            yield Formulas(["{{ label }} = {{ letters }} = {{ numbers }}"], {**names}, marks, tick)


def estimates(study: Study, which: Iterable[int] | None = None, marks: int = 1, asked: bool = True) -> Iterator[Step]:
    """Each row of C times X'y. C and X'y must be known."""
    inverse, xty = inverse_of(study), xty_entries(study)
    yield Say(
        "In ${{ b }} = {{ product }}$, each estimate is a row of {{ C }} times {{ xty }}.",
        marks * asked,
        "M",
        b=b,
        product=C * X.T * Y,
        xty=X.T * Y,
    )
    if study.fit.p > MOST_WORKED:
        study.known |= {estimate(j).name: point(study[estimate(j)]) for j in positions(study)}
        yield from displayed(study, b, [[estimate(j)] for j in positions(study)])
        return
    for j in positions(study) if which is None else which:
        yield Work(estimate(j), marks, inverse.scaled(inverse.row_times(j, xty)), unless_known=not asked)
    if which is None:
        study.shown.add("estimates")


def need_estimates(study: Study, which: Sequence[int]) -> Iterator[Step]:
    missing = [j for j in which if not study.knows(estimate(j))]
    to_work = any(study.hides(estimate(j)) for j in missing) or (study.from_scratch and has_totals(study))
    if missing and to_work and (study.fit.k > 1 or "inverse" in study.shown):
        yield from given_inverse(study)
        yield from add_up(study, [*xty_entries(study), Sum(y**2)])
        yield from estimates(study, missing, asked=False)
    yield Use([estimate(j) for j in missing])


def sse_by_matrices(study: Study, marks: int = 1, asked: bool = True) -> Iterator[Step]:
    """y'y - b'X'y. The difference is small beside its terms, so the estimates must keep more digits than usual."""
    (SSE,), xty, slopes = study.named("SSE"), xty_entries(study), [estimate(j) for j in positions(study)]
    yield from need_estimates(study, positions(study))
    yield from add_up(study, [*xty, Sum(y**2)])
    yty = study.define("yty", spelt(study, Y.T * Y), Sum(y**2), study.judge.yty)
    study.known[yty.name] = study.known[name_of(Sum(y**2))]
    fitted = study.judge.fitted
    explained = study.define("bXy", spelt(study, b.T * X.T * Y), weighted(slopes, xty), float(fitted @ fitted))
    decimals, usual = decimals_to_carry(study), {it.name: study.known[it.name] for it in slopes}
    if coarse := [it for it in slopes if study.places(it) < decimals and not is_exact(study[it], study.places(it))]:
        yield Ask(
            "Keep at least {{ decimals }} decimals in the estimates here, as {{ SSE }} is a small difference of large "
            "numbers.",
            decimals=decimals,
        )
        study.known |= {it.name: loosened(point(study[it]), Rounding(decimals, 0)) for it in coarse}
    if study.fit.p > MOST_WORKED:
        study.known[explained.name] = point(study[explained])
    yield Need(explained, marks and 1)
    study.known |= usual
    yield Work(SSE, marks, yty - explained, unless_known=not asked)


def error_sum(study: Study, marks: int = 1, asked: bool = True) -> Iterator[Step]:
    """SSE, by the shortest way that is open."""
    SSE, SSR, SST, MSE, s, dfE = study.named("SSE SSR SST MSE s dfE")
    df = dfE.definition  # type: ignore[attr-defined]
    if study.knows(SST) and study.knows(SSR):
        yield Work(SSE, marks, SST - SSR, unless_known=not asked)
    elif study.knows(MSE) or study.knows(s):
        yield Work(SSE, marks, df * (MSE if study.knows(MSE) else s**2), unless_known=not asked)
    else:
        yield from sse_by_matrices(study, marks, asked)


def _sse_is_near(study: Study) -> bool:
    SSE, SSR, SST, MSE, s = study.named("SSE SSR SST MSE s")
    in_a_line = any(map(study.knows, (SSE, MSE, s))) or (study.knows(SST) and study.knows(SSR))
    by_matrices = has_totals(study) and (study.from_scratch or "estimates" in study.shown)
    return study.hides(SSE) or ((in_a_line or by_matrices) and not prints_sums(study))


def need_sse(study: Study) -> Iterator[Step]:
    (SSE,) = study.named("SSE")
    if not study.knows(SSE) and _sse_is_near(study):
        yield from error_sum(study, asked=False)
    yield Use([SSE])


def need_mse(study: Study) -> Iterator[Step]:
    MSE, s = study.named("MSE s")
    if not study.knows(MSE) and not study.knows(s) and (study.hides(MSE) or _sse_is_near(study)):
        yield from need_sse(study)
        yield Need(MSE)
    yield Use([MSE])


def total_sum(study: Study) -> Work:
    (SST,) = study.named("SST")
    return Work(SST, 1, Sum(y**2) - Sum(y) ** 2 / n if study.fit.design.intercept else Sum(y**2))


def need_sst(study: Study) -> Iterator[Step]:
    SSE, SSR, SST = study.named("SSE SSR SST")
    if study.knows(SSE) and study.knows(SSR):
        yield Need(SST, by=SSR + SSE)
    elif study.hides(SST) or (has_totals(study) and not prints_sums(study)):
        yield replace(total_sum(study), unless_known=True)
    yield Use([SST])


def need_standard_error(study: Study, j: int, marks: int = 1) -> Iterator[Step]:
    if not study.knows(se := standard_error(j)):
        yield from given_inverse(study)
        yield from need_mse(study)
        yield from inverse_of(study).read(j, j)
        yield Need(se, marks, se.definition, "se")


def covariances(study: Study, marks: int = 0) -> Iterator[Step]:
    """s²C."""
    yield from given_inverse(study)
    yield from need_mse(study)
    MSE, s = study.named("MSE s")
    yield Say(
        "The estimated covariance matrix of {{ b }} is {{ it }}: multiply every entry of {{ C }} by "
        "${{ s }}^2 = {{ MSE }} = {{ value }}$.",
        marks, "M", it=s**2 * C, value=Value(MSE),
    )  # fmt: skip
    first, *rest = displayed(
        study, s**2 * C, [[covariance(study, i, j) for j in positions(study)] for i in positions(study)]
    )
    yield from (replace(first, marks=marks, tick="CA"), *rest)


def covariance(study: Study, i: int, j: int) -> Symbol:
    (MSE,), (i, j), first = study.named("MSE"), sorted((i, j)), positions(study)[0]
    inverse, pair = inverse_of(study), Var(estimate(i)) if i == j else Cov(estimate(i), estimate(j))
    check = study.judge.mse * study.judge.C[i - first, j - first]
    return study.define(f"cov{i}_{j}", spelt(study, pair), inverse.scaled(MSE * inverse.cell(i, j)), check)


def coefficient_table(study: Study) -> Iterator[Step]:
    """Every standard error and t ratio, with a line for each where they are few."""
    for j in positions(study) if study.fit.p <= MOST_WORKED else ():
        yield from need_standard_error(study, j, 0)
        yield Need(t_ratio(j), 0, t_ratio(j).definition)
    study.known = {
        it.name: point(study[it]) for j in positions(study) for it in (standard_error(j), t_ratio(j))
    } | study.known
    yield Grid(
        ["Term", "Estimate", "Standard error", Symbol("t", "t"), Say("$p$-value")], coefficient_rows(study, "Intercept")
    )


def new_row(study: Study) -> list[Term | None]:
    """x0, with None for its leading 1."""
    return [column(study, j).at(0) if j else None for j in positions(study)]


def fitted_at_point(study: Study, marks: int = 1) -> Iterator[Step]:
    if study.fit.p > MOST_WORKED:
        yield State(yhat.at(0), marks, field="yhat")
    elif not study.knows(yhat.at(0)):
        yield from need_estimates(study, positions(study))
        yield Need(yhat.at(0), marks, weighted([estimate(j) for j in positions(study)], new_row(study)), "yhat")


def leverage_at_point(study: Study, marks: int = 1) -> Iterator[Step]:
    """h0 = x0'Cx0, by way of the vector Cx0."""
    if study.knows(h.at(0)):
        return
    yield from given_inverse(study)
    inverse, row, x0 = inverse_of(study), new_row(study), Symbol("x0", r"\mathbf{x}_0")
    names = {"x0": x0, "h0": h.at(0), "form": x0.T * C * x0}
    if study.fit.p > MOST_WORKED:
        yield Say("With {{ x0 }} the new row of {{ X }}, ${{ h0 }} = {{ form }}$.", 0, "M", **names)
        yield State(h.at(0), marks, field="h")
        return
    matrix, scale = (C, 1.0) if inverse.denominator is None else (A, study.check(inverse.denominator))
    yield Formulas(["{{ x0.T }} = {{ row }}"], {"x0": x0, "row": Value(Matrix([[it or 1 for it in row]]), decimals=12)})
    yield Say(r"To find ${{ h0 }} = {{ form }}$, first let $\mathbf{w} = {{ it }}$.", 0, "M", it=matrix * x0, **names)
    checks = study.judge.C @ [study.check(it) if it else 1 for it in row] * scale
    w = [
        study.define(f"w{j}", f"w_{j}", inverse.row_times(j, row), it)
        for j, it in zip(positions(study), checks, strict=True)
    ]
    yield from (Work(entry, 0) for entry in w)
    yield Need(h.at(0), marks, inverse.scaled(weighted(w, row)), "h")


def interval_error(study: Study, se: Quantity) -> Iterator[Step]:
    """`se_mean` or `se_pred`. Output without C comes with the standard error of the fit."""
    if study.knows(se):
        return
    MSE, s = study.named("MSE s")
    if "output" in study.shown and "inverse" not in study.shown:
        if not study.knows(se_mean):
            yield Ask(
                "There the standard error of the fitted value is ${{ se }} = {{ it }}$.", se=se_mean, it=Value(se_mean)
            )
        if se == se_pred:
            yield from () if study.knows(s) else need_mse(study)
            yield Need(se, by=sqrt((MSE if study.knows(MSE) else s**2) + se_mean**2), field="se")
    else:
        yield from leverage_at_point(study)
        yield from need_mse(study)
        yield Need(se, by=se.definition, field="se")


def interval_at_point(study: Study, se: Quantity, alpha: float, subject: Words) -> Iterator[Step]:
    """For the mean or for one new response, as `se` says, at the point that `new_point` has set."""
    yield from interval_error(study, se)
    yield from response_interval(study, se, alpha, subject)
