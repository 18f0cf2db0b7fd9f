"""Any text, spelt so that every TeX engine prints it literally in Latin Modern."""

import re
import unicodedata
from functools import cache, lru_cache

from render.layout import breakable, tidy
from render.maths.symbols import MACRO_OF

# The upper halves of the T1 and T5 encodings, from slot 128. T1 has "SS" where the space is.
_T1 = (
    "ĂĄĆČĎĚĘĞĹĽŁŃŇŊŐŔŘŚŠŞŤŢŰŮŸŹŽŻĲİđ§ăąćčďěęğĺľłńňŋőŕřśšşťţűůÿźžżĳ¡¿£"
    "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖŒØÙÚÛÜÝÞ àáâãäåæçèéêëìíîïðñòóôõöœøùúûüýþß"
)
_T5 = (
    "ÀÁÃẢẠÂẦẤẪẨẬĂẰẮẴẲẶÈÉẼẺẸÊỀẾỄỂỆÌÍĨỈàáãảạâầấẫẩậăằắẵẳặèéẽẻẹêềếễểệìíĩỉ"
    "ỊÒÓÕỎỌÔỒỐỖỔỘƠỜỚỠỞỢÙÚŨỦỤƯỪỨỮỬỰỲÝỸịòóõỏọôồốỗổộơờớỡởợùúũủụưừứữửựỳýỹ"
)
_SLOTS = dict(enumerate(_T1, 128)) | dict(enumerate("‚‹›“”„«»–—", 13)) | {25: "ı", 39: "’", 96: "‘"}
_VIETNAMESE = dict(enumerate(_T5, 128)) | dict(enumerate("ỶỷỴỵĐ", 26))
_SYMBOLS = """degree° muµ euro€ yen¥ cent¢ naira₦ won₩ dong₫ peso₱ baht฿ lira₤ currency¤ pm± times× div÷ minus− bullet•
    periodcentered· dagger† daggerdbl‡ perthousand‰ copyright© registered® paragraph¶ numero№ celsius℃
    onehalf½ onequarter¼ threequarters¾ ordfeminineª ordmasculineº asciiacute´ asciidieresis¨ asciimacron¯
    brokenbar¦ lnot¬ florinƒ ellipsis… fractionsolidus⁄"""
_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵀ", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼᵣ"

_FORMS = {sign: rf"\ensuremath{{{macro}}}" for sign, macro in MACRO_OF.items()}
_FORMS |= {sign: rf"\vietnamese{{{slot}}}" for slot, sign in _VIETNAMESE.items()}
_FORMS |= {word[-1]: rf"\text{word[:-1]}{{}}" for word in _SYMBOLS.split()}
_FORMS |= {sign: rf"\textsuperscript{{{unicodedata.normalize('NFKC', sign)}}}" for sign in _RAISED}
_FORMS |= {sign: rf"\textsubscript{{{unicodedata.normalize('NFKC', sign)}}}" for sign in _LOWERED}
_FORMS |= {"⁻": r"\textsuperscript{\textminus}", "₋": r"\textsubscript{\textminus}", "″": "$''$", "′": "$'$"}
_FORMS |= dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧο", "ABEZHIKMNOPTYXo", strict=True))
_FORMS |= {"‐": "-", "‑": r"\mbox{-}", "‒": "--", "―": "---", "ʼ": "'", "ʻ": "`", "ŉ": "'n", "∆": r"$\Delta$"}
_FORMS |= {"ǃ": "!", "ǀ": "|", "ǁ": r"|\kern-.1em|", "⊥": r"$\bot$", "ﬁ": "fi", "ﬂ": "fl", "\u2007": r"\enspace"}
_FORMS |= {"™": r"\textsuperscript{TM}", "\u2009": r"\,", "\u202f": r"\,", "\xa0": r"\nobreakspace"}
_NATIVE = {sign: rf"\symbol{{{slot}}}" for slot, sign in _SLOTS.items()} | {"Ĳ": "IJ", "ĳ": "ij"}
_NATIVE |= {sign: _NATIVE[sign] + r"\kern0pt " for sign in "‘’–"}  # or they would join into other marks

_ABOVE = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c", "`'^~=u.\"rHv", strict=True))
_BELOW = {"\u0323": r"\d", "\u0327": r"\c", "\u0328": r"\k", "\u0331": r"\below{9}", "\u032d": r"\below{2}"}
_BELOW |= {"\u032e": r"\below{8}", "\u0330": r"\below{3}", "\u0324": r"\below{4}", "\u0325": r"\below{6}"}
_BELOW |= {"\u0326": r"\textcommabelow"}
_OVER_GREEK = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar"}

_ESCAPES = {sign: "\\" + sign for sign in "%&#$_{}"} | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}"}
_ESCAPES |= {"~": r"\textasciitilde{}", "'": r"\textquotesingle{}", "`": r"\textasciigrave{}", '"': r"\textquotedbl{}"}
_SPECIAL = re.compile(r"""[^\W\d_][\u0300-\u036f]+|[%&#$_{}\\^~'`"\x00-\x1f\x7f-\x9f\ud800-\udfff]|([-<>,])(?=\1)""")
_PLAIN = re.compile(r"(?:[A-Za-z0-9.()]{1,24}+(?:,? |$))*+")  # most text, which needs no care
_LACKING = re.compile(r"\\lacking\{([0-9A-F]+)\}")
_ASCII = bytes(range(128))


def _spelt(text: str, form: str) -> str:
    """A letter built from parts still reads as itself when it is searched for or copied."""
    return rf"\spelt{{{text.encode('utf-16-be').hex().upper()}}}{{{form}}}"


def _accented(letter: str) -> str | None:
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if len(marks) == 1 and base in MACRO_OF and marks[0] in _OVER_GREEK:
        return f"${_OVER_GREEK[marks[0]]}{{{MACRO_OF[base]}}}$"
    above = [mark for mark in marks if mark not in _BELOW]
    if not (marks and base.isascii() and base.isalpha()) or len(above) > 1 or not set(above) <= _ABOVE.keys():
        return None
    dotless = "\\" + base if base in "ij" else base
    form = f"\\{_ABOVE[above[0]]}{{{dotless}}}" if above else base
    for mark in marks:
        form = f"{_BELOW[mark]}{{{form}}}" if mark in _BELOW else form
    return form


def _special(match: re.Match[str]) -> str:
    text = match[0]
    if len(text) > 1:
        form = _accented(text)
        return _spelt(text, form) if form else text
    return text + r"\kern0pt " if match[1] else _ESCAPES.get(text) or rf"\lacking{{{ord(text):04X}}}"


def literal(text: str) -> str:
    """Characters outside ASCII stay readable in the source, and `definitions` teaches them to the engine."""
    return _SPECIAL.sub(_special, text)


@lru_cache(maxsize=8192)
def escape(text: str) -> str:
    if _PLAIN.fullmatch(text):
        return text
    return r"\allowbreak{}".join(map(literal, breakable(tidy(text))))


@cache
def _definition(sign: str) -> str:
    code = f"{ord(sign):04X}"
    form = _FORMS.get(sign) or _accented(sign)
    in_text = _NATIVE.get(sign) or (_spelt(sign, form) if form else rf"\lacking{{{code}}}")
    if sign.isspace() and form:
        in_text = form
    return rf"\character{{{code}}}{{{in_text}}}{{{MACRO_OF.get(sign, '')}}}"


def definitions(source: str) -> list[str]:
    signs = source.encode(errors="surrogatepass").translate(None, _ASCII).decode(errors="surrogatepass")
    return [_definition(sign) for sign in sorted(set(signs))]


def lacking(source: str) -> list[str]:
    """The characters of this LaTeX that Latin Modern cannot print."""
    codes = _LACKING.findall(source + "".join(definitions(source)))
    return [chr(int(code, 16)) for code in dict.fromkeys(codes)]
