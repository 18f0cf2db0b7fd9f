"""The model and its assumptions."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated

from derive.formulas.simple import b1, beta0, beta1, s, sigma, xbar, ybar
from exercises.arithmetic.distributions import upper_tail
from exercises.arithmetic.rounding import leading_zeros, rounded
from exercises.catalogue import CURVES, LINES, part
from exercises.dice import Dice
from exercises.settings import Between
from exercises.working.steps import Ask, Items, OnSheet, Say, State, Step, Value, Work
from exercises.working.study import Study
from exercises.writing.wording import amount, rise, setting


@part(1, "none", "recall")
def state_model(study: Study) -> Iterator[Step]:
    """Write the model and name each symbol."""
    yield Ask("Write down the simple linear regression model for this study, and say what each symbol stands for.")
    yield Say(r"${{ y }} = {{ beta0 }} + {{ beta1 }} {{ x }} + {{ eps }}$, for $i = 1, \dots, n$.", 1)
    yield Say("{{ y }} is the {{ response }} and {{ x }} the {{ predictor }} of {{ case }} $i$.", 1)
    yield Say(
        "{{ beta0 }} and {{ beta1 }} are unknown parameters: the mean {{ response }} at $x = 0$, and the change in "
        "that mean when {{ rise }}.",
        1,
        rise=rise(study),
    )
    yield Say("{{ eps }} is the random error: how far {{ case }} $i$ lies from the line of means.", 1)


@part(1, "none", "recall")
def state_assumptions(study: Study) -> Iterator[Step]:
    """The four error assumptions, and what each implies for y."""
    yield Ask("State the four assumptions made about the errors {{ eps }}, and what each implies for {{ y }}.")
    for assumption in (
        "The errors have mean zero, so $E({{ y }}) = {{ beta0 }} + {{ beta1 }} {{ x }}$: the mean {{ response }} is "
        "linear in the {{ predictor }}.",
        "The errors have the same variance ${{ sigma }}^2$, so the {{ response }} is equally spread at every $x$.",
        "The errors are independent, so the {{ response }} of one {{ case }} tells nothing of how far another's lies "
        "from its mean.",
        "The errors are normal, so each {{ y }} is normal. The {{ y }} are not identically distributed, as their "
        "means differ.",
    ):
        yield Say(assumption, 2)


def supposed(study: Study, name: str, near: Fraction) -> Fraction:
    """A round number for the question to state. It is kept, so that it stays put when a memo is reworked."""
    unit = Fraction(10) ** -(leading_zeros(near) + 2)
    return Fraction(study.choices.drawn(f"supposed {name}", lambda _: str(rounded(near / unit, 0).value * unit)))


@part(1, "none", core=False)
def model_probability(study: Study) -> Iterator[Step]:
    """The distribution of y at a given x, and a tail probability."""
    # Believable parameters, kept well away from the estimates that another part may ask for.
    slope = supposed(study, "beta1", study[b1] * study.choices.for_student("true slope", [7, 8, 12, 13]) / 10)
    at = study.let("x_star", "x", supposed(study, "x", study[xbar]))
    true1, true0 = study.let("beta1", beta1.tex, slope), supposed(study, "beta0", study[ybar] - slope * study[xbar])
    spread = study.let("sigma", sigma.tex, supposed(study, "sigma", study[s] * Fraction(5, 4)))
    centre = float(true0) + float(slope) * study.check(at)
    mean = study.define("mu", "E(Y)", study.let("beta0", beta0.tex, true0) + true1 * at, centre)
    response, predictor = study.sample.variables
    possible = [z for z in range(4, 23) if response.can_be(centre + study.check(spread) * z / 10)]
    tenths = study.choices.for_student("z", possible or [4])
    bound = study.let("bound", "y", study[mean] + study[spread] * tenths / 10)
    yield Ask(
        "Suppose that the model holds with ${{ beta0 }} = {{ a }}$, ${{ beta1 }} = {{ b }}$ and normal errors with "
        "${{ sigma }} = {{ c }}$. Give the distribution of the {{ response }} $Y$ when the {{ predictor }} is "
        "{{ at }}, and the probability that it then exceeds {{ bound }}.",
        a=true0, b=Value(true1), c=Value(spread),
        at=setting(study, at, predictor), bound=amount(study, bound, response),
    )  # fmt: skip
    yield Work(mean, 1)
    yield Say(r"$Y \sim N({{ mean }}{{ comma }}{{ spread }}^2)$.", 1, "CA", mean=Value(mean), spread=Value(spread))
    yield Work(z := study.define("z", "z", (bound - mean) / spread, tenths / 10), 1)
    yield State(area := study.normal_area(Fraction(tenths, 10)), field="Phi")
    yield Work(study.define("P", "P(Y > y)", 1 - area, round(upper_tail("z", study.check(z)), 4)), 1)


CONCEPTS = (
    ("A strong correlation between the {{ predictor }} and the {{ response }} shows that one causes the other.", False,
     "a third variable may drive both, and only a designed experiment can show cause"),
    ("If $r$ is near 0, the two variables are unrelated.", False,
     "$r$ measures only linear association, and a strong curve can have $r = 0$"),
    ("The fitted line always passes through $({{ xbar }}{{ comma }}{{ ybar }})$.", True,
     "${{ b0 }} = {{ ybar }} - {{ b1 }} {{ xbar }}$, so the fitted value at {{ xbar }} is {{ ybar }}"),
    ("Least squares minimises the sum of the residuals.", False,
     "it minimises the sum of their squares; the residuals of any line through the means sum to zero"),
    ("A high {{ R2 }} shows that a straight line is the right model.", False,
     "a curve or one stray point can give a high {{ R2 }}, so the residuals must be plotted"),
    ("The slope {{ beta1 }} has a sampling distribution.", False,
     "{{ beta1 }} is a fixed parameter; it is the estimator {{ b1 }} that varies between samples"),
    ("With enough data, a prediction interval can be made as narrow as we please.", False,
     "it must also allow for the scatter of single values about the mean"),
    ("$r$ and {{ b1 }} always have the same sign.", True, "each is {{ SSxy }} divided by a positive number"),
    ("Measuring the {{ predictor }} in units half as large would change $r$.", False,
     "the factor cancels between {{ SSxy }} and the root of {{ SSx }}"),
    (r"If $H_0: {{ beta1 }} = 0$ is not rejected, the slope has been shown to be zero.", False,
     "too little evidence against a hypothesis is no proof of it"),
    ("Spreading the values of $x$ more widely makes the estimate of the slope more precise.", True,
     "its variance is ${{ sigma }}^2/{{ SSx }}$, and {{ SSx }} grows"),
    ("{{ b1 }} is unbiased only if the errors are normal.", False, "errors with mean zero are enough"),
)  # fmt: skip


def _mixed(dice: Dice, count: int, asked: set[int]) -> list[int]:
    """Some true and some false, and as far as possible none that an earlier part has asked."""
    order = sorted(dice.shuffled(range(len(CONCEPTS))), key=lambda i: i in asked)
    contrary = next(i for i in order if CONCEPTS[i][1] != CONCEPTS[order[0]][1])
    return dice.shuffled(list(dict.fromkeys([order[0], contrary, *order]))[:count])


@part(1, "none", "interpretation", core=False, shapes=(*LINES, *CURVES))
def concept_items(study: Study, count: Annotated[int, Between(1, len(CONCEPTS))] = 3) -> Iterator[Step]:
    """True or false, with a reason."""
    asked = {i for i in range(len(CONCEPTS)) if f"concept {i}" in study.shown}
    places = study.choices.drawn(f"{count} concepts after {len(asked)}", lambda dice: _mixed(dice, count, asked))
    chosen = [CONCEPTS[i] for i in places]
    study.shown |= {f"concept {i}" for i in places}
    yield Ask("Say whether each statement is true or false, and why.")
    yield OnSheet(Items([Say(statement) for statement, _, _ in chosen], numbered=True))
    for i, (_, truth, reason) in enumerate(chosen, 1):
        yield Say("Statement {{ i }} is {{ truth }}: {{ why }}.", 2, i=i, truth=str(truth).lower(), why=Say(reason))
