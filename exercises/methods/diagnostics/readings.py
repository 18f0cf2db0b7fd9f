"""What a plot of residuals shows, which assumption that bears on, and what to do about it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from math import sqrt

import numpy as np

from exercises import generate
from exercises.dice import Dice
from exercises.generate.patterns import UNCLEAR
from exercises.methods.diagnostic_plots import ORDER, normal_score, quartile_line
from exercises.methods.diagnostics.rows import patterns
from exercises.order import Order
from exercises.story import Story
from exercises.working.sample import Sample
from exercises.working.steps import Remark, Say, Step, Words
from exercises.working.study import Study
from render.plot import Plot, Points, Rule

ENOUGH_POINTS = 36


@dataclass(frozen=True)
class Reading:
    look: str
    meaning: str
    remedy: str
    cause: str  # completes "the plot that you would expect if"


READINGS = {
    "curvature": Reading(
        "The residuals follow a curve, with one sign in the middle and the other at both ends.",
        "The mean of $y$ is not linear, so the errors do not have mean zero everywhere.",
        "Add a squared term, or transform $x$ or $y$.",
        "a straight line were fitted where the mean of $y$ follows a curve",
    ),
    "funnel": Reading(
        "The residuals form a funnel: their spread grows from one end of the plot to the other.",
        "The errors do not have constant variance.",
        r"Transform $y$, say to $\ln y$ or $\sqrt{y}$, or use weighted least squares.",
        "the variance of the errors grew with $x$",
    ),
    "drift": Reading(
        "The residuals drift, in long runs of one sign.",
        "The errors are not independent: each resembles the one before.",
        "Add time, or whatever changes with it, as a predictor, or model the correlation of the errors.",
        "the errors of successive observations were positively correlated",
    ),
    "outlier": Reading(
        "One stray point lies far outside the band of the others.",
        "It is an outlier: it may not follow the same model, with the same normal errors, as the rest.",
        "Check its record, and compare the fits with and without it. Do not simply remove it.",
        "one value of $y$ had been grossly misrecorded",
    ),
    "clean": Reading(
        "The residuals form a level band about zero, with no clear pattern.",
        "The plot gives no reason to doubt the assumptions.",
        "No remedy is needed.",
        "all the assumptions held",
    ),
}


def is_plain(study: Study, pattern: str) -> bool:
    return patterns(study).score(pattern) >= 1


def seen(study: Study, *among: str) -> list[str]:
    """Those of the patterns that are plainly there, or else "clean"."""
    return [pattern for pattern in among if is_plain(study, pattern)] or ["clean"]


def read(found: list[str], aspect: str) -> Words:
    """One aspect of each of the readings, as running text."""
    return Say(" ".join(getattr(READINGS[pattern], aspect) for pattern in found))


def hints(study: Study, *among: str) -> Iterator[Step]:
    """Tell the marker of what a careful student might also see."""
    names = {"curvature": "a curve", "skewed": "skewness", "funnel": "a funnel", "outlier": "a stray point"}
    if faint := [names.get(it, it) for it in among if UNCLEAR < patterns(study).score(it) < 1]:
        yield Remark("There is a hint of {{ faint }}: give credit for saying so, with a reason.", faint=faint)


def normality(study: Study) -> tuple[Words, Words]:
    """What the normal scores plot shows, and what follows."""
    n, e = study.fit.n, np.sort(study.judge.e)
    if patterns(study).perfect:
        return Say("Every residual is zero."), Say("A perfect fit says nothing of the errors' distribution.")
    straightness = np.corrcoef(e, [normal_score(study.course, rank, n) for rank in range(1, n + 1)])[0, 1]
    least = min(1.0063 - 0.1288 / sqrt(n) - 0.6118 / n + 1.3505 / n**2, 0.99)  # Ryan and Joiner's 5% point
    if is_plain(study, "skewed"):
        side = "right" if np.sum(e**3) > 0 else "left"
        look = Say("The points bend away from a straight line, trailing out to the {{ side }}.", side=side)
        return look, Say(
            "The errors are skewed to the {{ side }}, not normal: a transformation of $y$ may help.", side=side
        )
    if is_plain(study, "outlier"):
        look = Say("The point at one end lies far from the line that the others follow.")
        return look, Say("That residual is too large for normal errors, and its observation should be investigated.")
    study.require(not -0.1 < (straightness - least) / (1 - least) < 0.35, "the normal plot would be hard to read")
    if straightness < least:
        cause = ", though unequal variance can cause this" * is_plain(study, "funnel")
        return Say("The points stray from a straight line."), Say(f"The errors do not appear to be normal{cause}.")
    return Say("The points lie close to a straight line."), Say(
        "There is no reason to doubt that the errors are normal."
    )


def stray_tails(study: Study) -> Iterator[Step]:
    """The eye judges by the line that is drawn, from which the ends can stray in a plot that passes for straight."""
    residuals, scores, centre, spread = quartile_line(study)
    gaps = [abs(residuals[i] - centre - spread * scores[i]) for i in (0, 1, -2, -1)]
    if max(gaps) > 0.4 * spread and not (is_plain(study, "skewed") or is_plain(study, "outlier")):
        yield Remark(
            "Some points at the ends lie off the line in the normal scores plot. Also accept, for that reason, some "
            "doubt about the tails{% if fanned %}, which unequal variance can cause{% endif %}.",
            fanned=is_plain(study, "funnel"),
        )


@cache
def _setting(pattern: str) -> tuple[Order, Story]:
    order = Order(1, ENOUGH_POINTS, "natural", shows=(pattern,))
    return order, generate.cast(order, Dice(pattern))


def _specimen(pattern: str, dice: Dice) -> tuple[str, bool, list[list[float]]]:
    order, story = _setting(pattern)
    judge = Sample(generate.draw(order, story, dice), story).judge
    found = min(generate.diagnose(judge) & READINGS.keys(), default="clean")
    in_order = found == "drift" or (found == "clean" and dice.random() < 0.5)
    xs = np.arange(judge.n) if in_order else (judge.x - judge.x.min()) / np.ptp(judge.x)
    return found, in_order, np.round(np.column_stack([xs, judge.e / judge.s]), 3).tolist()


def specimen(study: Study, pattern: str) -> tuple[str, Plot]:
    """The residual plot of other data that were drawn to show the pattern, and what it does show."""
    found, in_order, points = study.choices.drawn(f"specimen of {pattern}", lambda dice: _specimen(pattern, dice))
    across, layers = ORDER if in_order else "x", (Rule(0), Points(tuple((x, e) for x, e in points)))
    return found, Plot(layers, across, "residual", f"Plot of the residuals against {across}.", scales=False)
