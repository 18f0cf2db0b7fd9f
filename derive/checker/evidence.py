"""Put a counterexample in a form that a student can verify by hand."""

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

from derive.checker.questions import Outcome
from derive.checker.report import Example, Formula, Sentence, formula, sentence
from derive.checker.variants import PARAMETER_OF, has_op, names_in
from derive.formulas.simple import sigma
from derive.instance import Instance
from derive.notation import Notation
from derive.reader import ESTIMATE_OF
from derive.refute import Counterexample
from derive.structure import MOMENTS, PARAMETERS, Undecided, letters, subterms
from derive.term import Matrix, Num, Op, Quantity, Symbol, Term
from derive.values import Undefined, Value, rows_in

_LONGEST_DENOMINATOR = 10**5
_MOST_WORKED = 5  # named quantities, whose values are shown to save the student working them out


def _number(value: Fraction) -> tuple[Num, bool]:
    """With whether it is exact. Roots and derivatives come with a little noise."""
    near = value.limit_denominator(_LONGEST_DENOMINATOR)
    if abs(near - value) < Fraction(1, 10**14) and abs(near) < 10**15:
        return Num(near), True
    return Num(value, f"{Decimal(value.numerator) / value.denominator:.6g}"), False


def _printed(value: Value, notation: Notation, as_list: bool = False) -> tuple[bool, Formula]:
    """With whether it is exact."""
    rows = [[_number(cell) for cell in row] for row in rows_in(value)]
    is_exact = all(exact for row in rows for _, exact in row)
    if as_list:
        cells = [formula(number, notation) for row in rows for number, _ in row]
        return is_exact, Formula(f"({', '.join(c.text for c in cells)})", f"({', '.join(c.tex for c in cells)})")
    whole = rows[0][0][0] if isinstance(value, Fraction) else Matrix([number for number, _ in row] for row in rows)
    return is_exact, formula(whole, notation)


def _width(found: Counterexample) -> int:
    return next((len(rows_in(value)[0]) for symbol, value in found.given.items() if symbol.name == "X"), 2)


def _worked(outcome: Outcome, found: Counterexample) -> Iterator[tuple[Term, Value]]:
    """The named quantities within the two sides."""
    relation = outcome.question.relation
    instance = Instance(outcome.question.model, found.n, _width(found), lambda: 0, dict(found.given))
    named = dict.fromkeys(part for part in subterms(relation) if isinstance(part, Quantity) and not part.shape)
    for quantity in [each for each in named if each not in relation.args][:_MOST_WORKED]:
        with suppress(Undecided, Undefined):
            value = instance.value(quantity, found.rows)
            if instance.given.keys() == found.given.keys():  # or it took data that the example does not have
                yield quantity, value


def _matters(symbol: Symbol, relation: Op) -> bool:
    """The variance of something linear does not depend on the coefficients, though they were drawn to work it out."""
    if symbol in letters(relation) or symbol.name not in PARAMETERS:
        return True
    varied = [arg for part in subterms(relation) if isinstance(part, Op) and part.op in MOMENTS for arg in part.args]
    is_linear = not any(
        has_op(arg, "^", "*") or names_in(*letters(arg)) & {"SSE", "SSR", "SSy", "SST"} for arg in varied
    )
    return bool(varied) if symbol == sigma else not varied or has_op(relation, "E") or not is_linear


def _given(outcome: Outcome, found: Counterexample) -> Iterator[tuple[Term, Value]]:
    """The data first. Estimates that were left free are shown with their hats again."""
    relation, written = outcome.question.relation, names_in(outcome.link)
    is_freed = written.isdisjoint(names_in(*ESTIMATE_OF)) and letters(relation).isdisjoint(ESTIMATE_OF.values())
    hats = ESTIMATE_OF if is_freed and written & PARAMETER_OF.keys() else {}
    yield Symbol("n", "n"), Fraction(found.n)
    if "X" in names_in(*found.given):
        yield Symbol("p", "p"), Fraction(_width(found))
    for symbol in sorted(found.given, key=lambda each: (each.name not in ("x", "X"), each.index != "i", each.name)):
        if _matters(symbol, relation):
            yield hats.get(symbol, symbol), found.given[symbol]
    yield from ((Symbol(index, index), Fraction(row)) for index, row in found.rows.items())


def _setting(symbol: Term, value: Value, notation: Notation) -> Formula:
    is_column = isinstance(symbol, Symbol) and symbol.index == "i" and not isinstance(value, Fraction)
    name = formula(symbol.at(None) if isinstance(symbol, Symbol) and is_column else symbol, notation)
    is_exact, shown = _printed(value, notation, is_column)
    text, tex = ("=", "=") if is_exact else ("≈", r"\approx")
    return Formula(f"{name.text} {text} {shown.text}", f"{name.tex} {tex} {shown.tex}")


def _listed(opening: str, settings: list[Formula]) -> Sentence:
    return tuple(part for at, setting in enumerate(settings) for part in (", " if at else opening, setting))


def example_of(outcome: Outcome, notation: Notation) -> Example:
    found = outcome.verdict.counterexample
    if found is None:
        return Example(sentence(outcome.note or f"The sizes do not fit: {outcome.verdict.misfit}.", notation))
    given = [_setting(*pair, notation) for pair in _given(outcome, found)]
    worked = [_setting(*pair, notation) for pair in _worked(outcome, found)]
    (is_exact, left), (is_also_exact, right) = (_printed(side, notation) for side in (found.left, found.right))
    said = (*_listed("Take ", given), *_listed(", so that ", worked), ". The left side is " + "about " * (not is_exact))
    said += (left, " and the right side is " + "about " * (not is_also_exact), right, ".")
    values = tuple((name, value) for name, _, value in (each.text.partition(" = ") for each in given[1:]) if value)
    return Example(said, found.n, values, left.text, right.text)
