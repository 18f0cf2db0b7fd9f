"""A formula on one line of a terminal."""

import re
import unicodedata
from collections.abc import Iterator

from render.maths.reader import Fenced, Grid, Group, Macro, Node, Row, Scripts, read
from render.maths.shape import is_sign, kind_of
from render.maths.symbols import ACCENTS, FONTS, FRACTIONS, GRIDS, Atom

_LOWERED = dict(zip("0123456789+−=()ijkn", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ᵢⱼₖₙ", strict=True))
_FACTORS = frozenset(("letter", "number", "plain", "large", "function"))
_RAISED = dict(zip("0123456789+−=()inT⊤′∗∘", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱⁿᵀᵀ′*°", strict=True))


def to_unicode(tex: str) -> str:
    return unicodedata.normalize("NFC", _row(read(tex)))


def _is_fraction(node: Node) -> bool:
    return isinstance(node, Macro) and node.name in FRACTIONS


def _row(row: Row) -> str:
    parts: list[str] = []
    for index, node in enumerate(row):
        kind, text = kind_of(node), _node(node)
        before, after = (kind_of(row[at]) if 0 <= at < len(row) else "" for at in (index - 1, index + 1))
        if kind == "relation" or (kind == "binary" and not is_sign(row, index)):
            text = f" {text} " if text != ":" else ": "
        elif _is_fraction(node) and ({before, after} & _FACTORS or after == "open" or before == "close"):
            text = f"({text})"
        elif text[:1] == "√" and text[1:2] != "(" and isinstance(node, Macro) and after in (*_FACTORS, "open"):
            text = f"√({text[1:]})"
        elif kind == "comma":
            text += " "
        elif kind == "function":
            bracketed = after == "open" or (after and isinstance(row[index + 1], Fenced))
            text = " " * (before in ("letter", "number", "plain")) + text + " " * (not bracketed)
        elif _runs_on(parts[-1] if parts else "", node, text, row[index - 1]):
            text = "·" + text
        parts.append(text)
    return re.sub("  +", " ", "".join(parts)).strip(" ").replace("\t", "   ")


def _runs_on(left: str, node: Node, right: str, previous: Node) -> bool:
    """Whether two factors would read as one name, as SSx beside SSy does."""
    if "text" in (kind_of(node), kind_of(previous)) or not (left[-1:].isalnum() and right[:1].isalpha()):
        return False
    named = re.search("[A-Za-z]{2}$", left) or re.match("[A-Z]{2}", right) or "_" in left or "^" in left
    return bool(named) and kind_of(previous) != "function"


def _flat(row: Row) -> Iterator[Node]:
    """Braces and fonts leave no trace in Unicode, so they hold nothing together."""
    for node in row:
        if isinstance(node, Group):
            yield from _flat(node.items)
        elif isinstance(node, Macro) and node.name in FONTS and any(kind_of(item) != "letter" for item in node.args[0]):
            yield from _flat(node.args[0])
        else:
            yield node


def _operand(row: Row, tight: bool) -> str:
    """In brackets, unless it is one thing; a numerator may also be a product."""
    text, depth, outer = _row(row), 0, []
    for node in _flat(row):
        depth -= kind_of(node) == "close"
        if depth == 0 and kind_of(node) != "open":
            outer.append(node)
        depth += kind_of(node) == "open"
    loose = any(kind_of(node) in ("binary", "relation", "large") or _is_fraction(node) for node in outer)
    applied = len(outer) == 2 and kind_of(outer[0]) == "function"
    return f"({text})" if loose or (tight and len(outer) > 1 and not applied) else text


def _script(row: Row, small: dict[str, str], sign: str) -> str:
    text = _row(row)
    if set(tight := text.replace(" ", "")) <= small.keys():
        return "".join(small[letter] for letter in tight)
    if sign == "_" and text.isascii() and text.isalpha():
        return text if len(text) <= 2 else sign + text
    return sign + (text if len(text) == 1 else f"({text})")


def _macro(name: str, args: tuple[Row, ...]) -> str:
    if name in FRACTIONS:
        return f"{_operand(args[0], tight=False)}/{_operand(args[1], tight=True)}"
    last = _row(args[-1])
    if name in ACCENTS:
        return "".join(letter + ACCENTS[name] * letter.isalpha() for letter in last)
    if name in ("sqrt", "root"):
        index = _script(args[0], _RAISED, "") if name == "root" else ""
        return f"{index}√{last}" if re.fullmatch(r"\w|[\d.]+", last) else f"{index}√({last})"
    if name == "binom":
        return f"C({_row(args[0])}, {last})"
    if name in ("overset", "underset", "stackrel"):
        return f" {last}({_row(args[0])}) "
    return "" if name == "phantom" else last


def _node(node: Node) -> str:
    match node:
        case Atom("space", ems):
            return "\t" if float(ems) >= 1 else " " * (float(ems) > 0)
        case Atom(_, text):
            return {"∑": "Σ", "⋅": "·", "∼": "~", "∣": "|", "∗": "*"}.get(text, text)
        case Scripts(base, below, above, primes):
            text = f"({_node(base)})" if _is_fraction(base) else _node(base)
            return text + _script(below, _LOWERED, "_") + "′" * primes + _script(above, _RAISED, "^")
        case Macro(name, args):
            return _macro(name, args)
        case Fenced(left, items, right):
            return left + _row(items) + right
        case Grid(name, rows, _):
            left, right, _ = GRIDS[name]
            between = ", " if name.endswith("matrix") or name == "array" else " "
            return left + "; ".join(between.join(map(_row, row)) for row in rows) + (right or "}" * bool(left))
        case Group(items):
            return _row(items)
