"""The file itself. Variants share most of their steps, so it holds each step once, under a digest of its content."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import lru_cache
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from exercises.errors import InputError, did_you_mean

if TYPE_CHECKING:
    from exercises.paper.variants import Sitting

FORMAT = 1
Record = dict[str, Any]
_compact = json.JSONEncoder(separators=(",", ":")).encode


class Packed(NamedTuple):
    """A variant as the file has it."""

    line: str
    steps: dict[str, str]  # by digest


@lru_cache(maxsize=4096)
def _digested(text: str) -> tuple[str, str]:
    """From the cache comes the first copy of the text, so that a class holds each step once."""
    return sha256(text.encode()).hexdigest()[:12], text


def packed(variant: Record) -> Packed:
    digested = [[_digested(_compact(step)) for step in question["steps"]] for question in variant["questions"]]
    questions = [
        it | {"steps": [digest for digest, _ in own]} for it, own in zip(variant["questions"], digested, strict=True)
    ]
    return Packed(_compact(variant | {"questions": questions}), dict(chain(*digested)))


def unpacked(record: Packed) -> Record:
    variant: Record = json.loads(record.line)
    for question in variant["questions"]:
        question["steps"] = [json.loads(record.steps[digest]) for digest in question["steps"]]
    return variant


def key_text(sitting: Sitting, records: Iterable[Packed]) -> Iterator[str]:
    """The file in pieces, a variant or a step to a line."""
    settled = {number: {"given": plan.given, "story": asdict(plan.story)} for number, plan in sitting.plans.items()}
    head = {
        "format": FORMAT,
        "seed": sitting.seed,
        "named": sitting.named,
        "name": sitting.paper.name,
        "paper": sitting.paper.table,
        "settled": settled,
    }
    steps: dict[str, str] = {}
    yield json.dumps(head)[:-1] + ', "variants": [\n'
    for i, record in enumerate(records):
        steps |= record.steps
        yield ",\n" * bool(i) + record.line
    yield '\n], "steps": {\n' + ",\n".join(f'"{digest}":{text}' for digest, text in steps.items()) + "\n}}\n"


def key_of(text: str | bytes, name: str = "key.json") -> Record:
    """The key with each question's steps put back in it, so that every question's record stands alone."""
    damaged = InputError(f"{name} is not a key that betahat wrote, or it has been damaged. Restore it from a copy.")
    try:
        key: Record = json.loads(text)
        if (version := key["format"]) == FORMAT:
            _ = key["seed"], key["name"], key["paper"]["question"], key["variants"][0]["id"]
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
