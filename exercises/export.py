"""A paper as a learning platform's questions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from importlib import import_module
from types import ModuleType
from typing import Any

from derive.printing import name_of
from derive.term import Term, operands
from exercises.arithmetic.spans import Span
from exercises.paper.formula_sheet import formula_sheet
from exercises.paper.pages import rounding_rule
from exercises.paper.question import WorkedQuestion
from exercises.paper.reading import Paper
from exercises.paper.stat_tables import stat_tables
from exercises.paper.variants import SetQuestion, Variant
from exercises.working.results import Calculation, Decision, Prompt, WorkedPart, marks_of
from exercises.working.steps import values_in
from exercises.working.tabulation import MOST_ROWS
from exercises.writing.prompts import options, prompts
from exercises.writing.typesetter import Typesetter
from render import document as doc
from render.lms.exercise import Band, Blocks, Choice, Exercise, Number, Package, Task

_WRITERS = {"moodle": "moodle", "qti": "canvas", "blackboard": "blackboard"}
MOST_VERSIONS = 250  # the most that Blackboard advises in one upload, and plenty for any platform to draw from
_TYPING = " Type it as a plain decimal with a point, as in -1234.56."


def writer(platform: str) -> ModuleType:
    return import_module(f"render.lms.{_WRITERS[platform]}")


def items(variant: Variant, platform: str) -> list[Any]:
    """Each of the variant's questions, written for the platform."""
    return [writer(platform).version(exercise(variant, question)) for question in variant.questions]


def package(platform: str, paper: Paper, variants: Sequence[Sequence[Any]]) -> Package:
    """The files that hold the `items` of all the variants, and notes on what the format cannot carry."""
    files, notes = writer(platform).package(paper.front.title, list(zip(*variants[:MOST_VERSIONS], strict=True)))
    if len(variants) > MOST_VERSIONS:
        notes.append(f"The {platform} export draws its questions at random from the first {MOST_VERSIONS} versions.")
    return files, notes


def exercise(variant: Variant, question: SetQuestion) -> Exercise:
    course, blocks = variant.paper.course, question.block().blocks
    opening: Blocks = tuple(block for block in blocks if not isinstance(block, doc.Part | doc.Answer))
    tasks = [_task(block) for block in blocks if isinstance(block, doc.Part)]
    if isinstance(question, WorkedQuestion):
        opening += _data_file(question) + _formulas(variant, question)
        tables, setter = stat_tables([question], course), Typesetter(question.study)
        for i, part in enumerate(question.parts):
            boxes = tuple(_boxes(part, setter))
            looks_up = any(name_of(it) in question.study.look_ups for term in _terms(part) for it in operands(term))
            in_words = part.marks - sum(box.marks for box in boxes)
            tasks[i] = replace(tasks[i], boxes=boxes, in_words=in_words, reference=tables * looks_up)
    rules = (doc.Note((rounding_rule(course) + _TYPING,)),)
    return Exercise(f"Question {question.number}", variant.code, opening, tuple(tasks), rules, course.decimal_mark)


def _task(part: doc.Part) -> Task:
    asked = tuple(block for block in part.blocks if not isinstance(block, doc.Answer | doc.Space))
    solution = tuple(block for answer in part.blocks if isinstance(answer, doc.Answer) for block in answer.blocks)
    return Task(part.number, asked, solution, (), part.marks or 0)


def _data_file(question: WorkedQuestion) -> Blocks:
    """A sheet prints only the ends of a long table, and a platform hands out no file."""
    study = question.study
    if "raw" not in study.shown or study.fit.n <= MOST_ROWS:
        return ()
    data = study.sample.dataset.data
    rows = tuple(tuple((cell,) for cell in row) for row in zip(*data.values(), strict=True))
    return (doc.Table(tuple((name,) for name in data), rows, "r" * len(data), caption=("The data file",)),)


def _formulas(variant: Variant, question: WorkedQuestion) -> Blocks:
    front = variant.paper.front
    is_attached = front.kind != "tutorial" if front.formula_sheet is None else front.formula_sheet
    sheet = formula_sheet(replace(variant, questions=(question,))) if is_attached else ()
    formulas = tuple(block for block in sheet if not isinstance(block, doc.Heading))
    return (doc.Paragraph(("These formulas may help.",)), *formulas) if formulas else ()


def _terms(part: WorkedPart) -> Iterator[Term]:
    for item in part.items:
        if isinstance(item, Calculation):
            yield from (item.quantity, *item.routes)
        elif isinstance(item, Decision):
            yield item.step.limit
        else:
            yield from (value.term for value in values_in(item))


def _band(span: Span) -> Band:
    return Band(Decimal(f"{span.low:.15g}"), Decimal(f"{span.high:.15g}"))


def _feedback(step: Calculation) -> Iterator[tuple[Band, str]]:
    """A platform stops at the first band that matches, so each names every slip that overlaps it."""
    for slip in step.slips:
        causes = dict.fromkeys(other.cause for other in step.slips if other.accepted.meets(slip.accepted))
        yield _band(slip.accepted), f"It seems that {', or that '.join(causes)}."


def _rich(prompt: Prompt) -> doc.Rich:
    words = prompt.words[:1].upper() + prompt.words[1:]
    return (words, doc.Math(prompt.tex)) if prompt.tex else (words,)


def _boxes(part: WorkedPart, setter: Typesetter) -> Iterator[Number | Choice]:
    for answer, prompt in zip(part.answers, map(_rich, prompts(part, setter).values()), strict=True):
        if isinstance(answer, Decision):
            yield Choice(
                answer.field, prompt, marks_of(answer), options(answer), answer.step.verdicts[not answer.beyond]
            )
        else:
            right, wrong = _band(answer.accepted), tuple(dict.fromkeys(_feedback(answer)))
            value = min(max(Decimal(answer.result.text), right.low), right.high)
            yield Number(answer.field, prompt, marks_of(answer), value, right, wrong, answer.unit)
