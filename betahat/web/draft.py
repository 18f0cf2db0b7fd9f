"""A paper that is being set on the page. It travels in the form, as the server keeps nothing."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import tomlkit

from betahat.web import limits
from betahat.web.pages import Download
from exercises.build import build
from exercises.errors import InputError
from exercises.paper.files import Table, parse, ready_made
from exercises.paper.new import inline
from exercises.paper.own_words import formulas
from exercises.paper.reading import Paper, read_paper
from exercises.paper.variants import Sitting, Variant
from exercises.tables import Student
from render.document import Math

NAME = "paper.toml"
_COMMAND_LINE_ONLY = ("course", "logo", "preamble", "symbols")


def ready_table(name: str) -> Table:
    if name not in ready_made():
        raise InputError("Choose a ready-made paper from the list.")
    return parse(ready_made()[name].read_text("utf-8"), name)


def _formulas(table: Table) -> set[Math]:
    """The lecturer's own, once the table is known to be a paper."""
    texts = (question.get(key, "") for question in table["question"] for key in ("text", "memo"))
    return {it for text in (table.get("instructions", ()), *texts) for it in formulas(text)}


def safe_paper(table: Table) -> Paper:
    """It names no file, and has no LaTeX but betahat's own."""
    remedy = 'Leave it out here, then add it to the downloaded paper file and run "betahat build".'
    if key := next((key for key in _COMMAND_LINE_ONLY if key in table), None):
        raise InputError(f'This page takes no "{key}" in a paper. {remedy}')
    if not table["question"]:
        raise InputError("The paper has no questions yet. Choose some first.")
    paper = read_paper(table, NAME)
    limits.QUESTIONS.check(len(paper.questions), "The paper")
    if _formulas(table) and _formulas(table).difference(*(_formulas(ready_table(name)) for name in ready_made())):
        raise InputError(f"This page takes no mathematics in LaTeX, such as between dollar signs. {remedy}")
    return paper


def as_toml(table: Table) -> str:
    """As a lecturer would write it: a block to a question."""

    def lines(entries: Table) -> str:
        return tomlkit.dumps({key: inline(value) for key, value in entries.items() if key != "question"})

    return "\n".join([lines(table), *(f"[[question]]\n{lines(it)}" for it in table.get("question", ()))]).lstrip()


@dataclass(frozen=True)
class Draft:
    table: Table
    token: str  # a secret of the lecturer's own page, which makes the download agree with the preview
    students: Sequence[Student] | int = 1

    @property
    def seed(self) -> str:
        """A digest, so that no request can choose the seed of another build. Another title gets other data."""
        return sha256(f"{self.token}\n{self.table.get('title')}".encode()).hexdigest()[:32]

    def first_variant(self) -> Variant:
        student = Student("1") if isinstance(self.students, int) else self.students[0]
        return Sitting(safe_paper(self.table), self.seed, not isinstance(self.students, int)).variant(student)

    def paper_file(self) -> Download:
        safe_paper(self.table)
        return Download(NAME, as_toml(self.table).encode())

    def built(self, formats: tuple[str, ...]) -> Download:
        paper = safe_paper(self.table)
        limits.STUDENTS.check(self.students if isinstance(self.students, int) else len(self.students), "The build")
        with (
            TemporaryDirectory() as out,
            ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            notes = build(paper, Path(out), self.students, self.seed, formats, workers=1).notes
            archive.writestr(*self.paper_file())
            if notes:
                archive.writestr("staff/notes.txt", "\n".join(notes) + "\n")
            for path in sorted(filter(Path.is_file, Path(out).rglob("*"))):
                archive.write(path, path.relative_to(out))
        name = "-".join(re.findall(r"\w+", paper.front.title.lower()))[:60] or "paper"
        return Download(f"{name}.zip", packed.getvalue())
