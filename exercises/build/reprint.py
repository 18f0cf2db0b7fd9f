"""Papers printed again from their key, with the data and answers that they had."""

from collections.abc import Sequence
from pathlib import Path

from exercises import folder, key
from exercises.build import MANIFEST
from exercises.build.batch import BATCH, engine_for, variant_files
from exercises.names import naming_unprintable
from exercises.publishing import checked_formats
from exercises.tables import Student


def reprint(
    built: Path, ids: Sequence[str], out: Path | None, formats: str | Sequence[str], engine: str | None
) -> list[Path]:
    """By default beside the key, where the memos among them are as safe as it is."""
    stored, wanted = key.read_key(built), checked_formats(formats)
    out = out or key.key_path(built).parent / "reprint"
    records = [key.find_variant(stored, id) for id in ids] or stored["variants"]
    students = [Student(record["id"], record["name"]) for record in records]
    chosen, digests = engine_for(stored["paper"], students, wanted, engine), folder.Digests()
    with folder.staging_for(out) as staging, naming_unprintable(students, chosen):
        for start in range(0, len(records), BATCH):
            variants = [key.recall(stored, record) for record in records[start : start + BATCH]]
            digests |= folder.stage(staging, variant_files(variants, wanted, chosen))
        folder.publish(staging, out, digests, MANIFEST)
    return [out / name for name in digests]
