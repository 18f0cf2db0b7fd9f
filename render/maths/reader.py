"""A strict reader of the LaTeX subset: it accepts only what every engine compiles, and nothing that can act."""

from __future__ import annotations

import re
from functools import lru_cache
from string import ascii_uppercase
from typing import NamedTuple, NoReturn, TypeAlias

from render.errors import RenderError
from render.maths.symbols import (
    ACCENTS,
    ARGUMENTS,
    ATOMS,
    DELIMITERS,
    FONTS,
    GRIDS,
    SIZES,
    STYLES,
    TEXT_ESCAPES,
    Atom,
)

LONGEST, DEEPEST = 20_000, 24


class Group(NamedTuple):
    items: Row


class Scripts(NamedTuple):
    base: Node
    below: Row
    above: Row
    primes: int


class Macro(NamedTuple):
    name: str
    args: tuple[Row, ...]


class Fenced(NamedTuple):
    left: str
    items: Row
    right: str


class Grid(NamedTuple):
    name: str
    rows: tuple[tuple[Row, ...], ...]
    align: str


Node: TypeAlias = Atom | Group | Scripts | Macro | Fenced | Grid
Row: TypeAlias = tuple[Node, ...]

TEXT = re.compile(r"\\(text(?:rm|bf|it|tt|sf)?)\s*\{((?:\\[a-z]+\{\}|\\.|[^{}\\])*)\}")
_TOKEN = re.compile(r"[ \t\n]*([0-9]+(?:(?:\.|\{,\})[0-9]+)?|\\[a-zA-Z]+|\\.|'+|.|$)", re.DOTALL)
_NAME = re.compile(r"\*?\s*\{([a-zA-Z0-9]+(?:(?:\\,| )[a-zA-Z0-9]+)*)\}")
_COLUMNS = re.compile(r"\s*\{(\|?(?:[lcr]\|?)+)\}")
_SPECIAL = re.compile(r"\\[a-z]+\{\}|\\[a-zA-Z]+|\\.|[%&#$_^~]")
_UNESCAPED = {spelling: sign for sign, spelling in TEXT_ESCAPES.items()} | {"~": "\xa0", "\\ ": " ", "\\,": " "}
_TEXT_FONTS = {r"\textbf": "mathbf", r"\textit": "mathit", r"\texttt": "mathtt", r"\textsf": "mathsf"}
_TEXTS = frozenset((r"\text", r"\textrm", *_TEXT_FONTS))
_ENDS = frozenset(("", "}", "&", "\\\\", r"\right", r"\end"))
_SCRIPTS = frozenset(("_", "^", r"\limits", r"\nolimits"))
# TeX takes these as an argument without braces, besides letters and digits.
_SINGLE = frozenset("+−∗⋆∘′⊤⊺⟂∞∂†⋅∙.ΓΔΘΛΞΠΣΥΦΨΩ")
_CAPITALS = frozenset(Atom("letter", letter) for letter in ascii_uppercase)
_STRAY = {"}": "an unbalanced brace }", "": "an unbalanced brace {", r"\right": r"\right without \left"}


def unescaped(text: str) -> str:
    """The words inside \\text{...}. A KeyError names what may not stand there."""
    return _SPECIAL.sub(lambda match: _UNESCAPED[match[0]], text)


def _unknown(token: str) -> str:
    if len(token) > 1:
        return f"the unknown macro {token}"
    return f"a bare {token}; write \\{token}" if token in "%#$" else f"the character {token!r} outside \\text"


class Reader:
    def __init__(self, tex: str) -> None:
        self.tex, self.depth = tex, 0
        self.starts: list[int] = []  # where each outermost node begins
        if len(tex) > LONGEST:
            self.fail(f"more than {LONGEST} characters")
        if re.search(r"\n\s*\n", tex):
            self.fail("a blank line")
        self.seek(0)

    def fail(self, fault: str) -> NoReturn:
        shown = self.tex if len(self.tex) <= 120 else self.tex[:120] + "…"
        raise RenderError(f"The mathematics ${shown}$ has {fault}.")

    def seek(self, position: int) -> None:
        match = _TOKEN.match(self.tex, position)
        assert match
        self.token: str = match[1]
        self.start, self.end = match.span(1)

    def take(self) -> str:
        token = self.token
        self.seek(self.end)
        return token

    def close(self, token: str, missing: str = "") -> None:
        if self.token != token:
            self.fail(missing or _STRAY.get(self.token, f"a misplaced {self.token}"))
        self.take()

    def whole(self) -> Row:
        items = []
        while self.token not in _ENDS:
            self.starts.append(self.start)
            items.append(self.scripted())
        self.close("")
        return tuple(items)

    def row(self, until: str = "") -> Row:
        self.depth += 1
        if self.depth > DEEPEST:
            self.fail("too many levels of nesting")
        items = []
        while self.token not in _ENDS and self.token != until:
            items.append(self.scripted())
        self.depth -= 1
        return tuple(items)

    def scripted(self) -> Node:
        base = Group(()) if self.token in ("_", "^") or self.token[0] == "'" else self.node()
        if self.token not in _SCRIPTS and self.token[:1] != "'":
            return base
        if self.token[0] == "\\":
            if not (isinstance(base, Atom) and base.kind in ("large", "function")):
                self.fail(f"{self.token} after something that takes no limits")
            self.take()
        scripts: dict[str, Row] = {}
        primes, primes_end = 0, -1
        while (sign := self.token[:1]) in ("_", "^", "'"):
            raised = "^" in scripts or (primes and (sign, self.start) != ("^", primes_end))
            if sign in scripts or (sign != "_" and raised):
                self.fail(f"a double {'sub' if sign == '_' else 'super'}script, which needs braces")
            if sign == "'":
                primes_end = self.end
                primes = len(self.take())
            else:
                self.take()
                whole_macro = self.token[1:] in FONTS - {"boldsymbol"} or self.token == r"\text"
                scripts[sign] = (self.node(),) if whole_macro else self.argument(sign)
        return Scripts(base, scripts.get("_", ()), scripts.get("^", ()), primes)

    def argument(self, owner: str) -> Row:
        token = self.token
        if token == "{":
            self.take()
            items = self.row()
            self.close("}")
            return items
        if "0" <= token[:1] <= "9":
            self.seek(self.start + 1)
            return (Atom("number", token[0]),)
        atom = ATOMS.get(token)
        if atom is None or not (atom.kind == "letter" or atom.text in _SINGLE):
            if atom is None and token[:1] == "\\" and token not in _ENDS:
                self.node()  # an unknown macro is the better complaint
            self.fail(f"{owner} without an argument in braces")
        if not token.isascii():  # such a character is several tokens to pdflatex
            self.fail(f"{owner} before {token}, which needs braces")
        self.take()
        return (atom,)

    def node(self) -> Node:
        token, start = self.token, self.start
        if token == "{":
            return Group(self.argument(token))
        if token in _TEXTS:
            return self.text(token)
        if token in (r"\operatorname", r"\begin"):
            name = self.match(_NAME, self.end, f"{token} without a name of letters in braces")
            starred = self.tex.startswith(r"\begin*", start)
            return Atom("function", name.replace("\\,", " ")) if token != r"\begin" else self.grid(name + "*" * starred)
        self.take()
        if token in ATOMS:
            return ATOMS[token]
        if "0" <= token[0] <= "9":
            return Atom("number", token.replace("{,}", ","))
        if token[1:] in ARGUMENTS:
            return self.macro(token[1:])
        if token == r"\left":
            left, items = self.delimiter(token), self.row()
            self.close(r"\right", r"\left without \right")
            return Fenced(left, items, self.delimiter(r"\right"))
        if token in SIZES:
            sign = self.token
            return ATOMS[sign] if self.delimiter(token) else Atom("space", "0")
        if token in STYLES:
            return Atom("space", "0")
        return self.fail(_unknown(token))

    def match(self, pattern: re.Pattern[str], position: int, fault: str) -> str:
        match = pattern.match(self.tex, position)
        if match is None:
            self.fail(fault)
        self.seek(match.end())
        return match[match.lastindex or 0]

    def text(self, macro: str) -> Node:
        words = self.match(TEXT, self.start, f"{macro} without plain words in balanced braces")
        try:
            atom = Atom("text", unescaped(words))
        except KeyError as error:
            self.fail(f"{error.args[0]} inside {macro}, where only words may stand")
        return Macro(_TEXT_FONTS[macro], ((atom,),)) if macro in _TEXT_FONTS else atom

    def macro(self, name: str) -> Macro:
        if name == "sqrt" and self.token == "[":
            self.take()
            index = self.row(until="]")
            self.close("]", r"\sqrt[ without ]")
            if not all(isinstance(node, Atom) and node.kind in ("letter", "number", "binary") for node in index):
                self.fail("a root whose index is not a number or a letter")
            return Macro("root", (index, self.argument(r"\sqrt")))
        # TeX sets the argument of these several times over, so nesting them multiplies its work.
        cost = 4 if name in ACCENTS or name in ("boldsymbol", "phantom", "overset", "underset") else 0
        self.depth += cost
        args = tuple(self.argument("\\" + name) for _ in range(ARGUMENTS[name]))
        self.depth -= cost
        if name in ("mathbb", "mathcal") and not all(node in _CAPITALS for node in args[0]):
            self.fail(f"\\{name} around something other than capital letters")
        return Macro(name, args)

    def delimiter(self, owner: str) -> str:
        if self.token not in DELIMITERS:
            self.fail(f"{owner} without a bracket after it")
        return DELIMITERS[self.take()]

    def grid(self, name: str) -> Grid:
        if name not in GRIDS:
            self.fail(f"the unknown environment {name}")
        align = GRIDS[name][2] or self.match(_COLUMNS, self.start, "an array without columns such as {lcr}")
        align = align.replace("|", "")
        rows: list[list[Row]] = [[]]
        while True:
            if not rows[-1] and self.token in ("[", "*"):
                self.fail(f"a row that begins with {self.token}; put it in braces")
            rows[-1].append(self.row())
            if len(rows[-1]) > len(align):
                self.fail(f"more than {len(align)} columns in {name}")
            if self.token not in ("&", "\\\\"):
                break
            if self.take() != "&":
                rows.append([])
        unended = f"\\begin{{{name}}} without its \\end"
        if self.token != r"\end" or self.tex.startswith("*", self.end) or self.match(_NAME, self.end, unended) != name:
            self.fail(unended)
        if rows[-1] == [()] and len(rows) > 1:
            rows.pop()
        width = max(map(len, rows))
        return Grid(name, tuple((*row, *[()] * (width - len(row))) for row in rows), align[:width])


@lru_cache(maxsize=4096)
def read(tex: str) -> Row:
    return Reader(tex).whole()
