"""What a class shares of a formula's printing is what each student would have got alone."""

import random
from fractions import Fraction

from derive import formulas
from derive.formulas import diagnostics, multiple, simple
from derive.notation import DEFAULT, Notation
from derive.printing import Filled, latex, plain
from derive.term import Num, Quantity, Symbol, operands, substitute


def test_equal_terms_keep_their_own_spelling():
    for tex in ("a", r"\alpha"):
        assert latex(Symbol("a", tex) + 1) == f"{tex} + 1"
    for text in ("0.5", "0.50"):
        assert plain(simple.n * Num(Fraction(1, 2), text)) == f"n*{text}"


def test_numbers_put_in_a_format_read_as_numbers_put_in_the_formula():
    dice, book = random.Random(1), formulas.symbols(simple, multiple, diagnostics).values()
    for formula in [it.definition for it in book if isinstance(it, Quantity)] * 8:
        texts = [dice.choice(("0", "7", "-3", "12.50", "-0.0123")) for _ in operands(formula)]
        numbers = [Num(Fraction(text), text) for text in texts]
        whole = substitute(formula, dict(zip(operands(formula), numbers, strict=True)))
        assert plain(Filled(formula, numbers)) == plain(whole)
        for notation in (DEFAULT, Notation(decimal_mark=",")):
            assert latex(Filled(formula, numbers), notation) == latex(whole, notation)
