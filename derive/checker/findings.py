"""Judge one statement: under each of its readings, and against the lines above it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from derive import budget
from derive.checker.judging import judge
from derive.checker.likeness import NAMES, fingerprint
from derive.checker.premises import doubt
from derive.checker.questions import PROVED, UNDECIDED, ZERO, Ground, Outcome, question
from derive.checker.report import Basis, Judgement
from derive.checker.state import Shown, State, has_free_letters
from derive.checker.teaching import diagnosis, luck
from derive.checker.variants import freed, has_op, names_in, rewritten_relation
from derive.decide import Verdict
from derive.proof import Proof, Prose, say
from derive.reader import Reading, Statement
from derive.structure import MOMENTS, ShapeError, Undecided, pairs, shape_of, subterms
from derive.term import Eq, Op, Quantity, is_op, op
from derive.verify import check_step

TEACHING_SECONDS = 0.4
WORST_FIRST = ("refuted", "undecided", "proved")
_BEYOND_ME = "I can neither prove this nor find numbers on which it fails. Try a smaller step."
_DENIED = "The words seem to deny or qualify this, and I judge only what is asserted."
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
class Finding:
    statement: Statement
    verdict: Judgement
    shown: Shown
    notes: tuple[Prose, ...] = ()
    outcome: Outcome | None = None  # of the link that settles the verdict
    basis: Basis | None = None
    slip: str | None = None
    lucky: bool = False
    is_ambiguous: bool = False


def _well_formed(definition: Op, ground: Ground) -> Outcome:
    asked = question(definition, ground)
    try:
        shape_of(asked.relation.args[1])
    except ShapeError as error:
        return Outcome(definition, Verdict("refuted", misfit=str(error)), asked)
    except Undecided:
        return Outcome(definition, UNDECIDED, asked)
    return Outcome(definition, PROVED, asked, "definition")


def _by_the_book(outcome: Outcome, goal: Proof, ground: Ground) -> Outcome:
    """A step that is too large to decide at once may be one that the book proves from its reasons."""

    def is_link(relation: Op) -> bool:
        sides = list(zip(relation.args, outcome.link.args, strict=True))
        alike = relation.op == outcome.link.op and all(fingerprint(a, NAMES) == fingerprint(b, NAMES) for a, b in sides)
        return alike and all(a == b or question(Eq(a, b), ground).is_proved() for a, b in sides)

    step = next((step for step in goal.steps if any(map(is_link, pairs(step.relation)))), None)
    if step is None or (checked := check_step(goal, step)) is None:
        return outcome
    if checked.status == "tested":
        return replace(outcome, verdict=PROVED, basis="premise", note="The book argues this in words, and so may you.")
    return replace(outcome, verdict=Verdict("proved", provisos=checked.conditions), note="")


def _by_a_chain(outcome: Outcome, state: State) -> Outcome:
    """An inequality may be plain once its left side is written as a line above has it."""
    link = outcome.link
    for shown in state.recent if link.op in ("<=", ">=") else ():
        if shown.is_sound and set(shown.relations) == {"="} and shown.sides[0] == link.args[0]:
            other = judge(op(link.op, shown.sides[-1], link.args[1]), shown.sides, state.ground)
            if other.verdict.status == "proved":
                return other
    return outcome


def _outcomes(reading: Reading, statement: Statement, state: State) -> Iterator[Outcome]:
    """Up to the first link that is wrong."""
    above = state.recent[-1].sides[:-1] if statement.continues and state.recent else ()
    for at, link in enumerate(reading.links):
        is_definition = at == 0 and statement.role == "definition"
        outcome = (
            _well_formed(link, state.ground) if is_definition else judge(link, above + reading.sides, state.ground)
        )
        is_usual = not (state.ground.may_lack_intercept or doubt(outcome, state.ground))
        is_open = outcome.verdict.status == "undecided" and is_usual
        outcome = _by_the_book(outcome, state.goal, state.ground) if is_open and state.goal else outcome
        yield _by_a_chain(outcome, state) if is_open and outcome.verdict == UNDECIDED else outcome
        if outcome.verdict.status == "refuted":
            return


def _worst(outcomes: Sequence[Outcome]) -> Outcome:
    return min(outcomes, key=lambda each: (WORST_FIRST.index(each.verdict.status), each.basis == "identity"))


def _source(link: Op, state: State) -> Shown | None:
    """The wrong line, if there is one, from which this wrong line does follow."""
    recent = [shown for shown in reversed(state.recent) if set(shown.relations) == {"="}]
    wrong = [shown for shown in recent if shown.wrong_from]
    pairings = [[shown, other] for shown in wrong[:2] for other in recent if other != shown]
    for sources in [[shown] for shown in wrong] + pairings:
        relations = [link, *(shown.equation for shown in sources)]
        if not has_op(relations[1], *MOMENTS) and (state.ground.stationary or is_op(sources[0].sides[0], "partial")):
            relations = [rewritten_relation(relation, freed) for relation in relations]
        # With its formula to hand, a wrong line about a quantity would be a contradiction, from which all follows.
        subject = relations[1].args[0]
        named = (part for part in subterms(subject) if isinstance(part, Quantity))
        opaque = [part for part in named if part == subject or part.name not in ("xbar", "ybar", "SSx")]
        ground = replace(state.ground, assumed=(*state.ground.assumed, *relations[1:]))
        if names_in(relations[0]) & names_in(relations[1]) and question(relations[0], ground, (), opaque).is_proved():
            return sources[0]
    return None


def _carries(source: Shown) -> str:
    error = "is wrong" if source.line == source.wrong_from else f"carries the error of line {source.wrong_from}"
    return f"This follows from line {source.line}, which {error}."


def _before(statement: Statement, state: State) -> Op | None:
    return (
        state.recent[-1].equation if state.recent and state.recent[-1].relations and not statement.continues else None
    )


def _ambiguous(statement: Statement, outcomes: Sequence[Outcome], shown: Shown) -> Finding:
    verdicts = ", then ".join(outcome.verdict.status for outcome in outcomes)
    tail = "." if statement.role == "definition" else f", and the verdict depends on which: {verdicts}."
    advice = dict.fromkeys(
        _DOUBTS.get(kind, "Add brackets to say which you mean.") for kind in sorted(statement.doubts)
    )
    notes = (f"This can be read in more than one way{tail}", *advice)
    return Finding(statement, "undecided", shown, notes, is_ambiguous=True)


def _wrong(statement: Statement, outcome: Outcome, shown: Shown, state: State) -> Finding:
    link, links = outcome.link, statement.readings[0].links
    is_drawn = link == links[-1] and link.op == "=" and (not statement.continues or ZERO in link.args)
    if is_drawn and (source := _source(link, state)):
        shown = replace(shown, wrong_from=source.wrong_from)
        return Finding(statement, "proved", shown, (_carries(source),), basis="wrong line")
    if shown.wrong_from and question(Eq(shown.sides[0], shown.sides[-1]), state.ground).is_proved():
        note = f"This is the right result, but it does not follow from line {state.recent[-1].line}."
        return Finding(statement, "refuted", replace(shown, wrong_from=None), (note,), outcome)
    with budget.allowance(TEACHING_SECONDS):
        lesson = diagnosis(outcome, _before(statement, state), state.ground)
    notes = (*([say("What fails is {}.", link)] if links != [link] else []), *lesson.notes)
    return Finding(statement, "refuted", replace(shown, wrong_from=shown.line), notes, outcome, slip=lesson.slip)


def _right(statement: Statement, outcomes: Sequence[Outcome], shown: Shown, state: State) -> Finding:
    outcome = _worst(outcomes)
    needs = dict.fromkeys(need for each in outcomes if each.basis == "identity" for need in each.verdict.provisos)
    notes = [say(f"This holds provided that {' and '.join(['{}'] * len(needs))}.", *needs)] if needs else []
    notes += [each.note for each in outcomes if each.note]
    notes += [_carries(state.recent[-1])] if shown.wrong_from else []
    with budget.allowance(TEACHING_SECONDS):
        lesson = next(filter(None, (luck(each, _before(statement, state), state.ground) for each in outcomes)), None)
    basis = "wrong line" if shown.wrong_from else outcome.basis
    if (
        basis == "identity"
        and state.ground.assumed
        and not all(question(it.link, replace(state.ground, assumed=())).is_proved() for it in outcomes)
    ):
        basis = "premises"
        shown = replace(shown, is_sound=shown.is_sound and all(map(has_free_letters, state.ground.assumed)))
    finding = Finding(statement, "proved", shown, tuple(notes), outcome, basis)
    return replace(finding, notes=(*notes, *lesson.notes), slip=lesson.slip, lucky=True) if lesson else finding


def finding_of(statement: Statement, number: int, state: State) -> Finding:
    reading = statement.readings[0]
    above = state.recent[-1] if statement.continues and state.recent else Shown(number, reading.sides[:1])
    shown = replace(
        above, line=number, sides=above.sides + reading.sides[1:], relations=above.relations + reading.relations
    )
    if not reading.relations:
        return Finding(statement, "undecided", shown, ("There is no claim here yet: go on with “= …”.",))
    if statement.role == "denial":
        return Finding(statement, "undecided", replace(shown, is_sound=False), (_DENIED,))
    judged = [list(_outcomes(reading, statement, state)) for reading in statement.readings]
    outcomes = list(map(_worst, judged))
    shown = replace(shown, is_solved=shown.is_solved or any(each.basis.startswith("premise") for each in judged[0]))
    unsound = replace(shown, is_sound=False)
    if len({outcome.verdict.status for outcome in outcomes}) > 1 or (statement.role == "definition" and judged[1:]):
        return _ambiguous(statement, outcomes, unsound)
    match outcomes[0].verdict.status:
        case "refuted":
            return _wrong(statement, outcomes[0], unsound, state)
        case "undecided":
            return Finding(statement, "undecided", unsound, (outcomes[0].note or _BEYOND_ME,))
    return _right(statement, judged[0], shown, state)
