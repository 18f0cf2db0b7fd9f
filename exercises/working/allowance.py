"""What a marker should accept for an answer, and which wrong values have a name."""

import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from math import isfinite

from derive.formulas.rearranged import rearrangements
from derive.printing import name_of
from derive.term import Symbol, Term, is_op, operands
from exercises.arithmetic.spans import Span, accepted, hull, loosened, point, span_of
from exercises.slips import slips_for
from exercises.working.results import Slipped
from exercises.working.study import Study

BY_HAND = 40  # rows; with more, t nears z and n - 1 nears n, and no data could tell such slips from right work
# What each kind of statistic can be, whatever the data. A name may go on, as h_6 and SSR(x2|x1) do.
_POSSIBLE = {
    r"R2_adj|R2_pred|adjusted_r2": (None, 1),
    r"r\d*|rho": (-1, 1),
    r"R2|(partial_)?r2|h|tolerance\d*|Phi": (0, 1),
    r"DW": (0, 4),
    r"VIF\d*": (1, None),
    r"SS(x\d*|y|[A-Z]+)|MS[A-Z]+|PRESS|s[xy]?|s2|se|sd|var|sigma2?|F\d*|D|df[A-Z]*|n|abs": (0, None),
}


def held(study: Study, term: Term) -> Span:
    """What the student may have for a term, whether or not the memo has worked out its operands."""
    known, rounding = study.known, study.course.rounding
    return span_of(term, lambda it: known.get(name_of(it)) or loosened(point(study[it]), rounding), rounding)


def allowed(study: Study, span: Span) -> Span:
    return accepted(span, study.course.final_rounding, study.course.rounding)


def possible(study: Study, quantity: Term, formula: Term | None) -> tuple[int | None, int | None] | None:
    """The least and the most that it can be, whatever the data."""
    name, value = name_of(quantity), float(study[quantity])
    for least, most in _bounds(name):
        if (least is None or least <= value) and (most is None or value <= most):
            return least, most
    is_positive = name in study.look_ups or (formula is not None and is_op(formula, "sqrt", "abs"))
    return (0, None) if is_positive and value >= 0 else None


@lru_cache(maxsize=4096)
def _bounds(name: str) -> list[tuple[int | None, int | None]]:
    return [bounds for pattern, bounds in _POSSIBLE.items() if re.fullmatch(rf"({pattern})([_(].*)?'*", name)]


def right_range(study: Study, quantity: Term, formula: Term | None) -> Span:
    low, high = hull([allowed(study, study.known[name_of(quantity)]), point(study[quantity])])
    least, most = possible(study, quantity, formula) or (None, None)
    return Span(low if least is None else max(low, float(least)), high if most is None else min(high, float(most)))


def open_routes(study: Study, quantity: Symbol, formulas: Iterable[Term]) -> dict[Term, Span]:
    """What each route that is open to the student can give. A mean is always open to one who has its total."""
    goal, known = name_of(quantity), study.known

    def is_open(formula: Term) -> bool:
        names = map(name_of, operands(formula))
        return all(it != goal and (it in known or f"sum({it.removesuffix('bar')})" in known) for it in names)

    spans = {it: held(study, it) for it in dict.fromkeys(formulas) if is_open(it)}
    listed = set(map(name_of, spans))
    for way in filter(is_open, rearrangements(quantity.name, quantity.index, study.book[0])):
        if name_of(way) not in listed and (span := held(study, way)).meets(
            _about(study[quantity])
        ):  # a root has one sign
            spans[way] = span
    return spans


def _about(value: Fraction) -> Span:
    return Span(*sorted(float(value) * (1 + slack) for slack in (-1e-12, 1e-12)))


def rough_routes(spans: Mapping[Term, Span], value: Fraction) -> tuple[Term, ...]:
    """Those that lose the third digit where the memo's own, the first, does far better: Σxy - n x̄ ȳ on years."""
    widths = {route: high - low for route, (low, high) in spans.items()}
    most = max(4 * next(iter(widths.values()), 0.0), abs(float(value)) / 100)
    return tuple(route for route, width in widths.items() if width > most)


def telling_slips(
    study: Study, quantity: Term, formula: Term, right: Span, is_in_reach: Callable[[Term], bool]
) -> tuple[Slipped, ...]:
    """Those that this student could make. Generated data must let each be told from right work."""
    found = []
    for slip in () if study.mistaken else slips_for(study, quantity):
        for wrong in slip.wrong(study, formula):
            if not all(map(is_in_reach, operands(wrong))) or not isfinite((span := held(study, wrong)).high):
                continue
            value, span = study.check(wrong), allowed(study, span)
            if not span.meets(right):
                found.append(Slipped(slip.id, slip.cause, wrong, value, span))
            elif abs(value - study.check(quantity)) > 1e-9 * (1e-3 + abs(value)):
                study.require(study.fit.n > BY_HAND, f"the slip {slip.id} cannot be told from the right answer")
    return tuple(found)
