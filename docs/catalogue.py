"""Writes catalogue.md from the definitions themselves:  python docs/catalogue.py"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

import betahat

COLUMNS = {
    "questions": ("id", "title", "core", "level", "given", "options"),
    "proofs": ("id", "title", "core"),
    "papers": ("id", "title"),
    "stories": ("id", "title", "predictors"),
    "effects": ("id", "title"),
}
HEAD = """# The catalogue

`python docs/catalogue.py` writes this page, and `betahat list` prints the same. *Core* entries are those that a first
course examines. The [paper file](paper-file.md) explains the forms under *given* and the common options.
"""


def cell(column: str, value: object) -> str:
    if isinstance(value, list):
        return ", ".join(value)
    if isinstance(value, bool):
        return "yes" * value
    return f"`{value}`" if column == "id" else str(value).replace("|", r"\|")


def table(columns: tuple[str, ...], entries: Iterable[dict[str, object]]) -> Iterator[str]:
    yield f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}"
    yield from (f"| {' | '.join(cell(column, entry[column]) for column in columns)} |" for entry in entries)
    yield ""


def page() -> str:
    lines = [HEAD]
    for kind, columns in COLUMNS.items():
        lines.append(f"## {kind.capitalize()}\n")
        for chapter, entries in groupby(betahat.catalogue(kind), lambda entry: entry.get("chapter")):
            lines += [*[f"### Chapter {chapter}\n"] * bool(chapter), *table(columns, entries)]
    return "\n".join(lines)


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), encoding="utf-8")
