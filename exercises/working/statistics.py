"""The book's symbols on a dataset: what the exact fit supplies, and what the second judge says of each."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from derive.evaluate import OPERATORS, Arithmetic, evaluate
from derive.term import Op, Quantity, Symbol, Term
from exercises.fitting.fit import Fit
from exercises.fitting.judge import Judge

Point = Sequence[Fraction]
FLOATS: Arithmetic = {**OPERATORS, "number": float, "sqrt": np.sqrt, "ln": np.log, "exp": np.exp}
_NUMBERED = re.compile(r"(x|b|se_b|t_b)(\d*)")
_ENTRY = re.compile(r"C(\d+)_(\d+)")
_TOTAL = re.compile(r"sum\((x\d*|y)(\^2|\*(x\d*|y))?\)")

# What both judges know by the same name. All else that a memo prints is worked out from these by the book's formulas.
_FITTED: dict[str, Callable[[Any], Any]] = {
    "n": lambda fit: fit.n,
    "k": lambda fit: fit.k,
    "p": lambda fit: fit.p,
    "SSE": lambda fit: fit.sse,
    "SSR": lambda fit: fit.ssr,
    "SST": lambda fit: fit.sst,
    "SSx": lambda fit: fit.xtx[1][1] - fit.xtx[0][1] ** 2 / fit.n,
    "SSxy": lambda fit: fit.xty[1] - fit.xtx[0][1] * fit.xty[0] / fit.n,
    "SSy": lambda fit: fit.sst,
    "y": lambda fit: fit.design.response.values,
    "yhat": lambda fit: fit.fitted,
    "e": lambda fit: fit.e,
    "h": lambda fit: fit.h,
}
_JUDGED: dict[str, Callable[[Judge], Any]] = {
    "xbar": lambda judge: judge.x.mean(),
    "ybar": lambda judge: judge.y.mean(),
    "SSx": lambda judge: judge.scatter[0, 0],
    "SSy": lambda judge: judge.scatter[-1, -1],
    "SSxy": lambda judge: judge.scatter[0, -1],
    "sx": lambda judge: judge.x.std(ddof=1),
    "sy": lambda judge: judge.y.std(ddof=1),
    "r": lambda judge: judge.correlations[0, -1],
    "MSR": lambda judge: judge.ssr / judge.k,
    "MSE": lambda judge: judge.mse,
    "s": lambda judge: judge.s,
    "F": lambda judge: judge.f,
    "R2": lambda judge: judge.r2,
    "R2_adj": lambda judge: 1 - judge.mse / (judge.sst / (judge.n - judge.design.intercept)),
    "sigma2_ml": lambda judge: np.mean(judge.e**2),
    "t_r": lambda judge: judge.t[-1],
    "dfR": lambda judge: judge.k,
    "dfE": lambda judge: judge.df,
    "dfT": lambda judge: judge.k + judge.df,
}
_JUDGED_AT_POINT: dict[str, Callable[[Judge, Point], float]] = {
    "se_mean": lambda judge, point: judge.s * judge.leverage(point) ** 0.5,
    "se_pred": lambda judge, point: float(np.hypot(judge.s, judge.s * judge.leverage(point) ** 0.5)),
}


class Refit(NamedTuple):
    """A row against the fit that is really made without it, which owes nothing to the book's shortcuts."""

    whole: Judge
    rest: Judge
    e: float
    miss: float  # y less its prediction from the other rows
    reach: float  # that prediction's variance, in units of σ²


@lru_cache(maxsize=16)
def refitted(judge: Judge, row: int) -> Refit:
    rest, point = judge.without(row), [column.values[row - 1] for column in judge.design.predictors]
    return Refit(judge, rest, judge.e[row - 1], judge.y[row - 1] - rest.predict(point), rest.leverage(point))


_JUDGED_BY_REFIT: dict[str, Callable[[Refit], float]] = {
    "del": lambda it: it.miss,
    "SSE_del": lambda it: it.rest.sse,
    "s_del": lambda it: it.rest.s,
    "rstud": lambda it: it.miss / (it.whole.s * (1 + it.reach) ** 0.5),
    "tdel": lambda it: it.miss / (it.rest.s * (1 + it.reach) ** 0.5),
    # By Pythagoras, the squared distance between the two sets of fitted values.
    "D": lambda it: (it.rest.sse + it.miss**2 - it.whole.sse) / (it.whole.p * it.whole.mse),
    "DFFITS": lambda it: (it.miss - it.e) / (it.rest.s * (it.reach / (1 + it.reach)) ** 0.5),
}


def supplied(fit: Fit | Judge, symbol: Symbol, point: Point) -> Any:
    """The value that a fit holds for a symbol, a whole column for a running index, or None."""
    name, index = symbol.name, symbol.index
    if index == 0 and name in ("yhat", "h"):
        return fit.predict(point) if name == "yhat" else fit.leverage(point)
    if name in _FITTED:
        value = _FITTED[name](fit)
    elif match := _ENTRY.fullmatch(name):
        return fit.C[int(match[1]) - 1 + fit.design.intercept][int(match[2]) - 1 + fit.design.intercept]
    elif (match := _NUMBERED.fullmatch(name)) and match[1] in ("x", "b"):
        j = int(match[2] or 1)
        if match[1] == "b":
            return fit.b[j - 1 + fit.design.intercept]
        if index == 0:
            return point[j - 1]
        value = fit.design.predictors[j - 1].values
    else:
        return None
    return value[index - 1] if isinstance(index, int) else value


def total_in(fit: Fit, name: str) -> Fraction | None:
    """A total of the data's columns, squares or products, which X'X and X'y hold already."""
    if not (match := _TOTAL.fullmatch(name)) or not fit.design.intercept:
        return None
    first, second = match[1], match[1] if match[2] == "^2" else match[3] or "x0"
    i, j = sorted(fit.p if letter == "y" else int(letter[1:] or 1) for letter in (first, second))
    return fit.yty if i == fit.p else fit.xty[i] if j == fit.p else fit.xtx[i][j]


def judged(judge: Judge, node: Term, point: Point, known: Callable[[Term], float]) -> float | None:
    """The second judge's value for an operand, if it has one."""
    if isinstance(node, Op):
        return float(np.sum(_judged_column(judge, node.args[0], point, known)))
    assert isinstance(node, Symbol)
    if node.name in _JUDGED:
        return float(_JUDGED[node.name](judge))
    if node.name in _JUDGED_AT_POINT:
        return _JUDGED_AT_POINT[node.name](judge, point)
    if isinstance(node.index, int) and node.name == "zres":
        return float(judge.e[node.index - 1] / judge.s)
    if isinstance(node.index, int) and node.name in _JUDGED_BY_REFIT:
        return float(_JUDGED_BY_REFIT[node.name](refitted(judge, node.index)))
    if (match := _NUMBERED.fullmatch(node.name)) and match[1] in ("se_b", "t_b"):
        return float((judge.se if match[1] == "se_b" else judge.t)[int(match[2]) - 1 + judge.design.intercept])
    value = supplied(judge, node, point)
    return None if value is None else float(value)


def _judged_column(judge: Judge, body: Term, point: Point, known: Callable[[Term], float]) -> Any:
    def look_up(operand: Term) -> Any:
        if not isinstance(operand, Symbol) or operand.index != "i":
            return known(operand)
        column = supplied(judge, operand, point)
        if column is None and isinstance(operand, Quantity):
            return _judged_column(judge, operand.definition, point, known)
        return judge.y if operand.name == "y" else np.array(column, dtype=float)

    return evaluate(body, look_up, FLOATS)
