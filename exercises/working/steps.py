"""What a part is made of. Steps are data: they hold no arithmetic and know no format.

Text is a jinja2 template in which `$...$` is mathematics. It sees the book's symbols by name, the story (`response`,
`predictor`, `predictors`, `case`, `cases`) and its own keyword arguments. A Term prints as mathematics, a Value as its
number, and a str as text.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, TypeAlias

from derive.term import Symbol, Term
from render.plot import Plot

Tail: TypeAlias = Literal["two", "upper", "lower"]


@dataclass(frozen=True)
class Value:
    """A term's number. On the sheet that makes it a given, or a lettered blank if the question asks for it."""

    term: Term
    unit: str = ""
    decimals: int | None = None  # the least, where not the course's
    leaving: Collection[Term] | None = None  # print the formula with numbers put in, but for these letters


@dataclass(frozen=True)
class Words:
    text: str
    names: dict[str, object]
    marks: int = 0
    tick: str = "A"
    small: bool = False


Cell: TypeAlias = str | int | Fraction | Term | Value | Words


def Say(text: str, marks: int = 0, tick: str = "A", **names: object) -> Words:
    """A sentence of the memo."""
    return Words(text, names, marks, tick)


def Remark(text: str, **names: object) -> Words:
    """Small print for the marker."""
    return Words(text, names, small=True)


@dataclass(frozen=True)
class Formulas:
    """Displayed mathematics. Each template is all mathematics, and needs no `$`."""

    templates: Sequence[str]
    names: dict[str, object] = field(default_factory=dict)
    marks: int = 0
    tick: str = "A"


@dataclass(frozen=True)
class Items:
    items: Sequence[Words]
    numbered: bool = False


@dataclass(frozen=True)
class Grid:
    head: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    align: str = ""  # by default the first column is flush left and the others flush right
    foot: Sequence[Cell] = ()
    caption: Cell = ""
    marks: int = 0
    tick: str = "A"
    uniform: bool = False  # its values are all of one kind, and are given to the same decimals


@dataclass(frozen=True)
class Printout:
    """Computer output. A tuple of cells is a running line, and a list of rows is set in columns."""

    sections: Sequence[tuple[Cell, ...] | list[Sequence[Cell]]]


@dataclass(frozen=True)
class Draw:
    plots: Sequence[Plot]
    marks: int = 0
    columns: int = 2


Exhibit: TypeAlias = Words | Formulas | Items | Grid | Printout | Draw


@dataclass(frozen=True)
class OnSheet:
    """Students see this; all other steps are the memo's."""

    exhibit: Exhibit


def Ask(text: str, **names: object) -> OnSheet:
    return OnSheet(Words(text, names))


@dataclass(frozen=True)
class Work:
    """symbol = formula = numbers = result. What the formula needs is first worked out, or else given on the sheet."""

    quantity: Symbol
    marks: int = 2
    by: Term | None = None  # otherwise the book's shortest route from what is known
    also: Sequence[Term] = ()  # routes that earn full marks besides the book's
    unit: str = ""
    field: str = ""  # in the answer table, where the quantity's name differs between students
    unless_known: bool = False


def Need(quantity: Symbol, marks: int = 1, by: Term | None = None, field: str = "") -> Work:
    """A step on the way, which is passed over if it is given or has been worked."""
    return Work(quantity, marks, by, field=field, unless_known=True)


@dataclass(frozen=True)
class Use:
    """Results that the next words lean on: each is worked out, or else given, unless it is known."""

    terms: Sequence[Term]


@dataclass(frozen=True)
class State:
    """An answer that takes no arithmetic: it is read from a table, a matrix or a printout."""

    quantity: Term
    marks: int = 1
    tick: str = "A"
    field: str = ""
    unit: str = ""


@dataclass(frozen=True)
class Totals:
    """The working table that adds up these sums from the raw data."""

    sums: Sequence[Term]
    marks: int = 1


@dataclass(frozen=True)
class Decide:
    """Compare a statistic with a limit. "14.84 > 2.447, so" is followed by `beyond` or `within`."""

    statistic: Term
    limit: Term  # positive for a lower tail too
    tail: Tail
    beyond: Words
    within: Words
    marks: int = 1
    field: str = "decision"
    verdicts: tuple[str, str] = ("reject", "do not reject")  # as a student enters them


Step: TypeAlias = Exhibit | OnSheet | Work | Use | State | Totals | Decide


def values_in(exhibit: object) -> Iterable[Value]:
    """Every Value that an exhibit prints."""
    match exhibit:
        case Value():
            yield exhibit
        case Words(names=names) | Formulas(names=names):
            yield from values_in(list(names.values()))
        case Grid():
            yield from values_in([exhibit.head, exhibit.rows, exhibit.foot, exhibit.caption])
        case Items(items=inner) | Printout(sections=inner) | (list() | tuple() as inner):
            for item in inner:
                if isinstance(item, Value):
                    yield item
                elif not isinstance(item, (str, Term, int)):
                    yield from values_in(item)
