"""A plot as SVG."""

import re
from functools import lru_cache
from html import escape

from render.drawing import SINGLE, Drawing, Stroke, Words, draw
from render.layout import tidy
from render.plot import Plot

_FORBIDDEN = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@lru_cache(maxsize=8192)
def markup(text: str) -> str:
    """Text for HTML or XML, neither of which may hold a control character."""
    return escape(_FORBIDDEN.sub("\ufffd", tidy(text)))


def _path(stroke: Stroke, height: float) -> str:
    lines = ("M" + "L".join([f"{x:.1f} {height - y:.1f}" for x, y in line]) for line in stroke.lines if line)
    colour = "#" + f"{round(255 * stroke.grey):02x}" * 3
    dash = f' stroke-dasharray="{" ".join(map(str, stroke.dash))}"' if stroke.dash else ""
    ends = ' stroke-linecap="round"' * stroke.round
    return f'<path d="{"".join(lines)}" stroke="{colour}" stroke-width="{stroke.width:.2f}"{ends}{dash}/>'


def _text(words: Words, height: float) -> str:
    place = f'x="{words.x:.1f}" y="{height - words.y:.1f}"'
    manner = f' transform="rotate(-90 {words.x:.1f} {height - words.y:.1f})"' * words.upward
    manner += ' font-style="italic"' * words.italic
    return (
        f'<text {place} font-size="{words.size:.1f}" text-anchor="{words.anchor}"{manner}>{markup(words.text)}</text>'
    )


def picture(drawing: Drawing, description: str = "", scale: float = 1.6) -> str:
    width, height = drawing.width, drawing.height
    described = f' role="img" aria-label="{markup(description)}"><desc>{markup(description)}</desc' * bool(description)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width * scale:.0f}" '
        f'height="{height * scale:.0f}"{described}><rect width="100%" height="100%" fill="#fff"/>'
        f'<g fill="none" stroke-linejoin="round">{"".join(_path(stroke, height) for stroke in drawing.strokes)}</g>'
        f'<g font-family="sans-serif">{"".join(_text(words, height) for words in drawing.words)}</g></svg>'
    )


def to_svg(plot: Plot, decimal_mark: str = ".", width: float = SINGLE) -> str:
    """A file of its own, or an element of a page."""
    return picture(draw(plot, width, decimal_mark), plot.description)
