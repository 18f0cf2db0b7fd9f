"""Judge one passage of a derivation, in the state that the passages before it have left."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from derive import budget
from derive.checker.evidence import example_of
from derive.checker.findings import WORST_FIRST, Finding, finding_of
from derive.checker.goals import for_goal
from derive.checker.judging import judge
from derive.checker.passages import Passage
from derive.checker.premises import WITHOUT_INTERCEPT, states_model
from derive.checker.questions import ZERO, Ground
from derive.checker.report import Formula, Line, formula, sentence
from derive.checker.slips import slip_in_words
from derive.checker.state import REMEMBERED, Shown, State, differentiating, has_free_letters, is_supposed, supposing
from derive.checker.variants import ORIGIN, names_in
from derive.checker.words import is_claim_in_words, lasting, states_hypothesis, told, unread, wording_of
from derive.notation import Notation
from derive.one_predictor import ONE_PREDICTOR
from derive.printing import LATEX, UNICODE
from derive.proof import Prose, say
from derive.reader import MAX_LENGTH, Reading, Statement, Unreadable, read
from derive.structure import letters
from derive.term import is_op

SECONDS = 1.3  # of processor time for one line, after which it is undecided
_UNUSUAL = "This is not so in the usual model. If you mean to change the model, begin it with “assume”."
_CASES = "I cannot judge a choice of cases. Give each a line, with “if” before its condition."
_CONDITIONAL = "This is wrong if {} is a claim, but may be right if it is a condition. Put “if” before a condition."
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
    alike = [finding for finding in findings if finding.verdict == worst.verdict]
    notes = dict.fromkeys(note for finding in alike for note in finding.notes)
    return Line(
        passage.number,
        passage.typed,
        worst.verdict,
        tuple(_echoes(findings, worst, conditions, notation)),
        min((finding.basis for finding in alike if finding.basis), key=_WEAKEST_FIRST.index, default=None),
        example_of(worst.outcome, notation) if worst.verdict == "refuted" and worst.outcome else None,
        tuple(sentence(note, notation) for note in notes),
        next((finding.slip for finding in alike if finding.slip), None),
        any(finding.lucky for finding in alike),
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
    if finding.verdict != "proved" and any(map(states_model, reading.links[:1])):
        if statement.role == "premise" and "eps" in names_in(reading.sides[0]):
            finding = Finding(statement, "undecided", replace(finding.shown, wrong_from=None), (_UNUSUAL,))
        ground = replace(ground, is_altered=ground.is_altered or finding.verdict == "undecided")
    if finding.basis == "premise" and not is_supposed(statement) and reading.relations[0] in ("<", ">", ">="):
        ground = supposing(statement, ground)  # a condition such as SSE > 0
    if finding.verdict == "undecided" and is_op(reading.sides[0], "partial") and reading.sides[-1] == ZERO:
        ground = replace(ground, is_partial=True)  # the lines below may solve it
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


def _judged(
    passage: Passage, statements: Sequence[Statement], state: State
) -> tuple[Line | None, tuple[Shown, ...], State]:
    inherited = state.recent[-1].conditions if statements and statements[0].continues and state.recent else ()
    conditions, before, findings = [*inherited, *_conditions(statements)], state.ground, []
    notation = state.setting.notation
    afterthoughts = [each for each in statements[1:] if each.role == "assumption" and statements[0].role == "claim"]
    for premise in (*conditions, *afterthoughts):
        state = replace(state, ground=supposing(premise, state.ground))
    for statement in (each for each in statements if each.role != "reason" and each not in conditions):
        finding, state = _taking(statement, passage.number, state)
        findings.append(finding)
    asides = [sentence(note, notation) for note in _false_reasons(statements, state.ground)]
    line = _line(passage, findings, conditions, notation) if findings else None
    line = line and replace(line, notes=(*line.notes, *asides), lucky=line.lucky or bool(asides and line.basis))
    chains = tuple(for_goal(finding.shown, state) for finding in findings)
    if conditions:
        recent = (*state.recent[:-1], *(replace(it, conditions=tuple(conditions)) for it in state.recent[-1:]))
        return line, chains, replace(state, recent=recent, ground=replace(before, stationary=state.ground.stationary))
    return line, chains, replace(state, ground=_settled(passage, findings, before, state.ground))


def _settled(passage: Passage, findings: Sequence[Finding], before: Ground, after: Ground) -> Ground:
    """What a line with no condition leaves for those below it."""
    if states_hypothesis(passage.text):
        return replace(before, null=tuple(it for it in after.assumed if it not in before.assumed))
    if any(it.statement.role == "denial" for it in findings):
        return unread(passage.text, after)
    if findings and findings[0].verdict != "proved" and re.match(r"(?i)\W*(?:let|define)\b", passage.text):
        named = findings[0].statement.readings[0].sides[0]
        is_misread = is_op(named, "T")  # the prime of a new letter
        return replace(after, renamed=after.renamed | names_in(named), is_partial=after.is_partial or is_misread)
    return after


def _either_way(
    passage: Passage, statements: Sequence[Statement], state: State
) -> tuple[Line | None, tuple[Shown, ...], State]:
    """A line is not wrong if it may be true with a part of it read as a condition, or as one of two cases."""
    line, chains, after = _judged(passage, statements, state)
    subjects = {each.readings[0].sides[0] for each in statements}
    if line and line.verdict == "refuted" and len(subjects) < len(statements) and re.search(r"\bor\b", passage.text):
        return Line(line.line, line.typed, "undecided", line.readings, notes=((_CASES,),)), chains, state
    loose = [each for each in statements if each.may_be_condition and not is_supposed(each)]
    if not (line and line.verdict == "refuted" and 0 < len(loose) < len(statements)):
        return line, chains, after
    other, _, _ = _judged(passage, [replace(s, role="condition") if s in loose else s for s in statements], state)
    if other is None or other.verdict == "refuted":
        return line, chains, after
    note = sentence(say(_CONDITIONAL, loose[0].readings[0].links[0]), state.setting.notation)
    is_partial = after.ground.is_partial or any(each.role == "definition" for each in statements)
    recent = tuple(replace(shown, wrong_from=None) if shown.line == passage.number else shown for shown in after.recent)
    after = replace(after, recent=recent, ground=replace(after.ground, is_partial=is_partial))
    return Line(line.line, line.typed, "undecided", line.readings + other.readings, notes=(note,)), chains, after


def _with_model(line: Line | None, passage: Passage, before: Ground, after: Ground) -> Line | None:
    """A change of model is announced where it is made, and on each line that is refuted under it."""
    is_changed = before.model != after.model and not (line is None and after.each)
    if after.model != ORIGIN or not (is_changed or (line and line.verdict == "refuted")):
        return line
    line = line or Line(passage.number, passage.typed, "proved", basis="premise")
    return replace(line, notes=(*line.notes, (WITHOUT_INTERCEPT,)))


def judge_passage(passage: Passage, state: State) -> tuple[Line | None, tuple[Shown, ...], State]:
    """No Line for a passage that is all words. Also the chains that it writes or extends, and the state after it."""
    before = state.ground
    words = passage.text[:MAX_LENGTH]  # the reader is about to refuse a longer line
    wording, ground = wording_of(words), told(words, before)
    carried = before.wording if re.match(r"[\s&$]*(?:[=≤≥<>]|\\[lg]e)", passage.text) else before.standing
    standing = before.standing.joined(lasting(wording, words))
    state = replace(state, ground=replace(ground, standing=standing, wording=wording.joined(carried)))
    if wording.several:
        state = replace(state, setting=replace(state.setting, general=True))
    try:
        statements, setting = read(passage.text, state.setting, not state.ground.each)
    except Unreadable as error:
        line, state = _unreadable(passage, error, state)
        return line, (), replace(state, ground=unread(passage.text, state.ground))
    if all(it.role in ("condition", "case") and is_supposed(it) for it in statements) and is_claim_in_words(
        passage.text
    ):
        statements, setting = (), state.setting
    with budget.allowance(SECONDS):
        judged, chains, state = _either_way(passage, statements, replace(state, setting=setting))
    return _with_slip_in_words(_with_model(judged, passage, before, state.ground), passage), chains, state
