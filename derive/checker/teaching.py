"""Why a line is wrong, and why a true line may be true only by luck."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from derive.checker import slips
from derive.checker.mends import mend_of, screen
from derive.checker.questions import Ground, Outcome, Question, question
from derive.checker.slips import Case, cancels_across_lines, slip_in
from derive.checker.variants import freed, has_op, names_in, rewritten_relation
from derive.formulas import multiple, simple
from derive.models import GENERAL, model_of
from derive.proof import Prose, say
from derive.reader import OWN
from derive.structure import MOMENTS, factors_of, product, subterms
from derive.term import Eq, Num, Op, Quantity, Term, is_op, substitute, term

_FITTED = frozenset([simple.b0, simple.b1, simple.xbar, simple.ybar, multiple.b])  # their formulas make terms vanish
_HARMLESS = (
    "The line is true, but only by luck: {} should be {}, and the slip does no harm only because that term is 0."
)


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
    if (
        slip
        and case.mended_by("symbol", "sign", "split")
        and slip not in (slips.chain_rule_dropped, slips.sum_of_products)
    ):
        mend = None  # it would make the line true, but leave the slip unexplained
    notes = [*([slip.words] if slip else []), *([mend.said] if mend else [])]
    left = outcome.link.args[0]
    if not notes and outcome.link.op == "=" and isinstance(left, Quantity) and not left.name.startswith(OWN):
        notes.append(say("Recall that {}.", Eq(left, left.definition)))
    return Lesson(tuple(notes), slip.id if slip else None)


def _cross_terms(side: Term) -> Iterator[Term]:
    for part in subterms(side):
        if isinstance(part, Op) and part.op in ("+", "-"):
            yield from (arg for arg in part.args if not is_op(arg, "+", "-") and has_op(arg, "sum", "Cov", "T"))


def _hidden_coefficient(outcome: Outcome, ground: Ground) -> Lesson | None:
    """A term that is zero hides a wrong coefficient, which shows when the fit's formulas are not used."""

    def is_algebra(relation: Term) -> bool:
        return isinstance(relation, Op) and question(relation, ground, unknowns=_FITTED).is_proved()

    addends = list(dict.fromkeys(addend for side in outcome.link.args for addend in _cross_terms(side)))
    passes = screen(outcome.question) if addends else None
    zeros = [addend for addend in addends if passes and passes(question(Eq(addend, 0), ground))]
    for addend in zeros if zeros and not is_algebra(outcome.link) else ():
        first, *rest = factors_of(addend)
        bare = rest if isinstance(first, Num) else [first, *rest]
        doubled = product([term(2), *bare])
        for right in (doubled, -addend, -doubled, product(bare)):
            if is_algebra(substitute(outcome.link, {addend: right})):
                said, slip = say(_HARMLESS, addend, right), slips.cross_term_factor
                return Lesson((said, slip.words), slip.id) if right == doubled else Lesson((said,))
    return None


def luck(outcome: Outcome, before: Op | None, ground: Ground) -> Lesson | None:
    link, slip = outcome.link, slips.cancel_inside_sum
    if cancels_across_lines(link, before):
        return Lesson(("The line is true, but only by luck.", slip.words), slip.id)
    if link.op != "=" or outcome.question.premises:
        return None
    is_half_solved = (
        len(ground.stationary) == 1 and names_in(link) & {"b0", "b1"} and not has_op(link, "partial", *MOMENTS)
    )
    if is_half_solved and not question(rewritten_relation(link, freed), ground, ground.stationary).is_proved():
        return Lesson(("This is true of the fitted line, but it does not follow from the one derivative so far.",))
    return _hidden_coefficient(outcome, ground)
