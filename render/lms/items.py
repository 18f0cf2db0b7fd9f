"""For platforms that take one answer to an item and draw each item by itself, so that each must hold all it needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from render import document as doc
from render.lms.exercise import Choice, Exercise, Number, counted
from render.lms.markup import Markup, numbered, reference_html


@dataclass(frozen=True)
class Item:
    name: str
    version: str
    marks: int
    box: Number | Choice | None  # None is an essay
    asked: tuple[str, ...]  # HTML, in pieces that an exercise's items share
    solution: str


def _request(page: Markup, words: str, prompt: doc.Rich, marks: int) -> str:
    return page.blocks((doc.Paragraph((doc.Styled("strong", words), *prompt, f" ({counted(marks)})")),))


def items(exercise: Exercise, page: Markup) -> Iterator[Item]:
    """Earlier parts are shown, as they may hold data, but never their answers: another item may ask for those."""
    context, rules = [page.blocks(exercise.opening)], page.blocks(exercise.rules)
    for task in exercise.tasks:
        asked = page.blocks(numbered(task.number, task.asked))
        lead = ["<p><em>Earlier parts, for reference only:</em></p>", *context[1:], "<hr/>"] if context[1:] else []
        shown, reference = (context[0], *lead, asked), reference_html(task.reference, page.math)
        solution = page.blocks(task.solution)
        for box in task.boxes:
            unit = (f", in {box.unit}",) if isinstance(box, Number) and box.unit else ()
            request = _request(page, "Give only this here:", (" ", *box.prompt, *unit), box.marks)
            pieces = (*shown, request, rules * isinstance(box, Number), reference)
            yield Item(box.name, exercise.version, box.marks, box, pieces, solution)
        if task.in_words:
            words = "Give the words and working for this part here." if task.boxes else "Answer this part here."
            pieces = (*shown, _request(page, words, (), task.in_words), "", reference)
            yield Item(f"{task.number}.words", exercise.version, task.in_words, None, pieces, solution)
        context.append(asked)


def pools(versions: Sequence[Sequence[Item]]) -> dict[str, list[Item]]:
    """All the versions of each item, by its name."""
    found: dict[str, list[Item]] = {}
    for item in (item for version in versions for item in version):
        found.setdefault(item.name, []).append(item)
    return found


def drawn_apart(platform: str, versions: int) -> list[str]:
    notes = [f"{platform} cannot follow an error through or name a slip: each number is only right or wrong."]
    return notes + [
        f"{platform} takes one answer to an item and draws each item by itself, so a student meets other data in each, "
        "and works the earlier steps again. Keep such questions short."
    ] * (versions > 1)
