"""Some students' files. They are typeset in one run, since starting the engine costs more than a student does."""

import gc
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from exercises import folder, key
from exercises.folder import Digests, file_name
from exercises.paper.handouts import answer_row, data_files
from exercises.paper.moderation import moderators_page
from exercises.paper.pages import documents
from exercises.paper.variants import Sitting, Variant
from exercises.publishing import PAGE_FORMATS, PLATFORMS, files_of
from exercises.tables import Student
from render.document import Document
from render.pdf import choose_engine, standing_by

BATCH = 150  # students: the engine's start-up is by then a small share, and memory is still small
PILES = {"students": "sheets", "staff/memos": "memos"}  # each folder of PDFs, and the print file that joins them


@dataclass(frozen=True)
class Job:
    """Plain data, as a worker process may start with nothing."""

    table: dict[str, Any]
    name: str
    seed: str
    named: bool
    formats: tuple[str, ...]
    engine: str
    staging: Path
    for_a_class: bool


@dataclass
class Batch:
    """What the class's own files need from a batch, once its files are staged."""

    digests: Digests = field(default_factory=dict)
    records: list[key.Packed] = field(default_factory=list)
    answers: list[dict[str, str]] = field(default_factory=list)
    exports: dict[str, list[Any]] = field(default_factory=dict)
    piles: dict[str, list[Path]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def enter(self, variant: Variant, formats: Sequence[str]) -> None:
        self.records.append(key.packed(key.record(variant)))
        self.answers.append(answer_row(variant))
        for platform in (it for it in formats if it in PLATFORMS):
            from exercises import export

            self.exports.setdefault(platform, []).append(export.items(variant, platform))

    def add(self, other: "Batch") -> None:
        self.digests |= other.digests
        self.records += other.records
        self.answers += other.answers
        self.notes += other.notes
        for platform, items in other.exports.items():
            self.exports.setdefault(platform, []).extend(items)
        for pile, paths in other.piles.items():
            self.piles.setdefault(pile, []).extend(paths)


def engine_for(
    paper: Mapping[str, Any], students: Sequence[Student], formats: Sequence[str], engine: str | None
) -> str:
    """One for the whole class, which can print every name."""
    text = json.dumps([paper, [(it.id, it.name) for it in students]], ensure_ascii=False)
    return choose_engine(engine, text) if "pdf" in formats else ""


def variant_files(
    variants: Iterable[Variant], formats: Sequence[str], engine: str, moderated: bool = False, piled: bool = False
) -> dict[str, bytes]:
    """Each variant is laid out as it comes and then let go, which is quicker and smaller than keeping them all."""
    pages, moderators, sources, piles, files = dict[str, Document](), {}, {}, {}, dict[str, bytes]()
    for variant in variants:
        if set(formats).isdisjoint(PAGE_FORMATS):
            continue
        if moderated and not pages:
            moderators["staff/moderator"], sources["staff/moderator"] = moderators_page(variant), "staff/tex/moderator"
        name = file_name(variant.student.id)
        files |= data_files(variant, f"students/{name}")
        for (place, pile), document in zip(PILES.items(), documents(variant), strict=True):
            path = f"{place}/{name}"
            pages[path], sources[path], piles[path] = document, f"staff/tex/{pile}/{name}", pile
    return files | files_of(pages | moderators, formats, engine, sources, piles if piled else {})


@contextmanager
def _uncollected() -> Iterator[None]:
    """A batch keeps its pages until its end and makes few cycles, so looking for garbage meanwhile is time lost."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_uncollected()
def run_batch(
    sitting: Sitting, job: Job, number: int, students: Sequence[Student], tick: Callable[[int], None]
) -> Batch:
    """It ticks twice for each student: when their paper is worked, and when it is written."""
    batch = Batch()

    def worked() -> Iterator[Variant]:
        for student in students:
            batch.enter(variant := sitting.variant(student), job.formats)
            yield variant
            tick(1)

    with standing_by(job.engine):
        batch.notes += [note for question in sitting.patterns.values() for note in question.advice if number == 0]
        files = variant_files(worked(), job.formats, job.engine, moderated=number == 0, piled=job.for_a_class)
    for pile in files.keys() & PILES.values():
        batch.piles[pile] = [job.staging / f"{pile}-{number}.pdf"]
        batch.piles[pile][0].write_bytes(files.pop(pile))
    batch.digests = folder.stage(job.staging, files)
    tick(len(students))
    return batch
