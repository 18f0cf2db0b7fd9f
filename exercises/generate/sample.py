"""One attempt at a dataset: a plan's slopes and residuals, put on the scale of the story's response."""

from collections.abc import Sequence
from math import ceil, floor, log, prod, sqrt
from typing import NamedTuple

from exercises.arithmetic.distributions import quantile
from exercises.dice import Dice
from exercises.errors import Unsuitable
from exercises.fitting.fit import dot
from exercises.generate import friendly
from exercises.generate.grid import BINARY, Grid
from exercises.generate.plan import Plan, has_product
from exercises.generate.predictors import Measured, predictors
from exercises.generate.response import residuals, slopes
from exercises.generate.vectors import Vector, combine, stretched, stretched_in_logs
from exercises.order import Order


class Fence(NamedTuple):
    """The mean response must keep this clearance from it. Both are in steps."""

    at: float
    clearance: float


def factors(order: Order) -> list[tuple[int, ...]]:
    """For each term, the predictors that it is the product of."""
    extra = [(0, 0)] if order.shape == "quadratic" else [(0, 1)] if has_product(order) else []
    return [*((j,) for j in range(order.predictors)), *extra]


def _terms(order: Order, xs: Sequence[Measured]) -> list[list[int]]:
    """Measured from near their means, so that a square or a product leaves the overall slope alone."""
    centres = [0 if order.shape == "origin" or x.grid is BINARY else round(sum(x.steps) / order.n) for x in xs]
    columns = [[value - centre for value in x.steps] for x, centre in zip(xs, centres, strict=True)]
    return [list(map(prod, zip(*(columns[j] for j in term), strict=True))) for term in factors(order)]


def _natural(order: Order, y: Vector, low: float, high: float) -> list[int]:
    if order.shape == "origin":
        return [round(value * high / max(y)) for value in y]
    stretch = stretched_in_logs if order.shape in ("exponential", "power") else stretched
    return [round(value) for value in stretch(y, low, high)]


def _tidy_s(s: float, df: int, grid: Grid) -> int:
    """At most one decimal, so that SSE has two; and SSE even, as the squares of numbers that total zero must be."""
    unit = (10 * grid.step).denominator
    unit *= 1 + df * unit % 2
    if (tidy := unit * int(s / unit + 0.3)) < 2:
        raise Unsuitable("the response is recorded too coarsely for friendly residuals")
    return tidy


def _tidy_group_means(x: Measured, indicator: Measured) -> None:
    """Steps pass from one group to the other until the second's mean is whole, as the product's total needs."""
    first, second = ([i for i, level in enumerate(indicator.steps) if level == group] for group in (0, 1))
    excess = (sum(x.steps[i] for i in second) + len(second) // 2) % len(second) - len(second) // 2
    givers, takers = (second, first) if excess > 0 else (first, second)
    above, below = (i for i in givers if x.steps[i] > x.grid.low), (i for i in takers if x.steps[i] < x.grid.high)
    for giver, taker in list(zip(above, below, strict=False))[: abs(excess)]:
        x.steps[giver] -= 1
        x.steps[taker] += 1


def _tidy_slopes(order: Order, wanted: Vector, xs: Sequence[Measured], grid: Grid) -> list[int]:
    """In steps of y: never zero, and such that the estimates and the mean of y have at most two decimals."""
    quanta = [grid.quantum(prod(xs[j].grid.step for j in term)) for term in factors(order)]
    if any(quantum > max(1, 4 * abs(b)) for b, quantum in zip(wanted, quanta, strict=True)):
        raise Unsuitable("a slope would be too small for two decimals, unless its predictor had a larger unit")
    tidy = [(round(b / quantum) or (1 if b > 0 else -1)) * quantum for b, quantum in zip(wanted, quanta, strict=True)]
    totals, modulus = [sum(term) for term in _terms(order, xs)], grid.quantum(order.n)
    for shift in sorted(range(-order.n, order.n + 1), key=abs):
        for j, quantum in enumerate(quanta):
            if (
                2 * abs(shift * quantum) <= abs(tidy[j])
                and (dot(tidy, totals) + shift * quantum * totals[j]) % modulus == 0
            ):
                return [b + shift * quantum * (i == j) for i, b in enumerate(tidy)]
    if xs[-1].grid is BINARY and order.n % 2:
        return tidy  # two groups of an odd number of rows may leave no choice
    raise Unsuitable(f"the mean of {order.n} responses would not be tidy")


def _tidy_residuals(order: Order, e: Vector, sse: int, xs: Sequence[Measured], grid: Grid, dice: Dice) -> list[int]:
    """This nudges the predictors, unless they were designed."""
    everyone = [list(range(order.n))]
    groups = friendly.rows_by_value(xs[-1].steps) if xs[-1].grid is BINARY else everyone
    whole = friendly.whole_residuals(e, groups, 2 * grid.quantum(order.n))
    if order.shape in ("quadratic", "repeats"):
        x, square, *_ = *_terms(order, xs), [0] * order.n
        friendly.settle_residuals(whole, x, square, dice)
        friendly.settle_squares(whole, sse, friendly.rows_by_value(x), dice)
        return whole
    friendly.settle_squares(whole, sse, groups, dice)
    for measured in xs[: order.predictors - (len(groups) > 1)]:
        for rows in groups if has_product(order) else everyone:
            friendly.settle_predictor(measured.steps, whole, rows, (measured.grid.low, measured.grid.high), dice)
    return whole


def widest_multiplier(df: int) -> float:
    """The data leave room for a prediction interval at their centre with this t: that for 99%, unless df is tiny."""
    return min(quantile("t", 0.005, df), 6)


def _fences(plan: Plan, y: Vector, s: float) -> tuple[list[Fence], list[Fence]]:
    """Below and above. The data keep to the believable range, and a prediction interval to what is possible."""
    order, grid, mean = plan.order, plan.grid, sum(y) / len(y)
    below, above = [Fence(grid.low, mean - min(y))], [Fence(grid.high, max(y) - mean)]
    if order.shape not in ("origin", "exponential", "power"):
        terms = len(plan.signs)
        half = widest_multiplier(order.n - terms - 1) * s * sqrt(1 + (1 + terms / 2) / order.n)
        least, most = (end / float(grid.step) for end in plan.story.response.possible)
        below, above = [*below, Fence(least, half)], [*above, Fence(most, half)]
    return below, above


def _largest_scale(plan: Plan, y: Vector) -> float:
    below, above = _fences(plan, y, 1)
    return min((high.at - low.at) / (low.clearance + high.clearance) for low in below for high in above)


def _shifts(plan: Plan, y: Vector, s: float) -> tuple[float, float]:
    """The least and the most that may be added to the responses."""
    (below, above), mean = _fences(plan, y, s), sum(y) / len(y)
    return max(it.at + it.clearance for it in below) - mean, min(it.at - it.clearance for it in above) - mean


def _friendly(plan: Plan, b: Vector, e: Vector, s: float, xs: list[Measured], dice: Dice) -> list[int]:
    order, grid = plan.order, plan.grid
    origin = order.shape == "origin"
    df = order.n - len(b) - (not origin)
    s = _tidy_s(s, df, grid)
    if has_product(order):
        _tidy_group_means(*xs)
    tidy = _tidy_slopes(order, [s * slope for slope in b], xs, grid)
    whole = _tidy_residuals(order, [s * value for value in e], df * s * s, xs, grid, dice)
    y = [dot([1, *tidy], row) for row in zip(whole, *_terms(order, xs), strict=True)]
    least, most = _shifts(plan, y, s)
    shift = 0 if origin else dice.integer(ceil(least - 1e-9), floor(most + 1e-9))
    return [value + shift for value in y]


def sample(plan: Plan, dice: Dice) -> list[Measured]:
    """The response, then the predictors."""
    order, xs = plan.order, predictors(plan, dice)
    terms: Sequence[Vector] = [[log(value) for value in xs[0].steps]] if order.shape == "power" else _terms(order, xs)
    b = slopes(plan, terms, dice)
    mean = combine(b, terms)
    e = residuals(plan, terms, mean, dice)
    y, grid = combine((1, 1), (mean, e)), plan.grid
    span = min(grid.span * dice.uniform(0.65, 0.95), 0.95 * _largest_scale(plan, y) * (max(y) - min(y)))
    s, place = span / (max(y) - min(y)), dice.random()
    if order.shape in ("origin", "exponential", "power"):
        low = grid.low + (grid.span - span) * place ** (1 if order.shape == "origin" else 4)
        s = (low + span) / max(y)
    else:
        least, most = _shifts(plan, [s * value for value in y], s)
        low = s * min(y) + least + (most - least) * place
    steps = _natural(order, y, low, low + span) if order.numbers == "natural" else _friendly(plan, b, e, s, xs, dice)
    if min(steps) < grid.low or max(steps) > grid.high:
        raise Unsuitable(f"the {plan.story.response.name} would leave its range")
    return [Measured(grid, steps), *xs]
