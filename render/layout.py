"""The decisions about a page that do not depend on who sets it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from itertools import accumulate, zip_longest
from math import ceil
from typing import TypeVar

from render import document as doc
from render.document import Block, Document, Math, Rich
from render.errors import RenderError
from render.maths.shape import shape, text_width

Item = TypeVar("Item")

PAGE_LINES = 44  # of a table, leaving room for a heading above it
LONG_FORMULA = 14  # ems, past which a formula is given places to break
LISTING_WIDTH = 130  # characters, past which shrinking would be illegible
_THIRD, _FEW = 17, 10  # lines of text, of which a page has 52
_LINE = 34  # ems of text
_PLOT = 12  # lines
_EXHIBITS = (doc.Table, doc.Listing, doc.Figure)
_FOLLOWERS = (doc.Note, doc.Answer, doc.Space)  # blocks that belong to the one before
_SPACES = re.compile(r"[^\S\xa0\u2007\u2009\u202f]+")
_INVISIBLE = re.compile(r"[\xad\u200b\u200e\u200f\u2060\ufeff]")
_TIE = re.compile(r" (?:(?=%)|(?<=bservation )(?=[0-9]))")
_LONG_WORD = re.compile(r"(\S{26,})")


@dataclass(frozen=True)
class Ask(doc.Paragraph):
    """A paragraph that carries its Part's number on the left, or its marks on the right."""

    number: str = ""
    marks: int | None = None
    level: bool = False  # it has no words, and the table or picture after it rises to stand beside the number


def labelled(part: doc.Part) -> tuple[Block, ...]:
    """The number stands by the first line, and the marks end the last paragraph before the answer."""
    blocks = list(part.blocks)
    if not blocks or not isinstance(blocks[0], doc.Paragraph):
        blocks.insert(0, doc.Paragraph(()))
    last = 0
    for index, block in enumerate(blocks):
        if isinstance(block, doc.Answer | doc.Space):
            break
        if isinstance(block, doc.Paragraph) and not block.ticks:
            last = index
    for index in {0, last}:
        block = blocks[index]
        assert isinstance(block, doc.Paragraph)
        number, marks = "" if index else part.number, part.marks if index == last else None
        level = not block.text and isinstance(next(iter(blocks[index + 1 :]), None), _EXHIBITS)
        blocks[index] = Ask(block.text, block.ticks, number, marks, level)
    return tuple(blocks)


def _lines(block: Block) -> float:
    """Roughly how tall a block is. Of an answer, only the start counts, since the rest may go overleaf."""
    match block:
        case doc.Paragraph(text) | doc.Note(text) | doc.Heading(text):
            return ceil(rich_width(text) / _LINE) + 0.3
        case doc.Part(blocks=blocks):
            return sum(map(_lines, blocks)) + 0.4
        case doc.Answer(blocks):
            return sum(map(_lines, blocks[:1]))
        case doc.Table(rows=rows):
            return len(rows) + 3
        case doc.Display(formulas):
            return sum(1.5 + formula.tex.count("\\\\") for formula in formulas)
        case doc.Chain(lines=lines):
            return 2 * len(lines)
        case doc.Bullets(items):
            return sum(ceil(rich_width(item) / _LINE) for item in items)
        case doc.Listing(text):
            return text.count("\n") + 2
        case doc.Figure(plots, columns):
            return _PLOT * ceil(len(plots) / max(1, columns))
        case doc.Space(lines):
            return 1.6 * lines
    return PAGE_LINES


def _within(limit: float, blocks: Iterable[Block]) -> bool:
    return all(total <= limit for total in accumulate(map(_lines, blocks)))


def is_short(paragraph: doc.Paragraph) -> bool:
    return _lines(paragraph) < _THIRD


def _held_in_part(blocks: tuple[Block, ...]) -> set[int]:
    """What a part gives stays with what it asks. A long one may break after a table or plot, to leave no wide gap."""
    asked_by = max((index for index, block in enumerate(blocks) if isinstance(block, Ask)), default=0)
    exhibits = {index for index in range(asked_by) if isinstance(blocks[index], _EXHIBITS)}
    is_long = exhibits and not _within(_THIRD, blocks[: asked_by + 1])
    return set(range(asked_by)) - (exhibits if is_long else set())


def _held_in_question(blocks: tuple[Block, ...]) -> set[int]:
    """A short question stays whole. Any other's story stays with its data, and they with the first part."""
    parts = [block for block in blocks if isinstance(block, doc.Part)]
    is_answered = any(isinstance(block, doc.Answer) for part in parts for block in part.blocks[-1:])
    if not is_answered and _within(_THIRD - 2, blocks):  # the heading takes two
        return set(range(len(blocks) - 1))
    first = blocks.index(parts[0]) if parts else 0
    exhibits = [index for index in range(first) if isinstance(blocks[index], _EXHIBITS)]
    ends_on_exhibit = exhibits[-1:] == [first - 1]
    if ends_on_exhibit and _within(_FEW, parts[:1]):
        exhibits.pop()
    return set(range(first)).difference(exhibits)


def _leads(block: Block, following: Block) -> bool:
    if not isinstance(block, doc.Paragraph):
        return isinstance(following, _FOLLOWERS) and not isinstance(block, (_FOLLOWERS, doc.Part))
    if isinstance(block, Ask) and block.number:
        return True
    if block.ticks and isinstance(following, doc.Figure):  # a sentence that earns marks introduces no plot
        return False
    return not isinstance(following, (doc.Paragraph, doc.Part))


def with_keeps(blocks: tuple[Block, ...], of_question: bool = False) -> Iterator[tuple[Block, bool]]:
    """Each block, and whether it must share a page with the start of the next."""
    held = _held_in_question(blocks) if of_question else _held_in_part(blocks)
    for index, (block, following) in enumerate(zip_longest(blocks, blocks[1:])):
        if following is None or isinstance(following, doc.PageBreak):
            yield block, False
        elif isinstance(following, (doc.Heading, doc.Question)):
            yield block, isinstance(block, doc.Heading)
        else:
            is_held = (index in held and not isinstance(block, doc.Answer)) or (
                not index and isinstance(block, doc.Note)
            )
            yield block, is_held or isinstance(block, doc.Heading) or _leads(block, following)


def headings(blocks: tuple[Block, ...]) -> Iterator[doc.Heading]:
    for block in blocks:
        if isinstance(block, doc.Heading):
            yield block
        elif isinstance(block, (doc.Question, doc.Part, doc.Answer)):
            yield from headings(block.blocks)


def uses_margin(blocks: tuple[Block | doc.Line, ...]) -> bool:
    """Whether there are marks or ticks. Without any, as in a book of proofs, the text takes the margin's room."""
    return any(
        getattr(block, "ticks", ())
        or getattr(block, "marks", None) is not None
        or uses_margin(block.lines if isinstance(block, doc.Chain) else getattr(block, "blocks", ()))
        for block in blocks
    )


def in_rows(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def tidy(text: str) -> str:
    """Text as every engine sets it: accents composed, any run of white space one space, invisible marks gone."""
    return _SPACES.sub(" ", text if text.isascii() else unicodedata.normalize("NFC", _INVISIBLE.sub("", text)))


@lru_cache(maxsize=4096)
def tied(text: str) -> str:
    """No line begins with a per cent sign, or with the number of the observation that ended the last."""
    return _TIE.sub("\xa0", text)


def breakable(text: str) -> list[str]:
    """The text, cut wherever a word too long for a line may break."""
    parts = [""]
    for index, run in enumerate(_LONG_WORD.split(text)):
        first, *others = re.findall(r".{1,6}[\u0300-\u036f]*", run) if index % 2 else [run]
        parts[-1] += first
        parts += others
    return parts


def words_of(item: str | doc.Styled | doc.Link) -> str:
    return item if isinstance(item, str) else item.text


def rich_width(rich: Rich) -> float:
    if len(rich) == 1 and isinstance(rich[0], str):  # as most cells of a table are
        return text_width(rich[0])
    return sum([shape(item.tex).width if isinstance(item, Math) else text_width(words_of(item)) for item in rich])


def listing_pages(listing: doc.Listing) -> list[Sequence[str]]:
    """Each page's first line is padded to the longest of all, so that the pages shrink alike."""
    source = [re.sub("[^ ]+", lambda word: tidy(word[0]), line) for line in listing.text.expandtabs().splitlines()]
    lines = [str(cut) for line in source for cut in in_rows(line.rstrip() or " ", LISTING_WIDTH)]
    width = max(map(len, lines), default=0)
    return [[first.ljust(width), *others] for first, *others in in_rows(lines, PAGE_LINES + 4)]


def full_title(document: Document) -> str:
    return tidy(document.title) + " (memorandum)" * document.memo


def running_title(document: Document) -> str:
    return document.title if len(document.title) <= 44 else document.title[:42].rstrip() + "…"


def logo_name(logo: bytes) -> str:
    for signature, suffix in ((b"\x89PNG", "png"), (b"\xff\xd8", "jpg")):
        if logo.startswith(signature):
            return f"logo-{sha256(logo).hexdigest()[:8]}.{suffix}"
    raise RenderError("The logo is neither a PNG nor a JPEG picture. Save it as one of those.")


def attachments(document: Document) -> dict[str, bytes]:
    """The files that must lie beside the document's source, by name."""
    logo = document.cover.logo if document.cover else b""
    return {logo_name(logo): logo} if logo else {}


def anchors(found: list[doc.Heading]) -> dict[str, int]:
    """The number of the heading that each anchor names."""
    return {heading.anchor: count for count, heading in enumerate(found, 1) if heading.anchor}


def merged(rich: Rich) -> Rich:
    """Neighbouring strings as one, so that no escape or accent is split between them."""
    items = list(rich[:1])
    for item in rich[1:]:
        if isinstance(item, str) and isinstance(items[-1], str):
            items[-1] += item
        else:
            items.append(item)
    return tuple(items)


def unlinked(rich: Rich) -> Rich:
    return tuple(item.text if isinstance(item, doc.Link) else item for item in rich)


def unnested(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    """An answer's blocks. An answer within it needs no second bar, and its pages break where they will."""
    inner = (unnested(block.blocks) if isinstance(block, doc.Answer) else (block,) for block in blocks)
    return tuple(block for run in inner for block in run if not isinstance(block, doc.PageBreak))
