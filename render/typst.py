"""A Document as Typst source, for machines with no TeX. Text only ever appears inside strings."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files

from render import document as doc
from render import layout
from render.document import Block, Document, Math, Rich, Ticks
from render.drawing import WIDTH, Drawing, figure_rows, graph_paper
from render.layout import Ask
from render.maths.shape import pieces, shape
from render.maths.typst import quoted, to_typst
from render.svg import picture
from render.tables import all_rows, natural_width, table_pages

_PAPERS = {"a4": ("a4", 495.3), "letter": ("us-letter", 512)}  # and the points between the margins
_STYLES = {"strong": "strong", "emphasis": "emph", "code": 'text.with(font:"DejaVu Sans Mono",size:0.85em)'}
_SIDES = {"l": "left", "c": "center", "r": "right", "start": "left", "middle": "center", "end": "right"}
_EM, _GUTTER = 10.95, 62


def _call(name: str, *arguments: object) -> str:
    spelt = [str(value).lower() if value is None or isinstance(value, bool) else str(value) for value in arguments]
    return f"{name}({','.join(spelt)})"


def _array(*items: object) -> str:
    return _call("", *items, "") if items else "()"


def _string(text: str) -> str:
    return quoted(layout.tidy(text))


@lru_cache(maxsize=8192)
def _text(text: str) -> str:
    return "+box()+".join(map(quoted, layout.breakable(layout.tidy(text))))


def _math(tex: str, room: float, display: bool = False) -> str:
    """A long formula is several, between which the line may break, and each shrinks if it must."""
    parts = pieces(tex) if shape(tex).width > layout.LONG_FORMULA else [tex]
    formulas = []
    for part in parts:
        formula = f"$display({to_typst(part)})$" if display else f"${to_typst(part)}$"
        formulas.append(_call("fit", f"{room:.0f}pt", formula) if shape(part).width * _EM * 1.2 > room else formula)
    return "+".join(f"box({formula})" for formula in formulas) if len(parts) > 1 else formulas[0]


def _ticks(ticks: Ticks) -> str | None:
    return _call("ticks", *map(_string, ticks)) if ticks else None


def _plot(drawing: Drawing) -> str:
    words = (
        _array(f"{x:.1f}", f"{y:.1f}", _string(text), f"{size:.1f}", _SIDES[anchor], upward)
        for x, y, text, size, anchor, upward in drawing.words
    )
    return _call("plot", drawing.width, drawing.height, quoted(picture(drawing._replace(words=[]))), *words)


class Writer:
    def __init__(self, document: Document, serial: int) -> None:
        self.document, self.serial = document, serial
        self.headings = list(layout.headings(document.blocks))
        self.anchors = layout.anchors(self.headings)
        self.headings_written = 0
        self.has_margin = layout.uses_margin(document.blocks)
        self.width = _PAPERS[document.paper][1]
        self.room = self.width - _GUTTER * self.has_margin

    def label(self, name: object) -> str:
        return f"<p{self.serial}-{name}>"

    def inline(self, item: doc.Inline, room: float) -> str:
        match item:
            case str():
                return _text(item)
            case Math(tex):
                return _math(tex, room)
            case doc.Styled(style, text):
                return _call(_STYLES[style], _text(text))
            case doc.Link(anchor, text):
                known = anchor in self.anchors
                return _call("link", self.label(self.anchors[anchor]), _text(text)) if known else _text(text)

    def rich(self, rich: Rich, room: float = 0) -> str:
        return "+".join(["[]", *(self.inline(item, room or self.room - 20) for item in layout.merged(rich))])

    def blocks(self, blocks: tuple[Block, ...], indent: float = 0) -> str:
        self.room -= indent
        lines = [line for block, keep in layout.with_keeps(blocks) for line in self.block(block, keep)]
        self.room += indent
        return "{\n" + "\n".join(lines) + "\n}" if lines else "[]"

    def block(self, block: Block, keep: bool) -> Iterator[str]:
        match block:
            case doc.Paragraph(text, ticks):
                number, marks = (block.number, block.marks) if isinstance(block, Ask) else ("", None)
                worth = None if marks is None else "linebreak()+" * bool(ticks) + f'margin("({marks})")'
                parts = (number and _call("numbered", _string(number)), self.rich(text), _ticks(ticks), worth)
                yield _call("para", keep, "+".join(filter(None, parts)))
                if isinstance(block, Ask) and block.level:
                    yield "level()"
            case doc.Chain():
                yield self.chain(block, keep)
            case doc.Note(text):
                yield _call("note", keep, self.rich(text))
            case doc.Part():
                yield _call("subquestion", self.blocks(layout.labelled(block), 32))
            case doc.Answer(blocks):
                yield _call("answer", self.blocks(layout.unnested(blocks), 11)) if blocks else ""
            case doc.Question(title, marks, blocks):
                yield _call("question", self.rich(title), marks, self.blocks(blocks))
            case doc.Heading(text, level):
                self.headings_written += 1
                target = f"[#metadata(none){self.label(self.headings_written)}]+"
                yield _call("title", min(max(level, 1), 3), target + self.rich(text))
            case doc.Display(formulas, ticks):
                shown = (self.displayed(formula.tex) for formula in formulas)
                row = "+h(2.2em,weak:true)+".join(shown) or "[]"
                yield _call("shown", keep, f"par({'+'.join(filter(None, (row, _ticks(ticks))))})")
            case doc.Bullets(items, numbered):
                for count, item in enumerate(items, 1):
                    yield _call("point", f'"{count}."' if numbered else '"•"', self.rich(item))
            case doc.Table():
                yield from self.table(block, keep)
            case doc.Listing():
                for page in layout.listing_pages(block):
                    rows = (quoted(row.replace(" ", "\xa0")) for row in page)
                    yield _call("centrepiece", False, _call("fill", _call("listing", *rows)))
            case doc.Figure(_, _, ticks):
                strips = figure_rows(block, self.document.decimal_mark)
                for strip in strips:
                    last = strip is strips[-1]
                    plots = _call("stack", "dir:ltr", "spacing:8pt", *map(_plot, strip))
                    plots = _call("fill", plots) if self.room < WIDTH else plots
                    yield _call("centrepiece", keep and last, plots, *map(_string, ticks * last))
            case doc.Space(count, grid):
                yield _call("centrepiece", False, _plot(graph_paper(count))) if grid else _call("space", max(0, count))
            case doc.Contents():
                for count, entry in enumerate(self.headings, 1):
                    words = self.rich(layout.unlinked(entry.text))
                    yield _call("entry", min(max(entry.level, 1), 3), self.label(count), f"{self.width}pt", words)
            case doc.PageBreak():
                yield "colbreak(weak:true)"  # unlike pagebreak, it may stand inside a block

    def displayed(self, tex: str) -> str:
        formula = _math(tex, self.room - 15, display=True)
        return f"box({formula})" if shape(tex).width * _EM < self.room - 15 else formula

    def chain(self, chain: doc.Chain, keep: bool) -> str:
        left = chain.left.tex if chain.left else ""
        room = self.room - 32 - min(shape(left).width * _EM * 1.1, 0.36 * self.room)
        reasons = self.room * (0.36 if self.has_margin else 0.44)
        steps = []
        for line in chain.lines or (doc.Line(Math("")),):
            tex = line.math.tex if line.math else line.relation.tex * bool(left) + "{}"
            math = _math("{}" * (bool(left) and shape(tex).opens_with_relation) + tex, room, display=True)
            math += "" if line.math else f"+missing({self.room:.0f}pt)"
            math += '+" "+' + self.rich(line.after, room) if line.after else ""
            estimate = shape(tex).width + layout.rich_width(line.after) + 99 * (line.math is None)
            reason = self.rich(line.reason, reasons) if line.reason else None
            steps.append(_array(round(estimate), math, reason, _ticks(line.ticks)))
        opening = _math(left, self.room - 15, display=True) if left else "[]"
        return _call("chain", keep, f"{self.room:.1f}pt", f"{reasons:.1f}pt", opening, *steps)

    def table(self, table: doc.Table, keep: bool) -> Iterator[str]:
        pages = table_pages(table)
        for page, widths in pages:
            columns = _array(*(f"{width + 1.1:.1f}em" if width else "auto" for width in widths))
            sides = _array(*("left" if width else _SIDES[side] for side, width in zip(page.align, widths, strict=True)))
            rows = [
                ",".join(self.rich(cell, (width or 999) * _EM) for cell, width in zip(row, widths, strict=True))
                for row in all_rows(page)
            ]
            ruled = [1] * bool(page.head) + [len(rows) - 1] * bool(page.foot)
            firsts, lasts = _array(0, *ruled), _array(len(rows) - 1, *(row - 1 for row in ruled))
            cells = (f"rule(0.5pt),{row}" if index in ruled else row for index, row in enumerate(rows))
            if page.caption:
                yield _call("legend", self.rich(page.caption))
            tabular = _call("tabular", columns, sides, firsts, lasts, *cells)
            if any(widths) or len(rows) > 20 or natural_width(page) * _EM * 1.1 > self.room:
                tabular = _call("fill", tabular)  # measuring is slow, so a small table goes without
            yield _call("centrepiece", keep and page is pages[-1][0], tabular, *map(_string, page.ticks))

    def opening(self, cover: doc.Cover | None) -> str:
        document = self.document
        title, subtitle = _text(document.title), _text(document.subtitle) if document.subtitle else None
        details = [_array(_text(name), _text(value) if value else "blank") for name, value in document.details]
        if cover is None:
            return _call("masthead", title, document.memo, subtitle, *details)
        logo = next(map(quoted, layout.attachments(document)), None)
        instructions = self.blocks((doc.Bullets(cover.instructions, numbered=True),)) if cover.instructions else None
        institution = _array(*map(_text, cover.institution))
        return _call(
            "cover",
            logo,
            institution,
            title,
            subtitle,
            document.memo,
            _array(*details),
            instructions,
            self.label("end"),
        )

    def paper(self) -> str:
        document = self.document
        running = 'strong("Memorandum")+h(0.5em)+' * document.memo + _string(layout.running_title(document))
        blocks = document.blocks
        while blocks[-1:] == (doc.PageBreak(),):  # it would leave an empty last page
            blocks = blocks[:-1]
        text = self.blocks(blocks) if self.has_margin or not blocks else _call("marginless", self.blocks(blocks))
        body = f"{self.opening(document.cover)}+{text}"
        size = quoted(_PAPERS[document.paper][0])
        label = quoted("xy"[self.serial % 2] + "1")  # a prefix unlike the last paper's, and then the page's number
        return "#" + _call("paper", size, label, running, _string(document.code), self.label("end"), body)


@cache
def template() -> str:
    return files("render").joinpath("template.typ").read_text("utf-8")


def papers(documents: Sequence[Document]) -> str:
    """Calls on the template, one for each document."""
    return "\n".join(Writer(document, serial).paper() for serial, document in enumerate(documents))
