"""Whole-number residuals with X'e = 0 and a whole-number s, so that y = Xb + e has exactly the estimates b.

Reducing the lattice of such e is slow, and with many predictors its vectors are long. So e is settled first. That
leaves each predictor one equation, x'e = 0, which a few nudges of one step solve.
"""

from collections.abc import Callable, Sequence
from math import floor, inf

from exercises.dice import Dice
from exercises.errors import Unsuitable
from exercises.fitting.fit import dot

ROWS_TRIED = 12  # at a time, which keeps the cost of a move the same for any n


def round_to_total(values: Sequence[float], total: int) -> list[int]:
    """By largest remainders."""
    whole = [floor(value) for value in values]
    each, over = divmod(total - sum(whole), len(whole))
    up = sorted(range(len(whole)), key=lambda i: round(whole[i] - values[i], 9))[:over]
    return [value + each + (i in up) for i, value in enumerate(whole)]


def _closing(moves: dict[complex, tuple[int, int]], gap: complex) -> list[complex]:
    """One move, or two on different rows, that close the gap exactly."""
    if gap in moves:
        return [gap]
    pairs = ([first, gap - first] for first in moves if gap - first in moves)
    return next((pair for pair in pairs if len({*moves[pair[0]], *moves[pair[1]]}) == 4), [])


def _settle(
    values: list[int],
    change: Callable[[int, int], complex],
    gap: complex,
    groups: Sequence[Sequence[int]],
    dice: Dice,
    within: tuple[float, float] = (-inf, inf),
) -> None:
    """Moves single steps from one row to another of its group until the changes that they make add up to the gap.

    A complex gap is two whole-number gaps to be closed at once.
    """
    for _ in range(8 + len(values)):
        if not gap:
            return
        moves = {
            change(up, down): (up, down)
            for rows in (dice.shuffled(group)[:ROWS_TRIED] for group in groups)
            for up in rows
            if values[up] < within[1]
            for down in rows
            if down != up and values[down] > within[0]
        }
        if not moves:
            break
        for made in _closing(moves, gap) or [dice.choice(sorted(moves, key=lambda made: _size(gap - made))[:3])]:
            up, down = moves[made]
            values[up], values[down], gap = values[up] + 1, values[down] - 1, gap - made
    if gap:
        raise Unsuitable("no whole-number residuals suit these predictors")


def _size(gap: complex) -> float:
    return 9 * gap.real**2 + gap.imag**2


def rows_by_value(column: Sequence[int]) -> list[list[int]]:
    return [[i for i, value in enumerate(column) if value == level] for level in sorted(set(column))]


def whole_residuals(e: Sequence[float], groups: Sequence[Sequence[int]], quantum: int) -> list[int]:
    """Each group's total becomes the nearest multiple of the quantum: zero, if the group has an intercept."""
    whole = [0] * len(e)
    for rows in groups:
        part = [e[i] for i in rows]
        for i, value in zip(rows, round_to_total(part, quantum * round(sum(part) / quantum)), strict=True):
            whole[i] = value
    return whole


def settle_squares(e: list[int], sse: int, groups: Sequence[Sequence[int]], dice: Dice) -> None:
    if (gap := sse - dot(e, e)) % 2:
        raise Unsuitable("no whole-number residuals give a tidy s")
    _settle(e, lambda up, down: 2 * (e[up] - e[down] + 1), gap, groups, dice)


def settle_residuals(e: list[int], x: Sequence[int], square: Sequence[int], dice: Dice) -> None:
    """For a designed x, which may not move: makes e orthogonal to it and to `square`."""
    weights = list(map(complex, x, square))
    _settle(e, lambda up, down: weights[up] - weights[down], -complex(dot(x, e), dot(square, e)), [range(len(e))], dice)


def settle_predictor(x: list[int], e: Sequence[int], rows: Sequence[int], within: tuple[int, int], dice: Dice) -> None:
    """Makes x orthogonal to e over these rows, keeping its total."""
    _settle(x, lambda up, down: e[up] - e[down], -sum(x[i] * e[i] for i in rows), [rows], dice, within)
