"""A paper under a seed, and each student's version of it."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from typing import TypeAlias

from exercises.errors import InputError
from exercises.paper.ordering import Plan, Request, settle
from exercises.paper.own_words import own_part
from exercises.paper.question import WorkedQuestion, draw
from exercises.paper.reading import Paper
from exercises.paper.schema import OwnWords, Prove
from exercises.tables import Student
from render import document as doc


@dataclass(frozen=True)
class WrittenQuestion:
    """A proof, or the lecturer's own words: it has no data, and a person marks it."""

    number: int
    id: str
    parts: tuple[doc.Part, ...]

    @property
    def marks(self) -> int:
        return sum(part.marks or 0 for part in self.parts)

    def block(self) -> doc.Question:
        return doc.Question((f"Question {self.number}",), self.marks, self.parts)


SetQuestion: TypeAlias = WorkedQuestion | WrittenQuestion


@dataclass(frozen=True)
class Variant:
    paper: Paper
    student: Student
    code: str  # pairs a sheet with its memo; it changes with their content, and tells nothing of the seed
    questions: tuple[SetQuestion, ...]
    named: bool

    @property
    def marks(self) -> int:
        return sum(question.marks for question in self.questions)


@dataclass(frozen=True)
class Sitting:
    paper: Paper
    seed: str
    named: bool = False  # its students come from a class list, and are not just versions 1, 2, 3

    @cached_property
    def plans(self) -> dict[int, Plan]:
        requests = {i: it for i, it in enumerate(self.paper.questions, 1) if isinstance(it, Request)}
        told, plans = [request.story.id for request in requests.values() if request.story], {}
        for number, request in requests.items():
            plans[number] = settle(request, number, self.seed, told)
            told.append(plans[number].story.id)
        return plans

    @cached_property
    def patterns(self) -> dict[int, WorkedQuestion]:
        """A version that is nobody's, whose marks and fields everybody's must have."""
        return {number: draw(plan, self.paper.course, "") for number, plan in self.plans.items()}

    def variant(self, student: Student) -> Variant:
        worked = {i: draw(plan, self.paper.course, student.id, self.patterns[i]) for i, plan in self.plans.items()}
        return self.assemble(student, worked)

    def assemble(self, student: Student, worked: dict[int, WorkedQuestion]) -> Variant:
        questions = tuple(worked.get(i) or self._written(i, student) for i in range(1, len(self.paper.questions) + 1))
        data = [question.study.sample.dataset.data for question in worked.values()]
        content = json.dumps([self.seed, student.id, self.paper.table["question"], data], sort_keys=True)
        code = sha256(content.encode()).hexdigest()[:6].upper()
        return Variant(self.paper, student, code, questions, self.named)

    def _written(self, number: int, student: Student) -> WrittenQuestion:
        question = self.paper.questions[number - 1]
        if isinstance(question, OwnWords):
            id, parts = "own-words", [own_part(question)]
        else:
            assert isinstance(question, Prove)
            id, parts = question.prove, list(self._proof(question, number, student))
        numbered = tuple(replace(part, number=f"{number}.{i}") for i, part in enumerate(parts, 1))
        return WrittenQuestion(number, id, numbered)

    def _proof(self, question: Prove, number: int, student: Student) -> tuple[doc.Part, ...]:
        from exercises.proofs import set_proof  # only a paper with a proof pays for importing the prover

        later = [it.prove for it in self.paper.questions[number:] if isinstance(it, Prove)]
        seed = f"{self.seed}\n{number}\n{question.redraw}\n{student.id}"
        try:
            return set_proof(question.prove, question.way, seed, self.paper.course.spelling, later)
        except InputError as error:
            raise InputError(f"{self.paper.name}, question {number}: {error}") from None
