"""The manual's examples run, its links lead somewhere, and its catalogue is current."""

import re
import runpy
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from exercises.stories import read_story
from tests.oracles import lines_off
from tests.papers import stored, variant

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"))


@pytest.fixture
def desk(run):
    """The files that the guides suppose their reader to have."""
    Path("plant.csv").write_text("usage,production\n2.48,4.51\n2.26,3.58\n2.47,4.31\n2.77,5.06\n2.99,5.64\n3.05,4.99\n")
    Path("class.csv").write_text("Student number,Name\n00417,A\n00418,B\n")
    Path("mine.txt").write_text(blocks("students.md", "text mine.txt")[0])
    return run


@pytest.mark.parametrize("page", ["lecturers.md", "students.md"])
def test_a_guide_can_be_followed(desk, page):
    commands = [shlex.split(line) for block in blocks(page, "sh") for line in block.splitlines()]
    assert len(commands) > 5
    for program, *words in commands:
        assert (program, desk(*words)[0]) == ("betahat", 0), words


def test_the_example_papers_build(desk):
    papers = [block for page in PAGES[1:] for block in blocks(page.name, "toml") if "[[question]]" in block]
    assert papers
    for i, paper in enumerate(papers):
        Path(f"{i}.toml").write_text(paper, "utf-8")
        assert desk("build", f"{i}.toml", "--format", "tex")[0] == 0


def test_the_python_example_runs(desk):
    exec(blocks("commands.md", "python")[0], {})
    assert Path("output/data-solution.html").is_file()


def test_a_new_question_type_proof_and_slip_need_nothing_else():
    """In a process of its own, as the examples add to the catalogue."""
    check = """
import derive.book.line
from exercises.proofs import report
derive.book.line.added = residuals_orthogonal_deviations  # as if it stood in that module
from tests.oracles import lines_off
from tests.papers import stored, variant
(question,) = stored(variant(["relative-error"], given="ss", numbers="natural"))["questions"]
assert not lines_off(question) and "root-forgotten" in str(question)
(proof,) = report(["residuals-orthogonal-deviations"])
print(question["parts"][0]["answers"][-1]["field"], proof["steps"][-1]["status"])
"""
    script = "\n".join([*blocks("extending.md", "python"), check])
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, encoding="utf-8")
    assert done.stdout.split() == ["1.1.CV", "proved"], done.stderr


def test_the_example_story_can_be_told():
    (table,) = tomllib.loads(blocks("extending.md", "toml")[0]).values()
    version = variant(["fit-line"], story=table)
    assert version.questions[0].study.story.response == read_story(table, "").response
    assert lines_off(stored(version)["questions"][0]) == []


def test_the_catalogue_is_current():
    page = runpy.run_path(str(ROOT / "docs" / "catalogue.py"))["page"]()
    assert page == (ROOT / "docs" / "catalogue.md").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_paths_lead_somewhere(page):
    text = page.read_text("utf-8")
    links = [page.parent / target for target in re.findall(r"\]\((?!https?:)([^)#]+)", text)]
    paths = [
        ROOT / path for path in re.findall(r"`((?:betahat|derive|exercises|render|benchmarks|tests)/[\w/.]*)`", text)
    ]
    assert [path for path in (*links, *paths) if not path.exists()] == []
