"""A proof set as a question, in any of four ways, with its ticked memo."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import TypeVar

from derive.notation import DEFAULT, Notation
from derive.printing import LATEX, Printer
from derive.proof import Claim, Proof, Step, Theorem
from derive.structure import Arbitrary, subterms
from exercises.errors import InputError, did_you_mean
from exercises.proofs.board import Board, Edit, joined, sentence, worded
from exercises.proofs.lookup import checked, find
from exercises.proofs.numbers import printed, values_in_words
from exercises.proofs.planting import Planted, candidates, planted
from render.document import Answer, Block, Bullets, Display, Line, Math, Note, Paragraph, Part, Rich, Ticks

Item = TypeVar("Item")
MOST_FOR_AN_ERROR = 5
BLANK = "…" * 12


def _shuffled(items: Sequence[Item], dice: Random) -> list[Item]:
    return sorted(items, key=lambda _: dice.random())


def _spread(steps: Sequence[Step], marks: int, label: Callable[[Step], str]) -> dict[Step, Ticks]:
    """As evenly as may be. Any that are left over go first to the lines that need a reason beyond algebra."""
    each, over = divmod(marks, len(steps))
    ranked = sorted(steps, key=lambda step: (label(step) != "A", all(isinstance(r, str) for r in step.reasons)))
    return {
        step: ("M",) * (each + (at < over) - 1) + (label(step),) for at, step in enumerate(ranked) if each or at < over
    }


def _ticked(ticks: dict[Step, Ticks]) -> Edit:
    return lambda step, line: replace(line, ticks=ticks.get(step, ()))


def _may_assume(board: Board) -> Iterator[Block]:
    proof = board.proof
    items: list[Rich] = []
    if definitions := board.definitions():
        items.append(("By definition, ", *joined(((formula,) for formula in definitions), "; "), "."))
    items += [board.assumption(assumption) for assumption in board.assumptions() if assumption in proof.reasons]
    if results := [reason.relation for reason in proof.reasons if isinstance(reason, Claim)]:
        items.append(("Without proof, ", *joined(((board.stated(result),) for result in results), "; "), "."))
    items += [
        (sentence(words) + ".",) for words in dict.fromkeys(r.words for r in proof.reasons if isinstance(r, Theorem))
    ]
    if conditions := checked(proof)[1]:
        items.append(("That ", *board.listed(conditions), "."))
    if items:
        yield from (Paragraph(("You may assume:",)), Bullets(tuple(items)))


def _asked(board: Board, before: str, after: str) -> Iterator[Block]:
    yield from board.preamble()
    yield from (Paragraph((before,)), Display(tuple(map(board.stated, board.proof.claims))))
    yield from _may_assume(board)
    yield Paragraph((after,))


def _prove(board: Board, _: Random) -> tuple[int, list[Block]]:
    proof = board.proof
    ticks = _spread(proof.steps, proof.marks, lambda step: "A" if step.result in proof.claims else "M")
    other = Note(("Any other correct route from what may be assumed earns full marks.",))
    memo = Answer((*board.working(_ticked(ticks)), other))
    question = _asked(board, "Prove the following.", "Give a reason for each step.")
    return proof.marks, [*question, memo]


def _gap(board: Board, step: Step, line: Line) -> Line:
    return replace(line, math=None, relation=Math(Printer(LATEX, board.notation).relation(step.relation.op)))


def _gaps(board: Board, dice: Random) -> tuple[int, list[Block]]:
    """No gap is next to another, and none can be copied from the question, as far as the proof allows."""
    proof, gaps = board.proof, list[Step]()
    given = {*proof.claims, *(reason.relation for reason in proof.reasons if isinstance(reason, Claim))}
    hard = sum(step.result not in given for step in proof.steps)
    for _ in range(max(1, min(proof.marks, hard + 1) // 2)):
        near = {proof.steps.index(gap) + way for gap in gaps for way in (-1, 1)}
        free = _shuffled([step for step in proof.steps if step not in gaps], dice)
        gaps.append(min(free, key=lambda step: (step.result in given, proof.steps.index(step) in near)))
    marks = proof.marks
    question = board.working(lambda step, line: _gap(board, step, line) if step in gaps else line, prose=False)
    memo = Answer(tuple(board.working(_ticked(_spread(gaps, marks, lambda _: "A")), prose=False)))
    return marks, [*_asked(board, "Below is a proof of the following.", "Fill in each missing line."), *question, memo]


def _reasons(board: Board, _: Random) -> tuple[int, list[Block]]:
    """No reason is given, as it might be another line's too. Where marks are short, plain algebra earns none."""
    proof = board.proof
    marks = proof.marks
    ticks = _spread(proof.steps, marks, lambda _: "A")
    question = board.working(lambda _, line: replace(line, reason=(BLANK,)), prose=False)
    memo = Answer(tuple(board.working(_ticked(ticks), prose=False)))
    return marks, [
        *_asked(board, "Below is a proof of the following.", "Give the reason for each line."),
        *question,
        memo,
    ]


def _plant(proof: Proof, dice: Random) -> Planted:
    tried = (planted(proof, *candidate) for tier in candidates(proof) for candidate in _shuffled(tier, dice))
    return next(filter(None, tried))


def _disproof(board: Board, error: Planted) -> Rich:
    found = error.counterexample
    sides = [board.math(printed(side)) for side in (found.left, found.right)]
    values = values_in_words(board, found.given, found.rows)
    if any(isinstance(symbol, Arbitrary) and symbol not in subterms(error.slip.line) for symbol in found.given):
        return (*worded(f"The line as printed fails on an exact example with n = {found.n}."),)
    setting = (*worded(f"With n = {found.n}"), *((", ", *values) if values else ()), ", the line as printed compares ")
    return (*setting, sides[0], " with ", sides[1], ".")


def _error(board: Board, dice: Random) -> tuple[int, list[Block]]:
    error, marks = _plant(board.proof, dice), min(board.proof.marks, MOST_FOR_AN_ERROR)
    slip, number = error.slip, board.labels[error.step]
    task = "Find the first line that is wrong, say what is wrong with it, and write it correctly."
    attempt = board.working(lambda _, line: line, error.shown, prose=False)
    fault = (sentence(slip.words), ": ", board.math(slip.wrong), " is written for ", board.math(slip.right), ".")
    memo = (
        Paragraph((f"Line ({number}) is the first that is wrong.",), ("A",)),
        Paragraph(fault, ("M", "A")[2 - (marks - 1) // 2 :]),
        Paragraph(("The line should read:",)),
        Display((board.written(error.step, whole=not error.step.continues),), ("M", "A")[2 - marks // 2 :]),
        Note(_disproof(board, error)),
    )
    return marks, [
        *_asked(board, "Below is an attempt to prove the following.", task),
        *attempt,
        Answer(memo),
    ]


_WAYS = {"prove": _prove, "gaps": _gaps, "reasons": _reasons, "error": _error}
WAYS = tuple(_WAYS)


def set_proof(
    id: str, way: str, seed: str, notation: Notation = DEFAULT, later: Collection[str] = ()
) -> tuple[Part, ...]:
    """`later` has the ids of the proofs that the paper sets after this one. No seed changes the marks."""
    proof = find(id)
    if way not in _WAYS:
        raise InputError(f'A proof cannot be set as "{way}". {did_you_mean(way, WAYS)}')
    if needed := next((cited.id for cited in proof.cites if cited.id in later), None):
        raise InputError(f'The proof "{id}" uses "{needed}", which is set later in the paper. Swap the two questions.')
    marks, blocks = _WAYS[way](Board(proof, notation, number_all=way == "error"), Random(seed))
    return (Part("1", marks, tuple(blocks)),)
