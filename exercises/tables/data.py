"""From a table to the variables of a model."""

import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import chain

from exercises.errors import InputError
from exercises.fitting.dataset import Dataset
from exercises.model.syntax import Node
from exercises.model.terms import FACTORS, Model, folded, read_model
from exercises.tables.cells import decimal_mark, decimal_text, groups_with_points, is_missing, is_number, undecided_by
from exercises.tables.table import Table

_SUMMARY = re.compile(r"((grand |sub)?totals?|sums?|means?|averages?|σ):?")
_QUANTITY = re.compile(r"(?:[-+−<>≤≥~(#]|R ?(?=\d\d))? ?[.,]?\d")  # how 12 kg, <5, R 250 and dates begin


def _formula(response: str, predictors: Sequence[str]) -> str:
    return Model(Node("name", response), tuple((Node("name", name),) for name in predictors), True).spelt()


def _option(formula: str) -> str:
    """As it is typed in a shell, which would act on a backquote between double quotes."""
    return f"--model {shlex.quote(formula)}" if re.search(r'[`$"!\\]', formula) else f'--model "{formula}"'


def _example(table: Table) -> str:
    """A model of the columns of numbers."""
    numeric = [name for j, name in enumerate(table.header) if name and any(map(is_number, table.column(j)))]
    response, *rest = sorted(numeric, key=lambda name: folded(name) != "y") or ["y", "x"]
    return _option(_formula(response, rest[:10]))


def _default_model(table: Table, names: Sequence[str]) -> str:
    found = ["y"] if "y" in names else [name for name in names if folded(name) == "y"]
    if len(found) != 1:
        listed = ", ".join(f'"{name}"' for name in names[:30]) + ", ..." * (len(names) > 30)
        raise InputError(
            f"{table.name} has no column named y, so say which is the response. Its columns are {listed}. "
            f"With the response before the ~, type for example: {_example(table)}"
        )
    if len(names) == 1:
        raise InputError(f"{table.name} has only the column y. Add a column for each predictor.")
    for j, heading in enumerate(table.header):
        if j and not heading and 2 * sum(map(is_number, table.column(j))) > len(table.rows):
            raise InputError(f'{table.name}: the column after "{table.header[j - 1]}" has no name. Give it one.')
    return f"{found[0]} ~ ."


def _uses(model: Model) -> Iterator[tuple[str, str]]:
    """Each column that the model uses, and whether as a "number", a "factor" or "either"."""
    yield from ((name, "number") for name in model.response.names())
    for node in chain.from_iterable(model.terms):
        if node.kind == "name":
            yield node.word, "either"
        elif node.word in FACTORS and node.args[0].kind == "name":
            yield node.args[0].word, "factor"
        else:
            yield from ((name, "number") for name in node.args[0].names())


def _numbers(table: Table, j: int, kept: Sequence[int]) -> tuple[str, ...]:
    cells, mark, grouped = table.column(j), "", False
    if any("," in cell or cell.count(".") > 1 for cell in cells):
        mark, grouped = decimal_mark(cells), any(map(groups_with_points, cells))
        # A file that shows decimal commas elsewhere does not group thousands with them here.
        mark = mark or decimal_mark(chain.from_iterable(table.rows)).strip(".")
    numbers = []
    for i in kept:
        cell = cells[i]
        try:
            if mark == "," and undecided_by(cell) == ".":
                if not grouped:
                    either = f"{cell.replace('.', ',')} or {cell.replace('.', '')}"
                    raise InputError(f'among decimal commas, "{cell}" could mean {either}. Type one of those.')
                cell = cell.replace(".", "")
            numbers.append(decimal_text(cell, mark) or "")
        except InputError as error:
            raise InputError(f"{table.place(i, j)}: {error}") from None
    return tuple(numbers)


def _check_levels(table: Table, j: int, kept: Sequence[int]) -> None:
    """Text is a factor unasked only where it plainly names groups."""
    name, seen = table.header[j], dict[str, str]()
    for i in kept:
        cell = table.rows[i][j]
        if (first := seen.setdefault(folded(cell), cell)) != cell:
            raise InputError(
                f'{table.place(i, j)}: "{cell}" is "{first}" in an earlier row. Spell them alike, or write '
                f"factor({name}) in the model if they are different groups."
            )
    if len(seen) == len(kept) > 2:
        raise InputError(
            f'{table.name}: "{name}" is different text in every row, so it cannot be a predictor. '
            f"Leave it out, as in {_example(table)}"
        )


def _variable(table: Table, j: int, kept: Sequence[int], uses: set[str]) -> tuple[str, ...]:
    cells = table.column(j)
    words = [i for i in kept if not is_number(cells[i])]
    if not words:
        return _numbers(table, j, kept)
    if uses != {"factor"}:
        measured = any(map(is_number, cells)) or all(_QUANTITY.match(cells[i]) for i in words)
        if "number" in uses or measured:
            groups = "" if "number" in uses else f" If the column names groups, write factor({table.header[j]})."
            raise InputError(
                f'{table.place(words[0], j)}: "{cells[words[0]][:40]}" is not a number. '
                f"Correct it, or empty the cell to leave its row out.{groups}"
            )
        _check_levels(table, j, kept)
    return tuple(" ".join(cells[i].split()) for i in kept)


def _complete_rows(table: Table, columns: Sequence[int]) -> list[int]:
    if not table.rows:
        raise InputError(f"{table.name} has column names but no data. Add the rows below them.")
    for j in columns:
        if all(map(is_missing, table.column(j))):
            raise InputError(
                f'{table.name}: "{table.header[j]}" has no values. Fill it in, or leave it out of the model.'
            )
    kept = [i for i, row in enumerate(table.rows) if not any(is_missing(row[j]) for j in columns)]
    if not kept:
        raise InputError(f"{table.name} has no row with a value for every variable. Fill them in, or use fewer.")
    for i in kept[-2:]:
        for j, cell in enumerate(table.rows[i]):
            if _SUMMARY.fullmatch(cell.lower()) and table.column(j).count(cell) == 1:
                raise InputError(f'{table.place(i, j)}: "{cell}" marks a summary, not an observation. Delete it.')
    return kept


def read_dataset(table: Table, model: str | None = None) -> tuple[Dataset, tuple[int, ...]]:
    """The model's variables, and the data rows (from 1) that were left out for missing cells."""
    names = tuple(dict.fromkeys(name for name in table.header if name))
    formula = (model or "").strip() or _default_model(table, names)
    try:
        meaning = read_model(formula, names)
    except InputError as error:
        raise InputError(f"{table.name}: {error}") from None
    uses: dict[str, set[str]] = {}
    for name, use in _uses(meaning):
        uses.setdefault(name, set()).add(use)
        if table.header.count(name) > 1:
            raise InputError(f'{table.name} has two columns named "{name}". Rename one.')
    kept = _complete_rows(table, [table.header.index(name) for name in uses])
    data = {name: _variable(table, table.header.index(name), kept, uses[name]) for name in uses}
    left_out = sorted(set(range(len(table.rows))) - set(kept))
    # Spelt out in full where its meaning would depend on the columns that are not kept.
    plain = set(uses) == set(names) and not re.search(r"(?<![\w.])\.(?![\w.])", formula)
    return Dataset(formula if plain else meaning.spelt(), data), tuple(i + 1 for i in left_out)
