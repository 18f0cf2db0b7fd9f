"""One question's data and story, the verified value of any term on them, and what its student knows so far."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from math import erfc, sqrt
from sys import intern
from types import ModuleType
from typing import Any, Literal, SupportsFloat, TypeVar

from derive import formulas
from derive.evaluate import evaluate
from derive.formulas import diagnostics, multiple, origin, simple
from derive.printing import name_of, plain
from derive.term import Op, Quantity, Symbol, Term, define, remembered, symbol
from exercises.arithmetic.distributions import TABLE_DECIMALS, Family, quantile, upper_tail
from exercises.arithmetic.rounding import exact_decimals, rounded
from exercises.arithmetic.spans import Span, hull, point
from exercises.course import Course
from exercises.errors import Unsuitable, VerificationError
from exercises.fitting.fit import Fit
from exercises.fitting.judge import Judge
from exercises.story import Story
from exercises.working.choices import Choices
from exercises.working.routes import is_datum
from exercises.working.sample import Sample
from exercises.working.statistics import FLOATS, judged, supplied, total_in

Named = TypeVar("Named", bound=Symbol)
LookUp = tuple[Family | Literal["Phi"], float, tuple[int, ...]]  # the table, the area to the right, and the df
_quantity: Callable[[str, str, Term], Quantity] = remembered(define)


@dataclass
class Study:
    sample: Sample
    course: Course
    choices: Choices
    parts: tuple[str, ...] = ()  # the ids of all the question's parts
    given: str = "raw"  # the form of data that the present part works from
    at: tuple[str, ...] = ()  # the predictors at the new point, if the lecturer has set them
    from_scratch: bool = False  # the lecturer chose that form, so whatever follows from it is worked and not given
    withheld: frozenset[str] = frozenset()  # asked for somewhere in the question, so never printed on the sheet
    mistaken: Mapping[str, Fraction] = field(default_factory=dict)  # a student's wrong values, by name or field

    shown: set[str] = field(default_factory=set)  # the forms on the sheet so far
    known: dict[str, Span] = field(default_factory=dict)  # each with the values that its student may hold for it
    decimals: dict[str, int] = field(default_factory=dict)  # that the sheet must print of each given
    settled: set[str] = field(default_factory=set)  # givens and their results, of which no more digits are known
    values: dict[str, Fraction] = field(default_factory=dict)
    look_ups: dict[str, LookUp] = field(default_factory=dict)
    shared_by: dict[str, int] = field(default_factory=dict)  # how many statements share each Bonferroni critical value
    point: tuple[Fraction, ...] = ()  # the predictors at index 0
    _checks: dict[str, float] = field(default_factory=dict)
    _defined: dict[str, Symbol] = field(default_factory=dict)
    _places: dict[str, int] = field(default_factory=dict)
    _in_full: set[str] = field(default_factory=set)

    @property
    def story(self) -> Story:
        return self.sample.story

    @property
    def fit(self) -> Fit:
        return self.sample.fit

    @property
    def judge(self) -> Judge:
        return self.sample.judge

    @cached_property
    def book(self) -> tuple[ModuleType, ...]:
        """The pages of formulas that hold for this model."""
        if not self.fit.design.intercept:
            return (origin, diagnostics)
        return (simple if self.fit.k == 1 else multiple, diagnostics)

    def __getitem__(self, term: Term) -> Fraction:
        """The exact value. Each operand has been confirmed by the second judge."""
        return self._operand(term) if isinstance(term, Symbol) else evaluate(term, self._operand)

    def by_route(self, quantity: Symbol, formula: Term) -> Fraction:
        """The quantity's value by this formula, which must be what the fit or any other formula makes it."""
        value, name = self[formula], name_of(quantity)
        if name not in self.values and (exact := self._supplied(quantity)) is not None:
            self.values[name] = exact
        other = self.values.get(name, value)
        if not self.mistaken and other != value and abs(value - other) * 10**30 > abs(value) + 1:
            raise VerificationError(f"{plain(formula)} is {float(value):.10g}, but {name} is {float(other):.10g}.")
        self._confirm(name, value, self._second_opinion(quantity))
        self.values[name] = value
        return value

    def check(self, term: Term) -> float:
        """The term as the second judge has it, from which to make the check of a new quantity."""
        return float(evaluate(term, self._second_opinion, FLOATS))

    def named(self, names: str) -> list[Symbol]:
        """This model's own quantities of these names, as in "SSE MSE"."""
        return [formulas.symbols(*self.book)[name] for name in names.split()]

    def knows(self, term: Term) -> bool:
        return name_of(term) in self.known

    def hides(self, term: Term) -> bool:
        return name_of(term) in self.withheld

    def withhold(self, *terms: Term) -> None:
        """Blanks for what a part is about to ask for. They would be found anyway, but by working the question twice."""
        self.withheld |= set(map(name_of, terms))

    def require(self, condition: object, otherwise: str) -> None:
        """Have the data drawn again unless this holds. Data that are fixed must be made the best of."""
        if not condition and not self.sample.fixed:
            raise Unsuitable(otherwise)

    def define(self, name: str, tex: str, formula: Term, check: SupportsFloat) -> Quantity:
        """A quantity that is not in the book, with its value by another route, from `judge`."""
        return self._register(_quantity(intern(name), intern(tex), formula), float(check))

    def measure(self, name: str, tex: str, of: Callable[[Any], Any], in_full: bool = False) -> Symbol:
        """A statistic with no formula in the memo. Both judges are asked `of`, as in `lambda fit: fit.C[1][1]`."""
        value = Fraction(of(self.fit))
        own = self._register(symbol(name, tex), float(of(self.judge)), value)
        self._confirm(own.name, value, self._checks[own.name])
        self.values.setdefault(own.name, value)
        if in_full:
            self._in_full.add(own.name)
        return own

    def let(self, name: str, tex: str, value: Fraction | int) -> Symbol:
        """A number that the question itself lays down, and must print."""
        own = self._register(symbol(name, tex), float(value), Fraction(value))
        self.values[own.name], self.known[own.name] = Fraction(value), point(value)
        self._in_full.add(own.name)
        return own

    def critical(self, family: Family, area: float, *df: int) -> Symbol:
        """The value with this area to its right, as the paper's table prints it."""
        if 0 in df:
            raise ZeroDivisionError("no degrees of freedom")
        area = float(f"{area:.12g}")
        exact = quantile(family, area, *df)
        if abs(upper_tail(family, exact, *df) / area - 1) > 1e-7:
            raise VerificationError(f"The {family} quantile for {area:g} on {df} does not give that area back.")
        value = self.table_value(family, area, *df)
        named = f"{1 - area if self.course.spelling.cumulative else area:.4g}"
        degrees = f";{','.join(map(str, df))}" if df else ""
        label = named.replace(".", "{,}") if self.course.spelling.decimal_mark == "," else named
        tex = {"chi2": r"\chi^2"}.get(family, family) + f"({label}{degrees.replace(';', '; ').replace(',', ', ')})"
        own = symbol(f"{family}({named}{degrees})", tex)
        self.values[own.name], self._checks[own.name] = value, float(value)
        self.known[own.name] = hull([point(value), point(exact)])  # software is as good as the table
        self.look_ups[own.name] = (family, area, df)
        if self.course.tables:
            self._places[own.name] = TABLE_DECIMALS[family]
        return own

    def normal_area(self, z: Fraction) -> Symbol:
        """Φ(z), as the paper's table prints it."""
        area = upper_tail("z", -float(z))
        self._confirm("Φ", Fraction(area), erfc(-float(z) / sqrt(2)) / 2)
        own = self.let("Phi", r"\Phi(z)", rounded(Fraction(area), 4).value)
        self.known[own.name] = hull([point(self[own]), point(area)])
        self.look_ups[own.name], self._places[own.name] = ("Phi", area, ()), 4
        return own

    def table_value(self, family: Family, area: float, *df: int) -> Fraction:
        exact = Fraction(quantile(family, area, *df))
        return rounded(exact, TABLE_DECIMALS[family]).value if self.course.tables else exact

    def places(self, term: Term) -> int:
        """The decimals that a term is usually printed to. Data and their totals are printed in full."""
        name = name_of(term)
        if name not in self._places or (self.mistaken and name not in self.look_ups):
            value = self[term]
            in_full = is_datum(term) or name in self._in_full or name.startswith("sum(")
            self._places[name] = max(self.course.rounding.places(value), (in_full and exact_decimals(value)) or 0)
        return self._places[name]

    def print_to(self, decimals: Mapping[str, int]) -> None:
        """From now on these are the `places` of the terms so named."""
        self._places |= decimals
        self.settled |= decimals.keys()

    def _register(self, named: Named, check: float, value: Fraction | None = None) -> Named:
        """Two things that a question calls by one name are told apart by a prime."""
        name = named.name
        while name in self._defined and (
            self._defined[name] != replace(named, name=name) or value not in (None, self.values.get(name))
        ):
            name += "'"
        own = named if name == named.name else replace(named, name=name)
        self._defined[name], self._checks[name] = own, check
        return own

    def _operand(self, node: Term) -> Fraction:
        name = name_of(node)
        if (value := self.values.get(name)) is None:
            value = self._work_out(node)
            self._confirm(name, value, self._second_opinion(node))
            self.values[name] = value
        return value

    def _supplied(self, node: Symbol) -> Fraction | None:
        value = None if node.name in self._defined else supplied(self.fit, node, self.point)
        return Fraction(value) if isinstance(value, int) else value

    def _work_out(self, node: Term) -> Fraction:
        if isinstance(node, Op):
            return total_in(self.fit, name_of(node)) or sum(self.column(node.args[0]), Fraction(0))
        assert isinstance(node, Symbol)
        if (value := self._supplied(node)) is not None:
            return value
        # The model's own page has the last word on a name, as MSE's divisor depends on it.
        own = node if node.name in self._defined else formulas.symbols(*self.book).get(node.name, node).at(node.index)
        assert isinstance(own, Quantity), f"{node.name} has no value"
        return self[own.definition]

    def column(self, body: Term) -> list[Fraction]:
        """A term with a running index, row by row."""

        def in_row(row: int, operand: Term) -> Fraction:
            if not isinstance(operand, Symbol) or operand.index != "i":
                return self._operand(operand)
            if operand.name not in columns:
                held = supplied(self.fit, operand, self.point)
                columns[operand.name] = held or self.column(operand.definition)  # type: ignore[attr-defined]
            return columns[operand.name][row]

        columns: dict[str, list[Fraction]] = {}
        return [evaluate(body, lambda operand: in_row(row, operand)) for row in range(self.fit.n)]  # noqa: B023

    def _second_opinion(self, node: Term) -> float:
        name = name_of(node)
        if name not in self._checks:
            check = judged(self.judge, node, self.point, self._second_opinion)
            if check is None:
                raise VerificationError(f"Nothing recomputes {name} by another route.")
            self._checks[name] = check
        return self._checks[name]

    def _confirm(self, name: str, value: Fraction, check: float) -> None:
        if self.mistaken:
            return  # a student's error is being followed through on purpose
        # A value that cancels to nothing keeps the floating-point error of the data's own scale.
        noise = 1e-12 * (1 + self._scale) ** (2 if value == 0 else 1)
        if not abs(float(value) - check) <= 10 * self.judge.tolerance * abs(check) + noise:
            raise VerificationError(f"{name} is {float(value):.10g} by its formula but {check:.10g} by QR.")

    @cached_property
    def _scale(self) -> float:
        return float(self.judge.yty**0.5)
