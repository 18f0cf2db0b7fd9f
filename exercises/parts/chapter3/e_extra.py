"""What some predictors add to the others."""

from collections.abc import Iterator, Sequence

import numpy as np

from derive.formulas.multiple import SSE, SST
from derive.term import Quantity, Symbol, Term, operands, sqrt
from exercises.catalogue import part
from exercises.errors import InputError
from exercises.fitting.selection import Columns, terms
from exercises.forms.diagnostics import correlation
from exercises.forms.matrices import the_model
from exercises.forms.subsets import (
    described,
    everything,
    extra_ss,
    f_ratio,
    label,
    reduced_anova,
    sse_of,
)
from exercises.methods.inference import Alpha, Answers, as_percent, conclude, percent
from exercises.parts.chapter3.b_anova import all_zero
from exercises.parts.chapter3.c_coefficients import Predictor, columns_named
from exercises.parts.chapter3.working import need_sse, need_sst
from exercises.story import Variable
from exercises.working.steps import Ask, Cell, Grid, Need, Say, Step, Value, Words, Work
from exercises.working.study import Study
from exercises.writing.wording import factor_of


def split(study: Study, dropped: Sequence[Predictor] | None, most: int = 2) -> tuple[Columns, Columns]:
    """The predictors in question, by default the last one or two, and those that stay."""
    pool = list(terms(study.fit).values())
    block = sum(pool[-(most if len(pool) > 2 else 1) :], ()) if dropped is None else columns_named(study, dropped)
    if not 0 < len(block) < study.fit.k:
        raise InputError("this part must test some predictors and leave at least one. For all, use overall-f-test.")
    return block, tuple(j for j in everything(study) if j not in block)


def partial_f(study: Study, name: str, tex: str, reduced: Columns, full: Columns, by: Term | None = None) -> Quantity:
    """Checked as Wald's statistic, from the larger model alone."""
    larger = study.judge.using(full)
    tested = [place for place, j in enumerate(full, study.fit.design.intercept) if j not in reduced]
    slopes, block = larger.b[tested], larger.C[tested][:, tested]
    check = slopes @ np.linalg.solve(block, slopes) / len(tested) / larger.mse
    return study.define(name, tex, by or f_ratio(study, reduced, full), float(check))


def need_sse_of(study: Study, model: Columns) -> Iterator[Step]:
    """A smaller model's comes in the manner of the question's other data."""
    sse = sse_of(study, model)
    if len(model) in (0, study.fit.k):
        yield from need_sse(study) if model else need_sst(study)
    elif study.knows(sse):
        return
    elif "anova" in study.shown:
        yield from reduced_anova(study, model)
    else:
        yield Ask(
            "The model with {{ it }} alone has ${{ sse }} = {{ value }}$.",
            it=described(study, model), sse=sse, value=Value(sse),
        )  # fmt: skip


def _stay_or_go(study: Study, block: Columns) -> Answers:
    """Rejection says only that some predictor of a block is needed, and not which."""
    stay = "{{ it }} must stay in the model" if len(block) == 1 else "{{ it }} cannot be dropped together"
    return Say(stay, it=described(study, block)), Say("{{ it }} can be dropped", it=described(study, block))


def partial_f_steps(study: Study, reduced: Columns, alpha: float, claim: Words) -> Iterator[Step]:
    """The test of the full model against this one."""
    full = everything(study)
    dropped = tuple(j for j in full if j not in reduced)
    yield all_zero(dropped)
    yield from need_sse_of(study, full)
    yield from need_sse_of(study, reduced)
    yield Say(
        "Compare the two models: $F$ has {{ q }} and {{ fit.df }} degrees of freedom, the number of slopes dropped and "
        "the full model's $n - k - 1$.",
        1,
        q=len(dropped),
    )
    yield Work(statistic := partial_f(study, "F_partial", "F", reduced, full), field="F")
    answers = _stay_or_go(study, dropped)
    yield from conclude(study, "F", statistic, "upper", alpha, claim, len(dropped), study.fit.df, answers=answers)


def by_name(study: Study, model: Columns) -> list[Words]:
    """In the story's words, where they are few."""
    if len(model) > 4:
        return [described(study, model)]
    names: list[Variable] = []
    for columns in terms(study.fit).values():
        chosen = [study.sample.variables[j] for j in columns if j in model]
        names += map(factor_of, chosen) if len(chosen) == len(columns) else chosen
    return [Say("the {{ it }}", it=it) for it in dict.fromkeys(names)]


def _sequence(study: Study) -> list[Columns]:
    """The blocks in their order of entry: each term where every model's SSE is printed, and otherwise two."""
    pool = list(terms(study.fit).values())
    return pool if "subsets" in study.shown and 2 <= len(pool) <= 4 else [*reversed(split(study, None))]


@part(3, "subsets two-anova")
def extra_sum_of_squares(study: Study) -> Iterator[Step]:
    """Extra sums of squares, and the sequential table."""
    blocks = _sequence(study)
    before = [sum(blocks[:i], ()) for i in range(len(blocks))]
    extras = [extra_ss(study, block, given) for block, given in zip(blocks, before, strict=True)]
    last_in = extra_ss(study, blocks[0], sum(blocks[1:], ())) if "subsets" in study.shown and len(blocks) <= 3 else None
    yield from the_model(study)
    for model in (*before, everything(study))[::-1]:
        yield from need_sse_of(study, model)
    yield Ask(
        "Find {{ wanted }}, and set out the sequential analysis of variance. What does {{ last }} measure?"
        "{% if other %} Find {{ other }} too, and compare it with {{ first }}.{% endif %}",
        wanted=extras["anova" in study.shown :], first=extras[0], last=extras[-1], other=last_in,
    )  # fmt: skip
    yield Need(extras[0], field="extra1") if "anova" in study.shown else Work(extras[0], 1, field="extra1")
    yield from (Work(extra, 1, field=f"extra{i}") for i, extra in enumerate(extras[1:], 2))
    rows: list[Sequence[Cell]] = [[it, len(block), Value(it)] for it, block in zip(extras, blocks, strict=True)]
    rows.append(["Error", study.fit.df, Value(SSE)])
    foot: list[Cell] = ["Total", study.fit.n - 1, Value(SST)]
    yield Grid(["Source", "df", "Sum of squares"], rows, foot=foot, marks=1, tick="CA")
    yield Say(
        "{{ last }} is the fall in {{ SSE }} from adding {{ added }} to a model that already has {{ given }}.",
        1, last=extras[-1], added=by_name(study, blocks[-1]), given=by_name(study, before[-1]),
    )  # fmt: skip
    if last_in:
        yield from need_sse_of(study, sum(blocks[1:], ()))
        yield Work(last_in, 1, field="last")
        yield Say(
            "This is {{ than }} {{ first }}: {% if than == 'the same as' %}here the order of entry makes no difference"
            "{% else %}when predictors are correlated, what one adds depends on the order of entry{% endif %}.",
            first=extras[0],
            than=("the same as", "more than", "less than")[
                (study[last_in] > study[extras[0]]) - (study[last_in] < study[extras[0]])
            ],
        )


@part(3, "subsets two-anova output")
def partial_f_test(study: Study, dropped: tuple[Predictor, ...] | None = None, alpha: Alpha = None) -> Iterator[Step]:
    """The F test of the full model against a reduced one."""
    (block, kept), alpha = split(study, dropped), alpha or study.course.alpha
    claim = Say(
        "{{ tested }} {{ verb }} to explain the {{ response }}, given {{ kept }}",
        tested=by_name(study, block),
        verb="helps" if len(by_name(study, block)) == 1 and len(block) <= 4 else "together help",
        kept=by_name(study, kept),
    )
    yield from the_model(study)
    yield from need_sse_of(study, kept)
    yield Ask(
        "Use a partial $F$ test at the {{ level }} level to decide whether {{ block }} can be dropped from the model.",
        level=percent(alpha),
        block=described(study, block),
    )
    yield from partial_f_steps(study, kept, alpha, claim)


def partial_r(study: Study, i: int, j: int, given: Columns) -> Symbol:
    """The correlation of two variables with others held fixed, one more at a time. The response is 0."""
    if not given:
        return correlation(study, i, j)
    (i, j), last, rest = sorted((i, j)), given[-1], given[:-1]
    both, first, second = (partial_r(study, *pair, rest) for pair in ((i, j), (i, last), (j, last)))
    places = [each - 1 for each in (i, j, *given)]  # the judge keeps the response last
    precision = np.linalg.inv(study.judge.correlations[places][:, places])
    pair, held = f"{i or 'y'}{j}", "".join(map(str, given))
    return study.define(
        f"r{pair}.{held}",
        rf"r_{{{pair} \cdot {held}}}",
        (both - first * second) / sqrt((1 - first**2) * (1 - second**2)),
        -precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1]),
    )


def need_partial_r(study: Study, formula: Term) -> Iterator[Step]:
    """Each partial correlation in the formula, from those of lower order."""
    for r in operands(formula):
        if isinstance(r, Quantity) and not study.knows(r):
            yield from need_partial_r(study, r.definition)
            yield Need(r, 0)


def by_correlations(study: Study) -> bool:
    """Whether to work from the correlation matrix, which takes too many lines with more predictors or a factor."""
    return study.given == "corr" and len(terms(study.fit)) == study.fit.k <= 4


@part(3, "subsets corr", core=False)
def partial_determination(study: Study, predictor: Predictor | None = None) -> Iterator[Step]:
    """The coefficient of partial determination, and its meaning."""
    block, kept = split(study, None if predictor is None else [predictor], most=1)
    name, tex = "partial_r2", f"r^2(y, {label(study, block, kept)})"
    check = 1 - study.judge.sse / study.judge.using(kept).sse
    yield from the_model(study)
    yield from () if by_correlations(study) else need_sse_of(study, kept)
    yield Ask(
        "Find and interpret the coefficient of partial determination of $y$ and {{ block }}, given {{ kept }}.",
        block=described(study, block),
        kept=described(study, kept),
    )
    if by_correlations(study):
        r = partial_r(study, 0, block[0], kept)
        assert isinstance(r, Quantity)
        yield from need_partial_r(study, r.definition)
        yield Work(r, field="r")
        yield Work(share := study.define(name, tex, r**2, check), 1)
    else:
        yield from need_sse_of(study, everything(study))
        yield Need(extra := extra_ss(study, block, kept), field="extra")
        yield Work(share := study.define(name, tex, extra / sse_of(study, kept), check))
    yield Say(
        "Of the variation in the {{ response }} left unexplained by {{ kept }}, {{ share }} is explained by "
        "{{ block }}.",
        1, "CA", kept=by_name(study, kept), block=by_name(study, block), share=as_percent(study, share),
    )  # fmt: skip
