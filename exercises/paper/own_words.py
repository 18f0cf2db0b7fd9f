"""A question in the lecturer's own words: plain text, with mathematics between dollar signs."""

import re

from exercises.errors import InputError
from exercises.paper.schema import OwnWords
from render import document as doc
from render.errors import RenderError
from render.maths import check_math

# As in Pandoc, so that "between $5 and $6" stays text.
_MATH = re.compile(r"(?<!\\)\$(?=\S)([^$]*[^\s$\\])\$(?!\d)")
_BREAK = re.compile(r"\n\s*\n|\n(?=\s*(?:\(?[a-z]\)|\(?[ivx]+\)|\d+[.)]|[-•])\s)")  # a blank line, or a list's item


def inlines(text: str) -> doc.Rich:
    pieces = _MATH.split(" ".join(text.split()))
    return tuple(doc.Math(piece) if i % 2 else piece.replace(r"\$", "$") for i, piece in enumerate(pieces) if piece)


def _paragraphs(text: str | tuple[str, ...]) -> list[doc.Rich]:
    return [inlines(piece) for piece in (_BREAK.split(text) if isinstance(text, str) else text) if piece.strip()]


def checked_words(question: OwnWords, where: str) -> OwnWords:
    for paragraph in _paragraphs(question.text) + _paragraphs(question.memo):
        for inline in paragraph:
            try:
                if isinstance(inline, doc.Math):
                    check_math(inline.tex)
            except RenderError as error:
                raise InputError(rf"{where}: {error} For a dollar sign, write \$.") from None
    return question


def own_part(question: OwnWords) -> doc.Part:
    """A tick a line while the marks last, and the last line takes any that remain."""
    lines = _paragraphs(question.memo) or [("At the marker’s discretion.",)]
    ticks = [int(i < question.marks) for i in range(len(lines))]
    ticks[-1] += question.marks - sum(ticks)
    memo = tuple(doc.Paragraph(line, ("A",) * count) for line, count in zip(lines, ticks, strict=True))
    return doc.Part("", question.marks, (*map(doc.Paragraph, _paragraphs(question.text)), doc.Answer(memo)))
