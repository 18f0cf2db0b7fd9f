"""Judge one link of a chain, taking care not to refute what the student may have meant otherwise."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derive.checker.criterion import as_criterion, as_own_fit, as_solved, judge_derivative
from derive.checker.laws import judge_law
from derive.checker.premises import UNSURE_OF_INTERCEPT, doubt
from derive.checker.questions import PROVED, UNDECIDED, ZERO, Ground, Outcome, ask, question
from derive.checker.variants import ORIGIN, has_op, names_in
from derive.decide import Verdict
from derive.formulas.multiple import C, X, p
from derive.formulas.simple import SSx, n, xbar, ybar, yhat
from derive.models import GENERAL
from derive.one_predictor import ONE_PREDICTOR
from derive.proof import say
from derive.reader import OWN, is_free
from derive.structure import letters, subterms
from derive.term import Abs, Eq, Le, Num, Op, Symbol, Term, op, tr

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
    if own := as_own_fit(link, ground):
        return own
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


def _numerical(link: Op) -> str:
    """What to say of a line that seems to have been worked out from particular data."""
    left, right = link.args[0], link.args[-1]
    numbers = [part for part in subterms(link) if isinstance(part, Num)]
    decimals = [number for number in numbers if number.text]
    if not letters(link):
        places = len(right.text.partition(".")[2]) if isinstance(right, Num) else 0
        is_rounded = places and not ask(Le(Abs(left - right) * 2 * 10**places, 1), Ground()).verdict.counterexample
        return "This is right to the digits shown, but I accept only exact steps." if is_rounded else ""
    is_large = bool(decimals) or any(number.value > LARGEST_COUNT for number in numbers)
    is_value = not letters(right) and (is_large or (left in (n, xbar, ybar, SSx) and right != ZERO))
    is_line = left == yhat and bool(decimals) and names_in(right) <= {"x"}
    return "This seems to be about particular data. I check only what holds for all data." * (is_value or is_line)


def _is_condition(link: Op, outcome: Outcome, ground: Ground) -> bool:
    """n > 2 says which data are meant."""
    left, right = link.args[0], link.args[-1]
    is_size = left == n and link.op in (">", ">=") and names_in(right) <= {"p", "k", OWN + "p", OWN + "k"}
    is_size = is_size and all(it.value < 5 for it in subterms(right) if isinstance(it, Num))
    is_open = not (ground.each or ground.wording.concludes or names_in(link) & names_in(*ground.assumed))
    return is_open and (is_size or link in outcome.question.model.conditions)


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
    if _is_condition(link, outcome, ground):
        return replace(outcome, verdict=PROVED, basis="premise")
    if not ground.each and link.op == "=" and (note := _numerical(link)):
        return replace(undecided, note=note)
    if link.op == "!=" and outcome.verdict.counterexample and not question(Eq(*link.args), ground).is_proved():
        return replace(undecided, note="The two sides are equal for some data, though not for all.")
    if ground.null and not ground.assumed and question(link, replace(ground, assumed=ground.null)).is_proved():
        return replace(undecided, note="This holds only if H0 is true. Put “under H0” before it.")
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
    if ground.wording.every_pair and outcome.verdict.status == "proved":
        outcome = _fairly(link, chain, replace(ground, rows=(("j", "i"),)))
    note = doubt(outcome, ground)
    if ground.may_lack_intercept and not note:
        other = _fairly(link, chain, replace(ground, model=ORIGIN))
        if other.verdict.status != outcome.verdict.status:
            note = UNSURE_OF_INTERCEPT
    return replace(outcome, verdict=UNDECIDED, note=note) if note else outcome
