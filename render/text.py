"""A document as it reads in a terminal."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator

from render import document as doc
from render.document import Block, Document, Math, Rich, Ticks
from render.layout import Ask, labelled, words_of
from render.maths import to_unicode
from render.tables import all_rows, squared

WIDTH = 100
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # a terminal would obey these


def to_text(document: Document) -> str:
    title = document.title + " — MEMORANDUM" * document.memo
    head = [*(document.cover.institution if document.cover else ()), title, "═" * min(WIDTH, _columns(title))]
    head += [line for line in (document.subtitle, *(f"{name}: {value}" for name, value in document.details)) if line]
    instructions = (doc.Bullets(document.cover.instructions, numbered=True),) if document.cover else ()
    sections = (_CONTROL.sub(" ", "\n".join(head)), blocks_to_text(instructions + document.blocks), document.code)
    return "\n\n".join(filter(None, sections)) + "\n"


def blocks_to_text(blocks: tuple[Block, ...]) -> str:
    return _CONTROL.sub(" ", "\n".join(line.rstrip() for line in _blocks(blocks, WIDTH))).strip("\n")


def rich_to_text(rich: Rich) -> str:
    return "".join(to_unicode(item.tex) if isinstance(item, Math) else words_of(item) for item in rich)


def _columns(text: str) -> int:
    """Accents take no room, and the characters of East Asia take double."""
    return sum(0 if unicodedata.combining(sign) else 1 + (unicodedata.east_asian_width(sign) in "WF") for sign in text)


def _padded(text: str, width: int, align: str = "l") -> str:
    spare = max(0, width - _columns(text))
    before = {"l": 0, "c": spare // 2, "r": spare}[align]
    return " " * before + text + " " * (spare - before)


def _wrapped(text: str, width: int, first: str = "") -> list[str]:
    rest = " " * _columns(first)
    lines = textwrap.wrap(text, max(20, width - len(rest))) or [""]
    return [(rest if index else first) + line for index, line in enumerate(lines)]


def _ticked(lines: list[str], ticks: Ticks) -> list[str]:
    return [*lines[:-1], "  ".join((lines[-1], *(f"✓ {tick}" for tick in ticks)))] if lines else lines


def _blocks(blocks: tuple[Block, ...], width: int) -> Iterator[str]:
    for index, block in enumerate(blocks):
        lines = _block(block, width)
        if index and lines and not isinstance(block, doc.Note):
            yield ""
        yield from lines


def _chain(chain: doc.Chain, width: int) -> list[str]:
    left = to_unicode(chain.left.tex) + " " if chain.left else ""
    lines = [left] if _columns(left) > width // 3 or not chain.lines else []
    left = "    " if lines else left

    def shown(line: doc.Line) -> str:
        if line.math:
            return to_unicode(line.math.tex)
        return f"{to_unicode(line.relation.tex).strip()} " * bool(chain.left) + "_" * 24

    steps = [
        _padded("" if index else left, _columns(left)) + " ".join(filter(None, (shown(line), rich_to_text(line.after))))
        for index, line in enumerate(chain.lines)
    ]
    column = max((wide for wide in map(_columns, steps) if wide <= 0.62 * width), default=width // 2) + 3
    for step, line in zip(steps, chain.lines, strict=True):
        reason = rich_to_text(line.reason)
        if not reason:
            lines += _ticked([_padded(step, column - 2)], line.ticks)
        elif _columns(step) < column:
            lines += _ticked(_wrapped(reason, width, _padded(step, column)), line.ticks)
        else:
            lines += _ticked([step, *_wrapped(reason, width, " " * column)], line.ticks)
    return lines


def _table(table: doc.Table) -> list[str]:
    rows = [[" ".join(rich_to_text(cell).split()) for cell in row] for row in all_rows(table)]
    widths = [max(map(_columns, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(_padded, row, widths, table.align)) for row in rows]
    rule = "  ".join("─" * width for width in widths)
    if table.foot:
        lines.insert(-1, rule)
    if table.head:
        lines.insert(1, rule)
    return _ticked([rich_to_text(table.caption)] * bool(table.caption) + lines, table.ticks)


def _block(block: Block, width: int) -> list[str]:
    match block:
        case doc.Heading(text, level):
            title = rich_to_text(text)
            return [title, ("─" if level == 1 else "┄") * min(width, _columns(title))]
        case Ask(text, ticks, _, marks):
            return _ticked(_wrapped(rich_to_text(text) + ("" if marks is None else f"  ({marks})"), width), ticks)
        case doc.Paragraph(text, ticks):
            return _ticked(_wrapped(rich_to_text(text), width), ticks)
        case doc.Note(text):
            return _wrapped(rich_to_text(text), width, "  ")
        case doc.Display(formulas, ticks):
            shown = ["    " + to_unicode(formula.tex) for formula in formulas]
            return _ticked(["".join(shown)] if sum(map(_columns, shown)) <= width else shown, ticks)
        case doc.Chain():
            return ["  " + line for line in _chain(block, width - 2)]
        case doc.Bullets(items, numbered):
            signs = (f"{count}. " if numbered else "• " for count in range(1, len(items) + 1))
            pairs = zip(items, signs, strict=True)
            return [line for item, sign in pairs for line in _wrapped(rich_to_text(item), width, sign)]
        case doc.Table():
            return ["  " + line for line in _table(squared(block))]
        case doc.Listing(text):
            return ["  " + line for line in text.splitlines()]
        case doc.Figure(plots, _, ticks):
            return _ticked([line for plot in plots for line in _wrapped(plot.description, width, "Plot: ")], ticks)
        case doc.Answer(blocks):
            return ["│ " + line for line in _blocks(blocks, width - 2)]
        case doc.Part(number):
            label = _padded(number + " ", 5)
            lines = _blocks(labelled(block), width - len(label))
            return [(" " * len(label) if index else label) + line for index, line in enumerate(lines)]
        case doc.Question(title, marks, blocks):
            total = () if marks is None else (f"  [{marks}]",)
            return list(_blocks((doc.Heading((*title, *total)), *blocks), width))
    return []
