"""Lines that give a distribution. Each comes down to equations, by one of the theorems that the book quotes."""

from dataclasses import replace

from derive.checker.questions import PROVED, UNDECIDED, Ground, Outcome, ask, question
from derive.formulas import multiple, simple
from derive.formulas.simple import n, sigma
from derive.models import GENERAL, model_of
from derive.term import Cov, E, Eq, Follows, Op, Var, op


def judge_law(statement: Op, ground: Ground) -> Outcome:
    """A refuted one comes back as the equation that fails."""
    variable, law = statement.args
    page, freedom = (multiple, n - multiple.p) if model_of(statement) is GENERAL else (simple, n - 2)
    undecided = Outcome(statement, UNDECIDED, question(statement, ground))
    match law:
        case Op("N", (mean, variance)):
            shape, necessary = [statement], [Eq(E(variable), mean), Eq(Var(variable), variance)]
        case Op("chi2", (count,)):
            shape, necessary = [Eq(variable, page.SSE / sigma**2)], [Eq(E(variable), count)]
        case Op("t", (count,)):
            score = variable * page.s / sigma
            shape = [Follows(score, op("N", 0, 1)), Eq(Cov(score, page.e.at("m")), 0)]
            if any(ask(part, ground).verdict.status != "proved" for part in shape):
                return undecided
            shape, necessary = [], [Eq(count, freedom)]
        case _:
            return undecided
    for part in necessary + shape:
        if (outcome := ask(part, ground)).verdict.status != "proved":
            return outcome if part in necessary and outcome.verdict.status == "refuted" else undecided
    return replace(undecided, verdict=PROVED)
