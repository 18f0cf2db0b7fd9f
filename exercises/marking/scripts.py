"""The answer table: blank as a build writes it, and filled in as a class's scripts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from exercises.errors import InputError, some
from exercises.key import Record
from exercises.marking.entries import numbers_in
from exercises.marking.question import Mark, mark_question
from exercises.marking.roll import Roll, id_column
from exercises.marking.versions import VERSION, version_cell
from exercises.tables import Student, Table, is_missing, write_csv


@dataclass(frozen=True)
class MarkedPart:
    id: str
    number: str
    answers: tuple[Mark, ...]
    in_words: int  # the marks that only a person can give
    awarded: float | None  # of those; None until the marker has entered them

    @cached_property
    def for_marker(self) -> int:
        return self.in_words if self.awarded is None else 0

    @cached_property
    def total(self) -> float:
        return sum(answer.marks for answer in self.answers) + (self.awarded or 0)

    @cached_property
    def out_of(self) -> int:
        """What has been marked so far."""
        return sum(answer.out_of for answer in self.answers) + self.in_words - self.for_marker


@dataclass(frozen=True)
class Script:
    student: Student
    code: str
    parts: tuple[MarkedPart, ...]

    @cached_property
    def answers(self) -> list[Mark]:
        return [answer for part in self.parts for answer in part.answers]

    @cached_property
    def total(self) -> float:
        return round(sum(part.total for part in self.parts), 6)

    @cached_property
    def out_of(self) -> int:
        return sum(part.out_of for part in self.parts)

    @cached_property
    def for_marker(self) -> int:
        return sum(part.for_marker for part in self.parts)

    @cached_property
    def is_empty(self) -> bool:
        return not any(it.typed for it in self.answers) and all(part.awarded is None for part in self.parts)


def _words_column(number: str) -> str:
    return f"{number}.words"


def columns(variant: Record) -> Iterator[str]:
    """The headings of each part's fields, and then of the column for its marks in words, if it has any."""
    for part in _parts(variant, {}):
        yield from (answer.field for answer in part.answers)
        yield from [f"{_words_column(part.number)} (of {part.in_words})"] * bool(part.in_words)


def _name(heading: str) -> str:
    return re.sub(r" \(of \d+\)$", "", heading)


def blank_table(variant: Record, students: Sequence[Student], codes: Sequence[str]) -> bytes:
    headings = list(columns(variant))
    rows = (
        [it.id, it.name, version_cell(code), *[""] * len(headings)] for it, code in zip(students, codes, strict=True)
    )
    return write_csv([["id", "name", VERSION, *headings], *rows])


def _parts(variant: Record, cells: Mapping[str, str]) -> Iterator[MarkedPart]:
    for question in variant["questions"]:
        marks = {mark.field: mark for mark in mark_question(question, cells)}
        for part in question["parts"]:
            answers = tuple(marks[answer["field"]] for answer in part["answers"])
            in_words = part["marks"] - sum(answer.out_of for answer in answers)
            text = cells.get(_words_column(part["number"]), "")
            yield MarkedPart(part["id"], part["number"], answers, in_words, _awarded(text, in_words) if text else None)


def _awarded(text: str, out_of: int) -> float | None:
    """A marker's 2/3 is two marks out of three, and 50% is no number of marks."""
    earned = re.sub(rf"\s*/\s*{out_of}$", "", text)
    readings = [] if re.search("[/%]", earned) else numbers_in(earned)
    return next((it for it in readings if 0 <= it <= out_of), None)


def _places(table: Table, wanted: Sequence[str], notes: list[str]) -> dict[str, int]:
    """Where each column is. Letter case is ignored, unless it tells two fields apart."""
    places = {}
    for name in wanted:
        found = [j for j, heading in enumerate(table.header) if _name(heading) == name] or [
            j for j, it in enumerate(table.header) if _name(it).casefold() == name.casefold() and it not in wanted
        ]
        if len(found) > 1:
            raise InputError(f'{table.name} has {len(found)} columns headed "{name}". Delete all but one.')
        if found:
            places[name] = found[0]
    if not places:
        raise InputError(f"{table.name} has none of this paper's columns ({some(wanted)}). Fill in staff/answers.csv.")
    if absent := [name for name in wanted if name not in places and not name.endswith(_words_column(""))]:
        notes.append(f"{table.name} has no column for {some(absent)}. Those answers were marked as blank.")
    if strays := [it for j, it in enumerate(table.header) if j not in places.values() and re.match(r"\d+\.\d", it)]:
        notes.append(f"{table.name} has columns that are not this paper's, which were ignored: {some(strays)}.")
    return places


def _rows(roll: Roll, table: Table, places: Mapping[str, int], notes: list[str]) -> dict[str, int]:
    """Each student's row. One whose rows disagree has none, as either might be someone else's."""
    if table.header[j := id_column(table, roll)] != "id":
        notes.append(f'The ids were taken from the column "{table.header[j]}".')
    found, respelt = defaultdict(list), []
    for i, id in enumerate(table.column(j)):
        match roll.matches(id):
            case [known]:
                found[known].append(i)
                respelt += [f"{id} as {known}"] * (id != known)
            case []:
                fault = f'the id "{id}" is unknown' if id else "the id is missing"
                notes.append(f"{table.place(i, j)}: {fault}, so the row was not marked.")
            case several:
                notes.append(f'{table.place(i, j)}: "{id}" could be {" or ".join(several)}, so the row was not marked.')
    if respelt:
        notes.append(f"Ids that had lost their leading zeros or letter case were read so: {some(respelt)}.")
    rows = {}
    for id, indices in found.items():
        filled = {cells: i for i in indices if any(cells := tuple(table.rows[i][j] for j in places.values()))}
        if len(filled) <= 1:
            rows[id] = next(iter(filled.values()), indices[0])
        if len(indices) > 1:
            outcome = "It was marked once." if id in rows else "The rows differ, so none was marked: keep only one."
            numbers = some(str(table.numbers[i]) for i in indices)
            notes.append(f'{table.name}: the id "{id}" is repeated, in rows {numbers}. {outcome}')
    if missing := [id for id in roll.variants if id not in found]:
        notes.append(f"{table.name} has no row for {some(missing)}. The gradebook gives them no mark.")
    return rows


def _unreadable(script: Script, table: Table, i: int, places: Mapping[str, int]) -> Iterator[str]:
    for part in script.parts:
        for answer in part.answers:
            if not answer.readable:
                kind = " or ".join(f'"{it}"' for it in answer.choices) or "a number"
                place = table.place(i, places[answer.field])
                yield f'{place}: "{answer.typed[:40]}" could not be read as {kind}, so it earned nothing.'
        j = places.get(_words_column(part.number))
        if j is not None and part.awarded is None and not is_missing(text := table.rows[i][j]):
            yield f'{table.place(i, j)}: "{text[:40]}" is not a mark from 0 to {part.in_words}, so it is still to mark.'


def read_scripts(key: Record, table: Table) -> tuple[list[Script], list[str]]:
    """The marked scripts in the table's order, and all that the marker should know of how it was read."""
    roll, scripts, notes = Roll(key), [], list[str]()
    places = _places(table, list(map(_name, columns(key["variants"][0]))), notes)
    for id, i in _rows(roll, table, places, notes).items():
        variant, cells = roll.variants[id], {name: table.rows[i][j] for name, j in places.items()}
        scripts.append(Script(Student(id, variant["name"]), variant["code"], tuple(_parts(variant, cells))))
        notes += _unreadable(scripts[-1], table, i, places)
    typed = [answer.verdict for script in scripts for answer in script.answers if answer.typed and not answer.choices]
    if len(typed) > 5 * (right := typed.count("right")) + 5:
        notes.append(
            f"Only {right} of the {len(typed)} numbers are right. Check that this is the build that was handed out."
        )
    if empty := [script.student.id for script in scripts if script.is_empty]:
        notes.append(f"There are no answers from {some(empty)}. The gradebook gives them no mark.")
    if waiting := [script for script in scripts if script.for_marker and not script.is_empty]:
        parts = dict.fromkeys(part.number for script in waiting for part in script.parts if part.for_marker)
        notes.append(
            f"Marks for words, plots and working are still to be given on {len(waiting)} of the scripts, and are in "
            f"neither their totals nor what those are out of. Enter them under {some(map(_words_column, parts))}."
        )
    return scripts, notes
