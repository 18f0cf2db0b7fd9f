"""Each command: it calls the API, and prints what comes back."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from betahat import api
from betahat.results import Result
from exercises.errors import InputError, VerificationError
from render.errors import RenderError

LONG_BUILD = 20  # students


def say(lines: Iterable[object]) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def _print_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False))


def _show(result: Result, args: Namespace) -> None:
    say(result.notes)
    if args.json:
        _print_json(result.to_json())
    else:
        print(result)


def _save(result: Result, args: Namespace) -> None:
    say(f"Wrote {path}" for path in result.save(args.out or api.OUTPUT, args.format, args.engine))


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    bars: list[Any] = []

    def update(done: int, total: int) -> None:
        if total >= LONG_BUILD and not bars and sys.stderr.isatty():
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # its thread would be there when the workers fork
            bars.append(tqdm(total=total, unit=" students", leave=False))
        for bar in bars:
            bar.update(done - bar.n)

    try:
        yield update
    finally:
        for bar in bars:
            bar.close()


def build(args: Namespace) -> None:
    options = {
        name: getattr(args, name) for name in ("variants", "students", "seed", "out", "format", "engine", "workers")
    }
    with _progress_bar() as progress:
        done = api.build(args.paper, progress=progress, **options)
    say([*done.notes, done])


def solve(args: Namespace) -> None:
    options = {name: getattr(args, name) for name in ("sums", "at", "select", "enter", "remove", "alpha", "course")}
    result = api.solve(args.data, args.model, **options)
    _show(result, args)
    if not args.json:
        _save(result, args)


def prove(args: Namespace) -> None:
    if bool(args.ids) == args.all:
        raise InputError('Name the proofs, or else give --all. "betahat list proofs" shows them.')
    result = api.prove(
        *args.ids, prerequisites=args.prerequisites, data=args.data, model=args.model, course=args.course
    )
    if args.json or not (args.out and args.all):
        _show(result, args)
    if args.out and not args.json:
        _save(result, args)


def check(args: Namespace) -> int:
    from exercises.tables import read_text

    def judge(text: str) -> Result:
        return api.check(text, goal=args.goal, each=args.each, hint=args.hint, course=args.course)

    if args.file is None and sys.stdin.isatty() and not args.json:
        from betahat.prompt import converse

        return converse(judge)
    result = judge(read_text(sys.stdin.buffer.read() if args.file in (None, "-") else Path(args.file)))
    _show(result, args)
    return 0 if result["passed"] else 1


def mark(args: Namespace) -> None:
    if args.answers and not (args.student or args.set):
        _show(
            api.mark(
                args.folder, args.answers, out=args.out, format=None if args.json else args.format, engine=args.engine
            ),
            args,
        )
    elif args.student and args.set and not (args.answers or args.json):
        print(result := api.rework(args.folder, args.student, ",".join(args.set)))
        if args.out:
            _save(result, args)
    else:
        raise InputError("Give either a table of ANSWERS, or --student and --set (without --json) to rework one memo.")


def reprint(args: Namespace) -> None:
    files = api.reprint(args.folder, *args.student, out=args.out, format=args.format, engine=args.engine)
    say(
        [f"Wrote {path}" for path in files]
        if len(files) <= 8
        else [f"Wrote {len(files)} files in {os.path.commonpath(files)}"]
    )


def listing(args: Namespace) -> None:
    entries = api.catalogue(args.kind)
    if args.json:
        return _print_json(entries)
    width, group = max(len(entry["id"]) for entry in entries), None
    for entry in entries:
        if group != entry.get("chapter"):
            print(f"{'' if group is None else os.linesep}Chapter {(group := entry['chapter'])}")
        print(f"{entry['id']:{width}}  {entry['title']}")
    return None


def new(args: Namespace) -> None:
    path = api.new(
        args.paper,
        chapters=args.chapters,
        marks=args.marks,
        like=args.like,
        course_file=args.course,
        seed=args.seed,
        out=args.out,
        notify=lambda note: say([note]),
    )
    then = f'name it in a paper with course = "{path.name}"' if args.course else f"run: betahat build {path}"
    say([f"Wrote {path}. Edit it, then {then}"])


def serve(args: Namespace) -> None:
    api.serve(args.host, args.port, browser=not args.no_browser and sys.stdout.isatty())


COMMANDS: dict[str, Callable[[Namespace], int | None]] = {
    "build": build, "solve": solve, "prove": prove, "check": check, "mark": mark,
    "reprint": reprint, "list": listing, "new": new, "serve": serve,
}  # fmt: skip


def run(args: Namespace) -> int:
    try:
        status = COMMANDS[args.command](args) or 0
        sys.stdout.flush()
    except (InputError, RenderError) as error:
        say([f"betahat: {error}"])
        return 2
    except VerificationError as error:
        say([f"betahat: verification failed, so nothing was written. {error}"])
        return 3
    except BrokenPipeError:  # as under `| head`; Python's own last flush must find somewhere to go
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        say([f"betahat: {error.filename or ''}: {error.strerror or error}"])
        return 2
    except KeyboardInterrupt:
        say(["betahat: interrupted."])
        return 130
    return status
