"""Put a counterexample in a form that a student can verify by hand."""

from collections.abc import Iterator
from fractions import Fraction

from derive.checker.questions import Outcome
from derive.checker.report import Example, Formula, Sentence, formula, sentence
from derive.checker.variants import ESTIMATE_OF, has_op, names_in
from derive.formulas.simple import sigma
from derive.instance import Instance
from derive.notation import Notation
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
    return Num(value, f"{float(max(-1e300, min(value, 1e300))):.6g}"), False


def _printed(value: Value, notation: Notation, as_list: bool = False) -> tuple[str, Formula]:
    """The sign to put before it, and the value."""
    rows = [[_number(cell) for cell in row] for row in rows_in(value)]
    sign = "=" if all(exact for row in rows for _, exact in row) else "≈"
    if as_list:
        cells = [formula(number, notation) for row in rows for number, _ in row]
        return sign, Formula(f"({', '.join(c.text for c in cells)})", f"({', '.join(c.tex for c in cells)})")
    whole = rows[0][0][0] if isinstance(value, Fraction) else Matrix([number for number, _ in row] for row in rows)
    return sign, formula(whole, notation)


def _worked(outcome: Outcome, found: Counterexample) -> Iterator[tuple[Symbol, Value]]:
    instance = Instance(outcome.question.model, found.n, _width(found), lambda: 0, dict(found.given))
    named = dict.fromkeys(part for part in subterms(outcome.question.relation) if isinstance(part, Quantity))
    for quantity in list(named)[:_MOST_WORKED]:
        try:
            value = instance.value(quantity, found.rows)
        except (Undecided, Undefined):
            continue
        if (
            set(instance.given) == set(found.given)
            and quantity not in outcome.question.relation.args
            and not quantity.shape
        ):
            yield quantity, value


def _matters(symbol: Symbol, outcome: Outcome) -> bool:
    """A variance does not depend on the coefficients, though they were drawn to work it out."""
    relation = outcome.question.relation
    if symbol in letters(relation) or symbol.name not in PARAMETERS:
        return True
    spreads = [part.args for part in subterms(relation) if isinstance(part, Op) and part.op in ("Var", "Cov")]
    is_idle = (
        bool(spreads)
        and not has_op(relation, "E")
        and not any(has_op(arg, "^") or "SSE" in names_in(*letters(arg)) for args in spreads for arg in args)
    )
    return has_op(relation, *MOMENTS) if symbol == sigma else not is_idle


def _width(found: Counterexample) -> int:
    return next((len(rows_in(value)[0]) for symbol, value in found.given.items() if symbol.name == "X"), 2)


def example_of(outcome: Outcome, notation: Notation) -> Example:
    found = outcome.verdict.counterexample
    if found is None:
        return Example(sentence(outcome.note or f"The sizes do not fit: {outcome.verdict.misfit}.", notation))
    written = names_in(outcome.link)
    hats = {} if written & {"beta0", "beta1", "beta"} or not written & {"b0", "b1", "b"} else ESTIMATE_OF
    is_freed = not any(symbol in hats.values() for symbol in letters(outcome.question.relation))
    given: list[tuple[Term, Value, bool]] = [(Symbol("n", "n"), Fraction(found.n), False)]
    given += [(Symbol("p", "p"), Fraction(_width(found)), False)] if "X" in names_in(*found.given) else []
    for symbol, value in sorted(
        ((symbol, value) for symbol, value in found.given.items() if _matters(symbol, outcome)),
        key=lambda pair: (pair[0].name not in ("x", "X"), pair[0].index != "i", pair[0].name),
    ):
        is_column = symbol.index == "i"
        shown = symbol.at(None) if is_column else hats.get(symbol, symbol) if is_freed else symbol
        given.append((shown, value, is_column))
    given += [(Symbol(index, index), Fraction(row), False) for index, row in found.rows.items()]
    values, then = (
        _settings(pairs, notation) for pairs in (given, [(q, v, False) for q, v in _worked(outcome, found)])
    )
    (left_sign, left), (right_sign, right) = (_printed(side, notation) for side in (found.left, found.right))
    about = {"=": "", "≈": "about "}
    said: Sentence = ("Take ", *_listed(values), *((", so that ", *_listed(then)) if then else ()), ". ")
    said += (f"The left side is {about[left_sign]}", left, f" and the right side is {about[right_sign]}", right, ".")
    return Example(
        said, found.n, tuple((name.text, value.text) for name, _, value in values[1:]), left.text, right.text
    )


def _settings(given: list[tuple[Term, Value, bool]], notation: Notation) -> list[tuple[Formula, str, Formula]]:
    return [(formula(symbol, notation), *_printed(value, notation, is_column)) for symbol, value, is_column in given]


def _listed(settings: list[tuple[Formula, str, Formula]]) -> Sentence:
    signs = {"=": "=", "≈": r"\approx"}
    equations = [Formula(f"{a.text} {sign} {b.text}", f"{a.tex} {signs[sign]} {b.tex}") for a, sign, b in settings]
    return tuple(part for equation in equations for part in (", ", equation))[1:]
