"""A student's memo worked again from their wrong values, for marking a script on paper."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from exercises import key as keys
from exercises.arithmetic.rounding import Rounding
from exercises.arithmetic.spans import point
from exercises.errors import InputError, did_you_mean
from exercises.key import Record
from exercises.marking.entries import numbers_in
from exercises.marking.held import Held, outcomes
from exercises.marking.question import Mark, known_values, mark_question, possible_values
from exercises.marking.reports import label
from exercises.marking.roll import Roll
from render import document as doc

_IN_WORDS = {
    "slope|gradient|(beta|β)(hat)?1(hat)?": "b1",
    "intercept|constant|(beta|β)(hat)?0(hat)?": "b0",
    "correlation": "r",
    "rsq(uared)?": "R2",
    "(error)?variance|s2": "MSE",
    "sxx": "SSx",
    "syy": "SSy",
    "sxy": "SSxy",
    "rss": "SSE",
}


def _step(variant: Record, name: str) -> tuple[int, Record]:
    """The question and the first calculation that go by this field or quantity."""
    steps = [
        (number, step)
        for number, question in enumerate(variant["questions"], 1)
        for step in question["steps"]
        if "name" in step
    ]
    for way in range(4):
        if found := [(number, step) for number, step in steps if _names(number, step)[way] == name]:
            if len({(number, step["name"]) for number, step in found}) > 1:
                fields = " or ".join(step.get("field") or _names(number, step)[2] for number, step in found)
                raise InputError(f'"{name}" is worked out in more than one place. Name it as {fields}.')
            return found[0]
    known = dict.fromkeys(it for way in (1, 0) for number, step in steps if (it := _names(number, step)[way]))
    raise InputError(f'No calculation of this paper is called "{name}". {_suggestion(name, list(known))}')


def _suggestion(name: str, known: Sequence[str]) -> str:
    """What a word means counts before what it looks like: "slope" is nearest in spelling to "lower"."""
    word = re.sub(r"[\W_]", "", name.casefold())
    meant = next((symbol for pattern, symbol in _IN_WORDS.items() if re.fullmatch(pattern, word)), name)
    if found := [it for it in known if it.casefold() == meant.casefold()]:
        return f'Did you mean "{found[0]}"?'
    return did_you_mean(meant, known) if known else ""


def _names(number: int, step: Record) -> tuple[str, ...]:
    """As in 1.4.se, se_b1, 1.se_b1 and se."""
    field = step.get("field", "")
    return field, step["name"], f"{number}.{step['name']}", field.split(".", 2)[-1]


def _value(name: str, text: str, step: Record) -> Fraction:
    readings = numbers_in(text, step.get("unit", ""), "unsigned" in step)
    if not readings or (len(readings) > 1 and "," in text):
        raise InputError(f'{name} is set to "{text}", which is not clearly a number. Write it as in {name}=1.25.')
    return Fraction(repr(readings[0]))


def _diagnosis(mark: Mark) -> doc.Rich:
    named = f" ({', '.join(id for id, _ in mark.slips)})" if mark.slips else ""
    verdict = {"right": "That is within the accepted range.", "wrong": "It matches no known slip."}.get(mark.verdict)
    advice = " ".join(filter(None, (verdict, mark.advice.replace("your", "their").replace("you ", "they ")))) + named
    return (f"{mark.field}: ", *label(mark), f" is {mark.expected}, and the student has {mark.typed}. {advice}")


def _restarts(question: Record, wrong: dict[str, Fraction]) -> Iterator[doc.Rich]:
    """Put the right value in `wrong` wherever the student's would be impossible, so that the rest can be worked."""
    right, held = known_values(question), known_values(question)
    rounding = Rounding(*question["rounding"]["working"])
    values = {answer["field"]: answer["value"] for part in question["parts"] for answer in part["answers"]}
    for step in (step for step in question["steps"] if "name" in step):
        name = step["name"]
        typed = wrong.get(step.get("field", ""), wrong.get(name))
        found = outcomes(step.get("routes", ())[:1], held, rounding) if typed is None else [Held(point(typed))]
        if found and not found[0].span.meets(possible_values(step)):
            value = f"{sum(found[0].span) / 2:.5g}".replace(".", question["decimal_mark"]).replace("-", "−")
            ending = f" comes to {value}, which is impossible and earns no follow-through."
            yield doc.Math(step["label"]), f"{ending} The memo goes on from the right value."
            found = right[name]
            wrong[step.get("field", name)] = Fraction(values.get(step.get("field"), sum(found[0].span) / 2))
        held[name] = found or held[name]


def rework(key: Record, student_id: str, settings: Mapping[str, str]) -> doc.Document:
    """The memo of each question that has a wrong value, with the likely slip at its head."""
    from exercises.paper.pages import question_blocks

    stored = Roll(key).variant(student_id) or keys.find_variant(key, student_id)
    if not settings:
        raise InputError("Give at least one of the student's values, as in b1=1.2.")
    mistaken: dict[int, dict[str, Fraction]] = {}
    typed = {}
    for name, text in settings.items():
        number, step = _step(stored, name)
        is_field = name == step.get("field")  # a quantity is wrong wherever it is worked, and a field only there
        mistaken.setdefault(number, {})[name if is_field else step["name"]] = _value(name, text, step)
        typed[step.get("field", "")] = text
    remarks: list[doc.Rich] = []
    for number in sorted(mistaken):
        question = stored["questions"][number - 1]
        remarks += [_diagnosis(mark) for mark in mark_question(question, typed) if mark.typed]
        remarks += _restarts(question, mistaken[number])
    try:
        worked = list(question_blocks(keys.recall(key, stored, mistaken)))
    except (ValueError, ArithmeticError):
        worked = list(question_blocks(keys.recall(key, stored)))
        remarks.append(("The later answers are undefined from this, so nothing follows. Below is the right memo.",))
    details = {"Name": stored["name"], "Id": stored["id"]}
    return doc.Document(
        key["paper"].get("title", "Problem set"),
        (*map(doc.Paragraph, remarks), *(worked[number - 1] for number in sorted(mistaken))),
        "Reworked from " + ", ".join(f"{name} = {text}" for name, text in settings.items()),
        tuple((name, text) for name, text in details.items() if text),
        code=stored["code"],
        memo=True,
        decimal_mark=question["decimal_mark"],
    )
