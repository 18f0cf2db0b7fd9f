import csv

import numpy as np
import pytest

from exercises.dice import Dice
from exercises.errors import InputError
from exercises.fitting.dataset import Dataset
from exercises.fitting.judge import Judge
from exercises.generate import cast, diagnose, draw, strength
from exercises.generate.patterns import PATTERNS
from exercises.model import design
from exercises.order import Order

pytestmark = pytest.mark.filterwarnings("error")


def judged(model="y ~ x", **columns):
    return Judge(design(Dataset(model, {name: tuple(f"{v:.6f}" for v in values) for name, values in columns.items()})))


@pytest.mark.parametrize("name", [*PATTERNS, "clean"])
def test_an_ordered_pattern_is_the_only_one_diagnosed(name):
    order = Order(2, 32, shows=(name,))
    judge = Judge(design(draw(order, cast(order, Dice(name)), Dice(name))))
    assert diagnose(judge) == {"clean": set(), "influential": {"influential", "high-leverage"}}.get(name, {name})
    if name == "clean":
        assert {strength(pattern, judge) for pattern in PATTERNS} == {"absent"}


@pytest.mark.parametrize("n", [60, 2000])
def test_patterns_in_data_that_the_generator_did_not_make(n):
    dice = Dice(n)
    x, e = np.array([dice.uniform(0, 10) for _ in range(n)]), np.array([dice.normal() for _ in range(n)])
    e = e.clip(-2.5, 2.5)
    errors = {"curvature": e + (x - 5) ** 2 / 4, "funnel": e * x, "skewed": e**2, "drift": e + np.arange(n) * 6 / n}
    assert diagnose(judged(x=x, y=x + e)) == set()
    for name, error in errors.items():
        assert diagnose(judged(x=x, y=3 * x + error)) - {"outlier"} == {name}


def test_a_curve_in_sorted_rows_is_not_drift():
    x, dice = np.arange(30.0), Dice(0)
    assert diagnose(judged(x=x, y=x**2 + [10 * dice.normal() for _ in x])) == {"curvature"}


@pytest.mark.parametrize(
    ("number", "found"),
    [(1, set()), (2, {"curvature"}), (3, {"outlier", "influential"}), (4, {"high-leverage", "influential"})],
)
def test_anscombes_quartet(cases, number, found):
    rows = list(csv.DictReader((cases / "classic" / f"anscombe{number}.csv").read_text().splitlines()))
    assert diagnose(judged(**{name: [float(row[name]) for row in rows] for name in "xy"})) == found


@pytest.mark.parametrize(
    ("model", "x", "y"),
    [
        ("y ~ x", range(8), range(0, 16, 2)),
        ("y ~ x", range(8), [5] * 8),
        ("y ~ x", [1, 2], [3, 7]),
        ("y ~ x", [1, 2, 3], [3, 7, 8]),
        ("y ~ x", [0, 0, 0, 1, 1, 1], [3, 5, 4, 9, 7, 8]),
        ("y ~ x - 1", [5, 4, 6, 5, 7], [10, 9, 11, 9, 15]),
        ("y ~ 1", range(6), [3, 7, 4, 6, 4, 6]),
    ],
)
def test_degenerate_fits_show_no_pattern_in_their_residuals(model, x, y):
    assert diagnose(judged(model, x=x, y=y)) <= {"influential"}


def test_strength_is_unclear_between_the_textbooks_cut_offs():
    x = [*range(1, 12), 15.5]  # h = 0.48, between 2p/n and 0.5
    assert strength("high-leverage", judged(x=x, y=[3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8])) == "unclear"
    with pytest.raises(InputError, match='Did you mean "funnel"'):
        strength("funel", judged(x=x, y=x))
