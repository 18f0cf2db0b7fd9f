"""Solve: the worked solution of pasted cells, an uploaded table or typed sums."""

from functools import partial
from typing import Any, get_args

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from betahat.web import limits
from betahat.web.pages import Cells, Download, Form, as_pasted, field, refusal, sent_cells, typeset, workers
from exercises.errors import InputError
from exercises.fitting.selection import Method
from exercises.publishing import files_of
from exercises.settings import convert
from exercises.solving import Problem, problem
from exercises.tables import Table, read_number
from render.document import Contents
from render.pdf import engine_for

pages = Blueprint("solve", __name__)
EXAMPLE = "hours\tmark\n2\t41\n4\t52\n5\t50\n7\t63\n8\t61\n10\t74\n11\t72\n13\t83\n"
PASTED = "your data"


def _table(cells: Cells) -> Table:
    table = cells.table()
    limits.ROWS.check(len(table.rows), table.name)
    limits.COLUMNS.check(len(table.header), table.name)
    return table


def _level(form: Form, name: str) -> float | None:
    if not (text := field(form, name)):
        return None
    if (level := read_number(text, "," if "," in text else ".")) is None:
        raise InputError(f'A level is a number such as 0.05, and not "{text}".')
    return float(level)


def _posed(cells: Cells | None, form: Form) -> Problem:
    model, sums, at, select = (field(form, name) or None for name in ("model", "sums", "at", "select"))
    if (cells is None) == (sums is None):
        raise InputError("Paste cells or choose a file; or else give summary sums, and leave the cells empty.")
    method = select and convert(select, Method, "Selection")
    enter, remove, alpha = (_level(form, name) for name in ("enter", "remove", "alpha"))
    return problem(_table(cells) if cells else None, model, sums, at, method or None, enter, remove, alpha)


def echoed(cells: Cells) -> dict[str, Any]:
    table = _table(cells)
    pasted = cells.content if isinstance(cells.content, str) else as_pasted([table.header, *table.rows])
    return {"cells": pasted, "columns": [name for name in table.header if name]}


def solved(cells: Cells | None, form: Form) -> dict[str, Any]:
    solution = _posed(cells, form).solution()
    return {"heading": solution.title, "model": solution.subtitle, "solution": typeset((Contents(), *solution.blocks))}


def printed(cells: Cells | None, form: Form, format: str) -> Download:
    posed = _posed(cells, form)
    name, solution = f"{posed.name.replace(' ', '-')}-solution", posed.solution()
    files = files_of({name: solution}, [format], engine_for(None, [solution]) if format == "pdf" else "")
    return Download(f"{name}.{format}", files[f"{name}.{format}"])


def warm_up() -> None:
    solved(Cells(PASTED, EXAMPLE.encode()), {"model": "mark ~ hours"})


@pages.get("/solve")
def blank() -> str:
    form = {"cells": EXAMPLE, "model": "mark ~ hours", "at": "hours=9"} if "example" in request.args else {}
    return render_template("solve.html", form=form, cells=form.get("cells", ""), methods=get_args(Method))


@pages.post("/solve")
def solve() -> ResponseReturnValue:
    form, cells, pool = request.form.to_dict(), sent_cells("cells", PASTED), workers()
    context = {"form": form, "cells": form.get("cells", ""), "methods": get_args(Method)}
    try:
        if cells:
            context |= pool.run(partial(echoed, cells))
        if (format := form.get("download")) in ("pdf", "tex"):
            return pool.run_in(pool.slow, partial(printed, cells, form, format)).sent()
        return render_template("solve.html", **context, **pool.run(partial(solved, cells, form)))
    except InputError as error:
        return refusal("solve.html", error, **context)
