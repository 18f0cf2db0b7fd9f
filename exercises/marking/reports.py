"""What comes of marking: the gradebook, each student's feedback, and the class summary."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from statistics import mean, median

from exercises.arithmetic.rounding import rounded
from exercises.marking.question import VERDICTS, Mark
from exercises.marking.scripts import MarkedPart, Script
from exercises.tables import Student, write_csv
from render import document as doc
from render.plot import Bars, Label, Plot, Points

COMMONEST = 10
_BAND = 10  # per cent to a bar


def _number(marks: float) -> str:
    return f"{marks:g}"


def _share(part: float, whole: int) -> Fraction:
    return Fraction(str(part)) / whole


def _percent(share: Fraction) -> str:
    return rounded(100 * share, 0).text + "%"


def _cells(*texts: object) -> tuple[doc.Rich, ...]:
    return tuple(text if isinstance(text, tuple) else (str(text),) for text in texts)


def gradebook(students: Iterable[Student], scripts: Sequence[Script], numbers: Sequence[str]) -> bytes:
    """A row for everyone in the key. A percentage is given only once the whole script is marked."""
    marked = {script.student.id: script for script in scripts if not script.is_empty}
    rows = [["id", "name", "total", "out of", "still to mark", "percent", *(f"part {it}" for it in numbers)]]
    for student in students:
        cells = [""] * (4 + len(numbers))
        if script := marked.get(student.id):
            is_whole = script.out_of and not script.for_marker
            percent = rounded(100 * _share(script.total, script.out_of), 1).text if is_whole else ""
            parts = [_number(part.total) if part.out_of else "" for part in script.parts]
            cells = [_number(script.total), str(script.out_of), str(script.for_marker), percent, *parts]
        rows.append([student.id, student.name, *cells])
    return write_csv(rows)


def label(mark: Mark) -> doc.Rich:
    return ("Decision on ", doc.Math(mark.label)) if mark.choices else (doc.Math(mark.label),)


def _label_in(part: MarkedPart, mark: Mark) -> doc.Rich:
    """Answers that the memo calls alike, as it does two t ratios, are told apart by their columns."""
    is_shared = sum(label(other) == label(mark) for other in part.answers) > 1
    return label(mark) + (f" ({mark.field.removeprefix(part.number + '.')})",) * is_shared


def _signed(text: str) -> str:
    return "−" + text[1:] if text.startswith("-") else text


def _advice(mark: Mark) -> doc.Rich:
    method: doc.Rich = (" Use ", doc.Math(f"{mark.label} = {mark.formula}"), ".")
    return (mark.advice,) * bool(mark.advice) + (method if mark.formula and not mark.marks else ())


def _verdict(mark: Mark) -> str:
    return mark.verdict if mark.readable else "not read"


def _rows(part: MarkedPart) -> Iterator[tuple[doc.Rich, ...]]:
    rows = [
        _cells(
            _label_in(part, it), _signed(it.typed[:30]), _signed(it.expected), _verdict(it), f"{it.marks}/{it.out_of}"
        )
        for it in part.answers
    ]
    if part.in_words:
        marks = f"{'?' if part.awarded is None else _number(part.awarded)}/{part.in_words}"
        rows.append(_cells("Words and working", (), (), "not yet marked" if part.for_marker else (), marks))
    return (((doc.Styled("strong", part.number),) * (i == 0), *row) for i, row in enumerate(rows))


def _question(number: str, parts: Sequence[MarkedPart]) -> doc.Question:
    head = _cells("Part", (), "Your answer", "Memo", "Verdict", "Marks")
    table = doc.Table(head, tuple(row for part in parts for row in _rows(part)), "llrrlr")
    advice = tuple(
        (doc.Styled("strong", part.number), " ", *_label_in(part, mark), ": ", *words)
        for part in parts
        for mark in part.answers
        if (words := _advice(mark))
    )
    return doc.Question((f"Question {number}",), None, (table, doc.Bullets(advice)) if advice else (table,))


def feedback(title: str, script: Script) -> doc.Document:
    waiting = f", with {script.for_marker} more still to be marked" * bool(script.for_marker)
    details = {
        "Name": script.student.name,
        "Id": script.student.id,
        "Marks": f"{_number(script.total)} out of {script.out_of}{waiting}",
    }
    by_question = groupby(script.parts, lambda part: part.number.partition(".")[0])
    questions = (_question(number, list(parts)) for number, parts in by_question)
    shown = tuple((name, text) for name, text in details.items() if text)
    return doc.Document(title, tuple(questions), "Feedback", shown, code=script.code)


def _success(parts: Sequence[MarkedPart]) -> Fraction | None:
    out_of = sum(part.out_of for part in parts)
    return _share(sum(part.total for part in parts), out_of) if out_of else None


def _parts_table(by_part: Sequence[Sequence[MarkedPart]]) -> doc.Table:
    rows = []
    for parts in by_part:
        verdicts = Counter(answer.verdict for part in parts for answer in part.answers)
        shares = [_percent(Fraction(verdicts[it], verdicts.total())) if verdicts else "" for it in VERDICTS]
        success = "unmarked" if (share := _success(parts)) is None else _percent(share)
        rows.append(_cells(parts[0].number, parts[0].id, success, *shares))
    caption = ("Each part's share of the marks so far given, and the verdicts on its answers",)
    return doc.Table(_cells("Part", "Type", "Success", *VERDICTS), tuple(rows), "llrrrrrr", caption=caption)


def _slips_table(scripts: Sequence[Script]) -> doc.Block:
    made = [{slip for answer in script.answers for slip in answer.slips} for script in scripts]
    counts = Counter(slip for slips in made for slip in sorted(slips))
    rows = [_cells(id, cause, count) for (id, cause), count in counts.most_common(COMMONEST)]
    if not rows:
        return doc.Paragraph(("No answer matched a known slip.",))
    return doc.Table(_cells("Slip", "Cause", "Students"), tuple(rows), "llr")


def _plots(shares: Sequence[Fraction], by_part: Sequence[Sequence[MarkedPart]]) -> Iterator[Plot]:
    bands = Counter(min(int(100 * share), 99) // _BAND for share in shares)
    bars = Bars(tuple(((band + 0.5) * _BAND, bands[band]) for band in range(100 // _BAND)))
    yield Plot((bars,), "Mark (%)", "Students", "A histogram of the students' marks.")
    rates = [(parts[0].number, share) for parts in by_part if (share := _success(parts)) is not None]
    labels = [Label((i, float(100 * share)), number) for i, (number, share) in enumerate(rates, 1)]
    dots = Points(tuple(label.point for label in labels))
    yield Plot((dots, *labels), "Parts, in order", "Success (%)", "Each part's success rate.")


def summary(title: str, scripts: Sequence[Script], notes: Sequence[str]) -> doc.Document:
    sat = [script for script in scripts if not script.is_empty]
    details, blocks = [("Scripts", str(len(sat)))], list[doc.Block]()
    if shares := [_share(script.total, script.out_of) for script in sat if script.out_of]:
        figures = {"Mean": mean(shares), "Median": median(shares), "Lowest": min(shares), "Highest": max(shares)}
        details += [(name, _percent(share)) for name, share in figures.items()]
        if any(script.for_marker for script in sat):
            blocks.append(doc.Paragraph(("These percentages are of the marks so far given, and will change.",)))
        by_part = list(zip(*(script.parts for script in sat), strict=True))
        blocks += [_parts_table(by_part), *(doc.Figure((plot,), 1) for plot in _plots(shares, by_part))]
        blocks += [doc.Heading(("Commonest slips",)), _slips_table(sat)]
    if notes:
        blocks += [doc.Heading(("For the marker",)), doc.Bullets(tuple((note,) for note in notes))]
    return doc.Document(title, tuple(blocks), "Class summary", tuple(details))
