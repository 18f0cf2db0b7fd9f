"""Whose each row of an answer table is."""

import re
from collections import defaultdict

from exercises.errors import InputError
from exercises.key import Record
from exercises.tables import Table
from exercises.tables.class_list import id_columns, rival_ids


def _loose(id: str) -> str:
    """An id as it may come back from a spreadsheet or a form: 00417 as 417, or in other letter case."""
    return re.sub(r"^'?0*(?=\d)|(?<=\d)\.0$", "", id.strip()).casefold()


class Roll:
    """The key's students, by their ids and by whatever can only be one of those."""

    def __init__(self, key: Record) -> None:
        self.variants: dict[str, Record] = {variant["id"]: variant for variant in key["variants"]}
        self._alike = defaultdict(list)
        for id in self.variants:
            self._alike[_loose(id)].append(id)

    def matches(self, id: str) -> list[str]:
        return [id] if id in self.variants else self._alike.get(_loose(id), [])

    def variant(self, id: str) -> Record | None:
        matches = self.matches(id)
        return self.variants[matches[0]] if len(matches) == 1 else None


def id_column(table: Table, roll: Roll) -> int:
    """The one headed exactly "id", unless it names nobody; or else the one that names the key's students."""
    named = {j: [roll.matches(id) for id in table.column(j)] for rank in id_columns(table) for j in rank}
    if not named:
        raise InputError(f'{table.name} has no ids in a column headed "id". Give each row its id, as in the build.')
    counts = {j: sum(map(bool, students)) for j, students in named.items()}
    exact = [j for j in named if table.header[j] == "id" and counts[j]]
    best, *rest = sorted(exact or named, key=lambda j: -counts[j])
    plausible = (j for j in rest if 2 * counts[j] >= counts[best])
    if rivals := [j for j in plausible if any(a and b and a != b for a, b in zip(named[j], named[best], strict=True))]:
        raise rival_ids(table, sorted([best, *rivals]))
    return best
