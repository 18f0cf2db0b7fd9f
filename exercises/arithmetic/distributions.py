"""The normal, t, χ² and F distributions, from scipy.special, which imports far faster than scipy.stats."""

from functools import lru_cache
from typing import Literal, TypeAlias

from scipy import special

Family: TypeAlias = Literal["z", "t", "chi2", "F"]
TABLE_DECIMALS: dict[Family, int] = {"z": 3, "t": 3, "chi2": 3, "F": 2}


def upper_tail(family: Family, value: float, *df: int) -> float:
    """The area to the right, never by way of 1 - cdf, which loses a small p-value."""
    match family:
        case "z":
            return float(special.ndtr(-value))
        case "t":
            return float(special.stdtr(df[0], -value))
        case "chi2":
            return float(special.chdtrc(df[0], value))
        case "F":
            return float(special.fdtrc(df[0], df[1], value))


@lru_cache(maxsize=4096)
def quantile(family: Family, area: float, *df: int) -> float:
    """The value with this area to its right."""
    match family:
        case "z":
            return -float(special.ndtri(area))
        case "t":
            return -float(special.stdtrit(df[0], area))
        case "chi2":
            return float(special.chdtri(df[0], area))
        case "F":
            return 1 / float(special.fdtri(df[1], df[0], area))
