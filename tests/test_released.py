"""What users stored with a release opens whole in every later one. The files in released/ are never made again."""

from pathlib import Path

import pytest

import betahat
from exercises import key
from exercises.tables import write_csv


@pytest.mark.parametrize(
    "path", sorted((Path(__file__).parent / "released").glob("key-*.json")), ids=lambda it: it.name
)
def test_a_released_key_still_marks_and_reprints(path, tmp_path):
    (variant,) = key.read_key(path)["variants"]
    answers = [answer for question in variant["questions"] for part in question["parts"] for answer in part["answers"]]
    rows = [["id", *(it["field"] for it in answers)], [variant["id"], *(repr(it["value"]) for it in answers)]]
    (tmp_path / "answers.csv").write_bytes(write_csv(rows))
    (student,) = betahat.mark(path, tmp_path / "answers.csv", format=None)["students"]
    assert [it["verdict"] for it in student["answers"]] == ["right"] * len(answers)

    betahat.reprint(path, out=tmp_path, format="html")  # which refuses if an answer has changed
    assert variant["code"] in (tmp_path / "students" / "1.html").read_text("utf-8")
