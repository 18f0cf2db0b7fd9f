"""A question on data: what the lecturer asked for, what that settles for the paper, and one student's version."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from derive.formulas.multiple import k, p
from derive.printing import name_of
from exercises import catalogue, generate
from exercises.arithmetic.spans import point
from exercises.course import Course
from exercises.dice import Dice
from exercises.errors import InputError, Unsuitable
from exercises.forms.opening import opening
from exercises.paper.ordering import Plan
from exercises.working.choices import Choices
from exercises.working.results import Calculation, WorkedPart
from exercises.working.sample import Sample
from exercises.working.steps import Step
from exercises.working.study import Study
from exercises.working.worksheet import Worksheet
from exercises.writing.layout import part_blocks
from exercises.writing.typesetter import Typesetter
from render import document as doc

ATTEMPTS = 200


@dataclass(frozen=True)
class WorkedQuestion:
    number: int
    study: Study
    opening: WorkedPart
    parts: tuple[WorkedPart, ...]

    @property
    def marks(self) -> int:
        return sum(part.marks for part in self.parts)

    @property
    def shape(self) -> list[tuple[int, list[str]]]:
        """What every student's version must share."""
        return [(part.marks, [answer.field for answer in part.answers]) for part in self.parts]

    @property
    def advice(self) -> list[str]:
        """For the lecturer, where another order of parts would not pay twice for the same work."""
        return [
            f"Part {part.number} asks for {', '.join(part.repeats)}, which an earlier part has to find first. "
            f"Put {part.id} before it, or that work earns its marks twice."
            for part in self.parts
            if part.repeats
        ]

    def block(self) -> doc.Question:
        setter = Typesetter(self.study)
        for part in reversed(self.parts) if self.study.withheld else ():
            setter.found_in |= {name_of(it.quantity): part.number for it in part.items if isinstance(it, Calculation)}
        blocks = part_blocks(self.opening, setter)
        blocks += tuple(doc.Part(part.number, part.marks, part_blocks(part, setter)) for part in self.parts)
        return doc.Question((f"Question {self.number}",), self.marks, blocks)


def draw(plan: Plan, course: Course, student: str, like: WorkedQuestion | None = None) -> WorkedQuestion:
    """One student's version, with the marks and fields of the one it is `like`."""
    complaints: Counter[str] = Counter()
    for attempt in range(ATTEMPTS):
        seed = (*plan.seed, student, attempt)
        dataset = plan.dataset or generate.draw(plan.order, plan.story, Dice(*seed))
        try:
            worked = work(plan, course, Sample(dataset, plan.story, plan.dataset is not None), Choices(plan.seed, seed))
            if like is None or worked.shape == like.shape:
                return worked
            complaints["its versions would not carry equal marks"] += 1
        except Unsuitable as complaint:
            complaints[str(complaint)] += 1
    raise InputError(
        f"{plan.where}: no data suit this question, mostly because {complaints.most_common(1)[0][0]}. "
        "Try another n or story, natural numbers, or fewer parts."
    )


def work(
    plan: Plan, course: Course, sample: Sample, choices: Choices, mistaken: Mapping[str, Fraction] | None = None
) -> WorkedQuestion:
    """Work it through until nothing that the sheet gives is something that it asks for."""
    ids = tuple(part.id for part, _ in plan.parts)
    withheld: frozenset[str] = frozenset()
    while True:
        study = Study(sample, course, choices, ids, plan.given, plan.at, plan.from_scratch, withheld, mistaken or {})
        study.known |= {size.name: point(study[size]) for size in (k, p)}
        sheet, asked = Worksheet(study), list[set[str]]()
        with _explained(study, plan.where, f'given = "{plan.given}"'):
            sheet.run("", "", opening(study))
        for i, (part, options) in enumerate(plan.parts, 1):
            with _explained(study, f"{plan.where}, part {plan.number}.{i}", part.id):
                sheet.run(part.id, f"{plan.number}.{i}", _steps(study, plan, part, options))
            asked.append(set(sheet.asked))
        if sheet.leaks <= withheld:
            sheet.digits.settle(sheet.parts)
            for worked, so_far, (_, options) in zip(sheet.parts[1:], asked, plan.parts, strict=True):
                if options.get("show_that"):
                    _restart_at(worked, plan, so_far)
            return WorkedQuestion(plan.number, study, sheet.parts[0], tuple(sheet.parts[1:]))
        withheld = study.withheld | sheet.leaks


@contextmanager
def _explained(study: Study, where: str, what: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    except ZeroDivisionError:
        study.require(False, f"{what} would divide by zero")
        raise InputError(
            f"{where}: {what} is undefined on these data, as it would divide by zero: the fit is perfect, or a row has "
            "leverage 1, or there are too few rows. Leave it out."
        ) from None


def _steps(study: Study, plan: Plan, part: catalogue.Part, options: Mapping[str, Any]) -> Iterator[Step]:
    """The part's own steps, after its form of data if it must see one that is not yet on the sheet."""
    on_sheet = [form for form in (plan.given, *part.given) if form in part.given and form in study.shown]
    if on_sheet or not part.must_see:
        study.given = next(iter(on_sheet), plan.given)
    else:
        study.given = next(form for form in part.given if form != "raw")
        study.shown.add(study.given)
        yield from catalogue.forms()[study.given](study)
    yield from part.steps(study, **{name: it for name, it in options.items() if name != "show_that"})


def _restart_at(part: WorkedPart, plan: Plan, asked: set[str]) -> None:
    """Print the part's chief result on the sheet. It is then the working that earns the marks, so it has no field."""
    worked = [item for item in part.items if isinstance(item, Calculation) and item.formula is not None]
    if not worked:
        raise InputError(f"{plan.where}: {part.id} has no calculation for show_that to print. Leave show_that out.")
    chief = max(worked, key=lambda item: (name_of(item.quantity) in asked, len(item.ticks)))
    ticks = tuple(tick.replace("CA", "A") for tick in chief.ticks)  # a printed result cannot be followed through
    part.show_that = part.items[part.items.index(chief)] = replace(chief, field="", ticks=ticks)
