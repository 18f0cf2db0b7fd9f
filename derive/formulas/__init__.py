"""The book of formulas: memos compute with these objects, and proofs are about them.

A Quantity carries its definition. Each other way to work it out is an equation in the same module, in the order
that a memo prefers them.
"""

from functools import cache
from types import ModuleType

from derive.term import Op, Quantity, Symbol, Term, is_op, operands, reindex


@cache
def symbols(*pages: ModuleType) -> dict[str, Symbol]:
    """The symbols of these pages by name; an earlier page has the last word."""
    found = (entry for page in reversed(pages) for entry in vars(page).values())
    return {entry.name: entry for entry in found if isinstance(entry, Symbol)}


@cache
def equations(page: ModuleType) -> dict[str, Op]:
    return {name: entry for name, entry in vars(page).items() if isinstance(entry, Op) and entry.op == "="}


@cache
def routes(name: str, index: str | int | None, *pages: ModuleType) -> tuple[Term, ...]:
    """Every formula on these pages for the quantity of this name."""
    quantity = symbols(*pages).get(name)
    if quantity is None:
        return ()
    found = [entry.args[1] for page in pages for entry in equations(page).values() if entry.args[0] == quantity]
    if isinstance(quantity, Quantity):
        is_long_way = any(is_op(operand, "sum") for operand in operands(quantity.definition))
        found.insert(len(found) if is_long_way else 0, quantity.definition)
    return tuple(reindex(formula, quantity.index, index) for formula in dict.fromkeys(found))
