"""One printer for every spelling of a Term. It adds brackets, and never reorders."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from derive.notation import DEFAULT, Notation
from derive.spelling import superscript, to_unicode
from derive.term import RELATIONS, Num, Op, Symbol, Term, is_op, operands, remembered, substitute

RELATION, SUM, PRODUCT, POWER, ATOM = range(5)


@dataclass(frozen=True)
class Dialect:
    """Templates for what the spellings do not share."""

    name: str
    letter: Callable[[Symbol, Notation], str]
    forms: Mapping[str, str]


def _tex_letter(symbol: Symbol, notation: Notation) -> str:
    tex = notation.tex(symbol.name, symbol.tex)
    if symbol.index is None:
        return tex.replace("_{#}", "").replace("#,", "").replace("#", "")
    index = str(symbol.index)
    return tex.replace("#", index) if "#" in tex else tex + ("_" + index if len(index) == 1 else f"_{{{index}}}")


def _plain_letter(symbol: Symbol, _: Notation) -> str:
    if symbol.name == "I" and symbol.shape == ("p", "p"):
        return "I_p"
    return symbol.name if symbol.index is None else f"{symbol.name}_{symbol.index}"


_LINEAR = {"times": "*", "beside": "*", "minus": "-", "sqrt": "sqrt({})", "abs": "abs({})", "call": "{}({})"}
_LINEAR |= {"matrix": "[{}]", "rows": "; ", "cells": ", ", "partial": "d", "'": "'", "T": "^T"}
PLAIN = Dialect("plain", _plain_letter, _LINEAR)
UNICODE = Dialect(
    "unicode",
    lambda symbol, notation: to_unicode(_tex_letter(symbol, notation)),
    _LINEAR
    | {"times": " × ", "beside": "", "minus": "−", "sqrt": "√({})", "abs": "|{}|", "partial": "∂", "T": "ᵀ"}
    | {"!=": "≠", "<=": "≤", ">=": "≥"},
)
LATEX = Dialect(
    "latex",
    _tex_letter,
    {"times": r" \times ", "beside": " ", "minus": "-", "sqrt": r"\sqrt{{{}}}", "abs": r"\left|{}\right|"}
    | {"matrix": r"\begin{{bmatrix}} {} \end{{bmatrix}}", "rows": r" \\ ", "cells": " & ", "partial": r"\partial "}
    | {"'": "'", "T": r"^{\mathsf{T}}", "!=": r"\ne", "<=": r"\le", ">=": r"\ge", "~": r"\sim"},
)
_TALL = re.compile(r"\\frac|\\sum|\\begin")


def _digits(text: str, dialect: Dialect, notation: Notation) -> str:
    signed = text.replace("-", dialect.forms["minus"])
    return signed.replace(".", "{,}") if notation.decimal_mark == "," and dialect is LATEX else signed


def _is_negative(node: Term) -> bool:
    return is_op(node, "neg") or (isinstance(node, Num) and node.value.numerator < 0)


def _edge(node: Term, side: int) -> Term:
    """The first (0) or last (-1) factor of a product."""
    return _edge(node.args[side], side) if isinstance(node, Op) and node.op == "*" else node


@dataclass(frozen=True)
class Printer:
    dialect: Dialect
    notation: Notation
    printed: dict[int, tuple[Op, str]] = field(default_factory=dict)  # a part is often tried with brackets and without

    def __call__(self, node: Term) -> str:
        if isinstance(node, Symbol):
            return self.dialect.letter(node, self.notation)
        if isinstance(node, Num):
            return self.number(node)
        assert isinstance(node, Op)
        if id(node) not in self.printed:
            self.printed[id(node)] = node, self.operation(node)
        return self.printed[id(node)][1]

    def operation(self, node: Op) -> str:
        forms, args = self.dialect.forms, node.args
        match node.op:
            case "+" | "-":
                return self.addition(node.op, *args)
            case "*":
                return self.product(args[0], args[1])
            case "/":
                return self.quotient(*args)
            case "^":
                return self.power(args[0], self(args[1]))
            case "neg":
                return forms["minus"] + self.operand(args[0], PRODUCT)
            case "inv":
                return self.power(args[0], "-1")
            case "T":
                return self.base(args[0]) + forms[self.notation.transpose]
            case "sqrt" | "abs":
                return forms[node.op].format(self(args[0]))
            case "sum":
                return self.summation(*args)
            case "partial":
                return self.derivative(*args)
            case "matrix":
                return forms["matrix"].format(forms["rows"].join(map(self, args)))
            case "row":
                return forms["cells"].join(map(self, args))
            case name if name in RELATIONS:
                return f" {self.relation(name)} ".join(map(self, args))
        return self.call(node)

    def relation(self, name: str) -> str:
        return self.dialect.forms.get(name, name)

    def number(self, node: Num) -> str:
        if not node.text and node.value.denominator != 1:
            sign = self.dialect.forms["minus"] if node.value < 0 else ""
            return sign + self.quotient(*(Num(Fraction(abs(part))) for part in node.value.as_integer_ratio()))
        return _digits(node.text or str(node.value), self.dialect, self.notation)

    def binding(self, node: Term) -> int:
        if _is_negative(node):
            return SUM
        if isinstance(node, Num):
            return ATOM if node.text or node.value.denominator == 1 else PRODUCT
        if not isinstance(node, Op):
            return ATOM
        if node.op in RELATIONS:
            return RELATION
        if node.op in ("*", "/", "sum", "partial"):
            return PRODUCT
        return SUM if node.op in ("+", "-") else POWER if node.op in ("^", "T", "inv") else ATOM

    def bracket(self, text: str) -> str:
        return rf"\left({text}\right)" if self.dialect is LATEX and _TALL.search(text) else f"({text})"

    def operand(self, node: Term, least: int) -> str:
        """A term that follows a sign, so that it may not begin with one."""
        text = self(node)
        signed = text.startswith(self.dialect.forms["minus"])
        if signed and isinstance(node, Op) and node.op == "*" and isinstance(_edge(node, 0), Num):
            return self.product(node.args[0], node.args[1], follows_sign=True)
        return self.bracket(text) if signed or self.binding(node) < least else text

    def addition(self, sign: str, left: Term, right: Term) -> str:
        if sign == "+" and isinstance(first := _edge(right, 0), Num) and first.value < 0:
            return self.addition("-", left, _unsigned(right))  # never "+ -3.2"
        return f"{self(left)} {self.dialect.forms['minus'] if sign == '-' else '+'} {self.operand(right, PRODUCT)}"

    def is_open(self, node: Term) -> bool:
        """Whether a factor written after this one would seem to belong to it."""
        last = _edge(node, -1)
        if isinstance(last, Op) and last.op == "neg":
            return self.is_open(last.args[0])
        inline_quotient = is_op(last, "/") or (isinstance(last, Num) and self.binding(last) == PRODUCT)
        return is_op(last, "sum", "partial") or (inline_quotient and self.dialect is not LATEX)

    def product(self, left: Term, right: Term, follows_sign: bool = False) -> str:
        if follows_sign:
            first = self.operand(left, PRODUCT)
        elif self.is_open(left) or (self.binding(left) < PRODUCT and not _is_negative(left)):
            first = self.bracket(self(left))
        else:
            first = self(left)
        second = self.operand(right, PRODUCT)
        inline_quotient = is_op(right, "/") and self.dialect is not LATEX
        if inline_quotient or (is_op(right, "sum") and is_op(_edge(left, -1), "sum")):
            second = self.bracket(self(right))
        numeric = second[0].isdigit() or (
            first[-1].isdigit() and isinstance(_edge(left, -1), Num) and is_op(right, "/")
        )
        joint = self.dialect.forms["times" if numeric else "beside"]
        if self.dialect is LATEX and not numeric:
            joint = _latex_joint(first, second, is_op(_edge(left, -1), "/"))
        if self.dialect is UNICODE and not joint and not second.startswith("(") and _runs_together(first, second):
            joint = "·"
        return first + joint + second

    def quotient(self, top: Term, bottom: Term) -> str:
        if self.dialect is LATEX:
            above, below = (
                self.slashed(*p.args) if isinstance(p, Op) and p.op == "/" else self(p) for p in (top, bottom)
            )
            return rf"\frac{{{above}}}{{{below}}}"
        return self.slashed(top, bottom)

    def slashed(self, top: Term, bottom: Term) -> str:
        """On one line, as a fraction within a fraction is too."""
        if self.dialect is LATEX and isinstance(top, Op) and top.op == "/":
            return f"{self.bracket(self.slashed(*top.args))}/{self.operand(bottom, POWER)}"
        loose = (self.binding(top) < PRODUCT and not _is_negative(top)) or self.is_open(top)
        return f"{self.bracket(self(top)) if loose else self(top)}/{self.operand(bottom, POWER)}"

    def base(self, node: Term) -> str:
        text = self(node)
        raised = isinstance(node, Symbol) and any(mark in text for mark in "^²'")
        return self.bracket(text) if raised or self.binding(node) < ATOM or is_op(node, "sqrt", "E", "Var") else text

    def power(self, base: Term, exponent: str) -> str:
        if self.dialect is LATEX:
            return self.base(base) + (f"^{exponent}" if len(exponent) == 1 else f"^{{{exponent}}}")
        if self.dialect is UNICODE and re.fullmatch(r"[-−]?\d+", exponent):
            return self.base(base) + superscript(exponent)
        return self.base(base) + (f"^{exponent}" if exponent.isalnum() else f"^({exponent})")

    def summation(self, body: Term, index: Term) -> str:
        over = "" if self(index) == "i" and not is_op(body, "sum") else "_" + self(index)
        if self.dialect is PLAIN:
            return f"sum{over}({self(body)})"
        inline_quotient = is_op(body, "/") and self.dialect is UNICODE
        text = self.bracket(self(body)) if inline_quotient else self.operand(body, PRODUCT)
        return rf"\sum{over} {text}" if self.dialect is LATEX else f"Σ{to_unicode(over)}{text}"

    def derivative(self, body: Term, variable: Term) -> str:
        d = self.dialect.forms["partial"]
        operand = self.bracket(self(body)) if _is_negative(_edge(body, 0)) else self.operand(body, PRODUCT)
        above, after = (self(body), "") if isinstance(body, Symbol) else ("", " " + operand)
        if self.dialect is LATEX:
            return rf"\frac{{{d}{above}}}{{{d}{self(variable)}}}{after}"
        return f"{d}{above}/{d}{self(variable)}" + (after and " " + self.bracket(self(body)))

    def call(self, node: Op) -> str:
        name = self.notation.variance if node.op == "Var" else node.op
        if name == "chi2" and self.dialect is not PLAIN:
            return (r"\chi^2" if self.dialect is LATEX else "χ²") + self.bracket(self(node.args[0]))
        if self.dialect is LATEX and len(name) > 1:
            name = "\\" + name if name in ("ln", "exp", "det") else rf"\operatorname{{{name}}}"
        return name + self.bracket(", ".join(map(self, node.args)))


def _unsigned(node: Term) -> Term:
    """A number, or a product that begins with one, without its minus sign."""
    if isinstance(node, Op):
        return Op("*", (_unsigned(node.args[0]), node.args[1]))
    assert isinstance(node, Num)
    return Num(-node.value, node.text.removeprefix("-"))


def _runs_together(first: str, second: str) -> bool:
    """Whether two factors would read as one name, as SSx beside y does."""
    return bool(re.search(r"[A-Za-z]{2}$", first)) or (first[-1].isalpha() and first[-1].isascii() and second[0] == "S")


def _latex_joint(first: str, second: str, after_fraction: bool) -> str:
    """Two fractions need a dot between them, and a name of several letters a thin space."""
    if after_fraction and second.startswith(r"\frac"):
        return r" \cdot "
    named = re.search(r"\\mathit\{\w+\}$", first) and second[0] != "(" and not second.startswith(r"\left")
    return r"\, " if named or second.startswith(r"\mathit") else " "


class Filled(NamedTuple):
    """A formula with a rounded number in the place of each of its `operands`."""

    formula: Term
    numbers: Sequence[Num]


@remembered
def _printed(node: Term, dialect: Dialect, notation: Notation) -> str:
    return Printer(dialect, notation)(node)


@remembered
def _around_numbers(formula: Term, dialect: Dialect, notation: Notation, *negative: bool) -> str:
    """A format for the numbers' digits. Only their signs bear on brackets, so a class shares a few of these."""
    stand_ins = [Num(Fraction(-1 if sign else 1), "-" * sign + f"0@{i}@0") for i, sign in enumerate(negative)]
    text = Printer(dialect, notation)(substitute(formula, dict(zip(operands(formula), stand_ins, strict=True))))
    return re.sub(r"0@(\d+)@0", r"{\1}", text.replace("{", "{{").replace("}", "}}"))


def _spelt(node: Term | Filled, dialect: Dialect, notation: Notation) -> str:
    if isinstance(node, Num) and node.text:
        return _digits(node.text, dialect, notation)
    if isinstance(node, Term):
        return _printed(node, dialect, notation)
    form = _around_numbers(node.formula, dialect, notation, *[number.text[0] == "-" for number in node.numbers])
    return form.format(*[_digits(number.text.removeprefix("-"), dialect, notation) for number in node.numbers])


def latex(node: Term | Filled, notation: Notation = DEFAULT) -> str:
    return _spelt(node, LATEX, notation)


def unicode(node: Term, notation: Notation = DEFAULT) -> str:
    return _spelt(node, UNICODE, notation)


def plain(node: Term | Filled) -> str:
    """As a student types it. Of a line of numbers, this is what goes into a calculator."""
    return _spelt(node, PLAIN, DEFAULT)


def name_of(node: Term) -> str:
    """What an operand is known by, whichever formula it stands in: b1, e_6, sum(x^2)."""
    if not node.known_as:
        if isinstance(node, Symbol):
            name = node.name if node.index is None else _plain_letter(node, DEFAULT)
        else:
            name = plain(node).replace("_i", "")
        object.__setattr__(node, "known_as", name)
    return node.known_as
