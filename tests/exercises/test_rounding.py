import random
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import pytest

from derive.evaluate import root
from exercises.arithmetic.rounding import Rounding, exact_decimals, leading_zeros, rounded


def test_it_rounds_as_the_decimal_module_does_half_away_from_zero():
    dice = random.Random(0)
    for _ in range(3000):
        value, decimals = Decimal(dice.randint(-99999, 99999)).scaleb(-dice.randint(0, 6)), dice.randint(0, 5)
        expected = value.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP) + 0
        found = rounded(Fraction(value), decimals, pad=True)
        assert (found.value, found.text) == (Fraction(expected), f"{expected:f}")


@pytest.mark.parametrize(
    ("value", "text"), [("1.005", "1.01"), ("-0.125", "-0.13"), ("-0.001", "0.00"), ("2.5", "2.5"), ("2.499", "2.50")]
)
def test_zeros_are_kept_only_where_they_tell_of_rounding(value, text):
    assert rounded(Fraction(value), 2).text == text


def test_a_half_that_came_through_roots_is_still_a_half():
    assert rounded(root(Fraction(2)) ** 2 / 16, 2).text == "0.13"
    assert exact_decimals(root(Fraction(2)) ** 2 / 16) == 3
    assert exact_decimals(Fraction(1, 3)) is None


@pytest.mark.parametrize(("value", "zeros"), [("0.1", 0), ("0.099", 1), ("0.01", 1), ("1", -1), ("-250", -3), ("0", 0)])
def test_leading_zeros(value, zeros):
    assert leading_zeros(Fraction(value)) == zeros


def test_a_small_number_keeps_four_digits():
    assert [Rounding()(Fraction(top, 3000)).text for top in (1, 100_000)] == ["0.0003333", "33.3333"]
