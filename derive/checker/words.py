"""What the words round a formula say of it. Those that may change its meaning withhold the verdict: none is guessed."""

import re
from dataclasses import replace

from derive.checker.questions import Ground, Wording
from derive.checker.variants import ORIGIN
from derive.reader import is_free
from derive.structure import letters


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\\\w])(?:{pattern})(?![a-z])", re.IGNORECASE)


_ORIGIN = r"through (?:the origin|\(0, ?0\))|(?:no|zero)[- ]intercept|without (?:an? |the )?(?:intercept|constant)"
_PLAIN = "a|an|the|for|in|with|now|we|let|us|assume|suppose|consider|take|fit|fitting|force|forced|that|there|is|has"
_PLAIN += "|simple|linear|straight|regression|line|model|term|case|least|squares|pass|passes|passing|go|goes|text"
_DIRECTIVE = re.compile(rf"(?i)\W*(?:(?:{_PLAIN})\W+)*(?:{_ORIGIN})(?: (?:{_PLAIN}))*(?:\s*[^\w\s]|\s*$)")
_DENIAL = re.compile(rf"(?i)(?:not|n['’]t) (?:(?:{_PLAIN}) )*through the origin")
_HEDGE = re.compile(r"(?i)\b(?:not|but|unlike|whereas|however|would)\b|n['’]t|\?")
_USUAL_AGAIN = _words(r"(?:with|has|have|includ\w+|add\w*) (?:an|the) intercept|(?:usual|original|standard|full) model")
_AFRESH = _words(
    r"in general|general case|case \w+ ?[:.)]|no longer|otherwise|back to"
    r"|(?:drop|remov|relax|without)\w* (?:that|this|the) (?:assum|condi|restr)\w+"
)

_OTHER_ERRORS = _words(
    r"(?:assum\w+|suppos\w+|if|when|under|with|for|let|errors)\b[^.]*\b(?:heteros[ck]edastic\w*|non-?normal\w*|skewed"
    r"|(?<!not )(?:auto)?correlated|(?:unequal|non-?constant|different) variances?|variance[^.,=]*x_?\{?i|uniform\w*"
    r"|x (?:is|are) random|(?:not|n't) (?:independent|uncorrelated|constant|normal\w*)|dependent(?! variable))"
    r"|without normal\w*|AR ?\(1\)|omitted|measure\w* (?:with )?error|true (?:model|relation\w*) is"
)
_OTHER_FIT = _words(
    r"ridge|lasso|logistic|poisson|(?:weighted|generali[sz]ed|total) least|WLS|GLS|least absolute|x on y|no slope"
    r"|(?:quadratic|cubic|polynomial|null|constant) (?:model|regression|fit)|intercept[- ]only|(?:any|arbitrary) line"
)
_SEVERAL = _words(
    r"multiple (?:linear )?regression|general linear model"
    r"|(?:[2-9kp]|two|three|four|five|several|many)\W+(?:predictors|regressors|covariates|explanatory)"
)
_SPECIAL_CASE = _words(
    r"perfect\w*|cent(?:e?red|ring|ering)|standardi[sz]ed (?:var|data|x|y)\w*|at the (?:mean|centre|center)"
    r"|equally spaced|infinity|infty|asymptotic\w*|large (?:n|samples?)|approximately"
    r"|(?:two|three|four|five|[2-9]) (?:predictors|points|observations)"
)
_CONDITION = re.compile(
    r"(?i)(?<![\\\w])(if|when|whenever|provided|assum(?:e|ing)|suppos(?:e|ing))\b"
    r"(?>((?:(?!\bthen\b|\\(?:[lgn]eq?|sim)\b)(?:\([^()=]*\)|[^,.;:=<>≤≥≠~∼]))*))(?=[,.;:]|then\b|$)"
)
_OF_THE_MODEL = _words(  # the words in which the usual assumptions are put
    r"the|that|and|are|is|have|has|with|all|each|every|for|of|an|its|their|they|these|this|it|as|usual|above|before"
    r"|also|now|errors?|terms?|eps\w*|sigma|beta\w*|models?|assumptions?|conditions?|holds?|met|true|correct|satisfied"
    r"|standard|simple|linear\w*|straight|line|regression|least|squares|gauss|markov|normal\w*|gaussian|distribut\w+"
    r"|independen\w+|identically|iid|uncorrelated|homos[ck]edastic\w*|constants?|common|equal|same|variances?|means?"
    r"|zero|expectation|fixed|known|non-?random|not (?:random|constant|all (?:equal|the same))|values?|predictors?"
    r"|responses?|observations?|full|column|rank|invertible|non-?singular|exists?|defined|intercept|design|matrix"
    r"|null|hypothesis|contradiction|there|parameters?|coefficients?|data|sample|size|measured|in|new|units"
)
_BY_HAND = re.compile(r"(?i)\W*(?:we|you|i|one) (?!assum|suppos|drop|omit|ha[dv]|force|fit|use a|know|remove|cent)")

_EVERY_PAIR = re.compile(
    r"(?:all|every|any|each|∀)[\s}$\\,]*(?:(?:pairs? )?\(?i\W{0,9}(?:and\W{0,9})?(?:(?:all|every|any) )?)?j\b"
    r"|\bi *, *j *= *1"
)
_APART = re.compile(r"≠|[!/]=|<|\\ne|\\not|distinct|differ")
_EVERY_ROW = re.compile(r"(?:all|every|any|each|∀)[\s}$\\,]*i\b")
_ARBITRARY = re.compile(
    r"(?i)(?:for (?:all|any|every)|arbitrary|forall|∀)[\s}$\\,]+(?:(?:choice|set|values?) of )?"
    r"(?:constants|weights|coefficients|[abckw](?![a-z]))|= *0\W+for (?:all|any|every)\W+(?:beta|β)"
)
_NAMED_IN_WORDS = re.compile(r"(?i:\blet\b)(.{1,30}?)\b(?:be|denotes?|stands? for|represents?)\b([^=]*)$")
_UNUSUAL = _words(r"any|arbitrary|some|deviations?|cent\w+|standardi\w+|log\w*|ordered|ranks?")


def _has_strange_condition(text: str) -> bool:
    """Whether a condition in words alone goes beyond the usual assumptions. "If we expand" is no condition."""
    clauses = (clause for _, clause in _CONDITION.findall(text) if not _BY_HAND.match(clause))
    rest = (_OF_THE_MODEL.sub("", re.sub(r"\\[A-Za-z]+|\^\{?2", "", clause)) for clause in clauses)
    return any(re.search(r"[A-Za-z]{2}|(?<![\w{])[1-9]", it) for it in rest)


def wording_of(text: str) -> Wording:
    is_strange = _has_strange_condition(text)
    return Wording(
        other_errors=is_strange or bool(_OTHER_ERRORS.search(text)),
        other_fit=bool(_OTHER_FIT.search(text)),
        several=bool(_SEVERAL.search(text)),
        special_case=is_strange or bool(_SPECIAL_CASE.search(text)),
        unbiased=bool(re.search(r"(?i)\b(?:let|suppose|assume|consider|any|other)\b.*\bunbiased", text)),
        every_pair=bool(_EVERY_PAIR.search(text)) and not _APART.search(text),
        every_row=bool(_EVERY_ROW.search(text)),
        arbitrary=bool(_ARBITRARY.search(text)),
        identical=bool(re.search(r"(?i)\bi\.?i\.?d\b|identically", text)),
        concludes=bool(re.search(r"(?i)\b(?:so|hence|thus|therefore)\b|∴", text)),
    )


def lasting(wording: Wording, text: str) -> Wording:
    """What of it holds for the lines below: that of a supposition, or of a line that has no formula to bear on."""
    is_supposed = re.search(r"(?i)\b(?:assum|suppos|consider)(?:e|ing)?\b|[:,]\W*$", text)
    if not is_supposed and re.search(r"[=<>≤≥≠~∼]|\\(?:[lgn]eq?|sim)\b", text):
        return Wording(unbiased=wording.unbiased)
    is_aside = not is_supposed and _has_strange_condition(text)  # "This is a minimum if the Hessian is positive."
    return Wording(
        other_errors=wording.other_errors and (not is_aside or bool(_OTHER_ERRORS.search(text))),
        other_fit=wording.other_fit,
        several=wording.several,
        unbiased=wording.unbiased,
        special_case=wording.special_case and bool(is_supposed),
    )


def _renamed(text: str) -> set[str]:
    """The letters to which "let ... be" gives a meaning other than the course's."""
    if not (found := _NAMED_IN_WORDS.search(text)):
        return set()
    names = set(re.findall(r"(?<![\\\w])(SS[ER]|[A-Za-z]\d?)(?![A-Za-z])", found[1]))
    swapped = {"SSR"} if re.search("residual|error", found[2]) else {"SSE"} if "explained" in found[2] else set()
    renamed = names if _UNUSUAL.search(found[2]) else names & swapped
    renamed |= names & set("ABDUVW") if re.search("matri|vector", found[2]) else set()  # which else pass for numbers
    return renamed | {"c"} if renamed & {"w", "k"} else renamed


def told(text: str, ground: Ground) -> Ground:
    """With what the words say of the model from here on. Only a plain directive switches it."""
    ground = replace(ground, renamed=ground.renamed | _renamed(text))
    if _AFRESH.search(text):  # what was assumed of the student's own letters is no special case
        ground = replace(ground, assumed=tuple(it for it in ground.assumed if any(map(is_free, letters(it)))), rows=())
    if _DIRECTIVE.match(text) and not _HEDGE.search(text):
        return replace(ground, model=ORIGIN, may_lack_intercept=False)
    if ground.model == ORIGIN and _USUAL_AGAIN.search(text):
        return replace(ground, model=None, may_lack_intercept=True)
    is_mentioned = re.search(_ORIGIN, _DENIAL.sub("", text), re.IGNORECASE)
    return replace(ground, may_lack_intercept=True) if is_mentioned and ground.model != ORIGIN else ground


def unread(text: str, ground: Ground) -> Ground:
    """After a line that could not be judged, which later lines may rest on."""
    supposes = bool(re.search(r"(?i)\b(?:assum|suppos)(?:e|ing)", text))
    settles = supposes or bool(re.search(r"(?i)\b(?:let|define|denote)\b|:=|≔", text))
    return replace(ground, is_altered=ground.is_altered or supposes, is_partial=ground.is_partial or settles)


def states_hypothesis(text: str) -> bool:
    """A line such as "H0: β1 = 0" says what is tested, and does not assume it."""
    is_stated = re.search(r"(?:H_?\{?[0o₀]\}?|[Nn]ull hypothesis)(?:\W{0,3}:| is\b)", text)
    return bool(is_stated) and not re.search(r"(?i)\b(?:under|if|assum|suppos)", text)


def is_claim_in_words(text: str) -> bool:
    """Whether a condition on this line belongs to a sentence, as in "The interval is narrowest at x0 = x̄"."""
    if states_hypothesis(text) or re.search(r"(?i)\b(?:set|put|substitut|plug)|[:,]\W*$", text):
        return False
    return len(re.findall(r"(?<![\\\w{])(?!beta|sigma|[xy]bar|when|under|text)[A-Za-z]{4,}\b", text)) >= 2
