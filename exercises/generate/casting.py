"""Checks that an order can be met, and finds it a story."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import permutations

from exercises.dice import Dice
from exercises.errors import InputError, did_you_mean
from exercises.generate.effects import ANY, EFFECTS, MOST_PREDICTORS, effect_named
from exercises.generate.grid import predictor_grid, response_grid
from exercises.generate.patterns import SMALL
from exercises.generate.plan import SIGNS, by_hand, open_verdict, selects
from exercises.order import Order
from exercises.stories import stories
from exercises.story import Story, Variable

MOST_ROWS = 500
LOGARITHMIC = ("exponential", "power")


def _size_faults(order: Order) -> Iterator[str]:
    k, n, shape = order.predictors, order.n, order.shape
    if shape not in ANY:
        yield f'"{shape}" is not a shape. {did_you_mean(shape, ANY)}'
    if order.numbers not in ("friendly", "natural"):
        yield f'"{order.numbers}" is not a kind of numbers. {did_you_mean(order.numbers, ("friendly", "natural"))}'
    if not 1 <= k <= MOST_PREDICTORS:
        yield f"Data can be drawn with 1 to {MOST_PREDICTORS} predictors, not {k}."
    if shape == "indicator" and k < 2:
        yield 'The shape "indicator" needs at least 2 predictors, of which the last is the indicator.'
    if shape not in ("linear", "indicator") and k > 1:
        yield f'The shape "{shape}" has one predictor, not {k}.'
    fewest = {"quadratic": 8, "repeats": 6, "indicator": max(9, k + 4)}.get(shape, k + 3)
    if not fewest <= n <= MOST_ROWS:
        yield f"This model needs n from {fewest} to {MOST_ROWS}, not {n}."


def _effect_faults(order: Order) -> Iterator[str]:
    k, n, shows = order.predictors, order.n, order.shows
    for first, second in permutations(shows, 2):
        if second in EFFECTS[first].excludes or (k == 1 and {first, second} == SIGNS.keys()):
            yield f'One dataset cannot plainly show both "{first}" and "{second}". Ask for them in separate questions.'
    for name in shows:
        effect = EFFECTS[name]
        if k < effect.predictors:
            yield f'"{name}" needs at least {effect.predictors} predictors, not {k}.'
        if order.shape not in effect.shapes:
            yield f'"{name}" needs the shape {" or ".join(effect.shapes)}, not {order.shape}.'
        if name in ("interaction", "parallel") and k != 2:
            yield f'"{name}" needs exactly 2 predictors, the second being the indicator.'
        if n < (fewest := effect.fewest_rows(k)):
            yield f'"{name}" needs n of at least {fewest} here, not {n}; {effect.rows(k)[0]} or more is best.'
    if "outlier" in shows and SMALL <= n < (enough := SMALL + k + (order.shape != "linear")):
        yield f'With n = {n} no row can plainly have |e/s| > 3. For "outlier" take n from {enough}, or under {SMALL}.'


def _correlation_faults(order: Order) -> Iterator[str]:
    if (r := order.correlation) is None:
        return
    numeric = order.predictors - (order.shape == "indicator")
    if numeric < 2:
        yield "A correlation between predictors needs at least two that are not indicators."
    if selects(order):
        yield "The effects of selection set the correlations between predictors themselves. Leave out the correlation."
    if "collinearity" in order.shows and not 0.9 <= abs(r) < 1:
        yield f'"collinearity" needs a correlation of size 0.9 or more, not {r}. Leave out the correlation.'
    least = -0.99 if "collinearity" in order.shows or numeric == 2 else round(0.05 - 1 / (numeric - 1), 2)
    if not least <= r <= 0.99:
        yield f"The correlation between each two of {numeric} predictors must be from {least} to 0.99, not {r}."


@lru_cache(maxsize=256)
def understood(order: Order) -> Order:
    """With its effects under their own names, if it can be met at all. Logarithms are never friendly."""
    numbers = "natural" if order.shape in LOGARITHMIC and order.numbers == "friendly" else order.numbers
    order = replace(order, shows=tuple(dict.fromkeys(map(effect_named, order.shows))), numbers=numbers)
    for faults in (_size_faults, _effect_faults, _correlation_faults):
        for fault in faults(order):
            raise InputError(fault)
    return order


def _correlated(order: Order) -> bool:
    return "collinearity" in order.shows or selects(order) or order.correlation is not None


def _is_small(variable: Variable) -> bool:
    low, high = variable.low or 0, variable.high or 0
    return 0 <= low <= 6 and low + 6 <= high <= 40


def _trimmed(order: Order, story: Story, dice: Dice | None) -> Story:
    """With dice, a random choice of predictors; without, the first. An indicator comes last."""
    numeric, groups = [x for x in story.predictors if not x.levels], [x for x in story.predictors if x.levels]
    grouped = order.shape == "indicator" or (
        not dice and order.shape == "linear" and 0 < len(numeric) < order.predictors
    )
    count = order.predictors - grouped
    if order.shape == "indicator" and not groups:
        raise InputError(
            f'The story "{story.id}" has no indicator. Give a predictor two "levels", or take another story.'
        )
    if len(numeric) < count or (grouped and not groups):
        raise InputError(
            f'The story "{story.id}" has too few predictors: {order.predictors} were asked for, '
            "of which only one can be an indicator. Ask for fewer, or take another story."
        )
    related = 2 * _correlated(order)  # a story's first two predictors are the ones that could well be correlated
    if count < related + selects(order):
        raise InputError(f'The story "{story.id}" needs {related + selects(order)} predictors that are not indicators.')
    rest = dice.shuffled(numeric[related:]) if dice else numeric[related:]
    if dice and by_hand(order):
        rest.sort(key=lambda x: not _is_small(x))
    else:
        rest.sort(key=lambda x: x != numeric[0])  # the chief one
    for sign in (sign for name, sign in SIGNS.items() if name in order.shows):
        rest = [x for x in rest if x.direction == sign][:1] + rest
    chosen = list(dict.fromkeys([*numeric[:related], *rest]))[:count]
    return replace(story, predictors=(*(x for x in numeric if x in chosen), *groups[:grouped]))


def _directed(order: Order, story: Story) -> Story:
    """With a free direction settled, where the order settles it."""
    signs = [sign for name, sign in SIGNS.items() if name in order.shows] + [1] * (order.shape == "origin")
    xs = list(story.predictors)
    for sign in signs:
        directions = [x.direction for x in xs if not x.levels]
        if sign in directions:
            continue
        if 0 not in directions:
            must, cannot = ("rise", "be negative") if sign < 0 else ("fall", "be positive")
            raise InputError(
                f'In the story "{story.id}" the {story.response.name} must {must} with the {xs[0].name}, '
                f"so the slope cannot {cannot}. Take another story, or leave the story out."
            )
        xs[directions.index(0)] = replace(xs[directions.index(0)], direction=sign)
    return replace(story, predictors=tuple(xs))


def _story_faults(order: Order, story: Story) -> Iterator[str]:
    friendly, first = order.numbers == "friendly", story.predictors[0]
    y, x = response_grid(story.response, friendly), predictor_grid(first, friendly)
    spans = [(each, predictor_grid(each, friendly).span, 3) for each in story.predictors if not each.levels]
    for variable, span, least in ((story.response, y.span, 20), *spans):
        if span < least:
            natural = ', or use numbers = "natural"' * friendly
            yield f"the {variable.name} can take too few values. Widen its range or give it more decimals{natural}."
    if order.shape in LOGARITHMIC and (y.high < 10 or (order.shape == "power" and x.high < 4)):
        yield "a logarithm needs a range of positive values."
    if order.shape == "origin" and (min(x.high, y.high) <= 0 or y.low / y.high > max(x.low / x.high, 0.15) + 0.05):
        yield 'a line through the origin would leave the range of the response. Lower its "low", or take another story.'
    if "collinearity" in order.shows and first.direction * story.predictors[1].direction * (order.correlation or 0) < 0:
        yield "a correlation of that sign would make the first two predictors cancel, so F could not be significant."


def _fitted(order: Order, story: Story, dice: Dice | None) -> Story:
    story = _directed(order, _trimmed(order, story, dice))
    for fault in _story_faults(order, story):
        raise InputError(f'In the story "{story.id}", {fault}')
    return story


def _wishes(order: Order, avoid: Collection[str]) -> list[Callable[[Story], bool]]:
    """What a story had better be, the most important first."""
    shows, friendly = set(order.shows), order.numbers == "friendly"
    curved = order.shape == "quadratic" or bool(shows & {"curvature", "lack-of-fit"})
    close = "collinearity" in shows or abs(order.correlation or 0) > 0.8
    fine = 350 * (friendly and (order.predictors > 1 or order.shape == "quadratic" or order.n > 15))

    def directions_suit(story: Story) -> bool:
        """A link that is in doubt suits only a slope that is not significant."""
        own = [x.direction for x in stories()[story.id].predictors]
        return order.predictors > 1 or own[0] != 0 or "non-significant" in shows

    return [
        lambda story: (len(stories()[story.id].predictors) > 1) == (order.predictors > 1),
        lambda story: order.shape in ("linear", "indicator", "quadratic", *story.shapes),
        lambda story: story.timed or "drift" not in shows,
        lambda story: bool(story.bend) or not curved,
        lambda story: response_grid(story.response, friendly).span >= fine,
        lambda story: not close or all(predictor_grid(x, friendly, 15).span >= 18 for x in story.predictors[:2]),
        lambda story: not story.certain or not (open_verdict(order) or shows & {"non-significant", "influential"}),
        lambda story: story.certain or "collinearity" not in shows,  # its correlations all come out near 1
        directions_suit,
        lambda story: "funnel" not in shows or order.predictors > 1 or story.predictors[0].direction > 0,
        lambda story: story.id not in avoid,
        lambda story: not by_hand(order) or close or all(x.levels or _is_small(x) for x in story.predictors),
    ]


def cast(order: Order, dice: Dice, story: Story | None = None, avoid: Collection[str] = ()) -> Story:
    """The story given, or one that suits the order, with just the order's predictors."""
    order = understood(order)
    if story:
        return _fitted(order, story, None)
    able = []
    for each in dice.shuffled(stories().values()):
        try:
            able.append(_fitted(order, each, dice))
        except InputError:
            continue
    if not able:
        raise InputError(
            "No ready-made story suits all that was asked for. Ask for less, or write a story of your own."
        )
    wishes = _wishes(order, avoid)
    return max(able, key=lambda each: [wish(each) for wish in wishes])
