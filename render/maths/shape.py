"""How wide a formula is and where it may break. Neither depends on its digits, so a class's variants share the work."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from render.errors import RenderError
from render.maths.reader import Fenced, Grid, Group, Macro, Node, Reader, Row, Scripts
from render.maths.symbols import FRACTIONS, Atom

_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_EMS = {"binary": 1.25, "relation": 1.4, "large": 1.7, "open": 0.4, "close": 0.4, "comma": 0.45}
_LONG_PIECE = 12  # ems, past which a break inside brackets is better than none


class Shape(NamedTuple):
    width: float  # in ems, a little generous
    breaks: tuple[int, ...]
    opens_with_relation: bool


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


@lru_cache(maxsize=16384)
def _shape(skeleton: bytes) -> Shape:
    reader = Reader(skeleton.decode(errors="replace"))
    row = reader.whole()
    breaks, depth, total, since = [], 0, 0.0, 0.0
    for index, node in enumerate(row):
        kind = kind_of(node)
        joins = kind in ("relation", "binary") and not is_sign(row, index)
        if (
            since
            and (joins or node in (Atom("space", "1"), Atom("space", "2")))
            and (depth <= 0 or since > _LONG_PIECE)
        ):
            breaks.append(reader.starts[index])
            since = 0
        depth += (kind == "open") - (kind == "close")
        width = _width(node)
        total, since = total + width, since + width
    return Shape(total, tuple(breaks), bool(row) and kind_of(row[0]) == "relation")


@lru_cache(maxsize=4096)
def shape(tex: str) -> Shape:
    try:
        return _shape(tex.encode(errors="replace").translate(_ZEROS))
    except RenderError:
        Reader(tex).whole()  # the same complaint, about the real digits
        raise


def pieces(tex: str) -> list[str]:
    """The formula cut before its outer relations and signs. An empty group keeps the space before each."""
    cuts = (0, *shape(tex).breaks, len(tex))
    return [("{}" if start else "") + tex[start:end] for start, end in pairwise(cuts)]
