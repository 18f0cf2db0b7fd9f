"""The search for a counterexample, smallest first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, takewhile
from math import inf
from random import Random

from derive import budget
from derive.formulas.multiple import X
from derive.formulas.simple import SSx, x
from derive.instance import Instance, Rows
from derive.models import Model, full_rank
from derive.structure import Undecided, letters, rows_of, shape_of
from derive.term import Gt, Op, Symbol, Term
from derive.values import Undefined, Value, cells_in, eliminated, grid

SECONDS = 0.8  # of processor time for one search
_RANGES = ((0, 1), (0, 2), (0, 2), (0, 3), (0, 3), (0, 4), (1, 5), (-3, 5), (-6, 9))
_SIZES = {False: ((2, 2), (3, 2), (4, 2), (5, 2), (6, 2)), True: ((2, 2), (3, 2), (4, 2), (4, 3), (5, 3))}
_ENOUGH = 5  # instances on which a relation holds, for it to count as tested


@dataclass(frozen=True)
class Counterexample:
    """Values are Fractions or Grids. A root, logarithm or derivative is good to about 20 digits."""

    n: int
    given: dict[Symbol, Value]  # an indexed symbol has its whole column
    rows: Rows
    left: Value
    right: Value


def _rows(running: Sequence[str], n: int, dice: Random) -> Rows:
    """Different letters stand at different rows."""
    start = int(dice.random() * n)
    return {index: (start + at) % n + 1 for at, index in enumerate(running)}


def instances(model: Model, *terms: Term) -> Iterator[tuple[Instance, Rows]]:
    """The same small data sets each time, in order of size, each with a row for every running index."""
    dice = Random(0)
    running = list(dict.fromkeys(row for node in terms for row in rows_of(node) if isinstance(row, str)))
    for n, p in _SIZES[full_rank in model.conditions]:
        for low, high in _RANGES if n >= len(running) else ():

            def draw(low: int = low, high: int = high) -> int:
                return low + int(dice.random() * (high - low + 1))

            yield Instance(model, n, p, draw), _rows(running, n, dice)


def _can_be_fitted(instance: Instance) -> bool:
    checks = [check for symbol, check in ((x, Gt(SSx, 0)), (X, full_rank)) if symbol in instance.given]
    return not any(instance.unpinned.breach(check, {}) for check in checks)


def _solved(instance: Instance, premises: Sequence[Op], unknowns: Sequence[Symbol], rows: Rows) -> Instance:
    """With the unknowns moved to satisfy the equations, if those are linear in them."""
    sizes = [instance.size(shape_of(unknown)[0]) for unknown in unknowns]

    def at(point: list[Fraction]) -> Instance:
        cells = iter(point)
        values: dict[Term, Value] = {
            u: grid([next(cells)] for _ in range(k)) for u, k in zip(unknowns, sizes, strict=True)
        }
        return replace(instance, pinned=values)

    def gaps(point: list[Fraction]) -> list[Fraction]:
        equations = [premise.args[0] - premise.args[1] for premise in premises if premise.op == "="]
        return [cell for equation in equations for cell in cells_in(at(point).value(equation, rows))]

    point = [Fraction(instance.draw()) for _ in range(sum(sizes))]
    base = gaps(point)
    moved = [gaps([cell + (k == place) for k, cell in enumerate(point)]) for place in range(len(point))]
    system = [[*(after[k] - gap for after in moved), -gap] for k, gap in enumerate(base)]
    work, pivots, _ = eliminated(system, len(point))
    for cells, place in zip(work, pivots, strict=False):
        point[place] += cells[-1].limit_denominator(10**9)
    return at(point)


def trials(
    relation: Op, model: Model, premises: Sequence[Op] = (), unknowns: Sequence[Symbol] = (), seconds: float = SECONDS
) -> Iterator[Counterexample | None]:
    """For each instance on which the premises hold and the relation is defined: None if it holds there too."""
    deadline = budget.deadline(seconds)
    for instance, rows in instances(model, relation, *premises):
        try:
            if budget.clock() > deadline:
                return
            trial = _solved(instance, premises, unknowns, rows) if unknowns else instance
            every_row = [
                rows,
                *({"i": at} | {k: v for k, v in rows.items() if k != "i"} for at in range(1, trial.n + 1)),
            ]
            if any(trial.breach(p, at) for p in premises for at in (every_row if rows_of(p) == ("i",) else [rows])):
                continue
            sides = trial.breach(relation, rows)
            if _can_be_fitted(trial):
                given = trial.given | {u: trial.value(u) for u in unknowns if u in letters(relation) or premises}
                yield Counterexample(trial.n, given, rows, *sides) if sides else None
        except Undefined:
            continue
        except (Undecided, RecursionError):
            return


def _is_whole(found: Counterexample) -> bool:
    """The data always are, but what was solved for may not be."""
    return all(cell.denominator == 1 for value in found.given.values() for cell in cells_in(value))


def counterexample(
    relation: Op, model: Model, premises: Sequence[Op] = (), unknowns: Sequence[Symbol] = ()
) -> Counterexample | None:
    """One with the least n, and small whole numbers for its data."""
    found = filter(None, trials(relation, model, premises, unknowns))
    first = next(found, None)
    as_small = chain([first], takewhile(lambda other: other.n == first.n, found)) if first else ()
    return next(filter(_is_whole, as_small), first)


def is_tested(relation: Op, model: Model) -> bool:
    """Whether it holds on every instance tried, and there were enough of them."""
    outcomes = list(trials(relation, model, seconds=inf))
    return len(outcomes) >= _ENOUGH and not any(outcomes)
