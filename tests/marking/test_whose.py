"""Whose row it is, and which paper it answers."""

from pathlib import Path

import pytest

import betahat
from exercises.errors import InputError
from exercises.marking import blank_table, mark
from exercises.tables import Student, read_table, write_csv
from tests.papers import sitting, whole_key

PAPER = '[[question]]\ndata = { given = "ss" }\nparts = ["fit-line"]\n'


@pytest.fixture(scope="module")
def paper():
    line = sitting(["fit-line"])
    return whole_key(line, [line.variant(Student(id)) for id in "123"])


def ids(key, text):
    return [script.student.id for script in mark(key, read_table(text)).scripts]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ID,id,1.1.b1\n1,3,5\n2,1,5", "31"),
        ("ID,Start time,Student number,1.1.b1\n1,x,3,5\n2,x,1,5", "31"),
        ("ID,Start time,Student number,1.1.b1\n1,x,903,5\n2,x,901,5", ""),
        ("id,Student number,1.1.b1\n71,3,5\n72,1,5", "31"),
        ("ID,Student number,1.1.b1\n3,903,5\n1,901,5", "31"),
        ("ID,Student number,1.1.b1\n3,03,5\n1,01,5", "31"),
    ],
)
def test_the_id_column_is_chosen_by_evidence(paper, text, expected):
    assert ids(paper, text) == list(expected)


def test_two_plausible_id_columns_are_both_named(paper):
    with pytest.raises(InputError, match='"ID" and "Student number"'):
        ids(paper, "ID,Student number,1.1.b1\n1,3,5\n2,1,5")


@pytest.mark.parametrize(
    ("code", "cell"),
    [("123E45", "1.23E+47"), ("1234E5", "1,23E+08"), ("012345", "12345"), ("AB12CD", "ab12cd"), ("AB12CD", "B")],
)
def test_a_version_survives_a_spreadsheet(paper, code, cell):
    key = paper | {"variants": [paper["variants"][0] | {"code": code}]}
    assert read_table(blank_table(key["variants"][0], [Student("1")], [code])).rows[0][2] == f"v{code}"
    assert ids(key, f"id;version;1.1.b1\n1;{cell};5") == ["1"]
    with pytest.raises(InputError, match='"012346" for 1 in row 2'):
        ids(key, "id,version,1.1.b1\n1,012346,5")


def test_answers_to_a_replaced_paper_are_never_marked_against_the_new_one(tmp_path, monkeypatch):
    def built(text):
        Path("p.toml").write_text(text)
        betahat.build("p.toml", variants=3, seed=1, out="out", format="tex")
        return read_table(Path("out/staff/answer-grid.csv"))

    def marked(rows, folder="out"):
        Path("in.csv").write_bytes(write_csv(rows))
        result = betahat.mark(folder, "in.csv", format=None)
        assert all(it["total"] == it["out_of"] > 0 for it in result["students"])
        return " ".join(result.notes)

    monkeypatch.chdir(tmp_path)
    old, new = built(PAPER), built(PAPER + "redraw = 1")
    assert "earlier" in marked([old.header, *old.rows])
    assert "earlier" not in marked([new.header, *new.rows])
    with pytest.raises(InputError, match=r"present key has those of 2, 3; .*earlier.* has those of 1"):
        marked([old.header, old.rows[0], *new.rows[1:]])

    old_bare, new_bare = ([[row[0], *row[3:]] for row in (it.header, *it.rows)] for it in (old, new))
    marked(new_bare)
    marked(old_bare, *Path("out/staff/earlier").iterdir())
    with pytest.raises(InputError, match="seems to answer another paper"):
        marked(old_bare)


def test_a_table_that_fits_no_key_is_remarked_on(paper):
    notes = mark(paper, read_table("id,1.1.b1,1.1.b0\n1,991,992\n2,993,994\n3,995,996")).notes
    assert any("Only 0 of the 6" in note for note in notes)
