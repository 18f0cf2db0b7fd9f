"""Judge one link of a chain, taking care not to refute what the student may have meant otherwise."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derive.checker.criterion import as_criterion, as_solved, judge_derivative
from derive.checker.laws import judge_law
from derive.checker.premises import UNSURE_OF_INTERCEPT, doubt
from derive.checker.questions import PROVED, UNDECIDED, Ground, Outcome, ask, question
from derive.checker.variants import ORIGIN, has_op, names_in
from derive.decide import Verdict
from derive.formulas.multiple import C, X, p
from derive.formulas.simple import n
from derive.models import GENERAL
from derive.one_predictor import ONE_PREDICTOR
from derive.proof import say
from derive.reader import OWN, is_free
from derive.structure import is_random, letters, subterms
from derive.term import Eq, Num, Op, Symbol, Term, op, tr

LARGEST_COUNT = 12  # a larger number, or a decimal, has been worked out from data
_GENERIC = {OWN + letter for letter in "abcdkuvwzABDUVWXZ"}  # the letters by which a student may mean "anything"
_UNDEFINED = "I do not know what {} stands for. Define it with “let”, or state what you know of it with “assume”."


def _counted(node: Term, ground: Ground) -> Term:
    """X has full rank, and the rank of a projection is its trace."""
    match node:
        case Op("rank", (inner,)) if inner in (X, X.T, X.T * X, C):
            return p
        case Op("rank", (inner,)) if question(Eq(inner * inner, inner), ground).is_proved():
            return tr(inner)
        case Op(name, args):
            return Op(name, tuple(_counted(arg, ground) for arg in args))
    return node


def _judged(link: Op, chain: Sequence[Term], ground: Ground) -> Outcome:
    if link.op == "~":
        return judge_law(link, ground)
    if has_op(link, "rank"):
        counted = op(link.op, *(_counted(side, ground) for side in link.args))
        return Outcome(link, UNDECIDED, question(link, ground)) if has_op(counted, "rank") else ask(counted, ground)
    if any(has_op(side, "partial") for side in chain):
        return judge_derivative(link, chain, ground)
    outcome = ask(link, ground)
    if outcome.verdict.status == "proved" or outcome.verdict.misfit:
        return outcome
    return as_criterion(outcome, chain, ground) or as_solved(outcome, ground) or outcome


def _strangers(link: Op, ground: Ground) -> Iterator[Symbol]:
    """Undefined letters, to which the student may have given a meaning that makes the line true."""
    left, right = (names_in(*letters(side)) for side in link.args)
    for symbol in sorted(filter(is_free, letters(link)), key=lambda symbol: symbol.name):
        is_constant = symbol.index is None and symbol.name[-1] in "abc" and bool(left & right & _GENERIC)
        is_anything = symbol.name in _GENERIC and (is_constant or symbol.name in left & right)
        if not is_anything and symbol.name not in ground.declared:
            yield symbol


def _zero_divisor(link: Op, ground: Ground) -> Term | None:
    divisors = (part.args[-1] for part in subterms(link) if isinstance(part, Op) and part.op in ("/", "inv"))
    return next((divisor for divisor in divisors if question(Eq(divisor, 0), ground).is_proved()), None)


def _is_numerical(link: Op) -> bool:
    numbers = [part for part in subterms(link.args[1]) if isinstance(part, Num)]
    is_large = any(number.text or number.value > LARGEST_COUNT for number in numbers)
    return is_large and is_random(link.args[0]) and not letters(link.args[1])


def _holds_for_one_predictor(outcome: Outcome, ground: Ground) -> bool:
    found = outcome.verdict.counterexample
    if found is None or found.n < 4 or outcome.question.model is not GENERAL or names_in(outcome.link) & {"p", "k"}:
        return False
    return question(outcome.link, replace(ground, model=ONE_PREDICTOR)).is_proved()


def _fairly(link: Op, chain: Sequence[Term], ground: Ground) -> Outcome:
    outcome = _judged(link, chain, ground)
    undecided = replace(outcome, verdict=UNDECIDED)
    if outcome.verdict.status == "proved" or outcome.note:
        return outcome
    if not ground.each and link.op != "=" and (link in outcome.question.model.conditions or link.args[0] == n):
        return replace(outcome, verdict=PROVED, basis="premise")  # n > 2 says which data are meant
    if not ground.each and _is_numerical(link):
        return replace(undecided, note="This seems to be about particular data. I check only what holds for all data.")
    if stranger := next(_strangers(link, ground), None):
        return replace(undecided, note=say(_UNDEFINED, stranger))
    if outcome.verdict.misfit and link.op not in ("=", "!=") and not ask(Eq(*link.args), ground).verdict.misfit:
        return replace(undecided, note="I compare only numbers: put a' before each side, and a after it.")
    if _holds_for_one_predictor(outcome, ground):
        return replace(undecided, note="This holds for one predictor only. Add “when k = 1” if you mean that.")
    if outcome == undecided and (divisor := _zero_divisor(link, ground)):
        return replace(outcome, verdict=Verdict("refuted"), note=say("It divides by {}, which is always 0.", divisor))
    return outcome


def judge(link: Op, chain: Sequence[Term], ground: Ground) -> Outcome:
    """`chain` is every side of the chain that the link stands in."""
    outcome = _fairly(link, chain, ground)
    if ground.every_pair and outcome.verdict.status == "proved":
        outcome = _fairly(link, chain, replace(ground, rows=(("j", "i"),)))
    note = doubt(outcome, ground)
    if ground.may_lack_intercept and not note:
        other = _fairly(link, chain, replace(ground, model=ORIGIN))
        if other.verdict.status != outcome.verdict.status:
            note = UNSURE_OF_INTERCEPT
    return replace(outcome, verdict=UNDECIDED, note=note) if note else outcome
