"""Where jobs run: on this machine's threads, or on a Dask cluster."""

from concurrent.futures import Future
from typing import Protocol

from rollsim.engine.tallies import Tallies
from rollsim.runner.tasks import Task
from rollsim.system.threads import ThreadPool

JobFuture = Future[tuple[Tallies, float]]


class Workers(Protocol):
    job_seconds: float  # how long a job should take

    def capacity(self) -> int:
        """How many jobs can run at once, just now."""

    def start_job(self, task: Task, start: int, stop: int) -> JobFuture: ...


class Threads(ThreadPool):
    job_seconds = 0.1

    def capacity(self) -> int:
        return self.size

    def start_job(self, task: Task, start: int, stop: int) -> JobFuture:
        return self.submit(task.run, start, stop)
