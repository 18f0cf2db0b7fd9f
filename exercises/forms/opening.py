"""How a question opens: its story, what each letter stands for, and its data."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from derive.formulas.simple import n
from derive.term import Symbol, Term
from exercises import catalogue
from exercises.story import Indicator, Variable
from exercises.working.sample import Sample, letter
from exercises.working.steps import Ask, Say, Step, Value, Words
from exercises.working.study import Study


def measured(sample: Sample) -> list[tuple[Term, Variable]]:
    """Each recorded variable with its letter, the response last."""
    if not sample.is_lettered:
        return [*zip(sample.letters, sample.variables[1:], strict=True), (Symbol("y", "y"), sample.variables[0])]
    predictors = sample.story.predictors
    names = ["x"] if len(predictors) == 1 else [f"x{j + 1}" for j in range(len(predictors))]
    return [*zip(map(letter, names), predictors, strict=True), (letter("y"), sample.story.response)]


def _legend(symbol: Term, variable: Variable) -> Words:
    if variable.levels:
        text = "the {{ it }} (${{ letter }} = 0$ for {{ it.levels[0] }}, 1 for {{ it.levels[1] }})"
    elif isinstance(symbol, Symbol) and variable.name == symbol.name:
        text = "{{ letter }}"
    else:
        text = "the {{ it }} ({{ letter }}{% if it.unit %}, in {{ it.unit }}{% endif %})"
    return Say(text, it=variable, letter=symbol)


def _coding(columns: Sequence[tuple[Term, Variable]]) -> Words:
    """Of a factor with several indicators."""
    return Say(
        "the {{ first.factor }} ({{ ones }}, each being 0 otherwise"
        "{% if first.levels %}, so that {{ first.levels[0] }} is the baseline{% endif %})",
        first=columns[0][1],
        ones=[Say("${{ letter }} = 1$ for {{ it.level }}", letter=letter, it=it) for letter, it in columns],
    )


def _legends(sample: Sample) -> Iterator[Words]:
    for _, group in groupby(measured(sample), lambda pair: pair[1].factor if isinstance(pair[1], Indicator) else pair):
        columns = list(group)
        yield _coding(columns) if columns[1:] else _legend(*columns[0])


def opening(study: Study) -> Iterator[Step]:
    size = "a number of" if study.hides(n) else Value(n)
    yield Ask(
        "{% if setting %}{{ setting }} {% endif %}For {{ size }} {{ cases }}, the data record {{ legend }}.",
        setting=study.story.setting,
        size=size,
        legend=list(_legends(study.sample)),
    )
    study.shown.add(study.given)
    yield from catalogue.forms()[study.given](study)
