"""What a letter means. The rest of its line says which model it is of, and whether y is a vector or one response."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise

from derive.formulas import matrix, multiple, origin, simple, symbols
from derive.formulas.simple import SSx, n, x, xbar
from derive.models import pi
from derive.notation import Notation
from derive.reader.characters import BAR, HAT, TILDE
from derive.reader.choices import Choices
from derive.reader.tokens import Letter, Token, tokens_of
from derive.spelling import ACCENTS, GREEK
from derive.structure import Arbitrary, identity
from derive.term import Index, Quantity, Sum, Symbol, Term, define, exp, sqrt

UNSIZED = ("?", "?")
OWN = "own "  # begins the name of each letter that is the student's and not the course's
weights = define("c", "c", (x - xbar) / SSx, "i")
_MEAN_RESPONSE = define("mu", r"\mu", simple.beta0 + simple.beta1 * x, "i")


def _spellings(table: Mapping[str, str]) -> dict[str, str]:
    marks = str.maketrans({"^": HAT, "-": BAR, "~": TILDE})
    return {spelling.translate(marks): name for name, spellings in table.items() for spelling in spellings.split()}


# A spelling is a stem, its accents (^ - ~) and its subscript in lower case.
_NUMBERS = _spellings(
    {
        "n": "n N",
        "k": "k",
        "p": "p",
        "sigma": "σ σε",
        "xbar": "x- X- x-n",
        "ybar": "y- Y- y-n",
        "Q": "Q",
        "r": "r rxy ryx",
    }
    | {"beta0": "β0 βo α", "beta1": "β1 β", "b0": "β^0 β^o b0 bo b^0 B^0 α^ a a^", "b1": "β^1 b1 b^1 B^1 b b^"}
    | {"SSx": "SSx SSxx Sxx", "SSy": "SSy SSyy Syy", "SSxy": "SSxy SSyx Sxy Syx", "sx": "sx Sx", "sy": "sy Sy"}
    | {"SST": "SSt SSto SStot SStotal TSS", "SSR": "SSr SSreg SSregr SSregression SSmodel"}
    | {"SSE": "SSe SSres SSresid SSresidual SSresiduals SSerr SSerror", "s": "s se S Se"}
    | {"MSR": "MSr MSreg MSregression MSmodel", "MSE": "MSe MSres MSresid MSresidual MSerr MSerror"}
    | {"dfE": "φe", "dfR": "φr", "dfT": "φt", "F": "F F0 F~", "t_b1": "t t0 t~ T"}
)
_ROWS = _spellings({"x": "x X", "y": "y Y", "yhat": "y^ Y^ μ^", "e": "e e^ ε^ u^", "eps": "ε", "h": "h H"})
_SQUARES = _spellings({"R2": "R", "R2_adj": "Radj R-", "sigma_ml": "σ~ σ^ml σ^mle σml σmle"})  # known by their squares
_DIAGNOSTICS = _spellings(
    {"b_del": "b(i) β^(i)", "yhat_del": "y^(i) y^i(i) Y^(i) Y^i(i)", "SSE_del": "SSe(i)", "s_del": "s(i)"}
    | {"r": "ri", "t": "ti", "cook": "Di"}
)
_MATRICES: Mapping[str, Symbol] = {
    spelling: symbol
    for symbol, spellings in (
        (multiple.X, ["X"]),
        (multiple.Y, ["y", "Y"]),
        (multiple.beta, ["β"]),
        (multiple.b, ["b", "β" + HAT, "b" + HAT, "B" + HAT, f"β{HAT}ols"]),
        (multiple.H, ["H", "P", "Px"]),
        (multiple.C, ["C"]),
        (matrix.fitted, ["y" + HAT, "Y" + HAT]),
        (matrix.residuals, ["e", "e" + HAT, "ε" + HAT, "u" + HAT]),
        (matrix.errors, ["ε"]),
        (matrix.J, ["J", "Jn"]),
        (matrix.M, ["M", "Mx"]),
        (matrix.Q, ["Q"]),
        (matrix.I, ["In"]),
        (matrix.I_p, ["Ip", "Ik+1"]),
        (identity("?"), ["I"]),
    )
    for spelling in spellings
}
_MATRIX_FUNCTIONS = ("tr", "Tr", "trace", "Trace", "det", "inv", "solve", "transpose", "rank", "‖")
_CONSTANTS = "abcdgklmqwαγθλμABDKL"  # the letters that stand for something fixed, by custom
_TEX = {sign: f"\\{name} " for name, sign in (GREEK | ACCENTS).items()}


def is_free(symbol: Symbol) -> bool:
    """Whether it is a letter of the student's that has no definition."""
    return symbol.name.startswith(OWN) and not isinstance(symbol, Quantity)


def spelling(letter: Letter) -> str:
    stem = letter.stem.upper() if len(letter.stem) > 1 else letter.stem
    return stem + letter.accents + letter.subscript.lower()


def split(letter: Letter) -> tuple[Letter, Index]:
    """The letter without its row, and that row. 0 is the new point."""
    row = letter.subscript
    if re.fullmatch(r"([ijklm])\1?", row):
        return replace(letter, subscript="", bold=False), row[0]
    if letter.stem in "xXyYeεh" and (row in ("h", "new", "p", "n+1", "o") or (row.isdigit() and len(row) == 1)):
        return replace(letter, subscript="", bold=False), int(row) if row.isdigit() else 0
    return replace(letter, bold=False), None


def tex_of(letter: Letter) -> str:
    tex = _TEX.get(letter.stem, letter.stem).strip()
    for accent in letter.accents:
        tex = f"{_TEX[accent].strip()}{{{tex}}}"
    subscript = "".join(_TEX.get(sign, sign) for sign in letter.subscript if sign.isalnum() or sign in "(),+-")
    return f"{tex}_{{{subscript}}}" if subscript else tex


@lru_cache(maxsize=8)
def _course(notation: Notation) -> dict[str, str]:
    """A course's own spellings."""
    written = ((name, tokens_of(tex)) for name, tex in notation.symbols)
    return {spelling(tokens[0].letter): name for name, tokens in written if [t.kind for t in tokens] == ["LETTER"]}


@dataclass(frozen=True)
class Vocabulary:
    tokens: tuple[Token, ...]  # all of the line, and of the chain that it continues
    own: Mapping[Letter, Symbol]
    notation: Notation
    general_so_far: bool | None  # earlier lines were of the general model
    of_likelihood: bool  # or about the likelihood

    def own_symbol(self, letter: Letter) -> Symbol | None:
        key, row = split(letter)
        if (exact := self.own.get(replace(letter, bold=False))) is not None:
            return exact
        found = self.own.get(key)
        return found.at(row) if found is not None and found.index is not None else None

    @cached_property
    def own_symbols(self) -> list[Symbol]:
        return [symbol for token in self.tokens if (symbol := self.own_symbol(token.letter)) is not None]

    @cached_property
    def has_likelihood(self) -> bool:
        return self.of_likelihood or self.has("π") or (self.has("∂", "d", "ln", "log") and self.has("σ"))

    @cached_property
    def written(self) -> frozenset[str]:
        """Each spelling, with its row and without, and each function and sign."""
        letters = [token.letter for token in self.tokens if token.kind == "LETTER"]
        signs = (
            token.text[0] if token.text[0] == "Σ" else token.text for token in self.tokens if token.kind != "LETTER"
        )
        return frozenset([*map(spelling, letters), *(spelling(split(letter)[0]) for letter in letters), *signs])

    def has(self, *spellings: str) -> bool:
        return not self.written.isdisjoint(spellings)

    @cached_property
    def has_moments(self) -> bool:
        return self.has("E", "V", "Var", "var", "VAR", "Cov", "cov", "COV", "sd", "SD", "bias", "Bias", "∼")

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(_NUMBERS.get(written, "") for written in self.written - {"b", "β", "a"})

    @cached_property
    def is_straight(self) -> bool:
        """Whether it names something that only the straight line has."""
        own_line = not self.general_so_far and any(isinstance(symbol, Quantity) for symbol in self.own_symbols)
        return own_line or bool(self.names & {"xbar", "SSx", "SSxy", "b0", "b1", "beta0", "beta1", "sx"})

    @cached_property
    def has_matrices(self) -> bool:
        bare = {spelling(t.letter) for t in self.tokens if t.kind == "LETTER" and not self.own_symbol(t.letter)}
        shaped = any(symbol.shape for symbol in self.own_symbols) or self.has("b(i)", f"β{HAT}(i)")
        if shaped or self.has("'", *_MATRIX_FUNCTIONS) or any(token.letter.bold for token in self.tokens):
            return True
        if bare & {"H", "H1", "I", "In", "Ip", "J", "M", "P"} or (self.has("[") and self.has(";")):
            return True
        rows = any(split(token.letter)[1] is not None for token in self.tokens)
        scalar = self.is_straight or self.has("Σ", "x", "a", "α", "α" + HAT) or rows
        vectors = {"X", "β", "β" + HAT, "C"} | ({"b", "e", "y", "Y", "ε"} if self.general_so_far else set())
        vectors -= {"β", "β" + HAT} if self.general_so_far is False else set()
        return not scalar and not self.has_random_x and bool(bare & vectors)

    @cached_property
    def is_general(self) -> bool:
        if self.has_matrices or self.is_straight or self.has("x"):
            return self.has_matrices
        sizes = any(token.letter in (Letter("k"), Letter("p")) for token in self.tokens if token.letter not in self.own)
        return bool(self.general_so_far) or sizes or self.has_deletion or self.has("Cjj", "cjj")

    @cached_property
    def has_random_x(self) -> bool:
        """Whether X and Y are any random variables, as in Var(aX + Y)."""
        is_bare = any(token.letter == Letter("X") for token in self.tokens)
        return (
            is_bare
            and self.has_moments
            and not (self.has("Σ", "β", "β" + HAT, "B", "ε", "e") or self.is_straight or self.general_so_far)
        )

    @cached_property
    def has_constants(self) -> bool:
        """Whether a and b are any constants, as in Var(aY + b), and not the fitted line's."""
        tokens = [token for token in self.tokens if token.text != "*"]
        scaled = (
            b.letter.stem in tuple("yYXZUWεβb") for a, b in pairwise(tokens) if a.letter in (Letter("a"), Letter("b"))
        )
        return self.has_moments and any(scaled)

    def named(self, name: str) -> Term:
        if name in ("k", "p") and not self.is_general:
            return Arbitrary(OWN + name, name)
        if name == "sigma_ml":
            return sqrt(replace(simple.sigma2_ml, definition=self.named("SSE") / n))
        return (symbols(multiple, simple) if self.is_general else symbols(simple, multiple))[name]

    def meaning(self, letter: Letter, choose: Choices, in_sum: bool) -> Term:
        key, row = split(letter)
        if (found := self.own_symbol(letter) or self.from_book(letter)) is not None:
            return found
        if self.has_matrices and (letter.bold or not in_sum) and (found := self.array(letter)) is not None:
            return found
        if (found := self.doubtful(letter, choose)) is not None:
            return found
        if name := _course(self.notation).get(spelling(letter)) or _NUMBERS.get(spelling(letter)):
            return self.named("b1" if name == "b" else name)
        if name := _SQUARES.get(spelling(letter)):
            return self.named(name) if name == "sigma_ml" else sqrt(self.named(name))
        return self.of_row(key, row, choose, in_sum)

    @cached_property
    def has_deletion(self) -> bool:
        deleted = any(token.letter.subscript.endswith("(i)") for token in self.tokens)
        return deleted or (self.has("ri", "ti", "Di") and self.has("h", "p", "k"))

    def from_book(self, letter: Letter) -> Term | None:
        """The likelihood and the diagnostics are defined beside their proofs, which are loaded only for them."""
        if letter.stem in "lL" and letter == Letter(letter.stem) and (self.has_likelihood or self.has("ln", "log")):
            from derive.book.inference import log_likelihood

            ell = define("ell", r"\ell", log_likelihood((matrix.Q if self.is_general else simple.Q).definition))
            return ell if letter.stem == "l" else define("L", "L", exp(ell))
        if spelling(letter) in ("Cjj", "cjj") or (self.has("Cjj", "cjj") and spelling(letter) in ("bj", f"β{HAT}j")):
            from derive.book.comparing import Cjj, bj

            return Cjj if letter.stem in "Cc" else bj
        if spelling(letter) == "MSe(i)":
            return define(
                "MSE_del", r"\mathit{MSE}_{(#)}", self.meaning(Letter("s", "", "(i)"), Choices({}), False) ** 2, "i"
            )
        if self.has_deletion and (name := _DIAGNOSTICS.get(spelling(letter))):
            from derive.book import influence

            found: Term = getattr(influence, name)
            return found
        return None

    def array(self, letter: Letter) -> Term | None:
        key, row = split(letter)
        if key.stem in "xX" and not key.accents and row is not None and (letter.bold or not self.is_straight):
            return matrix.row.at(row)
        if spelling(letter) in (f"y{BAR}1", f"Y{BAR}1", "H1", "J1", "M1"):
            return (simple.ybar if letter.accents else _MATRICES[letter.stem]) * matrix.ones
        if letter == Letter("S") and not self.has("√"):
            return matrix.Q
        if spelling(letter) in ("a", "B") and not self.has("A"):
            return multiple.beta if letter.stem == "B" else self.unknown(key, row, UNSIZED)
        if spelling(letter) in _MATRICES:
            return _MATRICES[spelling(letter)]
        is_known = spelling(letter) in _NUMBERS | _SQUARES and letter.stem != "a"
        if row is None and not is_known and len(letter.stem) == 1:
            is_transposed = any(a.letter == letter and b.kind == "PRIME" for a, b in pairwise(self.tokens))
            if letter.bold or is_transposed or letter.stem.isupper() or letter.stem == "β":
                return self.unknown(key, None, UNSIZED if letter.stem.isupper() else ("?", "1"))
        return None

    def doubtful(self, letter: Letter, choose: Choices) -> Term | None:
        """The spellings whose meaning differs from book to book."""
        written, named = spelling(letter), self.named
        if written in _course(self.notation) and written != "b":
            return None
        match letter:
            case Letter("a" | "b", "", "") if self.has_constants:
                return self.unknown(letter, None)
            case Letter("b" | "B" as stem, "", "0" | "1" as j):
                if self.has(stem + HAT + "0", stem + HAT + "1") or (stem == "B" and self.names & {"b0", "b1"}):
                    return named("beta" + j)
                is_estimate = stem == "b" or self.has("β0", "β1") or choose(("B",), False, True)
                return named(("b" if is_estimate else "beta") + j)
            case Letter("s", "", subscript) if subscript.lower() in ("xx", "yy", "xy", "yx"):
                total = named(_NUMBERS["S" + subscript.lower()])
                is_total = self.has("sxx", "syy") and not self.has("1")
                return (
                    total if is_total or not (self.has("sx", "sy") or choose(("s",), False, True)) else total / (n - 1)
                )
            case Letter("S", "", "") if self.has("∂", "d", "Σ") and not self.has("√", "n"):
                return named("Q")
            case Letter("t", "", "") if self.has("β1", "b0", f"β{HAT}0") and not self.has("F"):
                return self.unknown(letter, None)
            case Letter("C", "", "00" | "01" | "10" | "11" as cell) if self.is_straight and not self.has("C22", "b2"):
                entries = {"00": 1 / n + xbar**2 / SSx, "11": 1 / SSx}
                return define("C" + cell, f"C_{{{cell}}}", entries.get(cell, -xbar / SSx))
            case Letter("u", "", "i" | "j" as row) if self.has("β0", "β1"):
                return simple.eps.at(row)
            case Letter("h" | "H", "", "ij" | "ji"):
                rows = matrix.row.T * multiple.C * matrix.row.at("j")
                return rows if self.is_general else 1 / n + (x - xbar) * (x.at("j") - xbar) / SSx
        if written in ("RSS", "ESS"):
            return named("SSE" if choose(("RSS",), True, False) == (written == "RSS") else "SSR")
        if written == "σ" + HAT:
            return named("sigma_ml") if self.has_likelihood else choose(("σ",), named("s"), named("sigma_ml"))
        if written == "β" + HAT:
            return simple.b1 if self.is_straight or self.has("α" + HAT, "α") else choose(("β",), simple.b1, origin.b1)
        return named("SST") / (n - 1) if written in ("MSt", "MSto", "MStot") else pi if written == "π" else None

    @cached_property
    def defines_rival(self) -> bool:
        """In "let β̃ = Σwy" the weights are any weights, and not those of least squares."""
        first = self.tokens[0].letter
        return first.accents == TILDE and not self.own_symbol(first)

    def of_row(self, key: Letter, row: Index, choose: Choices, in_sum: bool) -> Term:
        if key.accents.endswith(BAR):
            column = self.meaning(replace(key, accents=key.accents[:-1], subscript="i"), choose, True)
            return define(OWN + spelling(key), tex_of(key), Sum(column) / n)
        is_predictor = row in (1, 2, 3) and key.stem in "xX" and (in_sum or self.has("β2", "b2", f"β{HAT}2"))
        is_variable = key.stem in "XY" and row is None and self.has_random_x
        if (name := _ROWS.get(spelling(key))) and not is_predictor and not is_variable:
            found = self.named(name)
            assert isinstance(found, Symbol)
            return found.at("i" if row is None else row)
        if key == Letter("μ") and row is not None:
            return _MEAN_RESPONSE.at(row)
        if spelling(key) in ("c", "k", "w") and not self.defines_rival:
            weight = replace(weights, tex=key.stem).at(row or "i")
            return weight if row is not None or choose(("constant", key), True, False) else self.unknown(key, None)
        return self.unknown(replace(key, subscript=str(row)), "i") if is_predictor else self.unknown(key, row)

    def unknown(self, key: Letter, row: Index, shape: tuple[str, str] | None = None) -> Symbol:
        """A letter that nobody has defined. Under E, V or ∂, only the customary ones are taken to be fixed."""
        is_fixed = spelling(key) in tuple(
            _CONSTANTS.replace("L", "").replace("l", "") if self.has("∂", "d") else _CONSTANTS
        )
        kind = Arbitrary if is_fixed or not (self.has_moments or self.has("∂", "d")) else Symbol
        tex = tex_of(key) if not shape or not key.stem.isascii() or key.accents else rf"\mathbf{{{tex_of(key)}}}"
        return kind(OWN + spelling(key), tex if row is None or not key.subscript else tex[:-1] + "#}", row, shape)
