"""Cut a line into numbers, letters, signs and words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from derive.reader.characters import BAR, BOLD, FRAC, HAT, LENT, LETTER, MARKS, ROW, TILDE, canonical
from derive.reader.spellings import ACRONYMS, FUNCTIONS, SOURCES, spelt
from derive.reader.typed import Typed, Unreadable

NULL = "β1 = 0"
TIGHT, SPACE, WIDE = range(3)
OPENING, CLOSING = ("LPAR", "LSQB", "LBRACE", "LBAR"), ("RPAR", "RSQB", "RBRACE", "RBAR")
ENDS_OPERAND = ("NUMBER", "LETTER", "PRIME", *CLOSING)


@dataclass(frozen=True)
class Letter:
    """A name as it was written, before anything is known of its meaning."""

    stem: str
    accents: str = ""
    subscript: str = ""
    bold: bool = False


@dataclass(frozen=True)
class Token:
    kind: str
    text: str
    place: int
    gap: int = TIGHT  # the space before it
    letter: Letter = Letter("")
    end: int = 0
    is_spelt: bool = False  # as sum is, and Σ is not


_KINDS = {
    "WORD": r"“[^”]*”",
    "COMMAND": r"«[^»]*»",
    "NUMBER": rf"(?:1{BOLD}|1(?=1'|1{BOLD})|1(?=_)|0{BOLD})(?:_\{{?[np]\}}?)?|\d+(?:\.\d+)?|(?<![.\w)])\.\d+",
    "PREFIX": rf"[Σ∏](?:‹[^›]*›)?|[√ⓉⓍⒻ]|(?:{FUNCTIONS}|V(?={HAT}?\s*[(\[{{⦃])|E(?!SS|_)|N(?=\s*[(\[]))[{HAT}{BOLD}]?",
    "LETTER": rf"{ACRONYMS}|[TRE]SS|[tre]ss|[LR]HS|(?:SS|MS|ss|ms)(?=_|{SOURCES})|{LETTER}",
    "RELATION": "[=≠<>≤≥∼≔]",
    "SIGN": "[-+]",
    "JOINT": r"[*/]|(?<=[\w)])\.(?=[A-Za-zα-ωΣ(√])|(?<= )\.(?= \S)",
    "STOP": rf"[⇒:{ROW}?]|(?<![)nkp])!|\.+",
    "PARTIAL": "∂",
    "FRAC": FRAC,
    "POWER": r"\^",
    "PRIME": "'",
    "COMMA": ",",
    "SEMICOLON": ";",
    "LPAR": r"[(⦃]",
    "RPAR": r"[)⦄]",
    "LSQB": r"\[",
    "RSQB": r"\]",
    "LBRACE": r"\{",
    "RBRACE": r"\}",
    "LBAR": "[|‖]",
    "ODD": r"\S",
}
_TOKEN = re.compile(r"(\s*)(?:" + "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()) + ")")
_ACCENTS = re.compile(f"[{MARKS}]*")
_WRITTEN = r"_\s*\{((?:[^{}]|\{[^{}]*\})*)\}|_(\([ij]\))|_\(([^()]*)\)|\[([ij0](?:, ?[ij])?)\]"
_ROW = r"ii|ij|jj|[ij](?:\(i\))?|\(i\)"
_BARE = {  # what may follow a stem as its subscript, with no underscore
    ("SS", "MS", "ss", "ms"): rf"{SOURCES}(?![{MARKS}])(?:(?<=E)\(i\))?",
    ("S", "s"): rf"(?:[xy]{{1,2}}|[XY]{{2}})(?![{MARKS}_i])|\(i\)",
    ("β", "b", "B"): r"\d|[oij]|\(i\)",
    ("I", "J"): "[np](?![a-z])",
    ("C",): r"p|jj|\d\d",
    tuple(ACRONYMS.replace("?", "").split("|")): "[ij]",
    tuple("cdkwuvzaXYrtD"): rf"{_ROW}|\d(?!\d)",
    tuple("xyeεhH"): rf"{_ROW}|\d\d?(?!\d)",
}
_SUBSCRIPTS = {
    stem: re.compile(rf"{_WRITTEN}|_?({bare})|_\s*(new|(?i:mle?|ols|ls)|\w)")
    for stems, bare in {**_BARE, ("",): "(?!)"}.items()
    for stem in stems
}


def _letter(stem: str, text: str, start: int) -> tuple[Letter, int]:
    """A stem's accents and subscripts, which students write in any order; and where they end."""
    marks = subscript = ""
    while True:
        accents = _ACCENTS.match(text, start)
        assert accents
        marks, start = marks + accents[0], accents.end()
        found = _SUBSCRIPTS.get(stem, _SUBSCRIPTS[""]).match(text, start)
        if not found or (subscript and not found[0].startswith(("_", "(i)"))):
            ordered = "".join(mark for mark in (HAT, TILDE, BAR) if mark in marks)
            return Letter(stem, ordered, re.sub(r"[\s{}“”]", "", subscript), BOLD in marks), start
        subscript, start = subscript + "".join(filter(None, found.groups())), found.end()


def _scan(typed: Typed, line: str) -> Iterator[Token]:
    start, bars, last = 0, 0, ""
    while match := _TOKEN.match(typed.text, start):
        kind = str(match.lastgroup)
        gap = WIDE if len(match[1]) > 1 or "\t" in match[1] else len(match[1])
        token = Token(kind, match[kind].strip("“”«»"), typed.places[match.start(kind)], gap)
        start = match.end()
        if kind == "LETTER":
            letter, start = _letter(token.text, typed.text, start)
            token = replace(token, letter=letter)
        elif kind == "PREFIX":
            token = replace(token, is_spelt=line[token.place : token.place + 1] in "sS")
        elif kind == "LBAR":
            closes = bars > 0 and last in ENDS_OPERAND
            token, bars = replace(token, kind="RBAR" if closes else kind), bars + (-1 if closes else 1)
        last = token.kind
        yield replace(token, end=typed.places[start])


def _differentials(tokens: list[Token]) -> list[Token]:
    """A plain d is ∂ on a line that divides by d something."""
    plain = (Letter("d"), Letter("δ"))
    bare = [token for token in tokens if token.kind != "LPAR"]
    divides = any(
        token.letter in plain and before.text in "/{" and after.letter.stem in tuple("βbBaασx")
        for before, token, after in zip(bare, bare[1:], bare[2:], strict=False)
    )
    return [replace(token, kind="PARTIAL") if divides and token.letter in plain else token for token in tokens]


def depths(tokens: Sequence[Token]) -> list[int]:
    """How many brackets are open after each token."""
    return list(accumulate((token.kind in OPENING) - (token.kind in CLOSING) for token in tokens))


def _check_numbers(tokens: list[Token]) -> None:
    """Outside brackets, 4,580 and 1 000 and 2 x 3 would each be read as something that was not meant."""
    for at, (token, depth) in enumerate(zip(tokens, depths(tokens), strict=True)):
        if token.kind == "NUMBER" and not depth and (at == 0 or tokens[at - 1].kind not in ("POWER", "COMMA")):
            written = "".join(" " * (it.gap != TIGHT) + it.text + it.letter.subscript for it in tokens[at + 1 : at + 4])
            if re.match(r",\d+(?![\d,])| \d{3}| x \d", written):
                raise Unreadable(
                    token.place, "a number with a decimal point and nothing between its digits, and * for times"
                )


def tokens_of(line: str, decimal_mark: str = ".", names: Sequence[str] = (), null: str = NULL) -> list[Token]:
    """Each of the `names` is taken whole, as one letter. `null` is what "under H0" stands for."""
    typed = Typed.of(line)
    if names:
        whole = (re.escape(name) + r"(?![a-z])" * name[-1].isalpha() for name in sorted(names, key=len, reverse=True))
        typed = typed.rewritten(("|".join(whole), lambda match: chr(LENT + names.index(match[0]))))
    typed = spelt(canonical(typed), null)
    if decimal_mark == ",":
        typed = typed.rewritten((r"(?<![\w^])(?<![NⒻ]\()(\d+),(?=\d)", (1, ".")))
    _check_numbers(tokens := _differentials(list(_scan(typed, line))))
    return tokens
