"""Judging whole models: by a criterion that charges for size, and by how well they predict."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from math import log
from typing import Literal

from derive.formulas.multiple import MSE, SSE, SST, e, h
from derive.formulas.simple import n
from derive.term import Quantity, Symbol, Term, ln, term, total
from exercises.catalogue import part
from exercises.fitting.judge import Judge
from exercises.fitting.selection import Columns
from exercises.forms.matrices import spelt, the_model
from exercises.forms.subsets import all_models, described, label, sse_of, typed
from exercises.methods.points import some_rows
from exercises.parts.chapter3.e_extra import need_sse_of
from exercises.parts.chapter3.working import need_mse, need_sst
from exercises.working.steps import Ask, Grid, OnSheet, Remark, Say, Step, Value, Work
from exercises.working.study import Study

MOST_BY_HAND, TICKED = 12, 2  # rows


@dataclass(frozen=True)
class Criterion:
    tex: str
    formula: Callable[[Term, Term], Term]  # of a model's SSE and its number of coefficients
    check: Callable[[Judge, Judge], float]  # of that model and the full one
    best: str = "smallest"


CRITERIA = {
    "adjusted-r2": Criterion(
        r"R^2_{\mathrm{adj}}",
        lambda sse, p: 1 - (sse / (n - p)) / (SST / (n - 1)),
        lambda it, _: 1 - it.mse / it.y.var(ddof=1),
        "largest",
    ),
    "mse": Criterion(MSE.tex, lambda sse, p: sse / (n - p), lambda it, _: it.mse),
    "cp": Criterion(
        "C_p", lambda sse, p: sse / MSE - n + 2 * p, lambda it, full: it.p + (it.mse / full.mse - 1) * it.df
    ),
    "aic": Criterion(
        r"\mathit{AIC}", lambda sse, p: n * ln(sse / n) + 2 * p, lambda it, _: it.n * log(it.e.var()) + 2 * it.p
    ),
    "bic": Criterion(
        r"\mathit{BIC}",
        lambda sse, p: n * ln(sse / n) + p * ln(n),
        lambda it, _: it.n * log(it.e.var()) + it.p * log(it.n),
    ),
}


def _score(study: Study, name: str, model: Columns) -> Quantity:
    criterion = CRITERIA[name]
    return study.define(
        f"{name.replace('-', '_')}({typed(model)})",
        f"{criterion.tex}({label(study, model)})",
        criterion.formula(sse_of(study, model), term(len(model) + 1)),
        criterion.check(study.judge.using(model), study.judge),
    )


@part(5, "subsets", core=False, must_see=True, shapes=("linear",), shows=("idle-predictor",))
def best_subsets(
    study: Study, criterion: Literal["adjusted-r2", "mse", "cp", "aic", "bic"] = "adjusted-r2"
) -> Iterator[Step]:
    """Choose among all subsets by adjusted R², MSE, Cp, AIC or BIC."""
    rule, sse, p = CRITERIA[criterion], Symbol("SSE_p", spelt(study, SSE) + "(p)"), Symbol("p", "p")
    yield Ask(
        "For a model with $p$ coefficients, the intercept included, let ${{ it }} = {{ formula }}$"
        "{% if cp %}, where {{ MSE }} is that of the full model{% endif %}. Find the best model of each size, "
        "calculate {{ it }} for each of those, and choose the one with the {{ best }} {{ it }}.",
        it=Symbol(criterion, rule.tex), formula=rule.formula(sse, p), cp=criterion == "cp", best=rule.best,
    )  # fmt: skip
    by_size = groupby(sorted(all_models(study), key=len), len)
    leaders = [min(models, key=lambda model: study[sse_of(study, model)]) for _, models in by_size]
    yield Say("Among models of one size, the best has the smallest {{ SSE }}.", 1, "M")
    yield from need_mse(study) if criterion == "cp" else need_sst(study) if criterion == "adjusted-r2" else ()
    for model in leaders:
        yield from need_sse_of(study, model)
        yield Work(_score(study, criterion, model), 1, field=f"size{len(model)}")
    sign = 1 if rule.best == "smallest" else -1
    ranked = sorted(leaders, key=lambda model: sign * study[_score(study, criterion, model)])
    best, *others = (study[_score(study, criterion, model)] for model in ranked)
    apart = all(study.course.final_rounding(best) != study.course.final_rounding(other) for other in others)
    study.require(apart, "two models are too evenly matched")
    yield Say(
        "The {{ best }} value is {{ value }}, so choose the model with {{ model }}.",
        1, "CA", best=rule.best, value=Value(_score(study, criterion, ranked[0])), model=described(study, ranked[0]),
    )  # fmt: skip


def _deleted(study: Study, row: int) -> Quantity:
    """Checked by leaving the row out and predicting it."""
    design = study.fit.design
    predicted = study.judge.without(row).predict([column.values[row - 1] for column in design.predictors])
    check = float(design.response.values[row - 1]) - predicted
    return study.define(f"d{row}", f"d_{{{row}}}", e.at(row) / (1 - h.at(row)), check)


@part(5, "cases", core=False, predictors=(1, 6), rows=(7, 8))
def press(study: Study) -> Iterator[Step]:
    """PRESS and predicted R²."""
    fit, judge = study.fit, study.judge
    rows = list(range(1, fit.n + 1)) if fit.n <= MOST_BY_HAND else some_rows(study, TICKED, "PRESS rows")
    study.require(max(fit.h) < 0.9, "a row has a leverage near 1")
    squares = sum((a / (1 - b)) ** 2 for i, (a, b) in enumerate(zip(fit.e, fit.h, strict=True), 1) if i not in rows)
    yield from the_model(study)
    yield Ask("The table gives {{ which }} residuals and leverages.", which="the" if len(rows) == fit.n else "some")
    yield OnSheet(Grid([Symbol("i", "i"), e, h], [[i, Value(e.at(i)), Value(h.at(i))] for i in rows]))
    pieces: list[Term] = [_deleted(study, row) ** 2 for row in rows]
    whole = float(sum((judge.e / (1 - judge.h)) ** 2))
    if len(rows) < fit.n:
        others = whole - study.check(total(pieces))
        pieces.append(rest := study.measure("rest", r"\text{rest}", lambda it: squares if it is fit else others))
    yield Ask(
        "The {{ name }} residual is $d_i = {{ deleted }}${% if rest %}, and for the observations that are not listed "
        r"the $d_i^2$ add up to {{ rest }}{% endif %}. "
        r"Find $\mathit{PRESS} = \sum d_i^2$ and the predicted $R^2$, which is "
        r"$1 - \mathit{PRESS}/{{ SST }}$. What does the predicted $R^2$ measure?",
        name=study.course.residual_names.deleted, deleted=e / (1 - h), rest=len(rows) < fit.n and Value(rest),
    )  # fmt: skip
    yield from (Work(_deleted(study, row), int(turn <= TICKED), field=f"d{turn}") for turn, row in enumerate(rows, 1))
    if len(rows) > TICKED:
        yield Remark(r"The first two carry the ticks. The rest count towards the tick for $\mathit{PRESS}$.")
    yield Work(PRESS := study.define("PRESS", r"\mathit{PRESS}", total(pieces), whole), 1)
    yield from need_sst(study)
    yield Work(predicted := study.define("R2_pred", r"R^2_{\mathrm{pred}}", 1 - PRESS / SST, 1 - whole / judge.sst), 1)
    yield Say(
        "Each observation is predicted from a fit that leaves it out, so the predicted $R^2$ measures how well the "
        "model predicts new {{ cases }}: {% if useful %}it would explain about {{ share }} of the variation in their "
        "{{ response }}.{% else %}here no better than the mean {{ response }} would.{% endif %}",
        1, "CA", useful=study[predicted] > 0, share=Value(100 * predicted, "%", 1),
    )  # fmt: skip
