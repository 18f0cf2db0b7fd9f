"""Both judges on one line of mathematics, with every definition and assumption of the model to hand."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, product
from typing import Literal

from derive.formulas.multiple import C
from derive.models import Model, model_of
from derive.prover.entail import Prover, entails
from derive.refute import Counterexample, counterexample, trials
from derive.structure import ESTIMATES, PARAMETERS, ShapeError, Undecided, identity, letters, pairs, shape_of, subterms
from derive.term import Eq, Op, Symbol, Term, is_op, reindex

ANY_IDENTITY = identity("?")  # an I whose size is to be read from its place
_MOST_READINGS = 256


@dataclass(frozen=True)
class Verdict:
    status: Literal["proved", "refuted", "undecided"]
    conditions: tuple[Op, ...] = ()  # of the model, that a proof used: SSx > 0
    provisos: tuple[Op, ...] = ()  # without which the line itself has no meaning: x_i - x̄ ≠ 0, or i ≠ j
    counterexample: Counterexample | None = None
    misfit: str = ""  # the shapes that do not fit, which refutes it


def sized(node: Op) -> Op:
    """With a size for each ANY_IDENTITY, n where it can be. Raises ShapeError if no sizes fit."""

    def filled(part: Term, sizes: Iterator[str]) -> Term:
        if isinstance(part, Op):
            return Op(part.op, tuple(filled(arg, sizes) for arg in part.args))
        return identity(next(sizes)) if part == ANY_IDENTITY else part

    errors = []
    count = sum(part == ANY_IDENTITY for part in subterms(node))
    for sizes in islice(
        product("np2" if any(is_op(s, "matrix") for s in subterms(node)) else "np", repeat=count), _MOST_READINGS
    ):
        reading = filled(node, iter(sizes))
        assert isinstance(reading, Op)
        try:
            shape_of(reading)
        except ShapeError as error:
            errors.append(error)
        else:
            return reading
    raise errors[0] if len(errors) < _MOST_READINGS else Undecided()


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
def _prover(model: Model, opaque: frozenset[str]) -> Prover:
    prover = Prover(lambda quantity: quantity.name not in opaque, model.standing + model.conditions, True)
    prover.deadline = float("inf")
    prover.learn([*model.meanings, *(fact for assumption in model.assumptions for fact in assumption.facts)])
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


def _proof(relation: Op, model: Model, premises: Sequence[Op], unknowns: Sequence[Symbol]) -> Verdict | None:
    prover = _prover(model, frozenset(unknown.name for unknown in unknowns)).branch()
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


def follows(
    relation: Op, premises: Sequence[Op], model: Model | None = None, unknowns: Collection[Symbol] | None = None
) -> Verdict:
    """Whether the relation holds wherever the premises do. A premise with an index holds for every row.

    The `unknowns` are what the premises are being solved for, so their formulas are not used. By default they are
    the coefficients and estimates that the premises mention.
    """
    try:
        relation, *premises = map(sized, (relation, *premises))
        model = model or model_of(relation, *premises)
        solved_for = sorted(_coefficients(premises) if unknowns is None else unknowns, key=lambda s: s.name)
        bound = relation.op != "="  # which a condition such as SSE > 0 must not be left to prove
        found = counterexample(relation, model, premises, solved_for) if bound else None
        if not found and (verdict := _proof(relation, model, premises, solved_for)):
            return verdict
        found = found if bound else counterexample(relation, model, premises, solved_for)
    except ShapeError as error:
        return Verdict("refuted", misfit=str(error))
    except (Undecided, RecursionError):
        return Verdict("undecided")
    return Verdict("refuted" if found else "undecided", counterexample=found)


def _coefficients(premises: Sequence[Op]) -> set[Symbol]:
    found = frozenset().union(*map(letters, premises))
    return {symbol for symbol in found if symbol.name in (*ESTIMATES, *PARAMETERS) and symbol.name != "sigma"}


def decide(relation: Op, model: Model | None = None) -> Verdict:
    """Whether the relation holds of the fitted model, for all data. The model is by default the one its symbols are of."""
    return follows(relation, (), model)
