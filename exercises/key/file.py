"""The file itself. Variants share most of their steps, so it holds each step once, under a digest of its content."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from exercises.errors import InputError, did_you_mean

if TYPE_CHECKING:
    from exercises.paper.variants import Sitting

FORMAT = 1
Record = dict[str, Any]
_compact = json.JSONEncoder(separators=(",", ":")).encode


def key_text(sitting: Sitting, records: Iterable[str]) -> Iterator[str]:
    """The file in pieces, a variant or a step to a line, from each variant's JSON."""
    settled = {number: {"given": plan.given, "story": asdict(plan.story)} for number, plan in sitting.plans.items()}
    head = {
        "format": FORMAT,
        "seed": sitting.seed,
        "named": sitting.named,
        "name": sitting.paper.name,
        "paper": sitting.paper.table,
        "settled": settled,
    }
    digests: dict[str, str] = {}

    def digest(step: Record) -> str:
        if (text := _compact(step)) not in digests:
            digests[text] = sha256(text.encode()).hexdigest()[:12]
        return digests[text]

    yield json.dumps(head)[:-1] + ', "variants": [\n'
    for i, variant in enumerate(map(json.loads, records)):
        for question in variant["questions"]:
            question["steps"] = list(map(digest, question["steps"]))
        yield ",\n" * bool(i) + _compact(variant)
    yield '\n], "steps": {\n' + ",\n".join(f'"{name}":{text}' for text, name in digests.items()) + "\n}}\n"


def key_of(text: str | bytes, name: str = "key.json") -> Record:
    """The key with each question's steps put back in it, so that every question's record stands alone."""
    damaged = InputError(f"{name} is not a key that betahat wrote, or it has been damaged. Restore it from a copy.")
    try:
        key: Record = json.loads(text)
        if (version := key["format"]) == FORMAT:
            _ = key["seed"], key["paper"], key["variants"][0]["id"]
            for question in (question for variant in key["variants"] for question in variant["questions"]):
                question["steps"] = [key["steps"][digest] for digest in question["steps"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise damaged from None
    if version != FORMAT:
        raise InputError(f"{name} has format {version}, and this betahat reads format {FORMAT}. Upgrade betahat.")
    return key


def key_path(folder: Path) -> Path:
    """The key of a build, from its folder, its staff folder or the file itself."""
    for path in (folder / "staff" / "key.json", folder / "key.json", folder):
        if path.is_file():
            return path
    raise InputError(f"{folder} holds no staff/key.json. Give the folder that betahat build wrote.")


def read_key(folder: Path) -> Record:
    path = key_path(folder)
    return key_of(path.read_bytes(), str(path))


def find_variant(key: Record, id: str) -> Record:
    variants: dict[str, Record] = {variant["id"]: variant for variant in key["variants"]}
    if id not in variants:
        raise InputError(f'The key has no student "{id}". {did_you_mean(id, variants)}')
    return variants[id]
