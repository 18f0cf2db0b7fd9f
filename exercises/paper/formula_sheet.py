"""The formulas of the chapters that a paper calculates in, less those that it asks students to derive."""

from collections.abc import Iterator

from derive.formulas import diagnostics, multiple, simple
from derive.formulas.multiple import X, Y, b, k
from derive.formulas.simple import MSE, SSE, n, s
from derive.printing import latex, name_of
from derive.term import Eq, Op, Quantity, Symbol, sqrt
from exercises import catalogue
from exercises.course import Course
from exercises.paper.own_words import inlines
from exercises.paper.question import WorkedQuestion
from exercises.paper.schema import Prove
from exercises.paper.variants import Variant
from exercises.writing.typesetter import spelling_for
from render import document as doc


def _defined(*quantities: Quantity) -> list[Op]:
    return [Eq(quantity, quantity.definition) for quantity in quantities]


def _sections(course: Course, one_predictor: bool) -> Iterator[tuple[str, set[int], list[Op]]]:
    """Each with the chapters that need it."""
    by_totals = [simple.ssx_shortcut, simple.ssy_shortcut, simple.ssxy_shortcut]
    by_means = [simple.ssx_from_mean, simple.ssy_from_mean, simple.ssxy_from_means]
    line = [
        *(by_means if course.spelling.shortcut == "means" else by_totals),
        *_defined(simple.b1, simple.b0, simple.r),
        *(simple.sse_shortcut, simple.ssr_shortcut, Eq(MSE, s**2, MSE.definition)),
        *_defined(simple.se_b1, simple.t_b1, simple.se_b0, simple.se_mean, simple.se_pred, simple.t_r),
    ]
    yield "The straight line", {1, 2}, line
    x0, se_bj = Symbol("x0", r"\mathbf{x}_0"), Symbol("se_bj", r"\operatorname{se}(\hat\beta_j)")
    matrices = [
        *_defined(multiple.C, b),
        *(Eq(SSE, Y.T * Y - b.T * X.T * Y), multiple.sst_shortcut, *_defined(multiple.MSE, multiple.R2_adj)),
        *(Eq(se_bj, sqrt(MSE * Symbol("Cjj", "C_{jj}"))), Eq(Symbol("t", "t"), Symbol("bj", r"\hat\beta_j") / se_bj)),
        Eq(multiple.h.at(0), x0.T * multiple.C * x0),
        *_defined(multiple.se_mean, multiple.se_pred),
    ]
    yield "Several predictors: $k$ of them, and $p = k + 1$ coefficients", {3, 4, 5}, matrices
    reduced, full = (
        Symbol(f"SSE_{it}", latex(SSE, course.spelling).join("{}") + rf"(\text{{{it}}})") for it in ("reduced", "full")
    )
    partial_f = Eq(
        Symbol("F_partial", r"F_{\text{partial}}"), (reduced - full) / Symbol("q", "q") / (full / (n - k - 1))
    )
    ratios = _defined(multiple.R2, simple.MSR if one_predictor else multiple.MSR, multiple.F)
    yield "Analysis of variance", {1, 3, 5}, [simple.anova_partition, *ratios]
    yield "A reduced model, with $q$ terms fewer", {3, 5}, [partial_f]
    yield "Leverage with one predictor", {2}, _defined(simple.h)
    scaled = (diagnostics.standardized, diagnostics.studentized, diagnostics.deleted, diagnostics.deleted_sse)
    yield (
        "Residuals and influence, with $p$ coefficients",
        {2, 4},
        _defined(*scaled, diagnostics.deleted_s, diagnostics.studentized_deleted, diagnostics.cooks),
    )


def _derived(variant: Variant) -> set[str]:
    asked = [question.prove for question in variant.paper.questions if isinstance(question, Prove)]
    if not asked:
        return set()
    from exercises.proofs import gives_away

    return set().union(*map(gives_away, asked))


def formula_sheet(variant: Variant) -> tuple[doc.Block, ...]:
    course, derived = variant.paper.course, _derived(variant)
    worked = [part for it in variant.questions if isinstance(it, WorkedQuestion) for part in it.parts if part.answers]
    chapters = {catalogue.find_part(part.id, "").chapter for part in worked}
    one_predictor = chapters <= {1, 2}
    spelling = spelling_for(course.spelling, one_predictor)
    blocks: list[doc.Block] = []
    for title, needed_by, formulas in _sections(course, one_predictor):
        kept = tuple(
            doc.Math(latex(it, spelling)) for it in formulas if name_of(it.args[0]).removesuffix("_i") not in derived
        )
        blocks += [doc.Heading(inlines(title), 2), doc.Display(kept)] if kept and chapters & needed_by else []
    return (doc.Heading(("Formula sheet",)), *blocks) if blocks else ()
