"""Whether a relation follows from given facts, and on what conditions."""

from collections.abc import Callable, Iterable

from derive.prover.algebra import Algebra
from derive.prover.forms import Form, add, delta, scale
from derive.prover.ratio import ONE, Poly, Ratio, generators
from derive.prover.scalars import Sign, excess
from derive.structure import MOMENTS, SCALAR, Undecided, identity, pairs, rows_of, shape_of, subterms
from derive.term import Ne, Op, Quantity, Symbol, Term, is_op, ln, term


def _is_rank_condition(condition: Op) -> bool:
    return condition.op == "!=" and is_op(condition.args[0], "det")


def _running(node: Term) -> set[str]:
    return {row for row in rows_of(node) if isinstance(row, str)}


class Prover(Algebra):
    """It knows a Quantity's definition only where `unfolds` says so, and no fact until it is told."""

    def __init__(self, unfolds: Callable[[Quantity], bool], conditions: Iterable[Op], normal_errors: bool) -> None:
        conditions = list(conditions)
        super().__init__(unfolds, [condition for condition in conditions if not _is_rank_condition(condition)])
        self.invertible = [condition for condition in conditions if _is_rank_condition(condition)]
        self.normal_errors = normal_errors
        self.zeros: list[Poly] = []  # of the equations that could not be solved for an atom
        self.bounds: list[Term] = []  # never negative

    def learn(self, facts: Iterable[Op]) -> None:
        """What a symbol stands for comes first, as it changes how the other facts read."""

        def rank(fact: Op) -> int:
            left = fact.args[0]
            opaque = isinstance(left, Symbol) and not (isinstance(left, Quantity) and self.unfolds(left))
            return 0 if opaque else 1 if shape_of(fact) != SCALAR else 2

        for fact in sorted((pair for whole in facts for pair in pairs(whole) if pair.op != "~"), key=rank):
            if fact.op == "=" and shape_of(fact) == SCALAR:
                self.learn_number(fact)
            elif fact.op == "=":
                self.learn_matrix(*fact.args)
            elif fact.op in ("<=", ">="):
                self.bounds.append(excess(fact))
            elif shape_of(fact) == SCALAR:
                self.conditions.append(fact)
                self.forget()

    def learn_number(self, fact: Op) -> None:
        """Solve for one atom, dividing only by what cannot be zero."""
        top = self.settled(self.ratio(excess(fact))).reduced().top
        left, rows = self.ratio(fact.args[0]).top, _running(self.polynomial_term(top))

        def preference(place: int) -> tuple[bool, ...]:
            alone = left.is_generator and generators(left) == [place]
            return not alone, not top.coeff_wrt(place, 1).is_ground, isinstance(self.atoms[place], Symbol)

        for place in sorted(generators(top), key=preference):
            atom = self.atoms[place]
            if top.degree(place) > 1 or is_op(atom, "sqrt", "abs", "exp", "delta") or _running(atom) != rows:
                continue
            slope, rest = Ratio(top.coeff_wrt(place, 1)), Ratio(-top.coeff_wrt(place, 0))
            value = self.ratio_term(rest) / self.ratio_term(slope)
            if len(rows) <= 2 and atom not in subterms(value) and self.sign(slope).nonzero:
                self.add_rule(atom, value)
                return
        if not top.is_ground and len(rows) <= 1:
            self.zeros.append(top)

    def learn_matrix(self, left: Term, right: Term) -> None:
        """Solve for the left side if that is one letter, or else for a moment, or else for the longest word."""
        form, given = self.form(left - right), list(self.form(left))
        solvable = [word for word, value in form.items() if word and self.sign(value).nonzero]
        if not solvable or len(_running(left - right)) > 1:
            return
        word = max(solvable, key=lambda w: (len(w) == 1 and (given == [w] or is_op(w[0], *MOMENTS)), len(w)))
        if len(word) == 1 and not add(form, {word: -form[word], self.flipped(word): form[word]}):
            self.symmetric.update(letter for letter in word + self.flipped(word) if not is_op(letter, "T"))
        else:
            rest = scale(-ONE, {other: value for other, value in form.items() if other != word})
            value = self.matrix_term(rest, shape_of(word[0])[0]) / self.ratio_term(form[word])
            if len(word) == 1 and not is_op(word[0], "T") and _running(value) <= _running(word[0]):
                self.add_rule(word[0], value)
            else:
                self.word_rules[word] = value
                if self.flipped(word) not in form:
                    self.word_rules[self.flipped(word)] = value.T
        self.forget()

    def vanishes(self, form: Form) -> bool:
        return not any(value.top.rem(self.zeros) if self.zeros else value for value in form.values())

    def equal(self, left: Term, right: Term) -> bool:
        if self.vanishes(form := self.form(left - right)):
            return True
        rows = sorted(rows_of(left - right), key=str)
        for one, other in ((one, other) for at, one in enumerate(rows) for other in rows[at + 1 :]):
            if (same := delta(one, other)) in self.places:  # different letters are taken for different rows
                self.needs.append(Ne(*(Symbol(str(row), str(row)) for row in (one, other))))
                place = self.places[same]
                form = {word: Ratio(value.top.coeff_wrt(place, 0), value.bottom) for word, value in form.items()}
        return self.vanishes(form)

    def have_equal_logarithms(self, left: Term, right: Term) -> bool:
        """The normal form does not merge exponentials, as a likelihood needs, but their logarithms add."""
        if not any(is_op(atom, "exp") for atom in self.atoms) or shape_of(left - right) != SCALAR:
            return False
        return all(self.exceeds(side, term(0), True) for side in (left, right)) and self.equal(ln(left), ln(right))

    def rely_on(self, sign: Sign, strictly: bool) -> bool:
        holds = sign.direction == 1 and (sign.nonzero or not strictly)
        self.needs += sign.because if holds else ()
        return holds

    def exceeds(self, greater: Term, smaller: Term, strictly: bool) -> bool:
        """The difference must have a known sign, or be a positive multiple of something that is never negative."""
        difference = self.ratio(greater - smaller)
        if self.rely_on(self.sign(difference), strictly):
            return True
        for bound in [] if strictly else self.bounds + self.squares_in(greater - smaller):
            if (size := self.ratio(bound)) and self.rely_on(self.sign(difference * self.reciprocal(size)), False):
                return True
        return False

    def holds(self, relation: Op) -> bool:
        left, right = relation.args
        match relation.op, left:
            case "=", Op("inv", (matrix,)) if (size := shape_of(matrix)[0]) != "1" and right != term(0):
                return self.equal(matrix * right, identity(size)) or self.equal(left, right)
            case "=", _:
                return self.equal(left, right) or self.have_equal_logarithms(left, right)
            case "!=", _ if _is_rank_condition(relation) and right == term(0) and self.has_inverse(left):
                return True
            case "!=", _:
                return self.rely_on(self.sign(self.ratio(left - right)) ** 2, True)
            case "~", _:
                return False
        high, low = (right, left) if relation.op in ("<", "<=") else (left, right)
        strictly = relation.op in ("<", ">")
        return (
            self.exceeds(high, low, strictly)
            or (self.exceeds(high, term(0), False) and self.exceeds(high**2, low**2, strictly))
            or (self.exceeds(term(0), low, False) and self.exceeds(low**2, high**2, strictly))
        )

    def has_inverse(self, determinant: Term) -> bool:
        for condition in self.invertible:
            if not self.form(condition.args[0] - determinant):
                self.needs.append(condition)
                return True
        return False

    def prove(self, relation: Op) -> list[Op] | None:
        """None if it is not proved. Otherwise every condition that it rests on, whether it was given or not."""
        shape_of(relation)
        self.needs = []
        if not all(map(self.holds, pairs(relation))):
            return None
        seen, conditions = set(), []
        for need in self.needs:  # which grows as they are met
            if need not in seen:
                seen.add(need)
                if need in self.conditions or need in self.invertible or not self.holds(need):
                    conditions.append(need)
        return conditions


def entails(prover: Prover, facts: Iterable[Op], goal: Op) -> list[Op] | None:
    """The conditions on which the facts give the goal, or None if they are not seen to."""
    try:
        prover.learn(facts)
        return prover.prove(goal)
    except (Undecided, RecursionError):
        return None
