"""Proofs: the book by chapter, and each proof a step at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup, escape

from betahat.web.pages import refusal, typeset, workers
from derive.book import proofs
from derive.notation import DEFAULT
from derive.printing import unicode
from derive.proof import Proof
from exercises.errors import InputError
from exercises.proofs.board import Board
from exercises.proofs.pages import legend, page
from render import document as doc
from render.html import Writer

pages = Blueprint("proofs", __name__)


class _Linking(Writer):
    """Each result has a page of its own here."""

    def inline(self, item: doc.Inline) -> str:
        if isinstance(item, doc.Link):
            return f'<a href="/proofs/{item.anchor}" title="{escape(proofs()[item.anchor].title)}">{item.text}</a>'
        return super().inline(item)


def _numbers() -> dict[Proof, int]:
    return {proof: number for number, proof in enumerate(proofs().values(), 1)}


def _up_to(blocks: Iterable[doc.Block], steps: int) -> Iterator[doc.Block]:
    for block in blocks:
        if isinstance(block, doc.Chain):
            if steps:
                yield replace(block, lines=block.lines[:steps])
            if (steps := steps - len(block.lines)) < 0:
                return
        else:
            yield block


def revealed(id: str, steps: int) -> dict[str, str]:
    proof = proofs()[id]
    blocks = tuple(_up_to(page(Board(proof, DEFAULT, _numbers()), None), steps))
    spoken = unicode(proof.steps[steps - 1].relation)
    return {"text": Markup(_Linking().blocks(blocks)), "legend": typeset(legend([proof])), "spoken": spoken}


def warm_up() -> None:
    revealed("sse-shortcut", 1)


@pages.get("/proofs")
def book() -> str:
    return render_template("book.html", numbers=_numbers())


@pages.get("/proofs/<id>")
def proof(id: str) -> ResponseReturnValue:
    chosen, book = proofs().get(id) or abort(404), list(proofs().values())
    steps = min(max(request.args.get("steps", 1, int), 0), len(chosen.steps))
    used_by = [later for later in book if chosen in later.cites]
    context = {"proof": chosen, "steps": steps, "book": book, "numbers": _numbers(), "used_by": used_by}
    try:
        return render_template("proof.html", **context, **workers().run(partial(revealed, id, steps)))
    except InputError as error:
        return refusal("proof.html", error, **context)
