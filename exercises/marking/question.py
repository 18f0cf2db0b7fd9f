"""Marks one question as a person would: down the script, working each answer again from the student's own."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from math import inf
from typing import Literal, TypeAlias

from exercises.arithmetic.rounding import Rounding, rounded
from exercises.arithmetic.spans import Span, accepted, loosened, point
from exercises.key import Record
from exercises.marking.entries import decision_in, numbers_in
from exercises.marking.held import Held, merged, outcomes
from exercises.tables import is_missing
from render.document import Math, Rich

Verdict: TypeAlias = Literal["right", "follows", "slip", "wrong", "blank"]
VERDICTS: tuple[Verdict, ...] = ("right", "follows", "slip", "wrong", "blank")
FILLER = 3  # a number given wrongly for this many different answers was not worked out
_NOISE = 1e-12  # a spreadsheet keeps 15 digits


@dataclass(frozen=True)
class Mark:
    field: str
    prompt: Rich  # its name beside an empty box; `label`, `expected` and `formula` may give answers away
    choices: tuple[str, ...]  # for a decision
    out_of: int
    typed: str
    label: str  # LaTeX for the quantity, or for the statistic that a decision is about
    expected: str
    formula: str  # LaTeX
    verdict: Verdict = "blank"
    advice: str = ""
    slips: tuple[tuple[str, str], ...] = ()  # each id with its cause
    readable: bool = True

    @property
    def marks(self) -> int:
        return self.out_of if self.verdict in ("right", "follows") else 0


def mark_question(question: Record, answers: Mapping[str, str]) -> list[Mark]:
    """A Mark for each of the question's fields, in order. With no answers it lists the fields, all blank."""
    if not question["steps"]:
        return []
    marker = _Marker(question, answers)
    marks = [marker.decide(step) if "tail" in step else marker.calculate(step) for step in question["steps"]]
    return [mark for mark in marks if mark]


def known_values(question: Record) -> dict[str, list[Held]]:
    return {name: [Held(Span(*it) if isinstance(it, list) else point(it))] for name, it in question["known"].items()}


def _decimals(number: Decimal) -> int:
    return -int(number.normalize().as_tuple().exponent)


def _holds(span: Span, value: float) -> bool:
    return span.low - _NOISE * abs(value) <= value <= span.high + _NOISE * abs(value)


def possible_values(step: Record) -> Span:
    least, most = step.get("possible", (None, None))
    return Span(-inf if least is None else least, inf if most is None else most)


def _bounds(step: Record) -> str:
    least, most = possible_values(step)
    if most == inf:
        return "it cannot be negative" if least == 0 else f"it cannot be below {least}"
    return f"it cannot be above {most}" if least == -inf else f"it must lie between {least} and {most}"


def _yours(values: Iterable[Held]) -> str:
    fields = sorted(min(values, key=lambda value: len(value.errors)).errors)
    return f"your answer to {' and '.join(fields)}" if fields else ""


class _Marker:
    def __init__(self, question: Record, answers: Mapping[str, str]) -> None:
        self.working, self.final = (Rounding(*question["rounding"][which]) for which in ("working", "final"))
        self.decimal_mark = question["decimal_mark"]
        self.key = {answer["field"]: answer for part in question["parts"] for answer in part["answers"]}
        self.typed = {field: "" if is_missing(text := answers.get(field, "")) else text.strip() for field in self.key}
        asked = [step for step in question["steps"] if "field" in step and "name" in step]
        self.numbers = {
            step["field"]: numbers_in(self.typed[step["field"]], step.get("unit", ""), "unsigned" in step)
            for step in asked
        }
        self.held = known_values(question)
        self.right = {
            field for field, readings in self.numbers.items() if any(_holds(self._range(field), it) for it in readings)
        }
        self.fillers = self._fillers()
        self.is_astray = False  # some answer so far has not been right

    def _fillers(self) -> set[float]:
        stands_for = defaultdict(set)
        for field, readings in self.numbers.items():
            if readings and field not in self.right:
                stands_for[readings[0]].add(self.key[field]["value"])
        return {number for number, values in stands_for.items() if len(values) >= FILLER}

    def _range(self, field: str) -> Span:
        """Where a divisor is too near zero for a range, only the exact value is right; the rest may yet follow."""
        answer = self.key[field]
        if answer["low"] is None or answer["high"] is None:
            return accepted(point(answer["value"]), self.final, self.working)
        return Span(answer["low"], answer["high"])

    def _unmarked(self, step: Record, expected: str) -> Mark:
        field, (words, tex) = step["field"], step["prompt"]
        prompt: Rich = (words,) * bool(words) + (Math(tex),) * bool(tex)
        choices, formula = tuple(step.get("options", ())), step.get("formula", "")
        return Mark(field, prompt, choices, step["marks"], self.typed[field], step["label"], expected, formula)

    def _outcomes(self, formulas: Iterable[object]) -> list[Held]:
        return outcomes(formulas, self.held, self.working)

    def _possible(self, step: Record, values: Iterable[Held]) -> list[Held]:
        possible = possible_values(step)
        return [it if it.span.meets(possible) else it._replace(barred=True) for it in merged(values)]

    def _giving(self, values: Iterable[Held], number: float) -> list[Held]:
        """Those that may be written as this number."""
        return [it for it in values if _holds(accepted(it.span, self.final, self.working), number)]

    def _carried(self, value: Held, written: float) -> list[Held]:
        """One who writes this number may go on with it, or with the further digits that their calculator holds."""
        digits = Decimal(repr(written))
        places = max(_decimals(digits), self.final.decimals, self.final.significant - 1 - digits.adjusted())
        half = 0.55 * 10.0**-places  # a little over, as it may have been rounded once already for the working
        low, high = max(value.span.low, written - half), min(value.span.high, written + half)
        spans = [Span(low, high)] * (low <= high) + [point(written)] * (not low <= written <= high)
        return [value._replace(span=loosened(span, self.working)) for span in spans]

    def calculate(self, step: Record) -> Mark | None:
        name = step["name"]
        earlier = self.held[name]  # a quantity that is asked for twice may be copied
        is_right = step.get("field") in self.right
        self.is_astray |= "field" in step and not is_right
        routes = () if is_right and not self.is_astray else step.get("routes", ())  # the key has worked those already
        own = self._possible(step, self._outcomes(routes) + earlier)
        rough = self._possible(step, self._outcomes(step.get("rough", ()))) if routes else []
        mark, carried = self._judge(step, own + rough) if "field" in step else (None, [])
        if carried:
            self.held[name] = merged(carried + [it for it in earlier if it.errors])
        else:
            self.held[name] = merged(it._replace(span=loosened(it.span, self.working)) for it in own)
        for other, formula in step.get("implies", {}).items():
            self.held[other] = merged(self.held[other] + self._outcomes([formula]))
        return mark

    def _judge(self, step: Record, own: Sequence[Held]) -> tuple[Mark, list[Held]]:
        """The mark, and what the student goes on with."""
        field = step["field"]
        expected = self.working(Fraction(Decimal(f"{self.key[field]['value']:.15g}"))).text.replace(
            ".", self.decimal_mark
        )
        mark = self._unmarked(step, expected)
        if not mark.typed:
            return mark, []
        if not self.numbers[field]:
            return replace(mark, verdict="wrong", advice="This could not be read as a number.", readable=False), []
        nearest_first = sorted(self.numbers[field], key=lambda it: abs(it - self.key[field]["value"]))
        judged = [(*self._explain(step, own, mark, number), number) for number in nearest_first]
        mark, sources, number = min(judged, key=lambda it: VERDICTS.index(it[0].verdict))
        return mark, [it for source in sources for it in self._carried(source, number)]

    def _explain(self, step: Record, own: Sequence[Held], mark: Mark, number: float) -> tuple[Mark, list[Held]]:
        """The kindest account of how the student came by this number."""
        if _holds(right := self._range(mark.field), number):
            by_luck = self._giving((it for it in own if it.errors), number)
            return replace(mark, verdict="right"), ([it for it in own if not it.errors] or [Held(right)]) + by_luck
        matching, error = self._giving(own, number), frozenset([mark.field])
        is_possible = _holds(possible_values(step), number)
        is_barred = not is_possible or number in self.fillers
        fair = [it for it in matching if not (it.barred or is_barred)]
        slips, sources = self._slips(step, number)
        if any(it.errors for it in fair) or (fair and not slips):
            source = _yours(fair) or "an earlier answer as you rounded it. Keep more digits in your working"
            return replace(mark, verdict="follows", advice=f"This follows from {source}."), fair

        advice = [f"It seems that {', or that '.join(slips.values())}."] if slips else []
        if not is_possible:
            advice.append(f"The value is impossible, as {_bounds(step)}, so nothing follows from it.")
        elif matching and not slips and (source := _yours(matching)):
            advice.append(f"This comes from {source}, but an impossible or trivial value earns no follow-through.")
        elif not slips and self._is_rounded(mark.field, number):
            advice.append("This is rounded further than the paper allows.")
        is_trivial = not slips and (bool(matching) or number == 0 or number in possible_values(step))
        return (
            replace(mark, verdict="slip" if slips else "wrong", advice=" ".join(advice), slips=tuple(slips.items())),
            [Held(it.span, error, is_barred or is_trivial) for it in sources or [Held(Span(-inf, inf))]],
        )

    def _slips(self, step: Record, number: float) -> tuple[dict[str, str], list[Held]]:
        """The cause of each slip that gives this number from the student's own values, and what those slips give."""
        causes, sources = {}, []
        for slip in step.get("slips", ()) if number not in self.fillers else ():
            if found := self._giving((it for it in self._outcomes([slip["formula"]]) if not it.barred), number):
                causes[slip["id"]] = slip["cause"]
                sources += found
        return causes, sources

    def _is_rounded(self, field: str, number: float) -> bool:
        decimals = max(0, _decimals(Decimal(repr(number))))
        return bool(number) and float(rounded(Fraction(self.key[field]["value"]), decimals).value) == number

    def decide(self, step: Record) -> Mark:
        field, verdicts = step["field"], tuple(step["verdicts"])
        beyond = bool(self.key[field]["value"])
        mark = self._unmarked(step, verdicts[not beyond])
        if not mark.typed:
            return mark
        if (said := decision_in(mark.typed, verdicts)) is None:
            if mark.typed.casefold() in mark.choices:  # the third outcome of a test that has three
                return replace(mark, verdict="wrong")
            advice = f"This could not be read as one of: {', '.join(mark.choices)}."
            return replace(mark, verdict="wrong", advice=advice, readable=False)
        statistic = {"two": ["abs", step["statistic"]], "lower": ["neg", step["statistic"]]}.get(step["tail"])
        excesses = self._outcomes([["-", statistic or step["statistic"], step["limit"]]])
        agreeing = [it for it in excesses if (it.span.high > 0 if said else it.span.low <= 0)]
        if said == beyond:
            advice = "" if agreeing else "This is the right decision, though your own figures point the other way."
            return replace(mark, verdict="right", advice=advice)
        if fair := [it for it in agreeing if not it.barred]:
            return replace(mark, verdict="follows", advice=f"This follows from {_yours(fair) or 'your own figures'}.")
        return replace(mark, verdict="wrong", advice="Compare the statistic with its limit again.")
