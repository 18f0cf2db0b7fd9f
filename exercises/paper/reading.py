"""A paper's table, checked and turned into requests."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, TypeAlias

from exercises import catalogue, generate, limits, model
from exercises.course import Course
from exercises.errors import InputError, did_you_mean
from exercises.fitting.dataset import Dataset
from exercises.methods.inference import number
from exercises.paper.course_file import read_course
from exercises.paper.ordering import Asked, Request
from exercises.paper.own_words import checked_words
from exercises.paper.schema import Data, Front, OnData, OwnWords, Prove
from exercises.settings import arguments, assignments, build, check_keys, convert
from exercises.stories import read_story, stories
from exercises.story import Story

Question: TypeAlias = Request | Prove | OwnWords
MOST_PARTS = 60
_DRAWN_ONLY = ("predictors", "n", "numbers", "shape", "shows", "correlation")


@dataclass(frozen=True)
class Paper:
    name: str
    table: Mapping[str, Any]  # all that it was read from, which a key stores
    front: Front
    course: Course
    questions: tuple[Question, ...]


def _keys(kind: type) -> list[str]:
    return [field.name for field in fields(kind)]


def _part_of(table: Mapping[str, Any], kind: type) -> dict[str, Any]:
    return {key: value for key, value in table.items() if key in _keys(kind)}


def read_paper(table: Mapping[str, Any], name: str) -> Paper:
    """It opens no file: `files.load` has read them."""
    check_keys(table, [*_keys(Front), *_keys(Course), "course", "question"], name)
    if isinstance(table.get("question"), dict):
        raise InputError(f"{name}: begin each question with [[question]], in double brackets.")
    tables = convert(table.get("question", []), tuple[dict[str, Any], ...], f"{name}: [[question]]")
    limits.QUESTIONS.check(len(tables), name)
    if not tables:
        raise InputError(f'{name} has no [[question]]. "betahat new" writes a paper file to start from.')
    if "course" in table or not str(table.get("logo") or "data:").startswith("data:"):
        raise InputError(f"{name}: a course file or logo can be named only in a paper that is read from a file.")
    questions = tuple(_question(question, f"{name}, question {i}") for i, question in enumerate(tables, 1))
    return Paper(
        name, table, build(Front, _part_of(table, Front), name), read_course(_part_of(table, Course), name), questions
    )


def _question(table: Mapping[str, Any], where: str) -> Question:
    check_keys(table, list(dict.fromkeys([*_keys(OnData), *_keys(Prove), *_keys(OwnWords)])), where)
    if "prove" in table:
        return build(Prove, table, where)
    if "text" in table:
        return checked_words(build(OwnWords, table, where), where)
    question = build(OnData, table, where)
    if not 1 <= len(question.parts) <= MOST_PARTS:
        raise InputError(f'{where}: parts must list 1 to {MOST_PARTS} question types. See "betahat list questions".')
    data, parts = question.data, tuple(_part(part, where) for part in question.parts)
    if data.given is not None and data.given not in catalogue.forms():
        raise InputError(f'{where}: given cannot be "{data.given}". {did_you_mean(data.given, catalogue.forms())}')
    n = (data.n, data.n) if isinstance(data.n, int) else data.n
    if n and n[0] > n[1]:
        raise InputError(f"{where}: n = {list(n)} must give the least size first.")
    dataset = _dataset(data, table.get("data", {}), where)
    return Request(
        where, parts, data.predictors, n, data.numbers, data.shape, _effects(data.shows, where), data.correlation,
        data.given, _story(data.story, dataset, where), dataset, _point(data, where), question.redraw,
    )  # fmt: skip


def _part(entry: str | Mapping[str, Any], where: str) -> Asked:
    options = {"id": entry} if isinstance(entry, str) else dict(entry)
    if "id" not in options:
        raise InputError(f'{where}: a part with options needs its id, as in {{ id = "slope-test", alpha = 0.01 }}.')
    part = catalogue.find_part(convert(options.pop("id"), str, f"{where}: id"), where)
    show_that = convert(options.pop("show_that", False), bool, f"{where}: show_that")
    return part, arguments(part.steps, options, f"{where}, {part.id}", skip=1) | {"show_that": show_that}


def _effects(shows: str | tuple[str, ...] | None, where: str) -> tuple[str, ...] | None:
    names = (shows,) if isinstance(shows, str) else shows
    try:
        return names and tuple(map(generate.effect_named, names))
    except InputError as error:
        raise InputError(f"{where}: shows: {error}") from None


def _cell(value: Any) -> str:
    return number(value).text if isinstance(value, float) else str(value)


def _point(data: Data, where: str) -> tuple[str, ...] | dict[str, str]:
    if isinstance(data.at, dict):
        return {name: _cell(convert(it, float | str, f"{where}: at.{name}")) for name, it in data.at.items()}
    if isinstance(data.at, str) and "=" in data.at:
        return assignments(data.at, f"{where}: at", "x1=10,x2=50")
    return tuple(map(_cell, data.at if isinstance(data.at, tuple) else (data.at,)))


def _dataset(data: Data, written: Mapping[str, Any], where: str) -> Dataset | None:
    if data.file:
        raise InputError(f"{where}: a data file can be named only in a paper that is read from a file. Use table.")
    if data.table is None:
        if data.model is not None:
            raise InputError(
                f"{where}: model goes with file. For drawn data set predictors or shape, and leave it out."
            )
        return None
    if clash := next((key for key in _DRAWN_ONLY if key in written), None):
        raise InputError(f"{where}: {clash} describes drawn data, and cannot go with your own. Leave it out.")
    columns = {
        name: convert(cells, tuple[float | str, ...], f"{where}: table.{name}") for name, cells in data.table.items()
    }
    if len(set(map(len, columns.values()))) != 1:
        raise InputError(f"{where}: the columns of table must all be equally long.")
    return Dataset(data.model or "y ~ .", {name: tuple(map(_cell, cells)) for name, cells in columns.items()})


def _story(story: str | Mapping[str, Any] | None, dataset: Dataset | None, where: str) -> Story | None:
    if story is None:
        return None
    if isinstance(story, str) and story not in stories():
        raise InputError(f'{where}: there is no story "{story}". {did_you_mean(story, stories())}')
    told = stories()[story] if isinstance(story, str) else read_story(story, f"{where}: story")
    if dataset and len(told.predictors) != (count := len(model.variables(dataset)[1])):
        raise InputError(
            f"{where}: the story has {len(told.predictors)} predictors and the model {count}. Make them agree."
        )
    return told
