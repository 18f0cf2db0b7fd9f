"""Paper and course files, and the pages that they make."""

import re
import tomllib

import pytest
from scipy import stats

from exercises.errors import InputError
from exercises.paper import files, new
from exercises.paper.moderation import moderators_page
from exercises.paper.pages import documents
from exercises.paper.reading import read_paper
from exercises.paper.variants import Sitting
from exercises.tables import Student
from render.text import to_text
from tests.oracles import answers_off, lines_off
from tests.papers import stored, variant

FIT = '[[question]]\nparts = ["fit-line"]\n'


def version(text, seed="1"):
    return Sitting(read_paper(files.parse(text, "p.toml"), "p.toml"), seed).variant(Student("1"))


def pages(version):
    return [" ".join(to_text(page).split()) for page in documents(version)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('titel = "T"\n' + FIT, 'no key "titel". Did you mean "title"'),
        ('[[question]]\nparts = ["fit-lines"]', 'question 1: .* Did you mean "fit-line"'),
        (FIT + 'data = { numbers = "frendly" }', 'numbers must be .* Did you mean "friendly"'),
        (FIT + "data = { predictor = 1 }", 'Did you mean "predictors"'),
        (FIT + "data = { n = [10, 8] }", "least size first"),
        (FIT + "data = { n = 100000 }", "from 4 to 500"),
        (FIT + 'data = { shows = "outliar" }', 'Did you mean "outlier"'),
        (FIT + 'data = { story = "used-car" }', 'Did you mean "used-cars"'),
        (FIT + 'data = { file = "/etc/passwd" }', "only in a paper that is read from a file"),
        ('[[question]]\nparts = [{ id = "slope-test", alfa = 0.1 }]', 'Did you mean "alpha"'),
        ('[[question]]\nparts = [{ id = "slope-test", alpha = 5 }]', "from 0.0001 to 0.25"),
        ('[[question]]\nprove = "sse-shortcuts"', 'Did you mean "sse-shortcut"'),
        ("[[question]]\ntext = 'See $\\input{x}$'\nmarks = 1", "input"),
        ("[[question]]\ndata = { n = 8 }", '"parts" is missing'),
        ("symbols = { b1 = '\\write18' }\n" + FIT, "symbols.b1"),
        ('title = "T"', r"no \[\[question\]\]"),
        ('[question]\nparts = ["fit-line"]', "double brackets"),
        ('[[question]]\ntext = "Find $\\beta_1$."\nmarks = 1', "single quotes"),
        ("title = T", "not valid TOML"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(InputError, match=message):
        version(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_paper_saved_by_notepad_or_word_reads_the_same(tmp_path, encoding):
    (path := tmp_path / "p.toml").write_bytes(
        "title = “Épreuve à rédiger”\r\n[[question]]\r\nparts = [“fit-line”]".encode(encoding)
    )
    assert files.load(path, print) == {"title": "Épreuve à rédiger", "question": [{"parts": ["fit-line"]}]}


@pytest.mark.parametrize("name", files.ready_made())
def test_a_ready_made_paper_is_right_and_has_its_marks_under_any_seed(name):
    versions = [version(files.ready_made()[name].read_text("utf-8"), seed) for seed in "123"]
    assert len({it.marks for it in versions}) == 1
    assert versions[0].marks == {"test-1": 50, "test-2": 50, "exam": 100}.get(name, versions[0].marks)
    for question in stored(versions[0])["questions"]:
        assert not question["model"] or lines_off(question) == answers_off(question) == []
    assert f"Total {versions[0].marks}" in " ".join(to_text(moderators_page(versions[0])).split())


def test_the_starter_works_with_every_comment_in_force(tmp_path):
    starter = (new.TEMPLATES / "starter.toml").read_text("utf-8")
    (tmp_path / "p.toml").write_text(re.sub(r"(?m)^# (?=\w+ = |\[)", "", starter), "utf-8")
    (tmp_path / "plant.csv").write_text("usage,production\n3,1\n4,2\n8,3\n9,4\n")
    (tmp_path / "course.toml").write_text((new.TEMPLATES / "course.toml").read_text("utf-8"), "utf-8")
    paper = read_paper(files.load(tmp_path / "p.toml", print), "p.toml")
    sheet, memo = pages(Sitting(paper, "1").variant(Student("1")))
    assert "daily watering" in sheet
    assert "symmetric curve" in memo
    assert "symmetric curve" not in sheet


def test_a_course_drives_sheet_memo_proof_and_formula_sheet():
    course = 'kind = "test"\nnotation = "montgomery"\ndecimal_mark = ","\nticks = "uk"\ndecimals = 3\n'
    question = '[[question]]\ndata = { numbers = "natural" }\nparts = ["fit-line", "slope-interval"]\n'
    sheet, memo = pages(version(course + question + '[[question]]\nprove = "ssr-forms"'))
    assert "SSx" not in sheet + memo
    assert "Formula sheet" in sheet
    assert "A1ft" in memo
    assert " CA" not in memo
    assert set(re.findall(r"\d+\.\d+", sheet + memo)) == {"1.1", "1.2", "2.1"}


def test_a_notation_reaches_inside_other_symbols():
    _, memo = pages(variant(["slope-test", "intercept-interval"], course={"notation": "kutner"}))
    assert "se(b₁)" in memo
    assert "β̂" not in memo


def test_the_formula_sheet_leaves_out_what_is_to_be_derived():
    def formula_sheet(proof):
        text = f'kind = "exam"\n[[question]]\nparts = ["error-variance"]\n[[question]]\nprove = "{proof}"'
        return pages(version(text))[0].partition("Formula sheet")[2]

    assert "SSE = " in formula_sheet("deviations-sum-zero")
    assert "SSE = " not in formula_sheet("sse-shortcut")


def test_the_tables_hold_each_value_used_among_others():
    parts = [{"id": "slope-test", "alpha": 0.03}, "anova-f-test", "variance-interval"]
    sheet = pages(variant(parts, n=23, numbers="natural"))[0]
    for df in (21, 22):
        assert f"{stats.t.isf(0.015, df):.3f}" in sheet
        assert f"{stats.f.isf(0.05, 1, df):.2f}" in sheet
        assert f"{stats.chi2.isf(0.975, df):.3f}" in sheet


def test_a_price_in_dollars_stays_text():
    sheet, _ = documents(version("[[question]]\ntext = 'From $5 to $6, find $x^2$.'\nmarks = 1"))
    assert "From $5 to $6, find x²." in to_text(sheet)


def test_a_redrawn_question_changes_the_version_code_and_no_other_question():
    assert version(FIT).code != version(FIT + "redraw = 1").code
    first, second = (stored(version(FIT + redraw + FIT))["questions"] for redraw in ("", "redraw = 1\n"))
    assert first[0]["data"] != second[0]["data"]
    assert first[1] == second[1]


@pytest.mark.parametrize(("chapters", "marks"), [([1, 2, 3], 50), ([5], 23)])
def test_a_blueprint_has_exactly_its_marks_and_so_has_its_parallel(tmp_path, chapters, marks):
    first = new.write_new(tmp_path / "first", chapters, marks, None, False, "1", None)
    second = new.write_new(tmp_path / "second", None, None, first, False, "2", None)
    third = new.write_new(tmp_path / "third", None, None, second, False, "2", None)
    assert {version(path.read_text("utf-8"), seed).marks for path in (first, second, third) for seed in "ab"} == {marks}
    for before, after in zip(
        *(tomllib.loads(it.read_text("utf-8"))["question"] for it in (second, third)), strict=True
    ):
        assert before != after
        assert before.get("parts") == after.get("parts")
