"""Sentences in the story's words.

Only a template's own text can open mathematics. What it is handed is never read as markup.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from jinja2 import StrictUndefined, Template, Undefined, pass_context
from jinja2.nativetypes import NativeEnvironment

from derive import formulas
from derive.formulas import multiple, simple
from render.document import Inline, Math, Rich


@dataclass(frozen=True)
class _Slot:
    content: object


@pass_context
def _slot(_: object, content: object) -> _Slot:
    return _Slot(str(content) if isinstance(content, Undefined) else content)  # str() raises, naming what is missing


_JINJA = NativeEnvironment(finalize=_slot, undefined=StrictUndefined, optimized=False)
_JINJA.globals = {}
BOOK: dict[str, object] = {**formulas.symbols(simple, multiple), "range": range}


@lru_cache(maxsize=4096)
def _template(text: str) -> Template | None:
    return _JINJA.from_string(text) if "{{" in text or "{%" in text else None


@lru_cache(maxsize=4096)
def _segments(literal: str, decimal_mark: str, in_math: bool) -> list[str]:
    """The template's own text and mathematics by turns, with the course's decimal mark and a printer's apostrophe."""

    def respelt(segment: str, is_math: bool) -> str:
        mark = "{,}" if is_math and decimal_mark == "," else decimal_mark
        return re.sub(r"(?<=\d)\.(?=\d)", mark, segment if is_math else segment.replace("'", "’"))

    return [respelt(segment, i % 2 != in_math) for i, segment in enumerate(literal.split("$"))]


def compose(
    text: str,
    names: dict[str, object],
    as_text: Callable[[object], Rich],
    as_math: Callable[[object], str],
    decimal_mark: str = ".",
) -> Rich:
    """Fill a template in, with `as_text` and `as_math` to print what stands outside and inside `$...$`."""
    template = _template(text)
    inlines: list[Inline] = []
    math: list[str] | None = None
    for piece in template.root_render_func(template.new_context(names, shared=True)) if template else (text,):
        if isinstance(piece, _Slot):
            if math is None:
                if getattr(piece.content, "is_letter", False) and inlines and isinstance(inlines[-1], str):
                    inlines[-1] = re.sub(r"\b[Tt]he $", "", inlines[-1])
                inlines += as_text(piece.content)
            else:
                math.append(as_math(piece.content))
            continue
        for i, segment in enumerate(_segments(piece, decimal_mark, math is not None)):
            if i and math is not None:
                inlines.append(Math("".join(math)))
            if i:
                math = [] if math is None else None
            (inlines if math is None else math).append(segment)
    assert math is None, f"unclosed $ in {text}"
    return _joined(inlines)


def _joined(inlines: list[Inline]) -> Rich:
    runs: list[Inline] = []
    for inline in inlines:
        if isinstance(inline, str) and runs and isinstance(runs[-1], str):
            runs[-1] += inline
        elif inline:
            runs.append(inline)
    return tuple(runs)


def listed(items: list[Rich], last: str = "and") -> Rich:
    """a, b and c."""
    joints = [", "] * (len(items) - 2) + [f" {last} ", ""][2 - min(len(items), 2) :]
    return _joined([inline for item, joint in zip(items, joints, strict=True) for inline in (*item, joint)])
