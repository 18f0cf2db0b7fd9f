"""What the checker found, as plain data."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from derive.notation import Notation
from derive.printing import latex, unicode
from derive.proof import Prose
from derive.term import Term

Judgement: TypeAlias = Literal["proved", "refuted", "undecided", "unreadable"]
Basis: TypeAlias = Literal["identity", "definition", "premise", "premises", "wrong line"]
Progress: TypeAlias = Literal["reached", "jumped", "not reached"]


@dataclass(frozen=True)
class Formula:
    text: str
    tex: str


Sentence: TypeAlias = tuple[str | Formula, ...]


def formula(node: Term, notation: Notation) -> Formula:
    return Formula(unicode(node, notation), latex(node, notation))


def sentence(prose: Prose, notation: Notation) -> Sentence:
    parts = (prose,) if isinstance(prose, str) else prose
    return tuple(part if isinstance(part, str) else formula(part, notation) for part in parts)


def in_words(*sentences: Sentence) -> str:
    return " ".join("".join(part if isinstance(part, str) else part.text for part in parts) for parts in sentences)


@dataclass(frozen=True)
class Example:
    """Numbers on which a line fails, or, with no numbers, why it can have no value."""

    said: Sentence
    n: int | None = None
    values: tuple[tuple[str, str], ...] = ()  # ("x", "(0, 1, 2)")
    left: str | None = None
    right: str | None = None

    @property
    def text(self) -> str:
        return in_words(self.said)

    def to_json(self) -> dict[str, Any]:
        return {"n": self.n, "values": dict(self.values), "left": self.left, "right": self.right, "text": self.text}


@dataclass(frozen=True)
class Line:
    line: int  # its number in the text, from 1
    typed: str
    verdict: Judgement
    readings: tuple[Formula, ...] = ()  # more than one only where they get different verdicts
    basis: Basis | None = None  # of a proved line: what it is, or what it follows from
    counterexample: Example | None = None
    notes: tuple[Sentence, ...] = ()
    slip: str | None = None  # the id of a well-known slip
    lucky: bool = False  # true, though the step to it is not sound
    column: int | None = None  # of an unreadable line, from 1

    @property
    def reading(self) -> str:
        return "   or   ".join(reading.text for reading in self.readings)

    @property
    def latex(self) -> str:
        return r" \quad\text{or}\quad ".join(reading.tex for reading in self.readings)

    @property
    def advice(self) -> str:
        return in_words(*self.notes)

    def to_json(self) -> dict[str, Any]:
        keys = ("line", "reading", "verdict", "latex", "basis", "advice", "slip", "lucky", "column")
        example = self.counterexample and self.counterexample.to_json()
        readings = [reading.text for reading in self.readings]
        return {key: getattr(self, key) for key in keys} | {"counterexample": example, "readings": readings}


@dataclass(frozen=True)
class Report:
    lines: tuple[Line, ...]  # those that hold mathematics
    goal: Progress | None = None
    goal_note: Sentence = ()
    next_step: Sentence = ()

    @property
    def first_wrong(self) -> int | None:
        return next((line.line for line in self.lines if line.verdict == "refuted"), None)

    @property
    def hint(self) -> str | None:
        return in_words(self.next_step) or None

    @property
    def passed(self) -> bool:
        proved = bool(self.lines) and all(line.verdict == "proved" for line in self.lines)
        return proved and self.goal in (None, "reached")

    def to_json(self) -> dict[str, Any]:
        lines = [line.to_json() for line in self.lines]
        found = {"lines": lines, "first_wrong": self.first_wrong, "goal": self.goal, "hint": self.hint}
        return found | {"goal_note": in_words(self.goal_note) or None, "passed": self.passed}
