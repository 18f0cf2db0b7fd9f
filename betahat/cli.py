"""The command line: results go to standard output, and messages to standard error."""

import atexit
import codecs
import gc
import io
import os
import sys
from collections.abc import Sequence

from betahat.arguments import parser


def _respell(error: UnicodeError) -> tuple[str, int]:
    """For a terminal that cannot show β or Σ."""
    from betahat.ascii import respelt

    assert isinstance(error, UnicodeEncodeError)
    return respelt(error.object[error.start : error.end]), error.end


def main(argv: Sequence[str] | None = None) -> int:
    codecs.register_error("respell", _respell)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="respell")
    args = (top := parser()).parse_args(argv)
    if args.version:
        from importlib.metadata import version

        print("betahat", version("betahat"))
        return 0
    if args.command is None:
        top.print_help()
        return 0
    # The matrices are tiny and the cores are shared out by process, so BLAS's own threads only cost their start-up.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes many objects and little garbage, and none needs collecting on the way out.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    if args.command in ("build", "solve", "reprint"):
        from betahat.startup import defer_numpy_extras

        defer_numpy_extras()
    from betahat.commands import run

    return run(args)
