"""The worked solution of a lecturer's own table or typed sums."""

import csv
import io
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from exercises import model as models
from exercises.analysis import Analysis, analyse
from exercises.course import Course
from exercises.errors import InputError
from exercises.fitting.selection import Method
from exercises.folder import file_name
from exercises.settings import assignments
from exercises.solving.sums import BY_ROW, dataset_with
from exercises.tables import Table, read_dataset, read_table
from render.document import Document


@dataclass(frozen=True)
class Problem:
    name: str
    title: str
    analysis: Analysis
    course: Course
    left_out: tuple[int, ...] = ()  # data rows with missing cells
    from_sums: bool = False  # the rows are then stand-ins, of which nothing may be printed

    @property
    def notes(self) -> tuple[str, ...]:
        if not self.left_out:
            return ()
        *rows, last = [*map(str, self.left_out[:20]), *[f"{len(self.left_out) - 20} more"] * (len(self.left_out) > 20)]
        if not rows:
            return (f"Data row {last} has a missing cell, and is left out.",)
        return (f"Data rows {', '.join(rows)} and {last} have missing cells, and are left out.",)

    @property
    def row_numbers(self) -> list[int]:
        """Each observation's row in the lecturer's table."""
        gone = set(self.left_out)
        return [row for row in range(1, self.analysis.fit.n + len(gone) + 1) if row not in gone]

    def to_json(self) -> dict[str, Any]:
        found: dict[str, Any] = self.analysis.to_json() | {"rows_left_out": list(self.left_out)}
        if self.from_sums:
            undefined = {name: why for name, why in found["undefined"].items() if name not in BY_ROW}
            found |= dict.fromkeys(BY_ROW) | {"undefined": undefined | dict.fromkeys(BY_ROW, "It needs the raw data.")}
        return found

    def summary(self) -> Document:
        from exercises.solving.summary import summary

        return summary(self)

    def solution(self) -> Document:
        from exercises.solving.solution import solution

        return solution(self)


def _table(data: str | Path | Table | Mapping[str, Any]) -> Table:
    if isinstance(data, Table):
        return data
    if isinstance(data, str | Path):
        return read_table(Path(data))
    if not hasattr(data, "keys"):
        raise InputError('data must be a file, a DataFrame, or columns by name, as in {"y": [3, 5], "x": [1, 2]}.')
    columns = {str(name): ["" if cell is None else str(cell) for cell in data[name]] for name in data}
    if len(set(map(len, columns.values()))) != 1:
        raise InputError("The columns must all be equally long.")
    csv.writer(cells := io.StringIO(), delimiter="\t").writerows([columns, *zip(*columns.values(), strict=True)])
    return read_table(cells.getvalue(), "data")


def problem(
    data: str | Path | Table | Mapping[str, Any] | None,
    model: str | None = None,
    sums: str | Mapping[str, Any] | None = None,
    at: str | Mapping[str, Any] | None = None,
    select: Method | None = None,
    enter: float | None = None,
    remove: float | None = None,
    alpha: float | None = None,
    course: Course | None = None,
) -> Problem:
    if (data is None) == (sums is None):
        raise InputError("Give a data file, or else --sums such as n=8,x=184,y=160,xx=4580,yy=3624,xy=4059.")
    course = replace(course or Course(), tables=False)
    left_out: tuple[int, ...]
    if data is None:
        if model or select:
            raise InputError("Typed sums describe one straight line, so they take no --model or --select.")
        source, dataset, left_out = "summary sums", dataset_with(assignments(sums or "", "--sums", "n=8,x=184")), ()
    else:
        table = _table(data)
        source, (dataset, left_out) = Path(table.name).name, read_dataset(table, model)
    enter = course.cut_offs.enter if enter is None else enter
    remove = max(enter, course.cut_offs.remove) if remove is None else remove
    if isinstance(at, str) and "=" not in at and len(names := models.variables(dataset)[1]) == 1:
        at = {names[0]: at}
    point = assignments(at, "--at", "x1=10,x2=50") if at else None
    analysis = analyse(dataset, point, select, enter, remove, course.alpha if alpha is None else alpha)
    name = file_name(Path(source).stem.replace("summary ", ""))
    course = replace(course, alpha=analysis.alpha)
    return Problem(name, f"Worked solution: {source}", analysis, course, left_out, sums is not None)


def lettered_columns(data: Path, model: str | None) -> dict[str, tuple[Fraction, ...]]:
    """A table's y and x, or y and x1, x2, ..., on which to illustrate a proof."""
    design = models.fit(read_dataset(read_table(data), model)[0]).design
    names = ["x"] if len(design.predictors) == 1 else [f"x{j + 1}" for j in range(len(design.predictors))]
    return {"y": design.response.values} | {name: x.values for name, x in zip(names, design.predictors, strict=True)}
