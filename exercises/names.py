"""Students' names that an engine cannot print."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from exercises.errors import InputError, some
from exercises.tables import Student
from render.errors import RenderError


@contextmanager
def naming_unprintable(students: Sequence[Student], engine: str) -> Iterator[None]:
    """An engine knows only which characters it lacks. Looking for whose they are can wait until it has failed."""
    try:
        yield
    except RenderError:
        from render.pdf import unprintable

        lacking = set(unprintable(" ".join(f"{it.id} {it.name}" for it in students), engine)) if engine else set()
        if not (whose := [f"{it.name} (id {it.id})".strip() for it in students if lacking & set(it.id + it.name)]):
            raise
        other = "--format html" if unprintable("".join(lacking), "typst") else "--engine typst"
        raise InputError(
            f"{engine} has no font for the name of {some(whose)}. Use {other}, or spell it in Latin letters in the "
            "class list and build again: a name changes nobody's data."
        ) from None
