"""The keys of a paper file. It may also hold any key of a course file."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from exercises.catalogue import Level
from exercises.order import Shape
from exercises.settings import Between

Rows = Annotated[int, Between(4, 500)]


@dataclass(frozen=True)
class Front:
    title: str = "Problem set"
    kind: Literal["tutorial", "test", "exam"] = "tutorial"  # a test or exam has a cover and a formula sheet
    sitting: str = ""
    date: str = ""
    duration: str = ""  # by default 1.8 minutes a mark
    answer_space: bool = False
    formula_sheet: bool | None = None


@dataclass(frozen=True)
class Data:
    predictors: Annotated[int, Between(1, 6)] | None = None
    n: Rows | tuple[Rows, Rows] | None = None
    numbers: Literal["friendly", "natural"] = "friendly"
    shape: Shape | None = None
    shows: str | tuple[str, ...] | None = None
    correlation: Annotated[float, Between(-0.99, 0.99)] | None = None
    story: str | dict[str, Any] | None = None
    given: str | None = None
    at: float | str | tuple[float | str, ...] | dict[str, Any] = ()
    file: str = ""
    table: dict[str, Any] | None = None  # a list for each column; a file becomes this once it is read
    model: str | None = None


@dataclass(frozen=True)
class OnData:
    parts: tuple[str | dict[str, Any], ...]
    data: Data = field(default_factory=Data)
    redraw: Annotated[int, Between(0, 10**6)] = 0


@dataclass(frozen=True)
class Prove:
    prove: str
    way: Literal["prove", "gaps", "reasons", "error"] = "prove"
    redraw: Annotated[int, Between(0, 10**6)] = 0


@dataclass(frozen=True)
class OwnWords:
    text: str
    marks: Annotated[int, Between(0, 100)]
    memo: str | tuple[str, ...] = ""  # a list has a tick for each line, where it has as many lines as marks
    chapter: Annotated[int, Between(1, 5)] | None = None
    level: Level = "interpretation"
