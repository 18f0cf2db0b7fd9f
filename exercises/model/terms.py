"""What a formula means for a table's columns: its response and terms, in R's order."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from exercises import limits
from exercises.errors import InputError, did_you_mean
from exercises.model.syntax import Node, parse, quoted

Terms: TypeAlias = list[frozenset[Node]]
_ROUNDED = ("log", "ln", "log10", "log2", "sqrt", "exp")
FUNCTIONS = ("I", *_ROUNDED, "abs")
FACTORS = ("factor", "as.factor")


@dataclass(frozen=True)
class Model:
    response: Node
    terms: tuple[tuple[Node, ...], ...]  # each the variables that it multiplies
    intercept: bool

    @property
    def variables(self) -> tuple[str, ...]:
        """The columns that the predictors are made from."""
        return tuple(dict.fromkeys(name for term in self.terms for node in term for name in _columns(node)))

    @property
    def noise(self) -> Fraction:
        """The share of a sum of squares that rounding to 50 digits can explain; none if nothing is rounded."""
        nodes = (self.response, *(node for term in self.terms for node in term))
        return Fraction(any(map(_is_rounded, nodes)), 10**80)

    def spelt(self) -> str:
        terms = " + ".join(":".join(node.spelt(quote=True) for node in term) for term in self.terms)
        return f"{self.response.spelt(quote=True)} ~ {terms or 1}{'' if self.intercept else ' - 1'}"


def _is_rounded(node: Node) -> bool:
    if node.kind == "/" or (node.kind == "^" and not node.args[1].word.isdigit()):
        return True
    return (node.kind == "call" and node.word in _ROUNDED) or any(map(_is_rounded, node.args))


def _columns(node: Node) -> list[str]:
    return (node.args[0] if node.word == "poly" and node.args else node).names()


def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def column_named(name: str, names: Sequence[str]) -> str:
    """Letter case and spaces matter only where they tell two columns apart."""
    found = [name] if name in names else [other for other in names if folded(other) == folded(name)]
    if len(found) > 1:
        raise InputError(f'"{name}" could be "{found[0]}" or "{found[1]}". Type it as the data do.')
    if not found:
        raise InputError(f'there is no column "{name}". {did_you_mean(name, names)}')
    return found[0]


def _arithmetic(node: Node, names: Sequence[str]) -> Node:
    """Checked, with each column spelt as the data spell it."""
    if node.kind == "name":
        return Node("name", column_named(node.word, names))
    if node.kind in ("dot", "option", ":") or (node.kind == "call" and node.word in (*FACTORS, "poly")):
        raise InputError(f'"{node.spelt()}" is not arithmetic. Use + - * / ^ and {", ".join(FUNCTIONS)} there.')
    if node.kind == "call" and node.word not in FUNCTIONS:
        known = (*FUNCTIONS, *FACTORS, "poly")
        raise InputError(f'there is no function "{node.word}". {did_you_mean(node.word, known)}')
    if node.kind == "call" and len(node.args) > 1:
        raise InputError(f'"{node.spelt()}" should have one thing in its brackets.')
    return replace(node, args=tuple(_arithmetic(arg, names) for arg in node.args))


def _power(node: Node) -> int:
    if node.kind != "number" or not re.fullmatch("[1-9][0-9]?", node.word):
        raise InputError(f'the power "{node.spelt()}" should be a whole number from 1 to 99.')
    return int(node.word)


def _polynomial(node: Node, names: Sequence[str]) -> Node:
    x, *rest = node.args
    raw = [arg for arg in rest if arg.spelt().upper() in ("RAW = TRUE", "RAW = T")]
    degrees = [arg.args[0] if (arg.kind, arg.word) == ("option", "degree") else arg for arg in rest if arg not in raw]
    if len(raw) != 1 or len(degrees) != 1:
        raise InputError(f"only plain powers are fitted. Write poly({x.spelt()}, 2, raw = TRUE), with your degree.")
    _power(degrees[0])
    return replace(node, args=(_arithmetic(x, names), degrees[0], raw[0]))


def _variable(node: Node, names: Sequence[str]) -> Node:
    if node.kind == "call" and node.word == "poly":
        return _polynomial(node, names)
    if node.kind == "call" and node.word in FACTORS and len(node.args) == 1:
        node = replace(node, args=(_arithmetic(node.args[0], names),))
    else:
        node = _arithmetic(node, names)
    if not node.names():
        raise InputError(f'"{node.spelt()}" uses no column of the data.')
    return node


def _distinct(terms: Iterable[frozenset[Node]]) -> Terms:
    found = list(dict.fromkeys(terms))
    limits.PREDICTORS.check(len(found) // 4, "it")  # leaves room for terms that a later minus removes
    return found


def _crossed(left: Terms, right: Terms) -> Terms:
    return _distinct(a | b for a in left for b in right)


class _Expansion:
    def __init__(self, names: Sequence[str], response: Node) -> None:
        self.names = names
        self.rest = [Node("name", name) for name in names if name not in response.names()]
        self.intercept = True
        self.order: dict[Node, int] = {}

    def singly(self, variables: Iterable[Node]) -> Terms:
        terms = [frozenset([node]) for node in variables]
        for (node,) in terms:
            self.order.setdefault(node, len(self.order))
        return terms

    def terms(self, node: Node, adding: bool = True) -> Terms:
        match node.kind:
            case "number" if node.word in ("0", "1"):
                self.intercept = adding == (node.word == "1")
                return []
            case "dot":
                return self.singly(self.rest)
            case "name" | "call" | "number":
                return self.singly([_variable(node, self.names)])
            case "(":
                return self.terms(node.args[0], adding)
            case "neg":
                self.terms(node.args[0], not adding)
                return []
            case "^":
                return self.powered(node, self.terms(node.args[0], adding))
        left, right = self.terms(node.args[0], adding), self.terms(node.args[1], adding != (node.kind == "-"))
        if node.kind in "*:/" and not (left and right):
            raise InputError(f"for arithmetic, write I({node.spelt()}).")
        match node.kind:
            case "+":
                return _distinct(left + right)
            case "-":
                return [term for term in left if term not in right]
            case ":":
                return _crossed(left, right)
            case "*":
                return _distinct(left + right + _crossed(left, right))
        return _distinct(left + _crossed([frozenset().union(*left)], right))  # a/b nests b in a

    def powered(self, node: Node, base: Terms) -> Terms:
        if len(base) < 2:  # R would read x^2 as x, which nobody means
            raise InputError(f"for a power, write I({node.spelt()}).")
        terms = base
        for _ in range(min(_power(node.args[1]), len(base)) - 1):
            terms = _crossed(base, terms)
        return terms


def _read(formula: str, names: Sequence[str]) -> Model:
    left, right = parse(formula)
    response = _arithmetic(left, names)
    if not response.names():
        raise InputError('the response, before the "~", should be a column of the data.')
    expansion = _Expansion(names, response)
    terms = sorted(expansion.terms(right), key=len)
    if frozenset([response]) in terms:
        raise InputError(f'"{response.spelt()}" is on both sides. Take it out of the predictors.')
    if not terms and not expansion.intercept:
        raise InputError("nothing is left to fit. Add a predictor.")
    limits.PREDICTORS.check(len(terms), "it")
    ordered = tuple(tuple(sorted(term, key=expansion.order.__getitem__)) for term in terms)
    return Model(response, ordered, expansion.intercept)


def _with_quotes(formula: str, names: Sequence[str]) -> str:
    """Backquotes put round odd names, since a shell makes them hard to type."""
    odd = sorted((name for name in names if name and quoted(name) != name), key=len, reverse=True)
    pattern = rf"(?<![\w.])(?:{'|'.join(map(re.escape, odd))})(?![\w.])|(`[^`]*`)"
    return re.sub(pattern, lambda m: m[1] or quoted(m[0]), formula, flags=re.IGNORECASE) if odd else formula


@lru_cache(maxsize=256)
def read_model(formula: str, names: tuple[str, ...]) -> Model:
    """`names` are the data's columns."""
    limits.FORMULA.check(len(formula), "The model")
    try:
        try:
            return _read(formula, names)
        except InputError:
            return _read(_with_quotes(formula, names), names)
    except InputError as error:
        raise InputError(f'In the model "{formula[:200]}{"..." * (len(formula) > 200)}", {error}') from None
