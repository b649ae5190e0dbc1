"""Running jobs on a dask.distributed cluster."""

import inspect
import logging
import pickle
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager
from typing import Any

from rollsim.errors import InputError, RollsimError
from rollsim.runner import on_worker
from rollsim.runner.tasks import JobFuture, Task
from rollsim.system.threads import core_count
from rollsim.text.notices import notice
from rollsim.text.words import quote

_WORKER_SOURCE = inspect.getsource(on_worker)
_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 5
_PAUSED_SECONDS = 30
_GO_ON = "The same command goes on from the last checkpoint."
_MORE_MEMORY = "Give each worker more memory, or start fewer."
# On one machine, Dask's watching of itself takes its time from the games.
_LOCAL_SETTINGS = {
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "10s",
    "distributed.admin.system-monitor.gil.enabled": False,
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
    with ExitStack() as stack:
        # Dask logs a traceback for each failure that is explained here in a sentence.
        stack.enter_context(distributed.utils.silence_logging_cmgr(logging.CRITICAL + 1))
        if address.strip().lower() == "local":
            stack.enter_context(dask.config.set(_LOCAL_SETTINGS))
            local = distributed.LocalCluster(
                n_workers=threads or core_count(),
                threads_per_worker=1,
                # A job's memory is flat, so a worker that Dask paused would never go on.
                memory_limit=0,
                host="127.0.0.1",
                dashboard_address=None,
                scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                silence_logs=logging.CRITICAL,
            )
            address = stack.enter_context(local).scheduler_address
        try:
            with warnings.catch_warnings():
                # The versions that matter are checked below, with a shorter message.
                warnings.simplefilter("ignore", distributed.versions.VersionMismatchWarning)
                client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except ValueError as error:
            raise InputError(
                f"{quote(address)} is not a scheduler's address ({error}). "
                "Give one like tcp://HOST:8786, or 'local'."
            ) from None
        except Exception as error:
            remedy = "Check that 'dask scheduler' is running there."
            if address.startswith(("tls:", "wss:")):
                remedy += (
                    " TLS needs the files that DASK_DISTRIBUTED__COMM__TLS__CA_FILE, "
                    "..._TLS__CLIENT__CERT and ..._TLS__CLIENT__KEY name to be valid certificates."
                )
            raise RollsimError(
                f"cannot reach a Dask scheduler at {quote(address)}. {remedy}"
            ) from error
        stack.callback(client.close)
        yield Cluster(client)


class Cluster:
    job_seconds = 1.0
    compile_elsewhere = True

    def __init__(self, client: Any) -> None:
        self._client = client
        self._shared: dict[int, tuple[Task, Any]] = {}
        self._capacity, self._counted = 1, float("-inf")
        self._paused: set[str] = set()
        self._last_news = time.monotonic()  # of a result, or of a pause
        with _explaining_failure():
            for worker, identity in client.run(*_call("identity")).items():
                _check_identity(identity, f"the worker at {worker}")

    def capacity(self) -> int:
        if (now := time.monotonic()) - self._counted > _RECOUNT_SECONDS:
            with _explaining_failure():
                if self._client.scheduler is None:
                    raise ConnectionError
                workers = self._client.sync(self._client.scheduler.identity)["workers"]
            self._watch_memory({name for name, w in workers.items() if w["status"] == "paused"})
            threads = sum(worker["nthreads"] for worker in workers.values())
            if self._capacity and not threads:
                notice("Waiting for a worker to join the scheduler.")
            self._capacity, self._counted = threads, now
        return max(self._capacity, 1)

    def start_job(self, task: Task, start: int, stop: int) -> JobFuture:
        with _explaining_failure():
            if id(task) not in self._shared:
                # Unlike scattered data, a task's result is made again if its worker dies.
                self._shared[id(task)] = task, self._client.submit(bytes, pickle.dumps(task))
            job = on_worker.identity(), self._shared[id(task)][1], start, stop
            remote = self._client.submit(*_call("run", *job), pure=False)
        local: JobFuture = Future()
        # Dask drops a job whose future is not held.
        local.add_done_callback(lambda _done: remote.release())
        remote.add_done_callback(lambda done: self._hand_over(done, local))
        return local

    def _hand_over(self, remote: Any, local: JobFuture) -> None:
        self._last_news = time.monotonic()
        try:
            with _explaining_failure():
                value = CancelledError() if remote.cancelled() else remote.result()
                if isinstance(value, BaseException):
                    raise value
            if isinstance(value, str):
                _check_identity(value, "a worker")
            local.set_result(value)
        except BaseException as error:
            local.set_exception(error)

    def _watch_memory(self, paused: set[str]) -> None:
        """Dask pauses a worker that nears its memory limit, and would wait for it for ever."""
        for worker in sorted(paused - self._paused):
            notice(f"Dask has paused the worker at {worker}, which is short of memory.")
            self._last_news = time.monotonic()
        self._paused = paused
        if paused and time.monotonic() - self._last_news > _PAUSED_SECONDS:
            raise RollsimError(
                f"no games have come back for {_PAUSED_SECONDS} seconds, and the worker at "
                f"{min(paused)} is paused for lack of memory. {_MORE_MEMORY} {_GO_ON}"
            )


def _call(function: str, *arguments: Any) -> tuple[Any, ...]:
    """A pickled function would be bytecode, which crashes any other version of Python."""
    names = {"source": _WORKER_SOURCE, "arguments": list(arguments)}
    return eval, f"exec(source, globals()) or {function}(*arguments)", names


def _check_identity(identity: str, worker: str) -> None:
    if identity != on_worker.identity():
        raise RollsimError(
            f"{worker} has {identity}, but this machine has {on_worker.identity()}. "
            "Install the same versions of both on every worker."
        )


@contextmanager
def _explaining_failure() -> Iterator[None]:
    from distributed import KilledWorker

    try:
        yield
    except RollsimError:
        raise
    except (KilledWorker, MemoryError) as error:
        cause = "a job failed on the workers, most likely for lack of memory"
        raise RollsimError(f"{cause}. {_MORE_MEMORY} {_GO_ON}") from error
    except (OSError, CancelledError) as error:
        raise RollsimError(f"the connection to the cluster was lost. {_GO_ON}") from error
    except Exception as error:
        cause = f"the cluster failed ({type(error).__name__}: {error})"
        raise RollsimError(f"{cause}. {_GO_ON}") from error
