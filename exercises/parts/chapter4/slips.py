"""What students get wrong in diagnostics, with any number of predictors."""

from collections.abc import Iterator

from derive.formulas.multiple import k, p
from derive.printing import name_of
from derive.term import Term, operands, sqrt, substitute
from exercises.slips import slip
from exercises.working.study import Study

NOTICEABLE = 0.04  # below this leverage a wrong power of 1 - h is lost in the rounding


def _rooms(study: Study, formula: Term) -> list[Term]:
    """1 - h, if the formula has it."""
    return [1 - it for it in operands(formula) if name_of(it).startswith("h_") and study[it] > NOTICEABLE]


@slip("rstud", "tdel")
def leverage_without_root(study: Study, right: Term) -> Iterator[Term]:
    """the root of one minus the leverage was not taken"""
    for room in _rooms(study, right):
        yield from {substitute(right, {sqrt(room): room})} - {right}


@slip("D")
def cooks_without_square(study: Study, right: Term) -> Iterator[Term]:
    """one minus the leverage was not squared"""
    for room in _rooms(study, right):
        yield from {substitute(right, {room**2: room})} - {right}


@slip("D", "h_cut")
def intercept_not_counted(study: Study, right: Term) -> Iterator[Term]:
    """the intercept was not counted among the coefficients"""
    yield substitute(right, {p: k})
