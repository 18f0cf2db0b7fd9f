"""Small papers for tests and sweeps."""

import json

from exercises import key
from exercises.paper.reading import read_paper
from exercises.paper.variants import Sitting
from exercises.tables import Student


def sitting(parts, seed="1", course=None, **data):
    return Sitting(read_paper({"question": [{"parts": parts, "data": data}], **(course or {})}, "test.toml"), str(seed))


def variant(parts, seed="1", course=None, **data):
    return sitting(parts, seed, course, **data).variant(Student("1"))


def stored(variant):
    """The variant as it comes back from key.json."""
    return json.loads(json.dumps(key.record(variant)))


def whole_key(sitting, variants):
    return key.key_of("".join(key.key_text(sitting, [key.packed(key.record(it)) for it in variants])))
