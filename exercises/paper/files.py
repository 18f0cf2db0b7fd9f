"""Reads a paper file and all that it names into one table, which then needs no other file."""

import re
import tomllib
from base64 import b64encode
from collections.abc import Callable
from dataclasses import fields
from datetime import date, time
from pathlib import Path
from typing import Any
from zlib import crc32

from exercises.course import Course
from exercises.errors import InputError, did_you_mean
from exercises.settings import arguments
from exercises.tables import read_dataset, read_table, read_text

READY_MADE = Path(__file__).parents[1] / "papers"
LOGO_BYTES = 2_000_000
_STRAIGHT_QUOTES = str.maketrans("“”„‘’\u00a0−", '"""\'\' -')
Table = dict[str, Any]
Notify = Callable[[str], None]


def ready_made() -> dict[str, Path]:
    return {path.stem: path for path in sorted(READY_MADE.glob("*.toml"))}


def find_paper(paper: str | Path) -> Path:
    """A file comes first, also without its ending, so that a lecturer's copy of a ready-made paper is the one built."""
    for path in (Path(paper), Path(f"{paper}.toml"), ready_made().get(str(paper))):
        if path and path.is_file():
            return path
    raise InputError(f'There is no paper file or ready-made paper "{paper}". {did_you_mean(str(paper), ready_made())}')


def _refuse_lost_backslash(value: object, name: str) -> None:
    """In double quotes TOML reads the start of \\beta, \\frac and \\rho as a control character."""
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            _refuse_lost_backslash(inner, name)
    elif isinstance(value, str) and re.search(r"[\b\f]|\$[^$]*[\t\r][a-z][^$]*\$", value):
        raise InputError(f"{name}: a backslash was lost from {value[:40]!r}. Put text that has one in 'single quotes'.")


def parse(text: str, name: str) -> Table:
    """Word curls quotes as they are typed, so a file that fails is tried with straight ones."""
    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
        if (straight := text.translate(_STRAIGHT_QUOTES)) != text:
            return parse(straight, name)
        raise InputError(
            f"{name} is not valid TOML: {error}. Text goes in quotes, and text with a backslash in 'single quotes'."
        ) from None
    _refuse_lost_backslash(table, name)
    return _dates_as_text(table)


def _dates_as_text(table: Table) -> Table:
    return {key: str(value) if isinstance(value, date | time) else value for key, value in table.items()}


def load_course(path: Path) -> Table:
    table = parse(read_text(path), path.name)
    arguments(Course, table, path.name)
    return _with_logo(table, path.parent)


def load(path: Path, notify: Notify) -> Table:
    table = _with_logo(parse(read_text(path), path.name), path.parent)
    if not isinstance(course := table.pop("course", ""), str):
        raise InputError(f"{path.name}: course must be the name of a course file, in quotes.")
    if course:
        shared = load_course(path.parent / course)
        for key in {field.name for field in fields(Course)} & shared.keys():
            both_tables = isinstance(shared[key], dict) and isinstance(table.get(key), dict)
            table[key] = shared[key] | table[key] if both_tables else table.get(key, shared[key])
    questions = table.get("question")
    for question in questions if isinstance(questions, list) else ():
        if isinstance(question, dict) and isinstance(data := question.get("data"), dict):
            _read_data(data, path.parent, notify)
        if path.parent == READY_MADE:  # or with one seed for the term, the exam would repeat the test's data
            question.setdefault("redraw", crc32(path.stem.encode()) % 10**6)
    return table


def _with_logo(table: Table, folder: Path) -> Table:
    if not isinstance(name := table.get("logo"), str) or not name:
        return table
    path = folder / name
    if not path.is_file() or path.stat().st_size > LOGO_BYTES:
        raise InputError(f"logo: {path} must be a PNG or JPEG file of at most {LOGO_BYTES // 10**6} MB.")
    if not (image := path.read_bytes()).startswith((b"\x89PNG", b"\xff\xd8")):
        raise InputError(f"logo: {path} is not a PNG or JPEG file. Save it as one.")
    return table | {"logo": "data:;base64," + b64encode(image).decode()}


def _read_data(data: Table, folder: Path, notify: Notify) -> None:
    if not isinstance(name := data.get("file"), str) or not isinstance(model := data.get("model"), str | None):
        return  # the reader of the whole table says what is wrong
    dataset, left_out = read_dataset(read_table(folder / name), model)
    if left_out:
        notify(f"{name}: left out for a missing cell: data row {', '.join(map(str, left_out))}.")
    del data["file"]
    data |= {"model": dataset.model, "table": {column: list(cells) for column, cells in dataset.data.items()}}
