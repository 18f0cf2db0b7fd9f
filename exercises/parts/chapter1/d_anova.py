"""The analysis of variance, and computer output."""

from collections.abc import Iterator
from dataclasses import replace

from derive.formulas.simple import (
    MSE,
    MSR,
    SSE,
    SSR,
    SST,
    F,
    b0,
    b1,
    beta1,
    dfE,
    dfR,
    dfT,
    n,
    s,
    se_b0,
    se_b1,
    t_b0,
    t_b1,
)  # fmt: skip
from derive.term import Symbol, Term, sqrt
from exercises.catalogue import part
from exercises.forms.output import anova_table
from exercises.methods.inference import Alpha, conclude, fitted_equation, hypotheses, number, percent
from exercises.working.steps import Ask, Need, Remark, Say, State, Step, Work
from exercises.working.study import Study

Blanks = dict[Symbol, Term]  # each with the one way to recover it, in order
# Other parts may ask for F, SSE or MSE too, and only the first pattern leaves those to be found.
ANOVA_BLANKS: tuple[Blanks, ...] = (
    {dfE: dfT - dfR, SSE: SST - SSR, MSR: SSR / dfR, MSE: SSE / dfE, F: MSR / MSE},
    {dfT: dfR + dfE, SSE: dfE * MSE, MSR: F * MSE, SSR: dfR * MSR, SST: SSR + SSE},
    {dfT: dfR + dfE, SSE: dfE * MSE, SSR: SST - SSE, MSR: SSR / dfR, F: MSR / MSE},
)
OUTPUT_BLANKS: tuple[Blanks, ...] = (
    {t_b0: b0 / se_b0, t_b1: b1 / se_b1},
    {b0: t_b0 * se_b0, se_b1: b1 / t_b1},
    {se_b0: b0 / t_b0, b1: t_b1 * se_b1},
)


def blanks_of(study: Study, patterns: tuple[Blanks, ...]) -> Blanks:
    return patterns[study.choices.for_paper("blanks", range(len(patterns) if len(study.parts) == 1 else 1))]


def built_table(study: Study) -> Iterator[Step]:
    yield replace(anova_table(study, marks=2), tick="CA")
    yield Remark("One tick is for the degrees of freedom, and one for setting out the rest of the table.")


@part(1, "ss sums raw")
def anova_build(study: Study) -> Iterator[Step]:
    """Construct the analysis-of-variance table."""
    yield Ask("Construct the analysis-of-variance table, with the $F$ ratio.")
    yield from (Work(SST, 1), Work(SSR, 1), Need(SSE), Work(MSR, 0), Need(MSE), Work(F, 2))
    yield from built_table(study)


@part(1, "anova", must_see=True)
def anova_blanks(study: Study) -> Iterator[Step]:
    """Fill the missing cells of the table, and deduce n."""
    deduce = "raw" not in study.shown and study.parts[0] == "anova-blanks"
    yield Ask("Find the lettered entries of the table{% if deduce %}, and the sample size{% endif %}.", deduce=deduce)
    for cell, formula in blanks_of(study, ANOVA_BLANKS).items():
        yield Work(cell, 1, by=formula)
    if deduce:
        yield Work(n, 1, by=dfT + 1)
    yield anova_table(study)


@part(1, "anova output")
def anova_f_test(study: Study, alpha: Alpha = None) -> Iterator[Step]:
    """The F test of the slope, and its link to t."""
    alpha = alpha or study.course.alpha
    claim = Say("the mean {{ response }} changes linearly with the {{ predictor }}")
    yield Ask(
        "Use an $F$ test at the {{ level }} level to decide whether {{ claim }}. How large is the slope's $t$ "
        "statistic?",
        level=percent(alpha),
        claim=claim,
    )
    yield hypotheses(beta1, number(0), "two")
    if "output" in study.shown and not study.knows(MSR):
        yield Work(F, by=(R2 := study.named("R2")[0]) * dfE / (1 - R2))
    else:
        yield State(F, 0) if study.knows(F) and study.parts[0] != "anova-f-test" else Work(F)
    yield from conclude(study, "F", F, "upper", alpha, claim, 1, study.fit.df)
    yield Say("With one predictor $F = t^2$, so the two tests agree.", 1)
    yield Work(study.define("abs_t", "|t|", sqrt(F), abs(study.judge.t[1])), 1)


@part(1, "output", must_see=True)
def read_output(study: Study) -> Iterator[Step]:
    """Read the fitted equation from computer output, and fill its hidden entries."""
    yield Ask(
        "Find the lettered entries in the table of coefficients. Then write down the fitted line, and estimate the "
        "error variance."
    )
    study.require(study[b0], "the intercept is zero")
    blanks = blanks_of(study, OUTPUT_BLANKS)
    yield from (Work(cell, by=formula) for cell, formula in blanks.items())
    yield Say(
        "The fitted line is {{ line }}.", 1, "CA" if blanks.keys() & {b0, b1} else "A", line=fitted_equation(study)
    )
    yield Work(MSE, 1, by=s**2) if study.knows(s) else Need(MSE)
