"""key.json: all that marking and reprinting need, whatever the generator later becomes."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, replace
from fractions import Fraction
from math import isfinite
from pathlib import Path
from typing import Any

from derive.printing import name_of, plain
from exercises.choices import Choices
from exercises.dataset import Dataset
from exercises.errors import InputError, VerificationError, did_you_mean
from exercises.ordering import Request, settle
from exercises.paper.reading import read_paper
from exercises.paper.variants import SetQuestion, Sitting, Variant, WrittenQuestion
from exercises.question import WorkedQuestion, work
from exercises.results import Calculation, Decision, WorkedPart
from exercises.sample import Sample
from exercises.stories import read_story
from exercises.tables import Student

FORMAT = 1
Record = dict[str, Any]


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
        parts = [
            {"id": question.id, "number": it.number, "marks": it.marks, "answers": [], "working": []}
            for it in question.parts
        ]
        return {"model": None, "data": {}, "parts": parts}
    dataset = question.study.sample.dataset
    parts = [_part(part) for part in question.parts]
    return {"model": dataset.model, "data": dataset.data, "choices": question.study.choices.made, "parts": parts}


def record(variant: Variant) -> Record:
    student = variant.student
    questions = [_question(question) for question in variant.questions]
    return {"id": student.id, "name": student.name, "code": variant.code, "questions": questions}


def key_text(sitting: Sitting, records: Iterable[str]) -> Iterator[str]:
    """The file in pieces, a variant to a line, from each variant's JSON."""
    settled = {number: {"given": plan.given, "story": asdict(plan.story)} for number, plan in sitting.plans.items()}
    head = {
        "format": FORMAT,
        "seed": sitting.seed,
        "named": sitting.named,
        "name": sitting.paper.name,
        "paper": sitting.paper.table,
        "settled": settled,
    }
    yield json.dumps(head)[:-1] + ', "variants": [\n'
    for i, text in enumerate(records):
        yield ",\n" * bool(i) + text
    yield "\n]}\n"


def key_path(folder: Path) -> Path:
    """The key of a build, from its folder, its staff folder or the file itself."""
    for path in (folder / "staff" / "key.json", folder / "key.json", folder):
        if path.is_file():
            return path
    raise InputError(f"{folder} holds no staff/key.json. Give the folder that betahat build wrote.")


def read_key(folder: Path) -> Record:
    path = key_path(folder)
    try:
        key: Record = json.loads(path.read_bytes())
        version, _, _ = key["format"], key["seed"], key["variants"][0]["questions"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(
            f"{path} is not a key that betahat wrote, or it has been damaged. Restore it from a copy."
        ) from None
    if version != FORMAT:
        raise InputError(f"{path} has format {version}, and this betahat reads format {FORMAT}. Upgrade betahat.")
    return key


def find_variant(key: Record, id: str) -> Record:
    variants: dict[str, Record] = {variant["id"]: variant for variant in key["variants"]}
    if id not in variants:
        raise InputError(f'The key has no student "{id}". {did_you_mean(id, variants)}')
    return variants[id]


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
    def values(question: Record) -> dict[str, float]:
        return {answer["field"]: answer["value"] for part in question["parts"] for answer in part["answers"]}

    then, now = values(stored), values(_question(worked))
    for field in then.keys() | now.keys():
        if field not in then or field not in now or abs(then[field] - now[field]) > 1e-9 * abs(then[field]):
            raise VerificationError(f"Answer {field} no longer comes out as the key has it.")
