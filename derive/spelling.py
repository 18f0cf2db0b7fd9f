"""A symbol's LaTeX in Unicode."""

import re
import unicodedata
from functools import lru_cache

GREEK = {"alpha": "α", "beta": "β", "varepsilon": "ε", "sigma": "σ", "rho": "ρ", "mu": "μ", "pi": "π", "chi": "χ"}
GREEK |= {"lambda": "λ", "delta": "δ", "gamma": "γ", "theta": "θ", "ell": "ℓ"}
ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}
SUBSCRIPTS = dict(zip("0123456789ijk()", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖ₍₎", strict=True))
SUPERSCRIPTS = dict(zip("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻", strict=True))


def superscript(digits: str) -> str:
    return "".join(SUPERSCRIPTS[digit] for digit in digits)


def _script(match: re.Match[str]) -> str:
    text = match[2] or match[3]
    small = SUBSCRIPTS if match[1] == "_" else SUPERSCRIPTS
    return "".join(small[letter] for letter in text) if set(text) <= set(small) else text


@lru_cache(maxsize=1024)
def to_unicode(tex: str) -> str:
    text = re.sub(r"\\([a-z]+)", lambda match: GREEK.get(match[1], match[0]), tex)
    text = re.sub(r"\\(?:math[a-z]+|boldsymbol|operatorname|text)\{([^{}]*)\}", r"\1", text)
    text = re.sub(r"\\(hat|bar|tilde) ?\{?(\w)\}?", lambda match: match[2] + ACCENTS[match[1]], text)
    return unicodedata.normalize("NFC", re.sub(r"([_^])(?:\{([^{}]*)\}|(.))", _script, text))
