"""How a question opens: its story, what each letter stands for, and its data."""

from collections.abc import Iterator

from derive.formulas.simple import n
from derive.term import Symbol, Term
from exercises import catalogue
from exercises.sample import Sample, letter
from exercises.steps import Ask, Say, Step, Value, Words
from exercises.story import Variable
from exercises.study import Study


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


def opening(study: Study) -> Iterator[Step]:
    size = "a number of" if study.hides(n) else Value(n)
    yield Ask(
        "{% if setting %}{{ setting }} {% endif %}For {{ size }} {{ cases }}, the data record {{ legend }}.",
        setting=study.story.setting,
        size=size,
        legend=[_legend(*pair) for pair in measured(study.sample)],
    )
    study.shown.add(study.given)
    yield from catalogue.forms()[study.given](study)
