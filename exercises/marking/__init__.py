"""Marking from a key."""

from collections.abc import Sequence
from typing import Any

from exercises.tables import Student, write_csv


def blank_table(variant: dict[str, Any], students: Sequence[Student]) -> bytes:
    parts = [part for question in variant["questions"] for part in question["parts"]]
    fields = [answer["field"] for part in parts for answer in part["answers"]]
    return write_csv([["id", "name", *fields], *([it.id, it.name, *[""] * len(fields)] for it in students)])
