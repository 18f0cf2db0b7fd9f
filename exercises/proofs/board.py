"""A proof's lines, reasons and assumptions as blocks of a document."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from derive.models import Assumption
from derive.notation import Notation
from derive.printing import LATEX, Printer, latex
from derive.proof import Chain, Claim, Proof, Prose, Reason, Step
from derive.term import Eq, Op, Quantity, Term
from render import document
from render.document import Block, Line, Link, Math, Paragraph, Rich

Edit = Callable[[Step, Line], Line]


def joined(items: Iterable[Rich], between: str = ", ", last: str | None = None) -> Rich:
    found = list(items)
    joints = [*[between] * (len(found) - 2), last or between][: len(found) - 1]
    return tuple(
        inline for item, joint in zip(found, [*joints, ""], strict=False) for inline in (*item, joint) if inline
    )


def sentence(words: str) -> str:
    return words[0].upper() + words[1:]


@dataclass(frozen=True)
class Board:
    proof: Proof
    notation: Notation
    numbers: Mapping[Proof, int] = field(default_factory=dict)  # of the results in the same document
    number_all: bool = False  # and not only the lines that are cited

    def math(self, node: Term) -> Math:
        return Math(latex(node, self.notation))

    def listed(self, nodes: Iterable[Term]) -> Rich:
        return joined(((self.math(node),) for node in nodes), last=" and ")

    def prose(self, text: Prose) -> Paragraph:
        parts = (text,) if isinstance(text, str) else text
        return Paragraph(tuple(part if isinstance(part, str) else self.math(part) for part in parts))

    @cached_property
    def labels(self) -> dict[Step, int]:
        cited = {reason.steps[-1] for reason in self.proof.reasons if isinstance(reason, Chain)}
        steps = [step for step in self.proof.steps if self.number_all or step in cited]
        return {step: number for number, step in enumerate(steps, 1)}

    def link(self, proof: Proof) -> Link:
        return Link(proof.id, f"Result {self.numbers[proof]}")

    def one_reason(self, reason: Reason) -> Rich:
        if isinstance(reason, Claim):
            source = (" (", self.link(reason.proof), ")") if reason.proof in self.numbers else ()
            return (self.math(reason.relation), *source)
        if isinstance(reason, Chain):
            return (f"by ({self.labels[reason.steps[-1]]})",)
        return () if isinstance(reason, Quantity) else (reason if isinstance(reason, str) else reason.words,)

    def reason(self, step: Step) -> Rich:
        """The algebra first, then the definitions together, then the rest."""
        defined = [reason for reason in step.reasons if isinstance(reason, Quantity)]
        definitions = ("definitions of " if defined[1:] else "definition of ", *self.listed(defined)) if defined else ()
        algebra = [(reason,) for reason in step.reasons if isinstance(reason, str)]
        cited = [self.one_reason(reason) for reason in step.reasons if not isinstance(reason, str)]
        return joined(filter(None, [*algebra, definitions, *cited]), "; ")

    def written(self, step: Step, relation: Op | None = None, whole: bool = False) -> Math:
        """The step as a line: from its relation on, unless it is written whole."""
        relation = relation or step.relation
        if whole:
            return Math((r"\Rightarrow " if step.premise else "") + latex(relation, self.notation))
        return Math(f"{Printer(LATEX, self.notation).relation(relation.op)} {latex(relation.args[1], self.notation)}")

    def chain(self, steps: Sequence[Step], edit: Edit, shown: Mapping[Step, Op]) -> Iterator[document.Chain]:
        """A calculation is aligned after its left side. Equations drawn one from another are written whole."""
        lines: list[Line] = []
        left: Math | None = None
        for step, after in zip(steps, [*steps[1:], None], strict=True):
            relation = shown.get(step, step.relation)
            opens = (
                not step.continues and not step.premise and len(relation.args) == 2 and not (after and after.premise)
            )
            whole = not step.continues and not opens
            if lines and not step.continues and (opens or left):
                yield document.Chain(left, tuple(lines))
                lines, left = [], None
            left = self.math(relation.args[0]) if opens else left
            label = (f"({self.labels[step]})",) if step in self.labels else ()
            lines.append(edit(step, Line(self.written(step, relation, whole), label, self.reason(step))))
        yield document.Chain(left, tuple(lines))

    def working(self, edit: Edit, shown: Mapping[Step, Op] | None = None, prose: bool = True) -> Iterator[Block]:
        """All but the preamble. `edit` has the last word on each line, and `shown` replaces what steps say."""
        for at, part in enumerate(self.proof.body):
            if isinstance(part, Chain):
                yield from self.chain(part.steps, edit, shown or {})
            elif at and prose:
                yield self.prose(part)

    def preamble(self) -> Iterator[Block]:
        if not isinstance(first := self.proof.body[0], Chain):
            yield self.prose(first)

    def definitions(self) -> tuple[Math, ...]:
        cited = (reason for reason in self.proof.reasons if isinstance(reason, Quantity))
        return tuple(dict.fromkeys(self.math(Eq(quantity, quantity.definition)) for quantity in cited))

    def assumption(self, assumption: Assumption) -> Rich:
        return (f"{sentence(assumption.words)}: ", *self.listed(assumption.facts), ".")

    def assumptions(self) -> list[Assumption]:
        """Those about the model, wherever they came in, and any others that this proof cites itself."""
        return [a for a in self.proof.assumptions if a.about != "setting" or a in self.proof.reasons]
