import pytest

from exercises.marking.entries import decision_in, numbers_in

LEVERAGE = ("has high leverage", "does not have high leverage")


@pytest.mark.parametrize(
    ("typed", "verdicts", "meaning"),
    [
        ("high leverage", LEVERAGE, True),
        ("Leverage is high.", LEVERAGE, True),
        ("not a high-leverage point", LEVERAGE, False),
        ("influential point", ("is influential", "is not influential"), True),
        ("perhaps", LEVERAGE, None),
    ],
)
def test_a_verdict_is_read_in_the_students_own_words(typed, verdicts, meaning):
    assert decision_in(typed, verdicts) is meaning


def test_a_unit_may_be_shortened_but_not_changed():
    assert numbers_in("499.51 min", "minutes") == [499.51]
    assert numbers_in("499.51 hours", "minutes") == []


REJECTS = """There is sufficient evidence to reject H0|H0 can be rejected|we are able to reject the null|reject H_0
|Reject H0 at the 5% level of significance|reject the null hypothesis in favour of the alternative|Reject H0: β1 = 0
|p < 0.05, so reject H0|Reject H0 (p = 0.003)|strong evidence against H0|The null hypothesis should be rejected
|reject H0: at the 5% level there is evidence that sales rise with advertising.|yes, reject|do not accept H0
|statistically significant|the evidence is sufficient to reject H0|reject at α = 0.05|Since t > 2.447, we reject Ho"""
RETAINS = """insufficient evidence to reject H0|unable to reject H0|H0 cannot be rejected|H0 can’t be rejected|DNR
|There is not enough evidence to reject the null hypothesis at the 0.05 level|there isn't sufficient evidence to reject
|no evidence against H0|we do not have enough evidence to reject H0|could not reject
|The evidence is insufficient to reject H0
|do not reject H0: b1 = 1|No, do not reject|failed to reject|H0 is retained|insignificant|not able to reject H0
|do not reject H0: there is too little evidence that sales rise|no reason to reject H0|non-significant"""
UNCLEAR = """No, reject|no we reject H0|reject H1|H1 cannot be rejected|cannot fail to reject|reject or do not reject
|reject H0, there is no evidence that sales rise|there is evidence that the slope is zero|no evidence to accept H0
|sufficient evidence|p < 0.05|reject H0 if t > 2.447|reject, do not reject|reject H0? no|weak evidence against H0|H0"""


@pytest.mark.parametrize(
    ("texts", "rejects"), [(REJECTS, True), (RETAINS, False), (UNCLEAR, None)], ids=["r", "n", "?"]
)
def test_a_decision_is_read_the_right_way_round_or_not_at_all(texts, rejects):
    for text in texts.split("|"):
        assert decision_in(text, ("reject", "do not reject")) is rejects, text
        assert decision_in(text, ("do not reject", "reject")) is (None if rejects is None else not rejects), text
        assert decision_in(text, ("do not reject", "inconclusive")) in (None, rejects is False or None), text


@pytest.mark.parametrize(
    "verdicts",
    [
        "outlier|not an outlier",
        "high|not high",
        "warning|no warning",
        "add|stop",
        "keep|remove",
        "do not reject|inconclusive",
    ],
)
def test_each_verdict_is_read_as_itself(verdicts):
    pair = tuple(verdicts.split("|"))
    assert [decision_in(text, pair) for text in pair] == [True, False]
