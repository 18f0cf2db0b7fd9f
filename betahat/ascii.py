"""Mathematics in ASCII, for a terminal that has nothing else."""

import re
import unicodedata

_SPELT = {
    "−": "-", "×": "*", "·": "*", "√": "sqrt", "Σ": "sum ", "∑": "sum ", "∂": "d", "≤": "<=", "≥": ">=", "≠": "!=",
    "≈": "~=", "∼": "~", "±": "+/-", "⇒": "=>", "→": "->", "✓": "+", "✗": "x", "′": "'", "…": "...", "•": "*",
    "─": "-", "━": "=", "│": "|", "–": "-", "—": "--", "‘": "'", "’": "'", "“": '"', "”": '"', "ᵀ": "^T",
    "\u0302": "hat", "\u0304": "bar", "\u0303": "~", "ŷ": "yhat", "ȳ": "ybar", "ε": "eps",
    "═": "=", "▸": ">", "↳": "->", "∎": "QED", "∞": "inf",
}  # fmt: skip


def _letter(character: str) -> str:
    if character in _SPELT:
        return _SPELT[character]
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(character, "")):
        return greek[2].lower() if greek[1] == "SMALL" else greek[2].capitalize()
    return unicodedata.normalize("NFKD", character).replace("−", "-").encode("ascii", "ignore").decode() or "?"


def respelt(text: str) -> str:
    return "".join(map(_letter, re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", r"^\g<0>", text)))
