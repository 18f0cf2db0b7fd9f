"""Proofs by id, and their checks. Only checking imports sympy."""

from derive.book import proofs
from derive.proof import Proof, Step
from derive.term import Op, Symbol
from exercises.errors import InputError, VerificationError, did_you_mean


def find(id: str) -> Proof:
    if id not in proofs():
        raise InputError(
            f'There is no proof "{id}". {did_you_mean(id, proofs())} `betahat list proofs` shows them all.'
        )
    return proofs()[id]


def checked(proof: Proof) -> tuple[dict[Step, str], tuple[Op, ...]]:
    """The status of each step, and the conditions of the result."""
    from derive.verify import ProofError, conditions_of, verify

    try:
        return {step: outcome.status for step, outcome in verify(proof).items()}, conditions_of(proof)
    except ProofError as error:
        raise VerificationError(f"A proof does not check: {error}.") from error


def gives_away(id: str) -> set[str]:
    """The names of the quantities whose formulas the proof derives, for a formula sheet to leave out."""
    proof = find(id)
    subjects = (*(claim.args[0] for claim in proof.claims if claim.op == "="), *proof.reveals)
    return {subject.name for subject in subjects if isinstance(subject, Symbol)}
