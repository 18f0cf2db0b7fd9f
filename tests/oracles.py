"""Judges of a key's records that share no code with the product: a calculator, and statsmodels."""

import ast
import operator
import re
from decimal import ROUND_HALF_UP, Decimal, localcontext

import numpy as np
import statsmodels.api as sm

OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
KEYS = {"sqrt": Decimal.sqrt, "abs": abs, "ln": Decimal.ln, "exp": Decimal.exp}


def calculate(line):
    source = line.replace("^", "**")

    def value(node):
        match node:
            case ast.Constant():
                return Decimal(source[node.col_offset : node.end_col_offset])
            case ast.UnaryOp(op=ast.USub()):
                return -value(node.operand)
            case ast.BinOp():
                return OPERATORS[type(node.op)](value(node.left), value(node.right))
            case ast.Call():
                return KEYS[node.func.id](value(node.args[0]))
        raise AssertionError(f"a calculator cannot do {line}")

    with localcontext(prec=60):
        exact = value(ast.parse(source, mode="eval").body)
    with localcontext(prec=45):  # or a third times three would fall short of a halfway result
        return +exact


def reproduces(line):
    printed = Decimal(line["printed"])
    # A result with its zeros dropped claims to be exact, so it is held to at least two decimals.
    places = printed if printed.as_tuple().exponent < -1 else Decimal("0.01")
    with localcontext(prec=80):
        return calculate(line["calculator"]).quantize(places, ROUND_HALF_UP) == printed


def lines_off(question):
    return [line for part in question["parts"] for line in part["working"] if not reproduces(line)]


def column(term, data):
    if power := re.fullmatch(r"I\((\w+)\^(\d)\)", term):
        return data[power[1]] ** int(power[2])
    if term.startswith("log("):
        return np.log(data[term[4:-1]])
    return np.prod([data[name] for name in term.split(":")], axis=0)


def by_statsmodels(question):
    """Every quantity that statsmodels has a name for, on data in our own letters."""
    data = {name: np.array(cells, dtype=float) for name, cells in question["data"].items()}
    response, right = question["model"].split(" ~ ")
    intercept = not right.endswith("- 1")
    y, X = column(response, data), np.column_stack([column(t, data) for t in right.removesuffix(" - 1").split(" + ")])
    fit = sm.OLS(y, sm.add_constant(X, has_constant="add") if intercept else X).fit()
    known = {"n": fit.nobs, "SSE": fit.ssr, "SSR": fit.ess, "SST": fit.ssr + fit.ess, "MSE": fit.mse_resid}
    known |= {"MSR": fit.mse_model, "s": fit.mse_resid**0.5, "F": fit.fvalue, "R2": fit.rsquared}
    known |= {"R2_adj": fit.rsquared_adj, "dfE": fit.df_resid, "dfR": fit.df_model, "ybar": y.mean()}
    for stem, values in (("b", fit.params), ("se_b", fit.bse), ("t_b", fit.tvalues)):
        known |= {f"{stem}{j}": value for j, value in enumerate(values, not intercept)}
    for stem, values in (("e", fit.resid), ("yhat", fit.fittedvalues), ("h", fit.get_influence().hat_matrix_diag)):
        known |= {f"{stem}_{i}": value for i, value in enumerate(values, 1)}
    if X.shape[1] == 1 and intercept:
        (SSx, SSxy), (_, SSy) = np.cov(X[:, 0], y) * (len(y) - 1)
        known |= {"SSx": SSx, "SSy": SSy, "SSxy": SSxy, "xbar": X.mean(), "r": np.corrcoef(X[:, 0], y)[0, 1]}
    return known


def answers_off(question):
    known = by_statsmodels(question)
    return [
        answer
        for part in question["parts"]
        for answer in part["answers"]
        if not answer["low"] <= answer["value"] <= answer["high"]
        or not np.isclose(answer["value"], known.get(answer["quantity"], answer["value"]), rtol=1e-7, atol=1e-8)
    ]
