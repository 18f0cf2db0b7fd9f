"""How a course writes its symbols."""

from dataclasses import dataclass
from functools import cached_property

from derive import formulas
from derive.formulas import simple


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

    @cached_property
    def _within(self) -> dict[str, str]:
        """The default LaTeX of each symbol that this notation changes, as it stands inside others: se(β̂1), SSE(i)."""
        usual = {name: symbol.tex for name, symbol in formulas.symbols(simple).items() if "\\" in symbol.tex}
        found = {usual[name]: tex for name, tex in self.symbols if name in usual}
        for j in range(10):
            if tex := self.spelling.get(f"b{j}"):
                found |= dict.fromkeys((rf"\hat\beta_{j}", rf"\hat\beta_{{{j}}}"), tex)
        if self.spelling.get("b1", "").endswith("_1"):
            found[r"\hat\beta_j"] = self.spelling["b1"][:-1] + "j"
        return found

    def tex(self, name: str, default: str) -> str:
        if name in self.spelling:
            return self.spelling[name]
        for usual, own in self._within.items():
            default = default.replace(usual, f"{{{own}}}" if default.partition(usual)[2][:1] in ("_", "^") else own)
        return default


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
