"""How many digits each number is printed to. That is settled last, since a given must serve every line that uses it.

A memo copies a given as the sheet has it. A line that rests on a rounded given shows fewer decimals in its result
sooner than make the sheet print more, but a later line may use only one digit of it beyond those shown.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from derive.printing import name_of
from derive.term import Op, Term, operands
from exercises.arithmetic.calculator import Operand, Substitution, put_in
from exercises.arithmetic.rounding import Rounding, is_exact, rounded
from exercises.working.results import Calculation, Item, WorkedPart
from exercises.working.steps import Value, values_in
from exercises.working.study import Study
from exercises.working.tabulation import common_decimals

ENOUGH = Rounding(2, 7)  # for a large given, which a student has to key in


def given_decimals(study: Study, term: Term, largest: Term | None = None) -> int:
    """To begin with. In a column of one quantity the largest value sets them for all."""
    if is_exact(study[term], usual := study.places(term)):
        return usual
    size = study[largest or term]
    return min(study.course.rounding.places(size), ENOUGH.places(size))


@dataclass(frozen=True)
class _Line:
    items: list[Item]
    place: int
    value: Fraction
    operands: dict[Term, Operand]
    tried: dict[object, Substitution] = field(default_factory=dict)  # most lines are the same in each round

    def put_in(self, formula: Term, places: range, printed: Mapping[str, int]) -> Substitution:
        decimals = [printed.get(name_of(it), usual) for it, (_, usual) in self.operands.items()]
        if (key := (places, *decimals)) not in self.tried:
            held = {it: (value, own) for (it, (value, _)), own in zip(self.operands.items(), decimals, strict=True)}
            self.tried[key] = put_in(formula, self.value, places, held)
        return self.tried[key]


@dataclass
class Digits:
    study: Study
    columns: list[Sequence[Value]] = field(default_factory=list)  # of the sheet's tables
    _lines: list[_Line] = field(default_factory=list)
    _needed: dict[str, int] = field(default_factory=dict)  # of a result, by the lines that use it

    def expect(self, part: WorkedPart, formula: Term, value: Fraction) -> None:
        """The part's next item is this calculation, on the values that its student holds now."""
        held = {it: (self.study[it], self.study.places(it)) for it in operands(formula)}
        self._lines.append(_Line(part.items, len(part.items), value, held))

    def settle(self, parts: Sequence[WorkedPart]) -> None:
        """Put the numbers into the lines so far, again and again while that makes a given longer."""
        study, before = self.study, None
        used = set(map(name_of, self._used(parts))) if study.decimals else set()
        while before != study.decimals | self._needed:
            self._line_up()
            before, shortened = study.decimals | self._needed, self._put_in(used)
        study.print_to(printed := study.decimals | shortened)
        self._lines.clear()
        for part in parts if printed else ():
            part.items[:] = (_copied(item, printed) for item in part.items)

    def _line_up(self) -> None:
        study = self.study
        for column in self.columns:
            numbers = [(study[it.term], study.decimals.get(name_of(it.term), study.places(it.term))) for it in column]
            common = common_decimals(numbers)
            for name in study.decimals.keys() & {name_of(it.term) for it in column}:
                study.decimals[name] = max(study.decimals[name], common)

    def _put_in(self, used: set[str]) -> dict[str, int]:
        """Returns the decimals of the results that rest on a rounded given."""
        study, shortened = self.study, dict[str, int]()
        loose = {name for name, decimals in study.decimals.items() if not is_exact(study.values[name], decimals)}
        on_the_way, final = Rounding(2, study.course.decimals + 1), study.course.final_rounding
        for line in self._lines:
            step = line.items[line.place]
            assert isinstance(step, Calculation) and step.formula is not None
            name, names = name_of(step.quantity), list(map(name_of, line.operands))
            rests_on_given = not loose.isdisjoint(names)
            most = study.course.rounding.places(line.value) if step.mistaken else study.places(step.quantity)
            least = min(most, (on_the_way if name in used else final).places(line.value)) if rests_on_given else most
            most, least = (max(it, self._needed.get(name, 0)) for it in (most, least))
            found = line.put_in(step.formula, range(most, least - 1, -1), study.decimals | shortened if loose else {})
            for operand, decimals in zip(names, found.decimals, strict=True):
                if operand in loose and operand in study.decimals:
                    study.decimals[operand] = max(decimals, study.decimals[operand])
                elif decimals - 1 > shortened.get(operand, decimals):
                    self._needed[operand] = max(decimals - 1, self._needed.get(operand, 0))
            if rests_on_given:
                loose.add(name)
                shortened[name] = found.places
            if step.numbers is not found.numbers:
                line.items[line.place] = replace(step, result=found.result, numbers=found.numbers)
        return shortened

    def _used(self, parts: Sequence[WorkedPart]) -> Iterator[Term]:
        """What is not a final answer, as something else is worked from it."""
        for line in self._lines:
            yield from line.operands
        for value in values_in([part.items for part in parts]):
            if isinstance(value.term, Op):
                yield from operands(value.term)


def _copied(item: Item, printed: Mapping[str, int]) -> Item:
    """An answer that takes no arithmetic has the digits of the place that it is read from."""
    if isinstance(item, Calculation) and item.formula is None and not item.mistaken:
        decimals = printed.get(name_of(item.quantity))
        return item if decimals is None else replace(item, result=rounded(item.value, decimals))
    return item
