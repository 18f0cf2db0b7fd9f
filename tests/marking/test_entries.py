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
