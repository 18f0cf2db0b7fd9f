"""What there is to choose from."""

from collections.abc import Callable, Iterable
from typing import Any

from exercises.errors import InputError, did_you_mean

Entry = dict[str, Any]


def _questions() -> Iterable[Entry]:
    from exercises.catalogue import options_of, parts

    for it in parts().values():
        about = {"chapter": it.chapter, "core": it.core, "level": it.level}
        yield {"id": it.id, "title": it.title, **about, "given": list(it.given), "options": options_of(it)}


def _proofs() -> Iterable[Entry]:
    from derive.book import proofs

    return ({"id": it.id, "title": it.title, "chapter": it.chapter, "core": it.core} for it in proofs().values())


def _papers() -> Iterable[Entry]:
    from exercises.paper.files import parse, ready_made

    return ({"id": id, "title": parse(path.read_text("utf-8"), id)["title"]} for id, path in ready_made().items())


def _stories() -> Iterable[Entry]:
    from exercises.stories import stories

    return ({"id": it.id, "title": it.title, "predictors": len(it.predictors)} for it in stories().values())


def _effects() -> Iterable[Entry]:
    from exercises.generate import EFFECTS

    return ({"id": id, "title": effect.title} for id, effect in EFFECTS.items())


KINDS: dict[str, Callable[[], Iterable[Entry]]] = {
    "questions": _questions, "proofs": _proofs, "papers": _papers, "stories": _stories, "effects": _effects,
}  # fmt: skip


def listing(kind: str) -> list[Entry]:
    if kind not in KINDS:
        raise InputError(f'There is no list of "{kind}". {did_you_mean(kind, KINDS)}')
    return list(KINDS[kind]())
