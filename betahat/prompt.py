"""`betahat check` with no file: each line is judged as it is typed."""

from collections.abc import Callable
from contextlib import suppress

from betahat.results import Result
from exercises.checking import line_blocks, summary
from exercises.errors import InputError
from render.text import blocks_to_text

GREETING = 'Type a line at a time, such as "SSE = sum (yi - yhat_i)^2". "undo" takes one back; an empty line ends.'


def converse(judge: Callable[[str], Result]) -> int:
    with suppress(ImportError):
        import readline  # noqa: F401  (arrow keys and history, where the system has it)
    lines: list[str] = []
    report = judge("").details
    print(GREETING)
    with suppress(EOFError):
        while line := input(f"{len(lines) + 1}> ").strip():
            tried = lines[:-1] if line == "undo" else [*lines, line]
            try:
                result = judge("\n".join(tried))
            except InputError as error:
                print(error)
                continue
            report, lines, blocks = result.details, tried, result.document.blocks
            ending = blocks[len(blocks) - bool(report.goal) - bool(report.next_step) :]  # the goal and the hint
            latest = [block for it in report.lines if it.line == len(lines) for block in line_blocks(it)]
            print(blocks_to_text((*latest, *ending)))
    print(summary(report))
    return 0 if report.passed else 1
