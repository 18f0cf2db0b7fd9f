"""A bound on work that needs no signals: those who work look at the clock, and give up when the time is spent."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

clock = getattr(time, "thread_time", time.monotonic)  # a browser has no processor time
_deadline: ContextVar[float] = ContextVar("deadline", default=float("inf"))


def deadline(seconds: float) -> float:
    """That many seconds from now, or the end of the present allowance if it comes first."""
    return min(clock() + seconds, _deadline.get())


def is_spent() -> bool:
    return clock() > _deadline.get()


@contextmanager
def allowance(seconds: float) -> Iterator[None]:
    token = _deadline.set(deadline(seconds))
    try:
        yield
    finally:
        _deadline.reset(token)
