"""A question in the lecturer's own words: plain text, with mathematics marked as in LaTeX."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from exercises.errors import InputError
from exercises.paper.schema import OwnWords
from render import document as doc
from render.errors import RenderError
from render.maths import check_math

_DISPLAY = re.compile(r"(?<!\\)(?:\$\$([^$]+)\$\$|\\\[(.+?)\\\])([.,;]?)", re.DOTALL)
# As in Pandoc, so that "between $5 and $6" stays text.
_INLINE = re.compile(r"(?<!\\)(?:\$(?=\S)([^$]*[^\s$\\])\$(?!\d)|\\\((.+?)\\\))")
_UNPAIRED = re.compile(r"(?<!\\)(?:\$\$|\\[][()])")
_BREAK = re.compile(r"\n\s*\n|\n(?=\s*(?:\(?[a-z]\)|\(?[ivx]+\)|\d+[.)]|[-•])\s)")  # a blank line, or a list's item
Line = list[doc.Paragraph | doc.Display]


def _split(text: str, pattern: re.Pattern[str]) -> Iterator[str | doc.Math]:
    end = 0
    for match in pattern.finditer(text):
        yield from (text[end : match.start()], doc.Math("".join(match.groups("")).strip()))
        end = match.end()
    yield text[end:]


def _pieces(text: str) -> Iterator[str | doc.Math]:
    for piece in _split(" ".join(text.split()), _DISPLAY):
        yield from _split(piece, _INLINE) if isinstance(piece, str) else [piece]


def inlines(text: str) -> doc.Rich:
    """Where there is only a line, a displayed formula is set in it."""
    return tuple(it.replace(r"\$", "$") if isinstance(it, str) else it for it in _pieces(text) if it)


def _texts(text: str | Sequence[str]) -> list[str]:
    """A paragraph goes on through a displayed formula, whatever the lines of that look like."""
    if isinstance(text, str):
        text = _BREAK.split(_DISPLAY.sub(lambda match: " ".join(match[0].split()), text))
    return [piece for piece in text if piece.strip()]


def _blocks(text: str) -> Line:
    pieces = (it for it in _split(" ".join(text.split()), _DISPLAY) if isinstance(it, doc.Math) or it.strip())
    return [doc.Display((it,)) if isinstance(it, doc.Math) else doc.Paragraph(inlines(it)) for it in pieces]


def formulas(text: str | Sequence[str]) -> list[doc.Math]:
    return [it for piece in _texts(text) for it in _pieces(piece) if isinstance(it, doc.Math)]


def checked_words(question: OwnWords, where: str) -> OwnWords:
    for text in _texts(question.text) + _texts(question.memo):
        for piece in _pieces(text):
            try:
                if isinstance(piece, doc.Math):
                    check_math(piece.tex)
                elif stray := _UNPAIRED.search(piece):
                    raise RenderError(f"{stray[0]} is not one of a pair round a formula. Add the other.")
            except RenderError as error:
                raise InputError(rf"{where}: {error} For a dollar sign, write \$.") from None
    return question


def own_part(question: OwnWords) -> doc.Part:
    """A tick a line while the marks last, and the last line takes any that remain."""
    lines = [_blocks(text) for text in _texts(question.memo) or ["At the marker’s discretion."]]
    ticks = [int(i < question.marks) for i in range(len(lines))]
    ticks[-1] += question.marks - sum(ticks)
    for line, count in zip(lines, ticks, strict=True):
        line[-1] = replace(line[-1], ticks=("A",) * count)
    asked = chain(*map(_blocks, _texts(question.text)))
    return doc.Part("", question.marks, (*asked, doc.Answer(tuple(chain(*lines)))))
