"""Whole commands on the paper that R/exams also has, beside R/exams where it is installed.

python -m benchmarks.peer [--students 1 30 300 3000] [--engine pdflatex] [--runs 3] [--no-r]

R/exams is timed for 1 and 30 students, and its cost for each further student carries that line on to larger classes.
"""

import argparse
import compileall
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

PEER = Path(__file__).parents[2] / "shared" / "peer"
BETAHAT = [sys.executable, "-m", "betahat"]


def megabytes_of_tree(pid: int) -> float:
    """A process and all below it, with shared pages counted once. It needs Linux's /proc."""
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        own = Path(f"/proc/{pid}/smaps_rollup").read_text().partition("\nPss:")[2].split()[0]
    except (OSError, IndexError):
        return 0
    return int(own) / 1024 + sum(megabytes_of_tree(int(child)) for child in children)


def timed(command: list[object], runs: int, watch: bool = False) -> tuple[float, float]:
    """The median seconds, each run in a new folder, and the most memory that any took."""
    seconds, peak = [], 0.0
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            process = subprocess.Popen([str(word) for word in command], cwd=folder, **quiet)
            while watch and process.poll() is None:
                peak = max(peak, megabytes_of_tree(process.pid))
                time.sleep(0.2)
            if process.wait():
                sys.exit(f"failed: {command}")
            seconds.append(time.perf_counter() - start)
    return median(seconds), peak


def has_r_exams() -> bool:
    load = ["Rscript", "-e", "library(exams)"]
    return bool(shutil.which("Rscript")) and not subprocess.run(load, capture_output=True).returncode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="+", default=[1, 30, 300, 3000])
    parser.add_argument("--engine", default="pdflatex")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--no-r", action="store_true")
    args = parser.parse_args()
    for package in ("betahat", "derive", "exercises", "render"):
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)  # as an installed copy is
    print(f"--help: {timed([*BETAHAT, '--help'], 9)[0]:.3f} s")
    beside = not args.no_r and has_r_exams()
    one, thirty = (timed(["Rscript", PEER / "run.R", n, "."], args.runs)[0] if beside else 0 for n in (1, 30))
    build = [*BETAHAT, "build", PEER / "paper.toml", "--variants"]
    for n in args.students:
        seconds, memory = timed([*build, n, "--engine", args.engine], 1 if n > 1000 else args.runs, watch=n > 1000)
        peer = one + (thirty - one) * (n - 1) / 29
        ratio = f"; R/exams {peer:.1f} s, {peer / seconds:.1f}x" * beside
        print(f"{n} students: {seconds:.2f} s{f', {memory:.0f} MB' * bool(memory)}{ratio}", flush=True)
    seconds = timed([*build, 30, "--format", "moodle"], args.runs)[0]
    peer = timed(["Rscript", PEER / "moodle.R", 30, "."], args.runs)[0] if beside else 0
    print(f"30 to Moodle: {seconds:.2f} s" + f"; R/exams {peer:.1f} s, {peer / seconds:.1f}x" * beside)


if __name__ == "__main__":
    main()
