"""What a marker should accept for an answer, and which wrong values have a name."""

from collections.abc import Callable, Iterable
from math import isfinite

from derive.printing import name_of
from derive.term import Term, operands
from exercises.arithmetic.spans import Span, accepted, loosened, point, span_of
from exercises.slips import slips_for
from exercises.working.results import Slipped
from exercises.working.study import Study

BY_HAND = 40  # rows; with more, t nears z and n - 1 nears n, and no data could tell such slips from right work


def held(study: Study, term: Term) -> Span:
    """What the student may have for a term, whether or not the memo has worked out its operands."""
    known, rounding = study.known, study.course.rounding
    return span_of(term, lambda it: known.get(name_of(it)) or loosened(point(study[it]), rounding), rounding)


def allowed(study: Study, span: Span) -> Span:
    return accepted(span, study.course.final_rounding, study.course.rounding)


def open_routes(study: Study, formulas: Iterable[Term], goal: str) -> dict[Term, Span]:
    """What each route that is open to the student can give. A mean is always open to one who has its total."""

    def is_at_hand(name: str) -> bool:
        return name != goal and (name in study.known or f"sum({name.removesuffix('bar')})" in study.known)

    return {it: held(study, it) for it in dict.fromkeys(formulas) if all(map(is_at_hand, map(name_of, operands(it))))}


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
