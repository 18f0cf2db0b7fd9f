"""Set a paper: choose its questions and its class, preview it, and download the build."""

import re
import secrets
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any, NamedTuple

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from betahat.web import limits
from betahat.web.draft import NAME, Draft, as_toml, ready_table
from betahat.web.pages import Cells, Download, as_pasted, field, refusal, sent_cells, typeset, whole_number, workers
from derive.book import proofs
from exercises import catalogue
from exercises.errors import InputError
from exercises.listing import listing
from exercises.paper.files import Table, parse
from exercises.paper.new import chapters_of, from_blueprint
from exercises.paper.pages import documents
from exercises.paper.variants import SetQuestion, WrittenQuestion
from exercises.publishing import PAGE_FORMATS, PLATFORMS, checked_formats
from exercises.settings import convert
from exercises.tables import Student, read_class_list

pages = Blueprint("paper", __name__)
FRONT = ("title", "module", "kind", "date")  # the keys that have fields of their own


class Outline(NamedTuple):
    title: str
    marks: int
    parts: list[tuple[str, int]]


def _typed(form: MultiDict[str, str]) -> Table:
    limits.PAPER.check(len(text := form.get("paper", "")), "The paper file")
    table = {key: field(form, key) for key in FRONT if field(form, key)} | parse(text, NAME)
    return table | {"question": list(convert(table.get("question", []), tuple[dict[str, Any], ...], "[[question]]"))}


def _started(form: MultiDict[str, str], action: str) -> Table:
    if action == "ready":
        table = ready_table(field(form, "ready"))
    elif chosen := form.getlist("chapter"):
        text = from_blueprint(chapters_of(",".join(chosen)), whole_number(form, "marks", 50), secrets.token_hex(8))
        table = parse(text, NAME)
    else:
        raise InputError("Tick at least one chapter.")
    return table | {key: field(form, key) for key in ("module", "date") if field(form, key)}


def _edited(form: MultiDict[str, str], action: str) -> Table:
    if action in ("propose", "ready"):
        return _started(form, action)
    table = _typed(form)
    if action == "add-parts" and not form.getlist("part"):
        raise InputError("Tick the parts that the question should have.")
    if action == "add-parts":
        table["question"].append({"parts": form.getlist("part")})
    elif action == "add-proof":
        way = field(form, "way")
        table["question"].append({"prove": field(form, "proof")} | ({} if way in ("", "prove") else {"way": way}))
    table["question"] = [it for number, it in enumerate(table["question"], 1) if action != f"remove-{number}"]
    return table


def _class(cells: Cells | None, form: MultiDict[str, str]) -> Sequence[Student] | int:
    return read_class_list(cells.table("id and name")) if cells else whole_number(form, "versions", 1)


def _outline(question: SetQuestion) -> Outline:
    if isinstance(question, WrittenQuestion):
        proof = proofs().get(question.id)
        return Outline(f"Proof: {proof.title}" if proof else "In your own words", question.marks, [])
    parts = [(catalogue.parts()[part.id].title, part.marks) for part in question.parts]
    return Outline(question.study.story.title, question.marks, parts)


def listed(cells: Cells) -> str:
    students = read_class_list(cells.table("id and name"))
    return as_pasted([("id", "name"), *((student.id, student.name) for student in students)])


def drafted(form: MultiDict[str, str], cells: Cells | None, action: str) -> dict[str, Any]:
    """What the page shows of the paper, once the action is done to it."""
    table, outline, preview = _edited(form, action), [], []
    if table["question"] or action == "preview":
        variant = Draft(table, form["token"], _class(cells, form) if action == "preview" else 1).first_variant()
        outline = list(map(_outline, variant.questions))
        preview = [(page, typeset(page.blocks)) for page in documents(variant)] if action == "preview" else []
    rest = as_toml({key: value for key, value in table.items() if key not in FRONT})
    return {
        "fields": {key: table.get(key, "") for key in FRONT} | {"paper": rest},
        "outline": outline,
        "preview": preview,
    }


def paper_file(form: MultiDict[str, str]) -> Download:
    return Draft(_typed(form), form["token"]).paper_file()


def built(form: MultiDict[str, str], cells: Cells | None) -> Download:
    if not (formats := checked_formats(form.getlist("format"), PAGE_FORMATS + PLATFORMS)):
        raise InputError("Tick at least one format.")
    return Draft(_typed(form), form["token"], _class(cells, form)).built(formats)


def warm_up() -> None:
    drafted(MultiDict({"token": "", "proof": "sse-shortcut"}), None, "add-proof")


@cache
def _choices() -> dict[str, Any]:
    return {kind: listing(kind) for kind in ("questions", "proofs", "papers")}


@pages.get("/paper")
def blank() -> str:
    form = MultiDict({"chapter": "1", "format": "pdf"})
    return render_template("paper.html", form=form, fields={}, **_choices())


@pages.post("/paper")
def edit() -> ResponseReturnValue:
    form, cells, pool = MultiDict(request.form), sent_cells("students", "The class list"), workers()
    action = form.get("action", "")
    if action == "redraw" or not re.fullmatch("[0-9a-f]{32}", form.get("token", "")):
        form["token"] = secrets.token_hex(16)
    context = {"form": form, "fields": form, "action": action, **_choices()}
    try:
        if cells and isinstance(cells.content, bytes):
            form["students"] = pool.run(partial(listed, cells))
        if action == "build":
            return pool.run_in(pool.builds, partial(built, form, cells)).sent()
        if action == "file":
            return pool.run(partial(paper_file, form)).sent()
        context |= pool.run(partial(drafted, form, cells, "preview" if action == "redraw" else action))
    except InputError as error:
        with suppress(InputError):  # the paper as it was
            context |= pool.run(partial(drafted, form, None, ""))
        return refusal("paper.html", error, **context)
    return render_template("paper.html", **context)
