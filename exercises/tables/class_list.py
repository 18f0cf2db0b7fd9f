"""The students of a class, as a registry, Moodle, Canvas or Blackboard lists them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from exercises import limits
from exercises.errors import InputError
from exercises.model.terms import folded
from exercises.tables.cells import is_number
from exercises.tables.table import Table

# Headings without their spaces and punctuation, the best first. A registry's "ID number" may be a national one,
# and Canvas's "ID" is its own.
_NUMBER = "(number|num|no|nr|id|code)"
_IDS = (
    f"(student|stud|stu|learner|candidate|matric|matriculation|registration|reg|enrolment|enrollment|roll){_NUMBER}+",
    "sisuserid|orgdefinedid|studentenommer|sid",
    "idnumber|idno",
    "id|userid",
    "username|sisloginid|loginid|login",
    "number|identifier",
    "emailaddress|email",
)
_FIRST, _LAST = "(student)?(first|given|fore)(names?)?", "(student)?(last|surname|family)(name)?"
_WHOLE = "(student|learner|candidate)?(full)?names?|name(and)?surname|surname(and)?(initials|names?)"
_NAMES = (
    (_FIRST, _LAST),
    ("names?", _LAST),
    (_WHOLE,),
    ("initials", _LAST),
    ("student|learner|candidate",),
    (_LAST,),
    (_FIRST,),
)
_FORM_TIMES = ("start time", "completion time")
_NOT_STUDENTS = {"", "student, test", "test student"}


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""


def _headed(table: Table, pattern: str) -> list[int]:
    """The columns so headed that are not empty."""
    headings = [re.sub(r"[\W_]", "", folded(heading).replace("#", "no")) for heading in table.header]
    return [j for j, heading in enumerate(headings) if re.fullmatch(pattern, heading) and any(table.column(j))]


def _counts_responses(table: Table, j: int) -> bool:
    """Microsoft Forms begins its table with a counter headed ID, and then the times."""
    return table.header[j] in ("ID", "Id") and any(j + 1 == table.find(time) for time in _FORM_TIMES)


def id_columns(table: Table) -> list[list[int]]:
    """Those that may hold students' ids, in ranks of equally good headings, the best first."""
    ranks = ([j for j in _headed(table, pattern) if not _counts_responses(table, j)] for pattern in _IDS)
    return list(filter(None, ranks))


def rival_ids(table: Table, columns: Sequence[int]) -> InputError:
    headings = " and ".join(f'"{table.header[j]}"' for j in columns)
    return InputError(
        f"{table.name}: the columns {headings} could each hold the students' ids, and they disagree. "
        'Head the right one "id", and delete or rename the rest.'
    )


def _id_column(table: Table) -> int:
    if not (ranks := id_columns(table)):
        if (j := table.find("student")) is not None and all(re.search(r"\d", cell) for cell in table.column(j)):
            return j
        listed = ", ".join(f'"{heading}"' for heading in table.header[:12])
        remedy = "Add a row of names, and head" if any(map(is_number, table.header)) else "Head"
        raise InputError(f'{table.name} has no column of student numbers among {listed}. {remedy} that column "id".')
    counting = tuple(str(i + 1) for i in range(len(table.rows)))
    exact = [j for j in ranks[0] if table.header[j] == "id"]
    best = exact or [j for j in ranks[0] if table.column(j) != counting] or ranks[0]
    if len(set(map(table.column, best))) > 1:
        raise rival_ids(table, best)
    return best[0]


def _name_columns(table: Table, id_column: int) -> list[int]:
    """The first way of naming students for which the table has every column."""
    for way in _NAMES:
        columns = [j for pattern in way for j in _headed(table, pattern)[:1] if j != id_column]
        if len(columns) == len(way):
            return columns
    return []


def _names(table: Table, id_column: int) -> list[str]:
    parts = _name_columns(table, id_column)
    names = [" ".join(" ".join(row[j] for j in parts).split()) for row in table.rows]
    if _is_canvas(table):  # which sorts by "Surname, Name"
        return [" ".join(reversed(name.split(", ", 1))) for name in names]
    return names


def _is_canvas(table: Table) -> bool:
    return table.find("student") == 0 and table.find("id") is not None and table.find("section") is not None


def _is_student(row: Sequence[str], canvas: bool) -> bool:
    """Not the rows that a gradebook adds of its own."""
    if folded(row[0]) in ("points possible", "total") or any(cell.endswith("_previewuser") for cell in row):
        return False
    return not (canvas and folded(row[0]) in _NOT_STUDENTS)


def _students_only(table: Table) -> Table:
    canvas = _is_canvas(table)
    kept = [i for i, row in enumerate(table.rows) if row != table.header and _is_student(row, canvas)]
    if not kept:
        raise InputError(f"{table.name} lists no students. Add a row for each, below the column names.")
    limits.VARIANTS.check(len(kept), table.name)
    return Table(table.name, table.header, tuple(table.rows[i] for i in kept), tuple(table.numbers[i] for i in kept))


def _ids(table: Table, j: int) -> list[str]:
    ids = [re.sub(r"^'(?=\d)", "", cell) for cell in table.column(j)]  # an apostrophe guards leading zeros
    rows: dict[str, list[int]] = {}
    for i, cell in enumerate(ids):
        if not cell:
            raise InputError(f"{table.place(i, j)}: the id is missing. Fill it in, or delete the row.")
        if re.fullmatch(r"\d[.,]\d+[eE]\+\d+", cell):
            raise InputError(f'{table.place(i, j)}: a spreadsheet has cut the id to "{cell}". Export the list again.')
        rows.setdefault(folded(cell), []).append(i)  # ids name files, and some disks ignore letter case
    repeated = [
        " and ".join(f'"{ids[i]}" in row {table.numbers[i]}' for i in same[:4])
        for same in rows.values()
        if len(same) > 1
    ]
    if repeated:
        listed = "; ".join(repeated[:10]) + f"; and {len(repeated) - 10} more" * (len(repeated) > 10)
        raise InputError(f"{table.name} repeats an id: {listed}. Give each student one row and an id of their own.")
    return ids


def read_class_list(table: Table) -> tuple[Student, ...]:
    table = _students_only(table)
    j = _id_column(table)
    return tuple(map(Student, _ids(table, j), _names(table, j)))
