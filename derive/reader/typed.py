"""Text that remembers, through every rewriting, where each of its characters was typed."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

Pieces: TypeAlias = Sequence[str | int]  # new text, and the numbers of the groups to keep
Rule: TypeAlias = tuple[str, str | Pieces | Callable[[re.Match[str]], str | Pieces]]


class Unreadable(ValueError):
    """What was expected, and how many characters into the line."""

    def __init__(self, place: int, expected: str) -> None:
        super().__init__(expected)
        self.place, self.expected = place, expected


@dataclass(frozen=True)
class Typed:
    text: str
    places: tuple[int, ...]  # one for each character, and one for the end

    @staticmethod
    def of(text: str) -> Typed:
        return Typed(text, tuple(range(len(text) + 1)))

    def rewritten(self, *rules: Rule) -> Typed:
        typed = self
        for rule in rules:
            typed = typed._rewritten(rule)
        return typed

    def _rewritten(self, rule: Rule) -> Typed:
        pattern, replacement = rule
        text, done = "", 0
        places: list[int] = []
        for match in re.finditer(pattern, self.text):
            text += self.text[done : match.start()]
            places += self.places[done : match.start()]
            pieces = replacement(match) if callable(replacement) else replacement
            for piece in [pieces] if isinstance(pieces, str) else pieces:
                if isinstance(piece, str):
                    text += piece
                    places += [self.places[match.start()]] * len(piece)
                elif match[piece]:
                    text += match[piece]
                    places += self.places[slice(*match.span(piece))]
            done = match.end()
        return Typed(text + self.text[done:], (*places, *self.places[done:])) if done or text else self
