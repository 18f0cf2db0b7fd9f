"""What must hold of every question type, in every form of given data."""

import re

import pytest

from exercises import catalogue, key
from exercises.paper.pages import documents
from exercises.tables import Student
from render import document as doc
from render.html import to_html
from render.text import to_text
from tests.oracles import answers_off, lines_off
from tests.papers import sitting, stored, whole_key

FORMS = [(id, given) for id, part in catalogue.parts().items() for given in (None, *part.given)]


def ticks(node):
    inner = [*getattr(node, "blocks", ()), *(node.lines if isinstance(node, doc.Chain) else ())]
    return len(getattr(node, "ticks", ())) + sum(map(ticks, inner))


@pytest.mark.parametrize(("id", "given"), FORMS)
def test_a_part_is_right_ticked_and_reprintable(id, given):
    numbers = {"numbers": "natural", "given": given} if given else {}
    paper = sitting([id], f"{id} {given}", **numbers)
    variant = paper.variant(Student("1"))
    (question,) = stored(variant)["questions"]
    assert lines_off(question) == []
    assert answers_off(question) == []

    sheet, memo = documents(variant)
    assert sum(map(ticks, memo.blocks)) == question["parts"][0]["marks"] > 0
    assert sum(map(ticks, sheet.blocks)) == 0
    text = to_text(memo)
    assert not re.search(r"\+ *[−-]|[−-]0\.0+\b(?!\d)|\bNone\b|\{\{|\bnan\b", text)
    assert "<math" in to_html(memo) or not question["parts"][0]["answers"]

    saved = whole_key(paper, [variant])
    assert documents(key.recall(saved, saved["variants"][0])) == (sheet, memo)


def test_the_catalogue_is_the_course(cases):
    rows = re.findall(r"^\| ([a-z0-9-]+) \| (yes)? *\|", (cases.parent / "course" / "questions.md").read_text(), re.M)
    assert {id: part.core for id, part in catalogue.parts().items()} == {id: bool(core) for id, core in rows}
