"""Products, transposes, inverses and traces of matrices of any size."""

from collections.abc import Callable, Iterable
from functools import reduce

from derive.formulas.matrix import ones
from derive.formulas.simple import n
from derive.prover.forms import Form, Word, add, balanced_sum, delta, order, scalar, scale
from derive.prover.ratio import ONE
from derive.prover.scalars import Scalars
from derive.structure import Undecided, factors_of, product, shape_of
from derive.term import Matrix, Ne, Op, Quantity, Symbol, Term, det, inv, is_op, term, tr


def dimension(size: str) -> Term:
    return term(int(size)) if size.isdigit() else Symbol(size, size)


def basis(size: str, place: int) -> Term:
    """A matrix that is written out is a sum of products of these columns."""
    return term(1) if size == "1" else Symbol("basis", "", shape=(size, "1")).at(-1 - place)


def entry(matrix: Term, row: int, column: int) -> Term:
    rows, columns = shape_of(matrix)
    return basis(rows, row).T * matrix * basis(columns, column)


def written_out(matrix: Op) -> Term:
    rows, columns = shape_of(matrix)
    cells = [
        (r, c, cell) for r, row in enumerate(matrix.args) if isinstance(row, Op) for c, cell in enumerate(row.args)
    ]
    return balanced_sum([cell * (basis(rows, r) * basis(columns, c).T) for r, c, cell in cells])


def is_unit(node: Term) -> bool:
    return isinstance(node, Symbol) and node.name == "u" and node.shape == ones.shape and node.index not in (0, None)


def _inner_product(left: Term, right: Term) -> Term | None:
    """Of two columns of ones and zeros."""
    if left == right == ones:
        return n
    if (left == ones and is_unit(right)) or (right == ones and is_unit(left)):
        return term(1)
    if isinstance(left, Symbol) and isinstance(right, Symbol) and left.index is not None and right.index is not None:
        if left.name == right.name == "basis":
            return term(int(left == right))
        if is_unit(left) and is_unit(right):
            return delta(left.index, right.index)
    return None


def _key(word: Word) -> list[str]:
    return list(map(order, word))


class Matrices(Scalars):
    def __init__(self, unfolds: Callable[[Quantity], bool], conditions: Iterable[Op]) -> None:
        super().__init__(unfolds, conditions)
        self.word_rules: dict[Word, Term] = {}
        self.symmetric: set[Term] = set()

    def times(self, left: Form, right: Form) -> Form:
        def joined(one: Word, other: Word) -> Form:
            return self.word(one + other) if one and other else {one + other: ONE}

        return add(*(scale(a * b, joined(one, other)) for one, a in left.items() for other, b in right.items()))

    def flipped(self, word: Word) -> Word:
        return tuple(map(self.flip, reversed(word)))

    def flip(self, letter: Term) -> Term:
        match letter:
            case Op("T", (inner,)):
                return inner
            case Op("Cov", (one, other)) if one == other:
                return letter
            case Op("inv", (inner,)) if self.flipped(factors_of(inner)) == factors_of(inner):
                return letter
        return letter if letter in self.symmetric else letter.T

    def transpose(self, form: Form) -> Form:
        return add(*(scale(value, self.word(self.flipped(word))) for word, value in form.items()))

    def shortening(self, word: Word) -> tuple[int, int, Term] | None:
        """A stretch of the word that is known to equal something simpler."""
        for at, letter in enumerate(word):
            if isinstance(letter, Op) and letter.op == "inv":
                inner = factors_of(letter.args[0])
                if word[at + 1 : at + 1 + len(inner)] == inner:
                    return at, at + 1 + len(inner), term(1)
                if at >= len(inner) and word[at - len(inner) : at] == inner:
                    return at - len(inner), at + 1, term(1)
            if is_op(letter, "T") and at + 1 < len(word):
                value = _inner_product(self.flip(letter), word[at + 1])
                if value is not None:
                    return at, at + 2, value
        for pattern, value in self.word_rules.items():
            for at in range(len(word) - len(pattern) + 1):
                if word[at : at + len(pattern)] == pattern:
                    return at, at + len(pattern), value
        return None

    def word(self, word: Word) -> Form:
        self.keep_time()
        if found := self.shortening(word):
            start, end, value = found
            return reduce(self.times, [self.word(word[:start]), self.form(value), self.word(word[end:])])
        sizes = [shape_of(letter)[0] for letter in word] + [shape_of(letter)[1] for letter in word[-1:]]
        cuts = [at for at, size in enumerate(sizes) if size == "1"]
        if len(cuts) < 2:
            return {word: ONE}
        number = word[cuts[0] : cuts[1]]  # it is 1×1, so it commutes and is its own transpose
        atom = product(min(number, self.flipped(number), key=_key))
        return self.times(self.leaf(atom), self.word(word[: cuts[0]] + word[cuts[1] :]))

    def inverse(self, matrix: Term) -> Form:
        size = shape_of(matrix)[0]
        if size == "1":
            return scalar(self.over(matrix))
        if size == "2":
            a, b, c, d = (entry(matrix, row, column) for row in (0, 1) for column in (0, 1))
            return self.form(Matrix([[d, -b], [-c, a]]) / det(matrix))
        form = self.form(matrix)
        if len(form) != 1:
            return self.inverse_letter(self.matrix_term(form, size))
        ((word, value),) = form.items()
        factor = self.over(self.ratio_term(value))
        match word:
            case ():
                return scalar(factor)
            case (Op("inv", (inner,)),):
                return scale(factor, self.form(inner))
        return scale(factor, self.inverse_letter(product(word)))

    def inverse_letter(self, matrix: Term) -> Form:
        if (known := self.by_rule(inv(matrix))) is not None:
            return known
        self.needs.append(Ne(det(matrix), 0))
        return {(inv(matrix),): ONE}

    def determinant(self, matrix: Term) -> Form:
        size = shape_of(matrix)[0]
        if size == "1":
            return self.form(matrix)
        if size == "2":
            return self.form(entry(matrix, 0, 0) * entry(matrix, 1, 1) - entry(matrix, 0, 1) * entry(matrix, 1, 0))
        if not (form := self.form(matrix)):
            raise Undecided
        return self.leaf(det(self.matrix_term(form, size)))

    def trace(self, form: Form, size: str) -> Form:
        return add(*(scale(value, self.word_trace(word, size)) for word, value in form.items()))

    def word_trace(self, word: Word, size: str) -> Form:
        """A trace is the same for every rotation of the word, and for its transpose."""
        if not word:
            return self.form(dimension(size))
        turns = [word[at:] + word[:at] for at in range(len(word))]
        for turn in turns:
            if (form := self.word(turn)) != {turn: ONE}:
                return self.trace(form, shape_of(turn[0])[0])
        return self.leaf(tr(product(min([*turns, *map(self.flipped, turns)], key=_key))))
