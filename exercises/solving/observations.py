"""The worked solution's diagnostics: a table by observation, the plots, and the most influential row in full."""

from collections.abc import Iterator
from fractions import Fraction

from derive.formulas import diagnostics
from derive.formulas.simple import e, h, y, yhat
from derive.term import Symbol
from exercises.generate import diagnose
from exercises.methods import diagnostic_plots as drawn
from exercises.solving import Problem
from exercises.solving.summary import UNDEFINED
from exercises.working.steps import Cell, Draw, Formulas, Grid, Say, Step, Work
from exercises.working.study import Study
from exercises.working.tabulation import MOST_ROWS, column_cells

SCALED = (diagnostics.studentized, diagnostics.studentized_deleted, diagnostics.cooks)
PATTERNS = {
    "curvature": "a curve that the model misses",
    "funnel": "a spread that changes with the fitted value",
    "skewed": "skewed errors",
    "drift": "a drift with the order of the rows, which matters if that is time order",
    "outlier": "an outlying response",
    "high-leverage": "a point of high leverage",
    "influential": "an influential point",
    "collinearity": "collinear predictors",
}


def _by_influence(problem: Problem) -> list[int]:
    """Rows from 0. One whose distance is undefined decides the fit alone, so it comes first."""
    distances = problem.analysis.cooks_distance
    return sorted(range(len(distances)), key=lambda i: (distances[i] is not None, -float(distances[i] or 0)))


def _table(problem: Problem, study: Study) -> Grid:
    found, is_long = problem.analysis, study.fit.n > MOST_ROWS
    rows = sorted(_by_influence(problem)[: 15 if is_long else None])
    columns = [study.fit.design.response.values, found.fitted, found.residuals, found.leverage]
    scaled = [found.studentized_residuals, found.deleted_studentized_residuals, found.cooks_distance]
    cells: list[list[Cell]] = [[i + 1 for i in rows]]
    if in_file := problem.left_out and problem.row_numbers:
        cells.append([in_file[i] for i in rows])
    for column in (*columns, *scaled):
        values = [column[i] for i in rows]
        digits = column_cells(study, [value or Fraction(0) for value in values])
        cells.append([UNDEFINED if value is None else cell for value, cell in zip(values, digits, strict=True)])
    caption = f"The {len(rows)} observations with the largest Cook's distance" * is_long
    return Grid(
        [Symbol("i", "i"), *["Data row"] * bool(in_file), y, yhat, e, h, *SCALED],
        list(zip(*cells, strict=True)),
        caption=caption,
    )


def _plots(problem: Problem, study: Study) -> Iterator[Step]:
    found = problem.analysis
    if not found.sse:
        return
    residuals = drawn.residuals_against(study, 1 if study.fit.k == 1 else 0)
    panel = [residuals, drawn.normal_scores(study), drawn.leverages(study)]
    yield Draw(
        panel + [drawn.cooks_distance(study)] * (None not in found.cooks_distance) if study.fit.k else panel[1:2]
    )
    seen = diagnose(study.judge)
    yield Say(
        "{% if seen %}The numbers plainly show {{ seen }}. Look into this before relying on the tests."
        "{% if row %} Begin with observation {{ row }}, which has most influence.{% endif %}{% else %}No "
        "curve, funnel, skew or stray point is plain in the numbers, though a small sample can hide one.{% endif %}",
        row=seen & {"outlier", "influential"} and _by_influence(problem)[0] + 1,
        seen=[words for pattern, words in PATTERNS.items() if pattern in seen],
    )


def steps(problem: Problem, study: Study) -> Iterator[Step]:
    found, names = problem.analysis, study.course.residual_names
    yield Say(
        "{{ h }} is the leverage, {{ scaled[0] }} the {{ names.studentized }} residual, {{ scaled[1] }} the "
        "{{ names.studentized_deleted }} residual and {{ scaled[2] }} Cook's distance.",
        scaled=SCALED,
        names=names,
    )
    defined: list[Symbol] = [diagnostics.studentized, diagnostics.deleted_sse, diagnostics.deleted_s, *SCALED[1:]]
    yield Formulas([f"{{{{ it[{i}] }}}} = {{{{ it[{i}].definition }}}}" for i in range(len(defined))], {"it": defined})
    yield _table(problem, study)
    for why in dict.fromkeys(found.undefined.get(name) for name in ("cooks_distance", "deleted_studentized_residuals")):
        if why:
            yield Say("{{ why }}", why=why)
    yield from _plots(problem, study)
    row = _by_influence(problem)[0]
    if study.fit.k == 1 and study.fit.design.intercept and found.cooks_distance[row] is not None:
        yield Say("Observation {{ row }} has the largest Cook's distance.", row=row + 1)
        yield from (Work(quantity.at(row + 1)) for quantity in (yhat, e, h, SCALED[0], SCALED[2]))
