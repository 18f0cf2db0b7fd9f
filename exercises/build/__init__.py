"""A paper for a whole class: its students' files, then the files that are the class's, all published at once."""

import json
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from exercises import folder, key, limits
from exercises.build.batch import PILES, Batch, Job, engine_for
from exercises.build.workers import Progress, run_batches
from exercises.errors import InputError
from exercises.names import naming_unprintable
from exercises.paper.reading import Paper
from exercises.paper.variants import Sitting
from exercises.tables import Student, write_csv
from render.pdf import concatenate

KEY, ANSWERS, EARLIER, MANIFEST = "staff/key.json", "staff/answers.csv", "staff/earlier/", "staff/.betahat.json"
OF_ONE_STUDENT = ("students/", "staff/memos/", "staff/tex/")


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


def _cohort(students: Sequence[Student] | int) -> Sequence[Student]:
    limits.VARIANTS.check(count := students if isinstance(students, int) else len(students), "The build")
    if count < 1:
        raise InputError("A build needs at least one student or variant.")
    return [Student(str(i + 1)) for i in range(students)] if isinstance(students, int) else students


def _seed(paper: Paper, earlier: key.Record | None) -> str:
    """Another paper in the same folder gets a new one, or the old memos would give its data away."""
    if earlier and (earlier["name"] == paper.name or earlier["paper"].get("title", ()) == paper.front.title):
        return str(earlier["seed"])
    return secrets.token_hex(16)


def _class_files(sitting: Sitting, students: Sequence[Student], whole: Batch) -> Iterator[dict[str, bytes]]:
    """A few at a time, as those of a large class would not fit in memory together."""
    from exercises.marking import blank_table, version_cell

    codes = [row["version"] for row in whole.answers]
    grid = [row | {"version": version_cell(row["version"])} for row in whole.answers]
    yield {
        KEY: b"".join(map(str.encode, key.key_text(sitting, whole.records))),
        ANSWERS: blank_table(key.unpacked(whole.records[0]), students, codes),
        "staff/answer-grid.csv": write_csv([list(grid[0]), *(row.values() for row in grid)]),
    }
    for platform, items in whole.exports.items():
        from exercises import export

        package, lost = export.package(platform, sitting.paper, items)
        whole.notes += lost
        yield {f"staff/{name}": content for name, content in package.items()}
    for pile in PILES.values():
        if pile in whole.piles:
            yield {f"staff/print/{pile}.pdf": concatenate(whole.piles[pile])}


def _only_adds(earlier: key.Record, sitting: Sitting, whole: Batch) -> bool:
    """Whether every paper that was there is still the same, as after a late registration."""
    same_paper = (earlier["seed"], earlier["paper"]) == (sitting.seed, sitting.paper.table)
    return same_paper and {key.packed(it).line for it in earlier["variants"]} <= {it.line for it in whole.records}


def _publish(staging: Path, out: Path, whole: Batch, earlier: key.Record | None, sitting: Sitting) -> Iterator[str]:
    """Files that the new key outdates are removed, but never the old key itself."""
    old_key, spared = folder.digest(out / KEY), [ANSWERS, EARLIER]
    changed = old_key != whole.digests[KEY]
    if earlier and changed and _only_adds(earlier, sitting, whole):
        spared += OF_ONE_STUDENT
    elif earlier and changed:
        kept = f"{EARLIER}key-{str(old_key)[:8]}.json"
        whole.digests |= folder.stage(staging, {kept: (out / KEY).read_bytes()})
        yield f"The earlier papers differ from these. Their key is kept as {out / kept}, to mark or reprint them."

    def is_outdated(name: str) -> bool:
        return changed and not name.startswith(tuple(spared))

    edited = folder.publish(staging, out, whole.digests, MANIFEST, is_outdated, filled_in=[ANSWERS])
    yield from (f"{out / name} has been edited, and was left as it is." for name in edited)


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
    cohort = _cohort(students)
    earlier = key.read_key(out) if (out / KEY).is_file() else None
    sitting = Sitting(paper, _seed(paper, earlier) if seed is None else seed, not isinstance(students, int))
    chosen = engine_for(paper.table, cohort, formats, engine)
    with folder.staging_for(out) as staging, naming_unprintable(cohort, chosen):
        job = Job(dict(paper.table), paper.name, sitting.seed, sitting.named, formats, chosen, staging, len(cohort) > 1)
        whole = run_batches(sitting, job, cohort, workers, progress)
        for files in _class_files(sitting, cohort, whole):
            whole.digests |= folder.stage(staging, files)
        whole.notes += _publish(staging, out, whole, earlier, sitting)
    marks = sum(part["marks"] for it in json.loads(whole.records[0].line)["questions"] for part in it["parts"])
    return Build(
        out, sitting.seed, tuple(cohort), marks, tuple(out / name for name in whole.digests), tuple(whole.notes)
    )
