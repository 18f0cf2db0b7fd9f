"""What some predictors add to the others."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from derive.evaluate import root
from derive.term import Quantity
from exercises.catalogue import part
from exercises.errors import InputError
from exercises.forms.matrices import the_model
from exercises.forms.subsets import described, error_df, everything, f_ratio, label, reduced_anova, sse_of, typed
from exercises.inference import Alpha, conclude, percent
from exercises.parts.chapter3.b_anova import all_zero
from exercises.parts.chapter3.working import need_sse, need_sst
from exercises.selection import Columns, terms
from exercises.steps import Ask, Need, Say, Step, Value, Words, Work
from exercises.study import Study

Predictor = int | str  # an option: its number, or its name in the model


def columns_named(study: Study, names: Sequence[Predictor]) -> Columns:
    """A factor's name stands for all its columns."""
    known: dict[Predictor, Columns] = {}
    for j, column in enumerate(study.fit.design.predictors, 1):
        known |= dict.fromkeys((j, f"x{j}"), (j,)) | known | {column.name.strip("`"): (j,)}
    known |= {name.strip("`"): columns for name, columns in terms(study.fit).items()}
    for name in names:
        if name not in known:
            raise InputError(
                f'the model has no predictor "{name}". Give a number from 1 to {study.fit.k}, or one of '
                f"{', '.join(terms(study.fit))}."
            )
    return tuple(sorted({j for name in names for j in known[name]}))


def split(study: Study, dropped: Sequence[Predictor] | None, most: int = 2) -> tuple[Columns, Columns]:
    """The predictors in question, by default the last one or two, and those that stay."""
    pool = list(terms(study.fit).values())
    block = sum(pool[-(most if len(pool) > 2 else 1) :], ()) if dropped is None else columns_named(study, dropped)
    if not 0 < len(block) < study.fit.k:
        raise InputError("name at least one predictor, and leave at least one. For all of them, use overall-f-test.")
    return block, tuple(j for j in everything(study) if j not in block)


def partial_f(study: Study, name: str, tex: str, reduced: Columns, full: Columns) -> Quantity:
    """Checked as Wald's statistic, from the larger model alone."""
    larger = study.judge.using(full)
    tested = [place for place, j in enumerate(full, study.fit.design.intercept) if j not in reduced]
    slopes, block = larger.b[tested], larger.C[tested][:, tested]
    check = slopes @ np.linalg.solve(block, slopes) / len(tested) / larger.mse
    return study.define(name, tex, f_ratio(study, reduced, full), check)


def need_sse_of(study: Study, model: Columns) -> Iterator[Step]:
    """A smaller model's comes in the manner of the question's other data."""
    sse = sse_of(study, model)
    if len(model) in (0, study.fit.k):
        yield from need_sse(study) if model else need_sst(study)
    elif study.knows(sse):
        return
    elif "anova" in study.shown:
        yield from reduced_anova(study, model)
    elif "output" in study.shown:
        df = error_df(study, model)
        s = study.measure(
            f"s({typed(model)})", f"s({label(study, model)})", lambda fit: root(Fraction(fit.using(model).mse))
        )
        yield Ask(
            "With {{ it }} alone, the residual standard error is {{ s }} on {{ df }} degrees of freedom.",
            it=described(study, model), s=Value(s), df=df,
        )  # fmt: skip
        yield Need(sse, by=df * s**2, field="SSE_reduced")
    else:
        yield Ask(
            "The model with {{ it }} alone has ${{ sse }} = {{ value }}$.",
            it=described(study, model), sse=sse, value=Value(sse),
        )  # fmt: skip


def partial_f_steps(study: Study, reduced: Columns, alpha: float, claim: Words) -> Iterator[Step]:
    """The test of the full model against this one."""
    full = everything(study)
    dropped = [j for j in full if j not in reduced]
    yield all_zero(dropped)
    yield from need_sse_of(study, full)
    yield from need_sse_of(study, reduced)
    yield Say(
        "The reduced model drops $q = {{ q }}$ of the slopes, and the full model has {{ fit.df }} error degrees of freedom.",
        1,
        q=len(dropped),
    )
    yield Work(statistic := partial_f(study, "F_partial", "F", reduced, full), field="F")
    yield from conclude(study, "F", statistic, "upper", alpha, claim, len(dropped), study.fit.df)


def by_name(study: Study, model: Columns) -> list[Words]:
    return [Say("the {{ it }}", it=study.sample.variables[j]) for j in model]


@part(3, "subsets two-anova output")
def partial_f_test(study: Study, dropped: tuple[Predictor, ...] | None = None, alpha: Alpha = None) -> Iterator[Step]:
    """The F test of the full model against a reduced one."""
    (block, kept), alpha = split(study, dropped), alpha or study.course.alpha
    claim = Say(
        "{{ tested }} {{ verb }} to explain the {{ response }}, given {{ kept }}",
        tested=by_name(study, block),
        verb="helps" if len(block) == 1 else "together help",
        kept=by_name(study, kept),
    )
    yield from the_model(study)
    yield Ask(
        "Use a partial $F$ test at the {{ level }} level to decide whether {{ block }} can be dropped from the model.",
        level=percent(alpha),
        block=described(study, block),
    )
    yield from partial_f_steps(study, kept, alpha, claim)
