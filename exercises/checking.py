"""A checked derivation as a Document, for the terminal, a notebook or the page."""

from derive.checker import Formula, Line, Report
from derive.checker.report import Sentence
from render.document import Block, Display, Document, Heading, Math, Note, Paragraph, Rich, Styled

_PROVED = {
    "definition": "✓ a definition",
    "premise": "✓ taken as a premise",
    "premises": "✓ follows from the premises",
    "wrong line": "↳ follows from a wrong line",
}
_OTHERS = {"refuted": "✗ wrong", "undecided": "? undecided", "unreadable": "? not read"}


def _rich(sentence: Sentence) -> Rich:
    return tuple(Math(part.tex) if isinstance(part, Formula) else part for part in sentence)


def verdict_in_words(line: Line) -> str:
    """With a mark, so that it does not rest on colour."""
    if line.verdict != "proved":
        return _OTHERS[line.verdict]
    return "! true, but by luck" if line.lucky else _PROVED.get(line.basis or "", "✓ proved")


def line_blocks(line: Line) -> tuple[Block, ...]:
    """The verdict, the line as it was read, and then the counterexample and the advice."""
    title = Paragraph((Styled("strong", f"Line {line.line}: {verdict_in_words(line)}"),))
    echoes: list[Block] = [Display((Math(reading.tex),)) for reading in line.readings]
    if not echoes:
        at = len(line.typed) if line.column is None else line.column - 1
        shown = line.typed[max(0, at - 60) : at], line.typed[at : at + 30]
        echoes = [Paragraph((Styled("code", ("▸" * (line.column is not None)).join(shown).strip()),))]
    said = (*([line.counterexample.said] if line.counterexample else []), *line.notes)
    return title, *echoes, *(Note(_rich(sentence)) for sentence in said)


def summary(report: Report) -> str:
    unsettled = [str(line.line) for line in report.lines if line.verdict in ("undecided", "unreadable")]
    if report.first_wrong:
        return f"The first wrong line is line {report.first_wrong}."
    if unsettled:
        return (
            f"Nothing was found wrong, but I could not judge line{'s' * (len(unsettled) > 1)} {', '.join(unsettled)}."
        )
    return "Every line is proved." if report.lines else "There is no mathematics here to check."


def show(report: Report) -> Document:
    blocks = [block for line in report.lines for block in line_blocks(line)]
    blocks.append(Heading((summary(report),), level=2))
    if report.goal:
        blocks.append(Paragraph((Styled("strong", f"Goal: {report.goal}."), " ", *_rich(report.goal_note))))
    if report.next_step:
        blocks.append(Paragraph((Styled("strong", "Hint."), " ", *_rich(report.next_step))))
    return Document("Your derivation, checked", tuple(blocks))
