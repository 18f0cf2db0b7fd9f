"""Parse one side of a relation, within the stated limits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import accumulate
from typing import Any, TypeAlias

import lark
from lark.lexer import Lexer

from derive.reader.tokens import CLOSING, ENDS_OPERAND, OPENING, Token, depths
from derive.reader.typed import Unreadable

MAX_NESTING = 12
_INSTEAD = {
    "≈": "= in place of ≈, since only exact steps are checked",
    "±": "one sign in place of ±: square both sides, or give each case a line with “if”",
}
_CLOSERS = {"RPAR": ")", "RSQB": "]", "RBRACE": "}", "RBAR": "|"}


@dataclass(frozen=True)
class Branch:
    rule: str
    children: tuple[Tree, ...]


Tree: TypeAlias = Branch | Token


class _Cut(Lexer):
    """Hands lark the tokens, which are already cut."""

    def __init__(self, *_: object) -> None:
        pass

    def lex(self, tokens: Sequence[Token]) -> Iterator[lark.Token]:  # type: ignore[override]
        return (lark.Token(token.kind, token) for token in tokens)


def _branch(rule: str, children: list[Any]) -> Branch:
    return Branch(str(rule), tuple(child.value if isinstance(child, lark.Token) else child for child in children))


@cache
def _parser() -> lark.Lark:
    grammar = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    return lark.Lark(grammar, start="sum", parser="lalr", lexer=_Cut)


def _frozen(node: Any) -> Any:
    return _branch(node.data, [*map(_frozen, node.children)]) if isinstance(node, lark.Tree) else node


def first_token(tree: Tree) -> Token:
    return tree if isinstance(tree, Token) else first_token(tree.children[0])


def _expected(found: Token | None, before: Sequence[Token]) -> str:
    if found and found.kind in ("WORD", "COMMAND"):
        return f"mathematics or a remark in brackets, but {found.text} is not a name that I know"
    if found and found.kind == "ODD":
        return _INSTEAD.get(found.text, "a sign that I know")
    if not before or before[-1].kind not in (*ENDS_OPERAND, "PARTIAL"):
        return "a number, a letter or an opening bracket"
    unclosed: list[str] = []
    for token in before:
        unclosed = (
            [*unclosed, token.kind] if token.kind in OPENING else unclosed[: -1 if token.kind in CLOSING else None]
        )
    return f"a closing {_CLOSERS['R' + unclosed[-1][1:]]}" if unclosed else "an operator or a term"


def parse(tokens: Sequence[Token], end: int) -> Branch:
    """`end` is the place to blame if the tokens stop too soon."""
    operators = accumulate(token.kind in ("FRAC", "PREFIX", "POWER", "PRIME") for token in tokens)
    for token, depth, count in zip(tokens, depths(tokens), operators, strict=True):
        if depth > MAX_NESTING or count > 5 * MAX_NESTING:
            raise Unreadable(token.place, f"at most {MAX_NESTING} levels of brackets and {5 * MAX_NESTING} operations")
    try:
        tree: Branch = _frozen(_parser().parse(tokens))
    except lark.UnexpectedToken as error:
        found = None if error.token.type == "$END" else error.token.value
        before = tokens[: tokens.index(found)] if found else tokens
        raise Unreadable(found.place if found else end, _expected(found, before)) from None
    return tree
