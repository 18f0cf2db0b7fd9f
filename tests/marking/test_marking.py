"""Marking, on data whose right and wrong answers are worked by hand."""

import json
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest

from benchmarks.marking import FAULTS, examine
from exercises import catalogue, key
from exercises.errors import InputError
from exercises.marking import blank_table, mark, mark_question, rework
from exercises.marking.entries import decision_in
from exercises.tables import Student, read_table, write_csv
from render.text import rich_to_text, to_text
from tests.papers import sitting, stored, variant, whole_key

# n = 8, SSx = 348, SSy = 424, SSxy = 379, and the means are 23 and 20.
TABLE = {"y": [22, 11, 14, 30, 17, 12, 23, 31], "x": [24, 15, 17, 32, 19, 18, 25, 34]}
PARTS = ["sums-of-squares", "fit-line", "error-variance", "slope-test", "slope-interval", "correlation", "r-squared"]
STUDENTS = [Student("00417", "Ṱhama <b>"), Student("0052", "=Ann"), Student("052"), Student("AB9")]


@pytest.fixture(scope="module")
def paper():
    line = sitting(PARTS, table=TABLE, model="y ~ x")
    return whole_key(line, [line.variant(student) for student in STUDENTS])


@pytest.fixture(scope="module")
def question(paper):
    return paper["variants"][0]["questions"][0]


def right(question):
    return {answer["field"]: repr(answer["value"]) for part in question["parts"] for answer in part["answers"]}


def marked(question, answers):
    return {it.field: it for it in mark_question(question, {field: str(text) for field, text in answers.items()})}


def verdicts(question, answers):
    marks = marked(question, answers)
    return [marks[field].verdict for field in answers]


@pytest.mark.parametrize("id", catalogue.parts())
def test_every_type_marks_simulated_students_fairly(id):
    version = variant([id], f"marking {id}", numbers="natural")
    (question,) = stored(version)["questions"]
    tally = examine(version.questions[0], question, Random(id), id)
    assert [fault for fault in FAULTS if tally[fault]] == []
    assert {it.verdict for it in mark_question(question, right(question))} <= {"right"}


def test_the_simulation_catches_a_marker_without_follow_through():
    version = variant(["fit-line", "error-variance"], numbers="natural")
    (question,) = stored(version)["questions"]
    question["steps"] = [step | {"routes": []} for step in question["steps"]]
    assert examine(version.questions[0], question, Random(1), "planted")["errors that cost twice"]


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ({"1.2.b1": 0.8939, "1.2.b0": -0.5597, "1.3.SSE": 85.21, "1.3.MSE": 14.2}, "slip follows follows follows"),
        ({"1.2.b1": 0.95, "1.2.b0": 41.85}, "wrong slip"),  # the sign, on top of their own slope
        ({"1.2.b1": 0.95, "1.2.b0": -3}, "wrong wrong"),
        ({"1.2.b1": 0.95, "1.3.MSE": 10.658}, "wrong follows"),  # through a blank SSE
        ({"1.2.b1": 1.0891, "1.3.SSE": 7.1}, "right slip"),
        ({"1.2.b1": 1.0891, "1.3.SSE": 10.89}, "right wrong"),
        ({"1.2.b1": 1.09, "1.3.SSE": 10.89}, "right follows"),
        ({"1.3.MSE": 1.8731, "1.3.s": 1.5, "1.4.se": 0.08041}, "right wrong follows"),  # by s/√SSx
        ({"1.4.t": 1.9, "1.4.decision": "fail to reject H0"}, "wrong follows"),
        ({"1.4.t": 14.84, "1.4.decision": "accept"}, "right wrong"),
        ({"1.4.critical": 24.47, "1.4.decision": 0}, "wrong follows"),
        ({"1.4.critical": 1.943, "1.5.critical": 1.943, "1.5.lower": 0.9465}, "slip follows follows"),
        ({"1.3.SSE": -6, "1.3.MSE": -1}, "wrong wrong"),
        ({"1.2.b1": 1.2, "1.3.SSE": -30.8, "1.3.MSE": -5.133}, "wrong wrong wrong"),
        ({"1.6.r": 1.2, "1.7.R2": 1.44}, "wrong wrong"),
        ({"1.1.SSx": -348, "1.2.b1": -1.0891}, "wrong wrong"),
        ({"1.2.b1": 0, "1.2.b0": 20, "1.3.SSE": 424}, "wrong wrong wrong"),
    ],
)
def test_one_error_costs_once_unless_it_is_absurd(question, answers, expected):
    assert verdicts(question, answers) == expected.split()


@pytest.mark.parametrize("filler", [0, 1, 5])
def test_one_number_everywhere_earns_nothing(question, filler):
    answers = {field: filler for field in right(question) if "decision" not in field}
    assert set(verdicts(question, answers)) == {"wrong"}


def test_slips_that_coincide_are_both_named(question):
    twin = {"id": "twin", "cause": "", "formula": ["/", 379, 424]}
    steps = [step | {"slips": [*step.get("slips", ()), twin]} for step in question["steps"]]
    slips = marked(question | {"steps": steps}, {"1.2.b1": 0.8939})["1.2.b1"].slips
    assert [id for id, _ in slips] == ["x-on-y", "twin"]


@pytest.mark.parametrize(
    ("field", "text"),
    [("1.2.b1", text) for text in ("1,0891", "1,089", "379/348", "b1 = 1.09", "108.91%")]
    + [("1.2.b0", "−5,05"), ("1.7.R2", "97.35 %"), ("1.4.critical", "±2.447"), ("1.4.se", "7.337e-2")],
)
def test_numbers_are_read_as_people_type_them(question, field, text):
    assert verdicts(question, {field: text}) == ["right"]


@pytest.mark.parametrize(
    ("texts", "meaning"),
    [
        ("Reject|reject H₀.|We reject the null hypothesis|yes|1|significant|accept H1|H0 is rejected", True),
        ("do not reject|Don't reject H0|fail to reject|accept H0|no|0|not significant|H0 not rejected", False),
        ("maybe|2|reject or not|reject H1", None),
    ],
)
def test_decisions_are_read_in_words(texts, meaning):
    assert {decision_in(text, ("reject", "do not reject")) for text in texts.split("|")} == {meaning}


def test_a_prompt_gives_nothing_away():
    (question,) = stored(variant(["forward-selection"]))["questions"]
    marks = mark_question(question, {})
    prompts = [rich_to_text(it.prompt) for it in marks]
    assert any("x_" in it.label for it in marks)
    assert len(set(prompts)) == len(prompts)
    assert not any("x" in prompt or "0.05" in prompt for prompt in prompts)


def table_of(*rows):
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    return read_table(write_csv([headings, *([row.get(it) for it in headings] for row in rows)]), "answers.csv")


def test_marks_in_words_are_never_a_silent_zero(paper, question):
    whole = sum(part["marks"] for part in question["parts"])
    answers = right(question)
    result = mark(paper, table_of({"id": "00417", **answers}, {"id": "AB9", **answers, "1.1.words": "1,5"}))
    first, second = result.to_json()["students"]
    assert first["total"] == first["out_of"] == whole - first["for_marker"] < whole
    assert (second["total"], second["out_of"]) == (first["total"] + 1.5, first["out_of"] + 2)
    assert any("still to be given" in note for note in result.notes)

    words = {f"{it['part']}.words": it["out_of"] for it in first["words"]}
    result = mark(paper, table_of({"id": "00417", **answers, **words}))
    gradebook = read_table(result.files()["gradebook.csv"])
    assert [row[2:6] for row in gradebook.rows[:2]] == [(str(whole), str(whole), "0", "100"), ("",) * 4]


def test_ids_and_cells_that_cannot_be_trusted_are_reported(paper):
    ids = ["417", "52", "ab9", "ab9", "nobody", ""]
    result = mark(paper, table_of(*({"id": id, "1.2.b1": f"x{i}", "1.1.words": 9} for i, id in enumerate(ids))))
    assert [script.student.id for script in result.scripts] == ["00417"]
    notes = "\n".join(result.notes)
    for words in ("417 as 00417", "could be 0052 or 052", "rows differ", '"nobody" is unknown', "id is missing"):
        assert words in notes
    for words in ("no row for 0052, 052", '"x0" could not be read', "not a mark from 0 to 2", "no column for 1.1.SSx"):
        assert words in notes


@pytest.mark.parametrize(("row", "words"), [({"who": 1, "1.2.b1": 1}, 'headed "id"'), ({"id": 1, "b": 2}, "none of")])
def test_another_table_is_refused(paper, row, words):
    with pytest.raises(InputError, match=words):
        mark(paper, table_of(row))


def test_the_blank_table_marks_as_absent(paper):
    result = mark(
        paper, read_table(blank_table(paper["variants"][0], STUDENTS, [it["code"] for it in paper["variants"]]))
    )
    assert {it.verdict for script in result.scripts for it in script.answers} == {"blank"}
    assert set(result.files()) == {"gradebook.csv", "summary.html"}


def test_reports_name_the_slip_and_keep_text_as_text(paper, question):
    rows = [right(question) | {"id": id, "1.2.b1": 0.8939, "1.2.b0": "<i>"} for id in ("00417", "0052")]
    result = mark(paper, table_of(*rows))
    files = result.files()
    page = files["feedback/00417.html"].decode()
    assert "the predictor was regressed on the response" in page
    assert "<b>" not in page
    assert "<i>" not in page
    assert b"'=Ann" in files["gradebook.csv"]
    assert b"<svg" in files["summary.html"]
    assert "x-on-y the predictor was regressed on the response 2" in " ".join(to_text(result.summary()).split())
    assert replace(result, scripts=result.scripts[:1]).files(["pdf"], "typst")["feedback/00417.pdf"][:4] == b"%PDF"


def test_feedback_tells_apart_answers_that_are_called_alike():
    line = sitting(["simultaneous-intervals"])
    files = mark(whole_key(line, [line.variant(Student("1"))]), table_of({"id": 1, "1.1.lower1": 1})).files()
    assert b"(lower2)" in files["feedback/1.html"]


def test_marking_needs_no_engine(paper, question, tmp_path):
    (tmp_path / "question.json").write_text(json.dumps(question))
    code = (
        "import json, sys; from exercises.marking import mark_question\n"
        "print(mark_question(json.load(open('question.json')), {'1.1.SSx': '348'})[0].verdict,"
        "*{'numpy', 'scipy', 'sympy', 'exercises.catalogue'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True) == "right\n"


def test_the_key_shares_steps_and_gives_them_back():
    line = sitting(["fit-line"])
    records = [key.record(line.variant(Student(id))) for id in "abc"]
    text = "".join(key.key_text(line, map(key.packed, records)))
    assert text.count("intercept-sign") == 1
    assert json.dumps(key.key_of(text)["variants"]) == json.dumps(records)


@pytest.mark.parametrize(
    ("text", "words"), [("[", "damaged"), ('{"format": 1}', "damaged"), ('{"format": 2}', "Upgrade")]
)
def test_a_bad_key_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        key.key_of(text)


def test_a_memo_is_reworked_from_a_slip(paper):
    memo = to_text(rework(paper, "417", {"b1": "0.8939"}))
    assert "x-on-y" in memo
    assert "= −0.5597" in memo
    assert "85.2119" in memo


def test_a_reworked_memo_restarts_after_an_impossible_value(paper):
    memo = to_text(rework(paper, "AB9", {"1.2.b1": "1.2"}))
    assert "−30.8, which is impossible" in memo
    assert "= −7.6" in memo
    assert "= 1.8731" in memo


@pytest.mark.parametrize(
    ("id", "settings", "words"),
    [
        ("AB8", {"b1": "1"}, "no student"),
        ("AB9", {"SSEE": "1"}, 'Did you mean "SSE"'),
        ("AB9", {"slope": "1"}, 'Did you mean "b1"'),
        ("AB9", {"sse": "1"}, 'Did you mean "SSE"'),
        ("AB9", {"b1": "one"}, "not clearly a number"),
        ("AB9", {}, "at least one"),
    ],
)
def test_bad_settings_are_explained(paper, id, settings, words):
    with pytest.raises(InputError, match=words):
        rework(paper, id, settings)


def test_a_quantity_in_two_questions_must_be_named_by_field(paper):
    twice = paper["variants"][0] | {"questions": paper["variants"][0]["questions"] * 2}
    with pytest.raises(InputError, match="more than one place"):
        rework(paper | {"variants": [twice]}, "00417", {"b1": "1"})


@pytest.mark.parametrize("id", Random(1).sample(sorted(catalogue.parts()), 30))
def test_a_reworked_memo_and_the_marker_agree(id):
    line = sitting([id], f"rework {id}", numbers="natural")
    paper = whole_key(line, [line.variant(Student("1"))])
    (question,) = paper["variants"][0]["questions"]
    for first in [it for it in question["parts"][0]["answers"] if it["quantity"] != "decision"][:1]:
        wrong = f"{first['value'] * 0.98:.6f}"
        memo = to_text(rework(paper, "1", {first["field"]: wrong}))
        assert f"the student has {wrong}" in " ".join(memo.split())
        if "impossible" not in memo and "undefined" not in memo:
            reworked = key.recall(paper, paper["variants"][0], {1: {first["field"]: Fraction(wrong)}})
            marks = mark_question(question, right(stored(reworked)["questions"][0]))
            assert {it.field for it in marks if not it.marks} <= {first["field"]}
