"""A question as every platform sees it: what is asked, the boxes to fill, and the worked solution."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple, TypeAlias

from render.document import Block, Rich

Blocks: TypeAlias = tuple[Block, ...]
Package: TypeAlias = tuple[dict[str, bytes], list[str]]  # its files, and what the format could not carry


class Band(NamedTuple):
    low: Decimal
    high: Decimal

    @property
    def middle(self) -> Decimal:
        return (self.low + self.high) / 2

    @property
    def tolerance(self) -> Decimal:
        """About the middle. A hair is added, or floating point could shut out an end, which students often type."""
        half = (self.high - self.low) / 2
        return half and half + Decimal(1).scaleb(min(int(end.as_tuple().exponent) for end in self) - 3)


@dataclass(frozen=True)
class Number:
    name: str
    prompt: Rich
    marks: int
    value: Decimal
    right: Band
    wrong: tuple[tuple[Band, str], ...] = ()  # each with its feedback
    unit: str = ""


@dataclass(frozen=True)
class Choice:
    name: str
    prompt: Rich
    marks: int
    options: tuple[str, ...]
    right: str


@dataclass(frozen=True)
class Task:
    number: str
    asked: Blocks
    solution: Blocks
    boxes: tuple[Number | Choice, ...]
    in_words: int  # the marks that only a person can give
    reference: Blocks = ()  # tables to look values up in


@dataclass(frozen=True)
class Exercise:
    """One version of one question."""

    title: str
    version: str
    opening: Blocks
    tasks: tuple[Task, ...]
    rules: Blocks = ()  # for rounding and typing numbers
    decimal_mark: str = "."


def digits(number: Decimal) -> str:
    """With a point and no exponent, as every platform reads them."""
    return f"{number.normalize() + 0:f}"


def counted(marks: int) -> str:
    return f"{marks} mark{'s' * (marks != 1)}"


def listed(names: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(names))
