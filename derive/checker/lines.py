"""Judge one passage of a derivation, in the state that the passages before it have left."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from derive import budget
from derive.checker.evidence import example_of
from derive.checker.judging import ZERO, Ground, Outcome, judge, question, slopes_in
from derive.checker.likeness import NAMES, fingerprint
from derive.checker.passages import Passage
from derive.checker.report import Formula, Judgement, Line, formula, sentence
from derive.checker.slips import responses_iid, slip_in_words
from derive.checker.teaching import Lesson, diagnosis, luck
from derive.checker.variants import (
    ORIGIN,
    PARAMETER_OF,
    WRITTEN_OUT,
    at_new_point,
    freed,
    has_op,
    names_in,
    rewritten_relation,
)
from derive.decide import Verdict
from derive.formulas import matrix, simple
from derive.notation import Notation
from derive.printing import LATEX, UNICODE, unicode
from derive.proof import Proof, Prose
from derive.reader import Reading, Setting, Statement, Unreadable, read
from derive.reader.vocabulary import OWN
from derive.structure import MOMENTS, ShapeError, Undecided, letters, pairs, shape_of, subterms
from derive.term import Eq, Op, Partial, Quantity, Symbol, Term, is_op, op, reindex
from derive.verify import check_step

JUDGING_SECONDS, TEACHING_SECONDS = 1.3, 0.3
_REMEMBERED = 4  # equations, for a later line to follow from
_NO_INTERCEPT = re.compile(r"(?i)through the origin|no[- ]intercept|without (an |the )?intercept|zero intercept")
_DOUBTS = {
    "RSS": "RSS and ESS each mean the residual sum of squares in some books and the regression one in others. "
    "Write SSE or SSR, or begin with “let RSS = …”.",
    "σ": "σ̂² is SSE/(n − 2) in some books and SSE/n in others. Write MSE, or begin with “let σ̂² = …”.",
    "β": "Write β̂₁ for the usual slope, or say “through the origin”.",
    "B": "Write b1 for the estimate, or beta1 for the parameter.",
    "s": "Write SSxy for the sum of products, or divide it by n − 1 for the covariance.",
    "divisor": "A sample variance has the divisor n − 1 in some books and n in others. Write it out.",
}


@dataclass(frozen=True)
class Shown:
    """A chain as far as it has gone."""

    line: int
    sides: tuple[Term, ...]
    relations: tuple[str, ...]
    is_sound: bool  # every link is proved, and none rests on a wrong line
    wrong_from: int | None = None  # the line whose error it carries
    is_solved: bool = False  # its coefficients are the unknowns of the premises

    @property
    def equation(self) -> Op:
        """What a later line may be drawn from. A derivative is there to be set to zero."""
        last = next((side for side in reversed(self.sides) if side != ZERO), ZERO)
        return Eq(last, 0) if is_op(self.sides[0], "partial") else Eq(self.sides[0], self.sides[-1])


@dataclass(frozen=True)
class State:
    setting: Setting
    ground: Ground
    goal: Proof | None = None
    recent: tuple[Shown, ...] = ()


@dataclass(frozen=True)
class Finding:
    """Of one statement."""

    verdict: Judgement
    echoes: tuple[Formula, ...]
    outcome: Outcome | None = None
    notes: tuple[Prose, ...] = ()
    slip: str | None = None
    lucky: bool = False
    shown: Shown | None = None


def _echo(reading: Reading, continues: bool, notation: Notation) -> Formula:
    sides = [formula(side, notation) for side in reading.sides]
    text, tex = ("", "") if continues else (sides[0].text, sides[0].tex)
    for relation, side in zip(reading.relations, sides[1:], strict=True):
        text += f" {UNICODE.forms.get(relation, relation)} {side.text}"
        tex += f" {LATEX.forms.get(relation, relation)} {side.tex}"
    return Formula(text.strip(), tex.strip())


def _is_special_case(link: Op) -> bool:
    """x = x̄, β1 = 0, k = 1: what a student may suppose, as against what must be proved."""
    left = link.args[0]
    is_letter = isinstance(left, Symbol) and left.name in (
        "x",
        "xbar",
        "ybar",
        "beta0",
        "beta1",
        "n",
        "k",
        "p",
        "i",
        "j",
    )
    is_free = any(symbol.name.startswith(OWN) and not isinstance(symbol, Quantity) for symbol in letters(link))
    return is_free or (is_letter and not names_in(link.args[1]) & {"y", "SSxy", "b0", "b1"})


def _supposing(link: Op, ground: Ground) -> Ground:
    left, right = link.args
    if (
        link.op == "="
        and isinstance(left, Symbol)
        and (left.name.removeprefix(OWN), unicode(right)) in (("k", "1"), ("p", "2"))
    ):
        return replace(ground, model=WRITTEN_OUT)
    return replace(ground, assumed=(*ground.assumed, link), declared=ground.declared | names_in(*letters(link)))


def _carried(outcome: Outcome, state: State) -> Shown | None:
    """The wrong line, if there is one, from which this wrong line does follow."""
    recent = [shown for shown in reversed(state.recent) if set(shown.relations) == {"="}]
    wrong = [shown for shown in recent if shown.wrong_from]
    attempts = [[shown] for shown in wrong] + [
        [shown, other] for shown in wrong[:2] for other in recent if other != shown
    ]
    for sources in attempts if outcome.link.op == "=" else ():
        relations = [outcome.link, *(shown.equation for shown in sources)]
        if not has_op(relations[1], *MOMENTS) and (state.ground.stationary or is_op(sources[0].sides[0], "partial")):
            relations = [rewritten_relation(relation, freed) for relation in relations]
        named = (part for part in subterms(relations[1].args[0]) if isinstance(part, Quantity))
        opaque = {part for part in named if part.name not in ("xbar", "ybar", "SSx") or part == relations[1].args[0]}
        asked = question(
            relations[0],
            replace(state.ground, assumed=(*state.ground.assumed, *relations[1:])),
            unknowns=frozenset(opaque),
        )
        if names_in(relations[0]) & names_in(relations[1]) and asked.is_proved():
            return sources[0]
    return None


def _by_the_book(outcome: Outcome, goal: Proof, ground: Ground) -> Outcome:
    """A step that is too large to decide at once may be one that the book proves from its reasons."""

    def is_link(relation: Op) -> bool:
        sides = list(zip(relation.args, outcome.link.args, strict=True))
        alike = relation.op == outcome.link.op and all(fingerprint(a, NAMES) == fingerprint(b, NAMES) for a, b in sides)
        return alike and all(a == b or question(Eq(a, b), ground).is_proved() for a, b in sides)

    step = next((step for step in goal.steps if any(map(is_link, pairs(step.relation)))), None)
    if step and (checked := check_step(goal, step)):
        basis = "premise" if checked.status == "tested" else outcome.basis
        return replace(outcome, verdict=Verdict("proved", provisos=checked.conditions), basis=basis, note="")
    return outcome


def _outcomes(reading: Reading, statement: Statement, state: State) -> Iterator[Outcome]:
    """Up to the first link that is wrong."""
    above = state.recent[-1].sides[:-1] if statement.continues and state.recent else ()
    for at, link in enumerate(reading.links):
        if at == 0 and statement.role == "definition":
            yield _well_formed(link, state.ground)
        elif statement.role == "premise" and _is_special_case(link):
            yield Outcome(link, Verdict("proved"), question(link, state.ground), "premise")
        else:
            outcome = judge(link, (*above, *reading.sides), state.ground)
            yield (
                _by_the_book(outcome, state.goal, state.ground)
                if outcome.verdict.status == "undecided" and state.goal
                else outcome
            )
            if outcome.verdict.status == "refuted":
                return


def _well_formed(definition: Op, ground: Ground) -> Outcome:
    asked = question(definition, ground)
    try:
        shape_of(asked.relation.args[1])
    except ShapeError as error:
        return Outcome(definition, Verdict("refuted", misfit=str(error)), asked)
    except Undecided:
        return Outcome(definition, Verdict("undecided"), asked)
    return Outcome(definition, Verdict("proved"), asked, "definition")


def _worst(outcomes: Sequence[Outcome]) -> Outcome:
    return min(
        outcomes, key=lambda o: (("refuted", "undecided", "proved").index(o.verdict.status), o.basis == "identity")
    )


def _provisos(outcomes: Sequence[Outcome]) -> tuple[Prose, ...]:
    needs = list(
        dict.fromkeys(need for outcome in outcomes for need in outcome.verdict.provisos if outcome.basis == "identity")
    )[:3]
    return (
        (("This holds provided that ", *[part for need in needs for part in (" and ", need)][1:], "."),)
        if needs
        else ()
    )


def _carries(source: Shown) -> str:
    error = "is wrong" if source.line == source.wrong_from else f"carries the error of line {source.wrong_from}"
    return f"This follows from line {source.line}, which {error}."


def _finding(statement: Statement, number: int, state: State) -> Finding:
    echoes = tuple(_echo(reading, statement.continues, state.setting.notation) for reading in statement.readings)
    reading = statement.readings[0]
    above = state.recent[-1] if statement.continues and state.recent else Shown(number, reading.sides[:1], (), True)
    shown = replace(
        above, line=number, sides=above.sides + reading.sides[1:], relations=above.relations + reading.relations
    )
    if not reading.relations:
        return Finding("undecided", echoes[:1], notes=("There is no claim here yet: go on with “= …”.",), shown=shown)
    judged = [list(_outcomes(reading, statement, state)) for reading in statement.readings]
    outcomes = [_worst(links) for links in judged]
    if len({outcome.verdict.status for outcome in outcomes}) > 1 or (
        statement.role == "definition" and len(echoes) > 1
    ):
        words = ", ".join(
            f"{('the first', 'the second', 'the next')[min(at, 2)]} is {o.verdict.status}"
            for at, o in enumerate(outcomes)
        )
        advice = dict.fromkeys(
            _DOUBTS.get(kind, "Add brackets to say which you mean.") for kind in sorted(statement.doubts)
        )
        opening = "This can be read in more than one way" + ("." if statement.role == "definition" else f": {words}.")
        return Finding("undecided", echoes, notes=(opening, *advice), shown=replace(shown, is_sound=False))
    outcome = outcomes[0]
    before = (
        state.recent[-1].equation if state.recent and not statement.continues and state.recent[-1].relations else None
    )
    shown = replace(shown, is_solved=shown.is_solved or any(o.basis in ("premise", "premises") for o in judged[0]))
    if outcome.verdict.status == "refuted":
        return _wrong(outcome, echoes[:1], before, replace(shown, is_sound=False), statement, state)
    if outcome.verdict.status == "undecided":
        note = outcome.note or "I can neither prove this nor find numbers on which it fails. Try a smaller step."
        return Finding("undecided", echoes[:1], outcome, (note,), shown=replace(shown, is_sound=False))
    notes = _provisos(judged[0])
    if shown.wrong_from:
        outcome = replace(outcome, basis="wrong line")
        notes += (_carries(above),)
    with budget.allowance(TEACHING_SECONDS):
        lesson = next(filter(None, (luck(link, before, state.ground) for link in judged[0])), Lesson())
    return Finding("proved", echoes[:1], outcome, notes + lesson.notes, lesson.slip, bool(lesson.notes), shown)


def _wrong(
    outcome: Outcome, echoes: tuple[Formula, ...], before: Op | None, shown: Shown, statement: Statement, state: State
) -> Finding:
    is_last = outcome.link == statement.readings[0].links[-1]
    if is_last and (not statement.continues or ZERO in outcome.link.args) and (source := _carried(outcome, state)):
        note = _carries(source)
        carried = replace(outcome, verdict=Verdict("proved"), basis="wrong line")
        return Finding("proved", echoes, carried, (note,), shown=replace(shown, wrong_from=source.wrong_from))
    with budget.allowance(TEACHING_SECONDS):
        lesson = diagnosis(outcome, before, state.ground)
    notes = lesson.notes
    if len(statement.readings[0].relations) > 1 or outcome.link not in statement.readings[0].links:
        notes = (("What fails is ", outcome.link, "."), *notes)
    if (
        statement.continues
        and shown.wrong_from
        and question(Eq(shown.sides[0], shown.sides[-1]), state.ground).is_proved()
    ):
        notes = (f"This is the right result, but it does not follow from line {state.recent[-1].line}.",)
        return Finding("refuted", echoes, outcome, notes, shown=replace(shown, wrong_from=None))
    return Finding("refuted", echoes, outcome, notes, lesson.slip, shown=replace(shown, wrong_from=shown.line))


def _grounded(statement: Statement, ground: Ground) -> Ground:
    """With the derivatives that the statement takes, which the lines from here on may set to zero."""
    sides = statement.readings[0].sides
    if ground.each:
        return ground
    if (
        sides[0] in (simple.y, simple.Q)
        and len(sides) > 1
        and names_in(*sides) <= {"y", "Q", "x", "eps", "beta1", "b1"}
    ):
        through_origin = replace(ground, model=ORIGIN)
        ground = (
            through_origin
            if question(rewritten_relation(Eq(*sides[:2]), freed), through_origin).is_proved()
            else ground
        )
    slopes = slopes_in(sides)
    if statement.role == "premise" and not slopes and not ground.stationary:
        pairs = ((simple.Q, simple.beta0), (simple.Q, simple.beta1), (matrix.Q, PARAMETER_OF["b"]))
        slopes = [Partial(*pair) for pair in pairs if (pair[0] == matrix.Q) == ("X" in names_in(*sides))]
        slopes = (
            slopes
            if not _is_special_case(statement.readings[0].links[0]) and not has_op(op("=", *sides), *MOMENTS)
            else []
        )
    criteria = {symbol.name for slope in slopes for symbol in letters(slope)}
    if (
        "beta1" in criteria
        and not criteria & {"beta0", "ybar", "xbar"}
        and not criteria & {n for n in criteria if n.startswith(OWN)} - names_in(*(s.args[0] for s in slopes))
    ):
        ground = replace(ground, model=ORIGIN)
    return replace(ground, stationary=tuple(dict.fromkeys((*ground.stationary, *(Eq(slope, 0) for slope in slopes)))))


def _learning(statement: Statement, finding: Finding, state: State) -> State:
    ground, reading = state.ground, statement.readings[0]
    if statement.role == "definition":
        ground = replace(
            ground,
            declared=ground.declared | names_in(*letters(reading.sides[0]))
            if len(statement.readings) == 1
            else ground.declared,
        )
    for link in reading.links if statement.role == "premise" else ():
        ground = _supposing(link, ground) if _is_special_case(link) else ground
    if finding.outcome and finding.outcome.question.model == WRITTEN_OUT and finding.verdict == "proved":
        ground = replace(ground, model=ground.model or WRITTEN_OUT)
    kept = state.recent[:-1] if statement.continues else state.recent
    recent = (*kept, finding.shown)[-_REMEMBERED:] if finding.shown else state.recent
    return replace(state, ground=ground, recent=recent)


def _conditioned(statements: Sequence[Statement], ground: Ground) -> tuple[list[Statement], Ground]:
    """The line's claims, and the ground with its "if", "when" and "for" clauses."""
    claims = [statement for statement in statements if statement.role != "reason"]
    conditions = [
        s for s in claims if s.role == "condition" and s.readings[0].links and _is_special_case(s.readings[0].links[0])
    ]
    claims = [statement for statement in claims if statement not in conditions]
    if not claims:
        return [replace(statement, role="premise") for statement in conditions], ground
    for link in (link for statement in conditions for link in statement.readings[0].links):
        left, right = (unicode(side) for side in link.args)
        if {left, right} == {"i", "j"} and link.op == "=":
            claims = [_moved(statement, "j", "i") for statement in claims]
        elif link.args[0] == simple.x:
            claims, ground = [_moved(statement, "i", 0) for statement in claims], _supposing(at_new_point(link), ground)
        elif left not in "ij":
            ground = _supposing(link, ground)
    return claims, ground


def _moved(statement: Statement, old: str, new: str | int) -> Statement:
    readings = (replace(r, sides=tuple(reindex(side, old, new) for side in r.sides)) for r in statement.readings)
    return replace(statement, readings=tuple(readings))


def _line(passage: Passage, findings: Sequence[Finding], asides: Sequence[Prose], notation: Notation) -> Line:
    worst = min(findings, key=lambda finding: ("refuted", "undecided", "proved").index(finding.verdict))
    readings = tuple(
        Formula(";  ".join(e.text for e in echoes), r"; \quad ".join(e.tex for e in echoes))
        for echoes in (
            [echo if finding is worst else finding.echoes[0] for finding in findings] for echo in worst.echoes
        )
    )
    told = [finding for finding in findings if finding.verdict == worst.verdict]
    bases = [finding.outcome.basis for finding in told if finding.outcome and finding.verdict == "proved"]
    basis = min(bases, key=("wrong line", "premises", "premise", "identity", "definition").index, default=None)
    example = example_of(worst.outcome, notation) if worst.verdict == "refuted" and worst.outcome else None
    notes = tuple(sentence(note, notation) for note in dict.fromkeys([*(n for f in told for n in f.notes), *asides]))
    slip = next((finding.slip for finding in told if finding.slip), None)
    return Line(
        passage.number, passage.typed, worst.verdict, readings, basis, example, notes, slip, any(f.lucky for f in told)
    )


def _false_reasons(statements: Sequence[Statement], ground: Ground) -> Iterator[Prose]:
    for statement in (s for s in statements if s.role == "reason" and len(s.readings) == 1):
        for link in statement.readings[0].links:
            if not _is_special_case(link) and judge(link, link.args, ground).verdict.status == "refuted":
                yield "The reason that you give, ", link, ", is not true."


def judge_passage(passage: Passage, state: State) -> tuple[Line | None, tuple[Shown, ...], State]:
    """No Line for a passage that is all words. Also the chains that it writes or extends, and the state after it."""
    notation = state.setting.notation
    if _NO_INTERCEPT.search(passage.text):
        state = replace(state, ground=replace(state.ground, model=ORIGIN))
    try:
        statements, setting = read(passage.text, state.setting, not state.ground.each)
    except Unreadable as error:
        number, column = passage.locate(error.place)
        note = f"At column {column}{f' of line {number}' * (number != passage.number)} I expected {error.expected}."
        is_continued = passage.text.lstrip(" \t&$").startswith("=")
        after = state if is_continued else replace(state, setting=replace(state.setting, head=(), tail=()))
        return Line(passage.number, passage.typed, "unreadable", notes=((note,),), column=column), (), after
    findings = []
    with budget.allowance(JUDGING_SECONDS):
        claims, local = _conditioned(statements, state.ground)
        lasting, state = state.ground, replace(state, ground=local)
        for statement in claims:
            state = replace(state, ground=_grounded(statement, state.ground))
            findings.append(_finding(statement, passage.number, state))
            state = _learning(statement, findings[-1], state)
        asides = list(_false_reasons(statements, state.ground))
    if local != lasting:
        state = replace(state, ground=replace(state.ground, assumed=lasting.assumed, model=lasting.model))
    state = replace(state, setting=setting)
    line = _line(passage, findings, asides, notation) if findings else None
    if (spoken := slip_in_words(passage.text)) is responses_iid and spoken:
        line = replace(line or Line(passage.number, passage.typed, "refuted"), verdict="refuted", basis=None)
    if spoken and line and line.slip != spoken.id:
        line = replace(line, notes=(*line.notes, (spoken.words,)), slip=spoken.id)
    return line, tuple(f.shown for f in findings if f.shown and local == lasting), state
