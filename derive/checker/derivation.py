"""Take a text through the checker, one passage after another."""

from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache

from derive import budget
from derive.checker.goals import progress
from derive.checker.lines import judge_passage
from derive.checker.passages import passages
from derive.checker.questions import Ground
from derive.checker.report import Line, Report, sentence
from derive.checker.state import Shown, State
from derive.checker.variants import names_in, with_errors
from derive.formulas import matrix, multiple, simple
from derive.models import GENERAL, SIMPLE, Model, linear_mean, model_of, pi
from derive.notation import DEFAULT, Notation
from derive.proof import Proof, Prose
from derive.reader import Setting, lending
from derive.structure import subterms
from derive.term import Op, Symbol

MAX_CHARACTERS, MAX_LINES = 50_000, 500
SECONDS = 10.0  # of processor time for a whole text, after which its remaining lines are undecided


class CheckError(ValueError):
    """The goal is unknown, or the text is past a limit."""


def _proof(goal: str) -> Proof:
    from derive.book import proofs

    if goal not in proofs():
        close = get_close_matches(goal[:100], proofs(), 3)
        remedy = f"Did you mean {' or '.join(close)}?" if close else "`betahat list proofs` names them all."
        raise CheckError(f"The book has no result called {goal[:100]!r}. {remedy}")
    return proofs()[goal]


def _own_symbols(goal: Proof) -> list[Symbol]:
    pages = (simple, multiple, matrix)
    usual = {pi, *(entry for page in pages for entry in vars(page).values() if isinstance(entry, Symbol))}
    usual -= {matrix.first, matrix.unit}
    written = (part for step in goal.steps for part in subterms(step.relation) if isinstance(part, Symbol))
    own = (symbol for symbol in written if usual.isdisjoint([symbol, symbol.at("i")]))
    return list(dict.fromkeys(symbol.at("i") if isinstance(symbol.index, str) else symbol for symbol in own))


def _own_model(goal: Proof) -> Model | None:
    """Where it assumes a mean other than the straight line's."""
    for fact in (fact for assumed in goal.assumptions if assumed != linear_mean for fact in assumed.facts):
        match fact:
            case Op("=", (simple.y, Op("+", (mean, simple.eps)))):
                return with_errors(SIMPLE, simple.y - mean)
    return None


@lru_cache(maxsize=128)
def _opening(goal: Proof | None, each: bool, notation: Notation) -> State:
    """A goal lends the student its own letters, and its model."""
    if goal is None:
        return State(Setting(notation), Ground(each))
    is_general = model_of(*(step.relation for step in goal.steps)) is GENERAL
    setting = lending(_own_symbols(goal), notation, is_general)
    is_likelihood = any("ell" in names_in(step.relation) for step in goal.steps)
    return State(replace(setting, likelihood=is_likelihood), Ground(each, _own_model(goal)), goal)


_judged = lru_cache(maxsize=2048)(judge_passage)


def _lines(text: str, opening: State) -> Iterator[tuple[Line | None, tuple[Shown, ...]]]:
    state, deadline = opening, budget.deadline(SECONDS)
    for passage in passages(text):
        if budget.clock() > deadline:
            note = "The lines above took all the time there is. Check the rest by itself."
            yield Line(passage.number, passage.typed, "undecided", notes=((note,),)), ()
            continue
        line, chains, after = _judged(passage, state)
        state = _alone(opening, after) if opening.ground.each else after
        yield line, chains


def _alone(opening: State, after: State) -> State:
    """A separate claim keeps only the definitions before it, and the chain that it may continue."""
    setting = replace(after.setting, general=opening.setting.general, likelihood=opening.setting.likelihood)
    last = tuple(replace(shown, wrong_from=None) for shown in after.recent[-1:])
    return replace(
        opening, setting=setting, recent=last, ground=replace(opening.ground, declared=after.ground.declared)
    )


def _hint(report: Report, goal: Proof | None, chains: list[Shown]) -> Prose:
    from derive.checker.hints import next_step

    if report.goal == "reached" and report.passed:
        return "There is nothing left to do."
    step = next_step(goal, chains, report.goal == "jumped")
    opening = (f"Mend line {report.first_wrong} first. ",) if report.first_wrong else ()
    return *opening, *((step,) if isinstance(step, str) else step)


def check(
    text: str, *, goal: str | None = None, each: bool = False, hint: bool = False, notation: Notation = DEFAULT
) -> Report:
    """Judge each line that holds mathematics. With `each`, every line is a separate claim about the fitted model."""
    if len(text) > MAX_CHARACTERS or len(text.splitlines()) > MAX_LINES:
        raise CheckError(
            f"A derivation may have at most {MAX_LINES} lines and {MAX_CHARACTERS:,} characters. Check it in parts."
        )
    proof = None if goal is None else _proof(goal)
    lines: list[Line] = []
    chains: list[Shown] = []
    for line, written in _lines(text, _opening(proof, each, notation)):
        if lines and chains and written and not chains[-1].relations and written[0].sides[0] == chains[-1].sides[0]:
            lines[-1] = replace(lines[-1], verdict="proved", basis="identity", notes=())  # the head of a chain
        lines += [line] if line else []
        chains += written
    report = Report(tuple(lines))
    if proof:
        status, note = progress(proof, chains)
        if status == "reached" and report.first_wrong:
            note = f"The true lines give the result, but line {report.first_wrong} is wrong."
        report = replace(report, goal=status, goal_note=sentence(note, notation))
    return replace(report, next_step=sentence(_hint(report, proof, chains), notation)) if hint else report
