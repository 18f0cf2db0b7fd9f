"""Premises that change the model, and the verdicts that can then no longer be given."""

from derive.checker.questions import Ground, Outcome
from derive.checker.variants import ORIGIN, has_op, names_in
from derive.models import GENERAL
from derive.proof import Prose, say
from derive.reader import OWN, is_free
from derive.structure import MOMENTS, PARAMETERS, letters, rows_of, subterms
from derive.term import Op, Symbol, Term, is_op

WITHOUT_INTERCEPT = "The model here is the line through the origin."
UNSURE_OF_INTERCEPT = (
    "The verdict depends on whether the model has an intercept, and the words leave that open. "
    "Take them out if it has one, or else write just “No intercept”."
)
_RESPONSES, _ERRORS = {"y", "Y"}, {"eps"}
_OF_DATA = {"x", "y", "n", "xbar", "ybar", "SSx", "SSy", "SSxy"}  # which mean the same whatever is fitted
_OF_THE_FIT = {"b0", "b1", "b", "c", "e", "yhat"}


def _is_of_errors(node: Term) -> bool:
    return not names_in(*letters(node)).isdisjoint(_RESPONSES | _ERRORS)


def states_model(link: Op) -> bool:
    """Whether it says how the responses arise, or how they or the errors are distributed."""
    left = link.args[0]
    subjects = left.args if isinstance(left, Op) and left.op in MOMENTS else (left,)
    if not all(isinstance(subject, Symbol) and subject.name in _RESPONSES | _ERRORS for subject in subjects):
        return False
    return link.op == "~" or is_op(left, *MOMENTS) or not names_in(link).isdisjoint({*PARAMETERS, *_ERRORS})


def bears_on_model(link: Op) -> bool:
    """The mean of an estimator with free weights is a condition on the weights, and leaves the model as it is."""
    moments = (part for part in subterms(link) if is_op(part, *MOMENTS, "~") and _is_of_errors(part))
    of_model = (not (is_op(part, "E") and any(map(is_free, letters(part)))) for part in moments)
    return states_model(link) or bool(names_in(link) & _ERRORS) or any(of_model)


def is_of_sample(premise: Op) -> bool:
    """Whether it is about the responses that were observed, as b1 > 0 is."""
    return _is_of_errors(premise) and not has_op(premise, *MOMENTS, "~")


def _is_of_data(link: Op) -> bool:
    return not has_op(link, *MOMENTS, "~") and all(it in _OF_DATA or it.startswith(OWN) for it in names_in(link))


def _renamed(link: Op, ground: Ground) -> Symbol | None:
    scalars = (it for it in subterms(link) if isinstance(it, Symbol) and not it.shape)
    return next(
        (it for it in scalars if it.name.removeprefix(OWN) in ground.renamed and it.name not in ground.declared), None
    )


def doubt(outcome: Outcome, ground: Ground) -> Prose:
    """Why its verdict cannot stand, if it cannot."""
    link, wording, is_refuted = outcome.link, ground.wording, outcome.verdict.status == "refuted"
    names, is_of_chance = names_in(link), has_op(link, *MOMENTS, "~")
    if (ground.is_altered or wording.other_errors) and (is_of_chance or names & {*_ERRORS, "ell", "L"}):
        return "A premise seems to change the model's assumptions, and I can judge this only under the usual ones."
    if wording.other_fit and not _is_of_data(link):
        return "The words speak of another way of fitting, and I can judge this only for ordinary least squares."
    if wording.several and outcome.question.model is not GENERAL and not _is_of_data(link):
        return "The words speak of several predictors, but this is written for one. Use k, p or matrices."
    if ground.model == ORIGIN and outcome.question.model is GENERAL:
        return "I can judge a line in matrices only for a model with an intercept."
    if symbol := _renamed(link, ground):
        return say("I could not follow the meaning that you gave {}. Use the course's, or define a new letter.", symbol)
    if wording.arbitrary and (names & _OF_THE_FIT or outcome.basis.startswith("premise")):
        return "The words speak of any values, but I read these letters as the fit's own. Use other letters."
    if wording.identical and link.op == "~" and not names_in(link.args[0]) <= _ERRORS and rows_of(link):
        return "Only the errors are identically distributed: responses differ in mean, and residuals in variance."
    if is_of_chance and any(map(is_of_sample, ground.assumed)):
        return "A premise is about the sample that was drawn, but this line is about all samples."
    if is_refuted and wording.unbiased and not ground.assumed and any(map(is_free, letters(link))):
        return "This may need the unbiasedness that you state in words. Write its conditions after “assume”."
    if is_refuted and wording.special_case:
        return (
            "This is not true in general, but the words may mean a special case. Write that as a formula, after “if”."
        )
    if ground.is_partial and (is_refuted or "c" in names):
        # The line that was not followed may have given the weights c another meaning.
        return "This may rest on a premise or definition above that I could not follow. Mend that line first."
    return ""
