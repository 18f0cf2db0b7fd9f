"""What the five pages share."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from flask import Response, current_app, render_template, request, send_file
from markupsafe import Markup

from betahat.web import limits
from betahat.web.workers import Busy, Workers
from exercises.errors import InputError
from exercises.tables import Table, read_table
from render.document import Block, Rich
from render.html import html_fragment, html_inline

Form = Mapping[str, str]
# Messages are worded for the command line.
_LABELS = {
    "--at": "“Predict at”", "--model": "model", "--select": "selection", "--sums": "“Summary sums”",
    "--alpha": "The level", "--enter": "The level to enter", "--remove": "the level to remove",
    "--marks": "The marks", "--chapters": "“Chapters”",
}  # fmt: skip


class Download(NamedTuple):
    name: str
    content: bytes

    def sent(self) -> Response:
        return send_file(io.BytesIO(self.content), as_attachment=True, download_name=self.name)


@dataclass(frozen=True)
class Cells:
    """A table as it was sent. Its name is only for messages and titles."""

    name: str
    content: bytes | str

    def table(self, such_as: str = "y and x") -> Table:
        return read_table(self.content, self.name, such_as)


def sent_cells(field: str, name: str) -> Cells | None:
    """The file that was uploaded beside this field, or else what was pasted into it."""
    if upload := request.files.get(f"{field}-file"):
        return Cells(re.split(r"[/\\:]", upload.filename or "")[-1][-80:] or name, upload.read())
    return Cells(name, text) if (text := request.form.get(field, "")).strip() else None


def as_pasted(rows: Iterable[Sequence[str]]) -> str:
    """The server keeps no upload, so its cells go back into the form."""
    csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue()


def field(form: Form, name: str) -> str:
    limits.FIELD.check(len(text := form.get(name, "").strip()), f"The field “{name}”")
    return text


def whole_number(form: Form, name: str, default: int) -> int:
    if not re.fullmatch(r"[0-9]{0,9}", text := field(form, name)):
        raise InputError(f'The number of {name} must be a whole number, not "{text}".')
    return int(text or default)


def workers() -> Workers:
    found: Workers = current_app.extensions["workers"]
    return found


def typeset(blocks: Iterable[Block]) -> Markup:
    return Markup(html_fragment(tuple(blocks)))


def inline(text: Rich) -> Markup:
    return Markup(html_inline(text))


def refusal(template: str, error: InputError, **context: Any) -> tuple[str, int]:
    """The same page, with the message beside its form."""
    message = re.sub(r"--[a-z]+\b", lambda option: _LABELS.get(option[0], option[0]), str(error))
    return render_template(template, error=message, **context), 503 if isinstance(error, Busy) else 422
