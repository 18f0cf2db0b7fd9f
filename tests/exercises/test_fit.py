import random
from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm

from exercises.fitting.dataset import Column, Design
from exercises.fitting.fit import Collinear, Fit
from exercises.fitting.judge import Judge


def random_design(seed, k, intercept):
    dice = random.Random(seed)
    y, *xs = (
        Column(f"x{j}", tuple(Fraction(dice.randint(-999, 999), dice.choice([1, 10, 8])) for _ in range(k + 5)))
        for j in range(k + 1)
    )
    return Design(y, tuple(xs), intercept)


def floats(values):
    return np.array(values, dtype=float)


@pytest.mark.parametrize("kind", [Fit, Judge])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("k", [1, 2, 6])
def test_both_judges_agree_with_statsmodels(kind, k, intercept):
    design = random_design(k, k, intercept)
    X = floats([[1] * (k + 5)] * intercept + [x.values for x in design.predictors]).T
    ols, fit = sm.OLS(floats(design.response.values), X).fit(), kind(design)
    row = floats([1] * intercept + [2] * k)
    for found, expected in [
        (fit.b, ols.params),
        (fit.C, ols.normalized_cov_params),
        (fit.xtx, X.T @ X),
        (fit.e, ols.resid),
        (fit.h, ols.get_influence().hat_matrix_diag),
        ([fit.sse, fit.ssr, fit.mse, fit.r2], [ols.ssr, ols.ess, ols.mse_resid, ols.rsquared]),
        (fit.predict([Fraction(2)] * k), row @ ols.params),
        (fit.leverage([Fraction(2)] * k), row @ ols.normalized_cov_params @ row),
    ]:
        np.testing.assert_allclose(floats(found), expected, rtol=1e-8)


@pytest.mark.parametrize("seed", range(10))
def test_the_fit_is_exact(seed):
    fit = Fit(random_design(seed, 4, seed % 2 == 0))
    assert all(sum(x * e for x, e in zip(column.values, fit.e, strict=True)) == 0 for column in fit.columns)
    assert (sum(fit.h), sum(e * e for e in fit.e)) == (fit.p, fit.sse)
    assert (np.array(fit.C) @ np.array(fit.xtx) == np.eye(fit.p)).all()


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("subset", [(), (2,), (1, 3)])
def test_a_subset_is_the_fit_of_its_own_columns(subset, intercept):
    design = random_design(0, 3, intercept)
    alone, judge = Fit(design.using(subset)), Judge(design)
    assert (Fit(design).using(subset).b, Fit(design).using(subset).sse) == (alone.b, alone.sse)
    assert [judge.using(subset).sse, judge.sse_using(subset)] == pytest.approx([float(alone.sse)] * 2)
    assert judge.explaining(2).sse == pytest.approx(float(Fit(design).explaining(2).sse))


def test_the_first_dependent_column_is_named():
    design = random_design(0, 2, True)
    with pytest.raises(Collinear) as caught:
        Fit(design.using((1, 1, 2)))
    assert caught.value.column == 2
