"""Find the mathematics among a line's words, and what the words say it is for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import dropwhile, groupby, pairwise, takewhile
from typing import Literal, TypeAlias

from derive.reader.tokens import CLOSING, ENDS_OPERAND, OPENING, TIGHT, WIDE, Token, depths
from derive.reader.typed import Unreadable

# An assumption lasts, and a condition is for its own line. A case, such as x = x̄, is a condition if it can be one.
Role: TypeAlias = Literal["claim", "definition", "premise", "assumption", "condition", "case", "reason", "denial"]
Tokens: TypeAlias = tuple[Token, ...]

_CUES: dict[Role, str] = {  # anywhere among the words before a formula
    "definition": r"let|letting|defin(e|ing)|denot(e|ing)",
    "premise": r"set|setting|equat(e|ing)|assum(e|ing)|suppose|requir(e|ing)|needs?|must",
    "reason": r"since|because|as|by|from|us(e|ing)|recall|recalling|remark|note|noting"
    r"|where|with|for|if|when|at|under",
    "claim": r"[⇒↵:.]|so|hence|thus|therefore|then|gives?|giving|gets?|yields?|yielding|obtain|becomes?|implies|means"
    r"|leaves|leaving|finally|consequently|or|but",
}
_LAST_WORDS: dict[Role, str] = {  # only just before it
    "definition": "where|with|write|writing|call",
    "assumption": "assume|assuming|suppose",
    "condition": "if|when|whenever|provided",
    "case": "set|setting|put|putting|substitute|substituting|plug|plugging|for|at|under|given",
}
_LEADS_IN = "and|have|has|is|are|that|now|also|next|first|second|again|similarly|know|see|find|to|zero|equations?|sides"
_LEADS_IN += r"|slope|intercept|estimat\w+|residuals?|values?|matrix|line|consider|\w+(ing|ly)|expand|simplify|solve"
_LEADS_IN += "|rearrange|differentiate|minimi[sz]e|definition|result|identity|fact|model|rule|formula|weights|terms?"
_LEADS_IN += "|think|believe|guess|claim|show|shows|prove|partition|decomposition|shortcut|statistic|criterion|relation"
_LEADS_IN += "|expression|property|likelihood|constraints?|conditions?|answer|here|course|solution|still|just|follows"
_LEADS_IN += "|forces|requires|maker"
_TRAILS = "and|which|after|is|are|this|the|we|qed|it|to|in|i|done|proved|does|cannot|\\w+ing|be|denotes?|always|unless"
_TRAILS += "|against|versus|independently|holds?|has|have|follows|shows|says|here|too|again|only|whatever|because"
_DENIES = re.compile(  # anywhere on the line
    r"(?i)\b(?:false|untrue|incorrect|wrong|mistake|misconception|unless|except|no reason|is it"
    r"|for (?:some|one|a single)|at least one"
    r"|there (?:is|exists?) (?:an?|some) [ij]|(?:not|n't) (?:always )?(?:true|hold|the case))\b"
)
_NEGATIONS = r"not|cannot|never|neither|nor|\w+n't|fails?"  # in the words that touch a formula
_ARITHMETIC = ("SIGN", "JOINT", "POWER", "RELATION")


@dataclass(frozen=True)
class Clause:
    role: Role
    tokens: Tokens
    may_be_condition: bool = False  # as in "xbar = 0 implies ...", or "... where b1 > 0"


def _has_relation(tokens: Tokens) -> bool:
    return any(token.kind == "RELATION" for token in tokens)


def _is_remark(inside: Tokens) -> bool:
    """Whether brackets hold an aside. A word between operators is more likely a misspelt name."""
    kinds = ["", *(token.kind for token in inside), ""]
    loose = (
        kind == "WORD" and not {a, b} & {*_ARITHMETIC} for a, kind, b in zip(kinds, kinds[1:], kinds[2:], strict=False)
    )
    return _has_relation(inside) or any(loose)


def _is_label(inside: Tokens) -> bool:
    return bool(re.fullmatch(r"[1-9]\d?(\.\d+)?[a-c]?|\*+", "".join(token.text for token in inside)))


def _asides(tokens: Tokens) -> tuple[Tokens, list[Tokens]]:
    """The line without its bracketed remarks and its equation number, and those remarks."""
    kept: list[Token] = []
    asides: list[Tokens] = []
    start = 0
    for end, depth in enumerate(depths(tokens), 1):
        if depth > 0 and end < len(tokens):
            continue
        group, start = tokens[start:end], end
        apart = not kept or (group[0].gap != TIGHT and kept[-1].kind not in (*_ARITHMETIC, "PREFIX"))
        apart = apart or kept[-1].kind == "STOP" or all(token.kind == "WORD" for token in group[1:3])
        if group[0].kind in OPENING and group[-1].kind in CLOSING and apart:
            if _is_remark(group[1:-1]):
                asides.append(group[1:-1])
                continue
            has_others = re.search(r"\(\d+\)", "".join(token.text for token in kept)) and group[0].gap != WIDE
            if (
                _is_label(group[1:-1])
                and not has_others
                and all(token.kind in ("STOP", "COMMA") for token in tokens[end:])
            ):
                continue
        kept += group
    return tuple(kept), asides


def _runs(tokens: Tokens) -> list[tuple[bool, Tokens]]:
    """Prose and mathematics by turns, each with whether it is prose."""
    is_prose = (
        depth <= 0 and token.kind in ("WORD", "STOP", "COMMA", "SEMICOLON")
        for token, depth in zip(tokens, depths(tokens), strict=True)
    )
    runs = groupby(zip(is_prose, tokens, strict=True), key=lambda pair: pair[0])
    return [(prose, tuple(token for _, token in run)) for prose, run in runs]


def _side_by_side(tokens: Tokens) -> Iterator[Tokens]:
    """Equations that only a wide gap keeps apart."""
    for cut, ((before, token), depth) in enumerate(zip(pairwise(tokens), depths(tokens), strict=False), 1):
        apart = token.gap == WIDE and depth == 0 and before.kind in ENDS_OPERAND and token.kind not in _ARITHMETIC
        if apart and _has_relation(tokens[:cut]) and _has_relation(tokens[cut:]):
            yield tokens[:cut]
            yield from _side_by_side(tokens[cut:])
            return
    yield tokens


def _cue(prose: Tokens) -> Role | None:
    words = [token.text.lower() for token in prose if token.text not in ("that", "all", "in")]
    for cues, among in ((_LAST_WORDS, words[-1:]), (_CUES, words[::-1])):
        found = (role for word in among for role, pattern in cues.items() if re.fullmatch(pattern, word))
        if role := next(found, None):
            return role
    return None


def _check_edges(before: Tokens, after: Tokens) -> None:
    """A strange word that touches a formula may be a part of it, so the formula cannot be judged without it."""
    for edge, known in ((before[-1:], _LEADS_IN), (after[:1], _TRAILS)):
        for word in edge:
            apart = word.kind != "WORD" or (word.gap == WIDE and known is _TRAILS)
            if not (apart or _cue(edge) or re.fullmatch(known, word.text.lower())):
                raise Unreadable(
                    word.place, f"mathematics or a remark in brackets, but {word.text} is not a name that I know"
                )


def _is_negated(before: Tokens, after: Tokens) -> bool:
    def goes_on(token: Token) -> bool:
        return token.kind == "WORD" and not re.fullmatch(f"{_CUES['claim']}|since|because|as|which", token.text.lower())

    leading = dropwhile(lambda token: token.text.lower() in ("get", "obtain", "give", "means", ":"), before[::-1])
    touching = (*takewhile(goes_on, leading), *takewhile(goes_on, after))
    return any(re.fullmatch(_NEGATIONS, token.text.lower()) for token in touching)


def _is_special_case(run: Tokens) -> bool:
    """As short as xbar = 0 or r^2 < 1."""
    return (
        2 < len(run) <= 6 and run[-2].kind in ("RELATION", "SIGN") and all(token.kind != "SIGN" for token in run[:-2])
    )


def _may_be_condition(before: Tokens, run: Tokens, after: Tokens) -> bool:
    words = [token.text.lower() for token in before[-2:] if token.text != "that"]
    implies = not before and bool(after) and after[0].text in ("⇒", "implies", "means")
    return bool({*words[-1:]} & {"where", "with", "for", "given", "under", "such"}) or (
        implies and _is_special_case(run)
    )


def _clauses(tokens: Tokens, role: Role) -> Iterator[Clause]:
    runs = _runs(tokens)
    claimed = role == "reason"
    for at, (is_prose, run) in enumerate(runs):
        before, after = (runs[at + step][1] if 0 <= at + step < len(runs) else () for step in (-1, 1))
        if is_prose:
            is_over = role in ("assumption", "condition", "case") and run[-1].text != "and"
            role = _cue(run) or (("claim" if role == "condition" else "premise") if is_over else role)
        elif not _has_relation(run):
            has_words = any(token.kind == "WORD" for token in before + after)
            is_number = [token.kind for token in tokens] == ["NUMBER"]
            if not (has_words or is_number or role == "reason" or _is_list(runs, at)):
                yield Clause(role, run)
        elif run[0].text in ("i", "j") and run[1].kind == "RELATION":
            yield Clause("condition", run)
        else:
            role = "claim" if role == "reason" and not claimed else role
            if role != "reason":
                _check_edges(before, after)
            meant = "denial" if role != "reason" and _is_negated(before, after) else role
            is_loose = _may_be_condition(before, run, after) or (
                run == tokens and role == "reason" and _is_special_case(run)
            )
            yield from (Clause(meant, equation, is_loose) for equation in _side_by_side(run))
            claimed = claimed or role in ("claim", "premise")


def _is_list(runs: list[tuple[bool, Tokens]], at: int) -> bool:
    """The tail of i = 1, ..., n."""
    return any(not prose and run[0].text in "ij" and _has_relation(run) for prose, run in runs[:at])


def clauses_of(tokens: Tokens) -> list[Clause]:
    kept, asides = _asides(tokens)
    found = list(_clauses(kept, "claim"))
    for aside in asides if found else ():
        try:
            found += [
                replace(c, role="reason") if c.role in ("claim", "premise") else c for c in _clauses(aside, "reason")
            ]
        except Unreadable:
            continue
    if _DENIES.search(" ".join(token.text for token in tokens)):
        return [replace(clause, role="denial") for clause in found]
    return found
