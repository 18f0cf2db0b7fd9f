"""Expressions that look like working but are none: they pad an end of the goal, or borrow from a later result."""

from collections.abc import Sequence
from functools import cache, lru_cache

from derive.checker.likeness import FORM, atoms, fingerprint
from derive.checker.questions import ZERO
from derive.checker.variants import names_in
from derive.formulas.simple import MSE, eps, s, sigma, y
from derive.proof import Proof
from derive.structure import MOMENTS, is_random, subterms
from derive.term import E, Num, Op, Quantity, Term, Var, is_op, op, substitute

_ASSUMED: dict[Term, Term] = {E(eps): ZERO, Var(eps): sigma**2, Var(y): sigma**2, s**2: MSE}


def _book() -> list[Proof]:
    from derive.book import proofs

    return list(proofs().values())


@cache
def _zeros() -> frozenset[int]:
    claims = (claim for proof in _book() for claim in proof.claims if claim.op == "=" and claim.args[1] == ZERO)
    return frozenset(fingerprint(claim.args[0], FORM) for claim in claims if is_op(claim.args[0], "sum"))


@lru_cache(maxsize=4096)
def unpadded(node: Term) -> Term:
    """Without added sums that the book shows to be 0, and with constants taken out of moments."""
    if not isinstance(node, Op):
        return node
    match op(node.op, *map(unpadded, node.args)):
        case Op("+" | "-", (kept, added)) if _is_zero(added):
            return kept
        case Op("+", (added, kept)) if _is_zero(added):
            return kept
        case Op("E", (inner,)) if not is_random(inner):
            return inner
        case Op("sum", (Num(0), _)):
            return ZERO
        case Op("Var", (inner,)) if not is_random(inner):
            return ZERO
        case Op("^", (Op("abs", (inner,)), Num(2) as two)):
            return inner**two
        case Op("E", (Op("+" | "-" as sign, (inner, constant)),)) if not is_random(constant):
            return op(sign, E(inner), constant)
        case Op("E" | "Var" as moment, (Op("*", (Num() as factor, inner)),)):
            return factor ** (2 if moment == "Var" else 1) * op(moment, inner)
        case Op("Cov", (one, other)) if one == other:
            return Var(one)
        case bare:
            return bare


def plainly(side: Term, claims: Sequence[Op]) -> Term:
    """Unpadded, and with the moments of one error or response put in, unless those are what is to be shown."""
    is_first_proof = all(names_in(claim.args[0]) <= {"y"} for claim in claims)
    return unpadded(side if is_first_proof else substitute(side, _ASSUMED))


def _is_zero(node: Term) -> bool:
    return node == ZERO or (is_op(node, "sum") and fingerprint(node, FORM) in _zeros())


def is_solved_form(claim: Op) -> bool:
    """Whether it gives an estimate, so that rearranging an equation is the very work."""
    return isinstance(claim.args[0], Quantity) and claim.args[0].name in ("b0", "b1", "b")


def is_idle(side: Term, claims: Sequence[Op]) -> bool:
    """Whether it holds what the claims are about, and nothing that they do not: r² on the way to r ≤ 1."""
    subjects = {fingerprint(claim.args[0], FORM) for claim in claims if not is_solved_form(claim)}
    known = {atom for claim in claims for end in claim.args for atom in atoms(end)}
    return bool(atoms(side) & subjects) and atoms(side) <= known


@lru_cache(maxsize=128)
def borrowed(goal: Proof) -> frozenset[int]:
    """The sums and moments that the book works out only after the goal."""
    book = _book()
    so_far = (step.relation for proof in book[: book.index(goal) + 1] for step in proof.steps)
    met = {
        fingerprint(part, FORM) for relation in so_far for part in subterms(relation) if is_op(part, "sum", *MOMENTS)
    }
    subjects = (claim.args[0] for proof in book for claim in proof.claims)
    return frozenset(fingerprint(subject, FORM) for subject in subjects if is_op(subject, "sum", *MOMENTS)) - met
