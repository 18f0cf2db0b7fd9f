"""A student's version as plain data, and the same version worked again from that."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from math import isfinite

from derive.printing import name_of, plain
from exercises.errors import VerificationError
from exercises.fitting.dataset import Dataset
from exercises.key.file import Record
from exercises.key.scheme import scheme
from exercises.paper.ordering import Request, settle
from exercises.paper.question import WorkedQuestion, work
from exercises.paper.reading import read_paper
from exercises.paper.variants import SetQuestion, Sitting, Variant, WrittenQuestion
from exercises.stories import read_story
from exercises.tables import Student
from exercises.working.choices import Choices
from exercises.working.results import Calculation, Decision, WorkedPart
from exercises.working.sample import Sample


def _finite(value: float) -> float | None:
    return value if isfinite(value) else None


def _answer(answer: Calculation | Decision) -> Record:
    if isinstance(answer, Decision):
        value = int(answer.beyond)
        return {"field": answer.field, "quantity": "decision", "value": value, "low": value, "high": value}
    low, high = map(_finite, answer.accepted)
    return {
        "field": answer.field,
        "quantity": name_of(answer.quantity),
        "value": float(answer.value),
        "low": low,
        "high": high,
    }


def _part(part: WorkedPart) -> Record:
    lines = [item for item in part.items if isinstance(item, Calculation) and item.numbers is not None]
    return {
        "id": part.id,
        "number": part.number,
        "marks": part.marks,
        "answers": [_answer(answer) for answer in part.answers],
        "working": [{"calculator": plain(line.numbers), "printed": line.result.text} for line in lines if line.numbers],
    }


def _question(question: SetQuestion) -> Record:
    if isinstance(question, WrittenQuestion):
        parts: list[Record] = [
            {"id": question.id, "number": it.number, "marks": it.marks, "answers": [], "working": []}
            for it in question.parts
        ]
        return {"model": None, "data": {}, "parts": parts, "steps": []}
    dataset = question.study.sample.dataset
    parts = [_part(part) for part in question.parts]
    drawn = {"model": dataset.model, "data": dataset.data, "choices": question.study.choices.made}
    return {**drawn, "parts": parts, **scheme(question)}


def record(variant: Variant) -> Record:
    student = variant.student
    questions = [_question(question) for question in variant.questions]
    return {"id": student.id, "name": student.name, "code": variant.code, "questions": questions}


def recall(key: Record, stored: Record, mistaken: Mapping[int, Mapping[str, Fraction]] | None = None) -> Variant:
    """A stored variant worked again from its own data. `mistaken` has a student's wrong values, by question."""
    sitting, worked = Sitting(read_paper(key["paper"], key["name"]), key["seed"], key["named"]), {}
    for number, (request, question) in enumerate(zip(sitting.paper.questions, stored["questions"], strict=True), 1):
        if isinstance(request, Request):
            settled = key["settled"][str(number)]
            dataset = Dataset(question["model"], {name: tuple(cells) for name, cells in question["data"].items()})
            story = read_story(settled["story"], "key.json")
            plan = replace(
                settle(replace(request, dataset=dataset, story=story), number, key["seed"]), given=settled["given"]
            )
            choices, wrong = Choices(made=dict(question["choices"])), (mistaken or {}).get(number)
            worked[number] = work(plan, sitting.paper.course, Sample(dataset, story, fixed=True), choices, wrong)
            if not wrong:
                _confirm(worked[number], question)
    return sitting.assemble(Student(stored["id"], stored["name"]), worked)


def _confirm(worked: WorkedQuestion, stored: Record) -> None:
    def values(parts: Iterable[Record]) -> dict[str, float]:
        return {answer["field"]: answer["value"] for part in parts for answer in part["answers"]}

    then, now = values(stored["parts"]), values(map(_part, worked.parts))
    for field in then.keys() | now.keys():
        if field not in then or field not in now or abs(then[field] - now[field]) > 1e-9 * abs(then[field]):
            raise VerificationError(f"Answer {field} no longer comes out as the key has it.")
