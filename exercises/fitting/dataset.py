"""Data as they were typed, and as the columns of a model."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm


@dataclass(frozen=True)
class Dataset:
    """What a key stores: a model in R's spelling, and each variable as decimal text (or a factor's levels)."""

    model: str
    data: Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Column:
    name: str  # as R names the coefficient: x, I(x^2), x1:x2, regionNorth
    values: tuple[Fraction, ...]
    term: str = ""  # the factor or interaction that it is one of several columns of

    @cached_property
    def scale(self) -> int:
        """The least multiplier that makes every value whole."""
        return lcm(*{value.denominator for value in self.values})

    @cached_property
    def integers(self) -> list[int]:
        scale = self.scale
        return [value.numerator * (scale // value.denominator) for value in self.values]

    def without(self, row: int) -> "Column":
        return Column(self.name, self.values[: row - 1] + self.values[row:], self.term)


@dataclass(frozen=True)
class Design:
    """Rows and predictors are counted from 1, as on paper."""

    response: Column
    predictors: tuple[Column, ...]
    intercept: bool = True

    def without(self, row: int) -> "Design":
        return Design(self.response.without(row), tuple(x.without(row) for x in self.predictors), self.intercept)

    def using(self, predictors: tuple[int, ...]) -> "Design":
        return Design(self.response, tuple(self.predictors[j - 1] for j in predictors), self.intercept)

    def explaining(self, j: int) -> "Design":
        """The auxiliary regression of one predictor on the others."""
        return Design(self.predictors[j - 1], self.predictors[: j - 1] + self.predictors[j:], self.intercept)
