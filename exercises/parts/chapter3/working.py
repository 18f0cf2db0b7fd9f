"""The matrix working, from the totals to the standard errors. No step here asks anything.

A `need_` function makes its result known by the cheapest honest way: it is worked if the question has come that far
or asks for it elsewhere, and is otherwise handed over.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import ceil

from derive.formulas.coefficients import estimate, standard_error
from derive.formulas.multiple import C, X, Y, b
from derive.formulas.simple import n, y
from derive.printing import name_of
from derive.term import Matrix, Sum, Term
from exercises.forms.matrices import (
    MOST_WORKED,
    decimals_to_carry,
    displayed,
    given_inverse,
    inverse_of,
    positions,
    spelt,
    weighted,
    xtx_entries,
    xty_entries,
)
from exercises.rounding import Rounding, is_exact
from exercises.spans import loosened, point
from exercises.steps import Ask, Formulas, Need, Say, Step, Totals, Use, Value, Work
from exercises.study import Study

WIDEST_TABLE = 9  # columns of squares and products


def add_up(study: Study, sums: Iterable[Term], marks: int = 1) -> Iterator[Step]:
    """Those totals that are not known: by working tables from raw data, or else handed over."""
    unknown = [it for it in dict.fromkeys(sums) if it != n and not study.knows(it)]
    if "raw" not in study.shown:
        yield Use(unknown)
    elif study.fit.p > MOST_WORKED:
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
    for label, rows in ((X.T * X, xtx_entries(study)), (X.T * Y, [[it] for it in xty_entries(study)])):
        if len(rows) > MOST_WORKED:
            yield from displayed(study, label, rows)
        elif len(rows[0]) > 3:
            yield Formulas(["{{ label }} = {{ letters }}"], {"label": label, "letters": Matrix(rows)}, marks)
            yield from displayed(study, label, rows)
        else:
            names = {"label": label, "letters": Matrix(rows), "numbers": Value(Matrix(rows))}
            yield Formulas(["{{ label }} = {{ letters }} = {{ numbers }}"], {**names}, marks)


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


def has_totals(study: Study) -> bool:
    return bool(study.shown & {"raw", "sums", "xtx-inv"})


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
    explained = study.define("bXy", spelt(study, b.T * X.T * Y), weighted(slopes, xty), fitted @ fitted)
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
    return in_a_line or study.hides(SSE) or (has_totals(study) and (study.from_scratch or "estimates" in study.shown))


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
    elif has_totals(study) or study.hides(SST):
        yield replace(total_sum(study), unless_known=True)
    yield Use([SST])


def need_standard_error(study: Study, j: int, field: str = "se") -> Iterator[Step]:
    if not study.knows(se := standard_error(j)):
        yield from given_inverse(study)
        yield from need_mse(study)
        yield from inverse_of(study).read(j, j)
        yield Need(se, by=se.definition, field=field)
