"""key.json: all that marking and reprinting need, whatever the generator later becomes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from exercises.key.file import (
    FORMAT,
    Packed,
    Record,
    find_variant,
    key_of,
    key_path,
    key_text,
    packed,
    read_key,
    unpacked,
)

if TYPE_CHECKING:
    from exercises.key.records import recall, record

__all__ = [
    "FORMAT",
    "Packed",
    "Record",
    "find_variant",
    "key_of",
    "key_path",
    "key_text",
    "packed",
    "read_key",
    "recall",
    "record",
    "unpacked",
]


def __getattr__(name: str) -> Any:
    """These two need the whole question engine, which marking does without."""
    if name not in ("recall", "record"):
        raise AttributeError(f"module 'exercises.key' has no attribute {name!r}")
    return getattr(import_module("exercises.key.records"), name)
