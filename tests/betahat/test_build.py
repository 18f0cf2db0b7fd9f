"""A build as its lecturer meets it: the files, the class, the secrets, and what happens on a second run."""

import json
import multiprocessing
import re
import subprocess
import sys
from pathlib import Path

import pikepdf
import pytest

import betahat
from exercises import generate
from exercises.build import batch
from exercises.errors import InputError, VerificationError
from exercises.folder import file_name
from exercises.tables import read_table

PAPER = """title = "Test"
[[question]]
data = { numbers = "natural" }
parts = ["sums-of-squares", "fit-line", "error-variance", "slope-test"]
"""
NAMES = {"00417": "Ṱhanyani Muḓau", "00023": "Trần Thị Hương", "../../up": "O'Neill & Co", "=1+1": r"@\input{x} 100%"}


@pytest.fixture
def paper(tmp_path):
    (path := tmp_path / "tést 1.toml").write_text(PAPER)
    return path


def class_list(folder, names):
    (path := folder / "class.csv").write_text(
        "Student number,Name\n" + "".join(f"{i},{n}\n" for i, n in names.items()), "utf-8"
    )
    return path


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def key_of(folder):
    return json.loads((folder / "staff" / "key.json").read_bytes())


def text_of(pdf, program):
    return subprocess.run([program("pdftotext"), pdf, "-"], capture_output=True, check=True).stdout.decode()


@pytest.mark.parametrize("engine", ["pdflatex", "typst"])
def test_a_class_gets_named_sheets_that_keep_the_secrets(paper, tmp_path, program, engine):
    if engine != "typst":
        program(engine)
    out = tmp_path / "deep" / "out"
    betahat.build(paper, students=class_list(tmp_path, NAMES), out=out, engine=engine, format="pdf,html")
    key = key_of(out)
    assert [path.name for path in (tmp_path / "deep").iterdir()] == ["out"]
    assert len(key["seed"]) >= 32
    assert read_table(out / "staff" / "answer-grid.csv").column(0) == tuple(NAMES)
    with pikepdf.open(out / "staff" / "print" / "sheets.pdf") as joined:
        assert len(joined.pages) == 2 * len(NAMES)
    for variant in key["variants"]:
        name = file_name(variant["id"])
        sheet, memo = (text_of(out / place / f"{name}.pdf", program) for place in ("students", "staff/memos"))
        assert NAMES[variant["id"]] in sheet
        assert variant["code"] in sheet
        assert variant["code"] in memo
        with pikepdf.open(out / "students" / f"{name}.pdf") as pdf:
            inside = repr([dict(pdf.docinfo), *pdf.objects])
        handed_out = (
            sheet + inside + "".join((out / "students" / f"{name}.{it}").read_text("utf-8") for it in ("html", "csv"))
        )
        results = [line["printed"].lstrip("-") for part in variant["questions"][0]["parts"] for line in part["working"]]
        long = [result for result in results if re.search(r"\.\d{4}", result)]
        assert long
        assert all(result in memo for result in long)
        assert not [secret for secret in (key["seed"], *long) if secret in handed_out]


def test_a_rebuild_keeps_the_seed_and_a_late_registration_changes_nobody(paper, tmp_path):
    out = tmp_path / "out"
    betahat.build(paper, students=class_list(tmp_path, {"7": "A", "9": "B"}), out=out, format="html")
    before = contents(out / "students")
    (out / "staff" / "answers.csv").write_text("half marked")
    done = betahat.build(paper, students=class_list(tmp_path, {"8": "C", "7": "A", "9": "B"}), out=out, format="html")
    assert before.items() < contents(out / "students").items()
    assert (out / "staff" / "answers.csv").read_text() == "half marked"
    assert "answers.csv" in done.notes[0]
    assert betahat.build(paper, out=tmp_path / "other", format="tex").seed != done.seed


def test_files_of_another_format_last_as_long_as_their_papers(paper, tmp_path):
    out = tmp_path / "out"
    betahat.build(paper, seed=1, out=out, format="html")
    betahat.build(paper, seed=1, variants=2, out=out, format="tex")
    assert (out / "students" / "1.html").exists()
    betahat.build(paper, seed=2, out=out, format="tex")
    assert not (out / "students" / "1.html").exists()


def test_other_papers_in_the_same_folder_leave_no_old_sheet_and_lose_no_key(paper, tmp_path):
    out = tmp_path / "out"
    betahat.build(paper, variants=3, seed=1, out=out, format="html")
    old_key = (out / "staff" / "key.json").read_bytes()
    (out / "students" / "notes.txt").write_text("mine")
    betahat.build(paper, seed=2, out=out, format="html")
    assert sorted(contents(out / "students")) == ["1.csv", "1.html", "notes.txt"]
    assert list(contents(out / "staff" / "earlier").values()) == [old_key]


@pytest.mark.parametrize("built", [True, False])
def test_a_file_that_is_not_ours_is_never_overwritten(paper, tmp_path, built):
    out = tmp_path / "out"
    if built:
        betahat.build(paper, seed=1, out=out, format="tex")
    (mine := out / "staff" / "tex" / "memos" / "1.tex").parent.mkdir(parents=True, exist_ok=True)
    mine.write_text("my own work")
    before = contents(out)
    with pytest.raises(InputError, match="edited since" if built else "not written by betahat"):
        betahat.build(paper, seed=2, out=out, format="tex")
    assert contents(out) == before


@pytest.mark.parametrize("failure", [KeyboardInterrupt, VerificationError, PermissionError])
@pytest.mark.parametrize("when", ["working", "publishing"])
def test_a_failed_build_leaves_the_earlier_one_whole(paper, tmp_path, monkeypatch, failure, when):
    out = tmp_path / "out"
    betahat.build(paper, variants=2, seed=1, out=out, format="html")
    before, calls = contents(out), iter(range(99))
    owner, name, fatal = (batch, "documents", 1) if when == "working" else (Path, "replace", 13)
    original = getattr(owner, name)

    def failing(*args):
        if next(calls) == fatal:
            raise failure
        return original(*args)

    monkeypatch.setattr(owner, name, failing)
    with pytest.raises((failure, InputError)):
        betahat.build(paper, variants=2, seed=2, out=out, format="html")
    assert contents(out) == before


def test_a_name_that_cannot_be_printed_is_traced_to_its_student(paper, tmp_path):
    students = class_list(tmp_path, {"7": "Ann", "8": "王伟"})
    with pytest.raises(InputError, match=r"name of 王伟 \(id 8\)\. Use --format html"):
        betahat.build(paper, students=students, out=tmp_path / "out", engine="typst")


def test_a_tex_failure_names_its_cause_and_leaves_nothing(tmp_path, run, program):
    program("pdflatex")
    Path("p.toml").write_text("preamble = '\\usepackage{nosuchpackage}'\n" + PAPER)
    status, _, error = run("build", "p.toml", "--out", "out", "--engine", "pdflatex")
    assert (status, "nosuchpackage" in error, Path("out").exists()) == (2, True, False)


def test_the_key_alone_reprints_the_papers_without_the_generator(tmp_path, monkeypatch):
    betahat.build("exam", variants=2, out=tmp_path / "out", format="html")
    (tmp_path / "key.json").write_bytes((tmp_path / "out" / "staff" / "key.json").read_bytes())
    for name in ("draw", "cast"):
        monkeypatch.setattr(generate, name, None)
    betahat.reprint(tmp_path / "key.json", "2", format="html")
    again = contents(tmp_path / "reprint")
    assert {"students/2.html", "staff/memos/2.html"} < again.keys()
    assert all(contents(tmp_path / "out")[name] == again[name] for name in again if "betahat" not in name)


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_workers_give_the_same_papers_however_they_start(paper, tmp_path, method):
    script = (
        f"import multiprocessing as m, sys, betahat.cli; m.set_start_method('{method}'); sys.exit(betahat.cli.main())"
    )
    words = [
        "build",
        paper,
        "--variants",
        "6",
        "--seed",
        "1",
        "--format",
        "html",
        "--workers",
        "2",
        "--out",
        tmp_path / "many",
    ]
    subprocess.run([sys.executable, "-c", script, *words], check=True, capture_output=True)
    betahat.build(paper, variants=6, seed=1, out=tmp_path / "one", format="html", workers=1)
    assert contents(tmp_path / "many") == contents(tmp_path / "one")


def test_any_id_is_a_file_name_of_its_own():
    ids = ["a/b", "a%2Fb", "a\\b", "..", ".", "CON", "nul.x", "a:b", " a", "a.", "-rf", "é" * 200, "é" * 201, "00417"]
    names = [file_name(id) for id in ids]
    assert len(set(names)) == len(ids)
    assert all(re.fullmatch(r"[%\w][%\w.\-]{0,119}", name) and name.upper() != "CON" for name in names)
    assert names[-1] == "00417"
