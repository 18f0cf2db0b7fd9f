"""The general linear model in vectors, and how they are tied to the observations one by one."""

from dataclasses import replace

from derive.formulas.multiple import C, H, X, Y, b, beta, h
from derive.structure import identity
from derive.term import Eq, Symbol, define, inv

I, I_p = identity("n"), replace(identity("p"), tex=r"\mathbf{I}_p")
ones = Symbol("ones", r"\mathbf{1}", shape=("n", "1"))
unit = Symbol("u", r"\mathbf{u}", "i", ("n", "1"))  # 1 in row i, and 0 elsewhere
first = Symbol("first", r"\mathbf{a}_0", shape=("p", "1"))  # picks the intercept
row = Symbol("x", r"\mathbf{x}", "i", ("p", "1"))  # row i of X, as a column
column = Symbol("x", r"\mathbf{x}", shape=("n", "1"))  # the values of a lone predictor
errors = Symbol("eps", r"\boldsymbol{\varepsilon}", shape=("n", "1"))

fitted = define("yhat", r"\hat{\mathbf{y}}", X * b, shape=("n", "1"))
residuals = define("e", r"\mathbf{e}", Y - fitted, shape=("n", "1"))
J = define("J", r"\mathbf{J}", ones * ones.T, shape=("n", "n"))
M = define("M", r"\mathbf{M}", I - H, shape=("n", "n"))
Q = define("Q", "Q", (Y - X * beta).T * (Y - X * beta))

rank_one_update = Eq(inv(X.T * X - row * row.T), C + C * row * row.T * C / (1 - h))
