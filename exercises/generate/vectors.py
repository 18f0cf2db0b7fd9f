"""Columns as plain lists: Python's own arithmetic is the same on every machine, and BLAS's is not."""

from collections.abc import Iterable, Sequence
from math import exp, log, sqrt
from operator import mul
from typing import TypeAlias

from exercises.errors import Unsuitable

Vector: TypeAlias = Sequence[float]


def dot(a: Vector, b: Vector) -> float:
    return float(sum(map(mul, a, b)))


def spike(size: int, at: int) -> list[float]:
    return [float(i == at) for i in range(size)]


def combine(weights: Vector, columns: Sequence[Vector]) -> list[float]:
    return [sum(map(mul, weights, row)) for row in zip(*columns, strict=True)]


def centred(column: Vector) -> list[float]:
    mean = sum(column) / len(column)
    return [value - mean for value in column]


def scaled(column: Vector, length: float = 1) -> list[float]:
    if (squares := dot(column, column)) < 1e-12:
        raise Unsuitable("a variable takes too few different values")
    factor = length / sqrt(squares)
    return [factor * value for value in column]


def stretched(column: Vector, low: float, high: float) -> list[float]:
    least, most = min(column), max(column)
    return [low + (high - low) * (value - least) / (most - least) for value in column]


def stretched_in_logs(column: Vector, low: float, high: float) -> list[float]:
    return [exp(value) for value in stretched(column, log(max(low, high / 50, 1)), log(high))]


def residual(column: Vector, basis: Iterable[Vector], share: float = 1) -> list[float]:
    """Less this share of its projection on an orthonormal basis."""
    rest = list(column)
    for unit in basis:
        along = share * dot(rest, unit)
        rest = [a - along * b for a, b in zip(rest, unit, strict=True)]
    return rest


def orthonormal(columns: Iterable[Vector], to: Sequence[Vector] = ()) -> list[list[float]]:
    """By Gram and Schmidt, at right angles also to the orthonormal columns `to`."""
    basis: list[list[float]] = []
    for column in columns:
        basis.append(scaled(residual(column, [*to, *basis])))
    return basis


def leverages(basis: Sequence[Vector]) -> list[float]:
    return [dot(row, row) for row in zip(*basis, strict=True)]


def cholesky(matrix: Sequence[Vector]) -> list[list[float]]:
    """The rows of the lower triangle, each as long as it needs to be."""
    lower: list[list[float]] = []
    for i, given in enumerate(matrix):
        row: list[float] = []
        for j, above in enumerate(lower):
            row.append((given[j] - dot(row, above)) / above[j])
        lower.append([*row, sqrt(given[i] - dot(row, row))])
    return lower
