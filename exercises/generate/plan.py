"""What one draw aims at, before there are any numbers."""

from dataclasses import dataclass
from functools import cached_property
from math import copysign, sqrt

from exercises.dice import Dice
from exercises.generate.effects import SELECTION
from exercises.generate.grid import Grid, response_grid
from exercises.order import Order
from exercises.story import Story

SIGNS = {"negative-slope": -1, "positive-slope": 1}


@dataclass(frozen=True)
class Plan:
    """A term is a column of X other than the ones: each predictor, then any square or product."""

    order: Order
    story: Story
    signs: list[int]  # of each term's slope
    idle: set[int]  # the terms that are not to be significant
    weights: list[float]  # the others' shares in the spread of the mean
    correlations: list[list[float]]  # of the predictors that are not indicators
    r2: float

    @cached_property
    def grid(self) -> Grid:
        """The response's. So few residuals can be made friendly only if they are few steps long."""
        friendly = self.order.numbers == "friendly"
        grid, df = response_grid(self.story.response, friendly), self.order.n - len(self.signs) - 1
        return [*grid.coarsenings(20 * df * len(self.signs))][-1] if friendly and df < 5 else grid

    def inflation(self, j: int) -> float:
        """Roughly the square root of a predictor's VIF."""
        return 1 / sqrt(1 - max((r * r for i, r in enumerate(self.correlations[j]) if i != j), default=0))


def has_product(order: Order) -> bool:
    return order.shape == "indicator" and order.predictors == 2


def by_hand(order: Order) -> bool:
    """Whether students may have to form and invert a 3×3 X'X."""
    return order.predictors == 2 and order.n <= 12


def open_verdict(order: Order) -> bool:
    """Whether a straight line's slope is left to be significant or not."""
    return not order.shows and order.predictors == 1 and order.shape in ("linear", "repeats")


def selects(order: Order) -> bool:
    return any(name in order.shows for name in SELECTION)


def _terms(order: Order) -> int:
    return order.predictors + (has_product(order) or order.shape == "quadratic")


def _idle(order: Order, story: Story, dice: Dice) -> set[int]:
    shows, terms = set(order.shows), _terms(order)
    if terms > order.predictors:
        unordered = not shows & {"significant", "interaction"} and dice.random() < 0.25
        return {terms - 1} if unordered or shows & {"non-significant", "parallel", "idle-predictor"} else set()
    if shows & {"non-significant", "collinearity"}:
        return set(range(terms))
    if terms == 1:
        return {0} if open_verdict(order) and not story.certain and dice.random() < 0.2 else set()
    # A slope whose sign was ordered is worth talking about, so it is significant.
    directions = [x.direction for x in story.predictors]
    kept = {directions.index(sign) for name, sign in SIGNS.items() if name in shows and sign in directions}
    free = [j for j in (*dice.shuffled(range(1, terms)), 0) if j not in kept]  # a story's chief predictor is its first
    if "idle-predictor" in shows or ("significant" not in shows and dice.random() < 0.6):
        return set(free[: dice.integer(1, terms // 2)])
    return set()


def _correlations(order: Order, signs: list[int], dice: Dice) -> list[list[float]]:
    """Unless ordered, they are mild but not negligible, and the predictors mostly pull the response the same way."""
    pulls = [sign * (dice.uniform(0.22, 0.62) if dice.random() < 0.85 else -dice.uniform(0.22, 0.3)) for sign in signs]
    matrix = [[a * b if order.correlation is None else order.correlation for b in pulls] for a in pulls]
    if "collinearity" in order.shows:
        pulls[1:2] = [pulls[0] * signs[0] * signs[1] * dice.uniform(0.9, 1.1)]  # the pair see the rest alike
        matrix = [[a * b for b in pulls] for a in pulls]
        matrix[0][1] = matrix[1][0] = copysign(dice.uniform(0.966, 0.985), signs[0] * signs[1])
    return [[1.0 if i == j else r for j, r in enumerate(row)] for i, row in enumerate(matrix)]


def _with_proxy(order: Order, story: Story, signs: list[int], dice: Dice) -> Plan:
    """An idle predictor stands in for two real ones: it enters first, and is useless once both are in."""
    proxy, near = dice.shuffled((0, 1))
    size = sum(not x.levels for x in story.predictors)
    far = dice.integer(2, size - 1)
    pulls = [sign * dice.uniform(0.2, 0.35) for sign in signs[:size]]
    matrix = [[1.0 if i == j else a * b for j, b in enumerate(pulls)] for i, a in enumerate(pulls)]
    for j, r in ((near, dice.uniform(0.68, 0.74)), (far, dice.uniform(0.4, 0.45))):
        matrix[proxy][j] = matrix[j][proxy] = r * signs[proxy] * signs[j]
    weights = [1 if j in (near, far) else dice.uniform(0.15, 0.3) for j in range(len(signs))]
    idle = {j for j in range(len(signs)) if j == proxy or (j not in (near, far) and dice.random() < 0.7)}
    return Plan(order, story, signs, idle, weights, matrix, dice.uniform(0.86, 0.96))


def _r2(order: Order, story: Story, dice: Dice) -> float:
    if order.shape == "origin":
        return dice.uniform(0.991, 0.994)  # about zero, not about the mean
    if order.shape in ("exponential", "power"):
        return dice.uniform(0.95, 0.99)  # the scatter grows with the response, and would hide the curve
    if order.shape == "quadratic" or {"curvature", "lack-of-fit"} & set(order.shows):
        return dice.uniform(0.88, 0.98)
    if "influential" in order.shows:
        return dice.uniform(0.6, 0.8)  # in a closer fit the far row would seem to lie on the line
    best, spread = (0.985, 0.06) if story.certain else (0.97, 0.45)
    return best - spread * sqrt(dice.random() ** 3)


def plan(order: Order, story: Story, dice: Dice, idle: set[int] | None = None) -> Plan:
    """`idle` carries an earlier plan's choice over, so that the harder choices are not lost to redraws."""
    signs = [x.direction or dice.choice((-1, 1)) for x in story.predictors]
    if selects(order):
        return _with_proxy(order, story, signs, dice)
    if "collinearity" in order.shows and order.correlation:
        signs[1] = story.predictors[1].direction or int(copysign(1, order.correlation)) * signs[0]
        signs[0] = story.predictors[0].direction or int(copysign(1, order.correlation)) * signs[1]
    weights = [dice.uniform(0.5, 1) for _ in signs]
    numeric = [sign for sign, x in zip(signs, story.predictors, strict=True) if not x.levels]
    if _terms(order) > order.predictors:
        signs.append((order.shape == "quadratic" and story.bend) or dice.choice((-1, 1)))
        weights.append(weights[0] * dice.uniform(0.22, 0.36))
    idle = _idle(order, story, dice) if idle is None else idle
    return Plan(order, story, signs, idle, weights, _correlations(order, numeric, dice), _r2(order, story, dice))
