"""The full worked solution, from the same steps as the memos and without their marks."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from derive.formulas.multiple import k, p
from exercises import catalogue
from exercises.arithmetic.spans import point
from exercises.forms.opening import opening
from exercises.methods import plots
from exercises.solving import Problem, observations, several
from exercises.solving.several import Section
from exercises.solving.summary import reasons, results
from exercises.working.choices import Choices
from exercises.working.sample import Sample, untold
from exercises.working.steps import Draw, OnSheet, Say, Step
from exercises.working.study import Study
from exercises.working.worksheet import Worksheet
from exercises.writing.layout import part_blocks
from exercises.writing.typesetter import Typesetter
from render import document as doc


def _part(id: str) -> Callable[[Study], Iterable[Step]]:
    return catalogue.find_part(id, "solve").steps


def _line_plot(study: Study) -> Iterator[Step]:
    bands = plots.bands(study.fit, study.course.alpha) if study.fit.df and study.fit.sse else ()
    yield Draw([plots.scatter(study, plots.fitted_line(study.fit), *bands)], columns=1)
    if bands:
        yield Say(
            "The dashed band is the confidence interval for the mean, and the dotted band the prediction interval."
        )


def _straight_line(problem: Problem) -> Iterator[Section]:
    yield "Sums of squares", _part("sums-of-squares")
    yield "The fitted line", _part("fit-line")
    if not problem.from_sums:
        yield "The data and the line", _line_plot
        yield "What the coefficients mean", _part("interpret-coefficients")
    yield "The error variance", _part("error-variance")
    yield "Analysis of variance", _part("anova-build")
    yield "Test of the slope", _part("slope-test")
    yield "Interval for the slope", _part("slope-interval")
    yield "Test of the intercept", _part("intercept-test")
    yield "Interval for the intercept", _part("intercept-interval")
    yield "Correlation", _part("correlation")
    yield "Determination", _part("r-squared")
    if problem.analysis.at:
        yield "The mean response", _part("mean-response-interval")
        yield "A new observation", _part("prediction-interval")


def _sections(problem: Problem, study: Study) -> Iterator[Section]:
    is_line = study.fit.k == 1 and study.fit.design.intercept
    yield from _straight_line(problem) if is_line else several.sections(problem)
    if problem.analysis.method:
        yield f"{problem.analysis.method.capitalize()} selection", partial(several.selection, problem)
    if not problem.from_sums:
        yield "Each observation", partial(observations.steps, problem)


def _unmarked(node: Any) -> Any:
    if isinstance(node, doc.Chain):
        return replace(node, lines=tuple(map(_unmarked, node.lines)))
    return replace(node, ticks=()) if hasattr(node, "ticks") else node


def _blocks(sheet: Worksheet, steps: Iterable[Step], setter: Typesetter) -> Iterator[doc.Block]:
    """The working alone: not what a sheet would ask, nor the small print for a marker."""
    worked = sheet.run("solve", "", (step for step in steps if not isinstance(step, OnSheet)))
    sheet.digits.settle([worked])
    for block in part_blocks(worked, setter):
        inner = block.blocks if isinstance(block, doc.Answer) else ()
        yield from (_unmarked(it) for it in inner if not isinstance(it, doc.Note))


def _study(problem: Problem) -> Study:
    dataset, found = problem.analysis.dataset, problem.analysis
    sample = Sample(dataset, untold(dataset), fixed=True)
    at = tuple(found.at[variable.name] for variable in sample.story.predictors) if found.at else ()
    study = Study(sample, problem.course, Choices(), (), "sums" if problem.from_sums else "raw", at, from_scratch=True)
    study.known |= {size.name: point(study[size]) for size in (k, p)}
    return study


def solution(problem: Problem) -> doc.Document:
    study = _study(problem)
    sheet, setter = Worksheet(study), Typesetter(study)
    blocks = [
        *part_blocks(sheet.run("", "", opening(study)), setter),
        *(doc.Paragraph((note,)) for note in problem.notes),
    ]
    blocks += [doc.Heading(("Results",)), *results(problem)]
    for title, steps in _sections(problem, study):
        try:
            working = list(_blocks(sheet, steps(study), setter))
        except ZeroDivisionError:
            sheet = replace(sheet, under_way=[])
            working = [doc.Paragraph(("This is undefined. ", *reasons(problem)[:1]))]
        blocks += [doc.Heading((title,)), *working]
    course = problem.course
    return doc.Document(
        problem.title, tuple(blocks), f"Model: {problem.analysis.dataset.model}",
        paper=course.paper, decimal_mark=course.decimal_mark, preamble=course.preamble,
    )  # fmt: skip
