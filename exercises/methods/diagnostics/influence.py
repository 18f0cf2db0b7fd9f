"""Outlying, high-leverage and influential observations, in the steps that both chapters take."""

from collections.abc import Iterator

from derive.formulas.diagnostics import (
    cooks,
    deleted,
    deleted_s,
    deleted_sse,
    standardized,
    studentized_deleted,
    t_from_sse,
)
from derive.formulas.multiple import e, h
from derive.term import Eq, Quantity, Term, reindex, substitute
from exercises.methods.diagnostics import rules
from exercises.methods.diagnostics.rows import (
    Row,
    cases_table,
    checked,
    descending,
    observations,
    residuals_and_leverages,
    score,
    suspect,
    undisputed,
)
from exercises.methods.diagnostics.rules import Rule, defined, definitions
from exercises.methods.inference import percent
from exercises.working.steps import Ask, Decide, Remark, Say, State, Step, Words, Work
from exercises.working.study import Study

S_FROM_SSE = substitute(deleted_s.definition, {deleted_sse: deleted_sse.definition})
INVESTIGATE = (
    "Check its record and how it arose, and compare the fits with and without it. Remove it only for an outside "
    "reason, such as a recording error."
)


def work_by(equation: Term, row: int, marks: int) -> Work:
    """Work the left side of one of the book's equations by its right, for a row."""
    quantity, formula = reindex(equation, "i", row).args  # type: ignore[attr-defined]
    return Work(quantity, marks, formula, field=quantity.name)


def work_out(quantity: Quantity, row: int, marks: int) -> Work:
    return work_by(defined(quantity), row, marks)


def others(study: Study, rule: Rule, row: int) -> Words:
    rest = [other for other in rules.flagged(study, rule) if other != row]
    return Say(
        "{% if rest %}The cut-off is {{ also }}exceeded by {{ rest }}.{% else %}No other observation exceeds the "
        "cut-off.{% endif %}",
        rest=rest and observations(rest),
        also="also " * rules.is_flagged(study, rule, row),
    )


def most_outlying(study: Study, row: Row) -> int:
    return checked(study, row, descending(rules.outlier_rule(study).sizes)[0])


def outliers(study: Study, row: int, scan: bool = True) -> Iterator[Step]:
    """Scale a residual, and apply the rule. To `scan` the other rows a student needs their residuals."""
    rule, names, is_small = rules.outlier_rule(study), study.course.residual_names, rules.is_small(study)
    yield from definitions(study, defined(standardized), *[t_from_sse] * is_small)
    yield Ask(
        "{{ rule }} {% if is_small %}(With so few observations the {{ name }} residual can hardly reach {{ usual }}.) "
        "Find $z_i$ and $t_i${% else %}Find $z_i${% endif %} for observation {{ row }}, decide whether it is an "
        "outlier, and say what should be done about it.{% if scan %} Is any other observation an outlier?{% endif %}",
        rule=rule.words, is_small=is_small, name=names.standardized, usual=study.course.cut_offs.outlier, row=row,
        scan=scan and not is_small,
    )  # fmt: skip
    yield work_out(standardized, row, 1 if is_small else 2)
    if is_small:
        yield work_by(t_from_sse, row, 1)
    yield from rules.find_limit(rule)
    yield from rules.apply(study, rule, row)
    yield Say(
        INVESTIGATE if rules.is_flagged(study, rule, row) else "Nothing need be done: it stays in the fit.", 1, "CA"
    )
    if scan and not is_small:
        yield Say("{{ others }}", 1, others=others(study, rule, row))


def outliers_in_table(study: Study, row: Row) -> Iterator[Step]:
    yield from cases_table(study, e, *[h] * rules.is_small(study))
    yield from outliers(study, most_outlying(study, row))


def judge_leverage(study: Study, row: int) -> Iterator[Step]:
    """The cut-off, the verdict and its meaning, once the leverage is known."""
    rule = rules.leverage_rule(study)
    yield from rules.find_limit(rule)
    yield from rules.apply(study, rule, row)
    yield Say(
        "{% if high %}It lies far from the others in {{ space }}, so it can pull the fit towards itself. Whether it "
        "does depends on its $y$, which leverage ignores.{% else %}It is not unusual in {{ space }}, so it has no "
        "special power to pull the fit towards itself.{% endif %}",
        1,
        "CA",
        high=rules.is_flagged(study, rule, row),
        space=Say("its value of $x$" if study.fit.k == 1 else "its combination of predictor values"),
    )


def farthest(study: Study, row: Row) -> int:
    return checked(study, row, undisputed(study, "leverage", "leverage"))


def most_deviant(study: Study, row: Row) -> int:
    return checked(study, row, descending(rules.studentized_deleted_sizes(study))[0])


def outlier_test_asked(named: bool, alpha: float) -> Words:
    return Say(
        "{% if named %}This observation was under suspicion before the data were seen. Test at the {{ level }} level "
        "whether it is an outlier.{% else %}It was picked as the most extreme of the {{ fit.n }}, so test whether it "
        r"is an outlier at an overall {{ level }} level by Bonferroni's method, with area $\alpha/(2n)$ in each tail."
        "{% endif %}",
        named=named,
        level=percent(alpha),
    )


def outlier_test(study: Study, row: int, named: bool, alpha: float) -> Iterator[Step]:
    """A row that the lecturer named needs no allowance for having been searched for."""
    yield Say(
        "$H_0$: observation {{ row }} follows the same model as the others, so that {{ t }} has the $t$ distribution "
        "on $n - p - 1 = {{ fit.df - 1 }}$ degrees of freedom. $H_1$: it does not.",
        1,
        row=row,
        t=(t := studentized_deleted.at(row)),
    )
    yield State(
        critical := study.critical("t", alpha / 2, study.fit.df - 1) if named else rules.scan_limit(study, alpha)
    )
    yield Decide(
        t,
        critical,
        "two",
        Say("reject $H_0$: observation {{ row }} is an outlier, and should be investigated.", row=row),
        Say("do not reject $H_0$: there is too little evidence that observation {{ row }} is an outlier.", row=row),
    )
    if not named and 0 < score(study, "outlier", row) < 1 and abs(study[t]) < study[critical]:
        yield Remark("A test that made no allowance for the search might reject, wrongly.")


def deleted_residual(study: Study, row: Row, alpha: float) -> Iterator[Step]:
    i, names = most_deviant(study, row), study.course.residual_names
    yield from residuals_and_leverages(study)
    yield from definitions(study, defined(deleted), spread := Eq(deleted_s, S_FROM_SSE), defined(studentized_deleted))
    yield Ask(
        "Find the {{ names.deleted }} residual $d_i$ and the {{ names.studentized_deleted }} residual $t_i$ of "
        "observation {{ row }}. {{ test }}",
        names=names,
        row=i,
        test=outlier_test_asked(row is not None, alpha),
    )
    yield from (work_out(deleted, i, 1), work_by(spread, i, 1), work_out(studentized_deleted, i, 2))
    yield from outlier_test(study, i, row is not None, alpha)


def cooks_distance(study: Study, row: Row) -> Iterator[Step]:
    i, rule = suspect(study, row), rules.influence_rule(study)
    yield from residuals_and_leverages(study)
    yield from definitions(study, defined(cooks))
    yield Ask(
        "{{ rule }} Find $D_i$ for observation {{ row }}, give your verdict, and say what it means.",
        rule=rule.words,
        row=i,
    )
    yield work_out(cooks, i, 2)
    yield from rules.apply(study, rule, i)
    yield Say(
        "Leaving this observation out would change the estimates and the fitted values {% if high %}markedly."
        "{% else %}by an amount that is modest beside their sampling error.{% endif %}",
        1,
        "CA",
        high=rules.is_flagged(study, rule, i),
    )


def overall_verdict(outlying: bool, remote: bool, influential: bool) -> Words:
    if influential:
        text = "The fit depends heavily on this one observation. " + INVESTIGATE
    elif outlying:
        text = "It fits badly, and inflates $s$, but does not move the estimates much. " + INVESTIGATE
    elif remote:
        text = "It could have pulled the fit, but it agrees with the other observations. Keep it: it adds precision."
    else:
        text = "It gives no cause for concern, and stays in the fit."
    return Say(text, 1, "CA")


def classify(study: Study, row: int) -> Iterator[Step]:
    """All three verdicts on a row, and what they come to."""
    for rule in (every := rules.all_rules(study)):
        yield from rules.find_limit(rule, table_marks=0)
        yield from rules.apply(study, rule, row, rule.aspect)
    yield overall_verdict(*(rules.is_flagged(study, rule, row) for rule in every))


def classification_asked(study: Study, row: int) -> Words:
    return Say(
        "{{ rules[0] }} {{ rules[1] }} {{ rules[2] }} By these rules, is observation {{ row }} an outlier? Does it "
        "have high leverage? Is it influential? What should be done about it?",
        rules=[rule.words for rule in rules.all_rules(study)],
        row=row,
    )
