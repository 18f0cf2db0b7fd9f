"""What the symbols stand for, in the course's words. The prover knows an entry only as a product with a unit vector."""

from derive.formulas.matrix import errors, ones
from derive.formulas.multiple import X, Y, b, beta, k, p
from derive.formulas.simple import b0, b1, n, x, y
from derive.models import entries
from derive.proof import Meaning, say
from derive.term import Eq, Symbol

LINE = say(
    "A straight line is fitted to n points ({}, {}) by least squares. Its intercept is {} and its slope is {}.",
    *(x, y, b0, b1),
)
MATRIX = say(
    "The model {} is fitted by least squares. The vector {} holds the n responses, and {} their errors. The matrix X "
    "is {} × {}: it has a column of ones, {}, and a column for each of k predictors. The vector {} holds the {} "
    "coefficients, and {} their estimates.",
    *(Eq(Y, X * beta + errors), Y, errors, n, p, ones, beta, Eq(p, k + 1), b),
)


def entrywise(words: str, *symbols: Symbol) -> Meaning:
    """That each of the symbols is an entry of its vector or matrix, in words that say what the step makes of it."""
    return Meaning(words, tuple(fact for fact in entries.facts if fact.args[0] in symbols))
