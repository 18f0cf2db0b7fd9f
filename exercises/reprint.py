"""Papers printed again from their key, with the data and answers that they had."""

import json
from collections.abc import Sequence
from pathlib import Path

from exercises import folder, key
from exercises.build import BATCH, variant_files
from exercises.publishing import checked_formats
from render.pdf import choose_engine


def reprint(
    built: Path, ids: Sequence[str], out: Path | None, formats: str | Sequence[str], engine: str | None
) -> list[Path]:
    """By default beside the key, where the memos among them are as safe as it is."""
    stored, wanted = key.read_key(built), checked_formats(formats)
    out = out or key.key_path(built).parent / "reprint"
    records = [key.find_variant(stored, id) for id in ids] or stored["variants"]
    text = json.dumps([stored["paper"], [(it["id"], it["name"]) for it in records]], ensure_ascii=False)
    chosen, digests = choose_engine(engine, text) if "pdf" in wanted else "", folder.Digests()
    with folder.staging_for(out) as staging:
        for start in range(0, len(records), BATCH):
            variants = [key.recall(stored, record) for record in records[start : start + BATCH]]
            digests |= folder.stage(staging, variant_files(variants, wanted, chosen))
        folder.publish(staging, out, digests, "staff/.betahat.json")
    return [out / name for name in digests]
