"""Simulated students, who work in exact fractions and really round at each step. They share no code with the ranges."""

import re
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from random import Random

from derive.evaluate import EXACT, evaluate
from derive.printing import name_of
from derive.term import Op
from exercises.arithmetic.distributions import quantile
from exercises.paper.question import WorkedQuestion
from exercises.working.results import Calculation, Decision
from exercises.working.steps import OnSheet

_DIGITS = Context(prec=80, rounding=ROUND_HALF_UP)


def to_places(value, decimals, significant=0):
    number = _DIGITS.divide(value.numerator, value.denominator)
    places = max(decimals, significant - 1 - number.adjusted()) if number and significant else decimals
    return _DIGITS.quantize(number, Decimal(1).scaleb(-min(places, 25)))


def is_absurd(name, value):
    """What a student should see cannot be, or would make the rest of the question trivial."""
    if re.match(r"(r\d*|rho)(_|$)", name):
        return abs(value) >= 1
    if re.match(r"(R2|h)(_|$)", name):
        return value >= 1 or (value <= 0 and "adj" not in name)
    if name.startswith("VIF"):
        return value <= 1
    return value <= 0 and bool(re.match(r"SS(?!x\d*[xy])|MS|PRESS|s2?(_|$)|se|F|D_|var", name))


def calculations(question):
    return [it for part in question.parts for it in part.answers if isinstance(it, Calculation)]


@dataclass
class Student:
    """`errors` has, by field, a wrong formula or a factor. Each step takes any route and any permitted rounding."""

    question: WorkedQuestion
    dice: Random
    errors: dict = field(default_factory=dict)
    held: dict = field(default_factory=dict)
    in_full: dict = field(default_factory=dict)
    absurd: bool = False  # an error led to an impossible value

    def kept(self, value):
        decimals = self.question.study.course.decimals
        extra = self.dice.choice([0, 0, 0, 1, 2, None])
        return value if extra is None else Fraction(to_places(value, decimals + extra, decimals + extra))

    def written(self, value):
        extra = self.dice.choice([0, 0, 1, 2, 4])
        return to_places(value, 2 + extra, min(3, self.question.study.course.decimals) + extra)

    def value_of(self, operand):
        study, name = self.question.study, name_of(operand)
        if name not in self.held:
            value, look_up = study[operand], study.look_ups.get(name)
            if look_up and look_up[0] != "Phi" and self.dice.random() < 0.5:
                value = Fraction(quantile(look_up[0], look_up[1], *look_up[2]))  # from software, not the table
            elif name in study.decimals:
                value = Fraction(to_places(value, study.decimals[name]))  # as the sheet prints it
            elif name in ("xbar", "ybar"):
                value = self.kept(value)
            self.held[name] = value
        return self.held[name]

    def worked(self, formula):
        """In one go on the calculator, or writing down some of its parts on the way."""
        if not isinstance(formula, Op) or formula.op == "sum":
            return evaluate(formula, self.value_of)
        jots = (
            isinstance(it, Op) and it.op not in ("sum", "neg", "abs") and self.dice.random() < 0.5
            for it in formula.args
        )
        parts = map(self.worked, formula.args)
        return EXACT[formula.op](
            *(self.kept(it) if is_jotted else it for it, is_jotted in zip(parts, jots, strict=True))
        )

    def calculate(self, step):
        error, name = self.errors.get(step.field, 1), name_of(step.quantity)
        formula = self.dice.choice(step.routes or [step.quantity]) if isinstance(error, int | Fraction) else error
        value = self.worked(formula) * (error if isinstance(error, int | Fraction) else 1)
        self.held[name], self.in_full[name] = self.kept(value) if step.routes else value, value
        self.absurd |= bool(self.errors) and is_absurd(name, value)
        return f"{self.written(self.dice.choice([value, self.held[name]])):f}"

    def decide(self, step):
        statistic, limit = (evaluate(side, self.value_of) for side in (step.statistic, step.limit))
        beyond = {"two": abs(statistic), "upper": statistic, "lower": -statistic}[step.tail] > limit
        return self.dice.choice([step.verdicts[not beyond], str(int(beyond))])

    def keep_more(self, decimals):
        """Where the sheet asks for more decimals in the estimates."""
        for name in filter(re.compile(r"b\d+").fullmatch, self.in_full):
            self.held[name] = Fraction(to_places(self.in_full[name], max(decimals, 4), 4))

    def answers(self):
        found = {}
        for item in (item for part in self.question.parts for item in part.items):
            if isinstance(item, OnSheet) and getattr(item.exhibit, "text", "").startswith("Keep at least"):
                self.keep_more(item.exhibit.names["decimals"])
            try:
                if isinstance(item, Calculation | Decision):
                    found[item.field] = self.decide(item.step) if isinstance(item, Decision) else self.calculate(item)
            except (ValueError, ArithmeticError):  # the root of a negative number
                self.absurd = True
        return found


def lost(marks):
    return {mark.field: mark for mark in marks if mark.marks < mark.out_of}
