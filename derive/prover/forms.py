"""The normal form, and the rules that bring a Term to it.

A Form is a sum of words with Ratios for coefficients. A word is a product of matrices that nothing shortens; the empty
word is 1 or I. Each generator of the Ratios stands for an atom: a number that nothing breaks down, such as Σxy, E(b1)
or y'Hy. Atoms and the letters of words are themselves Terms, so any piece of a Form can be changed and read again.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from copy import copy
from functools import lru_cache
from typing import Self, TypeAlias

from derive import budget
from derive.prover.ratio import ONE, RING, ZERO, Poly, Ratio, fraction, generators, powers
from derive.structure import SCALAR, Undecided, identity, product, rows_of, shape_of
from derive.term import Num, Op, Quantity, Symbol, Term, op, reindex, term

Word: TypeAlias = tuple[Term, ...]
Form: TypeAlias = dict[Word, Ratio]
SECONDS = 1.0  # of processor time for one relation, after which it is undecided
MOST_FACTORS = 10_000  # in a polynomial that is made a Term again, since no walk of a Term looks at the clock
_ANY_ROWS = ("#a", "#b")


def scalar(value: Ratio) -> Form:
    return {(): value} if value else {}


def add(*forms: Form) -> Form:
    result: Form = {}
    for form in forms:
        for word, value in form.items():
            result[word] = result[word] + value if word in result else value
    return {word: value for word, value in result.items() if value}


def scale(factor: Ratio, form: Form) -> Form:
    return {word: factor * value for word, value in form.items()} if factor else {}


@lru_cache(maxsize=8192)
def order(node: Term) -> str:
    """A key that puts the factors of an atom in one order."""
    if isinstance(node, Op):
        return f"{node.op}({','.join(map(order, node.args))})"
    return f"{node.name}{node.shape} {node.index}" if isinstance(node, Symbol) else str(node)


def balanced_sum(terms: list[Term]) -> Term:
    """A shallow tree, however many terms there are."""
    if len(terms) <= 1:
        return terms[0] if terms else term(0)
    return balanced_sum(terms[: len(terms) // 2]) + balanced_sum(terms[len(terms) // 2 :])


def delta(one: str | int, other: str | int) -> Op:
    """1 where two indices are the same row, and 0 elsewhere."""
    return op("delta", Symbol("row", "", one), Symbol("row", "", other))


def _renamed(node: Term, old: Iterable[str | int], new: Iterable[str | int]) -> Term:
    for before, after in zip(old, new, strict=False):
        node = reindex(node, before, after)
    return node


class Forms:
    """Atoms, rules and memory. A subclass says what each operation means."""

    def __init__(self, unfolds: Callable[[Quantity], bool]) -> None:
        self.unfolds = unfolds
        self.atoms: list[Term] = []
        self.places: dict[Term, int] = {}
        self.rules: dict[Term, Term] = {}
        self.rewriting: set[Term] = set()
        self.memory: dict[Term, tuple[Form, tuple[Op, ...]]] = {}
        self.needs: list[Op] = []  # what must hold for the forms so far to be right, as that a divisor is not zero
        self.deadline = budget.deadline(SECONDS)

    def branch(self) -> Self:
        """A copy to work in, which leaves this one as it is."""
        other = copy(self)
        vars(other).update({name: copy(value) for name, value in vars(self).items()})
        other.deadline, other.needs = budget.deadline(SECONDS), []
        return other

    def work_out(self, node: Term) -> Form:
        raise NotImplementedError

    def keep_time(self) -> None:
        if budget.clock() > self.deadline:
            raise Undecided

    def form(self, node: Term) -> Form:
        if (known := self.memory.get(node)) is not None:
            self.needs += known[1]
            return known[0]
        self.keep_time()
        start = len(self.needs)
        value = self.work_out(node)
        self.needs[start:] = needs = tuple({id(need): need for need in self.needs[start:]}.values())
        self.memory[node] = value, needs
        return value

    def ratio(self, node: Term) -> Ratio:
        form = self.form(node)
        if any(form):
            raise Undecided
        return form.get((), ZERO)

    def generator(self, atom: Term) -> Poly:
        if atom not in self.places:
            if len(self.atoms) == RING.ngens:
                raise Undecided
            self.places[atom] = len(self.atoms)
            self.atoms.append(atom)
        return RING.gens[self.places[atom]]

    def add_rule(self, leaf: Term, value: Term) -> None:
        """A rule with a running index holds for every row of the sample, and one with two for different rows."""
        running = [row for row in rows_of(leaf) if isinstance(row, str)]
        self.rules[_renamed(leaf, running, _ANY_ROWS)] = _renamed(value, running, _ANY_ROWS)
        self.forget()

    def forget(self) -> None:
        self.memory = {}

    def by_rule(self, node: Term) -> Form | None:
        rows = rows_of(node)
        for general in ([row for row in rows if isinstance(row, str)], [row for row in rows if row != 0]):
            key = _renamed(node, general, _ANY_ROWS)
            if key in self.rules and key not in self.rewriting:
                value = _renamed(self.rules[key], _ANY_ROWS, general)
                if len(general) == 2:
                    same = delta(*general)
                    value = same * reindex(node, general[1], general[0]) + (1 - same) * value
                self.rewriting.add(key)
                form = self.form(value)
                self.rewriting.remove(key)
                return form
        return None

    def leaf(self, node: Term) -> Form:
        """An atom or a letter, unless a rule says what it is."""
        if self.rules and (form := self.by_rule(node)) is not None:
            return form
        return scalar(Ratio(self.generator(node))) if shape_of(node) == SCALAR else {(node,): ONE}

    def atoms_in(self, monomial: tuple[int, ...]) -> list[Term]:
        return [self.atoms[place] for place, power in powers(monomial) for _ in range(power)]

    def polynomial_term(self, poly: Poly) -> Term:
        if sum(map(sum, poly)) > MOST_FACTORS:
            raise Undecided
        ordered = sorted(poly.items())
        return balanced_sum([product([Num(fraction(value)), *self.atoms_in(monomial)]) for monomial, value in ordered])

    def ratio_term(self, value: Ratio) -> Term:
        below = [1 / self.polynomial_term(factor) for factor in value.bottom.elements()]
        return product([self.polynomial_term(value.top), *below])

    def matrix_term(self, form: Form, size: str) -> Term:
        words = sorted(form, key=lambda word: list(map(order, word)))
        return balanced_sum([self.ratio_term(form[word]) * product(word or [identity(size)]) for word in words])

    def linear(self, form: Form, varies: Callable[[Term], bool], act: Callable[[list[Term], Word], Form]) -> Form:
        """Apply a linear operation. `act` is given the atoms of each term that vary, and its word."""
        results = []
        for word, whole in form.items():
            value = whole.reduced()
            involved = {place for poly in (value.top, *value.bottom) for place in generators(poly)}
            moving = {place for place in involved if varies(self.atoms[place])}
            inside = Counter({f: power for f, power in value.bottom.items() if moving.intersection(generators(f))})
            below = [1 / self.polynomial_term(factor) for factor in inside.elements()]
            groups: dict[tuple[int, ...], Poly] = defaultdict(lambda: RING.zero)
            for monomial, coefficient in value.top.items():
                outside, key = list(monomial), [0] * RING.ngens
                for place in moving:
                    outside[place], key[place] = 0, monomial[place]
                groups[tuple(key)][tuple(outside)] = coefficient
            for part, top in groups.items():
                self.keep_time()
                results.append(scale(Ratio(top, value.bottom - inside), act(self.atoms_in(part) + below, word)))
        return {word: value.reduced() for word, value in add(*results).items()}
