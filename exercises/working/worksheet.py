"""Works through a question's steps as its student would, from what the sheet has told them so far."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isfinite

from derive.printing import name_of
from derive.term import Abs, Num, Symbol, Term, is_op, operands
from exercises.arithmetic.rounding import Rounding, rounded
from exercises.arithmetic.spans import Span, hull, loosened, point
from exercises.errors import InputError
from exercises.working import routes
from exercises.working.allowance import allowed, held, open_routes, right_range, rough_routes, telling_slips
from exercises.working.digits import Digits, given_decimals
from exercises.working.results import Calculation, Decision, WorkedPart
from exercises.working.steps import (
    Decide,
    Exhibit,
    Grid,
    OnSheet,
    Printout,
    State,
    Step,
    Totals,
    Use,
    Value,
    Work,
    values_in,
)
from exercises.working.study import Study
from exercises.working.tabulation import columns_of
from exercises.working.working_table import working_table

CLEAR = 0.04  # how far from its limit, in proportion, a statistic must be for no rounding to change the verdict
_PUNCTUATION = re.compile(r"[^A-Za-z0-9_]")


@dataclass
class Worksheet:
    study: Study
    parts: list[WorkedPart] = field(default_factory=list)
    asked: set[str] = field(default_factory=set)
    worked: set[str] = field(default_factory=set)
    earned: set[str] = field(default_factory=set)  # worked for a mark
    handed_over: dict[str, set[str]] = field(default_factory=dict)  # each given, with the answers it would give away
    under_way: list[str] = field(default_factory=list)

    @cached_property
    def digits(self) -> Digits:
        return Digits(self.study)

    @property
    def leaks(self) -> set[str]:
        """The givens that give an answer away. The question must be worked again without them."""
        return {name for name, sources in self.handed_over.items() if sources & self.asked}

    def run(self, id: str, number: str, steps: Iterable[Step]) -> WorkedPart:
        self.parts.append(part := WorkedPart(id, number))
        for step in steps:
            match step:
                case Work():
                    self.work(step)
                case Use():
                    self.obtain(step.terms)
                case State():
                    self.state(step)
                case Totals():
                    self.add_up(step.sums, step.marks)
                case Decide():
                    self.decide(step)
                case OnSheet():
                    self.show(step)
                case _:
                    part.items.append(step)
        return part

    def show(self, step: OnSheet) -> None:
        study, largest = self.study, dict[Term, Term]()
        for of_one_kind, values in _columns(step.exhibit):
            if column := [it for it in values if not study.hides(it.term)]:
                self.digits.columns.append(column)
            if column and of_one_kind:
                terms = [it.term for it in column]
                largest |= dict.fromkeys(terms, max(terms, key=lambda it: abs(float(study[it]))))
        for value in values_in(step.exhibit):
            if isinstance(value.term, Symbol) or value.leaving is not None or is_op(value.term, "matrix", "sum"):
                for operand in operands(value.term):
                    if operand not in (value.leaving or ()) and not study.hides(operand):
                        decimals = given_decimals(study, operand, largest.get(operand))
                        self.give(operand, {name_of(operand)}, max(decimals, value.decimals or 0))
            else:
                study.places(value.term)  # now, while data on which it is undefined can still be refused
        self.parts[-1].items.append(step)

    def give(self, operand: Term, gives_away: set[str], decimals: int) -> None:
        study, name = self.study, name_of(operand)
        study.known[name] = held(study, operand)
        if study.decimals.setdefault(name, decimals) < study.places(operand):
            printed = loosened(point(study[operand]), Rounding(study.decimals[name], 0))
            study.known[name] = hull([study.known[name], printed])
        self.handed_over[name] = gives_away
        if name in self.earned:  # a step on the way in an earlier part, which the sheet would now print
            self.asked.add(name)

    def work(self, step: Work) -> None:
        name = name_of(step.quantity)
        if step.unless_known and name in self.study.known:
            return
        if not step.unless_known:
            if step.marks and step.by is None and name in self.worked and name not in self.asked:
                self.parts[-1].repeats.append(name)
            self.asked.add(name)
        if name in self.under_way:
            raise InputError(
                f"{self.parts[-1].id} cannot be worked from what is given: it would need {name} to find {name}."
            )
        self.under_way.append(name)
        formula = step.by or self.route_to(step.quantity)
        self.obtain(operands(formula))
        self.under_way.pop()
        self.calculate(step, formula)

    def plan(self, goal: Term) -> routes.Plan | None:
        study = self.study
        return routes.plan(
            goal, frozenset(study.known), "raw" in study.shown, study.book, study.course.spelling.shortcut
        )

    def route_to(self, quantity: Term) -> Term:
        candidates = routes.routes(quantity, self.study.book)
        if len(candidates) > 1 and (plan := self.plan(quantity)) and (formula := plan[quantity]):
            return formula
        for formula in candidates:
            if not any(name_of(operand) in self.under_way for operand in operands(formula)):
                return formula
        raise InputError(
            f"{self.parts[-1].id} needs {name_of(quantity)}, which a later part asks for. Put that part first."
        )

    def obtain(self, needed: Sequence[Term]) -> None:
        """Work out whichever of these are near at hand or may not be told, and give the rest."""
        study = self.study
        if "raw" in study.shown:
            self.add_up([total for total in needed if routes.is_column_total(total) and not study.knows(total)], 1)
        for operand in needed:
            if study.knows(operand):
                continue
            if routes.is_datum(operand) and ("raw" in study.shown or operand.index == 0):  # type: ignore[attr-defined]
                study.known[name_of(operand)] = point(study[operand])
            elif study.hides(operand) or self.is_near(self.plan(operand)):
                assert isinstance(operand, Symbol)
                self.work(Work(operand, 1, field=operand.name, unless_known=True))
            else:
                sources = routes.sources(operand, study.book) - study.known.keys() | {name_of(operand)}
                self.give(operand, sources, given_decimals(study, operand))
                self.parts[-1].givens.append(operand)

    def is_near(self, plan: routes.Plan | None) -> bool:
        if plan is None or any(name_of(step) in self.under_way for step in plan):
            return False
        builds_on = {name_of(operand) for formula in plan.values() if formula for operand in operands(formula)}
        return self.study.from_scratch or len(plan) == 1 or bool(builds_on & self.worked)

    def is_in_reach(self, operand: Term) -> bool:
        return self.study.knows(operand) or self.plan(operand) is not None

    def calculate(self, step: Work, formula: Term) -> None:
        study, quantity, name = self.study, step.quantity, name_of(step.quantity)
        value = study.by_route(quantity, formula)
        self.digits.expect(self.parts[-1], formula, value)
        spans = open_routes(study, quantity, [formula, *step.also, *routes.routes(quantity, study.book)])
        rough = rough_routes(spans, value)
        spans = {route: span for route, span in spans.items() if route not in rough}
        if not isfinite((span := hull(spans.values())).high - span.low):
            study.require(False, "a divisor is too near zero")
            span = point(value)  # the usual rounding gets nowhere on these data, so only full precision is right
        follows = not self.worked.isdisjoint(map(name_of, operands(formula)))
        ticks = ("M",) * (step.marks - 1) + ("CA" if follows else "A",) * min(step.marks, 1)
        study.known[name] = loosened(span, study.course.rounding)
        self.worked.add(name)
        result = rounded(value, study.places(quantity))
        self.answer(step, result, ticks, step.field or name, formula, tuple(spans), rough)

    def state(self, step: State) -> None:
        study, name = self.study, name_of(step.quantity)
        if routes.is_column_total(step.quantity) and "raw" in study.shown:
            self.worked.add(name)
        result = rounded(
            study[step.quantity], study.decimals.get(name) or study.places(step.quantity), name in study.look_ups
        )
        study.known[name] = held(study, step.quantity)
        tick, label = ("RT", "critical") if name in study.look_ups else (step.tick, name)
        self.answer(step, result, (tick,) * step.marks, step.field or label)

    def answer(
        self,
        step: Work | State,
        result: Num,
        ticks: tuple[str, ...],
        label: str,
        formula: Term | None = None,
        ways: tuple[Term, ...] = (),
        rough: tuple[Term, ...] = (),
    ) -> None:
        """Enter a result that is now known, with its range and slips. A student's wrong value takes its place."""
        study, quantity, name, field = self.study, step.quantity, name_of(step.quantity), self.field(label, step.marks)
        wrong = study.mistaken.get(field, study.mistaken.get(name))
        if wrong is not None:
            study.values[name], study.known[name] = wrong, point(wrong)
        value = study[quantity]
        if not value and max(map(abs, study.known[name])) < 1e-9:
            study.known[name] = point(0)  # what is left of it is floating point's own error
        right = right_range(study, quantity, formula)
        if ticks and formula:
            self.earned.add(name)
        can_slip = ticks and (formula or name in study.look_ups)
        slips = telling_slips(study, quantity, formula or quantity, right, self.is_in_reach) if can_slip else ()
        found = Calculation(quantity, value, result, right, ticks, field, formula, None, ways, rough, slips, step.unit)
        self.parts[-1].items.append(found if wrong is None else replace(found, mistaken=True))

    def add_up(self, sums: Sequence[Term], marks: int) -> None:
        if not sums:
            return
        table, totals = working_table(self.study, sums, marks)
        self.parts[-1].items.append(table)
        for total in totals:
            self.study.known[name_of(total)] = held(self.study, total)
            self.worked.add(name_of(total))

    def decide(self, step: Decide) -> None:
        study = self.study
        self.obtain([*operands(step.statistic), *operands(step.limit)])
        statistic = Abs(step.statistic) if step.tail == "two" else step.statistic
        value, limit = study[statistic], study[step.limit] * (-1 if step.tail == "lower" else 1)
        beyond = value < limit if step.tail == "lower" else value > limit
        ours, theirs = (allowed(study, held(study, side)) for side in (statistic, step.limit))
        apart = not ours.meets(Span(-theirs.high, -theirs.low) if step.tail == "lower" else theirs)
        study.require(apart and abs(value - limit) > CLEAR * abs(limit), "a verdict is too near its limit")
        self.parts[-1].items.append(Decision(step, beyond, value, limit, self.field(step.field, step.marks)))

    def field(self, name: str, marks: int) -> str:
        """The answer table's column, as in 1.2.b1."""
        if not marks:
            return ""
        part = self.parts[-1]
        label = stem = f"{part.number}.{_PUNCTUATION.sub('', name)}"
        taken, count = {answer.field for answer in part.answers}, 1
        while label in taken:
            count += 1
            label = f"{stem}.{count}"
        return label


def _columns(exhibit: Exhibit) -> Iterator[tuple[bool, Iterable[Value]]]:
    """The values that it prints to common decimals, and whether they are of one kind."""
    if isinstance(exhibit, Grid) and exhibit.uniform:
        yield True, values_in(exhibit.rows)
    elif isinstance(exhibit, Grid):
        for heading, column in columns_of([*exhibit.rows, exhibit.foot], exhibit.head).items():
            yield isinstance(heading, Term), column.values()
    elif isinstance(exhibit, Printout):
        tables = (section for section in exhibit.sections if isinstance(section, list))
        yield from ((False, column.values()) for table in tables for column in columns_of(table).values())
