"""A question to practise on, which a topic and a short code bring back."""

from dataclasses import dataclass

from exercises import catalogue
from exercises.errors import InputError, did_you_mean
from exercises.paper.reading import read_paper
from exercises.paper.variants import Sitting, Variant
from exercises.tables import Student


@dataclass(frozen=True)
class Topic:
    title: str
    chapter: int
    parts: tuple[str, ...]


# Each answer of these feeds the next, so that follow-through has something to follow.
WHOLE_QUESTIONS = {
    "data-to-slope-test": Topic(
        "From the data to a test of the slope", 1, ("sums-of-squares", "fit-line", "error-variance", "slope-test")
    ),
    "line-to-prediction": Topic(
        "From the line to its two intervals",
        1,
        ("fit-line", "error-variance", "mean-response-interval", "prediction-interval"),
    ),
    "one-unusual-point": Topic(
        "One unusual point: its leverage and influence", 2, ("fit-line", "leverage-simple", "cooks-distance-simple")
    ),
    "matrices-to-f-test": Topic(
        "From the matrices to the F test",
        3,
        ("estimate-coefficients", "multiple-error-variance", "multiple-anova", "overall-f-test"),
    ),
    "one-unusual-case": Topic(
        "One unusual case: its residuals and influence",
        4,
        ("multiple-outliers", "deleted-residual-multiple", "cooks-distance-multiple"),
    ),
}


def topics() -> dict[str, Topic]:
    """The whole questions, and then every question type alone."""
    return WHOLE_QUESTIONS | {id: Topic(part.title, part.chapter, (id,)) for id, part in catalogue.parts().items()}


def practice(topic: str, code: str) -> Variant:
    """Its seed holds a character that no command line can, so that no code brings up a lecturer's own data."""
    if topic not in topics():
        raise InputError(f'There is no topic "{topic}". {did_you_mean(topic, topics())}')
    paper = read_paper({"question": [{"parts": list(topics()[topic].parts)}]}, "Practice")
    return Sitting(paper, f"\0practice {topic} {code}").variant(Student("1"))
