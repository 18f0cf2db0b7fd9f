"""Fitting a table to the page: which columns wrap, and where a table too large for one page is cut."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest
from math import ceil
from typing import TypeAlias

from render.document import Math, Rich, Table
from render.layout import PAGE_LINES, in_rows, rich_width, tied, words_of
from render.maths.shape import shape, text_width

Widths: TypeAlias = list[float | None]

ROOM = 35  # ems across the narrowest column of text, a Part's answer
SMALLEST = 0.65  # of its size, below which a table would not survive a photocopier


def _unbreakable_width(rich: Rich) -> float:
    words = (word for item in rich if not isinstance(item, Math) for word in tied(words_of(item)).split(" "))
    formulas = (min(shape(item.tex).width, ROOM) for item in rich if isinstance(item, Math))
    return max((*(1.15 * text_width(word[:26]) for word in words), *formulas), default=0)


def all_rows(table: Table) -> list[tuple[Rich, ...]]:
    return [row for row in (table.head, *table.rows, table.foot) if row]


def squared(table: Table) -> Table:
    """The table with a cell in every place, and an alignment for every column."""
    count = max(map(len, all_rows(table)), default=1)
    lengths = {*map(len, table.rows), *map(len, all_rows(table)), len(table.align)}
    if lengths == {count} and not table.align.strip("lcr"):
        return table

    def fill(row: tuple[Rich, ...]) -> tuple[Rich, ...]:
        return row + ((),) * (count - len(row))

    align = re.sub("[^lcr]", "l", table.align).ljust(count, "l")[:count]
    head, foot = (row and fill(row) for row in (table.head, table.foot))
    return replace(table, head=head, rows=tuple(map(fill, table.rows)), foot=foot, align=align)


def gutters(table: Table) -> list[int]:
    """The columns that part panels side by side: those between others, with an empty head and nothing in them."""

    def is_empty(cell: Rich) -> bool:
        return not any(cell)

    headless = (at for at, cell in enumerate(table.head[1:-1], 1) if is_empty(cell))
    return [at for at in headless if all(is_empty(row[at]) for row in all_rows(table))]


def natural_width(table: Table) -> float:
    return sum(max(map(rich_width, column)) + 1.1 for column in zip(*all_rows(table), strict=True))


def _column_widths(table: Table) -> Widths:
    """For each column that must wrap, its width in ems: the widest give way first, and never inside a word."""
    columns = list(zip(*all_rows(table), strict=True))
    natural = [max(map(rich_width, column)) for column in columns]
    room = ROOM + 2 - len(columns)
    if sum(natural) <= room:
        return [None] * len(columns)
    least = [min(wide, max(map(_unbreakable_width, column))) for wide, column in zip(natural, columns, strict=True)]
    widths = natural
    for cap in range(ROOM, 4, -1):
        widths = [min(wide, max(cap, narrow)) for wide, narrow in zip(natural, least, strict=True)]
        if sum(widths) <= room:
            break
    return [round(width, 1) if width < wide else None for width, wide in zip(widths, natural, strict=True)]


def _runs(table: Table, widths: Widths) -> list[Table]:
    """A table longer than a page as several, each under the same head."""

    def lines(row: tuple[Rich, ...]) -> float:
        wrapped = (ceil(rich_width(cell) / width) for cell, width in zip(row, widths, strict=True) if width)
        tall = any(isinstance(item, Math) and "frac" in item.tex for cell in row for item in cell)
        return max((1.4 if tall else 1, *wrapped))

    if len(table.rows) < PAGE_LINES / 2 and not any(widths):
        return [table]
    heights = [lines(row) for row in table.rows]
    limit = PAGE_LINES if sum(heights) <= PAGE_LINES else PAGE_LINES - 4
    runs: list[list[tuple[Rich, ...]]] = [[]]
    used = 0.0
    for row, height in zip(table.rows, heights, strict=True):
        if runs[-1] and used + height > limit:
            runs.append([])
            used = 0
        runs[-1].append(row)
        used += height
    return [Table(table.head, tuple(run), table.align, table.foot * (run is runs[-1])) for run in runs]


def _folded(table: Table) -> Table:
    """A long, narrow table in panels side by side, so that it does not leave half a page empty before it."""
    if len(table.rows) <= PAGE_LINES / 2 or table.foot or not table.head:
        return table
    panels = min(3, int(ROOM / (natural_width(table) + 1)))
    if panels < 2 or len(table.rows) > panels * PAGE_LINES:
        return table

    def beside(rows: Iterable[tuple[Rich, ...]]) -> tuple[Rich, ...]:
        return tuple(cell for row in rows for cell in ((), *row))[1:]

    runs = in_rows(table.rows, ceil(len(table.rows) / panels))
    rows = tuple(map(beside, zip_longest(*runs, fillvalue=((),) * len(table.align))))
    return Table(beside([table.head] * panels), rows, "c".join([table.align] * panels))


def _bands(table: Table) -> list[Table]:
    """A table too wide to shrink legibly as several, each with the first column."""
    count = len(table.align)
    if count <= 8 or natural_width(table) * SMALLEST <= ROOM:
        return [table]
    across = sum(max(map(_unbreakable_width, column)) / 1.15 + 1.1 for column in zip(*all_rows(table), strict=True))
    if across * SMALLEST <= ROOM:
        return [table]
    bands = []
    for chosen in in_rows(range(1, count), ceil((count - 1) / ceil(across / ROOM))):
        head, foot, *rows = (row[:1] + row[chosen[0] : chosen[-1] + 1] for row in (table.head, table.foot, *table.rows))
        bands.append(Table(head, tuple(rows), table.align[0] + table.align[chosen[0] : chosen[-1] + 1], foot))
    return bands


@lru_cache(maxsize=64)  # a sheet and its memo share their tables, and a class its statistical ones
def table_pages(table: Table) -> list[tuple[Table, Widths]]:
    """The table in pieces that each fit on a page, with the widths of their columns."""
    pages = []
    for band in _bands(_folded(squared(table))) if all_rows(table) else ():
        widths = _column_widths(band)
        pages += [(replace(run, caption=(), ticks=()), widths) for run in _runs(band, widths)]
    if pages:
        pages[0] = replace(pages[0][0], caption=table.caption), pages[0][1]
        pages[-1] = replace(pages[-1][0], ticks=table.ticks), pages[-1][1]
    return pages
