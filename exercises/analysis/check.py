"""Every statistic of an analysis, worked again from the second judge's QR, and compared."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from scipy import special

from exercises.analysis.diagnostics import Diagnostics
from exercises.analysis.inference import as_float
from exercises.errors import VerificationError
from exercises.fitting.judge import EPSILON, Judge
from exercises.fitting.selection import Stage, terms

# A statistic's name, the judge's value, the size that its error is measured against, and the error allowed on that.
Claim: TypeAlias = tuple[str, Any, Any, Any]
_BLIND = 0.01  # a judge who must allow more than this confirms nothing


def _floats(value: Any) -> Any:
    """None becomes nan."""
    if isinstance(value, tuple):
        return np.array([_floats(item) for item in value], dtype=float)
    return np.nan if value is None else as_float(value)


def _tail(f: Any, top: Any, bottom: Any) -> Any:
    """The F distribution's upper tail, by way of the beta function."""
    return special.betainc(np.divide(bottom, 2), np.divide(top, 2), bottom / (bottom + top * f))


class _Check:
    def __init__(self, found: Diagnostics, stages: Sequence[Stage]) -> None:
        self.found, self.stages = found, stages
        self.judge = judge = Judge(found.fit.design)
        # Rounding disturbs X by `slack`, and so the residuals by `slack` of y's length, which is `loose` of theirs.
        self.slack = max(1e-10, 100 * EPSILON * judge.condition)
        self.length = judge.length + np.sqrt(float(found.noise) * judge.yty) / self.slack
        self.mse = np.float64(judge.sse) / judge.df
        self.loose = max(self.slack, max(1e-13, 20 * EPSILON * judge.condition) * self.length / np.sqrt(judge.sse))
        self.s = np.sqrt(self.mse)

    def sums(self) -> Iterator[Claim]:
        judge, size = self.judge, self.length**2
        f = np.float64(judge.ssr) / judge.k / self.mse
        sse_size, allowed = (judge.sse, self.loose) if self.found.sse else (size, self.slack)
        yield "sse", judge.sse, sse_size, allowed
        yield "ssr", judge.ssr, size, self.slack
        yield "sst", judge.sst, size, self.slack
        yield "msr", np.float64(judge.ssr) / judge.k, size, self.slack
        yield "mse", self.mse, sse_size / max(judge.df, 1), allowed
        yield "residual_sd", self.s, *self.in_units_of_s(1)
        yield "r_squared", 1 - np.float64(judge.sse) / judge.sst, 1, self.slack
        yield "adjusted_r_squared", 1 - self.mse * (judge.k + judge.df) / judge.sst, judge.n, self.slack
        yield "f_statistic", f, 1 + f, self.loose
        ends = [0, *(columns[-1] for columns in terms(judge).values())]
        yield "sequential_ss", -np.diff([judge.sse_using(range(1, end + 1)) for end in ends]), size, self.slack
        auxiliaries = map(judge.explaining, range(1, judge.k + 1))
        vif = np.array([np.float64(other.sst) / other.sse for other in auxiliaries])
        yield "vif", vif, vif, self.slack

    def in_units_of_s(self, spread: Any) -> tuple[Any, Any]:
        return (self.s * spread, self.loose) if self.found.sse else (self.length * spread, self.slack)

    def estimate(self, names: tuple[str, str, str], value: Any, spread: Any) -> Iterator[Claim]:
        """A linear function of y with variance σ² × spread², its standard error and its interval."""
        t, size = _floats(self.found.critical_t), np.abs(value) + self.length * spread
        yield names[0], value, size, self.slack
        yield names[1], self.s * spread, *self.in_units_of_s(spread)
        ends = [value - t * self.s * spread, value + t * self.s * spread]
        yield names[2], np.stack(ends, axis=-1), np.stack([size * (1 + t)] * 2, axis=-1), self.slack

    def estimates(self) -> Iterator[Claim]:
        judge, found, spread = self.judge, self.found, np.sqrt(np.diag(self.judge.C))
        yield from self.estimate(("coefficients", "standard_errors", "confidence_intervals"), judge.b, spread)
        t = judge.b / (self.s * spread)
        yield "t_values", t, np.abs(t) + np.sqrt(judge.df), self.loose
        if found.point is not None:
            value, h = judge.predict(found.point), judge.leverage(found.point)
            yield "point_leverage", h, h, self.slack
            yield from self.estimate(("prediction", "mean_response_se", "mean_response_interval"), value, np.sqrt(h))
            yield from self.estimate(("prediction", "prediction_se", "prediction_interval"), value, np.sqrt(1 + h))

    def tails(self) -> Iterator[Claim]:
        """From the exact statistics, which have their own checks, as a far tail magnifies any error."""
        found, judge = self.found, self.judge
        for name, p in (
            ("p_values", _tail(_floats(found.t_values) ** 2, 1, judge.df)),
            ("f_p_value", _tail(_floats(found.f_statistic), judge.k, judge.df)),
        ):
            yield name, p, p + 1e-280, 1e-5
        t = np.sqrt(judge.df * (1 / special.betaincinv(judge.df / 2, 0.5, found.alpha) - 1))
        yield "critical_t", t, 1 + t, 1e-6

    def rows(self) -> Iterator[Claim]:
        judge, e, h, root_df = self.judge, self.judge.e, self.judge.h, np.sqrt(self.judge.df)
        yield "fitted", judge.fitted, np.abs(judge.y) + self.length, self.slack
        yield "residuals", e, self.length, self.slack
        yield "leverage", h, 1, self.slack
        yield "standardized_residuals", e / self.s, root_df, self.loose
        yield "durbin_watson", np.sum(np.diff(e) ** 2) / judge.sse, 4, self.loose
        rest = np.abs(1 - h)
        deleted, r = e / rest, e / self.s / np.sqrt(rest)
        yield "deleted_residuals", deleted, np.abs(deleted) + self.length, self.slack / rest
        press = np.sum(deleted**2)
        yield "press", press, press + self.length * np.sqrt(press) + self.slack * self.length**2, self.slack / min(rest)
        yield "studentized_residuals", r, root_df, self.loose / rest
        yield (
            "cooks_distance",
            deleted**2 * h / (judge.p * self.mse),
            judge.df * (h + self.slack) / rest,
            self.loose / rest,
        )
        left = np.abs(judge.df - r**2)
        t, loose = r * np.sqrt((judge.df - 1) / left), self.loose / rest * judge.df / left
        yield "deleted_studentized_residuals", t, np.abs(t) + root_df, loose
        yield "dffits", t * np.sqrt(h / rest), (np.abs(t) + root_df) * np.sqrt((h + self.slack) / rest), loose

    def selection(self) -> Iterator[tuple[Any, Claim]]:
        """Each candidate's F and p, rather than the path, which rounding could turn at a tie."""
        for candidate in (candidate for stage in self.stages for candidate in stage.candidates):
            reduced, full = map(self.judge.sse_using, (candidate.reduced, candidate.full))
            top, df = len(candidate.term), self.judge.df + self.judge.k - len(candidate.full)
            f, p = np.float64(reduced - full) / top / (full / df), _tail(as_float(Fraction(candidate.f)), top, df)
            yield candidate.f, ("selection", f, abs(f) + df, self.loose)
            yield candidate.p, ("selection", p, p + 1e-280, 1e-5)

    def claims(self) -> Iterator[tuple[Any, Claim]]:
        for claim in (*self.sums(), *self.estimates(), *self.tails(), *self.rows()):
            yield getattr(self.found, claim[0]), claim
        yield from self.selection()


def _confirms(exact: Any, claim: Claim) -> bool:
    """Whether the judge could check every value that is defined. It raises if one is wrong."""
    name, *parts = claim
    values, judged, size, allowed = np.broadcast_arrays(*map(np.atleast_1d, (_floats(exact), *parts)))
    defined, sharp = ~np.isnan(values), np.isfinite(judged) & (allowed < _BLIND)
    wrong = defined & sharp & (np.abs(values - judged) > size * allowed)
    if wrong.any():
        raise VerificationError(
            f"The two judges disagree on {name}: {values[wrong][0]:.12g} by exact arithmetic, and "
            f"{judged[wrong][0]:.12g} by QR. Nothing was written. Please report this, with the data."
        )
    return bool(np.all(sharp[defined]))


def check(found: Diagnostics, stages: Sequence[Stage]) -> tuple[str, ...]:
    """The statistics that floating point is too coarse to confirm. It raises VerificationError on any wrong one."""
    with np.errstate(all="ignore"):  # what is undefined comes out as nan or inf, and is passed over
        unsure = [claim[0] for exact, claim in _Check(found, stages).claims() if not _confirms(exact, claim)]
    return tuple(dict.fromkeys(unsure))
