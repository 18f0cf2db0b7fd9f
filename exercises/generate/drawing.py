"""Draws until the numbers, measured, show what was ordered and nothing else."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from math import log, prod

from exercises.dice import Dice
from exercises.errors import InputError, Unsuitable
from exercises.fitting.dataset import Column, Dataset, Design
from exercises.fitting.judge import Judge
from exercises.generate.casting import understood
from exercises.generate.effects import EFFECTS
from exercises.generate.patterns import PATTERNS, UNCLEAR, Patterns
from exercises.generate.plan import Plan, has_product, plan
from exercises.generate.predictors import Measured
from exercises.generate.sample import factors, sample
from exercises.order import Order
from exercises.story import Story

ROUNDS, TRIES = 20, 40
COUNTABLE = 12  # points of a plot, among which a student would miss one
MODELS = {
    "origin": "y ~ x - 1",
    "quadratic": "y ~ x + I(x^2)",
    "exponential": "log(y) ~ x",
    "power": "log(y) ~ log(x)",
}


def _names(order: Order) -> list[str]:
    return ["x"] if order.predictors == 1 else [f"x{j + 1}" for j in range(order.predictors)]


def _model(order: Order) -> str:
    return MODELS.get(order.shape) or "y ~ " + " + ".join(_names(order) + ["x1:x2"] * has_product(order))


def _design(order: Order, variables: Sequence[Measured]) -> Design:
    y, *xs = (variable.grid.values(variable.steps) for variable in variables)
    if order.shape in ("exponential", "power"):
        y = tuple(Fraction(log(value)) for value in y)
    if order.shape == "power":
        xs = [tuple(Fraction(log(value)) for value in xs[0])]
    names = _names(order)
    columns = [Column(name, x) for name, x in zip(names, xs, strict=True)]
    for i, j in factors(order)[order.predictors :]:
        products = tuple(map(prod, zip(xs[i], xs[j], strict=True)))
        columns.append(Column("I(x^2)" if i == j else "x1:x2", tuple(map(Fraction, products))))
    return Design(Column("y", y), tuple(columns), order.shape != "origin")


def _limits(order: Order) -> dict[str, float]:
    """The highest score allowed to each pattern that was not ordered."""
    effects = [EFFECTS[name] for name in order.shows]
    limits = dict.fromkeys(PATTERNS, -0.01 if any(effect.diagnostic for effect in effects) else UNCLEAR)
    limits |= {name: 0.85 for effect in effects for name in effect.blurs}
    limits["collinearity"] = -0.21  # a VIF under 4
    free = {*order.shows, *(name for effect in effects for name in effect.brings)}
    if order.correlation is not None or len(factors(order)) > order.predictors:
        free.add("collinearity")
    if order.shape == "origin":
        free.add("high-leverage")  # the largest x has about 3/n, however evenly x is spread
    return {name: limit for name, limit in limits.items() if name not in free}


def _check_fit(aim: Plan, judge: Judge) -> None:
    order = aim.order
    if round(judge.r2, 9) >= 0.9945:
        raise Unsuitable("the fit would be too close to believe")
    if has_product(order) and aim.signs[0] * (judge.b[1] + judge.b[3]) <= 1e-9:
        raise Unsuitable("one group's slope would go against the story")
    straight = 0 if order.shape == "quadratic" else 1 if has_product(order) else order.predictors
    if any(sign * t < 0.05 for sign, t in zip(aim.signs[:straight], judge.t[-judge.k :], strict=False)):
        raise Unsuitable("a slope would go against the story")
    if order.numbers == "natural" and order.shape == "linear" and order.predictors > 1:
        pairs = judge.correlations if order.correlation is None else judge.correlations[-1]  # the response is last
        if round(float(abs(pairs).min()), 9) < 0.02:
            raise Unsuitable("two variables would be too nearly uncorrelated to believe")
    if order.correlation is not None:
        size = 2 if "collinearity" in order.shows else len(aim.correlations)
        if any(
            round(abs(judge.correlations[i, j] - order.correlation), 9) > 0.09 for i in range(size) for j in range(i)
        ):
            raise Unsuitable("the predictors take too few different values to have that correlation")


def _overlap(y: Measured, x: Measured) -> bool:
    """Whether two points of the scatter plot would print as one."""
    blur = (max(y.steps) - min(y.steps)) / 40
    return any(a == c and d - b < blur for (a, b), (c, d) in pairwise(sorted(zip(x.steps, y.steps, strict=True))))


def _check(aim: Plan, variables: Sequence[Measured]) -> None:
    order = aim.order
    if any(variable.steps in (ranked := sorted(variable.steps), ranked[::-1]) for variable in variables):
        raise Unsuitable("the rows would be sorted")
    is_read_by_point = order.n <= COUNTABLE and {"outlier", "high-leverage", "influential"} & set(order.shows)
    if is_read_by_point and order.shape == "linear" and order.predictors == 1 and _overlap(*variables):
        raise Unsuitable("two points would coincide")
    judge = Judge(_design(order, variables))
    if not judge.sse or not judge.se.max() < 1e9 * judge.s:
        raise Unsuitable("the predictors take too few different values")
    _check_fit(aim, judge)
    found = Patterns(judge)
    for name, limit in _limits(order).items():
        if found.score(name) > limit:
            raise Unsuitable(f'they would also hint at "{name}"')
    for name in order.shows:
        if not EFFECTS[name].shown(found, order.shape):
            raise Unsuitable(f'"{name}" would not be plain')


def draw(order: Order, story: Story, dice: Dice) -> Dataset:
    """For a story that `cast` gave for this order."""
    order = understood(order)
    reasons: Counter[str] = Counter()
    for _ in range(ROUNDS):
        idle = None
        for _ in range(TRIES):
            aim = plan(order, story, dice, idle)
            idle = aim.idle
            try:
                variables = sample(aim, dice)
                _check(aim, variables)
            except Unsuitable as reason:
                reasons[str(reason)] += 1
                continue
            y, *xs = (variable.grid.text(variable.steps) for variable in variables)
            return Dataset(_model(order), {"y": y, **dict(zip(_names(order), xs, strict=True))})
    showing = f" showing {' and '.join(order.shows)}" if order.shows else ""
    natural = 'numbers = "natural", ' * (order.numbers == "friendly")
    raise InputError(
        f'No {order.numbers} data of {order.n} rows{showing} could be made for the story "{story.id}": '
        f"{reasons.most_common(1)[0][0]}. Try {natural}another n, fewer effects or a story with wider ranges."
    )
