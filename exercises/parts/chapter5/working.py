"""A run of backward, forward or stepwise selection, a comparison at a time. No step here asks anything."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, cycle, islice, product
from typing import TypeAlias

from derive.formulas.coefficients import t_ratio
from derive.term import Quantity, Symbol, Term
from exercises.arithmetic.spans import point
from exercises.errors import InputError
from exercises.fitting.selection import Candidate, Method, Stage, select, terms
from exercises.forms.subsets import MOST_TERMS, described, everything, f_ratio, heading, label, sse_of, t_within
from exercises.methods.inference import p_number
from exercises.parts.chapter3.e_extra import by_correlations, by_name, need_partial_r, partial_f, partial_r
from exercises.parts.chapter3.working import need_sse, need_sst
from exercises.working.steps import Cell, Decide, Grid, Remark, Say, State, Step, Use, Value, Words, Work
from exercises.working.study import Study

MARKS = {"backward": (7, 9, 11), "forward": (7, 10, 12), "stepwise": (10, 15, 15)}  # for 2, 3 and more predictors
Slot: TypeAlias = tuple[int, str]  # a step's number, and "F", "choice", "critical" or "decision"


def by_t_ratios(study: Study) -> bool:
    return study.given == "output" and len(terms(study.fit)) == study.fit.k <= 4


def stages_of(study: Study, method: Method, enter: float, remove: float) -> list[Stage]:
    if method == "stepwise" and enter > remove:
        raise InputError(f"enter ({enter:g}) must not exceed remove ({remove:g}), or the run could go round for ever.")
    stages = list(select(study.fit, method, enter, remove))
    for stage in stages:
        best = float(stage.chosen.f)
        rivals = [float(it.f) for it in stage.candidates if it is not stage.chosen]
        study.require(all(abs(f - best) > 0.01 * best for f in rivals), "two candidates are too evenly matched")
        study.require(not 0.04 < stage.chosen.p < 0.16, "a step would go otherwise by another common cut-off")
    return stages


def _statistic(study: Study, name: str, candidate: Candidate) -> Quantity:
    (j, *_), reduced, full = candidate.term, candidate.reduced, candidate.full
    by: Term | None = None
    if by_t_ratios(study):
        by = t_within(study, j, full) ** 2
    elif by_correlations(study):
        r = partial_r(study, 0, j, reduced)
        by = candidate.df[1] * r**2 / (1 - r**2)
    return partial_f(study, f"{name}{j}", f"F({label(study, candidate.term, reduced)})", reduced, full, by)


def _ingredients(study: Study, candidate: Candidate) -> Iterator[Step]:
    """A smaller model's SSE that no sheet prints is the result of refitting."""
    if by_correlations(study):
        yield from need_partial_r(study, partial_r(study, 0, candidate.term[0], candidate.reduced))
    elif not by_t_ratios(study):
        for model in (candidate.reduced, candidate.full):
            if 0 < len(model) < study.fit.k:
                study.known.setdefault((sse := sse_of(study, model)).name, point(study[sse]))


def f_and_p(study: Study, it: Candidate) -> list[Cell]:
    return [Value(f_ratio(study, it.reduced, it.full)), p_number(it.p) if it.p >= 1e-4 else "<0.0001"]


def _leading(study: Study, stage: Stage) -> Grid:
    """Of many candidates, the strongest to add or the weakest to remove."""
    ranked = sorted(stage.candidates, key=lambda it: (it.p, -it.f), reverse=stage.action == "remove")
    rows: list[Sequence[Cell]] = [
        [heading(study, it.term), it.df[0], *f_and_p(study, it)] for it in ranked[:MOST_TERMS]
    ]
    which = "strongest" if stage.action == "add" else "weakest"
    caption = Say(
        "The {{ shown }} {{ which }} of {{ count }} candidates", shown=len(rows), which=which, count=len(ranked)
    )
    return Grid(["Candidate", "df", Symbol("F", "F"), Say("$p$-value")], rows, caption=caption)


def _opening(study: Study, stage: Stage, method: Method, count: int) -> Words:
    if stage.action == "add":
        task = "Try adding each candidate in turn."
    else:
        task = "Test each, given the rest." if method == "backward" else "See whether an earlier entry can now go."
    return Say(
        "Step {{ count }}. The model has {{ model }}. {{ task }}",
        count=count,
        model=described(study, stage.model),
        task=task,
    )


def _is_retrial(stage: Stage, stages: Sequence[Stage]) -> bool:
    """Whether its one candidate has just left, by the same F, and so cannot enter."""
    removed = [(it.chosen,) for it in stages if it.action == "remove" and it.moves]
    return stage.action == "add" and stage.candidates in removed


def _share_out(study: Study, stages: Sequence[Stage], method: Method) -> Counter[Slot]:
    """The total depends only on the number of predictors, so that a paper's marks are the same for any data."""
    size = len(terms(study.fit))
    marks = MARKS[method][min(max(size, 2), 4) - 2]
    steps = {count: stage for count, stage in enumerate(stages, 1) if not _is_retrial(stage, stages)}
    firsts = {stage.action: count for count, stage in reversed(steps.items())}.values()  # at each of the two levels
    by_priority = chain(
        product(steps, ["decision"]),
        product(firsts, ["critical"]),
        [(1, "F")],  # with its second tick, for the method
        product(sorted(steps, key=lambda count: not steps[count].moves), ["F"]),
        product([count for count in steps if count not in firsts], ["critical"]),
        product(list(steps)[1:], ["F"]),
        product([count for count, stage in steps.items() if stage.candidates[1:]], ["choice"]),
        cycle(product(steps, ["F"])),
    )
    return Counter(islice(by_priority, marks - 1))  # one is the final model's


def _comparison(
    study: Study, stage: Stage, method: Method, alpha: float, count: int, marks: Counter[Slot]
) -> Iterator[Step]:
    adding, chosen = stage.action == "add", stage.chosen
    name = "F_in" if adding else "F_out" if method == "backward" else "F_stay"
    if many := len(stage.candidates) > MOST_TERMS:
        yield _leading(study, stage)
    # Only the deciding F has ticks and a field, so that every student's answers are in the same order.
    for candidate in [chosen] if many else stage.candidates:
        yield from _ingredients(study, candidate)
        yield Work(_statistic(study, name, candidate), marks[count, "F"] * (candidate is chosen), field=f"F{count}")
    it = described(study, chosen.term)
    if len(stage.candidates) > 1:
        by = "F" if len({candidate.df for candidate in stage.candidates}) == 1 else "p"
        yield Say(
            "The {{ size }} ${{ by }}${{ value }} is that of {{ it }}.",
            marks[count, "choice"], "CA",
            size="largest" if adding == (by == "F") else "smallest",
            by=Symbol(by, by), value="-value" * (by == "p"), it=it,
        )  # fmt: skip
    critical = study.critical("F", alpha, *chosen.df)
    if (chosen.f > study[critical]) != (stage.moves == adding):
        raise InputError(f"step {count} is too close for the printed F table to decide. Change enter or remove.")
    yield State(critical, marks[count, "critical"], field=f"critical{count}")
    above, below = ("add {{ it }}.", "nothing is added.") if adding else ("nothing is removed.", "remove {{ it }}.")
    yield Decide(
        _statistic(study, name, chosen), critical, "upper", Say(above, it=it), Say(below, it=it),
        marks[count, "decision"], f"decision{count}", verdicts=("add", "stop") if adding else ("keep", "remove"),
    )  # fmt: skip


def final_model(study: Study, stages: Sequence[Stage]) -> Words:
    model = stages[-1].outcome
    names = by_name(study, model) if len(model) <= 4 and study.sample.story.id else []
    return Say(
        "The final model has {{ model }}{% if names %}: {{ names }}{% endif %}.",
        1, "CA", model=described(study, model), names=names,
    )  # fmt: skip


def selection_steps(study: Study, method: Method, enter: float, remove: float) -> Iterator[Step]:
    """Every comparison's candidates, statistic, threshold and decision, and the model that is left."""
    stages = stages_of(study, method, enter, remove)
    marks = _share_out(study, stages, method)
    # Whatever the path, so that it does not bear on the marks.
    if by_t_ratios(study):
        yield Use([t_ratio(j) for j in everything(study)])
    elif not by_correlations(study):
        yield from chain(need_sse(study), need_sst(study))
    for count, stage in enumerate(stages, 1):
        yield _opening(study, stage, method, count)
        yield from _comparison(study, stage, method, enter if stage.action == "add" else remove, count, marks)
        if _is_retrial(stage, stages):
            yield Remark("This step has no tick: accept that a predictor which has just left cannot re-enter.")
        if method == "backward" and sum(it.p > remove for it in stage.candidates) > 1:
            yield Remark("Only the weakest goes. Another may become significant once the model is refitted.")
    yield final_model(study, stages)
