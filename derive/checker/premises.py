"""Premises that change the model, in words or in a formula, and the verdicts that can then no longer be given."""

import re
from dataclasses import replace

from derive.checker.questions import Ground, Outcome
from derive.checker.variants import ORIGIN, has_op, names_in
from derive.models import GENERAL
from derive.reader import MAX_LENGTH, is_free
from derive.structure import MOMENTS, PARAMETERS, letters, subterms
from derive.term import Op, Symbol, Term, is_op

WITHOUT_INTERCEPT = "The model here is the line through the origin."
UNSURE_OF_INTERCEPT = (
    "The verdict depends on whether the model has an intercept, and the words leave that open. "
    "Take them out if it has one, or else write just “No intercept”."
)
_ORIGIN = r"through the origin|no[- ]intercept|without (?:an |the )?intercept|zero[- ]intercept"
_PLAIN = "a|an|the|for|in|with|now|we|let|us|assume|suppose|consider|take|fit|fitting|force|forced|that|there|is|has"
_PLAIN += "|simple|linear|straight|regression|line|model|term|case|least|squares|pass|passes|passing|go|goes|text"
_DIRECTIVE = re.compile(rf"(?i)\W*(?:(?:{_PLAIN})\W+)*(?:{_ORIGIN})(?: (?:{_PLAIN}))*(?:\s*[^\w\s]|\s*$)")
_DENIAL = re.compile(rf"(?i)(?:not|n['’]t) (?:(?:{_PLAIN}) )*through the origin")
_HEDGE = re.compile(r"(?i)\b(?:not|but|unlike|whereas|however|would)\b|n['’]t|\?")
_OTHER_ERRORS = re.compile(
    r"(?i)\b(?:assum|suppos|if\b|when\b|under\b|with\b|let\b)[^.]*\b(?:heteros[ck]edastic|(?<!not )(?:auto)?correlated"
    r"|(?:unequal|non-?constant|different) variance|non-?normal|variance[^.,=]*x_?\{?i|x (?:is|are) random"
    r"|(?:not|n't) (?:independent|uncorrelated|constant|normal))"
)
_RESPONSES, _ERRORS = {"y", "Y"}, {"eps"}


def told(text: str, ground: Ground) -> Ground:
    """With what the words say of the model. Only a plain directive switches it."""
    text = text[:MAX_LENGTH]
    if _OTHER_ERRORS.search(text):
        ground = replace(ground, is_altered=True)
    if _DIRECTIVE.match(text) and not _HEDGE.search(text):
        return replace(ground, model=ORIGIN, may_lack_intercept=False)
    if ground.model == ORIGIN and re.search(r"(?i)\b(?:with|has|have|includ\w+|add\w*) (?:an|the) intercept", text):
        return replace(ground, model=None, may_lack_intercept=True)
    is_mentioned = re.search(_ORIGIN, _DENIAL.sub("", text), re.IGNORECASE)
    return replace(ground, may_lack_intercept=True) if is_mentioned and ground.model != ORIGIN else ground


def unread(text: str, ground: Ground) -> Ground:
    """After a line that could not be read, which later lines may rest on."""
    supposes = bool(re.search(r"(?i)\b(?:assum|suppos)(?:e|ing)", text))
    settles = supposes or bool(re.search(r"(?i)\b(?:let|define|denote)\b|:=|≔", text))
    return replace(ground, is_altered=ground.is_altered or supposes, is_partial=ground.is_partial or settles)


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


def doubt(outcome: Outcome, ground: Ground) -> str:
    """Why its verdict cannot stand, if it cannot."""
    link = outcome.link
    if ground.is_altered and (has_op(link, *MOMENTS, "~") or names_in(link) & {*_ERRORS, "ell", "L"}):
        return "A premise seems to change the model's assumptions, and I can judge this only under the usual ones."
    if ground.model == ORIGIN and outcome.question.model is GENERAL:
        return "I can judge a line in matrices only for a model with an intercept."
    if ground.is_partial and (outcome.verdict.status == "refuted" or "c" in names_in(link)):
        # The line that was not followed may have given the weights c another meaning.
        return "This may rest on a premise or definition above that I could not follow. Mend that line first."
    return ""
