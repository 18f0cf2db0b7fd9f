"""The main results as tables: the whole of what a terminal shows, and the end of the worked solution."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from derive.evaluate import EXACT
from exercises.analysis import Analysis
from exercises.arithmetic.rounding import leading_zeros, rounded
from exercises.course import Course
from exercises.solving import Problem
from exercises.solving.sums import BY_ROW
from render import document as doc

Number = Fraction | float | None
UNDEFINED = "undefined"


def digits(value: Number, course: Course) -> str:
    """With a power of ten where there would be too many zeros to count by eye."""
    if value is None:
        return UNDEFINED
    power = -leading_zeros(exact := Fraction(value)) - 1
    in_full = -9 < power < 24
    text = course.rounding(exact).text if in_full else f"{course.rounding(exact / Fraction(10) ** power).text}e{power}"
    return text.replace("-", "−").replace(".", course.decimal_mark)


def p_digits(p: float | None, course: Course) -> str:
    text = UNDEFINED if p is None else "< 0.0001" if p < 1e-4 else rounded(Fraction(p), 4, pad=True).text
    return text.replace(".", course.decimal_mark)


def table(head: Sequence[str | doc.Math], rows: Sequence[Sequence[str]], caption: str = "") -> doc.Table:
    body = tuple(tuple((cell,) for cell in row) for row in rows)
    return doc.Table(
        tuple((cell,) for cell in head), body, "l" + "r" * (len(head) - 1), caption=(caption,) * bool(caption)
    )


def coefficients(found: Analysis, course: Course) -> doc.Table:
    columns = zip(found.coefficients, found.standard_errors, found.t_values, found.confidence_intervals, strict=True)
    rows = [
        [
            column.name,
            *(digits(it, course) for it in (b, se, t)),
            p_digits(p, course),
            *(digits(it, course) for it in limits),
        ]
        for column, p, (b, se, t, limits) in zip(found.fit.columns, found.p_values, columns, strict=True)
    ]
    level = digits(100 * (1 - Fraction(str(found.alpha))), course)
    return table(["Term", "Estimate", "SE", "t", "p", f"Lower {level}%", f"Upper {level}%"], rows)


def _fit(found: Analysis, course: Course) -> Iterator[str]:
    shown = partial(digits, course=course)
    fit, uncentred = found.fit, " (uncentred)" * (not found.fit.design.intercept)
    yield f"SSE = {shown(found.sse)}; MSE = {shown(found.mse)}; s = {shown(found.residual_sd)}, on {fit.df} df."
    yield f"R²{uncentred} = {shown(found.r_squared)}; adjusted R² = {shown(found.adjusted_r_squared)}."
    p = p_digits(found.f_p_value, course)
    yield f"F = {shown(found.f_statistic)} on {fit.k} and {fit.df} df; p {p if p[0] == '<' else '= ' + p}."
    if found.unconfirmed:
        names = ", ".join(name.replace("_", " ") for name in found.unconfirmed)
        yield f"These are exact, but the data are too extreme for floating point to confirm them: {names}."
    if found.selected is not None:
        yield f"{str(found.method).capitalize()} selection chooses {', '.join(found.selected) or 'no predictor'}."


def _at_point(problem: Problem) -> Iterator[str]:
    found, shown = problem.analysis, partial(digits, course=problem.course)
    if found.at is None:
        return
    mean, new = (" to ".join(map(shown, it)) for it in (found.mean_response_interval, found.prediction_interval))
    at = ", ".join(f"{name} = {text}" for name, text in found.at.items())
    yield f"At {at} the fit is {shown(found.prediction)}: the mean lies from {mean}, and a new value from {new}."
    if not problem.from_sums and (found.point_leverage or 0) > max(found.fit.h):
        yield "That point lies beyond the data, so this is an extrapolation and the model may not hold there."
    logs = [it for it in (found.prediction, *found.prediction_interval) if it is not None and abs(it) < 100]
    if found.fit.design.response.name.startswith("log(") and len(logs) == 3:
        centre, low, high = (shown(EXACT["exp"](it)) for it in logs)
        yield f"On the original scale the median there is {centre}, and a new value lies from {low} to {high}."


def reasons(problem: Problem) -> list[str]:
    """Why whatever is undefined is so."""
    found = problem.analysis
    whys = (why for name, why in found.undefined.items() if not (problem.from_sums and name in BY_ROW))
    return list(dict.fromkeys(whys))


def results(problem: Problem) -> Iterator[doc.Block]:
    yield coefficients(problem.analysis, problem.course)
    yield from (
        doc.Paragraph((line,))
        for line in (*_fit(problem.analysis, problem.course), *_at_point(problem), *reasons(problem))
    )


def summary(problem: Problem) -> doc.Document:
    found = problem.analysis
    return doc.Document(f"{found.dataset.model}, on {found.fit.n} observations", tuple(results(problem)))
