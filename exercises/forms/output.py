"""Computer output in R's and Excel's layouts, and the analysis of variance. What a question asks for is left blank."""

from collections.abc import Iterator, Sequence

from derive.formulas import origin
from derive.formulas.coefficients import estimate, standard_error, t_ratio
from derive.formulas.multiple import R2, R2_adj
from derive.formulas.simple import n
from derive.term import Symbol, Term
from exercises.catalogue import form
from exercises.methods.inference import p_number, p_value
from exercises.working.steps import Ask, Cell, Grid, OnSheet, Printout, Step, Value
from exercises.working.study import Study

SMUDGE = "..."  # in place of a number that would give an answer away


def anova_table(study: Study, caption: Cell = "", marks: int = 0, with_f: bool = True) -> Grid:
    dfR, dfE, dfT, SSR, SSE, SST, MSR, MSE, F = map(Value, study.named("dfR dfE dfT SSR SSE SST MSR MSE F"))
    rows: list[Sequence[Cell]] = [
        ["Regression", dfR, SSR, MSR, F if with_f else SMUDGE],
        ["Error", dfE, SSE, MSE, ""],
    ]
    head: list[Cell] = ["Source", "df", "Sum of squares", "Mean square", F.term]
    return Grid(head, rows, foot=["Total", dfT, SST, "", ""], caption=caption, marks=marks)


@form
def anova(study: Study) -> Iterator[Step]:
    yield Ask("The least-squares fit has this analysis of variance.")
    yield OnSheet(anova_table(study))


def _is_secret(study: Study, statistic: Term) -> bool:
    """With one predictor F is t², so that either gives the other away."""
    twins = [*study.named("F"), t_ratio(1)] if study.fit.k == 1 else []
    is_twin = isinstance(statistic, Symbol) and any(statistic.name == twin.name for twin in twins)
    return any(map(study.hides, twins if is_twin else [statistic]))


def _statistic(study: Study, statistic: Term) -> Cell:
    return SMUDGE if _is_secret(study, statistic) and not study.hides(statistic) else Value(statistic)


def _p(study: Study, statistic: Term, *df: int) -> Cell:
    if _is_secret(study, statistic):
        return SMUDGE
    p = p_value(study, "F" if len(df) == 2 else "t", statistic, "upper" if len(df) == 2 else "two", *df)
    return "<0.0001" if p < 1e-4 else p_number(p)


def _adjusted(study: Study) -> Cell:
    if study.hides(R2) and not study.hides(R2_adj):
        return SMUDGE
    return Value(R2_adj if study.fit.design.intercept else origin.R2_adj)


def coefficient_rows(study: Study, intercept: str) -> list[Sequence[Cell]]:
    names = [column.name for column in study.fit.design.predictors]
    named = enumerate([intercept, *names] if study.fit.design.intercept else names, 1 - study.fit.design.intercept)
    return [
        [name, Value(estimate(j)), Value(standard_error(j)), _statistic(study, t), _p(study, t, study.fit.df)]
        for j, name in named
        for t in [t_ratio(j)]
    ]


def r_summary(study: Study) -> Printout:
    s, F, dfR, dfE = study.named("s F dfR dfE")
    overall = ("F-statistic: ", _statistic(study, F), " on ", Value(dfR), " and ", Value(dfE), " DF,  p-value: ")
    return Printout(
        [
            (f"Call: lm(formula = {study.sample.dataset.model})",),
            (),
            ("Coefficients:",),
            [["", "Estimate", "Std. Error", "t value", "Pr(>|t|)"], *coefficient_rows(study, "(Intercept)")],
            (),
            ("Residual standard error: ", Value(s), " on ", Value(dfE), " degrees of freedom"),
            ("Multiple R-squared: ", Value(R2), ",  Adjusted R-squared: ", _adjusted(study)),
            (*overall, _p(study, F, study.fit.k, study.fit.df)),
        ]
    )


def excel_summary(study: Study) -> Printout:
    s, F = study.named("s F")
    dfR, dfE, dfT, SSR, SSE, SST, MSR, MSE = map(Value, study.named("dfR dfE dfT SSR SSE SST MSR MSE"))
    return Printout(
        [
            ("SUMMARY OUTPUT",),
            (),
            ("Regression Statistics",),
            [["R Square         ", Value(R2)], ["Adjusted R Square", _adjusted(study)], ["Standard Error", Value(s)]],
            [["Observations     ", Value(n)]],
            (),
            [
                ["ANOVA", "df", "SS", "MS", "F", "Significance F"],
                ["Regression", dfR, SSR, MSR, _statistic(study, F), _p(study, F, study.fit.k, study.fit.df)],
                ["Residual", dfE, SSE, MSE, "", ""],
                ["Total", dfT, SST, "", "", ""],
            ],
            (),
            [["", "Coefficients", "Standard Error", "t Stat", "P-value"], *coefficient_rows(study, "Intercept")],
        ]
    )


@form
def output(study: Study) -> Iterator[Step]:
    in_r = study.course.output == "r"
    yield Ask(
        "{{ program }} gives this output{% if hidden %}, in which some entries are hidden{% endif %}.",
        program="R" if in_r else "Excel",
        hidden=bool(study.withheld),
    )
    yield OnSheet(r_summary(study) if in_r else excel_summary(study))
