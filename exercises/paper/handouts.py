"""The tables that go with a student's version: their data, and their row of the answer grid."""

from exercises.paper.question import WorkedQuestion
from exercises.paper.variants import Variant
from exercises.tables import write_csv
from exercises.working.results import Decision


def data_files(variant: Variant, path: str) -> dict[str, bytes]:
    """Only data that the sheet prints: a question on summaries may ask for what the rows would tell."""
    on_sheet = [it for it in variant.questions if isinstance(it, WorkedQuestion) and "raw" in it.study.shown]
    files = {}
    for question in on_sheet:
        data = question.study.sample.dataset.data
        ending = f".q{question.number}.csv" if len(on_sheet) > 1 else ".csv"
        files[path + ending] = write_csv([list(data), *zip(*data.values(), strict=True)])
    return files


def answer_row(variant: Variant) -> dict[str, str]:
    row = {"id": variant.student.id, "name": variant.student.name, "version": variant.code}
    for question in variant.questions:
        for part in question.parts if isinstance(question, WorkedQuestion) else ():
            for answer in part.answers:
                row[answer.field] = (
                    answer.step.verdicts[not answer.beyond] if isinstance(answer, Decision) else answer.result.text
                )
    return row
