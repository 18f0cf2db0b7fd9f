"""A question's marking scheme as plain data: how each answer comes from earlier ones, rightly or by a slip."""

from dataclasses import astuple
from functools import lru_cache
from math import isfinite

from derive.printing import name_of
from derive.term import Num, Op, Term, operands
from exercises.arithmetic.spans import loosened, point
from exercises.key.file import Record
from exercises.paper.question import WorkedQuestion
from exercises.working.allowance import possible
from exercises.working.results import Calculation, Decision
from exercises.working.routes import Book, routes
from exercises.working.study import Study
from exercises.writing.prompts import options, prompts
from exercises.writing.typesetter import Typesetter


def scheme(question: WorkedQuestion) -> Record:
    """`known` has, for each name that the steps use, all that right work may hold for it."""
    study, setter = question.study, Typesetter(question.study)
    items = [item for part in question.parts for item in part.items if isinstance(item, (Calculation, Decision))]
    upper_limits = {it.step.limit for it in items if isinstance(it, Decision) and it.step.tail == "upper"}
    steps = [
        _decision(item, setter) if isinstance(item, Decision) else _calculation(item, setter, upper_limits)
        for item in items
        if item.field or isinstance(item, Calculation)
    ]
    prompted = {field: it for part in question.parts for field, it in prompts(part, setter).items()}
    steps = [step | {"prompt": prompted[step["field"]]} if "field" in step else step for step in steps]
    used = {name_of(operand): operand for item in items for term in _terms(item) for operand in operands(term)}
    course = study.course
    return {
        "rounding": {"working": astuple(course.rounding), "final": astuple(course.final_rounding)},
        "decimal_mark": course.decimal_mark,
        "known": {name: _span(study, operand) for name, operand in used.items()},
        "steps": steps,
    }


def _terms(item: Calculation | Decision) -> tuple[Term, ...]:
    if isinstance(item, Decision):
        return item.step.statistic, item.step.limit
    return item.quantity, *item.routes, *item.rough, *(slip.formula for slip in item.slips)


def _span(study: Study, operand: Term) -> float | list[float]:
    span = study.known.get(name_of(operand))
    if span is None or not isfinite(span.high):
        span = loosened(point(study[operand]), study.course.rounding)
    return span.low if span.low == span.high else list(span)


@lru_cache(maxsize=4096)
def _formula(term: Term) -> object:
    """A number, a name, or an operation and its arguments in a list."""
    if isinstance(term, Num):
        return int(term.value) if term.value.denominator == 1 else float(term.value)
    return [term.op, *map(_formula, term.args)] if isinstance(term, Op) and term.op != "sum" else name_of(term)


def _calculation(item: Calculation, setter: Typesetter, upper_limits: set[Term]) -> Record:
    study, name = setter.study, name_of(item.quantity)
    is_symmetric = name in study.look_ups and study.look_ups[name][0] in ("t", "z")
    step = {
        "name": name,
        "field": item.field,
        "marks": len(item.ticks) if item.field else 0,
        "label": setter.tex(item.quantity),
        "formula": item.formula and item.field and setter.tex(item.formula),
        "unit": item.unit,
        "routes": list(map(_formula, item.routes)),
        "rough": list(map(_formula, item.rough)),
        "slips": [{"id": slip.id, "cause": slip.cause, "formula": _formula(slip.formula)} for slip in item.slips],
        "implies": item.formula and _implied(name, item.formula, study.book),
        "possible": possible(study, item.quantity, item.formula),
        "unsigned": is_symmetric and item.quantity not in upper_limits,
    }
    return {key: value for key, value in step.items() if value}


@lru_cache(maxsize=4096)
def _implied(name: str, formula: Term, book: Book) -> dict[str, object]:
    """What it can stand in for: one who has found s may use s² wherever the memo has MSE."""
    return {
        name_of(operand): _formula(route)
        for operand in operands(formula)
        for route in routes(operand, book)
        if list(map(name_of, operands(route))) == [name] and name_of(route) != name_of(operand)
    }


def _decision(item: Decision, setter: Typesetter) -> Record:
    step = item.step
    return {
        "field": item.field,
        "marks": step.marks,
        "label": setter.tex(step.statistic),
        "statistic": _formula(step.statistic),
        "limit": _formula(step.limit),
        "tail": step.tail,
        "verdicts": step.verdicts,
        "options": options(item),
    }
