"""What a question asks of its data."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Shape: TypeAlias = Literal["linear", "origin", "quadratic", "indicator", "exponential", "power", "repeats"]


@dataclass(frozen=True)
class Order:
    predictors: int = 1
    n: int = 8
    numbers: Literal["friendly", "natural"] = "friendly"
    shape: Shape = "linear"
    shows: tuple[str, ...] = ()
    correlation: float | None = None  # between predictors
