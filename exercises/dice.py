"""Chance that a seed fixes on any machine.

Everything comes from `Random.random`, the one method whose stream Python promises to keep.
"""

import json
from collections.abc import Iterable, Sequence
from math import cos, log, sqrt, tau
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Dice:
    def __init__(self, *seed: str | int) -> None:
        self.random = Random(json.dumps(seed)).random  # a text seed goes through SHA-512

    def uniform(self, low: float, high: float) -> float:
        return low + (high - low) * self.random()

    def integer(self, low: int, high: int) -> int:
        """From low to high, both included."""
        return low + int((high - low + 1) * self.random())

    def normal(self) -> float:
        return sqrt(-2 * log(1 - self.random())) * cos(tau * self.random())

    def choice(self, options: Sequence[T]) -> T:
        return options[self.integer(0, len(options) - 1)]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.random())
