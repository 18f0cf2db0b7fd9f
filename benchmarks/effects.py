"""Draws every effect many times and asks statsmodels whether it is there: python benchmarks/effects.py [SEEDS]."""

import sys
import time
from collections import Counter
from functools import cached_property

import numpy as np
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.stattools import durbin_watson

from exercises.dice import Dice
from exercises.errors import InputError
from exercises.generate import EFFECTS, cast, draw
from exercises.order import Order


class Oracle:
    """The textbook tests and cut-offs, sharing nothing with the generator."""

    def __init__(self, dataset):
        self.y, *xs = (np.array(column, float) for column in dataset.data.values())
        self.y = np.log(self.y) if "log(y)" in dataset.model else self.y
        xs = [np.log(xs[0])] if "log(x)" in dataset.model else xs
        xs += [xs[0] * xs[-1]] * (":" in dataset.model or "^" in dataset.model)
        self.X = np.column_stack([np.ones_like(self.y)] * ("- 1" not in dataset.model) + xs)
        (self.n, self.p), self.k = self.X.shape, len(xs)
        self.fit = OLS(self.y, self.X).fit()
        self.slopes, self.p_values = self.fit.params[-self.k :], self.fit.pvalues[-self.k :]

    @cached_property
    def rows(self):
        return self.fit.get_influence()

    def vif(self):
        return np.diag(np.linalg.inv(np.atleast_2d(np.corrcoef(self.X[:, 1:].T)))).max()

    def curve(self):
        """The p-value of Ramsey's test."""
        return OLS(self.y, np.column_stack([self.X, stats.zscore(self.fit.fittedvalues) ** 2])).fit().pvalues[-1]

    def funnel(self):
        return het_breuschpagan(self.fit.resid, np.column_stack([np.ones(self.n), self.fit.fittedvalues]))[1]

    def outliers(self):
        if self.n < 15:
            return sum(self.fit.outlier_test()[:, 2] < 0.05)
        return sum(abs(self.fit.resid) > 3 * self.fit.mse_resid**0.5)

    def lack_of_fit(self):
        levels = self.X[:, [1]] == np.unique(self.X[:, 1])
        return OLS(self.y, levels.astype(float)).fit().compare_f_test(self.fit)[1]

    def tests(self, model):
        return dict(zip(model, OLS(self.y, self.X[:, [0, *model]]).fit().pvalues[1:], strict=True))

    def select(self, model, enter, remove):
        """The last model, and whether any predictor left."""
        removed = False
        while True:
            inside = self.tests(model)
            outside = {j: self.tests([*model, j])[j] for j in range(1, self.p) if j not in model and enter}
            if inside and max(inside.values()) > remove:
                model, removed = [j for j in model if j != max(inside, key=inside.get)], True
            elif outside and min(outside.values()) < enter:
                model = [*model, min(outside, key=outside.get)]
            else:
                return set(model), removed

    def no_stray_row(self):
        e, h, cooks = self.fit.resid, self.rows.hat_matrix_diag, self.rows.cooks_distance[0]
        return max(abs(e)) < 2 * self.fit.mse_resid**0.5 and max(h) < 2 * self.p / self.n and max(cooks) < 4 / self.n

    def no_pattern(self):
        e = self.fit.resid
        return min(self.curve(), self.funnel(), stats.shapiro(e).pvalue) > 0.05 and 1.4 < durbin_watson(e) < 2.7


LEVELS = ((0.05, 0.10), (0.15, 0.15))
PRESENT = {
    "significant": lambda o: max(o.fit.f_pvalue, *o.p_values) < 0.01,
    "non-significant": lambda o: min(o.fit.f_pvalue, *o.p_values) > 0.1,
    "negative-slope": lambda o: any((o.slopes < 0) & (o.p_values < 0.05)),
    "positive-slope": lambda o: any((o.slopes > 0) & (o.p_values < 0.05)),
    "clean": lambda o: o.no_stray_row() and o.no_pattern(),
    "curvature": lambda o: o.curve() < 0.01,
    "funnel": lambda o: o.funnel() < 0.05,
    "skewed": lambda o: stats.skewtest(o.fit.resid).pvalue < 0.05 and stats.shapiro(o.fit.resid).pvalue < 0.05,
    "drift": lambda o: durbin_watson(o.fit.resid) < 0.9,
    "outlier": lambda o: o.outliers() == 1,
    "high-leverage": lambda o: (
        max(o.rows.hat_matrix_diag) > max(3 * o.p / o.n, 0.5) and max(o.rows.cooks_distance[0]) < 4 / o.n
    ),
    "influential": lambda o: max(o.rows.cooks_distance[0]) > 1 and sum(o.rows.cooks_distance[0] > 4 / o.n) == 1,
    "collinearity": lambda o: o.vif() > 12 and o.fit.f_pvalue < 0.01 and min(o.p_values) > 0.1,
    "stepwise-removal": lambda o: all(o.select([], *levels)[1] for levels in LEVELS),
    "forward-backward-disagree": lambda o: all(
        o.select([], enter, 1)[0] != o.select([*range(1, o.p)], 0, remove)[0] for enter, remove in LEVELS
    ),
    "idle-predictor": lambda o: min(o.p_values) < 0.01 and max(o.p_values) > 0.1,
    "interaction": lambda o: o.p_values[-1] < 0.01,
    "parallel": lambda o: o.p_values[-1] > 0.1,
    "lack-of-fit": lambda o: o.lack_of_fit() < 0.01,
    "no-lack-of-fit": lambda o: o.lack_of_fit() > 0.1,
}


def is_shown(order, dataset):
    """The effect is there, and no collinearity or outlier that was not ordered."""
    oracle, (name,) = Oracle(dataset), order.shows
    collinear = order.shape == "linear" and name != "collinearity" and oracle.vif() >= 4
    return PRESENT[name](oracle) and not collinear and (name == "outlier" or not oracle.outliers())


def order_for(name, numbers, several, dice):
    """With any n that suits the effect, and its fewest predictors or more."""
    effect = EFFECTS[name]
    shape = effect.shapes[0]
    k = dice.integer(effect.predictors + 1, 6) if several and shape == "linear" else effect.predictors
    return Order(k, dice.integer(*effect.rows(k)), numbers, shape, (name,))


def sweep(name, numbers, several, seeds):
    tally = Counter()
    for seed in range(seeds):
        dice = Dice(name, numbers, several, seed)
        order = order_for(name, numbers, several, dice)
        story = cast(order, dice)
        start = time.process_time()
        try:
            dataset = draw(order, story, dice)
        except InputError:
            tally["failed"] += 1
            continue
        tally["ms"] += 1000 * (time.process_time() - start) / seeds
        tally["absent"] += not is_shown(order, dataset)
    return tally


def speed(order, seeds):
    story, start = cast(order, Dice(0)), time.process_time()
    for seed in range(seeds):
        draw(order, story, Dice(seed))
    return 1000 * (time.process_time() - start) / seeds


def main(seeds=500):
    for order in (Order(k, 10, numbers) for k in (1, 2) for numbers in ("natural", "friendly")):
        print(f"n = 10, k = {order.predictors}, {order.numbers}: {speed(order, seeds):.1f} ms of CPU a draw")
    print(f"{'effect':26}{'numbers':10}{'predictors':12}failed  absent  ms a draw   ({seeds} seeds each)")
    faults = 0
    for name, effect in EFFECTS.items():
        for several in range(1 + (effect.shapes[0] == "linear")):
            for numbers in ("natural", "friendly"):
                tally = sweep(name, numbers, several, seeds)
                k = f"{effect.predictors + 1} to 6" if several else str(effect.predictors)
                print(
                    f"{name:26}{numbers:10}{k:12}{tally['failed']:6}{tally['absent']:8}{tally['ms']:11.1f}", flush=True
                )
                faults += tally["failed"] + tally["absent"]
    return faults


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])) > 0)
