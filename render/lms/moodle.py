"""Moodle XML: a category for each question, holding a cloze question for each version."""

import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from xml.etree.ElementTree import Element, tostring

from render import document as doc
from render.lms.exercise import Band, Choice, Exercise, Number, Package, Task, counted, digits, listed
from render.lms.markup import XML_DECLARATION, Markup, add, numbered, plain_text, reference_html

_FILES = "@@PLUGINFILE@@/"
_UNMARKED = "Words, plots and working are not marked here: compare yours with the solution afterwards."


@dataclass(frozen=True)
class Version:
    title: str
    xml: str  # written here, where a class's versions are shared among the cores
    left_out: tuple[tuple[str, int], ...]  # each part's marks in words, for which a cloze question has no field


def _escaped(text: str) -> str:
    """Within a field. Nothing escapes ~, and a backslash would escape what follows, so look-alikes stand for them."""
    return re.sub("[}#]", r"\\\g<0>", escape(plain_text(text), quote=False).replace("~", "∼").replace("\\", "∖"))


def _within(band: Band) -> str:
    return f"{digits(band.middle)}:{digits(band.tolerance)}"


def _field(box: Number | Choice) -> str:
    if isinstance(box, Choice):
        options = (("=" if option == box.right else "%0%") + _escaped(option) for option in box.options)
        return f"{{{box.marks}:MULTICHOICE:{'~'.join(options)}}}"
    # Moodle shows the first right answer as the correct one, so the memo's value comes before a lopsided range.
    reach = min(box.value - box.right.low, box.right.high - box.value)
    bands = dict.fromkeys((Band(box.value - reach, box.value + reach), box.right))
    answers = [f"={_within(band)}" for band in bands] + [f"%0%{_within(band)}#{_escaped(it)}" for band, it in box.wrong]
    return f"{{{box.marks}:NUMERICAL:{'~'.join(answers)}}}"


def _task(task: Task, page: Markup, is_cloze: bool) -> str:
    boxes = (
        f"<p>{page.inline((*box.prompt, ' = ' if isinstance(box, Number) else ': '))}{_field(box)} "
        f"{page.inline((getattr(box, 'unit', ''), f' ({counted(box.marks)})'))}</p>"
        for box in task.boxes
    )
    note = _UNMARKED * (not task.boxes) if is_cloze else f"({counted(task.in_words)})"
    return page.blocks(numbered(task.number, task.asked) + (doc.Note((note,)),) * bool(note)) + "\n".join(boxes)


def _add_html(question: Element, tag: str, html: str, page: Markup) -> None:
    holder = add(question, tag, format="html")
    add(holder, "text", html)
    for name, content in page.files.items():
        add(holder, "file", b64encode(content).decode(), name=name, path="/", encoding="base64")


def version(exercise: Exercise) -> Version:
    """A question with nothing to type a number into is an essay."""
    tasks, is_cloze = exercise.tasks, any(task.boxes for task in exercise.tasks)
    question = Element("question", type="cloze" if is_cloze else "essay")
    add(question, "name/text", plain_text(f"{exercise.title}, version {exercise.version}"))
    sheet, memo = Markup(exercise.decimal_mark, _FILES), Markup(exercise.decimal_mark, _FILES)
    reference = next((task.reference for task in tasks if task.reference), ())
    asked = [sheet.blocks(exercise.opening + exercise.rules * is_cloze), *(_task(it, sheet, is_cloze) for it in tasks)]
    _add_html(question, "questiontext", "\n".join([*asked, reference_html(reference, sheet.math)]), sheet)
    solution = memo.blocks(tuple(block for task in tasks for block in numbered(task.number, task.solution)))
    _add_html(question, "generalfeedback", solution, memo)
    if not is_cloze:
        add(question, "defaultgrade", str(sum(task.in_words for task in tasks)))
        add(question, "responseformat", "editorfilepicker")
        add(question, "responserequired", "0")
        add(question, "attachments", "1")
        _add_html(question, "graderinfo", solution, memo)
    return Version(
        exercise.title,
        tostring(question, encoding="unicode"),
        tuple((it.number, it.in_words) for it in tasks if it.in_words and is_cloze),
    )


def package(title: str, questions: Sequence[Sequence[Version]]) -> Package:
    quiz = [XML_DECLARATION, "<quiz>"]
    for versions in questions:
        names = (plain_text(name).replace("/", "∕").replace("<", "‹") or "Paper" for name in (title, versions[0].title))
        add(category := Element("question", type="category"), "category/text", "/".join(["$course$", "top", *names]))
        quiz += [tostring(category, encoding="unicode"), *(it.xml for it in versions)]
    notes = ["Moodle cannot follow an error through: each number is marked against the key alone."]
    if left_out := [entry for versions in questions for entry in versions[0].left_out]:
        numbers, marks = zip(*left_out, strict=True)
        notes.append(
            "Moodle's cloze questions have no field for words, plots or working, so the quiz lacks "
            f"{counted(sum(marks))} of the paper, in {listed(numbers)}."
        )
    return {"moodle.xml": "\n".join([*quiz, "</quiz>\n"]).encode()}, notes
