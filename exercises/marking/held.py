"""The values that a student may be holding, and what a stored formula makes of them."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, product
from math import isfinite
from typing import Any, NamedTuple

from exercises.arithmetic.rounding import Rounding
from exercises.arithmetic.spans import Span, applied, hull

MOST_WAYS = 256  # of combining a formula's operands; only a script full of blanks and errors comes near it
_NONE = frozenset[str]()


class Held(NamedTuple):
    span: Span
    errors: frozenset[str] = _NONE  # the fields whose wrong answers it rests on
    barred: bool = False  # it rests on an impossible or trivialising value


def _names(formula: Any) -> list[str]:
    if isinstance(formula, list):
        return [name for argument in formula[1:] for name in _names(argument)]
    return [formula] if isinstance(formula, str) else []


def _span(formula: Any, operands: Mapping[str, Held], rounding: Rounding, is_part: bool = False) -> Span:
    if isinstance(formula, list):
        return applied(formula[0], [_span(part, operands, rounding, True) for part in formula[1:]], rounding, is_part)
    return operands[formula].span if isinstance(formula, str) else Span(formula, formula)


def outcomes(formulas: Iterable[Any], held: Mapping[str, Sequence[Held]], rounding: Rounding) -> list[Held]:
    """What each formula gives from each choice among the values held, wherever that is defined."""
    found = []
    for formula in formulas:
        names = list(dict.fromkeys(_names(formula)))
        for way in islice(product(*(held[name] for name in names)), MOST_WAYS):
            try:
                span = _span(formula, dict(zip(names, way, strict=True)), rounding)
            except ArithmeticError:
                continue
            if isfinite(span.high - span.low):
                errors = _NONE.union(*[it.errors for it in way])
                found.append(Held(span, errors, bool(errors) and any(it.barred for it in way)))
    return found


def merged(values: Iterable[Held]) -> list[Held]:
    """With those that overlap, and rest on the same errors, as one."""
    kept: list[Held] = []
    for value in values:
        for i, other in enumerate(kept):
            if other[1:] == value[1:] and other.span.meets(value.span):
                kept[i] = other._replace(span=hull([other.span, value.span]))
                break
        else:
            kept.append(value)
    return kept
