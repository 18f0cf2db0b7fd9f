"""The symbols that come one to a coefficient, counted from the intercept's 0."""

from functools import cache

from derive.formulas.multiple import MSE
from derive.term import Quantity, Symbol, define, sqrt


@cache
def predictor(j: int) -> Symbol:
    return Symbol(f"x{j}", f"x_{{#{j}}}", "i")


@cache
def parameter(j: int) -> Symbol:
    return Symbol(f"beta{j}", rf"\beta_{{{j}}}")


@cache
def estimate(j: int) -> Symbol:
    return Symbol(f"b{j}", rf"\hat\beta_{{{j}}}")


@cache
def entry(i: int, j: int) -> Symbol:
    """Of C, the inverse of X'X."""
    return Symbol(f"C{i}_{j}", f"C_{{{i}{j}}}" if max(i, j) < 10 else f"C_{{{i},{j}}}")


@cache
def standard_error(j: int) -> Quantity:
    return define(f"se_b{j}", rf"\operatorname{{se}}({estimate(j).tex})", sqrt(MSE * entry(j, j)))


@cache
def t_ratio(j: int) -> Quantity:
    return define(f"t_b{j}", "t", estimate(j) / standard_error(j))
