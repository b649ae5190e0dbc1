"""Running jobs on a dask.distributed cluster."""

import logging
import pickle
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from typing import Any

from rollsim.errors import InputError, PolicyError, RollsimError
from rollsim.runner.tasks import Task
from rollsim.runner.workers import JobFuture
from rollsim.system.fingerprint import package_fingerprint
from rollsim.system.threads import core_count
from rollsim.text.notices import notice
from rollsim.text.words import quote
from rollsim.version import __version__

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 5
# On one machine, Dask's watching of itself takes its time from the games.
_LOCAL_SETTINGS = {
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "10s",
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.worker.memory.monitor-interval": "5s",
    "distributed.scheduler.active-memory-manager.start": False,
}


@contextmanager
def open_cluster(address: str, threads: int | None) -> Iterator["Cluster"]:
    try:
        import dask
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs Dask, which is not installed. "
            "Install rollsim with its extra: pip install 'rollsim[dask]'"
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    with ExitStack() as stack:
        if address.strip().lower() == "local":
            stack.enter_context(dask.config.set(_LOCAL_SETTINGS))
            local = distributed.LocalCluster(
                n_workers=threads or core_count(),
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                silence_logs=logging.CRITICAL,
            )
            address = stack.enter_context(local).scheduler_address
        try:
            client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except ValueError as error:
            raise InputError(
                f"{quote(address)} is not a scheduler's address ({error}). "
                "Give one like tcp://HOST:8786, or 'local'."
            ) from None
        except OSError:
            raise RollsimError(
                f"cannot reach a Dask scheduler at {quote(address)}. "
                "Check that 'dask scheduler' is running there."
            ) from None
        stack.callback(client.close)
        yield Cluster(client)


class Cluster:
    job_seconds = 1.0

    def __init__(self, client: Any) -> None:
        self._client = client
        self._call = _remote_call()
        self._shared: dict[int, tuple[Task, Any]] = {}
        self._capacity, self._counted = 1, float("-inf")
        for worker, identity in client.run(self._call).items():
            _check_identity(identity, f"the worker at {worker}")

    def capacity(self) -> int:
        if time.monotonic() - self._counted > _RECOUNT_SECONDS:
            try:
                threads = sum(self._client.nthreads().values())
            except Exception as error:
                raise _lost(error) from None
            if self._capacity and not threads:
                notice("Waiting for a worker to join the scheduler.")
            self._capacity, self._counted = threads, time.monotonic()
        return max(self._capacity, 1)

    def submit(self, task: Task, start: int, stop: int) -> JobFuture:
        try:
            if id(task) not in self._shared:
                # Unlike scattered data, a task's result is made again if its worker dies.
                self._shared[id(task)] = task, self._client.submit(bytes, pickle.dumps(task))
            job = _identity(), self._shared[id(task)][1], start, stop
            remote = self._client.submit(self._call, *job, pure=False)
        except Exception as error:
            raise _lost(error) from None
        local: JobFuture = Future()
        # Dask drops a job whose future is not held.
        local.add_done_callback(lambda _done: remote.release())
        remote.add_done_callback(lambda done: _hand_over(done, local))
        return local


def _identity() -> str:
    return f"rollsim {__version__} (code {package_fingerprint()[:12]})"


def _remote_call() -> Callable[..., Any]:
    # A local function travels whole, so it runs even where rollsim is missing or different.
    def call(expected: str = "", task: bytes = b"", start: int = 0, stop: int = 0) -> Any:
        try:
            from rollsim.system.fingerprint import package_fingerprint
            from rollsim.version import __version__

            identity = f"rollsim {__version__} (code {package_fingerprint()[:12]})"
        except ImportError:
            identity = "no working rollsim"
        if not expected:
            return identity
        if identity != expected:
            return "different", identity
        from rollsim.errors import PolicyError
        from rollsim.runner.tasks import run_job

        try:
            return "done", run_job(pickle.loads(task), start, stop)
        except PolicyError as error:
            return "failed", str(error)

    return call


def _check_identity(identity: str, worker: str) -> None:
    if identity != _identity():
        raise RollsimError(
            f"{worker} has {identity}, but this machine has {_identity()}. "
            "Install the same version on every worker."
        )


def _hand_over(remote: Any, local: JobFuture) -> None:
    try:
        status, value = remote.result()
        if status == "different":
            _check_identity(value, "a worker")
        if status == "failed":
            raise PolicyError(value)
        local.set_result(value)
    except BaseException as error:
        local.set_exception(error if isinstance(error, RollsimError) else _lost(error))


def _lost(error: BaseException) -> RollsimError:
    return RollsimError(
        f"the cluster failed ({type(error).__name__}: {error}). "
        "The same command goes on from the last checkpoint."
    )
