"""What the numbers are about."""

from dataclasses import dataclass
from math import inf

CURRENCIES = ("$", "£", "€", "¥")  # written before the number


@dataclass(frozen=True)
class Variable:
    name: str  # a singular noun phrase that reads well after "the" and after "the mean": "monthly rent"
    unit: str = ""  # as it follows a number: "kg", "hours", "thousand rand", "%"
    one: str = "one unit"  # as in "when it rises by ...": "1 kg", "one hour", "one percentage point"
    low: float | None = None  # the range of believable values
    high: float | None = None
    direction: int = 0  # of a predictor: 1 if the response should rise with it, -1 if fall, 0 if either
    levels: tuple[str, ...] = ()  # of an indicator: what 0 and 1 stand for
    decimals: int | None = None  # the most that it is recorded to: 0 for a count

    @property
    def label(self) -> str:
        """For an axis."""
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @property
    def is_letter(self) -> bool:
        """Whether it is known only as y, x or x2, which take no "the"."""
        return self.name.rstrip("0123456789") in ("x", "y")

    @property
    def change_unit(self) -> str:
        return "percentage points" if self.unit == "%" else self.unit

    @property
    def possible(self) -> tuple[float, float]:
        """What it cannot go beyond, as far as its believable range tells: zero, and 100 for a percentage."""
        is_positive = self.low is not None and self.low >= 0 and not self.unit.startswith(("°", "degrees "))
        is_share = is_positive and self.unit == "%" and (self.high or 0) <= 100
        return 0 if is_positive else -inf, 100 if is_share else inf

    def can_be(self, *values: float) -> bool:
        least, most = self.possible
        return all(least <= value <= most for value in values)


@dataclass(frozen=True)
class Indicator(Variable):
    """One column of a factor. Its `levels` are the baseline, if there is one, and its own."""

    factor: str = ""
    level: str = ""


@dataclass(frozen=True)
class Story:
    id: str
    title: str
    setting: str  # a sentence or two on who collected the data and why, with no sample size and no symbols
    case: str  # what a row is: "shop"
    cases: str
    response: Variable
    predictors: tuple[Variable, ...]  # one for each variable on the right of the model, in order
    shapes: tuple[str, ...] = ()  # which of origin, exponential, power and repeats make sense besides a line
    bend: int = 0  # if a curve makes sense: 1 where it would open upwards, -1 downwards
    timed: bool = False  # the rows are in time order, so the errors may drift
    certain: bool = False  # nobody would believe data in which the link was weak
