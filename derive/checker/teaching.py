"""Why a line is wrong, and why a true line may be true only by luck."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from derive.checker.mends import mend_of, screen
from derive.checker.questions import Ground, Outcome, Question, question
from derive.checker.slips import (
    Case,
    cancel_inside_sum,
    cancels_across_lines,
    chain_rule_dropped,
    cross_term_factor,
    slip_in,
    sum_of_products,
)
from derive.checker.variants import freed, has_op, names_in, rewritten_relation
from derive.formulas import multiple, simple
from derive.models import GENERAL, model_of
from derive.proof import Prose
from derive.reader import OWN
from derive.structure import MOMENTS, factors_of, product, subterms
from derive.term import Eq, Num, Op, Quantity, Term, is_op, substitute

_FITTED = frozenset(
    [simple.b0, simple.b1, simple.xbar, simple.ybar, multiple.b]
)  # whose formulas make cross terms vanish


@dataclass(frozen=True)
class Lesson:
    notes: tuple[Prose, ...] = ()
    slip: str | None = None


def diagnosis(outcome: Outcome, before: Op | None, ground: Ground) -> Lesson:
    asked = outcome.question
    is_free = asked.relation != question(outcome.link, ground).relation

    def recast(link: Op) -> Question:
        relation = question(rewritten_relation(link, freed) if is_free else link, ground).relation
        return replace(asked, relation=relation)

    passes = screen(asked)
    mend = mend_of(outcome, recast, model_of(outcome.link) is GENERAL) if outcome.link.op == "=" else None
    case = Case(outcome.link, before, mend, lambda link: passes(new := recast(link)) and new.is_proved())
    slip = slip_in(case)
    if slip and case.mended_by("symbol", "sign", "split") and slip not in (chain_rule_dropped, sum_of_products):
        mend = None  # it would make the line true, but leave the slip unexplained
    notes = [*([slip.words] if slip else []), *([mend.said] if mend else [])]
    left = outcome.link.args[0]
    if not notes and outcome.link.op == "=" and isinstance(left, Quantity) and not left.name.startswith(OWN):
        notes.append(("Recall that ", Eq(left, left.definition), "."))
    return Lesson(tuple(notes), slip and slip.id)


def _cross_terms(side: Term) -> Iterator[Term]:
    for part in subterms(side):
        if isinstance(part, Op) and part.op in ("+", "-"):
            yield from (arg for arg in part.args if not is_op(arg, "+", "-") and has_op(arg, "sum", "Cov", "T"))


def luck(outcome: Outcome, before: Op | None, ground: Ground) -> Lesson | None:
    """A term that is zero hides a wrong coefficient, which shows when the fit's formulas are not used."""
    link = outcome.link
    if cancels_across_lines(link, before):
        return Lesson(("The line is true, but only by luck.", cancel_inside_sum.words), cancel_inside_sum.id)
    if link.op != "=" or outcome.question.premises:
        return None
    if len(ground.stationary) == 1 and names_in(link) & {"b0", "b1"} and not has_op(link, "partial", *MOMENTS):
        if not question(rewritten_relation(link, freed), ground, ground.stationary).is_proved():
            return Lesson(("This is true of the fitted line, but it does not follow from the one derivative so far.",))

    def is_algebra(relation: Term) -> bool:
        return isinstance(relation, Op) and question(relation, ground, unknowns=_FITTED).is_proved()

    passes = None
    for addend in dict.fromkeys(addend for side in link.args for addend in _cross_terms(side)):
        passes = passes or screen(outcome.question)
        if not passes(question(Eq(addend, 0), ground)) or is_algebra(link):
            continue
        first, *rest = factors_of(addend)
        bare = product(rest) if isinstance(first, Num) else addend
        for right in (product([Num(2), *factors_of(bare)]), -addend, -2 * bare, bare):  # type: ignore[arg-type]
            if is_algebra(substitute(link, {addend: right})):
                is_cross = bare == addend and right != -addend
                said = (
                    "The line is true, but only by luck: ",
                    addend,
                    " should be ",
                    right,
                    ", and the slip does no harm only because that term is zero.",
                )
                return Lesson((said, cross_term_factor.words), cross_term_factor.id) if is_cross else Lesson((said,))
    return None
