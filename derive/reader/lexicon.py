"""The spellings of the course's symbols. A spelling is a stem, its accents and its subscript in lower case."""

import re
from collections.abc import Mapping
from dataclasses import replace

from derive.formulas import matrix, multiple, simple
from derive.reader.characters import BAR, HAT, TILDE
from derive.reader.tokens import Letter
from derive.spelling import ACCENTS, GREEK
from derive.structure import identity
from derive.term import Index, Quantity, Symbol, Term

OWN = "own "  # begins the name of each letter that is the student's and not the course's
ESTIMATE_OF: Mapping[Term, Term] = {simple.beta0: simple.b0, simple.beta1: simple.b1, multiple.beta: multiple.b}
_MARKS = str.maketrans({"^": HAT, "-": BAR, "~": TILDE})
_TEX = {sign: f"\\{name} " for name, sign in (GREEK | ACCENTS).items()}


def spellings(written: str) -> list[str]:
    """With ^, - and ~ for the accents."""
    return written.translate(_MARKS).split()


def _names(**table: str) -> dict[str, str]:
    return {each: name for name, written in table.items() for each in spellings(written)}


NUMBERS = (
    _names(n="n N", k="k", p="p", sigma="σ σε", xbar="x- X- x-n", ybar="y- Y- y-n", Q="Q", r="r rxy ryx")
    | _names(beta0="β0 βo α", beta1="β1 β", b0="β^0 β^o b0 bo b^0 B^0 α^ a a^", b1="β^1 b1 b^1 B^1 b b^")
    | _names(SSx="SSx SSxx Sxx", SSy="SSy SSyy Syy", SSxy="SSxy SSyx Sxy Syx", sx="sx Sx", sy="sy Sy")
    | _names(SST="SSt SSto SStot SStotal TSS", SSR="SSr SSreg SSregr SSregression SSmodel")
    | _names(SSE="SSe SSres SSresid SSresidual SSresiduals SSerr SSerror", s="s se S Se")
    | _names(MSR="MSr MSreg MSregression MSmodel", MSE="MSe MSres MSresid MSresidual MSerr MSerror")
    | _names(dfE="φe", dfR="φr", dfT="φt", F="F F0 F~", t_b1="t t0 t~ T")
)
ROWS = _names(x="x X", y="y Y", yhat="y^ Y^ μ^", e="e e^ ε^ u^", eps="ε", h="h H")
SQUARES = _names(R2="R", R2_adj="Radj R-", sigma2_ml="σ~ σ^ml σ^mle σml σmle")  # known by their squares
DIAGNOSTICS = _names(b_del="b(i) β^(i)", yhat_del="y^(i) y^i(i) Y^(i) Y^i(i)", SSE_del="SSe(i)", s_del="s(i)")
DIAGNOSTICS |= _names(rstud="ri", tdel="ti", D="Di")
_ARRAYS = {
    **{multiple.X: "X", multiple.Y: "y Y", multiple.beta: "β", multiple.b: "b β^ b^ B^ β^ols", multiple.C: "C"},
    **{multiple.H: "H P Px", matrix.fitted: "y^ Y^", matrix.residuals: "e e^ ε^ u^", matrix.errors: "ε"},
    **{matrix.J: "J Jn", matrix.M: "M Mx", matrix.Q: "Q", matrix.I: "In", matrix.I_p: "Ip Ik+1", identity("?"): "I"},
}
MATRICES: Mapping[str, Symbol] = {each: symbol for symbol, written in _ARRAYS.items() for each in spellings(written)}


def is_free(symbol: Symbol) -> bool:
    """Whether it is a letter of the student's that has no definition."""
    return symbol.name.startswith(OWN) and not isinstance(symbol, Quantity)


def spelling(letter: Letter) -> str:
    stem = letter.stem.upper() if len(letter.stem) > 1 else letter.stem
    return stem + letter.accents + letter.subscript.lower()


def split(letter: Letter) -> tuple[Letter, Index]:
    """The letter without its row, and that row. 0 is the new point."""
    row, bare = letter.subscript, Letter(letter.stem, letter.accents)
    if re.fullmatch(r"([ijklm])\1?", row):
        return bare, row[0]
    if letter.stem in "xXyYeεh" and re.fullmatch(r"[0-9hpo]|new|n\+1", row):
        return bare, int(row) if row.isdigit() else 0
    return replace(letter, bold=False), None


def tex_of(letter: Letter) -> str:
    """Of the student's own letter. Nothing that was typed gets into it but letters, digits and a few signs."""
    tex = _TEX.get(letter.stem, letter.stem).strip()
    for accent in letter.accents:
        tex = f"{_TEX[accent].strip()}{{{tex}}}"
    kept = (sign for sign in letter.subscript if sign in GREEK.values() or re.match(r"[A-Za-z0-9(),+-]", sign))
    subscript = "".join(_TEX.get(sign, sign) for sign in kept)
    return f"{tex}_{{{subscript}}}" if subscript else tex
