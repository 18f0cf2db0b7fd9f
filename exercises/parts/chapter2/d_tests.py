"""Formal tests of linearity, independence and constant variance."""

from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from statistics import mean, median
from typing import Any, Literal

import numpy as np

from derive.formulas.simple import SSE, e, n, y
from derive.term import Symbol, Term, sqrt, total
from exercises.arithmetic.distributions import Family
from exercises.arithmetic.rounding import rounded
from exercises.arithmetic.spans import loosened, point
from exercises.catalogue import part
from exercises.errors import InputError
from exercises.fitting.dataset import Column, Design
from exercises.fitting.judge import Judge
from exercises.methods.diagnostics.durbin_watson import bounds
from exercises.methods.diagnostics.readings import READINGS, is_plain
from exercises.methods.diagnostics.rows import cases_table, hand_over, must_exist
from exercises.methods.diagnostics.rules import defined, definitions
from exercises.methods.inference import Alpha, conclude, number, p_value, percent
from exercises.working.steps import Ask, Cell, Decide, Grid, OnSheet, Printout, Say, State, Step, Tail, Value, Work
from exercises.working.study import Study
from exercises.working.tabulation import MOST_ROWS, column_cells

MOST_REPEATS = 6  # in a group whose sum of squares is written out
LAST_STEPS = 3  # of Durbin and Watson's sum, which the student adds


def _scatter(values: Sequence[Any]) -> Any:
    """The sum of squares about the mean."""
    centre = sum(values) / len(values)
    return sum((value - centre) ** 2 for value in values)


def _groups_table(study: Study, repeated: dict[Fraction, list[int]], squares: Sequence[Symbol]) -> Grid:
    """Once it is made, its sums of squares are known."""
    ys = column_cells(study, study.fit.design.response.values)
    cells: list[list[Cell]] = [
        [
            j,
            number(at),
            Say("{{ ys }}", ys=[ys[i - 1] for i in rows]),
            Value(total(map(y.at, rows)) / len(rows)),
            Value(it),
        ]
        for j, ((at, rows), it) in enumerate(zip(repeated.items(), squares, strict=True), 1)
    ]
    study.known |= {it.name: loosened(point(study[it]), study.course.rounding) for it in squares}
    head = ["Group $j$", "$x$", "Values of $y$", r"$\bar y_j$", r"$\mathit{SS}_j = \sum (y - \bar y_j)^2$"]
    return Grid([Say(it) for it in head], cells, marks=1, tick="M")


def _pure_error(study: Study, groups: dict[Fraction, list[int]], by_hand: bool) -> tuple[Symbol, list[Step]]:
    """With the steps that work it out, group by group."""
    repeated, tex = {at: rows for at, rows in groups.items() if len(rows) > 1}, r"\mathit{SSPE}"
    if not by_hand:

        def within(fit: Any) -> Any:  # at one x the residuals differ just as the responses do
            return sum(_scatter([fit.e[i - 1] for i in rows]) for rows in repeated.values())

        return study.measure("SSPE", tex, within), []
    squares = []
    for j, rows in enumerate(repeated.values(), 1):
        formula = total(y.at(i) ** 2 for i in rows) - total(y.at(i) for i in rows) ** 2 / len(rows)
        check = len(rows) * study.judge.y[np.array(rows) - 1].var()
        squares.append(study.define(f"SS_group{j}", rf"\mathit{{SS}}_{{{j}}}", formula, check))
    pure = study.define("SSPE", tex, total(squares), sum(map(study.check, squares)))
    return pure, [_groups_table(study, repeated, squares), Work(pure, 1, pure.definition)]


@part(2, "raw anova", core=False, must_see=True, shapes=("repeats",), shows=("lack-of-fit", "no-lack-of-fit"))
def lack_of_fit(study: Study, alpha: Alpha = None) -> Iterator[Step]:
    """Pure error, and the F test for lack of fit."""
    alpha, judge, groups = alpha or study.course.alpha, study.judge, defaultdict(list)
    for value, row in sorted(zip(study.fit.design.predictors[0].values, range(1, judge.n + 1), strict=True)):
        groups[value].append(row)
    if not 3 <= len(groups) < judge.n:
        raise InputError("lack-of-fit needs at least three different values of x, one of them repeated. Leave it out.")
    by_hand = study.given == "raw" and judge.n <= MOST_ROWS and max(map(len, groups.values())) <= MOST_REPEATS
    pure, steps = _pure_error(study, groups, by_hand)
    c = study.let("levels", "c", len(groups))
    gaps = sum(len(rows) * judge.e[np.array(rows) - 1].mean() ** 2 for rows in groups.values())
    lack = study.define("SSLF", r"\mathit{SSLF}", SSE - pure, gaps)
    df = len(groups) - 2, judge.n - len(groups)
    top, bottom = (
        study.define("dfLF", r"\mathit{df}_{LF}", c - 2, df[0]),
        study.define("dfPE", r"\mathit{df}_{PE}", n - c, df[1]),
    )
    must_exist(study, 1 / pure)  # identical repeats leave no pure error to test against
    ratio = study.define("F_LF", "F", (lack / top) / (pure / bottom), gaps / df[0] / (study.check(pure) / df[1]))
    yield from hand_over(study, SSE)
    yield Ask(
        "The {{ predictor }} takes $c = {{ c }}$ different values. {% if by_hand %}Find the pure-error sum of squares "
        "{{ name }}. {% else %}The pure-error sum of squares is ${{ name }} = {{ pure }}$. {% endif %}Test the "
        "straight line for lack of fit at the {{ level }} level.",
        c=Value(c), by_hand=by_hand, name=pure, pure=None if by_hand else Value(pure), level=percent(alpha),
    )  # fmt: skip
    yield Say(
        "$H_0: E(y) = {{ beta0 }} + {{ beta1 }} x$ at every $x$, against $H_1$: the means do not lie on a line.", 1
    )
    yield from (*steps, Work(lack, 1), Work(top, 1), Work(bottom, 1), Work(ratio, 2, field="F"))
    claim = Say("a straight line fails to describe the mean {{ response }}")
    yield from conclude(study, "F", ratio, "upper", alpha, claim, *df)


def _successive(e: Sequence[Any]) -> Any:
    return sum((b - a) ** 2 for a, b in pairwise(e))


def _durbin_watson_by_hand(study: Study) -> Generator[Step, None, Symbol]:
    count, check = study.fit.n, float(np.sum(np.diff(study.judge.e) ** 2))
    done = count - LAST_STEPS
    start = study.measure("A_start", f"A_{{{done}}}", lambda fit: _successive(fit.e[:done]))
    last = [(e.at(i) - e.at(i - 1)) ** 2 for i in range(done + 1, count + 1)]
    whole = study.define("A", f"A_{{{count}}}", total([start, *last]), check)
    if count <= MOST_ROWS:
        yield from cases_table(study, e)
    yield Ask(
        r"Write $A_m = (e_2 - e_1)^2 + \dots + (e_m - e_{m-1})^2$. Given ${{ name }} = {{ start }}$, find the "
        "Durbin-Watson statistic $d = A_n/{{ SSE }}$.",
        name=start,
        start=Value(start),
    )
    yield Work(whole, 1)
    yield Work(statistic := study.define("DW", "d", whole / SSE, check / study.judge.sse), 1)
    return statistic


@part(2, "cases output", core=False, predictors=(1, 6), shows=("drift", "clean"))
def durbin_watson(study: Study, alpha: Alpha = None) -> Iterator[Step]:
    """The Durbin-Watson statistic against its bounds."""
    alpha, fit = alpha or study.course.alpha, study.fit
    if fit.df < 4:
        raise InputError(f"durbin-watson needs at least {fit.p + 4} rows, not {fit.n}. Leave it out.")
    if study.given == "output":
        statistic = study.measure("DW", "d", lambda fit: _successive(fit.e) / fit.sse)
        yield Ask("The output goes on to test the residuals.")
        yield OnSheet(Printout([("Durbin-Watson test",), ("DW = ", Value(statistic))]))
        yield State(statistic)
    else:
        statistic = yield from _durbin_watson_by_hand(study)
    table = {
        size: [rounded(Fraction(it), 2, pad=True) for k in (fit.k, fit.k + 1) for it in bounds(size, k, alpha)]
        for size in range(fit.n - fit.n % 3, fit.n - fit.n % 3 + 3)
        if size >= fit.n or size > fit.p + 3
    }
    lower, upper = (study.let(f"d{end}", f"d_{end}", it.value) for end, it in zip("LU", table[fit.n], strict=False))
    yield Ask(
        "The observations are in time order. Test at the {{ level }} level whether the errors are positively "
        "autocorrelated, using these bounds for $k$ predictors.",
        level=percent(alpha),
    )
    head = [Say("{{ end }} ($k = {{ k }}$)", end=end, k=k) for k in (fit.k, fit.k + 1) for end in (lower, upper)]
    yield OnSheet(Grid([n, *head], [[size, *row] for size, row in table.items()]))
    yield Say(r"$H_0: \rho = 0$ against $H_1: \rho > 0$, where $\rho$ is the correlation of successive errors.", 1)
    yield from (State(lower, 1, "RT"), State(upper, 1, "RT"))
    yield from _between_bounds(study, statistic, lower, upper)


def _between_bounds(study: Study, statistic: Term, lower: Symbol, upper: Symbol) -> Iterator[Step]:
    is_low = study[statistic] < study[lower]
    study.require(is_low or study[statistic] > study[upper], "the Durbin-Watson test would be inconclusive")
    beyond = Say("do not reject $H_0$: there is too little evidence that successive errors are positively correlated.")
    within = Say(
        "reject $H_0$: successive errors are positively correlated, and the usual standard errors cannot be trusted."
        if is_low
        else "$d$ lies between the bounds, and the test is inconclusive."
    )
    verdicts = ("do not reject", "reject" if is_low else "inconclusive")
    yield Decide(statistic, lower if is_low else upper, "upper", beyond, within, verdicts=verdicts)


def _on_predictors(fit: Any, values: Sequence[Any]) -> Any:
    """The same judge's regression of these values on the predictors."""
    return type(fit)(Design(Column("", tuple(map(Fraction, values))), fit.design.predictors))


def _breusch_pagan(study: Study) -> Generator[Step, None, Symbol]:
    judge = study.judge
    explained = study.measure(
        "SSR_star", r"\mathit{SSR}^*", lambda fit: _on_predictors(fit, [it * it for it in fit.e]).ssr
    )
    scaled = judge.e**2 / np.mean(judge.e**2)
    check = np.corrcoef(judge.x, scaled)[0, 1] ** 2 * scaled.var() * judge.n / 2 if study[explained] else 0
    statistic = study.define("BP", "X^2", (explained / 2) / (SSE / n) ** 2, check)
    yield Ask(
        r"Regressing $e_i^2$ on $x_i$ gives the regression sum of squares ${{ name }} = {{ value }}$. Under constant "
        r"variance the Breusch-Pagan statistic $X^2$ is approximately $\chi^2$ on one degree of freedom.",
        name=explained,
        value=Value(explained),
    )
    yield from definitions(study, defined(statistic))
    return statistic


def _brown_forsythe(study: Study) -> Generator[Step, None, Symbol]:
    xs = study.fit.design.predictors[0].values
    cut = min(sorted(set(xs))[:-1], key=lambda at: abs(2 * sum(x <= at for x in xs) - len(xs)))
    groups = [[i for i, x in enumerate(xs) if (x > cut) == high] for high in (False, True)]

    def distances(fit: Any, g: int) -> list[Any]:
        residuals = [fit.e[i] for i in groups[g]]
        middle = median(residuals)
        return [abs(it - middle) for it in residuals]

    def summary(g: int) -> tuple[Symbol, Symbol, Symbol]:
        return (
            study.let(f"n{g + 1}", f"n_{g + 1}", len(groups[g])),
            study.measure(f"dbar{g + 1}", rf"\bar d_{g + 1}", lambda fit: mean(distances(fit, g))),
            study.measure(f"SSd{g + 1}", rf"\mathit{{SS}}_{g + 1}", lambda fit: _scatter(distances(fit, g))),
        )

    (n1, mean1, ss1), (n2, mean2, ss2) = summaries = summary(0), summary(1)
    must_exist(study, 1 / (ss1 + ss2))  # with no spread in either group there is no test
    # A two-sample t test is the regression on an indicator.
    first = Column("", tuple(Fraction(1 - g) for g in (0, 1) for _ in groups[g]))
    two_sample = Judge(
        Design(Column("", tuple(Fraction(it) for g in (0, 1) for it in distances(study.judge, g))), (first,))
    )
    pooled = study.define("s_pooled", "s_d", sqrt((ss1 + ss2) / (n - 2)), two_sample.s)
    statistic = study.define("t_BF", "t", (mean1 - mean2) / (pooled * sqrt(1 / n1 + 1 / n2)), two_sample.t[1])
    yield Ask(
        "The residuals of the fitted line are split into two groups by $x$. In each, $d$ is a residual's distance from "
        "the group's median. The Brown-Forsythe test compares the two means of $d$ by a two-sided $t$ test."
    )
    labels = [Say(r"1: $x \le {{ cut }}$", cut=number(cut)), Say("2: $x > {{ cut }}$", cut=number(cut))]
    rows: list[list[Cell]] = [[label, *map(Value, row)] for label, row in zip(labels, summaries, strict=True)]
    yield OnSheet(
        Grid(["Group", Say("$n_g$"), Say(r"$\bar d_g$"), Say(r"$\mathit{SS}_g = \sum (d - \bar d_g)^2$")], rows)
    )
    yield from definitions(study, defined(pooled), defined(statistic))
    return statistic


@part(2, "cases output", core=False, shows=("funnel", "clean"))
def variance_test(
    study: Study, method: Literal["brown-forsythe", "breusch-pagan"] | None = None, alpha: Alpha = None
) -> Iterator[Step]:
    """The Brown-Forsythe or Breusch-Pagan test of constant variance."""
    alpha, by_groups = alpha or study.course.alpha, method == "brown-forsythe" if method else study.given != "output"
    statistic = yield from (_brown_forsythe if by_groups else _breusch_pagan)(study)
    claim = Say("the variance of the errors changes with the {{ predictor }}")
    yield Ask(
        "Test at the {{ level }} level whether {{ claim }}. What would you do next?", level=percent(alpha), claim=claim
    )
    yield Say("$H_0$: the errors have constant variance, against $H_1$: their variance changes with $x$.", 1)
    yield Work(statistic, 2, field="statistic")
    reference: tuple[Family, Tail, int] = ("t", "two", study.fit.df) if by_groups else ("chi2", "upper", 1)
    family, tail, df = reference
    yield from conclude(study, family, statistic, tail, alpha, claim, df)
    study.require(abs(study[statistic]) > 0.05, "the statistic would be too near zero to be believed")
    rejected = p_value(study, family, statistic, tail, df) < alpha
    study.require(rejected or alpha < 0.01 or not is_plain(study, "funnel"), "the test would miss a plain funnel")
    yield Say(
        READINGS["funnel"].remedy if rejected else "Keep ordinary least squares: no remedy is called for.", 1, "CA"
    )
