"""A proof's lines, reasons and assumptions as blocks of a document."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from derive.formulas import multiple, origin, simple, symbols
from derive.formulas.matrix import first, unit
from derive.formulas.multiple import X
from derive.models import Assumption, entries
from derive.notation import Notation
from derive.printing import LATEX, Printer, latex
from derive.proof import Argument, Chain, Claim, Proof, Prose, Reason, Step, Theorem, Witness
from derive.structure import rows_of, subterms
from derive.term import Eq, Op, Quantity, Term
from render import document
from render.document import Block, Line, Link, Math, Paragraph, Rich, Styled

_ORDER = ("model", "design", "mean", "variance", "correlation", "normality", "setting")
_GLOSSES = {unit: " has 1 in row i and 0 elsewhere", first: " picks out that column"}
# Symbols that a student knows without being told. Courses differ over the letters for C and H.
_FAMILIAR = {entry.name for page in (simple, multiple, origin) for entry in symbols(page).values()} - {"C", "H"}
LEADER = "\u00a0\u00a0…\u00a0"  # so that a line's number is not read as a factor
Edit = Callable[[Step, Line], Line]
_LETTER = re.compile(r"(?<![\w'’])([ijknptxFQX])(?![\w'’])")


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

    def prose(self, text: Prose) -> Paragraph:
        parts = (text,) if isinstance(text, str) else text
        return Paragraph(joined((worded(part) if isinstance(part, str) else (self.math(part),) for part in parts), ""))

    @cached_property
    def labels(self) -> dict[Step, int]:
        cited = {reason.steps[-1] for reason in self.proof.reasons if isinstance(reason, Chain)}
        steps = [step for step in self.proof.steps if self.number_all or step in cited]
        return {step: number for number, step in enumerate(steps, 1)}

    def link(self, proof: Proof) -> Link:
        return Link(proof.id, f"Result {self.numbers[proof]}")

    def citation(self, reason: Reason, step: Step) -> Rich:
        if isinstance(reason, Claim) and reason.relation == step.relation:
            return (
                (self.link(reason.proof),)
                if reason.proof in self.numbers
                else worded(reason.proof.title[0].lower() + reason.proof.title[1:])
            )
        if isinstance(reason, Claim):
            source = (" (", self.link(reason.proof), ")") if reason.proof in self.numbers else ()
            return (self.stated(reason.relation), *source)
        return worded(reason.words) if isinstance(reason, Assumption | Argument) else ()

    def reason(self, step: Step) -> Rich:
        """The algebra or the theorem first, then the definitions together, then the rest."""
        defined = [reason for reason in step.reasons if isinstance(reason, Quantity)]
        definitions = ("definitions of " if defined[1:] else "definition of ", *self.listed(defined)) if defined else ()
        algebra = [worded(r if isinstance(r, str) else r.words) for r in step.reasons if isinstance(r, str | Theorem)]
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

    def preamble(self) -> Iterator[Block]:
        if not isinstance(opening := self.proof.body[0], Chain):
            yield self.prose(opening)

    def definitions(self) -> tuple[Math, ...]:
        """Those that are cited, and those of any other symbol that needs introducing."""
        cited = [reason for reason in self.proof.reasons if isinstance(reason, Quantity)]
        used = (part for step in self.proof.steps for part in subterms(step.relation) if isinstance(part, Quantity))
        new = [part for part in used if not isinstance(part, Witness) and part.name not in _FAMILIAR]
        once = {quantity.name: quantity.at("i") if quantity.index == "j" else quantity for quantity in new + cited}
        return tuple(self.math(Eq(quantity, quantity.definition)) for quantity in once.values())

    def assumption(self, assumption: Assumption) -> Rich:
        """Of several facts, only those about symbols that the proof uses."""
        used = {part for step in self.proof.steps for part in subterms(step.relation)}
        facts = [fact for fact in assumption.facts if assumption != entries or fact.args[0] in used] or assumption.facts
        new = [symbol for symbol in _GLOSSES if any(symbol in subterms(fact) for fact in facts)]
        glosses = (inline for symbol in new for inline in (", where ", self.math(symbol), *worded(_GLOSSES[symbol])))
        return (*worded(f"{sentence(assumption.words)}: "), *self.listed(facts), *glosses, ".")

    def assumptions(self) -> list[Assumption]:
        """Those about the model, wherever they came in, and any others that this proof cites itself."""
        stated = (each for each in self.proof.assumptions if each.about != "setting" or each in self.proof.reasons)
        return sorted(stated, key=lambda each: _ORDER.index(each.about))
