"""X'X, X'y and the inverse C: their entries as terms, and how they are printed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, lcm
from typing import TypeAlias

from derive.formulas.coefficients import entry, parameter, predictor
from derive.formulas.multiple import C, X, Y
from derive.formulas.simple import eps, n, x, y
from derive.printing import latex, name_of
from derive.term import Eq, Matrix, Sum, Symbol, Term, symbol, total
from exercises.arithmetic.rounding import leading_zeros, rounded
from exercises.arithmetic.spans import Span, loosened, point
from exercises.catalogue import form
from exercises.forms.data import LINE_WIDTH
from exercises.working.steps import Ask, Cell, Formulas, Grid, Need, OnSheet, Say, Step, Value, Words, Work
from exercises.working.study import Study

Shown: TypeAlias = Formulas | Grid
MOST_WORKED = 7  # coefficients, beyond which a product of matrices is too long to write out
A = Symbol("A", r"\mathbf{A}")
DIVIDE_LAST = "Divide by $d$ last in each calculation: rounding the inverse would spoil your answers."
LARGEST_WHOLE = 10**9  # what a calculator's display holds with a digit to spare


def positions(study: Study) -> range:
    """The numbers of the coefficients, which number the rows and columns of X'X and C too."""
    return range(1 - study.fit.design.intercept, study.fit.k + 1)


def column(study: Study, j: int) -> Symbol:
    return x if study.fit.k == 1 else predictor(j)


def spelt(study: Study, term: Term) -> str:
    """LaTeX in the course's notation, from which to make a new symbol."""
    return latex(term, study.course.spelling)


def has_totals(study: Study) -> bool:
    return bool(study.shown & {"raw", "sums", "xtx-inv"})


def model_equation(study: Study) -> Words:
    """With the plain letter that any square or product goes by in the matrices."""
    letters = list(enumerate(study.sample.letters, 1))
    terms: list[Term] = [parameter(j) * letter for j, letter in letters]
    if len(terms) >= MOST_WORKED:
        terms[1:-1] = [Symbol("dots", r"\dots")]
    plain = [Eq(own, letter) for j, letter in letters if name_of(own := column(study, j).at(None)) != name_of(letter)]
    return Say(
        "{{ model }}{% if plain %}, in which we write {{ plain }}{% endif %}",
        model=Eq(y.at(None), total([*[parameter(0)] * study.fit.design.intercept, *terms, eps.at(None)])),
        plain=plain if has_totals(study) else [],
    )


def the_model(study: Study) -> Iterator[Step]:
    """Said once in a question, before the first part that needs it."""
    if "model" not in study.shown:
        study.shown.add("model")
        yield Ask("The model is {{ model }}.", model=model_equation(study))


def _from_fit(study: Study, term: Term, *place: int) -> Term:
    """The fit holds these totals already, so that no column need be added up again."""
    if name_of(term) not in study.values:
        i, *j = (index - positions(study)[0] for index in place)
        study.measure(name_of(term), "", lambda fit: fit.xtx[i][j[0]] if j else fit.xty[i])
    return term


def xtx_entries(study: Study) -> list[list[Term]]:
    def product(i: int, j: int) -> Term:
        a, b = column(study, i), column(study, j)
        return _from_fit(study, Sum(b if i == 0 else a**2 if i == j else a * b), i, j) if j else n

    return [[product(*sorted((i, j))) for j in positions(study)] for i in positions(study)]


def xty_entries(study: Study) -> list[Term]:
    return [_from_fit(study, Sum(column(study, j) * y if j else y), j) for j in positions(study)]


def symmetric(i: int, j: int) -> Symbol:
    return entry(min(i, j), max(i, j))


def displayed(study: Study, label: Term, rows: Sequence[Sequence[Term]], decimals: int | None = None) -> list[Shown]:
    """label = its numbers in brackets; or, where those would not fit the page, tables of a few columns each."""
    widest = max(len(rounded(study[cell], decimals or study.places(cell)).text) for row in rows for cell in row)
    across = max(1, min(MOST_WORKED, LINE_WIDTH // (widest + 2)))
    if len(rows[0]) <= across and len(rows) <= 2 * MOST_WORKED:
        return [Formulas(["{{ label }} = {{ it }}"], {"label": label, "it": Value(Matrix(rows), decimals=decimals)})]
    numbers, tables = positions(study), list[Shown]()
    across = ceil(len(rows[0]) / ceil(len(rows[0]) / across))
    for start in range(0, len(rows[0]), across):
        cells: list[Sequence[Cell]] = [
            [i, *(Value(cell, decimals=decimals) for cell in row[start : start + across])]
            for i, row in zip(numbers, rows, strict=True)
        ]
        tables.append(Grid([label, *(numbers[start : start + across] if len(rows[0]) > 1 else [""])], cells))
    return tables


def decimals_to_carry(study: Study) -> int:
    """In the estimates, if y'y - b'X'y is to keep three good digits."""
    size = sum(map(abs, study.fit.xty))
    return max(leading_zeros(study.fit.sse / size) + 4, 0) if size else 0


@dataclass(frozen=True)
class Inverse:
    """C as students get it: whole numbers A over a denominator d or, where those are too long, decimals."""

    study: Study
    denominator: Symbol | None

    def cell(self, i: int, j: int) -> Symbol:
        own = symmetric(i, j)
        if self.denominator is None:
            return own
        whole = symbol("A" + own.name[1:], "A" + own.tex[1:])
        if not self.study.knows(whole):
            self.study.let(whole.name, whole.tex, self.study[own] * self.study[self.denominator])
        return whole

    def scaled(self, term: Term) -> Term:
        return term if self.denominator is None else term / self.denominator

    def row_times(self, i: int, vector: Sequence[Term | None]) -> Term:
        """Not yet `scaled`. None stands for the 1 that multiplies the intercept."""
        return weighted([self.cell(i, j) for j in positions(self.study)], vector)

    def read(self, i: int, j: int) -> Iterator[Step]:
        """One entry of C as a decimal."""
        own = symmetric(i, j)
        if self.denominator is not None and (flag := f"read {own.name}") not in self.study.shown:
            self.study.shown.add(flag)
            self.study.known.pop(own.name, None)
            yield Need(own, 0, by=self.scaled(self.cell(i, j)))

    def exhibits(self) -> list[Shown]:
        """Once these are printed, every entry is known."""
        study, label = self.study, Eq(C, C.definition)
        study.shown.add("inverse")
        cells = [[self.cell(i, j) for j in positions(study)] for i in positions(study)]
        entries = {symmetric(i, j) for i in positions(study) for j in positions(study)}
        if self.denominator is not None:
            study.known |= {it.name: loosened(point(study[it]), study.course.rounding) for it in entries}
            whole = Matrix([rounded(study[cell], 24) for cell in row] for row in cells)
            names: dict[str, object] = {
                "label": label,
                "A": A,
                "d": rounded(study[self.denominator], 24),
                "whole": whole,
            }
            return [Formulas([r"{{ label }} = \frac{1}{d} {{ A }} = \frac{1}{ {{ d }} } {{ whole }}"], names)]
        if len(cells) > MOST_WORKED:
            study.known |= {it.name: point(study[it]) for it in entries}
            return displayed(study, C, cells)
        size = sum(map(abs, study.fit.xty), Fraction(1))
        decimals = max(decimals_to_carry(study), study.course.decimals) + 1 - leading_zeros(size)
        half = 0.5 * 10.0**-decimals
        study.known |= {it.name: Span(float(study[it]) - half, float(study[it]) + half) for it in entries}
        return displayed(study, C, cells, decimals)


def weighted(terms: Sequence[Term], weights: Sequence[Term | None]) -> Term:
    return total(term if weight is None else term * weight for term, weight in zip(terms, weights, strict=True))


def _by_hand(study: Study) -> bool:
    return "simple-by-matrices" in study.parts


def inverse_of(study: Study) -> Inverse:
    if _by_hand(study):
        check = study.fit.n * study.judge.scatter[0, 0]
        return Inverse(study, study.define("det", "d", n * Sum(x**2) - Sum(x) ** 2, check))
    entries = [cell for row in study.fit.C for cell in row] if study.fit.p <= 5 else []
    common = lcm(*(cell.denominator for cell in entries))
    if not entries or max(abs(cell) for cell in (Fraction(1), *entries)) * common >= LARGEST_WHOLE:
        return Inverse(study, None)
    return Inverse(study, study.let("denominator", "d", common))


def inverted(study: Study, marks: int = 0) -> Iterator[Step]:
    """A straight line's X'X, by its determinant."""
    inverse = inverse_of(study)
    assert inverse.denominator is not None
    exhibits = inverse.exhibits()
    yield Ask("Leave the inverse as a matrix over $d$, the determinant of {{ xtx }}. " + DIVIDE_LAST, xtx=X.T * X)
    yield Say(
        "Let $d$ be the determinant of {{ xtx }}. To invert, swap the diagonal, negate the rest and divide by $d$.",
        xtx=X.T * X,
    )
    yield Work(inverse.denominator, marks)
    yield from (replace(exhibit, marks=marks) for exhibit in exhibits)


def given_inverse(study: Study) -> Iterator[Step]:
    """Put C on the sheet, unless it is there or students find it themselves."""
    yield from the_model(study)
    if "inverse" not in study.shown and _by_hand(study):
        yield from inverted(study)
    elif "inverse" not in study.shown:
        inverse = inverse_of(study)
        yield Ask(
            "The inverse {{ C }} of {{ xtx }} is given below, with its rows and columns numbered from {{ first }}."
            "{% if rounded %} Use all of its digits.{% else %} It is a matrix {{ A }} of whole numbers over a common "
            "denominator $d$. " + DIVIDE_LAST + "{% endif %}",
            A=A,
            xtx=X.T * X,
            first=positions(study)[0],
            rounded=inverse.denominator is None,
        )
        yield from map(OnSheet, inverse.exhibits())


@form
def xtx_inv(study: Study) -> Iterator[Step]:
    if _by_hand(study):
        return
    yield from given_inverse(study)
    if "build-xtx" not in study.parts:  # which asks for the rest
        names = {"xty": X.T * Y, "yty": Y.T * Y, "squares": Value(Sum(y**2))}
        vector = Value(Matrix([cell] for cell in xty_entries(study)))
        yield OnSheet(Formulas(["{{ xty }} = {{ vector }}", "{{ yty }} = {{ squares }}"], {**names, "vector": vector}))
