"""Simulated students on every question type, and the time that marking takes. benchmarks.peer times the export.

python -m benchmarks.marking students [--variants 1000] [ID ...]
python -m benchmarks.marking speed [--scripts 300]
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from collections import Counter
from fractions import Fraction
from pathlib import Path
from random import Random

from exercises import catalogue, key
from exercises.marking import mark_question
from exercises.paper.question import WorkedQuestion
from exercises.paper.reading import read_paper
from exercises.paper.variants import Sitting
from exercises.tables import Student as Enrolled
from exercises.tables import write_csv
from tests.papers import stored, variant
from tests.students import Student, calculations, lost

PAPER = """
title = "Regression test"
[[question]]
data = { predictors = 1, n = [8, 10], numbers = "natural" }
parts = [
  "scatter-plot", "sums-of-squares", "fit-line", "error-variance", "anova-build", "slope-test",
  "mean-response-interval", "prediction-interval", "correlation", "r-squared", "residual-plot",
]
[[question]]
data = { predictors = 2, n = 10, numbers = "natural" }
parts = ["build-xtx", "estimate-coefficients", "multiple-anova", "overall-f-test", "partial-f-test"]
"""
BETAHAT = (sys.executable, "-m", "betahat")
FAULTS = ("right work marked down", "slips not named", "errors that cost twice", "errors that cost nothing")


def examine(question: WorkedQuestion, record: key.Record, dice: Random, where: str) -> Counter[str]:
    """Three students who are right, one for each slip that can be made, and one with an error of their own."""
    tally: Counter[str] = Counter()

    def fault(name: str, detail: object) -> None:
        tally[name] += 1
        print(f"{where}: {name}: {detail}")

    for _ in range(3):
        tally["right students"] += 1
        marks = mark_question(record, Student(question, dice).answers())
        if astray := [mark for mark in marks if mark.verdict != "right"]:
            fault("right work marked down", astray[0])
    steps = calculations(question)
    planted = [(step, slip.id, slip.formula) for step in steps for slip in step.slips]
    for step, id, error in planted + [(step, "", Fraction(9, 10)) for step in dice.sample(steps, min(1, len(steps)))]:
        student = Student(question, dice, {step.field: error})
        answers = student.answers()
        losses = lost(mark_question(record, answers))
        if not id and step.accepted.low <= float(answers[step.field]) <= step.accepted.high:
            continue  # a tenth of next to nothing
        tally["students with a slip" if id else "students with another error"] += 1
        if (own := losses.pop(step.field, None)) is None:
            fault("errors that cost nothing", (step.field, id, answers[step.field]))
        elif id and id not in dict(own.slips):
            fault("slips not named", (id, own))
        if losses and student.absurd:
            tally["who lost more by going on from an impossible value"] += 1
        elif losses:
            fault("errors that cost twice", (step.field, id, next(iter(losses.values()))))
    return tally


def students(variants: int, ids: list[str]) -> int:
    """The long paper, with a new seed and the other kind of numbers every ten; then the types in turn, alone."""
    tally, dice = Counter[str](), Random(1)
    for i in range(0 if ids else variants):
        if i % 10 == 0:
            text = PAPER.replace("natural", "friendly") if i % 20 else PAPER
            sitting = Sitting(read_paper(tomllib.loads(text), "paper.toml"), str(i))
        version = sitting.variant(Enrolled(str(i)))
        for question, record in zip(version.questions, stored(version)["questions"], strict=True):
            assert isinstance(question, WorkedQuestion)
            tally += examine(question, record, dice, f"variant {i}")
    print("The long paper:", dict(tally))
    alone, types = Counter[str](), [catalogue.parts()[id] for id in ids or catalogue.parts()]
    for i in range(variants):
        part = types[i % len(types)]
        data = {"numbers": dice.choice(["friendly", "natural"]), "given": dice.choice(part.given)}
        version = variant([part.id], i, **data)
        alone += examine(version.questions[0], stored(version)["questions"][0], dice, f"{part.id} {i} {data}")
    print("Each type alone:", dict(alone))
    print(faults := {name: tally[name] + alone[name] for name in FAULTS})
    return int(any(faults.values()))


def timed(title: str, *command: object) -> None:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    print(f"{title}: {statistics.median(times):.2f} s, the whole command, median of 3")


def speed(scripts: int) -> int:
    with tempfile.TemporaryDirectory() as name:
        folder, dice = Path(name), Random(1)
        sitting = Sitting(read_paper(tomllib.loads(PAPER), "paper.toml"), "1")
        versions = [sitting.variant(Enrolled(str(i + 1))) for i in range(scripts)]
        rows = []
        for version in versions:
            row = {"id": version.student.id}
            for question in version.questions:
                step = dice.choice(calculations(question))
                error = step.slips[0].formula if step.slips else Fraction(9, 10)
                row |= Student(question, dice, {step.field: error}).answers()
            rows.append(row)
        fields = ["id", *(it.field for q in versions[0].questions for part in q.parts for it in part.answers)]
        (folder / "answers.csv").write_bytes(write_csv([fields, *([row.get(it) for it in fields] for row in rows)]))
        (folder / "staff").mkdir()
        text = "".join(key.key_text(sitting, (key.packed(key.record(version)) for version in versions)))
        (folder / "staff" / "key.json").write_text(text)
        print(f"The key: {len(text) / scripts / 1000:.1f} kB a student")
        timed(
            f"{scripts} scripts of {len(fields) - 1} answers marked", *BETAHAT, "mark", folder, folder / "answers.csv"
        )
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["students", "speed"])
    parser.add_argument("ids", nargs="*")
    parser.add_argument("--variants", type=int, default=1000)
    parser.add_argument("--scripts", type=int, default=300)
    args = parser.parse_intermixed_args()
    return students(args.variants, args.ids) if args.job == "students" else speed(args.scripts)


if __name__ == "__main__":
    sys.exit(main())
