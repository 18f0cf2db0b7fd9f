"""A worked question as the blocks of a Document, with the memo's share inside Answer blocks."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import groupby

from derive.printing import name_of
from derive.term import Abs, Num, Op, Term, op
from exercises.arithmetic.rounding import rounded
from exercises.working.results import Calculation, Decision, Item, WorkedPart
from exercises.working.steps import Cell, Draw, Exhibit, Formulas, Grid, Items, OnSheet, Printout, Value, Words
from exercises.working.study import Study
from exercises.writing.prose import listed
from exercises.writing.typesetter import Typesetter
from exercises.writing.wording import unit_of
from render import document as doc
from render.document import Block, Math, Rich


def part_blocks(part: WorkedPart, setter: Typesetter) -> tuple[Block, ...]:
    """All that the sheet says of a part, and then its Answer."""
    setter.on_sheet, lettered = True, len(setter.blanks)
    asked = [exhibit(item.exhibit, setter) for item in part.items if isinstance(item, OnSheet)]
    if extra := _elsewhere(part, setter, lettered) + _givens(part, setter) + _restart(part, setter):
        if asked and isinstance(last := asked[-1], doc.Paragraph):
            asked[-1] = doc.Paragraph((*last.text, " ", *extra))
        else:
            asked.append(doc.Paragraph(extra))
    setter.on_sheet = False
    memo = tuple(block for item in part.items if not isinstance(item, OnSheet) for block in _answer(item, setter))
    return (*asked, doc.Answer(memo)) if memo else tuple(asked)


def _elsewhere(part: WorkedPart, setter: Typesetter, lettered: int) -> Rich:
    """Which other parts find the blanks that this one has just printed."""
    letters: dict[str, list[Rich]] = {}
    for name, letter in list(setter.blanks.items())[lettered:]:
        if (number := setter.found_in.get(name, part.number)) != part.number:
            letters.setdefault(number, []).append((letter,))
    if not part.number and [number.partition(".")[2] for number in letters] == ["1"]:
        return ()  # the very next line asks for them all
    count = sum(map(len, letters.values()))
    clauses = [(*listed(group), f" in {number}") for number, group in sorted(letters.items())]
    return ("You will find entr" + ("y " if count == 1 else "ies "), *listed(clauses), ". ") if clauses else ()


def _givens(part: WorkedPart, setter: Typesetter) -> Rich:
    stated: list[Rich] = [(Math(f"{setter.tex(given)} = {setter.as_math(Value(given))}"),) for given in part.givens]
    return ("You may use ", *listed(stated), ". ") if stated else ()


def _restart(part: WorkedPart, setter: Typesetter) -> Rich:
    if (shown := part.show_that) is None:
        return ()
    return ("Your working must show that ", Math(f"{setter.tex(shown.quantity)} = {setter.tex(shown.result)}"), ".")


def _answer(item: Item, setter: Typesetter) -> Iterator[Block]:
    match item:
        case Calculation():
            yield _chain(item, setter)
            if note := _guidance(item, setter):
                yield doc.Note(note)
        case Decision():
            yield _decision(item, setter)
        case OnSheet():
            raise AssertionError("the sheet's exhibits are set first")
        case _:
            yield exhibit(item, setter)


def exhibit(step: Exhibit, setter: Typesetter) -> Block:
    match step:
        case Words(small=True):
            return doc.Note(setter.as_text(step))
        case Words():
            return doc.Paragraph(setter.as_text(step), (step.tick,) * step.marks)
        case Formulas():
            maths = [setter.words(f"${template}$", step.names)[0] for template in step.templates]
            return doc.Display(tuple(math for math in maths if isinstance(math, Math)), (step.tick,) * step.marks)
        case Items():
            return doc.Bullets(tuple(map(setter.as_text, step.items)), step.numbered)
        case Grid():
            return _table(step, setter)
        case Printout():
            return doc.Listing("\n".join(line for section in step.sections for line in _printed(section, setter)))
        case Draw():
            return doc.Figure(tuple(step.plots), step.columns, ("A",) * step.marks)


def _table(grid: Grid, setter: Typesetter) -> doc.Table:
    rows = [tuple(map(setter.as_text, row)) for row in setter.columns([*grid.rows, grid.foot], grid.head)]
    width = len(grid.head or grid.rows[0])
    align = grid.align or "l" + "r" * (width - 1)
    head, caption = tuple(map(setter.as_text, grid.head)), setter.as_text(grid.caption) if grid.caption else ()
    return doc.Table(head, tuple(rows[:-1]), align, rows[-1], caption, (grid.tick,) * grid.marks)


def _printed(section: tuple[Cell, ...] | list[Sequence[Cell]], setter: Typesetter) -> list[str]:
    def typed(cell: Cell) -> str:  # software writes a hyphen and a point, whatever the course does
        if isinstance(cell, Value):
            return setter.blank(cell) or setter.number(cell).text
        return cell.text if isinstance(cell, Num) else str(cell)

    if isinstance(section, tuple):
        return ["".join(map(typed, section))]
    rows = [list(map(typed, row)) for row in setter.columns(section)]
    first, *others = (max(len(row[j]) for row in rows) for j in range(len(rows[0])))
    return [row[0].ljust(first) + "".join(map(str.rjust, row[1:], [w + 2 for w in others])).rstrip() for row in rows]


def _unit(step: Calculation, setter: Typesetter) -> str:
    """In the singular after 1."""
    measured = (it for it in setter.study.sample.variables if it.unit == step.unit and abs(step.value) == 1)
    return next((unit_of(setter.study, step.quantity, it) for it in measured), step.unit)


def _chain(step: Calculation, setter: Typesetter) -> doc.Chain:
    """Method marks stand by the substitution, and the accuracy mark by the result."""
    left, result = setter.tex(step.quantity), setter.tex(step.result)
    stages = [setter.tex(stage) for stage in (step.formula, step.numbers) if stage is not None]
    working = "".join(f"= {stage} " for stage in dict.fromkeys(stages) if stage not in (left, result))
    unit: Rich = (_unit(step, setter),) if step.unit else ()
    if (blank := setter.blanks.get(name_of(step.quantity))) and blank not in setter.filled_in:
        setter.filled_in.add(blank)
        left = rf"\text{{{blank}}}\ \ {left}"
    if step.mistaken:
        wrong = Math(setter.as_math(step.value))
        lines = [doc.Line(Math(f"{working}= {result}"), unit, ("go on from ", wrong), step.ticks[:-1])]
    elif len(step.ticks) > 1 and working:
        lines = [doc.Line(Math(working.rstrip()), (), (), step.ticks[:-1])]
        lines.append(doc.Line(Math(f"= {result}"), unit, (), step.ticks[-1:]))
    else:
        lines = [doc.Line(Math(f"{working}= {result}"), unit, (), step.ticks)]
    return doc.Chain(Math(left), tuple(lines))


def _guidance(step: Calculation, setter: Typesetter) -> Rich:
    """The accepted range, another route, and the likeliest wrong values."""

    def number(value: float) -> str:
        return setter.digits(setter.study.course.rounding(Decimal(f"{value:.13g}")))

    note: list[doc.Inline] = []
    low, high = step.accepted
    if step.field and low != high and step.formula is not None and not step.mistaken:
        note.append(f"Accept {number(low)} to {number(high)}. ")
    if step.field and len(step.routes) > 1:
        note += ["Also full marks: ", *listed([(Math(setter.tex(route)),) for route in step.routes[1:3]], "or"), ". "]
    for cause, slips in groupby(step.slips, lambda slip: slip.cause):
        values = " or ".join(dict.fromkeys(number(slip.value) for slip in slips))
        note.append(f"If {values}, {cause}. ")
    return tuple(note)


def _decision(decision: Decision, setter: Typesetter) -> Block:
    step = decision.step
    verdict = setter.as_text(step.beyond if decision.beyond else step.within)
    comparison = Math(setter.tex(_comparison(decision, setter.study)))
    return doc.Paragraph((comparison, ", so ", *verdict), ("CA",) * step.marks)


def _comparison(decision: Decision, study: Study) -> Term:
    """Both sides rounded, with digits enough that what is printed is true."""
    step, value, limit = decision.step, decision.statistic, decision.limit
    ours, theirs = study.places(step.statistic), study.places(step.limit)
    while value != limit and max(ours, theirs) < 40 and not _keeps_order(value, limit, ours, theirs):
        ours, theirs = ours + 1, theirs + 1
    is_tabled = name_of(step.limit) in study.look_ups and study.course.tables
    sign = "<" if value < limit else ">" if value > limit else ">=" if step.tail == "lower" else "<="
    numbers = op(
        sign, rounded(value, ours), rounded(limit, study.places(step.limit) if is_tabled else theirs, is_tabled)
    )
    return Op("=", (Abs(step.statistic) if step.tail == "two" else step.statistic, numbers))


def _keeps_order(a: Fraction, b: Fraction, a_places: int, b_places: int) -> bool:
    return (rounded(a, a_places).value - rounded(b, b_places).value) * (a - b) > 0
