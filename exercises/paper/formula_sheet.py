"""The formulas that a paper's calculations rest on, less those that it asks students to derive."""

from collections.abc import Iterator
from types import ModuleType

from derive import formulas
from derive.printing import latex
from derive.term import Eq, Quantity, Term
from exercises.paper.schema import Prove
from exercises.paper.variants import Variant
from exercises.question import WorkedQuestion
from exercises.results import Calculation
from exercises.routes import routes
from render import document as doc

_TOO_PLAIN = {"xbar", "ybar", "dfR", "dfE", "dfT", "s", "MSR", "e", "t_b0", "t_b1"}


def formula_sheet(variant: Variant) -> tuple[doc.Block, ...]:
    derived: set[str] = set()
    for asked in variant.paper.questions:
        if isinstance(asked, Prove):
            from exercises.proofs import gives_away

            derived |= gives_away(asked.prove)
    groups: dict[str, dict[str, None]] = {}
    for question in variant.questions:
        if isinstance(question, WorkedQuestion):
            title = "One predictor" if question.study.fit.k == 1 else "Several predictors"
            for quantity, formula in _used(question):
                if quantity.name not in derived | _TOO_PLAIN:
                    groups.setdefault(title, {})[latex(Eq(quantity, formula), variant.paper.course.spelling)] = None
    blocks = [
        block
        for title, lines in groups.items()
        for block in (doc.Heading((title,), 2), doc.Display(tuple(map(doc.Math, lines))))
    ]
    return (doc.Heading(("Formula sheet",)), *blocks) if blocks else ()


def _used(question: WorkedQuestion) -> Iterator[tuple[Quantity, Term]]:
    """Each of the book's quantities that is worked, by the book's own formula: never one made for these data."""
    book: tuple[ModuleType, ...] = question.study.book
    for step in (item for part in question.parts for item in part.items if isinstance(item, Calculation)):
        quantity = formulas.symbols(*book).get(getattr(step.quantity, "name", ""))
        if isinstance(quantity, Quantity) and step.formula is not None:
            at_point = getattr(step.quantity, "index", None) == 0
            quantity = quantity.at(0) if at_point else quantity
            known = routes(quantity, book, question.study.course.spelling.shortcut)
            yield quantity, step.formula if step.formula in known else known[0]
