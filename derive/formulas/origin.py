"""A model with no intercept, whose sums of squares are taken about zero."""

from derive.formulas.multiple import SSE, e, h, k, p, yhat
from derive.formulas.simple import n, x, y
from derive.term import Eq, Sum, define, sqrt

__all__ = ["SSE", "e", "h", "k", "n", "p", "x", "y", "yhat"]

b1 = define("b1", r"\hat\beta_1", Sum(x * y) / Sum(x**2))
SST = define("SST", r"\mathit{SST}", Sum(y**2))
SSR = define("SSR", r"\mathit{SSR}", Sum(yhat**2))
dfR, dfE, dfT = (
    define("dfR", r"\mathit{df}_R", k),
    define("dfE", r"\mathit{df}_E", n - k),
    define("dfT", r"\mathit{df}_T", n),
)
MSR = define("MSR", r"\mathit{MSR}", SSR / k)
MSE = define("MSE", r"\mathit{MSE}", SSE / (n - k))
s = define("s", "s", sqrt(MSE))
F = define("F", "F", MSR / MSE)
R2 = define("R2", "R^2", SSR / SST)
R2_adj = define("R2_adj", r"R^2_{\mathrm{adj}}", 1 - (1 - R2) * n / (n - k))

ssr_from_partition = Eq(SSR, SST - SSE)
