"""What to call each answer beside its box on a screen, without giving anything away.

The memo's own name will not always do: t(0.025; 6) tells the degrees of freedom, D_17 which row stands out, and
F(x2 | x1) which predictor entered first.
"""

import re
from collections import Counter
from collections.abc import Iterator

from derive.printing import name_of
from derive.term import Symbol, Term
from exercises.working.results import Calculation, Decision, Prompt, WorkedPart
from exercises.working.steps import OnSheet, Words, values_in
from exercises.writing.typesetter import Typesetter

_ORDINALS = {1: "st", 2: "nd", 3: "rd"}
_THREE_WAY = ("reject", "do not reject", "inconclusive")


def prompts(part: WorkedPart, setter: Typesetter) -> dict[str, Prompt]:
    part.prompts = part.prompts or _told_apart(part, setter)
    return part.prompts


def _told_apart(part: WorkedPart, setter: Typesetter) -> dict[str, Prompt]:
    """By field. Those that would read alike are told apart by their order."""
    shown = [item.exhibit for item in part.items if isinstance(item, OnSheet)]
    named = set(_named(shown))
    if setter.study.withheld:
        named |= {name_of(value.term) for value in values_in(shown) if setter.study.hides(value.term)}
    plain = {answer.field: _prompt(answer, named, setter) for answer in part.answers}
    counts, seen, found = Counter(plain.values()), Counter[Prompt](), {}
    for field, prompt in plain.items():
        seen[prompt] += 1
        ordinal = f"{seen[prompt]}{_ORDINALS.get(seen[prompt] % (10 if seen[prompt] > 20 else 20), 'th')} "
        found[field] = Prompt(ordinal + prompt.words, prompt.tex) if counts[prompt] > 1 else prompt
    return found


def options(decision: Decision) -> tuple[str, ...]:
    """A test with three outcomes offers them all, or the two that are near would rule out the third."""
    verdicts = decision.step.verdicts
    return _THREE_WAY if _THREE_WAY[-1] in verdicts else verdicts


def _named(content: object) -> Iterator[object]:
    """The rows and symbols that a part's own words mention."""
    match content:
        case Words():
            yield from _named(list(content.names.values()))
        case list() | tuple() | range():
            for inner in content:
                yield from _named(inner)
        case Symbol():
            yield from (name_of(content), content.index)
        case int() if not isinstance(content, bool):
            yield content


def _prompt(answer: Calculation | Decision, named: set[object], setter: Typesetter) -> Prompt:
    if isinstance(answer, Decision):
        return Prompt("decision on ", _tex(answer.step.statistic, named, setter))
    look_up = setter.study.look_ups.get(name_of(answer.quantity))
    if look_up and look_up[0] != "Phi":
        end = answer.field.partition("critical_")[2]
        purpose = f" for the {end} limit" if end in ("lower", "upper") else ""
        return Prompt(f"critical value{purpose}" + " (without its sign)" * (look_up[0] in ("t", "z")))
    return Prompt("", _tex(answer.quantity, named, setter))


def _tex(quantity: Term, named: set[object], setter: Typesetter) -> str:
    if name_of(quantity) in named:
        return setter.tex(quantity)
    if isinstance(quantity, Symbol) and isinstance(quantity.index, int) and quantity.index not in {0, *named}:
        quantity = quantity.at("i")
    tex = re.sub(r"\((\d+)\)", lambda row: row[0] if int(row[1]) in named else "(i)", setter.tex(quantity))
    return re.sub(r"\((?:y, )?x_\{?\d.*\)$", r"(\\cdots)", tex)
