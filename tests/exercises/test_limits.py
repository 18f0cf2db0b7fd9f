import re
from pathlib import Path

import pytest

from exercises import limits
from exercises.errors import InputError
from exercises.fitting.dataset import Dataset
from exercises.model import design, fit


def test_the_manual_states_every_limit():
    table = (Path(__file__).parents[2] / "docs" / "files.md").read_text("utf-8").split("## Limits")[1]
    stated = [int(number.replace(",", "")) for number in re.findall(r"\| ([\d,]+) \|", table)]
    assert sorted(stated) == sorted(limit.most for limit in vars(limits).values() if isinstance(limit, limits.Limit))


@pytest.mark.parametrize(("within", "past"), [("1" * 64, "1" * 65), ("9e60", "1e61"), ("1e-60", "9e-61")])
def test_a_number_is_read_up_to_its_limits(within, past):
    assert float(design(Dataset("y ~ 1", {"y": (within,)})).response.values[0]) == float(within)
    with pytest.raises(InputError, match="limit"):
        design(Dataset("y ~ 1", {"y": (past,)}))


def test_a_factors_levels_count_as_predictors():
    def groups(count):
        return Dataset("y ~ g", {"y": ("1",) * count, "g": tuple(f"g{i}" for i in range(count))})

    assert fit(groups(41)).k == 40
    with pytest.raises(InputError, match="limit of 40 predictors"):
        fit(groups(42))


def test_high_powers_of_long_numbers_are_refused():
    x = tuple(f"1.{i:020}" for i in range(1, 31))
    with pytest.raises(InputError, match="digits in a row"):
        fit(Dataset("y ~ poly(x, 25, raw = TRUE)", {"y": x, "x": x}))
