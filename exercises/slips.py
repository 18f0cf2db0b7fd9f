"""What students get wrong in a calculation. A slip yields wrong formulas, given the right one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from derive.formulas.coefficients import entry
from derive.formulas.multiple import k
from derive.formulas.simple import MSE, SSE, SSR, SSx, SSxy, SSy, b1, e, n, r, s, x, xbar, y, ybar
from derive.printing import name_of
from derive.term import Abs, Op, Sum, Symbol, Term, operands, sqrt, substitute
from exercises.arithmetic.rounding import rounded
from exercises.forms.subsets import error_df, everything, f_ratio, model_of, t_within
from exercises.working.study import Study

Wrong = Callable[[Study, Term], Iterator[Term]]


@dataclass(frozen=True)
class Slip:
    id: str
    cause: str
    wrong: Wrong


SLIPS: dict[str, list[Slip]] = {}  # by the name of the quantity, without its index or the number of its predictor


def slip(*quantities: str, id: str = "") -> Callable[[Wrong], Wrong]:
    """Its name is its id, unless it is a second way to make another slip."""

    def register(wrong: Wrong) -> Wrong:
        for quantity in quantities:
            SLIPS.setdefault(quantity, []).append(
                Slip(id or wrong.__name__.replace("_", "-"), wrong.__doc__ or "", wrong)
            )
        return wrong

    return register


def slips_for(study: Study, quantity: Term) -> list[Slip]:
    if not isinstance(quantity, Symbol):
        return []
    name = "critical" if quantity.name in study.look_ups else quantity.name.rstrip("'")
    return SLIPS.get(name, []) + SLIPS.get(name.rstrip("0123456789") + "*", [])


def _args(formula: Term, name: str) -> tuple[Term, ...]:
    """The two sides of the formula, if this is its last operation."""
    return formula.args if isinstance(formula, Op) and formula.op == name else ()


def _corrected(formula: Term) -> Iterator[tuple[Term, Term, Term, tuple[Term, Term]]]:
    """The sum of products that the formula corrects, with its two variables and their means."""
    for a, b, means in ((x, x, (xbar, xbar)), (y, y, (ybar, ybar)), (x, y, (xbar, ybar))):
        if (products := Sum(a**2 if a == b else a * b)) in operands(formula):
            yield products, a, b, means


@slip("SSxy")
def correction_without_n(study: Study, right: Term) -> Iterator[Term]:
    """the product of the totals was not divided by the sample size"""
    yield from (products - Sum(a) * Sum(b) for products, a, b, _ in _corrected(right))


@slip("SSxy", id="correction-without-n")
def means_without_n(study: Study, right: Term) -> Iterator[Term]:
    """the product of the means was not multiplied by the sample size"""
    for products, a, b, (mean_a, mean_b) in _corrected(right):
        yield products - (mean_a * mean_b if study.knows(mean_a) else Sum(a) * Sum(b) / n**2)


@slip("SSx", "SSy", id="correction-without-n")
def squared_total_without_n(study: Study, right: Term) -> Iterator[Term]:
    """the square of the total was not divided by the sample size"""
    return correction_without_n(study, right)


@slip("SSx", "SSy", id="correction-without-n")
def squared_mean_without_n(study: Study, right: Term) -> Iterator[Term]:
    """the square of the mean was not multiplied by the sample size"""
    return means_without_n(study, right)


@slip("b1")
def uncentred_slope(study: Study, right: Term) -> Iterator[Term]:
    """raw sums were used for the corrected ones"""
    if SSxy in operands(right):
        yield Sum(x * y) / Sum(x**2)


@slip("b1")
def x_on_y(study: Study, right: Term) -> Iterator[Term]:
    """the predictor was regressed on the response"""
    if SSxy in operands(right):
        yield SSxy / SSy


@slip("b0")
def intercept_sign(study: Study, right: Term) -> Iterator[Term]:
    """the term with the slope was added, not subtracted"""
    if xbar in operands(right):
        yield ybar + b1 * xbar


@slip("SSE")
def early_rounding(study: Study, right: Term) -> Iterator[Term]:
    """the slope was rounded to one decimal first"""
    if SSxy in operands(right) and (slope := rounded(study[b1], 1)).value:
        yield substitute(right, {b1: slope})


@slip("e")
def residual_reversed(study: Study, right: Term) -> Iterator[Term]:
    """observed and fitted values were subtracted the wrong way round"""
    if (sides := _args(right, "-")) and not any(name_of(side).startswith(e.name + "_") for side in sides):
        yield sides[1] - sides[0]


@slip("MSE")
def wrong_error_df(study: Study, right: Term) -> Iterator[Term]:
    """the error sum of squares was divided by the wrong degrees of freedom"""
    if "SSE" in map(name_of, operands(right)):
        yield from (SSE / (n - 1), SSE / n)
        if study.fit.k > 1:
            yield SSE / (n - k)


@slip("MSE")
def s_for_variance(study: Study, right: Term) -> Iterator[Term]:
    """the residual standard error was not squared"""
    if sides := _args(right, "^"):
        yield sides[0]


@slip("se_b1")
def slope_se_root(study: Study, right: Term) -> Iterator[Term]:
    """the square root was left out"""
    if SSx in operands(right):
        yield MSE / SSx


@slip("se_b1", id="slope-se-root")
def root_of_numerator(study: Study, right: Term) -> Iterator[Term]:
    """the root was taken of the numerator only"""
    if SSx in operands(right):
        yield (s if study.knows(s) else sqrt(MSE)) / SSx


@slip("se_b1", id="slope-se-root")
def root_of_denominator(study: Study, right: Term) -> Iterator[Term]:
    """the root was taken of the denominator only"""
    if SSx in operands(right):
        yield MSE / sqrt(SSx)


@slip("r")
def r_without_root(study: Study, right: Term) -> Iterator[Term]:
    """the square root was left out"""
    if SSxy in operands(right):
        yield SSxy / (SSx * SSy)


@slip("r")
def r_loses_sign(study: Study, right: Term) -> Iterator[Term]:
    """the correlation was not given the sign of the slope"""
    if study[r] < 0:
        yield Abs(right)


def _sharing(study: Study, critical: Term) -> int:
    """How many statements share the level, by Bonferroni's method."""
    return study.shared_by.get(name_of(critical), 1)


@slip("critical")
def wrong_tail(study: Study, right: Term) -> Iterator[Term]:
    """the wrong tail area, or the normal table, was used"""
    family, area, df = study.look_ups[name_of(right)]
    if family == "t" and area < 0.25 and _sharing(study, right) == 1:
        is_one_sided = area in (study.course.alpha, 0.1, 0.01)
        other = area / 2 if is_one_sided else area * 2
        yield from (rounded(study.table_value("t", other, *df), 3), rounded(study.table_value("z", area), 3))


@slip("critical")
def level_not_shared(study: Study, right: Term) -> Iterator[Term]:
    """the level was not shared out among the tests or intervals"""
    if (count := _sharing(study, right)) > 1:
        _, area, df = study.look_ups[name_of(right)]
        yield rounded(study.table_value("t", area * count, *df), 3)


@slip("t")
def null_value_ignored(study: Study, right: Term) -> Iterator[Term]:
    """the value under the null hypothesis was not subtracted"""
    if (sides := _args(right, "/")) and (difference := _args(sides[0], "-")):
        yield difference[0] / sides[1]


@slip("se_pred")
def prediction_missing_one(study: Study, right: Term) -> Iterator[Term]:
    """the 1 for the new observation was left out"""
    yield _without_one(right)


def _without_one(node: Term) -> Term:
    if not isinstance(node, Op):
        return node
    if node.op == "+" and name_of(node.args[0]) in ("1", "MSE", "s^2"):
        return node.args[1]
    return Op(node.op, tuple(map(_without_one, node.args)))


@slip("F")
def f_from_sums(study: Study, right: Term) -> Iterator[Term]:
    """sums of squares were used for the mean squares"""
    yield SSR / SSE


@slip("h")
def leverage_missing_mean(study: Study, right: Term) -> Iterator[Term]:
    """the reciprocal of the sample size was left out"""
    if (sides := _args(right, "+")) and sides[0] == 1 / n:
        yield sides[1]


@slip("se_b*")
def coefficient_se_from_c(study: Study, right: Term) -> Iterator[Term]:
    """the entry of the inverse matrix was not multiplied by the error mean square"""
    yield from (sqrt(entry(j, j)) for j in range(study.fit.k + 1) if entry(j, j) in operands(right))


@slip("se_b*", id="coefficient-se-from-c")
def wrong_diagonal_cell(study: Study, right: Term) -> Iterator[Term]:
    """the wrong entry of the inverse matrix was taken: the first belongs to the intercept"""
    for j in range(study.fit.k + 1) if study.fit.design.intercept else ():
        if entry(j, j) in operands(right):
            yield substitute(right, {entry(j, j): entry(abs(j - 1), abs(j - 1))})


PARTIAL_F = ("F_partial", "F_in*", "F_out*", "F_stay*")


@slip(*PARTIAL_F)
def partial_f_denominator(study: Study, right: Term) -> Iterator[Term]:
    """the divisor was the mean square of the smaller model"""
    if len(operands(right)) == 2:
        reduced = operands(right)[0]
        yield _args(right, "/")[0] / (reduced / error_df(study, model_of(study, reduced)))


@slip(*PARTIAL_F, id="partial-f-denominator")
def extra_sum_undivided(study: Study, right: Term) -> Iterator[Term]:
    """the extra sum of squares was not divided by the number of slopes tested"""
    if (sides := _args(right, "/")) and (average := _args(sides[0], "/")):
        yield average[0] / sides[1]


@slip("F_out*")
def backward_drops_all(study: Study, right: Term) -> Iterator[Term]:
    """the predictor was tested in the full model, with no refit after a removal"""
    full, (first, *larger) = everything(study), (model_of(study, operand) for operand in operands(right))
    if not larger:  # from a t ratio, whose name begins with its predictor
        yield t_within(study, first[0], full) ** 2
    elif larger[0] != full:
        yield f_ratio(study, tuple(j for j in full if j in first or j not in larger[0]), full)
