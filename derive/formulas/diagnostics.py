"""What each observation does to the fit, for any number of predictors."""

from derive.formulas.multiple import MSE, SSE, e, h, p, s
from derive.formulas.simple import n
from derive.term import Eq, define, sqrt

standardized = define("zres", "z", e / s, "i")
studentized = define("rstud", "r", e / (s * sqrt(1 - h)), "i")
deleted = define("del", "d", e / (1 - h), "i")
deleted_sse = define("SSE_del", r"\mathit{SSE}_{(#)}", SSE - e**2 / (1 - h), "i")
deleted_s = define("s_del", "s_{(#)}", sqrt(deleted_sse / (n - p - 1)), "i")
studentized_deleted = define("tdel", "t", e / (deleted_s * sqrt(1 - h)), "i")
cooks = define("D", "D", e**2 * h / (p * MSE * (1 - h) ** 2), "i")
dffits = define("DFFITS", r"\mathit{DFFITS}", studentized_deleted * sqrt(h / (1 - h)), "i")

t_from_sse = Eq(studentized_deleted, e * sqrt((n - p - 1) / (SSE * (1 - h) - e**2)))
t_from_deleted = Eq(studentized_deleted, deleted * sqrt(1 - h) / deleted_s)
studentized_link = Eq(studentized_deleted, studentized * sqrt((n - p - 1) / (n - p - studentized**2)))
cooks_shortcut = Eq(cooks, studentized**2 * h / (p * (1 - h)))
