"""Every reading of a line, found by building it again for each way of answering the questions that it raises."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeAlias, TypeVar

Question: TypeAlias = tuple[object, ...]  # its kind, then what it is about: the same text is always read the same way
T = TypeVar("T")


@dataclass
class Choices:
    answers: dict[Question, int]
    asked: dict[Question, int] = field(default_factory=dict)

    def __call__(self, question: Question, *options: T) -> T:
        """The first option is the usual one."""
        self.asked.setdefault(question, len(options))
        return options[self.answers.get(question, 0)]

    def departs(self, kind: str) -> bool:
        return any(answer and question[0] == kind for question, answer in self.answers.items())


def every(build: Callable[[Choices], T]) -> Iterator[tuple[Choices, T]]:
    pending: list[dict[Question, int]] = [{}]
    for answers in pending:
        choose = Choices(answers)
        yield choose, build(choose)
        settled = dict(answers)
        for question, count in choose.asked.items():
            if question not in answers:
                pending += [settled | {question: answer} for answer in range(1, count)]
                settled[question] = 0
