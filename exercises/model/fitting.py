"""The fit of a data set, or the reason that it has none."""

from fractions import Fraction
from math import log10

from exercises import limits
from exercises.errors import InputError
from exercises.fitting.dataset import Dataset, Design
from exercises.fitting.fit import Collinear, Fit
from exercises.model.columns import design, model_of


def _combination(fit: Fit) -> str:
    """The right side of an exact fit, as in x1 + 2*x2 - 3."""
    size = max(map(abs, fit.design.response.values))
    terms = [
        (b, column.name)
        for b, column in zip(fit.b, fit.columns, strict=True)
        if abs(b) * max(map(abs, column.values)) > size * Fraction(1, 10**30)
    ]
    text = ""
    for b, name in sorted(terms, key=lambda term: term[1] == "(Intercept)"):
        number = f"{float(abs(b)):.10g}"
        term = number if name == "(Intercept)" else name if number == "1" else f"{number}*{name}"
        text += f" - {term}" if b < 0 else f" + {term}"
    return text[3:] if text.startswith(" +") else f"-{text[3:]}"


def _dependency(whole: Design, j: int) -> str:
    """Why predictor j adds nothing to those before it."""
    column = whole.predictors[j - 1]
    if len(set(column.values)) == 1 and (whole.intercept or not column.values[0]):
        return (
            f'"{column.name}" is {float(column.values[0]):.15g} in every row, so its effect cannot be estimated. '
            "Take it out of the model, or add rows where it differs."
        )
    combination = _combination(Fit(Design(column, whole.predictors[: j - 1], whole.intercept)))
    return (
        f"The predictors are collinear: {column.name} = {combination} in every row, so their effects cannot be told "
        f'apart. Take "{column.term or column.name}" out of the model.'
    )


def fit(dataset: Dataset) -> Fit:
    whole = design(dataset)
    n, p = len(whole.response.values), len(whole.predictors) + whole.intercept
    if n < p:
        raise InputError(
            f'The model "{dataset.model}" needs a row for each coefficient, {p} in all, and the data have {n}. '
            "Add rows or use fewer predictors."
        )
    bits = sum(max(map(abs, column.integers)).bit_length() for column in whole.predictors)
    limits.ROW_DIGITS.check(round(bits * log10(2)), "The model")
    try:
        found = Fit(whole)
    except Collinear as error:
        raise InputError(_dependency(whole, error.column + 1 - whole.intercept)) from None
    # Rounded to 50 digits, log(x) and log(x^2) are only all but collinear.
    noise = model_of(dataset).noise
    if noise and (lost := [j for j in range(p) if found.C[j][j] * found.xtx[j][j] * noise > 1]):
        raise InputError(_dependency(whole, lost[-1] + 1 - whole.intercept))
    return found
