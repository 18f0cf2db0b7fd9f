"""Tests and intervals, which every chapter sets out in the same way."""

from collections.abc import Generator, Iterator
from fractions import Fraction
from typing import Annotated, Literal, TypeAlias

from derive.formulas.coefficients import estimate
from derive.formulas.simple import yhat
from derive.term import Eq, Gt, Lt, Ne, Num, Symbol, Term
from exercises.arithmetic.distributions import Family, upper_tail
from exercises.arithmetic.rounding import leading_zeros, rounded
from exercises.course import Level
from exercises.methods.points import cautions
from exercises.settings import Between
from exercises.story import Variable
from exercises.working.steps import Ask, Decide, Need, Remark, Say, State, Step, Tail, Value, Words, Work
from exercises.working.study import Study
from exercises.writing.wording import about, equation

Alpha: TypeAlias = Level | None  # an option: by default the course's
Confidence: TypeAlias = Annotated[float, Between(0.5, 0.9999)] | None
Units: TypeAlias = Literal["response", "change"] | None  # those of the response, or of a change in it
Answers: TypeAlias = tuple[Words, Words] | None  # to a question that is not the claim: if H0 is rejected, and if not
ALTERNATIVE = {"two": Ne, "upper": Gt, "lower": Lt}
VERDICTS = {"reject": "evidence", "do not reject": "too little evidence"}


def number(value: float | Fraction | str) -> Num:
    """A number as it was typed."""
    return rounded(Fraction(str(value)), 12)


def percent(proportion: float | Fraction) -> Words:
    return Say("{{ it }}%", it=rounded(Fraction(str(proportion)) * 100, 6))


def as_percent(study: Study, share: Term) -> Value:
    """With the very digits that the share itself was printed to."""
    return Value(100 * share, "%", study.places(share) - 2)


def alpha_of(study: Study, confidence: float | None) -> float:
    return study.course.alpha if confidence is None else round(1 - confidence, 10)


def bonferroni(study: Study, alpha: float, count: int, df: int) -> Symbol:
    """The two-sided critical t for so many statements at once. The count is kept for the slip of forgetting it."""
    critical = study.critical("t", alpha / 2 / count, df)
    study.shared_by[critical.name] = count
    return critical


def p_value(study: Study, family: Family, statistic: Term, tail: Tail, *df: int) -> float:
    value = float(study[statistic])
    if tail == "two":
        return 2 * upper_tail(family, abs(value), *df)
    return upper_tail(family, value if tail == "upper" else -value, *df)


def p_number(p: float) -> Num:
    return rounded(Fraction(p), 4, pad=True)


def p_statement(p: float) -> Term:
    symbol = Symbol("p_value", "p")
    return Lt(symbol, number("0.0001")) if p < 1e-4 else Eq(symbol, p_number(p))


def hypotheses(parameter: Term, null: Term, tail: Tail) -> Words:
    return Say(
        "$H_0: {{ null }}$ against $H_1: {{ other }}$.",
        1,
        null=Eq(parameter, null),
        other=ALTERNATIVE[tail](parameter, null),
    )


def conclude(
    study: Study,
    family: Family,
    statistic: Term,
    tail: Tail,
    alpha: float,
    claim: Words,
    *df: int,
    answers: Answers = None,
) -> Iterator[Step]:
    """The critical value, the decision, and what it means: `claim` completes "there is evidence that"."""
    critical = study.critical(family, alpha / 2 if tail == "two" else alpha, *df)
    yield State(critical)
    beyond, within = (
        Say(
            "{{ verdict }} $H_0$: at the {{ level }} level there is {{ evidence }} that {{ claim }}."
            "{% if answer %} So {{ answer }}.{% endif %}",
            verdict=verdict, level=percent(alpha), evidence=evidence, claim=claim, answer=answer,
        )
        for (verdict, evidence), answer in zip(VERDICTS.items(), answers or (None, None), strict=True)
    )  # fmt: skip
    yield Decide(statistic, critical, tail, beyond, within)
    yield Remark("The same decision follows from {{ p }}.", p=p_statement(p_value(study, family, statistic, tail, *df)))


def point_to_blank(study: Study, statistic: Term) -> Iterator[Step]:
    """In a question of one part, nothing else says what the output's letter stands for."""
    if len(study.parts) == 1 and "output" in study.shown and study.hides(statistic):
        yield Ask("The lettered entry of the output is the statistic for this test.")


def t_test(
    study: Study, parameter: Term, statistic: Symbol, se: Symbol, null: Term, tail: Tail, alpha: float, claim: Words
) -> Iterator[Step]:
    yield from point_to_blank(study, statistic)
    yield hypotheses(parameter, null, tail)
    yield Need(se, field="se")
    yield Work(statistic, field="t")
    yield from conclude(study, "t", statistic, tail, alpha, claim, study.fit.df)


def t_statistic(study: Study, estimate: Term, se: Term, null: Num) -> Symbol:
    """For a null value other than zero; the book has the usual ratios."""
    check = (study.check(estimate) - float(null.value)) / study.check(se)
    return study.define("t", "t", (estimate - null) / se, check)


def limits(study: Study, centre: Term, se: Term, multiplier: Term) -> tuple[Symbol, Symbol]:
    """centre ∓ multiplier × se."""
    middle, half = study.check(centre), study.check(multiplier) * study.check(se)
    lower = study.define("lower", r"\text{lower limit}", centre - multiplier * se, middle - half)
    return lower, study.define("upper", r"\text{upper limit}", centre + multiplier * se, middle + half)


def t_interval(
    study: Study, centre: Symbol, se: Symbol, alpha: float, meaning: Words, units: Units, marks: int = 1
) -> Generator[Step, None, tuple[Symbol, Symbol, Symbol]]:
    """`meaning` is the subject of "lies between", a sentence with these marks. Returns the multiplier and limits."""
    critical = study.critical("t", alpha / 2, study.fit.df)
    yield Need(se, field="se")
    yield State(critical)
    lower, upper = limits(study, centre, se, critical)
    yield from (Work(lower, 1, field="lower"), Work(upper, 1, field="upper"))
    variable = study.sample.variables[0] if units else Variable("")
    apart = leading_zeros(study[upper] - study[lower]) + 2  # decimals, so that narrow limits do not read alike
    yield Say(
        "With {{ level }} confidence, {{ meaning }} lies between {{ lower }} and {{ upper }}.",
        marks,
        "CA",
        level=percent(1 - Fraction(str(alpha))),
        meaning=meaning,
        lower=about(study, lower, variable, units == "change", apart),
        upper=about(study, upper, variable, units == "change", apart),
    )
    return critical, lower, upper


def why_wider() -> Words:
    return Say(
        "It is wider as it allows for the scatter of single values about the mean, besides the error in the fit.", 1
    )


def response_interval(study: Study, se: Symbol, alpha: float, subject: Words) -> Iterator[Step]:
    """For the mean or for one response, as `se` says, at the new point."""
    found = yield from t_interval(study, yhat.at(0), se, alpha, subject, "response")
    yield from cautions(study, *found)


def fitted_equation(study: Study) -> Value:
    first = 1 - study.fit.design.intercept
    return equation(study, [estimate(j) for j in range(first, study.fit.k + 1)], [None, *study.sample.letters][first:])
