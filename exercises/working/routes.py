"""The shortest way through the book of formulas from what a student knows to what is asked."""

from functools import lru_cache
from types import ModuleType

from derive import formulas
from derive.printing import name_of
from derive.term import Op, Quantity, Symbol, Term, is_op, operands

Book = tuple[ModuleType, ...]
Plan = dict[Term, Term | None]  # each thing to work out, in order, with its formula; a column total has none
_LONGEST = 7


def is_datum(node: Term) -> bool:
    return isinstance(node, Symbol) and node.index is not None and node.name.rstrip("0123456789") in ("x", "y")


@lru_cache(maxsize=4096)
def is_column_total(node: Term) -> bool:
    """Whether it is a sum that a working table makes from the raw data alone."""
    return isinstance(node, Op) and is_op(node, "sum") and all(map(is_datum, operands(node.args[0])))


def routes(node: Term, book: Book, shortcut: str = "totals") -> tuple[Term, ...]:
    """The formulas for it, the course's favourite first."""
    if not isinstance(node, Symbol):
        return ()
    found = formulas.routes(node.name, node.index, *book)
    if shortcut == "means" and node.name in ("SSx", "SSy", "SSxy") and found:
        return (found[1], found[0], *found[2:])
    return found or ((node.definition,) if isinstance(node, Quantity) else ())


@lru_cache(maxsize=4096)
def plan(goal: Term, known: frozenset[str], raw: bool, book: Book, shortcut: str) -> Plan | None:
    """How to work the goal out, though it may itself be known; `raw` says whether the data are on the sheet."""
    tried: dict[tuple[str, int], Plan | None] = {}

    def reach(node: Term, depth: int) -> Plan | None:
        name = name_of(node)
        if name == name_of(goal) and not is_column_total(node):
            return None
        if name in known or (raw and is_datum(node)):
            return {}
        if raw and is_column_total(node):
            return {node: None}
        if (name, depth) not in tried:
            tried[name, depth] = shortest(node, depth) if depth else None
        return tried[name, depth]

    def shortest(node: Term, depth: int) -> Plan | None:
        plans = []
        for formula in routes(node, book, shortcut):
            ways = [reach(operand, depth - 1) for operand in operands(formula)]
            if None not in ways:
                plans.append({step: by for way in ways if way for step, by in way.items()} | {node: formula})
        if shortcut == "means" and plans and name_of(node).startswith(("SSx", "SSy")):
            return plans[0]
        return min(plans, key=len, default=None)

    if is_column_total(goal):
        return reach(goal, 0)
    first = 2 if shortcut == "means" and name_of(goal).startswith(("SSx", "SSy")) else 1
    return next(filter(None, (shortest(goal, depth) for depth in range(first, _LONGEST))), None)


def sources(node: Term, book: Book) -> set[str]:
    """The names of all that its definition rests on, so that knowing it may give them away."""
    entry = formulas.symbols(*book).get(node.name, node) if isinstance(node, Symbol) else node
    below = (
        operands(entry.at(node.index).definition) if isinstance(entry, Quantity) and isinstance(node, Symbol) else ()
    )
    return {name_of(node)}.union(*(sources(operand, book) for operand in below))
