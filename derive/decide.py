"""Both judges on one line of mathematics, with every definition and assumption of the model to hand."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice
from typing import Literal

from derive.formulas.multiple import C
from derive.formulas.simple import eps, sigma
from derive.models import Model, eps0, model_of
from derive.one_predictor import ONE_PREDICTOR, is_about_one_predictor, with_one_predictor
from derive.prover.entail import Prover, entails
from derive.refute import Counterexample, counterexample, trials
from derive.structure import (
    ESTIMATES,
    PARAMETERS,
    ShapeError,
    Undecided,
    is_random,
    is_square,
    letters,
    pairs,
    shape_of,
)
from derive.term import Cov, E, Eq, Op, Sum, Symbol, Term, Var, exp, is_op, ln, reindex


@dataclass(frozen=True)
class Verdict:
    status: Literal["proved", "refuted", "undecided"]
    conditions: tuple[Op, ...] = ()  # of the model, that a proof used: SSx > 0
    provisos: tuple[Op, ...] = ()  # without which the line itself has no meaning: x_i - x̄ ≠ 0, or i ≠ j
    counterexample: Counterexample | None = None
    misfit: str = ""  # the shapes that do not fit, which refutes it


def _without_products(node: Op) -> Op:
    """A product over the sample, as in a likelihood, is judged where its factors are positive."""
    args = tuple(_without_products(arg) if isinstance(arg, Op) else arg for arg in node.args)
    return exp(Op("sum", (ln(args[0]), args[1]))) if node.op == "prod" else Op(node.op, args)


def _spelt_out(node: Term, model: Model, within: bool = False) -> Term:
    """Under a derivative, a symbol such as ε must show how it depends on the parameters."""
    if isinstance(node, Op):
        return Op(node.op, tuple(_spelt_out(arg, model, within or node.op == "partial") for arg in node.args))
    if within and isinstance(node, Symbol) and node.name not in ("y", "x") and node.index != 0:
        for fact in model.meanings:
            if fact.args[0] == (node if node.index is None else node.at("i")):
                return _spelt_out(reindex(fact.args[1], "i", node.index), model, within)
    return node


@lru_cache(maxsize=32)
def prover_for(model: Model, opaque: frozenset[str] = frozenset()) -> Prover:
    """One that knows all of the model but the formulas of the `opaque` names. Work in a `branch` of it."""
    prover = Prover(lambda quantity: quantity.name not in opaque, model.standing + model.conditions, True)
    prover.deadline = float("inf")
    prover.learn([*model.meanings, *(fact for assumption in model.assumptions for fact in assumption.facts)])
    prover.bounds += filter(is_square, model.squares)
    while prover.unread:
        prover.read_condition()
    return prover


def _facts(premises: Sequence[Op], model: Model) -> Iterator[Op]:
    """The normal equations may be multiplied by (X'X)⁻¹, which no rewriting would think of."""
    for premise in premises:
        for pair in pairs(_spelt_out(premise, model)):
            if pair.op == "=" and shape_of(pair)[0] == "p":
                yield Eq(C * (pair.args[0] - pair.args[1]), 0)
            yield pair


def proof_of(relation: Op, model: Model, premises: Sequence[Op], unknowns: Sequence[Symbol]) -> Verdict | None:
    """The prover's word alone, with no search for a counterexample."""
    prover = prover_for(model, frozenset(unknown.name for unknown in unknowns)).branch()
    goal = _spelt_out(relation, model)
    assert isinstance(goal, Op)
    needs = entails(prover, _facts(premises, model), goal)
    if needs is None:
        return None
    provisos = tuple(need for need in needs if need not in (*model.standing, *model.conditions, *premises))
    if any(is_op(proviso.args[0], "det") for proviso in provisos) and not _is_ever_defined(relation, model):
        return None
    if provisos and not premises and not _is_ever_defined(relation, model):
        return None
    return Verdict("proved", tuple(need for need in model.conditions if need in needs), provisos)


def _is_ever_defined(relation: Op, model: Model) -> bool:
    """On more than the two points that any line fits: H has an inverse there, and nowhere else."""
    return len(list(islice(trials(relation, model), 10))) == 10


def _judged(relation: Op, premises: Sequence[Op], model: Model, unknowns: Sequence[Symbol]) -> Verdict:
    """An inequality is tried on examples first, or the condition SSE > 0 would be left to prove that SSE > 0."""
    if relation.op == "=" and (verdict := proof_of(relation, model, premises, unknowns)):
        return verdict
    if found := counterexample(relation, model, premises, unknowns):
        return Verdict("refuted", counterexample=found)
    return (proof_of(relation, model, premises, unknowns) if relation.op != "=" else None) or Verdict("undecided")


def _distribution(variable: Term, law: Term, judge: Callable[[Op], Verdict]) -> Verdict:
    """A wrong mean or variance refutes it. A variable is proved normal by being linear in the errors."""
    match law:
        case Op("N", (mean, variance)):
            error = eps.at("#j")
            linear = Sum(Cov(variable, error) * error, "#j") + Cov(variable, eps0) * eps0
            checks = [Eq(E(variable), mean), Eq(Var(variable), variance), Eq(variable - E(variable), linear / sigma**2)]
        case Op("chi2", (freedom,)):
            checks = [Eq(E(variable), freedom)]
        case _:
            return Verdict("undecided")
    verdicts = list(map(judge, checks))
    if len(checks) == 3 and all(verdict.status == "proved" and not verdict.provisos for verdict in verdicts):
        return Verdict("proved", tuple(dict.fromkeys(need for verdict in verdicts for need in verdict.conditions)))
    return next((verdict for verdict in verdicts[:2] if verdict.status == "refuted"), Verdict("undecided"))


def follows(
    relation: Op, premises: Sequence[Op], model: Model | None = None, unknowns: Collection[Symbol] | None = None
) -> Verdict:
    """Whether the relation holds wherever the premises do. A premise with an index holds for every row.

    The `unknowns` are what the premises are being solved for, so their formulas are not used. By default they are
    the coefficients and estimates that the premises mention.
    """
    try:
        relation, *premises = map(_without_products, (relation, *premises))
        if is_about_one_predictor(relation, *premises):
            model, (relation, *premises) = ONE_PREDICTOR, map(with_one_predictor, (relation, *premises))
        model = model or model_of(relation, *premises)
        if relation.op == "~" and not any(map(is_random, premises)):
            judge = partial(follows, premises=premises, model=model, unknowns=unknowns)
            return _distribution(relation.args[0], relation.args[-1], judge)
        for line in (relation, *premises):
            shape_of(line)
        solved_for = sorted(_coefficients(premises) if unknowns is None else unknowns, key=lambda s: s.name)
        return _judged(relation, premises, model, solved_for)
    except ShapeError as error:
        return Verdict("refuted", misfit=str(error))
    except (Undecided, RecursionError):
        return Verdict("undecided")


def _coefficients(premises: Sequence[Op]) -> set[Symbol]:
    found = frozenset().union(*map(letters, premises))
    return {symbol for symbol in found if symbol.name in (*ESTIMATES, *PARAMETERS) and symbol.name != "sigma"}


def decide(relation: Op, model: Model | None = None) -> Verdict:
    """Whether the relation holds of the fitted model, for all data. By default its symbols choose the model."""
    return follows(relation, (), model)
