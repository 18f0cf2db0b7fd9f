"""A question's data with their story, both fits, and the letters that stand for their columns."""

import re
from dataclasses import dataclass
from functools import cached_property

from derive.formulas.coefficients import predictor
from derive.formulas.simple import x
from derive.term import Symbol, Term, ln
from exercises import model
from exercises.fitting.dataset import Column, Dataset
from exercises.fitting.fit import Fit
from exercises.fitting.judge import Judge
from exercises.story import Indicator, Story, Variable

_LETTER = r"(?:x\d?|y)"
_LETTERED = re.compile(rf"{_LETTER}|I\({_LETTER}\^\d\)|{_LETTER}:{_LETTER}|log\({_LETTER}\)")


def untold(dataset: Dataset) -> Story:
    """The story of a table that came without one: its columns' names."""
    response, predictors = model.variables(dataset)
    return Story("", "", "", "observation", "observations", Variable(response), tuple(map(Variable, predictors)))


def letter(name: str) -> Term:
    """A column named in our own letters, such as I(x^2), as mathematics."""
    if power := re.fullmatch(r"I\((\w+)\^(\d)\)", name):
        return letter(power[1]) ** int(power[2])
    if name.startswith("log("):
        return ln(letter(name[4:-1]))
    if ":" in name:
        first, second = name.split(":")
        return letter(first) * letter(second)
    return predictor(int(name[1:])).at(None) if name[1:] else Symbol(name, name)


@dataclass(frozen=True)
class Sample:
    dataset: Dataset
    story: Story
    fixed: bool = False  # a lecturer's own or a reprint, which cannot be drawn again

    @cached_property
    def fit(self) -> Fit:
        return model.fit(self.dataset)

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.fit.design)

    @cached_property
    def is_lettered(self) -> bool:
        """Whether the variables are already called y and x, or y and x1, x2, ... in order."""
        design, (response, names) = self.fit.design, model.variables(self.dataset)
        in_order = list(names) == (["x"] if len(names) == 1 else [f"x{j + 1}" for j in range(len(names))])
        columns = (design.response, *design.predictors)
        return response == "y" and in_order and all(_LETTERED.fullmatch(column.name) for column in columns)

    @cached_property
    def letters(self) -> tuple[Term, ...]:
        """What multiplies each slope in the printed model: x, or x1 and x2, or x and x²."""
        if self.is_lettered:
            return tuple(letter(column.name) for column in self.fit.design.predictors)
        return (x.at(None),) if self.fit.k == 1 else tuple(predictor(j + 1).at(None) for j in range(self.fit.k))

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        """The response, and then what each column of X measures."""
        response, names = model.variables(self.dataset)
        told = dict(zip((response, *names), (self.story.response, *self.story.predictors), strict=True))
        design = self.fit.design
        told |= {column.name: it for column in design.predictors if (it := self._indicator(column, told))}
        return tuple(_described(column.name, told) for column in (design.response, *design.predictors))

    def _indicator(self, column: Column, told: dict[str, Variable]) -> Indicator | None:
        """R names a factor's column by its term and then its level."""
        wrapped = re.fullmatch(r"(?:as\.)?factor\((.+)\)", column.term)
        name = (wrapped[1] if wrapped else column.term).strip("`")
        if name not in told:
            return None
        factor, level = told[name].name, column.name.removeprefix(column.term)
        columns = [it.values for it in self.fit.design.predictors if it.term == column.term]
        rows = zip(self.dataset.data[name], *columns, strict=True)
        baseline = next((cell for cell, *coded in rows if not any(coded)), None)
        levels = () if baseline is None else (baseline, level)
        own = factor if len(columns) == 1 else f"indicator of {factor} {level}"
        return Indicator(own, levels=levels, factor=factor, level=level)


def _described(column: str, told: dict[str, Variable]) -> Variable:
    if known := told.get(column) or told.get(column.strip("`")):
        return known
    for pattern, phrase in ((r"I\(`?(.+?)`?\^2\)", "square of the {}"), (r"log\(`?(.+?)`?\)", "logarithm of the {}")):
        if (match := re.fullmatch(pattern, column)) and match[1] in told and not told[match[1]].is_letter:
            return Variable(phrase.format(told[match[1]].name))
    pair = [told.get(piece) or told.get(piece.strip("`")) for piece in column.split(":")]
    if column != "x1:x2" and len(pair) == 2 and pair[0] and pair[1]:
        return Variable(f"product of {pair[0].name} and {pair[1].name}")
    return Variable("interaction" if column == "x1:x2" else column)
