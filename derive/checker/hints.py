"""A next step, taken from the book's proof at the furthest point that the student has come to."""

from collections.abc import Sequence

from derive.book import proofs
from derive.checker.goals import missing, says, targets
from derive.checker.likeness import FORM, NAMES, fingerprint
from derive.checker.state import Shown
from derive.checker.variants import fitted, rewritten
from derive.models import Assumption
from derive.proof import Argument, Chain, Claim, Proof, Prose, Reason, Step, Theorem
from derive.structure import pairs
from derive.term import Eq, Num, Quantity, Term, op


def _cited(reason: Reason) -> tuple[str | Term, ...]:
    match reason:
        case Claim():
            return "use ", reason.relation
        case Chain():
            return "use ", reason.result
        case Quantity():
            return "use ", Eq(reason, reason.definition)
        case Assumption() | Theorem() | Argument():
            return (reason.words,)
    return (str(reason),)


def _offered(step: Step) -> tuple[str | Term, ...]:
    reasons = [part for reason in step.reasons[:2] for part in ("; ", *_cited(reason))][1:]
    why = (" (", *reasons, ")") if reasons else ()
    return "Next comes ", step.relation.args[1] if step.continues else step.relation, *why, "."


def _position(proof: Proof, chains: Sequence[Shown]) -> int:
    """How many of the book's steps lie behind the student's last sound line that the book has too."""
    for shown in reversed([shown for shown in chains if shown.is_sound]):
        sides = [rewritten(side, fitted) if shown.is_solved else side for side in shown.sides]
        for depth in (FORM, NAMES):
            head, last = fingerprint(sides[0], NAMES), fingerprint(sides[-1], depth)
            for at, step in enumerate(proof.steps, 1):
                left, right = step.result.args[0], step.result.args[-1]
                is_there = fingerprint(right, depth) == last and (
                    fingerprint(left, NAMES) == head or not isinstance(right, Num)
                )
                if is_there or (
                    step.premise and says(op(step.relation.op, sides[0], sides[-1]), pairs(step.relation)[0])
                ):
                    return at
    return 0


def _guess(chains: Sequence[Shown]) -> Proof | None:
    """The first result of the book that begins where the student does, and is not shown yet."""
    heads = [fingerprint(shown.sides[0], NAMES) for shown in reversed(chains)]
    for head in heads:
        for proof in proofs().values():
            starts = [claim.args[0] for claim in proof.claims] + [proof.steps[0].relation.args[0]]
            if head in (fingerprint(start, NAMES) for start in starts) and missing(proof, chains):
                return proof
    return None


def next_step(goal: Proof | None, chains: Sequence[Shown], jumped: bool) -> Prose:
    proof = goal or _guess(chains)
    if proof is None:
        return "Name the result that you are after as the goal, and I can suggest a step towards it."
    at = 0 if jumped else _position(proof, chains)
    wanted = missing(proof, chains) or targets(proof)
    step = proof.steps[at] if at < len(proof.steps) else proof.leading_to(wanted[0].claims[0])[0]
    towards = () if goal else ("If you are after ", wanted[0].claims[0], ": ")
    return *towards, *((proof.idea + " ",) if at == 0 else ()), *_offered(step)
