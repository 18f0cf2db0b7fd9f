"""What a student means by what they typed."""

import re
from functools import lru_cache

from exercises.errors import InputError
from exercises.tables import read_number

_PLAIN = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]{1,20})?")  # as most answers are
_YES, _NO = ("yes", "y", "true"), ("no", "n", "false")
_LEVEL = r"(?:at|with|using) (?:the |an? )?(?:(?:alpha|α) ?=? ?)?\d*[.,]?\d+(?: ?%| per ?cent)?"
_ASIDES = re.compile(  # the level, a comparison such as p < 0.05, and the hypothesis spelt out
    rf"\b{_LEVEL}(?: significance)?(?: level)?(?: of significance)?"
    r"|(?<![^\s(:])(?:p[- ]value|[|\wβρ]+) ?(?:[<>≤≥]=?|=) ?(?:[-−]?\d*[.,]?\d+%?|alpha|α)(?: ?[<>≤≥] ?[-−]?[\d.]+)?"
)
_CLAUSES = re.compile(r"[,;:.()]|\b(?:so|thus|hence|therefore|because|since|as|and)\b")
_RESPELT = {
    r"\b(?:(?:do|does|is|was|could|should|would)nt|cant|cannot|wont|non)\b": "not",
    r"\b(?:fail(?:s|ed|ure)? to|too little|lack of)\b": "not",
    r"\b(?:un(?=able)|im(?=possible)|in(?=sufficient|adequate|significant))": "not ",
    r"^dnr\b": "not reject",
    r"\b(?:h ?[0o]|null(?: hypothesis)?)(?: h0)?\b": "h0",
    r"\b(?:h ?[1a]|alternative(?: hypothesis)?)(?: h1)?\b": "h1",
    r"\b(?:we|i|it|there|the|an?|is|are|was|be|been|has|have|do|does|did|can|could|may|must|should|will|would)\b": "",
    r"\b(?:hypothesis|point|observation|row|leverage|result|decision|statistically|very)\b": "",
}
_ENOUGH = r"(?:(?:sufficient|enough|adequate|strong|significant|statistical|convincing) )*"
_EVIDENCE = rf"{_ENOUGH}(?:evidence|reason|grounds) {_ENOUGH}"
_REJECT = re.compile(
    rf"(?:{_EVIDENCE}to |(?:able|possible) to |h0 )?reject(?:s|ed|ion(?: of)?)?(?: h0)?(?: in favou?r of h1)?"
    rf"|{_EVIDENCE}(?:against h0|(?:for|to support|to accept) h1)|accept h1|h1 accepted|significant"
)
_RETAIN = re.compile(r"(?:h0 )?(?:accept|retain)(?:ed)?(?: h0)?|keep h0")
_CONCLUSION = re.compile(rf"{_EVIDENCE}(?:that|of|to (?:conclude|suggest|show|say)) (?!.*\b(?:h0|reject|accept)).*")


def _bare(text: str, unit: str) -> str:
    """Without the unit, or the start of it, as in 12 min."""
    number, _, word = text.partition(" ")
    return number if word and unit.startswith(word.rstrip(".")) else text.removesuffix(unit)


def numbers_in(text: str, unit: str = "", unsigned: bool = False) -> list[float]:
    """Each number that it could mean: 1,234 has two readings, as has 45% where the unit is per cent."""
    if _PLAIN.fullmatch(text):
        return [abs(float(text)) if unsigned else float(text)]
    text = text.rpartition("=")[2].strip()
    text = re.sub(r"^(?:±|\+/?-)", "", text) if unsigned else text
    try:
        readings = [read_number(it, mark) for it in dict.fromkeys((_bare(text, unit), text)) for mark in ",."]
    except InputError:  # too many digits
        return []
    return list(dict.fromkeys(float(abs(it) if unsigned else it) for it in readings if it is not None))


def _claim(clause: str) -> tuple[bool, str]:
    """Whether it affirms or denies, and what: "H0 cannot be rejected" denies "reject"."""
    words = " ".join(re.sub(r"[^\w\s]|_", "", clause).split())
    for pattern, spelling in _RESPELT.items():
        words = " ".join(re.sub(pattern, spelling, words).split())
    denial = re.fullmatch(r"(.*?)\bnot? (.+)", words)
    words = denial[1] + denial[2] if denial else words  # a second "not" stays, and so matches nothing
    if _RETAIN.fullmatch(words):
        return bool(denial), "reject"
    return not denial, "reject" if _REJECT.fullmatch(words) else words


def _clauses(text: str) -> list[str]:
    plain = _ASIDES.sub(" ", text.casefold().translate(str.maketrans("₀₁ₐ", "01a"))).replace("-", " ")
    plain = re.sub(
        r"^\s*(yes|no) +(?=(?:we|i|it|the|there|do|h[0o])\b)", r"\1,", plain
    )  # "no we reject" denies nothing
    return [clause.strip() for clause in _CLAUSES.split(plain) if clause.strip()]


@lru_cache(maxsize=256)
def _senses(verdicts: tuple[str, ...]) -> dict[tuple[bool, str], bool]:
    """To deny one verdict is to give the other, unless the test has a third."""
    stated = {_claim(verdict): i == 0 for i, verdict in enumerate(verdicts)}
    if "inconclusive" in verdicts:
        return stated
    denied = {(not affirms, what): not sense for (affirms, what), sense in stated.items()}
    yes = "not" not in verdicts[0].split()  # it agrees with the verdict that has no "not" in it
    return {(True, word): yes == (word in _YES) for word in _YES + _NO} | denied | stated


@lru_cache(maxsize=1024)
def decision_in(text: str, verdicts: tuple[str, ...]) -> bool | None:
    """True for the first verdict and False for the second; None unless every clause is understood, and all agree."""
    if "=" not in text and (numbers := numbers_in(text)):
        return {1.0: True, 0.0: False}.get(numbers[0])
    claims = [claim for claim in map(_claim, _clauses(text)) if claim[1]]
    if any(what == "reject" for _, what in claims):  # a conclusion may go with a decision, but is not one
        claims = [(affirms, "reject" if _CONCLUSION.fullmatch(what) else what) for affirms, what in claims]
    senses = set(map(_senses(verdicts).get, claims))
    return senses.pop() if len(senses) == 1 else None
