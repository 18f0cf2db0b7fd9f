"""Which observation a question examines, and the tables that it is examined in."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import ceil
from typing import Literal, TypeAlias

import numpy as np

from derive.formulas.multiple import e, h
from derive.term import Symbol, Term
from exercises.errors import InputError
from exercises.fitting.judge import Array, Judge
from exercises.forms.data import stated
from exercises.generate.patterns import Patterns
from exercises.methods.diagnostic_plots import cooks_distances, leverage_limit
from exercises.working.steps import Ask, Cell, Grid, OnSheet, Say, Step, Value, Words
from exercises.working.study import Study
from exercises.working.tabulation import MOST_ROWS

Aspect: TypeAlias = Literal["influence", "leverage", "outlier"]
ASPECTS: tuple[Aspect, ...] = ("influence", "leverage", "outlier")
Row: TypeAlias = int | None  # an option: by default the row most worth examining
MOST_COLUMNS, EXTREME_ROWS = 9, 8
NEAR = 0.07  # to a cut-off, in proportion
_HEADINGS = {"e": "residuals", "h": "leverages"}


@lru_cache(maxsize=4)
def _patterns(judge: Judge) -> Patterns:
    return Patterns(judge)


def patterns(study: Study) -> Patterns:
    return _patterns(study.judge)


def score(study: Study, aspect: Aspect, row: int) -> float:
    """At most 0 where no textbook would flag the row, and at least 1 where all would."""
    return round(float(getattr(patterns(study), aspect)[row - 1]), 7)


def descending(values: Array) -> list[int]:
    """Their places, from 1. Ties fall the same way on every machine."""
    shares = np.round(values / (np.abs(values).max() or 1), 8)
    return [int(place) + 1 for place in np.argsort(-shares, kind="stable")]


def ranked(study: Study, aspect: Aspect) -> list[int]:
    judge = study.judge
    return descending({"influence": cooks_distances(judge), "leverage": judge.h, "outlier": np.abs(judge.e)}[aspect])


def checked(study: Study, row: Row, otherwise: int) -> int:
    if row is not None and not 1 <= row <= study.fit.n:
        raise InputError(f"row must be from 1 to {study.fit.n}, not {row}.")
    return row or otherwise


def checked_predictor(study: Study, predictor: int | None, otherwise: int) -> int:
    if predictor is not None and not 1 <= predictor <= study.fit.k:
        raise InputError(f"predictor must be from 1 to {study.fit.k}, not {predictor}.")
    return predictor or otherwise


def undisputed(study: Study, by: Aspect, *aspects: Aspect) -> int:
    """The leading row by one aspect, among those on which textbooks agree in the others.

    The leader itself is not passed over if it is influential, or the lecturer's own.
    """
    first, *_ = rows = ranked(study, by)
    near = np.abs(study.judge.h / float(leverage_limit(study)) - 1) < NEAR  # where the ends of a long, even table lie
    agreed = (row for row in rows if not near[row - 1] and not any(0 < score(study, it, row) < 1 for it in aspects))
    stays = study.sample.fixed or score(study, "influence", first) >= 1
    return study.choices.drawn(f"row by {by}", lambda _: first if stays else next(agreed, first))


def suspect(study: Study, row: Row = None) -> int:
    """The row that plainly stands apart in any way, and else an influential one as far as there is any."""
    firsts = {aspect: ranked(study, aspect)[0] for aspect in ASPECTS}
    apart = [first for aspect, first in firsts.items() if score(study, aspect, first) >= 1]
    return checked(study, row, apart[0] if apart else undisputed(study, "influence", *ASPECTS))


def extremes(study: Study, count: int, first: Sequence[int] = ()) -> list[int]:
    """The rows that lead in any aspect, in order."""
    leaders = (row for rows in zip(*(ranked(study, aspect) for aspect in ASPECTS), strict=True) for row in rows)
    return sorted(list(dict.fromkeys([*first, *leaders]))[:count])


def folded(head: Sequence[Cell], rows: Sequence[Sequence[Cell]]) -> Grid:
    """A narrow table, cut into blocks that stand side by side."""
    depth = ceil(len(rows) / min(MOST_COLUMNS // len(head), ceil(len(rows) / 4)))
    blocks, gap = ceil(len(rows) / depth), [""] * len(head)
    lines = [
        [cell for at in range(line, blocks * depth, depth) for cell in ("", *(rows[at] if at < len(rows) else gap))][1:]
        for line in range(depth)
    ]
    return Grid((["", *head] * blocks)[1:], lines, "r" * len(lines[0]))


def cases_table(study: Study, *columns: Symbol) -> Iterator[Step]:
    """These columns, unless they are on the sheet already. Of a long table it gives the extreme rows."""
    new = [column for column in columns if f"column {column.name}" not in study.shown]
    if not new:
        return
    study.shown |= {f"column {column.name}" for column in new}
    is_long = study.fit.n > MOST_ROWS
    rows = extremes(study, EXTREME_ROWS) if is_long else range(1, study.fit.n + 1)
    yield Ask(
        "The table gives the {{ columns }} for the regression of $y$ on {{ letters }}"
        "{% if is_long %}, at its most extreme observations{% endif %}.",
        columns=[Say(_HEADINGS[column.name]) for column in new],
        letters=list(study.sample.letters),
        is_long=is_long,
    )
    yield OnSheet(folded([Symbol("i", "i"), *new], [[i, *(Value(column.at(i)) for column in new)] for i in rows]))


def residuals_and_leverages(study: Study) -> Iterator[Step]:
    return cases_table(study, e, h)


def hand_over(study: Study, *terms: Term) -> Iterator[Step]:
    """A part that stands alone gets these results of the fit, so that its marks go to the diagnostic."""
    if len(study.parts) == 1 and (unknown := [term for term in terms if not study.knows(term)]):
        yield Ask("From the least-squares fit:")
        yield stated(*unknown)


def must_exist(study: Study, term: Term) -> None:
    """Meet a division by zero, which the question explains to the lecturer, before anything is built on the term."""
    study[term]


def observations(rows: Sequence[int]) -> Words:
    """By number, with no more of them than a sentence can hold."""
    named: list[int | str] = [*rows] if len(rows) <= 6 else [*rows[:5], f"{len(rows) - 5} others"]
    return Say("observation{{ plural }} {{ rows }}", plural="s" * (len(rows) > 1), rows=named)
