"""A worker's own side: it takes pickled jobs from the server, and ends when the server does."""

import _thread
import os
import pickle
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, suppress
from threading import Event, Thread
from time import process_time
from types import FrameType
from typing import Any

from betahat.web import limits
from betahat.web.workers import Expensive, Fault
from exercises.errors import InputError
from render.errors import RenderError


class _Spent(BaseException):
    """Not an Exception, so that no job takes it for a failure of its own."""


@contextmanager
def _allowed(seconds: float | None) -> Iterator[None]:
    """Breaks off what it encloses after so much CPU time. Windows has no timer signal, so a thread keeps watch."""
    done, start = Event(), process_time()

    def interrupt(_: int, frame: FrameType | None) -> None:
        is_importing = any("<frozen importlib" in it.f_code.co_filename for it, _ in traceback.walk_stack(frame))
        if not done.is_set() and not is_importing:  # half a module would spoil later jobs
            raise _Spent

    def watch() -> None:
        while seconds and not done.wait(0.05):
            if process_time() - start > seconds:
                _thread.interrupt_main(signal.SIGINT)

    signal.signal(signal.SIGINT, interrupt)
    Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def whereabouts(error: BaseException) -> str:
    """Without the error's message, which may quote what was typed."""
    return "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__


def _outcome(job: Callable[[], Any], allowance: float | None) -> Any:
    try:
        with _allowed(allowance):
            return job()
    except (_Spent, MemoryError):
        return Expensive("This needs more than the page allows. Try less at once.")
    except (InputError, RenderError) as error:
        return InputError(str(error))
    except Exception as error:
        return Fault(whereabouts(error))


def _confine(niceness: int) -> None:
    if sys.platform != "win32":
        import resource

        os.nice(niceness)
        with suppress(ValueError):  # there is a lower limit already
            resource.setrlimit(resource.RLIMIT_DATA, (limits.MEMORY_BYTES,) * 2)


def main() -> None:
    pipe, sys.stdout = sys.stdout.buffer, sys.stderr
    _confine(int(sys.argv[1]))
    with tempfile.TemporaryDirectory(prefix="betahat-") as folder, chdir(folder), suppress(EOFError, BrokenPipeError):
        tempfile.tempdir = folder  # the server removes it, should it have to kill this process
        while True:
            pickle.dump(_outcome(*pickle.load(sys.stdin.buffer)), pipe)
            pipe.flush()


if __name__ == "__main__":
    main()
