"""The command line and the API, end to end."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import betahat
from render.text import to_text

LIMPOPO = "y,x\n22,24\n11,15\n14,17\n30,32\n17,19\n12,18\n23,25\n31,34\n"
AWKWARD = {
    "perfect_fit": "The fit is perfect",
    "leverage_one": "In row 5 the leverage is 1",
    "timestamps": "−2159999999999",
    "n_equals_p": "no degrees of freedom",
    "missing_cells": "Data rows 2, 4 and 6 have missing cells",
    "halfway": "1.005 + 0.125x",
    "tiny_p": "< 0.0001",
    "excel_bom": "0.5 + 2.2x",
    "latex_names": "R&D_cost",
}


def text_of(result):
    return " ".join(to_text(result.document).split())


def test_the_first_command_works_without_tex(run, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert run("build", "tutorial-1")[:2] == (0, "")
    for name in ("students/1.pdf", "staff/memos/1.pdf", "staff/moderator.pdf"):
        assert Path("output/tutorial-1", name).read_bytes().startswith(b"%PDF")
    assert "\\begin{document}" in Path("output/tutorial-1/staff/tex/memos/1.tex").read_text("utf-8")


def test_solve_prints_the_results_and_writes_the_solution(run):
    Path("data.csv").write_text(LIMPOPO)
    status, out, _ = run("solve", "data.csv", "--at", "x=20")
    assert (status, "1.0891" in out, "13.1402" in out) == (0, True, True)
    assert sorted(path.name for path in Path("output").glob("data*")) == ["data-solution.pdf", "data-solution.tex"]


def test_solve_does_not_guess_the_response(run):
    Path("data.csv").write_text(LIMPOPO.replace("y,x", "sales,spend"))
    status, out, error = run("solve", "data.csv")
    assert (status, out, "--model" in error, "spend" in error) == (2, "", True, True)


@pytest.mark.parametrize("name", ["limpopo", "carplant", "cement", "trees", "anscombe4"])
def test_solve_agrees_with_r_and_writes_no_document(run, cases, name):
    published = json.loads((cases / "classic" / f"{name}.json").read_text())
    at = ",".join(f"{x}={value}" for x, value in published["at"].items())
    status, out, _ = run(
        "solve", cases / "classic" / f"{name}.csv", "--model", published["formula"], "--at", at, "--json"
    )
    assert (status, list(Path().iterdir())) == (0, [])
    for statistic in ("coefficients", "p_values", "cooks_distance", "prediction_interval"):
        found, expected = (np.array(it[statistic], dtype=float) for it in (json.loads(out), published))
        np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_file_gets_a_memo_that_says_what_is_so(cases, name):
    model = "`net_gain_%` ~ ." if name == "latex_names" else None
    assert AWKWARD[name] in text_of(betahat.solve(cases / "awkward" / f"{name}.csv", model))


@pytest.mark.parametrize("name", ["Filip", "Longley", "NoInt1", "Wampler1", "Wampler5"])
def test_hard_data_get_a_memo_without_a_false_alarm(cases, name):
    formula = json.loads((cases / "nist" / f"{name}.json").read_text())["formula"]
    assert "The estimates" in text_of(betahat.solve(cases / "nist" / f"{name}.csv", formula))


def test_a_selection_is_worked_step_by_step(cases):
    text = text_of(betahat.solve(cases / "classic" / "cement.csv", select="stepwise", enter=0.1, remove=0.1))
    assert "22.7985" in text
    assert "so remove x₄" in text
    assert "52.5773" in text  # the intercept of Hald's model in x1 and x2


def test_a_long_table_with_a_factor_gets_a_short_memo():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame({"a": rng.normal(size=2000).round(2), "g": rng.choice(["N", "S", "W"], 2000)})
    frame["y"] = (frame.a + rng.normal(size=2000)).round(2)
    solution = betahat.solve(frame, "y ~ a + g", at={"a": 1, "g": "S"})
    assert solution["terms"] == ["(Intercept)", "a", "gS", "gW"]
    assert len(text_of(solution)) < 25_000


@pytest.mark.parametrize(
    "sums", ["n=8,x=184,y=160,xx=4580,yy=3624,xy=4059", "n=8;xbar=23,0;ybar=20;Sxx=348;Syy=424;Sxy=379"]
)
def test_typed_sums_give_what_their_table_gives(tmp_path, sums):
    (tmp_path / "data.csv").write_text(LIMPOPO)
    typed, whole = betahat.solve(sums=sums, at="x=20"), betahat.solve(tmp_path / "data.csv", at="x=20")
    for statistic in ("coefficients", "standard_errors", "sse", "prediction_interval"):
        assert typed[statistic] == pytest.approx(whole[statistic], rel=1e-12)
    assert typed["residuals"] is None
    assert "379/348" in text_of(typed)


def test_prove_shows_and_prints(run):
    ids = ["normal-equations", "sse-shortcut", "ssr-forms", "r-squared-identity"]
    status, out, _ = run("prove", *ids, "--out", "notes")
    assert (status, "SSy − β̂₁ SSxy" in out, Path("notes/proofs.pdf").is_file()) == (0, True, True)
    found = json.loads(run("prove", "sse-shortcut", "--prerequisites", "--json")[1])
    assert [len(found) > 1, found[-1]["id"]] == [True, "sse-shortcut"]
    assert {step["status"] for proof in found for step in proof["steps"]} == {"proved"}


@pytest.mark.parametrize(("line", "status", "wrong"), [("SST = SSR + SSE", 0, None), ("SST = SSR - SSE", 1, 1)])
def test_check_reads_a_file_or_standard_input(run, monkeypatch, line, status, wrong):
    Path("mine.txt").write_bytes(line.encode("utf-16"))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(line.encode())))
    for source in ("mine.txt", "-"):
        found = run("check", source, "--json")
        assert (found[0], json.loads(found[1])["first_wrong"]) == (status, wrong)


def test_the_prompt_answers_line_by_line(run, monkeypatch):
    typed = io.StringIO("SSE = SSy + b1 SSxy\nundo\nSSE = SSy - b1 SSxy\n")
    typed.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", typed)
    status, out, _ = run("check")
    assert (status, out.index("wrong") < out.index("proved")) == (0, True)


def test_the_answer_grid_earns_every_mark_and_a_memo_can_be_reworked(run):
    assert run("new", "mine")[0] == run("build", "mine.toml", "--variants", 2, "--format", "tex", "--out", "b")[0] == 0
    marked = json.loads(run("mark", "b", "b/staff/answer-grid.csv", "--json")[1])
    assert {answer["verdict"] for student in marked["students"] for answer in student["answers"]} == {"right"}
    assert not Path("b/staff/marks").exists()
    assert run("mark", "b", "b/staff/answer-grid.csv")[0] == 0
    assert list(Path("b/staff/marks").iterdir())
    assert "1.234" in run("mark", "b", "--student", 2, "--set", "1.3.b1=1.234")[1]


@pytest.mark.parametrize(("kind", "least"), [("questions", 90), ("proofs", 70), ("papers", 8), ("stories", 32)])
def test_list(run, kind, least):
    entries = json.loads(run("list", kind, "--json")[1])
    assert len({entry["id"] for entry in entries if entry["title"]}) >= least
    assert entries[-1]["id"] in run("list", kind)[1]


@pytest.mark.parametrize(
    "words",
    [
        "build tutorail-1", "build exam --variants 0", "build exam --variants 999999", "build exam --format docx",
        "build exam --engine word", "build exam --students none.csv", "build exam --out file",
        "solve none.csv", "solve",
        "solve --sums n=8", "solve --sums n=3,x=1,y=1,xx=1,yy=1,xy=9", "prove", "prove nothing", "check none.txt",
        "check file --goal nothing", "mark . file", "mark .", "reprint file", "new --chapters 0-9", "new --marks 9999",
        "new file.toml", "new --like nothing", "prove sse-shortcut --course kutnr",
    ],
)  # fmt: skip
def test_bad_input_gets_a_message_and_loses_nothing(run, words):
    for name in ("file", "file.toml"):
        Path(name).write_text("mine")
    status, out, error = run(*words.split())
    assert (status, out, error.startswith("betahat: ")) == (2, "", True)
    assert {path.name: path.read_text() for path in Path().rglob("*") if path.is_file()} == {
        "file": "mine",
        "file.toml": "mine",
    }


def test_a_terminal_without_unicode_gets_readable_mathematics():
    command = [sys.executable, "-m", "betahat", "prove", "sse-shortcut"]
    out = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True, check=True
    ).stdout
    assert b"SSy - betahat1" in out
    assert b"?" not in out


def test_help_loads_nothing_heavy():
    script = (
        "import sys, betahat.cli; betahat.cli.main([]); assert not {'numpy', 'exercises', 'render'} & set(sys.modules)"
    )
    assert b"build" in subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout


def test_results_show_as_mathematics_in_a_notebook():
    for result in (
        betahat.solve({"y": [1, 3, 2, 5], "x": [1, 2, 3, 4]}),
        betahat.prove("ssr-forms"),
        betahat.check("sum e = 0"),
    ):
        assert "<math" in result._repr_html_()
        assert "object at" not in repr(result)


def test_a_solution_numbers_its_observations_one_way_and_warns_of_extrapolation():
    columns = {"y": [3, None, 4, 8, 9, 13, 30], "x": [1, 2, 3, 4, 5, 6, 7]}
    text = text_of(betahat.solve(columns, at="50"))
    assert "Observation 6 has the largest" in text
    assert "6 7 30" in text
    assert "beyond the data" in text
    assert "beyond the data" not in text_of(betahat.solve(columns, at="4"))


def test_a_logged_response_is_also_given_on_its_own_scale():
    solution = betahat.solve({"y": [3, 4, 8, 9, 13, 30], "x": [1, 3, 4, 5, 6, 7]}, "log(y) ~ x", at="x=4")
    assert f"median there is {np.exp(solution['prediction']):.4f}" in text_of(solution)
