"""Where a question looks: the new point at which it predicts, and the rows that it names."""

from collections.abc import Sequence
from fractions import Fraction

from exercises import model
from exercises.dice import Dice
from exercises.errors import InputError
from exercises.rounding import leading_zeros, rounded
from exercises.steps import Say, Value, Words
from exercises.study import Study


def _inside(texts: Sequence[str], dice: Dice) -> str:
    """A value within the data, written as they are, and neither their mean nor, if it can be helped, one of them."""
    if len(set(texts)) <= 2 or not texts[0].lstrip("-")[:1].isdigit():  # an indicator or a factor
        return dice.choice(sorted(set(texts)))
    values = [Fraction(text) for text in texts]
    low, high, mean = min(values), max(values), sum(values) / len(values)
    decimals = min(max(len(text.partition(".")[2]) for text in texts), max(0, leading_zeros(high - low) + 2))
    tries = [rounded(low + (high - low) * dice.integer(10, 90) / 100, decimals) for _ in range(6)]
    return min(tries, key=lambda it: (it.value == mean, not low <= it.value <= high, it.value in values)).text


def new_point(study: Study) -> Words:
    """Set index 0 to the question's one new point, and give the words for it: "whose price is 20 rand"."""
    dataset = study.sample.dataset
    names = model.variables(dataset)[1]
    if study.at and len(study.at) != len(names):
        raise InputError(f"at must give {len(names)} values, one for each of {', '.join(names)}.")
    texts = list(study.at) or study.choices.drawn(
        "at", lambda dice: [_inside(dataset.data[name], dice) for name in names]
    )
    study.point = model.design_row(dataset, dict(zip(names, texts, strict=True)))
    clauses = []
    for variable, text in zip(study.story.predictors, texts, strict=True):
        if variable.levels or not text.lstrip("-")[:1].isdigit():
            level = variable.levels[int(text)] if variable.levels else text
            clauses.append(Say("{{ it }} is {{ level }}", it=variable, level=level))
        else:
            amount = Value(rounded(Fraction(text), 12), variable.unit, 12)
            clauses.append(Say("{{ it }} is {{ amount }}", it=variable, amount=amount))
    return Say("whose {{ clauses }}", clauses=clauses)


def some_rows(study: Study, count: int, name: str = "rows") -> list[int]:
    """Rows for one student, in order."""
    return study.choices.drawn(name, lambda dice: sorted(dice.shuffled(range(1, study.fit.n + 1))[:count]))


def checked_rows(study: Study, rows: Sequence[int]) -> Sequence[int]:
    """The rows that a lecturer named."""
    if not rows or len(set(rows)) < len(rows) or not all(1 <= row <= study.fit.n for row in rows):
        raise InputError(f"rows must be different numbers from 1 to {study.fit.n}, not {list(rows)}.")
    return rows
