import math
import random
from fractions import Fraction

import pytest

from exercises.errors import InputError
from exercises.fitting.dataset import Dataset
from exercises.model import design, design_row, fit, variables

DATA = {
    "y": ("1", "3", "2", "5", "4", "7", "6", "9"),
    "a": ("1", "2", "3", "4", "5", "6", "7", "8"),
    "b": ("0.3", "0.1", "0.4", "0.1", "0.5", "0.9", "0.2", "0.6"),
    "g": ("North", "east", "South", "North", "east", "South", "North", "east"),
    "k": ("10", "2", "2", "10", "10", "2", "2", "10"),
    "R&D cost": ("2", "7", "1", "8", "2", "8", "1", "8"),
}


def names(model):
    return [column.name for column in design(Dataset(model, DATA)).predictors]


# The columns of R's model.matrix, less its backquotes.
@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("y ~ . - g - k", ["a", "b", "R&D cost"]),
        ("y ~ b:a + a", ["a", "b:a"]),
        ("y ~ (a + b + k)^2 - a:k", ["a", "b", "k", "a:b", "b:k"]),
        ("y ~ a*g", ["a", "gNorth", "gSouth", "a:gNorth", "a:gSouth"]),
        ("y ~ g + 0", ["geast", "gNorth", "gSouth"]),
        ("y ~ g/a", ["gNorth", "gSouth", "geast:a", "gNorth:a", "gSouth:a"]),
        ("y ~ -1 + factor(k) + g", ["factor(k)2", "factor(k)10", "gNorth", "gSouth"]),
        ("y ~ I(a*b/2-1)+log( a )", ["I(a * b/2 - 1)", "log(a)"]),
        ("y ~ poly(a,2,raw=TRUE)", ["poly(a, 2, raw = TRUE)1", "poly(a, 2, raw = TRUE)2"]),
        ("Y ~ ` r&d COST` + A", ["R&D cost", "a"]),
        ("y ~ R&D cost + a", ["R&D cost", "a"]),
    ],
)
def test_columns_are_named_and_ordered_as_in_r(model, expected):
    assert names(model) == expected


def test_arithmetic_is_exact_and_binds_as_in_r():
    whole = design(Dataset("log10(y) ~ I(-b^2 + 1/3) + I(2^-a) + sqrt(a) + exp(b) + I(a^1.7) - 1", DATA))
    third = [column.values[2] for column in whole.predictors]
    assert third[:2] == [Fraction(13, 75), Fraction(1, 8)]
    assert abs(third[2] ** 2 - 3) < 1e-48
    assert third[3:] == pytest.approx([math.exp(0.4), 3**1.7], rel=1e-14)
    assert whole.response.values[2] == pytest.approx(math.log10(2), rel=1e-14)
    assert not whole.intercept


def test_a_new_point_gets_the_columns_of_the_data():
    dataset = Dataset("log(y) ~ a*g + I(a^2)", DATA)
    assert variables(dataset) == ("y", ("a", "g"))
    assert design_row(dataset, {" A": "3", "g": "south"}) == tuple(x.values[2] for x in design(dataset).predictors)


@pytest.mark.parametrize(
    ("at", "message"),
    [
        ({"a": "1"}, "needs a value of g"),
        ({"a": "1", "g": "Nort"}, 'Did you mean "North"'),
        ({"a": "one", "g": "North"}, 'needs numbers in "a"'),
        ({"aa": "1"}, 'Did you mean "a"'),
    ],
)
def test_a_bad_point_is_explained(at, message):
    with pytest.raises(InputError, match=message):
        design_row(Dataset("y ~ a + g", DATA), at)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("y ~ aa", 'Did you mean "a"'),
        ("y ~ lgo(a)", 'Did you mean "log"'),
        ("y = a", '"~" should come before "="'),
        ("y ~ a + a^2", "write I(a^2)"),
        ("y ~ poly(a, 2)", "raw = TRUE"),
        ("y ~ y + a", "both sides"),
        ("y ~ log(a - 1)", "where a = 1"),
        ("g ~ a", 'needs numbers in "g"'),
        ("y ~ __import__('os')", "no function"),
        ("y ~ I(a^9^9^9)", "beyond"),
        ("y ~ I(a * 1e999999999999)", "limit"),
        ("y ~ " + "(" * 500 + "a" + ")" * 500, "limit"),
        ("y ~ " + "a + " * 900 + "a", "limit"),
        ("y ~ " + "(" * 40 + "a" + ("+a" * 50 + ")") * 40, "limit"),
        ("y ~ poly(a, 50, raw = TRUE)", "limit"),
        ("y ~ a + b + I(a - 2*b + 1)", "I(a - 2 * b + 1) = a - 2*b + 1"),
        ("y ~ log(a) + log(b) + log(a*b)", "log(a * b) = log(a) + log(b) in"),
        ("y ~ I(a - a + 4)", "is 4 in every row"),
        ("y ~ a*b*g", "12 in all, and the data have 8"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_model_is_explained(model, message):
    with pytest.raises(InputError) as caught:
        fit(Dataset(model, DATA))
    assert message in str(caught.value)


def test_names_that_differ_only_by_case_must_be_typed_exactly():
    data = {"y": DATA["y"], "ph": DATA["a"], "pH": DATA["b"]}
    assert variables(Dataset("y ~ pH", data)) == ("y", ("pH",))
    with pytest.raises(InputError, match="could be"):
        design(Dataset("y ~ PH", data))


def random_formula(dice, depth):
    if not depth or dice.random() < 0.2:
        return dice.choice([*"aabbgk.012", "`R&D cost`", "0.5", "1e60", "raw = TRUE", "y"])
    left, right = random_formula(dice, depth - 1), random_formula(dice, depth - 1)
    call = dice.choice(["I", "I", "log", "sqrt", "exp", "factor", "", "-", "log2", "abs"])
    joined = f"{left}{dice.choice('+++-*/:^')}{right}"
    return dice.choice([joined, joined, f"{call}({joined})", f"{call}({left})", f"poly({left}, {right}, raw=T)"])


def test_any_formula_gives_a_fit_or_an_input_error():
    dice, fitted = random.Random(1), 0
    for _ in range(2500):
        text = f"{'y' if dice.random() < 0.8 else random_formula(dice, 2)} ~ {random_formula(dice, dice.randint(1, 3))}"
        if dice.random() < 0.3:
            cut = dice.randrange(len(text))
            text = text[:cut] + dice.choice(["", *"()`'\",=~\\\0²٣é\n"]) + text[cut + dice.randint(0, 2) :]
        try:
            fitted += fit(Dataset(text, DATA)).sse >= 0
        except InputError:
            continue
    assert fitted > 200
