"""A story from a TOML table, ours or a lecturer's. Only the variables' names are needed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from exercises.errors import InputError, did_you_mean
from exercises.story import CURRENCIES, Story, Variable

SHAPES = ("origin", "exponential", "power", "repeats")
SIGNS = {"rises": 1, "up": 1, "positive": 1, "falls": -1, "down": -1, "negative": -1, "either": 0}
LARGEST = 10**12


@dataclass(frozen=True)
class _Table:
    entries: Mapping[str, Any]
    where: str

    def error(self, key: str, wanted: str) -> InputError:
        return InputError(f'{self.where}: "{key}" must be {wanted}, not {self.entries[key]!r}.')

    def keep_to(self, kind: type[Story | Variable]) -> None:
        known = [field.name for field in fields(kind)]
        for key in self.entries:
            if key not in known:
                raise InputError(f'{self.where}: unknown key "{key}". {did_you_mean(key, known)}')

    def get(self, key: str, kinds: tuple[type, ...], wanted: str, default: Any = None) -> Any:
        value = self.entries.get(key)
        if value is not None and type(value) not in kinds:
            raise self.error(key, wanted)
        return default if value is None else value

    def text(self, key: str, default: str = "") -> str:
        return " ".join(self.get(key, (str,), "text in quotes", "").split()) or default

    def texts(self, key: str) -> tuple[str, ...]:
        items = self.get(key, (list, tuple), "a list of words in quotes", ())
        if not all(isinstance(item, str) and item.strip() for item in items):
            raise self.error(key, "a list of words in quotes")
        return tuple(items)

    def number(self, key: str) -> float | None:
        value: float | None = self.get(key, (int, float), "a number")
        if value is not None and not abs(value) < LARGEST:
            raise self.error(key, f"a number of size below {LARGEST:,}")
        return value

    def sign(self, key: str) -> int:
        wanted = '"up", "down" or "either" (or 1, -1, 0)'
        value = self.get(key, (int, str), wanted, 0)
        if (sign := SIGNS.get(value, value)) not in (-1, 0, 1):
            raise self.error(key, wanted)
        return int(sign)


def _one(unit: str) -> str:
    """A rise of one unit, in words: "1 kg", "one hour", "one thousand rand"."""
    if unit in ("", "%"):
        return "one percentage point" if unit else "one unit"
    if unit in CURRENCIES:
        return f"{unit}1"
    if not re.match(r"[A-Za-z][a-z]{3,}( |$)", unit):
        return f"1 {unit}"
    if unit.startswith(("hundred", "thousand", "million", "billion")):
        return f"one {unit}"
    # The plural is the word before "per" or "a", or else the last.
    return "one " + re.sub(r"(?:(?<=ch|sh)es|(?<![su])s)(?= per | an? | of | Celsius|$)", "", unit, count=1)


def _plural(case: str) -> str:
    if re.search("[^aeiou]y$", case):
        return case[:-1] + "ies"
    return case + ("es" if case.endswith(("s", "x", "ch", "sh")) else "s")


def _variable(entry: object, where: str) -> Variable:
    if not isinstance(entry, str | Mapping):
        raise InputError(f'{where}: write a name in quotes, or a table such as {{ name = "rainfall", unit = "mm" }}.')
    table = _Table({"name": entry} if isinstance(entry, str) else entry, where)
    table.keep_to(Variable)
    name, unit, levels = table.text("name"), table.text("unit"), table.texts("levels")
    low, high = table.number("low"), table.number("high")
    decimals = table.get("decimals", (int,), "a whole number")
    if not name:
        raise InputError(f'{where}: "name" is missing. Add, say, name = "rainfall".')
    if low is not None and high is not None and high - low < 1e-6:
        raise table.error("high", f'above "low", which is {low}')
    if levels and (len(levels) != 2 or levels[0] == levels[1]):
        raise table.error("levels", 'the names of two groups, such as ["rural", "urban"]')
    if decimals is not None and not 0 <= decimals <= 8:
        raise table.error("decimals", "from 0 to 8")
    return Variable(name, unit, table.text("one", _one(unit)), low, high, table.sign("direction"), levels, decimals)


def read_story(table: Mapping[str, Any], where: str) -> Story:
    """`where` begins every message: the file and the place in it."""
    story = _Table(table, where)
    story.keep_to(Story)
    for key, example in (("response", '"yield"'), ("predictors", '["rainfall"]')):
        if not table.get(key):
            raise InputError(f'{where}: "{key}" is missing. Add, say, {key} = {example}.')
    response = _variable(table["response"], f"{where}, response")
    if response.levels:
        raise InputError(f'{where}, response: only a predictor can have "levels". Give the response a range.')
    listed = table["predictors"] if isinstance(table["predictors"], list | tuple) else [table["predictors"]]
    predictors = tuple(_variable(entry, f"{where}, predictor {j}") for j, entry in enumerate(listed, 1))
    names = [variable.name for variable in (response, *predictors)]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f'{where}: two variables are named "{twice[0]}". Give each its own name.')
    shapes = story.texts("shapes")
    if unknown := [shape for shape in shapes if shape not in SHAPES]:
        raise InputError(f'{where}: unknown shape "{unknown[0]}" in "shapes". {did_you_mean(unknown[0], SHAPES)}')
    title = story.text("title", response.name[0].upper() + response.name[1:])
    case = story.text("case", "observation")
    return Story(
        id=story.text("id", re.sub(r"\W+", "-", title.lower()).strip("-")),
        title=title,
        setting=story.text("setting", f"A study was made of what the {response.name} depends on."),
        case=case,
        cases=story.text("cases", _plural(case)),
        response=response,
        predictors=predictors,
        shapes=shapes,
        bend=story.sign("bend"),
        timed=story.get("timed", (bool,), "true or false", False),
        certain=story.get("certain", (bool,), "true or false", False),
    )
