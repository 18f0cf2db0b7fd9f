"""Shares a class's batches among the cores."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from math import ceil
from typing import Any

from exercises.build.batch import BATCH, Batch, Job, run_batch
from exercises.errors import InputError
from exercises.paper.reading import read_paper
from exercises.paper.variants import Sitting
from exercises.publishing import PLATFORMS
from exercises.tables import Student

Progress = Callable[[int, int], None]  # students done, and in all
FEWEST = 3  # students, below which another process costs more than it saves
_ticks: Any  # in a worker: the count that all of them add to


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker(ticks: Any) -> None:
    global _ticks
    _ticks = ticks
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, and the parent does the talking


def _tick(count: int) -> None:
    with _ticks.get_lock():
        _ticks.value += count


def _in_worker(job: Job, number: int, students: Sequence[Student]) -> Batch:
    return run_batch(Sitting(read_paper(job.table, job.name), job.seed, job.named), job, number, students, _tick)


def _in_parallel(
    job: Job, groups: Sequence[Sequence[Student]], workers: int, report: Callable[[int], None]
) -> Iterator[Batch]:
    from concurrent.futures import wait
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing.sharedctypes import Value

    for platform in set(job.formats).intersection(PLATFORMS):
        import_module("exercises.export").writer(platform)  # once, for workers that fork
    ticks: Any = Value("i")
    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(ticks,))
    try:
        futures = [pool.submit(_in_worker, job, number, group) for number, group in enumerate(groups)]
        for needed_next in ("exercises.marking", *["render.pages"] * bool(job.engine)):
            import_module(needed_next)
        for future in futures:
            while not wait([future], timeout=0.2).done:
                report(ticks.get_obj().value)
            yield future.result()
    except BrokenProcessPool:
        raise InputError(
            "A worker process stopped: memory ran out, or a script calls build outside "
            '`if __name__ == "__main__":`. One worker avoids both.'
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def run_batches(
    sitting: Sitting, job: Job, students: Sequence[Student], workers: int | None, progress: Progress
) -> Batch:
    total, whole, ticks = len(students), Batch(), 0
    workers = max(1, min(workers or _cores(), total // FEWEST, 61))  # Windows can wait for no more
    size = ceil(total / (workers * ceil(total / (workers * BATCH))))
    groups = [students[start : start + size] for start in range(0, total, size)]

    def tick(count: int) -> None:
        nonlocal ticks
        progress((ticks := ticks + count) // 2, total)

    progress(0, total)
    _ = sitting.plans  # now, so that workers which fork find the stories read
    alone = (run_batch(sitting, job, number, group, tick) for number, group in enumerate(groups))
    for batch in alone if workers == 1 else _in_parallel(job, groups, workers, lambda it: progress(it // 2, total)):
        whole.add(batch)
    progress(total, total)
    return whole
