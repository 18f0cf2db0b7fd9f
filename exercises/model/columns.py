"""The columns of X: factors in treatment coding, powers and interactions, named as R names them."""

import unicodedata
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import lcm, prod
from typing import TypeAlias

from exercises import limits
from exercises.errors import InputError, did_you_mean
from exercises.fitting.dataset import Column, Dataset, Design
from exercises.model.syntax import Node
from exercises.model.terms import FACTORS, Model, column_named, folded, read_model
from exercises.model.values import DECIMAL, bounded, shortened, values

Data: TypeAlias = Mapping[str, Sequence[str]]
Named: TypeAlias = list[tuple[str, list[Fraction]]]
_INDICATOR = (Fraction(0), Fraction(1))


def model_of(dataset: Dataset) -> Model:
    return read_model(dataset.model, tuple(dataset.data))


def variables(dataset: Dataset) -> tuple[str, tuple[str, ...]]:
    """The data's names for the response (y, for log(y)) and for the variables that the predictors use."""
    model = model_of(dataset)
    return model.response.names()[0], model.variables


def is_text(cells: Sequence[str]) -> bool:
    return not all(map(DECIMAL.fullmatch, cells))


def _is_factor(node: Node, data: Data) -> bool:
    return is_text(data[node.word]) if node.kind == "name" else node.word in FACTORS


def _labels(node: Node, data: Data, text: bool) -> Sequence[str]:
    return data[node.word] if text else [f"{float(value):.15g}" for value in values(node, data)]


def _alphabetical(level: str) -> tuple[str, str]:
    letters = unicodedata.normalize("NFD", level.casefold())
    return "".join(c for c in letters if not unicodedata.combining(c)), level.swapcase()


def _indicators(node: Node, data: Data, rows: Data, baseline: bool) -> Named:
    """The levels come from `data`, and the values from `rows`."""
    inner = node.args[0] if node.args else node
    text = inner.kind == "name" and is_text(data[inner.word])
    found = set(_labels(inner, data, text))
    levels = sorted(found, key=_alphabetical) if text else sorted(found, key=float)
    if len(levels) < 2:
        raise InputError(
            f'"{node.spelt()}" is the same in every row, so it explains nothing. Take it out of the model.'
        )
    limits.PREDICTORS.check(len(levels) - 1, f'The factor "{node.spelt()}"')
    alike = {folded(level): level for level in levels}
    labels = [label if label in found else alike.get(folded(label), label) for label in _labels(inner, rows, text)]
    if unknown := set(labels) - found:
        label = min(unknown)
        raise InputError(f'"{node.spelt()}" has no level "{label}". {did_you_mean(label, levels)}')
    return [(node.spelt() + level, [_INDICATOR[label == level] for label in labels]) for level in levels[baseline:]]


def _numeric(node: Node, rows: Data) -> Named:
    if node.kind != "call" or node.word != "poly":
        return [(node.spelt(), values(node, rows))]
    x, degree = node.args[0], int(node.args[1].word)
    limits.PREDICTORS.check(degree, "The model")
    powers = [Node("^", args=(x, Node("number", str(power)))) for power in range(1, degree + 1)]
    return [(node.spelt() + (str(j) if degree > 1 else ""), values(power, rows)) for j, power in enumerate(powers, 1)]


def _column(name: str, exact: Sequence[Fraction], term: str = "") -> Column:
    """Quotients are rounded as roots are, once their common denominator would outgrow a root's."""
    scale, denominators = 1, {value.denominator for value in exact}
    most = max(500, 2 * max(denominators, default=1).bit_length())  # which decimals never pass
    for denominator in denominators:
        if (scale := lcm(scale, denominator)).bit_length() > most:
            return Column(name, tuple(map(shortened, exact)), term)
    return Column(name, tuple(exact), term)


def _product(name: str, factors: Sequence[list[Fraction]]) -> list[Fraction]:
    if len(factors) == 1:
        return factors[0]
    try:
        return [bounded(prod(row, start=Fraction(1))) for row in zip(*factors, strict=True)]
    except OverflowError:
        raise InputError(f"{name} goes beyond 10^±{limits.EXPONENT.most}. {limits.EXPONENT.remedy}") from None


def _predictors(model: Model, data: Data, rows: Data) -> tuple[Column, ...]:
    columns: list[Column] = []
    has_constant = model.intercept
    for place, term in enumerate(model.terms):
        parts = []
        for node in term:
            if _is_factor(node, data):
                # The first level is dropped where earlier columns already stand for it.
                rest = set(term) - {node}
                covered = not rest or any(rest <= set(earlier) for earlier in model.terms[:place])
                parts.append(_indicators(node, data, rows, covered and has_constant))
                has_constant = True
            else:
                parts.append(_numeric(node, rows))
        limits.PREDICTORS.check(len(columns) + prod(map(len, parts)), "The model")
        label = ":".join(node.spelt() for node in term)
        if any(label == (column.term or column.name) for column in columns):
            raise InputError(f'Two terms of the model are named "{label}". Rename the column of that name.')
        for choice in product(*reversed(parts)):  # the first variable changes fastest
            names, factors = zip(*reversed(choice), strict=True)
            name = ":".join(names)
            columns.append(_column(name, _product(name, factors), "" if name == label else label))
    return tuple(columns)


def design(dataset: Dataset) -> Design:
    model = model_of(dataset)
    limits.ROWS.check(max(map(len, dataset.data.values())), "The data set")
    if len({len(cells) for cells in dataset.data.values()}) > 1:
        counts = ", ".join(f'"{name}" has {len(cells)}' for name, cells in dataset.data.items())
        raise InputError(f"Every variable needs the same number of values, but {counts}.")
    response = _column(model.response.spelt(), values(model.response, dataset.data))
    return Design(response, _predictors(model, dataset.data, dataset.data), model.intercept)


def point(dataset: Dataset, at: Mapping[str, str]) -> dict[str, str]:
    """A value for each of the model's variables, under the data's own names."""
    needed = model_of(dataset).variables
    try:
        given = {column_named(name, needed): value.strip() for name, value in at.items()}
    except InputError as error:
        raise InputError(f"Among the predictors {error}") from None
    if missing := [name for name in needed if name not in given]:
        example = ",".join(f"{name}={given.get(name, dataset.data[name][0])}" for name in needed)
        raise InputError(f"The new point needs a value of {' and '.join(missing)}, as in {example}.")
    return {name: given[name] for name in needed}


def design_row(dataset: Dataset, at: Mapping[str, str]) -> tuple[Fraction, ...]:
    """The predictors' columns at a new point."""
    rows = {name: (value,) for name, value in point(dataset, at).items()}
    return tuple(column.values[0] for column in _predictors(model_of(dataset), dataset.data, rows))
