"""The predictors of one draw, as whole numbers of their grids' steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from math import sqrt

from exercises.dice import Dice
from exercises.errors import Unsuitable
from exercises.generate.friendly import round_to_total
from exercises.generate.grid import BINARY, Grid, predictor_grid
from exercises.generate.patterns import leverage_limits
from exercises.generate.plan import Plan, by_hand
from exercises.generate.vectors import (
    Vector,
    cholesky,
    combine,
    dot,
    leverages,
    orthonormal,
    stretched,
    stretched_in_logs,
)


@dataclass(frozen=True)
class Measured:
    grid: Grid
    steps: list[int]


def _drawn_in(columns: Sequence[Vector], fixed: Sequence[Vector], limit: float) -> list[list[float]]:
    """With every row of more leverage than the limit moved towards the centre."""
    shrink = [min(1, sqrt(limit / h)) ** 1.5 for h in leverages([*fixed, *columns])]
    return orthonormal(([a * b for a, b in zip(shrink, column, strict=True)] for column in columns), fixed)


def _with_far_row(columns: Sequence[Vector], fixed: Sequence[Vector], h: float, dice: Dice) -> list[list[float]]:
    row, distance = dice.integer(0, len(columns[0]) - 1), sqrt(h / (1 - h))
    way = orthonormal([[dice.uniform(0.3, 1) * dice.choice((1, 1, -1)) for _ in columns]])[0]
    return orthonormal(
        ([*x[:row], distance * part, *x[row + 1 :]] for x, part in zip(columns, way, strict=True)), fixed
    )


def _cloud(plan: Plan, indicators: Sequence[Vector], dice: Dice) -> list[list[float]]:
    """Centred columns with just the correlations planned, and no stray row unless one was ordered."""
    n, shows = plan.order.n, plan.order.shows
    usual, high = leverage_limits(n, plan.order.predictors + 1)
    fixed = orthonormal([[1.0] * n, *indicators])
    spread = (dice.shuffled(i + dice.uniform(-1, 1) for i in range(n)) for _ in plan.correlations)
    columns, average = orthonormal(spread, fixed), (plan.order.predictors + 1) / n
    for _ in range(1 if average < 0.45 else 4):
        columns = _drawn_in(columns, fixed, min(0.8 * usual, 0.2 + 0.8 * average))
    if "high-leverage" in shows or "influential" in shows:
        high = max(high, 0.5)
        columns = _with_far_row(columns, fixed, high + (1 - high) * dice.uniform(0.15, 0.45), dice)
    columns = [combine(row, columns[: len(row)]) for row in cholesky(plan.correlations)]
    if not indicators or plan.order.correlation is not None or "collinearity" in shows:
        return columns
    # Two groups never have just the same mean by chance.
    return [combine((1, dice.choice((-1, 1)) * dice.uniform(0.08, 0.25)), (column, fixed[1])) for column in columns]


def _span(plan: Plan, j: int, dice: Dice) -> float:
    """How many steps a friendly predictor should cover.

    Its slope will be a whole number of y's steps for each of its own, so a slight slope needs few, long steps.
    """
    order = plan.order
    span = dice.uniform(8, 24) if order.predictors == 1 else dice.uniform(6, 9 if by_hand(order) else 14)
    spread = plan.grid.span / 5
    if j in plan.idle:
        s = spread * (1 if len(plan.idle) == len(plan.signs) and plan.inflation(j) < 2 else sqrt(1 - plan.r2))
        span = min(span, 3.5 * s / sqrt(order.n))
    return max(4, min(span, spread / order.predictors**0.5)) * plan.inflation(j)


def _window(plan: Plan, j: int, dice: Dice) -> tuple[Grid, float, float]:
    """A grid, and the part of it that this sample is to cover."""
    order, friendly = plan.order, plan.order.numbers == "friendly"
    inflation = plan.inflation(j)
    grid = predictor_grid(plan.story.predictors[j], friendly, 4 if inflation < 2 else 15)
    span = grid.span * dice.uniform(0.75, 1)
    if friendly or by_hand(order):
        wanted = _span(plan, j, dice)
        whole = [each for each in grid.coarsenings(5 * inflation) if each.step == 1 and each.high <= 40]
        if whole and by_hand(order):
            start = whole[0].low + dice.uniform(0, 2)
            return whole[0], start, min(start + wanted, whole[0].high)
        *_, grid = grid.coarsenings(0.8 * wanted)
        span = min(1.25 * wanted, grid.span * dice.uniform(0.85, 1))
    start = grid.low + dice.random() * (grid.span - span)
    return grid, max(start, (start + span) / 6) if order.shape == "origin" else start, start + span


def _placed(plan: Plan, j: int, column: Vector, dice: Dice) -> Measured:
    grid, low, high = _window(plan, j, dice)
    values = (stretched_in_logs if plan.order.shape == "power" else stretched)(column, low, high)
    if plan.order.numbers == "natural":
        return Measured(grid, [round(value) for value in values])
    mean = sum(values) / len(values)
    whole = min(max(round(mean), grid.low + 1), grid.high - 1)
    shrink = min(1, (grid.high - whole) / (high - mean), (whole - grid.low) / (mean - low))
    return Measured(grid, round_to_total([whole + shrink * (value - mean) for value in values], whole * len(values)))


def _shared_out(n: int, levels: int, each: int, dice: Dice) -> list[int]:
    """A level for every row: each so many times, and the rest symmetrically, so that the mean is the middle one."""
    pairs, odd = divmod(n - each * levels, 2)
    lows = [dice.integer(0, (levels - 1) // 2) for _ in range(pairs)]
    return [*range(levels)] * each + lows + [levels - 1 - low for low in lows] + [levels // 2] * odd


def _replicated(plan: Plan, dice: Dice) -> Measured:
    """Equally spaced levels, as in a designed experiment."""
    n, friendly, curve = plan.order.n, plan.order.numbers == "friendly", plan.order.shape == "quadratic"
    grid = predictor_grid(plan.story.predictors[0], friendly, 8)
    most = min(n // 2 + 1, 9) if curve else min(n // 2, 7)
    counts = [count for count in range(3, min(most, grid.span + 1) + 1) if count % 2 or n % 2 == 0]
    levels = dice.choice([count for count in counts[-3:] if count > 3] or counts)
    grid = dice.choice(list(grid.coarsenings(levels - 1))[-2 if friendly else -3 :])
    rows, gap = _shared_out(n, levels, n // levels, dice), grid.span // (levels - 1)
    if friendly and curve:
        # The mean of y is tidy if that of x² is, which some uneven sharing may bring about.
        uneven = (_shared_out(n, levels, max(1, n // levels - 2), dice) for _ in range(min(n, 40)))
        tidy = (each for each in chain([rows], uneven) if dot(each, each) % plan.grid.quantum(n) == 0)
        rows, gap = next(tidy, rows), 1
    start = dice.integer(grid.low, grid.high - gap * (levels - 1))
    return Measured(grid, dice.shuffled(start + gap * level for level in rows))


def predictors(plan: Plan, dice: Dice) -> list[Measured]:
    if plan.order.shape in ("quadratic", "repeats"):
        return [_replicated(plan, dice)]
    n, grouped = plan.order.n, bool(plan.story.predictors[-1].levels)
    indicators = [dice.shuffled(i % 2 for i in range(n))] if grouped else []
    numeric = [_placed(plan, j, column, dice) for j, column in enumerate(_cloud(plan, indicators, dice))]
    if any(len(set(x.steps)) < 3 for x in numeric):
        raise Unsuitable("a predictor takes too few different values")
    return [*numeric, *(Measured(BINARY, column) for column in indicators)]
