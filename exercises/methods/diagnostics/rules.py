"""The course's cut-offs: the words that lay each down, and the verdict that it gives."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from derive.formulas.diagnostics import cooks, deleted, deleted_s, standardized, studentized, studentized_deleted
from derive.formulas.multiple import h, p
from derive.formulas.simple import n
from derive.term import Abs, Eq, Op, Quantity, Symbol, Term, operands, term
from exercises.arithmetic.rounding import rounded
from exercises.fitting.judge import Array
from exercises.generate.patterns import SMALL
from exercises.methods.diagnostic_plots import cooks_distances, cooks_limit, leverage_limit
from exercises.methods.diagnostics.rows import Aspect, must_exist, patterns, score
from exercises.methods.inference import bonferroni, number, percent
from exercises.working.steps import Ask, Decide, Formulas, Need, OnSheet, Remark, Say, State, Step, Tail, Words
from exercises.working.study import Study

_BLURRING = ("outlier", "curvature", "funnel", "skewed", "drift")
DISPUTED = Remark("Other textbooks' cut-offs may give another verdict here. Mark by the one in the question.")


@dataclass(frozen=True)
class Rule:
    aspect: Aspect
    statistic: Symbol  # with a running index
    limit: Term
    words: Words  # a sentence of the sheet
    verdicts: tuple[str, str]  # each completes "observation 4 ..."
    entries: tuple[str, str]  # as a student enters them
    sizes: Array  # of the statistic in every row


def defined(quantity: Quantity) -> Op:
    return Eq(quantity, quantity.definition)


def _called(study: Study, quantity: Term) -> Words | Term:
    """By its name where it has one, and else by its symbol."""
    names = study.course.residual_names
    residuals: dict[Term, str] = {
        standardized: names.standardized,
        studentized: names.studentized,
        deleted: names.deleted,
        studentized_deleted: names.studentized_deleted,
    }
    if quantity in residuals:
        return Say("the {{ name }} residual", name=residuals[quantity])
    if quantity == deleted_s:
        return Say("the residual standard error {{ it }} without observation $i$", it=quantity)
    return Say("Cook's distance") if quantity == cooks else quantity


def definitions(study: Study, *equations: Op) -> Iterator[Step]:
    """Textbooks differ, so every question prints its own."""
    yield Ask(
        "Use {{ these }} of {{ what }}{% if sized %}, in which {{ size }}{% endif %}.",
        what=[_called(study, equation.args[0]) for equation in equations],
        these="these definitions" if len(equations) > 1 else "this definition",
        sized=any(p in operands(equation) for equation in equations),
        size=size_of_model(study),
    )
    yield OnSheet(Formulas([f"{{{{ all[{i}] }}}}" for i in range(len(equations))], {"all": equations}))


def size_of_model(study: Study) -> Words:
    return Say("$p = {{ count }}$ is the number of coefficients", count=study.fit.p)


def is_small(study: Study) -> bool:
    """Whether there are too few rows for |e|/s to reach the cut-off."""
    return study.fit.n < SMALL and study.course.cut_offs.outlier > 2


def studentized_deleted_sizes(study: Study) -> Array:
    judge = study.judge
    rest = np.maximum(judge.sse * (1 - judge.h) - judge.e**2, 1e-12 * judge.sse or 1)
    return np.asarray(np.abs(judge.e) * np.sqrt((judge.df - 1) / rest))


def scan_limit(study: Study, alpha: float) -> Symbol:
    """Bonferroni's critical value, for a row that was picked as the most extreme."""
    return bonferroni(study, alpha, study.fit.n, study.fit.df - 1)


def outlier_rule(study: Study) -> Rule:
    course, judge, verdicts = study.course, study.judge, ("is an outlier", "is not an outlier")
    if is_small(study):
        must_exist(study, 1 / (n - p - 1))
        statistic, sizes = studentized_deleted, studentized_deleted_sizes(study)
        limit: Term = scan_limit(study, course.alpha)
        name, bound = (
            course.residual_names.studentized_deleted,
            Say(
                "{{ limit }}, the Bonferroni critical value at the {{ level }} level",
                limit=limit,
                level=percent(course.alpha),
            ),
        )
    else:
        statistic, sizes, limit = standardized, np.abs(judge.e) / (judge.s or 1), number(course.cut_offs.outlier)
        name, bound = course.residual_names.standardized, Say("{{ limit }}", limit=limit)
    words = Say(
        "Call an observation an outlier if its {{ name }} residual has {{ size }} above {{ bound }}.",
        name=name, size=Abs(statistic), bound=bound,
    )  # fmt: skip
    return Rule("outlier", statistic, limit, words, verdicts, ("outlier", "not an outlier"), sizes)


def leverage_rule(study: Study, sized: bool = True) -> Rule:
    """Its words say what p is, unless the part has done so."""
    rule = study.course.cut_offs.leverage
    limit: Term = number(float(leverage_limit(study)))
    words = Say("Call a leverage high if it exceeds {{ limit }}.", limit=limit)
    if rule != "0.5":
        times = int(rule[0])
        limit = study.define("h_cut", r"h_{\text{cut}}", term(times) * p / n, times * study.judge.h.mean())
        words = Say(
            "Call a leverage high if it exceeds ${{ times }}p/n${% if sized %}, where {{ size }}{% endif %}.",
            times=times,
            sized=sized,
            size=size_of_model(study),
        )
    verdicts = ("has high leverage", "does not have high leverage")
    return Rule("leverage", h, limit, words, verdicts, ("high", "not high"), study.judge.h)


def influence_rule(study: Study) -> Rule:
    rule, fit = study.course.cut_offs.cooks, study.fit
    limit = rounded(
        Fraction(cooks_limit(study)), 2 if rule == "median" else study.course.rounding.places(Fraction(4, fit.n))
    )
    words = Say(
        "Call an observation influential if its Cook's distance $D_i$ exceeds {{ limit }}"
        "{% if rule == 'median' %}, the median of $F({{ fit.p }}{{ comma }}{{ fit.df }})$"
        "{% elif rule == '4/n' %}, which is $4/n${% endif %}.",
        limit=limit,
        rule=rule,
    )
    verdicts = ("is influential", "is not influential")
    return Rule(
        "influence", cooks, limit, words, verdicts, ("influential", "not influential"), cooks_distances(study.judge)
    )


def all_rules(study: Study) -> tuple[Rule, Rule, Rule]:
    return outlier_rule(study), leverage_rule(study, sized=False), influence_rule(study)


def flagged(study: Study, rule: Rule) -> list[int]:
    return [int(place) + 1 for place in np.flatnonzero(np.round(rule.sizes - float(study[rule.limit]), 9) > 0)]


def is_flagged(study: Study, rule: Rule, row: int) -> bool:
    """From the values that the memo prints, so that it follows a student's own."""
    return abs(study[rule.statistic.at(row)]) > study[rule.limit]


def find_limit(rule: Rule, table_marks: int = 1) -> Iterator[Step]:
    if isinstance(rule.limit, Quantity):
        yield Need(rule.limit, field="cut_off")
    elif isinstance(rule.limit, Symbol):
        yield State(rule.limit, table_marks)


def apply(study: Study, rule: Rule, row: int, field: str = "decision") -> Iterator[Step]:
    beyond, within = (Say("observation {{ row }} {{ verdict }}.", row=row, verdict=it) for it in rule.verdicts)
    tail: Tail = "two" if rule.aspect == "outlier" else "upper"
    yield Decide(rule.statistic.at(row), rule.limit, tail, beyond, within, field=field, verdicts=rule.entries)
    if 0 < score(study, rule.aspect, row) < 1:
        # Where the errors follow a pattern some row always falls between the cut-offs: a plain outlier exceeds 4/n.
        study.require(any(patterns(study).score(name) >= 1 for name in _BLURRING), "textbooks would disagree")
        yield DISPUTED
