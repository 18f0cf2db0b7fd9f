"""R's model formulas, read into a tree. Nothing in a formula is ever run."""

import re
from collections import deque
from dataclasses import dataclass
from functools import cached_property
from typing import NoReturn

from exercises import limits
from exercises.errors import InputError

NAME = r"(?:[^\W\d]|\.(?!\d))[\w.]*"
_TOKEN = re.compile(
    rf"""\s*(?: (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?) | (?P<word>{NAME})
          | (?P<quoted>`(?:[^`]|``)+`|"[^"]+"|'[^']+'|“[^”]+”|‘[^’]+’) | (?P<sign>\*\*|\S) )""",
    re.VERBOSE,
)
_SPELLINGS = {"**": "^", "−": "-", "–": "-", "×": "*", "∼": "~", "˜": "~"}
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, ":": 3, "^": 5}
_UNARY = 4


@dataclass(frozen=True)
class Node:
    """`kind` is name, number, dot, call, option, (, neg, or a binary operator."""

    kind: str
    word: str = ""
    args: tuple["Node", ...] = ()

    @cached_property
    def height(self) -> int:
        return max((arg.height + 1 for arg in self.args), default=0)

    def spelt(self, quote: bool = False) -> str:
        """Spaced as R prints it. Only what is to be read again needs its odd names quoted."""
        args = [arg.spelt(quote) for arg in self.args]
        match self.kind:
            case "name":
                return quoted(self.word) if quote else self.word
            case "number" | "dot":
                return self.word
            case "call" | "(":
                return f"{self.word}({', '.join(args)})"
            case "option":
                return f"{self.word} = {args[0]}"
            case "neg":
                return f"-{args[0]}"
        return (f" {self.kind} " if self.kind in "+-*" else self.kind).join(args)

    def names(self) -> list[str]:
        return [self.word] if self.kind == "name" else [name for arg in self.args for name in arg.names()]


def quoted(name: str) -> str:
    """A column's name as a formula spells it."""
    return name if re.fullmatch(NAME, name) and name != "." else f"`{name.replace('`', '``')}`"


class _Reader:
    def __init__(self, formula: str) -> None:
        self.tokens = deque((str(m.lastgroup), m[str(m.lastgroup)]) for m in _TOKEN.finditer(formula.strip()))

    def peek(self) -> str:
        """The next token, if it is a sign."""
        kind, text = self.tokens[0] if self.tokens else ("", "")
        return _SPELLINGS.get(text, text) if kind == "sign" else ""

    def take(self, sign: str) -> bool:
        found = self.peek() == sign
        if found:
            self.tokens.popleft()
        return found

    def fail(self, wanted: str) -> NoReturn:
        found = f'"{self.tokens[0][1]}"' if self.tokens else "the end"
        raise InputError(f"{wanted} should come before {found}. Write it as in y ~ x1 + I(x1^2) + `odd name`.")

    def expression(self, depth: int, binding: int = 1) -> Node:
        limits.NESTING.check(depth, "it")
        node = self.operand(depth + 1)
        while (strength := _BINDING.get(sign := self.peek(), 0)) >= binding:
            self.tokens.popleft()
            node = Node(sign, args=(node, self.expression(depth + 1, strength + (sign != "^"))))
            limits.NESTING.check(node.height, "it")
        return node

    def operand(self, depth: int) -> Node:
        if self.take("-"):
            return Node("neg", args=(self.expression(depth, _UNARY),))
        if self.take("+"):
            return self.expression(depth, _UNARY)
        if self.take("("):
            return self.closed(Node("(", args=(self.expression(depth),)))
        if not self.tokens or self.peek():
            self.fail("a name")
        kind, text = self.tokens.popleft()
        if kind == "quoted":
            return Node("name", text[1:-1].replace("``", "`"))
        if kind == "number" or text == ".":
            return Node("dot" if text == "." else kind, text)
        if not self.take("("):
            return Node("name", text)
        args = [self.argument(depth)]
        while self.take(","):
            args.append(self.argument(depth))
        return self.closed(Node("call", text, tuple(args)))

    def argument(self, depth: int) -> Node:
        node = self.expression(depth)
        return Node("option", node.word, (self.expression(depth),)) if node.kind == "name" and self.take("=") else node

    def closed(self, node: Node) -> Node:
        if not self.take(")"):
            self.fail('a closing ")"')
        return node


def parse(formula: str) -> tuple[Node, Node]:
    """The two sides of the tilde."""
    reader = _Reader(formula)
    response = reader.expression(0)
    if not reader.take("~"):
        reader.fail('a "~"')
    predictors = reader.expression(0)
    if reader.tokens:
        reader.fail('a "+"')
    return response, predictors
