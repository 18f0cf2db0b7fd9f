"""Hypotheses and cases, spelt as the conditions that they stand for."""

import re

from derive.reader.characters import HAT
from derive.reader.typed import Rule, Typed

_H0, _H1 = r"H_?\{?[0o]\}?", r"H_?\{?[1a]\}?"
_NULL = rf"(?:(?:the )?null(?: hypothesis)?|{_H0})"
_STATING = rf"\b{_NULL}(?:\s*:|\s+is(?: that)?(?=[^=,]{{1,20}}=)(?! true| false| reject))"
_EQUATION = r"[^=,;]{1,20}=[^=,;)]{1,12}?"
_AND_ANOTHER = r"(?:\s*,\s*|\s+and\s+)(?=(?:beta|β)\S{1,4}\s*=)"
_STATED_NULL = re.compile(
    rf"(?:{_STATING}|\b{_H0}\s*\()\s*({_EQUATION}(?:{_AND_ANOTHER}{_EQUATION})*)"
    rf"\s*(?:[,;)\t↵]|\.(?!\d)|\b[a-z]{{2}}|{_H1}|$)",
    re.IGNORECASE,
)


def stated_null(typed: Typed) -> str | None:
    found = _STATED_NULL.search(typed.text)
    return re.sub(_AND_ANOTHER, " and ", found[1]) if found else None


def as_conditions(null: str) -> tuple[Rule, ...]:
    """The null hypothesis is the one that was last stated. One about an estimate is left to be refuted."""
    holds = r"(?: is true| holds)"
    return (
        (rf"(?i)\b(?:under {_NULL}|(?:if|when|assuming) {_NULL}{holds})", "under H0"),
        (rf"(?i)\b(?:assume|suppose) (?:that )?{_NULL}{holds}?(?!\s*:)", f" assume {null} "),
        (rf"(?i){_STATING}", "H0:"),
        (rf"(?i)(?<=H0:)(\s*{_EQUATION}){_AND_ANOTHER}", (1, " and ")),
        (rf"(?i)\bunder {_H0}\s*(?:\(([^()=]*=[^()]*)\)|,(?=\s*\\?(?:beta|β)))", (" under ", 1, " ")),
        (rf"(?i)\bunder {_H0}+(?!\s*:\s*\\?(?:beta|β|rho|ρ))\s*:?", f" if {null}, "),
        (rf"(?i)\b(?:under |if )?{_H0}\s*:(?=\s*(?:b_?\{{?\d|r\b|[^=]*(?:hat|{HAT})))", " under "),
        (rf"(?i)\b(?:under |if )?{_H0}\s*:", " if "),
        (rf"(?i)(?:\b(?:vs\.?|versus|against) +)?(?<!under )\b{_H1}\s*:[^=≠<>(!]{{1,20}}(?:[≠<>]|!=)\s*[^\s,;]+", " "),
        (rf"(?i)\bunder {_H1}\s*:?", f" if {null.replace('=', '≠', 1)}, " if " and " not in null else " unless "),
        (r"(?i)^\W*(?:special )?case(?: \w+)?\s*[:.)](?=[^=≠<>,]{1,12}(?:[=≠<>≤≥]|[!<>]=)[^=<>,]{1,8}$)", " assume "),
    )
