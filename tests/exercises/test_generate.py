import subprocess
import sys
from fractions import Fraction
from math import isqrt

import numpy as np
import pytest

from benchmarks.effects import PRESENT, Oracle, is_shown, order_for
from exercises.dice import Dice
from exercises.errors import InputError
from exercises.fitting.fit import Fit
from exercises.generate import EFFECTS, cast, draw, effect_named
from exercises.model import design
from exercises.order import Order
from exercises.stories import read_story, stories

NUMBERS = ("friendly", "natural")
MODELS = [
    (1, 6, "linear", "y ~ x"),
    (1, 11, "linear", "y ~ x"),
    (2, 8, "linear", "y ~ x1 + x2"),
    (6, 40, "linear", "y ~ x1 + x2 + x3 + x4 + x5 + x6"),
    (1, 9, "origin", "y ~ x - 1"),
    (1, 13, "quadratic", "y ~ x + I(x^2)"),
    (1, 12, "repeats", "y ~ x"),
    (2, 16, "indicator", "y ~ x1 + x2 + x1:x2"),
    (3, 20, "indicator", "y ~ x1 + x2 + x3"),
    (1, 10, "exponential", "log(y) ~ x"),
    (1, 10, "power", "log(y) ~ log(x)"),
]


def drawn(order, seed, story=None):
    story = cast(order, Dice(seed), story)
    return story, draw(order, story, Dice(seed, "student"))


def assert_believable(story, dataset):
    for variable, texts in zip((story.response, *story.predictors), dataset.data.values(), strict=True):
        values = [float(text) for text in texts]
        assert len({len(text.partition(".")[2]) for text in texts}) == 1
        assert max(len(text.replace(".", "").strip("-0")) for text in texts) <= 3
        assert values != sorted(values)
        assert (
            set(texts) == {"0", "1"} if variable.levels else variable.low <= min(values) < max(values) <= variable.high
        )
    oracle = Oracle(dataset)
    assert oracle.fit.rsquared < 0.995
    if oracle.k == len(story.predictors):
        assert all(x.direction * slope >= 0 for x, slope in zip(story.predictors, oracle.slopes, strict=True))


def assert_friendly(dataset):
    fit = Fit(design(dataset))
    measured = [texts for texts in dataset.data.values() if set(texts) != {"0", "1"}]
    uneven_groups = fit.n % 2 and len(measured) < len(dataset.data)
    means = [sum(map(Fraction, texts)) / fit.n for texts in measured[uneven_groups:]]
    assert all((100 * value).denominator == 1 for value in (*means, *fit.b, fit.sse))
    assert isqrt(int(100 * fit.mse)) ** 2 == 100 * fit.mse


@pytest.mark.parametrize("numbers", NUMBERS)
@pytest.mark.parametrize(("k", "n", "shape", "model"), MODELS)
def test_every_shape(k, n, shape, model, numbers):
    for seed in range(8):
        story, dataset = drawn(Order(k, n, numbers, shape), seed)
        assert dataset.model == model
        assert {len(column) for column in dataset.data.values()} == {n}
        assert_believable(story, dataset)
        if numbers == "friendly" and "log" not in model:
            assert_friendly(dataset)


@pytest.mark.parametrize("numbers", NUMBERS)
def test_every_story_with_all_its_predictors(numbers):
    for given in stories().values():
        k = min(len(given.predictors), 6)
        story, dataset = drawn(Order(k, 6 + 3 * k, numbers), 1, given)
        assert_believable(story, dataset)


@pytest.mark.parametrize("numbers", NUMBERS)
@pytest.mark.parametrize("name", EFFECTS)
def test_statsmodels_finds_every_effect(name, numbers):
    for seed in range(4):
        order = order_for(name, numbers, seed % 2, Dice(name, seed))
        story, dataset = drawn(order, seed)
        assert is_shown(order, dataset)
        assert_believable(story, dataset)
        if numbers == "friendly":
            assert_friendly(dataset)


def test_the_oracle_finds_no_fault_in_clean_data():
    oracle = Oracle(drawn(Order(3, 30, "natural", shows=("clean", "significant")), 0)[1])
    found = {name for name in EFFECTS if EFFECTS[name].shapes[0] == "linear" and PRESENT[name](oracle)}
    assert found - {"negative-slope", "positive-slope"} == {"clean", "significant"}


@pytest.mark.parametrize(
    "shows",
    [("outlier", "influential"), ("outlier", "high-leverage"), ("funnel", "negative-slope"), ("drift", "significant")],
)
def test_effects_combine(shows):
    oracle = Oracle(drawn(Order(1, 30, shows=shows), 0)[1])
    cooks, h = oracle.rows.cooks_distance[0], oracle.rows.hat_matrix_diag
    beside_an_outlier = {"influential": max(cooks) > 1, "high-leverage": max(h) > 0.5 > max(cooks)}
    assert all(beside_an_outlier.get(name) or PRESENT[name](oracle) for name in shows)


def test_a_small_sample_gets_an_outlier_by_the_bonferroni_test():
    for n in range(7, 15):
        assert Oracle(drawn(Order(1, n, shows=("outlier",)), n)[1]).outliers() == 1


@pytest.mark.parametrize("numbers", NUMBERS)
@pytest.mark.parametrize(("k", "r"), [(2, 0), (2, -0.7), (2, 0.95), (4, 0.6)])
def test_the_correlation_is_met(k, r, numbers):
    X = Oracle(drawn(Order(k, 6 * k, numbers, correlation=r), 0)[1]).X
    assert abs(np.corrcoef(X[:, 1:].T)[np.triu_indices(k, 1)] - r).max() < 0.1


@pytest.mark.parametrize("numbers", NUMBERS)
def test_a_class_gets_different_data_and_different_verdicts(numbers):
    order = Order(numbers=numbers)
    story = cast(order, Dice("paper"))
    datasets = [draw(order, story, Dice("paper", student)) for student in range(200)]
    assert len({dataset.data["y"] for dataset in datasets}) == 200
    assert 25 < sum(Oracle(dataset).p_values[0] > 0.05 for dataset in datasets) < 60


def test_two_predictors_for_hand_work_are_small_whole_numbers():
    for seed in range(10):
        _, dataset = drawn(Order(2, 10), seed)
        assert max(int(text) for name in ("x1", "x2") for text in dataset.data[name]) <= 25


def test_another_process_draws_the_same_data_without_sympy():
    script = """
import sys
from exercises.dice import Dice
from exercises.generate import cast, draw
from exercises.order import Order
order = Order(3, 20, shows=("stepwise-removal", "negative-slope"))
print(draw(order, cast(order, Dice(7)), Dice(7, "student")), "sympy" in sys.modules)
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert printed == f"{drawn(Order(3, 20, shows=('stepwise-removal', 'negative-slope')), 7)[1]} False\n"


def test_casting_suits_the_order_and_avoids_repeats():
    used = []
    for _ in range(10):
        used.append(cast(Order(), Dice(0), avoid=used).id)
    assert len(set(used)) == 10
    assert cast(Order(), Dice(0), avoid=stories()).id in stories()
    for seed in range(5):
        assert cast(Order(n=30, shows=("drift",)), Dice(seed)).timed
        assert not cast(Order(shows=("non-significant",)), Dice(seed)).certain
        assert "origin" in cast(Order(shape="origin"), Dice(seed)).shapes


@pytest.mark.parametrize("numbers", NUMBERS)
def test_a_story_of_bare_names_gets_data(numbers):
    story = read_story({"response": "y", "predictors": ["a", {"name": "b", "levels": ["no", "yes"]}]}, "")
    _, dataset = drawn(Order(2, 12, numbers, shows=("negative-slope",)), 0, story)
    assert Oracle(dataset).slopes[0] < 0
    assert set(dataset.data["x2"]) == {"0", "1"}


def test_aliases():
    assert [effect_named(name) for name in ("Not significant", "curve", "high_leverage")] == [
        "non-significant",
        "curvature",
        "high-leverage",
    ]


@pytest.mark.parametrize(
    ("order", "story", "message"),
    [
        (Order(shows=("negative",)), "advertising", "must rise with the monthly advertising budget"),
        (Order(shows=("significant", "not-significant")), None, "cannot plainly show both"),
        (Order(shows=("negative", "positive")), None, "cannot plainly show both"),
        (Order(shows=("funnel",)), None, "needs n of at least 20"),
        (Order(n=15, shows=("outlier",)), None, "take n from 16"),
        (Order(shows=("funel",)), None, 'Did you mean "funnel"'),
        (Order(shows=("collinearity",)), None, "at least 2 predictors"),
        (Order(shows=("lack-of-fit",)), None, "needs the shape repeats"),
        (Order(7, 30), None, "1 to 6 predictors"),
        (Order(n=10**9), None, "n from 4 to 500"),
        (Order(correlation=0.5), None, "at least two"),
        (Order(4, 20, correlation=-0.5), None, "from -0.28 to 0.99"),
        (Order(2), "advertising", "too few predictors"),
        (Order(2, 12, shape="indicator"), "factory-power", "no indicator"),
        (Order(shape="origin"), "blood-pressure", "would leave the range"),
    ],
)
def test_an_impossible_request_says_why(order, story, message):
    with pytest.raises(InputError, match=message):
        cast(order, Dice(0), stories().get(story))


def test_redraws_are_bounded_and_say_why():
    table = {"response": {"name": "y", "low": 1, "high": 4}, "predictors": [{"name": "x", "low": 500, "high": 9000}]}
    with pytest.raises(InputError, match=r'too small for two decimals.*numbers = "natural"'):
        drawn(Order(), 0, read_story(table, ""))


def test_two_groups_of_a_prime_size_can_have_friendly_lines():
    order = Order(2, 34, "friendly", "indicator", ("parallel",))
    story = cast(order, Dice(0), stories()["delivery-time"])
    for seed in range(20):
        assert (sum(map(Fraction, draw(order, story, Dice(seed)).data["y"])) * 100 / 34).denominator == 1
