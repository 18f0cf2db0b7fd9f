"""Forward, backward and stepwise selection by partial F: one move a step, then refit."""

from collections.abc import Hashable, Iterator, Sequence, Set
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import Literal, TypeAlias

from exercises.arithmetic.distributions import upper_tail
from exercises.fitting.fit import Fit
from exercises.fitting.judge import Judge

Method: TypeAlias = Literal["forward", "backward", "stepwise"]
Action: TypeAlias = Literal["add", "remove"]
Columns: TypeAlias = tuple[int, ...]  # predictors, counted from 1


@dataclass(frozen=True)
class Candidate:
    term: Columns  # several, for a factor
    reduced: Columns
    full: Columns
    f: Fraction | float
    df: tuple[int, int]
    p: float


@dataclass(frozen=True)
class Stage:
    """One comparison: the best candidate to add or the weakest to remove, and whether it moves."""

    action: Action
    model: Columns
    candidates: tuple[Candidate, ...]
    chosen: Candidate
    moves: bool

    @property
    def outcome(self) -> Columns:
        return self.model if not self.moves else self.chosen.full if self.action == "add" else self.chosen.reduced


def terms(fit: Fit | Judge) -> dict[str, Columns]:
    """The predictors that enter and leave together, by name."""
    found: dict[str, Columns] = {}
    for j, column in enumerate(fit.design.predictors, 1):
        name = column.term or column.name
        found[name] = (*found.get(name, ()), j)
    return found


def _candidate(fit: Fit | Judge, term: Columns, model: Columns) -> Candidate:
    reduced, full = tuple(j for j in model if j not in term), tuple(sorted({*model, *term}))
    larger = fit.using(full)
    extra = (fit.using(reduced).sse - larger.sse) / len(term)
    f = extra / larger.mse if larger.sse else inf if extra else 0.0
    df = (len(term), larger.df)
    return Candidate(term, reduced, full, f, df, upper_tail("F", float(f), *df))


def _stage(fit: Fit | Judge, action: Action, model: Columns, pool: Sequence[Columns], alpha: float) -> Stage:
    candidates = tuple(_candidate(fit, term, model) for term in pool)
    chosen = (min if action == "add" else max)(candidates, key=lambda candidate: (candidate.p, -candidate.f))
    return Stage(action, model, candidates, chosen, chosen.p < alpha if action == "add" else chosen.p > alpha)


def _movable(products: dict[Columns, Set[Hashable]], action: Action, model: Columns) -> list[Columns]:
    """An interaction enters only after the terms inside it, and leaves before them."""
    inside = {term: parts for term, parts in products.items() if term[0] in model}
    outside = {term: parts for term, parts in products.items() if term not in inside}
    if action == "add":
        return [term for term, parts in outside.items() if not any(other < parts for other in outside.values())]
    return [term for term, parts in inside.items() if not any(parts < other for other in inside.values())]


def select(
    fit: Fit | Judge, method: Method, enter: float = 0.05, remove: float = 0.10, products: Sequence[Set[Hashable]] = ()
) -> Iterator[Stage]:
    """Every comparison made, the last one's `outcome` being the model chosen.

    `products` holds the variables that each term multiplies. Without it they are read from names such as x1:x2.
    """
    named = terms(fit)
    pool = dict(zip(named.values(), products or [set(name.split(":")) for name in named], strict=True))
    model: Columns = tuple(range(1, fit.k + 1)) if method == "backward" else ()
    newest: Columns = ()
    seen = {model}
    while True:
        # The newest has just passed a stricter test, so it cannot leave.
        while method != "forward" and (inside := [term for term in _movable(pool, "remove", model) if term != newest]):
            yield (stage := _stage(fit, "remove", model, inside, remove))
            if not stage.moves:
                break
            model, newest = stage.outcome, ()
        if method == "backward" or not (outside := _movable(pool, "add", model)):
            return
        yield (stage := _stage(fit, "add", model, outside, enter))
        if not stage.moves or stage.outcome in seen:
            return
        model, newest = stage.outcome, stage.chosen.term
        seen.add(model)
