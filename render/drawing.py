"""A plot laid out once for every writer: strokes and words, in points from the bottom left corner."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import partial
from itertools import pairwise
from math import ceil, floor, isfinite, log10
from string import ascii_letters
from typing import Literal, NamedTuple

from render.document import Figure
from render.layout import in_rows
from render.maths.shape import text_width
from render.plot import Bars, Curve, Label, Plot, Point, Points, Rule

WIDTH = 384  # of a row of plots
SINGLE = 264  # of a plot that stands alone
RULING = 22  # between the lines of an answer space
NUMBERS, TITLES = 8, 9
_DASHES = {"solid": (), "dashed": (4, 2.5), "dotted": (0.1, 2.2)}
_LETTERS = frozenset(ascii_letters)  # an axis named by one is named by a variable
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Stroke(NamedTuple):
    """Lines with round ends, so that a line of one point is a dot."""

    lines: Sequence[Sequence[Point]]
    width: float
    grey: float = 0
    dash: tuple[float, ...] = ()
    round: bool = True


class Words(NamedTuple):
    x: float
    y: float  # of the baseline
    text: str
    size: float
    anchor: Literal["start", "middle", "end"] = "middle"
    upward: bool = False
    italic: bool = False


class Drawing(NamedTuple):
    width: float
    height: float
    strokes: list[Stroke]
    words: list[Words]


class Axis(NamedTuple):
    low: float
    high: float
    ticks: list[tuple[float, str]]
    power: int = 0  # of ten, by which the numbers printed are to be multiplied

    def title(self, label: str) -> str:
        return f"{label} (× 10{str(self.power).translate(_SUPERSCRIPTS)})" if self.power else label

    def widest(self) -> float:
        return max((len(text) for _, text in self.ticks), default=0) * 0.52 * NUMBERS


def _trimmed(rounded: Axis, low: float, high: float) -> Axis:
    """An end stops at the values where its round number would leave much of the plot empty."""
    spare = (high - low) / 4
    start = low if low - rounded.low > spare else rounded.low
    end = high if rounded.high - high > spare else rounded.high
    ticks = [tick for tick in rounded.ticks if start <= tick[0] <= end]
    return Axis(start, end, ticks, rounded.power) if len(ticks) > 2 else rounded


def axis(values: list[float], most: int, decimal_mark: str = ".") -> Axis:
    """Ends that take in every value, with at most `most` steps of 1, 2 or 5 times a power of ten between."""
    low, high = min(values, default=0), max(values, default=1)
    if high - low <= 1e-13 * abs(high) + 1e-300:
        low, high = low - (abs(low) / 10 or 1), high + (abs(high) / 10 or 1)
    exponent = floor(log10((high - low) / most))
    for step in (Decimal(digit).scaleb(exponent).normalize() for digit in (1, 2, 5, 10, 20, 50, 100)):
        first, last = floor(low / float(step) + 1e-9), ceil(high / float(step) - 1e-9)
        if last - first <= most:
            break
    size = (max(abs(first), abs(last)) * step).adjusted()
    power = size if size < -4 or (size > 6 and step.adjusted() > 3) else 0
    printed = str.maketrans({"-": "−", ".": decimal_mark})
    ticks = [
        (float(count * step), f"{(count * step).scaleb(-power):f}".translate(printed) if count else "0")
        for count in range(first, last + 1)
    ]
    return _trimmed(Axis(ticks[0][0], ticks[-1][0], ticks, power), low, high)


def _finite(points: Sequence[Point]) -> list[Point]:
    return [(float(x), float(y)) for x, y in points if isfinite(x) and isfinite(y)]


def _extent(plot: Plot) -> tuple[list[float], list[float]]:
    xs: list[float] = []
    ys: list[float] = []
    for layer in plot.layers:
        if isinstance(layer, Rule):
            (xs if layer.vertical else ys).extend([float(layer.at)] if isfinite(layer.at) else [])
            continue
        points = _finite((layer.point,) if isinstance(layer, Label) else layer.points)
        xs += [x for x, _ in points]
        ys += [y for _, y in points] + [0] * isinstance(layer, Bars)
    return xs, ys


def _wrapped(text: str, room: float) -> tuple[list[str], float]:
    """An axis's title on at most three lines, and the size at which they fit."""
    if text_width(text) * TITLES <= room:
        return [text] if text else [], TITLES
    name, bracket, unit = text.rpartition(" (")
    if bracket and max(text_width(name), text_width(bracket + unit)) * TITLES <= room:
        return [name, "(" + unit], TITLES
    lines = textwrap.wrap(text, max(int(room / TITLES / 0.5), len(text) * 2 // 5)) or [""]
    return lines, round(min(TITLES, room / max(1, *map(text_width, lines))), 1)


class _Frame(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float
    x: Axis
    y: Axis

    def place(self, points: Sequence[Point]) -> list[Point]:
        """A margin keeps the outermost points off the frame."""
        (x_low, x_high, *_), (y_low, y_high, *_) = self.x, self.y
        left, across = self.left + 8, (self.right - self.left - 16) / (x_high - x_low)
        bottom, up = self.bottom + 6, (self.top - self.bottom - 12) / (y_high - y_low)
        return [(left + (x - x_low) * across, bottom + (y - y_low) * up) for x, y in _finite(points)]


def _marks(points: list[Point], style: str) -> Iterator[Stroke]:
    size = 4 if len(points) <= 60 else 2.8 if len(points) <= 400 else 1.6
    if len(points) > 400:  # points that would print on top of each other are drawn once
        points = list(dict.fromkeys((round(2 * x) / 2, round(2 * y) / 2) for x, y in points))
    if style == "cross":
        yield Stroke([((x - 2.4, y - arm), (x + 2.4, y + arm)) for x, y in points for arm in (2.4, -2.4)], 0.9)
    elif style == "ring":
        yield Stroke([(point, point) for point in points], size + 1.6)
        yield Stroke([(point, point) for point in points], size + 0.2, grey=1)
    else:
        yield Stroke([(point, point) for point in points], size)


def _strokes(plot: Plot, frame: _Frame) -> Iterator[Stroke]:
    for layer in sorted(plot.layers, key=lambda layer: getattr(layer, "style", "") != "ring"):
        match layer:
            case Points(points, style):
                yield from _marks(frame.place(points), style)
            case Curve(points, line):
                yield Stroke([frame.place(points)], 0.9, dash=_DASHES[line])
            case Rule(at, vertical):
                for x, y in frame.place([(at, frame.y.low) if vertical else (frame.x.low, at)]):
                    ends = ((x, frame.bottom), (x, frame.top)) if vertical else ((frame.left, y), (frame.right, y))
                    yield Stroke([ends], 0.5, dash=(3, 3))
            case Bars(points):
                tops, zero = frame.place(points), frame.place([(frame.x.low, 0)])[0][1] if points else 0
                across = sorted({x for x, _ in tops})
                gap = min((after - x for x, after in pairwise(across)), default=12)
                bars = [((x, zero), (x, y)) for x, y in tops]
                yield Stroke(bars, max(0.5, min(9, 0.6 * gap)), grey=0.35, round=False)


def _clutter(wide: float, frame: _Frame, taken: list[Point], corner: Point) -> int:
    left, base = corner
    outside = not (frame.left < left < frame.right - wide and frame.bottom < base < frame.top - 7)
    return 1000 * outside + sum(left - 2 < x < left + wide + 2 and base - 3 < y < base + 8 for x, y in taken)


def _labels(plot: Plot, frame: _Frame) -> Iterator[Words]:
    """Each label takes the corner of its point that stays in the frame and covers least."""
    labels = [layer for layer in plot.layers if isinstance(layer, Label)]
    drawn = [layer.points for layer in plot.layers if labels and isinstance(layer, Points | Curve | Bars)]
    taken = [point for points in drawn for point in frame.place(points[:500])]
    for label in labels:
        for x, y in frame.place([label.point]):
            size = min(NUMBERS, (frame.right - frame.left - 4) / max(1, text_width(label.text)))
            wide = text_width(label.text) * size
            inside = max(frame.left + 2, min(x - wide / 2, frame.right - wide - 2))
            corners = [(left, y + up) for up in (3, -9, -3) for left in (x + 4, x - 4 - wide)]
            left, base = min((*corners, (inside, y + 5), (inside, y - 11)), key=partial(_clutter, wide, frame, taken))
            taken += [(left + step, base + 3) for step in range(0, ceil(wide) + 1, 4)]
            before = left + wide < x
            yield Words(left + wide * before, base, label.text, size, "end" if before else "start")


def draw(plot: Plot, width: float = SINGLE, decimal_mark: str = ".") -> Drawing:
    height = round(0.45 * width + 46)
    xs, ys = _extent(plot)
    y = axis(ys, 7 if height > 160 else 6, decimal_mark)
    x = axis(xs, 8, decimal_mark)
    x = axis(xs, max(2, min(8, int((width - 56) / (x.widest() + 9)))), decimal_mark)
    if not plot.scales:
        x, y = (_unscaled(values, scaled) for values, scaled in ((xs, x), (ys, y)))
    title, title_size = _wrapped(plot.title, width - 44)
    below, below_size = _wrapped(x.title(plot.x_label), width - 44)
    beside, beside_size = _wrapped(y.title(plot.y_label), height - 30)
    left = 10 * len(beside) + 4 + (max(y.widest(), 12) + 6 if plot.scales else 0)
    bottom = 10 * len(below) + (18 if plot.scales else 5)
    right, top = width - max(4, x.widest() / 2 - 4), height - 10 * len(title) - 4
    frame = _Frame(left, bottom, right, top, x, y)
    across = frame.place([(value, y.low) for value, _ in x.ticks])
    up = frame.place([(x.low, value) for value, _ in y.ticks])
    outline: list[Sequence[Point]] = [((left, bottom), (right, bottom), (right, top), (left, top), (left, bottom))]
    outline += [((at, bottom), (at, bottom - 3)) for at, _ in across] + [((left, at), (left - 3, at)) for _, at in up]
    middle = (left + right) / 2
    words = [Words(at, bottom - 11.5, text, NUMBERS) for (at, _), (_, text) in zip(across, x.ticks, strict=True)]
    words = words[:: ceil((x.widest() + 3) / (words[1].x - words[0].x))] if words else []  # long numbers would collide
    words += [Words(left - 5, at - 2.6, text, NUMBERS, "end") for (_, at), (_, text) in zip(up, y.ticks, strict=True)]
    words += [Words(middle, height - 8 - 10 * row, text, title_size) for row, text in enumerate(title)]
    names = [Words(middle, 3 + 10 * row, text, below_size) for row, text in enumerate(reversed(below))]
    names += [
        Words(8 + 10 * row, (bottom + top) / 2, text, beside_size, upward=True) for row, text in enumerate(beside)
    ]
    words += [name._replace(italic=True) if name.text in _LETTERS else name for name in names]
    strokes = [stroke for stroke in (Stroke(outline, 0.5), *_strokes(plot, frame)) if any(stroke.lines)]
    return Drawing(width, height, strokes, [*words, *_labels(plot, frame)])


def _unscaled(values: list[float], scaled: Axis) -> Axis:
    low, high = min(values, default=0), max(values, default=0)
    return Axis(low, high, []) if high - low > 1e-300 else Axis(scaled.low, scaled.high, [])


def plot_width(figure: Figure) -> float:
    columns = max(1, min(figure.columns, len(figure.plots), 3))
    return SINGLE if columns == 1 else WIDTH // columns - 4


def figure_rows(figure: Figure, decimal_mark: str) -> list[Sequence[Drawing]]:
    width = plot_width(figure)
    return in_rows([draw(plot, width, decimal_mark) for plot in figure.plots], int(WIDTH // width))


def graph_paper(lines: int) -> Drawing:
    """Squares of a centimetre, each ruled in five, as tall as that many lines of writing."""
    cell = 72 / 2.54 / 5
    columns, rows = 65, 5 * min(20, max(1, round(lines * RULING / cell / 5)))
    width, height = columns * cell, rows * cell

    def ruling(every: int) -> list[Sequence[Point]]:
        upright = [((1 + at * cell, 1), (1 + at * cell, 1 + height)) for at in range(0, columns + 1, every)]
        return [*upright, *(((1, 1 + at * cell), (1 + width, 1 + at * cell)) for at in range(0, rows + 1, every))]

    return Drawing(round(width + 2), round(height + 2), [Stroke(ruling(1), 0.25, 0.6), Stroke(ruling(5), 0.5, 0.3)], [])
