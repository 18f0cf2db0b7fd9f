"""Statistical tables that hold every value a paper uses, among enough others that looking up is still tested."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache

from exercises.arithmetic.distributions import TABLE_DECIMALS, Family, quantile, upper_tail
from exercises.arithmetic.rounding import rounded
from exercises.course import Course
from exercises.paper.question import WorkedQuestion
from exercises.working.study import LookUp
from render import document as doc

AREAS: dict[Family, tuple[float, ...]] = {
    "t": (0.1, 0.05, 0.025, 0.01, 0.005),
    "chi2": (0.995, 0.975, 0.95, 0.05, 0.025, 0.005),
}


def stat_tables(questions: Iterable[WorkedQuestion], course: Course) -> tuple[doc.Block, ...]:
    used = {look_up for question in questions for look_up in question.study.look_ups.values()}
    if not (used and course.tables):
        return ()
    # Which normal area was read would give its answer away, and the table holds them all anyway.
    used = {look_up if look_up[0] != "Phi" else ("Phi", 0, ()) for look_up in used}
    return _tables(frozenset(used), course.decimal_mark, course.spelling.cumulative)


@lru_cache(maxsize=16)
def _tables(used: frozenset[LookUp], mark: str, cumulative: bool) -> tuple[doc.Block, ...]:
    def cell(value: float, decimals: int) -> doc.Rich:
        return (rounded(Fraction(value), decimals, pad=True).text.replace(".", mark),)

    def named(area: float) -> str:
        return f"{1 - area if cumulative else area:.4g}".replace(".", mark)

    side = "left" if cumulative else "right"

    def by_area(family: Family, symbol: str, others: tuple[str, ...] = ()) -> Iterator[doc.Table]:
        if not (wanted := [look_up for look_up in used if look_up[0] in (family, *others)]):
            return
        areas = sorted({*AREAS[family], *(area for _, area, _ in wanted)}, reverse=True)
        rows = [
            ((str(df),), *(cell(quantile(family, area, df), TABLE_DECIMALS[family]) for area in areas))
            for df in _around(df[0] for _, _, df in wanted if df)
        ]
        if family == "t":
            rows.append((("normal",), *(cell(quantile("z", area), TABLE_DECIMALS["z"]) for area in areas)))
        yield _table(
            ["df", *map(named, areas)], rows, ("Values of ", doc.Math(symbol), f", by the area to their {side}")
        )

    def f_tables() -> Iterator[doc.Table]:
        for area in sorted({area for family, area, _ in used if family == "F"}, reverse=True):
            dfs = [df for family, other, df in used if (family, other) == ("F", area)]
            tops = sorted({*range(1, 7), *(top for top, _ in dfs)})
            rows = [
                ((str(bottom),), *(cell(quantile("F", area, top, bottom), TABLE_DECIMALS["F"]) for top in tops))
                for bottom in _around(bottom for _, bottom in dfs)
            ]
            about = f" with area {named(area)} to their {side}: numerator df across, denominator df down"
            yield _table(["df", *map(str, tops)], rows, ("Values of ", doc.Math("F"), about))

    def normal() -> Iterator[doc.Table]:
        if ("Phi", 0, ()) in used:
            rows = [((str(z),), *(cell(upper_tail("z", -z - tenth / 10), 4) for tenth in range(10))) for z in range(3)]
            about = (
                "The area ",
                doc.Math(r"\Phi(z)"),
                " under the standard normal curve to the left of ",
                doc.Math("z"),
            )
            yield _table(["z", *(f"{mark}{tenth}" for tenth in range(10))], rows, about)

    tables = [*by_area("t", "t", ("z",)), *f_tables(), *by_area("chi2", r"\chi^2"), *normal()]
    return (doc.Heading(("Statistical tables",)), *tables)


def _around(dfs: Iterable[int]) -> list[int]:
    """Runs of five that are cut at fixed places, so that the middle row is not always the answer."""
    runs = {(df + step - 1) // 5 for df in dfs for step in (-1, 0, 1) if df + step > 0}
    return [5 * run + i for run in sorted(runs) for i in range(1, 6)]


def _table(head: Sequence[str], rows: Sequence[tuple[doc.Rich, ...]], caption: doc.Rich) -> doc.Table:
    return doc.Table(tuple((text,) for text in head), tuple(rows), "r" * len(head), caption=caption)
