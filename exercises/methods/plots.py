"""The plots that every chapter draws."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from exercises.arithmetic.distributions import quantile
from exercises.fitting.fit import Fit
from exercises.story import Variable
from exercises.working.steps import Remark
from exercises.working.study import Study
from render.plot import Curve, Plot, Point, Points

MOST_POINTS = 600
PLOT_TICKS = Remark("One tick is for labelled axes with even scales, and one for the points.")


def pairs(xs: Iterable[Fraction | float], ys: Iterable[Fraction | float]) -> tuple[Point, ...]:
    """Of a long table, an even sample and the extremes, which is all that the eye could tell apart."""
    points = [(float(a), float(b)) for a, b in zip(xs, ys, strict=True)]
    if len(points) <= MOST_POINTS:
        return tuple(points)
    ends = [
        point for axis in (0, 1) for row in [sorted(points, key=lambda it: it[axis])] for point in row[:25] + row[-25:]
    ]
    return tuple(dict.fromkeys(points[:: len(points) // MOST_POINTS + 1] + ends))


def across(fit: Fit, steps: int = 1) -> list[Fraction]:
    """Evenly spaced values from the least x to the greatest."""
    xs = fit.design.predictors[0].values
    return [min(xs) + (max(xs) - min(xs)) * i / steps for i in range(steps + 1)]


def fitted_line(fit: Fit) -> Curve:
    return Curve(pairs(xs := across(fit), [fit.predict([x]) for x in xs]))


def bands(fit: Fit, alpha: float) -> Sequence[Curve]:
    """Dashed for the mean response, and dotted for a new observation."""
    xs, t = across(fit, 24), quantile("t", alpha / 2, fit.df)

    def edge(side: int, new: int) -> Curve:
        ys = [float(fit.predict([x])) + side * t * float(fit.mse * (new + fit.leverage([x]))) ** 0.5 for x in xs]
        return Curve(pairs(xs, ys), "dotted" if new else "dashed")

    return [edge(side, new) for new in (0, 1) for side in (-1, 1)]


def scatter_of(xs: Iterable[Fraction], ys: Iterable[Fraction], predictor: Variable, response: Variable) -> Plot:
    about = f"Scatter plot of {response.name} against {predictor.name}."
    return Plot((Points(pairs(xs, ys)),), predictor.label, response.label, about)


def scatter(study: Study, *curves: Curve) -> Plot:
    design, (response, predictor, *_) = study.fit.design, study.sample.variables
    plot = scatter_of(design.predictors[0].values, design.response.values, predictor, response)
    if not curves:
        return plot
    return replace(plot, layers=(*curves, *plot.layers), description=plot.description[:-1] + ", with the fitted line.")


def on_scale_of_y(study: Study, name: str, change: bool = False) -> str:
    """The label of an axis that is measured as the response is, or as a change in it."""
    response = study.sample.variables[0]
    return Variable(name, response.change_unit if change else response.unit).label


def residual_label(study: Study) -> str:
    return on_scale_of_y(study, "residual", change=True)
