"""A sick test or supplementary: the same blueprint with other stories and proofs."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from derive.book import proofs
from exercises.catalogue import Part
from exercises.dice import Dice
from exercises.errors import InputError
from exercises.paper.files import Table
from exercises.paper.ordering import Request, settle
from exercises.paper.reading import Paper, Question
from exercises.paper.schema import Prove
from exercises.proofs import set_proof
from exercises.settings import arguments


def _other_story(request: Request, seed: str, number: int, told: Collection[str]) -> str | None:
    if request.dataset:
        return None
    story = settle(replace(request, story=None), number, seed, told).story.id
    return None if story in told else story


def _other_proof(
    question: Prove, earlier: Sequence[str], taken: Collection[str], later: Sequence[str], dice: Dice
) -> str | None:
    """Of the same marks, from the same chapter or one before it, and in an order that cites nothing later."""

    def marks(id: str) -> int | None:
        try:
            return sum(part.marks or 0 for part in set_proof(id, question.way, "", later=later))
        except InputError:
            return None

    old, book = proofs()[question.prove], proofs()
    cited = {proof.id for id in earlier for proof in book[id].cites}
    free = [it for it in dice.shuffled(book.values()) if it.id not in {*taken, *cited} and it.chapter <= old.chapter]
    wanted = sum(part.marks or 0 for part in set_proof(old.id, question.way, ""))
    nearest = sorted(free, key=lambda it: (-it.chapter, it.core != old.core))
    return next((it.id for it in nearest if marks(it.id) == wanted), None)


def _retell(request: Request, table: Table, story: str) -> None:
    """A side, a null value or a point that was chosen for one story means nothing in another."""
    table["data"] = {key: it for key, it in table.get("data", {}).items() if key != "at"} | {"story": story}
    for (part, options), entry in zip(request.parts, table["parts"], strict=True):
        if options.get("null"):
            del entry["null"]
            if _allows(part, null="stated"):
                entry["null"] = "stated"
        if options.get("tail") in ("upper", "lower"):
            entry |= {"tail": "one"} if _allows(part, tail="one") else {"null": "stated"}


def _allows(part: Part, **options: str) -> bool:
    try:
        return bool(arguments(part.steps, options, part.id, skip=1))
    except InputError:
        return False


def _why_kept(question: Question) -> str:
    if isinstance(question, Request):
        return "it is on your own data" if question.dataset else "no other story suits it"
    return "no other proof has its marks" if isinstance(question, Prove) else "it is in your own words"


def make_parallel(paper: Paper, tables: Sequence[Table], told: Collection[str], seed: str) -> Iterator[str]:
    """Change each question's table, and yield a note on any that must stay. `told` are the first's stories."""
    used = [*told, *(it.story.id for it in paper.questions if isinstance(it, Request) and it.story)]
    ids = {number: it.prove for number, it in enumerate(paper.questions, 1) if isinstance(it, Prove)}
    first = list(ids.values())
    for number, (question, table) in enumerate(zip(paper.questions, tables, strict=True), 1):
        earlier, later = [id for i, id in ids.items() if i < number], [id for i, id in ids.items() if i > number]
        if isinstance(question, Request) and (story := _other_story(question, seed, number, used)):
            _retell(question, table, story)
            used.append(story)
        elif isinstance(question, Prove) and (
            id := _other_proof(question, earlier, first + earlier, later, Dice(seed, number))
        ):
            table["prove"] = ids[number] = id
        else:
            yield f"Question {number} is the same as in the original, as {_why_kept(question)}. Change it by hand."
