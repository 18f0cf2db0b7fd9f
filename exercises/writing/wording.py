"""Amounts, changes and equations, as a lecturer would write them."""

from collections.abc import Sequence

from derive.formulas.simple import yhat
from derive.term import Eq, Term, operands
from exercises.arithmetic.rounding import rounded
from exercises.story import CURRENCIES, Indicator, Variable
from exercises.working.steps import Say, Value, Words
from exercises.working.study import Study


def unit_of(study: Study, term: Term, variable: Variable, change: bool = False) -> str:
    """In the singular after 1."""
    unit = variable.change_unit if change else variable.unit
    count, _, singular = variable.one.partition(" ")
    return singular if unit not in ("", "%") and count in ("1", "one") and abs(study[term]) == 1 else unit


def amount(
    study: Study, term: Term, variable: Variable, change: bool = False, decimals: int | None = None
) -> Value | Words:
    """A value of the variable, or a change in it: "1 month", "3 percentage points", "$20"."""
    if variable.unit in CURRENCIES and study[term] >= 0:
        return Say("{{ sign }}{{ it }}", sign=variable.unit, it=Value(term, decimals=decimals))
    return Value(term, unit_of(study, term, variable, change), decimals)


def about(study: Study, term: Term, variable: Variable, change: bool = False, least: int = 0) -> Value | Words:
    """An amount as a sentence quotes it: rounded like a final answer, or to `least` decimals if that is more."""
    return amount(study, term, variable, change, max(least, study.course.final_rounding.places(study[term])))


def quoted(study: Study, term: Term) -> Value | Words:
    """The same for a number with no unit."""
    return about(study, term, Variable(""))


def setting(study: Study, term: Term, variable: Variable, decimals: int | None = None) -> Value | Words:
    """A predictor's value. Nobody says "8 hundred m²", but it is 8 that goes into the formulas."""
    if not variable.unit.startswith("hundred "):
        return amount(study, term, variable, decimals=decimals)
    whole = Value(rounded(100 * study[term], 12), variable.unit.removeprefix("hundred "), 12)
    return Say("{{ whole }} (recorded as {{ it }})", whole=whole, it=Value(term, decimals=decimals))


def factor_of(variable: Variable) -> Variable:
    """The variable as it was recorded, of which this may be one indicator."""
    return Variable(variable.factor) if isinstance(variable, Indicator) else variable


def rise(study: Study, j: int = 1) -> Words:
    """The step of one unit that slope j is about. It follows "when"."""
    it = study.sample.variables[j]
    if it.levels:
        return Say(
            "the {{ name }} is {{ levels[1] }} rather than {{ levels[0] }}", name=factor_of(it), levels=it.levels
        )
    if set(study.fit.design.predictors[j - 1].values) == {0, 1}:
        return Say("the {{ it }} is 1 rather than 0", it=it)
    return Say("the {{ it }} rises by {{ it.one }}", it=it)


def at_zero(study: Study, j: int = 1) -> Words:
    it = study.sample.variables[j]
    name = factor_of(it) if it.levels else it
    return Say("the {{ name }} is {{ level }}", name=name, level=it.levels[0] if it.levels else "zero")


def moved(study: Study, change: Term) -> Words:
    """What follows "the mean is estimated to be"."""
    if not study[change]:
        return Say("the same")
    falls = study[change] < 0
    size = about(study, -change if falls else change, study.sample.variables[0], change=True)
    return Say("{{ size }} {{ way }}", size=size, way="lower" if falls else "higher")


def equation(study: Study, coefficients: Sequence[Term], letters: Sequence[Term | None]) -> Value:
    """ŷ = 2.5 + 1.25x, in numbers, with no 0x or 1x. None is the intercept's letter."""
    right: Term | None = None
    for coefficient, letter in zip(coefficients, letters, strict=True):
        value, is_secret = study[coefficient], study.hides(coefficient) and not study.knows(coefficient)
        if not value and not is_secret:
            continue
        is_bare = letter is not None and abs(value) == 1 and not is_secret
        term = coefficient if letter is None else letter if is_bare else coefficient * letter
        if is_bare and value < 0:
            right = -term if right is None else right - term
        else:
            right = term if right is None else right + term
    left = yhat.at(None)
    kept = [part for letter in letters if letter is not None for part in operands(letter)]
    return Value(Eq(left, coefficients[0] if right is None else right), leaving=[left, *kept])
