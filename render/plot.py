"""A plot is points, lines and labels in the data's own units, which each writer draws."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Point: TypeAlias = tuple[float, float]


@dataclass(frozen=True)
class Points:
    points: tuple[Point, ...]
    style: Literal["dot", "ring", "cross"] = "dot"


@dataclass(frozen=True)
class Curve:
    points: tuple[Point, ...]
    style: Literal["solid", "dashed", "dotted"] = "solid"


@dataclass(frozen=True)
class Rule:
    """A dashed line right across the plot, such as zero or a cut-off."""

    at: float
    vertical: bool = False


@dataclass(frozen=True)
class Bars:
    """A bar from zero up to each point."""

    points: tuple[Point, ...]


@dataclass(frozen=True)
class Label:
    point: Point
    text: str


@dataclass(frozen=True)
class Plot:
    """The axes take in every layer, and end on round numbers unless those are far off."""

    layers: tuple[Points | Curve | Rule | Bars | Label, ...]
    x_label: str
    y_label: str
    description: str  # for a reader who cannot see it; on a sheet it must not give the answer away
    title: str = ""
    scales: bool = True  # a sketch has no numbers on its axes
