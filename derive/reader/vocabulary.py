"""What a letter means where it stands."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from derive.formulas import matrix, multiple, origin, simple, symbols
from derive.formulas.simple import SSx, n, x, xbar
from derive.models import pi
from derive.notation import Notation
from derive.reader.characters import BAR, HAT
from derive.reader.choices import Choices
from derive.reader.context import Context
from derive.reader.lexicon import DIAGNOSTICS, MATRICES, NUMBERS, OWN, ROWS, SQUARES, spelling, spellings, split, tex_of
from derive.reader.tokens import Letter, tokens_of
from derive.structure import Arbitrary, Shape
from derive.term import Index, Sum, Symbol, Term, define, exp, sqrt

weights = define("c", "c", (x - xbar) / SSx, "i")
_mean_response = define("mu", r"\mu", simple.beta0 + simple.beta1 * x, "i")
_UNSIZED = ("?", "?")
_CONSTANTS = tuple("abcdgkmqwαγθλμABDK")  # the letters that stand for something fixed, by custom


@lru_cache(maxsize=8)
def _course(notation: Notation) -> dict[str, str]:
    """A course's own spellings, which settle any doubt. Its b is a vector only where the line has matrices."""
    written = ((name, tokens_of(tex)) for name, tex in notation.symbols if name in symbols(simple))
    return {spelling(tokens[0].letter): name for name, tokens in written if [t.kind for t in tokens] == ["LETTER"]}


@dataclass(frozen=True)
class Vocabulary(Context):
    notation: Notation

    def named(self, name: str) -> Symbol:
        if name in ("k", "p") and not self.is_general:
            return Arbitrary(OWN + name, name)
        if name == "sigma2_ml":
            return replace(simple.sigma2_ml, definition=self.named("SSE") / n)
        return (symbols(multiple, simple) if self.is_general else symbols(simple, multiple))[name]

    def meaning(self, letter: Letter, choose: Choices, in_sum: bool = False) -> Term:
        written = spelling(letter)
        if found := self.own_symbol(letter) or self.from_book(letter):
            return found
        if self.has_matrices and (letter.bold or not in_sum) and (found := self.array(letter)):
            return found
        if name := _course(self.notation).get(written):
            return self.named(name)
        if found := self.by_context(letter) or self.in_doubt(letter, choose):
            return found
        if written in NUMBERS:
            return self.named(NUMBERS[written])
        return sqrt(self.named(SQUARES[written])) if written in SQUARES else self.of_row(*split(letter), choose, in_sum)

    def from_book(self, letter: Letter) -> Term | None:
        """The likelihood and the diagnostics are defined beside their proofs, which are loaded only for them."""
        written = spelling(letter)
        if written in ("l", "L") and (self.has_likelihood or self.has("ln log")):
            from derive.book.inference import log_likelihood

            ell = define("ell", r"\ell", log_likelihood((matrix.Q if self.is_general else simple.Q).definition))
            return ell if written == "l" else define("L", "L", exp(ell))
        if written in spellings("Cjj cjj bj β^j") and self.has("Cjj cjj"):
            from derive.book.comparing import Cjj, bj

            return Cjj if letter.stem in "Cc" else bj
        if self.has_deletion and written in (*DIAGNOSTICS, "MSe(i)"):
            from derive.book import influence

            mean_square = define("MSE_del", r"\mathit{MSE}_{(#)}", influence.s_del**2, "i")
            return symbols(influence)[DIAGNOSTICS[written]] if written in DIAGNOSTICS else mean_square
        return None

    def array(self, letter: Letter) -> Term | None:
        (key, row), written = split(letter), spelling(letter)
        if key.stem in "xX" and not key.accents and row is not None and (letter.bold or not self.is_straight):
            return matrix.row.at(row)
        if written in spellings("y-1 Y-1 H1 J1 M1"):
            return (simple.ybar if letter.accents else MATRICES[letter.stem]) * matrix.ones
        if written == "S" and not self.has("√"):
            return matrix.Q
        if written in ("a", "B") and not self.has("A"):
            return multiple.beta if written == "B" else self.unknown(key, row, _UNSIZED)
        if written in MATRICES:
            return MATRICES[written]
        is_transposed = any(one.letter == letter and after.kind == "PRIME" for one, after in pairwise(self.tokens))
        is_new = row is None and len(letter.stem) == 1 and (written not in NUMBERS | SQUARES or written == "a")
        if is_new and (letter.bold or is_transposed or letter.stem.isupper() or letter.stem == "β"):
            return self.unknown(key, None, _UNSIZED if letter.stem.isupper() else ("?", "1"))
        return None

    def by_context(self, letter: Letter) -> Term | None:
        """The spellings that the rest of the line gives a meaning other than their usual one."""
        match letter:
            case Letter("a" | "b", "", "") if self.has_constants:
                return self.unknown(letter, None)
            case Letter("b" | "B" as stem, "", "0" | "1" as j) if self.has(f"{stem}^0 {stem}^1"):
                return self.named("beta" + j)
            case Letter("S", "", "") if (self.has_derivative or self.has("Σ")) and not self.has("√ n"):
                return self.named("Q")
            case Letter("t", "", "") if self.has("β1 b0 β^0") and not self.has("F"):
                return self.unknown(letter, None)
            case Letter("C", "", "00" | "01" | "10" | "11" as cell) if self.is_straight and not self.has("C22 b2"):
                diagonal = {"00": 1 / n + xbar**2 / SSx, "11": 1 / SSx}
                return define("C" + cell, f"C_{{{cell}}}", diagonal.get(cell, -xbar / SSx))
            case Letter("PRESS", "", ""):
                return define("PRESS", r"\mathit{PRESS}", Sum((self.named("e") / (1 - self.named("h"))) ** 2))
            case Letter("u", "", "i" | "j" as row) if self.has("β0 β1"):
                return simple.eps.at(row)
            case Letter("h" | "H", "", cell) if re.fullmatch(r"ij|ji|[1-9][1-9]", cell):
                return self.hat_entry(*(int(row) if row.isdigit() else row for row in sorted(cell)))
        if spelling(letter) in ("MSt", "MSto", "MStot"):
            return self.named("SST") / (n - 1)
        return pi if letter == Letter("π") else None

    def hat_entry(self, one: Index, other: Index) -> Term:
        if one == other:
            return self.named("h").at(one)
        if self.is_general:
            return matrix.row.at(one).T * multiple.C * matrix.row.at(other)
        return 1 / n + (x.at(one) - xbar) * (x.at(other) - xbar) / SSx

    def in_doubt(self, letter: Letter, choose: Choices) -> Term | None:
        """The spellings whose meaning differs from book to book."""
        written = spelling(letter)
        if written in ("B0", "B1"):
            is_estimate = not self.names & {"b0", "b1"} and (self.has("β0 β1") or choose(("B",), False, True))
            return self.named(("b" if is_estimate else "beta") + letter.subscript)
        if written in ("sxx", "syy", "sxy", "syx"):
            total = self.named(NUMBERS[written.capitalize()])
            is_total = self.has("sxx syy") and not self.has("1")
            return total if is_total or (not self.has("sx sy") and choose(("s",), True, False)) else total / (n - 1)
        if written in ("RSS", "ESS"):
            return self.named("SSE" if choose(("RSS",), True, False) == (written == "RSS") else "SSR")
        if written == "σ" + HAT:
            most_likely = sqrt(self.named("sigma2_ml"))
            return most_likely if self.has_likelihood else choose(("σ",), self.named("s"), most_likely)
        if written == "β" + HAT:
            return simple.b1 if self.is_straight or self.has("α α^") else choose(("β",), simple.b1, origin.b1)
        return None

    def of_row(self, key: Letter, row: Index, choose: Choices, in_sum: bool) -> Term:
        if key.accents.endswith(BAR):
            column = self.meaning(Letter(key.stem, key.accents[:-1], "i"), choose, in_sum=True)
            is_mean = key.subscript == "" and row is None
            return define(OWN + spelling(key), tex_of(key), Sum(column) / n) if is_mean else self.unknown(key, row)
        if row in (1, 2, 3) and key.stem in "xX" and (in_sum or self.has("β2 b2 β^2")):
            return self.unknown(replace(key, subscript=str(row)), "i")  # a second predictor
        if spelling(key) in ROWS and not (key.stem in "XY" and row is None and self.has_random_x):
            return self.named(ROWS[spelling(key)]).at("i" if row is None else row)
        if key == Letter("μ") and row is not None:
            return _mean_response.at(row)
        if spelling(key) in ("c", "k", "w") and not self.defines_rival:
            weight = replace(weights, tex=key.stem).at(row or "i")
            return weight if row is not None or choose(("constant", key), True, False) else self.unknown(key, None)
        return self.unknown(key, row or ("i" if self.has(spelling(key) + "-") or key.subscript == "(i)" else row))

    def unknown(self, key: Letter, row: Index, shape: Shape | None = None) -> Symbol:
        """A letter that nobody has defined. Under E, V or ∂, only the customary ones are taken to be fixed."""
        kind = Arbitrary if spelling(key) in _CONSTANTS or not (self.has_moments or self.has_derivative) else Symbol
        tex = tex_of(key)
        if shape and tex.isalpha():
            tex = rf"\mathbf{{{tex}}}"
        return kind(OWN + spelling(key), tex[:-1] + "#}" if row is not None and "_" in tex else tex, row, shape)
