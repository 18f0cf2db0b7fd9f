"""Unicode from Word or a PDF, and LaTeX from Overleaf, brought to one alphabet.

In that alphabet Greek letters and operators are single characters, an accent or a bold face is a mark after its
letter, a matrix is [a, b; c, d], and a tab is any wide gap.
"""

import re
import unicodedata
from functools import lru_cache

from derive.reader.typed import Pieces, Rule, Typed
from derive.spelling import ACCENTS, GREEK

HAT, BAR, TILDE = ACCENTS["hat"], ACCENTS["bar"], ACCENTS["tilde"]
BOLD, FRAC, ROW = "\u0332", "⅟", "↵"
MARKS = HAT + BAR + TILDE + BOLD
LENT = 0xE000  # private characters from here on stand for the symbols of a goal
LETTER = "[A-Za-zα-ω\ue000-\ue0ff]"
_LOW, _HIGH = "↓", "↑"

_ALIKE = {
    "-": "−–‐‑‒﹣",
    "*": "×·⋅∙∗•⨯",
    "/": "÷⁄∕",
    "'": "′’‘`´ʹʼ⊤⊺",
    "Σ": "∑Ʃ⅀",
    "β": "ßꞵ",
    "ε": "ɛ∊Ɛ",
    "y": "у",
    "≤": "⩽≦",
    "≥": "⩾≧",
    "∼": "∽",
    "⇒": "⟹→⟶⇔⟺↔∴⇨➔⇾",
    "≔": "≜≝",
    "=": "≡",
    "{": "〖",
    "}": "〗",
    " ": '▒"“”\r',
    "\t": "\u2003\n",
    "\t remark ": "—←⟵⇐↓↑",
    " since ": "∵",
    " for all ": "∀",
    "": "\u200b\u200c\u200d\u2060\u2061\u2062\u2063\ufeff\ufe0f\u00ad∎□■◻✓✔$",
    BAR: "\u0305",
    BOLD: "\u20d7",
    "¯": "¯‾ˉ",
    "˜": "˜",
    "≠": "≠",
    _LOW + "y": "ᵧ",
}
_CHARACTERS = {odd: usual for usual, odds in _ALIKE.items() for odd in odds}

_SAME = {
    "Σ": "sum Sigma",
    "∏": "prod",
    "∂": "partial",
    "∇": "nabla",
    "ε": "epsilon",
    "l": "ell",
    "√": "sqrt surd",
    FRAC: "frac dfrac tfrac cfrac nicefrac sfrac",
    "*": "cdot times ast bullet",
    "/": "div",
    "'": "top prime intercal T transpose",
    "=": "equiv",
    "≔": "coloneqq triangleq",
    "≠": "ne neq",
    "≤": "le leq leqslant",
    "≥": "ge geq geqslant",
    "<": "lt",
    ">": "gt",
    "∼": "sim",
    "≈": "approx",
    "±": "pm",
    "⇒": "Rightarrow implies Longrightarrow rightarrow longrightarrow to therefore "
    "iff Leftrightarrow Longleftrightarrow",
    "|": "vert lvert rvert mid",
    "‖": "Vert lVert rVert |",
    "⦃": "{ lbrace",
    "⦄": "} rbrace",
    "[": "lbrack",
    "]": "rbrack",
    "...": "dots ldots cdots",
    " since ": "because",
    " for all ": "forall",
    "\t": "quad qquad hfill",
    " ": ", ; : > enspace thinspace ( ) [ ] item",
    ROW: "\\ newline cr",
    "_": "_",
    "": "! left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr limits nolimits "
    "displaystyle textstyle nonumber notag noindent qed qedhere square blacksquare Box checkmark rm it "
    "cancel bcancel xcancel",
}
_COMMANDS = GREEK | {name: sign for sign, names in _SAME.items() for name in names.split()} | {" ": " "}
_COMMANDS |= {name: f" {name} " for name in ("ln", "log", "exp", "det", "tr", "Tr", "rank", "E", "V", "se", "abs")}
_COMMANDS |= {name: f" {name}" for name in ("Var", "var", "Cov", "cov", "Corr", "SSE", "SSR", "SST", "MSE")}


def _nested(depth: int) -> str:
    return r"[^{}]*+" if depth == 0 else rf"(?:[^{{}}]|\{{{_nested(depth - 1)}\}})*+"


_GROUP = rf"\s*\{{({_nested(5)})\}}"
_FACE = r"\\(?:math(?:rm|it|sf|bb|cal|scr|normal|op)|operatorname\*?|boxed|ensuremath|textcolor\{\w+\})(?![a-z])"
_TEXT = r"\\(?:text(?:rm|it|bf|sf|normal)?|mbox|emph|(?:short)?intertext)"
_DECORATION = r"\\(?:[bx]?cancel|(?:under|over)brace|mathbf|boldsymbol|bm|underline)"
_HEAVY = r"\\(?:mathbf|boldsymbol|bm|pmb|vec|underline|mathbfit|symbf)(?![a-z])"


@lru_cache(maxsize=2048)
def _character(odd: str) -> str:
    if odd in _CHARACTERS:
        return _CHARACTERS[odd]
    usual = "".join(_CHARACTERS.get(part, part) for part in unicodedata.normalize("NFKD", odd))
    kind = unicodedata.decomposition(odd).partition(" ")[0]
    bold = BOLD if "BOLD" in unicodedata.name(odd, "") and usual.isalnum() and usual != "Σ" else ""
    return {"<sub>": _LOW + usual, "<super>": _HIGH + usual, "<fraction>": f"({usual})"}.get(kind, usual + bold)


def _attached(typed: Typed) -> Typed:
    """A PDF gives its accents as characters of their own, either all before their letters or all after."""
    marks = {"ˆ": HAT, "¯": BAR, "˜": TILDE}
    takes = {"ˆ": "βyσεYebα", "¯": "xyXYeε", "˜": "βσb"}
    for loose, mark in marks.items():
        if loose in typed.text:
            after = rf"([{takes[loose]}]{BOLD}?) ?{loose}"
            follows = len(re.findall(after, typed.text)) == typed.text.count(loose)
            before: Rule = (rf"{loose} ?([{takes[loose]}])", (1, mark))
            typed = typed.rewritten((after, (1, mark))) if follows else typed.rewritten(before)
            typed = typed.rewritten((r"ˆ(?=[-({2T])|(?<=\))ˆ", "^"), (loose, mark))
    return typed


def _bold(match: re.Match[str]) -> str:
    return re.sub(
        rf"\\[A-Za-z]+|[SM]S[A-Za-z]*|[_^]\{{?\w+|({LETTER}|1)",
        lambda m: m[0] + BOLD * bool(m[1]),
        match[1] or match[2],
    )


def _text(match: re.Match[str]) -> Pieces:
    """Words set in text stand apart from the mathematics; a name such as SSE or Var does not."""
    is_name = re.fullmatch(r"(?i)[a-z]{1,3}|ssto|resid\w*|total|error|model|trace|rank|regression", match[1])
    return (1,) if is_name else ("\t", 1, " ")


def _matrix(match: re.Match[str]) -> str:
    cells = match[2].strip().removesuffix("\\\\").replace("\\\\", ";").replace("&", ",").replace("\t", " ")
    return f"{' det' * (match[1] == 'vmatrix')}[{cells}]"


_LAYOUT: tuple[Rule, ...] = (
    (r"\\begin\{([pbv]?matrix|array)\}(?:\{[clr]+\})?(.*?)\\end\{\1\}", _matrix),
    (r"\\(?:begin|end)\{[a-zA-Z*]+\}(?:\{\d\})?", " "),
    (r"\\color\{\w+\}(?=\s*\{)", r"\cancel"),
    (rf"\\(?:label|tag\*?|color|[hv]space\*?|[hv]?phantom|(?:sub)*section\*?|title|author|date){_GROUP}", " "),
    (r"\\(?:documentclass|usepackage|newcommand|DeclareMathOperator).*", ""),
    (rf"\\(?:eq)?ref{_GROUP}", " above "),
    (rf"\\(?:overset|stackrel|underset){_GROUP}{_GROUP}", (2,)),
    (rf"\\cancelto{_GROUP}", r"\cancel"),
    (rf"{_DECORATION}\s*\{{(\s*[-+]{_nested(4)})\}}(?:\s*[_^](?:{_GROUP}|\w))?", (1,)),  # its sign is the line's
    (rf"\\(?:under|over)brace{_GROUP}(?:\s*[_^](?:{_GROUP}|\w))?", ("{", 1, "}")),
    (r"\\\\\[[\d.]+[a-z]{2}\]", "\\\\"),
    (r"\\(?:left|right)\.", ""),
    (r"\\not\s*=", "≠"),
    (rf"\{{({_nested(4).removesuffix('+')}?)\\over(?![a-z])({_nested(4)})\}}", ("{" + FRAC + "{", 1, "}{", 2, "}}")),
    (r"(\\[dt]?frac)\s*(\d)", (1, "{", 2, "}")),
    (rf"\\pdv{_GROUP}{_GROUP}", (FRAC + "{∂", 1, "}{∂", 2, "}")),
    (rf"\\norm{_GROUP}", ("‖", 1, "‖")),
    (r"\\mathb[bf]m?\{1\}|\\mathds\{1\}|\\iota", "1" + BOLD),
    (r"\\([A-Za-z]+|.)", lambda match: _COMMANDS.get(match[1], (0,))),
)
_FACES: tuple[Rule, ...] = (
    (rf"(?<=[a-z])(?:{_FACE}|{_TEXT})", (" ", 0)),
    (rf"{_FACE}(?:{_GROUP}|\s*)", (1,)),
    (_TEXT + _GROUP, _text),
    (r"\{\\bf\b", "\\bm{"),
    (rf"{_HEAVY}(?:{_GROUP}|\s*(\w))", _bold),
)
_SCRIPTS: tuple[Rule, ...] = (
    (f"(?:{_LOW}.)+", lambda match: "_{" + match[0][1::2] + "}"),
    (f"(?:{_HIGH}.)+", lambda match: "^{" + match[0][1::2] + "}"),
    (f" +([{MARKS}])", (1,)),
)


def canonical(typed: Typed) -> Typed:
    typed = typed.rewritten(
        (r"%\*%", "*"),
        (r"(?<![\\\d])%.*|(?<!\S)(?:#|//).*", ""),
        (r"[^ -!#%-~]", lambda match: _character(match[0])),
    )
    if not typed.text.isascii():
        typed = _attached(typed).rewritten(*_SCRIPTS)
    if "\\" in typed.text:
        typed = typed.rewritten(*_LAYOUT).rewritten(*_FACES * 3)
    return typed.rewritten((r"(?<=\S) (?=_)", ""), (r"&(?=\s*[=≤≥<>])|(?<=[=≤≥<>]) ?&", " "), ("&", "\t"))
