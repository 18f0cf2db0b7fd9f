"""How fast the page checks, for one student and for a class: python -m benchmarks.web [--students N] [--seconds S]

It starts a server of its own on loopback, and sends its load nowhere else.
"""

import re
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import count
from statistics import median, quantiles
from time import perf_counter, sleep
from urllib.parse import urlencode

EVERY = 2.0  # seconds between one student's checks
DERIVATION = """\
K SSE = K sum (y_i - yhat_i)^2
= K sum (y_i - b0 - b1 x_i)^2
= K sum (y_i - ybar + b1 xbar - b1 x_i)^2
= K sum ((y_i - ybar) - b1 (x_i - xbar))^2
= K sum ((y_i - ybar)^2 - 2 b1 (x_i - xbar)(y_i - ybar) + b1^2 (x_i - xbar)^2)
= K sum (y_i - ybar)^2 - 2 K b1 sum (x_i - xbar)(y_i - ybar) + K b1^2 sum (x_i - xbar)^2
= K (SSy - 2 b1 SSxy + b1^2 SSx)
= K (SSy - 2 b1 SSxy + b1 (SSxy/SSx) SSx)
= K (SSy - 2 b1 SSxy + b1 SSxy)
= K (SSy - b1 SSxy)""".replace("2 K", "2*K").splitlines()
EXPENSIVE = "K sum (x_i + y_i + b0 + b1 + r + s)^12 = K sum (s + r + b1 + b0 + y_i + x_i)^12 + 0 SSE\n" * 3
_factors = count(2)
Timing = tuple[float, bool]  # seconds, and whether the answer was right


def unseen(text: str) -> str:
    """With a new factor in every line, so that no cache has met any of them."""
    return text.replace("K", str(next(_factors)))


@contextmanager
def server() -> Iterator[int]:
    command = [sys.executable, "-m", "betahat", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr
            yield int(re.findall(r":(\d+)/", process.stderr.readline())[0])
        finally:
            process.terminate()


def check(port: int, text: str) -> Timing:
    start = perf_counter()
    try:
        with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as link:
            link.request(
                "POST", "/check", urlencode({"text": text}), {"Content-Type": "application/x-www-form-urlencoded"}
            )
            is_right = b"Every line is proved." in link.getresponse().read()
    except (OSError, HTTPException):
        is_right = False
    return perf_counter() - start, is_right


def student(port: int, start: float, checks: int, first: int, typing: bool) -> list[Timing]:
    """One who is typing adds a line each time; any other pastes ten new ones. Time counts from when a check was due."""
    timings, lines = [], list[str]()
    for turn in range(checks):
        shown = (first + turn) % 10 + 1 if typing else 10
        if not lines or shown == 1 or not typing:
            lines = unseen("\n".join(DERIVATION)).splitlines()
        sleep(max(0, (due := start + turn * EVERY) - perf_counter()))
        is_right = check(port, "\n".join(lines[:shown]))[1]
        timings.append((perf_counter() - due, is_right))
    return timings


def nuisance(port: int, end: float) -> None:
    while perf_counter() < end:
        check(port, unseen(EXPENSIVE))
        sleep(EVERY)


def lesson(port: int, students: int, seconds: float, typing: bool, nuisances: int = 0) -> list[Timing]:
    start, checks = perf_counter(), round(seconds / EVERY)
    with ThreadPoolExecutor(students + nuisances) as threads:
        for _ in range(nuisances):
            threads.submit(nuisance, port, start + seconds)
        sittings = [
            threads.submit(student, port, start + EVERY * i / students, checks, i, typing) for i in range(students)
        ]
        return [timing for sitting in sittings for timing in sitting.result()]


def report(title: str, timings: list[Timing]) -> None:
    times, errors = [1000 * seconds for seconds, _ in timings], sum(not is_right for _, is_right in timings)
    figures = f"median {median(times):5.0f} ms, 95th percentile {quantiles(times, n=20)[-1]:5.0f} ms"
    print(f"{title:54}{figures}, {errors} errors in {len(times)}", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=20, help="for each of the three lessons")
    args, start = parser.parse_args(), perf_counter()
    with server() as port:
        check(port, unseen("\n".join(DERIVATION)))
        print(f"From the command to its first verdict: {perf_counter() - start:.1f} s", flush=True)
        sleep(15)  # for the other workers to start
        report("One check of 10 new lines", [check(port, unseen("\n".join(DERIVATION))) for _ in range(40)])
        many = f"{args.students} students every {EVERY:g} s"
        report(f"{many}, typing", lesson(port, args.students, args.seconds, typing=True))
        report(f"{many}, typing, and 3 expensive", lesson(port, args.students, args.seconds, typing=True, nuisances=3))
        report(f"{many}, 10 new lines each time", lesson(port, args.students, args.seconds, typing=False))


if __name__ == "__main__":
    main()
