"""A Document as Typst source, for machines with no TeX. Text only ever appears inside strings."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

from render import document as doc
from render import layout
from render.document import Block, Document, Math, Rich, Ticks
from render.drawing import WIDTH, Drawing, Words, figure_rows, graph_paper
from render.layout import Ask
from render.maths.shape import Piece, cut, shape
from render.maths.typst import quoted, to_typst
from render.svg import picture
from render.tables import Widths, all_rows, gutters, table_pages

_PAPERS = {"a4": ("a4", 495.3), "letter": ("us-letter", 512)}  # and the points between the margins
_STYLES = {"strong": "strong", "emphasis": "emph", "code": 'text.with(font:"DejaVu Sans Mono",size:0.85em)'}
_SIDES = {"l": "left", "c": "center", "r": "right", "start": "left", "middle": "center", "end": "right"}
_EM, _GUTTER = 10.95, 62
_SYMBOL = 2  # ems, too few to hold a sign between two operands
_NUMBER, _ZEROS = re.compile(r'"[−0-9.,]+"'), str.maketrans("123456789", "0" * 9)  # all digits are equally wide


def _spelt(value: object) -> str:
    return value if isinstance(value, str) else str(value).lower()


def _call(name: str, *arguments: object) -> str:
    return f"{name}({','.join(map(_spelt, arguments))})"


def _array(*items: object) -> str:
    return f"({','.join(map(_spelt, items))},)" if items else "()"


def _string(text: str) -> str:
    return quoted(layout.tidy(text))


@lru_cache(maxsize=8192)
def _text(text: str) -> str:
    return "+box()+".join(map(quoted, layout.breakable(layout.tidy(text))))


def _may_exceed(tex: str, room: float) -> bool:
    return shape(tex).width * _EM * 1.2 > room


def _formula(tex: str, display: bool) -> str:
    return f"$display({to_typst(tex)})$" if display else f"${to_typst(tex)}$"


def _piece(piece: Piece, room: float, display: bool) -> str:
    """It stays whole if a line can hold it. If not, the line may break between its parts, or else it shrinks."""
    if not _may_exceed(piece.tex, room):
        return f"box({_formula(piece.tex, display)})"
    if not piece.parts:
        return _call("fit", f"{room:.0f}pt", _formula(piece.tex, display))
    return _call("unbroken", f"{room:.0f}pt", "+".join(_piece(part, room, display) for part in piece.parts))


@lru_cache(maxsize=8192)
def _math(tex: str, room: float, display: bool = False) -> str:
    """Typst would break a line after any sign, so a formula stands in a box, and a long one in several."""
    width = shape(tex).width
    if not _may_exceed(tex, room) and (display or width <= layout.LONG_FORMULA):
        return _formula(tex, display) if display or width < _SYMBOL else f"box({_formula(tex, display)})"
    whole = cut(tex)
    return "+".join(_piece(part, room, display) for part in whole.parts or (whole,))


def _ticks(ticks: Ticks) -> str | None:
    return _call("ticks", *map(_string, ticks)) if ticks else None


def _centrepiece(keep: bool, body: str, ticks: Ticks, lines: int) -> str:
    """Its ticks stand one above another if it is tall enough."""
    return _call("centrepiece", keep, body, f"stacked:{_spelt(len(ticks) <= lines)}", *map(_string, ticks))


def _ending(ticks: Ticks) -> str | None:
    return f"h(1fr)+{_ticks(ticks)}" if ticks else None


def _words(words: Words) -> str:
    x, y, text, size, anchor, upward, italic = words
    shown = _call("emph", _string(text)) if italic else _string(text)
    return _array(f"{x:.1f}", f"{y:.1f}", shown, f"{size:.1f}", _SIDES[anchor], upward)


def _plot(drawing: Drawing) -> str:
    words = map(_words, drawing.words)
    return _call("plot", drawing.width, drawing.height, quoted(picture(drawing._replace(words=[]))), *words)


class Writer:
    def __init__(self, document: Document, serial: int, names: dict[str, str]) -> None:
        self.document, self.serial, self.names = document, serial, names
        self.headings = list(layout.headings(document.blocks))
        self.anchors = layout.anchors(self.headings)
        self.headings_written = 0
        self.has_margin = layout.uses_margin(document.blocks)
        self.width = _PAPERS[document.paper][1]
        self.room = self.width - _GUTTER * self.has_margin

    def label(self, name: object) -> str:
        return f"<p{self.serial}-{name}>"

    def named(self, code: str) -> str:
        """Typst lays out once what is written once, however many papers hold it."""
        return self.names.setdefault(code, f"b{len(self.names)}")

    def inline(self, item: doc.Inline, room: float) -> str:
        match item:
            case str():
                return _text(layout.tied(item))
            case Math(tex):
                return _math(tex, room)
            case doc.Styled(style, text):
                return _call(_STYLES[style], _text(text))
            case doc.Link(anchor, text):
                known = anchor in self.anchors
                return _call("link", self.label(self.anchors[anchor]), _text(text)) if known else _text(text)

    def rich(self, rich: Rich, room: float = 0) -> str:
        if len(rich) == 1 and isinstance(rich[0], str):
            return _text(layout.tied(rich[0]))
        return "+".join(["[]", *(self.inline(item, room or self.room - 20) for item in layout.merged(rich))])

    def blocks(self, blocks: tuple[Block, ...], indent: float = 0, of_question: bool = False) -> str:
        self.room -= indent
        lines = [line for block, keep in layout.with_keeps(blocks, of_question) for line in self.block(block, keep)]
        self.room += indent
        return "{" + ";".join(map(self.named, filter(None, lines))) + "}" if any(lines) else "[]"

    def block(self, block: Block, keep: bool) -> Iterator[str]:
        match block:
            case doc.Paragraph(text, ticks):
                number, marks = (block.number, block.marks) if isinstance(block, Ask) else ("", None)
                worth = None if marks is None else "linebreak()+" * bool(ticks) + f'margin("({marks})")'
                parts = (number and _call("numbered", _string(number)), self.rich(text), _ending(ticks), worth)
                yield _call("para", keep, layout.is_short(block), "+".join(filter(None, parts)))
                if isinstance(block, Ask) and block.level:
                    yield "level()"
            case doc.Chain():
                yield self.chain(block, keep)
            case doc.Note(text):
                yield _call("note", keep, self.rich(text))
            case doc.Part():
                yield _call("subquestion", keep, self.blocks(layout.labelled(block), 32))
            case doc.Answer(blocks):
                yield _call("answer", self.blocks(layout.unnested(blocks), 11)) if blocks else ""
            case doc.Question(title, marks, blocks):
                yield _call("question", self.rich(title), marks, self.blocks(blocks, of_question=True))
            case doc.Heading(text, level):
                self.headings_written += 1
                target = f"[#metadata(none){self.label(self.headings_written)}]+"
                yield _call("title", min(max(level, 1), 3), target + self.rich(text))
            case doc.Display(formulas, ticks):
                shown = (self.displayed(formula.tex) for formula in formulas)
                row = "+h(2.2em,weak:true)+".join(shown) or "[]"
                yield _call("shown", keep, f"par({'+'.join(filter(None, (row, _ending(ticks))))})")
            case doc.Bullets(items, numbered):
                for count, item in enumerate(items, 1):
                    yield _call("point", keep, f'"{count}."' if numbered else '"•"', self.rich(item))
            case doc.Table():
                yield from self.table(block, keep)
            case doc.Listing():
                pages = layout.listing_pages(block)
                for page in pages:
                    rows = (quoted(row.replace(" ", "\xa0")) for row in page)
                    yield _call("centrepiece", keep and page is pages[-1], _call("fill", _call("listing", *rows)))
            case doc.Figure(_, _, ticks):
                strips = figure_rows(block, self.document.decimal_mark)
                for strip in strips:
                    last = strip is strips[-1]
                    plots = _call("stack", "dir:ltr", "spacing:8pt", *map(_plot, strip))
                    plots = _call("fill", plots) if self.room < WIDTH else plots
                    yield _centrepiece(keep and last, plots, ticks * last, int(strip[0].height // 11))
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

    def cell(self, cell: Rich, width: float | None) -> tuple[str, str]:
        """A sample that is as wide as the cell, and the cell."""
        if width:
            return f"box(width:{width}em)", f"box(width:{width}em,{self.rich(cell, width * _EM)})"
        text = self.rich(cell, 999 * _EM)
        return text.translate(_ZEROS) if _NUMBER.fullmatch(text) else text, text

    def tabular(self, table: doc.Table, widths: Widths) -> str:
        samples: list[dict[str, int]] = [{} for _ in widths]
        ruled = gutters(table)

        def row(cells: tuple[Rich, ...]) -> str:
            texts = list(map(self.cell, cells, widths))
            for at in ruled:
                texts[at] = "divider", "divider"
            pairs = zip(texts, samples, strict=True)
            return _array(*(f"({seen.setdefault(sample, len(seen))},{text})" for (sample, text), seen in pairs))

        sections = ([table.head] * bool(table.head), table.rows, [table.foot] * bool(table.foot))
        rows = [_array(*map(row, section)) for section in sections if section]
        shares = _array(*("lcr".index(side) / 2 for side in table.align))
        return _call("tabular", f"{self.room:.1f}pt", shares, _array(*(_array(*seen) for seen in samples)), *rows)

    def table(self, table: doc.Table, keep: bool) -> Iterator[str]:
        pages = table_pages(table)
        for page, widths in pages:
            if page.caption:
                yield _call("legend", self.rich(page.caption))
            tabular = self.tabular(page, widths)
            if any(widths) or any(isinstance(item, Math) for row in page.rows[20:] for cell in row for item in cell):
                tabular = _call("fill", tabular)  # measuring is slow, so a table of known height goes without
            yield _centrepiece(keep and page is pages[-1][0], tabular, page.ticks, len(all_rows(page)))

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
        return "#" + _call(
            "paper", size, label, running, _string(document.code), self.label("end"), document.memo, body
        )


@cache
def template() -> str:
    return Path(__file__).with_name("template.typ").read_text("utf-8")


def papers(documents: Sequence[Document]) -> str:
    """The blocks by name, and then a call on the template for each document."""
    names: dict[str, str] = {}
    calls = [Writer(document, serial, names).paper() for serial, document in enumerate(documents)]
    return "".join(f"#let {name}={code};" for code, name in names.items()) + "\n" + "\n".join(calls)
