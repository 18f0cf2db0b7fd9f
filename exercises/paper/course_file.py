"""A course file on its own, for the commands that have no paper."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from derive.notation import NOTATIONS
from exercises.course import Course
from exercises.errors import InputError, did_you_mean
from exercises.settings import build, check_keys, convert


def read_course(table: Mapping[str, Any], where: str) -> Course:
    course = build(Course, table, where)
    if course.cut_offs.enter > course.cut_offs.remove:
        raise InputError(
            f"{where}: cut_offs.enter must not be above cut_offs.remove, or selection could go round for ever."
        )
    for name, tex in course.symbols.items():
        _check_symbol(name, convert(tex, str, f"{where}: symbols.{name}"), f"{where}: symbols")
    return course


def _check_symbol(name: str, tex: str, where: str) -> None:
    from derive import formulas
    from derive.formulas import diagnostics, multiple, simple
    from render.errors import RenderError
    from render.maths import check_math

    check_keys({name: tex}, [*formulas.symbols(simple, multiple, diagnostics), *(f"b{j}" for j in range(10))], where)
    try:
        check_math(tex)
    except RenderError as error:
        raise InputError(f"{where}.{name}: {error}") from None


def course_named(name: str | Path | None) -> Course:
    """From a file, or the name of a ready notation."""
    if name is None:
        return Course()
    if Path(name).is_file():
        from exercises.paper.files import load_course

        return read_course(load_course(Path(name)), Path(name).name)
    if str(name).lower() not in NOTATIONS:
        raise InputError(f'There is no course file or notation "{name}". {did_you_mean(str(name), NOTATIONS)}')
    return build(Course, {"notation": str(name).lower()}, "--course")
