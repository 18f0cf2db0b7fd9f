"""What is spelt out in plain text becomes a sign, and English is put between “ and ”."""

import re

from derive.reader.characters import BAR, BOLD, FRAC, HAT, LETTER, MARKS, TILDE
from derive.reader.hypotheses import as_conditions
from derive.reader.typed import Pieces, Rule, Typed, Unreadable

FUNCTIONS = "Var|var|VAR|Cov|cov|COV|Corr?|corr?|transpose|[Tt]race|[Tt]r|det|inv|solve|rank|abs|ln|log|exp|[Mm]ean|avg"
FUNCTIONS += "|se|SE|sd|SD|[Bb]ias|sgn"
ACRONYMS = "PRESS|VIF|DFFITS|DFBETAS?|AIC|BIC|MSPE|SSPE|SSLF|MSLF"
SOURCES = "(?i:res(?:id(?:uals?)?)?|reg(?:r|ression)?|err(?:or)?|tot(?:al)?|model|xy|yx|xx|yy|to|[xyert])"

_SPELT = {"beta": "β", "sigma": "σ", "varepsilon": "ε", "epsilon": "ε", "eps": "ε", "alpha": "α", "rho": "ρ"}
_SPELT |= {"lambda": "λ", "mu": "μ", "pi": "π", "chi": "χ", "ell": "l", "Beta": "β", "BETA": "β", "sig": "σ"}
_SPELT |= {"sum": "Σ", "Sum": "Σ", "SUM": "Σ", "Sigma": "Σ", "summation": "Σ", "prod": "∏", "partial": "∂"}
_SPELT |= {"sqrt": "√", "Sqrt": "√", "SQRT": "√", "root": "√"}
_SPELLING = "|".join(sorted(_SPELT, key=len, reverse=True))
_ACCENTS = {"hat": HAT, "bar": BAR, "tilde": TILDE, "overline": BAR}
_ACCENT = "[Hh]at|[Bb]ar|tilde"

# A run of letters is mathematics if nothing is left when these are taken out of it.
_PARTS = re.compile(
    rf"(?:{ACRONYMS})[ij]?|"
    rf"(?:{_SPELLING})[oij]?|(?:SS|MS|ss|ms){SOURCES}|[Ss](?:xy|yx|xx|yy)|[TRE]SS|[tre]ss|[LR]HS|(?:{FUNCTIONS})(?![a-z])"
    rf"|[ebu]?(?:{_ACCENT})[ij]?|[xyehcdkwuvzabXY](?:ii|ij|jj|i|j)|(?<=[xyXHMtr])e$|(?<=X)t(?=[XyYe])|^a(?=[xyb])"
    r"|(?<!.)d(?=[A-Zlb]|sig|ln|log)|bo|r?s[xy]|[nxybckwpA-DE-FH-JL-NP-TVXY]"
)
_ENGLISH = re.compile(
    r"(?i:so|is|if|of|to|on|or|we|be|it|no|ie|eg|do|up|us|ok|ls|ml|any|and|that|what|pick|win|add|qed|mle|lse"
    r"|pdf|clt|max|sign)|[Aa][st]|in"
)
_NAME = rf"{LETTER}[{MARKS}]*(?:_?\d|_[a-z]|_\{{\w+\}}|[ij])?[{MARKS}]*"
_SUB = r"(?:_\{[^{}]*\}|_\([^()]*\)|_\w)"


def _word(match: re.Match[str]) -> str | Pieces:
    run, before, after = match[0], match.string[: match.start()], match.string[match.end() :]
    in_formula = re.search(r"[-+*/=^_Σ]\s*$|_[{(]$", before) or re.match(rf"\s*[-+*/=^')]|[_{MARKS}]", after)
    if re.search(r"(?:_[{(]?|(?:SS|MS)[{(])$", before) and re.fullmatch(rf"{SOURCES}|(?i:adj|new|mle?|ols|ls)", run):
        return (0,)
    is_english = (
        _ENGLISH.fullmatch(run)
        or "'" in run
        or (len(run) > 2 and _PARTS.sub("", run.lstrip("ij") if before.endswith("_") else run))
        or (
            run in ("by", "By", "In", "an", "An", "my", "My", "me")
            and not in_formula
            and after[:1] in " \t"
            and after.strip()
        )
        or (run.islower() and len(run) > 2 and re.search(r"(?i)\b(?:the|sample|a|each) $", before) and after[:1] == " ")
    )
    return ("“", 0, "”") if is_english else (0,)


def _limits(match: re.Match[str]) -> str:
    """Σ‹i›, or Σ‹j≠i› for a sum that leaves a term out."""
    limits = re.sub(r"[\s(){}\[\]_]|from|over|all|of", "", match[1])
    limits = re.sub(r"\^|\.\.+|to|:|⇒", ",", limits)
    if found := re.fullmatch(r"(?:([a-z]'*)(?:,([a-z]))?(?:=1)?|1)?(?:(?:,2)?,+[nN])?|([a-z])=1n|n([a-z])=1", limits):
        return "‹" + "›Σ‹".join(filter(None, found.groups())) + "› " if any(found.groups()) else " "
    if re.fullmatch(r"[a-z][≠<][a-z](,n)?", limits):
        return f"‹{limits[:3]}› "
    return "‹?›"


def _written_out(match: re.Match[str]) -> str | Pieces:
    """x1 + x2 + ... + xn, if every term that is written fits the pattern."""
    last, blank = r"_\{?n\}?|(?<=[xye])n", r"[\s_{}]"
    written = enumerate(filter(None, match.groups()[:-1]), 1)
    fits = all(re.sub(blank, "", re.sub(last, str(row), match[4])) == re.sub(blank, "", each) for row, each in written)
    is_series = fits and not match.string.endswith("-", 0, match.start())
    return f" Σ{{{re.sub(last, '_i', match[4])}}} " if is_series else (0,)


_ADDEND = r"(?<![^-+=({])(?:[^-+=(){}]|\([^()]*\)|\{[^{}]*\})++"
_RANGE = r"[ijk]\s*=\s*1\s*(?:(?:,\s*2\s*)?,?\s*\.\.+\s*,?|to|:|,|⇒|\^)\s*[nN]"
_LIMITS = (
    r"(?<=[Σ∏])((?:\s*_(?:\{[^{}]*\}|\([^()]*\)|[ijk]=1|\w'*)|\s*\^(?:\{[^{}]*\}|\([^()]*\)|\w)){1,2}"
    rf"|\s*[(\[{{]{_RANGE}[)\]}}]|\s*(?:from |over )?{_RANGE}(?: of)?|\s*n\s*i ?= ?1|\s*i ?= ?1 ?n"
    r"| over (?:all )?[ij]\b|[ij](?= ?[(xyecΣ]))"
)
_OF = {"variance": "Var", "expected value": "E", "expectation": "E", "sum": "Σ", "mean": "mean", "trace": "tr"}
_OPERATORS = {"plus": "+", "minus": "-", "times": "*", "equals": "=", "is equal to": "="}

_SIGNS: tuple[Rule, ...] = (
    # Arrows and operators, then names that are spelt in signs, then phrases, sums, and last of all the words.
    (r"<?[=-]{1,2}>|<=>", "⇒"),
    (r"<-{2,}|<-(?= [A-Za-z]{3})|(?<= )--(?= [A-Za-z]{3})", "\t remark "),
    (r"[!/]=|=/=|<>", "≠"),
    ("<=", "≤"),
    (">=", "≥"),
    (":=", "≔"),
    ("==", "="),
    (r"\*\*", "^"),
    ("@", "*"),
    (rf"(?<=[xyXY{HAT}}}])(?<!\d}})(?<!beta}})\^(?:\*|\{{\*\}})", "_0"),
    (r"(?<![A-Za-z])([d∂])2(?=[QSLl])", (1, "^2")),
    (rf"({_ADDEND})(?:\+({_ADDEND}))?(?:\+({_ADDEND}))?\+\s*\.\.\.\s*\+({_ADDEND})", _written_out),
    (r"\^\*|\^\{\*\}|(?<=[Ft])\*(?=\s*=)|(?<=b)\*(?=\s*[=)\]])|(?<=b1)\*(?=\s*[=)\]])", TILDE),
    (r"\bsign(?=\s*(?:\\left)?\()", "sgn"),
    (r"(?i)(?:(?<=suppose)|(?<=assume)),[a-z ]*,(?= that)|,? (?:for|towards) (?:a )?contradiction,?", " "),
    (r"\bi *, *j(?= *= *1)", "i"),
    (r"((?:all|every|any|each) +i) *(?:,|and) *(?:(?:all|every|any) )?j\b(?! *[≠<])", (1,)),
    (r"\bse_(b[01])\b", ("se(", 1, ")")),
    (r"\bt_b1\b", "t"),
    (r"\bsigma2_ml\b", f"{{σ{TILDE}^2}}"),
    (r"\bones\b", "1" + BOLD),
    (r"~(?=\s*(?:i\.?i\.?d\.?\s*)?(?:N|t|F|χ|chi))", "∼"),
    ("~", " "),
    (r"\{,\}", "."),
    (r"(?i)\bi\.e\.,?", " so "),
    (r"(?i)\b(?:w\.r\.t|e\.g)\.?", " for example "),
    (r"(?i)\bi\.?i\.?d\b\.?|\bind\b", " "),
    (r"(?i)\bs\.e\.", "se"),
    (r"\b(?:[Tt]he )?(slope|intercept)(?=\s*=)", lambda match: "b1" if match[1] == "slope" else "b0"),
    (rf"\b(?:[Tt]he )?({'|'.join(_OF)}) of (?![a-z]{{3}}(?<!hat)(?<!ba)(?<!eps)(?<!bet))", lambda m: _OF[m[1]] + " "),
    (rf"(?<= )({'|'.join(_OPERATORS)})(?= (?![a-z]{{3}}))", lambda match: _OPERATORS[match[1]]),
    (r"(?:(?<=[)xyirRs])|(?<=sigma)|(?<=bar))(?<![a-z]{2}[sryi])[- ]squared\b|(?<=\b[Rr])[_-]?sq\b", "^2"),
    (r"(?<=-hat)-(?=[01]\b)", "_"),
    (r"\bSP(?=_?\{?(?i:xy))", "SS"),
    (r"\bdf_?\{?([ERT])\}?", ("φ_", 1)),
    (r"\b(?:sum|Sum|SUM|Sigma)(?![a-z])", "Σ"),
    (rf"Σ\(\s*({_RANGE})\s*[,;:]", ("Σ(", 1, ")(")),
    (rf"Σ\(([^=Σ]*),\s*({_RANGE})\)", ("Σ(", 2, ")(", 1, ")")),
    (r"Σ\(([^=Σ]*), ?([ijk]), ?1, ?n\)", ("Σ_", 2, "(", 1, ")")),
    (r"(?<=Σ)(\^\{?\w\}?)(_\{[^{}]*\})", (2, 1)),
    (_LIMITS, _limits),
    (r"(?i)\bR\^?\{?2\}?[_ ]?\{?adj(?:usted)?\}?|\badj(?:usted)?[_ ]?R\^?2|R_\{?a(?:dj)?\}?\^\{?2\}?", "R_{adj}^2"),
    (
        r"∼\s*(?:([tF])|(?:χ|chi)(?:[- ]?squared?|\^?\{?2\}?)?)\s*"
        r"(?:_?\(([^()]*)\)|_\{([^{}]*)\}|_(\w)\b)(?:\^\{?2\}?)?",
        lambda match: ({"t": "∼Ⓣ(", "F": "∼Ⓕ("}.get(match[1], "∼Ⓧ("), 2, 3, 4, ")"),
    ),
    (r"\\(?:wide)?(hat|bar|tilde|overline)", lambda match: "¬" + _ACCENTS[match[1]]),
    (r"\\[A-Za-z]+", ("«", 0, "»")),
    (r"(?<![A-Za-z\\])[A-Za-z]{2,}(?:'(?:s|t|ll|re|ve)\b)?|\b[a-z]'s\b", _word),
    (rf"“\w*”|«.*?»|{_SPELLING}", lambda match: _SPELT.get(match[0], (0,))),
)


def _lost_square(match: re.Match[str]) -> str | Pieces:
    """Σx2 is Σx², unless the line has a second predictor."""
    if re.search(r"x_?\{?1|[bβ]\W?_?\{?2|x2_", match.string) or "Σ" not in match.string:
        return (0,)
    return "_i^2" if match[1] else "^2"


def _spread(match: re.Match[str]) -> Pieces:
    """σ²{b1}, or s with an estimator for its subscript."""
    plain, squared = {"σ": ("sd", "Var"), "s": ("se", "Var" + HAT)}[match[1]]
    return squared if match[2] or match[5] else plain, "(", 3, 4, ")"


_TWO = r"\^\{?2\}?"
_ESTIMATOR = rf"[βb]\S{{1,6}}?|[yY][{HAT}{BAR}]\S{{0,4}}?"
_MARKED: tuple[Rule, ...] = (
    # An accent goes after its letter. Until then, ¬ marks one that was written before.
    (rf"(?<![\w“])(?<![xyβεσ][- ])({_ACCENT})(?=\(| [xyβ])", lambda match: "¬" + _ACCENTS[match[1].lower()]),
    (rf"“\w*”|(?<=[\w}}])[-_ .]?({_ACCENT})", lambda match: _ACCENTS[match[1].lower()] if match[1] else (0,)),
    (r"¬(.)\s*\{σ\^\{?2\}?\}", ("σ", 1, "^2")),
    *[(rf"¬(.)\s*(?:\{{\s*({_NAME})\s*\}}|\(({_NAME})\)|({LETTER}))", (2, 3, 4, 1))] * 2,
    (r"¬(.)\s*\{(Var|var|V|se|SE)\}", (2, 1)),
    ("¬" + BAR, " mean"),
    (rf"(?<!\}})(?<![_^⅟√])\{{({_NAME}|SS|MS)\}}(?=[_{MARKS}])", (1,)),
    (rf"\((x|y|X|Y|β_?\d|b_?\d)\)([{HAT}{BAR}])", (1, 2)),
    (r"(?<=[βyYbσε])\^(?=[_^]|\s*(?:[=+*/),]|$)|\s+-)|(?<=[βb])\^(?=[01]\b)|(?<=y)\^(?=i)|(?<=β\d)\^(?![\w({-])", HAT),
    # Transposes, and marks that mean nothing here: a condition on x, or the point at which a derivative is taken.
    (r"\^\s*(?:\{\s*[Tt']\s*\}|\([Tt]\)|[Tt'])|\.T\b|(?<=[XHyeβεb)])T(?![ac-df-xz])|(?<=X)t(?=[XyYeε])", "'"),
    (r"\^\{-[T']\}", "^{-1}'"),
    (rf"(?<=\w)([{MARKS}]*)(\^\{{[^{{}}]*\}}|\^\w|')({_SUB})", (1, 3, 2)),
    (r"(?:\s*\|\s*[xX](?:_?[i0])?(?:\s*=\s*x\w*)?)(?=[)\]])(?![^=]*\|(?!\s*[xX]))", ""),
    (rf"(∂\s*β)(?!{HAT})(?=[^|]*\|_[^|]*[b{HAT}])", (1, HAT)),  # a derivative that is worked out at the estimates
    (rf"(?<=[xXyYeε])\(i\)|(?<={HAT})(?<=[yY].)\(i\)(?!.*h)", "_i"),
    (rf"\|{_SUB}(?:\s*(?==))|\|_\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}}", ""),
    (r"\|\|", "‖"),
    (rf"(?:∇_?|∂_)(?:\{{({_NAME})\}}|({_NAME}))", (FRAC + "{∂}{∂", 1, 2, "}")),
    (r"(?<=‖)_\{?2\}?", ""),
    (r"\bt(?=\([XHIyYebβε])", "transpose"),
    (rf"\b(S)S\(({SOURCES})\)|\b(M)S\(({SOURCES})\)", (1, 3, "S_{", 2, 4, "}")),
    (rf"(?<![A-Za-z])([σs])({_TWO})?(?:⦃({_NAME})⦄|_\{{({_ESTIMATOR})\}}({_TWO})?(?!\}}))", _spread),
    (rf"σ\^\{{?2\}}?⦃(?={_NAME},)|σ⦃(?={_NAME},)", "Cov⦃"),
    # A PDF's text has lost its raised type.
    (rf"(?<=[)σ{BAR}])2(?![\d.])|(?<=σ{HAT})2|(?<=[xyec]i)2|(?<=[sRr])2\b(?!_)", "^2"),
    (r"(?<=[xye])2( ?i\b)?", _lost_square),
    (rf"(?<=')( ?X{BOLD}?\)) ?-1(?![\d./])", (1, "^-1")),
)


def spelt(typed: Typed, null: str) -> Typed:
    typed = typed.rewritten(*as_conditions(null), *_SIGNS, *_MARKED)
    if (place := typed.text.find("‹?›")) >= 0:
        raise Unreadable(typed.places[place], "a sum over all the observations, from 1 to n")
    if dots := re.search(r"[-+]\s*\.\.\.\s*[-+]", typed.text):
        raise Unreadable(typed.places[dots.start()], "terms that follow one pattern from 1 to n, or a Σ in their place")
    return typed
