"""HTML for a page that is someone else's: it has none of our style sheet, and filters of its own."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from render import document as doc
from render.html import html_fragment, html_inline
from render.lms.exercise import Blocks
from render.maths import to_unicode
from render.plot import Plot
from render.svg import markup, to_svg

# Our classes would mean something else there: Moodle's "row" and Canvas's "answer" both have styles.
_STYLES = {
    "l": "text-align:left",
    "c": "text-align:center",
    "r": "text-align:right",
    "wide": "overflow-x:auto",
    "row": "margin:.5em 0",
    "note": "font-size:.9em",
    "chain": "margin:.5em 0 .5em 1em;overflow-x:auto",
    "step": "padding:.3em 0",
    "formula": "margin-right:.8em",
    "reason": "margin-left:1em",
}
XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
_TABLE = '<table border="1" cellpadding="4" style="border-collapse:collapse;width:auto">'
_TICKS = re.compile(r'<span class="ticks">(?:<span class="tick">[^<]*</span>)*</span>')
_CLASS = re.compile(r' class="([^"]*)"')
_GAP = re.compile(r'<span class="blank"[^>]*></span>')
_OPEN, _CLOSE = "\x02", "\x03"  # round a formula; no text holds a control character
# What would open a formula, a file's address or a cloze field if it stood in text. A word joiner breaks it unseen.
_ACTIVE = re.compile(r"\\(?=[(\[]|begin|ref|eqref)|\$(?=\$)|@(?=@)")
_CLOZE = re.compile(r"\{(?=\d*:[A-Z]|#)")


@lru_cache(maxsize=256)
def _styled(classes: str) -> str:
    style = ";".join(_STYLES[name] for name in classes.split() if name in _STYLES)
    return f' style="{style}"' if style else ""


def _inert(html: str) -> str:
    pieces = _CLOZE.sub("&#123;", html).replace(_CLOSE, _OPEN).split(_OPEN)
    pieces[::2] = _ACTIVE.sub("\\g<0>&#8288;", _OPEN.join(pieces[::2])).split(_OPEN)
    return "".join(pieces)


@lru_cache(maxsize=4096)
def mathjax(math: doc.Math, display: bool) -> str:
    """Always in line, so that a chain's left side and unit stay beside it."""
    pieces = re.split(r"(\\text[a-z]*\{(?:\\.|\{\}|[^{}])*\})", math.tex)
    tex = "".join(_as_text(piece) if i % 2 else _as_math(piece) for i, piece in enumerate(pieces))
    style = r"\displaystyle " if display and re.search(r"\\frac|\\sum", tex) else ""
    lead = "{}" if tex.startswith("=") else ""  # or the sign loses the space before it
    return rf"{_OPEN}\({style}{lead}{markup(tex)}\){_CLOSE}"


def _as_math(tex: str) -> str:
    return tex.replace("<", r"\lt ").replace(">", r"\gt ")


def _as_text(tex: str) -> str:
    """MathJax knows few escapes inside \\text, so the escaped characters are set outside it."""
    macro, _, words = tex.partition("{")
    signs = {"backslash": r"\backslash", "asciicircum": r"\hat{}", "asciitilde": r"\sim"}
    words = re.sub(r"\\text([a-z]+)\{\}|\\[%&#$_{}]", lambda it: f"}}{signs.get(it[1], it[0])}{macro}{{", words)
    return f"{macro}{{{words}"


def unicode_math(math: doc.Math, _: bool) -> str:
    return markup(to_unicode(math.tex))


@lru_cache(maxsize=256)
def _picture(plot: Plot, decimal_mark: str) -> tuple[str, bytes]:
    """Named by its content, so that a solution's plot cannot be guessed from a question's."""
    svg = to_svg(plot, decimal_mark).encode()
    return f"plot-{sha256(svg).hexdigest()[:16]}.svg", svg


@dataclass
class Markup:
    """Writes blocks, and gathers the files that they cite."""

    decimal_mark: str = "."
    folder: str = ""
    math: Callable[[doc.Math, bool], str] = mathjax
    files: dict[str, bytes] = field(default_factory=dict)

    def _image(self, plot: Plot) -> str:
        name, self.files[name] = _picture(plot, self.decimal_mark)
        source = f"{_OPEN}{self.folder}{name}{_CLOSE}"
        return f'<img src="{source}" alt="{markup(plot.description)}" style="max-width:100%"/>'

    def blocks(self, blocks: Blocks) -> str:
        if not blocks:
            return ""
        html = _GAP.sub("_" * 20, _TICKS.sub("", html_fragment(blocks, self.math, self._image)))
        pieces = _CLASS.split(html)
        pieces[1::2] = map(_styled, pieces[1::2])
        html = "".join(pieces).replace(' scope="col"', "").replace("<table>", _TABLE)
        return _inert(re.sub(r"<(/?)h[23]>", r"<\1h4>", html))

    def inline(self, rich: doc.Rich) -> str:
        return _inert(html_inline(rich, self.math))


@lru_cache(maxsize=32)
def reference_html(blocks: Blocks, math: Callable[[doc.Math, bool], str]) -> str:
    """Tables to look values up in, which are large and the same in every version."""
    return Markup(math=math).blocks(blocks)


def numbered(number: str, blocks: Blocks) -> Blocks:
    """With the part's number at the head of its first paragraph."""
    lead = (doc.Styled("strong", number), " ")
    if blocks and isinstance(first := blocks[0], doc.Paragraph):
        return (doc.Paragraph((*lead, *first.text)), *blocks[1:])
    return (doc.Paragraph(lead), *blocks)


def plain_text(text: str) -> str:
    """A title, in characters that XML may hold."""
    printable = text if text.isprintable() else "".join(sign if sign.isprintable() else " " for sign in text)
    return " ".join(printable.split())


def add(parent: Element, path: str, text: str | None = None, /, **attributes: str) -> Element:
    """A chain of new elements, as in "name/text", whose last has the text and attributes."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = text
    parent.attrib.update(attributes)
    return parent


def xml_bytes(root: Element) -> bytes:
    indent(root, " ")
    return f"{XML_DECLARATION}\n{tostring(root, encoding='unicode')}\n".encode()
