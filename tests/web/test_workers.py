import os
import tempfile
import time
import timeit
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from betahat.web.workers import Busy, Expensive, Fault, Lane, Workers
from exercises.errors import InputError
from exercises.limits import ROWS

NONE = Lane(workers=0, places=1, deadline=0.01)


def spinning(seconds):
    """A job that keeps a core busy, made of functions that a worker can import."""
    setup = f"from time import process_time; end = process_time() + {seconds}"
    return partial(timeit.timeit, "while process_time() < end: pass", setup, number=1)


@pytest.fixture(scope="module")
def workers():
    with closing(Workers(os.getpid, Lane(1, 4, 60, allowance=0.05), Lane(1, 1, 60), NONE)) as started:
        started.run_in(started.slow, os.getpid)
        yield started


def test_an_expensive_job_moves_aside_and_still_finishes(workers):
    quick = workers.run(os.getpid)
    with pytest.raises(Expensive):
        workers.run_in(workers.quick, spinning(30))
    assert workers.run(spinning(0.3)) > 0.25
    assert workers.run(os.getpid) == quick != os.getpid()


def test_a_full_lane_refuses_more_and_holds_up_no_other(workers):
    with ThreadPoolExecutor() as threads:
        first, second = (threads.submit(workers.run_in, workers.slow, partial(time.sleep, 1)) for _ in "12")
        assert workers.run(partial(abs, -1)) == 1
        assert {type(it.exception()) for it in (first, second)} == {type(None), Busy}
    with pytest.raises(Busy):
        workers.run_in(workers.builds, os.getpid)


def test_bad_input_comes_back_whole_and_a_fault_without_its_message(workers):
    with pytest.raises(InputError, match="The table has more than"):
        workers.run(partial(ROWS.check, 10**6, "The table"))
    with pytest.raises(Fault, match=r"ValueError$") as fault:
        workers.run(partial(int, "private"))
    assert "private" not in str(fault.value)


def test_a_job_past_its_deadline_is_stopped_and_leaves_nothing(workers):
    lane = workers.slow
    folder = Path(workers.run_in(lane, tempfile.mkdtemp))
    lane.deadline = 0.2
    with pytest.raises(Expensive, match=r"0\.2 seconds"):
        workers.run_in(lane, partial(time.sleep, 30))
    lane.deadline = 60
    assert not folder.parent.exists()
    assert workers.run_in(lane, partial(abs, -1)) == 1


def test_a_worker_that_has_seen_work_is_replaced():
    with closing(Workers(os.getpid, Lane(1, 1, 60), NONE, NONE, memory=0.2)) as workers:
        first = workers.run(os.getpid)
        assert any(time.sleep(0.05) or workers.run(os.getpid) != first for _ in range(200))
