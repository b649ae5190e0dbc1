"""Where jobs run: on this machine's threads, or on a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Protocol

from rollsim.engine.tallies import Tallies
from rollsim.runner.tasks import Task, run_job
from rollsim.system.threads import ThreadPool

JobFuture = Future[tuple[Tallies, float]]


class Workers(Protocol):
    job_seconds: float  # how long a job should take

    def capacity(self) -> int:
        """How many jobs can run at once, just now."""

    def submit(self, task: Task, start: int, stop: int) -> JobFuture: ...


class Threads:
    job_seconds = 0.1

    def __init__(self, pool: ThreadPool) -> None:
        self._pool = pool

    def capacity(self) -> int:
        return self._pool.size

    def submit(self, task: Task, start: int, stop: int) -> JobFuture:
        return self._pool.submit(run_job, task, start, stop)


@contextmanager
def open_workers(threads: int | None, scheduler: str | None) -> Iterator[Workers]:
    if scheduler is None:
        with ThreadPool(threads) as pool:
            yield Threads(pool)
    else:
        from rollsim.runner.cluster import open_cluster

        with open_cluster(scheduler, threads) as cluster:
            yield cluster
