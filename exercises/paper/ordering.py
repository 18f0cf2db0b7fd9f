"""Settles what is the same for every student of a question: its kind and size of data, story and form."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from exercises import catalogue, generate, model
from exercises.catalogue import Part
from exercises.dice import Dice
from exercises.errors import InputError
from exercises.fitting.dataset import Dataset
from exercises.generate.casting import understood
from exercises.model.syntax import quoted
from exercises.model.terms import folded
from exercises.order import Order, Shape
from exercises.story import Story
from exercises.working.sample import untold

Asked = tuple[Part, Mapping[str, Any]]  # with the lecturer's options
BY_HAND = (10, 12)  # rows


@dataclass(frozen=True)
class Request:
    """A question as the paper file has it. What is left open is settled from its parts."""

    where: str
    parts: tuple[Asked, ...]
    predictors: int | None = None
    n: tuple[int, int] | None = None
    numbers: Literal["friendly", "natural"] = "friendly"
    shape: Shape | None = None
    shows: tuple[str, ...] | None = None
    correlation: float | None = None
    given: str | None = None
    story: Story | None = None
    dataset: Dataset | None = None
    at: tuple[str, ...] | dict[str, str] = ()  # in the predictors' order, or by name
    redraw: int = 0


@dataclass(frozen=True)
class Plan:
    where: str
    number: int
    seed: tuple[str | int, ...]
    parts: tuple[Asked, ...]
    order: Order
    story: Story
    dataset: Dataset | None  # the lecturer's own
    given: str
    from_scratch: bool
    at: tuple[str, ...]


def settle(request: Request, number: int, seed: str, told: Collection[str] = ()) -> Plan:
    """`told` are the stories of the paper's other questions."""
    parts, dice = [part for part, _ in request.parts], Dice(seed, number, "plan")
    try:
        if request.dataset:
            order, story = _describe(request.dataset, parts), request.story or untold(request.dataset)
        else:
            order = _order(request, parts, dice)
            story = generate.cast(order, Dice(seed, number, "story"), request.story, told)
        given, at = _form(request.given, parts, order), _in_order(request.at, story, request.dataset)
    except InputError as error:
        raise InputError(f"{request.where}: {error}") from None
    return Plan(
        request.where, number, (seed, number, request.redraw), request.parts,
        order, story, request.dataset, given, request.given is not None, at,
    )  # fmt: skip


def _in_order(at: tuple[str, ...] | dict[str, str], story: Story, dataset: Dataset | None) -> tuple[str, ...]:
    """A predictor goes by its column's name, by its name in the story, or by its letter."""
    if isinstance(at, tuple) or not at:
        return tuple(at)
    told, letters = [x.name for x in story.predictors], [f"x{j + 1}" for j in range(len(story.predictors))]
    own = model.variables(dataset)[1] if dataset else letters if letters[1:] else ["x"]
    ways = (["x"] * (len(told) == 1), letters, told, own)
    places = {spelt: j for way in ways for j, name in enumerate(way) for spelt in (folded(name), name)}
    values = {places.get(name, places.get(folded(name))): value for name, value in at.items()}
    if len(at) != len(own) or values.keys() != set(range(len(own))):
        named = (name if name == other else f"{name} ({other})" for name, other in zip(own, told, strict=True))
        raise InputError(f"at names {', '.join(at)}. Give one value for each predictor: {', '.join(named)}.")
    return tuple(values[j] for j in range(len(own)))


def _sizes(part: Part) -> str:
    least, most = part.predictors
    if most == 1:
        return f"{part.id} needs one predictor"
    return f"{part.id} needs {least}{f' to {most}' * (most > least)} predictors"


def _columns(parts: Sequence[Part], wanted: int | None, usual: int = 1, most: int = 6) -> int:
    """The number of slopes. A part that takes up to six also takes a lecturer's table with more."""
    fewest, narrowest = max(parts, key=lambda it: it.predictors[0]), min(parts, key=lambda it: it.predictors[1])
    if fewest.predictors[0] > narrowest.predictors[1]:
        clash = f"{_sizes(fewest)} and {_sizes(narrowest)}"
        raise InputError(f"{clash}, so they cannot share data. Set them as two questions.")
    columns = min(narrowest.predictors[1], max(fewest.predictors[0], usual)) if wanted is None else wanted
    for part in (fewest, narrowest):
        if not part.predictors[0] <= columns <= (most if part.predictors[1] == 6 else part.predictors[1]):
            raise InputError(f"{_sizes(part)}, and the data have {columns}. Change the data or the parts.")
    return columns


def _shape(parts: Sequence[Part], wanted: Shape | None) -> Shape:
    pickiest = min(parts, key=lambda part: (("linear" in part.shapes), len(part.shapes)))
    for shape in (wanted,) if wanted else pickiest.shapes:
        if all(shape in part.shapes for part in parts):
            return shape
    shape = wanted or pickiest.shapes[0]
    misfit = next(part for part in parts if shape not in part.shapes)
    other = f"the data are {shape}" if wanted else f"{pickiest.id} needs {shape} data"
    raise InputError(f"{misfit.id} needs {misfit.shapes[0]} data, but {other}. Set it in a question of its own.")


def _order(request: Request, parts: Sequence[Part], dice: Dice) -> Order:
    effects = [generate.EFFECTS[name] for name in request.shows or ()]
    implied = next((effect.shapes[0] for effect in effects if "linear" not in effect.shapes), None)
    shape = _shape(parts, request.shape or implied)
    # A square or an interaction is a column of X that is no new variable.
    built_in = {"quadratic": (1, 2), "indicator": (2, 3)}.get(shape)
    if built_in and request.predictors in (None, built_in[0]):
        predictors = built_in[0]
        # A part about the one variable itself, such as its scatter plot, does not count the columns.
        if counting := [part for part in parts if part.predictors[1] > built_in[0] or shape != "quadratic"]:
            _columns(counting, built_in[1])
    else:
        by_chapter = [{3: 2, 4: 2, 5: 3}.get(part.chapter, 1) for part in parts if "none" not in part.given]
        usual = max([1 + (request.correlation is not None), *by_chapter, *(effect.predictors for effect in effects)])
        predictors = _columns(parts, request.predictors, usual)
    shows = request.shows
    if shows is None:
        order = Order(predictors, 0, request.numbers, shape, (), request.correlation)
        shows = _worth_showing(request, parts, order, dice)
        if _adds_up_by_hand(request, parts) and _rows(parts, shows, predictors)[0] > BY_HAND[1]:
            request = replace(request, n=BY_HAND)
            shows = _worth_showing(request, parts, order, dice)
    n = Dice(str(dice.random()), "n").integer(*(request.n or _rows(parts, shows, predictors)))
    return Order(predictors, n, request.numbers, shape, shows, request.correlation)


def _adds_up_by_hand(request: Request, parts: Sequence[Part]) -> bool:
    """Whether a straight line is worked from its rows, and nothing but a planted pattern could ask for many."""
    from_rows = any(part.chapter == 1 and part.given[0] == "raw" for part in parts)
    return from_rows and request.given in (None, "raw") and not request.n and not any(part.rows for part in parts)


def _worth_showing(request: Request, parts: Sequence[Part], order: Order, dice: Dice) -> tuple[str, ...]:
    """An effect that suits a part, and that all the lecturer has set allows. The most demanding part has its way."""

    def is_possible(name: str) -> bool:
        try:
            for n in request.n or _rows(parts, [name], order.predictors):
                planted = understood(replace(order, n=n, shows=(name,)))
                if request.story:
                    generate.cast(planted, dice, request.story)
        except InputError:
            return False
        return True

    options = filter(None, (list(filter(is_possible, part.shows)) for part in parts))
    best = max(options, key=lambda names: max(generate.EFFECTS[name].predictors for name in names), default=None)
    return (dice.choice(best),) if best else ()


def _rows(parts: Sequence[Part], shows: Sequence[str], predictors: int) -> tuple[int, int]:
    """What suits every effect and part; where they disagree, the one that wants most rows prevails."""
    ranges = [generate.EFFECTS[name].rows(predictors) for name in shows] + [part.rows for part in parts if part.rows]
    usual = {1: (8, 10), 2: (10, 12)}.get(predictors, (4 * predictors + 4, 4 * predictors + 8))
    low = max([predictors + 4, *(least for least, _ in ranges)])
    high = min((most for _, most in ranges if most >= low), default=max(low, usual[1]))
    return (
        (max(low, usual[0]), min(high, usual[1])) if low <= usual[1] and usual[0] <= high else (low, min(high, low + 4))
    )


def _model_for(part: Part, dataset: Dataset) -> str:
    """In the lecturer's own names, as far as their model has them."""
    response, names = model.variables(dataset)
    groups = [name for name in names if len(set(dataset.data[name])) == 2]
    y, x = quoted(response), quoted(next((name for name in names if name not in groups), "x"))
    if part.shapes == ("quadratic",):
        return f'one predictor and its square. Write model = "{y} ~ {x} + I({x}^2)"'
    group = quoted(groups[0]) if groups else "group"
    return f'a predictor, a group of two levels, and their product. Write model = "{y} ~ {x}*{group}"'


def _describe(dataset: Dataset, parts: Sequence[Part]) -> Order:
    fit = model.fit(dataset)
    if not (fit.df and len(set(fit.design.response.values)) > 1):
        raise InputError("a question needs a response that varies, and more rows than coefficients. Use other data.")
    for part in parts:
        if part.shapes in (("indicator",), ("quadratic",)) and fit.k != part.predictors[0]:
            raise InputError(f"{part.id} needs {_model_for(part, dataset)}.")
    _columns(parts, fit.k, most=fit.k)
    shape: Shape = "linear" if fit.design.intercept else "origin"
    if shape == "origin" or any(part.shapes == ("origin",) for part in parts):
        _shape(parts, shape)
    return Order(fit.k, fit.n, "natural", shape)


def _form(wanted: str | None, parts: Sequence[Part], order: Order) -> str:
    """The form that most suits all the parts. Raw data will do for any, with the help of given results."""
    on_data = [part for part in parts if "none" not in part.given]
    if wanted is None:
        shared = [form for form in catalogue.forms() if all(form in part.given for part in on_data or parts)]
        if shared:
            return min(shared, key=lambda form: sum(part.given.index(form) for part in on_data or parts))
        needs_raw = any(part.given[0] == "raw" for part in on_data)
        return "raw" if needs_raw else on_data[0].given[0]
    for part in on_data:
        if wanted != "raw" and part.must_see and part.given == ("raw",):
            raise InputError(
                f'{part.id} needs the raw data, but given is "{wanted}". Set given = "raw", or leave it out.'
            )
    if wanted in ("ss", "moments", "r-and-n") and (order.predictors > 1 or order.shape not in catalogue.LINES):
        raise InputError(
            f'given = "{wanted}" describes one straight line with an intercept. Try "{parts[0].given[0]}".'
        )
    return wanted
