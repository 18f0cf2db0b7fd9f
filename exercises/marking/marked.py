"""A class's answers, marked."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from exercises.folder import file_name
from exercises.key import Record
from exercises.marking import reports
from exercises.marking.question import Mark
from exercises.marking.scripts import Script, read_scripts
from exercises.marking.versions import answered_key
from exercises.names import naming_unprintable
from exercises.publishing import files_of
from exercises.tables import Student, Table
from render.document import Document


def _plain(marks: float) -> float:
    return int(marks) if marks == int(marks) else marks


def _answer(mark: Mark) -> Record:
    marked = {"field": mark.field, "verdict": mark.verdict, "marks": mark.marks, "out_of": mark.out_of}
    return marked | {"slips": [id for id, _ in mark.slips], "advice": mark.advice}


def _student(script: Script) -> Record:
    words = [
        {"part": part.number, "marks": None if part.awarded is None else _plain(part.awarded), "out_of": part.in_words}
        for part in script.parts
        if part.in_words
    ]
    totals = {"total": _plain(script.total), "out_of": script.out_of, "for_marker": script.for_marker}
    return {"id": script.student.id, **totals, "answers": list(map(_answer, script.answers)), "words": words}


@dataclass(frozen=True)
class Marked:
    title: str
    students: tuple[Student, ...] = field(repr=False)  # everyone in the key
    numbers: tuple[str, ...] = field(repr=False)  # of the paper's parts
    scripts: tuple[Script, ...] = field(repr=False)
    notes: tuple[str, ...]

    def to_json(self) -> Record:
        """`total` and `out_of` cover what has been marked; `for_marker` is the rest of the paper."""
        return {"students": list(map(_student, self.scripts)), "notes": list(self.notes)}

    def summary(self) -> Document:
        return reports.summary(self.title, self.scripts, self.notes)

    def files(self, formats: Collection[str] = ("html",), engine: str | None = None) -> dict[str, bytes]:
        pages = {"summary": self.summary()} | {
            f"feedback/{file_name(script.student.id)}": reports.feedback(self.title, script)
            for script in self.scripts
            if not script.is_empty
        }
        if "pdf" in formats:
            from render.pdf import choose_engine

            engine = choose_engine(engine, repr(pages))
        gradebook = reports.gradebook(self.students, self.scripts, self.numbers)
        with naming_unprintable(self.students, engine or ""):
            return {"gradebook.csv": gradebook} | files_of(pages, formats, engine or "")


def mark(key: Record, table: Table, earlier: Mapping[str, Record] | None = None) -> Marked:
    """`earlier` are the keys that this one replaced, by name."""
    key, warnings = answered_key(key, earlier or {}, table)
    scripts, notes = read_scripts(key, table)
    students = tuple(Student(variant["id"], variant["name"]) for variant in key["variants"])
    numbers = tuple(part["number"] for question in key["variants"][0]["questions"] for part in question["parts"])
    return Marked(key["paper"].get("title", "Problem set"), students, numbers, tuple(scripts), (*warnings, *notes))
