"""The moderator's page: where the marks lie, and what was verified."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

from exercises import catalogue
from exercises.catalogue import Level
from exercises.paper.question import WorkedQuestion
from exercises.paper.schema import OwnWords, Prove
from exercises.paper.variants import Variant
from exercises.working.results import Calculation
from render import document as doc


@dataclass(frozen=True)
class Entry:
    number: str
    title: str
    chapter: int | None
    level: Level
    marks: int
    verified: str


def _entries(variant: Variant) -> Iterator[Entry]:
    for asked, question in zip(variant.paper.questions, variant.questions, strict=True):
        if isinstance(question, WorkedQuestion):
            for part in question.parts:
                kind = catalogue.find_part(part.id, "")
                lines = sum(isinstance(item, Calculation) for item in part.items)
                verified = f"{lines} number{'s' * (lines > 1)}" if lines else "in words"
                yield Entry(part.number, kind.title, kind.chapter, kind.level, part.marks, verified)
        elif isinstance(asked, OwnWords):
            yield Entry(
                str(question.number), "In the examiner’s words", asked.chapter, asked.level, asked.marks, "not checked"
            )
        elif isinstance(asked, Prove):
            yield _proof(asked, question.number, question.marks)


def _proof(question: Prove, number: int, marks: int) -> Entry:
    from derive.book import proofs
    from exercises.proofs import report

    proof, statuses = proofs()[question.prove], [step["status"] for step in report([question.prove])[0]["steps"]]
    counts = ", ".join(f"{statuses.count(status)} {status}" for status in dict.fromkeys(statuses))
    return Entry(str(number), proof.title, proof.chapter, "proof", marks, counts)


def _table(head: list[str], rows: list[list[object]], align: str, foot: list[object]) -> doc.Table:
    def line(cells: list[object] | list[str]) -> tuple[doc.Rich, ...]:
        return tuple((str(cell),) for cell in cells)

    return doc.Table(line(head), tuple(map(line, rows)), align, line(foot))


def moderators_page(variant: Variant) -> doc.Document:
    entries, levels, total = list(_entries(variant)), get_args(Level), variant.marks

    def spread(group: list[Entry]) -> list[object]:
        marks = sum(entry.marks for entry in group)
        by_level = [sum(entry.marks for entry in group if entry.level == level) for level in levels]
        return [*by_level, marks, f"{100 * marks / max(total, 1):.0f}%"]

    chapters = sorted({entry.chapter for entry in entries}, key=lambda chapter: chapter or 9)
    by_chapter = [
        [chapter or "Other", *spread([it for it in entries if it.chapter == chapter])] for chapter in chapters
    ]
    by_part: list[list[object]] = [[it.number, it.title, it.level, it.marks, it.verified] for it in entries]
    blocks = (
        doc.Heading(("Marks by chapter and cognitive level",)),
        _table(
            ["Chapter", *map(str.capitalize, levels), "Marks", "Share"],
            by_chapter,
            "lrrrrrr",
            ["All", *spread(entries)],
        ),
        doc.Heading(("The parts",)),
        _table(
            ["Part", "What is asked", "Level", "Marks", "Verified"],
            by_part,
            "lllrl",
            ["", "Total", "", total, ""],
        ),
        doc.Heading(("What was verified",)),
        doc.Bullets(tuple((sentence,) for sentence in VERIFIED)),
    )
    course = variant.paper.course
    return doc.Document(
        "For the moderator",
        blocks,
        ": ".join(filter(None, (course.module, variant.paper.front.title))),
        paper=course.paper,
    )


VERIFIED = (
    "In every version, each number was computed exactly and again in floating point by a QR decomposition. "
    "A disagreement would have stopped the build.",
    "Each line of arithmetic was worked from the digits that it prints, and gives the result that it prints.",
    "Every version has the same parts, marks and sample size. Data were drawn again if a verdict lay near its limit.",
    "A proved step holds for every sample size, from the reasons that it cites. A tested step held on exact random "
    "instances. A cited step rests on a named theorem.",
    "Answers in words come from templates that the numbers choose between. Their wording, and questions in the "
    "examiner’s own words, are for the moderator to judge.",
)
