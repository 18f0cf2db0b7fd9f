"""Typed summary sums. Rows are made up to have just those sums, so that both judges can fit them like any data."""

import re
from collections.abc import Mapping
from fractions import Fraction

from derive.evaluate import DIGITS, root
from exercises import limits
from exercises.arithmetic.rounding import leading_zeros, rounded
from exercises.errors import InputError
from exercises.fitting.dataset import Dataset
from exercises.settings import check_keys
from exercises.tables import Ambiguous, read_number

TOTALS, CORRECTED = ("n", "x", "y", "xx", "yy", "xy"), ("n", "xbar", "ybar", "ssx", "ssy", "ssxy")
BY_ROW = (
    *("fitted", "residuals", "leverage", "standardized_residuals", "studentized_residuals", "deleted_residuals"),
    *("deleted_studentized_residuals", "cooks_distance", "dffits", "press", "durbin_watson"),
)
_SPELLINGS = {"x2": "xx", "y2": "yy", "sxx": "ssx", "syy": "ssy", "sxy": "ssxy", "ssxx": "ssx", "ssyy": "ssy"}


def _number(name: str, text: str) -> Fraction:
    try:
        value = read_number(text)
    except Ambiguous as error:
        raise InputError(f"--sums: {name}: {error}") from None
    if value is None:
        raise InputError(f'--sums: {name} must be a number, not "{text}".')
    return value


def _corrected(typed: Mapping[str, str]) -> tuple[Fraction, ...]:
    plain = {re.sub(r"sum|σ|[\W_]", "", name.lower().replace("²", "2")): text for name, text in typed.items()}
    sums = {_SPELLINGS.get(name, name): _number(name, text) for name, text in plain.items()}
    check_keys(sums, list(dict.fromkeys(TOTALS + CORRECTED)), "--sums")
    if sums.keys() == set(CORRECTED):
        return tuple(sums[name] for name in CORRECTED)
    if sums.keys() != set(TOTALS) or not sums["n"]:
        missing = min(([name for name in names if name not in sums] for names in (TOTALS, CORRECTED)), key=len)
        lack = f" It lacks {', '.join(missing)}." * bool(missing)
        raise InputError(f"--sums needs n, x, y, xx, yy and xy, or else n, xbar, ybar, SSx, SSy and SSxy.{lack}")
    n, x, y, xx, yy, xy = (sums[name] for name in TOTALS)
    return n, x / n, y / n, xx - x * x / n, yy - y * y / n, xy - x * y / n


def _in_full(value: Fraction) -> str:
    """To more digits than its roots have."""
    return rounded(value, max(0, leading_zeros(value) + DIGITS + 5)).text


def dataset_with(typed: Mapping[str, str]) -> Dataset:
    n, xbar, ybar, ssx, ssy, ssxy = _corrected(typed)
    if n.denominator != 1 or n < 3:
        raise InputError("--sums: n must be a whole number, at least 3.")
    limits.ROWS.check(int(n), "--sums")
    if ssx <= 0 or ssx * ssy < ssxy**2:
        raise InputError(
            "--sums: no data have these sums, as they need SSx > 0 and r between -1 and 1. Check each one."
        )
    step, scatter, rest = root(ssx / 2), root((ssy - ssxy**2 / ssx) / 6), [Fraction(0)] * (int(n) - 3)
    deviations, residuals = [step, -step, Fraction(0), *rest], [scatter, scatter, -2 * scatter, *rest]
    ys = [ybar + ssxy / ssx * d + e for d, e in zip(deviations, residuals, strict=True)]
    columns = {"y": ys, "x": [xbar + d for d in deviations]}
    return Dataset("y ~ x", {name: tuple(_in_full(it) for it in values) for name, values in columns.items()})
