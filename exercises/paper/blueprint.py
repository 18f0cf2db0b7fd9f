"""Sets a paper of exactly so many marks on some chapters, from the catalogue and the book of proofs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from derive.book import proofs
from exercises import catalogue
from exercises.catalogue import Level
from exercises.dice import Dice
from exercises.errors import InputError
from exercises.paper.files import parse, ready_made
from exercises.paper.reading import read_paper
from exercises.paper.variants import Sitting

Table = dict[str, Any]
MOST_MARKS = 300
POOR = 2  # faults, as when a kind of question is missing
LONG = 22  # marks, above which a question gets a restart point
RESTARTS = ("error-variance", "multiple-error-variance", "fit-line", "estimate-coefficients")
SHARES: dict[Level, float] = {"calculation": 0.55, "interpretation": 0.22, "proof": 0.15, "recall": 0.08}


@dataclass(frozen=True)
class Candidate:
    table: Table
    chapter: int
    marks: dict[str, tuple[Level, int]]  # by part or proof

    @property
    def total(self) -> int:
        return sum(marks for _, marks in self.marks.values())


def _id(part: str | Table) -> str:
    return part if isinstance(part, str) else str(part["id"])


def _models(chapter: int) -> list[Table]:
    """The ready-made papers' questions on a chapter: chains of parts that a lecturer would set together."""
    tables = [it for name, path in ready_made().items() for it in parse(path.read_text("utf-8"), name)["question"]]
    return [
        it for it in tables if {catalogue.find_part(_id(part), "").chapter for part in it.get("parts", ())} == {chapter}
    ]


def _abridged(model: Table, dice: Dice) -> Table:
    """Its first part, which the rest build on, and some of the rest in their order."""
    first, *rest = ({"id": part} if isinstance(part, str) else part for part in model["parts"])
    share = dice.uniform(0.3, 1)
    kept = [first, *(part for part in rest if dice.random() < share)]
    plain = [{key: it for key, it in part.items() if key != "show_that"} for part in kept]
    return model | {"parts": [part["id"] if len(part) == 1 else part for part in plain]}


def _measured(table: Table, dice: Dice) -> Candidate:
    """A question's marks are found by working it, as they depend on what its earlier parts have found."""
    worked = Sitting(read_paper({"question": [table]}, "blueprint"), str(dice.random())).patterns[1]
    restart = next((id for id in RESTARTS if id in table["parts"][:-2]), None)
    if worked.marks > LONG and restart:
        table["parts"][table["parts"].index(restart)] = {"id": restart, "show_that": True}
    kinds = [catalogue.find_part(part.id, "") for part in worked.parts]
    marks = {kind.id: (kind.level, part.marks) for kind, part in zip(kinds, worked.parts, strict=True)}
    return Candidate(table, kinds[0].chapter, marks)


def _candidates(chapters: Sequence[int], dice: Dice, each: int, core: bool) -> Iterator[Candidate]:
    """Once the core has failed to add up, any part may stand as a question of its own."""
    for chapter in chapters:
        models, alone = _models(chapter), [part.id for part in catalogue.parts().values() if part.chapter == chapter]
        tables = [_abridged(models[i % len(models)], dice) for i in range(each)]
        tables += [{"parts": [id]} for id in dice.shuffled(alone)[: 0 if core else each]]
        yield from (_measured(table, dice) for table in {repr(table): table for table in tables}.values())


def _proofs(chapters: Sequence[int], core: bool) -> list[Candidate]:
    suited = [proof for proof in proofs().values() if proof.chapter in chapters and proof.core >= core]
    return [Candidate({"prove": it.id}, it.chapter, {it.id: ("proof", it.marks)}) for it in suited]


def _filled(pool: Sequence[Candidate], marks: int, dice: Dice) -> list[Candidate] | None:
    chosen: list[Candidate] = []
    while left := marks - sum(it.total for it in chosen):
        if not (fitting := [it for it in pool if it.total <= left and it not in chosen]):
            return None
        on_data = [it for it in fitting if "parts" in it.table]
        exact = [it for it in fitting if it.total == left]
        chosen.append(dice.choice(exact or (on_data if on_data and dice.random() < 0.75 else fitting)))
    return chosen


def _faults(paper: Sequence[Candidate], chapters: Sequence[int], marks: int) -> float:
    """How far it is from even chapters, the usual mix of levels, no repeats and no scraps."""
    by_chapter: Counter[int] = Counter()
    by_level: Counter[Level] = Counter()
    for question in paper:
        by_chapter[question.chapter] += question.total
        for level, earned in question.marks.values():
            by_level[level] += earned
    ids = [id for question in paper for id in question.marks]
    uneven = sum(abs(by_chapter[chapter] / marks - 1 / len(chapters)) for chapter in chapters)
    unmixed = sum(abs(by_level[level] / marks - share) for level, share in SHARES.items())
    missing = (
        len(chapters)
        - len({it.chapter for it in paper if "parts" in it.table})
        + sum(not by_level[level] for level in list(SHARES)[:3])
    )
    scraps = sum(len(question.marks) < 3 for question in paper if "parts" in question.table)
    return uneven + unmixed + missing + (len(ids) - len(set(ids))) / 2 + scraps / 6


def questions(chapters: Sequence[int], marks: int, seed: str) -> list[Table]:
    if not 2 <= marks <= MOST_MARKS:
        raise InputError(f"--marks must be from 2 to {MOST_MARKS}, not {marks}.")
    dice, on_data = Dice(seed, "blueprint"), list[Candidate]()
    # The core of the chapters first; then all that they hold; then proofs from the chapters before them too.
    for core, proved in ((True, chapters), (False, chapters), (False, range(1, max(chapters) + 1))):
        on_data += _candidates(chapters, dice, 8 + (10 + marks // 5) // len(chapters), core)
        pool = [*on_data, *_proofs(proved, core)]
        if papers := [paper for _ in range(1500) if (paper := _filled(pool, marks, dice))]:
            best = min(papers, key=lambda paper: _faults(paper, chapters, marks))
            if core and _faults(best, chapters, marks) > POOR:
                continue
            # A proof keeps its place in the book, so that none cites a later one.
            best.sort(key=lambda it: ("prove" in it.table, it.chapter * ("parts" in it.table), pool.index(it)))
            return [question.table for question in best]
    raise InputError(f"No paper on those chapters has exactly {marks} marks. Ask for other marks, or more chapters.")
