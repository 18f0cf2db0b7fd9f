"""The values that a variable may take: whole multiples of a step, within its story's range."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor

from exercises.story import Variable

CENT = Fraction(1, 100)  # friendly results are multiples of this
MOST = 999  # three significant digits


@dataclass(frozen=True)
class Grid:
    step: Fraction
    low: int  # in steps
    high: int

    @property
    def span(self) -> int:
        return self.high - self.low

    def coarser(self, times: int) -> "Grid":
        return Grid(self.step * times, -(-self.low // times), self.high // times)

    def coarsenings(self, span: float) -> Iterator["Grid"]:
        """Itself, then in steps 2, 5, 10, 20, ... times as long while this span is left."""
        yield self
        for times in (2, 5, 10, 20, 50, 100, 200):
            if (grid := self.coarser(times)).span >= span:
                yield grid

    def quantum(self, per: Fraction | int = 1) -> int:
        """The fewest steps that have at most two decimals when divided by `per`."""
        return (self.step / per / CENT).denominator

    def values(self, steps: Sequence[int]) -> tuple[Fraction, ...]:
        top, bottom = self.step.as_integer_ratio()
        return tuple(Fraction(count * top, bottom) for count in steps)

    def text(self, steps: Sequence[int]) -> tuple[str, ...]:
        top, bottom = self.step.as_integer_ratio()
        decimals = next(places for places in range(20) if 10**places % bottom == 0)
        return tuple(f"{count * top / bottom:.{decimals}f}" for count in steps)


BINARY = Grid(Fraction(1), 0, 1)


def _bounds(variable: Variable, usual: tuple[int, int]) -> tuple[Fraction, Fraction]:
    low, high = (None if end is None else Fraction(str(end)) for end in (variable.low, variable.high))
    if high is None:
        if low is None:
            return Fraction(usual[0]), Fraction(usual[1])
        return low, Fraction(100) if variable.unit == "%" and low < 90 else max(low + 3 * abs(low), low + usual[1])
    return (low if low is not None else high / 10 if high > 0 else 4 * high - usual[1]), high


@lru_cache(maxsize=1024)
def _grid(variable: Variable, usual: tuple[int, int], wanted: int, needed: int, friendly: bool) -> Grid:
    """The longest power of ten that leaves the span wanted. A fourth digit is used only to reach the span needed."""
    low, high = _bounds(variable, usual)
    finest = max(Fraction(1, 10 ** (12 if variable.decimals is None else variable.decimals)), CENT * friendly)
    digits = min(len(str(int(max(abs(low), abs(high))))), 12)
    step, grid = max(Fraction(10**digits), finest), Grid(Fraction(1), 0, 0)
    while step >= finest:
        if grid.span >= needed and max(abs(low), abs(high)) > (MOST + 1) * step:
            break
        grid = Grid(step, ceil(low / step), floor(high / step))
        if step <= 1 and grid.span >= wanted and variable.decimals is None:
            break
        step /= 10
    return Grid(grid.step, grid.low, MOST) if grid.high == MOST + 1 and grid.span > needed else grid


def response_grid(variable: Variable, friendly: bool) -> Grid:
    return _grid(variable, (10, 99), MOST, 30, friendly)


def predictor_grid(variable: Variable, friendly: bool, span: int = 4) -> Grid:
    """In whole numbers, unless the story allows decimals or it takes them to give this span."""
    return BINARY if variable.levels else _grid(variable, (1, 20), span, 4, friendly)
