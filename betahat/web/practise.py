"""Practise: a fresh question, marked with follow-through, and then its memo."""

import re
import secrets
from dataclasses import dataclass
from functools import partial
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from betahat.web.pages import Form, field, inline, refusal, typeset, workers
from exercises import key
from exercises.errors import InputError
from exercises.marking import Mark, mark_question
from exercises.paper.pages import rounding_rule, tick_legend
from exercises.paper.question import WorkedQuestion
from exercises.paper.stat_tables import stat_tables
from exercises.practice import WHOLE_QUESTIONS, practice, topics
from render import document as doc
from render.text import rich_to_text

pages = Blueprint("practise", __name__)


@dataclass(frozen=True)
class Entry:
    mark: Mark
    label: Markup
    spoken: str  # not every screen reader finds a field's name in MathML
    advice: Markup


@dataclass(frozen=True)
class Part:
    marks: int
    asked: Markup
    entries: list[Entry]
    memo: Markup


def _advice(mark: Mark, marks: list[Mark]) -> Markup:
    """The page shows no field's name, so an earlier answer goes by the label of its box."""
    prompts = {it.field: it.prompt for it in marks}
    names = "|".join(map(re.escape, sorted(prompts, key=len, reverse=True)))
    return inline(tuple(it for piece in re.split(f"({names})", mark.advice) for it in prompts.get(piece, (piece,))))


def _part(part: doc.Part, marks: list[Mark], with_memo: bool) -> Part:
    own = [mark for mark in marks if mark.field.startswith(f"{part.number}.")]
    return Part(
        part.marks or 0,
        typeset(block for block in part.blocks if not isinstance(block, doc.Answer)),
        [Entry(mark, inline(mark.prompt), rich_to_text(mark.prompt), _advice(mark, marks)) for mark in own],
        typeset(block for block in part.blocks if isinstance(block, doc.Answer)) if with_memo else Markup(),
    )


def attempted(topic: str, code: str, form: Form) -> dict[str, Any]:
    variant, with_memo = practice(topic, code), "memo" in form
    (worked,), course = variant.questions, variant.paper.course
    assert isinstance(worked, WorkedQuestion)
    blocks, tables = worked.block().blocks, stat_tables([worked], course)
    marks = mark_question(key.record(variant)["questions"][0], {name: field(form, name) for name in form})
    return {
        "opening": typeset(block for block in blocks if not isinstance(block, doc.Part | doc.Answer)),
        "parts": [_part(block, marks, with_memo) for block in blocks if isinstance(block, doc.Part)],
        "tables": tables and typeset(block for block in tables if not isinstance(block, doc.Heading)),
        "marks": marks,
        "total": variant.marks,
        "rounding": rounding_rule(course),
        "legend": typeset([tick_legend(course)]) if with_memo else "",
    }


def warm_up() -> None:
    attempted("data-to-slope-test", "0", {"1.2.b1": "1", "memo": ""})


@pages.get("/practise")
def choose() -> str:
    return render_template("topics.html", topics=topics(), whole=WHOLE_QUESTIONS)


@pages.get("/practise/<topic>")
def fresh(topic: str) -> ResponseReturnValue:
    return redirect(url_for(".question", topic=topic, code=secrets.token_hex(3)))


@pages.route("/practise/<topic>/<string(maxlength=16):code>", methods=["GET", "POST"])
def question(topic: str, code: str) -> ResponseReturnValue:
    form = request.form.to_dict()
    context = {"id": topic, "topic": topics().get(topic) or abort(404), "marked": request.method == "POST"}
    try:
        return render_template("question.html", **context, **workers().run(partial(attempted, topic, code, form)))
    except InputError as error:
        return refusal("question.html", error, **context)
