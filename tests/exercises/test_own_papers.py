"""What lecturers put in papers of their own, and what a parallel paper makes of it."""

import tomllib
from pathlib import Path

import pytest

from exercises import key
from exercises.errors import InputError
from exercises.paper.own_words import checked_words, own_part
from exercises.paper.schema import OwnWords
from exercises.tables import Student
from render.document import Display, Math, Paragraph
from tests.papers import sitting, whole_key

PLANT = {"use": [3, 4, 8, 9, 13, 12, 17], "load": [1, 3, 4, 5, 6, 8, 9], "shift": list("ababbab")}
STORIED = """[[question]]
data = { story = "used-cars", at = 6 }  # six years
parts = [
  "fit-line",
  { id = "slope-test", null = -10, tail = "lower" },
  { id = "intercept-test", tail = "upper" },
  { id = "fisher-z", null = -0.5 },
  "prediction-interval",
]
[[question]]
text = "Why?"
marks = 1
"""


def test_a_parallel_paper_keeps_nothing_that_suited_only_the_old_story(run):
    Path("p.toml").write_text(STORIED)
    assert "Question 2 is the same" in run("new", "--like", "p.toml", "--out", "q.toml")[2]
    question = tomllib.loads(Path("q.toml").read_text("utf-8"))["question"][0]
    assert list(question["data"]) == ["story"]
    assert question["parts"][1:4] == [
        {"id": "slope-test", "null": "stated", "tail": "one"},
        {"id": "intercept-test", "null": "stated", "tail": "upper"},
        {"id": "fisher-z"},
    ]
    assert run("build", "q.toml", "--format", "tex")[0] == 0


def test_a_parallel_paper_finds_its_files_from_another_folder(run):
    Path("old").mkdir()
    Path("old/c.toml").write_text('module = "M"')
    Path("old/d.csv").write_text("y,x\n3,1\n4,3\n8,4\n9,6\n")
    Path("old/p.toml").write_text('course = "c.toml"\n[[question]]\ndata = { file = "d.csv" }\nparts = ["fit-line"]')
    assert "your own data" in run("new", "--like", "old/p.toml", "--out", "new/q.toml")[2]
    assert run("build", "new/q.toml", "--format", "tex")[0] == 0


@pytest.mark.parametrize("formula", ["$$a\n- b$$.", "\\[ a - b. \\]"])
def test_a_formula_is_displayed(formula):
    part = own_part(OwnWords(rf"From $5 to $6, show {formula} Find \(x\).", 1, f"So {formula}"))
    *asked, memo = part.blocks
    assert (asked[0], asked[2]) == (Paragraph(("From $5 to $6, show",)), Paragraph(("Find ", Math("x"), ".")))
    assert asked[1] == Display((Math("a - b."),))
    assert [block.ticks for block in memo.blocks] == [(), ("A",)]


@pytest.mark.parametrize("text", ["$$x", r"\[x", r"x\)", r"$$\input{x}$$", r"\(\input{x}\)"])
def test_a_bad_formula_is_refused(text):
    with pytest.raises(InputError):
        checked_words(OwnWords(text, 1), "here")


@pytest.mark.parametrize("at", [{"shift": "b", "Load": 5}, "shift=b, load=5", {"x1": 5, "x2": "b"}, [5, "b"]])
def test_a_point_may_be_given_by_name(at):
    assert sitting(["multiple-prediction-interval"], table=PLANT, model="use ~ .", at=at).plans[1].at == ("5", "b")


def test_a_named_point_in_drawn_data_is_reprinted():
    line = sitting(["prediction-interval"], story="used-cars", at={"x": 6})
    stored = whole_key(line, [line.variant(Student("1"))])
    assert key.recall(stored, stored["variants"][0]).questions[0].study.at == ("6",)


@pytest.mark.parametrize(
    ("part", "data", "words"),
    [
        ("dummy-interaction", {}, r'"use ~ load\*shift"'),
        ("polynomial-term", {"model": "use ~ load"}, r"load \+ I\(load\^2\)"),
        ("multiple-prediction-interval", {"at": {"lod": 5, "shift": "a"}}, "each predictor: load, shift"),
    ],
)
def test_a_message_says_what_to_write(part, data, words):
    with pytest.raises(InputError, match=words):
        _ = sitting([part], **{"table": PLANT, "model": "use ~ .", **data}).plans
