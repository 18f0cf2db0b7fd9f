"""A Document as one HTML file that needs nothing else, and blocks as parts of another page."""

from base64 import b64encode
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.resources import files
from itertools import pairwise

from render import document as doc
from render import layout
from render.document import Block, Document, Math, Rich, Ticks
from render.drawing import graph_paper, plot_width
from render.layout import Ask
from render.maths.mathml import to_mathml
from render.maths.shape import Piece, cut, shape
from render.plot import Plot
from render.svg import markup, picture, to_svg
from render.tables import gutters, squared

_UNBROKEN = 14  # ems, which the narrowest phone has room for
_SCROLLS = ' tabindex="0"'  # so that the keyboard can scroll what is wider than the screen
STYLE = files("render").joinpath("style.css").read_text("utf-8")  # for what stands inside class="typeset"
_TAGS = {"strong": "strong", "emphasis": "em", "code": "code"}
_SHORT_FORMULA = 9  # ems that fit on any phone


def _tag(name: str, inner: str | Iterable[str], kind: str = "", attributes: str = "") -> str:
    classes = f' class="{kind}"' if (kind := kind.strip()) else ""
    return f"<{name}{classes}{attributes}>{inner if isinstance(inner, str) else ''.join(inner)}</{name}>"


@lru_cache(maxsize=256)
def _ticks(ticks: Ticks) -> str:
    return _tag("span", (_tag("span", f"✓ {markup(tick)} ", "tick") for tick in ticks), "ticks")


def _row(name: str, inner: str, ticks: Ticks, kind: str = "") -> str:
    """Something with its ticks beside it."""
    return _tag(name, inner + _ticks(ticks), "row " + kind)


def _piece(piece: Piece, display: bool) -> str:
    """A browser breaks inside such a span only when a whole line cannot hold it."""
    if not piece.parts or shape(piece.tex).width <= _SHORT_FORMULA:
        return _tag("span", to_mathml(piece.tex, display), "piece")
    return _tag("span", (_piece(part, display) for part in piece.parts), "formula")


def _mathml(math: Math, display: bool) -> str:
    """A browser breaks no line inside a formula, so a long one is written as several."""
    if shape(math.tex).width <= _SHORT_FORMULA and not display:
        return to_mathml(math.tex)
    whole = cut(math.tex)
    return "".join(_piece(part, display) for part in whole.parts or (whole,))


@dataclass
class Writer:
    math: Callable[[Math, bool], str] | None = None
    plot: Callable[[Plot], str] | None = None
    decimal_mark: str = "."
    headings: list[doc.Heading] = field(default_factory=list)
    headings_written: int = 0

    def formula(self, math: Math, display: bool = True) -> str:
        return (self.math or _mathml)(math, display)

    def inline(self, item: doc.Inline) -> str:
        match item:
            case str():
                return markup(item)
            case Math():
                return self.formula(item, display=False)
            case doc.Styled(style, text):
                return _tag(_TAGS[style], markup(text))
            case doc.Link(anchor, text):
                return _tag("a", markup(text), attributes=f' href="#{markup(anchor)}"')

    def rich(self, rich: Rich) -> str:
        """A short formula keeps the punctuation that follows it on its own line."""
        written = list(map(self.inline, rich))
        for i, (item, following) in enumerate(pairwise(rich) if self.math is None else ()):
            is_short = isinstance(item, Math) and shape(item.tex).width < _UNBROKEN
            if is_short and isinstance(following, str) and following.startswith(tuple(".,:;?)")):
                written[i], written[i + 1] = _tag("span", written[i] + following[0], "whole"), written[i + 1][1:]
        return "".join(written)

    def blocks(self, blocks: tuple[Block, ...], of_question: bool = False) -> str:
        return "\n".join(self.block(block, "keep" * keep) for block, keep in layout.with_keeps(blocks, of_question))

    def block(self, block: Block, keep: str = "") -> str:
        match block:
            case Ask(text, ticks, _, marks) if marks is not None:
                tail = _ticks(ticks) * bool(ticks) + _tag("span", f" ({marks})", "margin")
                return _tag("p", _tag("span", self.rich(text)) + tail, "row " + keep)
            case doc.Paragraph(text, ticks):
                return _row("p", _tag("span", self.rich(text)), ticks, keep)
            case doc.Note(text):
                return _row("p", _tag("span", self.rich(text)), (), "note")
            case doc.Heading(text, level, anchor):
                self.headings_written += 1
                name = anchor or (f"heading-{self.headings_written}" if self.headings else "")
                return _tag(f"h{min(max(level, 1), 3) + 1}", self.rich(text), "", name and f' id="{markup(name)}"')
            case doc.Display(formulas, ticks):
                shown = (_tag("span", self.formula(formula), "formula") + " " for formula in formulas)
                return _row("div", _tag("div", shown), ticks, "display " + keep)
            case doc.Chain():
                return self.chain(block)
            case doc.Bullets(items, numbered):
                return _tag("ol" if numbered else "ul", (_tag("li", self.rich(item)) for item in items), keep)
            case doc.Table():
                return _row("div", _tag("div", self.table(squared(block)), "wide", _SCROLLS), block.ticks, keep)
            case doc.Listing(text):
                lines = (" ".join(map(markup, line.split(" "))) for line in text.expandtabs().splitlines())
                return _row("div", _tag("div", _tag("pre", "\n".join(lines)), "wide", _SCROLLS), (), keep)
            case doc.Figure(plots, _, ticks):
                width = plot_width(block)
                drawn = (self.plot(plot) if self.plot else to_svg(plot, self.decimal_mark, width) for plot in plots)
                return _row("div", _tag("figure", drawn), ticks, keep)
            case doc.Space(count, grid):
                paper = picture(graph_paper(count), "A grid to plot on.") if grid else "<div></div>" * count
                return _row("div", _tag("div", paper, "ruled"), ())
            case doc.Answer(blocks):
                return _tag("div", self.blocks(blocks), "answer", ' role="group" aria-label="Answer"') if blocks else ""
            case doc.Part(number):
                body = _tag("div", self.blocks(layout.labelled(block)))
                return _tag("div", _tag("span", markup(number) + " ", "number") + body, "part " + keep)
            case doc.Question(title, marks, blocks):
                total = "" if marks is None else _tag("span", f" [{marks}]", "margin")
                heading = _tag("h2", _tag("span", self.rich(title)) + total, "row")
                return _tag("section", heading + self.blocks(blocks, of_question=True))
            case doc.Contents():
                return _tag("nav", _tag("ul", map(self.entry, range(len(self.headings))), "contents"))
            case doc.PageBreak():
                return _tag("div", "", "page-break")

    def entry(self, index: int) -> str:
        heading = self.headings[index]
        target = f' href="#{markup(heading.anchor or f"heading-{index + 1}")}"'
        return _tag("li", _tag("a", self.rich(layout.unlinked(heading.text)), "", target), f"level-{heading.level}")

    def chain(self, chain: doc.Chain) -> str:
        cells = []
        if chain.left:
            long = shape(chain.left.tex).width > 7
            cells.append(_tag("span", self.formula(chain.left), "left" + " long" * long))
        for line in chain.lines:
            math = self.formula(line.math or line.relation) if line.math or chain.left else ""
            math += "" if line.math else _tag("span", "", "blank", ' role="img" aria-label="a gap to fill"')
            reason = " " + _tag("span", self.rich(line.reason), "reason") if line.reason else ""
            step = _tag("span", f"{math} {self.rich(line.after)}") + reason
            # The first step is a span, so that it follows the left side even where there is no style sheet.
            cells += [_tag("div" if cells[1:] or not chain.left else "span", step, "step"), _ticks(line.ticks)]
        return _tag("div", cells, "chain")

    def table(self, table: doc.Table) -> str:
        ruled = gutters(table)
        kinds = ["gutter" if at in ruled else side for at, side in enumerate(table.align)]

        def rows(group: str, cell: str, rows: Iterable[tuple[Rich, ...]]) -> str:
            scope = ' scope="col"' * (cell == "th")
            lines = [
                _tag("tr", (_tag(cell, self.rich(text), kind, scope) for text, kind in zip(row, kinds, strict=True)))
                for row in rows
                if row
            ]
            return _tag(group, lines) if lines else ""

        caption = _tag("caption", self.rich(table.caption)) if table.caption else ""
        groups = (rows("thead", "th", [table.head]), rows("tbody", "td", table.rows), rows("tfoot", "td", [table.foot]))
        return _tag("table", (caption, *groups))

    def header(self, document: Document) -> str:
        cover = document.cover
        title = _tag("h1", markup(document.title)) + (document.subtitle and _tag("p", markup(document.subtitle)))
        mark = _tag("p", "MEMORANDUM", "memorandum") * document.memo
        blank, colon = _tag("span", "", "blank"), "" if cover else ":"
        pairs = (
            _tag("div", _tag("dt", markup(name) + colon) + " " + _tag("dd", markup(value) or blank))
            for name, value in document.details
        )
        details = _tag("dl", pairs) if document.details else ""
        if cover is None:
            return _tag("header", mark + title + details)
        logos = (
            f'<img alt="Logo" src="data:image/{name[-3:].replace("jpg", "jpeg")};base64,{b64encode(logo).decode()}"/>'
            for name, logo in layout.attachments(document).items()
        )
        names = (_tag("p", markup(name), "institution") for name in cover.institution)
        instructions = _tag("h2", "Instructions") + self.block(doc.Bullets(cover.instructions, numbered=True))
        parts = (*logos, *names, _tag("hgroup", title + mark), details)
        return _tag("header", (*parts, _tag("section", instructions) * bool(cover.instructions)), "cover")


def html_inline(rich: Rich, math: Callable[[Math, bool], str] | None = None) -> str:
    return Writer(math).rich(rich)


def html_fragment(
    blocks: tuple[Block, ...],
    math: Callable[[Math, bool], str] | None = None,
    plot: Callable[[Plot], str] | None = None,
    decimal_mark: str = ".",
) -> str:
    """Well-formed XHTML. `math(node, display)` and `plot(plot)` return markup to use in place of MathML and SVG."""
    headings = list(layout.headings(blocks)) if doc.Contents() in blocks else []
    return _tag("div", Writer(math, plot, decimal_mark, headings).blocks(blocks), "typeset")


def to_html(document: Document) -> str:
    writer = Writer(decimal_mark=document.decimal_mark, headings=list(layout.headings(document.blocks)))
    title = markup(layout.full_title(document))
    page = f"@page {{ size: {document.paper}; margin: 18mm; }}"
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8"/>\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1"/>\n'
        f'<title>{title}</title>\n<style>\n{STYLE}{page}\n</style>\n</head>\n<body class="typeset">\n'
        f"{writer.header(document)}\n<main>\n{writer.blocks(document.blocks)}\n</main>\n"
        f"<footer>{markup(document.code)}</footer>\n</body>\n</html>\n"
    )
