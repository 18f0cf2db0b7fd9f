"""Check: a student's derivation, judged line by line as it is typed."""

from functools import partial
from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from betahat.web import limits
from betahat.web.pages import Form, field, refusal, typeset, workers
from derive.book import proofs
from derive.notation import NOTATIONS
from exercises.errors import InputError
from exercises.proofs.board import Board
from render.document import Display

pages = Blueprint("check", __name__)
EXAMPLE = """\
SSE = sum (y_i - yhat_i)^2
= sum (y_i - ybar - b1 (x_i - xbar))^2
= SSy - b1 SSxy + b1^2 SSx
= SSy
"""


def judged(form: Form) -> dict[str, Any]:
    from derive.checker import CheckError, check  # the server's own process need not load the prover
    from exercises.checking import line_blocks, show, summary, verdict_in_words

    text, goal = form.get("text", ""), field(form, "goal") or None
    notation = NOTATIONS.get(field(form, "notation"), NOTATIONS["default"])
    try:
        report = check(text, goal=goal, each="each" in form, hint="hint" in form, notation=notation)
    except CheckError as error:
        raise InputError(str(error)) from None
    lines = [(line, verdict_in_words(line), line_blocks(line)) for line in report.lines]
    closing = show(report).blocks[sum(len(blocks) for *_, blocks in lines) + 1 :]
    claims = tuple(map(Board(proofs()[goal], notation).stated, proofs()[goal].claims)) if goal else ()
    return {
        "claim": typeset([Display(claims)]) if claims else "",
        "lines": [(line, verdict, typeset(blocks[1:])) for line, verdict, blocks in lines],
        "summary": summary(report) + f" Goal: {report.goal}." * bool(goal) if text.strip() else "",
        "closing": typeset(closing) if closing and (text.strip() or "hint" in form) else "",
    }


def warm_up() -> None:
    judged({"text": EXAMPLE, "goal": "sse-shortcut", "hint": ""})
    judged({"text": "Var(b1) = sigma^2/SSx\ntr(H) = p\nE(b0) = beta1", "each": ""})


@pages.route("/check", methods=["GET", "POST"])
def page() -> ResponseReturnValue:
    """A derivation is never taken from the address, which browsers and proxies keep."""
    linked = {"goal": request.args.get("goal", ""), "text": EXAMPLE if "example" in request.args else ""}
    form = request.form.to_dict() if request.method == "POST" else linked
    context = {"form": form, "proofs": proofs().values(), "notations": NOTATIONS}
    try:
        limits.DERIVATION.check(len(text := form.get("text", "")), "The derivation")
        limits.LINES.check(len(text.splitlines()), "The derivation")
        found = workers().run(partial(judged, form), text.partition("\n")[0]) if text or form.get("goal") else {}
    except InputError as error:
        return refusal("check.html", error, **context)
    return render_template("check.html", **context, **found)
