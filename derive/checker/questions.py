"""What is put to the two judges, once all that the student has settled is taken into account."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import or_
from typing import NamedTuple

from derive import budget
from derive.checker.report import Basis
from derive.checker.variants import ORIGIN, rewritten_relation, through_origin
from derive.decide import Verdict, follows, proof_of
from derive.models import GENERAL, Model, model_of
from derive.one_predictor import ONE_PREDICTOR, is_about_one_predictor, with_one_predictor
from derive.proof import Prose
from derive.reader import ESTIMATE_OF
from derive.structure import Undecided, letters
from derive.term import Index, Op, Symbol, op, reindex, term

ZERO = term(0)
PROVED, UNDECIDED = Verdict("proved"), Verdict("undecided")


class Wording(NamedTuple):
    """What words say of a line, and no formula does."""

    other_errors: bool = False  # the assumptions may not be the usual ones
    other_fit: bool = False  # ridge, weighted, x on y
    several: bool = False  # predictors
    special_case: bool = False  # "for a perfect fit", so that a counterexample may be beside the point
    unbiased: bool = False  # said of the student's own estimator, which restricts its weights
    every_pair: bool = False  # "for all i and j", so i = j too
    every_row: bool = False
    arbitrary: bool = False  # "for any weights", and not those of the fit
    identical: bool = False  # "iid"
    concludes: bool = False  # "therefore", so that it is no premise

    def joined(self, other: Wording) -> Wording:
        return Wording(*map(or_, self, other))


SILENT = Wording()


@dataclass(frozen=True)
class Ground:
    """What a line may rest on."""

    each: bool = False
    model: Model | None = None  # where it is not the one that the line's symbols are of
    assumed: tuple[Op, ...] = ()
    stationary: tuple[Op, ...] = ()  # derivatives of the criterion, set to zero
    declared: frozenset[str] = frozenset()  # letters that the student has said are free
    rows: tuple[tuple[Index, Index], ...] = ()  # indices that stand for others: j for i "when i = j"
    null: tuple[Op, ...] = ()  # a hypothesis that has been stated, and not assumed
    renamed: frozenset[str] = frozenset()  # letters given a meaning that was not followed
    standing: Wording = SILENT  # of the lines above
    wording: Wording = SILENT  # of this chain, with that
    is_altered: bool = False  # a premise has changed the model's assumptions, or may have
    is_partial: bool = False  # a premise or a definition was not understood
    is_own_fit: bool = False  # the criterion is not that of least squares, so the estimates are not the course's
    may_lack_intercept: bool = False  # the words leave it open


@dataclass(frozen=True)
class Question:
    relation: Op
    model: Model
    premises: tuple[Op, ...] = ()
    unknowns: frozenset[Symbol] = frozenset()

    def answer(self) -> Verdict:
        try:
            return _answer(self)
        except TimeoutError:
            return UNDECIDED

    def proof(self) -> Verdict | None:
        """Without looking for a counterexample."""
        try:
            unknowns = sorted(self.unknowns, key=lambda symbol: symbol.name)
            return None if budget.is_spent() else proof_of(self.relation, self.model, self.premises, unknowns)
        except (Undecided, RecursionError):
            return None

    def is_proved(self) -> bool:
        return self.proof() is not None


@lru_cache(maxsize=1024)
def _answer(asked: Question) -> Verdict:
    """Kept for when a line moves, or is spelt another way. What ran out of time is not kept."""
    verdict = UNDECIDED if budget.is_spent() else follows(asked.relation, asked.premises, asked.model, asked.unknowns)
    if verdict == UNDECIDED and budget.is_spent():
        raise TimeoutError
    return verdict


@dataclass(frozen=True)
class Outcome:
    link: Op  # as the student wrote it
    verdict: Verdict
    question: Question
    basis: Basis = "identity"
    note: Prose = ""


def question(link: Op, ground: Ground, solving: Sequence[Op] = (), unknowns: Collection[Symbol] = ()) -> Question:
    """The coefficients in the equations that it is `solving` are unknowns."""
    relations = [link, *ground.assumed, *solving]
    for old, new in ground.rows:
        relations = [op(each.op, *(reindex(side, old, new) for side in each.args)) for each in relations]
    model = model_of(*relations)
    if model is GENERAL and (ground.model is ONE_PREDICTOR or is_about_one_predictor(*relations)):
        relations, model = list(map(with_one_predictor, relations)), ONE_PREDICTOR
    elif model is not GENERAL and ground.model and ground.model is not ONE_PREDICTOR:
        model = ground.model
        relations = [rewritten_relation(each, through_origin) if model == ORIGIN else each for each in relations]
    if solving:
        unknowns = [symbol for each in relations[1:] for symbol in letters(each) if symbol in ESTIMATE_OF]
    return Question(relations[0], model, tuple(relations[1:]), frozenset(unknowns))


def ask(link: Op, ground: Ground, solving: Sequence[Op] = ()) -> Outcome:
    asked = question(link, ground, solving)
    return Outcome(link, asked.answer(), asked, "premises" if solving else "identity")
