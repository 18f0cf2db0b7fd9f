"""A part once it has been worked: what the memo prints and the key stores."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from derive.printing import Filled
from derive.term import Num, Term
from exercises.arithmetic.spans import Span
from exercises.working.steps import Decide, Exhibit, OnSheet


class Slipped(NamedTuple):
    id: str
    cause: str
    formula: Term
    value: float
    accepted: Span


class Prompt(NamedTuple):
    """What an answer is called beside its box on a screen."""

    words: str
    tex: str = ""


@dataclass(frozen=True)
class Calculation:
    quantity: Term
    value: Fraction
    result: Num
    accepted: Span
    ticks: tuple[str, ...]
    field: str  # empty where it earns no mark
    formula: Term | None = None  # None where it is read off
    numbers: Filled | None = None
    routes: tuple[Term, ...] = ()  # every formula that earns full marks, the memo's first
    rough: tuple[Term, ...] = ()  # right in form, but so spoilt by rounding that the range leaves them out
    slips: tuple[Slipped, ...] = ()
    unit: str = ""
    mistaken: bool = False  # the result is a student's wrong value


@dataclass(frozen=True)
class Decision:
    step: Decide
    beyond: bool
    statistic: Fraction  # without its sign in a two-sided test
    limit: Fraction  # negative for a lower tail
    field: str


Item: TypeAlias = Exhibit | OnSheet | Calculation | Decision


def marks_of(item: Item) -> int:
    if isinstance(item, Calculation):
        return len(item.ticks)
    return item.step.marks if isinstance(item, Decision) else getattr(item, "marks", 0)


@dataclass
class WorkedPart:
    id: str
    number: str
    items: list[Item] = field(default_factory=list)
    givens: list[Term] = field(default_factory=list)  # earlier results that the sheet hands over
    repeats: list[str] = field(default_factory=list)  # asked for here, though an earlier part had to find them
    prompts: dict[str, Prompt] = field(default_factory=dict)  # by field, once they have been asked for
    show_that: Calculation | None = None  # a restart point: the sheet prints this result

    @property
    def marks(self) -> int:
        return sum(map(marks_of, self.items))

    @property
    def answers(self) -> list[Calculation | Decision]:
        return [item for item in self.items if isinstance(item, (Calculation, Decision)) and item.field]
