"""A Document as a self-contained .tex file, for pdflatex, lualatex and xelatex alike."""

import re
import weakref
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, partial
from pathlib import Path

import pylatex
from pylatex import Command, NoEscape, Package, Tabular

from render import document as doc
from render import layout
from render.characters import definitions, escape, literal
from render.document import Block, Document, Math, Rich, Ticks
from render.drawing import Drawing, Stroke, Words, figure_rows, graph_paper
from render.layout import Ask, attachments
from render.maths.reader import TEXT, unescaped
from render.maths.shape import shape
from render.tables import Widths, gutters, table_pages

__all__ = ["attachments", "to_latex"]

_PAPERS = {"a4": ("210mm", "297mm"), "letter": ("8.5in", "11in")}
_STYLES = {"strong": r"{\strong{}%s}", "emphasis": r"\emph{%s}", "code": r"\texttt{%s}"}
_BODY, _OWN_PREAMBLE = "BODY", "% The course's own preamble.\n"
_written: dict[int, str] = {}  # each living document's paper, by its id


def _call(macro: str, *arguments: object) -> str:
    return "\\" + macro + "{%s}" * len(arguments) % arguments


def _scope(name: str, arguments: Iterable[str], lines: Iterable[str]) -> str:
    """An environment of the preamble's."""
    return "\n".join((_call("begin", name, *arguments), *lines, rf"\end{{{name}}}"))


@lru_cache(maxsize=4096)
def _math(tex: str) -> str:
    form = shape(tex)
    if form.width > layout.LONG_FORMULA:
        for at, joint in reversed(form.breaks):
            tex = rf"{tex[:at]}\wrap{joint:d}{{}}{tex[at:]}"
    if form.is_crowded:
        tex = tex.replace(r"\\", r"\\\apart ")
    return TEXT.sub(lambda match: _call(match[1], escape(unescaped(match[2]))), tex) if r"\text" in tex else tex


@lru_cache(maxsize=4096)
def _inline_math(tex: str) -> str:
    return _call("formula", _math(tex)) if shape(tex).width > layout.LONG_FORMULA else f"${_math(tex) or '{}'}$"


@cache
def _ticks(ticks: Ticks) -> str:
    return "".join([rf"\tick{{{escape(tick)}}}" for tick in ticks])


@cache
def _tabular(align: str) -> list[str]:
    """What stands before and after a table's rows."""
    text: str = Tabular(align, data=[NoEscape(_BODY)], pos="b", booktabs=True).dumps()
    return text.split(_BODY)


def _stroke(stroke: Stroke) -> str:
    dash = " ".join(map(str, stroke.dash))
    moves = [f"{x:.1f} {y:.1f} {'l' if index else 'm'}" for line in stroke.lines for index, (x, y) in enumerate(line)]
    rows = (" ".join(row) for row in layout.in_rows(moves, 8))
    return "\n".join((f"{stroke.width:.2f} w {stroke.grey} G {stroke.round:d} J [{dash}] 0 d", *rows, "S"))


def _words(words: Words) -> str:
    x, y, text, size, anchor, upward, italic = words
    shown = _STYLES["emphasis"] % escape(text) if italic else escape(text)
    return rf"\words{'upward' if upward else anchor}{{{x:.1f}}}{{{y:.1f}}}{{{round(size, 1):g}}}{{{shown}}}"


def _plot(drawing: Drawing) -> str:
    strokes, words = "\n".join(map(_stroke, drawing.strokes)), "\n".join(map(_words, drawing.words))
    return _call("plot", drawing.width, drawing.height, strokes, words)


def _boxfuls(blocks: Iterable[str]) -> Iterator[list[str]]:
    """An answer's blocks in runs, since no box of TeX's can be taller than about twenty pages."""
    run: list[str] = []
    lines = 0
    for block in blocks:
        run.append(block)
        lines += 1 + block.count("\n") + len(block) // 400
        if lines > 300:
            yield run
            run, lines = [], 0
    if run:
        yield run


class Writer:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.headings = list(layout.headings(document.blocks))
        self.anchors = layout.anchors(self.headings)
        self.headings_written = 0

    def inline(self, item: doc.Inline) -> str:
        match item:
            case str():
                return escape(layout.tied(item))
            case Math():
                return _inline_math(item.tex)
            case doc.Styled(style, text):
                return _STYLES[style] % escape(text)
            case doc.Link(anchor, text):
                return _call("link", self.anchors[anchor], escape(text)) if anchor in self.anchors else escape(text)

    def rich(self, rich: Rich) -> str:
        if len(rich) < 2:
            return self.inline(rich[0]) if rich else ""
        return "".join(map(self.inline, layout.merged(rich)))

    def blocks(self, blocks: tuple[Block, ...], of_question: bool = False) -> Iterator[str]:
        for block, keep in layout.with_keeps(blocks, of_question):
            yield from self.block(block, keep)
            if keep:
                yield r"\keep"

    def block(self, block: Block, keep: bool = False) -> Iterator[str]:
        match block:
            case doc.Paragraph(text, ticks):
                number, marks = (block.number, block.marks) if isinstance(block, Ask) else ("", None)
                line = r"\para{}" + (number and _call("numbered", escape(number))) + self.rich(text).strip()
                line += _call("ticks", _ticks(ticks)) if ticks else ""
                yield line if marks is None else line + r"\par\nobreak" * bool(ticks) + _call("worth", marks)
                if isinstance(block, Ask) and block.level:
                    yield r"\level"
            case doc.Chain(left, lines):
                steps = (self.step(line, left is not None) for line in lines or (doc.Line(Math("")),))
                yield _scope("chain", [_math(left.tex) if left else ""], steps)
            case doc.Note(text):
                yield _call("note", self.rich(text))
            case doc.Part():
                yield "\n" + _scope("subquestion", (), self.blocks(layout.labelled(block)))
            case doc.Answer(blocks):
                yield from (_scope("answer", (), run) for run in _boxfuls(self.blocks(layout.unnested(blocks))))
            case doc.Question(title, marks, blocks):
                heading = (self.rich(title), "" if marks is None else str(marks))
                yield "\n" + _scope("question", heading, self.blocks(blocks, of_question=True))
            case doc.Heading(text, level):
                self.headings_written += 1
                target = _call("anchor", self.headings_written)
                yield "\n" + _call(f"heading[{min(max(level, 1), 3)}]", target + self.rich(text))
            case doc.Display(formulas, ticks):
                yield _call("display", r"\also".join(_call("formula", _math(f.tex)) for f in formulas), _ticks(ticks))
            case doc.Bullets(items, numbered):
                for count, item in enumerate(items, 1):
                    point = _call("point", f"{count}." if numbered else r"\textbullet", self.rich(item))
                    yield point + r"\keep" * (keep and count < len(items))
            case doc.Table():
                yield from self.table(block)
            case doc.Listing():
                for page in layout.listing_pages(block):
                    rows = (_call("\\", literal(row).replace(" ", "\\ ").replace("0pt\\ ", "0pt ")) for row in page)
                    yield _call("block", _call("listing", "%\n".join(rows)), "")
            case doc.Figure(_, _, ticks):
                strips = figure_rows(block, self.document.decimal_mark)
                for strip in strips:
                    yield _call("block", r"\kern8pt".join(map(_plot, strip)), _ticks(ticks) * (strip is strips[-1]))
            case doc.Space(count, grid):
                yield _call("block", _plot(graph_paper(count)), "") if grid else _call("ruled", count)
            case doc.Contents():
                for count, entry in enumerate(self.headings, 1):
                    yield _call("entry", min(max(entry.level, 1), 3), count, self.rich(layout.unlinked(entry.text)))
            case doc.PageBreak():
                yield r"\newsheet"

    def step(self, line: doc.Line, follows: bool) -> str:
        math = rf"{{}}{_math(line.relation.tex)}{{}}\missing" if follows else r"\missing"
        if line.math:
            math = "{}" * (follows and shape(line.math.tex).opens_with_relation) + _math(line.math.tex)
        return rf"\step{{{math}}}{{{self.rich(line.after)}}}{{{self.rich(line.reason)}}}{{{_ticks(line.ticks)}}}"

    def row(self, cells: tuple[Rich, ...], widths: Widths, ruled: list[int]) -> str:
        texts = list(map(self.rich, cells))
        for at in ruled:
            texts[at] = r"\divider"
        if any(widths):
            texts = [_call("cell", f"{ems}em", text) if ems else text for text, ems in zip(texts, widths, strict=True)]
        line = " & ".join(texts).lstrip()
        strut = r"\rule[-6pt]{0pt}{19pt}" * ("frac{" in line) + r"\rule[-12pt]{0pt}{30pt}" * (r"\dfrac" in line)
        return "{}" * line.startswith(("[", "*")) + line + strut + r" \\"

    def table(self, table: doc.Table) -> Iterator[str]:
        for page, widths in table_pages(table):
            row = partial(self.row, widths=widths, ruled=gutters(page))
            lines = [row(page.head), r"\midrule"] if page.head else []
            lines += map(row, page.rows)
            lines += [r"\midrule", row(page.foot)] if page.foot else []
            before, after = _tabular(page.align)
            if page.caption:
                yield _call("legend", self.rich(page.caption))
            yield _call("block", before + "\n".join(lines) + after, _ticks(page.ticks))

    def masthead(self) -> str:
        document = self.document
        details = "".join(_call("detail", escape(name), escape(value) or r"\blank") for name, value in document.details)
        return _call(
            "masthead", escape(document.title), r"\memorandum" * document.memo, escape(document.subtitle), details
        )

    def cover(self, cover: doc.Cover) -> str:
        document = self.document
        lines = [r"\kern24pt", *(_call("centred", "0pt", _call("logo", name)) for name in attachments(document))]
        for index, name in enumerate(cover.institution):
            font = r"\sized{12}{16}" if index else r"\sized{17.28}{21}\strong{}"
            lines.append(_call("centred", "4pt" if index else "16pt", font + escape(name)))
        lines += [r"\coverrule{22pt}", _call("centred", "22pt", r"\sized{20.74}{26}\strong{}" + escape(document.title))]
        lines += [_call("centred", "8pt", r"\sized{12}{16}" + escape(document.subtitle))] * bool(document.subtitle)
        lines += [_call("centred", "14pt", r"\sized{12}{16}\memorandum")] * document.memo
        lines += [r"\coverrule{20pt}\gap{24pt}"]
        lines += [_call("particular", escape(name), escape(value) or r"\blank") for name, value in document.details]
        lines += [_call("particular", "Pages", r"\the\pagecount, including this one")]
        if cover.instructions:
            lines += [r"\gap{28pt}\leftskip36pt\rightskip36pt plus1fil{\sized{12}{15}\strong Instructions\par}\kern3pt"]
            lines += self.block(doc.Bullets(cover.instructions, numbered=True))
        return _call("cover", "\n".join(lines) + r"\par")

    def paper(self) -> str:
        document = self.document
        opening = self.cover(document.cover) if document.cover else self.masthead()
        opening = r"\compact" * document.memo + opening + r"\nomargin" * (not layout.uses_margin(document.blocks))
        running = r"{\strong Memorandum}\enspace{}" * document.memo + escape(layout.running_title(document))
        arguments = (*_PAPERS[document.paper], running, escape(document.code))
        return _scope("paper", arguments, (opening, *self.blocks(document.blocks)))


def paper(document: Document) -> str:
    """A build asks twice, for the .tex file and for the PDF, and hashing a document takes too long."""
    if id(document) not in _written:
        _written[id(document)] = Writer(document).paper()
        weakref.finalize(document, _written.pop, id(document))
    return _written[id(document)]


@cache
def _resource(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


@cache
def _frame(size: str) -> tuple[str, str, str]:
    """The fixed parts of a file: up to the end of the preamble, and on either side of the body."""
    frame = pylatex.Document(
        documentclass=Command("documentclass", "article", ["11pt", f"{size}paper"]),
        fontenc=None,
        inputenc=None,
        lmodern=False,
        textcomp=False,
        page_numbers=False,
        indent=True,
        data=[NoEscape(_BODY)],
    )
    frame.packages.add(NoEscape(r"\def\DoNotLoadEpstopdf{}"))
    frame.packages |= [Package(name) for name in ("amsmath", "amssymb", "graphicx", "booktabs")]
    frame.data.pop()  # the size command that PyLaTeX adds
    frame.preamble = [NoEscape(_resource("preamble.tex"))]
    head, before, after = re.split(rf"%\n%\n(?=\\begin\{{document\}})|{_BODY}%", frame.dumps())
    return head, before, after


def source(papers: str, size: str, preamble: str, quick: bool = False) -> str:
    """A whole file around one or more papers."""
    head, before, after = _frame(size)
    head = head.replace(_OWN_PREAMBLE, f"{_OWN_PREAMBLE}{preamble}\n") + (_resource("shortcuts.tex") if quick else "")
    return "\n".join((head, *definitions(papers), before + papers + after, ""))


def to_latex(document: Document) -> str:
    return source(paper(document), document.paper, document.preamble)
