"""A proof as plain data: chains of small steps, each with the reasons that it may use. Nothing here checks one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from inspect import getdoc
from typing import Literal, TypeAlias

from derive.models import Assumption
from derive.printing import unicode
from derive.term import Op, Operand, Quantity, Term, op


@dataclass(frozen=True)
class Witness(Quantity):
    """Proofs know it only through what is assumed of it. Its definition is one example, for the exact evaluator."""


@dataclass(frozen=True)
class Meaning(Assumption):
    """What a symbol stands for. Its facts are the prover's way to say so, and a reader is shown only its words."""

    about: Literal["setting"] = field(default="setting", init=False)


@dataclass(frozen=True)
class Deduction(Assumption):
    """Facts that the proof argues in words. The check takes them as given, but the result does not assume them."""

    about: Literal["setting"] = field(default="setting", init=False)


@dataclass(frozen=True)
class Theorem:
    """A standard theorem, quoted for one case. What it needs is checked; the theorem itself is taken on trust."""

    words: str
    needs: tuple[Op, ...]
    gives: Op


@dataclass(frozen=True)
class Argument:
    """A reason in words that the prover cannot follow, so that its step is only tested on exact examples."""

    words: str


@dataclass(frozen=True)
class Claim:
    proof: Proof
    relation: Op


@dataclass(frozen=True, eq=False)
class Step:
    relation: Op  # what is checked
    reasons: tuple[Reason, ...]
    result: Op  # what the chain has shown so far
    continues: bool = False  # its left side is the line above, and is not written again
    premise: Op | None = None  # the line above, which an equation is drawn from


@dataclass(frozen=True, eq=False)
class Chain:
    steps: tuple[Step, ...] = ()
    start: Term | None = None

    @property
    def result(self) -> Op:
        return self.steps[-1].result

    def _then(self, name: str, right: Operand, reasons: tuple[Reason, ...]) -> Chain:
        if self.start is not None:
            return have(op(name, self.start, right), *reasons)
        left, last = self.result.args
        signs = {self.result.op, name} - {"="}
        if len(signs) > 1 or signs & {"~", "!="}:
            raise ValueError(f"{self.result.op} cannot be followed by {name}")
        result = op(signs.pop() if signs else "=", left, right)
        return Chain((*self.steps, Step(op(name, last, right), reasons, result, continues=True)))

    def eq(self, right: Operand, *by: Reason) -> Chain:
        return self._then("=", right, by)

    def le(self, right: Operand, *by: Reason) -> Chain:
        return self._then("<=", right, by)

    def ge(self, right: Operand, *by: Reason) -> Chain:
        return self._then(">=", right, by)

    def gt(self, right: Operand, *by: Reason) -> Chain:
        return self._then(">", right, by)

    def so(self, relation: Op, *by: Reason) -> Chain:
        """A whole relation, drawn from what the chain has shown."""
        return Chain((*self.steps, Step(relation, by, relation, premise=self.result)))


def calc(start: Term) -> Chain:
    return Chain(start=start)


def have(relation: Op, *by: Reason) -> Chain:
    return Chain((Step(relation, by, relation),))


def quote(theorem: Theorem, *by: Reason) -> Chain:
    return have(theorem.gives, theorem, *by)


Prose: TypeAlias = str | tuple[str | Term, ...]
Body: TypeAlias = Chain | Sequence[Chain | Prose]


def say(words: str, *terms: Term) -> Prose:
    """Prose with a Term for each {}, so that a course's notation reaches it."""
    first, *rest = words.split("{}")
    return (first, *(part for pair in zip(terms, rest, strict=True) for part in pair))


class Phrase(str):
    """The words of a reason that holds formulas: plain text to the checker, and `prose` to whatever typesets it."""

    prose: Prose


def phrase(words: str, *terms: Term) -> Phrase:
    text = Phrase(words.format(*map(unicode, terms)))
    text.prose = say(words, *terms)
    return text


@dataclass(frozen=True, order=True)
class Section:
    chapter: int
    place: int
    title: str
    scene: Prose = field(default="", compare=False)  # introduces the model and symbols that its proofs share

    def proof(
        self,
        title: str,
        *claims: Op,
        lemmas: Sequence[Op] = (),
        given: Sequence[Op] = (),
        reveals: Sequence[Quantity] = (),
        core: bool = True,
        marks: int | None = None,
        scene: Prose = "",
        task: str = "Prove the following.",
    ) -> Callable[[Callable[[], Body]], Proof]:
        """The function's name is the proof's id, and its docstring the idea. It returns the chains, with any prose."""

        def declare(write: Callable[[], Body]) -> Proof:
            body, idea = write(), " ".join((getdoc(write) or "").split())
            parts = (body,) if isinstance(body, Chain) else tuple(body)
            name = write.__name__.replace("_", "-")
            stated = claims, tuple(lemmas), tuple(given), tuple(reveals)
            return Proof(name, title, self, scene or self.scene, idea, *stated, parts, core, marks, task)

        return declare


@dataclass(frozen=True, eq=False)
class Proof:
    id: str
    title: str
    section: Section
    scene: Prose
    idea: str
    claims: tuple[Op, ...]
    lemmas: tuple[Op, ...]  # shown on the way, and cited by later proofs
    given: tuple[Op, ...]  # conditions beyond those that every proof may use
    reveals: tuple[Quantity, ...]  # whose formulas would give the claims away, though no claim names them
    body: tuple[Chain | Prose, ...]  # any prose before the first chain introduces its own symbols
    core: bool
    set_marks: int | None
    task: str  # how a paper asks for it

    def __getitem__(self, at: int) -> Claim:
        """One of the claims, or after them one of the lemmas, as a reason."""
        return Claim(self, (*self.claims, *self.lemmas)[at])

    @property
    def chapter(self) -> int:
        return self.section.chapter

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return tuple(step for part in self.body if isinstance(part, Chain) for step in part.steps)

    @property
    def marks(self) -> int:
        return self.set_marks or max(2, min(len(self.steps), 8))

    @cached_property
    def reasons(self) -> tuple[Reason, ...]:
        return tuple(dict.fromkeys(reason for step in self.steps for reason in step.reasons))

    @cached_property
    def cites(self) -> tuple[Proof, ...]:
        return tuple(dict.fromkeys(reason.proof for reason in self.reasons if isinstance(reason, Claim)))

    @cached_property
    def prerequisites(self) -> tuple[Proof, ...]:
        """All that it rests on, each after those that it needs itself."""
        return tuple(dict.fromkeys(earlier for cited in self.cites for earlier in (*cited.prerequisites, cited)))

    def leading_to(self, relation: Op) -> tuple[Step, ...]:
        """The steps of the chain that shows it, up to there; none if no chain does."""
        for chain in self.body:
            for at, step in enumerate(chain.steps if isinstance(chain, Chain) else ()):
                if step.result == relation and isinstance(chain, Chain):
                    return chain.steps[: at + 1]
        return ()

    @cached_property
    def grounds(self) -> tuple[tuple[Proof, Step], ...]:
        """Its steps, and every step of another proof that they depend on."""
        found: dict[Step, Proof] = {}

        def visit(proof: Proof, steps: Iterable[Step]) -> None:
            for step in (step for step in steps if step not in found):
                found[step] = proof
                for reason in step.reasons:
                    if isinstance(reason, Claim):
                        visit(reason.proof, reason.proof.leading_to(reason.relation))
                    elif isinstance(reason, Chain):
                        visit(proof, reason.steps)

        visit(self, self.steps)
        return tuple((proof, step) for step, proof in found.items())

    @cached_property
    def assumptions(self) -> tuple[Assumption, ...]:
        """Exactly those that are cited, here or on the way here."""
        reasons = (reason for _, step in self.grounds for reason in step.reasons)
        return tuple(dict.fromkeys(reason for reason in reasons if isinstance(reason, Assumption)))


# A Quantity stands for its definition, a Chain for its last line, and a str for algebra, described in those words.
Reason: TypeAlias = Quantity | Assumption | Claim | Chain | Theorem | Argument | str
