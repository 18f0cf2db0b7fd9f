"""The plots that check a fit. They suit a table of any length."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import numpy as np

from exercises.arithmetic.distributions import quantile
from exercises.course import Course
from exercises.fitting.judge import Array, Judge
from exercises.methods.plots import on_scale_of_y, pairs, residual_label
from exercises.working.study import Study
from render.plot import Bars, Curve, Label, Plot, Points, Rule

MOST_BARS, MOST_JOINED, MOST_LABELS = 120, 60, 3
ORDER, FITTED = "observation number", "fitted value"


def plotting_position(course: Course, rank: int, n: int) -> Fraction:
    """The area to the left of a rank's normal score."""
    offset = Fraction(3, 8) if course.cut_offs.normal_scores == "blom" else Fraction(1, 2)
    return (rank - offset) / (n + 1 - 2 * offset)


def normal_score(course: Course, rank: int, n: int) -> float:
    return -quantile("z", float(plotting_position(course, rank, n)))


def leverage_limit(study: Study) -> Fraction:
    share = Fraction(study.fit.p, study.fit.n)
    return {"2p/n": 2 * share, "3p/n": 3 * share, "0.5": Fraction(1, 2)}[study.course.cut_offs.leverage]


def cooks_limit(study: Study) -> float:
    fit, rule = study.fit, study.course.cut_offs.cooks
    return quantile("F", 0.5, fit.p, fit.df) if rule == "median" else 1 if rule == "1" else 4 / fit.n


def cooks_distances(judge: Judge) -> Array:
    """Zero stands in where there is none: at a leverage of 1, or in a perfect fit."""
    room = 1 - judge.h
    divisor = judge.p * judge.mse * room**2 * (room > 1e-9)
    return np.asarray(np.divide(judge.e**2 * judge.h, divisor, out=np.zeros(judge.n), where=divisor > 0))


def _steady(values: Array) -> list[float]:
    """Without the last digits, which differ between machines, so that a reprint is the same everywhere."""
    return [float(f"{value:.9g}") for value in values]


def quartile_line(study: Study) -> tuple[list[float], list[float], float, float]:
    """The ordered residuals and their scores, and the centre and spread of the line through their quartiles."""
    n, residuals = study.fit.n, sorted(map(float, study.fit.e))
    scores = [normal_score(study.course, rank, n) for rank in range(1, n + 1)]
    (low, high), (bottom, top) = np.quantile(residuals, (0.25, 0.75)), np.quantile(scores, (0.25, 0.75))
    return residuals, scores, float(low + high) / 2, float((high - low) / (top - bottom))


def normal_scores(study: Study) -> Plot:
    """The scores are on the vertical axis, with a line through the quartiles, which no stray point can pull."""
    residuals, scores, centre, spread = quartile_line(study)
    ends = np.array([scores[0], scores[-1]])
    if spread:  # the line stops where the residuals do, so that it does not stretch their axis
        ends = ends.clip((residuals[0] - centre) / spread, (residuals[-1] - centre) / spread)
    layers = (Curve(pairs(_steady(centre + spread * ends), ends), "dashed"), Points(pairs(residuals, scores)))
    return Plot(
        layers, residual_label(study), "normal score", "Plot of the normal scores against the ordered residuals."
    )


def residuals_in_order(study: Study) -> Plot:
    points = pairs(range(1, study.fit.n + 1), study.fit.e)
    joined = [Curve(points, "dotted")] * (study.fit.n <= MOST_JOINED)
    return Plot(
        (Rule(0), *joined, Points(points)),
        ORDER,
        residual_label(study),
        "Plot of the residuals in the order of the rows.",
    )


def residuals_against(study: Study, j: int = 0) -> Plot:
    """Against predictor j, or for 0 the fitted values."""
    fit, label = study.fit, study.sample.variables[j].label if j else on_scale_of_y(study, FITTED)
    xs = fit.design.predictors[j - 1].values if j else fit.fitted
    return Plot(
        (Rule(0), Points(pairs(xs, fit.e))), label, residual_label(study), f"Plot of the residuals against {label}."
    )


def residual_sizes(study: Study) -> Plot:
    points = Points(pairs(study.fit.fitted, map(abs, study.fit.e)))
    labels = on_scale_of_y(study, FITTED), on_scale_of_y(study, "absolute residual", change=True)
    return Plot((points,), *labels, "Plot of the absolute residuals against the fitted values.")


def _by_row(values: Sequence[float], limit: float, name: str) -> Plot:
    """A bar for each row, with the cut-off, and the numbers of the rows that are farthest past it."""
    points = pairs(range(1, len(values) + 1), values)
    tallest = sorted(enumerate(values, 1), key=lambda row: -row[1])[:MOST_LABELS]
    labels = [Label((row, value), str(row)) for row, value in tallest if value > limit]
    marks = Bars(points) if len(values) <= MOST_BARS else Points(points)
    return Plot((marks, Rule(limit), *labels), ORDER, name, f"Plot of the {name} of each row, with its cut-off.")


def leverages(study: Study) -> Plot:
    return _by_row(_steady(study.judge.h), float(leverage_limit(study)), "leverage")


def cooks_distance(study: Study) -> Plot:
    return _by_row(_steady(cooks_distances(study.judge)), cooks_limit(study), "Cook's distance")


def added_variable(study: Study, j: int) -> Plot:
    """What the other predictors leave of y, against what they leave of predictor j. Its slope is the j-th."""
    judge, (response, *predictors) = study.judge, study.sample.variables
    across = judge.explaining(j).e
    slope, ends = judge.b[j - 1 + judge.design.intercept], np.array([across.min(), across.max()])
    line = Curve(pairs(_steady(ends), _steady(slope * ends)))
    points = Points(pairs(_steady(across), _steady(judge.e + slope * across)))
    name = predictors[j - 1].name
    return Plot((line, points), f"{name}, adjusted", f"{response.name}, adjusted", f"Added-variable plot for {name}.")


def scatter_matrix(study: Study) -> list[Plot]:
    """Each pair of variables once, the response's pairs first."""
    design = study.fit.design
    columns = zip(study.sample.variables, (design.response, *design.predictors), strict=True)
    return [
        Plot((Points(pairs(xs.values, ys.values)),), x.label, y.label, f"Scatter plot of {y.name} against {x.name}.")
        for (y, ys), (x, xs) in combinations(columns, 2)
    ]


def titled(plots: Sequence[Plot]) -> list[Plot]:
    """Lettered from A, for a question to refer to."""
    return [replace(plot, title=f"Plot {chr(ord('A') + i)}") for i, plot in enumerate(plots)]
