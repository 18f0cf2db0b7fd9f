"""The general linear model, y = Xβ + ε, and the statistics that are read from its fit."""

from derive.formulas.simple import n, y, ybar
from derive.term import Eq, Sum, Symbol, define, inv, sqrt

k, p = Symbol("k", "k"), Symbol("p", "p")
X = Symbol("X", r"\mathbf{X}", shape=("n", "p"))
Y = Symbol("Y", r"\mathbf{y}", shape=("n", "1"))
beta = Symbol("beta", r"\boldsymbol{\beta}", shape=("p", "1"))

C = define("C", r"\mathbf{C}", inv(X.T * X), shape=("p", "p"))
b = define("b", r"\hat{\boldsymbol{\beta}}", C * X.T * Y, shape=("p", "1"))
H = define("H", r"\mathbf{H}", X * C * X.T, shape=("n", "n"))

yhat, e, h = Symbol("yhat", r"\hat y", "i"), Symbol("e", "e", "i"), Symbol("h", "h", "i")
SST = define("SST", r"\mathit{SST}", Sum((y - ybar) ** 2))
SSR = define("SSR", r"\mathit{SSR}", Sum((yhat - ybar) ** 2))
SSE = define("SSE", r"\mathit{SSE}", Sum(e**2))
dfR = define("dfR", r"\mathit{df}_R", k)
dfE = define("dfE", r"\mathit{df}_E", n - k - 1)
dfT = define("dfT", r"\mathit{df}_T", n - 1)
MSR = define("MSR", r"\mathit{MSR}", SSR / k)
MSE = define("MSE", r"\mathit{MSE}", SSE / (n - k - 1))
s = define("s", "s", sqrt(MSE))
F = define("F", "F", MSR / MSE)
R2 = define("R2", "R^2", SSR / SST)
R2_adj = define("R2_adj", r"R^2_{\mathrm{adj}}", 1 - (1 - R2) * (n - 1) / (n - k - 1))
se_mean = define("se_mean", r"\operatorname{se}(\hat y_0)", sqrt(MSE * h.at(0)))
se_pred = define("se_pred", r"\operatorname{se}(y_0 - \hat y_0)", sqrt(MSE * (1 + h.at(0))))

sst_shortcut = Eq(SST, Sum(y**2) - Sum(y) ** 2 / n)
anova_partition = Eq(SST, SSR + SSE)
ssr_from_partition = Eq(SSR, SST - SSE)
sse_from_partition = Eq(SSE, SST - SSR)
f_from_anova = Eq(F, F.definition)
f_from_r_squared = Eq(F, (R2 / k) / ((1 - R2) / (n - k - 1)))
mse_from_s = Eq(MSE, s**2)
