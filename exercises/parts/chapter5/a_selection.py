"""Choosing predictors one move at a time."""

from collections.abc import Iterator, Sequence

from derive.formulas.multiple import R2
from derive.term import Symbol
from exercises.catalogue import part
from exercises.errors import InputError
from exercises.fitting.selection import Columns, Method, Stage, terms
from exercises.forms.subsets import PROCEDURES, all_models, described, subsets, t_table, typed
from exercises.methods.inference import Alpha, p_statement, percent
from exercises.parts.chapter3.e_extra import by_correlations
from exercises.parts.chapter5.working import by_t_ratios, f_and_p, final_model, selection_steps, stages_of
from exercises.working.steps import Ask, Cell, Items, OnSheet, Printout, Remark, Say, State, Step, Value, Words
from exercises.working.study import Study

WORDING = {
    "backward": "backward elimination, removing at the {{ remove }} level",
    "forward": "forward selection, entering at the {{ enter }} level",
    "stepwise": "stepwise regression, entering at the {{ enter }} level and removing at the {{ remove }} level",
}


@part(5, "none", "recall")
def describe_selection(study: Study) -> Iterator[Step]:
    """Describe and contrast the three procedures, and give their weaknesses."""
    yield Ask(
        "Describe how backward elimination, forward selection and stepwise regression would each choose predictors of "
        "the {{ response }}. What can stepwise regression do that the other two cannot? Give two weaknesses that "
        "the three procedures share."
    )
    for procedure in (
        "Backward elimination starts with every predictor. It removes the one with the smallest partial $F$ if that is "
        "not significant, refits, and repeats until all that remain are significant.",
        "Forward selection starts with no predictor. It adds the one with the largest partial $F$ if that is "
        "significant, refits, and repeats until none of the rest would be significant.",
        "Stepwise regression adds predictors as forward selection does. After each entry it tests the earlier ones "
        "again, and removes the weakest if it is no longer significant. It stops when nothing can enter or leave.",
    ):
        yield Say(procedure, 2)
    yield Remark("For each, one tick is for how it starts and moves, and one for when it stops.")
    yield Say("Only stepwise regression can undo a move, as when later entries make an earlier one redundant.", 1)
    yield Say("Any two of these weaknesses:", 2)
    weaknesses = (
        "Few of the possible models are tried, so the best may be missed, and the three can end with different models.",
        "The same data choose the model and test it, so its $p$-values are too small and its {{ R2 }} too high.",
        "With correlated predictors, a small change in the data or in the levels can change the choice.",
        "They take no account of what is known of the subject, nor of outliers or a wrong form of model.",
    )
    yield Items([Say(weakness) for weakness in weaknesses])


def _levels(study: Study, enter: float | None, remove: float | None) -> tuple[float, float]:
    return enter or study.course.cut_offs.enter, remove or study.course.cut_offs.remove


def _procedure(method: Method, enter: float, remove: float) -> Words:
    return Say(WORDING[method], enter=percent(enter), remove=percent(remove))


def _evidence(study: Study) -> Iterator[Step]:
    """What the run needs besides the question's form of data. It covers every path, so as to give none away."""
    all_models(study)  # which refuses too many
    if by_t_ratios(study):
        yield from t_table(study)
    elif not by_correlations(study) and "subsets" not in study.shown:
        study.shown.add("subsets")
        yield from subsets(study)


def _run(study: Study, method: Method, enter: float | None, remove: float | None) -> Iterator[Step]:
    levels = _levels(study, enter, remove)
    yield from _evidence(study)
    yield Ask(
        "Choose a model by {{ procedure }}. At each step give the partial $F$ of every candidate, the critical value "
        "and your decision. State the final model.",
        procedure=_procedure(method, *levels),
    )
    yield Remark(
        "The ticks beside a step's deciding $F$ are for all the $F$ values of that step. Where an $F$ or a critical "
        "value has no tick, give the decision's tick only if that value is shown."
    )
    yield from selection_steps(study, method, *levels)


@part(5, "subsets output", must_see=True, shapes=("linear",), shows=("idle-predictor",))
def backward_elimination(study: Study, remove: Alpha = None) -> Iterator[Step]:
    """Backward elimination, step by step."""
    yield from _run(study, "backward", None, remove)


@part(5, "subsets corr output", must_see=True, shapes=("linear",), shows=("idle-predictor",))
def forward_selection(study: Study, enter: Alpha = None) -> Iterator[Step]:
    """Forward selection, step by step."""
    yield from _run(study, "forward", enter, None)


@part(5, "subsets output", must_see=True, shapes=("linear",), shows=("stepwise-removal",))
def stepwise_regression(study: Study, enter: Alpha = None, remove: Alpha = None) -> Iterator[Step]:
    """Stepwise regression, with the earlier entries tested again after each new one."""
    yield from _run(study, "stepwise", enter, remove)


def _r_squared(study: Study, model: Columns) -> Symbol:
    if len(model) == study.fit.k and "multiple-r-squared" in study.parts:  # which must not be given away
        return R2
    return study.measure(f"R2({typed(model)})", R2.tex, lambda fit: fit.using(model).r2 if model else 0)


def _logged(study: Study, stage: Stage, count: int) -> Sequence[Cell]:
    it = stage.chosen
    return [
        str(count),
        "add" if stage.action == "add" else "drop",
        next(name for name, columns in terms(study.fit).items() if columns == it.term),
        *f_and_p(study, it),
        "yes" if stage.moves else "no",
        Value(_r_squared(study, stage.outcome)),
    ]


def _explained(study: Study, stage: Stage, count: int, alpha: float) -> Words:
    adding = stage.action == "add"
    return Say(
        "Step {{ count }}: {{ it }} {{ moves }}. {% if rivals %}It is the {{ rank }} candidate, and{% else %}It is the "
        "only candidate, and{% endif %} with {{ given }} in the model it has {{ p }}, which is {{ side }} {{ alpha }}.",
        count=count, it=described(study, stage.chosen.term), moves="enters" if adding else "leaves",
        rivals=len(stage.candidates) > 1, rank="strongest" if adding else "weakest",
        given=described(study, stage.chosen.reduced), p=p_statement(stage.chosen.p),
        side="below" if adding else "above", alpha=alpha,
    )  # fmt: skip


@part(5, "none output", "interpretation", core=False, shapes=("linear",), shows=("stepwise-removal",))
def read_selection_log(
    study: Study, method: Method = "stepwise", enter: Alpha = None, remove: Alpha = None
) -> Iterator[Step]:
    """Explain a printed run of selection."""
    if spoilt := sorted(PROCEDURES.intersection(study.parts)):
        raise InputError(f"its log would give {spoilt[0]} away, so they cannot share data. Set them as two questions.")
    enter, remove = _levels(study, enter, remove)
    stages = stages_of(study, method, enter, remove)
    yield Ask(
        "A program carries out {{ procedure }}. Each line of its log tests the strongest candidate to add, or the "
        "weakest predictor to drop, other than one that has just entered.",
        procedure=_procedure(method, enter, remove),
    )
    rows = [_logged(study, stage, count) for count, stage in enumerate(stages, 1)]
    yield OnSheet(Printout([[["Step", "Test", "Term", "F value", "Pr(>F)", "Moved", "R-squared"], *rows]]))
    yield Ask(
        "Explain each move, and why the run stops. State the final model and its {{ R2 }}. Why should that model's "
        "$p$-values be treated with caution?"
    )
    moves = [
        _explained(study, stage, count, enter if stage.action == "add" else remove)
        for count, stage in enumerate(stages, 1)
        if stage.moves
    ]
    yield Say("The moves, each with its reason:" if moves else "No candidate passes its test, so nothing moves.", 2)
    yield from [Items(moves)] * bool(moves)
    ends = {"forward": "outside the model can enter", "backward": "in the model can leave"}
    yield Say("The run stops as no predictor {{ can }}.", 1, can=ends.get(method, "can enter or leave"))
    yield final_model(study, stages)
    yield State(_r_squared(study, stages[-1].outcome), field="R2")
    yield Say("The same data chose the predictors and tested them, so the $p$-values overstate the evidence.", 1)
