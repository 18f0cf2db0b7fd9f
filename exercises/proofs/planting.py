"""A realistic slip planted in a proof, and shown to be false by a counterexample."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from math import inf

from derive.mutation import Slip, slips
from derive.proof import Proof, Step
from derive.refute import Counterexample, trials
from derive.structure import subterms
from derive.term import Op, Term, substitute


@dataclass(frozen=True)
class Planted:
    step: Step
    slip: Slip
    shown: dict[Step, Op]  # the wrong line, and those that carry its slip on
    counterexample: Counterexample


def _with_right_side(relation: Op, side: Term) -> Op:
    return Op(relation.op, (*relation.args[:-1], side))


def _slips_in(step: Step) -> Iterator[tuple[Slip, Op]]:
    """In what the step writes: the whole of an equation that is drawn from another, and otherwise its right side."""
    for slip in slips(step.relation if step.premise else step.relation.args[-1]):
        yield (
            slip,
            slip.line if step.premise and isinstance(slip.line, Op) else _with_right_side(step.relation, slip.line),
        )


@cache
def candidates(proof: Proof) -> list[list[tuple[Step, Slip, Op]]]:
    """In tiers, best first: a slip of working beats one of copying, and a line that the claim does not give away."""
    tiers: list[list[tuple[Step, Slip, Op]]] = [[], [], [], []]
    for step in (step for step in proof.steps if step.relation.op != "~"):
        above = set(subterms(step.premise or step.relation.args[0]))
        for slip, line in _slips_in(step):
            weak = slip.right in above or slip.kind == "symbol"
            tiers[2 * (step.result in proof.claims) + weak].append((step, slip, line))
    return tiers


@cache
def planted(proof: Proof, step: Step, slip: Slip, line: Op) -> Planted | None:
    """None if the slip leaves the line true."""
    from derive.verify import conditions_of, setting_of

    outcomes = trials(line, setting_of(proof), conditions_of(proof), seconds=inf)  # the same on any machine
    if (found := next(filter(None, outcomes), None)) is None:
        return None
    shown = {step: line}
    for later in proof.steps[proof.steps.index(step) + 1 :]:
        written = later.relation if later.premise else later.relation.args[-1]
        if not (later.continues or later.premise) or sum(part == slip.right for part in subterms(written)) != 1:
            break
        carried = substitute(written, {slip.right: slip.wrong})
        shown[later] = (
            carried if later.premise and isinstance(carried, Op) else _with_right_side(later.relation, carried)
        )
    return Planted(step, slip, shown, found)
