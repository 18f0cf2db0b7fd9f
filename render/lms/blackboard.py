"""Blackboard's upload: a question to a line, with tabs between its fields, and a file for each pool."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from render import document as doc
from render.lms.exercise import Blocks, Choice, Exercise, Number, Package, counted, digits, listed
from render.lms.items import Item, drawn_apart, items, pools
from render.lms.markup import Markup, unicode_math
from render.svg import markup


@dataclass(frozen=True)
class Version:
    items: tuple[Item, ...]
    left_out: tuple[str, ...]  # the parts that show a plot


def _without_plots(blocks: Blocks) -> Blocks:
    return tuple(block for block in blocks if not isinstance(block, doc.Figure))


def version(exercise: Exercise) -> Version:
    """The upload holds no picture. A part that shows one is not asked, though later parts still see its words."""
    opening = _without_plots(exercise.opening)
    tasks, left_out = [], []
    for task in exercise.tasks:
        plain = replace(task, asked=_without_plots(task.asked), solution=_without_plots(task.solution))
        if (opening, plain.asked) != (exercise.opening, task.asked):
            left_out.append(task.number)
            plain = replace(plain, boxes=(), in_words=0)
        tasks.append(plain)
    page = Markup(exercise.decimal_mark, math=unicode_math)
    return Version(tuple(items(replace(exercise, opening=opening, tasks=tuple(tasks)), page)), tuple(left_out))


def _cell(html: str) -> str:
    """One line of ASCII, whatever encoding the server expects. Line breaks matter only in a listing."""
    html = re.sub(r"<pre>.*?</pre>", lambda listing: listing[0].replace("\n", "<br/>"), html, flags=re.DOTALL)
    return re.sub(r"[\t\r\n]", " ", html).encode("ascii", "xmlcharrefreplace").decode()


def _line(item: Item) -> str:
    match box := item.box:
        case Number():
            kind, answers = "NUM", [digits(box.right.middle), digits(box.right.tolerance)]
        case Choice():
            verdicts = ((markup(it), "correct" if it == box.right else "incorrect") for it in box.options)
            kind, answers = "MC", [cell for pair in verdicts for cell in pair]
        case _:
            kind, answers = "ESS", [item.solution] * bool(item.solution)
    return "\t".join(map(_cell, [kind, "".join(item.asked), *answers]))


def package(title: str, questions: Sequence[Sequence[Version]]) -> Package:
    """A single version needs no pools, and so has a single file."""
    versions = [version for question in questions for version in question]
    groups = pools([version.items for version in versions])
    if len(questions[0]) == 1:
        uploads = {"blackboard.txt": [item for pool in groups.values() for item in pool]}
    else:
        uploads = {f"blackboard/{name} ({counted(pool[0].marks)}).txt": pool for name, pool in groups.items()}
    notes = drawn_apart("Blackboard", len(questions[0]))
    notes.append(
        "Blackboard's upload holds no points, nor a number's worked solution. Each item says what it is worth."
    )
    if left_out := [number for version in versions for number in version.left_out]:
        notes.append(
            f"Blackboard's upload holds no pictures, so parts that show a plot are left out: {listed(left_out)}."
        )
    return {name: "\r\n".join(map(_line, pool)).encode() for name, pool in uploads.items() if pool}, notes
