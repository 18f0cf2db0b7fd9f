"""Each export, read back as its platform reads it."""

import io
import pickle
import re
import zipfile
from base64 import b64decode
from decimal import Decimal
from functools import cache
from random import Random
from xml.etree import ElementTree

import pytest

from exercises import catalogue, export
from exercises.paper.reading import read_paper
from exercises.paper.variants import Sitting
from exercises.tables import Student
from render import document as doc
from render.lms import blackboard, canvas, moodle
from render.lms.exercise import Band, Choice, Exercise, Number, Task
from tests.papers import sitting, stored

LONG = ["scatter-plot", "sums-of-squares", "fit-line", "error-variance", "slope-test", "residual-plot"]
SAMPLE = [(id,) for id in Random(2).sample(sorted(catalogue.parts()), 24)] + [tuple(LONG), ("forward-selection",)]
FIELD = re.compile(r"\{(\d+):(NUMERICAL|MULTICHOICE):(.*?)(?<!\\)\}", re.DOTALL)


@cache
def versions(parts, count=2):
    paper = sitting(list(parts), f"export {parts}", numbers="natural")
    return [paper.variant(Student(str(i))) for i in range(count)]


def exported(variants, platform):
    items = pickle.loads(pickle.dumps([export.items(variant, platform) for variant in variants]))
    return export.package(platform, variants[0].paper, items)


def answers(variant):
    return [it for question in stored(variant)["questions"] for part in question["parts"] for it in part["answers"]]


def moodle_questions(files):
    return [it for it in ElementTree.fromstring(files["moodle.xml"]) if it.get("type") != "category"]


def moodle_verdict(field, typed):
    """The first alternative that matches, in floating point: its weight and feedback."""
    for alternative in field.split("~"):
        weight, centre, tolerance, feedback = re.fullmatch(
            r"(=|%\d+%)(-?\d+\.?\d*):(\d+\.?\d*)(?:#(.*))?", alternative
        ).groups()
        if float(centre) - float(tolerance) - 1e-14 <= typed <= float(centre) + float(tolerance) + 1e-14:
            return weight, feedback
    return None, None


def qti(files):
    archive = zipfile.ZipFile(io.BytesIO(files["canvas.zip"]))
    cited = [it.get("href") for it in ElementTree.fromstring(archive.read("imsmanifest.xml")).findall(".//{*}file")]
    assert sorted([*cited, "imsmanifest.xml"]) == sorted(archive.namelist())
    return archive, ElementTree.fromstring(archive.read(cited[0]))


@pytest.mark.parametrize("parts", SAMPLE)
def test_moodle_accepts_the_keys_range_and_no_more(parts):
    files, notes = exported(versions(parts), "moodle")
    for variant, question in zip(versions(parts), moodle_questions(files), strict=True):
        fields = FIELD.findall(question.findtext("questiontext/text"))
        assert question.get("type") == ("cloze" if fields else "essay")
        for (_, kind, field), answer in zip(fields, answers(variant), strict=True):
            if kind == "MULTICHOICE":
                assert [option[0] for option in field.split("~")].count("=") == 1
                continue
            low, high = answer["low"], answer["high"]
            assert {moodle_verdict(field, it)[0] for it in (low, answer["value"], high)} == {"="}
            step = max((high - low) / 50, 1e-6)
            assert "=" not in {moodle_verdict(field, it)[0] for it in (low - step, high + step)}
        lacking = variant.marks - sum(int(marks) for marks, _, _ in fields) if fields else 0
        assert any(f"lacks {lacking} mark" in note for note in notes) == bool(lacking)
        for holder in (question.find("questiontext"), question.find("generalfeedback")):
            html = holder.findtext("text")
            ElementTree.fromstring(f"<div>{html}</div>")
            assert set(re.findall(r'@@PLUGINFILE@@/([^"]+)', html)) == {it.get("name") for it in holder.findall("file")}


@pytest.mark.parametrize("parts", SAMPLE)
def test_canvas_has_a_group_for_each_answer_and_every_mark(parts):
    variants = versions(parts)
    archive, root = qti(exported(variants, "qti")[0])
    groups = {it.get("title"): it.findall("{*}item") for it in root.findall(".//{*}section/{*}section")}
    idents = [it.get("ident") for items in groups.values() for it in items]
    assert len(set(idents)) == len(idents) == 2 * len(groups)
    assert sum(int(items[0].findall(".//{*}fieldentry")[1].text) for items in groups.values()) == variants[0].marks
    for answer in answers(variants[1]):
        item = groups[answer["field"]][1]
        assert len(item.findall(".//{*}setvar")) == 1
        if answer["quantity"] != "decision":
            power = re.search(r"multiplied by \\\(10\^\{(\d+)", item.findtext("{*}presentation//{*}mattext"))
            typed = round(answer["value"] * 10 ** int(power[1] if power else 0), 4)
            assert float(item.findtext(".//{*}vargte")) <= typed <= float(item.findtext(".//{*}varlte"))
    cited = {path for it in root.findall(".//{*}mattext") for path in re.findall(r'FILEBASE\$/([^"]+)', it.text or "")}
    assert cited <= set(archive.namelist())


@pytest.mark.parametrize("parts", SAMPLE)
def test_blackboard_lines_are_whole_and_losses_are_told(parts):
    (variant,) = versions(parts)[:1]
    files, notes = exported([variant], "blackboard")
    left_out = "".join(note for note in notes if "left out" in note)
    lines = [line.split("\t") for text in files.values() for line in text.decode("ascii").split("\r\n")]
    kept = [it for it in answers(variant) if not re.search(rf"\b{it['field'][:3]}\b", left_out)]
    for (kind, text, *rest), answer in zip([line for line in lines if line[0] != "ESS"], kept, strict=True):
        ElementTree.fromstring(f"<div>{text}</div>")
        if kind == "MC":
            assert rest[1::2].count("correct") == 1
        else:
            centre, tolerance = map(float, rest)
            assert centre - tolerance <= answer["low"] <= answer["high"] <= centre + tolerance
    assert lines or left_out


def test_moodle_names_a_slip_and_holds_the_memo_with_its_plot():
    variants = versions(tuple(LONG))
    files, _ = exported(variants, "moodle")
    question, known = moodle_questions(files)[0], {it["quantity"]: it["value"] for it in answers(variants[0])}
    slope = FIELD.findall(question.findtext("questiontext/text"))[3][2]
    assert moodle_verdict(slope, known["SSxy"] / known["SSy"]) == (
        "%0%",
        "It seems that the predictor was regressed on the response.",
    )
    assert b64decode(question.findtext("generalfeedback/file")).startswith(b"<svg")
    assert question.find("questiontext/file") is None
    assert ElementTree.fromstring(files["moodle.xml"]).findtext("question/category/text").endswith("/Question 1")


def test_an_item_holds_its_data_and_table_but_no_answer():
    variants = versions(tuple(LONG))
    _, root = qti(exported(variants, "qti")[0])
    (record,) = stored(variants[0])["questions"]
    texts = {
        group.get("title"): group.findtext("{*}item/{*}presentation//{*}mattext")
        for group in root.findall(".//{*}section/{*}section")
    }
    results = {line["printed"] for part in record["parts"][:5] for line in part["working"] if len(line["printed"]) > 5}
    assert results
    for text in texts.values():
        assert all(cell in text.replace("−", "-") for cell in record["data"]["y"])
        assert not any(result.lstrip("-") in text for result in results)
        assert "t(0.025" not in text
    assert "Statistical tables" in texts["1.5.critical"]
    assert "Statistical tables" not in texts["1.3.b1"]


def test_a_long_table_is_there_in_full():
    variant = sitting(["fit-line"], n=60, numbers="natural", given="raw").variant(Student("1"))
    text = moodle_questions(exported([variant], "moodle")[0])[0].findtext("questiontext/text")
    assert all(f">{cell}<" in text for cell in stored(variant)["questions"][0]["data"]["y"])


def test_proofs_and_own_words_are_essays_whose_text_stays_text():
    words = "<script>{1:NUMERICAL:=1} {#1} \\\\(x\\\\) @@PLUGINFILE@@ ]]>\tend, and $a < b$"
    table = {"title": "A/B", "question": [{"text": words, "marks": 3}, {"prove": "sse-shortcut"}]}
    variant = Sitting(read_paper(table, "test.toml"), "1").variant(Student("1"))
    files, _ = exported([variant], "moodle")
    own, proof = moodle_questions(files)
    text = own.findtext("questiontext/text")
    assert (own.get("type"), own.findtext("defaultgrade"), proof.get("type")) == ("essay", "3", "essay")
    assert not re.search(r"<script|\{1:|\{#|\\\(x|@@P", text)
    assert r"\(a \lt b\)" in text
    assert ElementTree.fromstring(files["moodle.xml"]).findtext("question/category/text").count("/") == 3
    assert [line[:4] for line in exported([variant], "blackboard")[0]["blackboard.txt"].split(b"\r\n")] == [
        b"ESS\t"
    ] * 2


def alone(box):
    return Exercise("Question 1", "A", (), (Task("1.1", (doc.Paragraph(("Find it.",)),), (), (box,), 0),))


def test_a_cloze_field_escapes_what_would_end_it():
    version = moodle.version(alone(Choice("c", (), 1, ("a}#b", "c~d\\"), "a}#b")))
    text = ElementTree.fromstring(version.xml).findtext("questiontext/text")
    assert FIELD.findall(text) == [("1", "MULTICHOICE", r"=a\}\#b~%0%c∼d∖")]


def test_a_tiny_answer_is_scaled_for_canvas_and_has_no_exponent_elsewhere():
    tiny = alone(Number("n", (), 1, Decimal("3.943E-7"), Band(Decimal("3.94E-7"), Decimal("3.944E-7"))))
    files, notes = canvas.package("T", [[canvas.version(tiny)]])
    root = qti(files)[1]
    assert (root.findtext(".//{*}vargte"), root.findtext(".//{*}varlte")) == ("3.94", "3.944")
    assert "10^{7}" in root.findtext(".//{*}mattext")
    assert "power of ten" in notes[-1]
    assert blackboard.package("T", [[blackboard.version(tiny)]])[0]["blackboard.txt"].split(b"\t")[2] == b"0.0000003942"
