"""The book's formulas as students rearrange them. A memo never works by these, but they earn full marks.

A root is listed with both signs, of which the data say which holds.
"""

from functools import cache
from types import ModuleType

from derive.formulas import multiple, simple
from derive.formulas.multiple import R2_adj, k
from derive.formulas.simple import (
    MSE,
    R2,
    SSE,
    SSR,
    SST,
    F,
    SSx,
    SSxy,
    SSy,
    b0,
    b1,
    h,
    n,
    r,
    s,
    se_b0,
    se_b1,
    se_mean,
    se_pred,
    sx,
    sy,
    t_b1,
    t_r,
    x,
    xbar,
    y,
    ybar,
    yhat,
)
from derive.term import Sum, Symbol, Term, reindex, sqrt

_T = (t_r.definition, r * sqrt(n - 2) / sqrt(1 - R2), sqrt(F), -sqrt(F))
_H0 = multiple.h.at(0)

WAYS: dict[ModuleType, dict[Symbol, tuple[Term, ...]]] = {
    simple: {
        b0: ((Sum(y) - b1 * Sum(x)) / n,),
        yhat: (ybar + b1 * (x - xbar),),
        SSE: (SSy - SSxy**2 / SSx, SSy - b1**2 * SSx, SSy - SSR, SSy * (1 - r**2), SSy * (1 - R2), (n - 2) * MSE),
        SSR: (SSxy**2 / SSx, b1**2 * SSx, SSy - SSE, R2 * SST, R2 * SSy),
        R2: (1 - SSE / SST, 1 - SSE / SSy, SSR / SSy, b1 * SSxy / SSy, b1**2 * SSx / SSy),
        r: (sqrt(R2), -sqrt(R2), b1 * sqrt(SSx / SSy), b1 * sx / sy),
        F: (t_b1**2, (n - 2) * R2 / (1 - R2), (n - 2) * r**2 / (1 - r**2)),
        t_b1: (b1 * sqrt(SSx) / s, *_T),
        t_r: (t_b1.definition, *_T),
        se_b1: (s / sqrt(SSx),),
        se_b0: (s * sqrt(1 / n + xbar**2 / SSx), sqrt(MSE * Sum(x**2) / (n * SSx))),
        se_mean: (s * sqrt(h.at(0).definition),),
        se_pred: (s * sqrt(1 + 1 / n + (x.at(0) - xbar) ** 2 / SSx), sqrt(MSE + se_mean**2)),
    },
    multiple: {
        SSE: ((n - k - 1) * MSE, SST * (1 - R2)),
        SSR: (R2 * SST,),
        R2: (1 - SSE / SST,),
        R2_adj: (1 - MSE / (SST / (n - 1)), 1 - (SSE / (n - k - 1)) / (SST / (n - 1))),
        se_mean: (s * sqrt(_H0),),
        se_pred: (s * sqrt(1 + _H0), sqrt(MSE + se_mean**2)),
    },
}


@cache
def rearrangements(name: str, index: str | int | None, page: ModuleType) -> tuple[Term, ...]:
    found = ((quantity, ways) for quantity, ways in WAYS.get(page, {}).items() if quantity.name == name)
    return tuple(reindex(way, quantity.index, index) for quantity, ways in found for way in ways)
