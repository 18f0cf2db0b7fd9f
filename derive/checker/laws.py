"""Lines that give a distribution. Each comes down to equations, by one of the theorems that the book quotes."""

from dataclasses import replace

from derive.checker.questions import PROVED, UNDECIDED, Ground, Outcome, ask, question
from derive.formulas import multiple, simple
from derive.formulas.simple import n, sigma
from derive.models import GENERAL, model_of
from derive.term import Cov, E, Eq, Follows, Op, Term, Var, op, term


def _chi_squares(is_general: bool) -> list[Term]:
    """Over σ², each is χ². The first is the error's, of which the second is independent."""
    if is_general:
        miss = multiple.X * (multiple.b - multiple.beta)
        return [multiple.SSE, miss.T * miss, multiple.SSE + miss.T * miss]
    slope = (simple.b1 - simple.beta1) ** 2 * simple.SSx
    return [simple.SSE, slope, simple.SSE + slope]


def _proves(ground: Ground, *relations: Op) -> bool:
    return all(ask(relation, ground).verdict.status == "proved" for relation in relations)


def _needs(variable: Term, law: Term, is_general: bool, ground: Ground) -> list[Op]:
    """The equations for the degrees of freedom of a ratio, if it is seen to be of the law's family."""
    page, freedom = (multiple, n - multiple.p) if is_general else (simple, n - 2)
    squares = _chi_squares(is_general)
    match law:
        case Op("t", (count,)):
            score = variable * page.s / sigma
            is_t = _proves(ground, Follows(score, op("N", 0, 1)), Eq(Cov(score, page.e.at("m")), 0))
            return [Eq(count, freedom)] if is_t else []
        case Op("F", (above, below)):
            count = multiple.p if is_general else term(1)
            is_f = _proves(ground, Eq(variable, squares[1] / count / page.MSE))
            return [Eq(above, count), Eq(below, freedom)] if is_f else []
    return []


def judge_law(statement: Op, ground: Ground) -> Outcome:
    """A refuted one comes back as the equation that fails."""
    (variable, law), is_general = statement.args, model_of(statement) is GENERAL
    undecided = Outcome(statement, UNDECIDED, question(statement, ground))
    match law:
        case Op("N", (mean, variance)):
            shapes, needs = [statement], [Eq(E(variable), mean), Eq(Var(variable), variance)]
        case Op("chi2", (count,)):
            shapes, needs = [Eq(variable, it / sigma**2) for it in _chi_squares(is_general)], [Eq(E(variable), count)]
        case _:
            shapes, needs = [], _needs(variable, law, is_general, ground)
    for need in needs:
        if (outcome := ask(need, ground)).verdict.status != "proved":
            return outcome if outcome.verdict.status == "refuted" else undecided
    has_shape = any(_proves(ground, shape) for shape in shapes) if shapes else bool(needs)
    return replace(undecided, verdict=PROVED) if has_shape else undecided
