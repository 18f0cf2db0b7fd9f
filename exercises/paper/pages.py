"""A student's version as a sheet and a memo."""

from base64 import b64decode
from collections.abc import Iterator
from dataclasses import asdict, replace
from math import ceil
from typing import Any

from exercises.course import Course, TickLabels
from exercises.paper.formula_sheet import formula_sheet
from exercises.paper.own_words import inlines
from exercises.paper.question import WorkedQuestion
from exercises.paper.stat_tables import stat_tables
from exercises.paper.variants import Variant
from render import document as doc

MINUTES_A_MARK = 1.8


def rounding_rule(course: Course) -> str:
    final = course.final_rounding
    keep = f"{course.decimals} decimals in your working, and {course.decimals} significant digits in a small number"
    last = f"may be rounded to {final.decimals} decimals, if {final.significant} significant digits remain"
    return f"Keep at least {keep}." + f" A final answer {last}." * (final != course.rounding)


def tick_legend(course: Course) -> doc.Note:
    labels = course.tick_labels
    text = (
        f"A tick is one mark: {labels.M} for method, {labels.A} for accuracy, {labels.CA} for an answer that follows "
        f"from the student’s own earlier one, {labels.RT} for reading a table. Operands are shown with as many digits "
        "as each line needs on a calculator."
    )
    return doc.Note((text,))


def _duration(marks: int) -> str:
    hours, minutes = divmod(5 * ceil(marks * MINUTES_A_MARK / 5), 60)
    spans = [f"{hours} hour{'s' * (hours > 1)}"] * (hours > 0) + [f"{minutes} minutes"] * (minutes > 0)
    return " ".join(spans)


def _details(variant: Variant) -> tuple[tuple[str, str], ...]:
    front, course, student = variant.paper.front, variant.paper.course, variant.student
    formal = front.kind != "tutorial"
    details = {
        "Name": student.name,
        "Student number": student.id if variant.named else "",
        "Sitting": front.sitting,
        "Date": front.date,
        "Duration": front.duration or (_duration(variant.marks) if formal else ""),
        "Total": f"{variant.marks} marks",
        "Examiner": course.examiner * formal,
        "Moderator": course.moderator * formal,
    }
    to_fill_in = ("Name", "Student number") if front.answer_space else ()
    return tuple((label, text) for label, text in details.items() if text or label in to_fill_in)


def _cover(variant: Variant, attached: list[str]) -> doc.Cover:
    course = variant.paper.course
    instructions = [*(course.instructions or ("Answer every question, and show your working.",)), rounding_rule(course)]
    instructions += [f"Attached: {' and '.join(attached)}."] * bool(attached)
    logo = b64decode(course.logo.partition(",")[2])
    return doc.Cover(
        tuple(filter(None, (course.institution, course.department))), tuple(map(inlines, instructions)), logo
    )


def _with_space(part: doc.Block) -> doc.Block:
    """Two lines a mark, and a grid where the memo has a plot."""
    if not isinstance(part, doc.Part):
        return part
    memo = [block for answer in part.blocks if isinstance(answer, doc.Answer) for block in answer.blocks]
    drawn = sum(len(block.ticks) for block in memo if isinstance(block, doc.Figure))
    written = (part.marks or 0) - drawn
    spaces = [doc.Space(10, grid=True)] * bool(drawn) + [doc.Space(2 * written)] * bool(written)
    return replace(part, blocks=(*part.blocks, *spaces))


def _relabelled(node: Any, labels: dict[str, str]) -> Any:
    """The same blocks with the course's own names for ticks."""
    changes: dict[str, Any] = {}
    if hasattr(node, "ticks"):
        changes["ticks"] = tuple(labels.get(tick, tick) for tick in node.ticks)
    for inner in ("blocks", "lines"):
        if isinstance(getattr(node, inner, None), tuple):
            changes[inner] = tuple(_relabelled(child, labels) for child in getattr(node, inner))
    return replace(node, **changes)


def question_blocks(variant: Variant) -> Iterator[doc.Question]:
    labels = variant.paper.course.tick_labels
    for question in variant.questions:
        block = question.block()
        yield block if labels == TickLabels() else _relabelled(block, asdict(labels))


def documents(variant: Variant) -> tuple[doc.Document, doc.Document]:
    """The sheet and the memo."""
    front, course = variant.paper.front, variant.paper.course
    formal, questions = front.kind != "tutorial", list(question_blocks(variant))
    if front.answer_space:
        questions = [replace(it, blocks=tuple(map(_with_space, it.blocks))) for it in questions]
    worked = [question for question in variant.questions if isinstance(question, WorkedQuestion)]
    attachments = {
        "a formula sheet": formula_sheet(variant)
        if (formal if front.formula_sheet is None else front.formula_sheet)
        else (),
        "statistical tables": stat_tables(worked, course),
    }
    appendix = tuple(block for blocks in attachments.values() for block in blocks)
    rules = [] if formal else [doc.Note(inlines(text)) for text in (*course.instructions, rounding_rule(course))]
    paper = doc.Document(
        front.title,
        (*rules, doc.Answer((tick_legend(course),)), *questions),
        subtitle=" ".join(filter(None, (course.code, course.module))),
        details=_details(variant),
        cover=_cover(variant, [name for name, blocks in attachments.items() if blocks]) if formal else None,
        code=variant.code,
        paper=course.paper,
        decimal_mark=course.decimal_mark,
        preamble=course.preamble,
    )
    ending = [doc.Paragraph((doc.Styled("strong", "End of paper"),))] * formal
    sheet = replace(paper, blocks=(*paper.blocks, *ending, *[doc.PageBreak()] * bool(formal and appendix), *appendix))
    return doc.sheet_of(sheet), doc.memo_of(replace(paper, cover=None))
