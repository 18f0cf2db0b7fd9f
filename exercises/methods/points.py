"""Where a question looks: the new point at which it predicts, and the rows that it names."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from derive.term import Term
from exercises import model
from exercises.arithmetic.rounding import leading_zeros, rounded
from exercises.dice import Dice
from exercises.errors import InputError
from exercises.generate.sample import widest_multiplier
from exercises.model.columns import is_text
from exercises.working.steps import Cell, Remark, Say, Step, Words
from exercises.working.study import Study
from exercises.writing.wording import amount, setting


def _inside(texts: Sequence[str], dice: Dice, reach: int) -> str:
    """A value within the data, written as they are, and neither their mean nor, if it can be helped, one of them."""
    if len(set(texts)) <= 2 or is_text(texts):  # an indicator or a factor
        return dice.choice(sorted(set(texts)))
    values = [Fraction(text) for text in texts]
    low, high, mean = min(values), max(values), sum(values) / len(values)
    decimals = min(max(len(text.partition(".")[2]) for text in texts), max(0, leading_zeros(high - low) + 2))
    tries = [rounded(low + (high - low) * (50 + dice.integer(-reach, reach)) / 100, decimals) for _ in range(6)]
    return min(tries, key=lambda it: (it.value == mean, not low <= it.value <= high, it.value in values)).text


def _believable(study: Study, names: Sequence[str], dice: Dice) -> list[str]:
    """Ever nearer the middle, until the point is among the data and a wide interval holds only possible values."""
    dataset, judge, response = study.sample.dataset, study.judge, study.sample.variables[0]
    for reach in (40, 40, 40, 30, 30, 20, 20, 15, 10):
        texts = [_inside(dataset.data[name], dice, reach) for name in names]
        row = model.design_row(dataset, dict(zip(names, texts, strict=True)))
        leverage = judge.leverage(row)
        half = judge.df and widest_multiplier(judge.df) * judge.s * (1 + leverage) ** 0.5
        is_among = leverage <= judge.h.max() + 1e-9
        if is_among and response.can_be(*(round(judge.predict(row) + side * half, 7) for side in (-1, 1))):
            break
    return texts


def new_point(study: Study) -> Words:
    """Set index 0 to the question's one new point, and give the words for it: "when the price is 20 rand"."""
    dataset = study.sample.dataset
    names = model.variables(dataset)[1]
    if study.at and len(study.at) != len(names):
        raise InputError(f"at must give {len(names)} values, one for each of {', '.join(names)}.")
    texts = list(study.at) or study.choices.drawn("at", lambda dice: _believable(study, names, dice))
    study.point = model.design_row(dataset, dict(zip(names, texts, strict=True)))
    clauses = []
    for variable, name, text in zip(study.story.predictors, names, texts, strict=True):
        value: Cell = text
        if not is_text([text, *dataset.data[name]]):
            number = rounded(Fraction(text), 12)
            is_level = variable.levels and number.value in (0, 1)
            value = variable.levels[int(number.value)] if is_level else setting(study, number, variable, 12)
        clauses.append(Say("the {{ it }} is {{ value }}", it=variable, value=value))
    return Say("when {{ clauses }}", clauses=clauses)


def mean_at_point(study: Study) -> Words:
    return Say("the mean {{ response }} {{ when }}", when=new_point(study))


def response_at_point(study: Study) -> Words:
    return Say("the {{ response }} for a single {{ case }} {{ when }}", when=new_point(study))


def cautions(study: Study, multiplier: Term, lower: Term, upper: Term) -> Iterator[Step]:
    """What an interval at the new point calls for. Data that were drawn for the point leave nothing to say."""
    response, columns = study.sample.variables[0], study.fit.design.predictors
    if study.at and any(not min(x.values) <= at <= max(x.values) for x, at in zip(columns, study.point, strict=True)):
        yield Remark(
            "This point lies beyond the data, so the interval is an extrapolation: the model may not hold there."
        )
    elif not study.mistaken and not response.can_be(float(study[lower]), float(study[upper])):
        is_avoidable = not study.at and study[multiplier] <= widest_multiplier(study.fit.df) + 0.001
        study.require(not is_avoidable, f"an interval would take in impossible values of the {response.name}")
    least, most = response.possible
    for bound, side, passed in ((least, "below", study[lower] < least), (most, "above", study[upper] > most)):
        if passed:
            yield Say(
                "The {{ response }} cannot be {{ side }} {{ bound }}, so normal errors are only a rough model here.",
                side=side,
                bound=amount(study, rounded(Fraction(bound), 0), response),
            )


def some_rows(study: Study, count: int, name: str = "rows") -> list[int]:
    """Rows for one student, in order."""
    return study.choices.drawn(name, lambda dice: sorted(dice.shuffled(range(1, study.fit.n + 1))[:count]))


def checked_rows(study: Study, rows: Sequence[int]) -> Sequence[int]:
    """The rows that a lecturer named."""
    if not rows or len(set(rows)) < len(rows) or not all(1 <= row <= study.fit.n for row in rows):
        raise InputError(f"rows must be different numbers from 1 to {study.fit.n}, not {list(rows)}.")
    return rows
