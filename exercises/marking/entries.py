"""What a student means by what they typed."""

import re
from collections.abc import Sequence
from functools import lru_cache

from exercises.errors import InputError
from exercises.tables import read_number

_PLAIN = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]{1,20})?")  # as most answers are
_YES, _NO = ("yes", "y", "true"), ("no", "n", "false")
_TEST = ("reject", "do not reject")
_NOT = r"(?:do not|does not|dont|cannot|can not|cant|fails? to|failed to|not an?|not|no|non) "
_ARTICLES = re.compile(r"\b(?:we|the|it|is|an?|so|hypothesis|has|have|point|observation|row)\b")
_NULL, _OTHER = r"(?: (?:h0|ho|null))?", r" (?:h1|ha|alternative)"
_REJECT = rf"(?:(?:h0|ho|null) )?reject(?:ed)?{_NULL}|accept{_OTHER}|significant"
_RETAIN = rf"(?:accept|retain|keep)(?:ed)?{_NULL}|(?:h0|ho|null) (?:not rejected|accepted|retained)|insignificant|dnr"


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


@lru_cache(maxsize=256)
def _words(text: str) -> str:
    letters = re.sub(r"[^\w\s]|_", "", text.casefold().replace("₀", "0").replace("₁", "1").replace("-", " "))
    return " ".join(_ARTICLES.sub("", letters).split()) or letters.strip()


def decision_in(text: str, verdicts: Sequence[str]) -> bool | None:
    """True for the first verdict and False for the second; None if the words say neither."""
    words, (first, second) = _words(text), map(_words, verdicts)
    if words in (first, second):
        return words == first
    if numbers := numbers_in(text):
        return {1.0: True, 0.0: False}.get(numbers[0])
    if words in _YES + _NO:  # yes agrees with whichever verdict has no "not" in it
        return (words in _YES) != bool(re.match(_NOT, first + " "))
    senses = {re.escape(first): True, re.escape(second): False, re.escape(" ".join(first.split()[::-1])): True}
    if first in _TEST and second in _TEST:
        senses |= {_REJECT: first == _TEST[0], _RETAIN: first != _TEST[0]}
    for pattern, sense in senses.items():
        if match := re.fullmatch(rf"({_NOT})?(?:{pattern})", words):
            return sense != bool(match[1])
    return None
