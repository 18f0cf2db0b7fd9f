"""A paper for a whole class: batches of students are worked and typeset on every core, then published at once."""

import gc
import json
import os
import secrets
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from math import ceil
from pathlib import Path
from typing import Any

from exercises import folder, key, limits
from exercises.errors import InputError
from exercises.folder import Digests, file_name
from exercises.paper.handouts import answer_row, data_files
from exercises.paper.moderation import moderators_page
from exercises.paper.pages import documents
from exercises.paper.reading import Paper, read_paper
from exercises.paper.variants import Sitting, Variant
from exercises.publishing import PLATFORMS, files_of
from exercises.tables import Student, write_csv
from render.pdf import choose_engine, join

KEY, ANSWERS, EARLIER = "staff/key.json", "staff/answers.csv", "staff/earlier/"
BATCH = 50  # students to an engine run: start-up is by then a small share, and memory is still small
FEWEST = 3  # below this another process costs more than it saves
Progress = Callable[[int, int], None]  # students done, and in all


@dataclass(frozen=True)
class Build:
    folder: Path
    seed: str = field(repr=False)
    students: tuple[Student, ...] = field(repr=False)
    marks: int
    files: tuple[Path, ...] = field(repr=False)
    notes: tuple[str, ...]

    def __str__(self) -> str:
        versions = f"{len(self.students)} version{'s' * (len(self.students) > 1)} of {self.marks} marks"
        handed_out = f"\n  to hand out:  {self.folder / 'students'}" * (self.folder / "students").is_dir()
        return f"Built and verified {versions}.{handed_out}\n  staff only:   {self.folder / 'staff'}"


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


@dataclass
class Batch:
    digests: Digests = field(default_factory=dict)
    records: list[str] = field(default_factory=list)
    answers: list[dict[str, str]] = field(default_factory=list)
    exports: dict[str, list[Any]] = field(default_factory=dict)

    def add(self, other: "Batch") -> None:
        self.digests |= other.digests
        self.records += other.records
        self.answers += other.answers
        for platform, items in other.exports.items():
            self.exports.setdefault(platform, []).extend(items)


def variant_files(
    variants: Sequence[Variant], formats: Sequence[str], engine: str, moderated: bool = False
) -> dict[str, bytes]:
    pages, sources, files = {}, dict[str, str](), dict[str, bytes]()
    for variant in variants if set(formats) - set(PLATFORMS) else ():
        name = file_name(variant.student.id)
        pages[f"students/{name}"], pages[f"staff/memos/{name}"] = documents(variant)
        sources |= {f"students/{name}": f"staff/tex/sheets/{name}", f"staff/memos/{name}": f"staff/tex/memos/{name}"}
        files |= data_files(variant, f"students/{name}")
    if moderated and pages:
        pages["staff/moderator"], sources["staff/moderator"] = moderators_page(variants[0]), "staff/tex/moderator"
    return files | files_of(pages, formats, engine, sources)


@contextmanager
def _uncollected() -> Iterator[None]:
    """A batch keeps nearly all that it makes until its end, so looking for garbage meanwhile is time lost."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_uncollected()
def _batch(sitting: Sitting, job: Job, first: bool, students: Sequence[Student]) -> Batch:
    variants = [sitting.variant(student) for student in students]
    digests = folder.stage(job.staging, variant_files(variants, job.formats, job.engine, first))
    batch = Batch(digests, [json.dumps(key.record(it)) for it in variants], [answer_row(it) for it in variants])
    for platform in set(job.formats) & set(PLATFORMS):
        from exercises import export

        batch.exports[platform] = [export.items(variant, platform) for variant in variants]
    return batch


def _batch_afresh(job: Job, first: bool, students: Sequence[Student]) -> Batch:
    return _batch(Sitting(read_paper(job.table, job.name), job.seed, job.named), job, first, students)


def _batches(sitting: Sitting, job: Job, students: Sequence[Student], workers: int) -> Iterator[Batch]:
    workers = max(1, min(workers, len(students) // FEWEST))
    size = ceil(len(students) / (workers * ceil(len(students) / (workers * BATCH))))
    groups = [students[start : start + size] for start in range(0, len(students), size)]
    firsts = [group is groups[0] for group in groups]
    if workers == 1:
        yield from map(partial(_batch, sitting, job), firsts, groups)
        return
    pool = ProcessPoolExecutor(workers)
    try:
        yield from pool.map(partial(_batch_afresh, job), firsts, groups)
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _earlier(out: Path) -> key.Record | None:
    return key.read_key(out) if (out / KEY).is_file() else None


def _seed(paper: Paper, earlier: key.Record | None) -> str:
    """Another paper in the same folder gets a new one, or the old memos would give its data away."""
    if earlier and (earlier.get("name") == paper.name or earlier.get("paper", {}).get("title") == paper.front.title):
        return str(earlier["seed"])
    return secrets.token_hex(16)


def _class_files(
    sitting: Sitting, job: Job, students: Sequence[Student], whole: Batch
) -> tuple[dict[str, bytes], list[str]]:
    from exercises.marking import blank_table

    files = {
        KEY: "".join(key.key_text(sitting, whole.records)).encode(),
        ANSWERS: blank_table(json.loads(whole.records[0]), students),
        "staff/answer-grid.csv": write_csv([list(whole.answers[0]), *(list(row.values()) for row in whole.answers)]),
    }
    notes: list[str] = []
    for platform, items in whole.exports.items():
        from exercises import export

        package, lost = export.package(platform, sitting.paper, items)
        files |= {f"staff/{name}": content for name, content in package.items()}
        notes += lost
    return files, notes


def _print_files(job: Job, students: Sequence[Student]) -> Iterator[dict[str, bytes]]:
    for pile, place in (("sheets", "students"), ("memos", "staff/memos")):
        if "pdf" in job.formats and len(students) > 1:
            yield {
                f"staff/print/{pile}.pdf": join([job.staging / place / f"{file_name(it.id)}.pdf" for it in students])
            }


def build(
    paper: Paper,
    out: Path,
    students: Sequence[Student] | int = 1,
    seed: str | None = None,
    formats: tuple[str, ...] = ("pdf",),
    engine: str | None = None,
    progress: Progress = lambda done, total: None,
    workers: int | None = None,
) -> Build:
    named = not isinstance(students, int)
    limits.VARIANTS.check(count := students if isinstance(students, int) else len(students), "The build")
    if count < 1:
        raise InputError("A build needs at least one student or variant.")
    cohort = [Student(str(i + 1)) for i in range(students)] if isinstance(students, int) else students
    earlier = _earlier(out)
    sitting = Sitting(paper, _seed(paper, earlier) if seed is None else seed, named)
    text = json.dumps([paper.table, [(it.id, it.name) for it in cohort]], ensure_ascii=False)
    with folder.staging_for(out) as staging:
        chosen = choose_engine(engine, text) if "pdf" in formats else ""
        job, whole = Job(dict(paper.table), paper.name, sitting.seed, named, formats, chosen, staging), Batch()
        progress(0, len(cohort))
        for batch in _batches(sitting, job, cohort, workers or _cores()):
            whole.add(batch)
            progress(len(whole.records), len(cohort))
        files, notes = _class_files(sitting, job, cohort, whole)
        for group in (files, *_print_files(job, cohort)):
            whole.digests |= folder.stage(staging, group)
        outdates = folder.digest(out / KEY) != whole.digests[KEY]
        if earlier and outdates and not _is_within(earlier, whole.records):
            kept = f"{EARLIER}key-{str(folder.digest(out / KEY))[:8]}.json"
            whole.digests |= folder.stage(staging, {kept: (out / KEY).read_bytes()})
            notes.append(
                f"The earlier papers differ from these. Their key is kept as {out / kept}, to mark or reprint them."
            )
        edited = folder.publish(staging, out, whole.digests, "staff/.betahat.json", outdates, (ANSWERS, EARLIER))
    notes += [f"{out / name} has been edited, and was left as it is." for name in edited]
    marks = sum(part["marks"] for question in json.loads(whole.records[0])["questions"] for part in question["parts"])
    return Build(out, sitting.seed, tuple(cohort), marks, tuple(out / name for name in whole.digests), tuple(notes))


def _is_within(earlier: key.Record, records: Sequence[str]) -> bool:
    """Whether the new key holds every paper that the old one did, as after a late registration."""
    return set(map(json.dumps, earlier["variants"])) <= set(records)
