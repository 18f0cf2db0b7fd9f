"""The slopes and residuals of one draw, on a scale where s = 1."""

from collections.abc import Sequence
from math import cos, log, pi, sqrt
from operator import mul
from statistics import NormalDist

from exercises.arithmetic.distributions import quantile
from exercises.dice import Dice
from exercises.errors import Unsuitable
from exercises.generate.effects import EFFECTS
from exercises.generate.patterns import SMALL, critical_r, least_cooks_limit
from exercises.generate.plan import Plan
from exercises.generate.vectors import (
    Vector,
    centred,
    combine,
    dot,
    leverages,
    orthonormal,
    residual,
    scaled,
    spike,
    stretched,
)


def _standard_errors(columns: Sequence[Vector]) -> list[float]:
    """The lengths of the rows of R⁻¹, where the columns are QR."""
    basis, size = orthonormal(columns), len(columns)
    inverse: list[list[float]] = []  # by columns
    for j, column in enumerate(columns):
        *above, diagonal = (dot(column, unit) for unit in basis[: j + 1])
        inverse.append(combine([1 / diagonal, *(-r / diagonal for r in above)], [spike(size, j), *inverse]))
    return [sqrt(squares) for squares in leverages(inverse)]


def slopes(plan: Plan, terms: Sequence[Vector], dice: Dice) -> list[float]:
    """An idle term gets a small t. The others share out r², but each gets a t that is significant."""
    order, origin = plan.order, plan.order.shape == "origin"
    columns = list(terms) if origin else [centred(term) for term in terms]
    df = order.n - len(terms) - (not origin)
    shares = [
        0 if j in plan.idle else sign * weight / sqrt(dot(column, column))
        for j, (sign, weight, column) in enumerate(zip(plan.signs, plan.weights, columns, strict=True))
    ]
    mean = combine(shares, columns)
    size = sqrt(df * plan.r2 / (1 - plan.r2) / (dot(mean, mean) or 1))
    least = 1.15 * quantile("t", 0.005 if order.shows else 0.025, df)
    if abs(order.correlation or 0) > 0.6 and not order.shows:
        least = 0.5  # to insist on more would hide what the correlation costs
    slight = (0.85, 1.45) if "collinearity" in order.shows else (0.3, 1.1 if len(terms) > 1 else 1.5)
    return [
        sign * (se * dice.uniform(*slight) if j in plan.idle else max(size * abs(share), se * least))
        for j, (sign, share, se) in enumerate(zip(plan.signs, shares, _standard_errors(columns), strict=True))
    ]


def _noise(plan: Plan, dice: Dice) -> list[float]:
    """One from each of n equally likely slices of the distribution, so that a small sample still has its shape."""
    n = plan.order.n
    inverse = (lambda area: (-log(1 - area)) ** 1.3) if "skewed" in plan.order.shows else NormalDist().inv_cdf
    return centred(dice.shuffled(inverse((i + dice.uniform(0.02, 0.98)) / n) for i in range(n)))


def _widths(plan: Plan, mean: Vector) -> Vector:
    """The spread of each row's error, as a share of the widest."""
    return stretched(mean, 0.07, 1) if "funnel" in plan.order.shows else [1] * plan.order.n


def _trend(plan: Plan, mean: Vector, dice: Dice) -> list[float] | None:
    """What the residuals are to follow, if anything."""
    n, shows = plan.order.n, plan.order.shows
    if "curvature" in shows or "lack-of-fit" in shows:
        bend = plan.story.bend or dice.choice((-1, 1))
        return [bend * value * value for value in centred(mean)]
    if "drift" in shows:
        way, turn = dice.choice((-1, 1)), dice.uniform(0.7, 1.2) * pi
        return [way * cos(turn * i / n) for i in range(n)]
    return None


def _pins(plan: Plan, h: Vector, df: int, dice: Dice) -> dict[int, float]:
    """The rows that are to stand apart, with their studentized residuals."""
    n, shows, pins = plan.order.n, plan.order.shows, {}
    rows = sorted(range(n), key=lambda i: round(h[i], 9))
    far = rows[-1]
    per_square = h[far] / (1 - h[far] + 1e-9) / (n - df)  # Cook's distance for each unit of the squared residual
    if "influential" in shows:
        pins[far] = min(sqrt(dice.uniform(2.2, 4.5) / per_square), 1.8)
    if "high-leverage" in shows:
        pins[far] = sqrt(dice.uniform(0.02, 0.4) * min(least_cooks_limit(n), 0.44) / per_square)
    if "outlier" in shows:
        row = dice.choice(rows[: max(2, n // 3)])
        least = sqrt(df) * critical_r(0.025 / n, df - 1)
        least = least if n < SMALL else max(least, 3.15 / sqrt(1 - h[row]))
        pins[row] = least + dice.uniform(0, 0.4) * min(sqrt(df) - least, 1.5)
    return {row: size * dice.choice((-1, 1)) for row, size in pins.items()}


def _bounds(plan: Plan, h: Vector, df: int) -> list[tuple[float, float]]:
    """How far each residual may go without looking like an outlier or an influential row."""
    n, shows = plan.order.n, plan.order.shows
    if "skewed" in shows:
        return [(-0.95, 2.65)] * n
    if "funnel" in shows:
        return [(-2.6, 2.6)] * n
    loose = any("outlier" in EFFECTS[name].blurs for name in shows)
    studentized, cooks = (2.3, 0.6) if loose else (min(1.85, 0.72 * sqrt(df)), 0.8 * min(least_cooks_limit(n), 0.44))
    sizes = [sqrt(max(1 - each, 0)) * min(studentized, sqrt(cooks * (n - df) * abs(1 - each) / each)) for each in h]
    return [(-size, size) for size in sizes]


def _calmed(noise: Vector, basis: Sequence[Vector], axes: Sequence[Vector]) -> list[float]:
    """With most of any accidental curve or trend taken out."""
    patterns = [range(len(noise)), *([value * value for value in centred(axis)] for axis in axes)]
    rests = [rest for pattern in patterns if dot(rest := residual(pattern, basis), rest) > 1e-6]
    return residual(noise, map(scaled, rests), 0.6)


def residuals(plan: Plan, terms: Sequence[Vector], mean: Vector, dice: Dice) -> list[float]:
    """At right angles to every column of X, so that the estimates are the slopes that were chosen."""
    n, shows = plan.order.n, plan.order.shows
    basis = orthonormal([*[[1.0] * n] * (plan.order.shape != "origin"), *terms])
    df, h = n - len(basis), [max(each, 1e-9) for each in leverages(basis)]
    pins = _pins(plan, h, df, dice)
    spikes = orthonormal((spike(n, row) for row in pins), basis)
    if (left := df - dot([*pins.values()], [*pins.values()])) <= 0:
        raise Unsuitable("there are too few rows for one to stand so far apart")
    widths, free = _widths(plan, mean), [*basis, *spikes]
    e = list(map(mul, _noise(plan, dice), widths))
    if any(EFFECTS[name].diagnostic for name in shows):
        e = _calmed(e, free, [mean, *terms[: plan.order.predictors]] if plan.order.predictors > 1 else [mean])
    if trend := _trend(plan, mean, dice):
        share = 1 - (1 - critical_r(0.005, df - 1) ** 2) * dice.uniform(0.22, 0.42)
        e = combine((sqrt(share), sqrt(1 - share)), orthonormal([trend, e], free))
    bounds, pinned = _bounds(plan, h, df), combine([*pins.values(), 0], [*spikes, e])
    # Clipping and projecting by turns soon satisfies both.
    for _ in range(4):
        e = scaled(residual(e, free), sqrt(left))
        inside = [
            value if i in pins else min(max(value, low * width - shift), high * width - shift)
            for i, (value, shift, width, (low, high)) in enumerate(zip(e, pinned, widths, bounds, strict=True))
        ]
        if inside == e:
            break
        e = inside
    return combine((1, 1), (scaled(residual(e, free), sqrt(left)), pinned))
