"""A formula in Typst's notation, spaced as TeX would space it."""

from functools import lru_cache

from render.maths.reader import Fenced, Grid, Group, Macro, Node, Row, Scripts, read
from render.maths.shape import is_crowded, is_sign
from render.maths.symbols import GRIDS, WITH_LIMITS, Atom

_SIGNS = {"|": r'class("normal",\|)', "‖": 'class("normal",‖)', "/": r'class("normal",\/)', "√": r"\√", "′": "prime"}
_SIGNS |= {sign: f'class("normal",\\{sign})' for sign in ".%&#$_\\…⊤⊥"} | {"⟂": 'class("relation",⟂)'}
_FORMS = {
    "frac": "frac({},{})",
    "dfrac": "display(frac({},{}))",
    "tfrac": "inline(frac({},{}))",
    "binom": "binom({},{})",
    "root": "root({},{})",
    "overset": "attach(limits({1}),t:{0})",
    "stackrel": 'class("relation",attach(limits({1}),t:{0}))',
    "underset": "attach(limits({1}),b:{0})",
    "bar": "macron({})",
    "widehat": "hat({})",
    "widetilde": "tilde({})",
    "dot": "accent({},dot)",
    "ddot": "diaer({})",
    "check": "caron({})",
    "vec": "arrow({})",
    "mathbf": "bold(upright({}))",
    "mathit": "italic({})",
    "mathrm": "upright({})",
    "mathsf": "sans(upright({}))",
    "mathtt": "mono(upright({}))",
    "mathbb": "bb({})",
    "mathcal": "cal({})",
    "boldsymbol": "bold({})",
    "underbrace": "limits(underbrace({}))",
    "boxed": "#boxed(${}$)",
    "phantom": "#hide(${}$)",
}
_ALIGN = {"l": "left", "c": "center", "r": "right"}


def quoted(text: str) -> str:
    """A Typst string, in which nothing is markup."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


@lru_cache(maxsize=8192)
def to_typst(tex: str) -> str:
    return _row(read(tex))


def _row(row: Row) -> str:
    """Typst keeps a space that stands beside words, so one is written only where two names would run together."""
    text = ""
    for index, node in enumerate(row):
        part = _node(node)
        if part in ("−", r"\+", "±") and is_sign(row, index):
            part = f'class("unary",{part})'
        joins = text[-1:].isalnum() and part[:1].isalnum()
        text += " " + part if joins else part
    return text or '""'


def _sign(text: str) -> str:
    return "\\" + text if text.isascii() or text in "⟨⟩⌊⌋⌈⌉" else text


def _atom(atom: Atom) -> str:
    kind, text = atom
    if kind in ("letter", "number"):
        return text.replace(",", r' class("normal",\,)')
    if kind == "space":
        return f"#h({text}em)"
    if kind == "text":
        return f"#words({quoted(text.replace(chr(9), ' '))})"
    if kind == "function":
        return f"op({quoted(text)}{',limits:#true' * (text in WITH_LIMITS)})"
    if kind in ("open", "close") and text in "|‖!?":
        return f'class("{"opening" if kind == "open" else "closing"}",{_sign(text)})'
    if kind == "comma" and text == ":":
        return r'#h(0.1em)class("punctuation",\:)#h(0.17em)'
    return _SIGNS.get(text) or _sign(text)


def _fenced(left: str, inner: str, right: str) -> str:
    return f"lr({left and _sign(left)}{inner}{right and _sign(right)})"


def _node(node: Node) -> str:
    match node:
        case Atom():
            return _atom(node)
        case Scripts(base, below, above, primes):
            marks = tuple(Atom("plain", "′") for _ in range(primes))
            if primes and not above:
                return f"attach({_node(base)},tr:primes(#{primes}){',b:' + _row(below) if below else ''})"
            places = (f",{place}:{_row(row)}" for place, row in (("b", below), ("t", marks + above)) if row)
            return f"attach({_node(base)}{''.join(places)})"
        case Macro("mathit", (letters,)) if all(isinstance(item, Atom) and item.kind == "letter" for item in letters):
            return f"#slanted({quoted(''.join(item.text for item in letters if isinstance(item, Atom)))})"
        case Macro(name, args):
            return _FORMS.get(name, name + "({})").format(*map(_row, args))
        case Fenced(left, items, right):
            return _fenced(left, _row(items), right)
        case Grid(name, rows, align):
            left, right, _ = GRIDS[name]
            brackets = ",".join(quoted(sign) if sign else "none" for sign in (left, right))
            if name == "aligned":
                return f"mat(delim:#none,{';'.join('display(' + '&'.join(map(_row, row)) + ')' for row in rows)})"
            cells = ";".join(",".join(map(_row, row)) for row in rows)
            cells = cells if rows[0][1:] or rows[1:] else cells + ";"
            gap = "row-gap:#0.55em," * is_crowded(node)
            return f"mat(delim:#({brackets}),align:#{_ALIGN[align[-1]]},{gap}{cells})"
        case Group(items):
            return f'class("normal",{_row(items)})' if items else 'class("normal",#box())'
