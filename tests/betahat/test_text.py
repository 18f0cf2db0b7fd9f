"""Users' text stays text, through the whole product and into real PDFs; and no paper file gives a traceback."""

import csv
import html
import io
import json
import random
import re
import subprocess
import zipfile
from xml.etree import ElementTree

import pytest
import tomlkit

import betahat
from exercises import catalogue
from exercises.errors import InputError
from exercises.paper.pages import documents
from exercises.paper.reading import read_paper
from exercises.paper.variants import Sitting
from exercises.tables import Student
from render.latex import to_latex

PIECES = [
    *'\\{}$%&#_^~<>[]"@=/:;*|',
    "{{7*7}}",
    "{%",
    "\\input{x}",
    "#eval",
    "<b>",
    "]]>",
    "&amp;",
    "--",
    "../",
    "é",
    "ḓ",
    "ễ",
]


def hostile(dice):
    return "Q" + "".join(dice.sample(PIECES, 6)) + "Z"


def squeezed(text):
    return re.sub(r"\s", "", text)


def page_text(path, program):
    if path.suffix == ".html":
        return squeezed(html.unescape(re.sub(r"<[^>]*>", "", path.read_text("utf-8"))))
    return squeezed(subprocess.run([program("pdftotext"), "-raw", path, "-"], capture_output=True).stdout.decode())


def write_rows(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


@pytest.mark.parametrize(("seed", "engine"), list(enumerate(["pdflatex", "xelatex", "lualatex", "typst", "typst"])))
def test_titles_names_units_ids_and_columns_print_literally(tmp_path, program, seed, engine):
    if engine != "typst":
        program(engine)
    dice = random.Random(seed)
    title, module, setting, case, response, unit, predictor, y, x, name, id = texts = [hostile(dice) for _ in range(11)]
    story = {"setting": setting, "case": case, "response": {"name": response, "unit": unit}, "predictors": [predictor]}
    parts = ["scatter-plot", "fit-line", "interpret-coefficients", "slope-test"]
    own = {"file": "own.csv", "model": f"`{y}` ~ `{x}`"}
    questions = [{"data": {"story": story}, "parts": parts}, {"data": own, "parts": [*parts, "read-output"]}]
    (tmp_path / "p.toml").write_text(tomlkit.dumps({"title": title, "module": module, "question": questions}), "utf-8")
    write_rows(tmp_path / "own.csv", [(y, x), (3, 1), (4, 2), (8, 3), (9, 4), (9, 6)])
    students = write_rows(tmp_path / "class.csv", [("id", "name"), (id, name), ("=1+1", "@SUM(A1)")])

    out, formats = tmp_path / "a" / "out", "pdf,html,moodle,qti,blackboard"
    done = betahat.build(tmp_path / "p.toml", students=students, out=out, engine=engine, format=formats, seed=seed)
    assert all(path.resolve().is_relative_to(out.resolve()) and path.is_file() for path in done.files)
    for ending in ("pdf", "html"):
        memos = "".join(page_text(path, program) for path in (out / "staff" / "memos").glob(f"*.{ending}"))
        assert [text for text in texts if text not in memos] == []
    for path in done.files:
        if path.suffix == ".csv":
            cells = [cell for row in csv.reader(io.StringIO(path.read_text("utf-8-sig"))) for cell in row]
            assert not [cell for cell in cells if cell.startswith(("=", "@"))]
        if path.suffix == ".xml":
            assert setting in html.unescape("".join(ElementTree.parse(path).getroot().itertext()))
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as package:
                assert all(
                    len(ElementTree.fromstring(package.read(it))) for it in package.namelist() if it.endswith(".xml")
                )
    assert json.loads((out / "staff" / "key.json").read_bytes())["variants"][0]["id"] == id


JUNK = [
    0,
    -1,
    1,
    2,
    7,
    10**30,
    0.5,
    float("nan"),
    float("inf"),
    True,
    "",
    "x",
    "raw",
    "1e999",
    [],
    [0],
    [1, 1],
    ["x"],
    [[]],
    {},
]
TABLES = [
    {"y": [1, 1, 1, 1], "x": [1, 2, 3, 4]},
    {"y": [1, 2], "x": [1, 2]},
    {"y": [1, 3, 2], "x": [1, 2, 3]},
    {"y": [1, 2, 2, 1], "x": [-2, -1, 1, 2]},
    {"y": [3, 5, 4, 8, 12], "x": [2, 2, 2, 2, 9]},
    {"y": [2e-9, 4e-9, 5e-9, 4e-9, 8e-9, 9e-9], "x": [1e12, 2e12, 3e12, 4e12, 5e12, 7e12]},
    {"y": [1, 4, 2, 8, 5, 9], "g": ["a", "b", "a", "b", "a", "b"]},
    {"y": [1, 4, 2, 8], "a": [1, 2, 3, 5], "b": [2, 1, 4, 3]},
    {"y": [3, 3, 7, 8, 12, 9], "a": [1, 2, 3, 5, 6, 2], "b": [2, 1, 4, 3, 6, 7]},
    {"y": [1, 4, 2, 8, 5, 9, 7, 3], "a": [1, 2, 3, 5, 4, 8, 6, 6], "g": ["a", "b", "c", "a", "b", "c", "a", "b"]},
]


def odd_paper(dice):
    part = dice.choice(list(catalogue.parts().values()))
    entry, data, top = {"id": part.id}, {}, {}
    if dice.random() < 0.6:
        data["table"] = dice.choice([it for it in TABLES if (len(it) > 2) == (part.chapter > 2)])
    if dice.random() < 0.4:
        data["given"] = dice.choice(list(catalogue.forms()))
    places = [
        (entry, [*catalogue.options_of(part), "show_that"]),
        (data, ["n", "predictors", "at", "shows", "story", "model", "correlation", "shape", "table"]),
        (top, ["title", "decimals", "ticks", "symbols", "cut_offs", "logo", "instructions", "question"]),
    ]
    if dice.random() < 0.6:
        table, keys = dice.choice(places)
        table[dice.choice(keys)] = dice.choice(JUNK)
    return {"question": [{"parts": [entry], "data": data}], **top}


def outcome(table):
    try:
        return to_latex(documents(Sitting(read_paper(table, "odd.toml"), "1").variant(Student("1")))[1])
    except InputError as error:
        return str(error)


def test_an_odd_paper_is_built_or_refused_by_name():
    outcomes = [outcome(odd_paper(random.Random(seed))) for seed in range(400)]
    assert all(it.startswith("odd.toml") or "\\begin{document}" in it for it in outcomes)
    assert 50 < sum(it.startswith("odd.toml") for it in outcomes) < 350
