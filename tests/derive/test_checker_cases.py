"""The checker on whole collections. The lines and derivations beside this file are model-written and model-labelled."""

import csv
import re
from pathlib import Path
from random import Random

import pytest

from derive import budget
from derive.book import proofs
from derive.checker import check, lines
from derive.printing import latex, plain, unicode
from exercises.checking import show
from render.html import to_html

HERE = Path(__file__).parent


def rows_in(table):
    with table.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def misjudged(table):
    expected = {"true": ["proved"], "false": ["refuted"]}
    judged = ((row, [line.verdict for line in check(row["text"], each=True).lines]) for row in rows_in(table))
    return [(row["text"], verdicts) for row, verdicts in judged if verdicts != expected[row["verdict"]]]


def misplaced(folder):
    """The number that ends a name is its first wrong line, 0 for none."""
    reports = {file.stem: check(file.read_text(encoding="utf-8")) for file in folder.glob("*.txt")}
    assert reports
    found = {name: "0" if report.passed else str(report.first_wrong) for name, report in reports.items()}
    return [name for name, line in found.items() if not name.endswith("_" + line)]


def test_our_cases():
    assert misjudged(HERE / "checker_lines.tsv") == []
    assert misplaced(HERE / "checker_derivations") == []


def test_the_shared_cases(cases):
    assert misjudged(cases / "steps.tsv") == []
    assert misplaced(cases / "derivations") == []


@pytest.mark.parametrize("id", proofs())
def test_a_proof_of_the_book_reads_back_and_passes(id):
    for printer in (latex, unicode, plain):
        steps = proofs()[id].steps
        text = "\n".join(printer(s.relation)[len(printer(s.relation.args[0])) * s.continues :] for s in steps)
        report = check(text, goal=id)
        assert [line.typed for line in report.lines if line.verdict != "proved" or line.lucky] == []
        assert (len(report.lines), report.goal) == (len(steps), "reached")


def test_no_result_of_the_book_is_reached_by_restating_it():
    restated = {id: "\n".join(map(latex, proof.claims)) for id, proof in proofs().items() if proof.core}
    assert [id for id, text in restated.items() if check(text, goal=id).goal == "reached"] == []


def test_mangled_lines_raise_nothing_and_can_be_shown():
    dice = Random(1)
    texts = [re.findall(r"\\?[A-Za-z]+|.", row["text"]) for row in rows_in(HERE / "checker_lines.tsv")]
    pieces = [piece for text in texts for piece in text] + [chr(code) for code in range(0, 0x2400, 13)]
    verdicts = set()
    for text in texts[::2]:
        for _ in range(dice.choice([1, 1, 2, 6])):
            at = dice.randrange(len(text))
            text[at : at + dice.randrange(2)] = [dice.choice(pieces)]
        report = check("".join(text))
        verdicts |= {line.verdict for line in report.lines}
        assert "<html" in to_html(show(report))
    assert verdicts == {"proved", "refuted", "undecided", "unreadable"}


@pytest.mark.parametrize(
    "line",
    [
        "((x + y + xbar + ybar + n + b0 + b1 + e)^16)^16 = (b1 + 1)^2",
        "Σ_i Σ_j Σ_k Σ_l Σ_m " * 4 + "√(x_i + x_j + x_k + x_l + x_m + 2) ≥ 0",
        "E(SSE^16) = sigma",
        "d/db1 " * 25 + "Q = 1",
        "((((((9^16)^16)^16)^16)^16)^16)^16 = 1",
    ],
)
def test_a_line_that_would_blow_up_is_undecided_when_its_work_is_spent(line, monkeypatch):
    monkeypatch.setattr(lines, "SECONDS", 0.05)
    assert check(line).lines[0].verdict == "undecided"


def test_an_allowance_never_outlasts_the_one_around_it():
    with budget.allowance(-1), budget.allowance(100):
        assert budget.is_spent()
    assert not budget.is_spent()
