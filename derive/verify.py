"""Checks a proof: each step from the reasons that it cites and nothing more, and that it ends in its claims."""

from dataclasses import dataclass, replace
from functools import cache
from math import inf
from typing import Literal, TypeAlias

from derive.formulas.multiple import k, p
from derive.formulas.simple import SSx, eps, n, y
from derive.models import GENERAL, Assumption, Model, full_rank, model_of, normal
from derive.printing import unicode
from derive.proof import Argument, Chain, Claim, Proof, Step, Theorem, Witness
from derive.prover.entail import Prover, entails
from derive.refute import is_tested
from derive.structure import ESTIMATES, letters
from derive.term import Eq, Gt, Op, Quantity, is_op

Status: TypeAlias = Literal["proved", "tested", "cited"]
USUAL = (Gt(SSx, 0), Gt(n, 1), Gt(n, 2), full_rank)  # any proof may use these, and prints those that it does
_STRONGER = {Gt(n, 1): (Gt(n, 2), Gt(n, k + 1)), Gt(n, p): (Gt(n, p + 1),)}


class ProofError(Exception):
    """A proof does not check."""


@dataclass(frozen=True)
class Checked:
    status: Status
    conditions: tuple[Op, ...] = ()


def facts_of(step: Step) -> list[Op]:
    facts = [step.premise] if step.premise else []
    for reason in step.reasons:
        if isinstance(reason, Assumption):
            facts += reason.facts
        elif isinstance(reason, Claim | Chain):
            facts.append(reason.relation if isinstance(reason, Claim) else reason.result)
    return facts


@cache
def setting_of(proof: Proof) -> Model:
    """A model that assumes what the proof does and no more, for the exact evaluator."""
    model = model_of(*(step.relation for step in proof.steps))
    stated = [fact for assumed in proof.assumptions if assumed.about == "model" for fact in assumed.facts]
    errors = [
        Eq(eps, y - right.args[0]) for left, right in (f.args for f in stated) if left == y and isinstance(right, Op)
    ]
    return replace(model, meanings=(*model.meanings, *errors), assumptions=proof.assumptions)


def _conditions(step: Step, goal: Op, given: tuple[Op, ...]) -> list[Op] | None:
    """Those that the goal needs, if it follows from the step's reasons and needs no others."""
    defined = {reason.name for reason in step.reasons if isinstance(reason, Quantity)}
    facts, allowed = facts_of(step), (*USUAL, *given)
    if goal in facts:
        return []
    prover = Prover(
        lambda q: q.name in defined and not isinstance(q, Witness), GENERAL.standing + allowed, normal in step.reasons
    )
    prover.deadline = inf  # whether a proof checks must not turn on the machine's speed
    needs = entails(prover, facts, goal)
    known = (*GENERAL.standing, *allowed, *facts)
    if needs is None or any(need not in known and unicode(need) != "i ≠ j" for need in needs):
        return None
    return [need for need in needs if need in allowed]


def check_step(proof: Proof, step: Step) -> Checked | None:
    """None if it does not check."""
    if any(isinstance(r, Witness) or (isinstance(r, Quantity) and r.name in ESTIMATES) for r in step.reasons):
        return None  # the formulas of the estimates are results, never definitions
    if any(isinstance(reason, Argument) for reason in step.reasons):
        return Checked("tested") if is_tested(step.relation, setting_of(proof)) else None
    theorem = next((reason for reason in step.reasons if isinstance(reason, Theorem)), None)
    if theorem and theorem.gives != step.relation:
        return None
    conditions: list[Op] = []
    for goal in theorem.needs if theorem else [step.relation]:
        if (needs := _conditions(step, goal, proof.given)) is None:
            return None
        conditions += needs
    return Checked("cited" if theorem else "proved", tuple(dict.fromkeys(conditions)))


@cache
def _own_steps(proof: Proof) -> dict[Step, Checked]:
    checked: dict[Step, Checked] = {}
    for number, step in enumerate(proof.steps, 1):
        earlier = all(set(reason.steps) <= set(checked) for reason in step.reasons if isinstance(reason, Chain))
        if not earlier or (outcome := check_step(proof, step)) is None:
            raise ProofError(f"{proof.id}, step {number}: {unicode(step.relation)} does not follow from its reasons")
        checked[step] = outcome
    for claim in (*proof.claims, *proof.lemmas):
        if not proof.leading_to(claim):
            raise ProofError(f"{proof.id} never reaches {unicode(claim)}")
    return checked


def verify(proof: Proof) -> dict[Step, Checked]:
    """How each step was checked. Raises ProofError if it, or a proof that it rests on, fails."""
    for earlier in proof.prerequisites:
        _own_steps(earlier)
    return _own_steps(proof)


@cache
def conditions_of(proof: Proof) -> tuple[Op, ...]:
    """All that the result needs, such as SSx > 0, with those of the results that it cites."""
    found = dict.fromkeys(need for owner, step in proof.grounds for need in _own_steps(owner)[step].conditions)
    kept = [need for need in found if not any(other in found for other in _STRONGER.get(need, ()))]
    for need in sorted(kept, key=lambda need: -len(letters(need))):  # s > 0 says nothing beside SSE > 0
        others = [other for other in kept if other != need]
        if need not in USUAL and is_op(need, ">") and isinstance(need.args[0], Quantity):
            needs = entails(Prover(lambda _: True, [*GENERAL.standing, *others], False), [], need)
            kept = others if needs is not None and set(needs) <= {*GENERAL.standing, *others} else kept
    return tuple(sorted(kept, key=lambda need: len(letters(need))))
