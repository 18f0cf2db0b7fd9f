"""Checks what a lecturer wrote in a TOML table against the types that the code declares for it."""

import inspect
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, is_dataclass
from math import isfinite
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from exercises.errors import InputError, did_you_mean

T = TypeVar("T")
_KINDS = {str: "text in quotes", int: "a whole number", float: "a number", bool: "true or false", dict: "a table"}


@dataclass(frozen=True)
class Between:
    low: float
    high: float


def check_keys(table: Mapping[str, Any], known: Collection[str], where: str) -> None:
    for key in table:
        if key not in known:
            remedy = did_you_mean(key, known) if known else "It takes none."
            raise InputError(f'{where}: there is no key "{key}". {remedy}')


def assignments(given: str | Mapping[str, Any], option: str, example: str) -> dict[str, str]:
    """ "x1=10,x2=50" as a table. A comma that no name follows is a decimal comma."""
    if not isinstance(given, str):
        return {name: str(value) for name, value in given.items()}
    pairs = [piece.rpartition("=") for piece in re.split(r"[,;](?=[^,;]*=)", given)]
    table = {name.strip(): value.strip() for name, _, value in pairs}
    if len(table) < len(pairs) or not all([*table, *table.values()]):
        raise InputError(f'{option} takes each name once with its value, as in {example}, and not "{given}".')
    return table


def arguments(function: Callable[..., Any], table: Mapping[str, Any], where: str, skip: int = 0) -> dict[str, Any]:
    """The table as keyword arguments of a function or dataclass, after its first `skip`."""
    parameters = list(inspect.signature(function).parameters.values())[skip:]
    check_keys(table, [parameter.name for parameter in parameters], where)
    for parameter in parameters:
        if parameter.default is parameter.empty and parameter.name not in table:
            raise InputError(f'{where}: the key "{parameter.name}" is missing. Add it.')
    hints = get_type_hints(function, include_extras=True) if table else {}
    return {key: convert(value, hints[key], f"{where}: {key}") for key, value in table.items()}


def build(kind: Callable[..., T], table: Mapping[str, Any], where: str) -> T:
    return kind(**arguments(kind, table, where))


def convert(value: Any, hint: Any, where: str) -> Any:
    options = [option for option in _options(hint) if _fits(value, option)]
    if not options:
        words = [word for option in _options(hint) if get_origin(option) is Literal for word in get_args(option)]
        guess = did_you_mean(value, map(str, words)) if words and isinstance(value, str) else ""
        wanted = " or ".join(map(_described, _options(hint)))
        raise InputError(f"{where} must be {wanted}, not {value!r}. {guess if guess.startswith('Did') else ''}".strip())
    option = options[0]
    if get_origin(option) is tuple:
        return tuple(convert(item, get_args(option)[0], where) for item in value)
    return build(option, value, where) if isinstance(option, type) and is_dataclass(option) else value


def _options(hint: Any) -> list[Any]:
    is_union = get_origin(hint) in (Union, UnionType)
    return [option for option in get_args(hint) if option is not NoneType] if is_union else [hint]


def _fits(value: Any, hint: Any) -> bool:
    origin, args = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _fits(value, args[0]) and bool(args[1].low <= value <= args[1].high)
    if origin is Literal:
        return any(value == word and type(value) is type(word) for word in args)
    if origin is tuple:
        return isinstance(value, list | tuple) and (args[-1] is ... or len(args) == len(value))
    if origin is dict or is_dataclass(hint):
        return isinstance(value, dict)
    if hint is float:
        return type(value) in (int, float) and abs(value) < 1e30 and isfinite(value)
    return type(value) is hint


def _described(hint: Any) -> str:
    origin, args = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return f"{_described(args[0])} from {args[1].low:g} to {args[1].high:g}"
    if origin is Literal:
        return " or ".join(f'"{word}"' if isinstance(word, str) else str(word) for word in args)
    if origin is tuple:
        return "a list" if args[-1] is ... else f"a list of {len(args)}"
    return _KINDS.get(origin or hint, "a table")
