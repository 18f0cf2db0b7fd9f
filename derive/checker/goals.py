"""Whether a derivation reaches a result of the book by working, and not by restating it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import combinations, pairwise

from derive.checker.likeness import FORM, NAMES, VALUE, addends, atoms, fingerprint, is_multiple
from derive.checker.padding import borrowed, is_idle, is_solved_form, plainly
from derive.checker.questions import Ground, question
from derive.checker.report import Progress
from derive.checker.state import Shown, State
from derive.checker.variants import ORIGIN, fitted, names_in, rewritten, rewritten_relation
from derive.formulas import simple
from derive.formulas.simple import SSx, SSxy, SSy, x, xbar, y, ybar
from derive.proof import Proof, Prose, Witness, say
from derive.reader import is_free
from derive.structure import letters, pairs, rows_of, subterms
from derive.term import Abs, Num, Op, Quantity, Symbol, Term, is_op, op, substitute

_FLIPPED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
_STATED = "You state {} without the steps that lead to it. Show the working."
_TOO_FEW = "{} needs at least one more step. One that restates it, or leans on a later result, does not count."
_SHORTCUTS = (
    (simple.ssx_shortcut, simple.ssy_shortcut, simple.ssxy_shortcut),
    (simple.ssx_from_mean, simple.ssy_from_mean, simple.ssxy_from_means),
)
_NO_INTERCEPT = op("=", y, simple.beta1 * x + simple.eps)
_LIKEWISE: dict[Term, Term] = {y: x, ybar: xbar, SSy: SSx}


@lru_cache(maxsize=128)
def _witnesses(proof: Proof) -> set[Witness]:
    def within(node: Term) -> Iterator[Witness]:
        for part in subterms(node):
            if isinstance(part, Quantity):
                yield from [part] if isinstance(part, Witness) else within(part.definition)

    return {witness for claim in proof.claims for witness in within(claim)}


def for_goal(shown: Shown, state: State) -> Shown:
    """The chain as the goal sees it. One about another model is no use to it. A letter of the student's own stands
    for the book's "any such weights", if nothing is assumed of it that does not hold of those."""
    if state.goal is None:
        return shown
    if state.ground.model == ORIGIN and not any(a.facts == (_NO_INTERCEPT,) for a in state.goal.assumptions):
        return replace(shown, is_sound=False)
    free = {symbol.name for side in shown.sides for symbol in letters(side) if is_free(symbol)}
    for witness in _witnesses(state.goal) if len(free) == 1 else ():
        change = partial(_as_witness, free, witness)
        if all(question(rewritten_relation(each, change), Ground()).is_proved() for each in state.ground.assumed):
            return replace(shown, sides=tuple(rewritten(side, change) for side in shown.sides))
    return shown


def _as_witness(names: set[str], witness: Witness, symbol: Symbol) -> Term | None:
    is_like = symbol.name in names and (symbol.index is None) == (witness.index is None)
    return witness.at(symbol.index) if is_like else None


def _relations(shown: Shown) -> Iterator[Op]:
    """Between any two sides of a chain."""
    sides = [rewritten(side, fitted) if shown.is_solved else side for side in shown.sides]
    for one, other in combinations(range(len(sides)), 2):
        signs = set(shown.relations[one:other]) - {"="} or {"="}
        if len(signs) == 1:
            yield op(signs.pop(), sides[one], sides[other])


def _links(chains: Iterable[Shown]) -> list[Op]:
    found = []
    for shown in chains:
        sides = [rewritten(side, fitted) if shown.is_solved else side for side in shown.sides]
        found += [op(sign, *pair) for sign, pair in zip(shown.relations, pairwise(sides), strict=True)]
    return list(dict.fromkeys(found))


def says(relation: Op, claim: Op) -> bool:
    """Whether the relation is the claim, perhaps turned round or rearranged."""
    left, right = relation.args
    wanted = [fingerprint(side, NAMES) for side in claim.args]
    for sign, sides in ((relation.op, (left, right)), (_FLIPPED.get(relation.op, relation.op), (right, left))):
        if sign == claim.op and [fingerprint(side, NAMES) for side in sides] == wanted:
            return fingerprint(left, FORM) != fingerprint(right, FORM)
    return (
        relation.op == claim.op == "="
        and not is_solved_form(claim)
        and is_multiple(left - right, claim.args[0] - claim.args[1])
    )


def _component(starts: Iterable[Term], links: Sequence[Op]) -> list[Term]:
    """The sides that links join to these, short of passing through a plain number."""
    found = {fingerprint(side, NAMES) for side in starts if not isinstance(side, Num)}
    sides: dict[Term, None] = {}
    for _ in links:
        joined = [link for link in links if any(fingerprint(side, NAMES) in found for side in link.args)]
        if len(sides) == len(sides := dict.fromkeys(side for link in joined for side in link.args)):
            break
        found |= {fingerprint(side, NAMES) for side in sides if not isinstance(side, Num)}
    return list(sides)


def _is_shown(claim: Op, chains: Sequence[Shown]) -> bool:
    equations = [link for link in _links(chains) if link.op == "="]
    left, right = (fingerprint(side, NAMES) for side in claim.args)
    reached = {fingerprint(side, NAMES) for side in _component(claim.args[:1], equations)}
    is_joined = claim.op == "=" and left != right and right in reached
    return is_joined or any(says(relation, claim) for shown in chains for relation in _relations(shown))


def _restates(side: Term, ends: Sequence[Term], strictly: bool) -> bool:
    match side:
        case Num() | Op("neg", (Num(),)) | Op("partial", (Symbol(), _)):
            return True
    if not strictly:
        spelt = [*ends, *(end.definition for end in ends if isinstance(end, Quantity))]
        return fingerprint(side, FORM) in {fingerprint(end, FORM) for end in spelt}
    return any(
        fingerprint(side, NAMES) == fingerprint(end, NAMES)
        or (fingerprint(side, VALUE) == fingerprint(end, VALUE) and addends(side) <= addends(end))
        for end in ends
    )


def _bears_on(link: Op, claims: Sequence[Op]) -> bool:
    """On the way to a bound, a line must be about what is bounded, or itself compare two quantities."""
    if not any(claim.op in _FLIPPED for claim in claims):
        return True
    compares = link.op in _FLIPPED and not any(isinstance(side, Num) for side in link.args)
    return compares or not names_in(link).isdisjoint(names_in(*claims))


def _working(proof: Proof, claims: Sequence[Op], links: Sequence[Op], strictly: bool, by_equations: bool) -> list[Term]:
    """The expressions on the way that are neither end in disguise, with those of the lemmas that they use."""
    ends = [side for claim in claims for side in claim.args]

    def is_work(side: Term) -> bool:
        bare = plainly(side, claims)
        is_end = any(_restates(each, ends, strictly) for each in (side, bare))
        return not (is_end or is_idle(bare, claims) or atoms(side) & borrowed(proof))

    steps = [link for link in links if not any(says(link, claim) for claim in claims) or not strictly]
    path = [side for side in _component(ends, steps) if is_work(side)]
    used = {atom for side in path for atom in atoms(side)}
    lemmas = [
        link
        for link in steps
        if (by_equations and _bears_on(link, claims)) or any(atoms(side) & used for side in link.args)
    ]
    extra = (next(filter(is_work, link.args), None) for link in lemmas)
    return list({fingerprint(side, FORM): side for side in (*path, *filter(None, extra))}.values())


def _worth(side: Term) -> int:
    """A variance expanded into three different moments is two steps in one."""
    return 2 if len({part for part in subterms(side) if is_op(part, "Var", "Cov")}) > 2 else 1


@dataclass(frozen=True)
class Target:
    """Forms of one result, of which any will do, and how much working it calls for."""

    claims: tuple[Op, ...]
    strictly: bool
    by_equations: bool
    least: int


def _forms(claim: Op) -> Iterator[Op]:
    """A result that is not about the corrected sums may be left with their shortcuts in it."""
    yield claim
    if len(claim.args) == 3 and fingerprint(claim.args[0] + claim.args[2], NAMES) == 0:
        yield op(claim.op, Abs(claim.args[1]), claim.args[2])
    for shortcuts in () if claim.args[0] in (SSx, SSy, SSxy, simple.r) else _SHORTCUTS:
        formulas = {equation.args[0]: equation.args[1] for equation in shortcuts}
        yield op(claim.op, *(substitute(side, formulas) for side in claim.args))


def _chain_of(proof: Proof, claim: Op) -> object:
    return next(iter(proof.leading_to(claim)), claim)


@lru_cache(maxsize=128)
def targets(proof: Proof) -> tuple[Target, ...]:
    """The book's own proof is the measure: a student shows at least a part of the working that it does."""
    groups: dict[object, list[Op]] = {}
    for claim in (claim for claim in proof.claims if "j" not in rows_of(claim)):  # a claim about two rows is an aside
        twin = substitute(claim, _LIKEWISE)
        groups.setdefault(
            _chain_of(proof, twin if twin in proof.claims and isinstance(twin, Op) else claim), []
        ).append(claim)
    links = [pair for step in proof.steps for pair in pairs(step.relation)]
    found = []
    for claims in groups.values():
        by_equations = any(step.premise or step.relation.op == "~" for step in proof.leading_to(claims[0]))
        split = [pair for claim in claims for pair in pairs(claim)]
        strict, lax = (len(_working(proof, split, links, strictly, by_equations)) for strictly in (True, False))
        found.append(
            Target(
                tuple(dict.fromkeys(form for claim in claims for form in _forms(claim))),
                strict > 1,
                by_equations,
                2 if strict > 3 else min(lax, 1),
            )
        )
    return tuple(found)


def missing(proof: Proof, chains: Sequence[Shown]) -> list[Target]:
    sound = [shown for shown in chains if shown.is_sound]
    return [
        t for t in targets(proof) if not any(all(_is_shown(pair, sound) for pair in pairs(claim)) for claim in t.claims)
    ]


def progress(proof: Proof, chains: Sequence[Shown]) -> tuple[Progress, Prose]:
    if left := missing(proof, chains):
        return "not reached", ("Still to show: ", *[part for t in left for part in (" and ", t.claims[0])][1:], ".")
    sound = [shown for shown in chains if shown.is_sound]
    links, is_solved = _links(sound), any(shown.is_solved for shown in sound)
    for target in targets(proof):
        claims = [pair for claim in target.claims for pair in pairs(claim)]
        working = _working(proof, claims, links, target.strictly, target.by_equations or is_solved)
        if sum(map(_worth, working)) < target.least:
            return "jumped", say(_TOO_FEW if len(links) > len(proof.claims) else _STATED, target.claims[0])
    if len(links) <= len(targets(proof)) < len(proof.steps):
        return "jumped", "You state the result without the steps that lead to it. Show the working."
    return "reached", "The goal is reached."
