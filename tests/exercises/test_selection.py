import random

import pytest

from exercises.analysis import analyse
from exercises.fitting.dataset import Dataset
from exercises.fitting.judge import Judge
from exercises.fitting.selection import select, terms
from exercises.model import fit

# Hald's cement data (Woods, Steinour and Starke, 1932).
CEMENT = {
    "y": "78.5 74.3 104.3 87.6 95.9 109.2 102.7 72.5 93.1 115.9 83.8 113.3 109.4",
    "x1": "7 1 11 11 7 11 3 1 2 21 1 11 10",
    "x2": "26 29 56 31 52 55 71 31 54 47 40 66 68",
    "x3": "6 15 8 8 6 9 17 22 18 4 23 9 8",
    "x4": "60 52 20 47 33 22 6 44 22 26 34 12 12",
}


@pytest.mark.parametrize("judged", [False, True])
@pytest.mark.parametrize(
    ("method", "moves", "f", "model"),
    [
        ("forward", [4, 1, 2], [22.80, 108.22, 5.03], (1, 2, 4)),
        ("backward", [-3, -4], [0.02, 1.86], (1, 2)),
        ("stepwise", [4, 1, 2, -4], [22.80, 108.22, 5.03, 1.86], (1, 2)),
    ],
)
def test_the_cement_data_take_their_known_paths(method, moves, f, model, judged):
    exact = fit(Dataset("y ~ .", {name: tuple(text.split()) for name, text in CEMENT.items()}))
    stages = list(select(Judge(exact.design) if judged else exact, method, 0.1, 0.1))
    made = [stage for stage in stages if stage.moves]
    assert [stage.chosen.term[0] * (1 if stage.action == "add" else -1) for stage in made] == moves
    assert [float(stage.chosen.f) for stage in made] == pytest.approx(f, abs=0.005)
    assert stages[-1].outcome == model


def interacting(seed, model):
    dice = random.Random(seed)
    a, b = ([dice.randint(-9, 9) for _ in range(30)] for _ in "ab")
    y = [u * v + 2 * u + dice.randint(-9, 9) for u, v in zip(a, b, strict=True)]
    columns = {"y": y, "a": a, "b": b, "g": "pqr" * 10, "a:b": [value + dice.randint(0, 3) for value in y]}
    return Dataset(model, {name: tuple(map(str, values)) for name, values in columns.items()})


@pytest.mark.parametrize("method", ["forward", "backward", "stepwise"])
@pytest.mark.parametrize("seed", range(4))
def test_no_model_holds_an_interaction_without_its_parts(method, seed):
    exact = fit(interacting(seed, "y ~ a*b + a*g"))
    named = terms(exact)
    assert named["g"] == (3, 4)
    for stage in select(exact, method, 0.3, 0.3):
        for model in (model for candidate in stage.candidates for model in (candidate.reduced, candidate.full)):
            inside = {name for name, columns in named.items() if columns[0] in model}
            assert all(set(name.split(":")) <= inside for name in inside)


def test_a_colon_in_a_columns_name_makes_no_interaction():
    assert analyse(interacting(0, "y ~ a + b + `a:b`"), select="forward").selected[0] == "a:b"
