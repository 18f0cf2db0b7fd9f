"""Outliers, leverage and influence with several predictors."""

from collections.abc import Iterator

import numpy as np

from derive.formulas import multiple
from derive.formulas.coefficients import entry, estimate, predictor
from derive.formulas.diagnostics import (
    cooks,
    cooks_shortcut,
    deleted_s,
    dffits,
    standardized,
    studentized,
    studentized_deleted,
    studentized_link,
)
from derive.formulas.multiple import e, h, p
from derive.formulas.simple import n
from derive.term import Matrix, Symbol, Term, sqrt, term, total
from exercises.catalogue import part
from exercises.diagnostics import influence, rules
from exercises.diagnostics.influence import definitions, work_by
from exercises.diagnostics.rows import Row, cases_table, checked_predictor, descending, extremes, suspect
from exercises.diagnostics.rules import defined
from exercises.inference import Alpha
from exercises.steps import Ask, Cell, Decide, Grid, Need, OnSheet, Say, Step, Value, Work
from exercises.study import Study

TABLE_ROWS, MOST_ADDED = 6, 24
APART = ("influential", "high-leverage")


@part(4, "cases output", shows=("outlier",))
def multiple_outliers(study: Study, row: Row = None) -> Iterator[Step]:
    """Scale the residuals, and flag outliers."""
    yield from influence.outliers_in_table(study, row)


def _leverage_from_inverse(study: Study, row: int) -> Iterator[Step]:
    xs: list[Term] = [term(1), *(predictor(j).at(row) for j in range(1, study.fit.p))]
    checks = study.judge.C @ study.judge.X[row - 1]
    weights = [
        study.define(
            f"w{i}", f"w_{{{i}}}", total([entry(i, 0), *(entry(i, j) * x for j, x in enumerate(xs) if j)]), check
        )
        for i, check in enumerate(checks)
    ]
    yield Ask(
        r"Observation {{ row }} has the row $\mathbf{x}' = {{ xs }}$ of {{ X }}. Find its leverage, "
        r"$h = \mathbf{x}' {{ C }} \mathbf{x}$, where {{ C }} is {{ inverse }}.",
        row=row, xs=Value(Matrix([xs])), inverse=multiple.C.definition,
    )  # fmt: skip
    yield Say(r"First find the entries of $\mathbf{w} = {{ C }} \mathbf{x}$.", 1, "M")
    yield from (Work(weight, 0) for weight in weights)
    formula = total([weights[0], *(x * weight for x, weight in zip(xs[1:], weights[1:], strict=True))])
    yield Work(h.at(row), 1, formula, field="h")


def _leverage_from_total(study: Study, row: int) -> Iterator[Step]:
    if study.fit.n > MOST_ADDED:
        rest: Term = study.measure("h_rest", r"\sum_{i \ne " + f"{row}}} h_i", lambda fit: sum(fit.h) - fit.h[row - 1])
        yield Ask(
            "The leverages of all but observation {{ row }} add up to {{ rest }}. Find its leverage.",
            row=row,
            rest=Value(rest),
        )
    else:
        rest = total(h.at(i) for i in range(1, study.fit.n + 1) if i != row)
        yield from cases_table(study, e, h) if len(study.parts) > 1 else cases_table(study, h)
        yield Ask("Find the leverage of observation {{ row }} from the other leverages.", row=row)
    yield Say("The leverages add up to $p$.", 1, "M")
    yield Work(h.at(row), 1, p - rest, field="h")


@part(4, "cases xtx-inv", shows=APART)
def leverage_multiple(study: Study, row: Row = None) -> Iterator[Step]:
    """Leverage from the inverse or from the total, with a verdict."""
    i = influence.farthest(study, row)
    yield from (_leverage_from_inverse if study.given == "xtx-inv" else _leverage_from_total)(study, i)
    yield Ask("{{ rule }} Give your verdict, and say what it means.", rule=rules.leverage_rule(study).words)
    yield from influence.judge_leverage(study, i)


@part(4, "cases", shows=("outlier",))
def deleted_residual_multiple(study: Study, row: Row = None, alpha: Alpha = None) -> Iterator[Step]:
    """The deleted and studentized deleted residuals, and the test for an outlier."""
    yield from influence.deleted_residual(study, row, alpha or study.course.alpha)


@part(4, "cases", shows=APART)
def cooks_distance_multiple(study: Study, row: Row = None) -> Iterator[Step]:
    """Cook's distance, with its cut-off and a verdict."""
    yield from influence.cooks_distance(study, row)


@part(4, "cases", shows=(*APART, "outlier"))
def influence_table(study: Study, row: Row = None) -> Iterator[Step]:
    """Complete a table of diagnostics, and give an overall verdict."""
    i, names = suspect(study, row), study.course.residual_names
    rows = extremes(study, TABLE_ROWS, [i])
    second, third, *_ = study.choices.drawn("blank rows", lambda dice: dice.shuffled(it for it in rows if it != i))
    scaled, name, formula = (standardized, names.standardized, defined(standardized))
    if rules.is_small(study):
        scaled, name, formula = (studentized_deleted, names.studentized_deleted, studentized_link)
    columns = {studentized: defined(studentized), scaled: formula, cooks: cooks_shortcut}
    blanks = {studentized.at(i): 2, scaled.at(i): 1, cooks.at(i): 1, cooks.at(second): 1, studentized.at(third): 1}
    blanks = {cell: marks for cell, marks in blanks.items() if not study.knows(cell)}
    yield Ask(
        "The table gives, for the most extreme observations in the regression of $y$ on {{ letters }}, the residual, "
        "the leverage, the {{ names.studentized }} and {{ name }} residuals, and Cook's distance.",
        letters=list(study.sample.letters), names=names, name=name,
    )  # fmt: skip
    cells: list[list[Cell]] = [[it, *(Value(column.at(it)) for column in (e, h, *columns))] for it in rows]
    yield OnSheet(Grid([Symbol("i", "i"), e, h, *columns], cells))
    yield definitions(*columns.values())
    yield Ask(
        "Find the lettered entries. {{ rules }} Which of these describe observation {{ row }}, and what should be done "
        "about it?",
        rules=influence.all_rules_stated(study),
        row=i,
    )
    for at in (i, second, third, *(it for it in rows if it not in (i, second, third))):
        for column, equation in columns.items():
            step = work_by(equation, at, blanks.get(column.at(at), 0))
            if step.marks or (study.hides(step.quantity) and not study.knows(step.quantity)):
                yield step
    yield from influence.classify(study, i)


@part(4, "cases", core=False, shows=APART)
def dffits_dfbetas(study: Study, row: Row = None, predictor: int | None = None) -> Iterator[Step]:
    """DFFITS and DFBETAS, with their cut-offs."""
    i, judge = suspect(study, row), study.judge
    study[dffits.at(i)]  # where this is undefined, so is all that follows
    # The update formula, where the memo compares two fits.
    changes = judge.C @ judge.X[i - 1] * judge.e[i - 1] / (1 - judge.h[i - 1])
    scaled = changes / (study.check(deleted_s.at(i)) * np.sqrt(np.diag(judge.C)))
    j = checked_predictor(study, predictor, descending(np.abs(scaled[1:]))[0])
    without = study.measure(f"b{j}_del", rf"\hat\beta_{{{j}({i})}}", lambda fit: fit.without(i).b[j])
    formula = (estimate(j) - without) / (deleted_s.at(i) * sqrt(entry(j, j)))
    dfbetas = study.define("DFBETAS", rf"\mathit{{DFBETAS}}_{{{j}({i})}}", formula, scaled[j])
    limits = (
        study.define("DFFITS_cut", r"\text{cut-off}", 2 * sqrt(p / n), 2 * judge.h.mean() ** 0.5),
        study.define("DFBETAS_cut", r"\text{cut-off}", 2 / sqrt(n), 2 / judge.n**0.5),
    )
    yield Ask(
        "Find these two measures for observation {{ row }}, where a subscript in brackets marks the fit without it, and "
        "$t_i$ is the {{ name }} residual."
        , row=i, name=study.course.residual_names.studentized_deleted,
    )  # fmt: skip
    yield definitions(defined(dffits.at(i)), defined(dfbetas))
    yield Ask(
        r"Judge their sizes against $2\sqrt{p/n}$ and $2/\sqrt{n}$ in turn, where {{ size }}.",
        size=rules.size_of_model(study),
    )
    targets = Say("its own fitted value"), Say("the coefficient of {{ letter }}", letter=study.sample.letters[j - 1])
    for statistic, marks, limit, target in zip((dffits.at(i), dfbetas), (1, 2), limits, targets, strict=True):
        yield from (Work(statistic, marks, statistic.definition, field=statistic.name), Need(limit, 0))
        beyond, within = (
            Say("observation {{ row }} has {{ much }} influence on {{ target }}.", row=i, much=much, target=target)
            for much in ("a large", "little")
        )
        verdicts = ("influential", "not influential")
        yield Decide(statistic, limit, "two", beyond, within, field=f"{statistic.name}_verdict", verdicts=verdicts)
        size = abs(study[statistic])
        yield from rules.beyond_dispute(study, (size > 1) == (size > study[limit]))
