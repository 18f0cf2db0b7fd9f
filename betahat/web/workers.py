"""Every job runs in a process that can be stopped, so that none can stall the server or hold up the rest.

A job starts in the quick lane. If it proves expensive it is broken off there, and queues with its like in the slow one.
"""

import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from pathlib import Path
from threading import BoundedSemaphore, Condition, Event, Lock, Thread, Timer
from time import monotonic
from typing import Any, TypeVar, cast

from exercises.errors import InputError

T = TypeVar("T")


class Busy(InputError):
    """Nothing is wrong with the request, but there is no room for it now."""

    def __init__(self) -> None:
        super().__init__("The server is busy with other people's work. Try again in a moment.")


class Expensive(InputError):
    """The job needed more than its lane allows."""


class Fault(RuntimeError):
    """A job failed by our own fault. The message says where, and quotes nothing that was typed."""


@dataclass(eq=False)
class Lane:
    workers: int
    places: int  # jobs that may be running or waiting
    deadline: float  # seconds, for the wait and again for the work
    allowance: float | None = None  # seconds of CPU, after which a job is broken off without loss of its worker
    niceness: int = 0
    warm: bool = True  # its workers warm up before their first job


QUICK = Lane(workers=3, places=60, deadline=20, allowance=0.3)
SLOW = Lane(workers=2, places=12, deadline=30, niceness=10)
BUILDS = Lane(workers=2, places=4, deadline=240, niceness=10, warm=False)
MEMORY = 600  # seconds, from a worker's first job until it is replaced


class Worker:
    """A fresh interpreter, which starts alike on every system and whatever program started the server."""

    def __init__(self, lane: Lane) -> None:
        self.lane, self.folder, self.first_used = lane, "", inf
        path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "betahat.web.worker", str(lane.niceness)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
            process_group=0,
        )

    def exchange(self, job: Callable[[], Any], allowance: float | None = None) -> Any:
        """What the job returns or raises."""
        assert self.process.stdin and self.process.stdout
        pickle.dump((job, allowance), self.process.stdin)
        self.process.stdin.flush()
        return pickle.load(self.process.stdout)

    def call(self, job: Callable[[], Any]) -> Any:
        """The pipe breaks if the deadline passes."""
        self.first_used = min(self.first_used, monotonic())
        alarm = Timer(self.lane.deadline, self.kill)
        alarm.daemon = True
        alarm.start()
        try:
            return self.exchange(job, self.lane.allowance)
        finally:
            alarm.cancel()

    def kill(self) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                self.process.kill()
            elif self.process.returncode is None:
                os.killpg(self.process.pid, signal.SIGKILL)  # with any TeX that it is running

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self.process:
            pass
        if self.folder:
            shutil.rmtree(self.folder, ignore_errors=True)


class Workers:
    def __init__(
        self,
        warm_up: Callable[[], object],
        quick: Lane = QUICK,
        slow: Lane = SLOW,
        builds: Lane = BUILDS,
        memory: float = MEMORY,
    ) -> None:
        self.quick, self.slow, self.builds = lanes = (quick, slow, builds)
        self.places = sum(lane.places for lane in lanes)
        self._warm_up, self._closed, self._lock = warm_up, Event(), Lock()
        self._room = {lane: BoundedSemaphore(lane.places) for lane in lanes}
        self._freed = {lane: Condition(self._lock) for lane in lanes}
        self._living: set[Worker] = set()
        self._idle: set[Worker] = set()
        turns = range(max(lane.workers for lane in lanes))
        self._start([lane for turn in turns for lane in lanes if turn < lane.workers])
        Thread(target=self._forget, args=(memory,), daemon=True).start()

    def run(self, job: Callable[[], T], theme: str = "") -> T:
        """Jobs on one theme go to one worker while it is free, as its caches know their earlier lines."""
        with suppress(Expensive):
            return self.run_in(self.quick, job, theme)
        return self.run_in(self.slow, job, theme)

    def run_in(self, lane: Lane, job: Callable[[], T], theme: str = "") -> T:
        if not self._room[lane].acquire(blocking=False):
            raise Busy
        try:
            outcome = self._call(self._take(lane, theme), job)
        finally:
            self._room[lane].release()
        if isinstance(outcome, Exception):
            raise outcome
        return cast(T, outcome)

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            for worker in self._living:
                worker.close()

    def _call(self, worker: Worker, job: Callable[[], Any]) -> Any:
        try:
            outcome = worker.call(job)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._retire(worker)
            seconds = f"{worker.lane.deadline:g} seconds"
            return Expensive(f"This needs more than the {seconds} that the page allows. Try less at once.")
        self._free(worker)
        return outcome

    def _take(self, lane: Lane, theme: str) -> Worker:
        with self._lock:
            free = self._freed[lane].wait_for(lambda: [it for it in self._idle if it.lane is lane], lane.deadline)
            if not free:
                raise Busy
            self._idle.remove(worker := max(free, key=lambda it: hash(f"{it.folder} {theme}")))
            return worker

    def _free(self, worker: Worker) -> None:
        with self._lock:
            self._idle.add(worker)
            self._freed[worker.lane].notify()

    def _start(self, lanes: list[Lane]) -> None:
        """One at a time, in the background, so that the first is ready soon."""

        def start() -> None:
            for lane in lanes:
                with self._lock:
                    if self._closed.is_set():
                        return
                    self._living.add(worker := Worker(lane))
                with suppress(EOFError, OSError, ValueError):  # it was closed as it started
                    worker.folder = worker.exchange(tempfile.gettempdir)
                    if lane.warm:
                        worker.exchange(self._warm_up)
                    self._free(worker)

        Thread(target=start, daemon=True).start()

    def _retire(self, worker: Worker) -> None:
        with self._lock:
            self._living.discard(worker)
        worker.close()
        self._start([worker.lane])

    def _forget(self, memory: float) -> None:
        """A worker's caches hold recent lines, so it does not live long. One goes at a time, and while it is idle."""
        while not self._closed.wait(memory / 60):
            with self._lock:
                old = next((it for it in self._idle if monotonic() - it.first_used > memory), None)
                self._idle -= {old}
            if old:
                self._retire(old)
