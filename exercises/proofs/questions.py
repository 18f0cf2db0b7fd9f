"""A proof set as a question, in any of four ways, with its ticked memo."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from random import Random
from typing import TypeVar

from derive.notation import DEFAULT, Notation
from derive.printing import LATEX, Printer
from derive.proof import Claim, Proof, Step, Theorem
from derive.structure import Arbitrary, subterms
from derive.term import Quantity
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


def _evenly(items: Sequence[Item], count: int) -> Sequence[Item]:
    """So many of them, from all along the sequence and ending with the last."""
    return items if count >= len(items) else [items[len(items) * (at + 1) // count - 1] for at in range(count)]


def _spread(steps: Sequence[Step], marks: int, label: Callable[[Step], str]) -> dict[Step, Ticks]:
    """As evenly as may be. Any that are left over go first to the lines that need a reason beyond algebra."""

    def rank(step: Step) -> tuple[bool, ...]:
        """A result first, and the mere writing out of a definition last."""
        only = (all(isinstance(reason, kind) for reason in step.reasons) for kind in (Quantity, str))
        return label(step) != "A", *only

    (each, over), extra = divmod(marks, len(steps)), list[Step]()
    for _, alike in groupby(sorted(steps, key=rank), rank):
        extra += _evenly(list(alike), over - len(extra))
    return {step: ("M",) * (count - 1) + (label(step),) for step in steps if (count := each + (step in extra))}


def _ticked(ticks: dict[Step, Ticks]) -> Edit:
    return lambda step, line: replace(line, ticks=ticks.get(step, ()))


def _assumptions(board: Board) -> Iterator[Rich]:
    for assumption in board.assumptions():
        words, facts = worded(assumption.words), board.facts(assumption)
        yield (*facts, " (", *words, ")") if facts else words


def _may_assume(board: Board) -> Iterator[Block]:
    """What the proof deduces in words is left for the student to argue."""
    reasons = board.proof.reasons
    kinds: dict[str, list[Rich]] = {
        "Assumption": list(_assumptions(board)),
        "Condition": [(board.stated(condition),) for condition in checked(board.proof)[1]],
        "Definition": [(formula,) for formula in board.definitions()],
        "Result": [(board.stated(reason.relation),) for reason in reasons if isinstance(reason, Claim)],
        "Theorem": list(dict.fromkeys(worded(reason.words) for reason in reasons if isinstance(reason, Theorem))),
    }
    items = [(f"{kind}{'s' * (len(each) > 1)}: ", *joined(each, "; "), ".") for kind, each in kinds.items() if each]
    if items:
        yield from (Paragraph(("You may use the following without proof.",)), Bullets(tuple(items)))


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
    question = _asked(board, proof.task, "Give a reason for each step.")
    return proof.marks, [*question, memo]


def _gap(board: Board, step: Step, line: Line) -> Line:
    return replace(line, math=None, relation=Math(Printer(LATEX, board.notation).relation(step.relation.op)))


def _gaps(board: Board, dice: Random) -> tuple[int, list[Block]]:
    """Each is worth at most two marks. None is next to another or can be copied, as far as the proof allows."""
    proof, gaps = board.proof, list[Step]()
    given = {*proof.claims, *(reason.relation for reason in proof.reasons if isinstance(reason, Claim))}
    for _ in range((proof.marks + 1) // 2):
        near = {proof.steps.index(gap) + way for gap in gaps for way in (-1, 1)}
        free = _shuffled([step for step in proof.steps if step not in gaps], dice)
        gaps.append(min(free, key=lambda step: (step.result in given, proof.steps.index(step) in near)))
    marks = proof.marks
    question = board.working(lambda step, line: _gap(board, step, line) if step in gaps else line, prose=False)
    other = Note(("Any other correct line that joins its neighbours earns the marks.",))
    memo = Answer((*board.working(_ticked(_spread(gaps, marks, lambda _: "A")), prose=False), other))
    return marks, [*_asked(board, "Below is a proof of the following.", "Fill in each missing line."), *question, memo]


def _reasons(board: Board, _: Random) -> tuple[int, list[Block]]:
    """Where marks are short, the lines that earn none keep their reasons: first definitions, then plain algebra."""
    proof = board.proof
    marks = proof.marks
    ticks = _spread(proof.steps, marks, lambda _: "A")
    question = board.working(lambda step, line: replace(line, reason=(BLANK,)) if step in ticks else line, prose=False)
    memo = Answer(tuple(board.working(_ticked(ticks), prose=False)))
    return marks, [
        *_asked(board, "Below is a proof of the following.", "Give each missing reason."),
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
