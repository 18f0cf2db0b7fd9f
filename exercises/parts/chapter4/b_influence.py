"""Outliers, leverage and influence with several predictors."""

from collections.abc import Iterator

import numpy as np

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
from derive.formulas.multiple import C, e, h, p
from derive.formulas.simple import n
from derive.term import Matrix, Quantity, Symbol, Term, sqrt, total
from exercises.catalogue import part
from exercises.forms.data import stated
from exercises.forms.matrices import MOST_WORKED, given_inverse, inverse_of, weighted
from exercises.methods.diagnostics import influence, rules
from exercises.methods.diagnostics.influence import work_by
from exercises.methods.diagnostics.rows import (
    Row,
    cases_table,
    checked_predictor,
    descending,
    extremes,
    must_exist,
    score,
    suspect,
)
from exercises.methods.diagnostics.rules import defined, definitions
from exercises.methods.inference import Alpha
from exercises.working.steps import Ask, Cell, Decide, Grid, Need, OnSheet, Say, State, Step, Value, Work
from exercises.working.study import Study

TABLE_ROWS, MOST_ADDED = 6, 24
APART = ("influential", "high-leverage")


@part(4, "cases output", shows=("outlier",))
def multiple_outliers(study: Study, row: Row = None) -> Iterator[Step]:
    """Scale the residuals, and flag outliers."""
    yield from influence.outliers_in_table(study, row)


def _leverage_from_inverse(study: Study, row: int) -> Iterator[Step]:
    """Whole numbers stay whole until the last division."""
    yield from given_inverse(study)
    inverse, judge = inverse_of(study), study.judge
    xs = [study.let(f"x{j}_row", f"x_{{{j}}}", study[predictor(j).at(row)]) for j in range(1, study.fit.p)]
    checks = judge.C @ judge.X[row - 1] * (study.check(inverse.denominator) if inverse.denominator else 1)
    weights = [
        study.define(f"w{i}", f"w_{{{i}}}", inverse.row_times(i, [None, *xs]), it) for i, it in enumerate(checks)
    ]
    yield Ask(
        r"Observation {{ row }} has the row $\mathbf{x}' = {{ xs }}$ of {{ X }}. Find its leverage, "
        r"$h = \mathbf{x}' {{ C }} \mathbf{x}$.",
        row=row,
        xs=Value(Matrix([[1, *xs]])),
    )
    matrix = Symbol("A", r"\mathbf{A}") if inverse.denominator else C
    yield Say(r"First find the entries of $\mathbf{w} = {{ matrix }} \mathbf{x}$.", 1, "M", matrix=matrix)
    yield from (Work(weight, 0) for weight in weights)
    yield Work(h.at(row), 1, inverse.scaled(weighted(weights, [None, *xs])), field="h")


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
    by_inverse = study.given == "xtx-inv" and study.fit.p <= MOST_WORKED
    if study.knows(h.at(i)):  # an earlier part had to be given it
        yield Ask("What do the leverages add up to? Write down that of observation {{ row }}.", row=i)
        yield from (Say("The leverages add up to $p = {{ fit.p }}$.", 1), State(h.at(i), field="h"))
    else:
        yield from (_leverage_from_inverse if by_inverse else _leverage_from_total)(study, i)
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


@part(4, "cases", shows=APART)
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
        "The table gives, for the most extreme observations in the regression of $y$ on {{ letters }}, the "
        "residual, the leverage, the {{ names.studentized }} and {{ name }} residuals, and Cook's distance.",
        letters=list(study.sample.letters), names=names, name=name,
    )  # fmt: skip
    cells: list[list[Cell]] = [[it, *(Value(column.at(it)) for column in (e, h, *columns))] for it in rows]
    yield OnSheet(Grid([Symbol("i", "i"), e, h, *columns], cells))
    yield from definitions(study, *columns.values())
    yield Ask("Find the lettered entries. {{ more }}", more=influence.classification_asked(study, i))
    for at in (i, second, third, *(it for it in rows if it not in (i, second, third))):
        for column, equation in columns.items():
            step = work_by(equation, at, blanks.get(column.at(at), 0))
            if step.marks or (study.hides(step.quantity) and not study.knows(step.quantity)):
                yield step
    yield from influence.classify(study, i)


def _dfbetas(study: Study, i: int, predictor: int | None) -> tuple[int, Quantity]:
    """By default for the slope that the row moves most."""
    judge = study.judge
    # The update formula, where the memo compares two fits.
    changes = judge.C @ judge.X[i - 1] * judge.e[i - 1] / (1 - judge.h[i - 1])
    scaled = changes / (study.check(deleted_s.at(i)) * np.sqrt(np.diag(judge.C)))
    j = checked_predictor(study, predictor, descending(np.abs(scaled[1:]))[0])
    without = study.measure(f"b{j}_del", rf"\hat\beta_{{{j}({i})}}", lambda fit: fit.without(i).b[j])
    formula = (estimate(j) - without) / (deleted_s.at(i) * sqrt(entry(j, j)))
    return j, study.define("DFBETAS", rf"\mathit{{DFBETAS}}_{{{j}({i})}}", formula, scaled[j])


@part(4, "cases", core=False, shows=APART)
def dffits_dfbetas(study: Study, row: Row = None, predictor: int | None = None) -> Iterator[Step]:
    """DFFITS and DFBETAS, with their cut-offs."""
    i, judge = suspect(study, row), study.judge
    must_exist(study, dffits.at(i))
    j, dfbetas = _dfbetas(study, i, predictor)
    limits = (
        study.define("DFFITS_cut", r"\text{cut-off}", 2 * sqrt(p / n), 2 * judge.h.mean() ** 0.5),
        study.define("DFBETAS_cut", r"\text{cut-off}", 2 / sqrt(n), 2 / judge.n**0.5),
    )
    # Students have not been told how to find these two, unless another part asks for them.
    deletions = studentized_deleted.at(i), deleted_s.at(i)
    if unknown := [it for it in deletions if not study.knows(it) and not study.hides(it)]:
        yield from (Ask("Observation {{ row }} has these values.", row=i), stated(*unknown))
    yield from definitions(study, defined(dffits.at(i)), defined(dfbetas))
    yield Ask(
        "Here $t$ is the {{ name }} residual, {{ diagonal }} is the diagonal entry of {{ inverse }} for {{ letter }}, "
        "and a subscript in brackets marks the fit without that observation. Find both measures for observation "
        r"{{ row }}, and judge their sizes against $2\sqrt{p/n}$ and $2/\sqrt{n}$ in turn, where {{ size }}.",
        name=study.course.residual_names.studentized_deleted, diagonal=entry(j, j), inverse=C.definition, row=i,
        letter=study.sample.letters[j - 1], size=rules.size_of_model(study),
    )  # fmt: skip
    if "inverse" in study.shown:
        yield from inverse_of(study).read(j, j)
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
        if (size > 1) != (size > study[limit]):  # 1 is the other cut-off in use
            study.require(score(study, "leverage", i) < 1, "textbooks would disagree")
            yield rules.DISPUTED
