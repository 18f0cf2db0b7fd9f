"""Why a statistic has no value, in a sentence that a memo can print."""

from collections.abc import Iterator, Sequence

from exercises.analysis.diagnostics import Diagnostics

_TESTS = ("t_values", "p_values", "f_statistic", "f_p_value")
_DELETED = ("deleted_studentized_residuals", "dffits")
_SCALED = ("studentized_residuals", "cooks_distance", *_DELETED)
_OF_RESIDUALS = ("standardized_residuals", "durbin_watson", *_SCALED)
_OF_MSE = ("mse", "residual_sd", "adjusted_r_squared", "standard_errors", "critical_t", "confidence_intervals")
_AT_POINT = ("mean_response_se", "prediction_se", "mean_response_interval", "prediction_interval")


def _rows(rows: Sequence[int]) -> str:
    names = [*map(str, rows[:8]), *[f"{len(rows) - 8} more"] * (len(rows) > 8)]
    return f"row {names[0]}" if len(rows) == 1 else f"each of rows {', '.join(names[:-1])} and {names[-1]}"


def _causes(found: Diagnostics, method: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    """The deepest cause first."""
    fit = found.fit
    if not found.sst:
        yield ("r_squared", "adjusted_r_squared"), "The response does not vary, so SST = 0 and R² is undefined."
    if not fit.k:
        yield ("msr", "f_statistic", "f_p_value"), "The model has no predictor, so there is no F test."
    if not fit.df:
        yield (
            (*_OF_MSE, *_TESTS, *_OF_RESIDUALS, "deleted_residuals", "press", *method)
            + _AT_POINT * (found.at is not None),
            "There are as many coefficients as observations, which leaves no degrees of freedom for error, "
            "so MSE and every test, interval and scaled residual are undefined.",
        )
    if not found.sse:
        yield (
            (*_TESTS, *_OF_RESIDUALS, *method),
            "The fit is perfect, so SSE = 0 and all that divides by it is undefined: "
            "t, F, their p-values, the scaled residuals and Cook's distance.",
        )
    if forced := [i for i, h in enumerate(found.leverage, 1) if h == 1]:
        yield (
            (*_SCALED, "deleted_residuals", "press"),
            f"In {_rows(forced)} the leverage is 1: the fit passes through that point whatever its response, "
            "so its scaled residuals and Cook's distance, which divide by 1 − h, are undefined, and so is PRESS.",
        )
    if fit.df == 1:
        yield (
            _DELETED,
            "Leaving out any row leaves no degrees of freedom for error, "
            "so the studentized deleted residuals and DFFITS are undefined.",
        )


def reasons(found: Diagnostics, method: tuple[str, ...]) -> dict[str, str]:
    """By the name of each statistic that is None, or holds one. `method` names those of a selection."""
    why: dict[str, str] = {}
    for names, sentence in _causes(found, method):
        why = dict.fromkeys(names, sentence) | why
    pairs = enumerate(zip(found.studentized_residuals, found.deleted_studentized_residuals, strict=True), 1)
    if found.fit.df > 1 and (lone := [i for i, (r, t) in pairs if r is not None and t is None]):
        sentence = (
            f"Without {_rows(lone)} the other points fit perfectly, "
            "so its studentized deleted residual and DFFITS are infinite."
        )
        why |= {name: f"{why.get(name, '')} {sentence}".strip() for name in _DELETED}
    return why
