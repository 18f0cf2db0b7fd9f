"""What a lecturer can order data to show, and the test that it is plainly there."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias, get_args

import numpy as np

from exercises.arithmetic.distributions import quantile, upper_tail
from exercises.errors import InputError, did_you_mean
from exercises.fitting.judge import Array, Judge
from exercises.fitting.selection import Columns, Method, select
from exercises.generate.patterns import SMALL, Patterns
from exercises.order import Shape

Test: TypeAlias = Callable[[Patterns, Shape], bool]
MOST_PREDICTORS = 6
STRONG, WEAK = 0.008, 0.13  # p-values with the same verdict at 1%, 5% and 10%
ANY: tuple[Shape, ...] = get_args(Shape)
LINES: tuple[Shape, ...] = ("linear", "exponential", "power")


@dataclass(frozen=True)
class Effect:
    title: str
    shown: Test
    aliases: str = ""
    sizes: tuple[int, int, int] = (4, 7, 1)  # n: the least possible, the least that suits, and more for each further x
    predictors: int = 1  # at least
    shapes: tuple[Shape, ...] = ANY
    diagnostic: bool = False  # its plots are studied, so every pattern that was not ordered must be absent, except:
    blurs: tuple[str, ...] = ()  # those that it cannot help hinting at, which stay short of plain
    brings: tuple[str, ...] = ()  # and those that are part of it
    excludes: tuple[str, ...] = ()

    def fewest_rows(self, predictors: int) -> int:
        return self.sizes[0] + self.sizes[2] * (predictors - 1)

    def rows(self, predictors: int) -> tuple[int, int]:
        """The range of n that suits it."""
        low = self.sizes[1] + self.sizes[2] * (predictors - 1)
        return low, max(40, low)


def _slopes(judge: Judge) -> list[float]:
    return list(judge.b[-judge.k :])


def _p_values(judge: Judge) -> list[float]:
    return [2 * upper_tail("t", abs(t), judge.df) for t in judge.t[-judge.k :]]


def _overall(judge: Judge) -> float:
    return upper_tail("F", judge.f, judge.k, judge.df)


def _significant(found: Patterns, shape: Shape) -> bool:
    """Of a curve the square is tested; of two lines, the first one's slope."""
    p = _p_values(found.judge)
    interacts = shape == "indicator" and ":" in found.judge.design.predictors[-1].name
    return max(_overall(found.judge), *(p[-1:] if shape == "quadratic" else p[:1] if interacts else p)) < STRONG


def _not_significant(found: Patterns, shape: Shape) -> bool:
    p = _p_values(found.judge)
    return (p[-1] if shape == "quadratic" else min(_overall(found.judge), *p)) > WEAK


def _sloping(sign: int) -> Test:
    def test(found: Patterns, shape: Shape) -> bool:
        judge = found.judge.using((1,)) if shape == "quadratic" else found.judge
        return any(sign * slope > 0 for slope in _slopes(judge))

    return test


def _plain(pattern: str) -> Test:
    return lambda found, _: found.score(pattern) > 1.05


def _clean(found: Patterns, _: Shape) -> bool:
    """The normal plot is straight. The other patterns are absent because none was ordered."""
    n = found.judge.n
    scores = [-quantile("z", (i - 3 / 8) / (n + 1 / 4)) for i in range(1, n + 1)]
    return bool(np.corrcoef(np.sort(found.judge.e), scores)[0, 1] > 1 - 0.5 / min(n, 40))


def _drifts(found: Patterns, _: Shape) -> bool:
    """Durbin and Watson's statistic is below its lower bound, too."""
    judge = found.judge
    return found.score("drift") > 1.05 and round(float(np.sum(np.diff(judge.e) ** 2)) / judge.sse, 7) < 0.9


def _one_row(scores: Array) -> bool:
    """Just one row is plainly so, and no other is near it."""
    *_, second, first = np.round(np.sort(scores), 7)
    return bool(first > 1.08 and second < -0.01)


def _influential(found: Patterns, _: Shape) -> bool:
    """An outlier ordered beside it cannot help passing 4/n."""
    return _one_row(found.influence - 0.85 * (found.outlier >= 1))


def _collinear(found: Patterns, _: Shape) -> bool:
    return round(found.vif, 7) > 12.5 and _overall(found.judge) < STRONG and min(_p_values(found.judge)) > WEAK


def _one_idle(found: Patterns, _: Shape) -> bool:
    p = _p_values(found.judge)
    return min(p) < STRONG and max(p) > WEAK and not any(STRONG <= each <= WEAK for each in p)


def _path(judge: Judge, method: Method) -> list[Columns]:
    """The models passed through; none if some step would go otherwise at 15%, by an F of 4 or by AIC."""
    stages = list(select(judge, method))
    if any(0.03 < stage.chosen.p < 0.22 for stage in stages):
        return []
    return [stages[0].model, *(stage.outcome for stage in stages if stage.moves)]


def _removes(found: Patterns, _: Shape) -> bool:
    path = _path(found.judge, "stepwise")
    return bool(path) and len(path[-1]) < len(path) - 1


def _disagree(found: Patterns, _: Shape) -> bool:
    forward = _path(found.judge, "forward")
    return bool(forward and (backward := _path(found.judge, "backward")) and forward[-1] != backward[-1])


def _lack_of_fit(judge: Judge) -> float:
    """The p-value of the F test against pure error."""
    levels, level, counts = np.unique(judge.x, return_inverse=True, return_counts=True)
    pure = float(np.sum((judge.y - (np.bincount(level, judge.y) / counts)[level]) ** 2))
    df = len(levels) - 2, judge.n - len(levels)
    return upper_tail("F", (judge.sse - pure) / df[0] / (pure / df[1]), *df) if pure > 1e-9 * judge.sse else 0.1


STRAY = ("outlier", "influential")
RESIDUAL_PATTERNS = ("curvature", "funnel", "skewed", "drift")
SELECTION = ("stepwise-removal", "forward-backward-disagree")

EFFECTS: dict[str, Effect] = {
    "significant": Effect(
        "Every slope is significant, even at 1%",
        _significant,
        "significant-slope significance strong",
        sizes=(5, 7, 1),
        excludes=("non-significant", "collinearity", "idle-predictor", *SELECTION),
    ),
    "non-significant": Effect(
        "No slope is significant, even at 10%",
        _not_significant,
        "not-significant nonsignificant insignificant non-significant-slope weak",
        shapes=("linear", "quadratic", "repeats"),
        excludes=("collinearity", "idle-predictor", *SELECTION),
    ),
    "negative-slope": Effect(
        "A slope is negative",
        _sloping(-1),
        "negative falling decreasing",
        shapes=tuple(shape for shape in ANY if shape != "origin"),
    ),
    "positive-slope": Effect("A slope is positive", _sloping(1), "positive rising increasing"),
    "clean": Effect(
        "No pattern in the residual or normal plots",
        _clean,
        "none no-pattern band random",
        sizes=(8, 25, 2),
        diagnostic=True,
        excludes=(*RESIDUAL_PATTERNS, *STRAY, "high-leverage", "lack-of-fit"),
    ),
    "curvature": Effect(
        "The residuals follow a curve",
        _plain("curvature"),
        "curve curved nonlinear non-linear nonlinearity",
        sizes=(10, 25, 2),
        shapes=(*LINES, "repeats"),
        diagnostic=True,
        blurs=STRAY,
        excludes=("funnel", "skewed", "drift", "outlier", "high-leverage", "influential", "no-lack-of-fit"),
    ),
    "funnel": Effect(
        "The residuals fan out as the mean rises",
        _plain("funnel"),
        "fan heteroscedastic heteroscedasticity heteroskedasticity unequal-variance non-constant-variance",
        sizes=(20, 28, 2),
        diagnostic=True,
        blurs=STRAY,
        excludes=("drift",),
    ),
    "skewed": Effect(
        "The errors are skewed to the right",
        _plain("skewed"),
        "skew skewness skewed-errors non-normal non-normality",
        sizes=(18, 28, 2),
        diagnostic=True,
        blurs=STRAY,
        excludes=("drift", *STRAY),
    ),
    "drift": Effect(
        "The residuals drift in time order",
        _drifts,
        "trend autocorrelation autocorrelated serial-correlation dependent-errors",
        sizes=(15, 25, 2),
        diagnostic=True,
        blurs=STRAY,
        excludes=("outlier",),
    ),
    "outlier": Effect(
        f"One row has |e/s| > 3, or with under {SMALL} rows fails the Bonferroni test",
        lambda found, _: _one_row(found.outlier),
        "outliers stray-point",
        sizes=(7, 20, 2),
        diagnostic=True,
        blurs=("influential",),
    ),
    "high-leverage": Effect(
        "One row has high leverage and no influence",
        lambda found, _: _one_row(found.leverage),
        "leverage leverage-point high-leverage-point",
        sizes=(8, 10, 4),
        shapes=LINES,
        diagnostic=True,
        excludes=("influential",),
    ),
    "influential": Effect(
        "One row has a Cook's distance above 1",
        _influential,
        "influence influential-point",
        sizes=(8, 10, 4),
        shapes=LINES,
        diagnostic=True,
        brings=("high-leverage",),
    ),
    "collinearity": Effect(
        "F is significant, no t is, and a VIF is above 12",
        _collinear,
        "collinear multicollinearity",
        sizes=(6, 10, 2),
        predictors=2,
        shapes=("linear",),
        excludes=("idle-predictor", *SELECTION),
    ),
    "stepwise-removal": Effect(
        "Stepwise selection removes a predictor that it had entered",
        _removes,
        "removal stepwise",
        sizes=(10, 16, 2),
        predictors=3,
        shapes=("linear",),
    ),
    "forward-backward-disagree": Effect(
        "Forward selection and backward elimination end with different models",
        _disagree,
        "disagree disagreement forward-backward forward-and-backward-disagree",
        sizes=(10, 16, 2),
        predictors=3,
        shapes=("linear",),
    ),
    "idle-predictor": Effect(
        "Some predictor is plainly significant and some other plainly not",
        _one_idle,
        "idle useless-predictor redundant-predictor",
        sizes=(6, 7, 1),
        predictors=2,
        shapes=("linear", "indicator"),
    ),
    "interaction": Effect(
        "The two groups' slopes differ",
        lambda found, _: _p_values(found.judge)[-1] < STRONG,
        "non-parallel not-parallel",
        sizes=(9, 15, 1),
        predictors=2,
        shapes=("indicator",),
        excludes=("parallel",),
    ),
    "parallel": Effect(
        "The two groups' lines could be parallel",
        lambda found, _: _p_values(found.judge)[-1] > WEAK,
        "no-interaction parallel-lines",
        sizes=(9, 15, 1),
        predictors=2,
        shapes=("indicator",),
    ),
    "lack-of-fit": Effect(
        "The test against pure error finds lack of fit",
        lambda found, _: _lack_of_fit(found.judge) < STRONG,
        sizes=(8, 10, 1),
        shapes=("repeats",),
        blurs=STRAY,
        brings=("curvature",),
        excludes=("no-lack-of-fit", "funnel", "skewed", "drift", "outlier"),
    ),
    "no-lack-of-fit": Effect(
        "The test against pure error finds no lack of fit",
        lambda found, _: _lack_of_fit(found.judge) > WEAK,
        "good-fit",
        sizes=(6, 10, 1),
        shapes=("repeats",),
    ),
}
_NAMES = {alias: name for name, effect in EFFECTS.items() for alias in (name, *effect.aliases.split())}


def effect_named(name: str) -> str:
    """The key in `EFFECTS` for a name or any of its aliases."""
    spelt = "-".join(name.lower().replace("_", " ").split())
    if spelt not in _NAMES:
        raise InputError(f'"{name}" is not an effect that data can show. {did_you_mean(spelt, [*EFFECTS, *_NAMES])}')
    return _NAMES[spelt]
