"""Turns words, terms and values into the inlines of a Document, in the course's notation."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from string import ascii_lowercase

from derive.notation import Notation
from derive.printing import Filled, latex, name_of
from derive.term import Num, Symbol, Term, is_op, operands, substitute
from exercises.arithmetic.rounding import is_exact, rounded
from exercises.story import Variable
from exercises.working.sample import letter
from exercises.working.steps import Cell, Value, Words
from exercises.working.study import Study
from exercises.working.tabulation import columns_of, common_decimals
from exercises.writing.prose import BOOK, compose, listed
from render.document import Math, Rich


@lru_cache(maxsize=16)
def spelling_for(notation: Notation, is_line: bool) -> Notation:
    """One object for a class, so that each formula is printed once."""
    return replace(notation, symbols=(("R2", "r^2"), *notation.symbols)) if is_line else notation


@dataclass
class Typesetter:
    study: Study
    on_sheet: bool = False
    blanks: dict[str, str] = field(default_factory=dict)  # the letter that stands in for each hidden value
    filled_in: set[str] = field(default_factory=set)  # the blanks that the memo has answered
    found_in: dict[str, str] = field(default_factory=dict)  # the number of the part that first works each out

    @cached_property
    def notation(self) -> Notation:
        return spelling_for(self.study.course.spelling, self.study.fit.k == 1 and self.study.fit.design.intercept)

    @cached_property
    def names(self) -> dict[str, object]:
        story, (response, *predictors) = self.study.story, self.study.sample.variables
        comma = Math(r";\ " if self.notation.decimal_mark == "," else r",\ ")
        words = {"case": story.case, "cases": story.cases, "comma": comma, "fit": self.study.fit}
        return {**BOOK, "response": response, "predictor": predictors[0], "predictors": predictors, **words}

    def tex(self, term: Term | Filled) -> str:
        return latex(term, self.notation)

    def words(self, text: str, names: dict[str, object]) -> Rich:
        return compose(text, self.names | names, self.as_text, self.as_math, self.notation.decimal_mark)

    def as_text(self, content: object) -> Rich:
        match content:
            case str():
                return (content,)
            case Num() if content.text:
                return (self.digits(content),)
            case Term():
                return (Math(self.tex(content)),)
            case Words():
                return self.words(content.text, content.names)
            case Variable():
                return (Math(self.tex(letter(content.name))) if content.is_letter else content.name,)
            case Value() if content.leaving is None and not is_op(content.term, "matrix"):
                return (self.blank(content) or self.digits(self.number(content)) + with_space(content.unit),)
            case list() | tuple():
                return listed([self.as_text(item) for item in content])
            case int() | float() | Fraction():
                return (self.digits(self.plain_number(content)),)
        return (Math(self.as_math(content)),)

    def as_math(self, content: object) -> str:
        match content:
            case Value():
                return rf"\text{{{blank}}}" if (blank := self.blank(content)) else self.tex(self.filled(content))
            case Term():
                return self.tex(content)
            case int() | float() | Fraction():
                return self.tex(self.plain_number(content))
            case Math():
                return content.tex
            case list() | tuple():
                return ", ".join(map(self.as_math, content))
        raise TypeError(f"{content!r} cannot stand in mathematics")

    def plain_number(self, number: float | Fraction) -> Num:
        return self.study.course.rounding(Fraction(repr(number)) if isinstance(number, float) else number)

    def digits(self, number: Num) -> str:
        return number.text.replace("-", "−").replace(".", self.notation.decimal_mark)

    def blank(self, value: Value) -> str:
        if not (self.on_sheet and self.study.hides(value.term)):
            return ""
        count = len(self.blanks)
        return self.blanks.setdefault(name_of(value.term), f"({ascii_lowercase[count % 26] * (count // 26 + 1)})")

    def decimals(self, value: Value) -> int:
        """A given is printed with all the digits that any line of the memo needed of it."""
        needed = self.study.decimals.get(name_of(value.term)) if self.on_sheet else None
        return needed or (self.study.places(value.term) if value.decimals is None else value.decimals)

    def number(self, value: Value) -> Num:
        return rounded(self.study[value.term], self.decimals(value))

    def filled(self, value: Value) -> Term:
        if value.leaving is None and not is_op(value.term, "matrix"):
            return self.number(value)
        numbers: dict[Term, Term] = {}
        for operand in operands(value.term):
            if operand not in (value.leaving or ()):
                blank = self.blank(one := Value(operand, decimals=value.decimals))
                numbers[operand] = Symbol(blank, rf"\text{{{blank}}}") if blank else self.number(one)
        return substitute(value.term, numbers)

    def columns(self, rows: Sequence[Sequence[Cell]], head: Sequence[Cell] = ()) -> list[list[Cell]]:
        """The rows with all values under one heading to the same decimals, so that their points line up."""
        table = [list(row) for row in rows]
        for column in columns_of(table, head).values():
            shown = {at: it for at, it in column.items() if not (self.on_sheet and self.study.hides(it.term))}
            numbers = [(self.study[value.term], self.decimals(value)) for value in shown.values()]
            decimals = common_decimals(numbers) if numbers else 0
            for ((i, j), cell), (value, own) in zip(shown.items(), numbers, strict=True):
                is_all_known = (
                    not self.on_sheet and name_of(cell.term) in self.study.settled and not is_exact(value, own)
                )
                table[i][j] = rounded(value, own if is_all_known else decimals, pad=True)
        return table


def with_space(unit: str) -> str:
    return unit if unit in ("", "%", "°") else "\u00a0" + unit
