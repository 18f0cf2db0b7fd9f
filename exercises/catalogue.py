"""Every question type and form of given data, found by discovery."""

import pkgutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from inspect import signature
from typing import TYPE_CHECKING, Literal, TypeAlias, TypeVar

from exercises.errors import InputError, did_you_mean
from exercises.order import Shape

if TYPE_CHECKING:
    from exercises.working.steps import Step

Steps: TypeAlias = Callable[..., Iterator["Step"]]
Definition = TypeVar("Definition", bound=Steps)
Level: TypeAlias = Literal["recall", "calculation", "interpretation", "proof"]
LINES: tuple[Shape, ...] = ("linear", "repeats")
CURVES: tuple[Shape, ...] = ("exponential", "power")
PLANES: tuple[Shape, ...] = ("linear", "quadratic", "indicator")


@dataclass(frozen=True)
class Part:
    """A question type. Its `steps` take the Study, and the lecturer's options as keyword arguments."""

    id: str
    title: str
    steps: Steps
    chapter: int
    given: tuple[str, ...]  # the forms of data that suit it, the best first
    level: Level
    core: bool
    must_see: bool  # it needs one of those forms itself, where others can do with a few given results
    predictors: tuple[int, int]  # the least and most columns of X besides the intercept
    rows: tuple[int, int] | None  # the n that it is best with
    shapes: tuple[Shape, ...]
    shows: tuple[str, ...]  # effects that make it worth asking; one is planted unless the lecturer orders otherwise


_PARTS: dict[str, Part] = {}
_FORMS: dict[str, Steps] = {}


def _id(definition: Steps) -> str:
    return definition.__name__.replace("_", "-")


def part(
    chapter: int,
    given: str,
    level: Level = "calculation",
    *,
    core: bool = True,
    must_see: bool = False,
    predictors: tuple[int, int] | None = None,
    rows: tuple[int, int] | None = None,
    shapes: tuple[Shape, ...] | None = None,
    shows: tuple[str, ...] = (),
) -> Callable[[Definition], Definition]:
    """Declare a question type: its name is its id, and its docstring its title. `given` lists forms, with spaces."""
    sizes = predictors or ((1, 1) if chapter < 3 else (2, 6))
    models = shapes or (LINES if chapter < 3 else PLANES)

    def register(steps: Definition) -> Definition:
        id, title = _id(steps), (steps.__doc__ or "").split("\n")[0].rstrip(".")
        _PARTS[id] = Part(
            id, title, steps, chapter, tuple(given.split()), level, core, must_see, sizes, rows, models, shows
        )
        return steps

    return register


def form(exhibit: Definition) -> Definition:
    """Declare a form in which data can be given: the steps that put it on the sheet."""
    _FORMS[_id(exhibit)] = exhibit
    return exhibit


@cache
def _discover() -> None:
    for package in map(import_module, ("exercises.forms", "exercises.parts")):
        for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
            import_module(module.name)


def parts() -> dict[str, Part]:
    _discover()
    return dict(sorted(_PARTS.items(), key=lambda entry: (entry[1].chapter, entry[1].steps.__module__)))


def forms() -> dict[str, Steps]:
    _discover()
    return _FORMS


def find_part(id: str, where: str) -> Part:
    _discover()
    if id not in _PARTS:
        raise InputError(f'{where}: there is no question type "{id}". {did_you_mean(id, _PARTS)}')
    return _PARTS[id]


def options_of(part: Part) -> list[str]:
    return list(signature(part.steps).parameters)[1:]
