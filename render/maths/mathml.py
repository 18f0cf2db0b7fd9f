"""A formula in MathML Core, which browsers set and screen readers speak."""

import unicodedata
from functools import cache, lru_cache

from render.maths.reader import Fenced, Grid, Group, Macro, Node, Row, Scripts, read
from render.maths.shape import is_sign, kind_of
from render.maths.symbols import FONTS, GRIDS, WITH_LIMITS, Atom
from render.svg import markup

_ACCENTS = {"hat": "ˆ", "widehat": "ˆ", "bar": "‾", "dot": "˙", "ddot": "¨"}
_ACCENTS |= {"check": "ˇ", "vec": "→"}
_FORMS = {
    "frac": "<mfrac>{}{}</mfrac>",
    "dfrac": '<mfrac displaystyle="true">{}{}</mfrac>',
    "tfrac": '<mfrac displaystyle="false">{}{}</mfrac>',
    "binom": '<mrow><mo>(</mo><mfrac linethickness="0">{}{}</mfrac><mo>)</mo></mrow>',
    "sqrt": "<msqrt>{}</msqrt>",
    "root": "<mroot>{1}{0}</mroot>",
    "overset": "<mover>{1}{0}</mover>",
    "stackrel": "<mover>{1}{0}</mover>",
    "underset": "<munder>{1}{0}</munder>",
    "overline": '<mover accent="true">{}<mo stretchy="true">‾</mo></mover>',
    "underline": '<munder accentunder="true">{}<mo stretchy="true">_</mo></munder>',
    "tilde": '<mover>{}<mo stretchy="false">~</mo></mover>',  # as an accent, Chromium strikes the letter through
    "widetilde": "<mover>{}<mo>~</mo></mover>",
    "underbrace": "<munder>{}<mo>⏟</mo></munder>",
    "boxed": '<mrow style="border:1px solid;padding:.2em">{}</mrow>',
    "phantom": "<mphantom>{}</mphantom>",
}
_FORMS |= {
    name: f'<mover accent="true">{{}}<mo stretchy="{str("wide" in name).lower()}">{sign}</mo></mover>'
    for name, sign in _ACCENTS.items()
}
# MathML Core has no mathvariant but "normal": a bold letter is another character.
_ALPHABETS = {"mathbf": "BOLD", "boldsymbol": "BOLD ITALIC", "mathbb": "DOUBLE-STRUCK", "mathcal": "SCRIPT"}
_ALPHABETS |= {"mathsf": "SANS-SERIF", "mathtt": "MONOSPACE"}
_ALIGN = {"l": ' style="text-align:left;text-align:-webkit-left"', "c": ""}
_ALIGN["r"] = _ALIGN["l"].replace("left", "right")
_OPERANDS = ("letter", "number", "plain")
_THIN = '<mspace width="0.167em"></mspace>'


@lru_cache(maxsize=8192)
def to_mathml(tex: str, display: bool = False) -> str:
    style = ' displaystyle="true"' * display
    return f'<math xmlns="http://www.w3.org/1998/Math/MathML"{style}>{_row(read(tex), "")}</math>'


@cache
def _styled(sign: str, font: str) -> str:
    if font not in _ALPHABETS:
        return sign
    name = unicodedata.name(sign).replace("LATIN ", "").replace("GREEK ", "").replace("LETTER ", "")
    alphabet = _ALPHABETS[font].removesuffix(" ITALIC" * sign.isdigit())
    for spelling in (f"MATHEMATICAL {alphabet} {name}", f"{alphabet} {name}"):
        try:
            return unicodedata.lookup(spelling.replace("LUNATE ", ""))
        except KeyError:
            continue
    return sign


def _row(row: Row, font: str) -> str:
    parts = []
    for index, node in enumerate(row):
        kind, part = kind_of(node), _node(node, font)
        if kind == "binary" and isinstance(node, Atom):
            part = part.replace("<mo>", '<mo form="prefix">' if is_sign(row, index) else '<mo form="infix">')
        elif kind == "function":
            following = row[index + 1 : index + 2]
            before = index > 0 and kind_of(row[index - 1]) in (*_OPERANDS, "function", "close")
            after = any(kind_of(other) in _OPERANDS and not isinstance(other, Fenced) for other in following)
            part = _THIN * before + part + _THIN * after
        elif kind == "relation" and isinstance(node, Macro):
            part = _THIN + part + _THIN
        elif kind == "large" and index == 0:
            part = part.replace("<mo>", '<mo lspace="0">', 1)
        parts.append(part)
    return parts[0] if len(parts) == 1 and _THIN not in parts[0] else f"<mrow>{''.join(parts)}</mrow>"


def _atom(atom: Atom, font: str) -> str:
    kind, text = atom
    if kind == "space":
        return f'<mspace width="{max(0, float(text))}em"></mspace>'
    if kind == "text":
        style = {"mathbf": ' style="font-weight:bold"', "mathit": ' style="font-style:italic"'}.get(font, "")
        return f"<mtext{style}>{markup(text).replace(' ', chr(0xA0))}</mtext>"
    text = markup("".join(_styled(sign, font) for sign in text))
    if kind == "number":
        return f"<mn>{text}</mn>"
    if kind == "letter" and font != "mathrm":
        return f"<mi>{text}</mi>"
    if kind in ("letter", "plain", "function"):
        return f'<mi mathvariant="normal">{text}</mi>'
    return (
        f'<mo stretchy="false" lspace="0" rspace="0">{text}</mo>' if kind in ("open", "close") else f"<mo>{text}</mo>"
    )


def _fenced(left: str, inner: str, right: str) -> str:
    before, after = (sign and f'<mo stretchy="true" lspace="0" rspace="0">{sign}</mo>' for sign in (left, right))
    return f"<mrow>{before}{inner}{after}</mrow>"


def _scripts(node: Scripts, font: str) -> str:
    base, below, above, primes = node
    limits = base.text in WITH_LIMITS if isinstance(base, Atom) else base[0:1] == ("underbrace",)
    top = (Atom("plain", "′" * primes),) * bool(primes and above) + above
    tag = {(True, True): "subsup", (True, False): "sub", (False, True): "sup"}.get((bool(below), bool(top)))
    tag = tag and "m" + ({"subsup": "underover", "sub": "under", "sup": "over"}[tag] if limits else tag)
    text = _node(base, font)
    text = f"<{tag}>{text}{''.join(_row(row, font) for row in (below, top) if row)}</{tag}>" if tag else text
    if primes and not above:
        return f'<mrow>{text}<mo lspace="0" rspace="0">{"′" * primes}</mo></mrow>'  # the glyph is raised already
    return text


def _node(node: Node, font: str) -> str:
    match node:
        case Atom():
            return _atom(node, font)
        case Scripts():
            return _scripts(node, font)
        case Macro("mathit" | "mathrm" as name, (row,)) if row[1:] and all(item[0] == "letter" for item in row):
            word = "".join(item.text for item in row if isinstance(item, Atom))  # one name, spoken as one
            return f'<mi style="font-style:italic">{word}</mi>' if name == "mathit" else f"<mi>{word}</mi>"
        case Macro(name, args):
            return _row(args[0], name) if name in FONTS else _FORMS[name].format(*(_row(arg, font) for arg in args))
        case Fenced(left, items, right):
            return _fenced(left, _row(items, font), right)
        case Grid(name, rows, align):
            cells = (
                "".join(f"<mtd{_ALIGN[side]}>{_row(cell, font)}</mtd>" for cell, side in zip(row, align, strict=True))
                for row in rows
            )
            style = ' displaystyle="true"' * (name == "aligned")
            table = f"<mtable{style}>{''.join(f'<mtr>{row}</mtr>' for row in cells)}</mtable>"
            return _fenced(GRIDS[name][0], table, GRIDS[name][1])
        case Group(items):
            return _row(items, font)
