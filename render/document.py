"""What a page holds, as plain data. A `str` is always text: no writer lets it become markup."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from render.plot import Plot


@dataclass(frozen=True)
class Math:
    """Mathematics, in the subset of LaTeX that every writer reads."""

    tex: str


@dataclass(frozen=True)
class Styled:
    style: Literal["strong", "emphasis", "code"]
    text: str


@dataclass(frozen=True)
class Link:
    anchor: str  # of a Heading in the same document
    text: str


Inline: TypeAlias = str | Math | Styled | Link
Rich: TypeAlias = tuple[Inline, ...]
Ticks: TypeAlias = tuple[str, ...]  # one label a mark: M, A, CA, RT


@dataclass(frozen=True)
class Heading:
    text: Rich
    level: int = 1
    anchor: str = ""


@dataclass(frozen=True)
class Paragraph:
    text: Rich
    ticks: Ticks = ()


@dataclass(frozen=True)
class Note:
    """Small print under the line that it is about."""

    text: Rich


@dataclass(frozen=True)
class Display:
    """Formulas side by side in display style, wrapping between them where the line is full."""

    formulas: tuple[Math, ...]
    ticks: Ticks = ()


@dataclass(frozen=True)
class Line:
    """A line of a Chain. `math` begins with its relation, unless the chain has no left side."""

    math: Math | None  # None is a gap for the student to fill
    after: Rich = ()  # a unit
    reason: Rich = ()
    ticks: Ticks = ()
    relation: Math = Math("=")  # that stands before a gap


@dataclass(frozen=True)
class Chain:
    """A calculation or proof: lines aligned after the left side, which is printed once."""

    left: Math | None
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class Bullets:
    items: tuple[Rich, ...]
    numbered: bool = False


@dataclass(frozen=True)
class Table:
    """It stays on one page if it fits on one. `align` has l, c or r for each column."""

    head: tuple[Rich, ...]
    rows: tuple[tuple[Rich, ...], ...]
    align: str
    foot: tuple[Rich, ...] = ()
    caption: Rich = ()
    ticks: Ticks = ()


@dataclass(frozen=True)
class Listing:
    """Computer output, in a fixed-width font."""

    text: str


@dataclass(frozen=True)
class Figure:
    plots: tuple[Plot, ...]
    columns: int = 2
    ticks: Ticks = ()


@dataclass(frozen=True)
class Space:
    """Room to answer in, which a memo leaves out: ruled lines, or a plotting grid as tall."""

    lines: int
    grid: bool = False


@dataclass(frozen=True)
class Answer:
    """What only the memo holds."""

    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Part:
    """1.2, with its marks in the right margin."""

    number: str
    marks: int | None
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Question:
    """Question 1, with its total in square brackets."""

    title: Rich
    marks: int | None
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Contents:
    """The document's headings, with their pages."""


@dataclass(frozen=True)
class PageBreak:
    pass


Block: TypeAlias = (
    Heading | Paragraph | Note | Display | Chain | Bullets | Table | Listing | Figure
    | Space | Answer | Part | Question | Contents | PageBreak
)  # fmt: skip


@dataclass(frozen=True)
class Cover:
    """The front page of a test. The writer adds the title, the details and the page count."""

    institution: tuple[str, ...] = ()
    instructions: tuple[Rich, ...] = ()
    logo: bytes = b""  # PNG or JPEG


@dataclass(frozen=True)
class Document:
    title: str
    blocks: tuple[Block, ...]
    subtitle: str = ""
    details: tuple[tuple[str, str], ...] = ()  # ("Total", "50 marks")
    cover: Cover | None = None  # without one, the heading is compact
    code: str = ""  # the version code, small in each page's foot
    memo: bool = False  # plainly marked as the memorandum
    paper: Literal["a4", "letter"] = "a4"
    decimal_mark: str = "."  # for the numbers on axes
    preamble: str = ""  # the lecturer's own LaTeX


def _without(kind: type, blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    return tuple(
        replace(block, blocks=_without(kind, block.blocks)) if isinstance(block, Part | Question) else block
        for block in blocks
        if not isinstance(block, kind)
    )


def sheet_of(document: Document) -> Document:
    """What a student may see. No writer of a sheet is ever handed an answer."""
    return replace(document, memo=False, blocks=_without(Answer, document.blocks))


def memo_of(document: Document) -> Document:
    return replace(document, memo=True, blocks=_without(Space, document.blocks))
