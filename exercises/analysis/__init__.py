"""Every number of `betahat solve`, worked exactly and checked by the second judge."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, get_args

from exercises.analysis.check import check
from exercises.analysis.diagnostics import Diagnostics
from exercises.analysis.inference import as_float, f_tail
from exercises.analysis.undefined import reasons
from exercises.errors import InputError, did_you_mean
from exercises.fitting import selection
from exercises.fitting.dataset import Dataset
from exercises.fitting.selection import Method, Stage
from exercises.model import fit
from exercises.model.columns import is_text, model_of, point
from exercises.tables.cells import decimal_text

__all__ = ["Analysis", "analyse"]

_STATISTICS = (
    *("coefficients", "standard_errors", "t_values", "p_values", "critical_t", "confidence_intervals"),
    *("sse", "ssr", "sst", "mse", "msr", "residual_sd", "f_statistic", "f_p_value"),
    *("r_squared", "adjusted_r_squared", "sequential_ss", "press", "durbin_watson"),
    *("fitted", "residuals", "leverage", "standardized_residuals", "studentized_residuals", "deleted_residuals"),
    *("deleted_studentized_residuals", "cooks_distance", "dffits"),
)
_AT_POINT = (
    *("prediction", "point_leverage"),
    *("mean_response_se", "mean_response_interval", "prediction_se", "prediction_interval"),
)


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return None if value is None else as_float(value)


@dataclass(frozen=True)
class Analysis(Diagnostics):
    """Its statistics have the names that `to_json` gives them. Rows are counted in `dataset`, from 1."""

    method: Method | None
    enter: float
    remove: float

    @cached_property
    def stages(self) -> tuple[Stage, ...]:
        """Every comparison that the selection made."""
        if self.method is None or not self.sse:
            return ()
        products = [set(term) for term in model_of(self.dataset).terms]
        return tuple(selection.select(self.fit, self.method, self.enter, self.remove, products))

    @cached_property
    def _moves(self) -> list[tuple[str, Stage]]:
        names = {columns: name for name, columns in selection.terms(self.fit).items()}
        return [(names[stage.chosen.term], stage) for stage in self.stages if stage.moves]

    @property
    def selected(self) -> tuple[str, ...] | None:
        """The terms chosen, in the order that they entered."""
        if self.method is None or not self.sse:
            return None
        inside = list(selection.terms(self.fit)) if self.method == "backward" else []
        for name, stage in self._moves:
            (inside.append if stage.action == "add" else inside.remove)(name)
        return tuple(inside)

    @cached_property
    def undefined(self) -> dict[str, str]:
        """Why, for each statistic that is None or holds one. Several may share a sentence."""
        return reasons(self, (self.method, f"{self.method}_path") if self.method else ())

    @cached_property
    def unconfirmed(self) -> tuple[str, ...]:
        """Exact statistics that the second judge's floating point is too coarse to check, on extreme data."""
        return check(self, self.stages)

    def _selection(self) -> dict[str, Any]:
        if self.selected is None:
            return {f"{self.method}": None, f"{self.method}_path": None}
        path = [
            {"action": stage.action, "variable": name, "f": as_float(f), "p": f_tail(f, *stage.chosen.df)}
            for name, stage in self._moves
            for f in [Fraction(stage.chosen.f)]
        ]
        return {f"{self.method}": list(self.selected), f"{self.method}_path": path}

    def to_json(self) -> dict[str, Any]:
        names: Sequence[str] = _STATISTICS + ("vif",) * (self.fit.k > 1) + _AT_POINT * (self.at is not None)
        found: dict[str, Any] = {
            "formula": self.dataset.model,
            "n": self.fit.n,
            "df": self.fit.df,
            "alpha": self.alpha,
            "terms": [column.name for column in self.fit.columns],
            "sequential_terms": list(selection.terms(self.fit)),
            **{name: _plain(getattr(self, name)) for name in names},
        }
        if self.at is not None:
            found["at"] = {x: text if is_text(self.dataset.data[x]) else float(text) for x, text in self.at.items()}
        if self.method:
            found |= self._selection()
        return found | {"undefined": self.undefined, "unconfirmed": list(self.unconfirmed)}


def _check_options(select: str | None, levels: Mapping[str, float]) -> None:
    if select is not None and select not in get_args(Method):
        raise InputError(f'There is no selection method "{select}". {did_you_mean(select, get_args(Method))}')
    for name, level in levels.items():
        if not 1e-12 <= level < 1:
            raise InputError(f"{name} is {level}, but a significance level lies between 0 and 1. Write 5% as 0.05.")
    if select == "stepwise" and levels["enter"] > levels["remove"]:
        raise InputError("enter is larger than remove, so a term could enter and leave for ever. Raise remove.")


def _point(dataset: Dataset, at: Mapping[str, str]) -> dict[str, str]:
    """With its numbers read as a table's cells are."""
    given = point(dataset, at).items()
    return {x: text if is_text(dataset.data[x]) else decimal_text(text) or text for x, text in given}


def analyse(
    dataset: Dataset,
    at: Mapping[str, str] | None = None,
    select: Method | None = None,
    enter: float = 0.05,
    remove: float = 0.10,
    alpha: float = 0.05,
) -> Analysis:
    """The full model's statistics, with intervals at a new point and a selection of terms if they are asked for."""
    _check_options(select, {"enter": enter, "remove": remove, "alpha": alpha})
    analysis = Analysis(dataset, fit(dataset), alpha, _point(dataset, at) if at else None, select, enter, remove)
    _ = analysis.unconfirmed  # nothing is handed over before the check has run
    return analysis
