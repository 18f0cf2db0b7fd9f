"""The models that use some of the predictors: their sums of squares, and the tables that give them."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, groupby, pairwise
from math import ceil

from derive.evaluate import root
from derive.formulas.coefficients import t_ratio
from derive.formulas.multiple import SSE, SSR
from derive.printing import name_of
from derive.term import Quantity, Symbol, Term
from exercises.catalogue import form
from exercises.errors import InputError
from exercises.fitting.selection import Columns, terms
from exercises.forms.matrices import spelt, the_model
from exercises.forms.output import anova
from exercises.working.steps import Ask, Cell, Grid, OnSheet, Say, Step, Value, Words
from exercises.working.study import Study

MOST_TERMS = 6  # of which every subset can be listed
PROCEDURES = {"backward-elimination", "forward-selection", "stepwise-regression"}


def prints_sums(study: Study) -> bool:
    """Whether some part may table SSE and SST, so that working them out on the way should earn nothing."""
    return not {*PROCEDURES, "best-subsets"}.isdisjoint(study.parts)


def everything(study: Study) -> Columns:
    return tuple(range(1, study.fit.k + 1))


def letters(study: Study, model: Columns) -> list[Term]:
    return [study.sample.letters[j - 1] for j in model]


def label(study: Study, model: Columns, given: Columns = ()) -> str:
    """x1, x2 | x3 in LaTeX. A long list is shortened to its runs, and a very long one only counted."""
    each = [spelt(study, letter) for letter in letters(study, model)]
    if len(model) > MOST_TERMS:
        runs = [[each[i] for i, _ in run] for _, run in groupby(enumerate(model), lambda pair: pair[1] - pair[0])]
        each = [", ".join([run[0], r"\dots", run[-1]] if len(run) > 3 else run) for run in runs]
    listed = ", ".join(each) if len(each) <= 4 or len(model) <= MOST_TERMS else rf"\text{{{len(model)} predictors}}"
    return listed + (rf" \mid {label(study, given)}" if given else "")


def typed(model: Columns, given: Columns = ()) -> str:
    return ",".join(f"x{j}" for j in model) + (f"|{typed(given)}" if given else "")


def described(study: Study, model: Columns) -> Words:
    """What follows "the model with"."""
    if len(model) > 2 * MOST_TERMS:
        return Say("{{ count }} predictors", count=len(model))
    return Say("{{ it }}", it=letters(study, model)) if model else Say("no predictor")


def sse_of(study: Study, model: Columns) -> Symbol:
    """The full model's and the empty one's keep the book's names, so that they are hidden when those are asked for."""
    if not model:
        return study.named("SST")[0]
    tex = f"{spelt(study, SSE)}({label(study, model)})"
    if len(model) == study.fit.k:
        return Symbol(SSE.name, tex)
    if (name := f"SSE({typed(model)})") in study.values:
        return Symbol(name, tex)
    return study.measure(name, tex, lambda fit: fit.using(model).sse if fit is study.fit else fit.sse_using(model))


def model_of(study: Study, symbol: Term) -> Columns:
    """The predictors that a symbol from `sse_of` or `t_within` is about, in the order of its name."""
    name = name_of(symbol)
    return everything(study) if name == SSE.name else tuple(map(int, re.findall(r"\d+", name)))


def error_df(study: Study, model: Columns) -> int:
    return study.fit.df + study.fit.k - len(model)


def extra_ss(study: Study, added: Columns, given: Columns) -> Quantity:
    """SSR(added | given)."""
    both = tuple(sorted(added + given))
    check = float(((study.judge.using(given).e - study.judge.using(both).e) ** 2).sum())
    tex = f"{spelt(study, SSR)}({label(study, added, given)})"
    return study.define(f"SSR({typed(added, given)})", tex, sse_of(study, given) - sse_of(study, both), check)


def f_ratio(study: Study, reduced: Columns, full: Columns) -> Term:
    """The extra sum of squares for each term dropped, over the larger model's mean square error."""
    extra, q = sse_of(study, reduced) - sse_of(study, full), len(full) - len(reduced)
    return (extra if q == 1 else extra / q) / (sse_of(study, full) / error_df(study, full))


def t_within(study: Study, j: int, model: Columns) -> Symbol:
    """Predictor j's t ratio in a smaller model."""
    others = tuple(i for i in model if i != j)
    tex = f"t({label(study, (j,), others)})"
    if len(model) == study.fit.k:
        return Quantity(t_ratio(j).name, tex, definition=t_ratio(j).definition)
    place = model.index(j) + study.fit.design.intercept
    exact, judge = study.fit.using(model), study.judge.using(model)
    t = exact.b[place] / root(exact.mse * exact.C[place][place])
    return study.measure(f"t({typed((j,), others)})", tex, lambda fit: t if fit is study.fit else judge.t[place])


def all_models(study: Study) -> list[Columns]:
    """From the smallest up. A factor's columns stay together."""
    pool = list(terms(study.fit).values())
    if len(pool) > MOST_TERMS:
        raise InputError(
            f"this part prints every possible model, so it takes at most {MOST_TERMS} predictors, not {len(pool)}. "
            "Name fewer in the model."
        )
    return [sum(chosen, ()) for size in range(1, len(pool) + 1) for chosen in combinations(pool, size)]


def heading(study: Study, model: Columns) -> Cell:
    return Symbol(typed(model), label(study, model)) if model else "Intercept only"


def sse_table(study: Study, models: Sequence[Columns]) -> Grid:
    """Folded into two halves, side by side."""
    cells: list[list[Cell]] = [[heading(study, model), Value(sse_of(study, model))] for model in models]
    depth = ceil(len(cells) / 2)
    cells.append(["", ""])
    rows: list[Sequence[Cell]] = [[*cells[i], "", *cells[depth + i]] for i in range(depth)]
    return Grid(["Predictors", SSE, "", "Predictors", SSE], rows, "lrllr")


@form
def subsets(study: Study) -> Iterator[Step]:
    if len(terms(study.fit)) <= MOST_TERMS:  # of more, a part gives the few that it needs, or refuses
        yield Ask(
            "The table gives {{ SSE }} for each choice of predictors. Every model has an intercept, so that with "
            "no predictor {{ SSE }} is {{ SST }}."
        )
        models = [(), *all_models(study)]
        sums = sorted(study[sse_of(study, model)] for model in models)
        are_apart = all(a == b or b > a * (1 + Fraction(1, 20_000)) for a, b in pairwise(sums))
        study.require(are_apart, "two sums of squares would be so alike as to look like a misprint")
        yield OnSheet(sse_table(study, models))


@form
def two_anova(study: Study) -> Iterator[Step]:
    """The full model's table. A part adds that of the smaller model which it is about."""
    study.shown.add("anova")
    yield from the_model(study)
    yield from anova(study)


def reduced_anova(study: Study, model: Columns) -> Iterator[Step]:
    if (flag := f"anova of {model}") not in study.shown:
        study.shown.add(flag)
        rows: list[Sequence[Cell]] = [
            ["Regression", len(model), Value(extra_ss(study, model, ()))],
            ["Error", error_df(study, model), Value(sse_of(study, model))],
        ]
        yield Ask("The model with {{ it }} alone has this analysis of variance.", it=described(study, model))
        foot: list[Cell] = ["Total", *map(Value, study.named("dfT SST"))]
        yield OnSheet(Grid(["Source", "df", "Sum of squares"], rows, foot=foot))


def t_table(study: Study) -> Iterator[Step]:
    """What a program would print for each model smaller than the full one."""
    if "t table" not in study.shown:
        study.shown.add("t table")
        rows: list[Sequence[Cell]] = [
            [
                heading(study, model),
                *(Value(t_within(study, j, model)) if j in model else "" for j in everything(study)),
            ]
            for model in all_models(study)[:-1]
        ]
        yield Ask("Each smaller model is fitted too. The output gives these $t$ values for its slopes.")
        yield OnSheet(Grid(["Predictors", *study.sample.letters], rows, uniform=True))
