import json
import random
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm

from exercises.analysis import Analysis, analyse
from exercises.errors import InputError, VerificationError
from exercises.fitting.dataset import Dataset
from exercises.tables import read_dataset, read_table


def dataset(model, **columns):
    return Dataset(model, {name: tuple(map(str, values)) for name, values in columns.items()})


def sample(model, seed=0, n=18):
    dice = random.Random(seed)
    a, b = ([round(dice.uniform(1, 9), 2) for _ in range(n)] for _ in "ab")
    return dataset(model, y=[round(9 + 2 * x + dice.gauss(0, 2), 1) for x in a], a=a, b=b, g=("pqr" * n)[:n])


def assert_close(found, expected, rel=1e-9, absolute=1e-12):
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_close(found[key], value, rel, absolute)
    elif isinstance(expected, list):
        for pair in zip(found, expected, strict=True):
            assert_close(*pair, rel, absolute)
    elif isinstance(expected, str | None):
        assert found == expected
    else:
        assert found == pytest.approx(expected, rel=rel, abs=absolute)


@pytest.mark.parametrize("model", ["y ~ a", "y ~ a + b - 1", "y ~ g + a + b + a:b", "log(y) ~ g + sqrt(a)"])
def test_every_statistic_agrees_with_statsmodels(model):
    data = sample(model)
    frame = pd.DataFrame({name: cells if name == "g" else list(map(float, cells)) for name, cells in data.data.items()})
    ols = smf.ols(model.replace("log", "np.log").replace("sqrt", "np.sqrt"), frame).fit()
    at = {name: value for name, value in {"a": 4.5, "b": 2, "g": "q"}.items() if name in model.split("~")[1]}
    influence, new = ols.get_influence(), ols.get_prediction(pd.DataFrame([at]))
    expected = {
        "coefficients": ols.params,
        "standard_errors": ols.bse,
        "p_values": ols.pvalues,
        "confidence_intervals": ols.conf_int(0.1),
        "f_p_value": ols.f_pvalue,
        "adjusted_r_squared": ols.rsquared_adj,
        "sequential_ss": anova_lm(ols)["sum_sq"][:-1],
        "leverage": influence.hat_matrix_diag,
        "studentized_residuals": influence.resid_studentized_internal,
        "deleted_studentized_residuals": influence.resid_studentized_external,
        "cooks_distance": influence.cooks_distance[0],
        "dffits": influence.dffits[0],
        "press": influence.ess_press,
        "mean_response_interval": new.conf_int(alpha=0.1)[0],
        "prediction_interval": new.conf_int(obs=True, alpha=0.1)[0],
    }
    found = analyse(data, {name: str(value) for name, value in at.items()}, alpha=0.1)
    assert_close(found.to_json(), {name: np.asarray(value).tolist() for name, value in expected.items()})
    assert (found.undefined, found.unconfirmed) == ({}, ())


def spoilt(value):
    return (spoilt(value[0]), *value[1:]) if isinstance(value, tuple) else value * Fraction(1001, 1000)


def test_a_planted_error_in_any_statistic_is_caught(monkeypatch):
    data, at = sample("y ~ a + b"), {"a": "−3", "b": "4,5"}
    right = analyse(data, at)
    labels = {"formula", "n", "df", "alpha", "terms", "sequential_terms", "at", "undefined", "unconfirmed"}
    for name in right.to_json().keys() - labels:
        with monkeypatch.context() as patch, pytest.raises(VerificationError):
            patch.setattr(Analysis, name, spoilt(getattr(right, name)))
            analyse(data, at)


def test_a_planted_error_in_a_selection_is_caught(monkeypatch):
    monkeypatch.setattr("exercises.fitting.selection.upper_tail", lambda *_: 0.01)
    with pytest.raises(VerificationError, match="selection"):
        analyse(sample("y ~ a + b"), select="forward")


@pytest.mark.parametrize(
    ("data", "name", "why"),
    [
        (dataset("y ~ x", y=[3, 6, 12], x=[1, 2, 4]), "t_values", "perfect"),
        (dataset("log(y) ~ log(x)", y=[4, 9, 25, 49], x=[2, 3, 5, 7]), "f_statistic", "perfect"),
        (dataset("y ~ x", y=[5, 14], x=[2, 8]), "mse", "no degrees of freedom"),
        (dataset("y ~ x", y=[5, 5, 5], x=[1, 2, 4]), "r_squared", "does not vary"),
        (dataset("y ~ x", y=[1, 3, 2], x=[1, 2, 4]), "dffits", "Leaving out any row"),
        (dataset("y ~ x", y=[1, 2, 3, 9], x=[1, 2, 3, 4]), "dffits", "Without row 4"),
        (dataset("y ~ x", y=[3, 5, 4, 12], x=[2, 2, 2, 9]), "press", "In row 4 the leverage is 1"),
        (dataset("y ~ 1", y=[3, 5, 4, 12]), "f_statistic", "no predictor"),
    ],
)
def test_whatever_is_undefined_has_its_reason(data, name, why):
    found = analyse(data, {"x": "3"} if "x" in data.data else None, "stepwise")
    nulls = {key for key, value in found.to_json().items() if "null" in json.dumps(value, allow_nan=False)}
    assert nulls == found.undefined.keys()
    assert why in found.undefined[name]


def test_what_floating_point_cannot_confirm_is_named():
    x = [1_800_000_000_000 + i for i in range(6)]
    assert analyse(dataset("y ~ x", y=[2, 4, 5, 4, 8, 7], x=x)).unconfirmed == ()
    assert "coefficients" in analyse(dataset("y ~ x + I(x^2) + I(x^3)", y=[2, 4, 5, 4, 8, 7], x=x)).unconfirmed


@pytest.mark.parametrize(
    "options", [{"alpha": 5}, {"enter": float("nan")}, {"select": "forwards"}, {"select": "stepwise", "enter": 0.2}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        analyse(sample("y ~ a"), **options)


def published(folder):
    files = sorted(folder.glob("*.json"))
    assert files
    for file in files:
        expected = json.loads(file.read_text())
        yield read_dataset(read_table(file.with_suffix(".csv")), expected["formula"])[0], expected


def test_nist_to_fourteen_digits(cases):
    for data, certified in published(cases / "nist"):
        found = analyse(data)
        for name in ("coefficients", "standard_errors", "residual_sd", "r_squared"):
            assert_close(found.to_json()[name], np.array(certified[name], dtype=float).tolist(), 1e-14, 0)
        assert not found.unconfirmed


def test_every_key_of_the_classic_sets(cases):
    for data, expected in published(cases / "classic"):
        at, found = {name: str(value) for name, value in expected["at"].items()}, {}
        for method in ("forward", "backward", "stepwise"):
            found |= analyse(data, at, method, 0.1, 0.1).to_json()
        assert_close(found, expected)


def test_the_awkward_files(cases):
    def solve(name):
        table = read_table(cases / "awkward" / f"{name}.csv")
        return analyse(read_dataset(table, f"{table.header[0]} ~ .")[0])

    for name, b in {
        "perfect_fit": "0 3",
        "leverage_one": "3 1",
        "timestamps": "-2159999999999 1.2",
        "n_equals_p": "2 1.5",
        "missing_cells": "30/41 88/41",
        "halfway": "1.005 0.125",
        "excel_bom": "0.5 2.2",
        "latex_names": "906/373 1267/373 -278/373",
    }.items():
        assert solve(name).coefficients == tuple(map(Fraction, b.split()))
    assert_close(solve("leverage_one").to_json()["cooks_distance"], [4 / 21, 0, 1 / 21, 3 / 7, None])
    assert solve("timestamps").sse == Fraction("4.8")
    assert_close(solve("tiny_p").p_values[1], 8.6515e-28, 1e-5, 0)
    for name, message in {"constant_x": r'"x" is 0\.1', "collinear": r"x3 = x1 \+ x2"}.items():
        with pytest.raises(InputError, match=message):
            solve(name)
