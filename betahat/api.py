"""The jobs, as the command line, the web page and a notebook all call them. Each imports only what it needs."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from betahat.results import Result
from exercises.errors import InputError

if TYPE_CHECKING:
    from exercises.build import Build
    from exercises.course import Course
    from exercises.fitting.selection import Method

__all__ = ["InputError", "build", "catalogue", "check", "mark", "new", "prove", "reprint", "rework", "serve", "solve"]

File: TypeAlias = str | Path
Formats: TypeAlias = str | Sequence[str]
OUTPUT = Path("output")


def _course(course: File | None) -> Course:
    from exercises.paper.course_file import course_named

    return course_named(course)


def build(
    paper: File,
    *,
    variants: int | None = None,
    students: File | None = None,
    seed: str | int | None = None,
    out: File | None = None,
    format: Formats = "pdf",
    engine: str | None = None,
    workers: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Build:
    """Write a paper's sheets, memos and key, for so many variants or for a class list, into `out` or output/NAME."""
    from exercises import build as building
    from exercises.paper import files, reading
    from exercises.publishing import PAGE_FORMATS, PLATFORMS, checked_formats
    from exercises.tables import read_class_list, read_table

    if variants is not None and students is not None:
        raise InputError("Give either a number of variants or a class list, not both.")
    formats, path = checked_formats(format, PAGE_FORMATS + PLATFORMS), files.find_paper(paper)
    notes: list[str] = []
    listed = None if students is None else read_class_list(read_table(Path(students), such_as="id and name"))
    cohort = listed or (1 if variants is None else variants)
    done = building.build(
        reading.read_paper(files.load(path, notes.append), path.name),
        OUTPUT / path.stem if out is None else Path(out),
        cohort, None if seed is None else str(seed), formats, engine, progress, workers,
    )  # fmt: skip
    return replace(done, notes=(*notes, *done.notes))


def reprint(
    folder: File, *students: str, out: File | None = None, format: Formats = "pdf", engine: str | None = None
) -> list[Path]:
    """Print these students' papers again, or everyone's, from a build's key.json alone."""
    from exercises.build.reprint import reprint as from_key

    return from_key(Path(folder), students, None if out is None else Path(out), format, engine)


def solve(
    data: File | Mapping[str, Any] | None = None,
    model: str | None = None,
    *,
    sums: str | Mapping[str, float | str] | None = None,
    at: str | Mapping[str, float | str] | None = None,
    select: Method | None = None,
    enter: float | None = None,
    remove: float | None = None,
    alpha: float | None = None,
    course: File | None = None,
) -> Result:
    """The worked solution of a table (a file, a dict of columns or a DataFrame), or of typed summary sums."""
    from exercises.solving import problem

    posed = problem(data, model, sums, at, select, enter, remove, alpha, _course(course))
    return Result(f"{posed.name}-solution", posed.solution, posed.to_json, posed.summary, posed.notes, posed.analysis)


def prove(
    *ids: str,
    prerequisites: bool = False,
    data: File | None = None,
    model: str | None = None,
    course: File | None = None,
) -> Result:
    """These proofs, or the whole book, each step checked; with `data`, illustrated on those numbers."""
    from derive.book import proofs
    from exercises.proofs import handout, report
    from exercises.proofs.pages import in_order

    chosen, profile, columns = list(ids or proofs()), _course(course), None
    chosen = [proof.id for proof in in_order(chosen, prerequisites)]
    steps = report(chosen)
    if data is not None:
        from exercises.solving import lettered_columns

        columns = lettered_columns(Path(data), model)
    return Result(
        ids[0] if len(ids) == 1 else "proofs",
        lambda: replace(handout(chosen, profile.spelling, data=columns), paper=profile.paper),
        lambda: steps,
    )


def check(
    text: str, *, goal: str | None = None, each: bool = False, hint: bool = False, course: File | None = None
) -> Result:
    """Judge a derivation line by line. `text` is the derivation itself."""
    from derive import checker
    from exercises.checking import show

    try:
        report = checker.check(text, goal=goal, each=each, hint=hint, notation=_course(course).spelling)
    except checker.CheckError as error:
        raise InputError(str(error)) from None
    return Result("check", lambda: show(report), lambda: report.to_json() | {"passed": report.passed}, details=report)


def mark(
    folder: File, answers: File, *, out: File | None = None, format: Formats | None = "html", engine: str | None = None
) -> Result:
    """Mark a filled-in answer table. The gradebook and feedback go to `out` or staff/marks, unless `format` is None."""
    from exercises import folder as folders
    from exercises import key, marking
    from exercises.publishing import checked_formats
    from exercises.tables import read_table

    table = read_table(Path(answers), such_as="id and 1.1.b1")
    marked = marking.mark(key.read_key(Path(folder)), table, marking.earlier_keys(Path(folder)))
    notes = tuple(marked.notes)
    if format is not None:
        place = key.key_path(Path(folder)).parent / "marks" if out is None else Path(out)
        folders.write(place, marked.files(checked_formats(format), engine))
        notes += (f"The gradebook, feedback and summary are in {place}.",)
    return Result("summary", marked.summary, marked.to_json, notes=notes, details=marked)


def rework(folder: File, student: str, wrong: str | Mapping[str, float | str]) -> Result:
    """A student's memo, worked on from their own wrong values, as in {"b1": 1.2}."""
    from exercises import key, marking
    from exercises.folder import file_name
    from exercises.settings import assignments

    memo = marking.rework(key.read_key(Path(folder)), student, assignments(wrong, "--set", "b1=1.2"))
    return Result(f"{file_name(student)}-reworked", lambda: memo, lambda: None)


def catalogue(kind: str) -> list[dict[str, Any]]:
    """The questions, proofs, papers, stories or effects that there are."""
    from exercises.listing import listing

    return listing(kind)


def new(
    paper: File | None = None,
    *,
    chapters: str | Sequence[int] | None = None,
    marks: int | None = None,
    like: File | None = None,
    course_file: bool = False,
    seed: str | int | None = None,
    out: File | None = None,
    notify: Callable[[str], None] = lambda note: None,
) -> Path:
    """Write a paper file to edit: a starter, a copy of a ready-made paper, one to a blueprint, or a parallel one.

    `notify` is told of each question that a parallel paper has to leave as it was.
    """
    from exercises.paper.new import write_new

    return write_new(paper, chapters, marks, like, course_file, None if seed is None else str(seed), out, notify)


def serve(host: str = "127.0.0.1", port: int = 8000, *, browser: bool = False) -> None:
    """Serve the web page until interrupted."""
    from betahat.web import serve as run

    run(host, port, browser)
