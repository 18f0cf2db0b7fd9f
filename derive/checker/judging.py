"""Judge one link of a chain: as an identity, as a premise, or as what follows from the premises."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from derive import budget
from derive.checker.laws import UNDECIDED, judge_law
from derive.checker.report import Basis
from derive.checker.variants import (
    ESTIMATE_OF,
    ORIGIN,
    PARAMETER_OF,
    WRITTEN_OUT,
    as_exponentials,
    fitted,
    freed,
    has_op,
    names_in,
    needs_writing_out,
    rewritten,
    rewritten_relation,
    through_origin,
    written_out,
)
from derive.decide import Verdict, _proof, follows
from derive.formulas import matrix, multiple, simple
from derive.formulas.multiple import X
from derive.formulas.simple import n, sigma
from derive.models import GENERAL, SIMPLE, Model, model_of
from derive.proof import Prose
from derive.reader.vocabulary import OWN
from derive.structure import MOMENTS, Undecided, is_square, letters, rows_of, subterms
from derive.term import Eq, Op, Partial, Quantity, Symbol, Term, define, is_op, ln, op, sqrt, term, tr

ZERO = term(0)
_GENERIC = {OWN + letter for letter in "abcdkuvwzABDUVWXZ"}  # letters for which a student may mean "anything"


@dataclass(frozen=True)
class Ground:
    """What a line may rest on."""

    each: bool = False
    model: Model | None = None  # where it is not the one that the line's symbols are of
    assumed: tuple[Op, ...] = ()
    stationary: tuple[Op, ...] = ()  # derivatives of the criterion, set to zero
    declared: frozenset[str] = frozenset()  # free letters that the student has said are free


@dataclass(frozen=True)
class Question:
    """A relation in the very form that is put to the two judges."""

    relation: Op
    model: Model
    premises: tuple[Op, ...] = ()
    unknowns: frozenset[Symbol] = frozenset()

    def answer(self) -> Verdict:
        return UNDECIDED if budget.is_spent() else follows(self.relation, self.premises, self.model, self.unknowns)

    def is_proved(self) -> bool:
        """Without looking for a counterexample."""
        try:
            unknowns = sorted(self.unknowns, key=lambda symbol: symbol.name)
            return not budget.is_spent() and _proof(self.relation, self.model, self.premises, unknowns) is not None
        except (Undecided, RecursionError):
            return False


@dataclass(frozen=True)
class Outcome:
    link: Op
    verdict: Verdict
    question: Question
    basis: Basis = "identity"
    note: Prose = ""


def question(
    link: Op, ground: Ground, solving: Sequence[Op] = (), unknowns: frozenset[Symbol] = frozenset()
) -> Question:
    relations = [op(r.op, *map(as_exponentials, r.args)) for r in (link, *ground.assumed, *solving)]
    model = model_of(*relations)
    if model == GENERAL and (ground.model == WRITTEN_OUT or any(map(needs_writing_out, relations))):
        relations, model = [rewritten_relation(relation, written_out) for relation in relations], WRITTEN_OUT
    elif model == SIMPLE and ground.model not in (None, WRITTEN_OUT):
        model = ground.model or model
        relations = [rewritten_relation(r, through_origin) for r in relations] if model == ORIGIN else relations
    if solving and not unknowns:
        unknowns = frozenset(symbol for r in relations[1:] for symbol in letters(r) if symbol in ESTIMATE_OF)
    return Question(relations[0], model, tuple(relations[1:]), unknowns)


def ask(link: Op, ground: Ground, solving: Sequence[Op] = ()) -> Outcome:
    asked = question(link, ground, solving)
    verdict = asked.answer()
    if verdict.status == "undecided" and asked.relation.op == "=" and _is_exponential(asked.relation):
        logarithms = replace(asked, relation=Eq(*map(ln, asked.relation.args)))
        verdict = Verdict("proved") if logarithms.is_proved() else verdict
    return Outcome(link, verdict, asked, "premises" if solving else "identity")


def _is_exponential(relation: Op) -> bool:
    return has_op(relation, "exp") or "L" in names_in(relation)


def slopes_in(sides: Sequence[Term]) -> list[Op]:
    """The sides that are first derivatives of something to be minimised or maximised, with the estimates left free."""
    found = (rewritten(side, freed) for side in sides if is_op(side, "partial"))
    return [slope for slope in found if isinstance(slope, Op) and _is_criterion(*slope.args)]


def _is_criterion(body: Term, variable: Term) -> bool:
    if has_op(body, "partial") or rows_of(body) or not names_in(*letters(body)) & {"y", "Y"}:
        return False
    if isinstance(body, Quantity) or has_op(body, "ln") or _is_squares(body):
        return True
    return question(Eq(rewritten(Partial(body, variable), fitted), 0), Ground()).is_proved()


def _is_squares(body: Term) -> bool:
    try:
        return is_square(body)
    except Undecided:
        return False


def _solving(link: Op, ground: Ground) -> Outcome:
    """The coefficients are the unknowns, with hats or without. A variance that is solved for is put in its place."""
    relation = rewritten_relation(link, freed)
    by_coefficients = [premise for premise in ground.stationary if "sigma" not in names_in(premise.args[0].args[1])]  # type: ignore[attr-defined]
    for premise in (premise for premise in ground.stationary if premise not in by_coefficients):
        for criterion in (simple.Q, matrix.Q):
            best = criterion / n
            if "sigma" in names_in(link) and question(Eq(sigma**2, best), ground, [premise]).is_proved():
                relation = rewritten_relation(relation, {sigma: define("sigma", sigma.tex, sqrt(best))}.get)  # type: ignore[arg-type, dict-item]
                break
    return replace(ask(relation, ground, by_coefficients), link=link, basis="premises")


def _of_derivative(link: Op, chain: Sequence[Term], ground: Ground) -> Outcome:
    """One who differentiates by an estimate means it as a free variable."""
    variables = {
        part.args[1] for side in chain for part in subterms(side) if isinstance(part, Op) and part.op == "partial"
    }
    by_estimate = bool(names_in(*variables) & PARAMETER_OF.keys())
    slopes = slopes_in(chain)
    if slopes and ZERO in chain and link.op == "=" and (ZERO in link.args or len(slopes_in(link.args)) == 2):
        outcome = _solving(link, replace(ground, stationary=tuple(Eq(slope, 0) for slope in slopes)))
        if outcome.verdict.status == "undecided" and set(rewritten_relation(link, freed).args) <= {*slopes, ZERO}:
            outcome = replace(outcome, verdict=Verdict("proved"))
        if ground.each and not by_estimate and outcome.verdict.status == "proved":
            return replace(outcome, verdict=UNDECIDED, note="This is an equation to solve, not a claim about the fit.")
        return replace(outcome, basis="premise")
    free = replace(ask(rewritten_relation(link, freed), ground), link=link)
    if by_estimate or free.question.relation == link:
        return free
    literal = ask(link, ground)
    if literal.verdict.status == "proved" or (free.verdict.status != "proved" and "SSE" not in names_in(link)):
        return literal
    is_sloppy = ground.each and ZERO not in chain and bool(names_in(link) & {*PARAMETER_OF, "e", "yhat"})
    if is_sloppy and free.verdict.status == "proved":
        return replace(free, verdict=UNDECIDED, note="This holds if the hatted coefficients mean the variables.")
    return free


def _of_criterion(link: Op, chain: Sequence[Term]) -> bool:
    """Q may be written in b0 and b1, and SSE in β0 and β1."""
    names = names_in(*chain)
    has_parameters = bool(names & {parameter.name for parameter in PARAMETER_OF.values()})
    if has_parameters:
        return "SSE" in names_in(chain[0]) and isinstance(chain[0], Symbol) and not names & PARAMETER_OF.keys()
    return link.op == "=" and bool(names & {"Q", "ell", "L"}) and bool(names & {*PARAMETER_OF, "e", "yhat"})


def _counted(node: Term, ground: Ground) -> Term:
    """X has full rank, and the rank of a projection is its trace."""
    match node:
        case Op("rank", (inner,)) if inner in (X, X.T, X.T * X, multiple.C):
            return multiple.p
        case Op("rank", (inner,)) if question(Eq(inner * inner, inner), ground).is_proved():
            return tr(inner)
        case Op(name, args):
            return Op(name, tuple(_counted(arg, ground) for arg in args))
    return node


def _judged(link: Op, chain: Sequence[Term], ground: Ground) -> Outcome:
    if link.op == "~":
        verdict, equation = judge_law(link, lambda equation: question(equation, ground).answer())
        return Outcome(equation if verdict.status == "refuted" else link, verdict, question(equation, ground))
    if has_op(link, "rank"):
        counted = _counted(link, ground)
        return (
            ask(counted, ground)
            if isinstance(counted, Op) and not has_op(counted, "rank")
            else Outcome(link, UNDECIDED, question(link, ground))
        )
    if any(has_op(side, "partial") for side in chain):
        return _of_derivative(link, chain, ground)
    outcome = ask(link, ground)
    if outcome.verdict.status == "proved" or outcome.verdict.misfit:
        return outcome
    if _of_criterion(link, chain) and (free := ask(rewritten_relation(link, freed), ground)).verdict.status == "proved":
        if ground.each and "SSE" in names_in(chain[0]):
            return replace(
                outcome, verdict=UNDECIDED, note="This holds if SSE means the criterion, and not its minimum."
            )
        return replace(free, link=link)
    is_solvable = not has_op(link, *MOMENTS) and not names_in(link) & {"eps"}
    is_about_unknowns = names_in(*letters(link)) & {"beta0", "beta1", "beta", "sigma"} or ground.model is None
    if (
        ground.stationary
        and is_solvable
        and is_about_unknowns
        and names_in(link) & {"beta0", "beta1", "beta", "sigma", *PARAMETER_OF}
    ):
        solved = _solving(link, ground)
        if solved.verdict.status == "proved" or names_in(link) & {"beta0", "beta1", "beta", "sigma"}:
            return solved
    return outcome


def _strangers(link: Op, ground: Ground) -> Iterator[Symbol]:
    """Undefined letters, to which the student may have given a meaning that makes the line true."""
    left, right = ({s.name for s in letters(side)} for side in link.args)
    for symbol in sorted(letters(link), key=lambda symbol: symbol.name):
        if symbol.name.startswith(OWN) and not isinstance(symbol, Quantity) and symbol.name not in ground.declared:
            is_constant = symbol.index is None and symbol.name[-1] in "abc" and bool(left & right & _GENERIC)
            if symbol.name not in _GENERIC or not (is_constant or symbol.name in left & right):
                yield symbol


def _zero_divisor(outcome: Outcome, ground: Ground) -> Term | None:
    divisors = (part.args[-1] for part in subterms(outcome.link) if isinstance(part, Op) and part.op in ("/", "inv"))
    return next((d for d in divisors if question(Eq(d, 0), ground).is_proved()), None)


def judge(link: Op, chain: Sequence[Term], ground: Ground) -> Outcome:
    """`chain` is every side of the chain that the link stands in."""
    outcome = _judged(link, chain, ground)
    status = outcome.verdict.status
    if outcome.verdict.misfit and link.op not in ("=", "!=") and not question(Eq(*link.args), ground).answer().misfit:
        return replace(outcome, verdict=UNDECIDED, note="I compare only numbers: put a' before each side, and a after.")
    if status != "proved" and (stranger := next(_strangers(link, ground), None)):
        return replace(
            outcome,
            verdict=UNDECIDED,
            note=(
                "I do not know what ",
                stranger,
                " stands for. Define it with “let”, or state what you know of it with “assume”.",
            ),
        )
    if status == "undecided" and not outcome.note and (divisor := _zero_divisor(outcome, ground)):
        return replace(
            outcome, verdict=Verdict("refuted"), note=("It divides by ", divisor, ", which is zero for all data.")
        )
    if status == "refuted" and _holds_for_one_predictor(outcome, ground):
        return replace(
            outcome,
            verdict=UNDECIDED,
            note="This holds for one predictor, but not for more. Add “when k = 1” if you mean that.",
        )
    return outcome


def _holds_for_one_predictor(outcome: Outcome, ground: Ground) -> bool:
    example = outcome.verdict.counterexample
    if example is None or outcome.question.model != GENERAL or names_in(outcome.link) & {"p", "k"} or example.n < 4:
        return False
    return question(outcome.link, replace(ground, model=WRITTEN_OUT)).is_proved()
