"""Plots of the residuals."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Annotated, Literal

from derive.formulas.simple import b0, b1, e, n, x, yhat
from derive.term import Symbol
from exercises.arithmetic.distributions import upper_tail
from exercises.arithmetic.rounding import rounded
from exercises.catalogue import CURVES, LINES, part
from exercises.methods import diagnostic_plots as plots
from exercises.methods.diagnostics.readings import READINGS, hints, normality, read, seen, specimen, stray_tails
from exercises.methods.diagnostics.rows import folded, hand_over
from exercises.methods.inference import number
from exercises.methods.plots import PLOT_TICKS
from exercises.methods.points import some_rows
from exercises.settings import Between
from exercises.working.steps import Ask, Cell, Draw, Items, OnSheet, Say, Step, Value, Work
from exercises.working.study import Study
from exercises.working.tabulation import MOST_ROWS

AGAINST_X = ("curvature", "funnel", "outlier")
AXES = {"drift": "time order"} | dict.fromkeys(("curvature", "funnel"), "either $x$ or the fitted value")
Count = Annotated[int, Between(1, len(READINGS))]


@part(2, "cases raw", "interpretation", shows=("curvature", "funnel", "clean"))
def residual_plot(study: Study, against: Literal["x", "fitted"] = "x") -> Iterator[Step]:
    """Plot the residuals, and comment."""
    plot, across = plots.residuals_against(study, int(against == "x")), x if against == "x" else yhat
    comment = "Describe the plot, and say what it tells you about the model's assumptions."
    if study.fit.n > MOST_ROWS:
        yield from (Ask("This is a residual plot of the fitted line. " + comment), OnSheet(Draw([plot])))
    else:
        missing = some_rows(study, 2) if study.given == "raw" and "fitted-and-residuals" not in study.parts else []
        yield from hand_over(study, *[b0, b1] * bool(missing))
        yield Ask(
            "The table gives the residuals of the least-squares line. {% if missing %}Find those of observations "
            "{{ missing }}. {% endif %}Plot {{ e }} against {{ across }}. " + comment,
            missing=missing,
            across=across,
        )
        rows: list[list[Cell]] = [[i, Value(across.at(i)), Value(e.at(i))] for i in range(1, study.fit.n + 1)]
        study.withhold(*map(e.at, missing))
        yield OnSheet(folded([Symbol("i", "i"), across, e], rows))
        study.shown.add("column e")
        for turn, row in enumerate(missing, 1):
            yield from (Work(yhat.at(row), 0, unless_known=True), Work(e.at(row), 1, field=f"e{turn}"))
        yield from (Draw([plot], marks=2), PLOT_TICKS)
    found = seen(study, *AGAINST_X)
    yield Say("{{ look }}", 1, look=read(found, "look"))
    yield Say("{{ meaning }}", 1, meaning=read(found, "meaning"))
    yield from hints(study, *AGAINST_X)


def _shuffled_patterns(study: Study, but: str) -> list[str]:
    return [it for it in study.choices.drawn("patterns", lambda dice: dice.shuffled(READINGS)) if it != but]


def _own_patterns(study: Study) -> list[str]:
    """Drift shows only in time order, so that plot is kept for when there is nothing else to see."""
    found = seen(study, *AGAINST_X)
    return seen(study, "drift") if found == ["clean"] else found


@part(2, "plot", "interpretation", shows=("curvature", "funnel", "outlier", "clean"))
def residual_patterns(study: Study, count: Count = 3) -> Iterator[Step]:
    """Name each plot's pattern, the assumption and a remedy."""
    own = _own_patterns(study)
    first = plots.residuals_in_order(study) if own == ["drift"] else plots.residuals_against(study, 1)
    others = [specimen(study, pattern) for pattern in _shuffled_patterns(study, own[0])[: count - 1]]
    yield Ask(
        "Plot A shows the residuals of the line fitted to these data.{% if others %} The other{{ rest }} from "
        "{{ source }}. For each plot, n{% else %} N{% endif %}ame the pattern, say which assumption, if any, it calls "
        "into question, and suggest a remedy.",
        others=bool(others),
        rest="s come" if count > 2 else " comes",
        source="other studies" if count > 2 else "another study",
    )
    shown = plots.titled([first, *(plot for _, plot in others)])
    yield OnSheet(Draw(shown))
    for plot, found in zip(shown, [own, *([pattern] for pattern, _ in others)], strict=True):
        yield Say("{{ title }}. {{ look }}", 1, title=plot.title, look=read(found, "look"))
        yield from (Say("{{ it }}", 1, it=read(found, aspect)) for aspect in ("meaning", "remedy"))
        if plot is shown[0]:
            yield from hints(study, *AGAINST_X)


@part(2, "none", "recall", shapes=(*LINES, *CURVES))
def sketch_pattern(study: Study, count: Count = 2) -> Iterator[Step]:
    """Sketch the plot that a given violation would give."""
    if "residual-patterns" in study.parts:  # its plots must not be there to copy
        own = _own_patterns(study)[0]
        chosen = [*reversed(_shuffled_patterns(study, own)), own][:count]
    else:
        chosen = [*_shuffled_patterns(study, "clean"), "clean"][:count]
    causes = [Say(READINGS[pattern].cause) for pattern in chosen]
    lead = "Sketch, with labelled axes, the residual plot that you would expect if"
    if count == 1:
        yield Ask(lead + " {{ cause }}.", cause=causes[0])
    else:
        yield Ask(lead + ":")
        yield OnSheet(
            Items([Say("{{ it }}{{ stop }}", it=it, stop="." if it is causes[-1] else ";") for it in causes], True)
        )
    sketches = []
    for i, pattern in enumerate(chosen, 1):
        found, plot = specimen(study, pattern)
        yield Say(
            "{% if numbered %}Sketch {{ i }}. {% endif %}The axes are the residual and {{ across }}.",
            1,
            numbered=count > 1, i=i, across=Say(AXES.get(found, "any one of $x$, the fitted value and time order")),
        )  # fmt: skip
        yield Say("{{ look }}", 1, look=read([found], "look"))
        sketches.append(replace(plot, title=f"Sketch {i}" * (count > 1)))
    yield Draw(sketches)


def _build_normal_plot(study: Study) -> Iterator[Step]:
    course, count, i = study.course, study.fit.n, Symbol("j", "j")
    rank = study.let("j", "j", study.choices.for_student("rank", range(2, max(count // 2, 2) + 1)))
    is_blom, half = course.cut_offs.normal_scores == "blom", number("0.5")
    formula = (rank - number("0.375")) / (n + number("0.25")) if is_blom else (rank - half) / n
    scores = [rounded(Fraction(plots.normal_score(course, j, count)), 2, pad=True) for j in range(1, count + 1)]
    ordered = sorted(range(1, count + 1), key=lambda row: study.fit.e[row - 1])
    head: list[Cell] = [i, "residual", "score"]
    rows: list[list[Cell]] = [[j, Value(e.at(row)), scores[j - 1]] for j, row in enumerate(ordered, 1)]
    yield Ask(
        "The table gives the residuals of the fitted line in order of size. The normal score of rank $j$ has the area "
        "{{ formula }} to its left under the standard normal curve. Find that area for $j = {{ rank }}$, and complete "
        "the scores by symmetry. Plot the scores against the residuals, and say what the plot tells you.",
        formula=formula,
        rank=Value(rank),
    )
    yield OnSheet(folded(head, [row if 2 * j <= count + 1 else [*row[:2], "…"] for j, row in enumerate(rows, 1)]))
    area = upper_tail("z", -plots.normal_score(course, int(study[rank]), count))
    yield Work(study.define("area", r"\text{area}", formula, area), 1)
    yield Say("The score of rank $n + 1 - j$ is minus that of rank $j$.", 1)
    yield from (folded(head, rows), Draw([plots.normal_scores(study)], marks=2), PLOT_TICKS)


@part(2, "plot cases", "interpretation", shows=("skewed", "clean"))
def normal_scores_plot(study: Study) -> Iterator[Step]:
    """Read a normal scores plot, or build one."""
    if study.given == "cases" and study.fit.n <= MOST_ROWS:
        yield from _build_normal_plot(study)
    else:
        yield Ask("Describe this normal scores plot of the residuals, and say what it tells you about the errors.")
        yield OnSheet(Draw([plots.normal_scores(study)]))
    yield from (Say("{{ it }}", 1, it=it) for it in normality(study))
    yield from (*hints(study, "skewed", "outlier"), *stray_tails(study))
