"""Whether two expressions are one in disguise. A sum, a moment or a root is a single unknown to it, so that working
inside one shows as a difference. This measures how much a step does; it never decides what is true."""

from functools import lru_cache
from zlib import crc32

from derive.structure import SCALAR, Undecided, arguments, factors_of, shape_of, subterms
from derive.term import Num, Op, Quantity, Symbol, Term, is_op

FORM, NAMES, VALUE = range(3)  # as written, but for order; with names for their formulas; with the fit's formulas too
_FIT = ("b0", "b1", "b", "xbar", "ybar", "yhat", "sigma2_ml", "sx", "sy")
_PRIME = 2**61 - 1


def _unknown(*key: object) -> int:
    return pow(crc32(repr(key).encode()) + 2, 5, _PRIME)


def _is_matrix(node: Term) -> bool:
    try:
        return shape_of(node) != SCALAR
    except Undecided:
        return True


def _unfolded(node: Term, depth: int) -> Term:
    if isinstance(node, Quantity) and (depth == VALUE or (depth == NAMES and node.name not in _FIT)):
        return _unfolded(node.definition, depth)
    return node


def _word(node: Term, depth: int) -> list[Term]:
    factors = factors_of(_unfolded(node, depth))
    return list(factors) if len(factors) == 1 else [part for factor in factors for part in _word(factor, depth)]


def _squared(node: Term, depth: int) -> Term:
    match _unfolded(node, depth):
        case Op("sqrt", (radicand,)):
            return radicand
        case Op("*" | "/" as name, args) if not any(map(_is_matrix, args)):
            return Op(name, tuple(_squared(arg, depth) for arg in args))
    return node * node


@lru_cache(maxsize=8192)
def fingerprint(node: Term, depth: int, salt: int = 0) -> int:
    """Its value, modulo a prime, when each unknown is a number drawn from its spelling."""
    node = _unfolded(node, depth)
    if isinstance(node, Num):
        return node.value.numerator * pow(node.value.denominator, -1, _PRIME) % _PRIME
    if isinstance(node, Symbol):
        return _unknown(node.name, node.index is not None and node.index, salt)
    assert isinstance(node, Op)
    parts = [fingerprint(arg, depth, salt) for arg in arguments(node)]
    match node:
        case Op("*"):
            word = _word(node, depth)
            matrices = [fingerprint(factor, depth, salt) for factor in word if _is_matrix(factor)]
            numbers = [fingerprint(factor, depth, salt) for factor in word if not _is_matrix(factor)]
            value = matrices[0] if len(matrices) == 1 else _unknown(matrices) if matrices else 1
            for number in numbers:
                value = value * number % _PRIME
            return value
        case Op("+" | "-" | "neg") if depth != FORM:
            return (sum(parts) if node.op == "+" else sum(parts[:-1]) - parts[-1]) % _PRIME
        case Op("/") if parts[1]:
            return parts[0] * pow(parts[1], -1, _PRIME) % _PRIME
        case Op("^", (base, Num(power))) if power == 2:
            return fingerprint(_squared(base, depth), depth, salt)
        case Op("^", (_, Num(power))) if power.denominator == 1:
            return pow(parts[0], int(power), _PRIME)
    return _unknown(node.op, sorted(parts) if node.op in ("+", "Cov") else parts, salt)


def is_multiple(one: Term, other: Term) -> bool:
    """By a constant, and with neither of them zero."""
    (a, b), (c, d) = ([fingerprint(node, NAMES, salt) for salt in (0, 1)] for node in (one, other))
    return bool(a and c) and (a * d - b * c) % _PRIME == 0


def addends(node: Term) -> int:
    return 1 + sum(is_op(part, "+", "-") for part in subterms(node))


def atoms(node: Term) -> set[int]:
    parts = (
        part for part in subterms(node) if is_op(part, "sum", "E", "Var", "Cov", "tr") or isinstance(part, Quantity)
    )
    return {
        fingerprint(part, FORM) for part in parts if not (isinstance(part, Symbol) and part.name in ("xbar", "ybar"))
    }
