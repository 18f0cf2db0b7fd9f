"""Lines about what is minimised: there the coefficients are variables, and a derivative set to zero is a premise."""

from collections.abc import Sequence
from dataclasses import replace

from derive.checker.questions import PROVED, UNDECIDED, ZERO, Ground, Outcome, ask, question
from derive.checker.variants import PARAMETER_OF, fitted, freed, has_op, names_in, rewritten, rewritten_relation
from derive.formulas import matrix, simple
from derive.formulas.simple import n, sigma
from derive.structure import MOMENTS, PARAMETERS, Undecided, is_square, letters, rows_of, subterms
from derive.term import Eq, Op, Partial, Quantity, Symbol, Term, define, is_op, sqrt

_ESTIMATED = {*PARAMETER_OF, "e", "yhat"}


def _is_criterion(body: Term, variable: Term) -> bool:
    if has_op(body, "partial") or rows_of(body) or not names_in(*letters(body)) & {"y", "Y"}:
        return False
    try:
        looks_like_one = isinstance(body, Quantity) or has_op(body, "ln") or is_square(body)
    except Undecided:
        return False
    return looks_like_one or question(Eq(rewritten(Partial(body, variable), fitted), 0), Ground()).is_proved()


def slopes_in(sides: Sequence[Term]) -> list[Op]:
    """The sides that are first derivatives of something to be minimised or maximised, with the estimates left free."""
    found = (rewritten(side, freed) for side in sides if is_op(side, "partial"))
    return [slope for slope in found if isinstance(slope, Op) and _is_criterion(*slope.args)]


def is_of_another_fit(slope: Op, ground: Ground) -> bool:
    """Whether the course's estimates fail to make it zero, as for a ridge or weighted criterion."""
    if "sigma" in _variables(slope):
        return False
    return ask(Eq(rewritten(slope, fitted), 0), Ground(model=ground.model)).verdict.counterexample is not None


def _variables(*terms: Term) -> set[str]:
    derivatives = (part for node in terms for part in subterms(node) if isinstance(part, Op) and part.op == "partial")
    return names_in(*(derivative.args[1] for derivative in derivatives))


def solving(link: Op, ground: Ground) -> Outcome:
    """The coefficients are the unknowns, with hats or without. A variance that is solved for is put in its place."""
    relation, parameters = rewritten_relation(link, freed), set(PARAMETER_OF.values())
    ground = replace(ground, assumed=tuple(it for it in ground.assumed if parameters.isdisjoint(letters(it))))
    by_variance = [premise for premise in ground.stationary if "sigma" in _variables(premise)]
    for best in (simple.Q / n, matrix.Q / n, simple.SSE / n) if by_variance and "sigma" in names_in(link) else ():
        if question(Eq(sigma**2, best), ground, by_variance).is_proved():
            solved: dict[Symbol, Term] = {sigma: define("sigma", sigma.tex, sqrt(best))}
            relation = rewritten_relation(relation, solved.get)
            break
    by_coefficients = [premise for premise in ground.stationary if premise not in by_variance]
    return replace(ask(relation, ground, by_coefficients), link=link, basis="premises")


def _set_to_zero(link: Op, slopes: Sequence[Op], ground: Ground) -> Outcome:
    if set(rewritten_relation(link, freed).args) <= {*slopes, ZERO}:
        return Outcome(link, PROVED, question(link, ground), "premise")
    premises = tuple(Eq(slope, 0) for slope in slopes)
    return replace(solving(link, replace(ground, stationary=premises)), basis="premise")


def judge_derivative(link: Op, chain: Sequence[Term], ground: Ground) -> Outcome:
    """One who differentiates by an estimate means it as a free variable."""
    by_estimate = not _variables(*chain).isdisjoint(PARAMETER_OF)
    slopes = slopes_in(chain)
    if slopes and ZERO in chain and link.op == "=" and (ZERO in link.args or len(slopes_in(link.args)) == 2):
        outcome = _set_to_zero(link, slopes, ground)
        if ground.each and outcome.verdict.status == "proved" and not (by_estimate or names_in(link) & _ESTIMATED):
            return replace(outcome, verdict=UNDECIDED, note="This is an equation to solve, not a claim about the fit.")
        return outcome
    free = replace(ask(relation := rewritten_relation(link, freed), ground), link=link)
    if by_estimate or relation == link:
        return free
    literal = ask(link, ground)
    if literal.verdict.status == "proved" or (free.verdict.status != "proved" and "SSE" not in names_in(link)):
        return literal
    if ground.each and ZERO not in chain and names_in(link) & _ESTIMATED and free.verdict.status == "proved":
        return replace(free, verdict=UNDECIDED, note="This holds if the coefficients with hats mean the variables.")
    return free


def as_criterion(outcome: Outcome, chain: Sequence[Term], ground: Ground) -> Outcome | None:
    """Q may be written in b0 and b1, and SSE in β0 and β1."""
    link, names = outcome.link, names_in(*chain)
    is_sse = isinstance(chain[0], Symbol) and chain[0].name == "SSE"
    if names.intersection(PARAMETERS) - {"sigma"}:
        may_be = is_sse and names.isdisjoint(PARAMETER_OF)
    else:
        may_be = link.op == "=" and bool(names & {"Q", "ell", "L"}) and bool(names & _ESTIMATED)
        may_be = may_be or (link.op == "=" and not ground.each and bool(names & {"ell", "L"}) and "SSE" in names)
    if not may_be or (free := ask(rewritten_relation(link, freed), ground)).verdict.status != "proved":
        return None
    if ground.each and is_sse:
        return replace(outcome, verdict=UNDECIDED, note="This holds if SSE means the criterion, and not its minimum.")
    return replace(free, link=link)


def _tells_apart(link: Op) -> bool:
    names = names_in(link)
    return any(estimate in names and parameter.name in names for estimate, parameter in PARAMETER_OF.items())


def _proves_as_written(link: Op, ground: Ground) -> bool:
    """With the parameters as the unknowns, and the estimates by their formulas."""
    return question(link, replace(ground, assumed=()), ground.stationary).is_proved()


def as_own_fit(link: Op, ground: Ground) -> Outcome | None:
    """The estimates of the student's own criterion are known only by its equations."""
    if not ground.is_own_fit or names_in(*letters(link)).isdisjoint(PARAMETER_OF):
        return None
    if has_op(link, *MOMENTS) or "eps" in names_in(link):
        note = "Your criterion is not the usual one. Give its estimator a letter of its own with “let”, and use that."
        return Outcome(link, UNDECIDED, question(link, ground), note=note)
    return solving(link, ground)


def as_solved(outcome: Outcome, ground: Ground) -> Outcome | None:
    """An equation that is no identity may follow from the derivatives so far."""
    link, names = outcome.link, names_in(outcome.link)
    if (
        not ground.stationary
        or has_op(link, *MOMENTS)
        or "eps" in names
        or names.isdisjoint({*PARAMETERS, *PARAMETER_OF})
    ):
        return None
    solved = solving(link, ground)
    if solved.verdict.status == "proved" and _tells_apart(link) and not _proves_as_written(link, ground):
        return replace(
            solved, verdict=UNDECIDED, note="This mixes estimates with parameters. Keep to one or the other."
        )
    return solved if solved.verdict.status == "proved" or names.intersection(PARAMETERS) else None
