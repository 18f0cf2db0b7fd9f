"""How wide a formula is and where it may break. Neither depends on its digits, so a class's variants share the work."""

from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise, starmap
from typing import NamedTuple

from render.errors import RenderError
from render.maths.reader import Fenced, Grid, Group, Macro, Node, Reader, Row, Scripts
from render.maths.symbols import FRACTIONS, Atom

_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_EMS = {"binary": 1.25, "relation": 1.4, "large": 1.7, "open": 0.4, "close": 0.4, "comma": 0.45}
_SHORT_SIDE = 4  # ems, too few to stand at a line's end without what follows
_LONG_PIECE = 12  # ems, past which a break inside brackets is better than none
_QUADS = (Atom("space", "1"), Atom("space", "2"))


class Joint(IntEnum):
    """Where a line may break, from the best place to the worst."""

    RELATION = 0
    SUM = 1
    BRACKETED = 2
    PRODUCT = 3


class Piece(NamedTuple):
    tex: str
    parts: "tuple[Piece, ...]"  # between its best joints


class Shape(NamedTuple):
    width: float  # in ems, a little generous
    breaks: tuple[tuple[int, Joint], ...]
    opens_with_relation: bool
    is_crowded: bool  # it has a matrix whose rows need more space


@lru_cache(maxsize=8192)
def text_width(text: str) -> float:
    return 0.5 * len(text) + 0.25 * sum(map(str.isupper, text))


def _row_width(row: Row) -> float:
    return sum(map(_width, row))


def _width(node: Node) -> float:
    match node:
        case Atom("space", ems):
            return float(ems)
        case Atom(kind, text):
            return _EMS.get(kind) or text_width(text) + 0.08
        case Scripts(base, below, above, primes):
            return _width(base) + 0.75 * max(_row_width(below), _row_width(above) + 0.4 * primes)
        case Macro(name, args):
            return max(map(_row_width, args)) + (0.3 if name in FRACTIONS else 1 if name in ("sqrt", "root") else 0)
        case Fenced(_, items, _):
            return _row_width(items) + 1.6
        case Grid(_, rows, _):
            return sum(max(map(_row_width, column)) + 1 for column in zip(*rows, strict=True)) + 0.6
        case Group(items):
            return _row_width(items)


def kind_of(node: Node) -> str:
    if isinstance(node, Macro) and node.name in ("overset", "underset", "stackrel") and len(node.args[1]) == 1:
        return kind_of(node.args[1][0])
    return node.kind if isinstance(node, Atom) else kind_of(node.base) if isinstance(node, Scripts) else "plain"


def is_sign(row: Row, index: int) -> bool:
    """Whether a plus or minus here has nothing on its left to join."""
    before = next((kind for node in reversed(row[:index]) if (kind := kind_of(node)) != "space"), "open")
    return before in ("binary", "relation", "open", "comma", "large", "function")


def _joint(row: Row, index: int, is_bracketed: bool) -> Joint | None:
    node, kind = row[index], kind_of(row[index])
    if node not in _QUADS and (kind not in ("relation", "binary") or is_sign(row, index)):
        return None
    if kind == "binary" and not (isinstance(node, Atom) and node.text in "+−±∓"):
        return Joint.PRODUCT
    return Joint.BRACKETED if is_bracketed else Joint.SUM if kind == "binary" else Joint.RELATION


def _inside(tree: tuple[object, ...]) -> Iterator[object]:
    for branch in tree:
        if isinstance(branch, tuple):
            yield branch
            yield from _inside(branch)


def is_crowded(grid: Grid) -> bool:
    """Whether a fraction or a sum would touch the next row."""
    return any(
        (isinstance(node, Macro) and node.name in FRACTIONS) or (isinstance(node, Atom) and node.kind == "large")
        for node in _inside(grid)
    )


@lru_cache(maxsize=16384)
def _shape(skeleton: bytes) -> Shape:
    reader = Reader(skeleton.decode(errors="replace"))
    row = reader.whole()
    breaks, depth, total, since = [], 0, 0.0, 0.0
    for index, node in enumerate(row):
        joint = _joint(row, index, depth > 0)
        if joint is not None and total > _SHORT_SIDE and since > _LONG_PIECE * (depth > 0):
            breaks.append((reader.starts[index], joint))
            since *= depth > 0 and joint == Joint.PRODUCT  # the next sign in the brackets is a better place
        kind, width = kind_of(node), _width(node)
        depth += (kind == "open") - (kind == "close")
        total, since = total + width, since + width
    crowded = b"\\\\" in skeleton and any(isinstance(node, Grid) and is_crowded(node) for node in _inside(row))
    return Shape(total, tuple(breaks), bool(row) and kind_of(row[0]) == "relation", crowded)


@lru_cache(maxsize=4096)
def shape(tex: str) -> Shape:
    try:
        return _shape(tex.encode(errors="replace").translate(_ZEROS))
    except RenderError:
        Reader(tex).whole()  # the same complaint, about the real digits
        raise


def cut(tex: str) -> Piece:
    """The formula cut at its best joints, and each part at the next best. An empty group keeps a sign's space."""
    breaks = shape(tex).breaks

    def piece(start: int, end: int) -> Piece:
        inner = [(at, joint) for at, joint in breaks if start < at < end]
        best = min((joint for _, joint in inner), default=None)
        cuts = (start, *(at for at, joint in inner if joint == best), end) if inner else ()
        return Piece("{}" * bool(start) + tex[start:end], tuple(starmap(piece, pairwise(cuts))))

    return piece(0, len(tex))
