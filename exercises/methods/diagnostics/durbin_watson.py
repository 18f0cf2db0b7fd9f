"""Durbin and Watson's bounds, from the distribution of a ratio of quadratic forms in normal variables."""

from functools import lru_cache
from math import pi, sqrt

import numpy as np

from exercises.fitting.judge import Array

_STEP = 0.2
_NODES = np.exp(np.arange(-12, 16, _STEP))


def _area_below(roots: Array, bound: float) -> float:
    """P(Σλz²/Σz² < bound), by Imhof's integral, which the trapezium rule does well on a logarithmic scale."""
    weights = roots - bound
    scaled = np.outer(_NODES, weights / np.linalg.norm(weights))
    heights = np.sin(np.arctan(scaled).sum(axis=1) / 2) * np.exp(-np.log1p(scaled**2).sum(axis=1) / 4)
    return 0.5 - float(heights.sum()) * _STEP / pi


def _quantile(roots: Array, area: float) -> float:
    """By bisection, for an area well under a half."""
    high, spread = float(roots.mean()), float(roots.std()) * sqrt(2 / (len(roots) + 2))
    low = max(float(roots[0]), high - 5 * spread)
    while high - low > 1e-5:
        middle = (low + high) / 2
        low, high = (middle, high) if _area_below(roots, middle) < area else (low, middle)
    return (low + high) / 2


@lru_cache(maxsize=256)
def bounds(n: int, k: int, alpha: float) -> tuple[float, float]:
    """dL and dU against positive autocorrelation, for k predictors and an intercept."""
    roots = 2 * (1 - np.cos(pi * np.arange(1, n) / n))
    return _quantile(roots[: n - k - 1], alpha), _quantile(roots[k:], alpha)
