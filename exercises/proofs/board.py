"""A proof's lines, reasons and assumptions as blocks of a document."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from derive.formulas import multiple, origin, simple, symbols
from derive.formulas.matrix import first
from derive.formulas.multiple import X
from derive.models import Assumption
from derive.notation import Notation
from derive.printing import LATEX, Printer, latex
from derive.proof import (
    Argument,
    Chain,
    Claim,
    Deduction,
    Meaning,
    Phrase,
    Proof,
    Prose,
    Reason,
    Step,
    Theorem,
    Witness,
)
from derive.structure import rows_of, subterms
from derive.term import Eq, Op, Quantity, Term
from render import document
from render.document import Block, Line, Link, Math, Paragraph, Rich, Styled

_ORDER = ("model", "design", "setting", "mean", "variance", "correlation", "normality")
# Symbols that a student knows without being told. Courses differ over the letters for C and H.
_FAMILIAR = {entry.name for page in (simple, multiple, origin) for entry in symbols(page).values()} - {"C", "H"}
LEADER = "\u00a0\u00a0…\u00a0"  # so that a line's number is not read as a factor
Edit = Callable[[Step, Line], Line]
_LETTER = re.compile(r"(?<![\w'’])([ijknptxFQX])(?=th\b|(?![\w'’]))")


def joined(items: Iterable[Rich], between: str = ", ", last: str | None = None) -> Rich:
    found = list(items)
    joints = [*[between] * (len(found) - 2), last or between][: len(found) - 1]
    return tuple(
        inline for item, joint in zip(found, [*joints, ""], strict=False) for inline in (*item, joint) if inline
    )


def worded(words: str) -> Rich:
    """With each lone letter, such as n, set as mathematics."""
    parts = enumerate(_LETTER.split(words))
    return tuple(Math(X.tex if part == "X" else part) if at % 2 else part for at, part in parts if part)


def _unfamiliar(node: Term) -> Iterator[Quantity]:
    """The symbols in it that need a definition, each followed by those that its own definition needs."""
    for part in subterms(node):
        if isinstance(part, Quantity) and not isinstance(part, Witness) and part.name not in _FAMILIAR:
            yield from (part, *_unfamiliar(part.definition))


def _place(assumption: Assumption) -> tuple[bool, int]:
    """The sample comes before a new observation, and the model of each before its errors."""
    return any(0 in rows_of(fact) for fact in assumption.facts), _ORDER.index(assumption.about)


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

    def stated(self, node: Term) -> Math:
        """Two running indices stand for different rows."""
        apart = {"i", "j"} <= set(rows_of(node))
        return Math(latex(node, self.notation) + r"\quad (i \ne j)" * apart)

    def listed(self, nodes: Iterable[Term]) -> Rich:
        return joined(((self.stated(node),) for node in nodes), last=" and ")

    def words(self, text: Prose) -> Rich:
        text = text.prose if isinstance(text, Phrase) else text
        parts = (text,) if isinstance(text, str) else text
        return joined((worded(part) if isinstance(part, str) else (self.math(part),) for part in parts), "")

    def prose(self, text: Prose) -> Paragraph:
        return Paragraph(self.words(text))

    @cached_property
    def labels(self) -> dict[Step, int]:
        """For the lines that this proof cites, and in a book for those that later proofs do."""
        proof = self.proof
        cited = {reason.steps[-1] for reason in proof.reasons if isinstance(reason, Chain)}
        cited |= {proof.leading_to(lemma)[-1] for lemma in proof.lemmas if self.numbers}
        steps = [step for step in proof.steps if self.number_all or step in cited]
        return {step: number for number, step in enumerate(steps, 1)}

    def source(self, claim: Claim) -> Rich:
        """A lemma is not in its result's claim, so it is cited by its line."""
        proof = claim.proof
        link = Link(proof.id, f"Result {self.numbers[proof]}")
        if claim.relation in proof.claims:
            return (link,)
        label = replace(self, proof=proof).labels[proof.leading_to(claim.relation)[-1]]
        return link, f", line\u00a0({label})"

    def citation(self, reason: Reason, step: Step) -> Rich:
        if not isinstance(reason, Claim):
            return self.words(reason.words) if isinstance(reason, Assumption | Argument) else ()
        is_copied, title = reason.relation == step.relation, reason.proof.title
        if reason.proof in self.numbers:
            return self.source(reason) if is_copied else (self.stated(reason.relation), " (", *self.source(reason), ")")
        return worded(title[0].lower() + title[1:]) if is_copied else (self.stated(reason.relation),)

    def reason(self, step: Step) -> Rich:
        """The algebra or the theorem first, then the definitions together, then the rest."""
        defined = [reason for reason in step.reasons if isinstance(reason, Quantity)]
        definitions = ("definitions of " if defined[1:] else "definition of ", *self.listed(defined)) if defined else ()
        algebra = [
            self.words(r if isinstance(r, str) else r.words) for r in step.reasons if isinstance(r, str | Theorem)
        ]
        above = sorted(self.labels[reason.steps[-1]] for reason in step.reasons if isinstance(reason, Chain))
        lines = ("by ", *joined(((f"({label})",) for label in above), last=" and ")) if above else ()
        cited = [self.citation(reason, step) for reason in step.reasons]
        return joined(filter(None, [*algebra, definitions, lines, *cited]), "; ")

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
            line = edit(step, Line(self.written(step, relation, whole), reason=self.reason(step)))
            label = (LEADER, Styled("strong", f"({self.labels[step]})")) if step in self.labels else ()
            lines.append(replace(line, after=label))
        yield document.Chain(left, tuple(lines))

    def working(self, edit: Edit, shown: Mapping[Step, Op] | None = None, prose: bool = True) -> Iterator[Block]:
        """All but the preamble. `edit` has the last word on each line, and `shown` replaces what steps say."""
        for at, part in enumerate(self.proof.body):
            if isinstance(part, Chain):
                yield from self.chain(part.steps, edit, shown or {})
            elif at and prose:
                yield self.prose(part)

    def preamble(self, scene: bool = True) -> Iterator[Block]:
        if scene and self.proof.scene:
            yield self.prose(self.proof.scene)
        if not isinstance(opening := self.proof.body[0], Chain):
            yield self.prose(opening)

    def definitions(self) -> tuple[Math, ...]:
        """Those that are cited, and those of any other symbol that needs introducing."""
        cited = [reason for reason in self.proof.reasons if isinstance(reason, Quantity)]
        written = [*(step.relation for step in self.proof.steps), *(quantity.definition for quantity in cited)]
        new = [quantity for node in written for quantity in _unfamiliar(node)]
        once = {quantity.name: quantity.at("i") if quantity.index == "j" else quantity for quantity in new + cited}
        return tuple(self.math(Eq(quantity, quantity.definition)) for quantity in once.values())

    def facts(self, assumption: Assumption) -> Rich:
        """Nothing if they need the vector that picks out the intercept, and the proof never shows it."""
        if not any(first in subterms(fact) for fact in assumption.facts):
            return self.listed(assumption.facts)
        if not any(first in subterms(step.relation) for step in self.proof.steps):
            return ()
        return *self.listed(assumption.facts), ", where ", self.math(first), " has 1 in its first place and 0 elsewhere"

    def assumptions(self) -> list[Assumption]:
        """Those about the model, wherever they came in, and any others that this proof cites itself."""
        assumed = (each for each in self.proof.assumptions if not isinstance(each, Meaning | Deduction))
        return sorted((each for each in assumed if each.about != "setting" or each in self.proof.reasons), key=_place)

    def deductions(self) -> list[Deduction]:
        return [reason for reason in self.proof.reasons if isinstance(reason, Deduction)]
