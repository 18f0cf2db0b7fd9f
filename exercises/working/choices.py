"""What chance settled for a question, kept so that it can be printed again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from exercises.dice import Dice

T = TypeVar("T")


@dataclass(frozen=True)
class Choices:
    """Each choice has its own dice, so that one more changes no other. What is chosen must suit JSON."""

    paper_seed: tuple[str | int, ...] = ()
    student_seed: tuple[str | int, ...] = ()
    made: dict[str, Any] = field(default_factory=dict)

    def for_paper(self, name: str, options: Sequence[T]) -> T:
        """The same for every student: whatever bears on marks or labour."""
        return self._once(name, self.paper_seed, lambda dice: dice.choice(options))

    def for_student(self, name: str, options: Sequence[T]) -> T:
        return self.drawn(name, lambda dice: dice.choice(options))

    def drawn(self, name: str, make: Callable[[Dice], T]) -> T:
        """Anything else that differs between students, such as a shuffle or a second dataset."""
        return self._once(name, self.student_seed, make)

    def _once(self, name: str, seed: tuple[str | int, ...], make: Callable[[Dice], T]) -> T:
        if name not in self.made:
            self.made[name] = make(Dice(*seed, name))
        choice: T = self.made[name]
        return choice
