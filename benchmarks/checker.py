"""Measure the checker on labelled lines: python benchmarks/checker.py LINES.tsv [DERIVATIONS/]

The table has the columns id, verdict (true or false), form and text. The number that ends a derivation's name is its
first wrong line, 0 for none.
"""

import csv
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median, quantiles

from derive.checker import check

TEN_LINES = """SSE = sum (yi - yhat_i)^2
= sum (yi - b0 - b1 xi)^2
= sum (yi - ybar - b1(xi - xbar))^2
= sum (yi - ybar)^2 - 2 b1 sum (xi - xbar)(yi - ybar) + b1^2 sum (xi - xbar)^2
= SSy - 2 b1 SSxy + b1^2 SSx
= SSy - b1 SSxy
Var(b1) = Var(sum (xi - xbar) yi / SSx)
= sum (xi - xbar)^2 Var(yi) / SSx^2
= sigma^2 SSx / SSx^2
= sigma^2 / SSx^2"""


def lines(table: Path) -> None:
    with table.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    counts, times = Counter[tuple[str, str]](), []
    for row in rows:
        start = time.process_time()
        report = check(row["text"], each=True)
        times.append(1000 * (time.process_time() - start))
        verdict, advice = (report.lines[0].verdict, report.lines[0].advice) if report.lines else ("unreadable", "")
        counts[row["verdict"], verdict] += 1
        if verdict != {"true": "proved", "false": "refuted"}[row["verdict"]]:
            reading = report.lines[0].reading if report.lines else ""
            print(f"{row['id']} ({row['verdict']}, {verdict}): {row['text']}\n    {reading}\n    {advice}")
    decided = sum(count for (_, verdict), count in counts.items() if verdict in ("proved", "refuted"))
    print(f"{len(rows)} lines, {decided / len(rows):.1%} decided")
    print(f"false lines proved: {counts['false', 'proved']}; true lines refuted: {counts['true', 'refuted']}")
    print(f"processor time a line: median {median(times):.1f} ms, 95th percentile {quantiles(times, n=20)[-1]:.0f} ms")


def derivations(folder: Path) -> None:
    files, right, passed = sorted(folder.glob("*.txt")), 0, Counter[bool]()
    for file in files:
        report, expected = check(file.read_text(encoding="utf-8")), int(file.stem.rpartition("_")[2])
        right += (report.first_wrong or 0) == expected
        passed[report.passed] += not expected
        if (report.first_wrong or 0) != expected or not (expected or report.passed):
            print(file.name, *(f"{line.line} {line.verdict}" for line in report.lines if line.verdict != "proved"))
    print(f"{right} of {len(files)} derivations with the right first wrong line")
    print(f"{passed[True]} of {passed.total()} correct derivations proved throughout")


def ten_lines() -> None:
    for label, text in (("new", TEN_LINES), ("with one line added", TEN_LINES + "\nE(b1) = beta1")):
        start = time.process_time()
        check(text)
        print(f"10 lines, {label}: {1000 * (time.process_time() - start):.1f} ms")
    program = "import sys; from derive.checker import check; check(sys.stdin.read())"
    times = []
    for _ in range(5):
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", program], input=TEN_LINES, text=True, check=True)
        times.append(time.perf_counter() - start)
    print(f"10 lines in a new process: {min(times):.2f} s by the clock, the best of 5")


if __name__ == "__main__":
    check("SSx = 0\nH = I")  # the first line pays for the grammar, and for what the prover learns of the models
    for path in map(Path, sys.argv[1:]):
        (derivations if path.is_dir() else lines)(path)
    ten_lines()
