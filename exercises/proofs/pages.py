"""Proofs to read: a handout, and the same steps as plain data."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from derive.book import proofs
from derive.models import Assumption
from derive.notation import DEFAULT, Notation
from derive.printing import unicode
from derive.proof import Proof, Prose, Step
from derive.term import Symbol
from derive.values import Value
from exercises.proofs.board import Board, joined, sentence, worded
from exercises.proofs.lookup import checked, find
from exercises.proofs.numbers import Data, columns_of, illustration
from render.document import (
    Block,
    Bullets,
    Contents,
    Display,
    Document,
    Heading,
    Inline,
    Line,
    Math,
    Note,
    PageBreak,
    Paragraph,
    Rich,
    Styled,
)
from render.text import rich_to_text

LONG = 8  # proofs, from which a handout has sections and contents
_STATUSES = {
    "proved": "a symbolic check shows that the step follows from its reasons alone, for data of every size",
    "tested": "the step holds exactly on small examples of several sizes, and has no symbolic check",
    "cited": "the step quotes a standard theorem; what the theorem needs is proved, and the theorem itself is not",
}
# Nearly every step is proved, so that status is a tick, and the exceptions stand out as words.
_MARKS: dict[str, Inline] = {status: Styled("emphasis", f"[{status}]") for status in _STATUSES} | {
    "proved": Math(r"\checkmark")
}


def _lead(word: str, *rest: Inline) -> Paragraph:
    return Paragraph((Styled("strong", f"{word}. "), *rest))


def _sources(board: Board) -> Rich:
    """The results that are cited and not printed here, by the ids that print them."""
    absent = [proof for proof in proofs().values() if proof in board.proof.cites and proof not in board.numbers]
    names = joined(((Styled("code", proof.id),) for proof in absent), last=" and ")
    return (" It builds on ", *names, ".") if absent else ()


def _assumed(board: Board, assumption: Assumption) -> Rich:
    return *joined(filter(None, [worded(sentence(assumption.words)), board.facts(assumption)]), ": "), "."


def _statement(board: Board) -> Iterator[Block]:
    proof, assumptions = board.proof, board.assumptions()
    conditions = checked(proof)[1]
    algebra = all(assumption.about in ("design", "setting") for assumption in assumptions)
    provided = (", provided that ", *board.listed(conditions)) if conditions else ()
    yield _lead("Claim", "For any data" if algebra else "Under the assumptions below", *provided, ":")
    yield Display(tuple(map(board.stated, proof.claims)))
    if definitions := board.definitions():
        yield from (_lead("Definitions"), Display(definitions))
    if assumptions:
        yield _lead("Setting" if algebra else "Assumptions")
        yield Bullets(tuple(_assumed(board, assumption) for assumption in assumptions))


def page(board: Board, columns: Mapping[Symbol, Value] | None, scene: bool = True) -> Iterator[Block]:
    proof, status = board.proof, checked(board.proof)[0]

    def with_status(step: Step, line: Line) -> Line:
        return replace(line, reason=(*line.reason, "\u00a0", _MARKS[status[step]]))

    yield from board.preamble(scene)
    yield from _statement(board)
    yield _lead("Proof", *worded(proof.idea), *_sources(board))
    yield from board.working(with_status)
    if argued := joined((board.words(deduction.words) for deduction in board.deductions()), "; "):
        yield Note(("Argued in words, and taken as given by the symbolic check: ", *argued, "."))
    if columns:
        from derive.verify import setting_of

        yield from illustration(board, setting_of(proof), columns)


def legend(chosen: Sequence[Proof]) -> Iterator[Block]:
    counts = Counter(status for proof in chosen for status in checked(proof)[0].values())
    total = counts.total()
    for status, meaning in _STATUSES.items():
        if counts[status]:
            yield Note((_MARKS[status], f" marks a {status} step ({counts[status]} of {total}): {meaning}."))


def in_order(ids: Sequence[str], prerequisites: bool = False) -> list[Proof]:
    """As asked for, each after any prerequisites that are wanted."""
    asked = list(map(find, ids))
    if not prerequisites:
        return list(dict.fromkeys(asked))
    wanted = {each for proof in asked for each in (proof, *proof.prerequisites)}
    return [proof for proof in proofs().values() if proof in wanted]


def handout(
    ids: Sequence[str], notation: Notation = DEFAULT, prerequisites: bool = False, data: Data | None = None
) -> Document:
    """Raises VerificationError if a proof does not check. `data` has the columns y and x, or y, x1, x2 and so on."""
    chosen, columns = in_order(ids, prerequisites), None if data is None else columns_of(data)
    if len(chosen) == 1:
        blocks = (*page(Board(chosen[0], notation), columns), *legend(chosen))
        return Document(chosen[0].title, blocks, decimal_mark=notation.decimal_mark)
    long, numbers = len(chosen) >= LONG, {proof: number for number, proof in enumerate(chosen, 1)}
    body: list[Block] = []
    scene: Prose = ""
    for section, members in groupby(chosen, key=lambda proof: proof.section):
        body += [Heading((section.title,), anchor=f"section-{len(body)}")] if long else []
        scene = "" if long else scene  # a reader may open the book at any section
        for proof in members:
            body.append(Heading((f"Result {numbers[proof]}. {proof.title}",), 2 if long else 1, proof.id))
            body += page(Board(proof, notation, numbers), columns, scene=proof.scene != scene)
            scene = proof.scene
    whole = (*legend(chosen), Contents(), PageBreak(), *body) if long else (*body, *legend(chosen))
    return Document("Proofs in linear regression", whole, decimal_mark=notation.decimal_mark)


def report(ids: Sequence[str]) -> list[dict[str, Any]]:
    """Each proof as plain data, in Unicode. Raises VerificationError if one does not check."""

    def entry(proof: Proof) -> dict[str, Any]:
        board, (status, conditions) = Board(proof, DEFAULT, number_all=True), checked(proof)
        steps = [
            {"text": unicode(step.relation), "reason": rich_to_text(board.reason(step)), "status": status[step]}
            for step in proof.steps
        ]
        return {
            "id": proof.id,
            "title": proof.title,
            "claims": list(map(unicode, proof.claims)),
            "assumptions": [assumption.words for assumption in board.assumptions()],
            "deductions": [str(deduction.words) for deduction in board.deductions()],
            "conditions": list(map(unicode, conditions)),
            "cites": [cited.id for cited in proof.cites],
            "steps": steps,
        }

    return list(map(entry, in_order(ids)))
