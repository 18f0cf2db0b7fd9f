"""Which paper a table answers, where a folder has held several."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import isclose
from pathlib import Path
from typing import NamedTuple

from exercises.errors import InputError, some
from exercises.key import Record, key_path, read_key
from exercises.marking.entries import numbers_in
from exercises.marking.roll import Roll, id_column
from exercises.tables import Table

VERSION = "version"
_PRESENT = "the present key"
_CODE = re.compile(r"v?[0-9a-f.,+]{5,}", re.IGNORECASE)  # anything else, such as "B", is the lecturer's own
_NUMBER = re.compile(r"\d+(\.\d+)?(E\+?\d+)?")


class Row(NamedTuple):
    number: int
    id: str
    version: str
    answers: dict[str, str]  # by field, in lower case


def version_cell(code: str) -> str:
    """The letter keeps a spreadsheet from taking 123E45 or 012345 for a number."""
    return f"v{code}"


def _is_code(cell: str, code: str) -> bool:
    """One that was copied from the sheet has no such letter, and may come back as 1.23E+47 or 12345."""
    text = cell.upper().removeprefix("V").replace(",", ".")
    if _NUMBER.fullmatch(text) and _NUMBER.fullmatch(code):
        return isclose(float(text), float(code), rel_tol=0.005 * ("+" in text))
    return text == code


def earlier_keys(folder: Path) -> dict[str, Record]:
    """By path, the latest first. A key that is named by its own file stands alone."""
    paths = [] if folder.is_file() else list((key_path(folder).parent / "earlier").glob("key-*.json"))
    keys = {}
    for path in sorted(paths, key=lambda it: -it.stat().st_mtime):
        with suppress(InputError):  # a damaged one must not hold up the marking of the present paper
            keys[str(path)] = read_key(path)
    return keys


def _answered(table: Table, roll: Roll) -> list[Row]:
    id, version = id_column(table, roll), table.find(VERSION)
    fields = {j: heading.casefold() for j, heading in enumerate(table.header) if re.match(r"\d+\.\d", heading)}
    rows = []
    for number, cells in zip(table.numbers, table.rows, strict=True):
        code = cells[version] if version is not None and _CODE.fullmatch(cells[version]) else ""
        rows.append(Row(number, cells[id], code, {field: cells[j] for j, field in fields.items() if cells[j]}))
    return [row for row in rows if row.answers]


def _by_code(rows: Sequence[Row], rolls: Mapping[str, Roll], where: str) -> str:
    """The first key that has every row's version."""
    homes = [
        (
            row,
            [
                name
                for name, roll in rolls.items()
                if (it := roll.variant(row.id)) and _is_code(row.version, it["code"])
            ],
        )
        for row in rows
        if row.version and any(roll.variant(row.id) for roll in rolls.values())
    ]
    if strays := [f'"{row.version}" for {row.id} in row {row.number}' for row, names in homes if not names]:
        raise InputError(
            f"{where}: no key here has the version {some(strays)}. Check the id, and the code in the foot of their "
            "sheet, or give the folder that their paper was built in. An empty version is not checked."
        )
    if shared := [name for name in rolls if all(name in names for _, names in homes)]:
        return shared[0]
    groups = {name: some(row.id for row, names in homes if names[0] == name) for name in rolls}
    listed = "; ".join(f"{name} has those of {ids}" for name, ids in groups.items() if ids)
    raise InputError(
        f"{where} mixes the versions of different papers: {listed}. "
        "Mark each group in a table of its own, with its own --out."
    )


def _right(rows: Sequence[Row], roll: Roll) -> set[tuple[int, str]]:
    """The cells whose numbers are right by this key. Decisions and critical values fit too many papers to tell."""
    return {
        (row.number, answer["field"])
        for row in rows
        if (variant := roll.variant(row.id))
        for question in variant["questions"]
        for part in question["parts"]
        for answer in part["answers"]
        if answer["quantity"] != "decision"
        and "critical" not in answer["field"]
        and None not in (answer["low"], answer["high"])
        for number in numbers_in(row.answers.get(answer["field"].casefold(), ""))
        if answer["low"] <= number <= answer["high"]
    }


def _refuse_misfit(rows: Sequence[Row], rolls: Mapping[str, Roll], chosen: str, where: str) -> None:
    """A table may have no versions, or those of a blank that was made for other papers than were handed out."""
    right = {name: _right(rows, roll) for name, roll in rolls.items()}
    best = max(right, key=lambda name: len(right[name]))
    gained, lost = len(right[best] - right[chosen]), len(right[chosen] - right[best])
    if gained > 2 * lost + 1:
        raise InputError(
            f"{where} seems to answer another paper: {len(right[best])} of its numbers are right by {best}, and "
            f"{len(right[chosen])} by {chosen}. Name the file of the key that you mean in place of the folder"
            + f', and delete the column "{VERSION}" if it is wrong' * any(row.version for row in rows)
            + "."
        )


def answered_key(key: Record, earlier: Mapping[str, Record], table: Table) -> tuple[Record, list[str]]:
    """The key of the papers that were answered, and a note if it is not the present one."""
    rolls = {name: Roll(it) for name, it in {_PRESENT: key, **earlier}.items()}
    rows = _answered(table, rolls[_PRESENT])
    chosen = _by_code(rows, rolls, table.name)
    if earlier:
        _refuse_misfit(rows, rolls, chosen, table.name)
    if chosen == _PRESENT:
        return key, []
    return earlier[chosen], [f"{table.name} has the versions of an earlier paper, so it was marked against {chosen}."]
