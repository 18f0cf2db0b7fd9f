"""What a lecturer settles once, for every paper of a course. The fields are the keys of a course file."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Literal, TypeAlias

from derive.notation import NOTATIONS, Notation
from exercises.arithmetic.rounding import Rounding
from exercises.settings import Between

Level: TypeAlias = Annotated[float, Between(0.0001, 0.25)]


@dataclass(frozen=True)
class CutOffs:
    outlier: Annotated[float, Between(1, 5)] = 3  # on |e/s|
    leverage: Literal["2p/n", "3p/n", "0.5"] = "2p/n"
    cooks: Literal["median", "1", "4/n"] = "median"  # of F(p, n - p)
    vif: Annotated[float, Between(2, 100)] = 10
    normal_scores: Literal["blom", "half"] = "blom"  # (i - 3/8)/(n + 1/4), or (i - 1/2)/n
    enter: Level = 0.05
    remove: Level = 0.10


@dataclass(frozen=True)
class ResidualNames:
    standardized: str = "standardized"  # e/s
    studentized: str = "studentized"  # e/(s√(1 - h))
    deleted: str = "deleted"  # e/(1 - h)
    studentized_deleted: str = "studentized deleted"  # e/(s(i)√(1 - h))


@dataclass(frozen=True)
class TickLabels:
    M: str = "M"  # method
    A: str = "A"  # accuracy
    CA: str = "CA"  # consistent accuracy: it follows from the student's own earlier answer
    RT: str = "RT"  # reading a table


@dataclass(frozen=True)
class Course:
    institution: str = ""
    department: str = ""
    module: str = ""
    code: str = ""
    examiner: str = ""
    moderator: str = ""
    logo: str = ""  # a file's name, which becomes a data URI once it is read
    instructions: tuple[str, ...] = ()
    paper: Literal["a4", "letter"] = "a4"
    preamble: str = ""

    notation: Literal["default", "kutner", "montgomery", "hayter"] = "default"
    symbols: dict[str, str] = field(default_factory=dict)  # LaTeX for a symbol, by its name
    variance: Literal["V", "Var"] | None = None
    transpose: Literal["'", "T"] | None = None
    critical_values: Literal["upper", "cumulative"] | None = None
    shortcut: Literal["totals", "means"] | None = None
    decimal_mark: Literal[".", ","] = "."

    decimals: Annotated[int, Between(2, 8)] = 4  # kept in working, and printed in a memo
    alpha: Level = 0.05
    cut_offs: CutOffs = field(default_factory=CutOffs)
    residual_names: ResidualNames = field(default_factory=ResidualNames)
    tables: bool = True  # critical values are read from a printed table, not computed
    output: Literal["r", "excel"] = "r"
    ticks: Literal["default", "uk"] | TickLabels = "default"

    @cached_property
    def spelling(self) -> Notation:
        ready = NOTATIONS[self.notation]
        return replace(
            ready,
            symbols=(*ready.symbols, *self.symbols.items()),
            variance=self.variance or ready.variance,
            transpose=self.transpose or ready.transpose,
            cumulative=self.critical_values == "cumulative" if self.critical_values else ready.cumulative,
            shortcut=self.shortcut or ready.shortcut,
            decimal_mark=self.decimal_mark,
        )

    @property
    def tick_labels(self) -> TickLabels:
        ready = {"default": TickLabels(), "uk": TickLabels("M1", "A1", "A1ft", "B1")}
        return self.ticks if isinstance(self.ticks, TickLabels) else ready[self.ticks]

    @cached_property
    def rounding(self) -> Rounding:
        return Rounding(self.decimals, self.decimals)

    @cached_property
    def final_rounding(self) -> Rounding:
        """The coarsest that a student's written answer may be."""
        return Rounding(2, min(3, self.decimals))
