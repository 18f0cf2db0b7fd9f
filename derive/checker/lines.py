"""Judge one passage of a derivation, in the state that the passages before it have left."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from derive import budget
from derive.checker.evidence import example_of
from derive.checker.findings import WORST_FIRST, Finding, finding_of
from derive.checker.judging import judge
from derive.checker.passages import Passage
from derive.checker.questions import Ground
from derive.checker.report import Formula, Line, formula, sentence
from derive.checker.slips import slip_in_words
from derive.checker.state import REMEMBERED, Shown, State, differentiating, has_free_letters, is_supposed, supposing
from derive.checker.variants import ORIGIN, names_in
from derive.notation import Notation
from derive.one_predictor import ONE_PREDICTOR
from derive.printing import LATEX, UNICODE
from derive.proof import Prose, say
from derive.reader import Reading, Statement, Unreadable, read
from derive.structure import letters

SECONDS = 1.3  # of processor time for one line, after which it is undecided
_NO_INTERCEPT = re.compile(r"(?i)through the origin|no[- ]intercept|without (an |the )?intercept|zero intercept")
_WEAKEST_FIRST = ("wrong line", "premises", "premise", "identity", "definition")


def _echo(reading: Reading, continues: bool, notation: Notation) -> Formula:
    sides = [formula(side, notation) for side in reading.sides]
    text, tex = ("", "") if continues else (sides[0].text, sides[0].tex)
    for relation, side in zip(reading.relations, sides[1:], strict=True):
        text += f" {UNICODE.forms.get(relation, relation)} {side.text}"
        tex += f" {LATEX.forms.get(relation, relation)} {side.tex}"
    return Formula(text.strip(), tex.strip())


def _echoes(
    findings: Sequence[Finding], worst: Finding, conditions: Sequence[Statement], notation: Notation
) -> Iterator[Formula]:
    """The whole line, once for each reading that is in doubt."""
    for doubtful in worst.statement.readings if worst.is_ambiguous else worst.statement.readings[:1]:
        parts = [
            _echo(doubtful if f is worst else f.statement.readings[0], f.statement.continues, notation)
            for f in findings
        ]
        text, tex = ";  ".join(part.text for part in parts), r"; \quad ".join(part.tex for part in parts)
        for condition in (_echo(each.readings[0], False, notation) for each in conditions):
            text, tex = f"{text}  if {condition.text}", rf"{tex} \quad\text{{if }} {condition.tex}"
        yield Formula(text, tex)


def _line(passage: Passage, findings: Sequence[Finding], conditions: Sequence[Statement], notation: Notation) -> Line:
    worst = min(findings, key=lambda finding: WORST_FIRST.index(finding.verdict))
    told = [finding for finding in findings if finding.verdict == worst.verdict]
    notes = dict.fromkeys(note for finding in told for note in finding.notes)
    return Line(
        passage.number,
        passage.typed,
        worst.verdict,
        tuple(_echoes(findings, worst, conditions, notation)),
        min((finding.basis for finding in told if finding.basis), key=_WEAKEST_FIRST.index, default=None),
        example_of(worst.outcome, notation) if worst.verdict == "refuted" and worst.outcome else None,
        tuple(sentence(note, notation) for note in notes),
        next((finding.slip for finding in told if finding.slip), None),
        any(finding.lucky for finding in told),
    )


def _false_reasons(statements: Sequence[Statement], ground: Ground) -> Iterator[Prose]:
    """A reason is often loosely put, so it never changes the verdict."""
    for statement in (each for each in statements if each.role == "reason" and len(each.readings) == 1):
        for link in statement.readings[0].links:
            if not has_free_letters(link) and judge(link, link.args, ground).verdict.status == "refuted":
                yield say("The reason that you give, {}, is not true in general.", link)


def _taking(statement: Statement, number: int, state: State) -> tuple[Finding, State]:
    reading = statement.readings[0]
    if is_supposed(statement):
        shown = Shown(number, reading.sides, reading.relations, is_sound=False)
        finding, ground = Finding(statement, "proved", shown, basis="premise"), supposing(statement, state.ground)
    else:
        ground = differentiating(statement, state.ground)
        finding = finding_of(statement, number, replace(state, ground=ground))
    if finding.basis == "definition":
        ground = replace(ground, declared=ground.declared | names_in(*letters(reading.sides[0])))
    if finding.basis and finding.outcome and finding.outcome.question.model is ONE_PREDICTOR:
        ground = replace(ground, model=ground.model or ONE_PREDICTOR)
    kept = state.recent[:-1] if statement.continues else state.recent
    recent = state.recent if statement.is_aside else (*kept, finding.shown)[-REMEMBERED:]
    return finding, replace(state, ground=ground, recent=recent)


def _conditions(statements: Sequence[Statement]) -> list[Statement]:
    """What is supposed for this line alone, which it is if the line also claims something."""
    supposed = [each for each in statements if is_supposed(each)]
    claims = any(each not in supposed and each.role != "reason" for each in statements)
    return [each for each in supposed if claims and each.role in ("condition", "case")]


def _unreadable(passage: Passage, error: Unreadable, state: State) -> tuple[Line, State]:
    """A chain goes on over such a line, but one that it begins cannot be continued."""
    number, column = passage.locate(error.place)
    note = f"At column {column}{f' of line {number}' * (number != passage.number)} I expected {error.expected}."
    if not passage.text.lstrip(" \t&$").startswith("="):
        state = replace(state, setting=replace(state.setting, head=(), tail=()))
    return Line(passage.number, passage.typed, "unreadable", notes=((note,),), column=column), state


def _with_slip_in_words(line: Line | None, passage: Passage) -> Line | None:
    """Words are never refuted, but those that give a slip away are answered."""
    spoken = slip_in_words(passage.text)
    if spoken is None or (line and line.slip == spoken.id):
        return line
    line = line or Line(passage.number, passage.typed, "undecided")
    return replace(line, notes=(*line.notes, (spoken.words,)), slip=spoken.id)


def judge_passage(passage: Passage, state: State) -> tuple[Line | None, tuple[Shown, ...], State]:
    """No Line for a passage that is all words. Also the chains that it writes or extends, and the state after it."""
    if _NO_INTERCEPT.search(passage.text):
        state = replace(state, ground=replace(state.ground, model=ORIGIN))
    try:
        statements, setting = read(passage.text, state.setting, not state.ground.each)
    except Unreadable as error:
        unread, state = _unreadable(passage, error, state)
        return unread, (), state
    conditions, lasting, findings = _conditions(statements), state.ground, []
    with budget.allowance(SECONDS):
        for condition in conditions:
            state = replace(state, ground=supposing(condition, state.ground))
        for statement in (each for each in statements if each.role != "reason" and each not in conditions):
            finding, state = _taking(statement, passage.number, state)
            findings.append(finding)
        asides = [sentence(note, setting.notation) for note in _false_reasons(statements, state.ground)]
    line = _line(passage, findings, conditions, setting.notation) if findings else None
    line = line and replace(line, notes=(*line.notes, *asides), lucky=line.lucky or bool(asides and line.basis))
    ground = replace(lasting, stationary=state.ground.stationary) if conditions else state.ground
    chains = tuple(finding.shown for finding in findings)
    return _with_slip_in_words(line, passage), chains, replace(state, setting=setting, ground=ground)
