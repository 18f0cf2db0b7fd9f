"""How a course writes its symbols."""

from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Notation:
    symbols: tuple[tuple[str, str], ...] = ()  # a symbol's name, and its LaTeX where that is not the default
    variance: str = "V"
    transpose: str = "'"  # or "T"
    decimal_mark: str = "."
    cumulative: bool = False  # a critical value is named by the area to its left
    shortcut: str = "totals"  # Σx² - (Σx)²/n; or "means", Σx² - n x̄²

    @cached_property
    def spelling(self) -> dict[str, str]:
        return dict(self.symbols)


DEFAULT = Notation()
_CORRECTED_SUMS = (("SSx", "S_{xx}"), ("SSy", "S_{yy}"), ("SSxy", "S_{xy}"))
NOTATIONS = {
    "default": DEFAULT,
    "kutner": Notation(
        (*((f"b{j}", f"b_{j}") for j in range(10)), ("b", r"\mathbf{b}"), ("SST", r"\mathit{SSTO}")),
        cumulative=True,
    ),
    "montgomery": Notation(
        (
            *_CORRECTED_SUMS,
            *(("SST", "SS_T"), ("SSR", "SS_R"), ("SSE", r"SS_{\mathrm{Res}}")),
            *(("MSR", "MS_R"), ("MSE", r"MS_{\mathrm{Res}}")),
        ),
        variance="Var",
    ),
    "hayter": Notation(
        (("SSx", "S_{XX}"), ("SSy", "S_{YY}"), ("SSxy", "S_{XY}"), ("s", r"\hat\sigma")),
        variance="Var",
        shortcut="means",
    ),
}
