"""What each operation means, with sums over the sample and expectations."""

from collections.abc import Iterator, Mapping
from functools import reduce
from itertools import count

from derive.formulas.matrix import ones, unit
from derive.formulas.simple import n
from derive.prover.calculus import depends, derivative, differential
from derive.prover.forms import Form, Word, add, balanced_sum, delta, order, scalar, scale
from derive.prover.matrices import Matrices, basis, is_unit, written_out
from derive.prover.ratio import ONE, bulk, constant, fraction
from derive.structure import (
    RESPONSES,
    SCALAR,
    Arbitrary,
    Undecided,
    factors_of,
    is_random,
    is_variable,
    product,
    rows_of,
    shape_of,
    subterms,
)
from derive.term import Cov, E, Num, Op, Quantity, Sum, Symbol, Term, inv, is_op, ln, reindex, sqrt, substitute, term

HIGHEST_POWER, MOST_BULK = 16, 2000


def _depth(node: Term) -> int:
    """Of sums within sums. It names an atom's index, so that equal sums are spelt alike."""
    return max(map(_depth, node.args)) + (node.op == "sum") if isinstance(node, Op) else 0


def _dummy(size: str, beside: Term) -> Symbol:
    """A column that the term does not hold yet."""
    taken = set(subterms(beside))
    return next(new for k in count() if (new := Arbitrary(f"@{k}", "", shape=(size, "1"))) not in taken)


def _random_slots(node: Term) -> Iterator[Term]:
    """The random factors of a product, looking through transposes."""
    if isinstance(node, Op) and node.op in ("*", "T"):
        for arg in node.args:
            yield from _random_slots(arg)
    elif is_random(node):
        yield node


def _filled(node: Term, values: Mapping[int, Term]) -> Term:
    """The product with some of those factors, given by number, replaced."""
    slots = count()

    def fill(part: Term) -> Term:
        if isinstance(part, Op) and part.op in ("*", "T"):
            return Op(part.op, tuple(map(fill, part.args)))
        return values.get(next(slots), part) if is_random(part) else part

    return fill(node)


def _piece(atoms: list[Term], word: Word) -> Term:
    return product([*atoms, product(word)] if word else atoms)


class Algebra(Matrices):
    normal_errors = False

    def work_out(self, node: Term) -> Form:
        form = self.meaning(node)
        if self.squares:
            return add({word: self.settled(value) for word, value in form.items()})
        return form

    def meaning(self, node: Term) -> Form:
        match node:
            case Num(value):
                return scalar(constant(value))
            case Quantity() if self.unfolds(node):
                return {word: value.reduced() for word, value in self.form(node.definition).items()}
            case Symbol(name="I", shape=(size, _)):
                columns = [basis(size, place) for place in range(int(size))] if size.isdigit() else []
                return self.form(balanced_sum([column * column.T for column in columns])) if columns else scalar(ONE)
            case Symbol():
                return self.shortened(self.leaf(node))
            case Op("+", (left, right)):
                return add(self.form(left), self.form(right))
            case Op("-", (left, right)):
                return add(self.form(left), scale(-ONE, self.form(right)))
            case Op("neg", (inner,)):
                return scale(-ONE, self.form(inner))
            case Op("*", (left, right)):
                return self.times(self.form(left), self.form(right))
            case Op("/", (top, bottom)):
                return scale(self.over(bottom), self.form(top))
            case Op("^", (base, power)):
                return self.raised(base, power)
            case Op("sqrt", (inner,)):
                return scalar(self.root(inner))
            case Op("abs", (inner,)):
                return scalar(self.root(inner**2))
            case Op("ln", (inner,)):
                return scalar(self.logarithm(inner))
            case Op("exp", (inner,)):
                return scalar(self.exponential(inner))
            case Op("T", (inner,)):
                return self.transpose(self.form(inner))
            case Op("inv", (inner,)):
                return self.inverse(inner)
            case Op("tr", (inner,)):
                return self.trace(self.form(inner), shape_of(inner)[0])
            case Op("det", (inner,)):
                return self.determinant(inner)
            case Op("matrix"):
                return self.form(written_out(node))
            case Op("delta", (Symbol(index=one), Symbol(index=other))) if one is not None and other is not None:
                return self.same_row(one, other)
            case Op("sum", (body, Symbol(index))):
                return self.linear(self.form(body), lambda atom: index in rows_of(atom), lambda *p: self.sum(index, *p))
            case Op("E", (inner,)):
                return self.linear(self.form(inner), is_random, self.expectation)
            case Op("Var" | "Cov", args):
                return self.covariance(args[0], args[-1])
            case Op("partial", (body, variable)):
                return self.partial(node, body, variable)
        raise Undecided

    def shortened(self, form: Form) -> Form:
        return add(*(scale(value, self.word(word)) for word, value in form.items())) if any(form) else form

    def raised(self, base: Term, exponent: Term) -> Form:
        value = self.ratio(exponent).reduced()
        power = fraction(value.top.LC)
        if (value.bottom or not value.top.is_ground) and shape_of(base) == SCALAR:
            return scalar(self.exponential(exponent * ln(base)))
        if value.bottom or not value.top.is_ground or power.denominator > 2 or abs(power) > HIGHEST_POWER:
            raise Undecided
        if power.denominator == 2:
            shape_of(base := sqrt(base))
        form = self.form(base if power >= 0 else inv(base))
        if any((bulk(value) + len(word)) * abs(power) > MOST_BULK for word, value in form.items()):
            raise Undecided  # a power of a power, which would fill the memory
        return reduce(self.times, [form] * abs(power.numerator), scalar(ONE))

    def same_row(self, one: str | int, other: str | int) -> Form:
        if one == other:
            return scalar(ONE)
        if 0 in (one, other) or (isinstance(one, int) and isinstance(other, int)):
            return {}  # the new point is no row of the sample
        return self.leaf(delta(*sorted((one, other), key=str)))

    def sum(self, index: str, atoms: list[Term], word: Word) -> Form:
        """Of one product."""
        if word and index not in rows_of(product(word)):
            return self.times(self.sum(index, atoms, ()), {word: ONE})
        if not atoms and not word:
            return self.form(n)
        piece = _piece(atoms, word)
        for atom in atoms:
            if is_op(atom, "delta"):
                return self.form(reindex(piece, index, next(row for row in rows_of(atom) if row != index)))
        column = unit.at(index)
        in_words = [*(letter for atom in atoms for letter in factors_of(atom)), *word]
        moving = [letter for letter in in_words if index in rows_of(letter)]
        if len(moving) <= 2 and all(letter in (column, column.T) for letter in moving) and is_unit(column):
            if len(moving) == 1:
                return self.form(substitute(piece, {column: ones}))
            return self.contraction(column, atoms, word)
        bound = f"#{_depth(piece)}"
        renamed = sorted((reindex(atom, index, bound) for atom in atoms), key=order)
        return self.leaf(Sum(_piece(renamed, tuple(reindex(letter, index, bound) for letter in word)), bound))

    def beside(self, column: Term, atom: Term) -> Word:
        """The w for which the atom is column' w."""
        word = factors_of(atom)
        word = word if word[0] == column.T else self.flipped(word)
        if word[0] != column.T:
            raise Undecided
        return word[1:]

    def contraction(self, column: Term, atoms: list[Term], word: Word) -> Form:
        """The sum, over the columns of I, of a product that holds such a column twice."""
        if sum(part == column for part in subterms(_piece(atoms, word))) != 2:
            raise Undecided
        if not atoms:
            at = word.index(column) if column in word else 0
            if word[at : at + 2] != (column, column.T):
                raise Undecided
            return self.word(word[:at] + word[at + 2 :])
        rest = self.beside(column, atoms[0])
        if rest[-1] == column:
            return self.times(self.word_trace(rest[:-1], shape_of(column)[0]), {word: ONE})
        if column in set(subterms(product(rest))):
            raise Undecided
        return self.form(substitute(_piece(atoms[1:], word), {column: product(rest)}))

    def covariance(self, one: Term, other: Term) -> Form:
        if not all(isinstance(side, Symbol) and is_random(side) and self.is_plain(side) for side in (one, other)):
            return self.form(E(one * other.T) - E(one) * E(other).T)
        if order(other) < order(one):
            return self.transpose(self.leaf(Cov(other, one)))
        return self.leaf(Cov(one, other))

    def is_plain(self, symbol: Term) -> bool:
        """Whether the symbol is its own normal form."""
        form = self.form(symbol)
        if shape_of(symbol) != SCALAR:
            return form == {(symbol,): ONE}
        return (
            symbol in self.places and not self.ratio(symbol).bottom and self.ratio(symbol).top == self.generator(symbol)
        )

    def expectation(self, atoms: list[Term], word: Word) -> Form:
        """Of one product: E(Z·rest) = E(Z)E(rest) + Σ Cov(Z, W)E(rest without W).

        For two factors that is the definition of covariance. For more it is Stein's identity, and needs normality.
        """
        if word and not is_random(product(word)):
            return self.times(self.expectation(atoms, ()), {word: ONE})
        piece = _piece(atoms, word)
        for at, atom in enumerate(atoms):
            match atom:
                case Op("sum", (body, Symbol(bound))):
                    fresh = next(name for k in count() if (name := f"k{k}") not in rows_of(piece))
                    opened = [*atoms[:at], reindex(body, bound, fresh), *atoms[at + 1 :]]
                    return self.form(Sum(E(_piece(opened, word)), fresh))
        slots = list(_random_slots(piece))
        if not slots:
            return self.form(piece)
        columns = [slot.name for slot in slots if isinstance(slot, Symbol) and shape_of(slot)[1] == "1"]
        normal = self.normal_errors and set(columns) <= {*RESPONSES, "eps"}
        if slots == [piece] or len(columns) < len(slots) or (len(slots) > 2 and not normal):
            return self.leaf(E(_piece(sorted(atoms, key=order), word)))
        paired = [self.pairing(piece, slots[0], at, other) for at, other in enumerate(slots) if at]
        return add(self.form(E(_filled(piece, {0: E(slots[0])}))), *paired)

    def pairing(self, piece: Term, first: Term, at: int, other: Term) -> Form:
        if shape_of(other) == SCALAR:
            return self.form(E(_filled(piece, {0: Cov(first, other), at: term(1)})))
        column = _dummy(shape_of(other)[0], piece)
        form = self.form(E(_filled(piece, {0: Cov(first, other) * column, at: column})))
        return self.linear(form, lambda atom: column in subterms(atom), lambda *part: self.contraction(column, *part))

    def partial(self, node: Term, body: Term, variable: Term) -> Form:
        opaque = isinstance(body, Quantity) and body != variable and not self.unfolds(body)
        if opaque and is_variable(variable) and depends(body, variable):
            return self.leaf(node)
        if shape_of(variable) == SCALAR:
            return self.form(derivative(body, variable, self.unfolds))
        step = _dummy(shape_of(variable)[0], node)

        def gradient(atoms: list[Term], _: Word) -> Form:
            if len(atoms) != 1 or step in subterms(product(rest := self.beside(step, atoms[0]))):
                raise Undecided
            return self.word(rest)

        change = self.form(differential(body, variable, step, self.unfolds))
        return self.linear(change, lambda atom: step in subterms(atom), gradient)
